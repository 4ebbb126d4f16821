//! Drawing sentences: each word from P(w|h), until `</s>` comes.

use super::{END, Model, START, Sentences, UNKNOWN};
use crate::cancel::{Meter, Progress};
use crate::error::Result;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

/// A sentence that has not ended by itself is cut here.
const LONGEST: usize = 1_000;
/// Probabilities are summed in blocks of this many, which a draw then skips whole.
const BLOCK: usize = 128;

impl dyn Model + '_ {
    /// Sentence i is the same for one seed, however many are asked for.
    pub fn generate(&self, sentences: usize, seed: u64, progress: Progress) -> Result<Sentences> {
        let unigrams = self.unigrams();
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(seed);
        let seeds: Vec<u64> = (0..sentences).map(|_| seeds.random()).collect();
        let meter = Meter::new(sentences, progress);
        let sentence = |seed: u64| {
            meter.begin(1)?;
            let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
            let (mut history, mut probabilities) = (vec![START], unigrams.clone());
            while history.len() <= LONGEST {
                meter.check()?;
                probabilities.copy_from_slice(&unigrams);
                self.condition(&history, &mut probabilities);
                probabilities[UNKNOWN as usize] = 0.0;
                match draw(&probabilities, random.random()) {
                    END => break,
                    word => history.push(word),
                }
            }
            Ok(history.split_off(1))
        };
        Ok(seeds.into_par_iter().map(sentence).collect::<Result<Vec<_>>>()?.into_iter().collect())
    }
}

/// The word at `share` of the way through weights of any sum, or `<unk>` if all are 0.
fn draw(weights: &[f64], share: f64) -> u32 {
    let sums: Vec<f64> = weights.chunks(BLOCK).map(sum).collect();
    let Some((block, rest)) = locate(&sums, share * sum(&sums)) else { return UNKNOWN };
    let block = block * BLOCK..weights.len().min((block + 1) * BLOCK);
    locate(&weights[block.clone()], rest).map_or(UNKNOWN, |(index, _)| (block.start + index) as u32)
}

/// In several lanes, so that the additions need not wait for each other.
fn sum(weights: &[f64]) -> f64 {
    let (rows, rest) = weights.as_chunks::<8>();
    let lanes = rows.iter().fold([0.0; 8], |lanes, row| std::array::from_fn(|lane| lanes[lane] + row[lane]));
    lanes.iter().chain(rest).sum()
}

/// The weight in which a running sum passes `target`, and how far into it. Never one of 0.
fn locate(weights: &[f64], mut target: f64) -> Option<(usize, f64)> {
    let mut found = None;
    for (index, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0) {
        found = Some((index, target));
        if target < weight {
            break;
        }
        target -= weight;
    }
    found
}
