//! The tab's result, and which figure shows which part of it.

use super::cells::Cells;
use super::conversion::{self, Conversion};
use super::load::{Loaded, load};
use super::measure::{Measure, ways};
use super::parameters::{BEST, LEARNING, PICK, SENTENCE, SENTENCES, TEST, TOKENS};
use super::sentences::{Analysis, Batch, Sentence, Wanted};
use super::trees::{self, Selected};
use super::{chart, drawing, outline, report, rules};
use crate::cancel::Cancel;
use crate::error::{Result, counted};
use crate::explain::{Place, Value};
use crate::formats::grammar::grammar_text;
use crate::models::parse::{Chart, Ways};
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Job, Later, Outcome, Parameter, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;
use std::sync::Arc;

const CHARTS: [View; 4] = [
    View::new("chart", &[&["chart"], &["cell"]]).spare("drawing"),
    View::new("ways", &[&["ways"], &["cell"]]).spare("drawing"),
    View::new("best", &[&["best"], &["cell"]]).spare("drawing"),
    View::new("total", &[&["total"], &["cell"]]).spare("drawing"),
];
const TREES: View = View::new("trees", &[&["drawing"], &["trees"]]).timeline("trees");
const OUTLINE: View = View::new("outline", &[&["trees"], &["outline"]]).timeline("trees");
const LIST: View = View::new("sentences", &[&["sentences"], &["drawing"]]).timeline("trees");
const NORMAL: View = View::new("normal-form", &[&[conversion::GRID]]).timeline(conversion::TIMELINE);

pub struct Parsed {
    pub loaded: Arc<Loaded>,
    pub typed: Option<Arc<Analysis>>,
    pub batch: Arc<Batch>,
    /// The index of the sentence that the views show.
    pub picked: usize,
    /// That sentence with its charts. It and the conversion are made only for the views.
    shown: Option<Arc<Analysis>>,
    conversion: Option<Arc<Result<Conversion>>>,
    /// Exact counts in every cell take far longer than the probabilities do.
    ways: Later<Option<Chart<Ways>>>,
    dropped: Cancel,
}

impl Drop for Parsed {
    fn drop(&mut self) {
        self.dropped.cancel();
    }
}

impl Parsed {
    pub fn solve(settings: &Settings, job: &Job) -> Result<Self> {
        let loaded = load(settings, job)?;
        let (parser, one) = (&loaded.parser, Wanted::for_one(settings, job.explore));
        let analyse = |stage, sentence: Sentence| {
            let key = format!("{}{one:?}{:?}{:?}", loaded.key, sentence.words, sentence.place);
            job.remember(stage, key, || {
                Analysis::new(parser, sentence, one, &|share| job.progress("parsing", share))
            })
        };
        let words = settings.is_set(&SENTENCE).then(|| loaded.tokens.split(settings.text(&SENTENCE)));
        let typed =
            words.map(|words| analyse("typed", Sentence { words, ..Sentence::default() })).transpose()?;
        let key =
            format!("{}{:?}{}", loaded.key, Wanted::for_file(settings), settings.key([&SENTENCES, &TEST]));
        let batch = job.remember("batch", key, || Batch::new(&loaded, settings, job))?;
        let first = usize::from(typed.is_some());
        let picked = settings.count(&PICK).min(first + batch.analyses.len()).saturating_sub(1);
        let shown = match picked.checked_sub(first).and_then(|index| batch.analyses.get(index)) {
            Some(listed) if job.explore => Some(analyse("picked", listed.sentence.clone())?),
            _ => typed.clone(),
        };
        let convert = || {
            let conversion = Conversion::new(parser, &job.cancel);
            job.cancel.check().map(|()| conversion)
        };
        let conversion =
            job.explore.then(|| job.remember("conversion", loaded.key.clone(), convert)).transpose()?;
        Ok(Self {
            loaded,
            typed,
            batch,
            picked,
            shown,
            conversion,
            ways: Later::default(),
            dropped: Cancel::default(),
        })
    }

    pub fn len(&self) -> usize {
        usize::from(self.typed.is_some()) + self.batch.analyses.len()
    }

    /// The typed sentence comes first.
    pub fn analysis(&self, index: usize) -> &Analysis {
        match &self.typed {
            Some(typed) if index == 0 => typed,
            typed => &self.batch.analyses[index - usize::from(typed.is_some())],
        }
    }

    fn words(&self) -> usize {
        self.shown
            .as_ref()
            .filter(|shown| shown.charts.is_some())
            .map_or(0, |shown| shown.sentence.words.len())
    }

    fn cells(&self, at: &At, with_ways: bool) -> Option<Cells<'_>> {
        let (shown, len) = (self.shown.as_ref()?, self.words());
        let charts = shown.charts.as_deref().filter(|_| len > 0)?;
        let (loaded, analysis, dropped) = (self.loaded.clone(), shown.clone(), self.dropped.clone());
        let count = move || {
            loaded
                .parser
                .chart(|weights| weights.ways.clone(), &analysis.sentence.words, &|_| dropped.check())
                .ok()
        };
        let cost = (len.pow(3) + 50).saturating_mul(self.loaded.parser.form.rules.len());
        let ways = with_ways.then(|| self.ways.get(at, 0, cost, count)).flatten();
        let conversion = self.conversion.as_deref().and_then(|conversion| conversion.as_ref().ok());
        Some(Cells::new(&self.loaded.parser, conversion, shown, charts, ways, at))
    }

    /// What stands in for a figure when there is no sentence to show.
    fn absence(&self) -> Figure<'_> {
        let reason = match self.shown.as_deref() {
            None => "Press i to type a sentence, or o to open a file of them.".into(),
            Some(shown) => {
                shown.note().unwrap_or_else(|| "The sentence has no words. Press i to type some.".into())
            }
        };
        Figure::Text("no chart".into(), vec![reason])
    }
}

