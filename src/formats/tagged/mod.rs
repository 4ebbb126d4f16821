//! Tagged text in CoNLL-U, `word/TAG` lines, columns or Penn brackets; plain text; and saved taggers.

mod columns;
mod conllu;
mod inline;
mod model;
mod plain;

pub(crate) use conllu::retag_conllu;
pub use conllu::write_conllu;
pub use inline::inline_sentence;
pub use model::{Saved, read_tagger, write_tagger};
pub use plain::Splitter;
pub(crate) use plain::has_attached_punctuation;

use super::Text;
use super::grammar::{is_treebank, read_treebank};
use crate::error::{Error, Result};
use crate::models::tag::Corpus;
use unicode_normalization::UnicodeNormalization;

/// The form of a file is that of most of its first lines, so that one bad line can be named.
const TELLING_LINES: usize = 200;

/// Where the words and tags are, in a file that leaves a choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fields {
    /// CoNLL-U's XPOS in place of its UPOS.
    pub xpos: bool,
    /// Counted from 0.
    pub word: Option<usize>,
    pub tag: Option<usize>,
}

/// How a file sets its tags beside its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Conllu,
    /// With the sign between a word and its tag.
    Inline(char),
    Treebank,
    /// Also whatever fits no other form.
    Columns,
}

impl Form {
    pub fn of(content: &str) -> Self {
        let head = head(content);
        if conllu::fits(content, &head) {
            Self::Conllu
        } else if let Some(sign) = inline::sign(&head) {
            Self::Inline(sign)
        } else if is_treebank(content) && head.iter().any(|line| line.starts_with('(') && line.contains(')'))
        {
            Self::Treebank
        } else {
            Self::Columns
        }
    }
}

/// Whether text has tags in any form, as far as its first lines tell.
pub(crate) fn is_tagged(content: &str) -> bool {
    Form::of(content) != Form::Columns || columns::fits(&head(content))
}

/// The lines with their numbers. Files that were joined end to end keep their byte-order marks.
fn numbered(content: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(content.lines().map(|line| line.trim_start_matches('\u{feff}')))
}

fn head(content: &str) -> Vec<&str> {
    let lines = numbered(content).map(|(_, line)| line.trim());
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).take(TELLING_LINES).collect()
}

/// Reads tagged sentences in any [`Form`], and adds to `notes` what the user should know.
pub fn read_tagged(text: &Text, fields: Fields, notes: &mut Vec<String>) -> Result<Corpus> {
    let mut corpus = Corpus::default();
    let form = Form::of(&text.content);
    if form != Form::Treebank {
        notes.extend_from_slice(&text.notes);
    }
    let read = match form {
        Form::Conllu => conllu::read(&text.content, fields, true, &mut corpus),
        Form::Inline(sign) => inline::read(&text.content, sign, &mut corpus),
        Form::Treebank => read_leaves(text, &mut corpus, notes),
        Form::Columns => columns::read(text, fields, &mut corpus, notes),
    };
    read.map_err(|error| error.in_file(&text.name))?;
    corpus.end_sentence();
    if corpus.sentences() == 0 {
        let remedy = "Give CoNLL-U, lines such as the/DET dog/NOUN, or a word and its tag on each line.";
        return Err(Error::input("there are no tagged words", remedy).in_file(&text.name));
    }
    corpus.sort_tags();
    notes.extend(lookalikes(corpus.tags.words()).map(|[first, second]| {
        format!(
            "{} has both the tags {first} and {second}. If they are one tag, spell it one way.",
            text.name
        )
    }));
    Ok(corpus)
}

/// The first two tags that differ only in case, in width or by a last full stop.
fn lookalikes(tags: &[String]) -> Option<[&String; 2]> {
    let mut seen = foldhash::HashMap::default();
    tags.iter().find_map(|tag| {
        let plain: String = tag.trim_end_matches('.').nfkc().flat_map(char::to_lowercase).collect();
        Some([seen.insert(plain, tag)?, tag]).filter(|_| tag.contains(char::is_alphabetic))
    })
}

/// Adds sentences to tag: the words of CoNLL-U, or else a sentence on each line.
pub(crate) fn read_untagged(text: &Text, splitter: &Splitter, corpus: &mut Corpus) -> Result<()> {
    let read = match Form::of(&text.content) {
        Form::Conllu => conllu::read(&text.content, Fields::default(), false, corpus),
        _ => numbered(&text.content).try_for_each(|(_, line)| splitter.add_sentence(line, corpus)),
    };
    corpus.end_sentence();
    read.map_err(|error| error.in_file(&text.name))
}

fn read_leaves(text: &Text, corpus: &mut Corpus, notes: &mut Vec<String>) -> Result<()> {
    let bank = read_treebank(text)?;
    for (tree, &line) in bank.trees.iter().zip(&bank.lines) {
        tree.tagged()
            .try_for_each(|(word, tag)| corpus.push_tagged(word, tag))
            .map_err(|error| error.at_line(line))?;
        corpus.end_sentence();
    }
    notes.extend(bank.notes);
    Ok(())
}
