//! Finding where each row of data starts.

use super::cells::{Cells, Separator};
use super::layout::{Layout, is_comment, is_decoration};
use super::values::is_number;
use crate::error::Result;
use crate::limits;

pub struct Rows {
    pub starts: Vec<usize>,
    /// Empty lines inside a one-column series, which are among the rows.
    pub empty: usize,
    /// Lines under the data that are not part of it.
    pub footer: usize,
}

pub fn find(text: &str, layout: &Layout) -> Result<Rows> {
    let bytes = text.as_bytes();
    let lines = memchr::memchr_iter(b'\n', &bytes[layout.body..]).count() + 1;
    limits::OBSERVATIONS.check(lines - 1)?;
    limits::room_for(lines, 1, "numbering its rows")?;
    let next_quote = |from: usize| memchr::memchr(b'"', &bytes[from..]).map_or(usize::MAX, |len| from + len);
    let mut rows = Rows { starts: Vec::with_capacity(lines), empty: 0, footer: 0 };
    let (mut start, mut quote, mut filled) = (layout.body, next_quote(layout.body), 0);
    let ends = memchr::memchr_iter(b'\n', &bytes[layout.body..]).map(|len| layout.body + len);
    for end in ends.chain([bytes.len()]) {
        if end < start || start == bytes.len() {
            continue;
        }
        let plain = bytes[start].is_ascii_alphanumeric();
        let line = if plain { "" } else { text[start..end].trim() };
        let mut next = end + 1;
        if plain || !(is_comment(line) || is_decoration(line)) {
            let mut cells = Cells::new(text, start, layout.separator);
            if plain
                || line.ends_with(|c: char| c.is_ascii_digit())
                || cells.clone().any(|cell| !cell.is_empty())
            {
                rows.empty += rows.starts.len() - filled;
                rows.starts.push(start);
                filled = rows.starts.len();
            } else if layout.width == 1 && filled > 0 {
                rows.starts.push(start);
            }
            // A quoted cell may hold line breaks.
            if quote < end {
                cells.by_ref().for_each(drop);
                next = cells.at;
                quote = next_quote(next);
            }
        }
        start = next;
    }
    rows.starts.truncate(filled);
    while layout.width > 1
        && rows.starts.len() > 1
        && is_footer(text, rows.starts[rows.starts.len() - 1], layout)
    {
        rows.starts.pop();
        rows.footer += 1;
    }
    Ok(rows)
}

/// A row of totals, or a line of prose such as the source of the data.
fn is_footer(text: &str, start: usize, layout: &Layout) -> bool {
    let cells: Vec<_> = Cells::new(text, start, layout.separator).take(layout.width + 1).collect();
    let label = cells[0].trim_end_matches(':').to_lowercase();
    let is_prose = match layout.separator {
        Separator::Blanks => cells[0].ends_with(':'),
        _ => {
            cells[1..].iter().all(|cell| cell.is_empty())
                && (cells[0].contains(": ") || cells.len() == 1 && cells[0].contains(' '))
        }
    };
    ["total", "totals", "grand total"].contains(&label.as_str())
        || is_prose && !is_number(&cells[0]) && !super::dates::is_date(&cells[0])
}
