//! Writing a solution out. The explorer's export and the command line both come here.

use super::page::page;
use super::{At, Positions, Settings, Solution, View};
use crate::error::{Error, Result};
use crate::report::{Format, Sheet};
use std::io::Write;
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output {
    /// The whole result.
    Report(Format),
    /// One view at one step.
    Page(Format, Sheet),
    Model,
}

/// A solution as it is being looked at.
#[derive(Clone)]
pub struct Scene {
    pub solution: Arc<dyn Solution>,
    pub settings: Settings,
    pub view: View,
    pub step: usize,
    pub positions: Positions,
}

impl Scene {
    /// The view at its last step.
    pub fn solved(solution: Arc<dyn Solution>, settings: Settings, view: View) -> Self {
        Self { step: solution.steps(view.timeline), solution, settings, view, positions: Positions::new() }
    }

    pub fn at(&self) -> At<'_> {
        let Self { settings, positions, step, view, .. } = self;
        At {
            view: view.name,
            veiled: None,
            timeline: view.timeline,
            step: *step,
            settings,
            positions,
            waker: None,
        }
    }

    /// `name` is the file's, which may choose a model's syntax.
    pub fn write(&self, output: Output, name: &str, notes: &[String], out: &mut dyn Write) -> Result<()> {
        match output {
            Output::Report(format) => self.solution.report(&self.settings)?.write(format, notes, out),
            Output::Page(format, sheet) => {
                let panels: Vec<&str> = self.view.panels().collect();
                page(&*self.solution, &panels, &self.at(), sheet).write(format, out)
            }
            Output::Model if self.solution.model_extension().is_none() => Err(Error::usage(
                format!("{} has no model to save", self.settings.pane.command),
                "Write the result with --output instead.",
            )),
            Output::Model => self.solution.save(name, &self.at(), out),
        }
    }
}
