//! A collection's words, numbered in order of first use and counted in each document.

use super::Collection;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::formats::Tokens;
use crate::limits::{Limit, room_for};
use crate::models::Vocabulary;
use crate::models::lsa::{Counts, Sparse};
use rayon::prelude::*;
use std::ops::Range;

const WORDS: Limit = Limit { name: "distinct words", most: 20_000_000 };
/// One task splits about this much text.
const SHARE_BYTES: usize = 1 << 21;

/// A collection with its words counted.
pub struct Corpus {
    pub collection: Collection,
    pub tokens: Tokens,
    pub vocabulary: Vocabulary,
    pub counts: Counts,
}

/// Some documents, in a numbering of their own.
#[derive(Default)]
struct Share {
    vocabulary: Vocabulary,
    /// Each word of a document with its count.
    cells: Vec<(u32, u32)>,
    /// The number of cells in each document.
    lengths: Vec<usize>,
}

impl Corpus {
    pub fn new(collection: Collection, tokens: Tokens, cancel: &Cancel) -> Result<Self> {
        room_for(collection.text.content.len() / 2, 1, "counting the words")?;
        let mut vocabulary = Vocabulary::default();
        let mut shares = Vec::new();
        for wave in ranges(&collection).chunks(2 * rayon::current_num_threads()) {
            let count = |range: &Range<usize>| Share::count(&collection, range.clone(), tokens, cancel);
            for share in wave.par_iter().map(count).collect::<Result<Vec<_>>>()? {
                let most = vocabulary.words().len() + share.vocabulary.words().len();
                room_for(most, 16, "listing the words")?;
                let words: Vec<u32> =
                    share.vocabulary.words().iter().map(|word| vocabulary.add(word)).collect();
                WORDS.check(vocabulary.words().len())?;
                shares.push((share.cells, share.lengths, words));
            }
        }
        if vocabulary.words().is_empty() {
            let error = Error::input("the documents hold no word", "For symbols, try --tokens whitespace.");
            return Err(error.in_file(&collection.text.name));
        }
        shares.par_iter_mut().for_each(|(cells, lengths, words)| renumber(cells, lengths, words));
        let entries = shares.iter().map(|(cells, ..)| cells.len()).sum();
        room_for(entries, 2, "the matrix of counts")?;
        let mut by_document = Sparse::with_capacity(vocabulary.words().len(), entries);
        for (cells, lengths, _) in shares {
            let mut cells = cells.into_iter().map(|(word, count)| (word as usize, f64::from(count)));
            lengths.into_iter().for_each(|length| by_document.push_row(cells.by_ref().take(length)));
        }
        Ok(Self { collection, tokens, vocabulary, counts: Counts::new(by_document) })
    }

    /// The number of a word, if any document holds it.
    pub fn word(&self, token: &str) -> Option<usize> {
        self.vocabulary.id(token).map(|word| word as usize)
    }
}

/// Runs of documents of about equal size.
fn ranges(collection: &Collection) -> Vec<Range<usize>> {
    let size = collection.text.content.len();
    let share = size / size.div_ceil(SHARE_BYTES).next_multiple_of(2) + 1;
    let runs = collection.spans.chunk_by(|a, b| a.start / share == b.start / share);
    runs.scan(0, |end, run| Some(std::mem::replace(end, *end + run.len())..*end)).collect()
}

impl Share {
    fn count(
        collection: &Collection,
        documents: Range<usize>,
        tokens: Tokens,
        cancel: &Cancel,
    ) -> Result<Self> {
        let mut share = Self::default();
        // Where each word's latest cell is.
        let mut latest: Vec<usize> = Vec::new();
        for document in documents {
            cancel.check()?;
            let start = share.cells.len();
            tokens.each(collection.text(document), |token| {
                let word = share.vocabulary.add(token);
                match latest.get_mut(word as usize) {
                    Some(cell) if *cell >= start => return share.cells[*cell].1 += 1,
                    Some(cell) => *cell = share.cells.len(),
                    None => latest.push(share.cells.len()),
                }
                share.cells.push((word, 1));
            });
            share.lengths.push(share.cells.len() - start);
        }
        Ok(share)
    }
}

/// Puts cells into the common numbering, in order within each document.
fn renumber(mut cells: &mut [(u32, u32)], lengths: &[usize], words: &[u32]) {
    for &length in lengths {
        let (document, rest) = cells.split_at_mut(length);
        document.iter_mut().for_each(|(word, _)| *word = words[*word as usize]);
        document.sort_unstable_by_key(|(word, _)| *word);
        cells = rest;
    }
}
