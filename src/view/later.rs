//! Work that depends on the step or the cursor and is too slow for the drawing thread.

use super::At;
use parking_lot::Mutex;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Work of about this many nanoseconds is done at once, since a frame can afford it.
const AT_ONCE: usize = 1_500_000;

/// Asks for a new frame when background work ends.
#[derive(Clone)]
pub struct Waker {
    wake: Arc<dyn Fn() + Send + Sync>,
    running: Arc<AtomicUsize>,
}

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { wake: Arc::new(wake), running: Arc::default() }
    }

    pub fn is_busy(&self) -> bool {
        self.running.load(Ordering::SeqCst) > 0
    }

    pub fn spawn(&self, work: impl FnOnce() + Send + 'static) {
        let waker = self.clone();
        waker.running.fetch_add(1, Ordering::SeqCst);
        std::thread::spawn(move || {
            let _ = catch_unwind(AssertUnwindSafe(work));
            waker.running.fetch_sub(1, Ordering::SeqCst);
            (waker.wake)();
        });
    }
}

struct State<T> {
    finished: Option<(usize, Arc<T>)>,
    running: bool,
}

/// Holds the latest result. One request runs at a time, and the next frame makes the newest again.
pub struct Later<T>(Arc<Mutex<State<T>>>);

impl<T> Default for Later<T> {
    fn default() -> Self {
        Self(Arc::new(Mutex::new(State { finished: None, running: false })))
    }
}

impl<T> Clone for Later<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Send + Sync + 'static> Later<T> {
    /// The result for `key`, or `None` while it is on its way. `cost` is a rough time in nanoseconds.
    pub fn get(
        &self,
        at: &At,
        key: usize,
        cost: usize,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Option<Arc<T>> {
        let mut state = self.0.lock();
        if let Some((_, result)) = state.finished.as_ref().filter(|(finished, _)| *finished == key) {
            return Some(result.clone());
        }
        let Some(waker) = at.waker.filter(|_| cost > AT_ONCE) else {
            drop(state);
            let result = Arc::new(work());
            self.0.lock().finished = Some((key, result.clone()));
            return Some(result);
        };
        if !std::mem::replace(&mut state.running, true) {
            let later = self.clone();
            waker.spawn(move || {
                let result = Arc::new(work());
                let finished = State { finished: Some((key, result)), running: false };
                // Freed after the lock is released, since freeing much memory takes time.
                let _earlier = std::mem::replace(&mut *later.0.lock(), finished);
            });
        }
        None
    }

    /// The last result for any key, to show in the meantime.
    pub fn latest(&self) -> Option<Arc<T>> {
        self.0.lock().finished.as_ref().map(|(_, result)| result.clone())
    }
}
