//! Hidden Markov models.

mod model;

pub use model::{Emission, Hmm};
