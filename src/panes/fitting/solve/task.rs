//! From the settings to what is to be fitted: the data, the kind of model and EM's options.

use super::script::{Script, timed};
use crate::error::{Error, Result, listed};
use crate::formats::model::ModelFile;
use crate::models::em::{Em, Family, Model, Options, Parameters, Part, Values};
use crate::models::hmm::{Emission, Hmm};
use crate::models::mixture::{Gmm, Structure};
use crate::panes::common::data::{self, Data, Form, Want};
use crate::panes::common::model;

use crate::panes::fitting::Hidden;
use crate::panes::fitting::parameters::{
    COVARIANCE, EMISSION, FLOOR, INIT, ITERATIONS, MIXTURES, MODEL, PSEUDO_COUNT, REPLAY, RESTARTS, SET,
    TOLERANCE, TRUTH,
};
use crate::view::parameter::sizes;
use crate::view::{Job, Setting, Settings};
use std::sync::Arc;

pub struct Task {
    pub hidden: Hidden,
    pub data: Arc<Data>,
    /// The start, if the user gave one.
    pub given: Option<Model>,
    pub family: Family,
    pub options: Options,
    pub truth: Option<Model>,
    /// The truth's log-likelihood, if it is a model of the kind being fitted.
    pub truth_score: Option<f64>,
    /// The parameters that the sidebar lists only once they are in use, and that are not.
    pub unused: Vec<&'static str>,
    pub notes: Vec<String>,
}

impl Task {
    pub fn new(hidden: Hidden, settings: &Settings, job: &Job) -> Result<Self> {
        data::require(settings)?;
        let file = load_model(hidden, settings, job)?;
        let want = match (&file, settings.text(&EMISSION)) {
            (Some(file), _) => Want::for_model(file),
            _ if hidden == Hidden::Components => Want::points(),
            (_, "categorical") => Want::sequences(Form::Symbols),
            (_, "poisson") => Want::sequences(Form::Counts),
            (_, "auto") if !settings.is_set(&COVARIANCE) && !settings.is_set(&MIXTURES) => {
                Want::sequences(Form::Any)
            }
            _ => Want::sequences(Form::Points),
        };
        let data = data::load(settings, job, &want)?;
        let is_mixture = match settings.text(&EMISSION) {
            "auto" => settings.is_set(&MIXTURES),
            emission => emission == "mixture",
        };
        let family = match (&file, data.observations.values()) {
            (Some(file), _) => family_of(&file.model),
            _ if hidden == Hidden::Components => Family::Gmm,
            (_, Values::Symbols { .. }) => Family::Categorical,
            (_, Values::Counts { .. }) => Family::Poisson,
            _ if is_mixture => Family::Mixture(settings.count(&MIXTURES)),
            _ => Family::Gaussian,
        };
        let mut options = Options::default();
        (options.iterations, options.tolerance) = (settings.count(&ITERATIONS), settings.real(&TOLERANCE));
        options.floor = settings.number(&FLOOR).unwrap_or(options.floor);
        options.pseudo_count = settings.real(&PSEUDO_COUNT);
        let notes = data.notes.clone();
        let idle = [&SET, &REPLAY, &MODEL].into_iter().filter(|parameter| !settings.is_set(parameter));
        let unused = idle.map(|parameter| parameter.name).collect();
        let mut task = Self {
            hidden,
            data,
            given: None,
            family,
            options,
            truth: None,
            truth_score: None,
            unused,
            notes,
        };
        if let Some(file) = file {
            task.notes.extend(file.notes.iter().cloned());
            task.given = Some(task.named(agreed(hidden, file.model.clone(), settings)?));
            let unused =
                [&INIT, &RESTARTS, &REPLAY].into_iter().filter(|flag| settings.text(flag) != flag.default);
            task.notes.extend(
                unused.map(|flag| format!("--{} has no effect, since --model is the start.", flag.name)),
            );
        }
        task.load_truth(settings, job)?;
        let last_event = Script::new(settings, task.given.is_some()).iterations().last();
        if let Some(late) = last_event.filter(|&iteration| iteration > task.options.iterations) {
            task.notes
                .push(format!("What is set for iteration {late} was not done, since --iterations is less."));
        }
        Ok(task)
    }

    /// The model with the names of the data's columns.
    pub fn named(&self, mut model: Model) -> Model {
        let (Model::Hmm(Hmm { columns, .. }) | Model::Gmm(Gmm { columns, .. })) = &mut model;
        let names = self.data.columns();
        if !names.is_empty() || self.given.is_none() && columns.first().is_some_and(|name| name == "x1") {
            *columns = names;
        }
        model
    }

