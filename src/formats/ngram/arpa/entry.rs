//! One n-gram's line: its log₁₀ probability, its words, and perhaps its log₁₀ back-off weight.

use crate::error::{Error, Result, counted, quoted};
use crate::formats::ngram::fields::Fields;
use crate::models::ngram::{Entries, Lexicon, UNKNOWN};
use std::ops::Range;

/// IRSTLM's rounding can put a log probability this far above 0.
const ROUNDING: f64 = 1e-4;
/// ARPA writes 99 or so for an infinite logarithm, and nothing larger.
const LARGEST_BACKOFF: f64 = 100.0;

/// Some lines of one section.
#[derive(Default)]
pub struct Part {
    pub entries: Entries,
    pub lines: usize,
    /// For each blank line, the number of n-grams before it.
    pub blanks: Vec<usize>,
}

impl Part {
    /// Reads the lines of `text` in place of those it held. An error's line counts from the first of them.
    #[inline]
    pub fn read(
        &mut self,
        text: &[u8],
        n: usize,
        has_backoffs: bool,
        mut id: impl FnMut(Range<usize>) -> Result<u32>,
    ) -> Result<()> {
        let Self { entries: Entries { words, probabilities, backoffs }, lines, blanks } = self;
        words.clear();
        probabilities.clear();
        backoffs.clear();
        blanks.clear();
        *lines = 0;
        let mut fields = Fields::new(text);
        let mut line = |fields: &mut Fields| -> Result<()> {
            if !fields.reach_field() {
                blanks.push(probabilities.len());
                return Ok(());
            }
            probabilities.push(logarithm(fields, ROUNDING, "probability")?.min(0.0));
            for _ in 0..n {
                words.push(id(fields.field().ok_or_else(|| misshapen("few", n))?)?);
            }
            let mut backoff = 0.0;
            if fields.reach_field() {
                backoff = logarithm(fields, LARGEST_BACKOFF, "back-off weight")?;
                if fields.reach_field() {
                    return Err(misshapen("many", n));
                }
            }
            if has_backoffs {
                backoffs.push(backoff);
            }
            Ok(())
        };
        while !fields.is_done() {
            *lines += 1;
            line(&mut fields).map_err(|error| error.at_line(*lines))?;
        }
        Ok(())
    }
}

#[inline(always)]
fn logarithm(fields: &mut Fields, most: f64, what: &str) -> Result<f64> {
    match fast_float2::parse_partial::<f64, _>(&fields.text[fields.at..]) {
        Ok((number, len)) if number <= most && fields.is_gap(fields.at + len) => {
            fields.at += len;
            Ok(number)
        }
        _ => Err(not_a_logarithm(fields, what)),
    }
}

#[cold]
fn not_a_logarithm(fields: &mut Fields, what: &str) -> Error {
    let field = String::from_utf8_lossy(&fields.text[fields.field().unwrap_or_default()]);
    Error::input(
        format!("{} is not the log10 of a {what}", quoted(&field)),
        "Write a number such as -1.25, and check that the line has as many words as its section says.",
    )
}

#[cold]
fn misshapen(amount: &str, n: usize) -> Error {
    let remedy = format!("Give a log10 probability, {} and perhaps a back-off weight.", counted(n, "word"));
    Error::input(format!("this {n}-gram has too {amount} fields"), remedy)
}

/// The number of a word in a longer n-gram.
#[inline(always)]
pub fn known_word(vocabulary: &Lexicon, text: &[u8], word: Range<usize>) -> Result<u32> {
    vocabulary.id_within(text, word.clone()).map_or_else(|| unlisted(&text[word]), Ok)
}

#[cold]
fn unlisted(word: &[u8]) -> Result<u32> {
    if word == b"<UNK>" {
        return Ok(UNKNOWN);
    }
    Err(Error::input(
        format!("the word {} is not among the 1-grams", quoted(&String::from_utf8_lossy(word))),
        "List it there, and check that the line has as many words as its section says.",
    ))
}
