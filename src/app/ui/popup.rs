//! Draws a dialog over the screen.

use super::Frame;
use crate::app::dialog::{Dialog, Entry};
use crate::explain::Tone;
use crate::view::widgets::window_start;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

const MOST_CHOICES: usize = 16;

impl Frame<'_> {
    /// Returns the scroll, kept within the text.
    pub fn popup(&mut self, dialog: &Dialog, screen: Rect) -> usize {
        let theme = self.app.theme;
        let is_prompt = dialog.input.is_some() && dialog.choices.is_empty();
        let outer_width = screen.width.min(100);
        let (width, room) = (usize::from(outer_width) - 4, usize::from(screen.height) - 4);
        let mut fixed: Vec<Line> =
            dialog.input.iter().map(|input| self.input_line(input, dialog.replaces, width)).collect();
        let error = dialog.error.iter().flat_map(|error| self.painter.wrapped(&format!("✗ {error}"), width));
        fixed.extend(error.take(5).map(|line| Line::styled(line, theme.tone(Tone::Bad))));
        let text = self.entries(&dialog.text, width);
        let listed =
            dialog.choices.len().min(MOST_CHOICES).min(room.saturating_sub(fixed.len() + text.len().min(2)));
        fixed.extend(self.choices(dialog, listed, width));

        let shown = text.len().min(room - fixed.len());
        let scroll = dialog.scroll.min(text.len() - shown);
        let height = (shown + fixed.len()) as u16 + 2;
        // A prompt lies low, so that what it changes stays in sight.
        let y = if is_prompt { screen.height - 1 - height } else { 1 + (screen.height - 2 - height) / 3 };
        let outer = Rect::new((screen.width - outer_width) / 2, y, outer_width, height);
        if !is_prompt {
            let behind = Rect { y: 1, height: screen.height - 2, ..screen };
            self.painter.buffer.set_style(behind, Style::reset().patch(theme.dim()));
        }
        self.painter.clear(outer);
        let inner = self.painter.panel(outer, &dialog.title, true);
        for (y, line) in text[scroll..scroll + shown].iter().chain(&fixed).enumerate() {
            self.painter.line(inner, 1, y, line);
        }
        if scroll + shown < text.len() || listed < dialog.choices.len() {
            self.painter.text_before(
                outer,
                usize::from(outer.width) - 2,
                usize::from(height) - 1,
                " ↓ more ",
                theme.dim(),
            );
        }
        scroll
    }

    fn term_width(&self, entries: &[Entry], width: usize) -> usize {
        let described = entries.iter().filter(|(_, meaning)| !meaning.is_empty());
        described.map(|(term, _)| self.painter.width(term)).max().unwrap_or(0).min(width / 2) + 2
    }

    fn padded(&self, text: &str, width: usize) -> String {
        format!("{}{}", self.app.theme.text(text), " ".repeat(width.saturating_sub(self.painter.width(text))))
    }

    fn entries(&self, entries: &[Entry], width: usize) -> Vec<Line<'static>> {
        let terms = self.term_width(entries, width);
        let mut lines = Vec::new();
        for (term, meaning) in entries {
            let indent = if term.is_empty() { 0 } else { terms };
            for (index, line) in self.painter.wrapped(meaning, width - indent).into_iter().enumerate() {
                let term = self.padded(if index == 0 { term } else { "" }, indent);
                lines.push(Line::from(vec![Span::styled(term, Style::new().bold()), line.into()]));
            }
        }
        lines
    }

    fn choices(&self, dialog: &Dialog, count: usize, width: usize) -> Vec<Line<'static>> {
        let (theme, terms) = (self.app.theme, self.term_width(&dialog.choices, width));
        let first = window_start(dialog.chosen.unwrap_or(0), dialog.choices.len(), count);
        let line = |(index, (name, about)): (usize, &Entry)| {
            let is_chosen = dialog.chosen == Some(index);
            let name = theme.fitted(name, width - 2);
            let padding = " ".repeat(terms.saturating_sub(self.painter.width(&name)).max(1));
            let about =
                theme.fitted(about, width.saturating_sub(2 + self.painter.width(&name) + padding.len()));
            Line::from(vec![
                theme.span(if is_chosen { "▸ " } else { "  " }, Style::new()),
                Span::styled(name, if is_chosen { Style::new().reversed().bold() } else { Style::new() }),
                Span::styled(padding + &about, theme.dim()),
            ])
        };
        dialog.choices.iter().enumerate().skip(first).take(count).map(line).collect()
    }

    /// Text that typing would replace is shown selected.
    fn input_line(&self, input: &tui_input::Input, replaces: bool, width: usize) -> Line<'static> {
        let theme = self.app.theme;
        let cursor = input.cursor();
        let mut before: String =
            input.value().chars().take(cursor).skip(cursor.saturating_sub(width)).collect();
        while self.painter.width(&before) + 4 > width {
            before.remove(0);
        }
        let mut after = input.value().chars().skip(cursor);
        let under = after.next().map_or_else(|| "▏".into(), String::from);
        let under_style =
            if cursor < input.value().chars().count() { Style::new().reversed() } else { theme.accent() };
        Line::from(vec![
            theme.span("› ", theme.accent().bold()),
            theme.span(&before, if replaces { Style::new().reversed() } else { Style::new() }),
            theme.span(&under, under_style),
            theme.span(&after.take(width).collect::<String>(), Style::new()),
        ])
    }
}
