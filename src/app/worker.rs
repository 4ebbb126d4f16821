//! Solves a tab off the drawing thread. One solve runs at a time, and the latest request wins.

use super::message::Message;
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::view::{Job, Memo, Settings};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// As deep as the main thread's, so that whatever a command can solve, the explorer can.
const STACK_BYTES: usize = 8 << 20;

pub struct Running {
    key: String,
    started: Instant,
    pub progress: Option<(String, f64)>,
    cancel: Cancel,
}

impl Running {
    /// Whether its result is the one that these settings ask for.
    pub fn answers(&self, settings: &Settings) -> bool {
        self.cancel.check().is_ok() && self.key == settings.solve_key()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

#[derive(Default)]
pub struct Worker {
    memo: Memo,
    pub running: Option<Running>,
    pub last_duration: Duration,
}

impl Worker {
    /// Starts on these settings, or else tells the solve in their way to stop.
    pub fn request(
        &mut self,
        tab: usize,
        settings: &Settings,
        kept: Option<String>,
        sender: &Sender<Message>,
    ) {
        let key = settings.solve_key();
        if let Some(running) = &self.running {
            if running.key != key {
                running.cancel.cancel();
            }
            return;
        }
        let (updates, results, own) = (sender.clone(), sender.clone(), settings.clone());
        let mut job = Job::new(true, self.memo.clone(), move |update| {
            let _ = updates.send(Message::Update(tab, update));
        });
        job.kept = kept;
        let (cancel, started) = (job.cancel.clone(), Instant::now());
        self.running = Some(Running { key, started, progress: None, cancel });
        let spawned = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            yield_to_the_screen();
            let _ = results.send(Message::Solved(tab, surviving(|| own.solve(&job))));
        });
        if let Err(error) = spawned {
            let _ = sender.send(Message::Solved(tab, Err(error.into())));
        }
    }

    pub fn finish(&mut self) -> Option<Running> {
        let running = self.running.take()?;
        self.last_duration = running.started.elapsed();
        Some(running)
    }
}

/// Turns a panic into an error, so that the user's work outlives it.
pub fn surviving<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let cause = format!("Trellis itself failed: {}", text.unwrap_or("no reason was given"));
        Err(Error::input(cause, "Your work is kept. Please report this."))
    })
}

/// Lowers the calling thread's priority, so that keys are answered while every core is fitting.
pub fn yield_to_the_screen() {
    let _ = rustix::process::nice(10);
}

/// Freeing a large result can take longer than a frame.
pub fn discard(value: impl Send + 'static) {
    let _ = std::thread::Builder::new().spawn(move || drop(value));
}
