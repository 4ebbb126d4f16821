//! The Poisson mass of a span's length, built outwards from its mode:
//!
//! ```text
//! P(k) = P(k−1) · λ / k
//! ```
//!
//! The closed form loses five digits at λ = 10^4, and the recurrences would compound that loss.

use std::iter::successors;
use std::ops::Range;

/// The lengths that a span may have, and their probabilities.
pub struct SpanLengths {
    shortest: usize,
    mass: Vec<f64>,
    tail: Vec<f64>,
}

impl SpanLengths {
    /// A mass below this share of the largest counts as 0.
    pub const NEGLIGIBLE: f64 = 1e-20;

    pub(super) fn new(lambda: f64) -> Self {
        let mode = Some((lambda as usize, 1.0));
        let matters = |&(_, mass): &(usize, f64)| mass >= Self::NEGLIGIBLE;
        let down = successors(mode, |&(k, mass)| Some((k.checked_sub(1)?, mass * k as f64 / lambda)));
        let up = successors(mode, |&(k, mass)| Some((k + 1, mass * lambda / (k + 1) as f64)));
        let mut relative: Vec<_> = down.take_while(matters).collect();
        relative.reverse();
        relative.extend(up.skip(1).take_while(matters));
        let total: f64 = relative.iter().map(|(_, mass)| mass).sum();
        let mass: Vec<f64> = relative.iter().map(|(_, mass)| mass / total).collect();
        let mut tail = mass.clone();
        super::renewal::sum_from_the_end(&mut tail);
        Self { shortest: relative[0].0, mass, tail }
    }

    /// The lengths whose mass is not negligible.
    pub fn support(&self) -> Range<usize> {
        self.shortest..self.shortest + self.mass.len()
    }

    /// P(k).
    pub fn exactly(&self, k: usize) -> f64 {
        self.mass.get(k.wrapping_sub(self.shortest)).copied().unwrap_or(0.0)
    }

    /// Pr[p ≥ k].
    pub fn at_least(&self, k: usize) -> f64 {
        if k <= self.shortest {
            return 1.0;
        }
        self.tail.get(k - self.shortest).map_or(0.0, |tail| tail.min(1.0))
    }
}
