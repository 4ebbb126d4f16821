//! Terms and documents on two dimensions.

use super::analysis::{Analysis, noun};
use super::parameters::{ACROSS, UP};
use crate::explain::{Tone, significant};
use crate::models::lsa::{Hit, Side, best};
use crate::report::{Chart, Mark, sampled};
use crate::view::Settings;

/// How many of each side are named: those furthest from the origin.
const LABELS: [usize; 2] = [60, 24];

#[derive(Default)]
pub struct Map {
    /// Along x and along y.
    pub dimensions: [usize; 2],
    named: [Vec<usize>; 2],
    /// What the documents are magnified by, so that they do not all sit on the origin.
    zoom: f64,
}

impl Map {
    pub fn new(analysis: &Analysis, settings: &Settings) -> Self {
        let factors = &analysis.space.factors;
        let [x, y] = [&ACROSS, &UP].map(|parameter| settings.count(parameter).min(factors.dimensions()) - 1);
        let [terms, documents] = [Side::Terms, Side::Documents].map(|side| {
            let vectors = factors.vectors(side);
            let hit = |index| Hit {
                index,
                score: (vectors.get(index, x).powi(2) + vectors.get(index, y).powi(2)).sqrt(),
            };
            best((0..vectors.rows).map(hit), LABELS[side as usize])
        });
        let ratio = terms[0].score / documents[0].score;
        let zoom = if (4.0..1e9).contains(&ratio) {
            significant(0.7 * ratio, 1).parse().unwrap_or(1.0)
        } else {
            1.0
        };
        let named = [terms, documents].map(|hits| hits.iter().map(|hit| hit.index).collect());
        Self { dimensions: [x, y], named, zoom }
    }
}

impl Analysis {
    pub fn map(&self) -> Chart {
        let Map { dimensions: [x, y], named, zoom } = &self.map;
        let [across, up] = [x, y].map(|dimension| format!("dimension {}", dimension + 1));
        let mut chart = Chart::new("map", &across, &up);
        let place = |side: Side, index: usize| {
            let (vectors, zoom) =
                (self.space.factors.vectors(side), if side == Side::Terms { 1.0 } else { *zoom });
            (zoom * vectors.get(index, *x), zoom * vectors.get(index, *y))
        };
        chart.add("", Tone::Dim, Mark::Dots, [(0.0, 0.0)]);
        if let Some(point) = self.search.query().map(|query| query.point())
            && let (Some(x), Some(y)) = (point.coordinates.get(*x), point.coordinates.get(*y))
            && x.hypot(*y) > 0.0
        {
            // Only its direction counts, so it is drawn as a ray out to the furthest term.
            let furthest = place(Side::Terms, named[0][0]);
            let reach = 0.8 * furthest.0.hypot(furthest.1) / x.hypot(*y);
            chart.add("query", Tone::Series(2), Mark::Dashed, [(0.0, 0.0), (x * reach, y * reach)]);
        }
        for side in [Side::Terms, Side::Documents] {
            let (tone, named) = (Tone::Series(side as usize), &named[side as usize]);
            let scale =
                if side == Side::Documents && *zoom > 1.0 { format!(" ×{zoom}") } else { String::new() };
            let dots = sampled(0..self.space.matrix.count(side)).map(|index| place(side, index));
            chart.add(&format!("{}s{scale}", noun(side)), tone, Mark::Dots, dots);
            // Earlier labels win where there is no room for all.
            let chosen = self.neighbours.of(side).0;
            let shown =
                std::iter::once(chosen).chain(named.iter().copied().filter(move |index| *index != chosen));
            let words = shown.clone().map(|index| self.label(side, index)).collect();
            chart.add("", tone, Mark::Labels(words), shown.map(|index| place(side, index)));
        }
        chart
    }
}
