//! Readers and writers, with errors that carry file and line.

mod atomic;
pub mod collection;
pub mod grammar;
mod inert;
pub mod model;
pub mod ngram;
pub mod number;
pub mod parallel;
pub mod sequences;
mod source;
pub mod table;
pub mod tagged;
mod tokens;
mod workbook;

pub use atomic::write_file;
pub use inert::{csv_text, visible, visible_line};
pub use source::{Origin, SMALL_BYTES, Source, Text, composed, not_text};
pub use tokens::Tokens;
