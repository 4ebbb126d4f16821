//! Turns input into changes of state.

use super::dialog::Dialog;
use super::keymap::{self, Key};
use super::message::{Effect, Input};
use super::playback::Playback;
use super::ui::Target;
use super::{App, help};
use crate::explain::{Place, Touch};
use crate::view::{Action, Motion};
use ratatui::layout::Position;

impl App {
    pub fn handle(&mut self, input: Input) {
        self.notice = None;
        let action = if let Input::Key(key) = input { keymap::action(key) } else { None };
        let is_control = matches!(input, Input::Key(Key::Ctrl('c' | 'l' | 'z')));
        match (input, action) {
            (input, _) if self.dialog.is_some() && !is_control => self.handle_in_dialog(input),
            (_, Some(action)) if !self.act_in_quiz(action) => self.act(action),
            (Input::Click(position), _) => self.click(position),
            (Input::Scroll(position, motion), _) => self.scroll(position, motion),
            _ => {}
        }
        self.solve_soon();
    }

    fn act(&mut self, action: Action) {
        let speed = self.speed;
        let tab = &mut self.tabs[self.current];
        self.changed |= matches!(action, Action::Step(_) | Action::First);
        if matches!(action, Action::First | Action::Last) {
            tab.trail.clear();
        }
        match action {
            Action::Tab(index) => self.choose_tab(index),
            Action::Focus(by) => tab.cycle_focus(by),
            Action::Move(motion) => {
                let moved = tab.move_focused(motion);
                self.track(moved);
            }
            Action::Adjust(by) => self.adjust(by),
            Action::Enter => self.enter(),
            Action::Back => tab.come_back(),
            Action::Step(by) => tab.jump(tab.opening_step.unwrap_or(tab.step()).saturating_add_signed(by)),
            Action::First => tab.jump(0),
            Action::Last => {
                tab.jump(usize::MAX);
                tab.steps.remove(tab.view().timeline);
            }
            Action::Play if tab.is_playing() => tab.pause(),
            Action::Play => tab.play(speed),
            Action::Speed(by) => {
                self.speed = (speed + by).clamp(-2, 18);
                if tab.playback.is_some() {
                    tab.play(self.speed);
                }
                self.tell(format!("Play takes {} steps a second.", Playback::rate(self.speed)));
            }
            Action::View(by) => tab.cycle_view(by),
            Action::Enlarge => self.enlarged = !self.enlarged,
            Action::Open => self.ask_what_to_open(None),
            Action::Save => self.ask_what_to_save(),
            Action::Copy => self.copy_command(),
            Action::Undo | Action::Redo => self.undo(action == Action::Redo),
            Action::Quiz => self.start_quiz(),
            Action::Notes => match tab.notes() {
                notes if notes.is_empty() => self.tell("There are no notes on this result."),
                notes => self.dialog = Some(Dialog::reading("Notes", help::spaced(notes))),
            },
            Action::Help => self.dialog = Some(help::dialog(tab)),
            Action::Close => (self.enlarged, tab.focus.reading) = (false, None),
            Action::Redraw => self.effects.push(Effect::Redraw),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::Verb(verb) => self.perform(verb),
        }
    }

    pub(super) fn choose_tab(&mut self, index: usize) {
        if index < self.tabs.len() && index != self.current {
            (self.current, self.quiz, self.refused, self.attempt) = (index, None, None, None);
        }
    }

    fn enter(&mut self) {
        let tab = self.tab();
        let Some(place) = tab.subject() else { return };
        match (tab.parameter_at(place), tab.touch(place), tab.focus.reading) {
            (Some(parameter), ..) => self.enter_parameter(parameter),
            (_, Touch::Follow, _) | (.., Some(_)) => {
                if self.tab_mut().follow().is_none() {
                    self.tell("This comes from no other cell.");
                }
            }
            (_, Touch::Edit, _) => self.ask_for_cell(place),
            (_, Touch::Pick | Touch::Track, _) => self.pick(place, None),
        }
    }

    /// Chooses the cell that the cursor moved to, in a grid that works that way.
    fn track(&mut self, moved: Option<Place>) {
        if let Some(place) =
            moved.filter(|place| self.quiz.is_none() && self.tab().touch(*place) == Touch::Track)
        {
            self.pick(place, None);
        }
    }

    fn under(&self, position: Position) -> impl Iterator<Item = Target> {
        self.targets.iter().rev().filter(move |(area, _)| area.contains(position)).map(|(_, target)| *target)
    }

    fn click(&mut self, position: Position) {
        let Some(target) = self.under(position).next() else { return };
        let tab = self.tab_mut();
        match target {
            Target::Tab(index) => self.choose_tab(index),
            Target::View(view) => tab.choose_view(view),
            Target::Panel(id) => tab.focus_on(id),
            Target::Sidebar => tab.focus.in_sidebar = true,
            Target::Setting(place) => tab.select(place),
            Target::Cell(place) => {
                tab.place_cursor(place);
                tab.focus_on(place.grid);
                self.track(Some(place));
            }
        }
    }

    /// The wheel runs along a grid's longer axis.
    fn scroll(&mut self, position: Position, motion: Motion) {
        let target = self.under(position).find(|target| matches!(target, Target::Panel(_) | Target::Sidebar));
        let tab = self.tab_mut();
        let Some(Target::Panel(id)) = target else {
            if target.is_some() {
                tab.move_selection(motion);
            }
            return;
        };
        tab.focus_on(id);
        let grid = tab.cursor().and_then(|place| tab.grid(place.grid));
        let motion = match (motion, grid.is_some_and(|grid| grid.columns.len > grid.rows.len)) {
            (Motion::Up, true) => Motion::Left,
            (Motion::Down, true) => Motion::Right,
            _ => motion,
        };
        let moved = self.tab_mut().move_in(id, motion);
        self.track(moved);
    }
}
