//! What a tab's computation may use while it runs.

use super::{Parameter, Solution};
use crate::cancel::Cancel;
use crate::error::{Error, Result, quoted};
use parking_lot::Mutex;
use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

const UPDATE_GAP: Duration = Duration::from_millis(30);

type Remembered = (String, Arc<dyn Any + Send + Sync>);

/// The latest result of each stage of a tab's work, so that a change redoes only the stages after it.
#[derive(Clone, Default)]
pub struct Memo(Arc<Mutex<HashMap<&'static str, Remembered>>>);

pub enum Update {
    /// What is being done, and the share of it that is finished.
    Progress(String, f64),
    Partial(Arc<dyn Solution>),
}

pub struct Job {
    pub cancel: Cancel,
    /// Whether the views will be looked at. A report alone can skip what only they need.
    pub explore: bool,
    /// What [`Solution::kept`] returned for these very settings, in an opened workspace.
    pub kept: Option<String>,
    memo: Memo,
    listener: Box<dyn Fn(Update) + Send + Sync>,
    /// When progress and a partial result were last sent.
    updated: [Mutex<Instant>; 2],
}

impl Job {
    pub fn new(explore: bool, memo: Memo, listener: impl Fn(Update) + Send + Sync + 'static) -> Self {
        let (cancel, updated) = (Cancel::default(), [(); 2].map(|()| Mutex::new(Instant::now())));
        Self { cancel, explore, kept: None, memo, listener: Box::new(listener), updated }
    }

    /// A job that nobody watches.
    pub fn quiet(explore: bool) -> Self {
        Self::new(explore, Memo::default(), |_| {})
    }

    /// The result of `work`, which is not run again while `key` stays the same.
    pub fn remember<T: Any + Send + Sync>(
        &self,
        stage: &'static str,
        key: String,
        work: impl FnOnce() -> Result<T>,
    ) -> Result<Arc<T>> {
        let memo = || self.memo.0.lock();
        let known = memo().get(stage).filter(|(known, _)| *known == key).map(|(_, result)| result.clone());
        if let Some(result) = known.and_then(|result| result.downcast().ok()) {
            return Ok(result);
        }
        let result = Arc::new(work()?);
        memo().insert(stage, (key, result.clone()));
        Ok(result)
    }

    /// Reports progress, at most once a frame, and fails if the job is no longer wanted.
    pub fn progress(&self, doing: &str, share: f64) -> Result<()> {
        if is_due(&self.updated[0]) {
            (self.listener)(Update::Progress(doing.into(), share.clamp(0.0, 1.0)));
        }
        self.cancel.check()
    }

    /// Names the item of a list that an error is about. In the explorer, that is what was just typed.
    pub fn blame(&self, error: Error, list: &Parameter, item: &str) -> Error {
        if self.explore { error } else { error.in_file(&format!("--{} {}", list.name, quoted(item))) }
    }

    /// Offers the result so far. It is built only if it will be shown.
    pub fn partial(&self, solution: impl FnOnce() -> Arc<dyn Solution>) {
        if self.explore && is_due(&self.updated[1]) {
            (self.listener)(Update::Partial(solution()));
        }
    }
}

fn is_due(updated: &Mutex<Instant>) -> bool {
    let mut updated = updated.lock();
    let is_due = updated.elapsed() >= UPDATE_GAP;
    if is_due {
        *updated = Instant::now();
    }
    is_due
}
