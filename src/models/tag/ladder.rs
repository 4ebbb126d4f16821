//! Smoothing by a ladder of contexts, from the widest to the narrowest. Each rung takes the estimate
//! from the one below as its prior:
//!
//! ```text
//! p = (count + weight · prior) / (total + weight)
//! ```
//!
//! Add-k is one rung over a uniform prior. On the others, as in Witten-Bell smoothing, the weight grows
//! with the number of different outcomes that the context has had.

use foldhash::HashMap;
use smallvec::SmallVec;
use std::hash::Hash;

/// One outcome's figures on one rung.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rung {
    pub count: u32,
    pub total: u32,
    pub weight: f64,
}

impl Rung {
    pub fn over(self, prior: f64) -> f64 {
        (f64::from(self.count) + self.weight * prior) / self.divisor()
    }

    pub fn divisor(self) -> f64 {
        f64::from(self.total) + self.weight
    }
}

/// The outcomes that were seen in one context.
#[derive(Debug, Default)]
pub(super) struct Tally {
    total: u32,
    /// In the order of the outcomes.
    counts: SmallVec<[(u16, u32); 2]>,
}

impl Tally {
    fn find(&self, outcome: u16) -> Result<usize, usize> {
        self.counts.binary_search_by_key(&outcome, |&(known, _)| known)
    }

    pub fn outcomes(&self) -> f64 {
        self.counts.len() as f64
    }

    pub fn rung(&self, outcome: u16, weight: f64) -> Rung {
        Rung { count: self.find(outcome).map_or(0, |index| self.counts[index].1), total: self.total, weight }
    }

    /// [`Rung::over`] for every outcome at once.
    pub fn refine(&self, distribution: &mut [f64], weight: f64) {
        let each = 1.0 / (f64::from(self.total) + weight);
        distribution.iter_mut().for_each(|prior| *prior *= weight * each);
        for &(outcome, count) in &self.counts {
            distribution[usize::from(outcome)] += f64::from(count) * each;
        }
    }
}

#[derive(Debug)]
pub(super) struct Tallies<K>(HashMap<K, Tally>);

impl<K: Hash + Eq> Tallies<K> {
    pub fn new() -> Self {
        Self(HashMap::default())
    }

    pub fn add(&mut self, context: K, outcome: u16, count: u32) {
        let tally = self.0.entry(context).or_default();
        tally.total += count;
        match tally.find(outcome) {
            Ok(index) => tally.counts[index].1 += count,
            Err(index) => tally.counts.insert(index, (outcome, count)),
        }
    }

    pub fn get(&self, context: &K) -> Option<&Tally> {
        self.0.get(context)
    }
}
