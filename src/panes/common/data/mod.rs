//! Observations from a file or typed text, read as a model or a kind of emission needs them.

mod columns;
mod judge;
mod lines;
mod sheet;
mod tabular;

pub use sheet::COLUMNS_SHEET;

use super::parameters::{
    COLUMNS, DATA, DECIMAL, GAPS, GROUP, HEADER, MISSING, OBSERVATIONS, TIME, TOKENS, about_data,
};
use crate::error::{Error, Result, quoted};
use crate::explain::significant;
use crate::formats::model::{ModelFile, is_model};
use crate::formats::sequences::Sequences;
use crate::formats::table::{DecimalMark, Header, Missing, Reading, Steps, Table};
use crate::formats::{Text, Tokens};
use crate::models::em::{Model, Observations, Parameters, Part};
use crate::models::hmm::Emission;
use crate::view::{Job, Parameter, Settings, Shown};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    Symbols,
    Counts,
    Points,
    /// Points if there is a header or a decimal, and otherwise symbols.
    #[default]
    Any,
}

/// What the data is for.
#[derive(Debug, Default)]
pub struct Want<'a> {
    form: Form,
    /// Whether the rows are steps in time, and not a mixture's points.
    ordered: bool,
    /// A model's symbols, columns, number of columns and way of splitting text.
    symbols: &'a [String],
    columns: &'a [String],
    dimension: Option<usize>,
    tokens: Option<Tokens>,
}

impl<'a> Want<'a> {
    /// For a new HMM.
    pub fn sequences(form: Form) -> Self {
        Self { form, ordered: true, ..Self::default() }
    }

    /// For a new mixture.
    pub fn points() -> Self {
        Self { form: Form::Points, ..Self::default() }
    }

    pub fn for_model(file: &'a ModelFile) -> Self {
        let want = match &file.model {
            Model::Gmm(_) => Self::points(),
            Model::Hmm(hmm) => match &hmm.emission {
                Emission::Categorical { symbols, .. } => Self { symbols, ..Self::sequences(Form::Symbols) },
                Emission::Poisson { .. } => Self::sequences(Form::Counts),
                Emission::Gaussian(_) | Emission::Mixture(_) => Self::sequences(Form::Points),
            },
        };
        let dimension = Some(file.model.shape(Part::Means).1.max(1));
        Self { columns: file.model.columns(), dimension, tokens: file.tokens, ..want }
    }
}

/// Data from a table: which of its columns serve as what, and which row each step is.
pub struct Tabular {
    pub table: Arc<Table>,
    pub used: Vec<usize>,
    pub group: Option<usize>,
    pub time: Option<usize>,
    pub steps: Steps,
    /// Whether exactly one column can be used.
    single: bool,
}

enum Origin {
    Table(Tabular),
    Lines(Sequences),
}

pub struct Data {
    pub name: String,
    pub observations: Observations,
    /// How the text was split, where a saved model should remember that.
    pub tokens: Option<Tokens>,
    pub notes: Vec<String>,
    origin: Origin,
}

/// Fails unless there is exactly one source of data. It reads nothing.
pub fn require(settings: &Settings) -> Result<()> {
    match (settings.is_set(&DATA), settings.is_set(&OBSERVATIONS)) {
        (true, true) => Err(Error::usage("there are both a file and --observations", "Give one of them.")),
        (false, false) => {
            Err(Error::usage("there is no data", "Name a file, pipe one in, or give --observations."))
        }
        _ => Ok(()),
    }
}

pub fn load(settings: &Settings, job: &Job, want: &Want) -> Result<Arc<Data>> {
    require(settings)?;
    job.progress("reading the data", 0.0)?;
    job.remember("data", format!("{}{want:?}", settings.key(about_data())), || {
        let text = match settings.read(&DATA)? {
            Some(text) => text,
            None => Text::new("--observations", settings.text(&OBSERVATIONS).replace(';', "\n")).into(),
        };
        let request = Request { reading: reading(settings)?, settings, job, want };
        request.read(text.clone()).map_err(|error| error.in_file(&text.name))
    })
}

fn reading(settings: &Settings) -> Result<Reading> {
    let header = match settings.text(&HEADER).trim().to_lowercase().as_str() {
        "auto" => Header::Auto,
        "none" => Header::None,
        line => Header::Line(line.parse().ok().filter(|line| *line > 0).ok_or_else(|| {
            Error::usage(
                format!("header cannot be {}", quoted(line)),
                "Give a line's number from 1, none or auto.",
            )
        })?),
    };
    let decimal = match settings.text(&DECIMAL) {
        "point" => Some(DecimalMark::Point),
        "comma" => Some(DecimalMark::Comma),
        _ => None,
    };
    Ok(Reading { missing: Missing::new(settings.list(&MISSING)), decimal, header })
}

struct Request<'a> {
    settings: &'a Settings,
    job: &'a Job,
    want: &'a Want<'a>,
    reading: Reading,
}

