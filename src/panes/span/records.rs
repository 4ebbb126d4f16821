//! One line's spans as text, JSON or CSV.

use super::parameters::{BETWEEN, CLOSE, OPEN};
use crate::error::{Error, Result};
use crate::formats::csv_text;
use crate::formats::parallel::{Sentence, Side};
use crate::report::Format;
use crate::view::Settings;
use serde::Serialize;
use std::io;
use std::ops::Range;

pub type Span = Range<usize>;

#[derive(Clone)]
pub struct Marks {
    open: String,
    between: String,
    close: String,
}

impl Marks {
    pub fn new(settings: &Settings) -> Result<Self> {
        let [open, between, close] = [&OPEN, &BETWEEN, &CLOSE].map(|mark| settings.text(mark).to_owned());
        if [&open, &between, &close].iter().any(|mark| mark.contains(['\n', '\r'])) {
            let remedy = "Leave it out, so that each line of the corpus stays one line.";
            return Err(Error::usage("a mark holds a line break", remedy));
        }
        Ok(Self { open, between, close })
    }

    /// Whether a reader of the marked text could take some of `text` for a mark.
    pub fn occur_in(&self, text: &str) -> bool {
        [&self.open, &self.close].iter().any(|mark| !mark.is_empty() && text.contains(mark.as_str()))
    }

    /// Hands over a line piece by piece, with each span and its translation between marks.
    pub fn weave<'a>(
        &self,
        side: &Side,
        spans: impl IntoIterator<Item = (&'a Span, Option<&'a str>)>,
        mut put: impl FnMut(&str),
    ) {
        let mut written = 0;
        for (span, translation) in spans {
            let bytes = side.bytes(span);
            [&side.text[written..bytes.start], &self.open, &side.text[bytes.clone()]]
                .into_iter()
                .for_each(&mut put);
            translation.into_iter().flat_map(|text| [&self.between, text]).for_each(&mut put);
            put(&self.close);
            written = bytes.end;
        }
        put(&side.text[written..]);
    }
}

/// A line and what was taken from it.
pub struct Record<'a> {
    pub sentence: &'a Sentence<'a>,
    pub spans: &'a [Span],
    /// One for each span of a paired sentence: its run of target tokens, or `None` if it is dropped.
    pub translations: &'a [Option<Span>],
}

impl Record<'_> {
    pub fn dropped(&self) -> usize {
        self.translations.iter().filter(|translation| translation.is_none()).count()
    }

    /// A dropped span is not marked.
    fn weave(&self, marks: &Marks, put: impl FnMut(&str)) {
        let kept = self.spans.iter().enumerate().filter_map(|(index, span)| match &self.sentence.target {
            Some((target, _)) => Some((span, Some(target.phrase(self.translations[index].as_ref()?)))),
            None => Some((span, None)),
        });
        marks.weave(&self.sentence.source, kept, put);
    }

    pub fn marked(&self, marks: &Marks) -> String {
        let mut text = String::with_capacity(2 * self.sentence.source.text.len());
        self.weave(marks, |piece| text.push_str(piece));
        text
    }

    pub fn write(&self, format: Format, marks: &Marks, out: &mut Vec<u8>) -> Result<()> {
        match format {
            Format::JsonLines => self.write_json("", "\n", out),
            Format::Json => self.write_json(if self.sentence.index == 0 { "\n" } else { ",\n" }, "", out),
            Format::Csv => self.write_csv(marks, out),
            _ => {
                self.weave(marks, |piece| out.extend_from_slice(piece.as_bytes()));
                let ending = Some(self.sentence.ending).filter(|ending| !ending.is_empty());
                out.extend_from_slice(ending.unwrap_or("\n").as_bytes());
                Ok(())
            }
        }
    }

    fn write_json(&self, before: &str, after: &str, out: &mut Vec<u8>) -> Result<()> {
        out.extend_from_slice(before.as_bytes());
        out.extend_from_slice(br#"{"tokens":"#);
        write_tokens(&self.sentence.source, out)?;
        out.extend_from_slice(br#","spans":"#);
        write_value(&Offsets(self.spans), out)?;
        if let Some((target, _)) = &self.sentence.target {
            let constraints = self.spans.iter().zip(self.translations).filter_map(|(span, translation)| {
                translation.as_ref().map(|run| Constraint {
                    source: self.sentence.source.phrase(span),
                    target: target.phrase(run),
                    span: [span.start, span.end],
                    target_span: [run.start, run.end],
                })
            });
            out.extend_from_slice(br#","target_tokens":"#);
            write_tokens(target, out)?;
            out.extend_from_slice(br#","constraints":"#);
            write_value(&constraints.collect::<Vec<_>>(), out)?;
            out.extend_from_slice(br#","dropped":"#);
            write_value(&self.dropped(), out)?;
        }
        out.push(b'}');
        out.extend_from_slice(after.as_bytes());
        Ok(())
    }

    pub fn csv_header(paired: bool) -> &'static str {
        if paired { "line,tokens,spans,target_spans,dropped,text\n" } else { "line,tokens,spans,text\n" }
    }

    fn write_csv(&self, marks: &Marks, out: &mut Vec<u8>) -> Result<()> {
        for count in [self.sentence.index + 1, self.sentence.source.tokens.len()] {
            write_value(&count, out)?;
            out.push(b',');
        }
        out.push(b'"');
        write_value(&Offsets(self.spans), out)?;
        out.extend_from_slice(b"\",\"");
        if self.sentence.target.is_some() {
            let runs = self.translations.iter().map(|run| run.as_ref().map(|run| [run.start, run.end]));
            write_value(&runs.collect::<Vec<_>>(), out)?;
            out.extend_from_slice(format!("\",{},\"", self.dropped()).as_bytes());
        }
        for piece in csv_text(&self.marked(marks)).split('"') {
            out.extend_from_slice(piece.as_bytes());
            out.extend_from_slice(b"\"\"");
        }
        // The last pair of quotes is one too many: only the closing one is wanted.
        out.pop();
        out.push(b'\n');
        Ok(())
    }
}

/// A term and its translation.
#[derive(Serialize)]
struct Constraint<'a> {
    source: &'a str,
    target: &'a str,
    span: [usize; 2],
    target_span: [usize; 2],
}

/// Spans as `[start, end]` pairs.
struct Offsets<'a>(&'a [Span]);

impl Serialize for Offsets<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|span| [span.start, span.end]))
    }
}

pub fn write_value(value: &impl Serialize, out: &mut Vec<u8>) -> Result<()> {
    Ok(serde_json::to_writer(out, value).map_err(io::Error::from)?)
}

fn write_tokens(side: &Side, out: &mut Vec<u8>) -> Result<()> {
    let needs_escape = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    if side.tokens.is_empty() || side.text.bytes().fold(false, |any, byte| any | needs_escape(byte)) {
        return write_value(&side.tokens, out);
    }
    // Most lines have nothing to escape, and one look at the whole line is cheaper than one at each token.
    out.extend_from_slice(b"[\"");
    for index in 0..side.tokens.len() {
        let (token, end) = (side.bytes(&(index..index + 1)), out.len() + side.tokens[index].len());
        // Copying a fixed 16 bytes, then dropping the excess, spares a call for each token.
        match side.text.as_bytes()[token.start..].first_chunk::<16>() {
            Some(chunk) if token.len() <= 16 => out.extend_from_slice(chunk),
            _ => out.extend_from_slice(side.tokens[index].as_bytes()),
        }
        out.truncate(end);
        out.extend_from_slice(b"\",\"");
    }
    out.truncate(out.len() - 2);
    out.push(b']');
    Ok(())
}
