//! Where an input's text comes from: a file, standard input, or memory.

use crate::error::{Error, ErrorKind, Result};
use crate::limits;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use parking_lot::Mutex;
use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use unicode_normalization::{UnicodeNormalization, is_nfc};

/// Files up to this size stay in memory once read, and a workspace holds a copy of them.
pub const SMALL_BYTES: usize = 1 << 20;
const SAMPLE_BYTES: usize = 1 << 16;

/// Decoded text, with what a user should know about how it was read.
#[derive(Debug, Default)]
pub struct Text {
    pub name: String,
    pub content: String,
    pub notes: Vec<String>,
}

impl Text {
    pub fn new(name: &str, content: impl Into<String>) -> Self {
        Self { name: name.into(), content: content.into(), notes: Vec::new() }
    }

    /// The line, from 1, that holds a byte offset.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.content.as_bytes()[..offset.min(self.content.len())]).count()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    File,
    StandardInput,
    /// Built in, typed, or carried by a workspace.
    Memory,
}

type Recipe = Box<dyn Fn() -> Result<String> + Send + Sync>;

/// An input that has been named, and is read when its text is asked for.
pub struct Source {
    /// The path as the user gave it, or a label.
    pub name: String,
    pub(crate) origin: Origin,
    /// Differs each time that a file is opened, so that opening it again reads it again.
    pub(crate) id: u64,
    /// A pipe can be read only once, so its bytes are kept.
    piped: OnceLock<Result<Vec<u8>>>,
    recipe: Option<Recipe>,
    kept: Mutex<Option<(Option<&'static Encoding>, Arc<Text>)>>,
}

impl Source {
    fn new(name: &str, origin: Origin) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let id = OPENED.fetch_add(1, Ordering::Relaxed);
        Self { name: name.into(), origin, id, piped: OnceLock::new(), recipe: None, kept: Mutex::default() }
    }

    /// `-` is standard input. Nothing is read yet.
    pub fn path(path: &str) -> Arc<Self> {
        Arc::new(match path {
            "-" => Self::new("standard input", Origin::StandardInput),
            _ => Self::new(path, Origin::File),
        })
    }

    /// Text that is not from a file. Errors call it `name`.
    pub fn memory(name: &str, content: impl Into<String>) -> Arc<Self> {
        let kept = Mutex::new(Some((None, Arc::new(Text::new(name, content)))));
        Arc::new(Self { kept, ..Self::new(name, Origin::Memory) })
    }

    /// Text that is made when it is first read, so that a key does not wait for it.
    pub(crate) fn made(name: &str, recipe: impl Fn() -> Result<String> + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self { recipe: Some(Box::new(recipe)), ..Self::new(name, Origin::Memory) })
    }

    /// Whether a command could name this input and read the same thing again.
    pub(crate) fn is_on_disk(&self) -> bool {
        let path = Path::new(&self.name);
        self.origin == Origin::File && !self.name.starts_with("/dev/") && (path.is_file() || path.is_dir())
    }

    /// The text, if it is in memory.
    pub(crate) fn kept(&self) -> Option<Arc<Text>> {
        self.kept.lock().as_ref().map(|(_, text)| text.clone())
    }

    /// The whole text: unzipped, decoded, and with `\n` or `\r\n` at the ends of lines.
    pub fn read(&self, encoding: Option<&'static Encoding>) -> Result<Arc<Text>> {
        if let Some((used, text)) = &*self.kept.lock()
            && (*used == encoding || self.origin == Origin::Memory)
        {
            return Ok(text.clone());
        }
        let text = match &self.recipe {
            Some(recipe) => recipe().map(|content| Text::new(&self.name, content)),
            None => self.bytes().and_then(|bytes| decode(&self.name, bytes, encoding)),
        };
        let text = Arc::new(text.map_err(|error| error.in_file(&self.name))?);
        if text.content.len() <= SMALL_BYTES || !self.is_on_disk() {
            *self.kept.lock() = Some((encoding, text.clone()));
        }
        Ok(text)
    }

    /// The text as a stream of UTF-8, for inputs of any size. Bytes that are not text pass through.
    pub(crate) fn stream(
        &self,
        encoding: Option<&'static Encoding>,
    ) -> Result<(Box<dyn BufRead>, Vec<String>)> {
        if self.recipe.is_some() {
            self.read(encoding)?;
        }
        if let Some(text) = self.kept() {
            return Ok((Box::new(Cursor::new(text.content.clone())), text.notes.clone()));
        }
        let open = || -> Result<_> {
            let (mut reader, _) = self.open()?;
            let mut head = Vec::new();
            reader.by_ref().take(SAMPLE_BYTES as u64).read_to_end(&mut head)?;
            let encoding = encoding_of(&head, encoding, head.len() < SAMPLE_BYTES);
            let decoder = DecodeReaderBytesBuilder::new()
                .encoding((encoding != UTF_8).then_some(encoding))
                .utf8_passthru(true)
                .strip_bom(true)
                .build(Cursor::new(head).chain(reader));
            let lines: Box<dyn BufRead> = Box::new(BufReader::with_capacity(SAMPLE_BYTES, decoder));
            Ok((lines, encoding_notes(&self.name, encoding)))
        };
        open().map_err(|error| error.in_file(&self.name))
    }

    /// A reader of the unzipped bytes, and a hint of how many there are.
    fn open(&self) -> Result<(Box<dyn Read>, usize)> {
        let (raw, size): (Box<dyn Read>, _) = if self.origin == Origin::StandardInput {
            (Box::new(std::io::stdin()), 0)
        } else {
            let file = File::open(&self.name)?;
            let size = file.metadata()?.len() as usize;
            (Box::new(file), size)
        };
        let mut raw = BufReader::new(raw);
        if raw.fill_buf()?.starts_with(&[0x1f, 0x8b]) {
            return Ok((Box::new(flate2::bufread::MultiGzDecoder::new(raw)), size));
        }
        Ok((Box::new(raw), size))
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        let read = || {
            let (mut reader, size) = self.open()?;
            limits::FILE_BYTES.check(size)?;
            limits::room_for(size / 8, 1, "reading it")?;
            let mut bytes = Vec::with_capacity(size + 1);
            reader.by_ref().take(limits::FILE_BYTES.most as u64 + 1).read_to_end(&mut bytes)?;
            limits::FILE_BYTES.check(bytes.len())?;
            Ok(bytes)
        };
        if self.is_on_disk() { read() } else { self.piped.get_or_init(read).clone() }
    }
}