impl Request<'_> {
    fn read(&self, text: Arc<Text>) -> Result<Data> {
        let head = judge::head(&text.content);
        if is_model(head) && !self.want.symbols.iter().any(|symbol| head.trim_start().starts_with(symbol)) {
            return Err(Error::input(
                "this looks like a model or other JSON, not data",
                "Give a model with --model, and data as a table or lines of symbols.",
            ));
        }
        let (form, is_table) = self.judge(&text.content);
        let mut data = if is_table { self.read_table(text, form)? } else { self.read_lines(&text, form)? };
        if self.want.form == Form::Any {
            data.notes.push(match form {
                Form::Points => "The data has a header or decimals, so the emissions are Gaussian. --emission changes that.",
                _ => "The data is taken as symbols, so the emissions are categorical. --emission changes that.",
            }.into());
        }
        Ok(data)
    }
}

impl Data {
    /// A heading for a column of results. The input's own headings stay, so one that repeats theirs is marked.
    pub fn new_heading(&self, name: &str) -> String {
        let own = self.tabular().map_or(&[][..], |tabular| &tabular.table.columns);
        let mut heading = name.to_owned();
        while own.iter().any(|column| column.name.eq_ignore_ascii_case(&heading)) {
            heading.insert_str(0, "model_");
        }
        heading
    }

    pub fn tabular(&self) -> Option<&Tabular> {
        if let Origin::Table(tabular) = &self.origin { Some(tabular) } else { None }
    }

    /// The names of the columns used, for a fitted model to record. Empty without a header.
    pub fn columns(&self) -> Vec<String> {
        let Some(Tabular { table, used, .. }) = self.tabular() else { return Vec::new() };
        let named = used
            .iter()
            .map(|&column| table.columns[column].named.then(|| table.columns[column].name.clone()));
        named.collect::<Option<_>>().unwrap_or_default()
    }

    /// The time column's name, or `t`.
    pub fn time_name(&self) -> &str {
        let named = self
            .tabular()
            .and_then(|tabular| Some(&tabular.table.columns[tabular.time?]))
            .filter(|time| time.named);
        named.map_or("t", |time| &time.name)
    }

    /// An observation's time as the file spells it, or else its position in its sequence, from 1.
    pub fn time_label(&self, observation: usize) -> String {
        match self.tabular() {
            Some(Tabular { table, steps, time: Some(time), .. }) => {
                steps.row(observation).map_or("gap".into(), |row| table.cell(row, *time).into_owned())
            }
            _ => (self.position(observation) + 1).to_string(),
        }
    }

    /// An observation's place in its sequence, from 0.
    pub fn position(&self, observation: usize) -> usize {
        observation - self.observations.sequence(self.observations.sequence_of(observation)).start
    }

    /// The name of a sequence's group or FASTA record, if it has one.
    pub fn sequence_name(&self, sequence: usize) -> Option<&str> {
        let names = match &self.origin {
            Origin::Table(tabular) => &tabular.steps.names,
            Origin::Lines(lines) => &lines.names,
        };
        names.get(sequence).map(String::as_str)
    }

    /// What was seen at step `t`, briefly.
    pub fn seen(&self, t: usize) -> String {
        let Some(points) = self.observations.points() else { return self.observations.label(t) };
        let brief =
            |column: &Vec<f64>| if column[t].is_nan() { "?".into() } else { significant(column[t], 4) };
        let first: Vec<String> = points.columns.iter().take(2).map(brief).collect();
        first.join(",") + if points.dimension() > 2 { ",…" } else { "" }
    }

    pub fn sequence_label(&self, sequence: usize) -> String {
        self.sequence_name(sequence).map_or_else(|| (sequence + 1).to_string(), String::from)
    }

    /// Gives an error about one observation its file and line.
    pub fn locate(&self, error: Error) -> Error {
        let Some(observation) = error.observation.filter(|&index| index < self.observations.length()) else {
            return error;
        };
        let line = match &self.origin {
            Origin::Table(Tabular { table, steps, .. }) => steps.row(observation).map(|row| table.line(row)),
            Origin::Lines(_) if self.name.starts_with("--") => return error,
            Origin::Lines(lines) => {
                lines.line(self.observations.sequence_of(observation), self.position(observation))
            }
        };
        Error { line: error.line.or(line), ..error.in_file(&self.name) }
    }

    /// Hides the parameters that do not apply to this data.
    pub fn shown(&self, parameter: &Parameter) -> Shown {
        let (typed, tabular) = (self.name.starts_with("--"), self.tabular());
        let hidden = match tabular {
            _ if parameter == &DATA => typed,
            _ if parameter == &OBSERVATIONS => !typed,
            Some(tabular) => parameter == &TOKENS || parameter == &GAPS && tabular.time.is_none(),
            None => {
                [&COLUMNS, &GROUP, &TIME, &GAPS].contains(&parameter)
                    || parameter == &TOKENS && typed && self.tokens.is_none()
            }
        };
        match tabular {
            _ if hidden => Shown::Hidden,
            Some(Tabular { table, time, .. }) if parameter == &TIME => {
                Shown::Resolved(time.map_or("none".into(), |time| table.columns[time].name.clone()))
            }
            _ => Shown::AsSet,
        }
    }
}
