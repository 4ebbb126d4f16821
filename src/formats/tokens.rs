//! Splitting text into tokens.

use super::composed;
use unicode_segmentation::UnicodeSegmentation;

/// What a line is split into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tokens {
    /// Unicode word segmentation, in lower case.
    Words,
    #[default]
    Whitespace,
    /// What a reader sees as one character, white space aside.
    Chars,
}

impl Tokens {
    pub(crate) const NAMES: &[&str] = &["words", "whitespace", "chars"];

    pub(crate) fn named(name: &str) -> Option<Self> {
        let index = Self::NAMES.iter().position(|known| *known == name)?;
        Some([Self::Words, Self::Whitespace, Self::Chars][index])
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Visits each token as it stands in the line.
    pub(crate) fn each_slice<'a>(self, line: &'a str, mut visit: impl FnMut(&'a str)) {
        match self {
            Self::Words => line.unicode_words().for_each(visit),
            Self::Whitespace if line.is_ascii() => line.split_ascii_whitespace().for_each(visit),
            Self::Whitespace => line.split_whitespace().for_each(visit),
            Self::Chars if line.is_ascii() => {
                let marks = line.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace());
                marks.for_each(|(start, _)| visit(&line[start..=start]));
            }
            Self::Chars => line.graphemes(true).filter(|mark| !mark.trim().is_empty()).for_each(visit),
        }
    }

    /// Visits each token in the form that a model knows it by.
    pub(crate) fn each(self, line: &str, visit: impl FnMut(&str)) {
        match self {
            Self::Words => self.each_slice(&composed(&line.to_lowercase()), visit),
            _ => self.each_slice(&composed(line), visit),
        }
    }

    pub fn split(self, line: &str) -> Vec<String> {
        let mut tokens = Vec::new();
        self.each(line, |token| tokens.push(token.to_owned()));
        tokens
    }
}
