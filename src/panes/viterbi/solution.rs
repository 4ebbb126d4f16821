//! A decoded input, and what each step shows of it. Each sequence is filled in and then traced back.

use super::PATH;
use super::path::Guess;
use crate::error::{Error, Result, counted};
use crate::explain::{Place, Value};
use crate::models::hmm::{Paths, Viterbi};
use crate::panes::common::decoding::{Inputs, STATE_AXIS};
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Job, Outcome, Parameter, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;

pub const DELTA: &str = "delta";
pub const COMPARISON: &str = "comparison";
pub const SEQUENCES: &str = "sequences";

/// A command keeps the δ table, and so can tell of ties, only where that costs next to nothing.
const SMALL_WORK: usize = 200_000;

pub struct Decoded {
    pub inputs: Inputs,
    /// Its table is empty for a large input that only a command will see.
    pub viterbi: Viterbi,
    /// How many observations are shown.
    pub reach: usize,
    /// Whether each cell is on one of the best paths, and how many of those each sequence has.
    pub on_best: Vec<bool>,
    pub best_counts: Vec<f64>,
    pub tied_sequences: usize,
    pub guess: Option<Result<Guess>>,
}

impl Decoded {
    pub fn new(inputs: Inputs, settings: &Settings, job: &Job) -> Result<Self> {
        let (hmm, observations) = (inputs.hmm(), &inputs.data.observations);
        let is_small = observations.length() * hmm.size() * hmm.size() <= SMALL_WORK;
        let progress = |share| job.progress("filling δ", share);
        let viterbi = match job.explore || is_small || settings.is_set(&PATH) {
            true => hmm.viterbi(observations, &progress),
            false => hmm.best_paths(observations, &progress).map(|paths| Viterbi {
                log_delta: Vec::new(),
                paths,
                impossible: None,
            }),
        };
        let viterbi = viterbi.map_err(|error| inputs.data.locate(error))?;
        let guess = settings.is_set(&PATH).then(|| Guess::new(&inputs, settings.text(&PATH)));
        let reach = inputs.reach(viterbi.impossible.as_ref());
        let mut decoded = Self {
            inputs,
            viterbi,
            reach,
            on_best: Vec::new(),
            best_counts: Vec::new(),
            tied_sequences: 0,
            guess,
        };
        if !decoded.viterbi.log_delta.is_empty() {
            decoded.find_ties(job)?;
        }
        decoded.viterbi.impossible =
            decoded.viterbi.impossible.take().map(|error| decoded.inputs.data.locate(error));
        Ok(decoded)
    }

    pub fn paths(&self) -> &Paths {
        &self.viterbi.paths
    }

    pub fn best(&self, t: usize) -> usize {
        self.paths().states[t].into()
    }

    /// The sequences before any impossible one.
    pub fn decoded_sequences(&self) -> usize {
        let observations = &self.inputs.data.observations;
        if self.viterbi.impossible.is_some() {
            observations.sequence_of(self.reach - 1)
        } else {
            observations.sequence_count()
        }
    }

    pub fn is_filled(&self, state: usize, t: usize, step: usize) -> bool {
        self.inputs.stretch(t).start + t * self.inputs.size() + state < step
    }

    pub fn is_traced(&self, t: usize, step: usize) -> bool {
        let range = self.inputs.stretch(t);
        let has_path = self.inputs.data.observations.sequence_of(t) < self.decoded_sequences();
        has_path && range.start + range.end * self.inputs.size() + (range.end - t) <= step
    }

    /// The cell that a step, from 1, fills or traces, and whether it traces.
    fn cell_of(&self, step: usize) -> (Place, bool) {
        let k = self.inputs.size();
        let range = self.inputs.stretch((step - 1) / (k + 1));
        let index = step - 1 - range.start;
        match index.checked_sub(range.end * k) {
            Some(back) => (Place::new(DELTA, self.best(range.end - 1 - back), range.end - 1 - back), true),
            None => (Place::new(DELTA, index % k, index / k), false),
        }
    }
}

impl Solution for Decoded {
    fn views(&self) -> Vec<View> {
        let mut views = vec![
            View::new("trellis", &[&[DELTA], &["lattice"]]),
            View::new("path", &[&[COMPARISON], &["verdict"]]).spare("lattice"),
        ];
        views.extend(self.inputs.has_many_sequences().then_some(View::new("sequences", &[&[SEQUENCES]])));
        views.extend(self.inputs.emissions_view());
        views
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        let notation = at.settings.notation();
        match id {
            DELTA => self.delta(at.step).notation(notation).into(),
            "lattice" => self.lattice(at).into(),
            COMPARISON => self.comparison(at.step).notation(notation).into(),
            "verdict" => self.verdict(at),
            SEQUENCES => self.sequences(60).notation(notation).into(),
            _ => self.inputs.figure(id, self.reach, notation),
        }
    }

