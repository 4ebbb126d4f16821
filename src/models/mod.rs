//! The mathematics. Nothing here knows of files or of the terminal.

pub mod em;
pub mod hmm;
mod kernels;
pub mod lsa;
pub mod mixture;
pub mod ngram;
pub mod parse;
pub mod span;
pub mod tag;
mod vocabulary;

pub use vocabulary::Vocabulary;
