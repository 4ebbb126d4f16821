//! Readers and writers, with errors that carry file and line.
//!
//! ```
//! use trellis::formats::{Text, model::ModelFile};
//!
//! let mixture = "kind = 'gmm'\nmeans = [[0], [4]]\ncovariances = [[[1]], [[1]]]\nweights = [0.5, 0.5]";
//! assert_eq!(ModelFile::read(&Text::new("two.toml", mixture))?.model.size(), 2);
//!
//! let error = ModelFile::read(&Text::new("two.toml", mixture.replace("0.5]", "0.9]"))).unwrap_err();
//! assert!(error.to_string().starts_with("two.toml, line 4: "));
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod atomic;
pub mod collection;
pub mod grammar;
mod inert;
pub mod model;
pub mod ngram;
pub mod number;
pub(crate) mod parallel;
pub(crate) mod sequences;
mod source;
pub mod table;
pub mod tagged;
mod tokens;
mod workbook;

pub(crate) use atomic::{extension, write_file};
pub(crate) use inert::{csv_text, visible, visible_line};
pub(crate) use source::{Origin, SMALL_BYTES, not_text};
pub use source::{Source, Text, composed};
pub use tokens::Tokens;
