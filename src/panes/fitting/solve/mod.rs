//! The work of a fit, in stages that are each redone only when their own inputs change.

mod origin;
mod reel;
mod script;
mod task;

pub use origin::{Findings, Kept, Rival, Size};
pub use reel::{Frame, Pass, Reel};
pub use script::{Script, timed};
pub use task::{Task, emission_name, load_model, structure_of};

use super::Hidden;
use super::parameters::{LOCK, REPLAY, SET, TRUTH, ZEROS};
use super::solution::{Fitting, Setup};
use super::views::Gallery;
use crate::error::Result;
use crate::models::em::Em;
use crate::view::{Job, Settings};
use origin::Origin;
use parking_lot::Mutex;
use reel::Run;
use std::sync::Arc;

pub fn solve(hidden: Hidden, settings: &Settings, job: &Job) -> Result<Fitting> {
    let task = Task::new(hidden, settings, job)?;
    let data = task.data.clone();
    fit(task, settings, job).map_err(|error| data.locate(error))
}

fn fit(task: Task, settings: &Settings, job: &Job) -> Result<Fitting> {
    let script = Script::new(settings, task.given.is_some());
    let replayed =
        settings.number(&REPLAY).map(|number| number as usize - 1).filter(|_| task.given.is_none());
    let kept = job.kept.as_deref().filter(|_| replayed.is_none()).and_then(Kept::read);
    let key = origin_key(&task, &script, settings);
    let search = || Origin::find(&task, &script.before_search(), settings, job);
    let mut origin =
        job.remember("origin", key.clone(), || kept.as_ref().map_or_else(search, Kept::origin))?;
    if replayed.is_some() && !origin.knows_rivals() {
        origin = job.remember("rivals", key.clone(), search)?;
    }
    let rival = replayed.unwrap_or(origin.findings.winner);
    let gallery =
        || job.remember("gallery", format!("{key}{}", origin.start.size()), || Gallery::new(&task.data));
    let setup = Arc::new(Setup {
        start: task.named(origin.start_of(rival)?.clone()),
        findings: origin.findings.clone(),
        rival,
        gallery: job.explore.then(gallery).transpose()?,
        task,
    });
    let so_far = |reel: Reel| Fitting { setup: setup.clone(), reel, fit: None };
    if let Some(fit) = origin.fit.as_ref().filter(|_| !job.explore && replayed.is_none() && script.is_empty())
    {
        return Ok(Fitting { fit: Some(fit.clone()), ..so_far(Reel::default()) });
    }

    let (data, options) = (&setup.task.data.observations, &setup.task.options);
    // A workspace's large fit stays on the screen while its iterations are made again.
    let standing = kept.filter(|_| job.explore && setup.is_large());
    if let Some(kept) = &standing {
        let (fitted, history) = kept.fit()?;
        let counts = Em::new(data, options, &job.cancel).expect(&fitted)?;
        job.partial(|| Arc::new(so_far(Reel::still(fitted, counts, history))));
    }
    let show = |reel: &Reel| {
        if standing.is_none() {
            job.partial(|| Arc::new(so_far(reel.clone())));
        }
    };
    let earlier = job.remember("reel", format!("{key}{replayed:?}"), || Ok(Mutex::new(Reel::default())))?;
    let mut reel = earlier.lock();
    let fit = Run { data, options, script: &script, job }.go(&setup.start, &mut reel, &show)?;
    Ok(Fitting { fit: Some(fit), ..so_far(reel.clone()) })
}

/// Differs whenever the start may. What is done at an iteration does not count.
fn origin_key(task: &Task, script: &Script, settings: &Settings) -> String {
    let later = [&SET, &LOCK, &ZEROS, &REPLAY, &TRUTH].map(|parameter| parameter.name);
    let earlier =
        Settings::parameters(settings.pane).filter(|own| !own.display && !later.contains(&own.name));
    let of_model = settings.list(&SET).iter().filter(|text| task.given.is_some() && timed(text).0.is_none());
    format!("{}{:?}{:?}", settings.key(earlier), script.before_search(), of_model.collect::<Vec<_>>())
}