impl std::fmt::Debug for Source {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}#{}", self.name, self.id)
    }
}

/// A byte-order mark decides; then the user; then the detector, from where the text stops being ASCII.
fn encoding_of(bytes: &[u8], chosen: Option<&'static Encoding>, whole: bool) -> &'static Encoding {
    Encoding::for_bom(bytes).map(|(marked, _)| marked).or(chosen).unwrap_or_else(|| {
        let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&bytes[end.saturating_sub(2 * SAMPLE_BYTES)..end], whole && end == bytes.len());
        detector.guess(None, Utf8Detection::Allow)
    })
}

fn encoding_notes(name: &str, encoding: &'static Encoding) -> Vec<String> {
    let note = || format!("Read {name} as {}. If that is wrong, pass --encoding.", encoding.name());
    (encoding != UTF_8).then(note).into_iter().collect()
}

/// The error for bytes that are not text in the encoding used.
pub fn not_text(encoding: &str) -> Error {
    let remedy = "If it is text, name its encoding with --encoding, such as utf-16le or gbk.";
    Error { kind: ErrorKind::NotText, ..Error::input(format!("this is not {encoding} text"), remedy) }
}

fn decode(name: &str, mut bytes: Vec<u8>, chosen: Option<&'static Encoding>) -> Result<Text> {
    if super::workbook::is_workbook(&bytes) {
        return super::workbook::read(name, bytes);
    }
    let encoding = encoding_of(&bytes, chosen, true);
    let (decoded, _, malformed) = encoding.decode(&bytes);
    let fault = if malformed { decoded.find('\u{fffd}') } else { memchr::memchr(0, decoded.as_bytes()) };
    if let Some(offset) = fault {
        return Err(not_text(encoding.name()).at_line(Text::new(name, decoded).line_at(offset)));
    }
    let mut content = match decoded {
        Cow::Owned(content) => content,
        Cow::Borrowed(content) => {
            bytes.drain(..bytes.len() - content.len());
            String::from_utf8(bytes).map_err(|_| not_text("UTF-8"))?
        }
    };
    if !content.contains('\n') {
        content = content.replace('\r', "\n");
    }
    Ok(Text { name: name.into(), content, notes: encoding_notes(name, encoding) })
}

/// The composed form of a word, so that both spellings of an accent are the same word.
pub fn composed(word: &str) -> Cow<'_, str> {
    if word.is_ascii() || is_nfc(word) { word.into() } else { word.nfc().collect::<String>().into() }
}
