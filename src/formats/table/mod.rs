//! Tables as people save them: any common separator, a header or none, titles, quotes, decimal commas.
//!
//! A table keeps its text and where each row starts. Cells are split and parsed when asked for.
//!
//! ```
//! use trellis::formats::Text;
//! use trellis::formats::table::{Reading, Table};
//!
//! let text = Text::new("rain.csv", "Rainfall\n\nday;mm\nMon;1,5\nTue;NA\n");
//! let table = Table::read(text.into(), &Reading::default())?;
//! let mm = table.numbers(&[table.find("MM")?])?.remove(0);
//! assert!(mm[0] == 1.5 && mm[1].is_nan());
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod cells;
mod dates;
mod header;
mod layout;
mod numbers;
mod roles;
mod rows;
mod steps;
mod times;
mod values;

pub use roles::Role;
pub use steps::{Gaps, Steps};
pub use values::{DecimalMark, Missing};

use super::{Text, composed};
use crate::error::{Error, Result, counted, listed, quoted};
use cells::{Cells, Separator};
use std::borrow::Cow;
use std::sync::Arc;

/// A column is judged by about this many of its cells, from all over the table.
const JUDGED_CELLS: usize = 128;

/// Which line names the columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    #[default]
    Auto,
    None,
    /// Counted from 1.
    Line(usize),
}

/// What a user may say about a table. All else is judged from its content.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub missing: Missing,
    pub decimal: Option<DecimalMark>,
    pub header: Header,
}

/// What a column's cells are, judged by a sample of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Numbers,
    Dates,
    Words,
    Empty,
}

/// What is known of a column before all of it is read.
#[derive(Clone, Debug)]
pub struct Column {
    /// Its heading, or else its number from 1.
    pub name: String,
    pub named: bool,
    pub content: Content,
    /// Whether it was seen to hold a number with a fraction.
    pub fractional: bool,
    /// `None` where nothing tells whether `1,234` is more or less than 2.
    mark: Option<DecimalMark>,
}

/// A text with its rows and columns found. Cells are read when they are asked for.
#[derive(Debug)]
pub struct Table {
    pub text: Arc<Text>,
    pub columns: Vec<Column>,
    pub has_header: bool,
    pub missing: Missing,
    /// What a user should know about how it was read, the text's own notes included.
    pub notes: Vec<String>,
    separator: Separator,
    starts: Vec<usize>,
}

impl Table {
    /// Finds the separator, the header and the rows.
    pub fn read(text: Arc<Text>, reading: &Reading) -> Result<Self> {
        let in_file = |error: Error| error.in_file(&text.name);
        let layout = layout::find(&text.content, reading).map_err(in_file)?;
        let rows = rows::find(&text.content, &layout).map_err(in_file)?;
        if rows.starts.is_empty() {
            return Err(in_file(layout::no_rows()));
        }
        let mut notes = text.notes.clone();
        for (count, side) in [(layout.skipped, "above"), (rows.footer, "below")] {
            notes.extend(
                (count > 0).then(|| {
                    format!("Left out {} {side} the data in {}.", counted(count, "line"), text.name)
                }),
            );
        }
        notes.extend(note_on_empty_lines(rows.empty, &text.name));
        let column = |index: usize| {
            let heading = layout.names.as_ref().map(|names| &names[index]).filter(|name| !name.is_empty());
            let name = heading.map_or((index + 1).to_string(), |name| composed(name).into_owned());
            Column { name, named: heading.is_some(), content: Content::Empty, fractional: false, mark: None }
        };
        let mut table = Self {
            columns: (0..layout.width).map(column).collect(),
            has_header: layout.names.is_some(),
            missing: reading.missing.clone(),
            separator: layout.separator,
            starts: rows.starts,
            notes,
            text,
        };
        table.judge_columns(reading.decimal);
        Ok(table)
    }

    pub fn rows(&self) -> usize {
        self.starts.len()
    }

    /// Whether a character, and not white space, separates the cells.
    pub(crate) fn is_delimited(&self) -> bool {
        matches!(self.separator, Separator::Byte(_))
    }

