//! The rules from tags to words, with room for words that are rare or new.
//!
//! ```text
//! P(t | class) = (c(class, t) + β · P(t | wider class)) / (c(class) + β)    over the words seen once
//! P(t | w)     = (c(w, t) + α · P(t | class of w)) / (c(w) + α)             for a rare word
//! ```
//!
//! Each word and class then shares its count among the tags by these probabilities.

use super::unknown::classes;
use crate::models::Vocabulary;
use foldhash::HashMap;
use std::collections::BTreeMap;

const ALPHA: f64 = 0.5;
const BETA: f64 = 3.0;
/// A word seen at most this often is rare.
const RARE: f64 = 10.0;
/// A class with fewer words than this is merged into the wider one.
const FEWEST_MEMBERS: f64 = 5.0;
/// Tags that are less likely than these give no rule, which keeps the grammar small.
const LEAST_FOR_WORD: f64 = 0.01;
const LEAST_FOR_CLASS: f64 = 0.001;

/// A weight for each tag.
type Tags = BTreeMap<u32, f64>;

#[derive(Default)]
pub struct Lexicon {
    /// For each word, its tags and the first position at which it was seen.
    seen: BTreeMap<u32, (Tags, usize)>,
}

fn sum(tags: &Tags) -> f64 {
    tags.values().sum()
}

/// The distribution of `counts` with `weight` more observations that follow `prior`.
fn smoothed(counts: &Tags, prior: &Tags, weight: f64) -> Tags {
    let total = sum(counts) + weight * sum(prior);
    let mut mixed: Tags = prior.iter().map(|(&tag, share)| (tag, weight * share / total)).collect();
    counts.iter().for_each(|(&tag, count)| *mixed.entry(tag).or_default() += count / total);
    mixed
}

impl Lexicon {
    pub fn add(&mut self, tag: u32, word: u32, position: usize) {
        *self.seen.entry(word).or_insert((Tags::new(), position)).0.entry(tag).or_default() += 1.0;
    }

    /// Each tag and word with its count.
    pub fn counts(&self) -> Vec<(u32, u32, f64)> {
        let tagged = self
            .seen
            .iter()
            .flat_map(|(&word, (tags, _))| tags.iter().map(move |(&tag, &count)| (tag, word, count)));
        tagged.collect()
    }

    /// The same after smoothing, with the classes added to `words`.
    pub fn smoothed_counts(&self, words: &mut Vocabulary) -> Vec<(u32, u32, f64)> {
        let classes_of = |word: u32, position| classes(&words.words()[word as usize], position);
        let fewest = self.seen.values().map(|(tags, _)| sum(tags)).fold(f64::INFINITY, f64::min);
        // By depth first, so that a class comes after the wider one that it leans on.
        let mut members_of: BTreeMap<(usize, String), (Tags, String)> = BTreeMap::new();
        for (&word, (tags, position)) in self.seen.iter().filter(|(_, (tags, _))| sum(tags) <= fewest) {
            let mut wider = String::new();
            for class in classes_of(word, *position).into_iter().enumerate() {
                let wider = std::mem::replace(&mut wider, class.1.clone());
                let counts = &mut members_of.entry(class).or_insert((Tags::new(), wider)).0;
                tags.iter().for_each(|(&tag, count)| *counts.entry(tag).or_default() += count / fewest);
            }
        }
        members_of.retain(|(depth, _), (counts, _)| *depth == 0 || sum(counts) >= FEWEST_MEMBERS);
        // Each class's tags, and how many of its words are in no narrower class.
        let mut kept: HashMap<&str, (Tags, f64)> = HashMap::default();
        for ((_, class), (counts, wider)) in &members_of {
            let tags = match kept.get_mut(wider.as_str()) {
                Some((prior, own)) => {
                    *own -= sum(counts);
                    smoothed(counts, prior, BETA)
                }
                None => smoothed(counts, &Tags::new(), 0.0),
            };
            kept.insert(class, (tags, sum(counts)));
        }
        let mut counts = Vec::new();
        for (&word, (tags, position)) in &self.seen {
            let prior = (sum(tags) <= RARE)
                .then(|| classes_of(word, *position).iter().rev().find_map(|class| kept.get(class.as_str())));
            let shares = smoothed(tags, prior.flatten().map_or(&Tags::new(), |(prior, _)| prior), ALPHA);
            let likely =
                shares.into_iter().filter(|(tag, share)| *share >= LEAST_FOR_WORD || tags.contains_key(tag));
            counts.extend(likely.map(|(tag, share)| (tag, word, share * sum(tags))));
        }
        for (_, class) in members_of.keys() {
            let (word, (tags, own)) = (words.add(class), &kept[class.as_str()]);
            let likely = tags.iter().filter(|(_, share)| **share >= LEAST_FOR_CLASS);
            counts.extend(likely.map(|(&tag, share)| (tag, word, share * own.max(1.0))));
        }
        counts
    }
}
