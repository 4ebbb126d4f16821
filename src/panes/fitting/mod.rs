//! What the Baum-Welch and GMM tabs are both made of: one EM fit, to watch, question and steer.
//!
//! Step 2i shows the parameters after i updates, and step 2i + 1 their E step.

mod actions;
mod assigned;
mod moment;
pub mod parameters;
mod printed;
mod report;
mod sample;
mod solution;
mod solve;
mod views;

pub use sample::print as print_sample;

use super::common::parameters::OBSERVATIONS;
use crate::error::Result;
use crate::view::{Job, Parameter, Settings, Solution};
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

pub fn solve(hidden: Hidden, settings: &Settings, job: &Job) -> Result<Arc<dyn Solution>> {
    Ok(Arc::new(solve::solve(hidden, settings, job)?))
}

/// A model is enough to sample from.
pub fn needs_file(settings: &Settings) -> bool {
    !(settings.is_set(&OBSERVATIONS)
        || settings.is_set(&parameters::SAMPLE) && settings.is_set(&parameters::MODEL))
}
