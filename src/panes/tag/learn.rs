//! From the settings to a tagger, and from a tagger to tagged text. Each stage is remembered.

use super::parameters::{self, COLUMN, Choices, MODEL, SENTENCE, SENTENCES, TEST, TOKENS, TRAIN};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::formats::model::ModelFile;
use crate::formats::tagged::{self, Fields, Form, Splitter};
use crate::models::em;
use crate::models::tag::{Corpus, Counted, Counts, Given, Tagged, Tagger};
use crate::view::{Job, Parameter, Settings};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Without a test file, one training sentence in this many is held out.
pub const HELD_OUT: usize = 10;

#[derive(Clone)]
pub enum Model {
    Counted(Arc<Counted>),
    Given(Arc<Given>),
}

/// A tagged file.
pub struct Read {
    pub corpus: Arc<Corpus>,
    pub is_conllu: bool,
    pub notes: Vec<String>,
    /// Differs whenever the corpus does.
    pub key: String,
}

enum Loaded {
    Counts(Arc<Counts>, BTreeMap<String, String>),
    Hmm(Arc<Given>),
}

pub struct Learned {
    pub model: Model,
    pub choices: Choices,
    pub fields: Fields,
    /// Absent for a loaded model.
    pub training: Option<Arc<Read>>,
    pub notes: Vec<String>,
    /// Differs whenever the model does.
    key: String,
}

fn read_tagged(
    parameter: &'static Parameter,
    fields: Fields,
    settings: &Settings,
    job: &Job,
) -> Result<Arc<Read>> {
    let key = format!("{}{fields:?}", settings.key([parameter]));
    job.remember(parameter.name, key.clone(), || {
        job.progress("reading", 0.0)?;
        let (text, mut notes) = (settings.read(parameter)?.unwrap_or_default(), Vec::new());
        let corpus = tagged::read_tagged(&text, fields, &mut notes)?.into();
        let is_conllu = Form::of(&text.content) == Form::Conllu;
        Ok(Read { corpus, is_conllu, notes, key })
    })
}

fn load(settings: &Settings) -> Result<(Loaded, Vec<String>)> {
    let text = settings.read(&MODEL)?.unwrap_or_default();
    if let Some(saved) = tagged::read_tagger(&text)? {
        return Ok((Loaded::Counts(saved.counts.into(), saved.settings), text.notes.clone()));
    }
    let file = ModelFile::read(&text)?;
    let given = match file.model {
        em::Model::Hmm(hmm) => Given::new(hmm),
        em::Model::Gmm(_) => {
            Err(Error::input("this model is a mixture", "Give a saved tagger, or an HMM over words."))
        }
    };
    Ok((Loaded::Hmm(given.map_err(|error| error.in_file(&text.name))?.into()), file.notes))
}

impl Learned {
    pub fn new(settings: &Settings, job: &Job) -> Result<Self> {
        if settings.is_set(&MODEL) && settings.is_set(&TRAIN) && settings.is_set(&SENTENCES) {
            return Err(Error::usage("there is both a model and text to train on", "Leave one of them out."));
        }
        if !settings.is_set(&MODEL) && !settings.is_set(&TRAIN) {
            let remedy = "Name a tagged file to learn from, or give --model or --example.";
            return Err(Error::usage("there is no tagger", remedy));
        }
        let mut key = settings.key([&MODEL]);
        let loaded = settings
            .is_set(&MODEL)
            .then(|| job.remember("model", key.clone(), || load(settings)))
            .transpose()?;
        let choices = match loaded.as_deref() {
            Some((Loaded::Counts(_, saved), _)) => Choices::new(settings, saved)?,
            _ => Choices::new(settings, &BTreeMap::new())?,
        };
        let (fields, options) = (choices.fields(settings), choices.options());
        let (counts, training, mut notes) = match loaded.as_deref() {
            Some((Loaded::Hmm(given), notes)) => {
                let mut notes = notes.clone();
                if parameters::SAVED[..6].iter().any(|parameter| settings.is_set(parameter)) {
                    notes.push(
                        "An HMM model file holds no counts, so smoothing and refinements do not apply."
                            .into(),
                    );
                }
                return Ok(Self {
                    model: Model::Given(given.clone()),
                    choices,
                    fields,
                    training: None,
                    notes,
                    key,
                });
            }
            Some((Loaded::Counts(counts, _), notes)) => (counts.clone(), None, notes.clone()),
            None => {
                let read = read_tagged(&TRAIN, fields, settings, job)?;
                key.clone_from(&read.key);
                job.progress("counting", 0.0)?;
                (
                    job.remember("counts", key.clone(), || Ok(Counts::of(&read.corpus)))?,
                    Some(read.clone()),
                    read.notes.clone(),
                )
            }
        };
        if fields.xpos && settings.is_set(&COLUMN) && training.as_ref().is_some_and(|read| !read.is_conllu) {
            notes.push(format!(
                "{} is not CoNLL-U, so --column does not choose its tags.",
                settings.text(&TRAIN)
            ));
        }
        key += &format!("{options:?}");
        let model =
            Model::Counted(job.remember("tagger", key.clone(), || Ok(Counted::new(counts, options)))?);
        Ok(Self { model, choices, fields, training, notes, key })
    }

