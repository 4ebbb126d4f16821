//! Why EM works: the log-likelihood and Jensen's bound on it, along the line that the M step takes.
//!
//! ```text
//! log L(θ) = Q(θ) + H(q) + KL(q ‖ posterior at θ),   q the posterior at the old θ
//! ```

use super::gallery::cost;
use super::{TALL, padded};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Tone, Value, significant};
use crate::models::em::{Bound, Em, Locks, Model, Observations, Options, Parameters};
use crate::panes::fitting::moment::Moment;
use crate::panes::fitting::solve::Pass;
use crate::report::{Chart, Figure, Mark};
use crate::view::At;
use std::sync::Arc;

const TITLE: &str = "log L = Q + H + KL";
const ROWS: [&str; 5] = ["log L", "Q", "entropy H", "gap KL", "bound Q+H"];
/// Positions on the line, where the old parameters are at 0 and the new at 1.
const SPAN: [f64; 2] = [-0.5, 2.0];

pub struct Line {
    points: Vec<(f64, Bound)>,
    /// At the old parameters and at the new.
    ends: [Bound; 2],
}

impl Line {
    fn new(pass: &Pass, data: &Observations, options: &Options, parts: usize) -> Result<Self> {
        let cancel = Cancel::default();
        let (em, old) = (Em::new(data, options, &cancel), &pass.model);
        let new = em.maximize(old, &pass.counts);
        let ends = [em.bound(old, &pass.counts, old)?, em.bound(old, &pass.counts, &new)?];
        let point = |index: usize| {
            let position = SPAN[0] + (SPAN[1] - SPAN[0]) * index as f64 / parts as f64;
            let model = along(old, &new, position);
            Some((position, model.check().and_then(|()| em.bound(old, &pass.counts, &model)).ok()?))
        };
        Ok(Self { points: (0..=parts).filter_map(point).collect(), ends })
    }
}

/// Past either end a probability could fall below 0, so there it is stopped short and its row rescaled.
fn along(old: &Model, new: &Model, position: f64) -> Model {
    let mut model = old.toward(new, position);
    for &part in old.parts().iter().filter(|part| part.is_distribution()) {
        for row in 0..old.shape(part).0 {
            let least = |column| 0.1 * old.get(part.at(row, column)).min(new.get(part.at(row, column)));
            let shares: Vec<f64> = model
                .row(part, row)
                .into_iter()
                .enumerate()
                .map(|(column, share)| share.max(least(column)))
                .collect();
            let total: f64 = shares.iter().sum();
            shares
                .iter()
                .enumerate()
                .for_each(|(column, share)| model.set(part.at(row, column), share / total));
        }
    }
    model
}

impl<'a> Moment<'a> {
    /// An M step is shown on the line that it took, and an E step on the line that it prepares.
    fn line(self, at: &At) -> Option<Arc<Result<Line>>> {
        let (later, data) = (&self.gallery()?.line, self.setup.task.data.clone());
        let pass = self.expected().unwrap_or(&self.frame.pass).clone();
        let frames = &self.fitting.reel.frames;
        let owner = frames[..=self.index]
            .iter()
            .rev()
            .take(2)
            .find(|frame| frame.pass.id == pass.id)
            .unwrap_or(self.frame);
        let (locks, options) = (owner.locks.clone(), self.setup.task.options.clone());
        let parts = if self.setup.is_large() { 10 } else { 25 };
        let (key, cost) = (pass.id, parts * cost(&pass.model, self.data().length()));
        later
            .get(at, key, cost, move || {
                Line::new(
                    &pass,
                    &data.observations,
                    &Options { locks: Locks::clone(&locks), ..options },
                    parts,
                )
            })
            .or_else(|| later.latest())
    }

    fn has_climbed(self) -> bool {
        !self.has_expected && self.frame.before.is_some()
    }

    pub fn bound_chart(self, at: &At) -> Chart {
        let title = if self.has_climbed() {
            "The M step climbs the bound"
        } else {
            "The E step makes the bound touch"
        };
        let mut chart = Chart::new(title, "", "gain");
        (chart.x_range, chart.size) = (Some(SPAN), TALL);
        chart.x_labels = vec![(0.0, "old θ".into()), (1.0, "new θ".into())];
        let line = self.line(at);
        let Some(Ok(Line { points, ends: [old, new] })) = line.as_deref() else { return chart };
        let gains = |bound: &Bound| {
            (bound.log_likelihood - old.log_likelihood, bound.q + bound.entropy - old.log_likelihood)
        };
        chart.add("log L", Tone::Series(0), Mark::Line, points.iter().map(|(x, bound)| (*x, gains(bound).0)));
        chart.add(
            "bound Q+H",
            Tone::Series(1),
            Mark::Line,
            points.iter().map(|(x, bound)| (*x, gains(bound).1)),
        );
        if self.has_climbed() {
            chart.add("KL", Tone::Series(2), Mark::Line, [(1.0, gains(new).1), (1.0, gains(new).0)]);
        }
        chart.label(Tone::Plain, if self.has_climbed() { (1.0, gains(new).1) } else { (0.0, 0.0) }, "●");
        // Near the edge of what is valid the bound plunges, which would flatten all the rest.
        let [low, high] = chart.bounds()[1];
        chart.y_range = Some(padded([low.max(-0.6 * high.abs()), high]));
        chart
    }

    pub fn bound_table(self, at: &At) -> Figure<'a> {
        let ends = match self.line(at).as_deref() {
            Some(Ok(line)) => line.ends,
            Some(Err(error)) => return Figure::Text(TITLE.into(), vec![error.to_string()]),
            None => return Figure::Text(TITLE.into(), vec!["Working…".into()]),
        };
        let number = move |row: usize, column: usize| {
            let Bound { q, entropy, kl, log_likelihood } = ends[column];
            [log_likelihood, q, entropy, kl, q + entropy][row]
        };
        let explain = move |row: usize, column: usize| {
            let term = |row: usize| {
                Term::new(ROWS[row], [Factor::number(number(row, column)).at(super::BOUND, row, column)])
            };
            match row {
                1 => Explanation::given(
                    "Q = Σ q·log P(data, states | θ), with q the posterior at the old θ. The M step maximises it.",
                ),
                2 => Explanation::given(
                    "H = −Σ q·log q. It depends on q alone, so the M step leaves it as it is.",
                ),
                4 => Explanation::sum("Q + H is at most log L, by Jensen's inequality", [term(1), term(2)]),
                3 => Explanation::given(
                    "KL(q ‖ posterior at θ): 0 at the old θ, and never negative. The next E step closes it.",
                ),
                _ => Explanation::sum(TITLE, [term(1), term(2), term(3)]),
            }
        };
        let cell = move |row, column| {
            let number = number(row, column);
            Cell::from(Value::Written(
                if number.abs() < 1e9 { format!("{:.4}", number + 0.0) } else { significant(number, 9) },
                number,
            ))
        };
        Grid::new(TITLE, Axis::of("", &ROWS), Axis::of("", &["old θ", "new θ"]), cell)
            .explained(explain)
            .into()
    }
}
