//! Grammars in NLTK's notation, and treebanks in Penn brackets.

mod treebank;

pub use treebank::{Treebank, is_treebank, read_treebank};
