//! Grammars in NLTK's notation, and treebanks in Penn brackets.

mod edits;
mod read;
mod spelling;
mod treebank;
mod write;

pub use edits::apply_edit;
pub use read::{GrammarFile, probability, read_grammar};
pub use spelling::Speller;
pub use treebank::{Treebank, is_treebank, read_treebank};
pub use write::grammar_text;
