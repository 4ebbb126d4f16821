//! One tab's state: its settings, their solution, and where the user is in it.

use super::playback::Playback;
use super::worker::{Worker, discard};
use crate::error::Error;
use crate::explain::{Grid, Place, Touch, Value};
use crate::report::Figure;
use crate::view::{At, Pace, Positions, Scene, Settings, Solution, View, Waker};
use std::collections::BTreeMap;
use std::sync::Arc;

/// What a workspace holds of a tab.
#[derive(Clone)]
pub struct Bookmark {
    pub settings: Settings,
    /// `None` for a tab that has not been opened yet.
    pub view: Option<String>,
    /// By timeline. A timeline that is absent is at its last step, however many there come to be.
    pub steps: BTreeMap<String, usize>,
    pub kept: Option<String>,
}

impl Bookmark {
    pub fn new(settings: Settings) -> Self {
        Self { settings, view: None, steps: BTreeMap::new(), kept: None }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Focus {
    /// The panel that has the keys, or had them last.
    pub panel: Option<&'static str>,
    pub in_sidebar: bool,
    /// The selected factor, while the explanation has the keys.
    pub reading: Option<usize>,
}

/// Where to come back to from a source cell.
pub struct Footprint {
    pub focus: Focus,
    pub view: Option<String>,
    pub steps: BTreeMap<String, usize>,
    pub positions: Positions,
}

/// What happens when the next solution arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// The step and the cursor stay.
    Stay,
    /// The step stays, and the cursor goes to its cell.
    Resume,
    /// It appears at its own pace.
    Fresh,
}

pub struct Tab {
    pub settings: Settings,
    pub view: Option<String>,
    pub steps: BTreeMap<String, usize>,
    pub solution: Option<Arc<dyn Solution>>,
    /// The solve key of the last answer, whether that was a solution or an error.
    pub answered: Option<String>,
    /// The last settings that solved, to go back to.
    pub good: Option<Settings>,
    pub error: Option<Error>,
    /// A workspace's fitted parameters, and the solve key that they belong to.
    pub kept: Option<(String, String)>,
    /// A step that was asked for before the view and its timeline were known.
    pub opening_step: Option<usize>,
    pub arrival: Arrival,
    pub worker: Worker,
    pub playback: Option<Playback>,
    pub positions: Positions,
    pub focus: Focus,
    /// The sidebar's selected parameter or cell.
    pub selection: Option<Place>,
    pub trail: Vec<Footprint>,
    /// The cell that a quiz hides.
    pub veiled: Option<Place>,
    waker: Waker,
}

impl Tab {
    pub fn new(bookmark: Bookmark, arrival: Arrival, waker: Waker) -> Self {
        let Bookmark { settings, view, steps, kept } = bookmark;
        Self {
            kept: kept.map(|kept| (settings.solve_key(), kept)),
            settings,
            view,
            steps,
            solution: None,
            answered: None,
            good: None,
            error: None,
            opening_step: None,
            arrival,
            worker: Worker::default(),
            playback: None,
            positions: Positions::new(),
            focus: Focus::default(),
            selection: None,
            trail: Vec::new(),
            veiled: None,
            waker,
        }
    }

    pub fn is_answered(&self) -> bool {
        self.answered.as_ref() == Some(&self.settings.solve_key())
    }

    /// The fitted parameters that a workspace brought, while they still apply.
    pub fn kept(&self) -> Option<String> {
        self.kept.as_ref().filter(|(key, _)| *key == self.settings.solve_key()).map(|(_, kept)| kept.clone())
    }

    pub fn bookmark(&self) -> Bookmark {
        let view = self.solution.as_ref().map(|_| self.view().name.into()).or_else(|| self.view.clone());
        Bookmark { settings: self.settings.clone(), view, steps: self.steps.clone(), kept: self.kept() }
    }

