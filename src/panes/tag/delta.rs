//! The Viterbi grids: the best path into each tag, and in second order into each pair of tags.

use super::factors::{CLASSES, EMISSIONS, TRANSITIONS};
use super::walk::{DELTA, Walk};
use super::working::END;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Value, subscript};
use crate::models::tag::Candidate;

pub const PAIRS: &str = "pairs";

impl Walk {
    /// The lattice's cells that have a tag in a column.
    fn cells_with(&self, column: usize, tag: u16) -> impl Iterator<Item = usize> + use<> {
        let (candidates, cells) = (self.lattice.candidates(column), self.lattice.log_deltas(column).len());
        (candidates.binary_search_by_key(&tag, |candidate| candidate.state.tag).unwrap_or(cells)..cells)
            .step_by(candidates.len())
    }

    fn best_with(&self, column: usize, tag: u16) -> Option<usize> {
        self.lattice.best(column, self.cells_with(column, tag))
    }

    fn pair_at(&self, column: usize, cell: usize) -> [u16; 2] {
        self.lattice.states(column, cell).map(|state| state.tag)
    }

    /// The product that leads from a cell of one column to a candidate of the next. `in_pairs` says
    /// which grid is being explained, so that the earlier δ lights up there if it can.
    fn way(&self, column: usize, from: usize, next: Candidate, in_pairs: bool) -> Term {
        let (tagger, states) = (self.tagger(), self.lattice.states(column, from));
        let (last, next_row) = (states[1], self.row_of(next.state.tag));
        let mut factors = Vec::new();
        if column > 0 {
            let delta = Factor::log(self.lattice.log_deltas(column)[from]);
            factors.push(match !in_pairs && self.best_with(column, last.tag) == Some(from) {
                true => delta.at(DELTA, self.row_of(last.tag), column - 1),
                false => delta.at(PAIRS, self.pairs.place(self.pair_at(column, from)), column - 1),
            });
        }
        let context = self.contexts.place(states);
        let transition = tagger.next_tag(states, next.state.column(tagger.tags().len()));
        factors.push(Factor::log(transition.ln()).at(TRANSITIONS, context, next_row));
        if column < self.words.len() {
            if tagger.has_classes() {
                let row = self.classes.place((last, next.state.class));
                factors
                    .push(Factor::log(tagger.class_share(last, next.state).ln()).at(CLASSES, row, next_row));
            }
            factors.push(Factor::log(next.log_emission).at(EMISSIONS, next_row, column));
        }
        let before = (tagger.is_second_order() && column > 0).then_some(states[0]);
        let names: Vec<&str> = before.iter().chain([&last]).map(|state| self.tag_name(state.tag)).collect();
        Term::new(if before.is_some() { names.join(" ") } else { format!("from {}", names[0]) }, factors)
    }

    /// The ways into a cell of [`DELTA`]: one for each tag before it.
    fn ways(&self, tag: u16, t: usize) -> Vec<Term> {
        if t == self.words.len() {
            return self.cells_with(t, tag).map(|from| self.way(t, from, Candidate::EDGE, false)).collect();
        }
        let into = |cell| {
            let next = self.lattice.candidate(t + 1, cell);
            let froms = match self.tagger().is_second_order() {
                true => self.lattice.back(t + 1, cell)..self.lattice.back(t + 1, cell) + 1,
                false => 0..self.lattice.log_deltas(t).len(),
            };
            froms.map(move |from| self.way(t, from, next, false))
        };
        self.cells_with(t + 1, tag).flat_map(into).collect()
    }

    fn formula(&self, tags: &str, last: u16, t: usize) -> String {
        let (tag, now, earlier) = (self.tag_name(last), subscript(t + 1), subscript(t));
        let (over, before) =
            match tags.strip_suffix(tag).map(str::trim).filter(|_| self.tagger().is_second_order()) {
                None => ("i", "i".into()),
                Some("") => ("h, i", "h i".into()),
                Some(fixed) => ("h", format!("h {fixed}")),
            };
        let share = if self.tagger().has_classes() { "·s" } else { "" };
        match self.words.get(t) {
            Some(word) if t == 0 => format!("δ{now}({tags}) = a(start, {tag}){share}·b({tag}, {word})"),
            Some(word) => format!(
                "δ{now}({tags}) = max over {over} of δ{earlier}({before})·a({before}, {tag}){share}·b({tag}, {word})"
            ),
            None if before == "i" => {
                format!("δ{earlier}({tag})·a({tag}, {END}): the best path that ends in {tag}")
            }
            None => format!(
                "max over i of δ{earlier}(i {tag})·a(i {tag}, {END}): the best path that ends in {tag}"
            ),
        }
    }

