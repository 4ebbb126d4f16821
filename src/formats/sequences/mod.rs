//! Sequences of symbols: one on each line of text, or one in each record of a FASTA file.

mod alphabet;
mod fasta;

pub use alphabet::Alphabet;
pub use fasta::is_fasta;

use super::{Text, Tokens};
use crate::error::{Result, counted};
use crate::limits;
use crate::models::em::MISSING;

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
        let (mut comments, mut upright) = (0, true);
        for (index, line) in text.content.lines().enumerate() {
            let before = read.ids.len();
            if before == 0 && is_remark(line) && !alphabet.knows("#") {
                comments += 1;
                continue;
            }
            if !line.starts_with("```") {
                alphabet.add_line(line, tokens, &mut read.ids);
            }
            if read.ids.len() == before {
                continue;
            }
            limits::OBSERVATIONS.check(read.ids.len())?;
            upright &= read.ids.len() == before + 1;
            read.ends.push(read.ids.len());
            read.lines.push(index + 1);
        }
        if comments > 0 {
            read.notes.push(format!(
                "{} at the top of {} left out.",
                counted(comments, "comment"),
                text.name
            ));
        }
        if upright && read.ids.len() > 1 {
            read.stand_upright(&text.name);
        }
        Ok(read)
    }

    fn reserve(&mut self, symbols: usize) -> Result<()> {
        let symbols = symbols.min(limits::OBSERVATIONS.most) + 1;
        limits::room_for(symbols / 2, 1, "its symbols")?;
        self.ids.reserve(symbols);
        Ok(())
    }

    fn stand_upright(&mut self, name: &str) {
        let first = self.lines[0];
        let length = self.lines[self.lines.len() - 1] + 1 - first;
        if length > self.ids.len() {
            let empty = counted(length - self.ids.len(), "empty line");
            self.notes.push(format!("{empty} of {name} inside the series taken as missing steps."));
            let mut ids = vec![MISSING; length];
            self.lines.iter().zip(&self.ids).for_each(|(line, &id)| ids[line - first] = id);
            self.ids = ids;
        }
        (self.ends, self.lines, self.upright) = (vec![length], vec![first], true);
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
