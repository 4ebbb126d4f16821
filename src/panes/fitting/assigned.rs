//! Each row's state and posterior, in the order of the file and beside its own columns.

use super::views::Decoded;
use crate::explain::{Axis, Cell, Grid};
use crate::models::em::Model;
use crate::panes::common::data::Data;
use crate::report::Json;
use std::cell::RefCell;
use std::sync::Arc;

#[derive(Clone)]
pub struct Assigned<'a> {
    data: &'a Data,
    decoded: Arc<Decoded>,
    /// The step that each row became. Rows may have been grouped, sorted, or spaced out by gaps.
    steps: Arc<Vec<u32>>,
}

impl<'a> Assigned<'a> {
    pub fn new(data: &'a Data, decoded: Arc<Decoded>) -> Self {
        let length = data.observations.length();
        let mut steps = vec![0; data.tabular().map_or(length, |tabular| tabular.table.rows())];
        for step in 0..length {
            if let Some(row) = data.tabular().map_or(Some(step), |tabular| tabular.steps.row(step)) {
                steps[row] = step as u32;
            }
        }
        Self { data, decoded, steps: steps.into() }
    }

    /// A value for each row, from the step that it became.
    pub fn list(&self, value: fn(&Decoded, usize) -> Json<'a>) -> Json<'a> {
        let Self { decoded, steps, .. } = self.clone();
        Json::list(steps.len(), move |row| value(&decoded, steps[row] as usize))
    }

    /// A record for each sequence of a chain, or for each row of a mixture.
    pub fn records(&self, is_chain: bool) -> Json<'a> {
        if !is_chain {
            return self.list(|decoded, step| {
                Json::object([("label", label(decoded, step)), ("posterior", posterior(decoded, step))])
            });
        }
        let Self { data, decoded, .. } = self.clone();
        Json::list(data.observations.sequence_count(), move |sequence| {
            let steps = data.observations.sequence(sequence);
            let each = |value: fn(&Decoded, usize) -> Json<'a>| {
                let decoded = decoded.clone();
                Json::list(steps.len(), move |step| value(&decoded, steps.start + step))
            };
            let name = data.sequence_label(sequence);
            Json::object([("name", name.into()), ("labels", each(label)), ("posterior", each(posterior))])
        })
    }

    pub fn table(&self, model: &'a Model, noun: &str) -> Grid<'a> {
        let Self { data, decoded, steps } = self.clone();
        let table = data.tabular().map(|tabular| &tabular.table);
        let mut names: Vec<String> = match table {
            Some(table) => table.columns.iter().map(|column| column.name.clone()).collect(),
            None => ["sequence", "t", "seen"].map(String::from).into(),
        };
        let own = names.len();
        names.push(data.new_heading(noun));
        names.extend(
            (0..model.size())
                .map(|state| data.new_heading(&format!("posterior_{}", model.state_name(state)))),
        );
        // Cells are asked for row by row, so each row is split once.
        let split = RefCell::new((usize::MAX, Vec::new()));
        let input = move |row: usize, column: usize| {
            let Some(table) = table else {
                let sequence = data.observations.sequence_of(row);
                return match column {
                    0 => data.sequence_label(sequence),
                    1 => data.time_label(row),
                    _ => data.observations.label(row),
                };
            };
            let (held, cells) = &mut *split.borrow_mut();
            if std::mem::replace(held, row) != row {
                cells.clear();
                cells.extend(table.cells(row));
            }
            cells[column].to_string()
        };
        let rows = Axis::new(&names.remove(0), steps.len(), {
            let input = input.clone();
            move |row| input(row, 0)
        });
        let cell = move |row: usize, column: usize| match (column + 1).checked_sub(own) {
            None => Cell::text(input(row, column + 1)),
            Some(0) => Cell::text(model.state_name(decoded.state(steps[row] as usize))),
            Some(state) => Cell::number(decoded.row(steps[row] as usize)[state - 1]),
        };
        Grid::new(format!("Each row's {noun}"), rows, Axis::owning("", names), cell)
    }
}

/// An index into the model's lists, from 0.
pub fn label<'a>(decoded: &Decoded, step: usize) -> Json<'a> {
    decoded.state(step).into()
}

pub fn posterior<'a>(decoded: &Decoded, step: usize) -> Json<'a> {
    decoded.row(step).to_vec().into()
}
