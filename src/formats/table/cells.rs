//! Splitting a row into cells. A row is known by where it starts, and ends at a line break outside quotes.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    Byte(u8),
    /// Any run of spaces and tabs.
    Blanks,
    /// A tab, or two or more spaces, so that a cell may hold single spaces.
    WideBlanks,
    /// The line is one cell.
    None,
}

#[derive(Clone, Debug)]
pub struct Cells<'a> {
    text: &'a str,
    /// Where the next cell starts or, once the row has ended, the next row.
    pub at: usize,
    separator: Separator,
    ended: bool,
}

impl<'a> Cells<'a> {
    pub fn new(text: &'a str, at: usize, separator: Separator) -> Self {
        Self { text, at, separator, ended: false }
    }

    /// Takes the next cell if it is a plain finite number. Large tables are read almost wholly by this.
    #[inline]
    pub fn plain_number(&mut self) -> Option<f64> {
        if self.ended {
            return None;
        }
        let start = self.after_blanks(self.at);
        let (number, len) = fast_float2::parse_partial::<f64, _>(&self.text.as_bytes()[start..]).ok()?;
        (number.is_finite() && self.close(start + len)).then_some(number)
    }

    #[inline]
    fn after_blanks(&self, mut at: usize) -> usize {
        while let Some(&byte @ (b' ' | b'\t' | b'\r')) = self.text.as_bytes().get(at)
            && self.separator != Separator::Byte(byte)
        {
            at += 1;
        }
        at
    }

    /// Moves on, if a cell can end at `end`.
    #[inline]
    fn close(&mut self, end: usize) -> bool {
        let (bytes, next) = (self.text.as_bytes(), self.after_blanks(end));
        self.at = match (bytes.get(next), self.separator) {
            (None | Some(b'\n'), _) => {
                self.ended = true;
                bytes.len().min(next + 1)
            }
            (Some(&byte), Separator::Byte(separator)) if byte == separator => next + 1,
            (_, Separator::Blanks) if next > end => next,
            (_, Separator::WideBlanks) if next > end + 1 || bytes[end] == b'\t' => next,
            _ => return false,
        };
        true
    }

    /// `None` where the quote at `start` is only part of the text, as in `"Hello," she said`.
    fn quoted(&mut self, start: usize) -> Option<Cow<'a, str>> {
        let bytes = self.text.as_bytes();
        let mut end = start + 1;
        loop {
            end += memchr::memchr(b'"', &bytes[end..])?;
            if bytes.get(end + 1) != Some(&b'"') {
                break;
            }
            end += 2;
        }
        let inside = self.text[start + 1..end].trim();
        self.close(end + 1)
            .then(|| if inside.contains('"') { inside.replace("\"\"", "\"").into() } else { inside.into() })
    }
}

impl<'a> Iterator for Cells<'a> {
    type Item = Cow<'a, str>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let (bytes, start) = (self.text.as_bytes(), self.after_blanks(self.at));
        if bytes.get(start) == Some(&b'"')
            && let Some(cell) = self.quoted(start)
        {
            return Some(cell);
        }
        let mut end = start;
        loop {
            let rest = &bytes[end..];
            let stop = match self.separator {
                Separator::Byte(separator) => memchr::memchr2(separator, b'\n', rest),
                Separator::Blanks | Separator::WideBlanks => memchr::memchr3(b' ', b'\t', b'\n', rest),
                Separator::None => memchr::memchr(b'\n', rest),
            };
            end += stop.unwrap_or(rest.len());
            if self.close(end) {
                return Some(self.text[start..end].trim().into());
            }
            end += 1;
        }
    }
}
