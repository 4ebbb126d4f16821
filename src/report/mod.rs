//! Results as text, JSON, CSV, Markdown, LaTeX and SVG.

mod chart;
mod csv;
mod document;
mod json;
mod latex;
mod markdown;
mod plain;
mod svg;

pub use chart::{Chart, Mark, Series, sampled, ticks};
pub use document::{Block, Document, Sheet};
pub use json::Json;

use crate::error::{Error, Result};
use crate::explain::Grid;
use crate::formats::{csv_text, extension, visible};
use std::io::Write;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    JsonLines,
    Csv,
    Markdown,
    Latex,
    Svg,
}

impl Format {
    const ALL: [Self; 7] =
        [Self::Text, Self::Json, Self::JsonLines, Self::Csv, Self::Markdown, Self::Latex, Self::Svg];
    pub const NAMES: [&str; 7] = ["text", "json", "jsonl", "csv", "markdown", "latex", "svg"];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|known| *known == name).map(|index| Self::ALL[index])
    }

    /// The format that a file's extension names, `.gz` aside.
    pub fn of_file(name: &str) -> Option<Self> {
        let extension = extension(name);
        Self::ALL.into_iter().find(|format| format.extension() == extension)
    }

    pub fn title(self) -> &'static str {
        ["text", "JSON", "JSON Lines", "CSV", "Markdown", "LaTeX", "SVG"][self as usize]
    }

    pub fn extension(self) -> &'static str {
        ["txt", "json", "jsonl", "csv", "md", "tex", "svg"][self as usize]
    }
}

/// One panel's content, on the screen or on a page.
pub enum Figure<'a> {
    Grid(Grid<'a>),
    Chart(Chart),
    /// A title and paragraphs.
    Text(String, Vec<String>),
}

impl<'a> Figure<'a> {
    pub fn title(&self) -> &str {
        match self {
            Self::Grid(Grid { title, .. }) | Self::Chart(Chart { title, .. }) | Self::Text(title, _) => title,
        }
    }

    pub fn grid(self) -> Option<Grid<'a>> {
        if let Self::Grid(grid) = self { Some(grid) } else { None }
    }
}

impl<'a> From<Grid<'a>> for Figure<'a> {
    fn from(grid: Grid<'a>) -> Self {
        Self::Grid(grid)
    }
}

impl From<Chart> for Figure<'_> {
    fn from(chart: Chart) -> Self {
        Self::Chart(chart)
    }
}

/// What a command prints. Every part is lazy, so a format pays only for the parts that it uses.
#[derive(Default)]
pub struct Report<'a> {
    /// For people: text, Markdown and LaTeX.
    pub document: Document<'a>,
    /// The keys of the JSON object.
    pub fields: Vec<(&'static str, Json<'a>)>,
    /// A list whose items are the lines of `jsonl`. Without one, the object is the only line.
    pub records: Option<Json<'a>>,
    /// The table for CSV. Without one, it is the document's first grid.
    pub table: Option<Grid<'a>>,
}

impl<'a> Report<'a> {
    pub fn new(title: &str) -> Self {
        Self { document: Document::new(title), ..Self::default() }
    }

    pub fn fact(&mut self, name: &str, value: impl ToString) {
        self.document.blocks.push(Block::Fact(name.into(), value.to_string()));
    }

    pub fn figure(&mut self, figure: impl Into<Figure<'a>>) {
        self.document.blocks.push(Block::Figure(figure.into(), Sheet::Values));
    }

    pub fn field(&mut self, key: &'static str, value: impl Into<Json<'a>>) {
        self.fields.push((key, value.into()));
    }

    pub fn write(mut self, format: Format, notes: &[String], out: &mut dyn Write) -> Result<()> {
        match (format, self.records, &self.table) {
            (Format::JsonLines, Some(Json::List(len, record)), _) => {
                (0..len).try_for_each(|index| record(index).write_line(out))
            }
            (Format::Json | Format::JsonLines, ..) => {
                self.fields.push(("notes", serde_json::Value::from(notes).into()));
                Json::Object(self.fields).write_line(out)
            }
            (Format::Csv, _, Some(table)) => csv::write(&[(table, Sheet::Values)], out),
            (Format::Csv, ..) => csv::write(&self.document.grids().take(1).collect::<Vec<_>>(), out),
            _ => self.document.write(format, out),
        }
    }
}

fn nothing_to_write(what: &str) -> Error {
    Error::usage(format!("this view has no {what}"), "Choose another with --view.")
}
