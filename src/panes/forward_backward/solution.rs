//! Both passes over an input, and what each step shows: α from the left, β from the right, then γ.

use super::SCALED;
use super::paths::Pointwise;
use crate::error::{Error, Result};
use crate::explain::{Notation, Place, Value, log_sum_exp};
use crate::models::hmm::{Posteriors, Trellis};
use crate::panes::common::decoding::{Inputs, STATE_AXIS};
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Job, Outcome, Parameter, Settings, Shown, Solution, Step, Verb, View};
use rayon::prelude::*;
use std::io::Write;
use std::sync::OnceLock;

pub const ALPHA: &str = "alpha";
pub const BETA: &str = "beta";
pub const GAMMA: &str = "gamma";
pub const TOTALS: &str = "totals";
pub const LIKELIHOODS: &str = "likelihoods";

pub struct Smoothed {
    pub inputs: Inputs,
    /// T × K, or empty where only a command will see the result.
    pub log_alpha: Vec<f64>,
    pub log_beta: Vec<f64>,
    pub log_likelihoods: Vec<f64>,
    impossible: Option<Error>,
    /// ln of the sum of each column of α.
    pub log_totals: Vec<f64>,
    /// What a report prints. The explorer computes it only when it is asked for one.
    pub posteriors: OnceLock<Result<Posteriors>>,
    pub pointwise: Pointwise,
    /// How many observations are shown.
    pub reach: usize,
    log_likelihood: f64,
}

impl Smoothed {
    pub fn new(inputs: Inputs, job: &Job) -> Result<Self> {
        let (hmm, observations, k) = (inputs.hmm(), &inputs.data.observations, inputs.size());
        let (posteriors, locate) = (OnceLock::new(), |error| inputs.data.locate(error));
        let progress = |share| job.progress("filling α and β", share);
        let (log_alpha, log_beta, log_likelihoods, impossible) = if job.explore {
            let Trellis { log_alpha, log_beta, log_likelihoods, impossible, .. } =
                hmm.forward_backward(observations, &progress).map_err(locate)?;
            (log_alpha, log_beta, log_likelihoods, impossible.map(locate))
        } else {
            let found = hmm.posteriors(observations, true, &progress).map_err(locate)?;
            let log_likelihoods = found.log_likelihoods.clone();
            posteriors.get_or_init(|| Ok(found));
            (Vec::new(), Vec::new(), log_likelihoods, None)
        };
        let pointwise = match posteriors.get() {
            _ if impossible.is_some() => Pointwise::default(),
            Some(Ok(found)) => Pointwise::new(&inputs, |cell| found.posterior[cell], job)?,
            _ => Pointwise::new(&inputs, |cell| log_alpha[cell] + log_beta[cell], job)?,
        };
        let log_totals = log_alpha.par_chunks(k).map(|column| log_sum_exp(column.iter().copied())).collect();
        let (reach, log_likelihood) = (inputs.reach(impossible.as_ref()), log_likelihoods.iter().sum());
        Ok(Self {
            inputs,
            log_alpha,
            log_beta,
            log_likelihoods,
            impossible,
            log_totals,
            posteriors,
            pointwise,
            reach,
            log_likelihood,
        })
    }

    fn cells(&self) -> usize {
        self.reach * self.inputs.size()
    }

    /// Whether a cell of α, β or γ is there at this step.
    pub fn is_filled(&self, grid: &str, state: usize, t: usize, step: usize) -> bool {
        let k = self.inputs.size();
        step > match grid {
            ALPHA => t * k + state,
            BETA => self.cells() + (self.reach - 1 - t) * k + state,
            _ => 2 * self.cells() + t * k + state,
        }
    }

    fn cell_of(&self, step: usize) -> Place {
        let (k, index) = (self.inputs.size(), (step - 1) % self.cells());
        match (step - 1) / self.cells() {
            0 => Place::new(ALPHA, index % k, index / k),
            1 => Place::new(BETA, index % k, self.reach - 1 - index / k),
            _ => Place::new(GAMMA, index % k, index / k),
        }
    }

