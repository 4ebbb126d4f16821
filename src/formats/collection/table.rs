//! A table in which each row is a document, and telling such a table from lines of prose.

use super::{Collection, Gathered, Name};
use crate::error::{Error, Result, listed};
use crate::formats::table::{Content, Header, Reading, Table};
use crate::formats::{Text, Tokens, composed};
use foldhash::HashSet;
use std::sync::Arc;

/// Headings that mark a table of texts.
const USUAL_HEADINGS: [&str; 10] = [
    "text",
    "body",
    "content",
    "abstract",
    "document",
    "sentence",
    "review",
    "comment",
    "message",
    "description",
];
/// A header is looked for in this many lines, and a column is judged by this many rows.
const HEAD_LINES: usize = 12;
const JUDGED_ROWS: usize = 200;
const MOST_WORDS_IN_HEADING: usize = 4;

/// What a user may say about a table of texts.
#[derive(Default)]
pub struct Columns<'a> {
    /// The columns that hold the text, by name or number and with commas between.
    pub text: &'a str,
    /// The column that names the documents.
    pub names: &'a str,
    /// Whether the file is lines of text, whatever it looks like.
    pub lines: bool,
}

impl Columns<'_> {
    pub(super) fn asks_for_table(&self) -> bool {
        !self.text.is_empty() || !self.names.is_empty()
    }

    fn is_heading(&self, cell: &str) -> bool {
        let folded = |name: &str| composed(name.trim().trim_matches('"').trim()).to_lowercase();
        let (cell, asked) = (folded(cell), self.text.split(',').chain([self.names]));
        let is_word = |name: &&str| name.contains(char::is_alphabetic);
        asked.filter(is_word).chain(USUAL_HEADINGS).any(|name| folded(name) == cell)
    }
}

/// A file that is not a table has a document on each line.
pub fn read(text: &Arc<Text>, columns: &Columns) -> Result<Collection> {
    if columns.lines {
        return Collection::of_lines(text.clone());
    }
    let table = |header| Table::read(text.clone(), &Reading { header, ..Reading::default() });
    let found = match find_header(&text.content, columns) {
        Some((line, 1)) if columns.names.is_empty() => return one_column(text, line),
        Some((line, _)) => table(Header::Line(line)),
        None => match table(Header::Auto) {
            Ok(found) if found.has_header && header_is_document(&found) => table(Header::None),
            found => found,
        },
    };
    match found {
        Ok(table)
            if table.is_delimited() && (columns.asks_for_table() || is_plainly_table(&table, columns)) =>
        {
            gather(&table, columns)
        }
        Err(error) if columns.asks_for_table() => Err(error),
        Ok(_) if columns.asks_for_table() => {
            let remedy =
                "Separate the cells by commas, tabs or semicolons, or leave out --columns and --names.";
            Err(Error::input("this is not a table with these columns", remedy))
        }
        doubtful => {
            let mut collection = Collection::of_lines(text.clone())?;
            if doubtful.is_ok_and(|table| table.is_delimited() && table.rows() > 2 && is_whole(&table)) {
                let name = &text.name;
                collection.notes.push(format!(
                    "Took each line of {name} as a document. If it is a table, pass --columns."
                ));
            }
            Ok(collection)
        }
    }
}

fn is_whole(table: &Table) -> bool {
    table.texts(0).all(|cell| cell.is_ok())
}

/// Whether a column holds numbers, dates or a few recurring labels, as no part of prose does.
fn has_details(table: &Table) -> bool {
    let rows = table.rows().min(JUDGED_ROWS);
    let has_labels = |column: usize| {
        let labels: HashSet<_> = (0..rows).map(|row| table.cell(row, column)).collect();
        rows >= 8 && 2 * labels.len() <= rows && labels.iter().all(|label| words_in(label) <= 2)
    };
    table.columns.iter().enumerate().any(|(index, column)| match column.content {
        Content::Words => has_labels(index),
        content => content != Content::Empty,
    })
}

fn words_in(text: &str) -> usize {
    let mut count = 0;
    Tokens::Words.each_slice(text, |_| count += 1);
    count
}

/// The line of a header that has a known heading, and its number of cells.
fn find_header(text: &str, columns: &Columns) -> Option<(usize, usize)> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines.take(HEAD_LINES).enumerate().find_map(|(index, (line, number))| {
        let cells = || line.split(['\t', ',', ';', '|']);
        let is_header = cells().all(|cell| cell.split_whitespace().count() <= MOST_WORDS_IN_HEADING)
            && cells().any(|cell| columns.is_heading(cell))
            && (index == 0 || cells().count() > 1);
        is_header.then(|| (number, cells().count()))
    })
}

