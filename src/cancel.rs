//! Two ways to stop a long computation: a flag that it polls, or a listener to its progress.

use crate::error::{Error, Result};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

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
