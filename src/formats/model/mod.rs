//! Model files, in JSON or TOML, and the small commands that edit a model.
//!
//! ```
//! use trellis::formats::{Text, model::ModelFile};
//! use trellis::models::em::{Locks, Parameters, Part};
//!
//! let toml = "start = ['1/3', '2/3']\ntransition = [[0.9, 0.1], [0.2, 0.8]]\nemission.rates = [10, 30]";
//! let mut file = ModelFile::read(&Text::new("quakes.toml", toml))?;
//! file.apply("transition 1 2 = 1/4", &Locks::default())?;
//! assert_eq!(file.model.row(Part::Transition, 0), [0.75, 0.25]);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod edits;
mod fields;
mod read;
mod reshape;
mod write;

pub(crate) use edits::find_entries;
pub use edits::{address, command};
pub(crate) use write::to_json;
pub use write::write;

use super::Tokens;
use crate::error::{Error, Result, quoted};
use crate::explain::significant;
use crate::models::em::{Entry, Model, Parameters, Part};
use std::collections::BTreeMap;

/// A row this near to 1 was rounded, as in .33 .33 .33. One further off is a mistake.
const ROUNDING: f64 = 0.020_001;

/// An HMM or a mixture, with what its file says besides.
#[derive(Clone, Debug)]
pub struct ModelFile {
    pub model: Model,
    /// How the text that it was fitted to was split.
    pub tokens: Option<Tokens>,
    /// The values that a person typed, as they were typed.
    pub written: BTreeMap<Entry, String>,
    pub notes: Vec<String>,
}

impl From<Model> for ModelFile {
    fn from(model: Model) -> Self {
        Self { model, tokens: None, written: BTreeMap::new(), notes: Vec::new() }
    }
}

impl ModelFile {
    /// Makes a row that nearly sums to 1 do so. Returns a note if it had to.
    fn rescale(&mut self, part: Part, row: usize) -> Result<Option<String>> {
        let numbers = self.model.row(part, row);
        let sum: f64 = numbers.iter().sum();
        let place = || match self.model.row_name(part, row) {
            name if name.is_empty() => format!("{} row", part.name()),
            name => format!("{} row of {name}", part.name()),
        };
        if let Some(negative) = numbers.iter().find(|number| **number < 0.0) {
            return Err(Error::input(
                format!("the {} holds {negative}", place()),
                "Use probabilities from 0 to 1.",
            ));
        }
        if (sum - 1.0).abs() <= 1e-9 {
            return Ok(None);
        }
        if (sum - 1.0).abs() > ROUNDING {
            let stops = part == Part::Transition && numbers.len() > self.model.size();
            let remedy = if stops { "Make it sum to 1, its stop included." } else { "Make it sum to 1." };
            return Err(Error::input(format!("the {} sums to {}", place(), significant(sum, 10)), remedy));
        }
        let note = format!("The {} sums to {}, so it was rescaled to 1.", place(), significant(sum, 10));
        for (column, number) in numbers.iter().enumerate() {
            self.model.set(part.at(row, column), number / sum);
            self.written.remove(&part.at(row, column));
        }
        Ok(Some(note))
    }
}

/// Whether a file's first lines are those of a model, and not of data.
pub(crate) fn is_model(head: &str) -> bool {
    let is_key = |line: &str| {
        let key = line.split_once('=').map_or("", |(key, _)| key.trim().trim_matches('"'));
        ["kind", "start", "transition", "weights", "means"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(key))
    };
    fields::unfenced(head).trim_start().starts_with('{') || head.lines().any(is_key)
}

/// Refuses names that are empty or not all different.
fn check_names(names: &[String], noun: &str) -> Result<()> {
    let mut seen = foldhash::HashSet::default();
    match names.iter().find(|name| name.is_empty() || !seen.insert(*name)) {
        Some(name) if name.is_empty() => Err(Error::input(format!("a {noun} has no name"), "Give it one.")),
        Some(name) => {
            Err(Error::input(format!("two {noun}s are named {}", quoted(name)), "Give each its own name."))
        }
        None => Ok(()),
    }
}
