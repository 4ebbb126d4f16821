//! The explorer on a real terminal: the event loop, and every way in which it can end.

mod input;
mod link;
mod screen;
mod terminal;

use super::autosave::autosave;
use super::message::{Effect, Message};
use super::{App, Workspace};
use crate::error::{Error, Result};
use crossterm::clipboard::CopyToClipboard;
use parking_lot::Mutex;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Queued input is handled for this long at most before a frame is drawn.
const BATCH: Duration = Duration::from_millis(50);

/// The work as it last stood, for whichever thread sees the end coming.
#[derive(Clone, Default)]
struct Unsaved(Arc<Mutex<Option<Workspace>>>);

impl Unsaved {
    fn update(&self, app: &App) {
        let now = app.changed.then(|| app.workspace());
        *self.0.lock() = now;
    }

    /// The lock is held while writing, so that a second ending waits for the first to finish.
    fn save(&self) -> Result<()> {
        let mut unsaved = self.0.lock();
        unsaved.take().map_or(Ok(()), |workspace| autosave(&workspace))
    }

    fn save_and_exit(&self, signal: i32) -> ! {
        let _ = self.save();
        let (done, restored) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            terminal::restore();
            done.send(())
        });
        // A stalled line must not keep the program alive.
        let _ = restored.recv_timeout(Duration::from_millis(500));
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        std::process::exit(128 + signal)
    }
}

/// Runs until the user quits. With `strict`, inputs that fail before any key is pressed end it with their error.
pub fn run(mut app: App, strict: bool) -> Result<()> {
    app.solve_soon();
    if let Some(error) = app.tab().error.clone().filter(|_| strict) {
        return Err(error);
    }
    let unsaved = Unsaved::default();
    unsaved.update(&app);
    listen(&app, &unsaved).and_then(|()| terminal::take()).map_err(|error| {
        Error::usage(
            format!("the terminal cannot be used ({error})"),
            "Pass --format text to print the result.",
        )
    })?;
    terminal::restore_on_panic();
    let mut session = Session { app, strict, screen: screen::Screen::default(), link: link::Link::new() };
    let ended = catch_unwind(AssertUnwindSafe(|| session.run(&unsaved)));
    terminal::restore();
    let saved = unsaved.save();
    let Session { mut app, .. } = session;
    while app.writing > 0 {
        app.wait(Instant::now() + BATCH, |app| app.writing > 0);
    }
    // The process ends next, which frees large results faster than dropping them does.
    std::mem::forget(app);
    ended.unwrap_or_else(|panic| resume_unwind(panic)).and(saved)
}

fn listen(app: &App, unsaved: &Unsaved) -> std::io::Result<()> {
    let tty = std::fs::File::open("/dev/tty")?;
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH, SIGCONT])?;
    let (sender, work) = (app.sender.clone(), unsaved.clone());
    std::thread::spawn(move || {
        input::read_until_hangup(tty, &sender);
        work.save_and_exit(SIGHUP)
    });
    let (sender, work) = (app.sender.clone(), unsaved.clone());
    std::thread::spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGWINCH | SIGCONT => drop(sender.send(Message::Redraw { retake: signal == SIGCONT })),
                _ => work.save_and_exit(signal),
            }
        }
    });
    Ok(())
}

struct Session {
    app: App,
    strict: bool,
    screen: screen::Screen,
    link: link::Link,
}

impl Session {
    fn run(&mut self, unsaved: &Unsaved) -> Result<()> {
        loop {
            let held = self.link.held_until();
            if held.is_none() {
                self.draw()?;
            }
            // With no deadline the thread sleeps, so an idle screen costs nothing.
            let due = self.app.tab().playback.as_ref().map(|playback| playback.due);
            let mut next = self.next_message(held.into_iter().chain(due).min());
            let started = Instant::now();
            while let Some(message) = next {
                if !self.react(message)? {
                    unsaved.update(&self.app);
                    self.drain();
                    return Ok(());
                }
                next = (started.elapsed() < BATCH).then(|| self.next_message(Some(started))).flatten();
            }
            self.app.tab_mut().tick(Instant::now());
            if let Some(error) = self.app.tab().error.clone().filter(|_| self.strict) {
                self.app.changed = false;
                unsaved.update(&self.app);
                return Err(error);
            }
            unsaved.update(&self.app);
        }
    }

    fn next_message(&mut self, deadline: Option<Instant>) -> Option<Message> {
        self.app.deferred.pop_front().or_else(|| match deadline {
            Some(deadline) => {
                self.app.receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok()
            }
            None => self.app.receiver.recv().ok(),
        })
    }

    /// Returns whether to go on.
    fn react(&mut self, message: Message) -> Result<bool> {
        match self.app.receive(message) {
            Some(Message::Input(input)) => {
                self.strict = false;
                self.link.heard(&input);
                self.app.handle(input);
            }
            Some(Message::Delivered) => self.link.delivered(),
            Some(Message::Redraw { retake }) => {
                retake.then(terminal::take).transpose()?;
                self.screen = screen::Screen::default();
            }
            _ => {}
        }
        for effect in self.app.take_effects() {
            match effect {
                Effect::Quit => return Ok(false),
                Effect::Copy(text) => {
                    crossterm::execute!(std::io::stdout(), CopyToClipboard::to_clipboard_from(text))?
                }
                Effect::Redraw => self.screen = screen::Screen::default(),
                Effect::Suspend => {
                    self.drain();
                    terminal::suspend()?;
                    (self.screen, self.link) = (screen::Screen::default(), link::Link::new());
                }
            }
        }
        Ok(true)
    }

    /// Waits for the terminal's answers, which would otherwise be typed into the shell.
    fn drain(&mut self) {
        while let Some(message) = self.link.owed().and_then(|deadline| self.next_message(Some(deadline))) {
            if let Some(Message::Delivered) = self.app.receive(message) {
                self.link.delivered();
            }
        }
    }

    fn draw(&mut self) -> Result<()> {
        let size = rustix::termios::tcgetwinsize(std::io::stdout()).map_err(std::io::Error::from)?;
        // A serial line reports no size.
        let (width, height) =
            if size.ws_col == 0 { (80, 24) } else { (size.ws_col.min(1_000), size.ws_row.min(500)) };
        let mut frame = Buffer::empty(Rect::new(0, 0, width, height));
        self.app.draw(&mut frame);
        let mut bytes = self.screen.change_to(frame).into_bytes();
        if !bytes.is_empty() {
            self.link.depart(&mut bytes);
            terminal::send(&bytes)?;
        }
        Ok(())
    }
}
