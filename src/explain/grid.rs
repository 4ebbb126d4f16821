//! A table whose cells are computed when looked at, so that its size costs nothing.

use super::{Explanation, Notation, Value};
use std::cmp::Ordering;

/// A cell of a named grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub grid: &'static str,
    pub row: usize,
    pub column: usize,
}

impl Place {
    pub fn new(grid: &'static str, row: usize, column: usize) -> Self {
        Self { grid, row, column }
    }
}

/// What a colour means. The theme decides how it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Plain,
    Dim,
    /// The n-th state, component or curve.
    Series(usize),
    Good,
    Bad,
}

#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub value: Value,
    pub tone: Tone,
    /// One character before the value, which repeats what the tone says.
    pub mark: Option<char>,
    /// A second line, shown where there is room.
    pub note: String,
    /// Shading from 0 to 1.
    pub heat: Option<f64>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Value::text(text).into()
    }

    pub fn count(count: usize) -> Self {
        Value::Count(count as u64).into()
    }

    pub fn number(number: f64) -> Self {
        Value::Number(number).into()
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    pub fn marked(self, mark: char) -> Self {
        Self { mark: Some(mark), ..self }
    }

    /// Points back to a cell of the column before, whose row is `name` and lies so against its own.
    pub fn pointing(self, row: Ordering, name: &str) -> Self {
        let arrow = match row {
            Ordering::Less => '↖',
            Ordering::Equal => '←',
            Ordering::Greater => '↙',
        };
        Self { note: format!("{arrow} {name}"), ..self.marked(arrow) }
    }

    pub fn on_path(self, mark: char) -> Self {
        Self { note: format!("{} {mark}", self.note).trim().into(), ..self.toned(Tone::Good).marked(mark) }
    }

    pub fn heated(self, heat: f64) -> Self {
        Self { heat: Some(heat), ..self }
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

type Labeller<'a> = Box<dyn Fn(usize) -> String + 'a>;

pub struct Axis<'a> {
    pub name: String,
    pub len: usize,
    pub label: Labeller<'a>,
    /// A second, named line of column labels, such as the symbol seen at each step.
    pub detail: Option<(String, Labeller<'a>)>,
    /// Whether label n takes the colour of series n.
    pub coloured: bool,
}

impl<'a> Axis<'a> {
    pub fn new(name: &str, len: usize, label: impl Fn(usize) -> String + 'a) -> Self {
        Self { name: name.into(), len, label: Box::new(label), detail: None, coloured: false }
    }

    /// Labelled 1, 2, 3 and so on.
    pub fn numbered(name: &str, len: usize) -> Self {
        Self::new(name, len, |index| (index + 1).to_string())
    }

    pub fn of<S: AsRef<str>>(name: &str, labels: &'a [S]) -> Self {
        Self::new(name, labels.len(), |index| labels[index].as_ref().to_owned())
    }

    pub fn owning(name: &str, labels: Vec<String>) -> Self {
        Self::new(name, labels.len(), move |index| labels[index].clone())
    }

    pub fn with_detail(self, name: &str, label: impl Fn(usize) -> String + 'a) -> Self {
        Self { detail: Some((name.into(), Box::new(label))), ..self }
    }

    pub fn coloured(self) -> Self {
        Self { coloured: true, ..self }
    }
}

/// What Enter and `+`/`-` do to a grid's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Touch {
    /// Enter goes to a source cell.
    #[default]
    Follow,
    /// The cells are parameters, to type and adjust.
    Edit,
    /// Enter chooses the cell.
    Pick,
    /// Moving onto a cell chooses it.
    Track,
}

pub struct Grid<'a> {
    pub title: String,
    pub rows: Axis<'a>,
    pub columns: Axis<'a>,
    pub notation: Notation,
    pub decimals: usize,
    pub touch: Touch,
    /// Whether cells carry notes, and so want two lines each.
    pub annotated: bool,
    /// Whether text cells start at the left of their column, as prose and trees do.
    pub flush_left: bool,
    /// Room is kept for so many rows, so that the panels below stay put where grids take turns in one.
    pub least_rows: usize,
    cell: Box<dyn Fn(usize, usize) -> Cell + 'a>,
    explain: Box<dyn Fn(usize, usize) -> Explanation + 'a>,
}

impl<'a> Grid<'a> {
    pub fn new(
        title: impl Into<String>,
        rows: Axis<'a>,
        columns: Axis<'a>,
        cell: impl Fn(usize, usize) -> Cell + 'a,
    ) -> Self {
        Self {
            title: title.into(),
            rows,
            columns,
            notation: Notation::Plain,
            decimals: 5,
            touch: Touch::Follow,
            annotated: false,
            flush_left: false,
            least_rows: 0,
            cell: Box::new(cell),
            explain: Box::new(|_, _| Explanation::default()),
        }
    }

    pub fn explained(self, explain: impl Fn(usize, usize) -> Explanation + 'a) -> Self {
        Self { explain: Box::new(explain), ..self }
    }

    pub fn notation(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    pub fn decimals(self, decimals: usize) -> Self {
        Self { decimals, ..self }
    }

    pub fn touch(self, touch: Touch) -> Self {
        Self { touch, ..self }
    }

    pub fn annotated(self) -> Self {
        Self { annotated: true, ..self }
    }

    pub fn flush_left(self) -> Self {
        Self { flush_left: true, ..self }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len == 0 || self.columns.len == 0
    }

    pub fn contains(&self, row: usize, column: usize) -> bool {
        row < self.rows.len && column < self.columns.len
    }

    pub fn cell(&self, row: usize, column: usize) -> Cell {
        (self.cell)(row, column)
    }

    /// Rebuilds one cell's terms. A cell that has not been reached gives nothing away.
    pub fn explain(&self, row: usize, column: usize) -> Explanation {
        match self.cell(row, column).value {
            Value::Pending => Explanation::given("This cell is not filled in yet at this step."),
            _ => (self.explain)(row, column),
        }
    }

    /// A cell's value as a column shows it.
    pub fn show(&self, cell: &Cell) -> String {
        cell.value.fixed(self.notation, self.decimals)
    }

    /// "row, column", by their labels.
    pub fn address(&self, row: usize, column: usize) -> String {
        let part = |axis: &Axis, index| match ((axis.label)(index), axis.name.is_empty()) {
            (label, false) if label.parse::<f64>().is_ok() => format!("{} {label}", axis.name),
            (label, _) => label,
        };
        let parts = [part(&self.rows, row), part(&self.columns, column)];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}