/// Where no column holds numbers, the table reader takes any first row for a header.
fn header_is_document(table: &Table) -> bool {
    let (first, text) = (&table.columns[0], &table.columns[wordiest(table).0]);
    let is_identifier = first.named && first.name.contains(|c: char| c.is_ascii_digit());
    table.columns.iter().all(|column| column.content != Content::Numbers)
        && (is_identifier || words_in(&text.name) > 2)
}

/// Prose can have the same number of commas on every line, so that alone does not make a table.
fn is_plainly_table(table: &Table, columns: &Columns) -> bool {
    if table.has_header && table.columns.iter().any(|column| columns.is_heading(&column.name)) {
        return true;
    }
    let first = table.text.content.trim_start().lines().next().unwrap_or("");
    let has_tight_header = table.has_header && !first.contains(' ') && first.contains([',', ';', '|']);
    (has_details(table) || has_tight_header || first.contains('\t'))
        && wordiest(table).1 >= 2 * table.rows().min(JUDGED_ROWS)
        && is_whole(table)
}

/// The column of words that has most of them in the first rows, and how many.
fn wordiest(table: &Table) -> (usize, usize) {
    let mut counts = vec![0; table.columns.len()];
    for row in 0..table.rows().min(JUDGED_ROWS) {
        let cells = table.cells(row).zip(&mut counts).zip(&table.columns);
        cells
            .filter(|(_, column)| column.content == Content::Words)
            .for_each(|((cell, count), _)| *count += words_in(&cell));
    }
    counts.into_iter().enumerate().max_by_key(|(_, count)| *count).unwrap_or_default()
}

fn gather(table: &Table, columns: &Columns) -> Result<Collection> {
    let mut gathered = Gathered::new(table.notes.clone());
    let chosen = match (columns.text, table.named(columns.text)?) {
        ("", _) => match wordiest(table) {
            (_, 0) => {
                return Err(Error::input(
                    "no column starts with words",
                    "Choose one with --columns, or pass --lines.",
                ));
            }
            (column, _) => vec![column],
        },
        (_, Some(column)) => vec![column],
        (names, None) => names.split(',').map(|name| table.find(name)).collect::<Result<_>>()?,
    };
    if columns.text.is_empty() {
        let others = listed(table.columns.iter().map(|column| &column.name));
        gathered.notes.push(format!(
            "Read {} as a table, with the text in {}. Choose among {others} with --columns, or take whole lines with --lines.",
            table.text.name,
            table.describe(chosen[0]),
        ));
    }
    let named = (!columns.names.is_empty()).then(|| table.find(columns.names)).transpose()?;
    for ((row, first), line) in table.texts(chosen[0]).enumerate().zip(table.lines()) {
        let remedy = "Put quotes around a text that holds the separator, or take whole lines with --lines.";
        let first = first.map_err(|error| Error { remedy: remedy.into(), ..error })?;
        let text = chosen[1..].iter().fold(first, |text, &column| text + " " + table.cell(row, column));
        let name = named.map(|column| table.cell(row, column)).filter(|name| !name.is_empty());
        gathered.copy(name.map_or(Name::Line(line), |name| Name::Given(name.into())), &text)?;
    }
    gathered.finish(&table.text.name, "empty row")
}

/// A table with no separator to find: a heading, then texts that may be in quotes.
fn one_column(text: &Text, header: usize) -> Result<Collection> {
    let mut gathered = Gathered::new(text.notes.clone());
    gathered
        .notes
        .push(format!("Took line {header} of {} as a heading. To keep it, pass --lines.", text.name));
    let (mut cell, mut start) = (String::new(), header + 1);
    for (line, number) in text.content.trim_end().lines().zip(1..).skip(header) {
        cell.push_str(line);
        let is_open = cell.starts_with('"') && (line.matches('"').count() % 2 == 1) == (number == start);
        if is_open {
            cell.push('\n');
            continue;
        }
        let inside = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        gathered
            .copy(Name::Line(start), &inside.map_or(cell.clone(), |inside| inside.replace("\"\"", "\"")))?;
        (cell, start) = (String::new(), number + 1);
    }
    if !cell.is_empty() {
        return Err(Error::input("this quote is never closed", "Close it, or pass --lines.").at_line(start));
    }
    gathered.finish(&text.name, "empty row")
}
