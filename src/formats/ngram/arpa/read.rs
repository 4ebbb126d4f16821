//! Reads ARPA as KenLM, SRILM, IRSTLM and the CMU toolkit write it, a few megabytes at a time.

use super::entry::{Part, known_word};
use super::header::Header;
use crate::cancel::Progress;
use crate::error::{Error, Result, counted, quoted};
use crate::formats::ngram::fields::pieces;
use crate::formats::ngram::{Splitter, Units};
use crate::formats::not_text;
use crate::limits::{Limit, room_for};
use crate::models::ngram::{END, Entries, Lexicon, Listed, TOKENS, UNKNOWN};
use rayon::prelude::*;
use std::io::Read;

const LINE_BYTES: Limit = Limit { name: "bytes in one line of an ARPA file", most: 16 << 20 };
const BLOCK: u64 = 2 << 20;
/// Bytes in one task.
const PIECE: usize = 1 << 16;
/// What KenLM gives an unknown word when the model has no `<unk>`.
const MISSING_UNKNOWN: f64 = -100.0;

/// An ARPA file's model, and the splitter that turns text into its tokens.
pub struct Arpa {
    pub model: Listed,
    pub splitter: Splitter,
    /// Whether the file says how text is split.
    pub names_units: bool,
    pub notes: Vec<String>,
}

/// An error has its line, but not yet its file.
pub fn read(input: &mut dyn Read, progress: Progress) -> Result<Arpa> {
    let (mut reader, mut buffer) = (Reader::default(), Vec::new());
    while reader.stage != Stage::Ended {
        progress(reader.share())?;
        let read = input.take(BLOCK).read_to_end(&mut buffer);
        let whole = memchr::memrchr(b'\n', &buffer).map_or(0, |last| last + 1);
        reader.take(&buffer[..whole])?;
        buffer.drain(..whole);
        let next_line = |error: Error| error.at_line(reader.line + 1);
        LINE_BYTES.check(buffer.len()).map_err(next_line)?;
        if read.map_err(|error| next_line(error.into()))? == 0 {
            // Only the closing mark may lack its end of line; anything else was cut short.
            if buffer.trim_ascii().eq_ignore_ascii_case(b"\\end\\") || reader.stage == Stage::Preamble {
                reader.take(&buffer)?;
            } else if !buffer.is_empty() {
                reader.line += 1;
            }
            break;
        }
    }
    reader.finish()
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Preamble,
    Sizes,
    Grams,
    Ended,
}

#[derive(Default)]
struct Section {
    entries: Entries,
    heading_line: usize,
    /// For each blank line, the number of n-grams before it.
    blanks: Vec<usize>,
}

impl Section {
    fn len(&self) -> usize {
        self.entries.probabilities.len()
    }

    fn line_of(&self, index: usize) -> usize {
        self.heading_line + 1 + index + self.blanks.partition_point(|&before| before <= index)
    }
}

#[derive(Default)]
struct Reader {
    stage: Stage,
    /// The last line taken.
    line: usize,
    header: Header,
    vocabulary: Lexicon,
    sections: Vec<Section>,
    /// Kept from block to block, for their memory.
    parts: Vec<Part>,
}

impl Reader {
    fn share(&self) -> f64 {
        let declared: usize = self.header.sizes.iter().map(|(size, _)| size).sum();
        self.sections.iter().map(Section::len).sum::<usize>() as f64 / declared.max(1) as f64
    }

    fn take(&mut self, mut text: &[u8]) -> Result<()> {
        while !text.is_empty() && self.stage != Stage::Ended {
            let mut end = if self.stage == Stage::Grams { next_heading(text) } else { 0 };
            if end > 0 {
                self.take_grams(&text[..end])?;
            } else {
                end = memchr::memchr(b'\n', text).map_or(text.len(), |end| end + 1);
                self.line += 1;
                let line = String::from_utf8_lossy(text[..end].trim_ascii());
                self.take_line(&line).map_err(|error| error.at_line(self.line))?;
            }
            text = &text[end..];
        }
        Ok(())
    }

    fn take_line(&mut self, line: &str) -> Result<()> {
        match self.stage {
            Stage::Preamble if line.eq_ignore_ascii_case("\\data\\") => self.stage = Stage::Sizes,
            Stage::Preamble => self.header.preamble(line)?,
            _ if line.is_empty() => {}
            Stage::Sizes if !line.starts_with('\\') || self.header.sizes.is_empty() => {
                self.header.declare(line, self.line)?;
            }
            _ => self.take_heading(line)?,
        }
        Ok(())
    }

    fn take_heading(&mut self, line: &str) -> Result<()> {
        let n = self.sections.len();
        if let Some(section) = self.sections.last()
            && let (size, declared_at) = self.header.sizes[n - 1]
            && section.len() != size
        {
            let found = counted(section.len(), &format!("{n}-gram"));
            let cause =
                format!("the section that ends here has {found}, but line {declared_at} declares {size}");
            return Err(Error::input(cause, "Restore the missing lines or correct the count."));
        }
        // SRILM leaves out the headings of empty orders at the top.
        let may_end = n > 0 && self.header.sizes[n..].iter().all(|&(size, _)| size == 0);
        let expected =
            if n < self.header.sizes.len() { format!("\\{}-grams:", n + 1) } else { "\\end\\".into() };
        if may_end && line.eq_ignore_ascii_case("\\end\\") {
            self.stage = Stage::Ended;
        } else if line.eq_ignore_ascii_case(&expected) {
            self.stage = Stage::Grams;
            self.sections.push(Section { heading_line: self.line, ..Section::default() });
        } else {
            let cause = format!("{} stands where {expected} should", quoted(line));
            return Err(Error::input(cause, "Give one section for each order that \\data\\ declares."));
        }
        Ok(())
    }

