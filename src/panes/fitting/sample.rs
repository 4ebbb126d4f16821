//! Data drawn from a model, written so that Trellis reads it back.

use super::Hidden;
use super::parameters::{ASSIGN, SAMPLE};
use super::solve::{load_model, solve};
use crate::error::Result;
use crate::explain::{Axis, Cell, Grid, Value};
use crate::formats::visible;
use crate::models::em::{Model, Observations, Parameters, Part, Values};
use crate::models::hmm::{Emission, Hmm};
use crate::panes::common::data;
use crate::panes::common::parameters::{COLUMNS, GROUP, HEADER, TIME, TOKENS};
use crate::report::{Format, Json, Report};
use crate::view::{Job, Parameter, Settings, Solution};
use std::io::Write;

const SEQUENCE: &str = "sequence";

struct Sample<'a> {
    model: &'a Model,
    drawn: Observations,
    states: Vec<u16>,
}

/// Answers `--sample`, and returns notes.
pub fn print(
    hidden: Hidden,
    settings: &Settings,
    format: Option<Format>,
    out: &mut dyn Write,
) -> Result<Vec<String>> {
    let job = Job::quiet(false);
    let (model, mut notes) = match load_model(hidden, settings, &job)? {
        Some(file) if data::require(settings).is_err() => (file.model.clone(), file.notes.clone()),
        _ => {
            let fitting = solve(hidden, settings, &job)?;
            (fitting.finished()?.model.clone(), fitting.notes())
        }
    };
    let sample = Sample::new(&model, settings.count(&SAMPLE), settings.seed())?;
    let assigned = settings.is_on(&ASSIGN);
    if matches!(format, None | Some(Format::Text)) && !assigned && is_written_in_lines(&model) {
        return sample.write_lines(out).map(|()| notes);
    }
    if sample.drawn.sequence_count() > 1 {
        notes.push(format!(
            "The model stops, so there are several sequences. Read them with --group {SEQUENCE}."
        ));
    }
    sample.report(assigned.then(|| hidden.noun())).write(format.unwrap_or(Format::Csv), &notes, out)?;
    Ok(notes)
}

/// A sample as a file, which [`reading`] reads back exactly.
pub fn text(model: &Model, length: usize, seed: u64) -> Result<String> {
    let (sample, mut bytes) = (Sample::new(model, length, seed)?, Vec::new());
    match is_written_in_lines(model) {
        true => sample.write_lines(&mut bytes)?,
        false => sample.report(None).write(Format::Csv, &[], &mut bytes)?,
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

pub fn reading(model: &Model) -> Vec<(&'static Parameter, String)> {
    if is_written_in_lines(model) {
        return vec![(&TOKENS, "whitespace".into())];
    }
    let columns = format!("2-{}", 1 + model.shape(Part::Means).1.max(1));
    let mut reading = vec![(&HEADER, "1".to_owned()), (&COLUMNS, columns), (&TIME, "none".into())];
    reading.extend(stops(model).then(|| (&GROUP, SEQUENCE.into())));
    reading
}

/// Whether the model emits symbols that white space can separate.
fn is_written_in_lines(model: &Model) -> bool {
    let Model::Hmm(Hmm { emission: Emission::Categorical { symbols, .. }, .. }) = model else { return false };
    !symbols.iter().any(|symbol| symbol.contains(char::is_whitespace))
}

fn stops(model: &Model) -> bool {
    matches!(model, Model::Hmm(Hmm { stop: Some(_), .. }))
}

impl<'a> Sample<'a> {
    fn new(model: &'a Model, length: usize, seed: u64) -> Result<Self> {
        let (drawn, states) = model.sample(length, seed)?;
        Ok(Self { model, drawn, states })
    }

    fn columns(&self) -> Vec<String> {
        match self.drawn.values() {
            _ if !self.model.columns().is_empty() => self.model.columns().to_vec(),
            Values::Symbols { .. } => vec!["symbol".into()],
            Values::Counts { .. } => vec!["count".into()],
            Values::Points(points) => points.names.clone(),
        }
    }

    /// Writes symbols with a sequence on each line.
    fn write_lines(&self, out: &mut dyn Write) -> Result<()> {
        let Values::Symbols { ids, names } = self.drawn.values() else { return Ok(()) };
        let names: Vec<_> = names.iter().map(|name| visible(name)).collect();
        for sequence in self.drawn.sequences() {
            let words: Vec<&str> = ids[sequence].iter().map(|&id| &*names[id as usize]).collect();
            writeln!(out, "{}", words.join(" "))?;
        }
        Ok(())
    }

    fn value(&self, row: usize, column: usize) -> Value {
        match self.drawn.values() {
            Values::Symbols { .. } => Value::Text(self.drawn.label(row)),
            Values::Counts { ids, counts } => Value::Count(counts[ids[row] as usize] as u64),
            Values::Points(points) => Value::Number(points.columns[column][row]),
        }
    }

    /// With `state`, a column of that name says where each row was drawn.
    fn report(&self, state: Option<&'static str>) -> Report<'_> {
        let mut names = self.columns();
        let width = names.len();
        let mut report = Report::new("Sample");
        report.field("columns", serde_json::Value::from(names.clone()));
        let row = move |row: usize| {
            Json::list(width, move |column| match self.value(row, column) {
                Value::Text(symbol) => symbol.into(),
                number => number.number().into(),
            })
        };
        report.field("rows", Json::list(self.drawn.length(), row));
        report.records = Some(Json::list(self.drawn.length(), row));
        report.field("ends", self.drawn.sequences().map(|sequence| sequence.end).collect::<Vec<_>>());
        if state.is_some() {
            report.field("labels", Json::list(self.states.len(), |row| usize::from(self.states[row]).into()));
        }
        let is_grouped = stops(self.model);
        names.extend(is_grouped.then(|| SEQUENCE.into()));
        names.extend(state.map(String::from));
        let cell = move |row: usize, column: usize| match column.checked_sub(width) {
            None => self.value(row, column).into(),
            Some(0) if is_grouped => Cell::count(self.drawn.sequence_of(row) + 1),
            // As a word, it is not taken for a measurement when the sample is fitted.
            Some(_) => Cell::text(format!(
                "{} {}",
                state.unwrap_or(""),
                self.model.state_name(self.states[row].into())
            )),
        };
        report.figure(Grid::new(
            "Drawn",
            Axis::numbered("row", self.drawn.length()),
            Axis::owning("", names),
            cell,
        ));
        report
    }
}
