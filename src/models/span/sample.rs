//! Runs the process itself. It shares nothing with the recurrences, so each checks the other.

use super::Process;
use rand::distr::{Distribution, Uniform};
use rand::{RngExt, SeedableRng};
use rand_distr::weighted::WeightedAliasIndex;
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{Discrete, Poisson};
use std::ops::Range;

/// One round as it was drawn, and the tokens that it covers once the sentence's end has cut it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    pub m: usize,
    pub p: usize,
    pub skipped: Range<usize>,
    pub taken: Range<usize>,
}

/// Draws spans from a seed.
#[derive(Clone, Debug)]
pub struct Sampler {
    pub process: Process,
    skips: Uniform<u32>,
    /// Over the lengths from `shortest` on.
    spans: WeightedAliasIndex<f64>,
    shortest: usize,
    key: u64,
}

impl Sampler {
    pub fn new(process: Process, seed: u64) -> Self {
        // Further out than this, the Poisson mass is below 1e-20.
        let (lambda, reach) = (process.lambda(), 20.0 + 10.0 * process.lambda().sqrt());
        let (shortest, longest) = ((lambda - reach).max(0.0) as u64, (lambda + reach) as u64);
        let mass =
            Poisson::new(lambda).map_or(vec![1.0], |law| (shortest..=longest).map(|p| law.pmf(p)).collect());
        Self {
            process,
            skips: Uniform::new_inclusive(1, process.skip() as u32).expect("a process's skip is at least 1"),
            spans: WeightedAliasIndex::new(mass).expect("the mode has some mass"),
            shortest: shortest as usize,
            key: Xoshiro256PlusPlus::seed_from_u64(seed).random(),
        }
    }

    /// The rounds of sentence number `index`. Each sentence has its own random stream, so its spans
    /// depend neither on the other sentences nor on the thread that draws them.
    pub(crate) fn rounds(&self, index: usize, length: usize) -> impl Iterator<Item = Draw> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.key.wrapping_add(index as u64));
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = Some(next).filter(|first| *first < length)?;
            let m = self.skips.sample(&mut random) as usize;
            let p = self.shortest + self.spans.sample(&mut random);
            let start = (first + m).min(length);
            next = (start + p).min(length);
            Some(Draw { m, p, skipped: first..start, taken: start..next })
        })
    }

    /// The spans that hold at least one token.
    pub fn spans(&self, index: usize, length: usize) -> impl Iterator<Item = Range<usize>> {
        self.rounds(index, length).map(|round| round.taken).filter(|span| !span.is_empty())
    }
}