    fn raw_cells(&self, row: usize) -> Cells<'_> {
        Cells::new(&self.text.content, self.starts[row], self.separator)
    }

    /// One cell for each column, without quotes or outer spaces.
    pub(crate) fn cells(&self, row: usize) -> impl Iterator<Item = Cow<'_, str>> {
        self.raw_cells(row).chain(std::iter::repeat(Cow::Borrowed(""))).take(self.columns.len())
    }

    pub fn cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.raw_cells(row).nth(column).unwrap_or_default()
    }

    /// Each cell of a column. A row with too few or too many cells is an error.
    pub fn texts(&self, column: usize) -> impl Iterator<Item = Result<Cow<'_, str>>> {
        (0..self.rows()).map(move |row| {
            let (mut cells, after) = (self.raw_cells(row), self.columns.len() - column - 1);
            let cell = cells.nth(column);
            let whole = cells.by_ref().take(after).count() == after && cells.all(|cell| cell.is_empty());
            cell.filter(|_| whole).ok_or_else(|| self.ragged(row))
        })
    }

    /// The line, from 1, on which a row starts. It takes a pass over the text.
    pub fn line(&self, row: usize) -> usize {
        self.text.line_at(self.starts[row])
    }

    /// The line of every row, in one pass.
    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.starts.iter().scan((0, 1), |(counted_to, line), &start| {
            *line += memchr::memchr_iter(b'\n', &self.text.content.as_bytes()[*counted_to..start]).count();
            *counted_to = start;
            Some(*line)
        })
    }

    /// Gives an error the file and line of a row.
    pub(crate) fn blame(&self, error: Error, row: usize) -> Error {
        error.in_file(&self.text.name).at_line(self.line(row))
    }

    /// `column "depth"`, or `column 2`.
    pub(crate) fn describe(&self, column: usize) -> String {
        let Column { name, named, .. } = &self.columns[column];
        format!("column {}", if *named { quoted(name) } else { name.clone() })
    }

    /// The column with this heading, whatever its letter case or outer spaces.
    pub(crate) fn named(&self, name: &str) -> Result<Option<usize>> {
        let (name, headed) =
            (composed(name.trim()), || self.columns.iter().enumerate().filter(|(_, column)| column.named));
        let mut found: Vec<usize> =
            headed().filter(|(_, column)| column.name == name).map(|(index, _)| index).collect();
        if found.is_empty() {
            let folded = name.to_lowercase();
            found.extend(
                headed().filter(|(_, column)| column.name.to_lowercase() == folded).map(|(index, _)| index),
            );
        }
        if found.len() > 1 {
            let numbers = listed(found.iter().map(|index| (index + 1).to_string()));
            let cause = format!("columns {numbers} are all named {}", quoted(&name));
            return Err(
                Error::input(cause, "Choose one by its number, or rename them.").in_file(&self.text.name)
            );
        }
        Ok(found.pop())
    }

    /// A column by its heading or, failing that, by its number from 1.
    pub fn find(&self, name: &str) -> Result<usize> {
        let number =
            name.trim().parse::<usize>().ok().filter(|number| (1..=self.columns.len()).contains(number));
        self.named(name)?.or(number.map(|number| number - 1)).ok_or_else(|| {
            let names = listed(self.columns.iter().map(|column| &column.name));
            Error::input(
                format!("there is no column {}", quoted(name.trim())),
                format!("The columns are {names}."),
            )
            .in_file(&self.text.name)
        })
    }

    /// Up to [`JUDGED_CELLS`] cells of each column, none of them missing.
    fn judged_cells(&self) -> Vec<Vec<Cow<'_, str>>> {
        let mut judged = vec![Vec::new(); self.columns.len()];
        let count = self.rows().min(JUDGED_CELLS);
        let spread = (0..count).map(|index| index * self.rows() / count);
        // A sparse column is looked for in every row.
        for (index, row) in spread.chain(0..self.rows()).enumerate() {
            if index >= count && judged.iter().all(|cells| !cells.is_empty()) {
                break;
            }
            for (cells, cell) in judged.iter_mut().zip(self.raw_cells(row)) {
                if (index < count || cells.is_empty()) && !self.missing.is_number(&cell) {
                    cells.push(cell);
                }
            }
        }
        judged
    }

    fn judge_columns(&mut self, chosen: Option<DecimalMark>) {
        let cells = self.judged_cells();
        let judged: Vec<_> = cells.iter().map(|cells| judge(cells)).collect();
        let numeric = cells.iter().zip(&judged).filter(|(_, (content, ..))| *content == Content::Numbers);
        let holds = |mark: char| numeric.clone().flat_map(|(cells, _)| cells).any(|cell| cell.contains(mark));
        let shown = |mark| judged.iter().any(|(_, _, shown)| *shown == Some(mark));
        let usual = match (shown(DecimalMark::Point), shown(DecimalMark::Comma)) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            // Semicolons are used where the comma is taken.
            _ if self.separator == Separator::Byte(b';') && holds(',') && !holds('.') => {
                Some(DecimalMark::Comma)
            }
            _ => None,
        };
        for (column, (content, fractional, shown)) in self.columns.iter_mut().zip(judged) {
            (column.content, column.fractional, column.mark) =
                (content, fractional, chosen.or(shown).or(usual));
        }
        if chosen.is_none()
            && self.columns.iter().any(|column| column.fractional && column.mark == Some(DecimalMark::Comma))
        {
            self.notes.push(format!("Read {} with decimal commas.", self.text.name));
        }
    }
}

/// What a column holds, whether it has fractions, and the decimal mark that most of its cells show.
/// A few words among numbers are strays, to be refused when the column is read.
fn judge(cells: &[Cow<str>]) -> (Content, bool, Option<DecimalMark>) {
    let (numbers, others): (Vec<&str>, Vec<&str>) =
        cells.iter().map(|cell| &**cell).partition(|cell| values::is_number(cell));
    let distinct = |cells: &[&str]| cells.iter().collect::<foldhash::HashSet<_>>().len();
    if cells.is_empty() {
        return (Content::Empty, false, None);
    }
    if numbers.len() < others.len() && distinct(&numbers) <= distinct(&others) {
        let dated = 2 * others.iter().filter(|cell| dates::is_date(cell)).count() > cells.len();
        return (if dated { Content::Dates } else { Content::Words }, false, None);
    }
    let marked = numbers.iter().filter(|cell| cell.contains(['.', ',']));
    let shown: Vec<_> = marked.clone().filter_map(|cell| DecimalMark::shown_by(cell)).take(9).collect();
    let commas = shown.iter().filter(|mark| **mark == DecimalMark::Comma).count();
    let mark = (!shown.is_empty()).then_some(if 2 * commas > shown.len() {
        DecimalMark::Comma
    } else {
        DecimalMark::Point
    });
    (Content::Numbers, marked.count() > 0 || numbers.iter().any(|cell| cell.contains("e-")), mark)
}

/// For empty lines inside a series that has a step on each line.
pub(super) fn note_on_empty_lines(count: usize, name: &str) -> Option<String> {
    (count > 0).then(|| {
        format!("Took {} inside {name} as {}.", counted(count, "empty line"), counted(count, "missing step"))
    })
}