    fn take_grams(&mut self, text: &[u8]) -> Result<()> {
        let (n, vocabulary) = (self.sections.len(), &mut self.vocabulary);
        let has_backoffs = n < self.header.sizes.len();
        let pieces = pieces(text, if n == 1 { text.len() } else { PIECE });
        self.parts.resize_with(self.parts.len().max(pieces.len()), Part::default);
        let results: Vec<Result<()>> = if n == 1 {
            vec![self.parts[0].read(text, n, true, |word| match str::from_utf8(&text[word]) {
                Ok("<UNK>") => Ok(UNKNOWN),
                Ok(word) => Ok(vocabulary.add(word)),
                Err(_) => Err(not_text("UTF-8")),
            })]
        } else {
            let read = |(part, piece): (&mut Part, _)| {
                let text: &[u8] = &text[piece];
                part.read(text, n, has_backoffs, |word| known_word(vocabulary, text, word))
            };
            self.parts.par_iter_mut().zip(pieces).map(read).collect()
        };
        let section = &mut self.sections[n - 1];
        let (mut before, mut entries) = (section.len(), Vec::new());
        for (part, result) in self.parts.iter().zip(results) {
            result.map_err(|error| Error { line: error.line.map(|line| self.line + line), ..error })?;
            section.blanks.extend(part.blanks.iter().map(|grams| before + grams));
            before += part.entries.probabilities.len();
            entries.push(&part.entries);
            self.line += part.lines;
        }
        TOKENS.check(before)?;
        section.entries.append(&entries)
    }

    fn finish(mut self) -> Result<Arpa> {
        self.check_ended()?;
        let mut notes = Vec::new();
        let unigrams = self.unigrams(&mut notes)?;
        self.sections[0].entries = unigrams;
        // A unigram model is saved with an empty section of bigrams.
        if self.header.order == Some(1) && self.sections[1..].iter().all(|section| section.len() == 0) {
            self.sections.truncate(1);
        }
        room_for(self.sections.iter().map(Section::len).sum(), 2, "indexing the n-grams")?;
        let entries = self.sections.iter_mut().map(|section| std::mem::take(&mut section.entries)).collect();
        let model = Listed::new(entries).map_err(|repeat| self.repeated(&repeat.words, repeat.index))?;
        let Header { units, merges, .. } = self.header;
        let splitter = Splitter::new(units.unwrap_or(Units::Whitespace), merges, self.vocabulary);
        Ok(Arpa { model, splitter, names_units: units.is_some(), notes })
    }

    fn check_ended(&self) -> Result<()> {
        let place = match (self.stage, self.sections.last()) {
            (Stage::Ended, _) => return Ok(()),
            (Stage::Preamble, _) => {
                let remedy = "Give an ARPA file, or give a corpus to train on without --model.";
                return Err(Error::input("there is no \\data\\ line", remedy).at_line(self.line.max(1)));
            }
            (_, None) => "before its first n-gram".into(),
            (_, Some(section)) => {
                let n = self.sections.len();
                format!(
                    "after {} of its {} {n}-grams, with no \\end\\",
                    section.len(),
                    self.header.sizes[n - 1].0
                )
            }
        };
        let cause = format!("the file is truncated: it stops {place}");
        Err(Error::input(cause, "Copy or write the file again.").at_line(self.line))
    }

    /// The unigrams in the order of their words' numbers.
    fn unigrams(&self, notes: &mut Vec<String>) -> Result<Entries> {
        let (listed, len) = (&self.sections[0].entries, self.vocabulary.len());
        let mut places = vec![None; len];
        for (index, &word) in listed.words.iter().enumerate() {
            if places[word as usize].replace(index).is_some() {
                return Err(self.repeated(&[word], index));
            }
        }
        if places[END as usize].is_none() {
            let error = Error::input("the 1-grams lack </s>", "Train the model with sentence markers.");
            return Err(error.at_line(self.sections[0].heading_line));
        }
        if places[UNKNOWN as usize].is_none() {
            notes.push(format!(
                "The model has no <unk>, so an unknown word gets log10 probability {MISSING_UNKNOWN}, as in KenLM."
            ));
        }
        let column =
            |values: &[f64], missing| places.iter().map(|at| at.map_or(missing, |at| values[at])).collect();
        Ok(Entries {
            words: (0..len as u32).collect(),
            probabilities: column(&listed.probabilities, MISSING_UNKNOWN),
            backoffs: column(&listed.backoffs, 0.0),
        })
    }

    fn repeated(&self, words: &[u32], index: usize) -> Error {
        let cause = format!("{} is listed twice", quoted(&self.vocabulary.spell(words)));
        Error::input(cause, "Remove one of its lines.").at_line(self.sections[words.len() - 1].line_of(index))
    }
}

/// Where the first line that begins with a backslash starts, or the end of the text.
fn next_heading(text: &[u8]) -> usize {
    let line_start = |mark: usize| {
        let start = text[..mark].iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |last| last + 1);
        (start == 0 || text[start - 1] == b'\n').then_some(start)
    };
    memchr::memchr_iter(b'\\', text).find_map(line_start).unwrap_or(text.len())
}
