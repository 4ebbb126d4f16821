//! The δ grid, with each cell's pointer back.

use super::solution::{DELTA, Decoded};
use crate::error::listed;
use crate::explain::{Cell, Explanation, Factor, Grid, Term, Value};

/// With more states than this, finding every visible cell's pointer would slow the screen.
const POINTED_STATES: usize = 48;

impl Decoded {
    pub fn log_delta(&self, state: usize, t: usize) -> f64 {
        self.viterbi.log_delta[t * self.inputs.size() + state]
    }

    pub fn delta_factor(&self, state: usize, t: usize) -> Factor {
        Factor::log(self.log_delta(state, t)).at(DELTA, state, t)
    }

    /// The states that a cell points back to: several at a tie, and none at the start or for a δ of 0.
    pub fn pointers(&self, state: usize, t: usize) -> Vec<usize> {
        match self.inputs.data.position(t) == 0 || self.log_delta(state, t) == f64::NEG_INFINITY {
            true => Vec::new(),
            false => self.viterbi.predecessors(self.inputs.hmm(), t, state),
        }
    }

    pub fn is_on_best(&self, state: usize, t: usize, step: usize) -> bool {
        self.on_best[t * self.inputs.size() + state] && self.is_traced(t, step)
    }

    pub fn delta(&self, step: usize) -> Grid<'_> {
        let (rows, columns) = (self.inputs.state_axis(), self.inputs.time_axis(self.reach));
        let grid = Grid::new("δ: best path into each state", rows, columns, move |state, t| {
            self.delta_cell(state, t, step)
        })
        .explained(move |state, t| self.explain_delta(state, t, step));
        if self.inputs.size() <= POINTED_STATES { grid.annotated() } else { grid }
    }

    fn delta_cell(&self, state: usize, t: usize, step: usize) -> Cell {
        if !self.is_filled(state, t, step) {
            return Value::Pending.into();
        }
        let cell = Cell::from(Value::log(self.log_delta(state, t)));
        let pointers =
            if self.inputs.size() <= POINTED_STATES { self.pointers(state, t) } else { Vec::new() };
        let cell = match pointers[..] {
            [] => cell,
            [from] => cell.pointing(from.cmp(&state), self.inputs.state(from)),
            _ => Cell { note: "← tie".into(), ..cell.marked('=') },
        };
        match self.is_on_best(state, t, step) {
            true => cell.on_path(if state == self.best(t) { '●' } else { '○' }),
            false => cell,
        }
    }

    fn explain_delta(&self, state: usize, t: usize, step: usize) -> Explanation {
        let inputs = &self.inputs;
        let (name, seen, emission) = (inputs.state(state), inputs.data.seen(t), inputs.emission(t, state));
        let own = inputs.symbol("δ", t, name);
        let mut explanation = if inputs.data.position(t) == 0 {
            Explanation::product(
                format!("{own} = π({name})·b({name},{seen})"),
                [inputs.start(state), emission],
            )
        } else {
            let formula = format!(
                "{own} = max over i of {}·a(i,{name})·b({name},{seen})",
                inputs.symbol("δ", t - 1, "i")
            );
            let term = |from: usize| {
                let factors =
                    [self.delta_factor(from, t - 1), inputs.transition(from, state), emission.clone()];
                Term::new(format!("from {}", inputs.state(from)), factors)
            };
            Explanation::max(formula, (0..inputs.size()).map(term))
        };
        if self.is_on_best(state, t, step) {
            explanation = explanation.remark(self.why_on_path(state, t));
        }
        inputs.remark_on_emission(explanation, t)
    }

    fn why_on_path(&self, state: usize, t: usize) -> String {
        let inputs = &self.inputs;
        let path = if state == self.best(t) { "the best path" } else { "a path that ties with the best" };
        if t + 1 == inputs.stretch(t).end {
            let largest = if inputs.hmm().stop.is_some() { "δ·stop" } else { "δ" };
            return format!("It ends {path}: no {largest} in the last column is larger.");
        }
        let k = inputs.size();
        // With many states, only the path that is given is followed, since finding a pointer takes K steps.
        let tried = if k <= POINTED_STATES { 0..k } else { self.best(t + 1)..self.best(t + 1) + 1 };
        let next = tried
            .filter(|&next| self.on_best[(t + 1) * k + next] && self.pointers(next, t + 1).contains(&state));
        match listed(next.map(|next| inputs.symbol("δ", t + 1, inputs.state(next)))) {
            cells if cells.is_empty() => format!("It is on {path}."),
            cells => format!("It is on {path}: {cells} points back here."),
        }
    }
}
