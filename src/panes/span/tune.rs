//! Coverage: the expected figures for the present s and λ, and a heat map over others.

use super::choice;
use super::memo::{EXACT, OBSERVED, ROOMY, Row};
use super::parameters::{LAMBDA, SKIP, TARGET};
use super::solution::Solved;
use crate::cancel::Progress;
use crate::error::Result;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Place, Term, Tone, Touch, significant};
use crate::models::span::{Curve, Lengths, Process};
use crate::report::{Chart, Mark};
use crate::view::{Settings, Step};

pub const EXPECTED: &str = "expected";
pub const HEAT_MAP: &str = "heat-map";
pub const SLICE: &str = "slice";

/// The axes stay the same while the cursor moves along them.
const SKIPS: [usize; 18] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 25, 30, 40, 50];
const LAMBDAS: [f64; 16] =
    [0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 8.0, 10.0, 12.0, 15.0, 20.0, 30.0];

/// Coverage for each skip and λ of the axes.
pub struct HeatMap(Vec<Vec<f64>>);

impl HeatMap {
    pub fn new(lengths: Option<&Lengths>, progress: Progress) -> Result<Self> {
        let coverage = |skip, lambda| choice::basis(lengths).coverage(Process::new(skip, lambda)?, progress);
        let row = |&skip: &usize| LAMBDAS.iter().map(|&lambda| coverage(skip, lambda)).collect();
        SKIPS.iter().map(row).collect::<Result<_>>().map(Self)
    }

    /// Gives s and λ the values of a cell. They leave no target to solve for.
    pub fn pick(place: Place, settings: &mut Settings) -> Result<()> {
        settings.put(&TARGET, None);
        settings.set(&SKIP, &SKIPS[place.row].to_string())?;
        settings.set(&LAMBDA, &LAMBDAS[place.column].to_string())
    }
}

fn nearest(values: impl Iterator<Item = f64>, wanted: f64) -> usize {
    let distances = values.map(|value| (value - wanted).abs()).enumerate();
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index)
}

fn limit_working(skip: usize, lambda: Factor) -> Explanation {
    let (mean_skip, mean_span) = ((skip + 1) as f64 / 2.0, lambda.value.number().unwrap_or(0.0));
    Explanation::product("limit = λ ÷ (λ + (s+1)/2)", [lambda])
        .over(Factor::number(mean_span + mean_skip))
        .remark(format!(
            "A round skips {mean_skip} tokens on average and takes {}.",
            significant(mean_span, 6)
        ))
}

impl Solved {
    fn nearest_cell(&self) -> Place {
        let process = self.table.process;
        let row = nearest(SKIPS.iter().map(|&skip| skip as f64), process.skip() as f64);
        Place::new(HEAT_MAP, row, nearest(LAMBDAS.into_iter(), process.lambda()))
    }

    pub fn tune_step(&self) -> Step {
        Step { caption: Some("move to set s and λ".into()), cell: Some(self.nearest_cell()) }
    }

    pub fn heat_map<'a>(&'a self, HeatMap(coverage): &'a HeatMap) -> Grid<'a> {
        let (process, here) = (self.table.process, self.nearest_cell());
        let is_exact = (SKIPS[here.row], LAMBDAS[here.column]) == (process.skip(), process.lambda());
        let cell = move |row: usize, column: usize| {
            let cell = Cell::number(coverage[row][column]).heated(coverage[row][column]);
            let is_here = (row, column) == (here.row, here.column);
            Cell { mark: is_here.then_some(if is_exact { '●' } else { '≈' }), ..cell }
        };
        let explain = move |row: usize, column: usize| {
            let (skip, lambda) = (SKIPS[row], LAMBDAS[column]);
            if self.is_long_run {
                return limit_working(skip, Factor::number(lambda));
            }
            let tokens = self.expected.lengths.tokens() as f64;
            let formula = format!("Tokens expected to be taken ÷ all tokens, at s = {skip} and λ = {lambda}");
            Explanation::product(formula, [Factor::number(coverage[row][column] * tokens)])
                .over(Factor::number(tokens))
                .remark("It is below the limit, since every sentence starts with a skip.")
        };
        let rows = Axis::new("s", SKIPS.len(), |row| format!("s={}", SKIPS[row]));
        let columns = Axis::new("λ", LAMBDAS.len(), |column| LAMBDAS[column].to_string());
        Grid::new(format!("Coverage {}", self.basis_name()), rows, columns, cell)
            .explained(explain)
            .decimals(2)
            .touch(Touch::Track)
    }

