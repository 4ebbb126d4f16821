//! The explorer: an event becomes an action, the action updates the state, and the state is drawn.
//! Nothing here knows of any one algorithm.

mod actions;
mod autosave;
mod command;
mod cursor;
mod dialog;
mod editing;
mod export;
mod help;
mod history;
mod keymap;
mod message;
mod open;
mod playback;
mod quiz;
mod sidebar;
mod solving;
mod tab;
mod tty;
mod ui;
mod worker;
mod workspace;

pub use autosave::newest_autosave;
pub use keymap::Key;
pub use message::{Effect, Input};
pub use tab::Bookmark;
pub use tty::run;
pub use worker::yield_to_the_screen;
pub use workspace::Workspace;

use crate::error::Error;
use crate::view::{Theme, Waker};
use message::Message;
use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, Sender, channel};
use tab::{Arrival, Tab};

/// A line that shows until the next key, and does not take that key.
enum Notice {
    Plain(String),
    Note(String),
    Error(Error),
}

/// The explorer without a terminal: give it input, and draw it into a buffer.
pub struct App {
    tabs: Vec<Tab>,
    current: usize,
    theme: Theme,
    dialog: Option<dialog::Dialog>,
    notice: Option<Notice>,
    quiz: Option<quiz::Quiz>,
    history: history::History,
    attempt: Option<solving::Attempt>,
    /// A file that did not suit the other inputs, to try again with the next one opened.
    refused: Option<open::Refused>,
    /// Playback's speed, in doublings.
    speed: i32,
    enlarged: bool,
    /// What can be clicked in the last frame.
    targets: Vec<(ratatui::layout::Rect, ui::Target)>,
    /// Whether there is any work to keep.
    changed: bool,
    /// Files that are being written.
    writing: usize,
    effects: Vec<Effect>,
    sender: Sender<Message>,
    receiver: Receiver<Message>,
    /// Messages that came while a quick solve was awaited.
    deferred: VecDeque<Message>,
    waker: Waker,
}

impl App {
    pub fn new(workspace: Workspace, theme: Theme) -> Self {
        let (sender, receiver) = channel();
        let wake = sender.clone();
        let waker = Waker::new(move || drop(wake.send(Message::Wake)));
        let mut app = Self {
            tabs: Vec::new(),
            current: 0,
            theme,
            dialog: None,
            notice: None,
            quiz: None,
            history: history::History::default(),
            attempt: None,
            refused: None,
            speed: 0,
            enlarged: false,
            targets: Vec::new(),
            changed: false,
            writing: 0,
            effects: Vec::new(),
            sender,
            receiver,
            deferred: VecDeque::new(),
            waker,
        };
        app.load(workspace);
        app
    }

    fn load(&mut self, workspace: Workspace) {
        let tab = |bookmark: Bookmark| {
            let arrival = if bookmark.view.is_some() { Arrival::Resume } else { Arrival::Fresh };
            Tab::new(bookmark, arrival, self.waker.clone())
        };
        let mut tabs: Vec<Tab> = workspace.tabs.into_iter().map(tab).collect();
        // A solve that is under way must still be heard from before its tab starts another.
        for (new, old) in tabs.iter_mut().zip(&mut self.tabs) {
            new.worker = std::mem::take(&mut old.worker);
        }
        worker::discard(std::mem::replace(&mut self.tabs, tabs));
        self.current = workspace.current;
        self.share(self.current);
    }

    pub fn workspace(&self) -> Workspace {
        Workspace {
            tabs: self.tabs.iter().map(Tab::bookmark).collect(),
            current: self.current,
            solutions: self.solutions(),
        }
    }

    fn solutions(&self) -> Vec<Option<std::sync::Arc<dyn crate::view::Solution>>> {
        let is_current = |tab: &&Tab| tab.is_answered() && tab.error.is_none();
        self.tabs.iter().map(|tab| Some(tab).filter(is_current)?.solution.clone()).collect()
    }

    /// Opens the current tab at a step, once its steps are known.
    pub fn open_at(&mut self, step: usize) {
        self.tab_mut().opening_step = Some(step);
    }

    /// Counts what the explorer was started with as work to keep.
    pub fn mark_changed(&mut self) {
        self.changed = true;
    }

    pub fn tell(&mut self, notice: impl Into<String>) {
        self.notice = Some(Notice::Plain(notice.into()));
    }

    /// What has been asked of the terminal since the last call.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    fn tab(&self) -> &Tab {
        &self.tabs[self.current]
    }

    fn tab_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.current]
    }

    fn fail(&mut self, error: Error) {
        self.notice = Some(Notice::Error(error));
    }
}
