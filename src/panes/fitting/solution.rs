//! A fit, finished or under way, and the routing of each request to the view that answers it.

use super::Hidden;
use super::moment::Moment;
use super::parameters::{AXES, COVARIANCE, EMISSION, FLOOR, INIT, MIXTURES, RESTARTS, ZOOM};
use super::solve::{Findings, Kept, Reel, Task, emission_name, structure_of};
use super::views::{self, Gallery};
use crate::error::{Error, Result};
use crate::explain::{Place, significant};
use crate::formats::model;
use crate::models::em::{Family, Fit, Model, Parameters, Part};
use crate::panes::common::model::sheet_ids;
use crate::panes::common::parameters::{COLUMNS, DATA};
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Outcome, Pace, Parameter, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;
use std::sync::Arc;

/// With more observations than this, a fit is shown as fast as it goes.
const WATCHABLE: usize = 20_000;

/// What is settled before the first update.
pub struct Setup {
    pub task: Task,
    pub start: Model,
    pub findings: Findings,
    /// Which of the rivals is being run.
    pub rival: usize,
    /// Absent where no view will be looked at.
    pub gallery: Option<Arc<Gallery>>,
}

impl Setup {
    pub fn is_large(&self) -> bool {
        self.task.data.observations.length() > WATCHABLE
    }

    pub fn is_chain(&self) -> bool {
        self.task.hidden == Hidden::States
    }

    /// The number of columns that Gaussians cover; 0 for other emissions.
    pub fn dimension(&self) -> usize {
        self.start.shape(Part::Means).1
    }
}

pub struct Fitting {
    pub setup: Arc<Setup>,
    /// Has no frames where no view will be looked at.
    pub reel: Reel,
    /// Absent while the run goes on.
    pub fit: Option<Fit>,
}

impl Fitting {
    pub fn finished(&self) -> Result<&Fit> {
        self.fit
            .as_ref()
            .ok_or_else(|| Error::input("the fit is still running", "Wait for it, or lower iterations."))
    }
}

impl Solution for Fitting {
    fn views(&self) -> Vec<View> {
        views::list(&self.setup)
    }

    fn sheets(&self) -> Vec<&'static str> {
        let mut sheets = sheet_ids(&self.setup.start);
        // What the states emit says most about them, and where they start least.
        sheets.sort_by_key(|id| [Part::Transition, Part::Start].iter().position(|part| part.name() == *id));
        sheets.extend(self.setup.task.data.sheet_id());
        sheets
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        match Moment::new(self, at) {
            Some(moment) => views::figure(moment, id, at),
            None => Figure::Text("Fit".into(), vec!["The iterations were not kept.".into()]),
        }
    }

    fn steps(&self, _timeline: &str) -> usize {
        (2 * self.reel.frames.len()).saturating_sub(1)
    }

    fn step(&self, at: &At) -> Step {
        Moment::new(self, at).map(|moment| moment.step(at)).unwrap_or_default()
    }

    fn headline(&self, at: &At) -> String {
        Moment::new(self, at).map(Moment::headline).unwrap_or_default()
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        self.write_up(settings)
    }

    fn notes(&self) -> Vec<String> {
        let Setup { task, findings, .. } = &*self.setup;
        let mut notes: Vec<String> = Vec::new();
        let of_fit = self.fit.iter().flat_map(|fit| &fit.notes);
        for note in of_fit.chain(&findings.notes).chain(&task.notes) {
            if !notes.contains(note) {
                notes.push(note.clone());
            }
        }

        notes
    }

    fn pace(&self) -> Pace {
        match self.setup.task.options.iterations {
            0 => Pace::Solved,
            _ if self.setup.is_large() => Pace::Race,
            _ => Pace::Watch,
        }
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        let Setup { task, start, findings, .. } = &*self.setup;
        let structure = structure_of(start);
        let hidden = task.unused.contains(&parameter.name)
            || parameter == &DATA
            || parameter == &COLUMNS
            || task.given.is_some()
                && [&INIT, &RESTARTS, &EMISSION, &MIXTURES, &COVARIANCE, task.hidden.size()]
                    .contains(&parameter)
            || (parameter == &COVARIANCE || parameter == &FLOOR) && structure.is_none()
            || parameter == &MIXTURES && !matches!(task.family, Family::Mixture(_))
            || parameter == &AXES && self.setup.dimension() < 2
            || parameter == &ZOOM && !self.setup.is_chain();
        match (structure, task.family) {
            _ if hidden => Shown::Hidden,
            _ if parameter == task.hidden.size() => {
                Shown::Resolved(format!("{}{}", start.size(), if findings.at_edge { " at edge" } else { "" }))
            }
            (_, family) if parameter == &EMISSION => Shown::Resolved(emission_name(family).into()),
            (_, Family::Mixture(each)) if parameter == &MIXTURES => Shown::Resolved(each.to_string()),
            (Some(structure), _) if parameter == &COVARIANCE => Shown::Resolved(structure.name().into()),
            _ if parameter == &RESTARTS => Shown::Resolved(findings.rivals.len().to_string()),
            _ if parameter == &FLOOR => Shown::Resolved(significant(task.options.floor, 6)),
            _ => task.data.shown(parameter),
        }
    }

    fn edit(&self, place: Place, edit: Edit, at: &At, settings: &mut Settings) -> Result<Outcome> {
        Moment::new(self, at).map_or(Ok(Outcome::Done), |moment| moment.edit(place, edit, at, settings))
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        super::actions::verbs(&self.setup)
    }

    fn act(
        &self,
        verb: Verb,
        place: Place,
        typed: Option<&str>,
        at: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        Moment::new(self, at).map_or(Ok(Outcome::Done), |moment| moment.act(verb, place, typed, at, settings))
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("json")
    }

    fn save(&self, name: &str, at: &At, out: &mut dyn Write) -> Result<()> {
        let shown = match Moment::new(self, at) {
            Some(moment) => moment.model(),
            None => &self.finished()?.model,
        };
        model::write(shown, self.setup.task.data.tokens, name, out)
    }

    fn kept(&self) -> Option<String> {
        Kept::write(&self.setup.start, &self.setup.findings, self.fit.as_ref()?)
    }
}
