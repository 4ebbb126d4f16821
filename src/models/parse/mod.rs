//! Context-free grammars: normal form, the CYK chart, the best trees, and learning from a treebank.
//!
//! ```
//! use trellis::formats::{Text, Tokens, grammar::read_grammar};
//! use trellis::models::parse::Parser;
//!
//! let rules = Text::new("rules", "S -> S S [0.4] | 'a' [0.6]");
//! let parser = Parser::new(read_grammar(&rules)?.grammar)?;
//! let (words, unwatched) = (Tokens::Whitespace.split("a a a"), &|_| Ok(()));
//! assert_eq!(parser.count(&words, unwatched)?.to_string(), "2");
//!
//! let chart = parser.chart(|weights| weights.best, &words, unwatched)?;
//! let best = &parser.best_trees(&chart, &words, 1)?[0];
//! assert!((best.log_probability.exp() - 0.4 * 0.4 * 0.6 * 0.6 * 0.6).abs() < 1e-12);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod closure;
mod cyk;
mod empty;
mod grammar;
mod learn;
mod lexicon;
mod normal;
mod parser;
mod ranking;
mod score;
mod semiring;
mod splits;
mod tree;
mod unknown;
mod ways;

pub use cyk::Chart;
pub use grammar::{Grammar, Right, Rule, Symbol};
pub(crate) use learn::{Learning, learn};
pub use normal::{Absorbed, NormalForm, NormalRule, Origin, Stage};
pub use parser::Parser;
pub(crate) use parser::SENTENCE_WORDS;
pub use ranking::Parse;
pub use score::Score;
pub use semiring::{Best, Semiring, Total, Weights};
pub use tree::{Node, Tree};
pub(crate) use tree::{TREE_DEPTH, penn_spelling};
pub use ways::Ways;

/// The label of a treebank's outermost bracket, where it has none of its own.
pub(crate) const ROOT: &str = "ROOT";
