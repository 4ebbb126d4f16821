//! All that training does: count each word's tags, and each run of three states.

use super::{Corpus, TAGS};
use crate::error::{Error, Result};
use crate::limits::{self, Limit};
use crate::models::Vocabulary;
use foldhash::HashMap;
use smallvec::SmallVec;
use std::borrow::Cow;
use std::cmp::Reverse;

const OWN_WORDS: Limit = Limit { name: "words with states of their own", most: 1_000 };
/// A word that was seen less often tells too little about what follows it.
const LEAST_FOR_OWN_STATES: u32 = 10;

/// A tag, for one class of words: plain, capitalised, or the spellings of one frequent word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub class: u16,
    pub tag: u16,
}

impl std::hash::Hash for State {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        hasher.write_u32(u32::from(self.class) << 16 | u32::from(self.tag));
    }
}

impl State {
    pub(crate) const PLAIN: u16 = 0;
    pub(crate) const CAPITALISED: u16 = 1;
    /// The class of the most frequent word.
    pub const FIRST_OWN: u16 = 2;
    /// Before a sentence and after it.
    pub const EDGE: Self = Self::plain(u16::MAX);

    pub(crate) const fn plain(tag: u16) -> Self {
        Self { class: Self::PLAIN, tag }
    }

    /// Its tag's place in a row of `tags` tags followed by the end of the sentence.
    pub fn column(self, tags: usize) -> usize {
        usize::from(self.tag).min(tags)
    }
}

/// How often a word had a tag, and how many of those times it opened its sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub tag: u16,
    pub count: u32,
    pub openings: u32,
}

/// Enough to build the tagger with any [`super::Options`].
#[derive(Debug, Default)]
pub struct Counts {
    pub tags: Vec<String>,
    pub words: Vocabulary,
    /// For each word.
    pub lexicon: Vec<SmallVec<[Entry; 2]>>,
    /// The words that have states of their own, in lower case, the most frequent first.
    pub own_words: Vocabulary,
    /// In increasing order. A sentence has two edges before it and one after.
    pub trigrams: Vec<([State; 3], u32)>,
}

pub(super) fn lower_case(word: &str) -> Cow<'_, str> {
    let is_already = word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
    if is_already { word.into() } else { word.to_lowercase().into() }
}

impl Counts {
    /// `corpus` has tags.
    pub fn of(corpus: &Corpus) -> Self {
        let (tags, words) = (corpus.tags.words().to_vec(), corpus.words.clone());
        let lexicon = vec![SmallVec::new(); words.words().len()];
        let mut counts = Self { tags, words, lexicon, ..Self::default() };
        counts.count_words(corpus);
        counts.choose_own_words();
        counts.count_trigrams(corpus);
        counts
    }

    fn count_words(&mut self, corpus: &Corpus) {
        for sentence in (0..corpus.sentences()).map(|index| corpus.sentence(index)) {
            for token in sentence.clone() {
                let (entries, tag) = (&mut self.lexicon[corpus.tokens[token] as usize], corpus.labels[token]);
                let index = entries.iter().position(|entry| entry.tag == tag).unwrap_or_else(|| {
                    entries.push(Entry { tag, count: 0, openings: 0 });
                    entries.len() - 1
                });
                entries[index].count += 1;
                entries[index].openings += u32::from(token == sentence.start);
            }
        }
    }

    /// At most half of the words, so that some states are left for unknown ones.
    fn choose_own_words(&mut self) {
        let mut frequencies: HashMap<Cow<str>, u32> = HashMap::default();
        for (word, entries) in self.words.words().iter().zip(&self.lexicon) {
            *frequencies.entry(lower_case(word)).or_default() +=
                entries.iter().map(|entry| entry.count).sum::<u32>();
        }
        let most = OWN_WORDS.most.min(frequencies.len() / 2);
        let frequent = frequencies.into_iter().filter(|(_, count)| *count >= LEAST_FOR_OWN_STATES);
        let mut frequent: Vec<_> = frequent.map(|(word, count)| (Reverse(count), word)).collect();
        frequent.sort_unstable();
        for (_, word) in frequent.iter().take(most) {
            self.own_words.add(word);
        }
    }

    fn count_trigrams(&mut self, corpus: &Corpus) {
        let classes: Vec<u16> = self.words.words().iter().map(|word| self.class_of(word)).collect();
        let state =
            |token: usize| State { class: classes[corpus.tokens[token] as usize], tag: corpus.labels[token] };
        let mut trigrams: HashMap<[State; 3], u32> = HashMap::default();
        for sentence in 0..corpus.sentences() {
            let mut run = [State::EDGE; 3];
            for next in corpus.sentence(sentence).map(state).chain([State::EDGE]) {
                run = [run[1], run[2], next];
                *trigrams.entry(run).or_default() += 1;
            }
        }
        self.trigrams = trigrams.into_iter().collect();
        self.trigrams.sort_unstable_by_key(|(run, _)| {
            run.iter()
                .fold(0u128, |key, state| key << 32 | u128::from(state.class) << 16 | u128::from(state.tag))
        });
    }

    pub(super) fn class_of(&self, word: &str) -> u16 {
        match self.own_words.id(&lower_case(word)) {
            Some(rank) => State::FIRST_OWN + rank as u16,
            None if word.starts_with(char::is_uppercase) => State::CAPITALISED,
            None => State::PLAIN,
        }
    }

    /// The word of a class that has just one.
    pub(crate) fn own_word(&self, class: u16) -> Option<&str> {
        Some(self.own_words.words().get(usize::from(class.checked_sub(State::FIRST_OWN)?))?)
    }

    pub fn tokens(&self) -> usize {
        self.lexicon.iter().flatten().map(|entry| entry.count as usize).sum()
    }

    /// Whether counts from a file are those of some corpus, as far as the tagger relies on it.
    pub fn check(&self) -> Result<()> {
        TAGS.check(self.tags.len())?;
        OWN_WORDS.check(self.own_words.words().len())?;
        limits::OBSERVATIONS.check(self.tokens())?;
        let damaged = |cause| Err(Error::input(cause, "Train the tagger and save it again."));
        let is_sound = |entry: &Entry| {
            usize::from(entry.tag) < self.tags.len() && entry.count > 0 && entry.openings <= entry.count
        };
        if self.lexicon.len() != self.words.words().len() || !self.lexicon.iter().flatten().all(is_sound) {
            return damaged("a word is listed twice, or with a tag or a count that cannot be");
        }
        // What leads into a state and what leads out of it must both equal its words' counts.
        let mut totals: HashMap<State, [u64; 3]> = HashMap::default();
        for (word, entries) in self.words.words().iter().zip(&self.lexicon) {
            for &Entry { tag, count, .. } in entries {
                totals.entry(State { class: self.class_of(word), tag }).or_default()[0] += u64::from(count);
            }
        }
        let is_open = totals.keys().any(|state| state.class < State::FIRST_OWN);
        for &([_, last, next], count) in &self.trigrams {
            totals.entry(last).or_default()[1] += u64::from(count);
            totals.entry(next).or_default()[2] += u64::from(count);
        }
        let [_, starts, ends] = totals.remove(&State::EDGE).unwrap_or_default();
        let agree = totals.values().all(|&[words, out, into]| words > 0 && words == out && words == into);
        if is_open && agree && starts == ends && (1..=self.tokens() as u64).contains(&starts) {
            return Ok(());
        }
        damaged("the counts of the words and of the trigrams disagree")
    }
}
