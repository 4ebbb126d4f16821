//! Hidden Markov models: Viterbi, forward-backward, and the expected counts of Baum-Welch.
//!
//! ```
//! use trellis::models::em::{Observations, Values};
//! use trellis::models::hmm::{Emission, Hmm};
//!
//! let symbols = ["1", "2", "3"].map(String::from).to_vec();
//! let emission = Emission::Categorical { symbols, probabilities: vec![0.2, 0.4, 0.4, 0.5, 0.4, 0.1] };
//! let ice_cream = Hmm::new(vec![0.8, 0.2], vec![0.6, 0.4, 0.5, 0.5], emission);
//! let diary = Observations::single(Values::symbols(["3", "1", "3"].map(Some)))?;
//! assert_eq!(ice_cream.best_paths(&diary, &|_| Ok(()))?.states, [0, 1, 0]);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod chain;
mod chunks;
mod edges;
mod emitter;
mod model;
mod smoother;
mod trellis;
mod viterbi;

pub use chain::{Segment, segments};
pub(crate) use emitter::{log_poisson, symbol_places};
pub use model::{Emission, Hmm};
pub use smoother::Posteriors;
pub use trellis::Trellis;
pub use viterbi::{Paths, Viterbi};
