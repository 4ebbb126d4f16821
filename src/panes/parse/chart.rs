//! The triangular chart: a row for the word at which a span starts, a column for the one at which it ends.

use super::cells::{Cells, Span};
use super::measure::Measure;
use super::sentences::stretch;
use crate::explain::{Axis, Cell, Explanation, Grid, Notation, Place, Tone, Value};
use crate::view::At;

/// A cell with more phrases than this names only the first.
const NAMED: usize = 4;

/// The step that fills a span. Shorter spans come first.
fn step_of(span: &Span, len: usize) -> usize {
    let shorter = span.len() - 1;
    shorter * len - shorter * shorter.saturating_sub(1) / 2 + span.start + 1
}

/// The cell that a step fills. Each view of the chart has the name of its grid.
pub fn filled_at(&At { step, view, .. }: &At, len: usize) -> Option<Place> {
    let width = (1..=len).rfind(|&width| step_of(&(0..width), len) <= step)?;
    let start = step - step_of(&(0..width), len);
    Some(Place::new(view, start, start + width - 1))
}

impl Cells<'_> {
    fn is_filled(&self, span: &Span) -> bool {
        step_of(span, self.words.len()) <= self.step
    }

    fn named_phrases(&self, span: &Span) -> (usize, Vec<u32>) {
        let (len, mut phrases) = self.phrases(span, NAMED);
        phrases.truncate(if len > NAMED { 1 } else { NAMED });
        (len, phrases)
    }

    fn notation_of(&self, measure: Option<Measure>) -> Notation {
        if measure == Some(Measure::Ways) { Notation::Plain } else { self.notation }
    }

    fn cell(&self, measure: Option<Measure>, span: Span) -> Cell {
        if span.is_empty() || !self.is_filled(&span) {
            return if span.is_empty() { Value::Blank } else { Value::Pending }.into();
        }
        let (len, phrases) = self.named_phrases(&span);
        let Some(&first) = phrases.first() else { return Cell::text("-").toned(Tone::Dim) };
        let more = |shown: usize| if len > shown { format!(" +{}", len - shown) } else { String::new() };
        let cell: Cell = match measure.map(|measure| self.value(measure, first, &span)) {
            None => {
                let names: Vec<_> = phrases.iter().map(|&phrase| self.name(phrase)).collect();
                Cell::text(names.join(" ") + &more(names.len()))
            }
            Some(Value::Pending) => Value::Pending.into(),
            Some(value) => {
                let text =
                    format!("{} {}{}", self.name(first), value.brief(self.notation_of(measure), 3), more(1));
                match value.number() {
                    Some(number) if number.is_normal() => Value::Written(text, number).into(),
                    Some(_) => value.into(),
                    None => Cell::text(text),
                }
            }
        };
        let is_marked = self.is_filled(&(0..self.words.len())) && self.is_in_best_tree(&span);
        if is_marked { cell.toned(Tone::Good).marked('●') } else { cell }
    }

    fn explain_cell(&self, measure: Option<Measure>, span: Span) -> Explanation {
        if span.is_empty() {
            return Explanation::given("A stretch of words cannot end before it starts.");
        }
        let (len, phrases) = self.named_phrases(&span);
        let (mut explanation, explained) = match (measure, phrases.first()) {
            (Some(measure), Some(&first)) => (self.explain(measure, first, &span), 1),
            _ => (self.explain_phrases("chart", &phrases, &span), phrases.len()),
        };
        let others = (len > explained).then(|| format!("The cell's own panel lists its {len} symbols."));
        explanation.remarks.extend(others);
        explanation
    }
}

/// With no measure, the cells say what can be built.
pub fn triangle(cells: Cells<'_>, measure: Option<Measure>) -> Grid<'_> {
    let title = match measure {
        None => "what can be built",
        Some(Measure::Ways) => "in how many ways",
        Some(Measure::Best) => "best probability",
        Some(Measure::Total) => "total probability",
    };
    let (words, explainer, notation) = (cells.words, cells.clone(), cells.notation_of(measure));
    let columns = Axis::numbered("to", words.len()).with_detail("", |index| words[index].clone());
    Grid::new(title, Axis::numbered("from", words.len()), columns, move |start, last| {
        cells.cell(measure, start..last + 1)
    })
    .explained(move |start, last| explainer.explain_cell(measure, start..last + 1))
    .notation(notation)
    .decimals(2)
}

/// Every phrase in the cell under the cursor, with its three numbers.
pub fn contents<'a>(cells: Cells<'a>, at: &At) -> Grid<'a> {
    let [start, last] = ["from", "to"].map(|axis| at.position(axis, cells.words.len()));
    let span = start..last + 1;
    let title = format!("in the cell: {}", stretch(cells.words.get(span.clone()).unwrap_or_default()));
    let is_shown =
        !span.is_empty() && cells.is_filled(&span) && at.veiled.is_none_or(|cell| cell.grid == "cell");
    let phrases = if is_shown { cells.phrases(&span, usize::MAX).1 } else { Vec::new() };
    let rows = Axis::owning("symbol", phrases.iter().map(|&phrase| cells.name(phrase).into()).collect());
    let columns = Axis::new("", Measure::ALL.len(), |column| Measure::ALL[column].name().into());
    let (notation, explainer, explained) = (cells.notation, cells.clone(), phrases.clone());
    Grid::new(title, rows, columns, move |row, column| {
        cells.value(Measure::ALL[column], phrases[row], &span).into()
    })
    .explained(move |row, column| explainer.explain(Measure::ALL[column], explained[row], &(start..last + 1)))
    .notation(notation)
}
