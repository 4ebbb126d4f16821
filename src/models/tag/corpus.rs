//! Sentences as numbered words, with or without their tags.

use crate::error::Result;
use crate::limits::{self, Limit};
use crate::models::Vocabulary;
use std::ops::Range;

/// Enough for the morphological tags of Czech.
pub const TAGS: Limit = Limit { name: "distinct tags", most: 2_048 };

/// A token is a word at one place in the text. Tokens are numbered through all sentences.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    pub words: Vocabulary,
    pub tags: Vocabulary,
    /// Each token's word.
    pub tokens: Vec<u32>,
    /// Each token's tag. Empty in plain text.
    pub labels: Vec<u16>,
    ends: Vec<usize>,
}

impl Corpus {
    pub fn push(&mut self, word: &str) -> Result<()> {
        limits::OBSERVATIONS.check(self.tokens.len() + 1)?;
        self.tokens.push(self.words.add(word));
        Ok(())
    }

    pub fn push_tagged(&mut self, word: &str, tag: &str) -> Result<()> {
        let tag = self.tags.add(tag);
        TAGS.check(tag as usize + 1)?;
        self.labels.push(tag as u16);
        self.push(word)
    }

    /// Does nothing if no word has come since the last call.
    pub fn end_sentence(&mut self) {
        if self.tokens.len() > self.ends.last().copied().unwrap_or(0) {
            self.ends.push(self.tokens.len());
        }
    }

    /// Numbers the tags in alphabetical order, so that tables are easy to look things up in.
    pub(crate) fn sort_tags(&mut self) {
        let earlier = std::mem::take(&mut self.tags);
        let mut names: Vec<&String> = earlier.words().iter().collect();
        names.sort();
        for name in names {
            self.tags.add(name);
        }
        let numbers: Vec<u32> = earlier.words().iter().map(|name| self.tags.add(name)).collect();
        self.labels.iter_mut().for_each(|label| *label = numbers[usize::from(*label)] as u16);
    }

    pub fn sentences(&self) -> usize {
        self.ends.len()
    }

    /// The tokens of one sentence.
    pub fn sentence(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }

    pub(crate) fn sentence_of(&self, token: usize) -> usize {
        self.ends.partition_point(|&end| end <= token)
    }

    pub fn word(&self, token: usize) -> &str {
        &self.words.words()[self.tokens[token] as usize]
    }

    /// The tag of a token in a tagged corpus.
    pub fn label(&self, token: usize) -> &str {
        &self.tags.words()[usize::from(self.labels[token])]
    }

    /// Some of the sentences of a tagged corpus, as a corpus of their own.
    pub fn select(&self, keep: impl Fn(usize) -> bool) -> Result<Self> {
        let mut part = Self::default();
        for sentence in (0..self.sentences()).filter(|&sentence| keep(sentence)) {
            self.sentence(sentence)
                .try_for_each(|token| part.push_tagged(self.word(token), self.label(token)))?;
            part.end_sentence();
        }
        part.sort_tags();
        Ok(part)
    }
}
