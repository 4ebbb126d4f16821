//! Numbering words.

use foldhash::HashMap;

/// Words numbered from 0 in the order in which they were first added.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    ids: HashMap<Box<str>, u32>,
    words: Vec<String>,
}

impl Vocabulary {
    /// The word's number, which is new if the word is.
    pub fn add(&mut self, word: &str) -> u32 {
        self.id(word).unwrap_or_else(|| {
            let id = self.words.len() as u32;
            self.ids.insert(word.into(), id);
            self.words.push(word.into());
            id
        })
    }

    pub fn id(&self, word: &str) -> Option<u32> {
        self.ids.get(word).copied()
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }
}