    fn load_truth(&mut self, settings: &Settings, job: &Job) -> Result<()> {
        let Some(text) = settings.read(&TRUTH)? else { return Ok(()) };
        let truth = ModelFile::read(&text)?.model;
        let (own, wanted) = (self.data.columns(), truth.columns());
        let same_names = own.is_empty()
            || wanted.is_empty()
            || own.iter().map(|name| name.to_lowercase()).eq(wanted.iter().map(|name| name.to_lowercase()));
        let same_kind = match (self.data.observations.values(), family_of(&truth)) {
            (Values::Points(points), _) => truth.shape(Part::Means).1 == points.dimension(),
            (_, family) => family == self.family,
        };
        if same_names && same_kind {
            let score = || Em::new(&self.data.observations, &self.options, &job.cancel).expect(&truth).ok();
            let is_alike = (self.hidden == Hidden::States) == matches!(truth, Model::Hmm(_));
            self.truth_score = is_alike.then(score).flatten().map(|counts| counts.log_likelihood);
            self.truth = Some(truth);
        } else {
            let columns = if wanted.is_empty() { String::new() } else { format!(": {}", listed(wanted)) };
            self.notes.push(format!("The truth is not drawn, since it is a model of other data{columns}."));
        }
        Ok(())
    }
}

/// `--model`, with those edits made that name no iteration.
pub fn load_model(hidden: Hidden, settings: &Settings, job: &Job) -> Result<Option<Arc<ModelFile>>> {
    let untimed = settings.list(&SET).iter().filter(|text| timed(text).0.is_none()).cloned().collect();
    let mut at_start = settings.clone();
    at_start.put(&SET, Some(Setting::List(untimed)));
    let file = model::load(&at_start, job)?;
    let (cause, remedy) = match (file.as_ref().map(|file| &file.model), hidden) {
        (Some(Model::Gmm(_)), Hidden::States) => {
            ("this is a mixture, not an HMM", "Use it with trellis gmm.")
        }
        (Some(Model::Hmm(_)), Hidden::Components) => {
            ("this is an HMM, not a mixture", "Use it with trellis baum-welch.")
        }
        _ => return Ok(file),
    };
    Err(Error::input(cause, remedy).in_file(settings.text(&MODEL)))
}

pub fn family_of(model: &Model) -> Family {
    let Model::Hmm(hmm) = model else { return Family::Gmm };
    match &hmm.emission {
        Emission::Categorical { .. } => Family::Categorical,
        Emission::Poisson { .. } => Family::Poisson,
        Emission::Gaussian(_) => Family::Gaussian,
        Emission::Mixture(mixtures) => Family::Mixture(mixtures[0].size()),
    }
}

/// The word for `--emission`.
pub fn emission_name(family: Family) -> &'static str {
    match family {
        Family::Categorical => "categorical",
        Family::Poisson => "poisson",
        Family::Gmm | Family::Gaussian => "gaussian",
        Family::Mixture(_) => "mixture",
    }
}

pub fn structure_of(model: &Model) -> Option<Structure> {
    model.gaussians().first().map(|gaussians| gaussians.structure)
}

/// Refuses flags that contradict a given model. `--covariance` may name any structure that its matrices have.
fn agreed(hidden: Hidden, mut model: Model, settings: &Settings) -> Result<Model> {
    let family = family_of(&model);
    let mixtures = if let Family::Mixture(each) = family { each } else { settings.count(&MIXTURES) };
    let size = model.size();
    let contradictions = [
        (
            hidden.size(),
            sizes(settings.text(hidden.size())).is_some_and(|range| range != (size..=size)),
            size.to_string(),
        ),
        (
            &EMISSION,
            !["auto", emission_name(family)].contains(&settings.text(&EMISSION)),
            emission_name(family).into(),
        ),
        (
            &MIXTURES,
            settings.is_set(&MIXTURES) && settings.count(&MIXTURES) != mixtures,
            mixtures.to_string(),
        ),
        (&COVARIANCE, settings.text(&COVARIANCE) == "all", "one structure".into()),
    ];
    if let Some((flag, _, own)) = contradictions.into_iter().find(|(_, differs, _)| *differs) {
        let cause = format!("--{} is {}, but the model has {own}", flag.name, settings.text(flag));
        return Err(Error::usage(cause, format!("Leave out --{} or --model.", flag.name)));
    }
    if let Some(structure) =
        Structure::named(settings.text(&COVARIANCE)).filter(|_| settings.is_set(&COVARIANCE))
    {
        let in_file = |error: Error| error.in_file(settings.text(&MODEL));
        for gaussians in model.gaussians_mut() {
            *gaussians = gaussians.restructured(structure).map_err(in_file)?;
        }
        model.check().map_err(in_file)?;
    }
    Ok(model)
}
