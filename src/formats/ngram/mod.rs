//! The corpora that n-gram models are made from, how they are split, and the ARPA files that hold the models.

pub mod arpa;
mod corpus;
mod fields;
mod splitter;

pub use corpus::Corpus;
pub use splitter::{Encoded, Splitter, Splitting, Units};
