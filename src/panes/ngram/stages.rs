//! Reading, counting and holding out. Each stage is remembered, so that a change of smoothing or order
//! repeats none of them.

use super::parameters::{self, COMPARE, FIT, MERGES, MIN_COUNT, MODEL, ORDER, TEST, TOKENS, TRAIN};
use crate::cancel::Progress;
use crate::error::{Error, Result};
use crate::formats::SMALL_BYTES;
use crate::formats::ngram::{Corpus, Encoded, Splitter, Splitting, Units, arpa};
use crate::models::ngram::{self, Counts, Listed};
use crate::view::{Job, Parameter, Settings};
use std::io::Read;
use std::sync::Arc;

/// Up to this many tokens, the explorer counts every order at once.
const COUNTED_WHOLE: usize = 2_000_000;
/// Past that, it counts this far unless a higher order is asked for.
const USUAL_DEPTH: usize = 5;

pub struct Trained {
    pub splitter: Arc<Splitter>,
    pub counts: Arc<Counts>,
}

impl Trained {
    pub fn new(corpus: Arc<Corpus>, splitting: Splitting, depth: usize, progress: Progress) -> Result<Self> {
        let (splitter, text) = Splitter::learn(&corpus, splitting, progress)?;
        drop(corpus);
        let counts = Counts::new(&text, splitter.vocabulary.len(), depth, progress)?;
        Ok(Self { splitter: Arc::new(splitter), counts: Arc::new(counts) })
    }
}

pub struct Loaded {
    pub model: Arc<Listed>,
    pub splitter: Arc<Splitter>,
    pub notes: Vec<String>,
}

/// Text to judge a model by.
pub struct Trial {
    pub corpus: Arc<Corpus>,
    pub encoded: Encoded,
    /// Whether it is a part of the corpus, and not a file of its own.
    pub is_held_out: bool,
    /// The text that it is held out from, where that is kept.
    pub training: Option<Arc<Corpus>>,
    /// The counts of that text. `None` for a model from a file.
    pub trained: Option<Arc<Trained>>,
    pub memory: super::compare::Memory,
}

pub struct Stages<'a> {
    pub settings: &'a Settings,
    pub job: &'a Job,
    pub notes: Vec<String>,
}

