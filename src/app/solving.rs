//! Keeps the visible tab solved, and deals with what comes back.

use super::dialog::Dialog;
use super::message::Message;
use super::tab::Arrival;
use super::worker::discard;
use super::{App, Notice};
use crate::error::{Error, ErrorKind, Result};
use crate::view::{Settings, Solution, Update};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A solve this quick is waited for, so that the next key and the next frame see its result.
pub const QUICK: Duration = Duration::from_millis(6);

/// What to do if the latest change does not solve.
#[derive(Default)]
pub struct Attempt {
    /// The prompt to open again, with the error.
    pub prompt: Option<Dialog>,
    /// Settings to try instead if these turn out to be half of the inputs, and what to say then.
    pub fallback: Option<(Settings, String)>,
    pub is_open: bool,
}

impl App {
    /// Changes the current tab's settings, as one edit.
    pub(super) fn apply(&mut self, settings: Settings) {
        self.attempt = None;
        if settings != self.tab().settings {
            self.remember();
            self.tab_mut().settings = settings;
            self.share(self.current);
        }
    }

    /// Copies a tab's shared parameters to the others of its group.
    pub(super) fn share(&mut self, from: usize) {
        let source = self.tabs[from].settings.clone();
        let Some(group) = source.pane.group else { return };
        for tab in self.tabs.iter_mut().filter(|tab| tab.settings.pane.group == Some(group)) {
            let before = tab.settings.clone();
            for parameter in Settings::parameters(before.pane).filter(|parameter| parameter.shared) {
                tab.settings.put(parameter, source.get(parameter).cloned());
            }
            if tab.settings != before {
                tab.settings.example.clone_from(&source.example);
                // Going back here would undo the other tab's change.
                tab.good = None;
            }
        }
    }

    fn request(&mut self) {
        let tab = &mut self.tabs[self.current];
        if !tab.is_answered() || tab.worker.running.is_some() {
            let kept = tab.kept();
            tab.worker.request(self.current, &tab.settings, kept, &self.sender);
        }
    }

    pub(super) fn solve_soon(&mut self) {
        let was_idle = self.tab().worker.running.is_none();
        self.request();
        if was_idle && self.tab().worker.last_duration < 3 * QUICK {
            self.wait(Instant::now() + QUICK, |app| app.tab().worker.running.is_some());
        }
    }

    /// Waits until the current tab is solved and nothing is being computed or written.
    pub fn settle(&mut self) {
        self.request();
        while self.tab().worker.running.is_some() || self.writing > 0 || self.waker.is_busy() {
            self.wait(Instant::now() + QUICK, |app| app.tab().worker.running.is_some() || app.writing > 0);
            std::thread::yield_now();
        }
    }

    /// Takes in results while `is_waiting`. Input that comes meanwhile keeps its turn.
    pub(super) fn wait(&mut self, deadline: Instant, is_waiting: impl Fn(&Self) -> bool) {
        let mut later = std::mem::take(&mut self.deferred);
        while is_waiting(self) {
            let Ok(message) = self.receiver.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                break;
            };
            later.extend(self.receive(message));
        }
        self.deferred = later;
    }

    /// Takes in a result, and hands any other message back.
    pub(super) fn receive(&mut self, message: Message) -> Option<Message> {
        match message {
            Message::Update(index, update) => self.update(index, update),
            Message::Solved(index, solved) => {
                self.solved(index, solved);
                self.request();
            }
            Message::Written(written) => {
                self.writing -= 1;
                let said =
                    written.map_or_else(|error| Some(Notice::Error(error)), |said| said.map(Notice::Plain));
                self.notice = said.or(self.notice.take());
            }
            Message::Wake => {}
            other => return Some(other),
        }
        None
    }

    fn update(&mut self, index: usize, update: Update) {
        let tab = &mut self.tabs[index];
        match (update, tab.worker.running.as_mut().filter(|running| running.answers(&tab.settings))) {
            (Update::Progress(doing, share), Some(running)) => running.progress = Some((doing, share)),
            (Update::Partial(solution), Some(_)) => {
                tab.answered = None;
                tab.show(solution);
            }
            (stale, None) => discard(stale),
        }
    }

    fn solved(&mut self, index: usize, solved: Result<Arc<dyn Solution>>) {
        let tab = &mut self.tabs[index];
        if !tab.worker.finish().is_some_and(|running| running.answers(&tab.settings)) {
            return discard(solved);
        }
        let attempt = self.attempt.take_if(|_| index == self.current).unwrap_or_default();
        let solution = match solved {
            Ok(solution) => solution,
            Err(error) => return self.go_back(index, error, attempt),
        };
        let earlier = tab.good.replace(tab.settings.clone()).map(|_| tab.notes()).unwrap_or_default();
        let is_fresh = tab.arrival == Arrival::Fresh;
        tab.answered = Some(tab.settings.solve_key());
        tab.show(solution);
        let news = tab.notes().into_iter().find(|note| is_fresh || !earlier.contains(note));
        if index == self.current {
            self.refused.take_if(|_| attempt.is_open);
            self.notice = self.notice.take().or(news.map(Notice::Note));
            self.resume_quiz();
        }
    }

    fn go_back(&mut self, index: usize, error: Error, attempt: Attempt) {
        let tab = &mut self.tabs[index];
        if let Some((settings, notice)) = attempt.fallback.filter(|_| error.kind == ErrorKind::Usage) {
            tab.settings = settings;
            self.attempt = Some(Attempt { fallback: None, ..attempt });
            self.share(index);
            return self.tell(notice);
        }
        match tab.good.clone().filter(|good| good.solve_key() != tab.settings.solve_key()) {
            Some(good) => {
                (tab.settings, tab.arrival) = (good, Arrival::Stay);
                self.share(index);
                self.forget_since(index);
            }
            None => {
                (tab.answered, tab.error) = (Some(tab.settings.solve_key()), Some(error));
                return discard(tab.solution.take());
            }
        }
        match attempt.prompt.filter(|_| self.dialog.is_none()) {
            Some(prompt) => self.dialog = Some(Dialog { error: Some(error), ..prompt }),
            None => self.fail(error),
        }
    }
}
