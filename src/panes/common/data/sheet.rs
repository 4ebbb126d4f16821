//! The sidebar's list of a table's columns, each of which can be switched on and off.

use super::super::parameters::COLUMNS;
use super::{Data, Tabular};
use crate::error::{Error, Result, listed};
use crate::explain::{Axis, Cell, Explanation, Grid, Tone, Touch};
use crate::formats::table::Content;
use crate::view::Settings;

pub const COLUMNS_SHEET: &str = "use";

impl Data {
    /// The sheet's id, if there are columns to choose among.
    pub fn sheet_id(&self) -> Option<&'static str> {
        self.tabular().filter(|tabular| tabular.table.columns.len() > 1).map(|_| COLUMNS_SHEET)
    }

    pub fn sheet(&self) -> Option<Grid<'_>> {
        let Tabular { table, used, group, time, .. } = self.tabular()?;
        let rows = Axis::new("", table.columns.len(), |column| table.columns[column].name.clone());
        let cell = move |column: usize, _| match table.columns[column].content {
            _ if used.contains(&column) => Cell::text("on").toned(Tone::Good),
            _ if *time == Some(column) => Cell::text("time").toned(Tone::Dim),
            _ if *group == Some(column) => Cell::text("group").toned(Tone::Dim),
            Content::Words => Cell::text("text").toned(Tone::Dim),
            _ => Cell::text("off").toned(Tone::Dim),
        };
        let explain = move |column: usize, _| {
            let first = listed((0..table.rows().min(5)).map(|row| table.cell(row, column)));
            Explanation::given(format!("The data's {} starts {first}.", table.describe(column)))
                .remark("Enter switches it on or off.")
        };
        Some(Grid::new("column", rows, Axis::of("", &["use"]), cell).explained(explain).touch(Touch::Pick))
    }

    /// Switches a column on or off. Where only one can be used, it takes the other's place.
    pub fn switch_column(&self, column: usize, settings: &mut Settings) -> Result<()> {
        let Some(Tabular { table, used, single, .. }) = self.tabular() else { return Ok(()) };
        let Some(picked) = table.columns.get(column) else { return Ok(()) };
        let mut chosen: Vec<usize> =
            used.iter().copied().filter(|&other| other != column && !single).collect();
        if !used.contains(&column) {
            if picked.content != Content::Numbers
                && !matches!(self.observations.values(), crate::models::em::Values::Symbols { .. })
            {
                return Err(Error::input(
                    format!("{} does not hold numbers", table.describe(column)),
                    "Choose another.",
                ));
            }
            chosen.push(column);
            chosen.sort_unstable();
        }
        if chosen.is_empty() {
            return Err(Error::input("this is the only column in use", "Switch another on first."));
        }
        let name = |&column: &usize| match &table.columns[column].name {
            name if !name.contains(',') && table.find(name) == Ok(column) => name.clone(),
            _ => (column + 1).to_string(),
        };
        settings.set(&COLUMNS, &chosen.iter().map(name).collect::<Vec<_>>().join(","))
    }
}