impl Stages<'_> {
    /// A command counts once and keeps no text. The explorer keeps what its other views need.
    fn keeps(&self) -> bool {
        self.job.explore || self.settings.is_on(&COMPARE) || self.settings.is_on(&FIT)
    }

    fn corpus(&mut self, parameter: &'static Parameter) -> Result<Arc<Corpus>> {
        let (settings, job) = (self.settings, self.job);
        let read = || {
            let text = settings.read(parameter)?.unwrap_or_default();
            let refuse = |cause, remedy| Err(Error::input(cause, remedy).in_file(&text.name));
            if arpa::is_arpa(&text.content) {
                return refuse("this is an ARPA model, not a corpus", "Give it with --model.");
            }
            match Corpus::read(&text.content, &|share| job.progress("reading the text", share)) {
                Ok(corpus) if corpus.is_empty() => {
                    refuse("there is no text", "Give one sentence on each line.")
                }
                Ok(corpus) => Ok((Arc::new(corpus), text.notes.clone())),
                Err(error) => Err(error.in_file(&text.name)),
            }
        };
        let read = match self.keeps() {
            true => job.remember(parameter.name, settings.key([parameter]), read)?,
            false => Arc::new(read()?),
        };
        self.notes.extend_from_slice(&read.1);
        Ok(read.0.clone())
    }

    fn depth(&self, corpus: &Corpus) -> usize {
        let order = self.settings.count(&ORDER);
        if !self.job.explore && !self.settings.is_on(&COMPARE) {
            return order;
        }
        if corpus.most_tokens(parameters::splitting(self.settings).units) <= COUNTED_WHOLE {
            ngram::ORDER.most
        } else {
            order.max(USUAL_DEPTH)
        }
    }

    /// The counts of the whole corpus, and the text to judge them by.
    pub fn train(&mut self) -> Result<(Arc<Trained>, Option<Arc<Trial>>)> {
        let (settings, job) = (self.settings, self.job);
        let test = settings.is_set(&TEST).then(|| self.corpus(&TEST)).transpose()?;
        let corpus = self.corpus(&TRAIN)?;
        let (splitting, depth) = (parameters::splitting(settings), self.depth(&corpus));
        let key = format!("{}{depth}", settings.key([&TRAIN, &TOKENS, &MERGES, &MIN_COUNT]));
        let count = |corpus, doing| {
            let trained = Trained::new(corpus, splitting, depth, &|share| job.progress(doing, share));
            trained.map_err(|error| error.in_file(settings.text(&TRAIN)))
        };
        let kept = self.keeps().then(|| corpus.clone());
        let trained = job.remember("counts", key.clone(), || count(corpus, "counting n-grams"))?;
        let trial = job.remember("trial", key + &settings.key([&TEST]), || {
            if let Some(test) = test {
                return Trial::new(test, &trained.splitter, kept, Some(trained.clone()), false).map(Some);
            }
            let Some((rest, held)) = kept.and_then(|corpus| corpus.hold_out()) else { return Ok(None) };
            let rest = Arc::new(rest);
            if !rest.has_tokens(splitting.units) {
                return Ok(None);
            }
            let trained = Arc::new(count(rest.clone(), "counting without the held-out text")?);
            Trial::new(Arc::new(held), &trained.splitter, Some(rest), Some(trained.clone()), true).map(Some)
        })?;
        Ok((trained, Option::clone(&trial)))
    }

    /// An ARPA file, and the text to score. That may also stand where a corpus would.
    pub fn load(&mut self) -> Result<(Arc<Loaded>, Option<Arc<Trial>>)> {
        let (settings, job) = (self.settings, self.job);
        let key = settings.key([&MODEL, &TOKENS]);
        let loaded = job.remember("arpa", key.clone(), || self.read_model())?;
        self.notes.extend_from_slice(&loaded.notes);
        if settings.is_set(&TRAIN) {
            self.notes.push(format!(
                "A model was given, so {} is scored and not trained on.",
                settings.text(&TRAIN)
            ));
        }
        let text = [&TEST, &TRAIN].into_iter().find(|parameter| settings.is_set(parameter));
        let test = text.map(|parameter| self.corpus(parameter)).transpose()?;
        let trial = job.remember("trial", key + &settings.key(text), || {
            test.map(|test| Trial::new(test, &loaded.splitter, None, None, false)).transpose()
        })?;
        Ok((loaded, Option::clone(&trial)))
    }

    fn read_model(&self) -> Result<Loaded> {
        let settings = self.settings;
        let progress = |share| self.job.progress("reading the model", share);
        let is_large = |path| std::fs::metadata(path).is_ok_and(|file| file.len() > SMALL_BYTES as u64);
        let text;
        // A large file is never held whole. A pipe must be, since it cannot be read again.
        let (mut input, mut notes): (Box<dyn Read>, _) = match settings.source(&MODEL) {
            Some(source) if source.is_on_disk() && is_large(&source.name) => {
                let (lines, notes) = source.stream(settings.encoding()?)?;
                (Box::new(lines), notes)
            }
            _ => {
                text = settings.read(&MODEL)?.unwrap_or_default();
                (Box::new(text.content.as_bytes()), text.notes.clone())
            }
        };
        let name = settings.text(&MODEL);
        let mut arpa = arpa::read(&mut input, &progress).map_err(|error| error.in_file(name))?;
        let (asked, saved) = (parameters::splitting(settings).units, arpa.splitter.units);
        if settings.is_set(&TOKENS) && asked != saved {
            if arpa.names_units || asked == Units::Subwords {
                let cause = format!("this model's tokens are {}, not {}", saved.name(), asked.name());
                return Err(Error::usage(cause, "Leave out --tokens.").in_file(name));
            }
            arpa.splitter.units = asked;
        }
        notes.append(&mut arpa.notes);
        Ok(Loaded { model: Arc::new(arpa.model), splitter: Arc::new(arpa.splitter), notes })
    }
}

impl Trial {
    fn new(
        corpus: Arc<Corpus>,
        splitter: &Splitter,
        training: Option<Arc<Corpus>>,
        trained: Option<Arc<Trained>>,
        is_held_out: bool,
    ) -> Result<Arc<Self>> {
        let encoded = splitter.encode(&corpus)?;
        Ok(Arc::new(Self { corpus, encoded, is_held_out, training, trained, memory: Default::default() }))
    }

    /// Which text this is, for a title.
    pub fn name(&self) -> &'static str {
        if self.is_held_out { "held-out" } else { "test" }
    }

    pub fn about(&self) -> String {
        let lines = self.corpus.len();
        match &self.training {
            Some(rest) if self.is_held_out => format!(
                "There is no test file, so the corpus was counted again without {lines} of its {} sentences, \
                 and those were scored.",
                lines + rest.len()
            ),
            _ => format!("The test file has {}.", crate::error::counted(lines, "sentence")),
        }
    }
}
