//! A token on each line, in columns, with a blank line after each sentence.

use super::{Fields, numbered};
use crate::error::{Error, Result, counted, quoted};
use crate::formats::{Text, composed};
use crate::models::tag::Corpus;
use foldhash::HashSet;
use std::borrow::Cow;

const WORD_NAMES: &[&str] = &["word", "words", "token", "tokens", "form"];
const TAG_NAMES: &[&str] =
    &["upos", "pos", "pos_tag", "pos_tags", "postag", "pos tag", "xpos", "tag", "tags", "label"];
const SENTENCE_NAMES: &[&str] = &["sentence", "sentence #", "sentence_id", "sentence id", "sent_id", "sent"];
/// A header may stand below this many lines of title.
const TITLE_LINES: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separator {
    Tab,
    /// With CSV's quotes.
    Sign(u8),
    Spaces,
}

impl Separator {
    /// Without the empty fields at the end, so that a blank row has none.
    fn split(self, line: &str) -> Vec<Cow<'_, str>> {
        let mut row: Vec<Cow<str>> = match self {
            Self::Spaces => line.split_whitespace().map(Cow::from).collect(),
            Self::Tab => line.split('\t').map(|field| unquoted(field.trim())).collect(),
            Self::Sign(sign) if !line.contains('"') => {
                line.split(char::from(sign)).map(|field| field.trim().into()).collect()
            }
            Self::Sign(sign) => {
                let mut builder = csv::ReaderBuilder::new();
                let reader = builder
                    .delimiter(sign)
                    .has_headers(false)
                    .buffer_capacity(256)
                    .from_reader(line.as_bytes());
                let record = reader.into_records().next().and_then(Result::ok).unwrap_or_default();
                record.iter().map(|field| field.trim().to_owned().into()).collect()
            }
        };
        row.truncate(row.iter().rposition(|field| !field.is_empty()).map_or(0, |last| last + 1));
        row
    }

    /// The first separator that splits most lines, with the commonest number of fields that it gives
    /// and the share of the lines that have that many.
    fn of(head: &[&str]) -> Option<(Self, usize, f64)> {
        let separators = [Self::Tab, Self::Sign(b','), Self::Sign(b';'), Self::Sign(b'|'), Self::Spaces];
        separators.into_iter().find_map(|separator| {
            let widths: Vec<usize> =
                head.iter().map(|line| separator.split(line).len()).filter(|width| *width > 0).collect();
            let lines_with = |width: &usize| widths.iter().filter(|other| *other == width).count();
            let split: Vec<usize> = widths.iter().copied().filter(|width| *width > 1).collect();
            let width = split.iter().rev().copied().max_by_key(lines_with)?;
            (2 * split.len() >= widths.len())
                .then(|| (separator, width, lines_with(&width) as f64 / widths.len() as f64))
        })
    }
}

/// Undoes a spreadsheet's quotes. A lone `"` or `""` is a word.
fn unquoted(field: &str) -> Cow<'_, str> {
    match field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.is_empty() && !inner.replace("\"\"", "").contains('"') => {
            inner.replace("\"\"", "\"").into()
        }
        _ => field.into(),
    }
}

/// Prose has lines of many lengths.
pub fn fits(head: &[&str]) -> bool {
    Separator::of(head).is_some_and(|(separator, width, share)| {
        share > 0.9 && head.len() > 1 && (separator == Separator::Tab || width <= 4 && head.len() > 10)
    })
}

/// Short lines of prose can happen to line up. Their would-be tags then hold spaces, or are lower-case
/// words that seldom come twice.
fn is_prose(head: &[&str], separator: Separator, column: usize) -> bool {
    let rows: Vec<_> = head.iter().map(|line| separator.split(line)).collect();
    let tags: Vec<&str> = rows.iter().filter_map(|row| Some(&**row.get(column)?)).collect();
    let is_word = |tag: &&str| tag.len() > 1 && tag.chars().all(char::is_lowercase);
    let are_words = tags.iter().all(is_word) && 2 * tags.iter().collect::<HashSet<_>>().len() > tags.len();
    match separator {
        Separator::Tab => false,
        Separator::Sign(_) => 2 * tags.iter().filter(|tag| tag.contains(' ')).count() > tags.len(),
        Separator::Spaces => are_words && rows[0].len() > 2 || rows.len() == 1,
    }
}

struct Layout {
    /// The line of the header, or 0.
    header: usize,
    word: usize,
    tag: usize,
    sentence: Option<usize>,
}

impl Layout {
    fn named(content: &str, separator: Separator, xpos: bool) -> Option<Self> {
        numbered(content).filter(|(_, line)| !line.trim().is_empty()).take(TITLE_LINES + 1).find_map(
            |(header, line)| {
                let row = separator.split(line);
                let find = |names: &[&str]| {
                    names
                        .iter()
                        .find_map(|name| row.iter().position(|field| field.eq_ignore_ascii_case(name)))
                };
                let tag = find(&["xpos"]).filter(|_| xpos).or(find(TAG_NAMES))?;
                let sentence = find(SENTENCE_NAMES);
                // A first line such as `Wort,POS` is a header too, but `'s POS` is a word with its Penn tag.
                let is_word =
                    |&column: &usize| column != tag && Some(column) != sentence && !row[column].is_empty();
                let other = (0..row.len()).find(is_word).filter(|&column| !row[column].contains(['\'', '’']));
                let word = find(WORD_NAMES)
                    .or(other.filter(|_| header == 1 && separator != Separator::Spaces))
                    .or(sentence.map(|_| row.len()))?;
                Some(Self { header, word, tag, sentence })
            },
        )
    }

