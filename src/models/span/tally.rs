//! Counts what was taken from many sentences, to set against E(n):
//!
//! ```text
//! rate(n) = sentences whose token n was taken / sentences that have a token n
//! ```

use super::{Lengths, Sampler};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::{Limit, room_for};
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::Range;

pub const SIMULATED_ROUNDS: Limit = Limit { name: "rounds in one simulation", most: 20_000_000_000 };

/// Rounds between two reports of progress, and the fewest that are worth a thread.
const STRIDE: usize = 200_000;
/// Each thread counts every position for itself. Together they hold at most this many counts.
const MOST_COUNTS: usize = 1 << 26;

/// Its size follows the longest sentence, however many sentences there are.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    /// For each offset: the spans that start there less those that end there, and the sentences that end there.
    offsets: Vec<(i64, usize)>,
    spans: usize,
}

impl Tally {
    pub fn add(&mut self, length: usize, spans: impl IntoIterator<Item = Range<usize>>) {
        self.reach(length + 1);
        self.offsets[length].1 += 1;
        for span in spans {
            self.offsets[span.start].0 += 1;
            self.offsets[span.end].0 -= 1;
            self.spans += 1;
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.reach(other.offsets.len());
        for (own, other) in self.offsets.iter_mut().zip(&other.offsets) {
            *own = (own.0 + other.0, own.1 + other.1);
        }
        self.spans += other.spans;
    }

    fn reach(&mut self, offsets: usize) {
        if self.offsets.len() < offsets {
            self.offsets.resize(offsets, (0, 0));
        }
    }

    pub fn observed(&self) -> Observed {
        let counts = self.offsets.iter().map(|offset| offset.1).enumerate().filter(|(_, count)| *count > 0);
        let lengths = Lengths::new(&counts.collect::<BTreeMap<_, _>>());
        let open_spans = self.offsets.iter().scan(0, |open, offset| {
            *open += offset.0;
            Some(*open as usize)
        });
        let taken_at: Vec<usize> = open_spans.take(lengths.longest()).collect();
        Observed { lengths, spans: self.spans, taken: taken_at.iter().sum(), taken_at }
    }
}

/// What a simulation or an extraction took.
#[derive(Clone, Debug)]
pub struct Observed {
    pub lengths: Lengths,
    pub spans: usize,
    /// Tokens, in all.
    pub taken: usize,
    taken_at: Vec<usize>,
}

impl Observed {
    /// Draws `runs` sentences of one length.
    pub fn simulate(sampler: &Sampler, runs: usize, length: usize, progress: Progress) -> Result<Self> {
        let rounds_each = 1 + (length as f64 / sampler.process.mean_round()) as usize;
        let rounds = runs.saturating_mul(rounds_each);
        SIMULATED_ROUNDS.check(rounds)?;
        let parts = (rounds / STRIDE).min(MOST_COUNTS / (length + 1)).clamp(1, rayon::current_num_threads());
        room_for(length, 2 * parts + 1, "the simulation")?;
        let run_part = |part| {
            let mut tally = Tally::default();
            let stride = STRIDE.div_ceil(rounds_each);
            for first in (part * stride..runs).step_by(parts * stride) {
                progress(first as f64 / runs as f64)?;
                (first..runs.min(first + stride))
                    .for_each(|run| tally.add(length, sampler.spans(run, length)));
            }
            Ok(tally)
        };
        let mut tallies = (0..parts).into_par_iter().map(run_part).collect::<Result<Vec<_>>>()?;
        let mut total = tallies.pop().unwrap_or_default();
        tallies.iter().for_each(|tally| total.absorb(tally));
        Ok(total.observed())
    }

    /// The sentences whose token `n`, counted from 1, was taken.
    pub(crate) fn taken_at(&self, n: usize) -> usize {
        self.taken_at[n - 1]
    }

    /// The share of sentences whose token `n` was taken.
    pub fn rate(&self, n: usize) -> f64 {
        self.taken_at(n) as f64 / self.lengths.reaching(n) as f64
    }

    /// Wilson's 95% interval around the rate, which stays sound for few sentences and near 0 and 1.
    pub fn interval(&self, n: usize) -> [f64; 2] {
        const Z: f64 = 1.959_963_984_540_054;
        let (taken, count) = (self.taken_at(n) as f64, self.lengths.reaching(n) as f64);
        let lower = |hits: f64| {
            let spread = Z * (hits * (count - hits) / count + Z * Z / 4.0).sqrt();
            if hits == 0.0 { 0.0 } else { (hits + Z * Z / 2.0 - spread) / (count + Z * Z) }
        };
        [lower(taken), 1.0 - lower(count - taken)]
    }

    /// Whether the interval at position `n` holds a probability.
    pub fn allows(&self, n: usize, probability: f64) -> bool {
        let [low, high] = self.interval(n);
        (low..=high).contains(&probability)
    }
}
