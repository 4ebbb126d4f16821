//! One EM driver for mixtures and hidden Markov models: iteration, restarts, and the choice of K.
//!
//! ```
//! use trellis::models::em::{Em, Family, Observations, Options, Parameters, Part, Plan, Points, Values};
//!
//! let heights = vec![1.0, 1.2, 0.9, 1.1, 0.8, 5.0, 5.3, 4.8, 5.1, 4.8];
//! let data = Observations::single(Values::Points(Points::unnamed(vec![heights])))?;
//! let fit = Em::new(&data, &Options::default(), &Default::default()).fit(&Plan::new(Family::Gmm, 2))?;
//! assert!((fit.model.get(Part::Means.at(1, 0)) - 5.0).abs() < 1e-9);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod bound;
mod counts;
mod driver;
mod groups;
mod kinds;
mod maximize;
mod model;
mod moves;
mod observations;
mod order;
mod parts;
mod plan;
mod sample;
mod search;
mod select;
mod starts;
mod survey;
mod verdict;

pub use bound::Bound;
pub use counts::{Counts, Ratio};
pub use driver::{Em, Fit, Options, Stop};
pub use model::Model;
pub(crate) use observations::wrong_kind;
pub use observations::{MISSING, Observations, Points, Values};
pub(crate) use parts::check_numbers;
pub use parts::{Entry, Locks, Parameters, Part};
pub use plan::{Family, Init, Plan};
pub use search::{Candidate, Search};
pub use select::{Choice, Selection};

/// An expected count below this is taken as none.
pub(crate) const NEGLIGIBLE: f64 = 1e-20;

/// The index of the first of the largest numbers.
pub(crate) fn best(numbers: impl Iterator<Item = f64>) -> usize {
    let pick =
        |best: (usize, f64), next: (usize, f64)| std::hint::select_unpredictable(next.1 > best.1, next, best);
    numbers.enumerate().fold((0, f64::NEG_INFINITY), pick).0
}