    pub fn cursor(&self, at: &At) -> usize {
        at.position(self.inputs.data.time_name(), self.reach)
    }
}

impl Solution for Smoothed {
    fn views(&self) -> Vec<View> {
        let views: &[View] = match self.impossible {
            Some(_) => const { &[View::new("passes", &[&[ALPHA], &[TOTALS]])] },
            None => {
                const {
                    &[
                        View::new("passes", &[&[ALPHA], &[BETA], &[GAMMA]]).spare("chart"),
                        View::new("smoothing", &[&["chart"], &["filtered"], &[GAMMA]]),
                        View::new("transitions", &[&[GAMMA], &["xi"]]).spare("chart"),
                        View::new("paths", &[&["paths"], &["verdict"]]).spare("chart"),
                        View::new("likelihood", &[&[TOTALS], &[LIKELIHOODS]]).spare("chart"),
                    ]
                }
            }
        };
        views.iter().copied().chain(self.inputs.emissions_view()).collect()
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        let (notation, scaled) = (at.settings.notation(), at.settings.is_on(&SCALED));
        let grid = match id {
            ALPHA => self.alpha(at.step, scaled),
            TOTALS => self.totals(at.step, scaled),
            BETA => self.beta(at.step, scaled),
            GAMMA => self.gamma(at.step, scaled),
            "filtered" => self.filtered(at.step, scaled),
            "xi" => self.xi(self.cursor(at), at.step, scaled),
            LIKELIHOODS => self.likelihoods(at.step, scaled),
            "paths" => self.paths(at.step),
            "chart" => return self.chart(at).into(),
            "verdict" => return self.verdict(at),
            _ => return self.inputs.figure(id, self.reach, notation),
        };
        grid.notation(notation).into()
    }

    fn steps(&self, _: &str) -> usize {
        self.cells() * if self.impossible.is_some() { 1 } else { 3 }
    }

    fn step(&self, at: &At) -> Step {
        Step {
            caption: None,
            cell: (at.step > 0).then(|| self.cell_of(at.step.min(self.steps(at.timeline)))),
        }
    }

    fn headline(&self, at: &At) -> String {
        if at.step < self.cells() {
            return "the forward pass: filling α from the left".into();
        }
        if self.impossible.is_some() {
            return format!(
                "no path reaches {} {}",
                self.inputs.data.time_name(),
                self.inputs.time_label(self.reach - 1)
            );
        }
        let total = Value::log(self.log_likelihood);
        let logarithm = Some(at.settings.notation())
            .filter(|notation| *notation != Notation::Plain)
            .unwrap_or(Notation::Ln);
        format!(
            "P(O) = {}, {} P(O) = {}",
            total.brief(Notation::Plain, 6),
            logarithm.name(),
            total.brief(logarithm, 8)
        )
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        self.printed(settings)
    }

    fn sheets(&self) -> Vec<&'static str> {
        self.inputs.sheets()
    }

    fn notes(&self) -> Vec<String> {
        self.inputs.notes().into_iter().chain(self.impossibility()).collect()
    }

    fn problem(&self) -> Option<Error> {
        self.impossible.clone()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        self.inputs.shown(parameter)
    }

    fn edit(&self, place: Place, edit: Edit, _: &At, settings: &mut Settings) -> Result<Outcome> {
        self.inputs.edit(place, edit, settings)
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        Inputs::VERBS.into()
    }

    fn act(
        &self,
        verb: Verb,
        place: Place,
        typed: Option<&str>,
        at: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        self.inputs.act(verb, place, typed, at.position(STATE_AXIS, self.inputs.size()), settings)
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("json")
    }

    fn save(&self, name: &str, _: &At, out: &mut dyn Write) -> Result<()> {
        self.inputs.save(name, out)
    }
}
