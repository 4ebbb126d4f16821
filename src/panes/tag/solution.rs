//! The tab's result, and its views.

use super::confusion::{CASES, CONFUSION, Confusion, percent};
use super::delta::PAIRS;
use super::factors::{CLASSES, EMISSIONS, GUESSES, TRANSITIONS};
use super::learn::{HELD_OUT, Learned, Model, impossible_note};
use super::parameters::{
    self, BACK_OFF, COLUMN, MODEL, REFINEMENTS, SENTENCE, TEST, TEXTBOOK, TOKENS, TRAIN,
};
use super::training::{
    EMISSION_COUNTS, EMISSION_ESTIMATES, TRANSITION_COUNTS, TRANSITION_ESTIMATES, Training,
};
use super::walk::{DELTA, MOST_WORDS, Walk};
use super::{report, send};
use crate::error::{Error, Result};
use crate::explain::{Grid, Place};
use crate::formats::{model, tagged};
use crate::models::em;
use crate::models::tag::{Corpus, Tagged};
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Job, Outcome, Parameter, Setting, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;
use std::sync::Arc;

const TRAINING: &str = "training";
/// The timeline of views that have no steps.
const STILL: &str = "still";
const VITERBI: &str = "viterbi";
const LISTING: &str = "listing";

pub struct Tagging {
    pub learned: Arc<Learned>,
    pub test: Option<Confusion>,
    pub is_held_out: bool,
    pub text: Option<Tagged>,
    /// Only where the views will be looked at.
    walk: Option<Walk>,
    training: Option<Arc<Training>>,
    notes: Vec<String>,
}

fn first_words(corpus: &Corpus, sentence: usize) -> Vec<String> {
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
                Some(job.remember(TRAINING, read.key.clone(), || Ok(Training::new(read.corpus.clone())))?);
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

    fn is_textbook(&self) -> bool {
        self.learned.choices.options().is_textbook()
    }

    fn sentence_grid(&self, id: &str, at: &At) -> Option<Grid<'_>> {
        let walk = self.walk.as_ref()?;
        let step = if at.timeline == View::MAIN { at.step } else { walk.steps() };
        let grid = match id {
            DELTA => walk.delta(step),
            PAIRS => walk.pairs(step),
            TRANSITIONS => walk.transitions(),
            CLASSES => walk.classes(self.learned.counted()?),
            EMISSIONS => walk.emissions(),
            GUESSES => walk.guesses(),
            _ => return None,
        };
        Some(grid.notation(at.settings.notation()))
    }

    fn training_grid(&self, id: &str, at: &At) -> Option<Grid<'_>> {
        let moment =
            self.training.as_ref()?.after(if at.timeline == TRAINING { at.step } else { usize::MAX });
        let (k, notation) = (self.learned.choices.options().k, at.settings.notation());
        Some(match id {
            TRANSITION_COUNTS => moment.transition_counts(),
            EMISSION_COUNTS => moment.emission_counts(),
            TRANSITION_ESTIMATES => moment.transition_estimates(k, notation),
            EMISSION_ESTIMATES => moment.emission_estimates(k, notation),
            _ => return None,
        })
    }
}

impl Solution for Tagging {
    fn views(&self) -> Vec<View> {
        let (walk, tagger) = (self.walk.as_ref(), self.learned.tagger());
        let factors: &[&[&str]] = if tagger.has_classes() {
            &[&[EMISSIONS], &[TRANSITIONS], &[CLASSES]]
        } else {
            &[&[EMISSIONS], &[TRANSITIONS]]
        };
        let views = [
            (true, View::new(VITERBI, &[&[DELTA]])),
            (
                walk.is_some_and(|walk| !walk.guesses.is_empty()),
                View::new("guess", &[&[GUESSES]]).timeline(STILL),
            ),
            (self.test.is_some(), View::new("confusion", &[&[CONFUSION], &[CASES]]).timeline(STILL)),
            (
                self.training.is_some(),
                View::new("counts", &[&[TRANSITION_COUNTS], &[EMISSION_COUNTS]]).timeline(TRAINING),
            ),
            (
                self.training.is_some(),
                View::new("estimates", &[&[TRANSITION_ESTIMATES], &[EMISSION_ESTIMATES]]).timeline(TRAINING),
            ),
            (walk.is_some() && tagger.is_second_order(), View::new("pairs", &[&[PAIRS]])),
            (walk.is_some_and(|walk| !walk.is_small()), View::new("factors", factors).timeline(STILL)),
            (
                self.listed().is_some_and(|tagged| tagged.corpus.sentences() > 1),
                View::new("text", &[&[LISTING]]).timeline(STILL),
            ),
        ];
        views.into_iter().filter_map(|(applies, view)| applies.then_some(view)).collect()
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        let grid = match id {
            CONFUSION => self.test.as_ref().map(Confusion::matrix),
            CASES => self.test.as_ref().map(|test| test.cases(at)),
            LISTING => self.listed().map(report::listing),
            _ => self.sentence_grid(id, at).or_else(|| self.training_grid(id, at)),
        };
        let nothing =
            || Figure::Text("no sentence".into(), vec!["Type a sentence to see how it is tagged.".into()]);
        grid.map_or_else(nothing, Figure::from)
    }

