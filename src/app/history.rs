//! Undo and redo. Settings are small and a result depends on nothing else, so they are kept whole.

use super::App;
use crate::view::Settings;

const MOST_EDITS: usize = 1_000;

struct Moment {
    tab: usize,
    settings: Vec<Settings>,
}

#[derive(Default)]
pub struct History {
    past: Vec<Moment>,
    future: Vec<Moment>,
}

impl App {
    fn moment(&self, tab: usize) -> Moment {
        Moment { tab, settings: self.tabs.iter().map(|tab| tab.settings.clone()).collect() }
    }

    /// Call before a change.
    pub(super) fn remember(&mut self) {
        if self.history.past.len() == MOST_EDITS {
            self.history.past.remove(0);
        }
        self.history.past.push(self.moment(self.current));
        self.history.future.clear();
        self.changed = true;
    }

    /// Forgets the edits that a tab has just gone back on.
    pub(super) fn forget_since(&mut self, tab: usize) {
        let is_since = |moment: &Moment| moment.tab == tab && moment.settings[tab] == self.tabs[tab].settings;
        let run = self.history.past.iter().rev().take_while(|moment| moment.tab == tab).position(is_since);
        if let Some(newer) = run {
            self.history.past.truncate(self.history.past.len() - newer - 1);
        }
    }

    pub(super) fn undo(&mut self, forwards: bool) {
        let History { past, future } = &mut self.history;
        let Some(moment) = (if forwards { future.pop() } else { past.pop() }) else {
            return self.tell(if forwards {
                "There is nothing to redo."
            } else {
                "There is nothing to undo."
            });
        };
        let now = self.moment(moment.tab);
        if forwards { &mut self.history.past } else { &mut self.history.future }.push(now);
        self.choose_tab(moment.tab);
        self.attempt = None;
        for (tab, settings) in self.tabs.iter_mut().zip(moment.settings) {
            tab.settings = settings;
        }
    }
}
