//! The recurrence that every row of the table shares. Only its first term differs:
//!
//! ```text
//! X(n) = first(n) + Σ_i Comb(i)·X(n−i)
//!      = first(n) + (1/s) Σ_{m=1..s} G(n−m),   where G(k) = Σ_p P(p)·X(k−p)
//! ```
//!
//! The sum over m slides, so a position costs only the width of the Poisson mass, about 20√λ.

use super::{Process, SpanLengths};
use crate::cancel::Progress;
use crate::error::Result;

/// Positions between two reports of progress.
const STRIDE: usize = 4_096;

/// Probabilities for n = 1, 2, 3 and so on. Those after the stored ones equal the last of them.
#[derive(Clone, Debug)]
pub struct Curve(Vec<f64>);

impl Curve {
    /// `n` counts from 1.
    pub fn at(&self, n: usize) -> f64 {
        self.0[n.min(self.0.len()) - 1]
    }

    /// The position from which the curve is constant.
    pub fn settled_at(&self) -> usize {
        self.0.len()
    }
}

/// One skip and the span after it.
pub(super) struct Round {
    pub skip: usize,
    pub spans: SpanLengths,
}

impl Round {
    pub fn new(process: Process) -> Self {
        Self { skip: process.skip(), spans: SpanLengths::new(process.lambda()) }
    }

    /// The most tokens that a round covers.
    pub fn width(&self) -> usize {
        self.skip + self.spans.support().end - 1
    }

    /// (1/s) Σ_{m=1..min(n, longest)} term(n−m), which is 0 for n past the width.
    pub fn over_skips(&self, longest: usize, term: impl Fn(usize) -> f64) -> Curve {
        let mut window = Window::new(longest);
        Curve((0..=self.width()).map(|k| window.push(term(k)) / self.skip as f64).collect())
    }

    /// X(1) to X(`length`), or only until X has settled.
    pub fn renew(&self, first: impl Fn(usize) -> f64, length: usize, progress: Progress) -> Result<Curve> {
        let support = self.spans.support();
        let reversed: Vec<f64> = support.clone().rev().map(|p| self.spans.exactly(p)).collect();
        let rounding = (32 + self.skip + reversed.len()) as f64 * f64::EPSILON;
        let (mut values, mut window) = (Vec::new(), Window::new(self.skip));
        let (mut carried, mut level, mut level_since) = (0.0, 0.0, 0);
        for n in 1..=length.max(1) {
            let value = (first(n) + carried / self.skip as f64).min(1.0);
            values.push(value);
            if n <= self.width() || (value - level).abs() > rounding * level {
                (level, level_since) = (value, n);
            } else if n - level_since > self.width() {
                // Every later value is a weighted mean of the ones that are now level.
                break;
            }
            let read = &values[..n.saturating_sub(support.start)];
            let terms = read.len().min(reversed.len());
            carried = window.push(dot(&reversed[reversed.len() - terms..], &read[read.len() - terms..]));
            if n % STRIDE == 0 {
                progress(n as f64 / length as f64)?;
            }
        }
        Ok(Curve(values))
    }
}

/// The sum of the last few numbers. It never subtracts, so a small sum keeps its digits.
struct Window {
    /// Before `next`, this lap's numbers. From it on, the last lap's sums to its end.
    slots: Vec<f64>,
    next: usize,
    lap: f64,
}

impl Window {
    fn new(size: usize) -> Self {
        Self { slots: vec![0.0; size], next: 0, lap: 0.0 }
    }

    fn push(&mut self, number: f64) -> f64 {
        let Some(slot) = self.slots.get_mut(self.next) else { return 0.0 };
        *slot = number;
        self.lap += number;
        self.next += 1;
        if let Some(earlier) = self.slots.get(self.next) {
            return self.lap + earlier;
        }
        sum_from_the_end(&mut self.slots);
        self.next = 0;
        std::mem::take(&mut self.lap)
    }
}

/// Replaces each number by the sum of it and all that follow.
pub(super) fn sum_from_the_end(numbers: &mut [f64]) {
    for index in (1..numbers.len()).rev() {
        numbers[index - 1] += numbers[index];
    }
}

/// Separate running sums let the compiler use vectors.
fn dot(left: &[f64], right: &[f64]) -> f64 {
    const LANES: usize = 16;
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        for lane in 0..LANES {
            sums[lane] += left[lane] * right[lane];
        }
    }
    left_rest.iter().zip(right_rest).map(|(x, y)| x * y).chain(sums).sum()
}
