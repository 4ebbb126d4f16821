//! A model in the sidebar: its parts as grids, and the commands that edits of them become.

use super::parameters::{MODEL, SET};
use crate::error::Result;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Place, Touch, Value, significant};
use crate::formats::model::{ModelFile, address};
use crate::formats::number;
use crate::models::em::{Entry, Locks, Model, Parameters, Part};
use crate::view::{Edit, Job, Setting, Settings};
use std::collections::BTreeMap;
use std::sync::Arc;

const PROBABILITY_STEP: f64 = 0.05;

/// The model that `--model` names, with the edits in `--set` applied.
pub fn load(settings: &Settings, job: &Job) -> Result<Option<Arc<ModelFile>>> {
    let Some(source) = settings.source(&MODEL) else { return Ok(None) };
    let read = || ModelFile::read(&*source.read(settings.encoding()?)?);
    let file = job.remember("model", settings.key([&MODEL]), read)?;
    if settings.list(&SET).is_empty() {
        return Ok(Some(file));
    }
    let mut file = ModelFile::clone(&file);
    for command in settings.list(&SET) {
        file.apply(command, &Locks::default()).map_err(|error| job.blame(error, &SET, command))?;
    }
    file.model.check()?;
    Ok(Some(file.into()))
}

/// The id of a part's grid.
pub fn sheet_id(part: Part) -> &'static str {
    if part == Part::Emission { "emits" } else { part.name() }
}

pub fn sheet_ids(model: &Model) -> Vec<&'static str> {
    model.parts().iter().map(|&part| sheet_id(part)).collect()
}

/// The part that a grid shows.
pub fn part_of(model: &Model, id: &str) -> Option<Part> {
    model.parts().iter().copied().find(|&part| sheet_id(part) == id)
}

/// The entry at a place, if that is in one of the model's grids.
pub fn entry_at(model: &Model, place: Place) -> Option<Entry> {
    let part = part_of(model, place.grid)?;
    let (rows, columns) = model.shape(part);
    (place.row < rows && place.column < columns).then(|| part.at(place.row, place.column))
}

/// An entry as a factor in an explanation, spelled as it was typed.
pub fn factor(file: &ModelFile, entry: Entry) -> Factor {
    let number = file.model.get(entry);
    let value =
        file.written.get(&entry).map_or(Value::Number(number), |text| Value::Written(text.clone(), number));
    Factor::new(value).at(sheet_id(entry.part), entry.row, entry.column)
}

/// A round value in full, and any other to a few digits.
pub fn shown(model: &Model, entry: Entry) -> Value {
    let number = model.get(entry);
    let is_round = |decimals: i32| {
        (number * 10f64.powi(decimals) - (number * 10f64.powi(decimals)).round()).abs() < 1e-7
    };
    let text = match (2..=4).find(|&decimals| is_round(decimals)) {
        _ if !entry.part.is_distribution() => significant(number, 4),
        _ if number > 0.0 && number < 1e-4 => format!("{number:.0e}"),
        Some(decimals) => format!("{number:.*}", decimals as usize),
        None if number < 0.001 => format!("{number:.0e}"),
        None => format!("{number:.3}"),
    };
    Value::Written(text, number)
}

/// One part as a grid to edit. `written` holds the values that were typed.
pub fn sheet<'a>(model: &'a Model, written: Option<&'a BTreeMap<Entry, String>>, part: Part) -> Grid<'a> {
    let (height, width) = model.shape(part);
    let mut rows = Axis::new("", height, move |row| model.row_name(part, row));
    let mut columns = Axis::new("", width, move |column| model.column_name(part, column));
    rows.coloured = height == model.size();
    columns.coloured = matches!((part, height), (Part::Start | Part::Transition, _) | (Part::Weights, 1));
    let title = match part {
        Part::Transition => "to",
        Part::Covariances if width == 1 => "variance",
        Part::Covariances => "covariance",
        _ => sheet_id(part),
    };
    let cell = move |row, column| {
        let entry = part.at(row, column);
        let typed = written.and_then(|written| written.get(&entry));
        Cell::from(
            typed.map_or_else(|| shown(model, entry), |text| Value::Written(text.clone(), model.get(entry))),
        )
    };
    let explain = move |row, column| {
        let entry = part.at(row, column);
        let how = match part.is_distribution() {
            true => "+ and - rescale the rest of the row. Enter types a value such as 1/3, or the whole row.",
            false => "+ and - adjust it. Enter types a value, or the whole row.",
        };
        Explanation::given(format!("{} = {}", describe(model, entry), significant(model.get(entry), 10)))
            .remark(how)
    };
    Grid::new(title, rows, columns, cell).explained(explain).touch(Touch::Edit)
}

