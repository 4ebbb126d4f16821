//! A simulation that grows step by step and settles onto the exact curve.

use super::memo::{OBSERVED, POSITION, ROOMY, Row};
use super::solution::Solved;
use crate::error::counted;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Tone, Value};
use crate::models::span::{Observed, Sampler};
use crate::report::{Chart, Mark, sampled};
use crate::view::{At, Later, Step};
use std::sync::Arc;

pub const SETTLING: &str = "settling";
pub const ESTIMATES: &str = "estimates";

/// The runs where `--simulate` asks for none.
const USUAL_RUNS: usize = 10_000;
/// Every step is drawn afresh, so the view keeps to so many runs, and so many rounds in each.
const MOST_RUNS: usize = 1_000_000;
const MOST_ROUNDS: f64 = 100.0;
const NANOSECONDS_A_ROUND: f64 = 60.0;

pub struct Simulation {
    sampler: Sampler,
    length: usize,
    /// The number of runs at each step from the first.
    runs: Vec<usize>,
    drawn: Later<Option<Observed>>,
}

impl Simulation {
    pub fn new(sampler: &Sampler, length: usize, asked_runs: usize) -> Self {
        let last = if asked_runs == 0 { USUAL_RUNS } else { asked_runs.min(MOST_RUNS) };
        let decades = (0..6)
            .flat_map(|power| [10, 15, 20, 30, 40, 50, 70].map(|tenths| tenths * 10usize.pow(power) / 10));
        let mut runs: Vec<usize> = decades.filter(|runs| *runs < last).chain([last]).collect();
        runs.dedup();
        let length = length.min((MOST_ROUNDS * sampler.process.mean_round()) as usize);
        Self { sampler: sampler.clone(), length, runs, drawn: Later::default() }
    }

    pub fn steps(&self) -> usize {
        self.runs.len()
    }

    fn runs_at(&self, step: usize) -> usize {
        self.runs.iter().take(step).next_back().copied().unwrap_or(0)
    }

    pub fn step(&self, step: usize) -> Step {
        Step { caption: Some(counted(self.runs_at(step), "run")), cell: None }
    }

    /// This step's runs, or an earlier step's while they are being drawn. It holds `None` at step 0.
    fn observed(&self, at: &At) -> Arc<Option<Observed>> {
        let (sampler, runs, length) = (self.sampler.clone(), self.runs_at(at.step), self.length);
        let rounds = runs as f64 * (1.0 + length as f64 / sampler.process.mean_round());
        let cost = (rounds * NANOSECONDS_A_ROUND) as usize + 20 * length;
        let work =
            move || (runs > 0).then(|| Observed::simulate(&sampler, runs, length, &|_| Ok(())).ok())?;
        self.drawn.get(at, runs, cost, work).or_else(|| self.drawn.latest()).unwrap_or_default()
    }

    pub fn headline(&self, solved: &Solved, at: &At) -> String {
        let Some(observed) = &*self.observed(at) else { return "No runs yet".into() };
        let positions = sampled(1..self.length + 1);
        let inside = |row| positions.clone().filter(|&n| observed.allows(n, solved.curve(row).at(n))).count();
        let count = positions.clone().count();
        match solved.published {
            Some(_) => format!(
                "In the band: exact {} of {count}, published {}",
                inside(Row::Hit),
                inside(Row::Published)
            ),
            None => format!("E(n) is in the band at {} of {count} positions", inside(Row::Hit)),
        }
    }

    pub fn chart(&self, solved: &Solved, at: &At) -> Chart {
        let mut chart = solved.chart("Simulation against E(n)", &solved.table.hit, self.length, self.length);
        solved.overlay(&mut chart, self.length);
        let exact = chart.series.drain(..).filter(|series| series.tone != Tone::Dim).collect::<Vec<_>>();
        if let Some(observed) = &*self.observed(at) {
            let positions = sampled(1..self.length + 1);
            for (name, end) in [("95% band", 0), ("", 1)] {
                let edge = positions.clone().map(|n| (n as f64, observed.interval(n)[end]));
                chart.add(name, Tone::Dim, Mark::Dashed, edge);
            }
            chart.series.extend(exact);
            chart.add("simulated", OBSERVED, Mark::Line, positions.map(|n| (n as f64, observed.rate(n))));
        } else {
            chart.series = exact;
        }
        // The first runs scatter widely, and the axis closes in as they settle.
        let highest =
            chart.series.iter().flat_map(|series| &series.points).map(|point| point.1).fold(0.0, f64::max);
        chart.y_range = chart.y_range.map(|[low, high]| [low, high.max((highest * 5.0).ceil() / 5.0)]);
        Chart { size: ROOMY, cursor: Some((at.position(POSITION, self.length) + 1) as f64), ..chart }
    }

    pub fn grid<'a>(&self, solved: &'a Solved, at: &At) -> Grid<'a> {
        let (shown, explained) = (self.observed(at), self.observed(at));
        let cell = move |row, column: usize| match (row, &*shown, column + 1) {
            (0, _, n) => Cell::number(solved.table.hit.at(n)),
            (_, None, _) => Value::Pending.into(),
            (1, Some(observed), n) => Cell::number(observed.rate(n)).toned(OBSERVED),
            (_, Some(observed), n) => Cell::number(observed.interval(n)[row - 2]).toned(Tone::Dim),
        };
        let explain = move |row, column: usize| match (row, &*explained, column + 1) {
            (0, _, n) | (_, None, n) => solved.explain(Row::Hit, n),
            (1, Some(observed), n) => {
                let side = if observed.allows(n, solved.table.hit.at(n)) { "inside" } else { "outside" };
                Explanation::product(
                    format!("Runs that took token {n} ÷ all runs"),
                    [Factor::count(observed.taken_at(n))],
                )
                .over(Factor::count(observed.lengths.sentences()))
                .remark(format!("E({n}) is {side} the band. It should be inside 19 times in 20."))
            }
            (_, Some(observed), n) => Explanation::given(format!(
                "An end of Wilson's 95% interval for {} of {}.",
                observed.taken_at(n),
                counted(observed.lengths.sentences(), "run")
            ))
            .remark("Four times the runs make it half as wide."),
        };
        let rows = Axis::of("", &["E exact", "simulated", "95% low", "95% high"]);
        Grid::new("Estimates", rows, Axis::numbered(POSITION, self.length), cell).explained(explain)
    }
}
