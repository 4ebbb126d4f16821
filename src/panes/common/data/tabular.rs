//! Observations from a table's columns.

use super::super::parameters::{DATA, DECIMAL, GAPS, HEADER, MISSING, OBSERVATIONS};
use super::columns::{Choice, names};
use super::{Data, Form, Origin, Request, Tabular};
use crate::error::{Error, Result, counted};
use crate::formats::sequences::Alphabet;
use crate::formats::table::{Content, Gaps, Steps, Table};
use crate::formats::{Text, composed};
use crate::models::em::{self, Observations, Points, Values};
use std::sync::Arc;

impl Request<'_> {
    pub(super) fn read_table(&self, text: Arc<Text>, form: Form) -> Result<Data> {
        let key = self.settings.key([&DATA, &OBSERVATIONS, &MISSING, &HEADER, &DECIMAL]);
        let table = self.job.remember("table", key, || Table::read(text, &self.reading))?;
        self.job.progress("reading the data", 0.3)?;
        let mut choice = self.choose(&table, form)?;
        let mut steps = match self.want.ordered {
            true => table.steps(choice.group, choice.time, self.gaps())?,
            false => table.steps(None, None, Gaps::Ignore)?,
        };
        let mut notes = table.notes.clone();
        let values = match form {
            Form::Symbols => self.symbols(&table, &choice, &steps)?,
            _ => self.numbers(&table, &mut choice, &steps, form, &mut notes)?,
        };
        notes.splice(table.notes.len()..table.notes.len(), choice_note(&table, &choice));
        notes.append(&mut steps.notes);
        let (name, observations) = (table.text.name.clone(), Observations::new(values, steps.ends.clone())?);
        let Choice { used, group, time, .. } = choice;
        let single = form != Form::Points || self.want.dimension == Some(1);
        let origin = Origin::Table(Tabular { table, used, group, time, steps, single });
        Ok(Data { name, observations, tokens: None, notes, origin })
    }

    fn gaps(&self) -> Gaps {
        match self.settings.text(&GAPS) {
            "split" => Gaps::Split,
            "ignore" => Gaps::Ignore,
            _ => Gaps::Fill,
        }
    }

    fn check_count(&self, table: &Table, used: &[usize], wanted: usize) -> Result<()> {
        if used.len() == wanted {
            return Ok(());
        }
        let (found, wanted) = (counted(used.len(), "column"), counted(wanted, "column"));
        let cause = format!(
            "the data offers {found} ({}) for a model of {wanted}",
            names(table, used.iter().copied())
        );
        Err(Error::input(cause, format!("Choose {wanted} with --columns.")))
    }

    fn symbols(&self, table: &Table, choice: &Choice, steps: &Steps) -> Result<Values> {
        self.check_count(table, &choice.used, 1)?;
        crate::limits::room_for(table.rows(), 2, "its symbols")?;
        let (column, mut alphabet) = (choice.used[0], Alphabet::new(&table.missing, self.want.symbols));
        let numeric = table.columns[column].content == Content::Numbers;
        let mut id = |cell: &str| match numeric && table.missing.is_number(cell) && !alphabet.knows(cell) {
            true => em::MISSING,
            false => alphabet.id(&composed(cell)),
        };
        let ids = table.texts(column).map(|cell| Ok(id(&cell?))).collect::<Result<Vec<_>>>()?;
        Ok(alphabet.into_values(steps.arrange(ids, em::MISSING)))
    }

    fn numbers(
        &self,
        table: &Table,
        choice: &mut Choice,
        steps: &Steps,
        form: Form,
        notes: &mut Vec<String>,
    ) -> Result<Values> {
        let mut read = std::mem::take(&mut choice.numbers);
        let columns = match choice.named {
            true => table.numbers(&choice.used)?,
            false => choice.used.iter().filter_map(|column| read.remove(column)).collect(),
        };
        drop(read);
        let name = |&column: &usize| match &table.columns[column] {
            named if named.named => named.name.clone(),
            _ => format!("x{}", column + 1),
        };
        let mut points = Points { names: choice.used.iter().map(name).collect(), columns };
        let wanted = if form == Form::Counts { Some(1) } else { self.want.dimension };
        if wanted.is_none_or(|wanted| wanted < points.dimension() && !choice.named) {
            leave_out_redundant(&mut points, &mut choice.used, notes)?;
        }
        wanted.map_or(Ok(()), |wanted| self.check_count(table, &choice.used, wanted))?;
        if self.want.dimension > Some(1)
            && !choice.named
            && (table.has_header || !self.want.columns.is_empty())
        {
            notes.push(
                "The columns could not be matched by name, so the model takes them in the file's order."
                    .into(),
            );
        }
        let missing: usize =
            points.columns.iter().map(|column| column.iter().filter(|value| value.is_nan()).count()).sum();
        if missing > 0 {
            notes.push(format!("Marginalised {}.", counted(missing, "missing value")));
        }
        points.columns = points.columns.into_iter().map(|column| steps.arrange(column, f64::NAN)).collect();
        if form != Form::Counts {
            return Ok(Values::Points(points));
        }
        Values::counts(&points.columns[0]).map_err(|error| {
            match error.observation.and_then(|step| steps.row(step)) {
                Some(row) => table.blame(
                    Error {
                        cause: format!(
                            "{} (row {} of {})",
                            error.cause,
                            row + 1,
                            table.describe(choice.used[0])
                        ),
                        ..error
                    },
                    row,
                ),
                None => error,
            }
        })
    }
}

fn leave_out_redundant(points: &mut Points, used: &mut Vec<usize>, notes: &mut Vec<String>) -> Result<()> {
    let mut redundant = points.redundant();
    if redundant.len() == used.len() {
        let cause = format!("no column varies: {}", crate::error::listed(&points.names));
        return Err(Error::input(cause, "Give data with at least two different values."));
    }
    redundant.sort();
    for &(index, _) in redundant.iter().rev() {
        points.names.remove(index);
        points.columns.remove(index);
        used.remove(index);
    }
    notes.extend(redundant.into_iter().map(|(_, note)| note));
    Ok(())
}

/// Names the columns used and those left out, where that was our choice.
fn choice_note(table: &Table, choice: &Choice) -> Option<String> {
    let is_left = |column: &usize| {
        let blank = !table.columns[*column].named && table.columns[*column].content == Content::Empty;
        !choice.used.contains(column) && choice.group != Some(*column) && !blank
    };
    let reason = |column: usize| {
        let why = match table.columns[column].content {
            _ if choice.time == Some(column) => " (the time)",
            Content::Words => " (text)",
            Content::Dates => " (dates)",
            Content::Empty => " (empty)",
            Content::Numbers => "",
        };
        format!("{}{why}", table.columns[column].name)
    };
    let left = crate::error::listed((0..table.columns.len()).filter(is_left).map(reason));
    let used = format!(
        "Using the column{} {}",
        if choice.used.len() == 1 { "" } else { "s" },
        names(table, choice.used.iter().copied())
    );
    let worth_saying = !choice.named && (table.has_header || table.columns.len() > 1);
    worth_saying
        .then(|| if left.is_empty() { format!("{used}.") } else { format!("{used}. Left out: {left}.") })
}
