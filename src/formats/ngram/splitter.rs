//! From a corpus to a model's tokens: words, subwords or characters, with `<unk>` for the rest.

use super::Corpus;
use super::corpus::Spellings;
use crate::cancel::Progress;
use crate::error::Result;
use crate::formats::{Tokens, composed};
use crate::limits::room_for;
use crate::models::ngram::{Lexicon, Merges, SPACE, Sentences, TOKENS, UNKNOWN};
use foldhash::HashMap;

/// What an n-gram model's tokens are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Units {
    Words,
    Whitespace,
    Subwords,
    /// The space between two words is one of them.
    Chars,
}

impl Units {
    pub const ALL: [Self; 4] = [Self::Words, Self::Whitespace, Self::Subwords, Self::Chars];
    pub(crate) const NAMES: &[&str] = &["words", "whitespace", "subwords", "chars"];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|units| units.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// How to learn a [`Splitter`].
#[derive(Clone, Copy, Debug)]
pub struct Splitting {
    pub units: Units,
    /// The most merges that subwords learn.
    pub merges: usize,
    /// Rarer tokens become `<unk>`.
    pub min_count: u32,
}

/// Text as a model sees it.
#[derive(Debug)]
pub struct Encoded {
    pub text: Sentences,
    pub characters: usize,
}

/// A vocabulary, and the way that text is cut into it.
#[derive(Clone, Debug)]
pub struct Splitter {
    pub units: Units,
    pub merges: Merges,
    pub vocabulary: Lexicon,
    /// The composed spellings of the words that a model from elsewhere has decomposed.
    aliases: HashMap<String, u32>,
}

impl Splitter {
    pub(super) fn new(units: Units, merges: Merges, vocabulary: Lexicon) -> Self {
        let spellings = (0..).zip(vocabulary.words()).map(|(id, word)| (composed(word), word, id));
        let others = spellings.filter(|(composed, word, _)| composed != word);
        let aliases = others.map(|(composed, _, id)| (composed.into_owned(), id)).collect();
        Self { units, merges, vocabulary, aliases }
    }

    /// Learns the vocabulary of a corpus, and returns the corpus in it.
    pub fn learn(corpus: &Corpus, splitting: Splitting, progress: Progress) -> Result<(Self, Sentences)> {
        let mut splitter = Self::new(splitting.units, Merges::default(), Lexicon::default());
        if splitting.units == Units::Subwords {
            let words =
                corpus.words.words().zip(corpus.frequencies().iter().copied()).skip(Lexicon::RESERVED.len());
            let words: Vec<_> = words.filter(|&(_, frequency)| frequency > 0).collect();
            splitter.merges = Merges::learn(&words, splitting.merges, progress)?;
        }
        // A subword that only occurs inside longer ones is still needed to spell new words.
        let mut found = splitter.merges.symbols().clone();
        let mut text = splitter.spell(corpus, false, |token| found.add(token))?;
        let is_open = splitting.units == Units::Subwords && splitting.min_count <= 1;
        let least = if is_open { 0 } else { splitting.min_count.max(1) };
        let tokens = found.words().zip(text.frequencies(found.len()));
        let mut renumbered = |(token, frequency)| match frequency >= least {
            true => splitter.vocabulary.add(token),
            false => splitter.vocabulary.id(token).unwrap_or(UNKNOWN),
        };
        let ids: Vec<u32> = tokens.map(&mut renumbered).collect();
        if splitter.vocabulary.len() < found.len() {
            text.renumber(&ids);
        }
        Ok((splitter, text))
    }

    /// Every sentence is kept, so that scores line up with the lines of the corpus.
    pub fn encode(&self, corpus: &Corpus) -> Result<Encoded> {
        let id = |token: &str| self.vocabulary.id(token).or_else(|| self.aliases.get(token).copied());
        let text = self.spell(corpus, true, |token| id(token).unwrap_or(UNKNOWN))?;
        Ok(Encoded { text, characters: corpus.characters() })
    }

    /// The tokens of each sentence as they were written, known or not.
    pub fn written(&self, corpus: &Corpus) -> Result<Vec<Vec<String>>> {
        let mut tokens = Lexicon::default();
        let text = self.spell(corpus, true, |token| tokens.add(token))?;
        let sentence = |index| text.get(index).iter().map(|&id| tokens.word(id).to_owned()).collect();
        Ok((0..text.len()).map(sentence).collect())
    }

    /// Tokens as running text.
    pub fn join(&self, tokens: &[u32]) -> String {
        let spaced = self.vocabulary.spell(tokens);
        match self.units {
            Units::Words | Units::Whitespace => spaced,
            Units::Subwords | Units::Chars => spaced.replace(' ', "").replace(SPACE, " ").trim().to_owned(),
        }
    }

    fn spell(
        &self,
        corpus: &Corpus,
        keeps_empty: bool,
        mut id: impl FnMut(&str) -> u32,
    ) -> Result<Sentences> {
        let frequencies = corpus.frequencies();
        let spellings = Spellings::new(&corpus.words, |index, word, ids| {
            let is_marker = index != UNKNOWN && (index as usize) < Lexicon::RESERVED.len();
            if !is_marker && frequencies[index as usize] > 0 {
                self.split(word, |token| ids.push(id(token)));
            }
        });
        let lengths = (0..).zip(frequencies).map(|(word, &uses)| spellings.of(word).len() * uses as usize);
        let tokens = lengths.sum::<usize>() + 2 * corpus.len();
        TOKENS.check(tokens)?;
        room_for(tokens, 1, "splitting the text")?;
        let (mut text, mut sentence) = (Sentences::with_capacity(tokens), Vec::new());
        for index in 0..corpus.len() {
            spellings.spell(corpus.text.words(index), &mut sentence);
            if keeps_empty || !sentence.is_empty() {
                // No space comes before the first word.
                text.push(&sentence[usize::from(self.units == Units::Chars).min(sentence.len())..]);
            }
        }
        Ok(text)
    }

    fn split(&self, word: &str, mut visit: impl FnMut(&str)) {
        if self.units == Units::Chars {
            visit(SPACE);
        }
        match self.units {
            _ if word == Lexicon::RESERVED[UNKNOWN as usize] => visit(word),
            Units::Whitespace => visit(word),
            Units::Words => Tokens::Words.each(word, visit),
            Units::Chars => Tokens::Chars.each_slice(word, visit),
            Units::Subwords => self.merges.split(word, visit),
        }
    }
}
