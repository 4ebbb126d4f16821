//! A corpus read in batches of whole lines, alone or in step with its translations and their word
//! alignments. Memory follows the longest line, however many lines there are.

mod batch;
mod lines;
mod passes;

pub use batch::{Batch, Sentence, Side, looks_like_links};

use super::{Source, Tokens};
use crate::error::{Error, Result};
use encoding_rs::Encoding;
use lines::Lines;
use std::sync::Arc;

/// The files of a corpus, and how to read them.
#[derive(Clone)]
pub struct Corpus {
    pub source: Arc<Source>,
    pub tokens: Tokens,
    pub encoding: Option<&'static Encoding>,
    pub pairing: Option<Pairing>,
}

#[derive(Clone)]
pub struct Pairing {
    /// `None` where each line of the corpus is `source ||| target`, as fast_align reads it.
    pub target: Option<Arc<Source>>,
    pub tokens: Tokens,
    /// A line of `i-j` links for each sentence pair.
    pub links: Arc<Source>,
}

impl Corpus {
    fn open(&self) -> Result<Reader> {
        let mut notes = Vec::new();
        let mut open = |source: &Arc<Source>| Lines::open(source, self.encoding, &mut notes);
        let source = open(&self.source)?;
        let target = self.pairing.as_ref().and_then(|pairing| pairing.target.as_ref()).map(&mut open);
        let links = self.pairing.as_ref().map(|pairing| open(&pairing.links));
        Ok(Reader { corpus: self.clone(), source, others: [target.transpose()?, links.transpose()?], notes })
    }

    /// Holds in memory any input that is a pipe, so that the corpus can be opened more than once.
    fn keep_pipes(&self) -> Result<()> {
        let paired = self.pairing.iter().flat_map(|pairing| pairing.target.iter().chain([&pairing.links]));
        let mut pipes = paired.chain([&self.source]).filter(|source| !source.is_on_disk());
        pipes.try_for_each(|source| source.read(self.encoding).map(drop))
    }
}

struct Reader {
    corpus: Corpus,
    source: Lines,
    /// The translations and the links.
    others: [Option<Lines>; 2],
    /// What a user should know about how the files were read.
    notes: Vec<String>,
}

impl Reader {
    /// `None` once every file has ended.
    fn next_batch(&mut self) -> Result<Option<Batch>> {
        let first = self.source.count;
        let source = self.source.block()?;
        let wanted = self.source.count - first;
        let mut others = [None, None];
        for (lines, block) in self.others.iter_mut().zip(&mut others) {
            let Some(lines) = lines else { continue };
            // At the corpus's end, asking for one more line shows whether this file goes on.
            *block = Some(lines.take(wanted.max(1))?);
            if lines.count != self.source.count {
                return Err(unequal(lines, &self.source));
            }
        }
        let [target, links] = others;
        Ok((wanted > 0).then(|| Batch { corpus: self.corpus.clone(), first, source, target, links }))
    }
}

fn unequal(one: &Lines, other: &Lines) -> Error {
    let (short, long) = if one.count < other.count { (one, other) } else { (other, one) };
    let cause = format!("this line has no partner, since {} ends after line {}", short.name, short.count);
    Error::input(cause, "Give each file one line for each sentence, empty ones too.")
        .in_file(&long.name)
        .at_line(short.count + 1)
}
