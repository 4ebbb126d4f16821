//! FASTA: a line that starts with `>` names a record, and the lines under it hold its letters.

use super::{Alphabet, Sequences};
use crate::error::{Error, Result, counted, quoted};
use crate::limits;
use crate::models::em::MISSING;

const JUDGED_LETTERS: usize = 100_000;
/// The codes that say only which of several bases it might be.
const UNCERTAIN_BASES: &[u8] = b"NRYSWKMBDHV";

fn is_comment(line: &str) -> bool {
    line.starts_with([';', '#']) || line.starts_with("```")
}

/// A lone `>` among other symbols is not a record's name.
pub fn is_fasta(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let is_symbols = |line: &str| line.split(' ').all(|symbol| symbol.len() == 1) && line.len() > 3;
    lines.next().is_some_and(|line| line.starts_with('>') && !is_symbols(line))
}

fn is_dna(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('>') && !is_comment(line));
    let letters = lines.flat_map(str::bytes).filter(u8::is_ascii_alphabetic).take(JUDGED_LETTERS);
    let letters: Vec<u8> = letters.map(|letter| letter.to_ascii_uppercase()).collect();
    let certain = letters.iter().filter(|letter| b"ACGTUN".contains(letter)).count();
    let is_code = |letter: &u8| b"ACGTUX".contains(letter) || UNCERTAIN_BASES.contains(letter);
    letters.iter().all(is_code) && certain * 4 >= letters.len() * 3
}

pub fn read(text: &str, alphabet: &mut Alphabet, read: &mut Sequences) -> Result<()> {
    read.reserve(text.len())?;
    if is_dna(text) {
        for &code in UNCERTAIN_BASES {
            if !alphabet.knows(&char::from(code).to_string()) {
                alphabet.mark_missing(code);
            }
        }
    }
    let (mut record, mut empty) = (None, 0);
    for (index, line) in text.lines().map(str::trim).enumerate().filter(|(_, line)| !is_comment(line)) {
        if let Some(name) = line.strip_prefix('>') {
            empty += usize::from(record.is_some());
            record = Some((name.split_whitespace().next().unwrap_or(""), index + 1));
            continue;
        }
        if !line.is_ascii() {
            let mark: String = line.chars().filter(|mark| !mark.is_ascii()).take(1).collect();
            let cause = format!("{} is not a letter of a FASTA sequence", quoted(&mark));
            return Err(Error::input(cause, "Remove it, or start the line with > if it is a name.")
                .at_line(index + 1));
        }
        if !line.is_empty()
            && let Some((name, first)) = record.take()
        {
            read.ends.extend((!read.ids.is_empty()).then_some(read.ids.len()));
            read.names.push(name.into());
            read.lines.push(first);
        }
        limits::OBSERVATIONS.check(read.ids.len() + line.len())?;
        // Some programs number the lines of a record, and then they also space its letters.
        let numbered = line.contains(' ') && line.contains(|mark: char| mark.is_ascii_alphabetic());
        let letters = line.bytes().filter(|byte| *byte > b' ' && !(numbered && byte.is_ascii_digit()));
        read.ids.extend(letters.map(|letter| alphabet.byte_id(letter.to_ascii_uppercase())));
    }
    read.ends.push(read.ids.len());
    empty += usize::from(record.is_some());
    if empty > 0 {
        read.notes.push(format!("Left out {} with no letters.", counted(empty, "record")));
    }
    let unknown = read.ids.iter().filter(|&&id| id == MISSING).count();
    if unknown > 0 {
        read.notes.push(format!("Took {}, such as N, as missing.", counted(unknown, "uncertain letter")));
    }
    Ok(())
}
