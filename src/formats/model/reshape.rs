//! Adding, renaming and removing an HMM's states, symbols and stop. Every row still sums to 1 afterwards.

use super::edits::{find, not_an_edit};
use super::{ModelFile, check_names};
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::models::em::{Entry, Model, Parameters, Part};
use crate::models::hmm::{Emission, Hmm};

const FIRST_STOP: f64 = 0.1;

/// The rows of a matrix that `order` names, in that order.
fn rows<T: Clone>(matrix: &[T], width: usize, order: &[usize]) -> Vec<T> {
    order.iter().flat_map(|&row| &matrix[row * width..][..width]).cloned().collect()
}

/// The columns that `order` names. One past the last is a column of zeros.
fn columns(matrix: &[f64], width: usize, order: &[usize]) -> Vec<f64> {
    matrix
        .chunks(width)
        .flat_map(|row| order.iter().map(|&column| row.get(column).copied().unwrap_or(0.0)))
        .collect()
}

/// Keeps the states that `order` names. One past the last is a new state, which nothing leads to and which is like the last.
fn keep_states(hmm: &mut Hmm, order: &[usize]) {
    let k = hmm.size();
    let like: Vec<usize> = order.iter().map(|&state| state.min(k - 1)).collect();
    hmm.states = rows(&hmm.states, 1, &like);
    hmm.start = columns(&hmm.start, k, order);
    hmm.transition = columns(&rows(&hmm.transition, k, &like), k, order);
    hmm.stop = hmm.stop.as_ref().map(|stop| rows(stop, 1, &like));
    match &mut hmm.emission {
        Emission::Categorical { symbols, probabilities } => {
            *probabilities = rows(probabilities, symbols.len(), &like)
        }
        Emission::Poisson { rates } => *rates = rows(rates, 1, &like),
        Emission::Mixture(mixtures) => *mixtures = rows(mixtures, 1, &like),
        Emission::Gaussian(gaussians) => {
            let d = gaussians.dimension;
            gaussians.means = rows(&gaussians.means, d, &like);
            gaussians.covariances = rows(&gaussians.covariances, gaussians.layout().cells(), &like);
        }
    }
}

impl ModelFile {
    pub(super) fn reshape(&mut self, words: &[String], command: &str) -> Result<()> {
        let Model::Hmm(hmm) = &mut self.model else {
            return Err(Error::usage(
                "a mixture has no states or symbols to change",
                "Set --components instead.",
            ));
        };
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let (verb, noun, names) = match words[..] {
            ["add", "stop"] if hmm.stop.is_none() => {
                hmm.stop = Some(vec![FIRST_STOP / (1.0 - FIRST_STOP); hmm.size()]);
                return self.normalise();
            }
            ["remove", "stop"] => {
                hmm.stop = None;
                return self.normalise();
            }
            [verb, noun @ ("state" | "symbol"), ref names @ ..] => (verb, noun, names),
            _ => return Err(not_an_edit(command)),
        };
        let known = names_of(hmm, noun)?;
        let count = known.len();
        let index = |name: &str| find(name, noun, count, |index| known[index].clone());
        let (order, named): (Vec<usize>, _) = match (verb, names) {
            ("add", [name]) => ((0..=count).collect(), Some((count, name))),
            ("rename", [old, name]) => ((0..count).collect(), Some((index(old)?, name))),
            ("remove", [name]) => {
                (index(name).map(|gone| (0..count).filter(|&kept| kept != gone).collect())?, None)
            }
            _ => return Err(not_an_edit(command)),
        };
        if order.is_empty() {
            return Err(Error::input(format!("this is the only {noun}"), "Add another before removing it."));
        }
        match &mut hmm.emission {
            Emission::Categorical { symbols, probabilities } if noun == "symbol" => {
                *probabilities = columns(probabilities, count, &order);
                *symbols =
                    order.iter().map(|&symbol| symbols.get(symbol).cloned().unwrap_or_default()).collect();
            }
            _ => {
                limits::STATES.check(order.len())?;
                keep_states(hmm, &order);
            }
        }
        if let Some((index, name)) = named {
            if name.contains(char::is_whitespace) {
                return Err(Error::input(
                    format!("{} is more than one word", quoted(name)),
                    "Join its words with a dash.",
                ));
            }
            let known = names_of(hmm, noun)?;
            known[index] = (*name).into();
            check_names(known, noun)?;
        }
        self.move_written(noun, count, &order);
        self.normalise()
    }

    /// Typed values follow their states and symbols to their new places.
    fn move_written(&mut self, noun: &str, count: usize, order: &[usize]) {
        let moved = |index: usize| {
            if index == count { Some(order.len()) } else { order.iter().position(|&old| old == index) }
        };
        let follow = |(Entry { part, row, column }, text): (Entry, String)| {
            let entry = match (noun, part) {
                ("state", Part::Start) | ("symbol", Part::Emission) => part.at(row, moved(column)?),
                ("state", Part::Transition) => part.at(moved(row)?, moved(column)?),
                ("state", Part::Emission | Part::Rates) => part.at(moved(row)?, column),
                ("symbol", _) => part.at(row, column),
                _ => return None,
            };
            Some((entry, text))
        };
        self.written = std::mem::take(&mut self.written).into_iter().filter_map(follow).collect();
    }

    /// Rescales the rows that gained or lost a column. A row with nothing left becomes even.
    fn normalise(&mut self) -> Result<()> {
        for part in [Part::Start, Part::Transition, Part::Emission] {
            let (rows, columns) = self.model.shape(part);
            self.written.retain(|entry, _| entry.part != part || entry.column < columns);
            for row in 0..rows {
                let numbers = self.model.row(part, row);
                let sum: f64 = numbers.iter().sum();
                for (column, number) in numbers.iter().enumerate().filter(|_| (sum - 1.0).abs() > 1e-9) {
                    self.model.set(
                        part.at(row, column),
                        if sum > 0.0 { number / sum } else { 1.0 / columns as f64 },
                    );
                    self.written.remove(&part.at(row, column));
                }
            }
        }
        self.model.check()
    }
}

fn names_of<'a>(hmm: &'a mut Hmm, noun: &str) -> Result<&'a mut Vec<String>> {
    match &mut hmm.emission {
        _ if noun == "state" => Ok(&mut hmm.states),
        Emission::Categorical { symbols, .. } => Ok(symbols),
        _ => Err(Error::input("this model emits numbers, not symbols", "Edit its states instead.")),
    }
}
