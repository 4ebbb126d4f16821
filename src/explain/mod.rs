//! Numbers that can show where they came from.

mod explanation;
mod grid;
mod log_prob;
mod value;

pub use explanation::{Combine, Explanation, Factor, MOST_TERMS, Term};
pub use grid::{Axis, Cell, Grid, Place, Tone, Touch};
pub use log_prob::{LogProb, log_sum_exp};
pub use value::{Notation, Value, significant, subscript};
