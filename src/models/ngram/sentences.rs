//! Numbered text: each sentence is `<s> w₁ … wₙ </s>`, and they follow each other in one list.

use super::{END, START};

/// A text as words' numbers.
#[derive(Clone, Debug, Default)]
pub struct Sentences {
    tokens: Vec<u32>,
    ends: Vec<usize>,
}

impl Sentences {
    pub(crate) fn with_capacity(tokens: usize) -> Self {
        Self { tokens: Vec::with_capacity(tokens), ends: Vec::new() }
    }

    /// Adds a sentence, given without its two markers.
    pub fn push(&mut self, words: &[u32]) {
        self.tokens.push(START);
        self.tokens.extend_from_slice(words);
        self.tokens.push(END);
        self.ends.push(self.tokens.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// One sentence, with its markers.
    pub fn get(&self, index: usize) -> &[u32] {
        &self.tokens[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    /// One sentence, without its markers.
    pub fn words(&self, index: usize) -> &[u32] {
        let sentence = self.get(index);
        &sentence[1..sentence.len() - 1]
    }

    pub fn tokens(&self) -> &[u32] {
        &self.tokens
    }

    /// How often each of the first `words` numbers occurs.
    pub(crate) fn frequencies(&self, words: usize) -> Vec<u32> {
        let mut frequencies = vec![0; words];
        self.tokens.iter().for_each(|&token| frequencies[token as usize] += 1);
        frequencies
    }

    pub(crate) fn renumber(&mut self, ids: &[u32]) {
        self.tokens.iter_mut().for_each(|token| *token = ids[*token as usize]);
    }
}

impl<S: AsRef<[u32]>> FromIterator<S> for Sentences {
    fn from_iter<I: IntoIterator<Item = S>>(sentences: I) -> Self {
        let mut text = Self::default();
        sentences.into_iter().for_each(|words| text.push(words.as_ref()));
        text
    }
}
