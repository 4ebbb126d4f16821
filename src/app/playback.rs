//! Stepping and playing.

use super::tab::{Arrival, Tab};
use crate::explain::Place;
use std::time::{Duration, Instant};

const STEPS_A_SECOND: f64 = 2.5;
const SHORTEST_GAP: Duration = Duration::from_millis(40);
/// A fit that opens playing speeds up by this much each frame, so that a long one still ends soon.
const ACCELERATION: f64 = 1.06;

pub struct Playback {
    pub due: Instant,
    /// In steps a second.
    rate: f64,
    accelerates: bool,
}

impl Playback {
    fn new(rate: f64, accelerates: bool) -> Self {
        Self { due: Instant::now() + Duration::from_secs_f64(1.0 / rate), rate, accelerates }
    }

    pub fn watching() -> Self {
        Self::new(STEPS_A_SECOND, true)
    }

    /// `speed` doubles the rate that many times.
    pub fn rate(speed: i32) -> f64 {
        STEPS_A_SECOND * 2f64.powi(speed)
    }
}

impl Tab {
    /// Whether the step moves by itself: by the clock, or by keeping up with the work.
    pub fn is_playing(&self) -> bool {
        let follows = !self.steps.contains_key(self.view().timeline);
        let races =
            self.solution.as_ref().is_some_and(|solution| solution.pace() != crate::view::Pace::Solved);
        self.playback.is_some() || follows && races && self.worker.running.is_some()
    }

    pub fn play(&mut self, speed: i32) {
        if self.step() == self.last_step() && self.is_answered() {
            self.jump(0);
        }
        self.playback = Some(Playback::new(Playback::rate(speed), false));
    }

    pub fn pause(&mut self) {
        self.playback = None;
        self.go_to(self.step());
    }

    /// Pauses at a step and points at its cell.
    pub fn jump(&mut self, step: usize) {
        if self.arrival == Arrival::Fresh {
            (self.arrival, self.opening_step) = (Arrival::Resume, Some(step));
        }
        self.playback = None;
        self.advance(step, true);
    }

    pub fn tick(&mut self, now: Instant) {
        let Some(playback) = self.playback.as_mut().filter(|playback| playback.due <= now) else { return };
        let gap = Duration::from_secs_f64(1.0 / playback.rate).max(SHORTEST_GAP);
        let stride = (playback.rate * gap.as_secs_f64()).round() as usize;
        playback.due = now + gap;
        if playback.accelerates {
            playback.rate = (playback.rate * ACCELERATION).min(1e6);
        }
        self.advance(
            self.step().saturating_add(stride),
            !self.focus.in_sidebar && self.focus.reading.is_none(),
        );
        if self.step() == self.last_step() && self.is_answered() {
            self.playback = None;
        }
    }

    /// A view that shows the cells being filled hands over to the view in which the filling goes on.
    fn advance(&mut self, step: usize, takes_focus: bool) {
        let view = self.view();
        let was_following = self.step_cell().is_some_and(|cell| view.panels().any(|id| id == cell.grid));
        let is_next = step.abs_diff(self.step()) == 1;
        self.go_to(step);
        if let Some(cell) = self.step_cell().filter(|_| was_following && is_next)
            && let Some(holder) = self.view_of(cell.grid).filter(|holder| holder.timeline == view.timeline)
        {
            self.view = Some(holder.name.into());
        }
        self.point_at_step(takes_focus);
    }

    pub fn step_cell(&self) -> Option<Place> {
        self.solution.as_ref()?.step(&self.at()).cell
    }

    pub fn point_at_step(&mut self, takes_focus: bool) {
        let Some(cell) = self.step_cell() else { return };
        self.place_cursor(cell);
        if takes_focus && self.view().panels().any(|id| id == cell.grid) {
            self.focus_on(cell.grid);
        }
    }
}
