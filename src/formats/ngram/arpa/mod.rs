//! ARPA language models. A saved model also records how its corpus was split, to split new text alike.

mod entry;
mod header;
mod read;
mod write;

pub(crate) use header::is_arpa;
pub use read::{Arpa, read};
pub use write::write;
