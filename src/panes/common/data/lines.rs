//! Telling lines of symbols from a table, and reading the former.

use super::super::parameters::{COLUMNS, GROUP, OBSERVATIONS, TIME, TOKENS};
use super::{Data, Form, Origin, Request};
use crate::error::{Error, Result, quoted};
use crate::formats::sequences::{Alphabet, Sequences, is_fasta};
use crate::formats::table::{Content, Header, Table};
use crate::formats::{Text, Tokens, number};
use crate::models::em::{Observations, Points, Values};
use foldhash::HashSet;

const HEAD_BYTES: usize = 1 << 16;

/// The start of a text, cut at the end of a line if it has several.
pub fn head(text: &str) -> &str {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    if head.len() == text.len() { head } else { head.rsplit_once('\n').map_or(head, |(lines, _)| lines) }
}

fn filled(head: &str) -> impl Iterator<Item = &str> + Clone {
    head.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "))
}

fn items(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '\t', ',', ';', '[', ']']).filter(|item| !item.is_empty())
}

impl Request<'_> {
    fn tokens(&self) -> Option<Tokens> {
        Tokens::named(self.settings.text(&TOKENS)).or(self.want.tokens)
    }

    fn knows(&self, symbol: &str) -> bool {
        self.want.symbols.iter().any(|known| known == symbol) || self.reading.missing.is_symbol(symbol)
    }

    /// What the data holds, and whether it is a table.
    pub(super) fn judge(&self, text: &Text) -> (Form, bool) {
        let head = head(&text.content);
        let asked = [&COLUMNS, &GROUP].into_iter().any(|parameter| self.settings.is_set(parameter))
            || !["auto", "none"].contains(&self.settings.text(&TIME))
            || matches!(self.reading.header, Header::Line(_));
        let split = self.tokens().is_some_and(|tokens| tokens != Tokens::Whitespace);
        if is_fasta(head) || split && !asked && matches!(self.want.form, Form::Any | Form::Symbols) {
            return (if self.want.form == Form::Any { Form::Symbols } else { self.want.form }, false);
        }
        let one_line = filled(text.content.as_str()).nth(1).is_none();
        let probe = || Table::read(Text::new("", head).into(), &self.reading).ok();
        let is_decimal = |item: &str| number::decimal(item).is_some() && item.contains(['.', 'e', 'E']);
        let is_numeric = |item: &str| number::decimal(item).is_some() || self.reading.missing.is_number(item);
        let all_numbers = || filled(head).flat_map(items).take(2000).all(is_numeric);
        let form = match self.want.form {
            Form::Any if all_numbers() && filled(head).flat_map(items).take(2000).any(is_decimal) => {
                Form::Points
            }
            Form::Any
                if (asked || !one_line) && probe().is_some_and(|table| self.has_measurements(&table)) =>
            {
                Form::Points
            }
            Form::Any => Form::Symbols,
            form => form,
        };
        let is_table = match form {
            _ if asked => true,
            Form::Symbols => !one_line && probe().is_some_and(|table| self.has_symbol_column(&table, head)),
            _ if !self.want.ordered && !one_line
                || self.want.dimension.is_some_and(|columns| columns > 1) =>
            {
                true
            }
            _ if one_line => {
                filled(head).next().is_some() && !all_numbers() && !self.settings.is_set(&OBSERVATIONS)
            }
            // Series of different lengths, each on a line, cannot be a table. One short row can be a fault in one.
            _ => {
                let widths: HashSet<usize> =
                    filled(head).take(50).map(|line| line.split_whitespace().count()).collect();
                let is_series = self.settings.is_set(&OBSERVATIONS)
                    || widths.len() > 1 && (form == Form::Counts || self.want.dimension.is_some());
                !(is_series
                    && !head.contains(['\t', ',', ';'])
                    && all_numbers()
                    && (widths.len() > 1 || self.want.dimension.is_some() || form == Form::Counts))
            }
        };
        (form, is_table)
    }

    fn has_measurements(&self, table: &Table) -> bool {
        let counts = self.choose(table, Form::Points).is_ok_and(|choice| {
            let is_numeric = |&column: &usize| table.columns[column].content == Content::Numbers;
            let has_words = table.columns.iter().any(|column| column.content == Content::Words);
            choice.used.iter().all(is_numeric) && !(choice.only_labels && has_words)
        });
        let fractional = table.columns.iter().any(|column| column.fractional);
        // A stray word must be refused as one, not make the numbers into symbols.
        let strays = || {
            table.columns.iter().any(|column| column.content == Content::Numbers)
                && !self.settings.is_set(&COLUMNS)
                && self.choose(table, Form::Points).is_err()
        };
        (table.has_header || fractional) && (counts || strays())
    }

    fn has_symbol_column(&self, table: &Table, head: &str) -> bool {
        let modelled = !self.want.symbols.is_empty();
        let first_line = filled(head).next().unwrap_or("");
        if modelled
            && (first_line.split_whitespace().all(|symbol| self.knows(symbol))
                || items(first_line).all(|symbol| self.knows(symbol)))
        {
            return false;
        }
        if table.has_header && self.want.columns.iter().any(|name| matches!(table.named(name), Ok(Some(_)))) {
            return true;
        }
        let regular = table.texts(0).all(|cell| cell.is_ok());
        let has_values =
            table.columns.iter().any(|column| matches!(column.content, Content::Numbers | Content::Dates));
        let punctuated = table.is_delimited()
            && !first_line.contains(" , ")
            && (table.has_header || !first_line.contains('\t'));
        if punctuated && (regular || table.has_header) {
            return true;
        }
        if !table.has_header
            || !regular
            || table.columns.iter().any(|column| self.knows(&column.name) && column.named)
        {
            return false;
        }
        // A word above a column of others is its heading only if it stands out from them.
        let stands_out = |column: usize| {
            let cells: HashSet<_> = (0..table.rows()).map(|row| table.cell(row, column)).collect();
            let few = if modelled {
                cells.iter().all(|cell| self.knows(cell))
            } else {
                cells.len() * 3 <= table.rows()
            };
            few && table.columns[column].name.chars().count() > 1
        };
        let heads_numbers = has_values
            && (table.columns.len() == 1
                || table.columns.iter().all(|column| number::decimal(&column.name).is_none()));
        heads_numbers || (modelled || table.columns.len() == 1) && (0..table.columns.len()).any(stands_out)
    }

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
        let letters: HashSet<char> = symbols.iter().flat_map(|symbol| symbol.chars()).collect();
        let run_together = if self.want.symbols.is_empty() {
            let length = symbols.iter().map(|symbol| symbol.chars().count()).sum::<usize>() / symbols.len();
            let varied =
                2 * alphabet.symbols().len() > lines.ids.len() || !letters.iter().all(char::is_ascii_digit);
            lines.ends.len() == 1
                && (lines.is_upright() || lines.ids.len() == 1)
                && varied
                && (letters.len() <= 4 && length >= 4 || length >= 20 || lines.ids.len() == 1 && length > 1)
        } else {
            let spelled = |letter: char| self.knows(letter.encode_utf8(&mut [0; 4]));
            // Among known symbols, one such as 13 is more likely a slip.
            longest.chars().count() > 1
                && longest.chars().all(spelled)
                && (lines.is_upright() || !symbols.iter().any(|symbol| alphabet.knows(symbol)))
                && 2 * symbols.iter().filter(|symbol| alphabet.knows(symbol)).count() <= symbols.len()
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
