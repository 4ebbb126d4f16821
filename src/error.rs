//! The library's error: what is wrong, where, and how to put it right.

use std::fmt::Write;

/// What everything that can fail returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose fault an error is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A file or a typed value is at fault. Exit status 1.
    Input,
    /// A file holds something other than text, such as a picture. Exit status 1.
    NotText,
    /// The flags are at fault. Exit status 2.
    Usage,
    /// The result is no longer wanted: its inputs changed, or its reader went away.
    Cancelled,
}

/// Prints as `file, line 3: cause. Remedy.`
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}{cause}. {remedy}", self.location())]
pub struct Error {
    pub kind: ErrorKind,
    pub cause: String,
    pub remedy: String,
    pub file: Option<String>,
    /// Counted from 1.
    pub line: Option<usize>,
    /// The index of the observation at fault, for a caller that knows which line it came from.
    pub observation: Option<usize>,
}

impl Error {
    /// `cause` is a lower-case clause and `remedy` a whole sentence.
    pub fn input(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (cause, remedy) = (cause.into(), remedy.into());
        Self { kind: ErrorKind::Input, cause, remedy, file: None, line: None, observation: None }
    }

    pub fn usage(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Usage, ..Self::input(cause, remedy) }
    }

    pub fn cancelled() -> Self {
        Self { kind: ErrorKind::Cancelled, ..Self::input("the work was dropped", "Start it again.") }
    }

    /// Names the file, unless a more exact caller already has.
    pub fn in_file(mut self, file: &str) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub fn at_line(mut self, line: usize) -> Self {
        self.line.get_or_insert(line);
        self
    }

    pub fn at_observation(self, index: usize) -> Self {
        Self { observation: Some(index), ..self }
    }

    fn location(&self) -> String {
        let mut location = self.file.clone().unwrap_or_default();
        if let Some(line) = self.line {
            let _ = write!(location, "{}line {line}", if location.is_empty() { "" } else { ", " });
        }
        if location.is_empty() { location } else { location + ": " }
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        use std::io::ErrorKind as Io;
        let (cause, remedy) = match error.kind() {
            Io::BrokenPipe => return Self::cancelled(),
            Io::NotFound => ("there is no such file or folder", "Check the path."),
            Io::IsADirectory => ("this is a folder", "Name a file inside it."),
            Io::PermissionDenied | Io::ReadOnlyFilesystem => {
                ("permission is denied", "Change its permissions or choose another place.")
            }
            Io::StorageFull | Io::QuotaExceeded | Io::FileTooLarge => {
                ("there is no room left to write", "Free some space or choose another disk.")
            }
            Io::OutOfMemory => ("it does not fit in the available memory", "Use a smaller input."),
            _ => return Self::input(error.to_string(), "Check that the file is whole, and try again."),
        };
        Self::input(cause, remedy)
    }
}

/// A user's text in quotes, cut short enough for a message.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The first few names, with a count of the others.
pub(crate) fn listed<S: AsRef<str>>(names: impl IntoIterator<Item = S>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let first: Vec<String> = names.by_ref().take(SHOWN).map(|name| name.as_ref().to_owned()).collect();
    match names.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}

/// "1 row", "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
