//! A fit as it stands at one step.

use super::solution::{Fitting, Setup};
use super::solve::{Frame, Pass};
use super::views::{COUNTS, ENTRY};
use crate::error::counted;
use crate::explain::{Place, significant};
use crate::models::em::{Model, Observations};
use crate::view::{At, Step};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub fitting: &'a Fitting,
    pub setup: &'a Setup,
    pub frame: &'a Frame,
    /// Of the frame among those kept.
    pub index: usize,
    /// Whether the frame's own E step has been taken.
    pub has_expected: bool,
}

impl<'a> Moment<'a> {
    pub fn new(fitting: &'a Fitting, at: &At) -> Option<Self> {
        let index = (at.step / 2).min(fitting.reel.frames.len().checked_sub(1)?);
        let frame = &fitting.reel.frames[index];
        Some(Self { fitting, setup: &fitting.setup, frame, index, has_expected: at.step > 2 * index })
    }

    pub fn model(self) -> &'a Model {
        &self.frame.pass.model
    }

    pub fn data(self) -> &'a Observations {
        &self.setup.task.data.observations
    }

    /// The latest E step, which colours the data until the next. There is none at the very start.
    pub fn expected(self) -> Option<&'a Arc<Pass>> {
        if self.has_expected { Some(&self.frame.pass) } else { self.frame.before.as_ref() }
    }

    /// The E step of the iteration before, if it was kept.
    pub fn step_before(self) -> Option<usize> {
        (self.index > 0 && self.index == self.frame.iteration).then(|| 2 * self.index - 1)
    }

    pub fn is_latest(self) -> bool {
        self.has_expected && self.index + 1 == self.fitting.reel.frames.len()
    }

    pub fn step(self, at: &At) -> Step {
        let iteration = self.frame.iteration;
        let updates =
            self.fitting.fit.as_ref().map_or(String::new(), |fit| format!(" of {}", fit.iterations()));
        let caption = match self.has_expected {
            true => format!("E step, iteration {iteration}{updates}"),
            false if iteration == 0 => "start".into(),
            false => format!("M step, iteration {iteration}{updates}"),
        };
        // The cursor keeps its row, and goes from an expected count to the ratio that it gives.
        let row = at.position(ENTRY, self.entry_count());
        let cell = self.expected().map(|_| Place::new(COUNTS, row, if self.has_expected { 0 } else { 2 }));
        Step { caption: Some(caption), cell }
    }

    pub fn headline(self) -> String {
        let now = self.frame.pass.counts.log_likelihood;
        let score = format!("log L = {}", score(now));
        match (self.fitting.fit.as_ref().filter(|_| self.is_latest()), &self.frame.before) {
            (Some(fit), _) if fit.iterations() == 0 => format!("{score}, with no update"),
            (Some(fit), _) if !fit.collapsed.is_empty() => {
                format!("{score}, but a {} collapsed", self.setup.task.hidden.noun())
            }
            (Some(fit), _) if fit.converged() => {
                format!("{score}, converged in {}", counted(fit.iterations(), "update"))
            }
            (Some(fit), _) => format!("{score}, not converged in {}", counted(fit.iterations(), "update")),
            (None, None) => score,
            (None, Some(before)) => {
                let gain = now - before.counts.log_likelihood;
                let by = if self.frame.unedited.is_some() { " with the edit" } else { "" };
                format!(
                    "{score}, {} {}{by}",
                    if gain < 0.0 { "down" } else { "up" },
                    significant(gain.abs(), 3)
                )
            }
        }
    }
}

/// A log-likelihood, or a criterion made from one, for people.
pub fn score(value: f64) -> String {
    if value.abs() < 1e12 { format!("{value:.4}") } else { significant(value, 9) }
}