    /// The heat map's row for the nearest s.
    pub fn slice(&self, HeatMap(coverage): &HeatMap) -> Chart {
        let (row, end) = (self.nearest_cell().row, LAMBDAS[LAMBDAS.len() - 1]);
        let mut chart = Chart::new(format!("Coverage at s = {}", SKIPS[row]), "λ", "");
        if let Some((target, _)) = self.choice.solved {
            chart.add("target", Tone::Dim, Mark::Dashed, [(0.0, target), (end, target)]);
        }
        let points = LAMBDAS.into_iter().zip(coverage[row].iter().copied());
        chart.add(&self.basis_name(), EXACT, Mark::Line, std::iter::once((0.0, 0.0)).chain(points));
        chart.label(OBSERVED, (self.table.process.lambda(), self.coverage()), "●");
        Chart { size: ROOMY, x_range: Some([0.0, end]), y_range: Some([0.0, 1.0]), ..chart }
    }

    /// For the sidebar.
    pub fn expected_sheet(&self) -> Grid<'_> {
        let (expected, process) = (&self.expected, self.table.process);
        let lengths = &expected.lengths;
        let cell = move |row, _| {
            let figures =
                [Some(process.limit()), Some(expected.coverage()), Some(expected.spans_per_sentence())];
            figures.get(row).copied().unwrap_or(expected.mean_span()).map_or(Cell::text("none"), Cell::number)
        };
        let weighted = move |formula: &str, curve: &Curve, total: f64, is_hit: bool| {
            let terms = (1..=lengths.longest()).map(|n| {
                let in_table = is_hit && n <= self.table.length;
                let value = if in_table { self.entry(Row::Hit, n) } else { Factor::number(curve.at(n)) };
                let weight = (lengths.sentences() > 1).then(|| Factor::count(lengths.reaching(n)));
                Term::new(format!("n={n}"), weight.into_iter().chain([value]).collect::<Vec<_>>())
            });
            let weight = if lengths.sentences() > 1 { "(sentences that reach n)·" } else { "" };
            Explanation::long_sum(formula.replace("Σ ", &format!("Σ {weight}")), terms, total)
        };
        let explain = move |row, _| match row {
            0 => limit_working(process.skip(), Factor::number(process.lambda()).at(LAMBDA.name, 0, 0)),
            1 => weighted("coverage = Σ E(n) ÷ tokens", &expected.hit, expected.taken, true)
                .over(Factor::count(lengths.tokens()))
                .remark("It is below the limit, since every sentence starts with a skip."),
            2 => {
                weighted("spans = Σ Pr[one starts at n] ÷ sentences", &expected.starts, expected.spans, false)
                    .over(Factor::count(lengths.sentences()))
                    .remark("The spans expected in one sentence. Empty ones are not counted.")
            }
            _ if expected.mean_span().is_none() => {
                Explanation::given("No span can be taken, so none has a length.")
            }
            _ => Explanation::product("mean span = tokens taken ÷ spans", [Factor::number(expected.taken)])
                .over(Factor::number(expected.spans))
                .remark("It is not λ: empty spans do not count, and a sentence's end cuts its last one."),
        };
        let rows = Axis::of("", &["limit", "coverage", "spans", "mean span"]);
        let heading =
            if lengths.sentences() > 1 { "corpus".into() } else { format!("n ≤ {}", lengths.longest()) };
        Grid::new("expected", rows, Axis::owning("", vec![heading]), cell).explained(explain).decimals(4)
    }
}
