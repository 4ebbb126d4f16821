//! Judging from a table's first lines what separates its cells, and where its data starts.

use super::cells::{Cells, Separator};
use super::dates::is_date;
use super::header::Head;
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

pub struct Line<'a> {
    pub start: usize,
    pub end: usize,
    pub cells: Vec<Cow<'a, str>>,
}

impl Line<'_> {
    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    pub fn fits(&self, width: usize) -> bool {
        self.cells.get(width..).is_some_and(|rest| rest.iter().all(|cell| cell.is_empty()))
    }
}

/// A rule under a header, or the fence around pasted code.
pub fn is_decoration(line: &str) -> bool {
    let is_drawn = line.len() > 3 && line.bytes().all(|byte| b"-=+|: \t".contains(&byte));
    line.starts_with("```") || is_drawn && (line.contains("---") || line.contains("==="))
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
pub fn lower<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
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
    let head = Head::new(&lines, width, reading);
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