    /// `pointer` is the tag that the cell points back to, and its own.
    fn cell(&self, log_delta: f64, pointer: Option<[u16; 2]>, is_on_path: bool) -> Cell {
        let mut cell = Cell::from(Value::log(log_delta));
        if let Some([from, own]) = pointer.filter(|_| log_delta.is_finite()) {
            cell = cell.pointing(self.row_of(from).cmp(&self.row_of(own)), self.tag_name(from));
        }
        if is_on_path { cell.on_path('●') } else { cell }
    }

    fn untried(&self, tags: &str, t: usize) -> Explanation {
        let word = &self.words[t.min(self.words.len() - 1)];
        Explanation::given(format!("{tags} is not tried at {word}.")).remark(
            "With any refinement on, a word is tried with its ten likeliest tags at most, and with none that is a thousand times less likely than its best.",
        )
    }

    pub fn delta(&self, step: usize) -> Grid<'_> {
        let cell = move |row: usize, t: usize| {
            let (tag, is_on_path) =
                (self.tags[row], self.is_traced(t, step) && self.chosen(t) == Some(self.tags[row]));
            match self.is_filled(row, t, step) {
                None => Cell::default(),
                Some(false) => Value::Pending.into(),
                Some(true) if t == self.words.len() => {
                    let ways = self.ways(tag, t).into_iter().map(|way| way.log_magnitude().0);
                    self.cell(ways.fold(f64::NEG_INFINITY, f64::max), None, is_on_path)
                }
                Some(true) => {
                    let best = self.best_with(t + 1, tag).unwrap_or(0);
                    let from = (t > 0)
                        .then(|| [self.lattice.candidate(t, self.lattice.back(t + 1, best)).state.tag, tag]);
                    self.cell(self.lattice.log_deltas(t + 1)[best], from, is_on_path)
                }
            }
        };
        let grid = Grid::new("δ: best path into each tag", self.tag_axis(), self.word_axis(true), cell);
        grid.decimals(4).annotated().explained(move |row, t| {
            let (tag, name) = (self.tags[row], self.tag_name(self.tags[row]));
            if self.is_filled(row, t, step).is_none() {
                return self.untried(name, t);
            }
            let mut working = Explanation::max(self.formula(name, tag, t), self.ways(tag, t));
            if let Some(word) = self.words.get(t).filter(|word| !self.tagger().knows(word)) {
                working = working.remark(format!(
                    "{word} is unknown. Follow b, the last factor, to see how it is guessed."
                ));
            }
            if self.tagger().has_classes() && t < self.words.len() {
                working = working.remark(format!(
                    "s is the chance that this {name} is of the class :{}.",
                    self.class_name(self.evidence[t].class)
                ));
            }
            let on_path = self
                .path
                .as_ref()
                .filter(|_| t < self.words.len() && self.is_traced(t, step) && self.chosen(t) == Some(tag));
            if on_path.is_some_and(|path| self.best_with(t + 1, tag) != Some(path[t + 1])) {
                working = working.remark(
                    "The best whole path takes another of these ways, which suits the next word better.",
                );
            }
            working
        })
    }

    pub fn pairs(&self, step: usize) -> Grid<'_> {
        let name = |row: usize| self.pairs[row].map(|tag| self.tag_name(tag)).join(" ");
        let find = |row: usize, t: usize| {
            self.cells_with(t + 1, self.pairs[row][1])
                .find(|&cell| self.pair_at(t + 1, cell) == self.pairs[row])
        };
        let cell = move |row: usize, t: usize| match find(row, t) {
            None => Cell::default(),
            Some(_) if self.is_filled(self.row_of(self.pairs[row][1]), t, step) != Some(true) => {
                Value::Pending.into()
            }
            Some(cell) => {
                let is_on_path =
                    self.is_traced(t, step) && self.path.as_ref().is_some_and(|path| path[t + 1] == cell);
                self.cell(self.lattice.log_deltas(t + 1)[cell], None, is_on_path)
            }
        };
        let rows = Axis::new("pair", self.pairs.len(), name);
        Grid::new("δ: best path into each pair of tags", rows, self.word_axis(false), cell)
            .decimals(4)
            .explained(move |row, t| {
                let Some(cell) = find(row, t) else { return self.untried(&name(row), t) };
                let next = self.lattice.candidate(t + 1, cell);
                let ways = self.cells_with(t, self.pairs[row][0]).map(|from| self.way(t, from, next, true));
                Explanation::max(self.formula(&name(row), next.state.tag, t), ways)
            })
    }
}
