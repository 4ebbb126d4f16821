//! Grammars and treebanks.
