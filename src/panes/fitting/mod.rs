//! What the Baum-Welch and GMM tabs are both made of: one EM fit, to watch, question and steer.
//!
//! Step 2i shows the parameters after i updates, and step 2i + 1 their E step.

mod actions;
mod assigned;
mod moment;
pub mod parameters;
mod report;
mod sample;
mod solution;
mod solve;
mod views;

use super::common::parameters::DATA;
use crate::error::Result;
use crate::formats::model::is_model;
use crate::report::Format;
use crate::view::{Job, Pane, Parameter, Profile, Settings, Solution};
use std::io::Write;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    /// A state at each step of a Markov chain.
    States,
    /// A component for each point, drawn afresh.
    Components,
}

impl Hidden {
    fn noun(self) -> &'static str {
        if self == Self::States { "state" } else { "component" }
    }

    /// The parameter that says how many there are.
    fn size(self) -> &'static Parameter {
        if self == Self::States { &parameters::STATES } else { &parameters::COMPONENTS }
    }
}

/// All that tells the two tabs apart.
pub struct FitPane {
    pub hidden: Hidden,
    pub profile: Profile,
    pub exercise: fn(u64) -> Vec<(&'static Parameter, String)>,
}

impl Pane for FitPane {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn exercise(&self, seed: u64) -> Vec<(&'static Parameter, String)> {
        (self.exercise)(seed)
    }

    fn solve(&self, settings: &Settings, job: &Job) -> Result<Arc<dyn Solution>> {
        if self.streams(settings) && settings.is_set(&parameters::MODEL) {
            // A model is enough to sample from, so a trial run must not report that data is lacking.
            job.cancel.check()?;
        }
        Ok(Arc::new(solve::solve(self.hidden, settings, job)?))
    }

    fn recognise(&self, head: &str) -> Option<&'static Parameter> {
        Some(if is_model(head) { &parameters::MODEL } else { &DATA })
    }

    fn streams(&self, settings: &Settings) -> bool {
        settings.is_set(&parameters::SAMPLE)
    }

    fn stream(
        &self,
        settings: &Settings,
        format: Option<Format>,
        out: &mut dyn Write,
    ) -> Result<Vec<String>> {
        sample::print(self.hidden, settings, format, out)
    }
}
