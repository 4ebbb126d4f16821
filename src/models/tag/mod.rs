//! A supervised HMM tagger. With labelled data there is no EM: frequencies are the estimates.
//!
//! ```text
//! a(u, t) = (c(u, t) + k) / (c(u) + k·(T + 1))     T tags, and the end of the sentence
//! b(t, w) = (c(t, w) + k) / (c(t) + k·(V + 1))     V words, and the unknown word
//! ```
//!
//! That is the textbook model. Each refinement in [`Options`] adds counts from narrower contexts.
//!
//! ```
//! use trellis::models::tag::{Corpus, Counted, Counts, Options, Tagged};
//!
//! let mut training = Corpus::default();
//! for sentence in [["the", "dog", "runs"], ["a", "cat", "sleeps"]] {
//!     for (word, tag) in sentence.into_iter().zip(["D", "N", "V"]) {
//!         training.push_tagged(word, tag)?;
//!     }
//!     training.end_sentence();
//! }
//! let tagger = Counted::new(Counts::of(&training).into(), Options::default());
//! let mut text = Corpus::default();
//! ["the", "fox", "runs"].into_iter().try_for_each(|word| text.push(word))?;
//! text.end_sentence();
//! let tagged = Tagged::new(&tagger, text.into(), &|_| Ok(()))?;
//! assert_eq!([0, 1, 2].map(|token| tagged.tag(token)), ["D", "N", "V"].map(Some));
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod corpus;
mod counted;
mod counts;
mod guess;
mod ladder;
mod tagged;
mod textbook;
mod transitions;
mod viterbi;

pub use corpus::Corpus;
pub(crate) use corpus::TAGS;
pub use counted::{Counted, Evidence, Options};
pub use counts::{Counts, Entry, State};
pub(crate) use guess::Guess;
pub use ladder::Rung;
pub use tagged::{Score, Tagged};
pub use textbook::Given;
pub(crate) use transitions::Context;
pub use viterbi::{Candidate, Lattice, Tagger};
