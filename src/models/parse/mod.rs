//! Context-free grammars and their trees.

mod tree;

pub use tree::{Node, TREE_DEPTH, Tree, penn_spelling};

/// The label of a treebank's outermost bracket, where it has none of its own.
pub const ROOT: &str = "ROOT";
