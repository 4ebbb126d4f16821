//! Viterbi's algorithm over the states that each word can have:
//!
//! ```text
//! δₜ(j)    = max over i of δₜ₋₁(i) · a(i, j) · s(i, j) · b(j, wₜ)            first order
//! δₜ(i, j) = max over h of δₜ₋₁(h, i) · a(h i, j) · s(i, j) · b(j, wₜ)       second order
//! ```
//!
//! s is the probability of the word's class, and 1 without word states. The end of the sentence is
//! one more column, whose only state is the edge.

use super::State;
use crate::error::Result;
use crate::limits;
use foldhash::HashMap;

/// A decoder forgets the transitions that it has worked out once it holds this many.
const MOST_REMEMBERED: usize = 1 << 23;
/// With more tags than this, a whole row of transitions costs more than the few that a word needs.
const MOST_TAGS_BY_ROWS: usize = 100;

/// A state that a word is tried with, and the word's probability in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub state: State,
    pub log_emission: f64,
}

impl Candidate {
    pub const EDGE: Self = Self { state: State::EDGE, log_emission: 0.0 };
}

/// The probabilities that tagging needs.
pub trait Tagger: Send + Sync {
    fn tags(&self) -> &[String];
    fn is_second_order(&self) -> bool;
    /// Whether a tag has several states, one for each class of words.
    fn has_classes(&self) -> bool;
    fn knows(&self, word: &str) -> bool;
    /// At least one, in the order of their tags. `opens` says whether the word is first in its sentence.
    fn candidates(&self, word: &str, opens: bool) -> Vec<Candidate>;
    /// a: the probability of each tag after two states, and then that of the end.
    fn next_tags(&self, states: [State; 2]) -> Vec<f64>;
    /// One column of [`Self::next_tags`].
    fn next_tag(&self, states: [State; 2], column: usize) -> f64 {
        self.next_tags(states)[column]
    }
    /// s: the probability of the next state's class, given its tag.
    fn class_share(&self, last: State, next: State) -> f64;
}

/// One sentence's table. Column 0 is the start, column t is word t, and the last is the end.
/// A column has a cell for each of its candidates, and in second order for each pair of one from the
/// column before and one of its own.
#[derive(Clone, Debug, Default)]
pub struct Lattice {
    candidates: Vec<Candidate>,
    /// Where each column's candidates and cells begin, and where the last ones end.
    bounds: Vec<(usize, usize)>,
    log_delta: Vec<f64>,
    /// The best cell of the column before.
    back: Vec<u32>,
    second_order: bool,
}

impl Lattice {
    pub fn new(tagger: &dyn Tagger, words: &[String]) -> Result<Self> {
        let columns: Vec<_> =
            words.iter().enumerate().map(|(index, word)| tagger.candidates(word, index == 0)).collect();
        let mut decoder = Decoder::new(tagger);
        decoder.fill(columns.iter().map(Vec::as_slice), &|| Ok(()))?;
        Ok(decoder.lattice)
    }

    pub fn columns(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn candidates(&self, column: usize) -> &[Candidate] {
        &self.candidates[self.bounds[column].0..self.bounds[column + 1].0]
    }

    pub fn log_deltas(&self, column: usize) -> &[f64] {
        &self.log_delta[self.bounds[column].1..self.bounds[column + 1].1]
    }

    /// A cell's own candidate.
    pub fn candidate(&self, column: usize, cell: usize) -> Candidate {
        let candidates = self.candidates(column);
        candidates[cell % candidates.len()]
    }

    /// The state before a cell's own, and its own. In first order the one before is always the edge.
    pub fn states(&self, column: usize, cell: usize) -> [State; 2] {
        let before = match self.second_order && column > 0 {
            true => self.candidates(column - 1)[cell / self.candidates(column).len()].state,
            false => State::EDGE,
        };
        [before, self.candidate(column, cell).state]
    }

    /// The cell of the column before that the best path into this one comes from.
    pub(crate) fn back(&self, column: usize, cell: usize) -> usize {
        self.back[self.bounds[column].1 + cell] as usize
    }

    /// The first of the greatest among some cells of a column.
    pub fn best(&self, column: usize, cells: impl Iterator<Item = usize>) -> Option<usize> {
        let log_deltas = self.log_deltas(column);
        cells.reduce(|best, cell| if log_deltas[cell] > log_deltas[best] { cell } else { best })
    }

    /// The best path's cell in each column, or `None` if every path has probability 0.
    pub fn path(&self) -> Option<Vec<usize>> {
        let end = self.columns() - 1;
        let last = self.best(end, 0..self.log_deltas(end).len())?;
        let mut path = vec![last; end + 1];
        for column in (1..=end).rev() {
            path[column - 1] = self.back(column, path[column]);
        }
        self.log_deltas(end)[last].is_finite().then_some(path)
    }

    /// Sets out the columns, with every cell but the start at probability 0.
    fn lay_out<'c>(&mut self, words: impl Iterator<Item = &'c [Candidate]> + Clone) -> Result<()> {
        let edge = || std::iter::once([Candidate::EDGE].as_slice());
        let columns = edge().chain(words).chain(edge());
        let (mut candidates, mut cells, mut depth) = (0, 0, 1);
        self.bounds.clear();
        self.bounds.push((0, 0));
        for column in columns.clone() {
            (candidates, cells) = (candidates + column.len(), cells + depth * column.len());
            depth = if self.second_order { column.len() } else { 1 };
            self.bounds.push((candidates, cells));
        }
        if cells > self.back.capacity() {
            limits::room_for(cells + candidates, 2, "the table of the longest sentence")?;
        }
        self.candidates.clear();
        columns.for_each(|column| self.candidates.extend_from_slice(column));
        self.log_delta.clear();
        self.log_delta.resize(cells, f64::NEG_INFINITY);
        self.log_delta[0] = 0.0;
        self.back.clear();
        self.back.resize(cells, 0);
        Ok(())
    }
}

