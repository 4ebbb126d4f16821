//! Every method at every order, and every way of splitting the text, on the same held-out sentences.

use super::marks::Summary;
use super::stages::{Trained, Trial};
use super::study::{Marks, Study};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::explain::{Axis, Cell, Explanation, Grid, Tone, Touch};
use crate::formats::ngram::{Encoded, Splitting, Units};
use crate::models::ngram::{Estimate, Method, Model, Score, Smoothing};
use crate::report::{Chart, Mark};
use crate::view::At;
use parking_lot::Mutex;
use std::sync::Arc;

pub const METHODS: &str = "methods";
/// The columns of the tokenisations, among a summary's figures.
const FIGURES: [usize; 4] = [4, 0, 2, 3];

/// For each method, a summary for each order.
pub type Comparison = Vec<Vec<Summary>>;

type Slot<T> = Mutex<Option<T>>;

/// What earlier comparisons worked out, so that a new k scores only add-k again.
#[derive(Default)]
pub struct Memory {
    rows: [Slot<(Smoothing, Vec<Summary>)>; Method::ALL.len()],
    tokenised: [Slot<(Trained, Encoded)>; Units::ALL.len()],
}

fn judge(
    trained: &Trained,
    encoded: &Encoded,
    order: usize,
    smoothing: Smoothing,
    cancel: &Cancel,
) -> Result<Summary> {
    let model: &dyn Model = &Estimate::new(trained.counts.clone(), order, smoothing);
    let score = Score::total(&model.score(&encoded.text, cancel)?);
    Ok(summary(score, trained, encoded, smoothing.method))
}

fn summary(score: Score, trained: &Trained, encoded: &Encoded, method: Method) -> Summary {
    let (vocabulary, characters) = (trained.counts.vocabulary(), encoded.characters);
    Summary { score, vocabulary, characters, is_probability: method != Method::StupidBackoff }
}

pub fn compare(trial: &Trial, smoothing: Smoothing, cancel: &Cancel) -> Result<Comparison> {
    let Some(trained) = &trial.trained else { return Ok(Vec::new()) };
    let row = |method: Method| {
        let (smoothing, mut known) = (smoothing.only_for(method), trial.memory.rows[method as usize].lock());
        if let Some((_, row)) = known.as_ref().filter(|(used, _)| *used == smoothing) {
            return Ok(row.clone());
        }
        let scores = match method {
            Method::StupidBackoff => vec![Score::default(); trained.counts.depth()],
            _ => trained.counts.score_orders(smoothing, &trial.encoded.text, cancel)?,
        };
        let row = scores.into_iter().map(|score| summary(score, trained, &trial.encoded, method)).collect();
        Ok(known.insert((smoothing, row)).1.clone())
    };
    Method::ALL.into_iter().map(row).collect()
}

fn tokenise(
    trial: &Trial,
    own: Splitting,
    units: Units,
    estimate: &Estimate,
    cancel: &Cancel,
) -> Result<Summary> {
    let (order, smoothing) = (estimate.order(), *estimate.smoothing());
    if let Some(trained) = trial.trained.as_ref().filter(|_| units == own.units) {
        return judge(trained, &trial.encoded, order, smoothing, cancel);
    }
    let mut known = trial.memory.tokenised[units as usize].lock();
    let counted = match known.take().filter(|(trained, _)| trained.counts.depth() >= order) {
        Some(counted) => counted,
        None => {
            let training = trial.training.clone().unwrap_or_default();
            let trained = Trained::new(training, Splitting { units, ..own }, order, &|_| cancel.check())?;
            let encoded = trained.splitter.encode(&trial.corpus)?;
            (trained, encoded)
        }
    };
    let (trained, encoded) = known.insert(counted);
    judge(trained, encoded, order, smoothing, cancel)
}

impl Study {
    pub fn comparison(&self, at: &At) -> Option<Arc<Result<Comparison>>> {
        let (trial, smoothing, cancel) =
            (self.marks.as_ref()?.trial.clone(), *self.smoothing()?, self.cancel.clone());
        let is_known = |method: Method| {
            let known = trial.memory.rows[method as usize].try_lock();
            known.is_some_and(|known| {
                known.as_ref().is_some_and(|(used, _)| *used == smoothing.only_for(method))
            })
        };
        let missing = Method::ALL.into_iter().filter(|&method| !is_known(method)).count();
        let cost = missing * trial.encoded.text.tokens().len() * 1_500;
        self.comparison.get(at, 0, cost, move || compare(&trial, smoothing, &cancel))
    }

