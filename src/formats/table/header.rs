//! Finding a table's header, if it has one, among the titles and notes above its data.

use super::Reading;
use super::dates::is_date;
use super::layout::{Line, lower};
use super::values::is_number;

pub struct Head<'l, 'a> {
    lines: &'l [Line<'a>],
    width: usize,
    /// Whether each column holds numbers or dates.
    pub numeric: Vec<bool>,
    reading: &'l Reading,
}

/// An infinity and a spreadsheet's `#DIV/0!` are values too, to be refused later.
fn is_value(cell: &str) -> bool {
    is_number(cell)
        || is_date(cell)
        || cell.parse().is_ok_and(f64::is_infinite)
        || cell.starts_with('#') && cell.ends_with('!')
}

fn is_units(line: &Line) -> bool {
    line.cells.len() > 1
        && line.cells.iter().all(|cell| ["", "-"].contains(&&**cell) || cell.starts_with(['(', '[']))
}

impl<'l, 'a> Head<'l, 'a> {
    pub fn new(lines: &'l [Line<'a>], width: usize, reading: &'l Reading) -> Self {
        let mut head = Self { lines, width, numeric: Vec::new(), reading };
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

    /// The index of the header, if there is one, and that of the first row of data.
    pub fn header_and_first_row(&self) -> (Option<usize>, usize) {
        if !self.numeric.contains(&true) {
            return self.above_words();
        }
        let is_data = |line: &Line| line.cells.len() >= self.width && self.tally(line).0 > 0;
        let first = self.past_details(self.lines.iter().position(is_data).unwrap_or(0));
        let above = &self.lines[..first];
        if first + 1 < self.lines.len()
            && !above.iter().any(|line| self.is_whole_header(line))
            && self.has_numbers_for_names(first)
        {
            return (Some(first), first + 1);
        }
        let Some(mut header) = above.iter().rposition(|line| self.could_be_header(line) && !is_units(line))
        else {
            return (None, above.iter().position(|line| self.is_faulty_row(line)).unwrap_or(first));
        };
        // Words right under a whole header are a row with stray words, not a second header.
        while let Some(upper) = above[..header].last()
            && upper.end == above[header].start
            && self.is_whole_header(upper)
            && (self.width > 1 || !upper.cells[0].contains(' '))
        {
            header -= 1;
        }
        (
            Some(header),
            header + 1 + usize::from(self.width > 1 && above.get(header + 1).is_some_and(is_units)),
        )
    }

    /// Where every cell is a word, the first row is a header unless one of its words comes again.
    fn above_words(&self) -> (Option<usize>, usize) {
        let (lines, width) = (self.lines, self.width);
        let first =
            lines.iter().position(|line| line.fits(width) && line.filled() >= width.min(2)).unwrap_or(0);
        let recurs = |column: usize| {
            lines[first + 1..].iter().any(|line| line.cells.get(column) == lines[first].cells.get(column))
        };
        if (0..width).any(recurs) { (None, first) } else { (Some(first), first + 1) }
    }

    /// A row whose values are all missing, or which is too short, must not be taken for a title.
    fn is_faulty_row(&self, line: &Line) -> bool {
        let is_empty =
            line.fits(self.width) && self.tally(line).1 == 0 && (line.filled() > 1 || self.numeric[0]);
        is_empty || line.cells.iter().all(|cell| is_number(cell))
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
        let has_decimals =
            |column| self.body(column).all(|cell| cell.is_empty() || cell.contains(['.', ',']));
        let unnamed_index = labels == 1 && cells[0].is_empty() && self.lines[index + 1].cells[0] == "0";
        match names[..] {
            [0, ..] if consecutive => {
                unnamed_index
                    || labels == 0
                        && names.len() > 1
                        && self.lines.len() > 5
                        && (0..self.width).all(has_decimals)
            }
            [_, _, ..] => labels > 0 && consecutive && names.iter().all(is_year),
            _ => false,
        }
    }

    pub fn names(&self, header: &Line) -> Vec<String> {
        let unnamed = self.width.saturating_sub(header.cells.len());
        let cells = header.cells.iter().map(|cell| cell.replace(['\r', '\n'], " "));
        std::iter::repeat_n(String::new(), unnamed).chain(cells).take(self.width).collect()
    }
}