    fn steps(&self, _: &str) -> usize {
        let traced = if self.viterbi.impossible.is_some() {
            self.inputs.stretch(self.reach - 1).start
        } else {
            self.reach
        };
        self.reach * self.inputs.size() + traced
    }

    fn step(&self, at: &At) -> Step {
        let last = self.steps(at.timeline);
        let Some((cell, traces)) = (at.step > 0).then(|| self.cell_of(at.step.min(last))) else {
            return Step::default();
        };
        // The finished screen shows the maximum that ends the path, which says more than its first cell.
        let end = Place::new(DELTA, self.best(self.reach - 1), self.reach - 1);
        let cell = if traces && at.step >= last { end } else { cell };
        Step {
            caption: (traces && at.step < last).then(|| format!("trace back, {} of {last}", at.step)),
            cell: Some(cell),
        }
    }

    fn headline(&self, at: &At) -> String {
        let (notation, log_probabilities) = (at.settings.notation(), &self.paths().log_probabilities);
        if at.step < self.steps(at.timeline) {
            let traces = at.step > 0 && self.cell_of(at.step).1;
            return if traces {
                "following the pointers back"
            } else {
                "filling δ, one column after another"
            }
            .into();
        }
        if self.viterbi.impossible.is_some() {
            return format!(
                "no path reaches {} {}",
                self.inputs.data.time_name(),
                self.inputs.time_label(self.reach - 1)
            );
        }
        let sequence =
            self.inputs.data.observations.sequence_of(at.position(self.inputs.data.time_name(), self.reach));
        let path =
            self.inputs.path_text(&self.paths().states[self.inputs.data.observations.sequence(sequence)], 5);
        let probability = Value::log(log_probabilities[sequence]).brief(notation, 6);
        let name = if notation == Default::default() { "P".into() } else { format!("{} P", notation.name()) };
        let which = if self.inputs.has_many_sequences() {
            format!("[{}] ", self.inputs.data.sequence_label(sequence))
        } else {
            String::new()
        };
        format!("{which}{}: {path}, {name} = {probability}", self.tie(sequence).unwrap_or("best path".into()))
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        Ok(self.printed(settings))
    }

    fn sheets(&self) -> Vec<&'static str> {
        self.inputs.sheets()
    }

    fn notes(&self) -> Vec<String> {
        self.inputs.notes().into_iter().chain(self.note_on_ties()).collect()
    }

    fn problem(&self) -> Option<Error> {
        self.viterbi.impossible.clone().or_else(|| self.guess.as_ref()?.as_ref().err().cloned())
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        self.inputs.shown(parameter)
    }

    fn edit(&self, place: Place, edit: Edit, _: &At, settings: &mut Settings) -> Result<Outcome> {
        if place.grid != SEQUENCES {
            return self.inputs.edit(place, edit, settings);
        }
        let t = self.inputs.data.observations.sequence(place.row).start;
        Ok(Outcome::Show {
            view: Some("trellis"),
            step: None,
            cell: Some(Place::new(DELTA, self.best(t), t)),
        })
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        [(Verb::Guess, "your path")].into_iter().chain(Inputs::VERBS).collect()
    }

    fn act(
        &self,
        verb: Verb,
        place: Place,
        typed: Option<&str>,
        at: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        match (verb, typed) {
            (Verb::Guess, None) => {
                let prompt = format!(
                    "Your path: a state for each of the {}",
                    counted(self.inputs.data.observations.length(), "observation")
                );
                Ok(Outcome::Ask { prompt, initial: settings.text(&PATH).into() })
            }
            (Verb::Guess, Some(typed)) if typed.trim().is_empty() => {
                settings.set(&PATH, "").map(|()| Outcome::Done)
            }
            (Verb::Guess, Some(typed)) => {
                let guess = Guess::new(&self.inputs, typed)?;
                settings.set(&PATH, typed)?;
                Ok(Outcome::Show { view: Some("path"), step: None, cell: Some(self.where_it_loses(&guess)) })
            }
            _ => {
                let outcome = self.inputs.act(
                    verb,
                    place,
                    typed,
                    at.position(STATE_AXIS, self.inputs.size()),
                    settings,
                )?;
                // The path may name a state that is gone.
                if verb != Verb::Add && !matches!(outcome, Outcome::Ask { .. }) {
                    settings.put(&PATH, None);
                }
                Ok(outcome)
            }
        }
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("json")
    }

    fn save(&self, name: &str, _: &At, out: &mut dyn Write) -> Result<()> {
        self.inputs.save(name, out)
    }
}
