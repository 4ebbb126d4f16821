//! Plain EM from a given start: the iteration, its history, and why it stops.

use super::survey::Survey;
use super::{Counts, Locks, Model, Observations, Parameters};
use crate::cancel::Cancel;
use crate::error::Result;

/// How a run of EM goes, and when it stops.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The most updates.
    pub iterations: usize,
    /// EM stops when an update gains less than this for each observation, and less than the update before.
    /// With 0 it never stops early.
    pub tolerance: f64,
    /// The least variance in any direction, as a share of the columns' own.
    pub floor: f64,
    /// Added to the expected count of every unlocked probability.
    pub pseudo_count: f64,
    pub locks: Locks,
}

impl Options {
    pub(crate) const ITERATIONS: usize = 1000;
    pub(crate) const TOLERANCE: f64 = 1e-8;
    pub(crate) const FLOOR: f64 = 1e-18;
}

impl Default for Options {
    fn default() -> Self {
        let (iterations, tolerance, floor) = (Self::ITERATIONS, Self::TOLERANCE, Self::FLOOR);
        Self { iterations, tolerance, floor, pseudo_count: 0.0, locks: Locks::default() }
    }
}

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    Converged,
    Iterations,
}

impl Stop {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Converged => "the gain fell below the tolerance",
            Self::Iterations => "it reached the limit on iterations",
        }
    }
}

/// The end of a run.
#[derive(Clone, Debug)]
pub struct Fit {
    pub model: Model,
    pub log_likelihood: f64,
    /// The log-likelihood at the start and after each update.
    pub history: Vec<f64>,
    pub stop: Stop,
    /// How many are free.
    pub parameters: usize,
    pub bic: f64,
    pub aic: f64,
    /// The states or components that have shrunk onto a few values. With any, the likelihood means nothing.
    pub collapsed: Vec<usize>,
    pub notes: Vec<String>,
}

impl Fit {
    pub fn iterations(&self) -> usize {
        self.history.len() - 1
    }

    pub fn converged(&self) -> bool {
        self.stop == Stop::Converged
    }
}

/// EM on one set of observations.
#[derive(Clone)]
pub struct Em<'a> {
    pub(super) data: &'a Observations,
    pub(super) options: &'a Options,
    pub(super) cancel: &'a Cancel,
    pub(super) survey: Survey,
    /// The number of observations that are not wholly missing.
    pub(super) observed: usize,
}

/// A run under way, which a race can take further or leave.
pub(super) struct Climb {
    pub model: Model,
    pub counts: Counts,
    pub history: Vec<f64>,
    pub objective: f64,
    pub converged: bool,
    gain: f64,
}

impl<'a> Em<'a> {
    /// Looks through the data once, for the scales of its columns.
    pub fn new(data: &'a Observations, options: &'a Options, cancel: &'a Cancel) -> Self {
        Self { data, options, cancel, survey: Survey::of(data), observed: data.observed() }
    }

    /// The E step.
    pub fn expect(&self, model: &Model) -> Result<Counts> {
        Counts::of(model, self.data, self.cancel)
    }

    /// Iterates from `start`. `watch` sees it and each update, with that model's E step.
    pub fn run(&self, mut start: Model, watch: &mut dyn FnMut(&Model, &Counts)) -> Result<Fit> {
        let raised = self.options.iterations > 0
            && !self.raise_to_floor(&mut start, self.options.floor * 0.99).is_empty();
        let mut climb = self.begin(start.clone())?;
        watch(&climb.model, &climb.counts);
        while !climb.converged && climb.history.len() <= self.options.iterations {
            if self.update(&mut climb, self.options.tolerance)? {
                watch(&climb.model, &climb.counts);
            }
        }
        let collapsed = self.collapsed(&climb.model, &climb.counts);
        let mut notes = self.notes(&start, &climb, &collapsed);
        notes.extend(
            raised.then(|| "The start had a variance below the floor, and was raised to it.".to_owned()),
        );
        let (log_likelihood, parameters) = (climb.counts.log_likelihood, self.free_parameters(&start));
        Ok(Fit {
            model: climb.model,
            log_likelihood,
            history: climb.history,
            stop: if climb.converged { Stop::Converged } else { Stop::Iterations },
            parameters,
            bic: parameters as f64 * (self.observed.max(1) as f64).ln() - 2.0 * log_likelihood,
            aic: 2.0 * (parameters as f64 - log_likelihood),
            collapsed,
            notes,
        })
    }

    pub(super) fn begin(&self, model: Model) -> Result<Climb> {
        let counts = self.expect(&model)?;
        let (history, objective) = (vec![counts.log_likelihood], self.objective(&model, &counts));
        Ok(Climb { model, counts, history, objective, converged: false, gain: 0.0 })
    }

    /// Makes one update, and says whether the history grew.
    pub(super) fn update(&self, climb: &mut Climb, tolerance: f64) -> Result<bool> {
        let model = self.maximize(&climb.model, &climb.counts);
        let counts = self.expect(&model)?;
        let objective = self.objective(&model, &counts);
        let (gain, scale) = (objective - climb.objective, self.observed.max(1) as f64);
        let rounding = 1e-14 * (scale + objective.abs());
        // Gains that grow, however small, are those of a run that is leaving a saddle.
        climb.converged = tolerance > 0.0 && gain < tolerance * scale && gain <= climb.gain.max(rounding);
        // Only rounding can lower the objective: in the last digits, or by more around a collapsed Gaussian.
        if gain < 0.0 && climb.converged && climb.history.len() > 1 {
            return Ok(false);
        }
        if gain >= -rounding {
            (climb.model, climb.counts, climb.objective, climb.gain) = (model, counts, objective, gain);
        }
        climb.history.push(climb.counts.log_likelihood);
        Ok(true)
    }

    /// What EM climbs: the log-likelihood, plus the pseudo-count times the logarithm of each unlocked probability.
    fn objective(&self, model: &Model, counts: &Counts) -> f64 {
        let Options { pseudo_count, locks, .. } = self.options;
        let parts = model.parts().iter().filter(|part| part.is_distribution() && *pseudo_count > 0.0);
        let free = parts.flat_map(|&part| model.entries(part)).filter(|&entry| !locks.holds(entry));
        counts.log_likelihood
            + pseudo_count * free.map(|entry| model.get(entry).max(f64::MIN_POSITIVE).ln()).sum::<f64>()
    }
}
