//! The six methods straight from their definitions, slowly, sharing nothing with the library.

use std::collections::{BTreeMap, BTreeSet};
use trellis::models::ngram::{END, Method, START};

pub struct Reference {
    counts: BTreeMap<Vec<u32>, f64>,
    adjusted: BTreeMap<Vec<u32>, f64>,
    words: Vec<u32>,
    pub order: usize,
    pub k: f64,
    pub factor: f64,
    pub lambdas: Vec<f64>,
}

impl Reference {
    pub fn new(sentences: &[Vec<u32>], words: u32, order: usize) -> Self {
        let mut counts = BTreeMap::new();
        for sentence in sentences {
            let tokens = [&[START], &sentence[..], &[END]].concat();
            for gram in (1..=order).flat_map(|n| tokens.windows(n)).filter(|gram| *gram != [START]) {
                *counts.entry(gram.to_vec()).or_insert(0.0) += 1.0;
            }
        }
        let adjust = |(gram, &count): (&Vec<u32>, &f64)| {
            let before: BTreeSet<_> = counts.keys().filter(|longer| longer[1..] == **gram).collect();
            (gram.clone(), if gram.len() == order || gram[0] == START { count } else { before.len() as f64 })
        };
        let (adjusted, words) =
            (counts.iter().map(adjust).collect(), (0..words).filter(|&w| w != START).collect());
        Self { counts, adjusted, words, order, k: 1.0, factor: 0.4, lambdas: Vec::new() }
    }

    fn after(&self, table: &BTreeMap<Vec<u32>, f64>, context: &[u32]) -> Vec<f64> {
        self.words
            .iter()
            .map(|&word| table.get(&[context, &[word]].concat()).copied().unwrap_or(0.0))
            .collect()
    }

    /// For each word but `<s>`.
    pub fn distribution(&self, method: Method, history: &[u32]) -> Vec<f64> {
        let context = &history[history.len().saturating_sub(self.order - 1)..];
        let (counts, size) = (self.after(&self.counts, context), self.words.len() as f64);
        let total: f64 = counts.iter().sum();
        match method {
            Method::Mle => counts.iter().map(|count| count / total.max(1.0)).collect(),
            Method::AddK => counts.iter().map(|count| (count + self.k) / (total + self.k * size)).collect(),
            Method::Interpolation => self.interpolation(context),
            _ => self.recursive(method, context),
        }
    }

    fn interpolation(&self, context: &[u32]) -> Vec<f64> {
        let mut sums = vec![self.lambdas[0] / self.words.len() as f64; self.words.len()];
        let mut weight = self.lambdas[0];
        for len in 0..=context.len() {
            let counts = self.after(&self.counts, &context[context.len() - len..]);
            let total: f64 = counts.iter().sum();
            if total > 0.0 {
                weight += self.lambdas[len + 1];
                sums.iter_mut()
                    .zip(counts)
                    .for_each(|(sum, count)| *sum += self.lambdas[len + 1] * count / total);
            }
        }
        sums.iter().map(|sum| sum / weight).collect()
    }

    fn recursive(&self, method: Method, context: &[u32]) -> Vec<f64> {
        let floor = if method == Method::StupidBackoff { 0.0 } else { 1.0 / self.words.len() as f64 };
        let lower = if context.is_empty() {
            vec![floor; self.words.len()]
        } else {
            self.recursive(method, &context[1..])
        };
        let table = if method == Method::KneserNey { &self.adjusted } else { &self.counts };
        let counts = self.after(table, context);
        let (total, pairs) = (counts.iter().sum::<f64>(), counts.iter().copied().zip(lower.iter().copied()));
        let t: Vec<f64> = (0..8)
            .map(|r| {
                table
                    .iter()
                    .filter(|(gram, count)| gram.len() == context.len() + 1 && **count == f64::from(r))
                    .count() as f64
            })
            .collect();
        match method {
            Method::StupidBackoff => {
                pairs.map(|(c, below)| if c > 0.0 { c / total } else { self.factor * below }).collect()
            }
            _ if total == 0.0 => lower,
            Method::KneserNey => {
                let y = t[1] / (t[1] + 2.0 * t[2]);
                let found = [
                    0.0,
                    1.0 - 2.0 * y * t[2] / t[1],
                    2.0 - 3.0 * y * t[3] / t[2],
                    3.0 - 4.0 * y * t[4] / t[3],
                ];
                let is_sound = (1..4).all(|r| t[r] > 0.0 && found[r] > 1e-9);
                let discount =
                    |c: f64| if is_sound { found } else { [0.0, 0.5, 1.0, 1.5] }[c.min(3.0) as usize];
                let gamma = counts.iter().map(|&c| discount(c)).sum::<f64>() / total;
                pairs.map(|(c, below)| (c - discount(c)) / total + gamma * below).collect()
            }
            _ if counts.iter().all(|&c| c > 0.0) => counts.iter().map(|c| c / total).collect(),
            _ => {
                let kept = |c: f64| if c > 0.0 { katz_count(&t, c) } else { 0.0 };
                let sum: f64 = counts.iter().map(|&c| kept(c)).sum();
                let total = if sum == total { total + 1.0 } else { total };
                let room: f64 = pairs.clone().filter(|(c, _)| *c == 0.0).map(|(_, below)| below).sum();
                pairs
                    .map(
                        |(c, below)| {
                            if c > 0.0 { kept(c) / total } else { (1.0 - sum / total) * below / room }
                        },
                    )
                    .collect()
            }
        }
    }
}

/// Katz's d_r·r, in the form that he gives it.
fn katz_count(t: &[f64], count: f64) -> f64 {
    let ratio = |most: usize, r: usize| {
        let (turing, above) = ((r + 1) as f64 * t[r + 1] / t[r], (most + 1) as f64 * t[most + 1] / t[1]);
        if above < 1.0 { (turing / r as f64 - above) / (1.0 - above) } else { f64::NAN }
    };
    match (2..=5).rev().find(|&most| (1..=most).all(|r| ratio(most, r) > 1e-9 && ratio(most, r) < 1.0 - 1e-9))
    {
        Some(most) if count <= most as f64 => ratio(most, count as usize) * count,
        Some(_) => count,
        None => count - 0.5,
    }
}
