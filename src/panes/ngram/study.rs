//! Everything that the tab works out from its settings.

use super::compare::Comparison;
use super::marks::{SHOWN_WORDS, Summary};
use super::next::Ranking;
use super::parameters::{self, BACKOFF, COMPARE, FIT, GENERATE, K, LAMBDAS, MERGES, MIN_COUNT, MODEL};
use super::parameters::{NEXT, ORDER, SENTENCE, SMOOTHING, TEST, TRAIN, VERSUS};
use super::stages::{Stages, Trial};
use super::walk::Walk;
use crate::cancel::Cancel;
use crate::error::{Error, Result, counted, listed};
use crate::formats::ngram::{Corpus, Splitter, Splitting, Units};
use crate::models::ngram::{self, Estimate, Method, Model, Score, Sentences, Smoothing};
use crate::view::{Job, Later, Parameter, Settings};
use std::sync::Arc;

/// How a model did on a trial.
pub struct Marks {
    pub trial: Arc<Trial>,
    pub sentences: Vec<Score>,
    pub total: Score,
    /// |V| of the model that was judged.
    pub vocabulary: usize,
}

pub struct Study {
    pub model: Arc<dyn Model>,
    /// The same model, unless it came from a file.
    pub estimate: Option<Arc<Estimate>>,
    pub splitter: Arc<Splitter>,
    pub splitting: Splitting,
    pub marks: Option<Marks>,
    pub walk: Walk,
    /// A typed context, from its `<s>`.
    pub context: Option<Vec<u32>>,
    /// The sentences that were asked for.
    pub generated: Arc<Sentences>,
    /// The corpus, where it is short enough to count by hand.
    pub lines: Vec<String>,
    pub seed: u64,
    pub notes: Vec<String>,
    pub ranking: Later<Ranking>,
    pub samples: Later<Sentences>,
    pub comparison: Later<Result<Comparison>>,
    pub tokenisations: Later<Vec<Result<Summary>>>,
    /// Stops that later work once nobody can look at it.
    pub cancel: Cancel,
}

impl Drop for Study {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Study {
    pub fn new(settings: &Settings, job: &Job) -> Result<Self> {
        check_inputs(settings)?;
        let mut stages = Stages { settings, job, notes: Vec::new() };
        let mut smoothing = parameters::smoothing(settings, &mut stages.notes)?;
        let (model, judged, estimate, splitter, trial): (Arc<dyn Model>, Arc<dyn Model>, _, _, _);
        if settings.is_set(&MODEL) {
            let loaded;
            (loaded, trial) = stages.load()?;
            (model, judged) = (loaded.model.clone(), loaded.model.clone());
            (estimate, splitter) = (None, loaded.splitter.clone());
        } else {
            let trained;
            (trained, trial) = stages.train()?;
            let judged_counts =
                &trial.as_ref().and_then(|trial| trial.trained.as_ref()).unwrap_or(&trained).counts;
            let estimate_of =
                |counts, smoothing| Estimate::new(Arc::clone(counts), settings.count(&ORDER), smoothing);
            if let Some(trial) = trial.as_ref().filter(|_| settings.is_on(&FIT)) {
                let progress = |share| job.progress("fitting on held-out text", share);
                smoothing =
                    ngram::fit(&estimate_of(judged_counts, smoothing), &trial.encoded.text, &progress)?;
            }
            let whole = Arc::new(estimate_of(&trained.counts, smoothing));
            (model, judged) = (whole.clone(), Arc::new(estimate_of(judged_counts, smoothing)));
            (estimate, splitter) = (Some(whole), trained.splitter.clone());
        }
        job.progress("scoring", 0.0)?;
        let marks = trial.map(|trial| Marks::new(trial, &*judged, &job.cancel)).transpose()?;
        let progress = |share| job.progress("drawing sentences", share);
        let generated = Arc::new(model.generate(settings.count(&GENERATE), settings.seed(), &progress)?);
        let context = settings.is_set(&NEXT).then(|| history(&splitter, settings.text(&NEXT))).transpose()?;
        let mut study = Self {
            walk: Walk::new(&*model, &splitter, &walked(settings, marks.as_ref()))?,
            splitting: Splitting { units: splitter.units, ..parameters::splitting(settings) },
            lines: short_corpus(settings).filter(|_| estimate.is_some()).unwrap_or_default(),
            seed: settings.seed(),
            notes: stages.notes,
            ranking: Later::default(),
            samples: Later::default(),
            comparison: Later::default(),
            tokenisations: Later::default(),
            cancel: Cancel::default(),
            model,
            estimate,
            splitter,
            marks,
            context,
            generated,
        };
        study.add_notes(settings, job);
        Ok(study)
    }

    pub fn smoothing(&self) -> Option<&Smoothing> {
        self.estimate.as_ref().map(|estimate| estimate.smoothing())
    }

    /// `None` for a model from a file.
    pub fn method(&self) -> Option<Method> {
        self.smoothing().map(|smoothing| smoothing.method)
    }

    /// Whether the model gives scores that are not probabilities.
    pub fn is_stupid(&self) -> bool {
        self.method() == Some(Method::StupidBackoff)
    }

