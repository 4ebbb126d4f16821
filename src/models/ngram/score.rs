//! perplexity = 10^(−Σ log₁₀ P(wᵢ|h) / tokens), where `</s>` is a token and `<s>` is not.

use super::model::{log10_probability, walk};
use super::{Counts, Estimate, Model, Sentences, Smoothing, UNKNOWN};
use crate::cancel::Cancel;
use crate::error::Result;
use rayon::prelude::*;
use std::f64::consts::LOG2_10;
use std::sync::Arc;

/// A text of fewer tokens is scored on the caller's thread.
const TASK: usize = 4096;

/// How probable a sentence or a text is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Score {
    pub tokens: usize,
    pub unknown: usize,
    /// Tokens with probability 0.
    pub impossible: usize,
    pub log10_probability: f64,
    /// Leaves out the unknown tokens.
    pub log10_known: f64,
}

impl Score {
    pub fn perplexity(&self) -> f64 {
        10f64.powf(-self.log10_probability / self.tokens as f64)
    }

    /// Leaves out the unknown tokens.
    pub fn perplexity_known(&self) -> f64 {
        10f64.powf(-self.log10_known / (self.tokens - self.unknown) as f64)
    }

    pub fn unknown_rate(&self) -> f64 {
        self.unknown as f64 / self.tokens as f64
    }

    /// −log₂ of the probability.
    pub fn bits(&self) -> f64 {
        -self.log10_probability * LOG2_10
    }

    fn of(sentence: &[u32], logs: impl IntoIterator<Item = f64>) -> Self {
        let mut score = Self { tokens: sentence.len() - 1, ..Self::default() };
        for (&word, log) in sentence[1..].iter().zip(logs) {
            score.log10_probability += log;
            score.impossible += usize::from(log == f64::NEG_INFINITY);
            if word == UNKNOWN {
                score.unknown += 1;
            } else {
                score.log10_known += log;
            }
        }
        score
    }

    pub fn total<'a>(scores: impl IntoIterator<Item = &'a Self>) -> Self {
        scores.into_iter().fold(Self::default(), |sum, score| Self {
            tokens: sum.tokens + score.tokens,
            unknown: sum.unknown + score.unknown,
            impossible: sum.impossible + score.impossible,
            log10_probability: sum.log10_probability + score.log10_probability,
            log10_known: sum.log10_known + score.log10_known,
        })
    }
}

impl dyn Model + '_ {
    /// A score for each sentence.
    pub fn score(&self, text: &Sentences, cancel: &Cancel) -> Result<Vec<Score>> {
        each_sentence(text, cancel, |sentence| Score::of(sentence, self.log10_probabilities(sentence)))
    }
}

impl Counts {
    /// The whole text's score at each order from 1. Its n-grams are looked up once for all of them.
    pub(crate) fn score_orders(
        self: &Arc<Self>,
        smoothing: Smoothing,
        text: &Sentences,
        cancel: &Cancel,
    ) -> Result<Vec<Score>> {
        let models: Vec<_> =
            (1..=self.depth()).map(|order| Estimate::new(self.clone(), order, smoothing)).collect();
        let scores = each_sentence(text, cancel, |sentence| -> Vec<Score> {
            let mut trails = Vec::with_capacity(sentence.len());
            walk(&models[models.len() - 1], sentence, |before, after| trails.push([*before, *after]));
            let score = |model| {
                Score::of(
                    sentence,
                    trails.iter().map(|[before, after]| log10_probability(model, before, after)),
                )
            };
            models.iter().map(score).collect()
        })?;
        Ok((0..models.len()).map(|index| Score::total(scores.iter().map(|orders| &orders[index]))).collect())
    }
}

fn each_sentence<T: Default + Send>(
    text: &Sentences,
    cancel: &Cancel,
    work: impl Fn(&[u32]) -> T + Sync,
) -> Result<Vec<T>> {
    let task = TASK * text.len() / text.tokens().len().max(1);
    let sentences = (0..text.len()).into_par_iter().with_min_len(task.max(1));
    let results =
        sentences.map(|index| cancel.check().map(|()| work(text.get(index))).unwrap_or_default()).collect();
    cancel.check().map(|()| results)
}
