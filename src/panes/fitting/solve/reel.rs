//! A run of EM, kept iteration by iteration. No frame holds anything for each observation.

use super::script::Script;
use crate::error::Result;
use crate::models::em::{Counts, Em, Fit, Locks, Model, Observations, Options};
use crate::view::Job;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// A run keeps its first iterations, as many as fit these bounds, and its latest.
const MOST_FRAMES: usize = 5_000;
const MOST_NUMBERS: usize = 24_000_000;

/// A model and its E step.
pub struct Pass {
    /// Differs from every other pass's.
    pub id: usize,
    pub model: Model,
    pub counts: Counts,
}

impl Pass {
    fn new(model: Model, counts: Counts) -> Arc<Self> {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        Arc::new(Self { id: MADE.fetch_add(1, Ordering::Relaxed), model, counts })
    }
}

#[derive(Clone)]
pub struct Frame {
    pub iteration: usize,
    pub pass: Arc<Pass>,
    /// The pass that this model was estimated from.
    pub before: Option<Arc<Pass>>,
    /// The model as EM left it, if the user then changed it.
    pub unedited: Option<Arc<Model>>,
    /// What the next update must leave alone.
    pub locks: Arc<Locks>,
}

#[derive(Clone, Default)]
pub struct Reel {
    pub frames: Vec<Frame>,
    /// The log-likelihood at every iteration, kept or not.
    pub history: Vec<f64>,
    script: Script,
}

impl Reel {
    /// One model with no past.
    pub fn still(model: Model, counts: Counts, history: Vec<f64>) -> Self {
        let (iteration, pass) = (history.len().saturating_sub(1), Pass::new(model, counts));
        let frame = Frame { iteration, pass, before: None, unedited: None, locks: Arc::default() };
        Self { frames: vec![frame], history, script: Script::default() }
    }

    /// Cuts an earlier run from the same start back to what `script` leaves as it was, and gives the
    /// frame to go on from. Past the script's last event a run may stop, so that part is always redone.
    fn rewind(&mut self, script: &Script, most: usize) -> Option<Frame> {
        let last_event = script.iterations().filter(|&iteration| iteration <= most).last().unwrap_or(0);
        let valid = script.parts_from(&self.script).min(last_event + 1);
        let unbroken = self.frames.iter().enumerate().take_while(|(index, frame)| *index == frame.iteration);
        self.frames.truncate(unbroken.count().min(valid));
        self.script = script.clone();
        let resumed = self.frames.pop();
        self.history.truncate(self.frames.len());
        resumed
    }

    fn record(&mut self, frame: Frame) {
        // Its counts take as much room as the model.
        let numbers = 2 * frame.pass.model.numbers();
        if self.frames.len() > (MOST_NUMBERS / numbers).clamp(1, MOST_FRAMES) {
            self.frames.pop();
        }
        self.frames.push(frame);
    }
}

pub struct Run<'a> {
    pub data: &'a Observations,
    pub options: &'a Options,
    pub script: &'a Script,
    pub job: &'a Job,
}

impl Run<'_> {
    /// Runs EM in stretches, from one event of the script to the next. `reel` may hold an earlier run
    /// from this start. Frames are kept only for the explorer, and `show` is called after each.
    pub fn go(&self, start: &Model, reel: &mut Reel, show: &dyn Fn(&Reel)) -> Result<Fit> {
        let most = self.options.iterations;
        let resumed = reel.rewind(self.script, most);
        let mut is_due = resumed.is_none();
        let (mut from, mut model, mut before, mut unedited, mut locks) = match resumed {
            Some(Frame { iteration, pass, before, unedited, locks }) => {
                (iteration, pass.model.clone(), before, unedited, Locks::clone(&locks))
            }
            None => (0, start.clone(), None, None, Locks::default()),
        };
        loop {
            if is_due && self.script.iterations().any(|iteration| iteration == from) {
                let edited = self.script.apply(from, model.clone(), &mut locks)?;
                unedited = (edited != model).then(|| Arc::new(model));
                model = edited;
            }
            let until = self.script.iterations().find(|&iteration| from < iteration && iteration <= most);
            let options = Options {
                iterations: until.unwrap_or(most) - from,
                tolerance: if until.is_some() { 0.0 } else { self.options.tolerance },
                locks: locks.clone(),
                ..self.options.clone()
            };
            let held = Arc::new(locks.clone());
            let mut watch = |model: &Model, counts: &Counts| {
                let iteration = reel.history.len();
                if Some(iteration) == until {
                    return;
                }
                reel.history.push(counts.log_likelihood);
                if self.job.explore {
                    let pass = Pass::new(model.clone(), counts.clone());
                    let (before, unedited) = (before.replace(pass.clone()), unedited.take());
                    reel.record(Frame { iteration, pass, before, unedited, locks: held.clone() });
                    show(reel);
                }
                // The driver itself stops when the job is dropped.
                let _ = self.job.progress("fitting", iteration as f64 / most.max(1) as f64);
            };
            let fit = Em::new(self.data, &options, &self.job.cancel).run(model, &mut watch)?;
            if until.is_none() || fit.iterations() < options.iterations {
                return Ok(Fit { history: reel.history.clone(), ..fit });
            }
            (from, model, is_due) = (from + options.iterations, fit.model, true);
        }
    }
}
