//! The best path as a running product, beside a path of the user's own.

use super::solution::{COMPARISON, Decoded};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::explain::{
    Axis, Cell, Explanation, Factor, Grid, LogProb, Notation, Place, Term, Tone, Value, significant,
};
use crate::panes::common::decoding::Inputs;
use crate::report::Figure;
use crate::view::At;

const ROWS: [&str; 4] = ["best", "product", "yours", "product"];
const YOUR_PRODUCT: usize = 3;

pub struct Guess {
    pub states: Vec<u16>,
    /// The logarithm of its product up to each step. A sequence's last includes the stop.
    pub logs: Vec<f64>,
}

impl Guess {
    /// States by name or by any start of one that is clear, so that `h c h` and `HCH` are both paths.
    pub fn new(inputs: &Inputs, typed: &str) -> Result<Self> {
        let (names, length) = (&inputs.hmm().states, inputs.data.observations.length());
        let mut words: Vec<&str> =
            typed.split([' ', ',', ';', '\n']).filter(|word| !word.is_empty()).collect();
        if let [word] = words[..]
            && length > 1
            && word.chars().count() == length
        {
            words = word.split_inclusive(|_| true).collect();
        }
        let state = |word: &&str| {
            let mut alike = (0..names.len())
                .filter(|&state| names[state].to_lowercase().starts_with(&word.to_lowercase()));
            let found = names
                .iter()
                .position(|name| name == word)
                .or_else(|| alike.next().filter(|_| alike.next().is_none()));
            found.map(|state| state as u16).ok_or_else(|| {
                Error::input(
                    format!("{} in your path is not a state", quoted(word)),
                    format!("The states are {}.", listed(names)),
                )
            })
        };
        let states = words.iter().map(state).collect::<Result<Vec<_>>>()?;
        if states.len() != length {
            let cause = format!(
                "your path has {} for {}",
                counted(states.len(), "state"),
                counted(length, "observation")
            );
            return Err(Error::input(cause, "Give one state for each."));
        }
        let mut logs: Vec<f64> = Vec::with_capacity(length);
        for t in 0..length {
            let before = if inputs.data.position(t) == 0 { 0.0 } else { logs[t - 1] };
            logs.push(before + Term::new("", factors(inputs, &states, t)).log_magnitude().0);
        }
        Ok(Self { states, logs })
    }
}

/// What a path's product is multiplied by at step `t`.
fn factors(inputs: &Inputs, states: &[u16], t: usize) -> Vec<Factor> {
    let (state, range) = (usize::from(states[t]), inputs.stretch(t));
    let arrival =
        if t == range.start { inputs.start(state) } else { inputs.transition(states[t - 1].into(), state) };
    [arrival, inputs.emission(t, state)]
        .into_iter()
        .chain(inputs.stop(state).filter(|_| t + 1 == range.end))
        .collect()
}

/// Why a path is not the best.
enum Loss {
    /// Another way into its state at this step is better.
    Arrival(usize),
    /// It is the best way into its last state, but it is better to end elsewhere.
    Ending(usize),
}

impl Decoded {
    pub fn own_path(&self) -> Option<&Guess> {
        self.guess.as_ref()?.as_ref().ok()
    }

    fn best_product(&self, t: usize) -> f64 {
        match t + 1 == self.inputs.stretch(t).end {
            true => self.paths().log_probabilities[self.inputs.data.observations.sequence_of(t)],
            false => self.log_delta(self.best(t), t),
        }
    }

    /// The first step at which Viterbi drops this path.
    fn loss(&self, guess: &Guess) -> Option<Loss> {
        (0..self.reach).find_map(|t| {
            let (state, range) = (usize::from(guess.states[t]), self.inputs.stretch(t));
            if guess.logs[t] == f64::NEG_INFINITY
                || t > range.start && !self.pointers(state, t).contains(&guess.states[t - 1].into())
            {
                return Some(Loss::Arrival(t));
            }
            (t + 1 == range.end && !self.on_best[t * self.inputs.size() + state]).then_some(Loss::Ending(t))
        })
    }

    pub fn where_it_loses(&self, guess: &Guess) -> Place {
        let t = self.loss(guess).map_or(self.reach - 1, |(Loss::Arrival(t) | Loss::Ending(t))| t);
        Place::new(COMPARISON, YOUR_PRODUCT, t)
    }

