//! Judging from a table's first lines what separates its cells, and where its header and its data are.

use super::cells::{Cells, Separator};
use super::dates::is_date;
use super::values::{DecimalMark, is_number};
use super::{Header, Reading};
use crate::error::{Error, Result};
use crate::limits;
use std::borrow::Cow;
use std::cmp::Reverse;

const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1 << 15;
/// Enough to reach past a title, however long the lines are.
const LEAST_LINES: usize = 16;
/// Where two fit equally well, the earlier is taken.
const SEPARATORS: [Separator; 6] = [
    Separator::Byte(b'\t'),
    Separator::Byte(b';'),
    Separator::Byte(b'|'),
    Separator::Byte(b','),
    Separator::Blanks,
    Separator::WideBlanks,
];

#[derive(Debug)]
pub struct Layout {
    pub separator: Separator,
    pub width: usize,
    pub names: Option<Vec<String>>,
    /// Where the data starts.
    pub body: usize,
    /// Lines above the data that are neither its header nor comments.
    pub skipped: usize,
}

struct Line<'a> {
    start: usize,
    end: usize,
    cells: Vec<Cow<'a, str>>,
}

impl Line<'_> {
    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn fits(&self, width: usize) -> bool {
        self.cells.get(width..).is_some_and(|rest| rest.iter().all(|cell| cell.is_empty()))
    }
}

/// A rule under a header, or the fence around pasted code.
pub fn is_decoration(line: &str) -> bool {
    let ruled = line.contains("---") || line.contains("===");
    line.starts_with("```") || ruled && line.len() > 3 && line.bytes().all(|byte| b"-=+|: \t".contains(&byte))
}

/// `#N/A` and `#1` are cells.
pub fn is_comment(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '#']))
}

fn line_at(text: &str, start: usize) -> &str {
    text[start..].lines().next().unwrap_or("").trim()
}

/// The first lines that hold something, and the last comment among those above them.
fn sample(text: &str, mut start: usize, separator: Separator) -> (Vec<Line<'_>>, Option<usize>) {
    let (mut lines, mut comment, mut bytes) = (Vec::new(), None, 0);
    while start < text.len()
        && lines.len() < SAMPLE_LINES
        && (bytes < SAMPLE_BYTES || lines.len() < LEAST_LINES)
    {
        let whole = line_at(text, start);
        if whole.is_empty() || is_comment(whole) || is_decoration(whole) {
            comment = if lines.is_empty() && is_comment(whole) { Some(start) } else { comment };
            start = text[start..].find('\n').map_or(text.len(), |len| start + len + 1);
            continue;
        }
        let mut row = Cells::new(text, start, separator);
        let cells = row.by_ref().take(limits::COLUMNS.most + 2).collect();
        row.by_ref().for_each(drop);
        let line = Line { start, end: row.at, cells };
        (start, bytes) = (row.at, bytes + row.at - start);
        lines.extend((line.filled() > 0).then_some(line));
    }
    (lines, comment)
}

/// The later lines, which are data whatever stands above them.
fn lower<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    &lines[lines.len() / 2..]
}

fn usual_width(lines: &[Line]) -> usize {
    let mut widths: Vec<usize> = lower(lines).iter().map(|line| line.cells.len()).collect();
    widths.sort_unstable();
    widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map_or(1, |run| run[0])
}

/// Lines of one width count most; then cells that make sense. `None` if this splits nothing.
fn score(lines: &[Line], reading: &Reading) -> Option<usize> {
    let width = Some(usual_width(lines)).filter(|width| *width > 1)?;
    let agreeing = lines.iter().filter(|line| line.cells.len() == width).count();
    let cells = lower(lines).iter().flat_map(|line| line.cells.iter().take(8)).take(200);
    let sense = |cell: &str| match is_number(cell) || reading.missing.is_number(cell) || is_date(cell) {
        true => 2,
        false => usize::from(!cell.contains([',', ';', '\t', '|'])),
    };
    Some(
        2000 * agreeing / lines.len()
            + 500 * cells.clone().map(|cell| sense(cell)).sum::<usize>() / cells.count(),
    )
}

/// Lines such as `3,6` are two columns, unless something says that the comma is a decimal one.
fn has_decimal_commas(text: &str, lines: &[Line], reading: &Reading) -> bool {
    let is_one = |line: &Line| DecimalMark::Comma.read(line_at(text, line.start)).is_some();
    let split_words = lines.iter().any(|line| line.cells.len() > 1 && !is_one(line));
    !split_words
        && (reading.decimal == Some(DecimalMark::Comma) || lines.iter().any(|line| line.cells.len() == 1))
}

