//! The three things that one recurrence computes, by changing what + and × mean.
//!
//! ```text
//! ways    +     ×    exact whole numbers, or infinitely many
//! best    max   ×    held as a logarithm
//! total   +     ×    a float with a wider exponent
//! ```

use super::Ways;
use std::f64::consts::LN_2;

/// How a chart combines weights: for the best tree, the total probability or the number of trees.
pub trait Semiring: Clone {
    const ZERO: Self;
    fn is_zero(&self) -> bool;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;

    fn add_product(&mut self, a: &Self, b: &Self) {
        self.add(&a.times(b));
    }

    /// The sum over all split points, where nearly all of the time goes.
    fn set_to_dot(&mut self, left: &[Self], right: &[Self]) {
        *self = Self::ZERO;
        left.iter().zip(right).for_each(|(left, right)| self.add_product(left, right));
    }
}

/// The natural logarithm of the likeliest derivation's probability.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Best(pub f64);

/// Unlike `f64::max`, this is one instruction.
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

impl Semiring for Best {
    const ZERO: Self = Self(f64::NEG_INFINITY);

    fn is_zero(&self) -> bool {
        *self == Self::ZERO
    }

    fn add(&mut self, other: &Self) {
        self.0 = larger(self.0, other.0);
    }

    fn times(&self, other: &Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline(always)]
    fn set_to_dot(&mut self, left: &[Self], right: &[Self]) {
        let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<4>(), right.as_chunks::<4>());
        let mut lanes = [f64::NEG_INFINITY; 4];
        for (left, right) in left.iter().zip(right) {
            lanes = std::array::from_fn(|lane| larger(lanes[lane], left[lane].0 + right[lane].0));
        }
        let rest = left_rest.iter().zip(right_rest).map(|(left, right)| left.0 + right.0);
        self.0 = rest.fold(larger(larger(lanes[0], lanes[2]), larger(lanes[1], lanes[3])), larger);
    }
}

/// `fraction × 2^(256·scale)`, which cannot underflow and adds without a logarithm.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Total {
    fraction: f64,
    scale: i64,
}

const fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

impl Total {
    pub fn of(number: f64) -> Self {
        Self::scaled(number, 0)
    }

    fn scaled(mut fraction: f64, mut scale: i64) -> Self {
        while fraction < power_of_two(-128) {
            if fraction == 0.0 {
                return Self::ZERO;
            }
            (fraction, scale) = (fraction * power_of_two(256), scale - 1);
        }
        if fraction > power_of_two(128) {
            (fraction, scale) = (fraction * power_of_two(-256), scale + 1);
        }
        Self { fraction, scale }
    }

    /// What a fraction is worth at a scale that is `gap` larger than its own.
    fn shrink(gap: i64) -> f64 {
        const FACTORS: [f64; 4] = [1.0, power_of_two(-256), power_of_two(-512), 0.0];
        FACTORS[(gap as usize).min(3)]
    }

    pub fn ln(&self) -> f64 {
        self.fraction.ln() + self.scale as f64 * 256.0 * LN_2
    }

    /// As an ordinary float, for a number that is at most about 1.
    pub(super) fn plain(&self) -> f64 {
        self.fraction * Self::shrink(-self.scale.min(0))
    }
}

impl Semiring for Total {
    const ZERO: Self = Self { fraction: 0.0, scale: i64::MIN / 8 };

    fn is_zero(&self) -> bool {
        self.fraction == 0.0
    }

    fn add(&mut self, other: &Self) {
        let scale = self.scale.max(other.scale);
        let part = |term: &Self| term.fraction * Self::shrink(scale - term.scale);
        *self = Self::scaled(part(self) + part(other), scale);
    }

    fn times(&self, other: &Self) -> Self {
        Self::scaled(self.fraction * other.fraction, self.scale + other.scale)
    }

    #[inline(always)]
    fn set_to_dot(&mut self, left: &[Self], right: &[Self]) {
        let products = || left.iter().zip(right).map(|(a, b)| (a.fraction * b.fraction, a.scale + b.scale));
        let largest = products().map(|(_, scale)| scale).max().unwrap_or(0);
        let shrunk = products().map(|(fraction, scale)| fraction * Self::shrink(largest - scale));
        *self = Self::scaled(shrunk.sum(), largest);
    }
}

/// All three at once. A rule in normal form stands for many derivations, and so carries each of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub ways: Ways,
    pub best: Best,
    pub total: Total,
}

impl Weights {
    /// One derivation of this probability.
    pub fn of(probability: f64) -> Self {
        Self { ways: Ways::of(1), best: Best(probability.ln()), total: Total::of(probability) }
    }

    /// 1 + x + x² + …: going round a cycle any number of times. `None` if that sum has no bound.
    pub(super) fn repeated(&self) -> Option<Self> {
        let leaving = 1.0 - self.total.plain();
        (leaving > 1e-13).then(|| Self {
            ways: Ways::INFINITE,
            best: Best(0.0),
            total: Total::of(leaving.recip()),
        })
    }
}

impl Semiring for Weights {
    const ZERO: Self = Self { ways: Ways::ZERO, best: Best::ZERO, total: Total::ZERO };

    fn is_zero(&self) -> bool {
        self.best.is_zero()
    }

    fn add(&mut self, other: &Self) {
        self.ways.add(&other.ways);
        self.best.add(&other.best);
        self.total.add(&other.total);
    }

    fn times(&self, other: &Self) -> Self {
        let (ways, best) = (self.ways.times(&other.ways), self.best.times(&other.best));
        Self { ways, best, total: self.total.times(&other.total) }
    }
}