/// Fills one lattice after another, and remembers the logarithms of the transitions that it meets.
pub(super) struct Decoder<'a> {
    tagger: &'a dyn Tagger,
    pub lattice: Lattice,
    /// Where each context's row begins in `log_next_tags`.
    rows: HashMap<(State, State), usize>,
    log_next_tags: Vec<f64>,
    log_class_shares: HashMap<(State, State), f64>,
    /// ln s + ln b for each candidate of the column in hand.
    arrivals: Vec<f64>,
}

impl<'a> Decoder<'a> {
    pub fn new(tagger: &'a dyn Tagger) -> Self {
        let lattice = Lattice { second_order: tagger.is_second_order(), ..Lattice::default() };
        let (rows, log_class_shares) = Default::default();
        Self { tagger, lattice, rows, log_next_tags: Vec::new(), log_class_shares, arrivals: Vec::new() }
    }

    /// `check` is called now and then in a long sentence, and its error stops the work.
    pub fn fill<'c>(
        &mut self,
        words: impl Iterator<Item = &'c [Candidate]> + Clone,
        check: &dyn Fn() -> Result<()>,
    ) -> Result<()> {
        self.lattice.lay_out(words)?;
        for column in 1..self.lattice.columns() {
            if column % 256 == 0 {
                check()?;
            }
            if self.log_next_tags.len() + self.log_class_shares.len() > MOST_REMEMBERED {
                self.rows.clear();
                self.log_next_tags.clear();
                self.log_class_shares.clear();
            }
            self.fill_column(column);
        }
        Ok(())
    }

    fn fill_column(&mut self, column: usize) {
        let Self { tagger, lattice, rows, log_next_tags, log_class_shares, arrivals } = self;
        let Lattice { candidates, bounds, log_delta, back, second_order } = lattice;
        let of = |column: usize| &candidates[bounds[column].0..bounds[column + 1].0];
        let befores = if *second_order && column > 1 { of(column - 2) } else { &[Candidate::EDGE] };
        let (lasts, nexts, tags) = (of(column - 1), of(column), tagger.tags().len());
        let (has_classes, by_rows) =
            (tagger.has_classes(), tags <= MOST_TAGS_BY_ROWS || nexts.len() == tags || lasts.len() == tags);
        for (last_index, last) in lasts.iter().map(|last| last.state).enumerate() {
            arrivals.clear();
            arrivals.extend(nexts.iter().map(|next| match has_classes {
                true => {
                    let share = log_class_shares.entry((last, next.state));
                    next.log_emission + *share.or_insert_with(|| tagger.class_share(last, next.state).ln())
                }
                false => next.log_emission,
            }));
            let first_cell = bounds[column].1 + if *second_order { last_index * nexts.len() } else { 0 };
            for (before_index, before) in befores.iter().enumerate() {
                let from = before_index * lasts.len() + last_index;
                let so_far = log_delta[bounds[column - 1].1 + from];
                let row = by_rows.then(|| {
                    *rows.entry((before.state, last)).or_insert_with(|| {
                        let row = log_next_tags.len();
                        log_next_tags.extend(tagger.next_tags([before.state, last]).into_iter().map(f64::ln));
                        row
                    })
                });
                for (cell, (next, arrival)) in (first_cell..).zip(nexts.iter().zip(&*arrivals)) {
                    let log_transition = match row {
                        Some(row) => log_next_tags[row + next.state.column(tags)],
                        None => tagger.next_tag([before.state, last], next.state.column(tags)).ln(),
                    };
                    let score = so_far + log_transition + arrival;
                    if score > log_delta[cell] {
                        (log_delta[cell], back[cell]) = (score, from as u32);
                    }
                }
            }
        }
    }
}
