//! The memo table with the working of each entry, and its chart.

use super::parameters::{LAMBDA, SKIP};
use super::solution::Solved;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Place, Term, Tone, Value, significant};
use crate::models::span::{Curve, SpanLengths};
use crate::report::{Chart, Mark, sampled};
use crate::view::{At, Step};

pub const MEMO: &str = "memo";
pub const CURVE: &str = "curve";
pub const POISSON: &str = "poisson";

/// The axis of positions, which every grid over them shares.
pub const POSITION: &str = "n";

pub const EXACT: Tone = Tone::Series(0);
const PUBLISHED: Tone = Tone::Series(1);
/// The size of a chart that would rather have a small screen to itself than share it.
pub const ROOMY: Option<(usize, usize)> = Some((60, 10));
/// What was drawn at random.
pub const OBSERVED: Tone = Tone::Series(2);

/// The table's rows, in the order in which each column is filled.
#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Comb,
    Ended,
    Miss,
    Hit,
    Published,
}

impl Row {
    const ALL: [Self; 5] = [Self::Comb, Self::Ended, Self::Miss, Self::Hit, Self::Published];
    const FILLED: usize = 4;

    fn symbol(self) -> &'static str {
        ["Comb", "Ended", "U", "E", "published E"][self as usize]
    }

    fn label(self) -> &'static str {
        ["Comb", "Ended", "U miss", "E hit", "published"][self as usize]
    }

    /// The step that fills this row at position `n`. The overlay comes with E(n).
    fn step(self, n: usize) -> usize {
        (n - 1) * Self::FILLED + (self as usize + 1).min(Self::FILLED)
    }
}

impl Solved {
    pub fn memo_steps(&self) -> usize {
        Row::Hit.step(self.table.length)
    }

    pub fn memo_step(&self, step: usize) -> Step {
        let cell =
            step.checked_sub(1).map(|index| Place::new(MEMO, index % Row::FILLED, index / Row::FILLED));
        Step { caption: None, cell }
    }

    pub fn curve(&self, row: Row) -> &Curve {
        match (row, &self.published) {
            (Row::Comb, _) => &self.table.comb,
            (Row::Ended, _) => &self.table.ended,
            (Row::Miss, _) => &self.table.miss,
            (Row::Published, Some((_, hit))) => hit,
            (Row::Hit | Row::Published, _) => &self.table.hit,
        }
    }

    /// An entry of the table, as a factor in another number's working.
    pub fn entry(&self, row: Row, n: usize) -> Factor {
        Factor::number(self.curve(row).at(n)).at(MEMO, row as usize, n - 1)
    }

