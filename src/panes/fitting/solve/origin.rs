//! Where a run starts: a given model, the winner of a race among starts, or the size that BIC chooses.

use super::script::Script;
use super::task::Task;
use crate::error::{Error, Result, counted};
use crate::formats::Text;
use crate::formats::model::{ModelFile, to_json};
use crate::models::em::{Choice, Em, Family, Fit, Init, Locks, Model, Options, Plan, Search};
use crate::models::mixture::Structure;
use crate::panes::fitting::parameters::{COVARIANCE, INIT, RESTARTS};
use crate::view::parameter::sizes;
use crate::view::{Job, Settings};
use serde::{Deserialize, Serialize};

/// One start of a race.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rival {
    pub kind: String,
    pub history: Vec<f64>,
    pub collapsed: bool,
}

/// The best fit of one size and structure.
#[derive(Clone, Serialize, Deserialize)]
pub struct Size {
    pub size: usize,
    pub covariance: Option<String>,
    pub log_likelihood: f64,
    pub parameters: usize,
    pub bic: f64,
    pub aic: f64,
    pub segments: Option<usize>,
    pub collapsed: bool,
}

/// What the search found out, in a form that a workspace can hold.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Findings {
    pub rivals: Vec<Rival>,
    pub winner: usize,
    /// How many observations the race used, if not all.
    pub subsample: Option<usize>,
    pub sizes: Vec<Size>,
    pub chosen: usize,
    /// Whether BIC was still falling where the sizes ended.
    pub at_edge: bool,
    pub notes: Vec<String>,
}

pub struct Origin {
    pub start: Model,
    pub findings: Findings,
    /// Each rival's start.
    starts: Vec<Model>,
    /// The run from `start`, where choosing the size has already made it.
    pub fit: Option<Fit>,
}

/// What a workspace holds, so that it opens on the same fit without a search.
#[derive(Serialize, Deserialize)]
pub struct Kept {
    fitted: serde_json::Value,
    history: Vec<f64>,
    start: serde_json::Value,
    findings: Findings,
}

impl Kept {
    pub fn write(start: &Model, findings: &Findings, fit: &Fit) -> Option<String> {
        let (fitted, start) = (to_json(&fit.model, None), to_json(start, None));
        serde_json::to_string(&Self {
            fitted,
            history: fit.history.clone(),
            start,
            findings: findings.clone(),
        })
        .ok()
    }

    pub fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub fn origin(&self) -> Result<Origin> {
        Ok(Origin::at(Self::model(&self.start)?, self.findings.clone()))
    }

    /// The fitted model, and the log-likelihoods on the way to it.
    pub fn fit(&self) -> Result<(Model, Vec<f64>)> {
        Ok((Self::model(&self.fitted)?, self.history.clone()))
    }

    fn model(value: &serde_json::Value) -> Result<Model> {
        Ok(ModelFile::read(&Text::new("the workspace's fit", value.to_string()))?.model)
    }
}

impl Origin {
    fn at(start: Model, findings: Findings) -> Self {
        Self { start, findings, starts: Vec::new(), fit: None }
    }

    pub fn find(task: &Task, script: &Script, settings: &Settings, job: &Job) -> Result<Self> {
        if let Some(given) = &task.given {
            return Ok(Self::at(given.clone(), Findings::default()));
        }
        let is_gaussian = !matches!(task.family, Family::Categorical | Family::Poisson);
        let structures = match Structure::named(settings.text(&COVARIANCE)) {
            None if is_gaussian => Structure::ALL.to_vec(),
            named => vec![named.unwrap_or_default()],
        };
        let range = sizes(settings.text(task.hidden.size()));
        let only = range.clone().filter(|range| range.start() == range.end() && structures.len() == 1);
        let mut plan = Plan {
            family: task.family,
            size: range.as_ref().map_or(1, |range| *range.start()),
            structure: structures[0],
            seed: settings.seed(),
            restarts: settings.number(&RESTARTS).map(|count| count as usize),
            init: match settings.text(&INIT) {
                "random" => Some(Init::Random),
                "kmeans" => Some(Init::Kmeans),
                "quantiles" => Some(Init::Quantiles),
                _ => None,
            },
            template: None,
        };
        let (data, mut locks) = (&task.data.observations, Locks::default());
        if !script.is_empty() {
            if only.is_none() {
                let remedy = format!("Give --{} one number, or give --model.", task.hidden.size().name);
                return Err(Error::usage("locks and zeros need a model of one size and structure", remedy));
            }
            let plain = Em::new(data, &task.options, &job.cancel).start(&plan, Init::Quantiles)?;
            plan.template = Some(script.apply(0, task.named(plain), &mut locks)?);
        }
        let options = Options { locks, ..task.options.clone() };
        let em = Em::new(data, &options, &job.cancel);
        // The driver itself stops when the job is dropped.
        if only.is_some() {
            let search = em.search(&plan, &mut |share| drop(job.progress("racing starts", share)))?;
            return Ok(Self::from_search(search));
        }
        let (expected, mut done) = (range.clone().map_or(8, Iterator::count) * structures.len(), 0);
        let mut watch = |choice: &Choice| {
            done += 1;
            let tried = counted(choice.size, task.hidden.noun());
            drop(job.progress(
                &format!("choosing K: tried {tried}"),
                done as f64 / expected.max(done + 1) as f64,
            ));
        };
        let mut selection = em.select(&plan, range, &structures, &mut watch)?;
        let summary = |choice: &Choice| Size {
            size: choice.size,
            covariance: is_gaussian.then(|| choice.structure.name().into()),
            log_likelihood: choice.fit.log_likelihood,
            parameters: choice.fit.parameters,
            bic: choice.fit.bic,
            aic: choice.fit.aic,
            segments: choice.segments,
            collapsed: !choice.fit.collapsed.is_empty(),
        };
        let sizes = selection.choices.iter().map(summary).collect();
        let Choice { search, fit, .. } = selection.choices.swap_remove(selection.chosen);
        let origin = Self::from_search(search);
        let (chosen, at_edge, notes) = (selection.chosen, selection.at_edge, selection.notes);
        let fit = Fit { model: task.named(fit.model), ..fit };
        Ok(Self {
            findings: Findings { sizes, chosen, at_edge, notes, ..origin.findings },
            fit: Some(fit),
            ..origin
        })
    }

    fn from_search(search: Search) -> Self {
        let (rivals, starts) = (search.candidates.into_iter())
            .map(|one| {
                (Rival { kind: one.kind.into(), history: one.history, collapsed: one.collapsed }, one.start)
            })
            .unzip();
        let findings =
            Findings { rivals, winner: search.winner, subsample: search.subsample, ..Findings::default() };
        Self { start: search.start, findings, starts, fit: None }
    }

    /// A workspace keeps only the winner's start.
    pub fn knows_rivals(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn start_of(&self, rival: usize) -> Result<&Model> {
        if rival == self.findings.winner {
            return Ok(&self.start);
        }
        self.starts.get(rival).ok_or_else(|| {
            let remedy = format!("The search tried {}.", counted(self.starts.len(), "start"));
            Error::usage(format!("there is no start {} to replay", rival + 1), remedy)
        })
    }
}
