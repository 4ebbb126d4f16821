//! What the process takes from sentences of given lengths. With w(n) sentences of n tokens or more:
//!
//! ```text
//! coverage = Σ w(n)·E(n) / Σ w(n)
//! spans    = Σ w(n)·S(n)
//! S(n)     = [2 ≤ n ≤ s+1]·Pr[p ≥ 1]/s + Σ_{i=1..n−1} Comb(i)·S(n−i)    a span starts at token n
//! ```

use super::Curve;
use std::collections::BTreeMap;

/// The lengths of a corpus's sentences.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lengths {
    /// Each length that occurs, rising, with the number of sentences that are at least so long.
    reaching: Vec<(usize, usize)>,
    tokens: usize,
}

impl Lengths {
    /// From the number of sentences of each length.
    pub fn new(counts: &BTreeMap<usize, usize>) -> Self {
        let reaching = counts.iter().scan(counts.values().sum::<usize>(), |left, (&length, &count)| {
            Some((length, std::mem::replace(left, *left - count)))
        });
        Self {
            reaching: reaching.collect(),
            tokens: counts.iter().map(|(length, count)| length * count).sum(),
        }
    }

    pub fn one(length: usize) -> Self {
        Self::new(&BTreeMap::from([(length, 1)]))
    }

    /// w(n).
    pub(crate) fn reaching(&self, n: usize) -> usize {
        let shorter = self.reaching.partition_point(|(length, _)| *length < n);
        self.reaching.get(shorter).map_or(0, |(_, count)| *count)
    }

    /// Empty lines are not sentences.
    pub fn sentences(&self) -> usize {
        self.reaching(1)
    }

    pub fn tokens(&self) -> usize {
        self.tokens
    }

    pub(crate) fn longest(&self) -> usize {
        self.reaching.last().map_or(0, |(length, _)| *length)
    }

    /// Σ w(n)·curve(n).
    pub(super) fn total(&self, curve: &Curve) -> f64 {
        let moving = curve.settled_at().min(self.longest());
        let (sum, counted) = (1..=moving).fold((0.0, 0), |(sum, counted), n| {
            let count = self.reaching(n);
            (sum + count as f64 * curve.at(n), counted + count)
        });
        sum + (self.tokens - counted) as f64 * curve.at(moving + 1)
    }
}

/// Exact expectations for some sentences. Spans of no tokens are not counted.
pub struct Expected {
    pub lengths: Lengths,
    /// E(n), as far as the longest sentence.
    pub hit: Curve,
    /// S(n).
    pub starts: Curve,
    /// Tokens, in all.
    pub taken: f64,
    pub spans: f64,
}

impl Expected {
    pub(super) fn new(lengths: Lengths, hit: Curve, starts: Curve) -> Self {
        Self { taken: lengths.total(&hit), spans: lengths.total(&starts), lengths, hit, starts }
    }

    pub fn coverage(&self) -> f64 {
        self.taken / self.lengths.tokens().max(1) as f64
    }

    pub fn spans_per_sentence(&self) -> f64 {
        self.spans / self.lengths.sentences().max(1) as f64
    }

    /// `None` where there can be no span.
    pub fn mean_span(&self) -> Option<f64> {
        (self.spans > 0.0).then(|| self.taken / self.spans)
    }
}