    /// Whether a parameter has any effect on this model.
    pub fn uses(&self, parameter: &Parameter) -> bool {
        let method = self.method();
        match () {
            _ if parameter == &K => method == Some(Method::AddK),
            _ if parameter == &LAMBDAS => method == Some(Method::Interpolation),
            _ if parameter == &BACKOFF => self.is_stupid(),
            _ if parameter == &FIT => {
                self.marks.is_some() && matches!(method, Some(Method::AddK | Method::Interpolation))
            }
            _ if parameter == &MERGES => method.is_some() && self.splitter.units == Units::Subwords,
            _ if parameter == &COMPARE => method.is_some() && self.marks.is_some(),
            _ => method.is_some() || ![&SMOOTHING, &ORDER, &MIN_COUNT].contains(&parameter),
        }
    }

    /// The scores that a report gives: a held-out part's only if something asked for one.
    pub fn reported_marks(&self, settings: &Settings) -> Option<&Marks> {
        let is_asked = [&FIT, &COMPARE].into_iter().any(|switch| settings.is_on(switch) && self.uses(switch));
        self.marks.as_ref().filter(|marks| is_asked || !marks.trial.is_held_out)
    }

    fn add_notes(&mut self, settings: &Settings, job: &Job) {
        let mut notes = Vec::new();
        let unused: Vec<_> = settings.given().filter(|(given, _)| !self.uses(given)).collect();
        if !unused.is_empty() && !job.explore {
            let flags = listed(unused.iter().map(|(parameter, _)| format!("--{}", parameter.name)));
            let reason = match self.method() {
                None => "a model from a file is used as it is".into(),
                Some(method)
                    if self.marks.is_none() && (settings.is_on(&FIT) || settings.is_on(&COMPARE)) =>
                {
                    format!("the smoothing is {}, and no sentence can be held out", method.name())
                }
                Some(method) => format!("the model is {} on {}", method.name(), self.splitter.units.name()),
            };
            notes.push(format!("{flags} had no effect, since {reason}."));
        }
        notes.extend(self.fallback_note());
        if self.is_stupid() {
            notes.push("Stupid backoff gives scores and not probabilities, so it has no perplexity.".into());
        }
        if let Some(marks) = self.reported_marks(settings) {
            if marks.trial.is_held_out {
                notes.push(marks.trial.about());
            }
            if settings.is_on(&FIT) && self.uses(&FIT) {
                notes.push(
                    "The smoothing was fitted on the text that it scores, which flatters it a little.".into(),
                );
            }
            if marks.total.impossible > 0 && !self.is_stupid() {
                let tokens = counted(marks.total.impossible, "token");
                notes.push(format!(
                    "The perplexity is infinite, since the model gives {tokens} probability 0."
                ));
            }
        }
        self.notes.append(&mut notes);
    }

    fn fallback_note(&self) -> Option<String> {
        let estimate = self.estimate.as_ref()?;
        let falls_back = |&n: &usize| estimate.discounts(n).is_some_and(|discounts| discounts.estimated == 0);
        let orders: Vec<_> = (1..=estimate.order()).filter(falls_back).map(|n| n.to_string()).collect();
        let fallback =
            if self.method()? == Method::Katz { "discount 0.5" } else { "discounts 0.5, 1 and 1.5" };
        let (plural, list) = (if orders.len() > 1 { "s" } else { "" }, listed(&orders));
        let note = format!(
            "The counts of order{plural} {list} give no sound discounts, hence the fallback {fallback}."
        );
        (!orders.is_empty()).then_some(note)
    }
}

impl Marks {
    fn new(trial: Arc<Trial>, model: &dyn Model, cancel: &Cancel) -> Result<Self> {
        let sentences = model.score(&trial.encoded.text, cancel)?;
        Ok(Self { total: Score::total(&sentences), vocabulary: model.vocabulary(), trial, sentences })
    }
}

fn check_inputs(settings: &Settings) -> Result<()> {
    match [&TRAIN, &MODEL, &TEST].map(|parameter| settings.is_set(parameter)) {
        [false, false, _] => Err(Error::usage(
            "there is no corpus and no model",
            "Give a corpus to train on, an ARPA file with --model, or --example.",
        )),
        [true, true, true] => {
            Err(Error::usage("both a corpus and a model were given", "Leave out one of them."))
        }
        _ => Ok(()),
    }
}

/// The typed sentences, or else the first of the test.
fn walked(settings: &Settings, marks: Option<&Marks>) -> Vec<String> {
    let first = match marks {
        Some(marks) if !settings.is_set(&SENTENCE) => marks.trial.corpus.sentence(0, SHOWN_WORDS),
        _ => settings.text(&SENTENCE).to_owned(),
    };
    let second = Some(settings.text(&VERSUS).to_owned()).filter(|versus| !versus.trim().is_empty());
    [first].into_iter().chain(second).collect()
}

fn history(splitter: &Splitter, typed: &str) -> Result<Vec<u32>> {
    let encoded = splitter.encode(&Corpus::typed(&[typed])?)?;
    let sentence = encoded.text.get(0);
    let mut history = sentence[..sentence.len() - 1].to_vec();
    if splitter.units == Units::Chars && history.len() > 1 && typed.ends_with(char::is_whitespace) {
        history.push(splitter.vocabulary.id(ngram::SPACE).unwrap_or(ngram::UNKNOWN));
    }
    Ok(history)
}

fn short_corpus(settings: &Settings) -> Option<Vec<String>> {
    let text = settings.source(&TRAIN)?.kept().filter(|text| text.content.len() <= 400)?;
    let lines: Vec<_> =
        text.content.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    (lines.len() <= 8).then_some(lines)
}
