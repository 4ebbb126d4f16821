//! Byte-pair subwords. Learning starts from characters and again and again joins the most frequent
//! pair of neighbours. Splitting a word replays those merges, the earliest first.

use super::{ABSENT, Lexicon};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::room_for;
use foldhash::HashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Stands for the space before a word, which a token cannot hold.
pub const SPACE: &str = "▁";

type Pair = (u32, u32);

/// The pairs that byte-pair subwords join, in order.
#[derive(Clone, Debug, Default)]
pub struct Merges {
    symbols: Lexicon,
    /// Each pair with the symbol that it makes.
    merges: Vec<(Pair, u32)>,
    ranks: HashMap<Pair, usize>,
}

/// Symbols in a linked list, so that a merge touches only its neighbours however long the word.
#[derive(Default)]
struct Chain {
    symbols: Vec<u32>,
    before: Vec<u32>,
    after: Vec<u32>,
}

impl Chain {
    fn push_word(&mut self, symbols: impl Iterator<Item = u32>) {
        let first = self.symbols.len() as u32;
        self.symbols.extend(symbols);
        let end = self.symbols.len() as u32;
        self.before.extend((first..end).map(|place| if place > first { place - 1 } else { ABSENT }));
        self.after.extend((first..end).map(|place| if place + 1 < end { place + 1 } else { ABSENT }));
    }

    fn pair_at(&self, place: u32) -> Option<Pair> {
        let next = *self.after.get(place as usize)?;
        Some((self.symbols[place as usize], *self.symbols.get(next as usize)?))
    }

    fn join(&mut self, place: u32, symbol: u32) {
        let gone = self.after[place as usize] as usize;
        let next = std::mem::replace(&mut self.after[gone], ABSENT);
        (self.symbols[place as usize], self.after[place as usize]) = (symbol, next);
        if let Some(before) = self.before.get_mut(next as usize) {
            *before = place;
        }
    }
}

fn letters(word: &str) -> impl Iterator<Item = &str> {
    word.split_inclusive(|_| true)
}

/// How often each pair occurs, and the places where it once did.
#[derive(Default)]
struct Census {
    pairs: HashMap<Pair, (i64, Vec<u32>)>,
    changed: Vec<Pair>,
}

impl Census {
    fn count(&mut self, chain: &Chain, place: u32, change: i64) {
        let Some(pair) = chain.pair_at(place) else { return };
        let (count, places) = self.pairs.entry(pair).or_default();
        *count += change;
        places.extend((change > 0).then_some(place));
        self.changed.push(pair);
    }

    /// The pairs whose counts changed, most frequent greatest, and on a tie the earliest symbols.
    fn news(&mut self) -> impl Iterator<Item = (i64, Reverse<Pair>)> {
        self.changed.sort_unstable();
        self.changed.dedup();
        self.changed.drain(..).map(|pair| (self.pairs[&pair].0, Reverse(pair)))
    }
}

impl Merges {
    /// Learns at most `most` merges from words and their frequencies. A pair must occur twice.
    pub fn learn(words: &[(&str, u32)], most: usize, progress: Progress) -> Result<Self> {
        room_for(words.iter().map(|(word, _)| word.chars().count() + 1).sum(), 6, "learning subwords")?;
        let (mut learnt, mut chain, mut weights) = (Self::default(), Chain::default(), Vec::new());
        for &(word, frequency) in words {
            chain
                .push_word([SPACE].into_iter().chain(letters(word)).map(|letter| learnt.symbols.add(letter)));
            weights.resize(chain.symbols.len(), frequency);
        }
        let mut census = Census::default();
        (0..).zip(&weights).for_each(|(place, &weight)| census.count(&chain, place, weight.into()));
        let mut queue: BinaryHeap<_> = census.news().collect();
        while let Some((count, Reverse(pair))) =
            queue.pop().filter(|top| top.0 > 1 && learnt.merges.len() < most)
        {
            if census.pairs[&pair].0 != count {
                continue;
            }
            progress(learnt.merges.len() as f64 / most as f64)?;
            let Some(symbol) = learnt.merge(pair) else { continue };
            let mut places = std::mem::take(&mut census.pairs.entry(pair).or_default().1);
            places.sort_unstable();
            for place in places {
                if chain.pair_at(place) == Some(pair) {
                    let (before, after) = (chain.before[place as usize], chain.after[place as usize]);
                    let weight = i64::from(weights[place as usize]);
                    [before, place, after].into_iter().for_each(|place| census.count(&chain, place, -weight));
                    chain.join(place, symbol);
                    [before, place].into_iter().for_each(|place| census.count(&chain, place, weight));
                }
            }
            queue.extend(census.news());
        }
        Ok(learnt)
    }

    /// Adds the next merge of a saved model.
    pub fn push(&mut self, left: &str, right: &str) {
        let pair = (self.symbols.add(left), self.symbols.add(right));
        self.merge(pair);
    }

    /// The new symbol, unless it would read as a marker such as `<s>`.
    fn merge(&mut self, pair: Pair) -> Option<u32> {
        let joined = [self.symbols.word(pair.0), self.symbols.word(pair.1)].concat();
        if Lexicon::RESERVED.iter().any(|marker| marker.eq_ignore_ascii_case(&joined)) {
            return None;
        }
        let symbol = self.symbols.add(&joined);
        self.ranks.entry(pair).or_insert(self.merges.len());
        self.merges.push((pair, symbol));
        Some(symbol)
    }

    pub fn pairs(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.merges.iter().map(|&((left, right), _)| (self.symbols.word(left), self.symbols.word(right)))
    }

    /// Every character and every subword.
    pub fn symbols(&self) -> &Lexicon {
        &self.symbols
    }

    /// Visits the subwords of a word. The first begins with `▁`.
    pub fn split(&self, word: &str, mut visit: impl FnMut(&str)) {
        let letters: Vec<&str> = [SPACE].into_iter().chain(letters(word)).collect();
        let mut chain = Chain::default();
        chain.push_word(letters.iter().map(|letter| self.symbols.id(letter).unwrap_or(ABSENT)));
        let ranked = |chain: &Chain, place| Some(Reverse((*self.ranks.get(&chain.pair_at(place)?)?, place)));
        let mut queue: BinaryHeap<_> =
            (0..letters.len() as u32).filter_map(|place| ranked(&chain, place)).collect();
        while let Some(Reverse((rank, place))) = queue.pop() {
            let (pair, symbol) = self.merges[rank];
            if chain.pair_at(place) == Some(pair) {
                chain.join(place, symbol);
                queue.extend(
                    [chain.before[place as usize], place].into_iter().filter_map(|at| ranked(&chain, at)),
                );
            }
        }
        let mut place = 0;
        while let Some(&symbol) = chain.symbols.get(place) {
            visit(if symbol == ABSENT { letters[place] } else { self.symbols.word(symbol) });
            place = chain.after[place] as usize;
        }
    }
}
