//! Runs the process itself. It shares nothing with the recurrences, so each checks the other.

use super::Process;
use rand::distr::{Distribution, Uniform};
use rand::{RngExt, SeedableRng};
use rand_distr::Poisson;
use rand_xoshiro::Xoshiro256PlusPlus;
use std::ops::Range;

/// One round as it was drawn, and the tokens that it covers once the sentence's end has cut it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Draw {
    pub m: usize,
    pub p: usize,
    pub skipped: Range<usize>,
    pub taken: Range<usize>,
}

#[derive(Clone, Debug)]
pub struct Sampler {
    pub process: Process,
    skips: Uniform<u32>,
    /// `None` for λ = 0.
    spans: Option<Poisson<f64>>,
    key: u64,
}

impl Sampler {
    pub fn new(process: Process, seed: u64) -> Self {
        Self {
            process,
            skips: Uniform::new_inclusive(1, process.skip() as u32).expect("a process's skip is at least 1"),
            spans: Poisson::new(process.lambda()).ok(),
            key: Xoshiro256PlusPlus::seed_from_u64(seed).random(),
        }
    }

    /// The rounds of sentence number `index`. Each sentence has its own random stream, so its spans
    /// depend neither on the other sentences nor on the thread that draws them.
    pub fn rounds(&self, index: usize, length: usize) -> impl Iterator<Item = Draw> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(self.key.wrapping_add(index as u64));
        let mut next = 0;
        std::iter::from_fn(move || {
            let first = Some(next).filter(|first| *first < length)?;
            let m = self.skips.sample(&mut random) as usize;
            let p = self.spans.as_ref().map_or(0, |spans| spans.sample(&mut random) as usize);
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
