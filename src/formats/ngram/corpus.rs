//! A corpus, a sentence on each line, cut at white space. Finer splitting is then done once for each
//! distinct word and not once for each use of it.

use super::Units;
use super::fields::{Fields, pieces};
use crate::cancel::Progress;
use crate::error::Result;
use crate::formats::{Tokens, composed};
use crate::limits::room_for;
use crate::models::ngram::{Lexicon, Sentences, TOKENS, UNKNOWN};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

/// Bytes in one task.
const PIECE: usize = 1 << 19;
/// One sentence in this many is held out, or fewer in a large corpus.
const HELD_OUT_STRIDE: usize = 10;
const MOST_HELD_OUT: usize = 5_000;

/// Sentences as numbered words, before a [`super::Splitter`] makes tokens of them.
#[derive(Debug, Default)]
pub struct Corpus {
    pub(super) words: Arc<Lexicon>,
    pub(super) text: Sentences,
    frequencies: OnceLock<Vec<u32>>,
}

/// What each numbered word turns into.
pub(super) struct Spellings {
    ids: Vec<u32>,
    bounds: Vec<usize>,
}

impl Spellings {
    pub fn new(words: &Lexicon, mut spell: impl FnMut(u32, &str, &mut Vec<u32>)) -> Self {
        let (mut ids, mut bounds) = (Vec::new(), vec![0]);
        for (id, word) in (0..).zip(words.words()) {
            spell(id, word, &mut ids);
            bounds.push(ids.len());
        }
        Self { ids, bounds }
    }

    #[inline]
    pub fn of(&self, word: u32) -> &[u32] {
        &self.ids[self.bounds[word as usize]..self.bounds[word as usize + 1]]
    }

    /// Makes `tokens` the spelling of a sentence.
    pub fn spell(&self, words: &[u32], tokens: &mut Vec<u32>) {
        tokens.clear();
        for &word in words {
            match self.of(word) {
                [token] => tokens.push(*token),
                several => tokens.extend_from_slice(several),
            }
        }
    }
}

impl Corpus {
    /// Blank lines are skipped. `<unk>` in the text is the unknown word, and its own `<s>` and `</s>`
    /// are left out, since every line gets them.
    pub fn read(text: &str, progress: Progress) -> Result<Self> {
        room_for(text.len() / 4, 1, "numbering the words")?;
        let (mut corpus, mut words, mut sentence) = (Self::default(), Lexicon::default(), Vec::new());
        for wave in pieces(text.as_bytes(), PIECE).chunks(2 * rayon::current_num_threads()) {
            progress(wave[0].start as f64 / text.len() as f64)?;
            let parts: Vec<_> = wave.par_iter().map(|piece| number(&text[piece.clone()])).collect();
            for (fields, lines) in parts {
                let spellings = Spellings::new(&fields, |_, field, ids| {
                    for word in composed(field).split_whitespace() {
                        match without_markers(word) {
                            "" => {}
                            "<UNK>" => ids.push(UNKNOWN),
                            bare => ids.push(words.add(bare)),
                        }
                    }
                });
                for line in 0..lines.len() {
                    spellings.spell(lines.words(line), &mut sentence);
                    if !sentence.is_empty() {
                        corpus.text.push(&sentence);
                    }
                }
            }
            TOKENS.check(corpus.text.tokens().len())?;
        }
        Ok(Self { words: Arc::new(words), ..corpus })
    }

    /// Typed sentences. Unlike a file's blank line, an empty one is kept.
    pub fn typed(sentences: &[&str]) -> Result<Self> {
        let (mut words, mut text) = (Lexicon::default(), Sentences::default());
        for sentence in sentences {
            let read = Self::read(&sentence.replace('\n', " "), &|_| Ok(()))?;
            let ids = if read.is_empty() { &[] } else { read.text.words(0) };
            text.push(&ids.iter().map(|&id| words.add(read.words.word(id))).collect::<Vec<_>>());
        }
        Ok(Self { words: Arc::new(words), text, ..Self::default() })
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// A sentence, cut after `most` words.
    pub fn sentence(&self, index: usize, most: usize) -> String {
        let words = self.text.words(index);
        self.words.spell(&words[..words.len().min(most)])
    }

    /// Roughly, without splitting it.
    pub(crate) fn most_tokens(&self, units: Units) -> usize {
        match units {
            Units::Chars => self.characters(),
            _ => self.text.tokens().len().max(self.characters() / 6),
        }
    }

    /// False for a text of nothing but punctuation, when that is left out.
    pub(crate) fn has_tokens(&self, units: Units) -> bool {
        let has_word = |&id: &u32| !Tokens::Words.split(self.words.word(id)).is_empty();
        (0..self.len()).any(|index| units != Units::Words || self.text.words(index).iter().any(has_word))
    }

    /// How often each numbered word occurs.
    pub(super) fn frequencies(&self) -> &[u32] {
        self.frequencies.get_or_init(|| self.text.frequencies(self.words.len()))
    }

    /// Each word counts with one space or end of line.
    pub(crate) fn characters(&self) -> usize {
        let words = self.words.words().zip(self.frequencies()).enumerate();
        let words = words.filter(|(id, _)| *id == UNKNOWN as usize || *id >= Lexicon::RESERVED.len());
        words.map(|(_, (word, &frequency))| (word.chars().count() + 1) * frequency as usize).sum()
    }

    /// A part to train on and a part held out, or `None` for a single sentence.
    pub(crate) fn hold_out(&self) -> Option<(Self, Self)> {
        let stride = self.len().div_ceil(MOST_HELD_OUT).max(HELD_OUT_STRIDE).min(self.len());
        let part = |held: bool| {
            let chosen = (0..self.len()).filter(|index| ((index + 1) % stride == 0) == held);
            Self {
                words: self.words.clone(),
                text: chosen.map(|index| self.text.words(index)).collect(),
                ..Self::default()
            }
        };
        (stride > 1).then(|| (part(false), part(true)))
    }
}

fn without_markers(word: &str) -> &str {
    let mut bare = word;
    while let Some(rest) =
        ["<s>", "</s>"].iter().find_map(|mark| bare.strip_prefix(mark).or(bare.strip_suffix(mark)))
    {
        bare = rest;
    }
    bare
}

/// One piece's lines, with their fields numbered in a lexicon of its own.
fn number(piece: &str) -> (Lexicon, Sentences) {
    let (mut lexicon, mut text, mut line) = (Lexicon::default(), Sentences::default(), Vec::new());
    let mut fields = Fields::new(piece.as_bytes());
    while !fields.is_done() {
        line.clear();
        while let Some(field) = fields.field() {
            let known = lexicon.id_within(piece.as_bytes(), field.clone());
            line.push(known.unwrap_or_else(|| lexicon.add(&piece[field])));
        }
        text.push(&line);
    }
    (lexicon, text)
}
