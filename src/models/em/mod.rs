//! One EM driver for mixtures and hidden Markov models.

mod model;
mod observations;
mod parts;

pub use model::Model;
pub(crate) use observations::wrong_kind;
pub use observations::{MISSING, Observations, Points, Values};
pub(crate) use parts::check_numbers;
pub use parts::{Entry, Locks, Parameters, Part};

/// An expected count below this is taken as none.
pub(crate) const NEGLIGIBLE: f64 = 1e-20;

/// The index of the first of the largest numbers.
pub(crate) fn best(numbers: impl Iterator<Item = f64>) -> usize {
    let pick =
        |best: (usize, f64), next: (usize, f64)| std::hint::select_unpredictable(next.1 > best.1, next, best);
    numbers.enumerate().fold((0, f64::NEG_INFINITY), pick).0
}
