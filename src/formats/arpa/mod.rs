//! ARPA language models and the corpora that they are made from. The two belong together, since a saved
//! model must split new text exactly as its corpus was split.

mod corpus;
mod entry;
mod fields;
mod header;
mod read;
mod splitter;
mod write;

pub use corpus::Corpus;
pub use header::is_arpa;
pub use read::{Arpa, read};
pub use splitter::{Encoded, Splitter, Splitting, Units};
pub use write::write;
