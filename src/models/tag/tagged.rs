//! Tagging a whole corpus on all threads, and scoring the result.

use super::viterbi::Decoder;
use super::{Candidate, Corpus, Tagger};
use crate::cancel::{Meter, Progress};
use crate::error::Result;
use rayon::prelude::*;
use std::ops::Range;
use std::sync::Arc;

const NO_TAG: u16 = u16::MAX;

/// A corpus with the tags that a tagger chose for it.
pub struct Tagged {
    pub corpus: Arc<Corpus>,
    names: Vec<String>,
    choices: Vec<u16>,
    /// For each word of the corpus.
    known: Vec<bool>,
}

/// Agreement with a corpus's own tags. A token that got no tag is wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub tokens: usize,
    pub right: usize,
}

impl Score {
    /// From 0 to 1, or `None` if there are no tokens.
    pub fn accuracy(self) -> Option<f64> {
        (self.tokens > 0).then(|| self.right as f64 / self.tokens as f64)
    }
}

impl Tagged {
    /// `progress` is told the share that is done, and its error stops the work.
    pub fn new(tagger: &dyn Tagger, corpus: Arc<Corpus>, progress: Progress) -> Result<Self> {
        let (words, tokens) = (corpus.words.words(), corpus.tokens.len());
        let widest = tagger.candidates("", false).len();
        crate::limits::room_for(words.len(), 2 * widest, "the possible tags of every word")?;
        let inside: Vec<Vec<Candidate>> =
            words.par_iter().map(|word| tagger.candidates(word, false)).collect();
        let meter = Meter::new(tokens, progress);
        let tag_part = |sentences: Range<usize>| -> Result<Vec<u16>> {
            let (mut decoder, mut choices) = (Decoder::new(tagger), Vec::new());
            for sentence in sentences.map(|index| corpus.sentence(index)) {
                meter.begin(sentence.len())?;
                let opening = tagger.candidates(corpus.word(sentence.start), true);
                let rest =
                    corpus.tokens[sentence.clone()][1..].iter().map(|&word| inside[word as usize].as_slice());
                decoder.fill(std::iter::once(opening.as_slice()).chain(rest), &|| meter.check())?;
                let (lattice, path) = (&decoder.lattice, decoder.lattice.path());
                let choice = |column| {
                    path.as_ref().map_or(NO_TAG, |path| lattice.candidate(column, path[column]).state.tag)
                };
                choices.extend((1..=sentence.len()).map(choice));
            }
            Ok(choices)
        };
        // One part for each thread, since a decoder gets faster as it goes.
        let parts = rayon::current_num_threads();
        let border = |part: usize| corpus.sentence_of(tokens * part / parts);
        let choices: Result<Vec<_>> =
            (0..parts).into_par_iter().map(|part| tag_part(border(part)..border(part + 1))).collect();
        let (choices, known) = (choices?.concat(), words.iter().map(|word| tagger.knows(word)).collect());
        Ok(Self { corpus, names: tagger.tags().to_vec(), choices, known })
    }

    /// `None` in a sentence to which the tagger gives probability 0.
    pub fn tag(&self, token: usize) -> Option<&str> {
        self.names.get(usize::from(self.choices[token])).map(String::as_str)
    }

    pub(crate) fn is_known(&self, token: usize) -> bool {
        self.known[self.corpus.tokens[token] as usize]
    }

    /// The sentences that got no tags.
    pub fn impossible(&self) -> impl Iterator<Item = usize> {
        (0..self.corpus.sentences())
            .filter(|&sentence| self.tag(self.corpus.sentence(sentence).start).is_none())
    }

    /// The score on all tokens, and on those of unknown words.
    pub fn scores(&self) -> [Score; 2] {
        let mut scores = [Score::default(); 2];
        for token in 0..self.corpus.labels.len() {
            let is_right = self.tag(token) == Some(self.corpus.label(token));
            for score in &mut scores[..if self.is_known(token) { 1 } else { 2 }] {
                score.tokens += 1;
                score.right += usize::from(is_right);
            }
        }
        scores
    }
}
