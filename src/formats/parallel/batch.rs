//! Splits a batch's lines into tokens and links. Batches are independent, so each may have a thread.

use super::Corpus;
use super::lines::Block;
use crate::error::{Error, Result, counted, quoted};
use crate::formats::Tokens;
use crate::models::span::Alignment;
use std::ops::Range;

/// Parts the two sides of a line in fast_align's input.
const DIVIDER: &str = "|||";

/// One line, exactly as it came, and its tokens.
#[derive(Default)]
pub struct Side<'a> {
    pub text: &'a str,
    /// Slices of `text`.
    pub tokens: Vec<&'a str>,
}

impl<'a> Side<'a> {
    pub fn new(text: &'a str, tokens: Tokens) -> Self {
        let mut side = Self::default();
        side.fill(text, tokens, false);
        side
    }

    fn fill(&mut self, text: &'a str, tokens: Tokens, aligned: bool) {
        self.text = text;
        self.tokens.clear();
        // To fast_align a no-break space is part of a token, and its links count accordingly.
        if tokens == Tokens::Whitespace && (aligned || has_only_ascii_spaces(text)) {
            each_word(text, |token| self.tokens.push(token));
        } else {
            tokens.each_slice(text, |token| self.tokens.push(token));
        }
    }

    /// Where a run of at least one token stands in the text.
    pub fn bytes(&self, run: &Range<usize>) -> Range<usize> {
        let offset = |token: &str| token.as_ptr().addr() - self.text.as_ptr().addr();
        let last = self.tokens[run.end - 1];
        offset(self.tokens[run.start])..offset(last) + last.len()
    }

    pub fn phrase(&self, run: &Range<usize>) -> &'a str {
        &self.text[self.bytes(run)]
    }
}

#[derive(Default)]
pub struct Sentence<'a> {
    /// The line's place in the corpus, from 0.
    pub index: usize,
    pub source: Side<'a>,
    /// The characters that end the line. The last line may have none.
    pub ending: &'a str,
    pub target: Option<(Side<'a>, Alignment)>,
}

pub struct Batch {
    pub(super) corpus: Corpus,
    pub(super) first: usize,
    pub(super) source: Block,
    pub(super) target: Option<Block>,
    pub(super) links: Option<Block>,
}

impl Batch {
    /// Visits every line, empty ones too.
    pub fn each(&self, mut visit: impl FnMut(&Sentence) -> Result<()>) -> Result<()> {
        let (corpus, pairing) = (&self.corpus, self.corpus.pairing.as_ref());
        let target_file = pairing.and_then(|pairing| pairing.target.as_ref());
        let targets =
            self.target.as_ref().zip(target_file).map(|(block, file)| block.lines(&file.name, self.first));
        let links =
            self.links.as_ref().zip(pairing).map(|(block, files)| block.lines(&files.links.name, self.first));
        let (mut targets, mut links) = (targets.transpose()?, links.transpose()?);
        let mut sentence = Sentence::default();
        for (index, (text, ending)) in (self.first..).zip(self.source.lines(&corpus.source.name, self.first)?)
        {
            (sentence.index, sentence.ending) = (index, ending);
            if let Some((pairing, (links, _))) = pairing.zip(links.as_mut().and_then(Iterator::next)) {
                let (source, target) = match targets.as_mut().and_then(Iterator::next) {
                    Some((target, _)) => (text, target),
                    None => {
                        sides(text).map_err(|error| error.in_file(&corpus.source.name).at_line(index + 1))?
                    }
                };
                let (side, alignment) = sentence.target.get_or_insert_default();
                sentence.source.fill(source, corpus.tokens, true);
                side.fill(target, pairing.tokens, true);
                read_links(links, [sentence.source.tokens.len(), side.tokens.len()], alignment)
                    .map_err(|error| error.in_file(&pairing.links.name).at_line(index + 1))?;
            } else {
                sentence.source.fill(text, corpus.tokens, false);
            }
            visit(&sentence)?;
        }
        Ok(())
    }
}

/// Every other kind of white space starts with one of these bytes.
fn has_only_ascii_spaces(text: &str) -> bool {
    !text
        .bytes()
        .fold(false, |any, byte| any | (byte == 0x0b) | (byte == 0xc2) | (byte.wrapping_sub(0xe1) < 3))
}

/// As `split_ascii_whitespace`, but it finds the words' edges 64 bytes at a time,
/// where a loop over bytes would mispredict the end of every word.
fn each_word<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let (mut start, mut carry) = (0, 0);
    for first in (0..=text.len()).step_by(64) {
        let (chunk, mut bytes) = (&text.as_bytes()[first..text.len().min(first + 64)], [b' '; 64]);
        bytes[..chunk.len()].copy_from_slice(chunk);
        let flags =
            bytes.map(|byte| u8::from(!((byte == b' ') | (byte.wrapping_sub(b'\t') < 5) & (byte != 0x0b))));
        // The product gathers the lowest bits of eight bytes into its top byte.
        let gather = |flags: &[u8; 8]| u64::from_le_bytes(*flags).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let inside = flags.as_chunks().0.iter().rev().fold(0, |bits, flags| bits << 8 | gather(flags));
        let before = inside << 1 | carry;
        let (mut starts, mut ends) = (inside & !before, before & !inside);
        let next = |bits: &mut u64| {
            let place = first + bits.trailing_zeros() as usize;
            *bits &= bits.wrapping_sub(1);
            place
        };
        if carry == 1 && ends != 0 {
            visit(&text[start..next(&mut ends)]);
        }
        while ends != 0 {
            visit(&text[next(&mut starts)..next(&mut ends)]);
        }
        if starts != 0 {
            start = next(&mut starts);
        }
        carry = inside >> 63;
    }
}

fn sides(line: &str) -> Result<(&str, &str)> {
    let parted =
        line.split_once(DIVIDER).map(|(source, target)| (source.trim_ascii_end(), target.trim_ascii_start()));
    parted.or(line.trim().is_empty().then_some((line, ""))).ok_or_else(|| {
        let remedy =
            format!("Give the translations with --pair, or write each line as source {DIVIDER} target.");
        Error::usage("there are alignments, but this line has no translation", remedy)
    })
}

fn link(text: &str) -> Option<[usize; 2]> {
    let (source, target) = text.split_at(text.bytes().position(|byte| byte == b'-')?);
    Some([source.parse().ok()?, target[1..].parse().ok()?])
}

/// Whether a file's first lines are word alignments.
pub fn looks_like_links(head: &str) -> bool {
    let mut words = head.split_ascii_whitespace().take(8).peekable();
    words.peek().is_some() && words.all(|word| link(word).is_some())
}

fn read_links(line: &str, lengths: [usize; 2], alignment: &mut Alignment) -> Result<()> {
    alignment.reset(lengths[0], lengths[1]);
    for word in line.split_ascii_whitespace() {
        let offsets = link(word).ok_or_else(|| {
            let remedy = "Write each link as source-target, counted from 0, such as 0-0 1-2.";
            Error::input(format!("{} is not a link", quoted(word)), remedy)
        })?;
        if let Some(side) = (0..2).find(|&side| offsets[side] >= lengths[side]) {
            let (name, tokens) = (["source", "target"][side], counted(lengths[side], "token"));
            return Err(Error::input(
                format!("the link {word} is out of range, since the {name} sentence has {tokens}"),
                "Check that links count from 0, source first, and that --tokens and --pair-tokens split \
                 the text as the aligner did.",
            ));
        }
        alignment.link(offsets[0], offsets[1]);
    }
    Ok(())
}
