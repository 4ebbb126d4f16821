//! A model's parameters with all their digits, for a report.

use super::solve::structure_of;
use crate::explain::{Axis, Cell, Grid};
use crate::models::em::{Entry, Model, Parameters, Part};

/// One part as it is printed. Covariances without correlations are a row of variances for each Gaussian.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    model: &'a Model,
    part: Part,
    /// The part whose rows and columns it has.
    like: Part,
}

impl<'a> Printed<'a> {
    pub fn new(model: &'a Model, part: Part) -> Self {
        let is_diagonal = structure_of(model).is_some_and(|structure| !structure.has_correlations());
        Self { model, part, like: if part == Part::Covariances && is_diagonal { Part::Means } else { part } }
    }

    fn shape(self) -> (usize, usize) {
        self.model.shape(self.like)
    }

    fn entry(self, row: usize, column: usize) -> Entry {
        self.part.at(if self.like == self.part { row } else { row * self.shape().1 + column }, column)
    }

    pub fn grid(self) -> Grid<'a> {
        let Self { model, part, like } = self;
        let title = match part {
            Part::Transition => "transition, from each row's state to each column's",
            _ if like != part => "variances",
            _ => part.name(),
        };
        let rows = Axis::new("", self.shape().0, move |row| model.row_name(like, row));
        let columns = Axis::new("", self.shape().1, move |column| model.column_name(like, column));
        Grid::new(title, rows, columns, move |row, column| Cell::number(model.get(self.entry(row, column))))
    }
}

/// Every parameter on a line of its own.
pub fn entries(model: &Model) -> Grid<'_> {
    let parts = || model.parts().iter().map(|&part| Printed::new(model, part));
    let entry = move |mut index: usize| {
        let within = |part: Printed| {
            let (rows, columns) = part.shape();
            let found = (index < rows * columns).then(|| part.entry(index / columns, index % columns));
            index = index.saturating_sub(rows * columns);
            found
        };
        parts().find_map(within).unwrap_or(model.parts()[0].at(0, 0))
    };
    let cell = move |index: usize, column: usize| match (entry(index), column) {
        (Entry { part, row, .. }, 0) => Cell::text(model.row_name(part, row)),
        (Entry { part, column, .. }, 1) => Cell::text(model.column_name(part, column)),
        (entry, _) => Cell::number(model.get(entry)),
    };
    let count = parts().map(|part| part.shape().0 * part.shape().1).sum();
    let rows = Axis::new("part", count, move |index| entry(index).part.name().into());
    Grid::new("Parameters", rows, Axis::of("", &["row", "column", "value"]), cell)
}