    /// The word and then its tag, after any column that only numbers the words.
    fn unnamed(head: &[&str], separator: Separator, width: usize) -> Self {
        let is_numbered =
            |line: &&&str| separator.split(line).first().is_none_or(|field| field.parse::<u64>().is_ok());
        let word = usize::from(width > 2 && 2 * head.iter().filter(is_numbered).count() > head.len());
        Self { header: 0, word, tag: word + 1, sentence: None }
    }
}

pub fn read(text: &Text, fields: Fields, corpus: &mut Corpus, notes: &mut Vec<String>) -> Result<()> {
    let head = super::head(&text.content);
    let found = Separator::of(&head);
    let named = found.and_then(|(separator, ..)| Layout::named(&text.content, separator, fields.xpos));
    let Some((separator, width, _)) = found.filter(|(.., share)| *share >= 0.5 || named.is_some()) else {
        return if head.is_empty() { Ok(()) } else { Err(untagged(&text.content, head[0])) };
    };
    let mut layout = named.unwrap_or_else(|| Layout::unnamed(&head, separator, width));
    (layout.word, layout.tag) = (fields.word.unwrap_or(layout.word), fields.tag.unwrap_or(layout.tag));
    if layout.header == 0 && fields.tag.is_none() && is_prose(&head, separator, layout.tag) {
        return Err(untagged(&text.content, head[0]));
    }
    if layout.header > 0 && layout.word >= width && fields.word.is_none() {
        return Err(
            Error::input("no column holds words", "Add one, and head it word.").at_line(layout.header)
        );
    }
    if layout.word == layout.tag || layout.word.max(layout.tag) >= width {
        let cause =
            format!("words in column {} and tags in column {} do not fit", layout.word + 1, layout.tag + 1);
        return Err(Error::input(
            cause,
            format!("Give --word-column and --tag-column two numbers from 1 to {width}."),
        ));
    }
    if width > 2 && fields.tag.is_none() {
        let (name, word, tag) = (&text.name, layout.word + 1, layout.tag + 1);
        notes.push(format!("In {name}, column {word} is the word and column {tag} its tag. --word-column and --tag-column choose others."));
    }
    read_rows(&text.content, separator, width, &layout, corpus)?;
    corpus.end_sentence();
    let (words, tags) = (corpus.words.words().len(), corpus.tags.words().len());
    if layout.header == 0 && fields.tag.is_none() && tags > 10.max(2 * words) {
        let cause = format!("column {} has {tags} tags for only {words} different words", layout.tag + 1);
        return Err(Error::input(cause, "Say which column is which with --word-column and --tag-column."));
    }
    if corpus.sentences() == corpus.tokens.len() && corpus.sentences() > 1 {
        let remedy = "Put a blank line only after each sentence, and none between its words.";
        return Err(Error::input("every sentence has just one word", remedy));
    }
    if corpus.sentences() == 1 && corpus.tokens.len() > super::TELLING_LINES {
        notes.push(format!("{} has no blank line between sentences, so it is all one sentence.", text.name));
    }
    Ok(())
}

fn read_rows(
    content: &str,
    separator: Separator,
    width: usize,
    layout: &Layout,
    corpus: &mut Corpus,
) -> Result<()> {
    let mut sentence = Cow::from("");
    for (number, line) in numbered(content).skip(layout.header) {
        let row = separator.split(line);
        // `#` is also a word, and then its row is like any other.
        let is_comment = line.starts_with('#') && (row.len() != width || row[0].starts_with("# "));
        if row.is_empty() && layout.sentence.is_none() || line.starts_with("-DOCSTART-") {
            corpus.end_sentence();
        } else if !is_comment && !row.is_empty() {
            let field = |index| row.get(index).filter(|field: &&Cow<str>| !field.is_empty());
            let is_whole = row.len() == width
                || layout.header > 0 && separator != Separator::Spaces && row.len() < width;
            let Some((word, tag)) = field(layout.word).zip(field(layout.tag)).filter(|_| is_whole) else {
                let filled = row.iter().filter(|field| !field.is_empty()).count();
                let cause =
                    format!("{} has {} and not {width}", quoted(line.trim()), counted(filled, "field"));
                let remedy = "Give a word and its tag on each line, and begin a comment with #.";
                return Err(Error::input(cause, remedy).at_line(number));
            };
            if let Some(name) = layout.sentence.and_then(field).filter(|name| **name != sentence) {
                corpus.end_sentence();
                sentence = name.clone();
            }
            corpus.push_tagged(&composed(word), &composed(tag)).map_err(|error| error.at_line(number))?;
        }
    }
    Ok(())
}

fn untagged(content: &str, first: &str) -> Error {
    let remedy = "Learning needs CoNLL-U, word/TAG lines, columns or Penn trees. Plain text to tag goes after --sentences.";
    let line = numbered(content).find(|(_, line)| line.trim() == first).map_or(1, |(number, _)| number);
    Error::input(format!("{} has no tags", quoted(first)), remedy).at_line(line)
}
