//! A back-off model whose numbers are given, as an ARPA file gives them:
//!
//! log P(w|h) = the listed value of h w, or else backoff(h) + log P(w|h′), where an unlisted h has backoff 0.
//!
//! Pruning can remove an n-gram's context or suffix, so no n-gram is reached through another.

use super::{ABSENT, Model, Rung, Trail};
use crate::error::Result;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rayon::prelude::*;
use std::hash::{BuildHasher, Hasher};
use std::sync::OnceLock;

const PARTS: usize = 4;
/// N-grams in one task.
const TASK: usize = 1 << 15;

/// From bits of the hash that a table itself does not use.
#[inline(always)]
fn part_of(hash: u64) -> usize {
    (hash >> 40) as usize % PARTS
}

/// N-grams of one order, in any sequence, with logarithms in base 10.
#[derive(Debug, Default)]
pub struct Entries {
    /// n for each n-gram.
    pub words: Vec<u32>,
    pub probabilities: Vec<f64>,
    /// Empty at the highest order.
    pub backoffs: Vec<f64>,
}

impl Entries {
    /// Fresh memory is slow to touch, so the lists grow side by side.
    pub(crate) fn append(&mut self, more: &[&Self]) -> Result<()> {
        fn grow<T: Copy>(
            list: &mut Vec<T>,
            more: &[&Entries],
            of: fn(&Entries) -> &[T],
        ) -> std::io::Result<()> {
            list.try_reserve(more.iter().map(|entries| of(entries).len()).sum())?;
            more.iter().for_each(|entries| list.extend_from_slice(of(entries)));
            Ok(())
        }
        let (words, numbers) = rayon::join(
            || grow(&mut self.words, more, |entries| &entries.words),
            || {
                grow(&mut self.probabilities, more, |entries| &entries.probabilities)?;
                grow(&mut self.backoffs, more, |entries| &entries.backoffs)
            },
        );
        Ok(words.and(numbers)?)
    }
}

/// An n-gram that is listed twice.
#[derive(Debug)]
pub struct Repeat {
    pub words: Vec<u32>,
    /// Of its second listing, among the n-grams of its order.
    pub index: usize,
}

struct Section {
    n: usize,
    entries: Entries,
    hasher: RandomState,
    /// In parts, chosen by the hash, so that several threads can build it.
    index: Vec<HashTable<u32>>,
    /// Only next words need the n-grams of a context together.
    sorted: OnceLock<Vec<u32>>,
}

impl Section {
    fn new(n: usize, entries: Entries) -> Result<Self, Repeat> {
        let (len, hasher) = (entries.probabilities.len(), RandomState::default());
        let section = Self { n, entries, hasher, index: Vec::new(), sorted: OnceLock::new() };
        let sort = |first: usize| {
            let mut lists: [Vec<u32>; PARTS] = Default::default();
            for gram in first as u32..len.min(first + TASK) as u32 {
                lists[part_of(section.hash(section.words(gram)))].push(gram);
            }
            lists
        };
        let sorted: Vec<_> = (0..len).into_par_iter().step_by(TASK).map(sort).collect();
        let build = |part: usize| {
            let mut index = HashTable::with_capacity(sorted.iter().map(|lists| lists[part].len()).sum());
            for &gram in sorted.iter().flat_map(|lists| &lists[part]) {
                let words = section.words(gram);
                let rehash = |&other: &u32| section.hash(section.words(other));
                match index.entry(section.hash(words), |&other| section.lists(other, words), rehash) {
                    Entry::Vacant(vacant) => vacant.insert(gram),
                    Entry::Occupied(_) => return Err(gram),
                };
            }
            Ok(index)
        };
        let parts: Vec<_> = (0..PARTS).into_par_iter().map(build).collect();
        match parts.iter().filter_map(|part| part.as_ref().err()).min() {
            Some(&gram) => Err(Repeat { words: section.words(gram).to_vec(), index: gram as usize }),
            None => Ok(Self { index: parts.into_iter().flatten().collect(), ..section }),
        }
    }

    #[inline]
    fn words(&self, gram: u32) -> &[u32] {
        &self.entries.words[gram as usize * self.n..][..self.n]
    }

