//! The view's panels, and the one that explains the number under the cursor.

use super::layout::{Need, place};
use super::{Frame, Target};
use crate::explain::{Explanation, Notation, Place, Tone};
use crate::report::Figure;
use crate::view::widgets::{ExplanationView, GridView, draw_chart};
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

/// A title starts with a capital, unless it starts with a symbol or a formula such as `b(t, w)`.
fn heading(title: &str) -> String {
    let (word, rest) = title.split_at(title.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(title.len()));
    let is_word = (word.len() > 1 || word == "a" && rest.starts_with(' ')) && !rest.starts_with('(');
    if is_word { title[..1].to_uppercase() + &title[1..] } else { title.into() }
}

impl Frame<'_> {
    /// Returns the height that the panels took, and how many of them did not fit.
    pub fn panels(&mut self, area: Rect, fills: bool) -> (u16, usize) {
        let (app, tab) = (self.app, self.app.tab());
        let view = tab.view();
        let figures: Vec<_> = view.panels().filter_map(|id| Some((id, tab.figure(id)?))).collect();
        if figures.is_empty() {
            self.without_result(area);
            return (area.height, 0);
        }
        let index_of = |wanted: &str| figures.iter().position(|(id, _)| *id == wanted).unwrap_or(0);
        let focused = index_of(tab.panel().unwrap_or(""));
        let bands = match app.enlarged {
            true => vec![vec![focused]],
            false => view.bands.iter().map(|band| band.iter().map(|id| index_of(id)).collect()).collect(),
        };
        let width_for = |id: &str| {
            let beside = view.bands.iter().find(|band| band.contains(&id)).map_or(1, |band| band.len());
            (usize::from(area.width) / beside).max(36)
        };
        let needs: Vec<_> =
            figures.iter().map(|(id, figure)| Need::of(figure, width_for(id), &self.painter)).collect();
        let placed = place(bands, &needs, focused, area, fills);
        let cursor = tab.cursor().map(|cursor| cursor.grid);
        for &(index, outer) in &placed {
            let (id, figure) = &figures[index];
            let has_keys = index == focused && !tab.focus.in_sidebar && tab.focus.reading.is_none();
            let inner = self.painter.panel(outer, &heading(figure.title()), has_keys);
            self.targets.push((outer, Target::Panel(id)));
            match figure {
                Figure::Chart(chart) => draw_chart(chart, inner, &mut self.painter),
                Figure::Text(_, paragraphs) => {
                    let first = tab.at().position(id, paragraphs.len());
                    self.paragraphs(
                        inner,
                        paragraphs[first..].iter().map(|text| (text.as_str(), Style::new())),
                    );
                }
                Figure::Grid(grid) if grid.is_empty() => {
                    self.paragraphs(inner, [("There is nothing here.", app.theme.dim())]);
                }
                Figure::Grid(grid) => {
                    let Place { row, column, .. } = tab.cursor_in(id, grid);
                    let cursor =
                        (cursor == Some(id)).then_some(!tab.focus.in_sidebar && tab.focus.reading.is_none());
                    let lit = self
                        .lights
                        .first_in(id)
                        .filter(|&(row, column)| cursor.is_none() && grid.contains(row, column));
                    let anchor = lit.unwrap_or((row, column));
                    let drawn = GridView { id, grid, anchor, cursor, lights: &self.lights, compact: None };
                    let cells = drawn.draw(inner, &mut self.painter);
                    self.targets.extend(cells.into_iter().map(|(area, place)| (area, Target::Cell(place))));
                }
            }
        }
        let bottom = placed.last().map_or(area.bottom(), |(_, last)| last.bottom());
        if let Some(solution) = tab.solution.as_ref().filter(|_| self.lights.veiled.is_none()) {
            let border = Rect { y: bottom - 1, height: 1, ..area }.inner(Margin::new(1, 0));
            let headline = app.theme.fitted(&solution.headline(&tab.at()), usize::from(border.width) - 2);
            if !headline.is_empty() {
                self.painter.text_before(
                    border,
                    border.width.into(),
                    0,
                    &format!(" {headline} "),
                    Style::reset().bold(),
                );
            }
        }
        (bottom - area.y, figures.len() - placed.len())
    }

    /// Room that is left over shows the view's spare chart, unless that would give answers away, or the guide.
    pub fn spare(&mut self, area: Rect) {
        let tab = self.app.tab();
        let is_finished = tab.step() == tab.last_step() && self.app.quiz.is_none();
        // Up to 40 lines, a step keeps to what a slow link can carry, which a whole new chart would not.
        match tab
            .view()
            .spare
            .filter(|_| is_finished && self.painter.buffer.area.height > 40)
            .and_then(|id| tab.figure(id))
        {
            Some(Figure::Chart(chart)) => {
                let inner = self.painter.panel(area, &heading(&chart.title), false);
                draw_chart(&chart, inner, &mut self.painter);
            }
            _ => {
                let inner = self.painter.panel(area, "How it works", false);
                self.paragraphs(
                    inner,
                    tab.settings.pane.guide.iter().map(|text| (*text, self.app.theme.dim())),
                );
            }
        }
    }

    fn without_result(&mut self, area: Rect) {
        let theme = self.app.theme;
        match &self.app.tab().error {
            Some(error) => {
                let inner = self.painter.panel(area, "These inputs have no result", false);
                let advice = "Open another file or an example, or change a parameter.";
                self.paragraphs(
                    inner,
                    [
                        (error.to_string().as_str(), theme.tone(Tone::Bad)),
                        ("", Style::new()),
                        (advice, theme.dim()),
                    ],
                );
            }
            None => {
                let inner = self.painter.panel(area, "", false);
                self.paragraphs(inner, [("Working…", theme.dim())]);
            }
        }
    }

    /// Returns the number of lines that they took.
    fn paragraphs<'t>(&mut self, area: Rect, paragraphs: impl IntoIterator<Item = (&'t str, Style)>) -> u16 {
        let (width, height) = (usize::from(area.width).saturating_sub(2), usize::from(area.height));
        let mut y = 0;
        for (text, style) in paragraphs.into_iter().take(height + 1) {
            for line in self.painter.wrapped(text, width) {
                self.painter.text(area, 1, y, &line, style);
                y += 1;
            }
        }
        if y > height {
            self.painter.text(area, 0, height.saturating_sub(1), "↓", self.app.theme.dim());
        }
        y.min(height) as u16
    }

    pub fn explanation(&mut self, area: Rect, place: Place, explanation: &Explanation, notation: Notation) {
        let (tab, theme) = (self.app.tab(), self.app.theme);
        let name =
            tab.parameter_at(place).map_or_else(|| tab.address(place), |parameter| parameter.label.into());
        let title = match &self.app.quiz {
            Some(quiz) => format!("Quiz, {} of {} right: {name}", quiz.right, quiz.asked),
            None => name,
        };
        let mut inner = self.painter.panel(area, &title, tab.focus.reading.is_some());
        match self.app.quiz.as_ref().map(|quiz| (quiz, &quiz.verdict)) {
            Some((quiz, None)) => {
                let question = "What goes in the cell marked ? Type its value, or pick the cells that it depends on, or do both.";
                let picks =
                    quiz.picks.iter().map(|pick| format!("({})", tab.address(*pick))).collect::<Vec<_>>();
                let picked =
                    if picks.is_empty() { String::new() } else { format!("Picked: {}", picks.join(" ")) };
                self.paragraphs(inner, [(question, Style::new()), (&picked, theme.accent())]);
                return;
            }
            Some((_, Some((is_right, words)))) => {
                let (mark, tone) =
                    if *is_right { ("✓ Right.", Tone::Good) } else { ("✗ Not right.", Tone::Bad) };
                let used =
                    self.paragraphs(inner, [(format!("{mark} {words}").as_str(), theme.tone(tone).bold())]);
                inner = Rect { y: inner.y + used, height: inner.height - used, ..inner };
            }
            None => {}
        }
        ExplanationView { explanation, notation, lights: &self.lights, selected: tab.focus.reading }
            .draw(inner, &mut self.painter);
    }
}