fn separator(text: &str, start: usize, reading: &Reading) -> Separator {
    let scored = SEPARATORS.into_iter().filter_map(|separator| {
        let (lines, _) = sample(text, start, separator);
        let score = score(&lines, reading)?;
        let decimal = separator == Separator::Byte(b',') && has_decimal_commas(text, &lines, reading);
        Some((if decimal { Separator::None } else { separator }, score))
    });
    scored.min_by_key(|(_, score)| Reverse(*score)).map_or(Separator::None, |(separator, _)| separator)
}

pub fn find(text: &str, reading: &Reading) -> Result<Layout> {
    let start = match reading.header {
        Header::Line(line) => text.split_inclusive('\n').take(line - 1).map(str::len).sum(),
        _ => 0,
    };
    let separator = separator(text, start, reading);
    let (lines, comment) = sample(text, start, separator);
    if lines.is_empty() {
        return Err(no_rows());
    }
    let mut width = usual_width(&lines);
    while width > 1 && lines.iter().all(|line| line.cells.get(width - 1).is_none_or(|cell| cell.is_empty())) {
        width -= 1;
    }
    limits::COLUMNS.check(width)?;
    let head = Head::new(&lines, width, separator, reading);
    let (header, first) = match reading.header {
        Header::Auto => head.header_and_first_row(),
        Header::None => (None, 0),
        Header::Line(_) => (Some(0), 1),
    };
    let mut names = header.map(|header| head.names(&lines[header]));
    // NumPy writes its header as a comment.
    if let (None, Some(start), Header::Auto) = (&names, comment, reading.header) {
        let words = Cells::new(line_at(text, start).trim_start_matches('#'), 0, separator);
        let words: Vec<String> = words.map(String::from).collect();
        names =
            (words.len() == width && head.numeric.contains(&true) && (width > 1 || !words[0].contains(' ')))
                .then_some(words);
    }
    let body = if first == 0 { lines[0].start } else { lines[first - 1].end };
    Ok(Layout { separator, width, names, body, skipped: first - usize::from(header.is_some()) })
}

pub fn no_rows() -> Error {
    Error::input("there are no rows of data", "Give a table with a row for each point or step.")
}

struct Head<'l, 'a> {
    lines: &'l [Line<'a>],
    width: usize,
    delimited: bool,
    /// Whether each column holds numbers or dates.
    numeric: Vec<bool>,
    reading: &'l Reading,
}

fn is_value(cell: &str) -> bool {
    is_number(cell) || is_date(cell)
}

