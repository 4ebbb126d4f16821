//! The tab's views, and what keys do in them.

use super::compare::METHODS;
use super::counts::{DISCOUNTS, SIZES};
use super::marks::{SENTENCES, SHOWN_WORDS, SUMMARY};
use super::next::{NEXT_LADDER, NEXT_WORDS};
use super::parameters::{COMPARE, FIT, K, KNOWN, LAMBDAS, ORDER, SENTENCE, SMOOTHING, TOKENS};
use super::study::Study;
use super::walk::{LADDER, WORDS};
use super::weights::WEIGHTS;
use crate::error::{Error, Result};
use crate::explain::{Place, significant};
use crate::formats::ngram::{Units, arpa};
use crate::models::ngram::Method;
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Outcome, Parameter, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;

const SURPRISALS: &str = "surprisals";
const MASSES: &str = "masses";
const CURVES: &str = "curves";
const TOKENISATIONS: &str = "tokenisations";
const GENERATED: &str = "generated";
const CORPUS: &str = "corpus";

/// Only the sentence is stepped through. Every other view has a timeline of its own name, with no steps.
const fn still(name: &'static str, bands: &'static [&'static [&'static str]]) -> View {
    View::new(name, bands).timeline(name)
}

impl Study {
    /// `None` while it is being worked out.
    fn finished_figure(&self, id: &str, at: &At) -> Option<Figure<'_>> {
        let (notation, is_known_only) = (at.settings.notation(), at.settings.is_on(&KNOWN));
        let reached = if at.timeline == View::MAIN { at.step } else { self.walk.rows.len() };
        Some(match id {
            WORDS => self.words(reached, notation).into(),
            LADDER => {
                self.ladder_at(self.walk.cursor(at)).grid(notation, self.walk.cursor(at) < reached).into()
            }
            SURPRISALS => self.surprisals(at).into(),
            NEXT_WORDS => {
                let grid = self.next_words(self.ranking(at)?, self.history(at), self.model.vocabulary());
                grid.notation(notation).into()
            }
            NEXT_LADDER => self.next_ladder(&*self.ranking(at)?, at).grid(notation, true).into(),
            MASSES => self.masses(self.ranking(at)?, notation).into(),
            METHODS | CURVES => match &*self.comparison(at)? {
                Ok(comparison) if id == CURVES => self.curves(comparison, is_known_only).into(),
                Ok(comparison) => {
                    self.methods(self.marks.as_ref()?, comparison.clone(), is_known_only).into()
                }
                Err(error) => Figure::Text("No comparison".into(), vec![error.to_string()]),
            },
            TOKENISATIONS => self.tokenisations(at)?.into(),
            GENERATED => self.generated_grid(self.sampled(at)?).into(),
            SENTENCES => self.sentences(self.marks.as_ref()?).into(),
            SUMMARY => self.summary_grid(self.marks.as_ref()?).into(),
            SIZES => self.sizes().into(),
            DISCOUNTS => self.discounts().into(),
            WEIGHTS => self.weights(at.settings).into(),
            _ => self.corpus().into(),
        })
    }

    fn perplexity_line(&self) -> Option<String> {
        let summary = self.summary(self.marks.as_ref()?);
        let perplexity = summary.cell(0).value.brief(Default::default(), 4);
        Some(format!("Perplexity {perplexity}: {}", summary.caption()))
    }
}

impl Solution for Study {
    fn views(&self) -> Vec<View> {
        let can_compare = self.uses(&COMPARE);
        let counts: &[&[&str]] = if self.discounted() > 0 { &[&[DISCOUNTS], &[SIZES]] } else { &[&[SIZES]] };
        // The chart comes between where two sentences need a small screen to themselves.
        let sentence: &[&[&str]] = match self.walk.texts.len() {
            1 => &[&[WORDS], &[LADDER], &[SURPRISALS]],
            _ => &[&[WORDS], &[SURPRISALS], &[LADDER]],
        };
        let views = [
            Some(View::new("sentence", sentence)),
            Some(still("next", &[&[NEXT_WORDS], &[MASSES], &[NEXT_LADDER]])),
            can_compare.then_some(still("compare", &[&[METHODS], &[CURVES]])),
            can_compare.then_some(still("tokens", &[&[TOKENISATIONS]])),
            Some(still("generate", &[&[GENERATED]])),
            self.marks.is_some().then_some(still("test", &[&[SENTENCES]])),
            Some(still("counts", counts)),
        ];
        views.into_iter().flatten().collect()
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        self.finished_figure(id, at).unwrap_or_else(|| Figure::Text("Working…".into(), Vec::new()))
    }

