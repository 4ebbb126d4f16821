//! Two ways to stop a long computation: a flag that it polls, or a listener to its progress.

use crate::error::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

/// Hears what share of the work is done, and stops the work by failing. `&|_| Ok(())` lets it run.
pub type Progress<'a> = &'a (dyn Fn(f64) -> Result<()> + Sync);

/// A flag that any clone can raise. Work that was given it then fails with `ErrorKind::Cancelled`.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) { Err(Error::cancelled()) } else { Ok(()) }
    }
}

/// Turns the items that several threads finish into one share of the work.
pub(crate) struct Meter<'a> {
    done: AtomicUsize,
    total: usize,
    progress: Progress<'a>,
}

impl<'a> Meter<'a> {
    pub fn new(total: usize, progress: Progress<'a>) -> Self {
        Self { done: AtomicUsize::new(0), total, progress }
    }

    /// Reports the share that was done before these items, which are about to be.
    pub fn begin(&self, items: usize) -> Result<()> {
        let done = self.done.fetch_add(items, Ordering::Relaxed);
        (self.progress)((done as f64 / self.total.max(1) as f64).min(1.0))
    }

    /// Only asks whether to go on.
    pub fn check(&self) -> Result<()> {
        self.begin(0)
    }
}
