//! The tab's work: learn, score, tag, and prepare the views.

use super::confusion::Confusion;
use super::learn::{HELD_OUT, Learned, impossible_note};
use super::parameters::{self, MODEL, SENTENCE, TEST};
use super::training::Training;
use super::walk::{MOST_WORDS, Walk};
use crate::error::{Error, Result};
use crate::models::tag::{Corpus, Tagged};
use crate::view::{Job, Settings};
use std::sync::Arc;

pub struct Tagging {
    pub learned: Arc<Learned>,
    pub test: Option<Confusion>,
    pub is_held_out: bool,
    pub text: Option<Tagged>,
    /// Only where the views will be looked at.
    pub walk: Option<Walk>,
    pub training: Option<Arc<Training>>,
    pub notes: Vec<String>,
}

pub fn first_words(corpus: &Corpus, sentence: usize) -> Vec<String> {
    corpus.sentence(sentence).take(MOST_WORDS).map(|token| corpus.word(token).to_owned()).collect()
}

impl Tagging {
    pub fn solve(settings: &Settings, job: &Job) -> Result<Self> {
        let has_text =
            [&SENTENCE, parameters::text_parameter(settings)].iter().any(|text| settings.is_set(text));
        if settings.is_set(&MODEL) && !has_text && !settings.is_set(&TEST) && !job.explore {
            return Err(Error::usage(
                "there is no text to tag",
                "Give --sentence, --sentences or --test, or pipe text in.",
            ));
        }
        let learned = Arc::new(Learned::new(settings, job)?);
        let mut notes = learned.notes.clone();
        let test = match settings.is_set(&TEST) {
            true => Some(learned.test(settings, job, &mut notes)?),
            false if job.explore || !has_text => learned.held_out(job)?,
            false => None,
        };
        let is_held_out = test.is_some() && !settings.is_set(&TEST);
        if is_held_out {
            let other = if job.explore {
                "The Viterbi grid's tagger learned from them all."
            } else {
                "To tag piped text, add --sentences -."
            };
            notes.push(format!("With no test file, the score is on every {HELD_OUT}th sentence, after learning from the others. {other}"));
        }
        let text = learned.text(settings, job, &mut notes)?;
        for tagged in test.as_deref().into_iter().chain(&text) {
            notes.extend(
                tagged.impossible().next().map(|first| impossible_note(tagged.impossible().count(), first)),
            );
        }
        let mut tagging = Self {
            learned,
            test: test.map(Confusion::new),
            is_held_out,
            text,
            walk: None,
            training: None,
            notes,
        };
        if job.explore {
            tagging.prepare_views(job)?;
        }
        Ok(tagging)
    }

    /// The walk is through the first sentence that there is to tag, to test on or to learn from.
    fn prepare_views(&mut self, job: &Job) -> Result<()> {
        let read = self.learned.training.clone();
        if let Some(read) = &read {
            self.training =
                Some(job.remember("training", read.key.clone(), || Ok(Training::new(read.corpus.clone())))?);
        }
        let corpora = self
            .listed()
            .map(|tagged| &tagged.corpus)
            .into_iter()
            .chain(read.as_ref().map(|read| &read.corpus));
        let Some(corpus) = corpora.into_iter().find(|corpus| corpus.sentences() > 0).cloned() else {
            return Ok(());
        };
        if corpus.sentence(0).len() > MOST_WORDS {
            self.notes.push(format!("The Viterbi grid is for the first {MOST_WORDS} words of the sentence."));
        }
        self.walk = Some(Walk::new(self.learned.clone(), first_words(&corpus, 0))?);
        Ok(())
    }

    /// The user's text, or else the test sentences.
    pub fn listed(&self) -> Option<&Tagged> {
        self.text.as_ref().or(self.test.as_ref().map(|test| &*test.tagged))
    }

    pub fn model_name(&self) -> String {
        let Some(options) = self.learned.counted().map(|counted| counted.options) else {
            return "an HMM from a file".into();
        };
        if options.is_textbook() {
            return format!("textbook: first order, add-k with k = {}", options.k);
        }
        let order = if options.second_order { "second order" } else { "first order" };
        let parts = [
            (true, order),
            (options.suffixes, "suffixes"),
            (options.lower_case, "lower case"),
            (options.word_states, "word states"),
        ];
        parts.into_iter().filter_map(|(is_on, name)| is_on.then_some(name)).collect::<Vec<_>>().join(", ")
    }
}
