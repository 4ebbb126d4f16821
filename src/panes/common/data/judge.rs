//! Judging from a text's first lines whether it is a table, and whether it holds symbols or numbers.

use super::super::parameters::{COLUMNS, GROUP, OBSERVATIONS, TIME, TOKENS};
use super::{Form, Request};
use crate::formats::sequences::is_fasta;
use crate::formats::table::{Content, Header, Table};
use crate::formats::{Text, Tokens, number};
use foldhash::HashSet;

const HEAD_BYTES: usize = 1 << 16;
const JUDGED_ITEMS: usize = 2_000;

/// The start of a text, cut at the end of a line if it has several.
pub fn head(text: &str) -> &str {
    let head = &text[..text.floor_char_boundary(HEAD_BYTES)];
    if head.len() == text.len() { head } else { head.rsplit_once('\n').map_or(head, |(lines, _)| lines) }
}

/// The lines that are neither empty nor comments.
pub fn filled(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "))
}

fn items(line: &str) -> impl Iterator<Item = &str> + Clone {
    line.split([' ', '\t', ',', ';', '[', ']']).filter(|item| !item.is_empty())
}

impl Request<'_> {
    pub(super) fn tokens(&self) -> Option<Tokens> {
        Tokens::named(self.settings.text(&TOKENS)).or(self.want.tokens)
    }

    pub(super) fn knows(&self, symbol: &str) -> bool {
        self.want.symbols.iter().any(|known| known == symbol) || self.reading.missing.is_symbol(symbol)
    }

    /// What the text holds, and whether it is a table.
    pub(super) fn judge(&self, text: &str) -> (Form, bool) {
        let (head, wanted) = (head(text), self.want.form);
        let names_a_column = self.settings.is_set(&COLUMNS)
            || self.settings.is_set(&GROUP)
            || !["auto", "none"].contains(&self.settings.text(&TIME));
        let is_told = names_a_column || matches!(self.reading.header, Header::Line(_));
        let is_split = self.tokens().is_some_and(|tokens| tokens != Tokens::Whitespace);
        if is_fasta(head) || is_split && !is_told && matches!(wanted, Form::Any | Form::Symbols) {
            return (if wanted == Form::Any { Form::Symbols } else { wanted }, false);
        }
        let has_rows = is_told || filled(text).nth(1).is_some();
        let may_be_symbols = has_rows && matches!(wanted, Form::Any | Form::Symbols);
        let table =
            may_be_symbols.then(|| Table::read(Text::new("", head).into(), &self.reading).ok()).flatten();
        let has_decimals = || {
            let is_decimal = |item: &str| number::decimal(item).is_some() && item.contains(['.', 'e', 'E']);
            !is_told
                && self.numeric_share(head) > 0.75
                && filled(head).flat_map(items).take(JUDGED_ITEMS).any(is_decimal)
        };
        let form = match wanted {
            Form::Any
                if has_decimals() || table.as_ref().is_some_and(|table| self.has_measurements(table)) =>
            {
                Form::Points
            }
            Form::Any => Form::Symbols,
            form => form,
        };
        let is_table = match form {
            Form::Symbols => table.is_some_and(|table| self.has_symbol_column(&table, head)),
            _ => !self.is_series(head, form, has_rows),
        };
        (form, is_told || is_table)
    }

    fn numeric_share(&self, head: &str) -> f64 {
        let items = filled(head).flat_map(items).take(JUDGED_ITEMS);
        let is_numeric =
            |item: &&str| number::decimal(item).is_some() || self.reading.missing.is_number(item);
        items.clone().filter(is_numeric).count() as f64 / items.count().max(1) as f64
    }

    /// Whether each line is a series of numbers, and not a row.
    fn is_series(&self, head: &str, form: Form, has_rows: bool) -> bool {
        let is_typed = self.settings.is_set(&OBSERVATIONS);
        if self.want.dimension.is_some_and(|columns| columns > 1) {
            return false;
        }
        if !has_rows {
            return is_typed || self.numeric_share(head) > 0.5;
        }
        let widths: HashSet<usize> = filled(head).map(|line| line.split_whitespace().count()).collect();
        let (is_single, is_ragged) =
            (form == Form::Counts || self.want.dimension.is_some(), widths.len() > 1);
        // A ragged file may be a table with a fault, unless only one number at a time is wanted.
        let fits = if is_typed { is_single || is_ragged } else { is_single && is_ragged };
        fits && self.want.ordered && !head.contains(['\t', ',', ';']) && self.numeric_share(head) == 1.0
    }

    fn has_measurements(&self, table: &Table) -> bool {
        let is_marked = table.has_header || table.columns.iter().any(|column| column.fractional);
        let has_words = table.columns.iter().any(|column| column.content == Content::Words);
        let is_numeric = |&column: &usize| table.columns[column].content == Content::Numbers;
        is_marked
            && match self.choose(table, Form::Points) {
                Ok(choice) => choice.used.iter().all(is_numeric) && !(choice.only_labels && has_words),
                // A stray word must be refused as one, not turn the numbers into symbols.
                Err(error) => error.line.is_some(),
            }
    }

    fn has_symbol_column(&self, table: &Table, head: &str) -> bool {
        let (has_model, first_line) = (!self.want.symbols.is_empty(), filled(head).next().unwrap_or(""));
        if has_model
            && (first_line.split_whitespace().all(|symbol| self.knows(symbol))
                || items(first_line).all(|symbol| self.knows(symbol)))
        {
            return false;
        }
        let is_regular = table.texts(0).all(|cell| cell.is_ok());
        let has_values =
            table.columns.iter().any(|column| matches!(column.content, Content::Numbers | Content::Dates));
        let is_prose = !has_values
            && (!is_regular
                || first_line.contains(", ") && first_line.split(", ").any(|clause| clause.contains(' ')));
        let is_punctuated = table.is_delimited() && !first_line.contains(" , ") && !is_prose;
        if !table.has_header {
            // Tabs also separate symbols.
            return is_punctuated && is_regular && !first_line.contains('\t');
        }
        let is_models = self.want.columns.iter().any(|name| matches!(table.named(name), Ok(Some(_))));
        is_punctuated || is_models || is_regular && self.header_stands_out(table, has_values)
    }

    /// Whether a first line of words is unlike the lines under it, and so is not one more sequence.
    fn header_stands_out(&self, table: &Table, has_values: bool) -> bool {
        let (has_model, columns) = (!self.want.symbols.is_empty(), &table.columns);
        if columns.iter().any(|column| {
            column.named && (self.knows(&column.name) || number::decimal(&column.name).is_some())
        }) {
            return false;
        }
        let heads_symbols = |column: usize| {
            let cells: HashSet<_> = (0..table.rows()).map(|row| table.cell(row, column)).collect();
            let are_symbols = match has_model {
                true => cells.iter().all(|cell| self.knows(cell)),
                false => columns.len() == 1 && cells.len() * 3 <= table.rows(),
            };
            are_symbols && columns[column].name.chars().count() > 1
        };
        has_values || (0..columns.len()).any(heads_symbols)
    }
}
