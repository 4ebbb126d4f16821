//! One EM driver for mixtures and hidden Markov models.

mod model;
mod observations;
mod parts;

pub use model::Model;
pub use observations::{MISSING, Observations, Points, Values};
pub(crate) use parts::check_numbers;
pub use parts::{Entry, Locks, Parameters, Part};
