//! Grammars in NLTK's notation, and treebanks in Penn brackets.

mod edits;
mod read;
mod spelling;
mod treebank;
mod write;

pub(crate) use edits::apply_edit;
pub(crate) use read::probability;
pub use read::{GrammarFile, read_grammar};
pub(crate) use spelling::Speller;
pub use treebank::{Treebank, is_treebank, read_treebank};
pub use write::grammar_text;