impl Solution for Parsed {
    fn views(&self) -> Vec<View> {
        let list = (!self.batch.analyses.is_empty()).then_some(LIST);
        let mut views: Vec<_> = list.into_iter().chain(CHARTS).chain([TREES, OUTLINE, NORMAL]).collect();
        views.rotate_right(usize::from(self.len() == 0));
        views
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        let (parser, shown) = (&self.loaded.parser, self.shown.as_deref().filter(|shown| !shown.is_skipped));
        let measure = Measure::ALL.into_iter().find(|measure| measure.name() == id);
        let figure = match id {
            rules::GRID => Some(rules::sheet(&parser.grammar).into()),
            conversion::GRID => self.conversion.as_deref().map(|conversion| match conversion {
                Ok(conversion) => conversion.grid(&parser.grammar, at).into(),
                Err(error) => {
                    Figure::Text("normal form".into(), vec![format!("It is not listed: {}.", error.cause)])
                }
            }),
            "sentences" => Some(report::sentence_list(self).into()),
            "trees" => shown.map(|shown| trees::list(&parser.grammar, shown, at)),
            "outline" => shown.map(|shown| Selected::figure(&parser.grammar, shown, at, outline::outline)),
            "drawing" => shown.map(|shown| Selected::figure(&parser.grammar, shown, at, drawing::draw)),
            "cell" => self.cells(at, true).map(|cells| chart::contents(cells, at).into()),
            _ => self
                .cells(at, measure == Some(Measure::Ways))
                .map(|cells| chart::triangle(cells, measure).into()),
        };
        figure.unwrap_or_else(|| self.absence())
    }

    fn steps(&self, timeline: &str) -> usize {
        match timeline {
            View::MAIN => self.words() * (self.words() + 1) / 2,
            conversion::TIMELINE => conversion::STEPS,
            _ => 0,
        }
    }

    fn step(&self, at: &At) -> Step {
        match (at.timeline, self.conversion.as_deref()) {
            (View::MAIN, _) => Step { caption: None, cell: chart::filled_at(at, self.words()) },
            (conversion::TIMELINE, Some(Ok(conversion))) => conversion.step(at.step),
            _ => Step::default(),
        }
    }

    fn headline(&self, at: &At) -> String {
        let score = self.batch.score.map(|score| format!("test F1 {:.2}; ", 100.0 * score.f1()));
        let brief = |ln| Value::log(ln).brief(at.settings.notation(), 5);
        let result = match self.shown.as_deref() {
            Some(Analysis { failure: Some(failure), .. }) => failure.clone(),
            Some(Analysis { sums: Some((count, total)), parses, .. }) => {
                let count = match count.small() {
                    Some(count) => counted(count as usize, "parse"),
                    None if count.is_infinite() => "infinitely many parses".into(),
                    None => format!("{} parses", ways(count).brief(Default::default(), 5)),
                };
                format!("{count}, best {}, total {}", brief(parses[0].log_probability), brief(*total))
            }
            _ => counted(self.loaded.parser.grammar.rules.len(), "rule"),
        };
        score.unwrap_or_default() + &result
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        Ok(report::report(self, settings))
    }

    fn sheets(&self) -> Vec<&'static str> {
        vec![rules::GRID]
    }

    fn notes(&self) -> Vec<String> {
        let typed = self.typed.as_ref().and_then(|typed| typed.note());
        self.loaded.notes.iter().cloned().chain(typed).chain(self.batch.notes.iter().cloned()).collect()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        match parameter.name {
            name if LEARNING.iter().any(|learning| learning.name == name) && self.loaded.trees.is_none() => {
                Shown::Hidden
            }
            name if name == PICK.name && self.len() < 2 => Shown::Hidden,
            name if name == TOKENS.name && self.loaded.tokens != Default::default() => {
                Shown::Resolved(self.loaded.tokens.name().into())
            }
            name if name == BEST.name && self.shown.is_none() => Shown::Hidden,
            _ => Shown::AsSet,
        }
    }

    fn edit(&self, place: Place, edit: Edit, _at: &At, settings: &mut Settings) -> Result<Outcome> {
        match (place.grid, edit) {
            ("sentences", Edit::Pick) => settings.set(&PICK, &(place.row + 1).to_string())?,
            (rules::GRID, _) => rules::edit(&self.loaded.parser.grammar, place.row, edit, settings)?,
            _ => {}
        }
        Ok(Outcome::Done)
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        vec![(Verb::Add, "add rule"), (Verb::Rename, "edit rule"), (Verb::Remove, "remove rule")]
    }

    fn act(
        &self,
        verb: Verb,
        place: Place,
        typed: Option<&str>,
        _: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        rules::act(
            &self.loaded.parser.grammar,
            verb,
            (place.grid == rules::GRID).then_some(place.row),
            typed,
            settings,
        )
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("pcfg")
    }

    fn save(&self, _name: &str, _at: &At, out: &mut dyn Write) -> Result<()> {
        Ok(out.write_all(grammar_text(&self.loaded.parser.grammar, self.loaded.tokens, false).as_bytes())?)
    }
}