    fn steps(&self, timeline: &str) -> usize {
        if timeline == View::MAIN { self.walk.rows.len() } else { 0 }
    }

    fn step(&self, at: &At) -> Step {
        let row = at.step.checked_sub(1).filter(|&row| row < self.steps(at.timeline));
        Step { caption: None, cell: row.map(|row| Place::new(WORDS, row, 0)) }
    }

    fn headline(&self, at: &At) -> String {
        let line = match at.timeline {
            View::MAIN => match at.step.min(self.walk.rows.len()) {
                0 => Some("Every sentence starts at <s>".into()),
                step => {
                    let contest = self.contest().filter(|_| step == self.walk.rows.len());
                    contest.or_else(|| Some(self.so_far(step - 1, at.settings.notation())))
                }
            },
            "next" => self.ranking(at).map(|ranking| {
                let (context, mass) =
                    (self.spell_context(self.history(at)), significant(ranking.unseen_mass(), 3));
                format!("Words never seen after {context} share {mass}")
            }),
            _ => self.perplexity_line(),
        };
        line.unwrap_or_else(|| format!("Order {}, |V| {}", self.model.order(), self.model.vocabulary()))
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        self.full_report(settings)
    }

    fn sheets(&self) -> Vec<&'static str> {
        let sheets = [
            (WEIGHTS, self.uses(&LAMBDAS)),
            (CORPUS, !self.lines.is_empty()),
            (
                SUMMARY,
                self.marks.as_ref().is_some_and(|marks| self.lines.is_empty() || !marks.trial.is_held_out),
            ),
        ];
        sheets.into_iter().filter(|(_, is_shown)| *is_shown).map(|(id, _)| id).collect()
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        match (parameter.name, self.smoothing()) {
            _ if !self.uses(parameter) => Shown::Hidden,
            (name, _) if name == KNOWN.name && !self.uses(&COMPARE) => Shown::Hidden,
            (name, Some(smoothing)) if name == K.name => Shown::Resolved(significant(smoothing.k, 4)),
            (name, None) if name == TOKENS.name => Shown::Resolved(self.splitter.units.name().into()),
            _ => Shown::AsSet,
        }
    }

    fn edit(&self, place: Place, edit: Edit, at: &At, settings: &mut Settings) -> Result<Outcome> {
        let sentence = match place.grid {
            WEIGHTS => self.edit_weight(place.row, edit, settings).map(|()| None)?,
            METHODS => {
                settings.set(&SMOOTHING, Method::NAMES[place.row])?;
                if settings.count(&ORDER) != place.column + 1 {
                    settings.set(&ORDER, &(place.column + 1).to_string())?;
                }
                None
            }
            TOKENISATIONS => settings.set(&TOKENS, Units::NAMES[place.row]).map(|()| None)?,
            GENERATED => self.sampled(at).map(|sentences| self.splitter.join(sentences.words(place.row))),
            _ => self.marks.as_ref().map(|marks| marks.trial.corpus.sentence(place.row, SHOWN_WORDS)),
        };
        let Some(sentence) = sentence else { return Ok(Outcome::Done) };
        settings.set(&SENTENCE, &sentence)?;
        Ok(Outcome::Show { view: Some("sentence"), step: None, cell: None })
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        let fit = self.uses(&FIT).then_some((Verb::Fit, if self.uses(&K) { "best k" } else { "fit λ" }));
        fit.into_iter().chain([(Verb::Reseed, "draw again")]).collect()
    }

    fn act(&self, verb: Verb, _: Place, _: Option<&str>, _: &At, settings: &mut Settings) -> Result<Outcome> {
        match verb {
            Verb::Fit => settings.set(&FIT, "on")?,
            _ => settings.reseed(),
        }
        Ok(Outcome::Done)
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("arpa")
    }

    fn save(&self, _: &str, _: &At, out: &mut dyn Write) -> Result<()> {
        let unchanged =
            || Error::usage("the model came from an ARPA file and is unchanged", "Copy that file.");
        arpa::write(self.estimate.as_ref().ok_or_else(unchanged)?, &self.splitter, out)
    }
}
