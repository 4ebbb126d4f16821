//! CoNLL-U: a row for each word, numbered from 1 in each sentence. CoNLL-X and CoNLL-U Plus fit too.

use super::{Fields, numbered};
use crate::error::{Error, Result, counted, quoted};
use crate::formats::composed;
use crate::models::tag::{Corpus, Tagged};
use smallvec::SmallVec;
use std::io::Write;

const COLUMNS: [&str; 10] =
    ["ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"];
const DECLARATION: &str = "# global.columns";

type Row<'a> = SmallVec<[&'a str; COLUMNS.len()]>;

enum Id {
    Word(usize),
    /// A multiword token such as `1-2`, or an empty node such as `3.1`.
    NoWord,
}

fn id(field: &str) -> Option<Id> {
    field.parse().map(Id::Word).ok().or_else(|| {
        let (first, second) = field.split_once(['-', '.'])?;
        first.parse::<usize>().and(second.parse::<usize>()).ok().map(|_| Id::NoWord)
    })
}

/// Only a row with tabs can have a space inside a word.
fn fields_of(line: &str) -> Row<'_> {
    let line = line.trim_ascii();
    let (mut row, mut start) = (Row::new(), 0);
    for end in memchr::memchr_iter(b'\t', line.as_bytes()).chain([line.len()]) {
        row.push(&line[start..end]);
        start = end + 1;
    }
    if row.len() > 1 { row } else { line.split_whitespace().collect() }
}

fn declared(content: &str) -> Option<Row<'_>> {
    let names = numbered(content).next()?.1.strip_prefix(DECLARATION)?;
    Some(names.trim_start_matches([' ', '=']).split_whitespace().collect())
}

/// Numbered lines of prose do not fit: they have neither tabs nor a `_`.
pub fn fits(content: &str, head: &[&str]) -> bool {
    let is_row = |line: &&&str| {
        let row = fields_of(line);
        row.len() >= 4 && id(row[0]).is_some() && (line.contains('\t') || row.contains(&"_"))
    };
    let begins = || head.iter().any(|line| fields_of(line).first() == Some(&"1"));
    declared(content).is_some() || 2 * head.iter().filter(is_row).count() >= head.len() && begins()
}

struct Layout {
    width: usize,
    id: Option<usize>,
    word: usize,
    tag: usize,
    tag_name: String,
}

impl Layout {
    fn of(content: &str, fields: Fields) -> Result<Self> {
        // Some files keep only the first few columns, and some add their own.
        let widths: Vec<usize> = super::head(content).into_iter().map(|line| fields_of(line).len()).collect();
        let usual = if widths.contains(&COLUMNS.len()) {
            COLUMNS.len()
        } else {
            widths.into_iter().max().unwrap_or(0)
        };
        let names = declared(content)
            .unwrap_or_else(|| COLUMNS.into_iter().chain(std::iter::repeat("more")).take(usual).collect());
        let position = |name: &str| names.iter().position(|known| *known == name);
        let find = |chosen: Option<usize>, name: &str| {
            chosen.or(position(name)).filter(|index| *index < names.len()).ok_or_else(|| {
                let lacking = chosen.map_or(name.to_owned(), |index| (index + 1).to_string());
                Error::input(format!("there is no column {lacking}"), format!("It has {}.", names.join(", ")))
            })
        };
        let (word, tag) =
            (find(fields.word, "FORM")?, find(fields.tag, if fields.xpos { "XPOS" } else { "UPOS" })?);
        Ok(Self { width: names.len(), id: position("ID"), word, tag, tag_name: names[tag].into() })
    }

