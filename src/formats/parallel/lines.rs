//! Blocks of whole lines from one file.

use crate::error::{Error, Result};
use crate::formats::{Source, not_text};
use crate::limits::Limit;
use encoding_rs::Encoding;
use std::io::{BufRead, Cursor, Read};

pub const LINE_BYTES: Limit = Limit { name: "bytes in one line", most: 16 << 20 };

const BLOCK_BYTES: usize = 1 << 16;

/// Whole lines, not yet known to be text.
pub struct Block {
    bytes: Vec<u8>,
    separator: u8,
}

impl Block {
    /// Each line, and the characters that end it. `first` is the number of lines before the block.
    pub fn lines(&self, file: &str, first: usize) -> Result<impl Iterator<Item = (&str, &str)> + use<'_>> {
        let checked = str::from_utf8(&self.bytes).map_err(|error| error.valid_up_to());
        let text = checked.and_then(|text| memchr::memchr(0, &self.bytes).map_or(Ok(text), Err));
        let mut rest = text.map_err(|offset| {
            let before = memchr::memchr_iter(self.separator, &self.bytes[..offset]).count();
            not_text("UTF-8").in_file(file).at_line(first + before + 1)
        })?;
        Ok(std::iter::from_fn(move || {
            let end = memchr::memchr(self.separator, rest.as_bytes()).map_or(rest.len(), |end| end + 1);
            let line;
            (line, rest) = rest.split_at(end);
            (end > 0).then(|| line.split_at(line.trim_end_matches(['\r', '\n']).len()))
        }))
    }
}

pub struct Lines {
    pub name: String,
    /// The lines read so far.
    pub count: usize,
    reader: Box<dyn BufRead>,
    separator: u8,
}

impl Lines {
    pub fn open(
        source: &Source,
        encoding: Option<&'static Encoding>,
        notes: &mut Vec<String>,
    ) -> Result<Self> {
        let (mut reader, about_encoding) = source.stream(encoding)?;
        notes.extend(about_encoding);
        let mut head = Vec::new();
        let read = reader.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut head);
        read.map_err(|error| Error::from(error).in_file(&source.name))?;
        // As for a file that is read whole, a carriage return ends a line only where no line feed does.
        let separator = if head.contains(&b'\r') && !head.contains(&b'\n') { b'\r' } else { b'\n' };
        Ok(Self {
            name: source.name.clone(),
            count: 0,
            reader: Box::new(Cursor::new(head).chain(reader)),
            separator,
        })
    }

    /// As many lines as fill a block. It is empty at the end of the file.
    pub fn block(&mut self) -> Result<Block> {
        let mut bytes = Vec::with_capacity(BLOCK_BYTES + BLOCK_BYTES / 16);
        let read = self.reader.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut bytes);
        read.map_err(|error| self.located(error.into()))?;
        self.count += memchr::memchr_iter(self.separator, &bytes).count();
        let start = memchr::memrchr(self.separator, &bytes).map_or(0, |end| end + 1);
        self.finish_line(&mut bytes, start)?;
        Ok(Block { bytes, separator: self.separator })
    }

    /// The next `count` lines, or as many as there are.
    pub fn take(&mut self, count: usize) -> Result<Block> {
        let mut bytes = Vec::new();
        for _ in 0..count {
            let start = bytes.len();
            self.finish_line(&mut bytes, start)?;
        }
        Ok(Block { bytes, separator: self.separator })
    }

    /// Reads to the end of the line that begins at `start`.
    fn finish_line(&mut self, bytes: &mut Vec<u8>, start: usize) -> Result<()> {
        let read = self.reader.by_ref().take(LINE_BYTES.most as u64 + 1).read_until(self.separator, bytes);
        read.map_err(Error::from)
            .and_then(|_| LINE_BYTES.check(bytes.len() - start))
            .map_err(|error| self.located(error))?;
        self.count += usize::from(bytes.len() > start);
        Ok(())
    }

    fn located(&self, error: Error) -> Error {
        error.in_file(&self.name).at_line(self.count + 1)
    }
}
