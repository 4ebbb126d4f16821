//! N-gram language models: P(w₁ … wₙ) = Π P(wᵢ | h), where h is the few words before wᵢ.
//!
//! Text is counted once, into [`Counts`]. An [`Estimate`] smooths those counts as it is asked, so that
//! another method or a lower order costs no counting. A [`Listed`] model holds an ARPA file's numbers.
//!
//! ```
//! use std::sync::Arc;
//! use trellis::models::ngram::{Counts, Estimate, Lexicon, Method, Model, START, Sentences, Smoothing};
//!
//! let mut words = Lexicon::default();
//! let [a, b, c] = ["a", "b", "c"].map(|word| words.add(word));
//! let text: Sentences = [[a, b], [a, c]].into_iter().collect();
//! let counts = Arc::new(Counts::new(&text, words.len(), 2, &|_| Ok(()))?);
//! let model: &dyn Model = &Estimate::new(counts, 2, Smoothing::new(Method::KneserNey));
//! assert!((model.distribution(&[START, a])[b as usize] - 0.35).abs() < 1e-12);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod counting;
mod counts;
mod discounts;
mod estimate;
mod fit;
mod generate;
mod lexicon;
mod listed;
mod merges;
mod model;
mod score;
mod sentences;
mod smoothing;

pub use counts::Counts;
pub use discounts::{Discounts, Rule};
pub use estimate::Estimate;
pub(crate) use fit::{K_RANGE, fit};
pub(crate) use lexicon::UNKNOWN;
pub use lexicon::{END, Lexicon, START};
pub(crate) use listed::Entries;
pub use listed::Listed;
pub use merges::Merges;
pub(crate) use merges::SPACE;
pub use model::{Model, Rung, Trail};
pub use score::Score;
pub use sentences::Sentences;
pub use smoothing::{Method, Smoothing};

use crate::limits::Limit;

pub(crate) const ORDER: Limit = Limit { name: "the order of an n-gram model", most: 10 };
pub(crate) const TOKENS: Limit = Limit { name: "tokens, or n-grams of one order", most: 2_000_000_000 };

/// In place of the number of an n-gram that was never seen.
const ABSENT: u32 = u32::MAX;