    /// The fields of a row that is a word, and the word's number if rows have numbers.
    fn word_row<'a>(&self, line: &'a str) -> Result<Option<(Row<'a>, Option<usize>)>> {
        if line.trim_ascii_start().starts_with('#') {
            return Ok(None);
        }
        let row = fields_of(line);
        let number = match self
            .id
            .and_then(|index| row.get(index))
            .map(|field| (id(field.trim_ascii()), field))
        {
            _ if row.is_empty() => return Ok(None),
            Some((Some(Id::NoWord), _)) => return Ok(None),
            Some((Some(Id::Word(number)), _)) => Some(number),
            Some((None, field)) => {
                let remedy = "Begin a word's row with its number, and a comment with #.";
                return Err(Error::input(format!("{} is not a CoNLL-U word number", quoted(field)), remedy));
            }
            None => None,
        };
        if row.len() != self.width {
            let cause = format!("this row has {} and not {}", counted(row.len(), "field"), self.width);
            return Err(Error::input(cause, "Separate the fields with tabs, and write _ for an empty one."));
        }
        Ok(Some((row, number)))
    }

    /// The word and its tag.
    fn token<'a>(&self, row: &Row<'a>, needs_tag: bool) -> Result<[&'a str; 2]> {
        let [word, tag] = [self.word, self.tag].map(|index| row[index].trim_ascii());
        if word.is_empty() {
            return Err(Error::input("this row has no word", "Fill in its FORM."));
        }
        if needs_tag && matches!(tag, "" | "_") {
            let cause = format!("{} has no {}", quoted(word), self.tag_name);
            return Err(Error::input(
                cause,
                "Fill it in, or choose the other tags with --column upos or xpos.",
            ));
        }
        Ok([word, tag])
    }
}

/// Word numbers, where there are any, say where sentences begin, so blank lines lost or added do no harm.
pub fn read(content: &str, fields: Fields, with_tags: bool, corpus: &mut Corpus) -> Result<()> {
    let layout = Layout::of(content, fields)?;
    let mut expected = 1;
    let mut add = |line: &str| {
        let Some((row, number)) = layout.word_row(line)? else {
            if layout.id.is_none() && line.trim().is_empty() {
                corpus.end_sentence();
            }
            return Ok(());
        };
        match number {
            Some(1) => corpus.end_sentence(),
            Some(number) if number != expected => {
                let cause = format!("word {number} stands where word {expected} or a new sentence should");
                return Err(Error::input(cause, "Number each sentence's words from 1, with none left out."));
            }
            _ => {}
        }
        expected = number.map_or(1, |number| number + 1);
        let [word, tag] = layout.token(&row, with_tags)?;
        if with_tags {
            corpus.push_tagged(&composed(word), &composed(tag))
        } else {
            corpus.push(&composed(word))
        }
    };
    numbered(content).try_for_each(|(number, line)| add(line).map_err(|error| error.at_line(number)))
}

/// Writes new CoNLL-U. `before` sentences have been written already.
pub fn write_conllu(tagged: &Tagged, xpos: bool, before: usize, out: &mut dyn Write) -> Result<()> {
    let corpus = &tagged.corpus;
    for index in 0..corpus.sentences() {
        let words: Vec<&str> = corpus.sentence(index).map(|token| corpus.word(token)).collect();
        let mut rows = format!("# sent_id = {}\n# text = {}\n", before + index + 1, words.join(" "));
        for (number, token) in (1usize..).zip(corpus.sentence(index)) {
            let tag = tagged.tag(token).unwrap_or("_");
            let [upos, xpos] = if xpos { ["_", tag] } else { [tag, "_"] };
            rows.extend([
                itoa::Buffer::new().format(number),
                "\t",
                corpus.word(token),
                "\t_\t",
                upos,
                "\t",
                xpos,
            ]);
            rows.push_str("\t_\t_\t_\t_\t_\n");
        }
        writeln!(out, "{rows}")?;
    }
    Ok(())
}

/// Copies the CoNLL-U that `tagged` was read from, with only its tags replaced.
pub fn retag_conllu(content: &str, fields: Fields, tagged: &Tagged, out: &mut dyn Write) -> Result<()> {
    let layout = Layout::of(content, fields)?;
    let mut tags = (0..tagged.corpus.tokens.len()).map(|token| tagged.tag(token));
    for (_, line) in numbered(content) {
        match layout.word_row(line)? {
            Some((row, _)) => {
                let mut row = row.into_vec();
                row[layout.tag] = tags.next().flatten().unwrap_or("_");
                writeln!(out, "{}", row.join("\t"))?;
            }
            None => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}