    pub fn tagger(&self) -> &dyn Tagger {
        match &self.model {
            Model::Counted(counted) => &**counted,
            Model::Given(given) => &**given,
        }
    }

    pub fn counted(&self) -> Option<&Arc<Counted>> {
        if let Model::Counted(counted) = &self.model { Some(counted) } else { None }
    }

    pub fn splitter(&self) -> Splitter<'_> {
        Splitter::named(self.choices.text(&TOKENS), self.tagger())
    }

    pub fn tag(&self, corpus: Arc<Corpus>, job: &Job) -> Result<Tagged> {
        Tagged::new(self.tagger(), corpus, &|share| job.progress("tagging", share))
    }

    /// The test file, tagged afresh.
    pub fn test(&self, settings: &Settings, job: &Job, notes: &mut Vec<String>) -> Result<Arc<Tagged>> {
        let read = read_tagged(&TEST, self.fields, settings, job)?;
        notes.extend_from_slice(&read.notes);
        let strange = read.corpus.tags.words().iter().filter(|tag| !self.tagger().tags().contains(tag));
        if strange.clone().next().is_some() {
            notes.push(format!(
                "The test text has tags that the tagger lacks, which count as errors: {}.",
                listed(strange)
            ));
        }
        job.remember("tested", format!("{}{}", self.key, read.key), || self.tag(read.corpus.clone(), job))
    }

    /// The held-out sentences, tagged by a tagger that learned from the others. `None` if there are too few.
    pub fn held_out(&self, job: &Job) -> Result<Option<Arc<Tagged>>> {
        let Some(read) = self.training.as_ref().filter(|read| read.corpus.sentences() >= HELD_OUT) else {
            return Ok(None);
        };
        let parts = job.remember("held out", read.key.clone(), || {
            let part = |held| read.corpus.select(|sentence| ((sentence + 1) % HELD_OUT == 0) == held);
            Ok((Arc::new(Counts::of(&part(false)?)), Arc::new(part(true)?)))
        })?;
        let tagged = job.remember("tested", self.key.clone(), || {
            let tagger = Counted::new(parts.0.clone(), self.choices.options());
            Tagged::new(&tagger, parts.1.clone(), &|share| job.progress("scoring", share))
        });
        tagged.map(Some)
    }

    /// The typed sentence and then the file of text, tagged. `None` if neither is given.
    pub fn text(&self, settings: &Settings, job: &Job, notes: &mut Vec<String>) -> Result<Option<Tagged>> {
        let (mut corpus, splitter) = (Corpus::default(), self.splitter());
        settings.text(&SENTENCE).lines().try_for_each(|line| splitter.add_sentence(line, &mut corpus))?;
        match settings.read(parameters::text_parameter(settings))? {
            Some(text) => {
                notes.extend(text.notes.iter().cloned().chain(already_tagged(&text.name, &text.content)));
                tagged::read_untagged(&text, &splitter, &mut corpus)?;
            }
            None if !settings.is_set(&SENTENCE) => return Ok(None),
            None if corpus.sentences() == 0 => {
                return Err(Error::input("the sentence has no words", "Type some."));
            }
            None => {}
        }
        notes.extend(self.attached_punctuation(&corpus));
        self.tag(corpus.into(), job).map(Some)
    }

    pub fn attached_punctuation(&self, corpus: &Corpus) -> Option<String> {
        let word =
            corpus.words.words().iter().find(|word| tagged::has_attached_punctuation(word, self.tagger()))?;
        Some(format!(
            "{} is one unknown word here. --tokens punctuation splits such marks off.",
            quoted(word)
        ))
    }
}

pub fn already_tagged(name: &str, content: &str) -> Option<String> {
    (Form::of(content) != Form::Conllu && tagged::is_tagged(content)).then(|| {
        format!("{name} seems to have tags already, and they are read as words. To score on it, use --test.")
    })
}

/// What to say of `count` sentences with no tags, the first of which is sentence `first`, from 0.
pub fn impossible_note(count: usize, first: usize) -> String {
    let (count, first) = (counted(count, "sentence"), first + 1);
    format!(
        "Every path has probability 0 in {count}, first in sentence {first}, so no tags are given there. Smoothing prevents this."
    )
}
