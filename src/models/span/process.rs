//! The two numbers that define the process, and what follows from them in the long run:
//!
//! ```text
//! E(n) → λ / (λ + (s+1)/2)
//! ```

use crate::error::{Error, Result};

/// A longest skip s and a mean span λ, both in range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Process {
    skip: usize,
    lambda: f64,
}

impl Process {
    pub(crate) const MOST_SKIP: usize = 10_000;
    pub(crate) const MOST_LAMBDA: f64 = 10_000.0;

    /// Refuses a skip outside 1 to 10,000, or a λ outside 0 to 10,000.
    pub fn new(skip: usize, lambda: f64) -> Result<Self> {
        if !(1..=Self::MOST_SKIP).contains(&skip) {
            let remedy = format!("Give a whole number from 1 to {}.", Self::MOST_SKIP);
            return Err(Error::usage(format!("the longest skip cannot be {skip}"), remedy));
        }
        if !(0.0..=Self::MOST_LAMBDA).contains(&lambda) {
            let remedy = format!("Give a number from 0 to {}.", Self::MOST_LAMBDA);
            return Err(Error::usage(format!("the mean span cannot be {lambda}"), remedy));
        }
        // Turns -0 into 0.
        Ok(Self { skip, lambda: lambda.abs() })
    }

    pub fn skip(self) -> usize {
        self.skip
    }

    pub fn lambda(self) -> f64 {
        self.lambda
    }

    /// The mean number of tokens in one skip and the span after it.
    pub(crate) fn mean_round(self) -> f64 {
        self.lambda + (self.skip + 1) as f64 / 2.0
    }

    /// The share of tokens that are taken in the long run.
    pub fn limit(self) -> f64 {
        self.lambda / self.mean_round()
    }
}
