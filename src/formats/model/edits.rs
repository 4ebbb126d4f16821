//! Edits of a model as commands, so that a list of them can be undone, saved and given as flags.
//!
//! ```text
//! transition hot cold = 1/3     one value; the rest of its row makes room, typed values last
//! transition hot cold ~ 0.45    one value; the rest of its row keeps its proportions
//! emission hot = .2 .4 .4       a whole row
//! add state warm                also: rename state warm mild, remove symbol 3, add stop
//! ```

use super::ModelFile;
use crate::error::{Error, Result, counted, listed, quoted};
use crate::formats::{composed, number};
use crate::models::em::{Entry, Locks, Model, Parameters, Part};

/// Words joined into a command, quoted where they need it.
pub fn command<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "._-+/".contains(c));
    let quote =
        |word: &str| if plain(word) { word.into() } else { format!("'{}'", word.replace('\'', "'\\''")) };
    words.into_iter().filter(|word| !word.is_empty()).map(quote).collect::<Vec<String>>().join(" ")
}

/// How a command names a row, or with `column` one entry of it.
pub fn address(model: &Model, part: Part, row: usize, column: Option<usize>) -> String {
    let column = column.map(|column| model.column_name(part, column)).unwrap_or_default();
    command([part.name(), &model.row_name(part, row), &column])
}

fn words(text: &str) -> Result<Vec<String>> {
    let words = shlex::split(&composed(text)).filter(|words| !words.is_empty());
    words.ok_or_else(|| not_an_edit(text))
}

pub(super) fn not_an_edit(text: &str) -> Error {
    let remedy = "Write it like \"transition hot cold = 1/3\", \"start = .8 .2\" or \"add state warm\".";
    Error::usage(format!("{} is not an edit of the model", quoted(text)), remedy)
}

/// A name among `count`, in any letter case if that is clear, or else a number from 1.
pub(super) fn find(wanted: &str, noun: &str, count: usize, name: impl Fn(usize) -> String) -> Result<usize> {
    let alike = || {
        let mut alike = (0..count).filter(|&index| name(index).to_lowercase() == wanted.to_lowercase());
        alike.next().filter(|_| alike.next().is_none())
    };
    let has_numerals = || (0..count).any(|index| name(index).parse::<usize>().is_ok());
    let numbered =
        || wanted.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < count && !has_numerals());
    (0..count).find(|&index| name(index) == wanted).or_else(alike).or_else(numbered).ok_or_else(|| {
        let remedy = format!("Choose one of {}.", listed((0..count).map(&name)));
        Error::input(format!("the model has no {noun} {}", quoted(wanted)), remedy)
    })
}

/// The entries that `transition`, `transition hot` or `transition hot cold` stands for, row by row.
pub fn find_entries(model: &Model, address: &str) -> Result<Vec<Entry>> {
    let (words, parts) = (words(address)?, model.parts());
    let is_meant =
        |part: &&Part| part.name().trim_end_matches('s').eq_ignore_ascii_case(words[0].trim_end_matches('s'));
    let part = match parts.iter().find(is_meant) {
        Some(part) => *part,
        None => parts[find(&words[0], "part", parts.len(), |index| parts[index].name().into())?],
    };
    let (rows, columns) = model.shape(part);
    let row = |name: &str| find(name, &format!("{} row", part.name()), rows, |row| model.row_name(part, row));
    let column = |name: &str| {
        find(name, &format!("{} column", part.name()), columns, |column| model.column_name(part, column))
    };
    Ok(match &words[1..] {
        [] => model.entries(part).collect(),
        [name] if model.row_name(part, 0).is_empty() => vec![part.at(0, column(name)?)],
        [name] => row(name).map(|row| (0..columns).map(|column| part.at(row, column)).collect())?,
        [row_name, column_name] => vec![part.at(row(row_name)?, column(column_name)?)],
        _ => return Err(not_an_edit(address)),
    })
}

impl ModelFile {
    /// Applies one command. Locked entries keep their values when a row is rescaled.
    /// Call `model.check()` after the last, since only it looks at the covariances.
    pub fn apply(&mut self, command: &str, locks: &Locks) -> Result<()> {
        if ["add", "rename", "remove"].contains(&command.split_whitespace().next().unwrap_or("")) {
            return self.reshape(&words(command)?, command);
        }
        let (address, values) = command.rsplit_once(['=', '~']).ok_or_else(|| not_an_edit(command))?;
        let entries = find_entries(&self.model, address)?;
        let mut texts = number::typed_items(values);
        // `1,0` is a row where two values are wanted.
        if texts.len() < entries.len() {
            texts = texts.iter().flat_map(|text| text.split(',')).collect();
        }
        if texts.len() != entries.len() {
            let cause =
                format!("{} takes {}, not {}", address.trim(), counted(entries.len(), "value"), texts.len());
            return Err(Error::input(cause, "Give a value for each column, with spaces between them."));
        }
        let numbers = texts.iter().map(|text| number::typed(text)).collect::<Result<Vec<_>>>()?;
        let Entry { part, row, .. } = entries[0];
        if part.is_distribution()
            && let Some(index) = numbers.iter().position(|number| !(0.0..=1.0).contains(number))
        {
            return Err(Error::input(
                format!("{} is not a probability", texts[index]),
                "Use a value from 0 to 1.",
            ));
        }
        let (typed, whole_rows) =
            (command[address.len()..].starts_with('='), entries.len() >= self.model.shape(part).1);
        let before: Vec<_> = self.written.keys().map(|&entry| (entry, self.model.get(entry))).collect();
        if whole_rows {
            entries.iter().zip(&numbers).for_each(|(&entry, &number)| self.model.set(entry, number));
        } else {
            let held = if typed { self.typed_that_fit(entries[0], numbers[0], locks) } else { None };
            self.model.adjust(entries[0], numbers[0], held.as_ref().unwrap_or(locks));
        }
        for (entry, _) in before
            .into_iter()
            .filter(|&(entry, value)| (self.model.get(entry) - value).abs() > 1e-12 * value.abs())
        {
            self.written.remove(&entry);
        }
        for ((&entry, text), number) in entries.iter().zip(texts).zip(numbers) {
            self.written.remove(&entry);
            if typed && (self.model.get(entry) - number).abs() <= 1e-12 {
                self.written.insert(entry, text.into());
            }
        }
        if whole_rows && part.is_distribution() {
            for row in row..=entries[entries.len() - 1].row {
                let note = self.rescale(part, row)?;
                self.notes.extend(note);
            }
        }
        Ok(())
    }

    /// The locks, and with them the values typed earlier in this row, if the others can make room for `value`.
    /// That lets a row be typed one value after another.
    fn typed_that_fit(&self, entry: Entry, value: f64, locks: &Locks) -> Option<Locks> {
        let others = (0..self.model.shape(entry.part).1)
            .map(|column| Entry { column, ..entry })
            .filter(|&other| other != entry);
        let (held, free): (Vec<_>, Vec<_>) =
            others.partition(|other| locks.holds(*other) || self.written.contains_key(other));
        let room = 1.0 - value - held.iter().map(|&other| self.model.get(other)).sum::<f64>();
        let mut locks = locks.clone();
        held.into_iter().for_each(|other| locks.set(other, true));
        (room >= -1e-12 && !free.is_empty()).then_some(locks)
    }
}
