//! Draws the working of the number under the cursor, each factor in the colour of its source.

use super::{Painter, window_start};
use crate::error::counted;
use crate::explain::{Combine, Explanation, Factor, Notation, Place, Tone};
use crate::view::Theme;
use foldhash::HashMap;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

const MOST_COLOURS: usize = 7;

/// Which cells are lit, and in which colour; and the cell that a quiz hides.
#[derive(Default)]
pub struct Lights {
    colours: HashMap<Place, usize>,
    pub veiled: Option<Place>,
    /// Its number. The sidebar may show the same quantity, and hides it too.
    pub answer: Option<f64>,
}

impl Lights {
    pub fn on(places: impl IntoIterator<Item = Place>) -> Self {
        Self::by_role(places.into_iter().map(|place| (place, ())))
    }

    /// The sources that hold their values at `step`. Few have a colour each. Many are coloured by the
    /// part that they play: their grid, and their place in their term.
    pub fn on_sources(explanation: &Explanation, step: usize) -> Self {
        let terms = explanation
            .terms
            .iter()
            .map(|term| term.factors.as_slice())
            .chain([explanation.divisor.as_slice()]);
        let factors = terms.flat_map(|factors| {
            factors.iter().enumerate().map(|(index, factor)| (factor, index, factors.len()))
        });
        let present = factors.filter(|(factor, ..)| factor.step.is_none_or(|own| own == step));
        let sources: Vec<_> = present
            .filter_map(|(factor, index, len)| Some((factor.source?, (factor.source?.grid, index, len))))
            .collect();
        if sources.len() <= MOST_COLOURS {
            Self::by_role(sources.iter().map(|(place, _)| (*place, *place)))
        } else {
            Self::by_role(sources)
        }
    }

    fn by_role<Role: PartialEq>(sources: impl IntoIterator<Item = (Place, Role)>) -> Self {
        let (mut colours, mut roles) = (HashMap::default(), Vec::new());
        for (place, role) in sources {
            let colour = roles.iter().position(|known| *known == role).unwrap_or(roles.len());
            roles.extend((colour == roles.len()).then_some(role));
            colours.entry(place).or_insert(colour);
        }
        Self { colours, ..Self::default() }
    }

    pub fn of(&self, place: Place) -> Option<usize> {
        self.colours.get(&place).copied()
    }

    /// The first lit cell of a grid, to keep in sight.
    pub fn first_in(&self, grid: &str) -> Option<(usize, usize)> {
        self.colours.keys().filter(|place| place.grid == grid).map(|place| (place.row, place.column)).min()
    }
}

pub struct ExplanationView<'a> {
    pub explanation: &'a Explanation,
    pub notation: Notation,
    pub lights: &'a Lights,
    /// An index into the sourced factors, while this panel has the focus.
    pub selected: Option<usize>,
}

