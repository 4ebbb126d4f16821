//! perplexity = 10^(−Σ log₁₀ P(wᵢ|h) / tokens), where `</s>` is a token and `<s>` is not.

use super::{Model, Sentences, UNKNOWN};
use crate::cancel::Cancel;
use crate::error::Result;
use rayon::prelude::*;
use std::f64::consts::LOG2_10;

/// A text of fewer tokens is scored on the caller's thread.
const TASK: usize = 4096;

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

    pub fn perplexity_known(&self) -> f64 {
        10f64.powf(-self.log10_known / (self.tokens - self.unknown) as f64)
    }

    pub fn unknown_rate(&self) -> f64 {
        self.unknown as f64 / self.tokens as f64
    }

    pub fn bits(&self) -> f64 {
        -self.log10_probability * LOG2_10
    }

    pub fn total(scores: &[Self]) -> Self {
        scores.iter().fold(Self::default(), |sum, score| Self {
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
        let task = TASK * text.len() / text.tokens().len().max(1);
        let sentences = (0..text.len()).into_par_iter().with_min_len(task.max(1));
        let score = |index| cancel.check().map(|()| self.score_one(text.get(index))).unwrap_or_default();
        let scores = sentences.map(score).collect();
        cancel.check().map(|()| scores)
    }

    fn score_one(&self, sentence: &[u32]) -> Score {
        let mut score = Score { tokens: sentence.len() - 1, ..Score::default() };
        self.walk(sentence, |word, before, after| {
            let log = self.log10_probability(before, after);
            score.log10_probability += log;
            score.impossible += usize::from(log == f64::NEG_INFINITY);
            if word == UNKNOWN {
                score.unknown += 1;
            } else {
                score.log10_known += log;
            }
        });
        score
    }
}