    pub fn memo(&self, step: usize) -> Grid<'_> {
        let count = Row::FILLED + usize::from(self.published.is_some());
        let rows = Axis::new("", count, |row| Row::ALL[row].label().into());
        let cell = move |row: usize, column: usize| {
            let (row, n) = (Row::ALL[row], column + 1);
            let cell = Cell::number(self.curve(row).at(n));
            match row {
                _ if row.step(n) > step => Value::Pending.into(),
                Row::Published => cell.toned(PUBLISHED),
                _ => cell,
            }
        };
        Grid::new("Memo table", rows, Axis::numbered(POSITION, self.table.length), cell)
            .explained(|row, column| self.explain(Row::ALL[row], column + 1))
    }

    pub fn explain(&self, row: Row, n: usize) -> Explanation {
        let skip = self.table.process.skip();
        match row {
            Row::Comb => self
                .over_skips(row, n, format!("Comb({n}) = Σ P({n}−m) ÷ s"))
                .remark(format!("One round covers {n}: it skips m, takes the rest.")),
            Row::Ended if n == 1 => Explanation::given("Ended(1) = 0: the first token is always skipped."),
            Row::Ended => self
                .over_skips(row, n, format!("Ended({n}) = Σ P(≥{n}−m) ÷ s"))
                .remark(format!("After a skip of m, span 1 reaches token {n}.")),
            Row::Hit => {
                let first = Term::new("span 1", [self.entry(Row::Ended, n)]);
                self.renewed(row, n, &format!("Ended({n})"), first).remark(format!(
                    "Token {n} is taken: by the first span, or after a first round of i tokens."
                ))
            }
            Row::Miss => {
                let reaching = (skip + 1).saturating_sub(n);
                let share = Value::Written(format!("{reaching}/{skip}"), reaching as f64 / skip as f64);
                let first = Term::new("skip 1", [Factor::new(share).at(SKIP.name, 0, 0)]);
                let sum = significant(self.table.hit.at(n) + self.table.miss.at(n), 10);
                self.renewed(row, n, &format!("Pr[m≥{n}]"), first)
                    .remark(format!("Token {n} is skipped. As a check, E({n}) + U({n}) = {sum}."))
            }
            Row::Published => {
                let ended = self.published.as_ref().map_or(0.0, |(ended, _)| ended.at(n));
                self.renewed(
                    row,
                    n,
                    &format!("Ended({n}) to s−1"),
                    Term::new("span 1", [Factor::number(ended)]),
                )
                .remark("This Ended leaves out the longest skip, so it is too low past n = s.")
            }
        }
    }

    /// Comb or Ended: a mean over the first skip's length.
    fn over_skips(&self, row: Row, n: usize, formula: String) -> Explanation {
        let (skip, spans) = (self.table.process.skip(), self.table.spans());
        let is_tail = row == Row::Ended;
        let shortest = if is_tail { 1 } else { spans.support().start };
        let skips = (n + 1).saturating_sub(spans.support().end).max(1)..=n.saturating_sub(shortest).min(skip);
        if skips.is_empty() {
            let least = SpanLengths::NEGLIGIBLE;
            return Explanation::given(format!("{formula} counts as 0: every term is below {least:e}."));
        }
        let terms = skips.map(|m| {
            let probability = if is_tail { spans.at_least(n - m) } else { spans.exactly(n - m) };
            Term::new(format!("m={m}"), [Factor::number(probability).at(POISSON, n - m, is_tail.into())])
        });
        Explanation::long_sum(formula, terms, self.curve(row).at(n) * skip as f64)
            .over(Factor::count(skip).at(SKIP.name, 0, 0))
    }

    /// A first term, then one for each length that the first round may have.
    fn renewed(&self, row: Row, n: usize, first_name: &str, first: Term) -> Explanation {
        let symbol = row.symbol();
        let rounds = self.table.spans().support().start + 1..n.min(self.table.width() + 1);
        let later =
            rounds.map(|i| Term::new(format!("i={i}"), [self.entry(Row::Comb, i), self.entry(row, n - i)]));
        let formula = match n {
            1 => format!("{symbol}(1) = {first_name}"),
            _ => format!("{symbol}({n}) = {first_name} + Σ Comb(i)·{symbol}({n}−i)"),
        };
        Explanation::long_sum(formula, std::iter::once(first).chain(later), self.curve(row).at(n))
    }

    /// The distribution of a span's length, for the sidebar.
    pub fn poisson(&self) -> Grid<'_> {
        let spans = self.table.spans();
        // The table reads no longer span than it has positions.
        let listed = spans.support().end.min(self.table.length);
        let rows = Axis::new("k", listed, |k| k.to_string());
        let cell = |k, column| Cell::number(if column == 0 { spans.exactly(k) } else { spans.at_least(k) });
        let mass = move |k| Factor {
            source: (k < listed).then_some(Place::new(POISSON, k, 0)),
            ..Factor::number(spans.exactly(k))
        };
        let explain = move |k: usize, column| match column {
            0 if k > spans.support().start => {
                let lambda = Factor::number(self.table.process.lambda()).at(LAMBDA.name, 0, 0);
                Explanation::product(format!("P({k}) = P({})·λ ÷ {k}", k - 1), [mass(k - 1), lambda])
                    .over(Factor::count(k))
                    .remark(format!("The Poisson probability that a span is {k} long."))
            }
            0 => Explanation::given(format!("P({k}) = exp(−λ)·λ^{k} ÷ {k}!"))
                .remark(format!("The Poisson probability that a span is {k} long.")),
            _ => {
                let terms = (k.max(spans.support().start)..spans.support().end)
                    .map(|p| Term::new(format!("p={p}"), [mass(p)]));
                Explanation::long_sum(format!("P(≥{k}) = Σ P(p) over p ≥ {k}"), terms, spans.at_least(k))
            }
        };
        Grid::new("span k", rows, Axis::of("", &["P(k)", "P(≥k)"]), cell).explained(explain).decimals(4)
    }

    /// `hit` up to position `reached`, and its limit, on axes that fit the first `length` positions.
    pub fn chart(&self, title: &str, hit: &Curve, length: usize, reached: usize) -> Chart {
        let mut chart = Chart::new(title, POSITION, "");
        let (limit, end) = (self.table.process.limit(), length.max(2) as f64);
        let highest = points(hit, length).map(|(_, y)| y).fold(limit, f64::max);
        chart.x_range = Some([1.0, end]);
        chart.y_range = Some([0.0, if highest > 0.0 { (highest * 1.1).min(1.0) } else { 1.0 }]);
        let level = [(1.0, limit), (end, limit)];
        chart.add(&format!("limit {}", significant(limit, 4)), Tone::Dim, Mark::Dashed, level);
        chart.add("E(n)", EXACT, Mark::Line, points(hit, reached));
        chart
    }

    /// Draws the published curve, if it is wanted, under the exact one.
    pub fn overlay(&self, chart: &mut Chart, reached: usize) {
        if let Some((_, hit)) = &self.published {
            chart.add("published (s−1)", PUBLISHED, Mark::Line, points(hit, reached));
            chart.series.rotate_right(1);
        }
    }

    pub fn memo_chart(&self, at: &At) -> Chart {
        let (length, reached) = (self.table.length, at.step / Row::FILLED);
        let title = "E(n), the chance that token n is taken";
        let mut chart = self.chart(title, &self.table.hit, length, reached);
        if self.published.is_none() {
            // The title says enough, and a small screen has no line to spare for a legend.
            chart.series.iter_mut().for_each(|series| series.name.clear());
            chart.label(Tone::Dim, (1.0, self.table.process.limit()), "limit");
        }
        self.overlay(&mut chart, reached);
        Chart { cursor: Some((at.position(POSITION, length) + 1) as f64), ..chart }
    }
}

/// Where a curve settles early in a long table, its moving part gets points of its own.
fn points(curve: &Curve, end: usize) -> impl Iterator<Item = (f64, f64)> {
    let moving = sampled(1..curve.settled_at().min(end) + 1);
    moving.chain((end > curve.settled_at()).then_some(end)).map(|n| (n as f64, curve.at(n)))
}
