//! The tab's views, and what its keys do.

use super::confusion::{CASES, CONFUSION, Confusion, SCORES};
use super::delta::PAIRS;
use super::factors::{CLASSES, EMISSIONS, GUESSES, TRANSITIONS};
use super::learn::Model;
use super::parameters::{COLUMN, LEAN, MODEL, REFINEMENTS, SENTENCE, TEXTBOOK, TOKENS, TRAIN};
use super::tagging::{Tagging, first_words};
use super::training::{EMISSION_COUNTS, EMISSION_ESTIMATES, TRANSITION_COUNTS, TRANSITION_ESTIMATES};
use super::walk::{DELTA, Walk};
use super::{report, send};
use crate::error::Result;
use crate::explain::{Grid, Place};
use crate::formats::{model, tagged};
use crate::models::em;
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Outcome, Parameter, Setting, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;

const TRAINING: &str = "training";
/// The timeline of views that have no steps.
const STILL: &str = "still";
const VITERBI: &str = "viterbi";
const LISTING: &str = "listing";

impl Tagging {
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
            SCORES => self.test.as_ref().map(Confusion::accuracies),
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
        match (at.timeline, &self.walk, &self.training) {
            (View::MAIN, Some(walk), _) if walk.path.is_none() => "every path has probability 0".into(),
            (View::MAIN, Some(walk), _) => walk.tagged(at.step),
            (TRAINING, _, Some(training)) => training.after(at.step).sentence(),
            _ => self.model_name(),
        }
    }

    fn report(&self, _settings: &Settings) -> Result<Report<'_>> {
        Ok(report::report(self))
    }

    fn sheets(&self) -> Vec<&'static str> {
        let model = self.walk.as_ref().is_some_and(Walk::is_small).then_some([TRANSITIONS, EMISSIONS]);
        self.test.as_ref().map(|_| SCORES).into_iter().chain(model.into_iter().flatten()).collect()
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        let (training, choices) = (self.learned.training.as_ref(), &self.learned.choices);
        match choices.0.get(parameter.name) {
            _ if parameter == &TRAIN && training.is_none() || parameter == &MODEL && training.is_some() => {
                Shown::Hidden
            }
            _ if parameter == &COLUMN && training.is_some_and(|read| !read.is_conllu) => Shown::Hidden,
            _ if parameter == &LEAN && self.is_textbook() => Shown::Hidden,
            Some(_) if self.learned.counted().is_none() && parameter != &COLUMN && parameter != &TOKENS => {
                Shown::Hidden
            }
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
                let unlabelled = texts.map(|tagged| &tagged.corpus).find(|corpus| corpus.sentences() > 1);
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
