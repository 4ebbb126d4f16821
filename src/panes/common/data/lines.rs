//! Observations from lines of symbols or of numbers.

use super::judge::{filled, head};
use super::{Data, Form, Origin, Request};
use crate::error::{Error, Result, quoted};
use crate::formats::sequences::{Alphabet, Sequences, is_fasta};
use crate::formats::{Text, Tokens, number};
use crate::models::em::{Observations, Points, Values};
use foldhash::HashSet;

impl Request<'_> {
    /// A list such as `3,1,3` or `[3, 1, 3]`, which has no symbol with a comma in it.
    fn is_listed(&self, head: &str) -> bool {
        let is_list = |line: &str| line.split(',').all(|item| !item.trim().contains(' '));
        let is_symbol = self.want.symbols.iter().any(|symbol| symbol.contains([',', '[', ']']));
        head.contains(',') && !is_symbol && !head.contains(" , ") && filled(head).all(is_list)
    }

    pub(super) fn read_lines(&self, text: &Text, form: Form) -> Result<Data> {
        let tokens = self.tokens().filter(|_| form == Form::Symbols).unwrap_or_default();
        let (fasta, mut notes) = (is_fasta(&text.content), text.notes.clone());
        if fasta && form != Form::Symbols {
            return Err(Error::input(
                "FASTA holds symbols, not numbers",
                "Use an HMM with categorical emissions.",
            ));
        }
        let mut alphabet = Alphabet::new(&self.reading.missing, self.want.symbols);
        let mut lines = if !fasta && tokens == Tokens::Whitespace && self.is_listed(head(&text.content)) {
            notes.push(format!("Took the commas in {} as spaces.", text.name));
            Sequences::read(
                &Text::new(&text.name, text.content.replace([',', '[', ']'], " ")),
                tokens,
                &mut alphabet,
            )?
        } else {
            Sequences::read(text, tokens, &mut alphabet)?
        };
        notes.append(&mut lines.notes);
        if form == Form::Symbols && !fasta && self.tokens().is_none() {
            self.check_split(&alphabet, &lines)?;
        }
        let (ids, ends) = (std::mem::take(&mut lines.ids), std::mem::take(&mut lines.ends));
        let observations = Observations::new(alphabet.into_values(ids), ends)?;
        let tokens = Some(tokens).filter(|tokens| *tokens != Tokens::Whitespace && !fasta);
        let mut data =
            Data { name: text.name.clone(), observations, tokens, notes, origin: Origin::Lines(lines) };
        if form != Form::Symbols {
            data.observations =
                self.as_numbers(&data.observations, form).map_err(|error| data.locate(error))?;
        }
        Ok(data)
    }

    /// Refuses lines such as `HTTH`, which would otherwise be one symbol each.
    fn check_split(&self, alphabet: &Alphabet, lines: &Sequences) -> Result<()> {
        let symbols = &alphabet.symbols()[..alphabet.symbols().len().min(1000)];
        let Some(longest) =
            symbols.iter().filter(|symbol| !alphabet.knows(symbol)).max_by_key(|symbol| symbol.len())
        else {
            return Ok(());
        };
        let is_known = |symbol: &&String| alphabet.knows(symbol);
        let run_together = match self.want.symbols.is_empty() {
            true => {
                (lines.is_upright() || lines.ids.len() == lines.ends.len())
                    && look_like_sequences(symbols, lines.ids.len())
            }
            // Among known symbols, one such as 13 is more likely a slip.
            false => {
                longest.chars().all(|letter| self.knows(letter.encode_utf8(&mut [0; 4])))
                    && 2 * symbols.iter().filter(is_known).count() <= symbols.len()
            }
        };
        if !run_together {
            return Ok(());
        }
        let cause = format!("{} looks like several symbols with no spaces between them", quoted(longest));
        Err(Error::input(
            cause,
            "Pass --tokens chars to take each character as a symbol, or --tokens whitespace if it is one.",
        ))
    }

    fn as_numbers(&self, symbols: &Observations, form: Form) -> Result<Observations> {
        let Values::Symbols { ids, names } = symbols.values() else { return Ok(symbols.clone()) };
        let number = |(id, name): (usize, &String)| match number::typed(name) {
            Ok(number) => Ok(self.reading.missing.or_nan(number)),
            Err(_) if self.reading.missing.is_number(name) => Ok(f64::NAN),
            Err(error) => {
                Err(error.at_observation(ids.iter().position(|&other| other as usize == id).unwrap_or(0)))
            }
        };
        let numbers = names.iter().enumerate().map(number).collect::<Result<Vec<_>>>()?;
        let series: Vec<f64> =
            ids.iter().map(|&id| numbers.get(id as usize).copied().unwrap_or(f64::NAN)).collect();
        let values = if form == Form::Counts {
            Values::counts(&series)?
        } else {
            Values::Points(Points::unnamed(vec![series]))
        };
        Observations::new(values, symbols.sequences().map(|range| range.end).collect())
    }
}

/// Whether the distinct words of `count` lines are long for the letters that they use.
fn look_like_sequences(words: &[String], count: usize) -> bool {
    let letters: HashSet<char> = words.iter().flat_map(|word| word.chars()).collect();
    let length = words.iter().map(|word| word.chars().count()).sum::<usize>().div_ceil(words.len());
    // Repeated numbers, such as 1000 and 2000, are categories.
    let are_codes = 2 * words.len() <= count && letters.iter().all(char::is_ascii_digit);
    !are_codes
        && (letters.len() <= 2 && length >= 3
            || letters.len() <= 4 && length >= 4
            || length >= 20
            || count == 1 && length > 1)
}
