//! What `trellis ngram` prints.

use super::compare::compare;
use super::marks::Summary;
use super::next::Ranking;
use super::parameters::{COMPARE, KNOWN, SENTENCE, TOP, VERSUS};
use super::study::{Marks, Study};
use crate::error::Result;
use crate::explain::{Axis, Cell, Grid, Notation, significant};
use crate::models::ngram::{Method, Score};
use crate::report::{Json, Report};
use crate::view::Settings;
use std::borrow::Cow;
use std::f64::consts::LN_10;
use std::sync::Arc;

/// Text shows each sentence's score only for a test this short. The other formats always do.
const LISTED_SENTENCES: usize = 50;

fn scores(scores: Cow<'_, [Score]>) -> Json<'_> {
    Json::list(scores.len(), move |index| {
        let Score { log10_probability, tokens, unknown, .. } = scores[index];
        Json::object([
            ("log10_probability", log10_probability.into()),
            ("tokens", tokens.into()),
            ("unknown", unknown.into()),
        ])
    })
}

/// A grid less its last column, which holds bars for the screen.
fn without_bars(mut grid: Grid) -> Grid {
    grid.columns.len -= 1;
    grid
}

impl Study {
    /// Later parts are the more particular, so the last one asked for gives the CSV table and the records.
    pub fn full_report(&self, settings: &Settings) -> Result<Report<'_>> {
        let mut report = Report::new(&format!("N-gram: {}", settings.title()));
        self.describe(&mut report);
        let marks = self.reported_marks(settings);
        if let Some(marks) = marks {
            self.report_marks(marks, &mut report);
        }
        if settings.is_set(&SENTENCE) || settings.is_set(&VERSUS) {
            self.report_walk(
                marks.is_none_or(|marks| marks.trial.is_held_out),
                marks.is_none(),
                settings,
                &mut report,
            )?;
        }
        if let Some((marks, smoothing)) = marks.zip(self.smoothing()).filter(|_| settings.is_on(&COMPARE)) {
            let comparison = compare(&marks.trial, *smoothing, &self.cancel)?;
            report.table = Some(self.methods(marks, comparison.clone(), settings.is_on(&KNOWN)));
            report.figure(self.methods(marks, comparison.clone(), settings.is_on(&KNOWN)));
            let row = move |index: usize| {
                let list =
                    |known| comparison[index].iter().map(|summary| summary.perplexity(known)).collect();
                let [all, known]: [serde_json::Value; 2] = [list(false), list(true)];
                let name = Method::NAMES[index].into();
                Json::object([
                    ("smoothing", name),
                    ("perplexity", all.into()),
                    ("perplexity_known", known.into()),
                ])
            };
            report.field("comparison", Json::list(Method::ALL.len(), row));
        }
        if let Some(history) = &self.context {
            self.report_next(history, settings, &mut report);
        }
        if !self.generated.is_empty() {
            let text = move |index| Json::from(self.splitter.join(self.generated.words(index)));
            report.field("generated", Json::list(self.generated.len(), text));
            let records =
                Json::list(self.generated.len(), move |index| Json::object([("sentence", text(index))]));
            report.records.get_or_insert(records);
            report.table = Some(self.generated_grid(self.generated.clone()));
            report.figure(self.generated_grid(self.generated.clone()));
        }
        if report.table.is_none() {
            report.figure(self.sizes());
        }
        Ok(report)
    }

    fn describe<'a>(&'a self, report: &mut Report<'a>) {
        let order = self.model.order();
        let counts: Vec<usize> = (1..=order).map(|n| self.model.distinct(n)).collect();
        report.fact("model", format!("{}, order {order}", self.method().map_or("ARPA file", Method::name)));
        report.fact("split into", self.splitter.units.name());
        report.fact("n-grams", counts.iter().map(usize::to_string).collect::<Vec<_>>().join(", "));
        report.field("order", order);
        report.field("split", self.splitter.units.name());
        report.field("counts", counts);
        report.field("vocabulary", self.model.vocabulary());
        let Some(smoothing) = self.smoothing() else { return };
        report.field("smoothing", smoothing.method.name());
        let (name, values) = match smoothing.method {
            Method::AddK => ("k", vec![smoothing.k]),
            Method::StupidBackoff => ("backoff", vec![smoothing.factor]),
            Method::Interpolation => ("lambdas", smoothing.lambdas(order)),
            _ => return,
        };
        report.fact(name, values.iter().map(|&value| significant(value, 6)).collect::<Vec<_>>().join(" "));
        report.field(name, if values.len() == 1 { Json::from(values[0]) } else { values.into() });
    }

    fn report_marks<'a>(&'a self, marks: &'a Marks, report: &mut Report<'a>) {
        report_summary(&self.summary(marks), report);
        if marks.trial.is_held_out {
            return;
        }
        report.field("sentences", scores(marks.sentences[..].into()));
        report.records = Some(scores(marks.sentences[..].into()));
        report.table = Some(self.sentences(marks));
        if marks.sentences.len() <= LISTED_SENTENCES {
            report.figure(self.sentences(marks));
        }
    }

    /// The typed sentences stand for a test file where there is none.
    fn report_walk<'a>(
        &'a self,
        is_listed: bool,
        is_summed: bool,
        settings: &Settings,
        report: &mut Report<'a>,
    ) -> Result<()> {
        let walk = &self.walk;
        let each = self.model.score(&walk.encoded.text, &self.cancel)?;
        if is_summed {
            let (vocabulary, characters) = (self.model.vocabulary(), walk.encoded.characters);
            let summary = Summary {
                score: Score::total(&each),
                vocabulary,
                characters,
                is_probability: !self.is_stupid(),
            };
            report_summary(&summary, report);
        }
        if is_listed {
            report.field("sentences", scores(each.clone().into()));
            report.records = Some(scores(each.into()));
        }
        let word = move |row: usize| {
            Json::object([
                ("sentence", (walk.rows[row].sentence + 1).into()),
                ("word", walk.word(row).into()),
                ("log10_probability", (walk.rows[row].probability.0 / LN_10).into()),
                ("matched", self.ladder_at(row).matched().into()),
            ])
        };
        report.field("words", Json::list(walk.rows.len(), word));
        for sentence in 0..walk.texts.len() {
            report.fact("sentence", self.so_far(walk.rows_of(sentence).end - 1, settings.notation()));
        }
        report.table = Some(without_bars(self.words(walk.rows.len(), settings.notation())));
        report.figure(self.words(walk.rows.len(), settings.notation()));
        Ok(())
    }

    fn report_next<'a>(&'a self, history: &'a [u32], settings: &Settings, report: &mut Report<'a>) {
        let ranking = Arc::new(Ranking::new(&*self.model, history));
        let len = match settings.count(&TOP) {
            0 => ranking.words.len(),
            top => top.min(ranking.words.len()),
        };
        let list = || {
            let ranking = ranking.clone();
            Json::list(len, move |index| {
                let (word, probability) = ranking.words[index];
                Json::object([
                    ("word", self.splitter.vocabulary.word(word).into()),
                    ("probability", probability.into()),
                ])
            })
        };
        report.field("next", list());
        report.field("unseen_mass", ranking.unseen_mass());
        report.records.get_or_insert_with(list);
        let grid = || self.next_words(ranking.clone(), history, len).notation(settings.notation());
        report.table = Some(without_bars(grid()));
        report.figure(grid());
        report.figure(without_bars(self.masses(ranking, Notation::Plain)));
    }

    /// A corpus short enough to count by hand.
    pub fn corpus(&self) -> Grid<'_> {
        let rows = Axis::of("", &self.lines);
        let about = "The corpus. Each sentence is counted between <s> and </s>.";
        Grid::new("corpus", rows, Axis::of("", &[""]), |_, _| Cell::default())
            .explained(move |_, _| crate::explain::Explanation::given(about))
    }
}

fn report_summary(summary: &Summary, report: &mut Report) {
    let shown = |number: Option<f64>| match number {
        Some(number) if number.is_finite() => significant(number, 8),
        Some(_) => "infinite".into(),
        None => "none".into(),
    };
    report.fact("tokens scored", summary.score.tokens);
    report.fact("perplexity", format!("{} ({})", shown(summary.perplexity(false)), summary.caption()));
    report.fact("known words only", shown(summary.perplexity(true)));
    report.fact("bits per character", shown(summary.bits_per_character()));
    report.field("tokens", summary.score.tokens);
    report.field("unknown", summary.score.unknown);
    report.field("log10_probability", summary.score.log10_probability);
    report.field("perplexity", summary.perplexity(false));
    report.field("perplexity_known", summary.perplexity(true));
    report.field("bits_per_character", summary.bits_per_character());
}
