//! One probability laid out order by order, from the longest n-gram down to the floor.

mod working;

use super::study::Study;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Notation, Tone, Value};
use crate::models::ngram::{Method, Rung};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Count,
    Discount,
    Total,
    Own,
    Weight,
    Probability,
}

#[derive(Clone)]
pub struct Ladder<'a> {
    study: &'a Study,
    /// The grid that shows it.
    id: &'static str,
    /// The longest context.
    words: &'a [u32],
    last: u32,
    /// From the unigram up.
    rungs: Vec<Rung>,
}

impl<'a> Ladder<'a> {
    pub fn new(study: &'a Study, id: &'static str, history: &'a [u32], word: u32) -> Self {
        let context = &history[history.len().saturating_sub(study.model.order() - 1)..];
        let recent = &history[history.len().saturating_sub(study.model.order())..];
        Self { study, id, words: context, last: word, rungs: study.model.ladder(&[recent, &[word]].concat()) }
    }

    /// The length of the longest n-gram here that the model has seen.
    pub fn matched(&self) -> usize {
        self.rungs.iter().rposition(|rung| rung.seen).map_or(0, |index| index + 1)
    }

    pub fn top(&self) -> Rung {
        self.rungs[self.rungs.len() - 1]
    }

    fn context(&self, n: usize) -> String {
        self.study.splitter.vocabulary.spell(&self.words[self.words.len() + 1 - n..])
    }

    fn gram(&self, n: usize) -> String {
        if n == 0 {
            return "any word".into();
        }
        format!("{} {}", self.context(n), self.study.splitter.vocabulary.word(self.last)).trim_start().into()
    }

    fn name(&self, n: usize) -> String {
        let (letter, word) = (if self.study.is_stupid() { "S" } else { "P" }, self.gram(1));
        if n == 1 { format!("{letter}({word})") } else { format!("{letter}({word} | {})", self.context(n)) }
    }

    fn value(&self, n: usize) -> f64 {
        self.rungs[..n].iter().fold(self.study.model.floor(), |below, rung| rung.over(below))
    }

    fn columns(&self) -> &'static [Column] {
        use Column::*;
        match self.study.method() {
            None => &[Own, Weight, Probability],
            Some(Method::Mle | Method::AddK) => &[Count, Total, Probability],
            Some(Method::Interpolation | Method::StupidBackoff) => &[Count, Total, Own, Weight, Probability],
            Some(Method::Katz | Method::KneserNey) => &[Count, Discount, Total, Own, Weight, Probability],
        }
    }

    /// Whether the longest n-gram is the only one that counts.
    fn is_single(&self) -> bool {
        matches!(self.study.method(), Some(Method::Mle | Method::AddK))
    }

    fn rows(&self) -> usize {
        if self.is_single() {
            1
        } else {
            self.study.model.order() + usize::from(self.study.model.floor() > 0.0)
        }
    }

    /// The order in a row, or `None` where the sentence is too young for it.
    fn order_in(&self, row: usize) -> Option<usize> {
        let n = if self.is_single() { self.rungs.len() } else { self.study.model.order() - row };
        (n <= self.rungs.len()).then_some(n)
    }

    fn factor(&self, n: usize, column: Column, value: Value) -> Factor {
        let row = if self.is_single() { 0 } else { self.study.model.order() - n };
        let index = self.columns().iter().position(|known| *known == column).unwrap_or(0);
        Factor::new(value).at(self.id, row, index)
    }

    fn source(&self, n: usize, column: Column) -> Factor {
        self.factor(n, column, self.cell(n, column))
    }

    fn cell(&self, n: usize, column: Column) -> Value {
        let Some(rung) = n.checked_sub(1).map(|index| self.rungs[index]) else {
            return if column == Column::Probability {
                Value::probability(self.value(0))
            } else {
                Value::Blank
            };
        };
        match column {
            Column::Count => Value::Count(rung.count.into()),
            Column::Discount => Value::Number(rung.discount),
            Column::Total => Value::Count(rung.total as u64),
            Column::Own => Value::Number(rung.own),
            Column::Weight if n == 1 && self.study.model.floor() == 0.0 => Value::Blank,
            Column::Weight => Value::Number(rung.weight),
            Column::Probability => Value::probability(self.value(n)),
        }
    }

    /// With `is_reached` false it shows only what is given, for a student to work from.
    pub fn grid(self, notation: Notation, is_reached: bool) -> Grid<'a> {
        let columns = self.columns();
        let is_listed = self.study.method().is_none();
        let names = columns.iter().map(|column| match column {
            Column::Count => "count",
            Column::Discount => "less",
            Column::Total => "of",
            Column::Own if is_listed => "listed",
            Column::Own => "own",
            Column::Weight => "weight",
            Column::Probability => {
                if self.study.is_stupid() {
                    "score"
                } else {
                    "P"
                }
            }
        });
        let labels = (0..self.rows()).map(|row| self.order_in(row).map_or(String::new(), |n| self.gram(n)));
        let (rows, names) = (Axis::owning("n-gram", labels.collect()), names.map(String::from).collect());
        let (title, explainer) = (format!("{}, order by order", self.name(self.rungs.len())), self.clone());
        let cell = move |row, column: usize| {
            let (Some(n), column) = (self.order_in(row), columns[column]) else { return Cell::default() };
            let is_worked = matches!(column, Column::Probability) || column == Column::Own && !is_listed;
            let is_used = !self.rungs[n..].iter().any(Rung::settles);
            let value = if is_worked && !is_reached { Value::Pending } else { self.cell(n, column) };
            Cell::from(value).toned(if is_used { Tone::Plain } else { Tone::Dim })
        };
        Grid::new(title, rows, Axis::owning("", names), cell).decimals(4).notation(notation).explained(
            move |row, column| match explainer.order_in(row) {
                Some(n) => explainer.explain(n, columns[column]),
                None => Explanation::given("So near the start of the sentence, the context is shorter."),
            },
        )
    }
}
