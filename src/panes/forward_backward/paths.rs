//! The best state at each step on its own, beside Viterbi's best path as a whole.

use super::solution::{GAMMA, Smoothed};
use crate::error::{Result, counted};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, LogProb, Term, Tone, Value};
use crate::models::hmm::Paths;
use crate::panes::common::decoding::Inputs;
use crate::report::Figure;
use crate::view::{At, Job};
use rayon::prelude::*;

#[derive(Default)]
pub struct Pointwise {
    pub states: Vec<u16>,
    pub viterbi: Option<Paths>,
    /// The steps that the pointwise states reach by a transition of probability 0.
    pub impossible: Vec<usize>,
    differences: usize,
}

impl Pointwise {
    /// `weight` rises with a cell's γ. Cells are numbered step by step.
    pub fn new(inputs: &Inputs, weight: impl Fn(usize) -> f64 + Sync, job: &Job) -> Result<Self> {
        let (hmm, observations, k) = (inputs.hmm(), &inputs.data.observations, inputs.size());
        let best = |t: usize| {
            let better = |best: usize, state: usize| {
                let [old, new] = [best, state].map(|state| weight(t * k + state));
                if new > old && !LogProb(new).ties_with(LogProb(old)) { state } else { best }
            };
            (1..k).fold(0, better) as u16
        };
        let states: Vec<u16> = (0..observations.length()).into_par_iter().map(best).collect();
        let viterbi = hmm.best_paths(observations, &|share| job.progress("finding the best path", share))?;
        let moves = observations.sequences().flat_map(|range| range.skip(1));
        let impossible = moves
            .filter(|&t| hmm.transition[usize::from(states[t - 1]) * k + usize::from(states[t])] == 0.0)
            .collect();
        let differences = states.iter().zip(&viterbi.states).filter(|(own, best)| own != best).count();
        Ok(Self { states, viterbi: Some(viterbi), impossible, differences })
    }

    pub fn on_best_path(&self, t: usize) -> usize {
        self.viterbi.as_ref().map_or(0, |paths| paths.states[t].into())
    }
}

impl Smoothed {
    pub fn paths(&self, step: usize) -> Grid<'_> {
        let (inputs, pointwise) = (&self.inputs, &self.pointwise);
        let state = move |row: usize, t: usize| {
            if row < 2 { pointwise.states[t].into() } else { pointwise.on_best_path(t) }
        };
        let is_impossible = |t: usize| pointwise.impossible.binary_search(&t).is_ok();
        let cell = move |row: usize, t: usize| match row {
            _ if !self.is_filled(GAMMA, inputs.size() - 1, t, step) => Value::Pending.into(),
            0 if is_impossible(t) => inputs.state_cell(state(0, t)).toned(Tone::Bad).marked('✗'),
            2 if state(0, t) != state(2, t) => inputs.state_cell(state(2, t)).marked('≠'),
            0 | 2 => inputs.state_cell(state(row, t)),
            _ => Cell::from(Value::log(self.log_gamma(state(row, t), t))),
        };
        let explain = move |row: usize, t: usize| {
            let name = inputs.state(state(row, t));
            let gamma = |state: usize| {
                Term::new(inputs.state(state), [Factor::log(self.log_gamma(state, t)).at(GAMMA, state, t)])
            };
            match row {
                0 if is_impossible(t) => {
                    let before = inputs.state(state(0, t - 1));
                    Explanation::given(format!(
                        "{name} has the largest γ here, but a({before},{name}) = 0, so no path goes this way."
                    ))
                }
                0 => Explanation::given(format!(
                    "{name} has the largest γ at this step, whatever comes before and after."
                )),
                1 => Explanation::max(
                    format!("max over i of {}", inputs.symbol("γ", t, "i")),
                    (0..inputs.size()).map(gamma),
                ),
                2 => Explanation::given(format!("The most probable whole path is in {name} at this step.")),
                _ => Explanation::sum(inputs.symbol("γ", t, name), [gamma(state(row, t))]),
            }
        };
        let rows = Axis::of("", &["pointwise", "its γ", "Viterbi", "its γ"]);
        Grid::new("the best states, and the best path", rows, inputs.time_axis(self.reach), cell)
            .explained(explain)
    }

    /// Says so if the pointwise states are no path.
    pub fn impossibility(&self) -> Option<String> {
        let (inputs, t) = (&self.inputs, *self.pointwise.impossible.first()?);
        let [from, to] = [t - 1, t].map(|t| inputs.state(self.pointwise.states[t].into()));
        let place = format!("{} = {}", inputs.data.time_name(), inputs.time_label(t));
        Some(format!(
            "The pointwise best states are an impossible path: at {place} they go from {from} to {to}, which has probability 0."
        ))
    }

    pub fn verdict(&self, at: &At) -> Figure<'_> {
        let mut words = Vec::new();
        if self.is_filled(GAMMA, self.inputs.size() - 1, self.reach - 1, at.step) {
            words.extend(self.impossibility());
            words.push(match self.pointwise.differences {
                0 => "Here the two agree at every step.".into(),
                count => format!("The two differ at {} of {}.", count, counted(self.reach, "step")),
            });
        }
        words.push("Pointwise choices get the most steps right on average. Viterbi's path is the likeliest to be right as a whole.".into());
        Figure::Text("compared".into(), words)
    }
}
