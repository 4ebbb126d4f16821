//! Choosing which of a table's columns to use, and which one dates its rows.

use super::super::parameters::{COLUMNS, GROUP, TIME};
use super::{Form, Request};
use crate::error::{Error, Result, counted, listed};
use crate::formats::table::{Content, Role, Table};
use std::collections::BTreeMap;

/// A column of symbols is matched to a model by this many of its cells.
const JUDGED_ROWS: usize = 200;

/// Where some column has a fault, the time is looked for among this many.
const TRIED_COLUMNS: usize = 4;

#[derive(Default)]
pub struct Choice {
    pub used: Vec<usize>,
    pub group: Option<usize>,
    pub time: Option<usize>,
    /// The columns that had to be read as numbers to make the choice.
    pub numbers: BTreeMap<usize, Vec<f64>>,
    /// Whether the user or the model named the columns.
    pub named: bool,
    /// Whether all that was left to use looks like an index or a time.
    pub only_labels: bool,
}

/// `a,b`, `2,3` or `2-5`. A name with a comma in it may stand alone.
fn find_all(table: &Table, list: &str) -> Result<Vec<usize>> {
    if let Some(column) = table.named(list)? {
        return Ok(vec![column]);
    }
    let mut columns = Vec::new();
    for name in list.split(',').filter(|name| !name.trim().is_empty()) {
        let range = crate::view::parameter::sizes(name).filter(|range| *range.end() <= table.columns.len());
        match (table.find(name), range) {
            (Err(_), Some(range)) => columns.extend(range.map(|number| number - 1)),
            (found, _) => columns.push(found?),
        }
    }
    let mut seen = foldhash::HashSet::default();
    columns.retain(|column| seen.insert(*column));
    Ok(columns)
}

/// The numbers of those columns that have no fault, which is no concern in a column that is not used.
fn readable(table: &Table, columns: &[usize]) -> BTreeMap<usize, Vec<f64>> {
    let read = |columns: &[usize]| {
        table.numbers(columns).ok().map(|numbers| columns.iter().copied().zip(numbers).collect::<Vec<_>>())
    };
    let singly = || columns.chunks(1).take(TRIED_COLUMNS).filter_map(read).flatten().collect();
    read(columns).unwrap_or_else(singly).into_iter().collect()
}

fn is_distinct(columns: &[usize]) -> bool {
    columns.iter().collect::<foldhash::HashSet<_>>().len() == columns.len()
}

pub fn names(table: &Table, columns: impl IntoIterator<Item = usize>) -> String {
    listed(columns.into_iter().map(|column| &table.columns[column].name))
}