    #[inline]
    fn hash(&self, words: &[u32]) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        words.iter().for_each(|&word| hasher.write_u32(word));
        hasher.finish()
    }

    #[inline(always)]
    fn lists(&self, gram: u32, words: &[u32]) -> bool {
        self.words(gram).iter().zip(words).all(|(a, b)| a == b)
    }

    #[inline(always)]
    fn find(&self, words: &[u32]) -> u32 {
        let hash = self.hash(words);
        self.index[part_of(hash)].find(hash, |&gram| self.lists(gram, words)).copied().unwrap_or(ABSENT)
    }

    /// Nearly always what `find` gives, and absent only if that is. It does not wait for the words to
    /// come from memory, so many guesses can be under way at once.
    #[inline(always)]
    fn guess(&self, words: &[u32]) -> u32 {
        let hash = self.hash(words);
        self.index[part_of(hash)].find(hash, |_| true).copied().unwrap_or(ABSENT)
    }

    fn sorted(&self) -> &[u32] {
        self.sorted.get_or_init(|| {
            // The first words go into the key, so that few comparisons need to fetch the rest.
            let head =
                |gram| self.words(gram).iter().take(3).fold(0, |key, &word| key << 32 | u128::from(word));
            let grams = 0..self.entries.probabilities.len() as u32;
            let mut keys: Vec<u128> = grams.map(|gram| head(gram) << 32 | u128::from(gram)).collect();
            keys.sort_unstable();
            for run in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
                run.sort_unstable_by_key(|&key| self.words(key as u32));
            }
            keys.iter().map(|&key| key as u32).collect()
        })
    }
}

/// A model whose probabilities and back-off weights were read from a file.
pub struct Listed {
    sections: Vec<Section>,
}

impl Listed {
    /// Takes the entries of each order from 1. The unigrams are every word, in the order of their numbers.
    pub(crate) fn new(orders: Vec<Entries>) -> Result<Self, Repeat> {
        let sections = (1..).zip(orders).map(|(n, entries)| Section::new(n, entries));
        Ok(Self { sections: sections.collect::<Result<_, _>>()? })
    }
}

impl Model for Listed {
    fn order(&self) -> usize {
        self.sections.len()
    }

    fn distinct(&self, n: usize) -> usize {
        self.sections[n - 1].entries.probabilities.len()
    }

    fn floor(&self) -> f64 {
        0.0
    }

    fn advance(&self, before: &Trail, history: &[u32]) -> Trail {
        let mut after = Trail::empty(self.order().min(before.len + 1));
        after.grams[1] = history[history.len() - 1];
        for n in 2..=after.len {
            after.grams[n] = self.sections[n - 1].find(&history[history.len() - n..]);
        }
        after
    }

    fn rung(&self, n: usize, before: &Trail, after: &Trail) -> Rung {
        let listed = self.sections[n - 1].entries.probabilities.get(after.grams[n] as usize);
        let backoffs = if n > 1 { &self.sections[n - 2].entries.backoffs[..] } else { &[] };
        let weight = backoffs.get(before.grams[n - 1] as usize).map_or(1.0, |&log| 10f64.powf(log));
        let own = listed.map_or(0.0, |&log| 10f64.powf(log));
        Rung { seen: listed.is_some(), own, weight, ..Rung::default() }
    }

    fn successors(&self, n: usize, _: &Trail, history: &[u32], visit: &mut dyn FnMut(u32, f64)) {
        let (section, context) = (&self.sections[n - 1], &history[history.len() + 1 - n..]);
        let sorted = section.sorted();
        let first = sorted.partition_point(|&gram| section.words(gram) < context);
        for &gram in sorted[first..].iter().take_while(|&&gram| section.words(gram).starts_with(context)) {
            let log = section.entries.probabilities[gram as usize];
            visit(section.words(gram)[n - 1], (log * std::f64::consts::LN_10).exp());
        }
    }

    /// Goes down the orders for all the words together, so that their look-ups wait for memory together.
    /// It stays in logarithms, where the −99 that files write for "never" cannot underflow.
    fn log10_probabilities(&self, sentence: &[u32]) -> Vec<f64> {
        let (mut logs, mut grams) = (vec![0.0; sentence.len()], vec![ABSENT; sentence.len()]);
        let mut open: Vec<usize> = (1..sentence.len()).collect();
        let mut sought = Vec::with_capacity(sentence.len());
        for section in self.sections.iter().rev() {
            let (n, entries) = (section.n, &section.entries);
            let ending = |place: usize| Some(&sentence[(place + 1).checked_sub(n)?..=place]);
            sought.clear();
            for &place in &open {
                // A word that is still open has backed off from the n-gram that ends before it.
                if n < self.order() && sought.last() != Some(&(place - 1)) {
                    sought.push(place - 1);
                }
                sought.push(place);
            }
            for &place in &sought {
                grams[place] = if n == 1 {
                    sentence[place]
                } else {
                    ending(place).map_or(ABSENT, |words| section.guess(words))
                };
            }
            for &place in &sought {
                if let Some(words) = ending(place)
                    .filter(|words| grams[place] != ABSENT && !section.lists(grams[place], words))
                {
                    grams[place] = section.find(words);
                }
            }
            open.retain(|&place| {
                let backoff = entries.backoffs.get(grams[place - 1] as usize).filter(|_| n < self.order());
                let listed = entries.probabilities.get(grams[place] as usize);
                logs[place] += backoff.unwrap_or(&0.0) + listed.unwrap_or(&0.0);
                listed.is_none()
            });
        }
        logs.remove(0);
        logs
    }
}