impl<'l, 'a> Head<'l, 'a> {
    fn new(lines: &'l [Line<'a>], width: usize, separator: Separator, reading: &'l Reading) -> Self {
        let mut head = Self {
            lines,
            width,
            delimited: matches!(separator, Separator::Byte(_)),
            numeric: Vec::new(),
            reading,
        };
        let is_numeric = |column| {
            let cells = head.body(column).filter(|cell| !reading.missing.is_number(cell)).take(20);
            let (values, words): (Vec<_>, Vec<_>) = cells.partition(|cell| is_value(cell));
            !values.is_empty() && values.len() >= words.len()
        };
        head.numeric = (0..width).map(is_numeric).collect();
        head
    }

    /// A column's cells from the bottom up, less those of the first line where there are others.
    fn body(&self, column: usize) -> impl Iterator<Item = &'l str> + Clone {
        let lines = self.lines[usize::from(self.lines.len() > 1)..].iter().rev();
        lines.filter(|line| line.fits(self.width)).map(move |line| &*line.cells[column])
    }

    /// How many values, and how many words, a line has in the numeric columns.
    fn tally(&self, line: &Line) -> (usize, usize) {
        let cells =
            line.cells.iter().zip(&self.numeric).filter(|(_, numeric)| **numeric).map(|(cell, _)| cell);
        let present = cells.filter(|cell| !self.reading.missing.is_number(cell));
        let values = present.clone().filter(|cell| is_value(cell)).count();
        (values, present.count() - values)
    }

    fn header_and_first_row(&self) -> (Option<usize>, usize) {
        let (lines, width) = (self.lines, self.width);
        if !self.numeric.contains(&true) {
            let first =
                lines.iter().position(|line| line.fits(width) && line.filled() >= width.min(2)).unwrap_or(0);
            let recurs = |column: usize| {
                lines[first + 1..].iter().any(|line| line.cells.get(column) == lines[first].cells.get(column))
            };
            return if (0..width).any(recurs) { (None, first) } else { (Some(first), first + 1) };
        }
        let is_data = |line: &Line| line.cells.len() >= width && self.tally(line).0 > 0;
        let first = self.past_details(lines.iter().position(is_data).unwrap_or(0));
        if first + 1 < lines.len()
            && !lines[..first].iter().any(|line| self.is_whole_header(line))
            && self.has_numbers_for_names(first)
        {
            return (Some(first), first + 1);
        }
        let Some(mut header) = lines[..first].iter().rposition(|line| self.could_be_header(line)) else {
            let is_row = |line: &Line| {
                line.fits(width) && self.tally(line).1 == 0 && (line.filled() > 1 || self.numeric[0])
            };
            // A row that is too short must be refused, not taken for a title.
            let is_short = |line: &Line| line.cells.iter().all(|cell| is_number(cell));
            return (
                None,
                lines[..first].iter().position(|line| is_row(line) || is_short(line)).unwrap_or(first),
            );
        };
        let is_unit = |cell: &Cow<str>| cell.is_empty() || cell.starts_with(['(', '[']);
        if header > 0 && lines[header].cells.iter().all(is_unit) && self.could_be_header(&lines[header - 1]) {
            return (Some(header - 1), header + 1);
        }
        // Words right under a whole header are a row with stray words, not a second header.
        while self.delimited
            && header > 0
            && lines[header - 1].end == lines[header].start
            && self.is_whole_header(&lines[header - 1])
        {
            header -= 1;
        }
        (Some(header), header + 1)
    }

    /// Details such as `exported,2024-05-01` can look like a row. They end at a header with an empty line above it.
    fn past_details(&self, first: usize) -> usize {
        let lines = self.lines;
        let is_detail = |line: &&Line| {
            !is_value(&line.cells[0]) && line.filled() <= 2 && (self.numeric[0] || self.width > 2)
        };
        let end = first + lines[first..].iter().take_while(is_detail).count();
        let is_header =
            |&index: &usize| self.is_whole_header(&lines[index]) && lines[index - 1].end < lines[index].start;
        (first + 1..(end + 1).min(lines.len() - 1)).rfind(is_header).map_or(first, |header| header + 1)
    }

    fn is_whole_header(&self, line: &Line) -> bool {
        let distinct: foldhash::HashSet<_> =
            line.cells.iter().filter(|cell| !cell.is_empty() && !is_value(cell)).collect();
        line.fits(self.width) && distinct.len() == self.width && self.tally(line).1 > 0
    }

    fn could_be_header(&self, line: &Line) -> bool {
        // R leaves out the heading of its row names.
        let above_row_names =
            line.cells.len() + 1 == self.width && line.filled() + 1 == self.width && self.has_row_names();
        let is_padded_title = line.filled() == 1 && self.width > 1 && !line.cells[0].is_empty();
        let named = line.cells.iter().any(|cell| !is_value(cell) && !self.reading.missing.is_number(cell));
        above_row_names && named || line.fits(self.width) && self.tally(line).1 > 0 && !is_padded_title
    }

    fn has_row_names(&self) -> bool {
        let names: Vec<&str> = lower(self.lines).iter().map(|line| &*line.cells[0]).collect();
        let is_name = |name: &&str| !is_number(name) || name.parse::<u64>().is_ok();
        names.iter().all(is_name) && names.iter().collect::<foldhash::HashSet<_>>().len() == names.len()
    }

    /// Columns named 0, 1, 2 as by pandas, or by years.
    fn has_numbers_for_names(&self, index: usize) -> bool {
        let cells = &self.lines[index].cells[..self.width.min(self.lines[index].cells.len())];
        let labels = cells.iter().take_while(|cell| !is_number(cell)).count();
        let Some(names) =
            cells[labels..].iter().map(|cell| cell.parse::<u16>().ok()).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let consecutive = names.windows(2).all(|pair| pair[1].checked_sub(pair[0]) == Some(1));
        let is_year = |name: &u16| (1800..=2100).contains(name);
        let has_decimals = |column| self.body(column).any(|cell| cell.contains(['.', ',']));
        let unnamed_index = labels == 1 && cells[0].is_empty() && self.lines[index + 1].cells[0] == "0";
        match names[..] {
            [0, ..] if consecutive => {
                unnamed_index || labels == 0 && names.len() > 1 && (0..self.width).all(has_decimals)
            }
            [_, _, ..] => {
                labels > 0 && names.iter().all(is_year) && names.is_sorted_by(|a, b| a < b) && consecutive
            }
            _ => false,
        }
    }

    fn names(&self, header: &Line) -> Vec<String> {
        let unnamed = self.width.saturating_sub(header.cells.len());
        let cells = header.cells.iter().map(|cell| cell.replace(['\r', '\n'], " "));
        std::iter::repeat_n(String::new(), unnamed).chain(cells).take(self.width).collect()
    }
}