    fn steps(&self, timeline: &str) -> usize {
        match timeline {
            View::MAIN => self.walk.as_ref().map_or(0, Walk::steps),
            TRAINING => self.training.as_ref().map_or(0, |training| training.corpus.sentences()),
            _ => 0,
        }
    }

    fn step(&self, at: &At) -> Step {
        match (at.timeline, &self.walk, &self.training) {
            (View::MAIN, Some(walk), _) => walk.step(at.step),
            (TRAINING, _, Some(training)) => training.after(at.step).step(),
            _ => Step::default(),
        }
    }

    fn headline(&self, at: &At) -> String {
        let score = self.test.as_ref().map(|test| match test.scores {
            [all, unknown] if at.timeline == STILL && unknown.tokens > 0 => {
                format!("held out {}, unknown words {}", percent(all), percent(unknown))
            }
            [all, _] => format!("held out {}", percent(all)),
        });
        let sentence = match (at.timeline, &self.walk, &self.training) {
            (View::MAIN, Some(walk), _) if walk.path.is_none() => Some("every path has probability 0".into()),
            (View::MAIN, Some(walk), _) => Some(walk.tagged(at.step)),
            (TRAINING, _, Some(training)) => return training.after(at.step).sentence(),
            _ => score.is_none().then(|| self.model_name()),
        };
        score.into_iter().chain(sentence).collect::<Vec<_>>().join(" · ")
    }

    fn report(&self, _settings: &Settings) -> Result<Report<'_>> {
        Ok(report::report(self))
    }

    fn sheets(&self) -> Vec<&'static str> {
        if self.walk.as_ref().is_some_and(Walk::is_small) { vec![TRANSITIONS, EMISSIONS] } else { Vec::new() }
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        let is = |other: &Parameter| other.name == parameter.name;
        let (training, choices) = (self.learned.training.as_ref(), &self.learned.choices);
        match choices.0.get(parameter.name) {
            _ if is(&TRAIN) && training.is_none() || is(&MODEL) && training.is_some() => Shown::Hidden,
            _ if is(&COLUMN) && training.is_some_and(|read| !read.is_conllu) => Shown::Hidden,
            _ if is(&BACK_OFF) && self.is_textbook() => Shown::Hidden,
            Some(_) if self.learned.counted().is_none() && !is(&COLUMN) && !is(&TOKENS) => Shown::Hidden,
            Some(value) => Shown::Resolved(value.clone()),
            None => Shown::AsSet,
        }
    }

    fn edit(&self, place: Place, edit: Edit, at: &At, settings: &mut Settings) -> Result<Outcome> {
        let picked = match (place.grid, &self.test) {
            (CASES, Some(test)) => test.sentence_at(place.row, at).map(|sentence| (&*test.tagged, sentence)),
            (LISTING, _) => self.listed().map(|tagged| (tagged, place.row)),
            _ => None,
        };
        let (Edit::Pick, Some((tagged, sentence))) = (edit, picked) else { return Ok(Outcome::Done) };
        settings.set(&SENTENCE, &first_words(&tagged.corpus, sentence).join(" "))?;
        Ok(Outcome::Show { view: Some(VITERBI), step: Some(usize::MAX), cell: None })
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        let switch = if self.is_textbook() { "refined" } else { "textbook" };
        self.learned.counted().map(|_| vec![(Verb::Switch, switch), (Verb::Send, "send")]).unwrap_or_default()
    }

    fn act(
        &self,
        verb: Verb,
        _place: Place,
        typed: Option<&str>,
        _at: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        match (verb, self.learned.counted(), &self.walk) {
            (Verb::Switch, Some(_), _) => {
                let is_refined = REFINEMENTS.iter().any(|refinement| settings.is_set(refinement));
                let is_textbook = if is_refined { self.is_textbook() } else { settings.is_on(&TEXTBOOK) };
                settings.change(vec![(&TEXTBOOK, (!is_textbook).then(|| Setting::Text("on".into())))]);
                Ok(Outcome::Done)
            }
            (Verb::Send, Some(counted), Some(walk)) => {
                let texts = self.text.iter().chain(self.test.as_ref().map(|test| &*test.tagged));
                let unlabelled = texts.map(|tagged| &*tagged.corpus).find(|corpus| corpus.sentences() > 1);
                send::send(counted, &walk.words, unlabelled, typed)
            }
            (Verb::Send, ..) => Ok(Outcome::Notice("Type a sentence first, to send with the model.".into())),
            _ => Ok(Outcome::Done),
        }
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("json")
    }

    fn save(&self, name: &str, _at: &At, out: &mut dyn Write) -> Result<()> {
        let hmm = match &self.learned.model {
            Model::Given(given) => given.hmm.clone(),
            Model::Counted(counted) if self.is_textbook() => {
                counted.textbook_hmm(self.text.as_ref().map_or(&[], |text| text.corpus.words.words()))?
            }
            Model::Counted(counted) => {
                return tagged::write_tagger(&counted.counts, self.learned.choices.0.clone(), name, out);
            }
        };
        model::write(&em::Model::Hmm(hmm), None, name, out)
    }
}