impl Request<'_> {
    pub(super) fn choose(&self, table: &Table, form: Form) -> Result<Choice> {
        let find = |parameter| match self.settings.text(parameter) {
            name if !self.settings.is_set(parameter) || name.eq_ignore_ascii_case("none") => Ok(None),
            name => table.find(name).map(Some),
        };
        let named = self.named_columns(table)?;
        let mut choice =
            Choice { group: find(&GROUP)?, time: find(&TIME)?, named: named.is_some(), ..Choice::default() };
        choice.used = named.unwrap_or_default();
        if let Some(time) = choice.time.filter(|time| choice.used.contains(time)) {
            return Err(Error::usage(
                format!("{} is the time, which is never fitted", table.describe(time)),
                "Leave it out of --columns.",
            ));
        }
        let others: Vec<usize> = (0..table.columns.len())
            .filter(|column| {
                !choice.used.contains(column) && ![choice.group, choice.time].contains(&Some(*column))
            })
            .collect();
        let holding =
            |content| others.iter().copied().filter(move |&column| table.columns[column].content == content);
        let numeric: Vec<usize> = holding(Content::Numbers).collect();
        let wants_time = self.want.ordered && !self.settings.is_set(&TIME);
        choice.numbers = match choice.named {
            true if wants_time => readable(table, &numeric),
            false if form != Form::Symbols || table.columns.len() > 1 => {
                numeric.iter().copied().zip(table.numbers(&numeric)?).collect()
            }
            _ => BTreeMap::new(),
        };
        let roles: BTreeMap<usize, Role> =
            choice.numbers.iter().map(|(&column, numbers)| (column, table.role(column, numbers))).collect();
        if !choice.named {
            let is_measured =
                |column: &usize| roles.get(column).is_none_or(|role| *role == Role::Measurement);
            choice.used = numeric.iter().copied().filter(is_measured).collect();
            if form == Form::Symbols {
                choice.used = self.symbol_columns(table, choice.used, holding(Content::Words).collect());
            }
            // What only looks like an index may be all that there is, or one of as many as the model takes.
            let unlabelled: Vec<usize> = numeric
                .iter()
                .copied()
                .filter(|column| is_measured(column) || !table.is_headed_as_label(*column))
                .collect();
            choice.only_labels = choice.used.is_empty();
            if self.want.dimension == Some(unlabelled.len()) && choice.used.len() < unlabelled.len() {
                choice.used = unlabelled;
            } else if choice.only_labels {
                choice.used.extend(unlabelled.last());
            }
        }
        if !self.settings.is_set(&TIME) {
            let timed =
                roles.iter().filter(|(column, role)| **role == Role::Time && !choice.used.contains(column));
            choice.time = holding(Content::Dates).chain(timed.map(|(column, _)| *column)).next();
        }
        if choice.used.is_empty() {
            let remedy =
                format!("The columns are {}. Choose with --columns.", names(table, 0..table.columns.len()));
            return Err(Error::input(
                if form == Form::Symbols {
                    "no column holds symbols"
                } else {
                    "no column holds numbers that do more than number or date the rows"
                },
                remedy,
            ));
        }
        Ok(choice)
    }

    /// The columns that the user or the model names.
    fn named_columns(&self, table: &Table) -> Result<Option<Vec<usize>>> {
        if self.settings.is_set(&COLUMNS) {
            return find_all(table, self.settings.text(&COLUMNS)).map(Some);
        }
        // A model fitted to a table with no header calls its columns x1, x2 and so on.
        let position = |name: &String| name.strip_prefix('x')?.parse::<usize>().ok()?.checked_sub(1);
        let positions: Option<Vec<usize>> = self.want.columns.iter().map(position).collect();
        if !table.has_header {
            let is_there = |columns: &Vec<usize>| columns.iter().all(|&column| column < table.columns.len());
            return Ok(
                positions.filter(|columns| !columns.is_empty() && is_there(columns) && is_distinct(columns))
            );
        }
        if positions.is_some() && self.want.columns.iter().all(|name| table.named(name) == Ok(None)) {
            return Ok(None);
        }
        let find = |name: &String| {
            table.named(name)?.ok_or_else(|| {
                let cause = format!(
                    "there is no column {}, which the model was fitted to",
                    crate::error::quoted(name)
                );
                let (own, wanted) =
                    (names(table, 0..table.columns.len()), counted(self.want.columns.len(), "column"));
                Error::input(
                    cause,
                    format!("The columns are {own}. Name {wanted} in the model's order with --columns."),
                )
            })
        };
        let columns = self.want.columns.iter().map(find).collect::<Result<Vec<_>>>()?;
        if !is_distinct(&columns) {
            return Err(Error::input(
                "the model names one column twice",
                "Choose its columns with --columns.",
            ));
        }
        Ok(Some(columns))
    }

    /// Those that hold a model's symbols; with no model, whole numbers, or else words.
    fn symbol_columns(&self, table: &Table, mut numeric: Vec<usize>, words: Vec<usize>) -> Vec<usize> {
        let rows = table.rows().min(JUDGED_ROWS);
        let is_known = |cell: &str| {
            self.want
                .symbols
                .iter()
                .any(|symbol| symbol == cell || Some(symbol.as_str()) == cell.strip_suffix(".0"))
        };
        let fits =
            |&column: &usize| 2 * (0..rows).filter(|&row| is_known(&table.cell(row, column))).count() > rows;
        let fitting: Vec<usize> = numeric.iter().chain(&words).copied().filter(fits).collect();
        if !fitting.is_empty() {
            return fitting;
        }
        if !words.is_empty() {
            numeric.retain(|&column| !table.columns[column].fractional);
        }
        if numeric.is_empty() { words } else { numeric }
    }
}