/// An entry in the symbols of the formulas, and in words.
pub fn describe(model: &Model, Entry { part, row, column }: Entry) -> String {
    let (from, to) = (model.row_name(part, row), model.column_name(part, column));
    match part {
        Part::Start => format!("π({to}), the probability of starting in {to}"),
        Part::Transition if column == model.size() => {
            format!("stop({from}), the probability of ending after {from}")
        }
        Part::Transition => format!("a({from},{to}), the probability of going from {from} to {to}"),
        Part::Emission => format!("b({from},{to}), the probability that {from} emits {to}"),
        Part::Rates => format!("λ({from}), the mean count in {from}"),
        Part::Weights if from.is_empty() => format!("w({to}), the weight of component {to}"),
        Part::Weights => format!("w({from},{to}), the weight of component {to} in {from}"),
        Part::Means => format!("μ({from},{to}), the mean of {to} in {from}"),
        Part::Covariances if model.shape(part).1 == 1 => format!("σ²({from}), the variance in {from}"),
        Part::Covariances => format!("Σ({from},{to}), a covariance"),
    }
}

/// Adds the command that an edit of an entry stands for to `--set`, after `prefix`. Several typed values are
/// its whole row.
pub fn edit(model: &Model, entry: Entry, edit: Edit, prefix: &str, settings: &mut Settings) -> Result<()> {
    let named = |column| format!("{prefix}{}", address(model, entry.part, entry.row, column));
    let mut commands = settings.list(&SET).to_vec();
    let command = match edit {
        Edit::Pick => return Ok(()),
        Edit::Typed(text) => {
            let is_row = number::typed_items(text).len() > 1;
            format!("{} = {}", named((!is_row).then_some(entry.column)), text.trim())
        }
        // Keys can come faster than results, so a nudge goes on from the last one asked for, and replaces it.
        Edit::Nudge(by) => {
            let opening = format!("{} ~ ", named(Some(entry.column)));
            let asked = commands.pop_if(|last| last.starts_with(&opening));
            let value = asked.map_or(Ok(model.get(entry)), |last| number::typed(&last[opening.len()..]))?;
            opening + &nudged(model, entry, value, by)
        }
    };
    commands.push(command);
    settings.put(&SET, Some(Setting::List(commands)));
    Ok(())
}

fn nudged(model: &Model, entry: Entry, value: f64, by: i32) -> String {
    let (Entry { part, row, column }, by) = (entry, f64::from(by));
    let d = model.shape(Part::Means).1;
    let deviation = |component: usize, column: usize| {
        model.get(Part::Covariances.at(component * d + column, column)).sqrt()
    };
    // A round step near a tenth of the scale keeps the values round.
    let stepped = |scale: f64| {
        let step = 10f64.powf((scale / 3.0).log10().floor());
        significant((value / step + by).round() * step, 14)
    };
    match part {
        _ if part.is_distribution() => {
            significant((((value + by * PROBABILITY_STEP) * 100.0).round() / 100.0).clamp(0.0, 1.0), 6)
        }
        Part::Means => stepped(deviation(row, column)),
        Part::Covariances if row % d != column => {
            stepped(deviation(row / d, row % d) * deviation(row / d, column))
        }
        _ => stepped(if value > 0.0 { value } else { 1.0 }),
    }
}
