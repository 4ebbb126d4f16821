//! Collections of documents: one on each line, one in each file of a folder, or one in each row of
//! a table. Also the files that an analysis of them writes.

mod corpus;
mod folder;
mod index;
mod table;
mod vectors;

pub use corpus::Corpus;
pub use index::Index;
pub use table::Columns;
pub(crate) use vectors::{Syntax, write_vectors};

use super::{Origin, Source, Text};
use crate::error::{Error, Result, counted};
use crate::limits::{Limit, room_for};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

const DOCUMENTS: Limit = Limit { name: "documents", most: 20_000_000 };

/// What a document is called.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Name {
    /// The line on which it starts, from 1.
    Line(usize),
    Given(String),
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Line(line) => line.fmt(out),
            Self::Given(name) => name.fmt(out),
        }
    }
}

/// At least one document, and none that is blank.
pub struct Collection {
    pub names: Vec<Name>,
    pub notes: Vec<String>,
    text: Arc<Text>,
    spans: Vec<Range<usize>>,
}

impl Collection {
    pub fn read(source: &Source, encoding: Option<&'static Encoding>, columns: &Columns) -> Result<Self> {
        let read = || {
            if source.origin == Origin::File && Path::new(&source.name).is_dir() {
                return folder::read(&source.name, encoding, columns);
            }
            table::read(&source.read(encoding)?, columns)
        };
        read().map_err(|error| error.in_file(&source.name))
    }

    pub fn text(&self, document: usize) -> &str {
        &self.text.content[self.spans[document].clone()]
    }

    fn of_lines(text: Arc<Text>) -> Result<Self> {
        let (mut gathered, mut start) = (Gathered::new(text.notes.clone()), 0);
        for (index, line) in text.content.trim_end().split('\n').enumerate() {
            gathered.mark(Name::Line(index + 1), line, start)?;
            start += line.len() + 1;
        }
        gathered.finish_in(text, "blank line")
    }
}

/// A collection on its way in.
#[derive(Default)]
struct Gathered {
    names: Vec<Name>,
    spans: Vec<Range<usize>>,
    copied: String,
    blank: usize,
    notes: Vec<String>,
}

impl Gathered {
    fn new(notes: Vec<String>) -> Self {
        Self { notes, ..Self::default() }
    }

    /// Adds a document that stands at `start` in the collection's text.
    fn mark(&mut self, name: Name, text: &str, start: usize) -> Result<()> {
        if text.trim().is_empty() {
            self.blank += 1;
            return Ok(());
        }
        DOCUMENTS.check(self.names.len() + 1)?;
        if self.names.len() == self.names.capacity() {
            room_for(self.names.len(), 12, "listing the documents")?;
        }
        self.names.push(name);
        self.spans.push(start..start + text.len());
        Ok(())
    }

    fn copy(&mut self, name: Name, text: &str) -> Result<()> {
        self.mark(name, text, self.copied.len())?;
        self.copied.try_reserve(text.len()).map_err(std::io::Error::from)?;
        self.copied.push_str(text);
        Ok(())
    }

    /// `blank` is what a document with no text is called.
    fn finish(mut self, name: &str, blank: &str) -> Result<Collection> {
        let text = Text::new(name, std::mem::take(&mut self.copied));
        self.finish_in(Arc::new(text), blank)
    }

    fn finish_in(self, text: Arc<Text>, blank: &str) -> Result<Collection> {
        let Self { names, spans, mut notes, .. } = self;
        if names.is_empty() {
            let remedy = "Give a file with a document on each line, a folder of text files, or a table.";
            return Err(Error::input("there is no document here", remedy));
        }
        if self.blank > 0 {
            notes.push(format!("Left out {} of {}.", counted(self.blank, blank), text.name));
        }
        Ok(Collection { names, notes, text, spans })
    }
}
