//! A mixture's parameters.

use super::{Gaussians, column_name};
use crate::error::{Error, Result};
use crate::limits;
use crate::models::em::{Entry, Parameters, Part, check_numbers};

/// A mixture of Gaussians.
#[derive(Clone, Debug, PartialEq)]
pub struct Gmm {
    pub weights: Vec<f64>,
    pub components: Gaussians,
    /// The names of the columns that it was fitted to; empty if they are not known.
    pub columns: Vec<String>,
}

impl Gmm {
    pub fn size(&self) -> usize {
        self.weights.len()
    }
}

impl Parameters for Gmm {
    fn parts(&self) -> &'static [Part] {
        &[Part::Weights, Part::Means, Part::Covariances]
    }

    fn shape(&self, part: Part) -> (usize, usize) {
        if part == Part::Weights { (1, self.size()) } else { self.components.shape(part) }
    }

    fn get(&self, entry: Entry) -> f64 {
        if entry.part == Part::Weights { self.weights[entry.column] } else { self.components.get(entry) }
    }

    fn set(&mut self, entry: Entry, value: f64) {
        match entry.part {
            Part::Weights => self.weights[entry.column] = value,
            _ => self.components.set(entry, value),
        }
    }

    fn row_name(&self, part: Part, row: usize) -> String {
        match part {
            Part::Weights => String::new(),
            _ => self.components.row_name(part, row, |component| (component + 1).to_string(), &self.columns),
        }
    }

    fn column_name(&self, part: Part, column: usize) -> String {
        if part == Part::Weights { (column + 1).to_string() } else { column_name(&self.columns, column) }
    }

    fn check(&self) -> Result<()> {
        limits::STATES.check(self.size())?;
        if self.weights.is_empty() {
            return Err(Error::input("the mixture has no components", "Give it at least one."));
        }
        self.components.check_shape(self.size(), &self.columns)?;
        check_numbers(self)?;
        self.components.check_covariances(|component| format!("component {}", component + 1))
    }
}
