//! Every model is a ladder with a rung for each order n, where h′ is h less its first word:
//!
//! blending:    P_n(w|h) = own(h,w) + weight(h)·P_{n−1}(w|h′)
//! backing off: P_n(w|h) = own(h,w) if h w was seen, and weight(h)·P_{n−1}(w|h′) if not
//!
//! P₀ is the floor: 1/|V|, or 0.

use super::{ABSENT, ORDER, START};
use std::f64::consts::LOG10_E;

/// The n-grams that end at one place in a sentence.
#[derive(Clone, Copy, Debug)]
pub struct Trail {
    /// The longest that the order and the start of the sentence allow.
    pub(super) len: usize,
    /// By length, from the empty one.
    pub(super) grams: [u32; ORDER.most + 1],
}

impl Trail {
    #[inline]
    pub(super) fn empty(len: usize) -> Self {
        let mut grams = [ABSENT; ORDER.most + 1];
        grams[0] = 0;
        Self { len, grams }
    }
}

/// One order's part in a probability: own = share·(count − discount)/divisor.
/// A model from a file knows only `seen`, `own` and `weight`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rung {
    pub seen: bool,
    /// Whether a seen n-gram also takes from the rung below.
    pub blends: bool,
    pub count: u32,
    pub discount: f64,
    /// The sum of the counts after this context. 0 if the context is unseen or not used.
    pub total: f64,
    pub divisor: f64,
    pub share: f64,
    /// The part of the divisor that no seen word keeps.
    pub freed: f64,
    /// For Katz: the probability, on the rung below, of all the words that this context has not seen.
    pub room: f64,
    pub own: f64,
    pub weight: f64,
}

impl Rung {
    /// Whether the rungs below add nothing.
    #[inline]
    pub fn settles(&self) -> bool {
        self.seen && !self.blends
    }

    /// This order's probability, given that of the order below.
    #[inline]
    pub fn over(&self, below: f64) -> f64 {
        if self.settles() { self.own } else { self.own + self.weight * below }
    }
}

/// A `history` is a sentence from its `<s>` up to some word.
pub trait Model: Send + Sync {
    fn order(&self) -> usize;
    /// The number of n-grams of one order. The unigrams are all the numbered words.
    fn distinct(&self, n: usize) -> usize;
    /// What every word has below the unigrams: 1/|V|, or 0.
    fn floor(&self) -> f64;
    /// The trail at the end of a history, from the one a word earlier.
    fn advance(&self, before: &Trail, history: &[u32]) -> Trail;
    /// Order `n`'s part in the probability of the word between two trails.
    fn rung(&self, n: usize, before: &Trail, after: &Trail) -> Rung;
    /// Visits each word seen after the last n − 1 of a history, with its own part.
    fn successors(&self, n: usize, trail: &Trail, history: &[u32], visit: &mut dyn FnMut(u32, f64));

    /// log₁₀ P of each word after `<s>`.
    fn log10_probabilities(&self, sentence: &[u32]) -> Vec<f64> {
        let mut logs = Vec::with_capacity(sentence.len());
        walk(self, sentence, |before, after| logs.push(log10_probability(self, before, after)));
        logs
    }
}

/// Visits the trails before and after each word that follows `<s>`.
pub(super) fn walk(model: &(impl Model + ?Sized), sentence: &[u32], mut visit: impl FnMut(&Trail, &Trail)) {
    let mut before = model.advance(&Trail::empty(0), &sentence[..1]);
    for place in 1..sentence.len() {
        let after = model.advance(&before, &sentence[..=place]);
        visit(&before, &after);
        before = after;
    }
}

/// The trails may be those of a higher order of the same counts.
pub(super) fn log10_probability(model: &(impl Model + ?Sized), before: &Trail, after: &Trail) -> f64 {
    let orders = 1..=after.len.min(model.order());
    orders.fold(model.floor(), |below, n| model.rung(n, before, after).over(below)).ln() * LOG10_E
}

impl dyn Model + '_ {
    /// |V|.
    pub fn vocabulary(&self) -> usize {
        self.distinct(1) - 1
    }

    fn trail(&self, history: &[u32]) -> Trail {
        let recent = &history[history.len().saturating_sub(self.order())..];
        (1..=recent.len()).fold(Trail::empty(0), |trail, len| self.advance(&trail, &recent[..len]))
    }

    /// The rungs behind the last word of a history, from the unigram up.
    pub(crate) fn ladder(&self, history: &[u32]) -> Vec<Rung> {
        let before = self.trail(&history[..history.len() - 1]);
        let after = self.advance(&before, history);
        (1..=after.len).map(|n| self.rung(n, &before, &after)).collect()
    }

    /// The probability of each word after a history, by the word's number.
    pub fn distribution(&self, history: &[u32]) -> Vec<f64> {
        let mut probabilities = self.unigrams();
        self.condition(history, &mut probabilities);
        probabilities
    }

    /// The words that were seen after as much of a history as the order allows.
    pub(crate) fn seen_after(&self, history: &[u32]) -> Vec<u32> {
        let mut words = Vec::new();
        let n = self.order().min(history.len() + 1);
        self.successors(n, &self.trail(history), history, &mut |word, _| words.push(word));
        words
    }

    pub(super) fn unigrams(&self) -> Vec<f64> {
        let mut probabilities = vec![self.floor(); self.distinct(1)];
        self.climb(1, &Trail::empty(0), &[], &mut probabilities);
        probabilities
    }

    /// Turns the unigram distribution into the one after a history.
    pub(super) fn condition(&self, history: &[u32], probabilities: &mut [f64]) {
        let trail = self.trail(history);
        (2..=self.order().min(history.len() + 1)).for_each(|n| self.climb(n, &trail, history, probabilities));
    }

    fn climb(&self, n: usize, trail: &Trail, history: &[u32], probabilities: &mut [f64]) {
        let Rung { weight, blends, .. } = self.rung(n, trail, &Trail::empty(n));
        probabilities.iter_mut().for_each(|probability| *probability *= weight);
        self.successors(n, trail, history, &mut |word, own| {
            let probability = &mut probabilities[word as usize];
            *probability = if blends { own + *probability } else { own };
        });
        probabilities[START as usize] = 0.0;
    }
}
