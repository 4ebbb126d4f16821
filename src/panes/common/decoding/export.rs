//! A result with a row for each step, beside the input's own columns.

use super::Inputs;
use crate::explain::{Axis, Cell, Grid, Value};

impl Inputs {
    /// `cell` takes a step and an index into `names`.
    pub fn step_table<'a>(
        &'a self,
        title: &str,
        names: Vec<String>,
        cell: impl Fn(usize, usize) -> Cell + 'a,
    ) -> Grid<'a> {
        let (data, tabular) = (&*self.data, self.data.tabular());
        let numbered = usize::from(self.has_many_sequences());
        let mut headings: Vec<String> = vec![data.new_heading("sequence"); numbered];
        match tabular {
            Some(tabular) => headings.extend(tabular.table.columns.iter().map(|column| column.name.clone())),
            None => headings.push("seen".into()),
        }
        let given = headings.len();
        headings.extend(names.iter().map(|name| data.new_heading(name)));
        let rows = Axis::new(&data.new_heading("t"), data.observations.length(), |t| {
            (data.position(t) + 1).to_string()
        });
        Grid::new(title, rows, Axis::owning("", headings), move |t, column| match tabular {
            _ if column >= given => cell(t, column - given),
            _ if column < numbered => Cell::text(self.data.sequence_label(data.observations.sequence_of(t))),
            Some(tabular) => match tabular.steps.row(t) {
                Some(row) => Cell::text(tabular.table.cell(row, column - numbered)),
                None => Value::Blank.into(),
            },
            None if data.observations.is_missing(t) => Value::Blank.into(),
            None => Cell::text(data.observations.label(t)),
        })
    }
}