    pub fn show(&mut self, solution: Arc<dyn Solution>) {
        let pace = solution.pace();
        if let Some(earlier) = self.solution.replace(solution) {
            discard(earlier);
        }
        self.error = None;
        let arrival = std::mem::replace(&mut self.arrival, Arrival::Stay);
        if arrival == Arrival::Fresh {
            self.steps.clear();
            self.playback = None;
            if pace == Pace::Watch {
                self.playback = Some(Playback::watching());
                self.steps.insert(self.view().timeline.into(), 0);
            }
        }
        match self.opening_step.take() {
            Some(usize::MAX) => self.steps.clear(),
            Some(step) => {
                self.playback = None;
                self.steps.insert(self.view().timeline.into(), step);
            }
            None => {}
        }
        if arrival != Arrival::Stay {
            self.trail.clear();
            self.positions.clear();
            self.point_at_step(!self.focus.in_sidebar);
        } else if self.step_cell().is_some_and(|cell| self.touch(cell) == Touch::Track) {
            self.point_at_step(false);
        }
    }

    /// Shows the result from its beginning, as soon as there is one.
    pub fn restart(&mut self) {
        self.arrival = Arrival::Fresh;
        if let Some(solution) = self.solution.clone().filter(|_| self.is_answered()) {
            self.show(solution);
        }
    }

    pub fn reveal(&mut self, view: Option<&'static str>, step: Option<usize>, cell: Option<Place>) {
        self.leave_footprint();
        if let Some(name) = view {
            (self.view, self.focus) = (Some(name.into()), Focus::default());
        }
        if let Some(step) = step {
            self.jump(step);
        }
        if let Some(cell) = cell {
            self.place_cursor(cell);
            self.focus_on(cell.grid);
        }
    }

    pub fn leave_footprint(&mut self) {
        let (view, steps, positions) = (self.view.clone(), self.steps.clone(), self.positions.clone());
        self.trail.push(Footprint { focus: self.focus, view, steps, positions });
    }

    pub fn views(&self) -> Vec<View> {
        self.solution.as_ref().map(|solution| solution.views()).unwrap_or_default()
    }

    pub fn view(&self) -> View {
        let views = self.views();
        let is_chosen =
            |view: &&View| self.view.as_ref().is_some_and(|name| view.name.eq_ignore_ascii_case(name));
        views.iter().find(is_chosen).or(views.first()).copied().unwrap_or(View::new("", &[]))
    }

    pub fn last_step(&self) -> usize {
        self.solution.as_ref().map_or(0, |solution| solution.steps(self.view().timeline))
    }

    pub fn step(&self) -> usize {
        self.last_step().min(self.steps.get(self.view().timeline).copied().unwrap_or(usize::MAX))
    }

    /// Stays on the last step from now on, if that is where it goes and the work is done.
    pub fn go_to(&mut self, step: usize) {
        let (timeline, last) = (self.view().timeline, self.last_step());
        if step >= last && self.is_answered() {
            self.steps.remove(timeline);
        } else {
            self.steps.insert(timeline.into(), step.min(last));
        }
    }

    pub fn at(&self) -> At<'_> {
        let (settings, positions, waker) = (&self.settings, &self.positions, Some(&self.waker));
        let View { name: view, timeline, .. } = self.view();
        let now = At { view, timeline, veiled: self.veiled, step: self.step(), settings, positions, waker };
        // Whatever else the step fills would give a hidden cell away, so the step before is shown.
        let before = At { step: now.step.saturating_sub(1), ..now };
        let was_pending = |Place { grid, row, column }| {
            let grid = self.solution.as_ref().and_then(|solution| solution.figure(grid, &before).grid());
            grid.is_some_and(|grid| {
                grid.contains(row, column) && grid.cell(row, column).value == Value::Pending
            })
        };
        if self.veiled.is_some_and(was_pending) { before } else { now }
    }

    pub fn figure(&self, id: &str) -> Option<Figure<'_>> {
        Some(self.solution.as_ref()?.figure(id, &self.at()))
    }

    /// The figure, if it is a grid with cells.
    pub fn grid(&self, id: &str) -> Option<Grid<'_>> {
        self.figure(id)?.grid().filter(|grid| !grid.is_empty())
    }

    pub fn scene(&self) -> Option<Scene> {
        let (settings, positions) = (self.settings.clone(), self.positions.clone());
        Some(Scene {
            solution: self.solution.clone()?,
            settings,
            view: self.view(),
            step: self.step(),
            positions,
        })
    }

    pub fn notes(&self) -> Vec<String> {
        self.solution.as_ref().map(|solution| solution.notes()).unwrap_or_default()
    }
}
