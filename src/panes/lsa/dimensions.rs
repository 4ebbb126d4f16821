//! The singular values, the share that they keep, and each dimension's strongest terms.

use super::analysis::Analysis;
use super::stages::rounded;
use crate::explain::{
    Axis, Cell, Explanation, Factor, Grid, Term, Tone, Touch, Value, significant, subscript,
};
use crate::models::lsa::{Factors, Hit, Leaders, Side};
use crate::report::{Chart, Mark};

pub const SPECTRUM: &str = "spectrum";
pub const SCREE: &str = "scree";
pub const TOPICS: &str = "topics";

/// On a small screen, this gives a chart a page of its own.
pub const CHART_SIZE: (usize, usize) = (30, 10);
const STRONGEST: usize = 12;

/// For each dimension, the terms that lie furthest along it either way.
pub struct Topics(Vec<Vec<Hit>>);

impl Topics {
    pub fn new(factors: &Factors) -> Self {
        let terms = factors.vectors(Side::Terms);
        let mut leaders: Vec<_> = (0..terms.width).map(|_| Leaders::new(STRONGEST)).collect();
        for index in 0..terms.rows {
            // In single precision, terms that differ only by rounding error tie.
            let hit = |x: &f64| Hit { index, score: f64::from(x.abs() as f32) };
            leaders.iter_mut().zip(terms.row(index)).for_each(|(leaders, x)| leaders.offer(hit(x)));
        }
        Self(leaders.into_iter().map(Leaders::ranked).collect())
    }

    pub fn strongest(&self, dimension: usize) -> &[Hit] {
        &self.0[dimension]
    }
}

impl Analysis {
    /// The first `dimensions`, of which those past the rank are dim.
    pub fn spectrum(&self, dimensions: usize) -> Grid<'_> {
        let (values, energy) = (&self.space.factors.singular_values, self.space.matrix.energy);
        let cell = move |dimension: usize, column| {
            let cell = match column {
                0 => Cell::number(values[dimension]),
                1 => rounded(values[dimension].powi(2) / energy, 4),
                2 => rounded(self.space.kept(dimension + 1), 4),
                _ => Cell::text(self.strongest_words(dimension)),
            };
            if dimension < self.space.rank { cell } else { cell.toned(Tone::Dim) }
        };
        let square = |dimension: usize| {
            let value = Factor::number(values[dimension]).at(SPECTRUM, dimension, 0);
            Term::new(format!("σ{}²", subscript(dimension + 1)), [value.clone(), value])
        };
        let explain = move |dimension: usize, column| {
            let d = subscript(dimension + 1);
            let sum = match column {
                0 => return self.explain_sigma(dimension),
                1 => Explanation::sum(format!("share = σ{d}² ÷ Σ X(t,j)²"), [square(dimension)]),
                2 => {
                    let total = self.space.kept(dimension + 1) * energy;
                    Explanation::long_sum(
                        format!("kept = Σ σ² up to σ{d} ÷ Σ X(t,j)²"),
                        (0..=dimension).map(square),
                        total,
                    )
                }
                _ => {
                    return Explanation::given(self.strongest_words(dimension))
                        .remark("A minus marks the other end.");
                }
            };
            sum.over(Factor::number(energy))
        };
        let columns = Axis::of("", &["σ", "share", "kept", "strongest terms"]);
        Grid::new("singular values", Axis::numbered("dimension", dimensions), columns, cell)
            .decimals(4)
            .flush_left()
            .touch(Touch::Pick)
            .explained(explain)
    }

    fn signed_word(&self, term: usize, dimension: usize) -> String {
        let sign = if self.space.factors.unit(Side::Terms, term, dimension) < 0.0 { "−" } else { "" };
        format!("{sign}{}", self.label(Side::Terms, term))
    }

    fn strongest_words(&self, dimension: usize) -> String {
        let hits = self.topics.strongest(dimension).iter().filter(|hit| hit.score > 0.0).take(6);
        hits.map(|hit| self.signed_word(hit.index, dimension)).collect::<Vec<_>>().join(" ")
    }

    pub fn scree(&self) -> Chart {
        let (values, rank) = (&self.space.factors.singular_values, self.space.rank);
        let title = format!("rank {rank} keeps {}%", significant(100.0 * self.space.kept(rank), 3));
        let mut chart = Chart::new(title, "dimension", "σ");
        let points = (1..).map(f64::from).zip(values.iter().copied());
        chart.add("kept", Tone::Series(0), Mark::Bars(1.0), points.clone().take(rank));
        chart.add("cut", Tone::Dim, Mark::Bars(1.0), points.skip(rank));
        chart.size = Some(CHART_SIZE);
        chart.x_range = Some([0.5, values.len() as f64 + 0.5]);
        chart.y_range = Some([0.0, values[0]]);
        chart
    }

    pub fn topics(&self) -> Grid<'_> {
        let term = |place: usize, dimension| self.topics.strongest(dimension)[place].index;
        let cell = move |place, dimension| {
            let weight = self.space.factors.unit(Side::Terms, term(place, dimension), dimension);
            let text = format!("{} {weight:+.2}", self.label(Side::Terms, term(place, dimension)));
            Cell::from(Value::Written(text, weight)).toned(Tone::Series(usize::from(weight < 0.0)))
        };
        let rows = Axis::numbered("place", self.topics.strongest(0).len());
        Grid::new("strongest terms in U", rows, self.dimension_axis(), cell).explained(
            move |place, dimension| self.explain_unit(Side::Terms, term(place, dimension), dimension),
        )
    }
}
