//! The lines around the panels: tabs, views and step, keys, and notices.

use super::{Frame, Target};
use crate::app::help::{hint, hints};
use crate::app::{Notice, keymap};
use crate::error::counted;
use crate::explain::Tone;
use crate::view::Action;
use crate::view::widgets::window_start;
use ratatui::layout::Rect;
use ratatui::style::Style;

impl Frame<'_> {
    pub fn tab_bar(&mut self, area: Rect) {
        let (app, theme) = (self.app, self.app.theme);
        let titles: Vec<_> = app.tabs.iter().map(|tab| tab.settings.pane.title).collect();
        let needed = titles.iter().map(|title| title.len() + 3).sum::<usize>() + 2;
        let spare = usize::from(area.width).checked_sub(needed);
        let gap = 1 + spare.map_or(0, |spare| (spare / titles.len()).min(2));
        let mut x = 0;
        for (index, title) in titles.iter().enumerate() {
            let (start, number) = (x, (index + 1).to_string());
            if index == app.current {
                x = self.painter.text(area, x, 0, &format!("[{number} {title}]"), theme.accent().bold());
            } else {
                x = self.painter.text(area, x, 0, &number, theme.dim());
                x = spare.map_or(x, |_| self.painter.text(area, x + 1, 0, title, Style::new()));
            }
            self.targets.push((span(area, start, x), Target::Tab(index)));
            x += gap;
        }
    }

    /// `hidden` is the number of panels on other pages.
    pub fn view_strip(&mut self, area: Rect, hidden: usize) {
        let (tab, theme) = (self.app.tab(), self.app.theme);
        let (views, now, last) = (tab.views(), tab.view(), tab.last_step());
        let caption = tab.solution.as_ref().and_then(|solution| solution.step(&tab.at()).caption);
        let caption = caption.filter(|_| self.lights.veiled.is_none());
        let caption = caption.unwrap_or_else(|| {
            if last == 0 { String::new() } else { format!("step {} of {last}", tab.step()) }
        });
        let caption = format!("{}{caption}", if tab.is_playing() { "▸ " } else { "" });
        let width = usize::from(area.width);
        let caption = theme.fitted(&caption, width.saturating_sub(now.name.len() + 8));
        let end = self.painter.text_before(area, width - 1, 0, &caption, Style::new()).saturating_sub(2);

        let current = views.iter().position(|view| view.name == now.name).unwrap_or(0);
        let span_of = |count: usize| {
            let first = window_start(current, views.len(), count);
            first..first + count
        };
        let fits = |count: &usize| {
            views[span_of(*count)].iter().map(|view| view.name.len() + 2).sum::<usize>() + 2 <= end
        };
        let shown = span_of((1..=views.len()).rev().find(fits).unwrap_or(views.len().min(1)));
        self.painter.text(area, 0, 0, if shown.start > 0 { "‹" } else { "" }, theme.dim());
        let mut x = 1;
        for view in &views[shown.clone()] {
            let is_current = view.name == now.name;
            let (text, style) = match is_current {
                true => (format!("[{}]", view.name), theme.accent().bold()),
                false => (format!(" {} ", view.name), theme.dim()),
            };
            let start = std::mem::replace(&mut x, 0);
            x = self.painter.text(area, start, 0, &text, style);
            self.targets.push((span(area, start, x), Target::View(*view)));
        }
        self.painter.text(area, x, 0, if shown.end < views.len() { "›" } else { "" }, theme.dim());
        if hidden > 0 && !self.app.enlarged {
            let more = format!(" {}: {hidden} more ", keymap::names(&[Action::Focus(1)]));
            let border = Rect { y: area.y + 1, ..area };
            let start = width.saturating_sub(more.len() + 1);
            let is_rule =
                |x| matches!(self.painter.buffer[(border.x + x as u16, border.y)].symbol(), "─" | "-");
            let more = if (start..width - 1).all(is_rule) { more } else { format!(" +{hidden} ") };
            self.painter.text_before(border, width - 1, 0, &more, Style::reset().patch(theme.dim()));
        }
    }

    pub fn key_line(&mut self, area: Rect) {
        let (app, theme) = (self.app, self.app.theme);
        let (first, last) = match (&app.dialog, &app.quiz) {
            (Some(dialog), _) => (dialog.hints(), Vec::new()),
            (_, Some(quiz)) => (quiz.hints(), vec![hint(&[Action::Help], "help")]),
            _ => {
                let notes = (!app.tab().notes().is_empty()).then(|| hint(&[Action::Notes], "notes"));
                (
                    hints(app.tab()),
                    notes
                        .into_iter()
                        .chain([hint(&[Action::Help], "help"), hint(&[Action::Quit], "quit")])
                        .collect(),
                )
            }
        };
        let length = |(key, words): &(String, &str)| self.painter.width(key) + self.painter.width(words) + 3;
        let mut room = usize::from(area.width + 1).saturating_sub(last.iter().map(length).sum());
        let mut fitting: Vec<_> = first
            .into_iter()
            .map_while(|hint| {
                room = room.checked_sub(length(&hint))?;
                Some(hint)
            })
            .collect();
        fitting.extend(last);
        let mut x = 1;
        for (key, words) in fitting {
            x = self.painter.text(area, x, 0, &key, Style::new().bold());
            x = self.painter.text(area, x + 1, 0, words, theme.dim()) + 2;
        }
    }

    /// A notice or the work's progress lies over the bottom border. An error takes the lines that it needs.
    pub fn notice(&mut self, body: Rect) {
        let (tab, theme) = (self.app.tab(), self.app.theme);
        let running = tab.worker.running.as_ref();
        let progress = running.map(|running| match &running.progress {
            Some((doing, share)) => {
                let filled = (share * 10.0) as usize;
                format!("{}{} {:.0}% {doing}", "█".repeat(filled), "░".repeat(10 - filled), share * 100.0)
            }
            None => "Working…".into(),
        });
        let problem = tab.solution.as_ref().and_then(|solution| solution.problem());
        let (text, tone, most) = match (&self.app.notice, progress, problem) {
            (Some(Notice::Error(error)), ..) => (format!("✗ {error}"), Tone::Bad, 6),
            (_, None, Some(problem)) => (format!("✗ {problem}"), Tone::Bad, 3),
            (Some(Notice::Plain(text)), ..) => (text.clone(), Tone::Series(0), 2),
            (_, Some(progress), _) => (progress, Tone::Series(0), 1),
            (Some(Notice::Note(note)), ..) => match tab.notes().len() {
                0 | 1 => (note.clone(), Tone::Series(0), 1),
                count => (format!("1 of {}: {note}", counted(count, "note")), Tone::Series(0), 1),
            },
            (None, None, None) => return,
        };
        let width = usize::from(body.width) - 4;
        let mut lines = self.painter.wrapped(&text, width);
        if lines.len() > most {
            let rest = lines.split_off(most - 1).join(" ");
            lines.push(theme.fitted(&rest, width));
        }
        let area = Rect { y: body.bottom() - lines.len() as u16, height: lines.len() as u16, ..body };
        if lines.len() > 1 {
            self.painter.clear(area);
        }
        for (y, line) in lines.iter().enumerate() {
            self.painter.text(area, 1, y, &format!(" {line} "), Style::reset().patch(theme.tone(tone)));
        }
    }
}

fn span(line: Rect, start: usize, end: usize) -> Rect {
    Rect { x: line.x + start as u16, width: (end - start) as u16, ..line }.intersection(line)
}
