//! Any model's parameters as named matrices, so that editing, locking and tracing are written once.

use crate::error::{Error, Result};
use std::collections::BTreeSet;

/// With K states, V symbols, D columns and C Gaussians (K, or K·M for mixture emissions):
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// 1 × K.
    Start,
    /// K × K, with one more column if the model has stop probabilities.
    Transition,
    /// K × V.
    Emission,
    /// K × 1.
    Rates,
    /// 1 × K in a mixture; K × M for mixture emissions.
    Weights,
    /// C × D.
    Means,
    /// C·D × D: the matrices one below the other.
    Covariances,
}

impl Part {
    pub const ALL: [Self; 7] = [
        Self::Start,
        Self::Transition,
        Self::Emission,
        Self::Rates,
        Self::Weights,
        Self::Means,
        Self::Covariances,
    ];

    pub fn name(self) -> &'static str {
        ["start", "transition", "emission", "rates", "weights", "means", "covariances"][self as usize]
    }

    /// Whether each row sums to 1.
    pub(crate) fn is_distribution(self) -> bool {
        matches!(self, Self::Start | Self::Transition | Self::Emission | Self::Weights)
    }

    pub fn at(self, row: usize, column: usize) -> Entry {
        Entry { part: self, row, column }
    }
}

/// One number of a model. Rows and columns count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub part: Part,
    pub row: usize,
    pub column: usize,
}

/// A model as named matrices.
pub trait Parameters {
    fn parts(&self) -> &'static [Part];

    /// Rows and columns; (0, 0) for a part that the model lacks.
    fn shape(&self, part: Part) -> (usize, usize);

    fn get(&self, entry: Entry) -> f64;

    /// Writes one number, and the covariances that symmetry or the structure tie to it. Rows are not rescaled.
    fn set(&mut self, entry: Entry, value: f64);

    fn row_name(&self, part: Part, row: usize) -> String;

    fn column_name(&self, part: Part, column: usize) -> String;

    /// Refuses a model whose shapes disagree, whose rows do not sum to 1, or whose covariances are not positive definite.
    fn check(&self) -> Result<()>;

    fn row(&self, part: Part, row: usize) -> Vec<f64> {
        (0..self.shape(part).1).map(|column| self.get(part.at(row, column))).collect()
    }

    fn entries(&self, part: Part) -> impl Iterator<Item = Entry> + use<Self> {
        let (rows, columns) = self.shape(part);
        (0..rows).flat_map(move |row| (0..columns).map(move |column| part.at(row, column)))
    }

    /// Sets a value. In a distribution, the row's other unlocked entries are rescaled so that it still sums to 1.
    fn adjust(&mut self, entry: Entry, value: f64, locks: &Locks) {
        if !entry.part.is_distribution() {
            return self.set(entry, value);
        }
        let others = (0..self.shape(entry.part).1).map(|column| Entry { column, ..entry });
        let (held, free): (Vec<_>, Vec<_>) =
            others.filter(|&other| other != entry).partition(|&other| locks.holds(other));
        let total = |entries: &[Entry]| entries.iter().map(|&other| self.get(other)).sum::<f64>();
        let (room, before) = ((1.0 - total(&held)).max(0.0), total(&free));
        let value = if free.is_empty() { room } else { value.clamp(0.0, room) };
        for &other in &free {
            let share = if before > 0.0 { self.get(other) / before } else { 1.0 / free.len() as f64 };
            self.set(other, share * (room - value));
        }
        self.set(entry, value);
    }

    /// The model at `position` on the line from this one (0) through `other` (1). Past either end it may fail `check`.
    fn toward(&self, other: &Self, position: f64) -> Self
    where
        Self: Clone,
    {
        let mut between = self.clone();
        for entry in self.parts().iter().flat_map(|&part| self.entries(part)) {
            between.set(entry, (1.0 - position) * self.get(entry) + position * other.get(entry));
        }
        between
    }
}

/// The checks that every model shares: finite numbers, and rows that are distributions. Covariances have their own.
pub(crate) fn check_numbers(model: &impl Parameters) -> Result<()> {
    for &part in model.parts().iter().filter(|&&part| part != Part::Covariances) {
        for row in 0..model.shape(part).0 {
            let numbers = model.row(part, row);
            let place = || match model.row_name(part, row) {
                name if name.is_empty() => format!("the {} row", part.name()),
                name => format!("the {} row of {name}", part.name()),
            };
            let signed = part == Part::Means;
            if let Some(number) =
                numbers.iter().find(|&&number| !number.is_finite() || (number < 0.0 && !signed))
            {
                let remedy = if signed { "Use finite numbers." } else { "Use finite numbers from 0 up." };
                return Err(Error::input(format!("{} holds {number}", place()), remedy));
            }
            let sum: f64 = numbers.iter().sum();
            if part.is_distribution() && (sum - 1.0).abs() > 1e-6 {
                let sum = (sum * 1e7).round() / 1e7;
                return Err(Error::input(format!("{} sums to {sum}", place()), "Make it sum to 1."));
            }
        }
    }
    Ok(())
}

/// The entries that EM must leave as they are. A locked entry of a full or tied covariance holds the whole matrix.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Locks(BTreeSet<Entry>);

impl Locks {
    pub fn holds(&self, entry: Entry) -> bool {
        self.0.contains(&entry)
    }

    pub(super) fn holds_any(&self, part: Part, rows: std::ops::Range<usize>) -> bool {
        self.0.range(part.at(rows.start, 0)..part.at(rows.end, 0)).next().is_some()
    }

    pub fn set(&mut self, entry: Entry, locked: bool) {
        if locked {
            self.0.insert(entry);
        } else {
            self.0.remove(&entry);
        }
    }

    /// Keeps the zeros of a part that holds distributions, as a left-to-right model needs.
    pub fn lock_zeros(&mut self, model: &impl Parameters, part: Part) {
        self.0.extend(model.entries(part).filter(|&entry| part.is_distribution() && model.get(entry) == 0.0));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> + '_ {
        self.0.iter().copied()
    }
}