    pub fn comparison(&self, step: usize) -> Grid<'_> {
        let (inputs, guess) = (&self.inputs, self.own_path());
        let lost = guess.and_then(|guess| self.loss(guess)).map(|(Loss::Arrival(t) | Loss::Ending(t))| t);
        let cell = move |row: usize, t: usize| match (row, guess) {
            (0 | 1, _) if !self.is_traced(t, step) => Value::Pending.into(),
            (0, _) => inputs.state_cell(self.best(t)),
            (2, Some(guess)) => inputs.state_cell(guess.states[t].into()),
            (YOUR_PRODUCT, Some(guess)) => {
                let cell = Cell::from(Value::log(guess.logs[t]));
                if lost == Some(t) && self.is_traced(t, step) {
                    cell.toned(Tone::Bad).marked('✗')
                } else {
                    cell
                }
            }
            _ => Value::log(self.best_product(t)).into(),
        };
        let explain = move |row: usize, t: usize| {
            let (states, own) = guess
                .filter(|_| row >= 2)
                .map_or((&self.paths().states, None), |guess| (&guess.states, Some(guess)));
            let name = inputs.state(states[t].into());
            if row.is_multiple_of(2) {
                return Explanation::given(format!(
                    "{} is in {name} at this step.",
                    if own.is_some() { "Your path" } else { "The best path" }
                ));
            }
            let mut factors = factors(inputs, states, t);
            let stop = if factors.len() > 2 { format!("·stop({name})") } else { String::new() };
            let mut arrival = format!("π({name})");
            if inputs.data.position(t) > 0 {
                let before = own.map_or_else(|| self.best_product(t - 1), |guess| guess.logs[t - 1]);
                factors.insert(0, Factor::log(before).at(COMPARISON, row, t - 1));
                arrival = format!("so far·a({},{name})", inputs.state(states[t - 1].into()));
            }
            inputs.remark_on_emission(
                Explanation::product(
                    format!("product = {arrival}·b({name},{}){stop}", inputs.data.seen(t)),
                    factors,
                ),
                t,
            )
        };
        let rows = Axis::of("", &ROWS[..if guess.is_some() { 4 } else { 2 }]);
        Grid::new("a path's probability, step by step", rows, inputs.time_axis(self.reach), cell)
            .explained(explain)
    }

    pub fn verdict(&self, at: &At) -> Figure<'_> {
        let words = match self.own_path() {
            None => {
                vec!["Press w and type a path of your own, to see its product and where it loses.".into()]
            }
            Some(_) if !self.is_traced(self.inputs.stretch(self.reach - 1).start, at.step) => {
                vec!["This comes once the best path is traced.".into()]
            }
            Some(guess) => self.judgement(guess, at.settings.notation()),
        };
        Figure::Text("your path".into(), words)
    }

    pub fn log_guess(&self, guess: &Guess) -> f64 {
        self.inputs.data.observations.sequences().map(|range| guess.logs[range.end - 1]).sum()
    }

    pub fn judgement(&self, guess: &Guess, notation: Notation) -> Vec<String> {
        let inputs = &self.inputs;
        let show = |log: f64| Value::log(log).brief(notation, 6);
        let (own, best): (f64, f64) = (self.log_guess(guess), self.paths().log_probabilities.iter().sum());
        let name = |t: usize| inputs.state(guess.states[t].into());
        let place = |t: usize| format!("at {} = {}", inputs.data.time_name(), inputs.time_label(t));
        let reason = match self.loss(guess) {
            None if guess.states == self.paths().states => {
                return vec![format!("Yours is the best path, with {}.", show(own))];
            }
            None => return vec![format!("Yours ties with the best path, with {}.", show(own))],
            Some(Loss::Arrival(t)) if guess.logs[t] == f64::NEG_INFINITY => {
                return vec![format!("Your path is impossible: one of its factors {} is 0.", place(t))];
            }
            Some(Loss::Arrival(t)) => {
                let state = usize::from(guess.states[t]);
                let arrived = guess.logs[t - 1]
                    + Term::new("", &factors(inputs, &guess.states, t)[..2]).log_magnitude().0;
                let better = inputs.state(self.pointers(state, t)[0]);
                let (own, best) = (show(arrived), show(self.log_delta(state, t)));
                format!(
                    "It loses {}: it comes into {} from {} with {own}, where coming from {better} gives {best}.",
                    place(t),
                    name(t),
                    name(t - 1)
                )
            }
            Some(Loss::Ending(t)) => {
                format!(
                    "It loses {}: it is the best way into {}, but ending in {} is better.",
                    place(t),
                    name(t),
                    inputs.state(self.best(t))
                )
            }
        };
        let times = match best - own {
            gap if gap < 600.0 => significant(gap.exp(), 4),
            gap => LogProb(gap).scientific(3),
        };
        let ratio =
            if own.is_finite() { format!(", which is {times} times as probable") } else { String::new() };
        vec![format!("Yours gives {} and the best {}{ratio}.", show(own), show(best)), reason]
    }
}
