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
use crate::view::{Job, Parameter, Settings};
use origin::Origin;
use reel::Run;
use std::sync::{Arc, Mutex, PoisonError};

pub fn solve(hidden: Hidden, settings: &Settings, job: &Job) -> Result<Fitting> {
    let task = Task::new(hidden, settings, job)?;
    let data = task.data.clone();
    fit(task, settings, job).map_err(|error| data.locate(error))
}

fn fit(mut task: Task, settings: &Settings, job: &Job) -> Result<Fitting> {
    let script = Script::new(settings, task.given.is_some());
    let opening = script.before_search();
    let is_later = |parameter: &Parameter| {
        parameter.display
            || [&SET, &LOCK, &ZEROS, &REPLAY, &TRUTH].iter().any(|later| later.name == parameter.name)
    };
    let earlier = settings.key(Settings::parameters(settings.pane).filter(|parameter| !is_later(parameter)));
    let untimed: Vec<_> =
        settings.list(&SET).iter().filter(|text| task.given.is_some() && timed(text).0.is_none()).collect();
    let origin_key = format!("{earlier}{opening:?}{untimed:?}");
    let kept = job.kept.as_deref().and_then(|text| serde_json::from_str::<Kept>(text).ok());
    let origin = match &kept {
        Some(kept) => Arc::new(Origin::at(Kept::model(&kept.start)?, kept.findings.clone())),
        None => {
            job.remember("origin", origin_key.clone(), || Origin::find(&task, &opening, settings, job))?
        }
    };
    let replayed = settings.number(&REPLAY).map(|number| number as usize).filter(|_| task.given.is_none());
    let start = match replayed.filter(|number| kept.is_none() && number - 1 != origin.findings.winner) {
        Some(number) => task.named(origin.rival(number)?.clone()),
        None => origin.start.clone(),
    };
    if let Some(late) = script.iterations().find(|&iteration| iteration > task.options.iterations) {
        task.notes
            .push(format!("What is set for iteration {late} was not done, since --iterations is less."));
    }
    let run_key = format!("{origin_key}{replayed:?}{}", kept.is_some());
    let gallery = || job.remember("gallery", origin_key.clone(), || Gallery::new(&task.data));
    let gallery = job.explore.then(gallery).transpose()?;
    let em = || Em::new(&task.data.observations, &task.options, &job.cancel);
    let truth = task
        .truth
        .as_ref()
        .filter(|truth| (task.hidden == Hidden::States) == matches!(truth, crate::models::em::Model::Hmm(_)));
    let truth_score = truth.and_then(|truth| em().expect(truth).ok()).map(|counts| counts.log_likelihood);
    let (findings, shown_rival) =
        (origin.findings.clone(), replayed.map_or(origin.findings.winner, |number| number - 1));
    let is_steered = replayed.is_some() || !script.is_empty();
    let setup = Arc::new(Setup::new(task, start, findings, shown_rival, truth_score, gallery, settings));
    let so_far = |reel: Reel| Fitting { setup: setup.clone(), reel, fit: None };

    if let Some(fit) = origin.fit.clone().filter(|_| !job.explore && !is_steered) {
        return Ok(Fitting { fit: Some(fit), ..so_far(Reel::default()) });
    }
    let Task { data, options, .. } = &setup.task;
    let is_replaying = kept.is_some() && setup.is_large();
    if let Some(Kept { fitted, history, .. }) = kept.filter(|_| is_replaying && job.explore) {
        let fitted = Kept::model(&fitted)?;
        let counts = Em::new(&data.observations, options, &job.cancel).expect(&fitted)?;
        job.partial(|| Arc::new(so_far(Reel::still(fitted, counts, history))));
    }
    let earlier_run = job.remember("reel", run_key, || Ok(Mutex::new(Reel::default())))?;
    let mut reel = earlier_run.lock().unwrap_or_else(PoisonError::into_inner);
    let show = |reel: &Reel| {
        if !is_replaying {
            job.partial(|| Arc::new(so_far(reel.clone())));
        }
    };
    let fit =
        Run { data: &data.observations, options, script: &script, job }.go(&setup.start, &mut reel, &show)?;
    Ok(Fitting { fit: Some(fit), ..so_far(reel.clone()) })
}