    pub fn methods<'a>(&'a self, marks: &'a Marks, comparison: Comparison, is_known_only: bool) -> Grid<'a> {
        let (figure, orders) = (usize::from(is_known_only), comparison.first().map_or(0, Vec::len));
        let all = comparison.iter().flatten().filter_map(|summary| summary.perplexity(is_known_only));
        let (best, cells) = (all.fold(f64::MAX, f64::min), comparison.clone());
        let cell = move |row: usize, column: usize| {
            let cell = cells[row][column].cell(figure);
            match cell.value.number() {
                Some(perplexity) if perplexity == best => cell.toned(Tone::Good).marked('✓'),
                _ if self.method() == Some(Method::ALL[row]) && self.model.order() == column + 1 => {
                    cell.toned(Tone::Series(0)).marked('●')
                }
                Some(perplexity) if perplexity.is_finite() => cell,
                _ => cell.toned(Tone::Dim),
            }
        };
        let explain = move |row: usize, column: usize| {
            let legend = "✓ is the best and ● the one in use. Enter uses this one.";
            comparison[row][column].explain(figure).remark(legend).remark(marks.trial.about())
        };
        let what = if is_known_only { "known words" } else { "perplexity" };
        let title = format!(
            "{} {what}: {}",
            if marks.trial.is_held_out { "Held-out" } else { "Test" },
            self.summary(marks).caption()
        );
        Grid::new(title, Axis::of("", Method::NAMES), Axis::numbered("order", orders), cell)
            .decimals(1)
            .touch(Touch::Pick)
            .explained(explain)
    }

    pub fn curves(&self, comparison: &Comparison, is_known_only: bool) -> Chart {
        let mut chart = Chart::new("Cross-entropy: log2 of the perplexity", "order", "bits");
        let smoothed = [Method::AddK, Method::Interpolation, Method::Katz, Method::KneserNey];
        for (series, method) in smoothed.into_iter().enumerate() {
            let row = (1..).zip(comparison.get(method as usize).into_iter().flatten());
            let points = row
                .filter_map(|(n, summary)| Some((f64::from(n), summary.perplexity(is_known_only)?.log2())));
            chart.add(method.name(), Tone::Series(series), Mark::Line, points);
        }
        // On a small screen the table needs all the room.
        chart.size = Some((0, 7));
        chart.x_labels =
            (1..=comparison.first().map_or(0, Vec::len)).map(|n| (n as f64, n.to_string())).collect();
        chart
    }

    pub fn tokenisations(&self, at: &At) -> Option<Grid<'_>> {
        let (marks, estimate) = (self.marks.as_ref()?, self.estimate.clone()?);
        let (trial, own, cancel) = (marks.trial.clone(), self.splitting, self.cancel.clone());
        let title =
            format!("Ways to split: {}, order {}", estimate.smoothing().method.name(), estimate.order());
        let work = move || Units::ALL.map(|units| tokenise(&trial, own, units, &estimate, &cancel)).into();
        let rows: Arc<Vec<Result<Summary>>> = self.tokenisations.get(at, 0, usize::MAX, work)?;
        let cells = rows.clone();
        let cell = move |row: usize, column: usize| {
            let cell =
                cells[row].as_ref().map_or(Cell::text("failed"), |summary| summary.cell(FIGURES[column]));
            if Units::ALL[row] == own.units { cell.toned(Tone::Series(0)) } else { cell }
        };
        let explain = move |row: usize, column: usize| match &rows[row] {
            Ok(summary) => summary.explain(FIGURES[column]).remark(marks.trial.about()),
            Err(error) => Explanation::given(error.to_string()),
        };
        let columns = Axis::of("", &["bits/char", "perplexity", "|V|", "unk"]);
        Some(
            Grid::new(title, Axis::of("", Units::NAMES), columns, cell)
                .decimals(2)
                .touch(Touch::Pick)
                .explained(explain),
        )
    }
}
