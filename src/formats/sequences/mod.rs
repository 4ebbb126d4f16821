//! Sequences of symbols: one on each line of text, or one in each record of a FASTA file.

mod alphabet;
mod fasta;

pub use alphabet::Alphabet;
pub use fasta::is_fasta;

use super::{Text, Tokens};
use crate::error::{Result, counted};
use crate::limits;
use crate::models::em::MISSING;

/// A line with more bytes than this is a whole sequence.
const LONGEST_STEP: usize = 1 << 12;

#[derive(Debug, Default)]
pub struct Sequences {
    /// All sequences end to end. Each id is [`MISSING`] or one of the alphabet's.
    pub ids: Vec<u32>,
    pub ends: Vec<usize>,
    /// The FASTA records' names.
    pub names: Vec<String>,
    pub notes: Vec<String>,
    /// The line, from 1, on which each sequence starts.
    lines: Vec<usize>,
    /// Whether the file is one sequence with a step on each line.
    upright: bool,
}

impl Sequences {
    /// A line is a sequence, but a file with one symbol on every line is one sequence.
    pub fn read(text: &Text, tokens: Tokens, alphabet: &mut Alphabet) -> Result<Self> {
        let mut read = Self::default();
        if is_fasta(&text.content) {
            fasta::read(&text.content, alphabet, &mut read)?;
            return Ok(read);
        }
        read.reserve(text.content.len() / if tokens == Tokens::Chars { 1 } else { 2 })?;
        let is_above =
            |line: &str| line.trim().is_empty() || is_fence(line) || is_remark(line) && !alphabet.knows("#");
        let above = numbered_lines(&text.content).take_while(|(_, line)| is_above(line));
        let (skipped, comments) = above
            .fold((0, 0), |(_, comments), (number, line)| (number, comments + usize::from(is_remark(line))));
        if comments > 0 {
            read.notes.push(format!(
                "Left out {} at the top of {}.",
                counted(comments, "comment"),
                text.name
            ));
        }
        let lines = || numbered_lines(&text.content).skip(skipped).filter(|(_, line)| !is_fence(line));
        if read.read_upright(lines(), tokens, alphabet, &text.name)? {
            return Ok(read);
        }
        read.ids.clear();
        limits::room_for(text.line_at(usize::MAX), 4, "its sequences")?;
        for (number, line) in lines() {
            let before = read.ids.len();
            alphabet.add_line(line, tokens, &mut read.ids);
            limits::OBSERVATIONS.check(read.ids.len())?;
            if read.ids.len() > before {
                read.ends.push(read.ids.len());
                read.lines.push(number);
            }
        }
        Ok(read)
    }

    /// Reads a step from each line, and gives up at the first line that has several.
    fn read_upright<'a>(
        &mut self,
        lines: impl Iterator<Item = (usize, &'a str)>,
        tokens: Tokens,
        alphabet: &mut Alphabet,
        name: &str,
    ) -> Result<bool> {
        let (mut first, mut filled, mut length) = (None, 0, 0);
        for (number, line) in lines {
            let before = self.ids.len();
            if line.len() > LONGEST_STEP {
                return Ok(false);
            }
            alphabet.add_line(line, tokens, &mut self.ids);
            match self.ids.len() - before {
                0 => self.ids.push(MISSING),
                1 => (filled, length) = (filled + 1, before + 1),
                _ => return Ok(false),
            }
            first.get_or_insert(number);
            limits::OBSERVATIONS.check(length)?;
        }
        self.ids.truncate(length);
        self.notes.extend(super::table::note_on_empty_lines(length - filled, name));
        (self.ends, self.lines, self.upright) = (vec![length], first.into_iter().collect(), true);
        Ok(true)
    }

    fn reserve(&mut self, symbols: usize) -> Result<()> {
        let symbols = symbols.min(limits::OBSERVATIONS.most) + 1;
        limits::room_for(symbols / 2, 1, "its symbols")?;
        self.ids.reserve(symbols);
        Ok(())
    }

    pub fn is_upright(&self) -> bool {
        self.upright
    }

    /// The line that holds a position, from 0, of a sequence. For FASTA it is the record's first line.
    pub fn line(&self, sequence: usize, position: usize) -> Option<usize> {
        Some(self.lines.get(sequence)? + if self.upright { position } else { 0 })
    }
}

/// `# ` and then words, which a sequence of the marks `#` and `.` never has.
fn is_remark(line: &str) -> bool {
    line.strip_prefix("# ").is_some_and(|rest| rest.split_whitespace().any(|word| word.chars().count() > 1))
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```")
}

/// Each line with its number from 1. This is several times as fast as `str::lines` where lines are short.
fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    (1..).zip(ends.scan(0, |start, end| Some(text[std::mem::replace(start, end + 1)..end].trim_ascii_end())))
}