impl ExplanationView<'_> {
    pub fn draw(&self, area: Rect, painter: &mut Painter) {
        let (explanation, theme) = (self.explanation, painter.theme);
        let (width, height) = (usize::from(area.width).saturating_sub(2), usize::from(area.height));
        let paragraph = |text: &str, style| -> Vec<Line> {
            painter.wrapped(text, width).into_iter().map(|line| Line::styled(line, style)).collect()
        };
        let mut lines = paragraph(&explanation.formula, Style::new());
        let conclusion = explanation.conclusion(self.notation).map(|[before, divisor, after]| {
            let style = explanation.divisor.as_ref().map_or(Style::new(), |factor| self.style(factor, theme));
            let bold = Style::new().bold();
            let lone = explanation.terms.first().filter(|_| explanation.listed_terms().is_empty());
            let first = lone.map_or(bold, |term| self.style(&term.factors[0], theme));
            Line::from(vec![
                theme.span(&before, first),
                theme.span(&divisor, style),
                theme.span(&after, bold),
            ])
        });
        let room = height.saturating_sub(lines.len() + usize::from(conclusion.is_some())).max(1);
        // Terms too wide for the panel take two lines each, so fewer of them may fit.
        let mut attempts = (1..=room.min(explanation.listed_terms().len()))
            .rev()
            .map(|count| (count, self.terms(count, width, painter)));
        let fits = |(count, terms): &(usize, Vec<Line>)| terms.len() <= room || *count == 1;
        lines.extend(attempts.find(fits).into_iter().flat_map(|(_, terms)| terms.into_iter().take(room)));
        lines.extend(conclusion);
        lines.extend(explanation.remarks.iter().flat_map(|remark| paragraph(remark, theme.dim())));
        for (y, line) in lines.iter().enumerate() {
            painter.line(area, 1, y, line);
        }
        if lines.len() > height {
            painter.text(area, 0, height.saturating_sub(1), "↓", theme.dim());
        }
    }

    /// The terms around the selection, or else the largest ones.
    fn chosen_terms(&self, count: usize) -> Vec<usize> {
        let terms = &self.explanation.terms;
        if let Some(selected) = self.selected_factor() {
            let holds = |factors: &[Factor]| factors.iter().any(|factor| std::ptr::eq(factor, selected));
            let term = terms.iter().position(|term| holds(&term.factors)).unwrap_or(terms.len() - 1);
            let first = window_start(term, terms.len(), count);
            return (first..first + count).collect();
        }
        let mut order: Vec<_> = terms.iter().map(|term| -term.log_magnitude().0).enumerate().collect();
        order.sort_by(|a, b| a.1.total_cmp(&b.1));
        let mut largest: Vec<usize> = order.into_iter().take(count).map(|(index, _)| index).collect();
        largest.sort_unstable();
        largest
    }

    fn terms(&self, count: usize, width: usize, painter: &Painter) -> Vec<Line<'static>> {
        let (terms, theme) = (&self.explanation.terms, painter.theme);
        let chosen = self.chosen_terms(count);
        let winners = self.explanation.winners();
        let label_width = chosen.iter().map(|&index| painter.width(&terms[index].label)).max().unwrap_or(0);
        let label_width = label_width.min(width / 3);
        let mut lines = Vec::new();
        for index in chosen {
            let term = &terms[index];
            let label = theme.fitted(&term.label, label_width);
            let padding = " ".repeat(label_width - painter.width(&label) + 2 * usize::from(label_width > 0));
            let mut spans = Vec::new();
            for (position, factor) in term.factors.iter().enumerate() {
                spans.extend((position > 0).then(|| theme.span(term.operator(self.notation), Style::new())));
                spans.push(theme.span(&factor.show(self.notation), self.style(factor, theme)));
            }
            spans.push(theme.span(&term.outcome(self.notation), Style::new()));
            if self.explanation.combine == Combine::Max && terms.len() > 1 && winners.contains(&index) {
                spans.push(
                    theme.span(if winners.len() > 1 { " ◂ tie" } else { " ◂ best" }, theme.tone(Tone::Good)),
                );
            }
            let mut line = Line::from(Span::styled(label + &padding, theme.dim()));
            for span in spans {
                if line.width() + span.width() > width {
                    lines.push(std::mem::replace(&mut line, Line::from(" ".repeat(label_width + 2))));
                }
                line.push_span(span);
            }
            lines.push(line);
        }
        if count < terms.len() {
            let hint = if self.selected.is_some() { "" } else { ": Tab here to see all" };
            lines.push(
                theme
                    .span(&format!("… {}{hint}", counted(terms.len() - count, "more term")), theme.dim())
                    .into(),
            );
        }
        lines
    }

    fn selected_factor(&self) -> Option<&Factor> {
        self.explanation.sourced().nth(self.selected?)
    }

    fn style(&self, factor: &Factor, theme: Theme) -> Style {
        let colour = factor.source.and_then(|place| self.lights.of(place));
        let style = colour.map_or(Style::new(), |colour| theme.tone(Tone::Series(colour)));
        if self.selected_factor().is_some_and(|selected| std::ptr::eq(selected, factor)) {
            style.reversed()
        } else {
            style
        }
    }
}
