//! Terms, documents and queries in the first k dimensions: cos(a, b) = Σ a(d)·b(d) / (‖a‖·‖b‖).

use super::dense::{Dense, product};
use super::sparse::add_scaled;
use super::{Factors, Matrix, Side};
use crate::models::kernels::dense::dot;
use rayon::prelude::*;
use std::sync::Arc;

/// A vector that keeps less than this share of its length lies outside the space. What is left of
/// it is the solver's error, whose direction means nothing.
const OUTSIDE: f64 = 1e-6;
/// Queries that are ranked in one pass over the documents.
const BATCH: usize = 32;
/// Documents whose scores are held at once.
const STRETCH: usize = 2_048;

/// A term or a document, with its score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub index: usize,
    pub score: f64,
}

/// A place in the space, with its distance from the origin.
#[derive(Clone, Copy)]
pub struct Point<'a> {
    pub coordinates: &'a [f64],
    /// 0 for a point that lies outside the space.
    pub length: f64,
}

impl<'a> Point<'a> {
    /// `full_length` is the length before any dimension was cut.
    pub fn new(coordinates: &'a [f64], full_length: f64) -> Self {
        let length = dot(coordinates, coordinates).sqrt();
        Self { coordinates, length: if length > OUTSIDE * full_length { length } else { 0.0 } }
    }

    pub fn cosine(self, other: Point) -> f64 {
        cosine(dot(self.coordinates, other.coordinates), self.length * other.length)
    }
}

/// Rounded to about 12 decimals, so that cosines which differ only by rounding error tie.
pub(super) fn cosine(product: f64, lengths: f64) -> f64 {
    const COARSE: f64 = 12_288.0;
    if lengths == 0.0 { 0.0 } else { product / lengths + COARSE - COARSE }
}

/// Some terms, weighted as a document's are and placed in the space.
pub struct Query {
    /// q: each of its terms with its weight.
    pub weights: Vec<(usize, f64)>,
    /// ‖q‖.
    pub length: f64,
    /// Uᵀ·q.
    coordinates: Vec<f64>,
}

impl Query {
    pub fn point(&self) -> Point<'_> {
        Point::new(&self.coordinates, self.length)
    }
}

/// A decomposition cut to one rank.
pub struct Space {
    pub matrix: Arc<Matrix>,
    pub factors: Arc<Factors>,
    pub rank: usize,
}

impl Space {
    pub fn new(matrix: Arc<Matrix>, factors: Arc<Factors>, rank: usize) -> Self {
        Self { rank: rank.min(factors.dimensions()), matrix, factors }
    }

    pub fn singular_values(&self) -> &[f64] {
        &self.factors.singular_values[..self.rank]
    }

    /// The share of the sum of squares of X that the first `rank` dimensions keep.
    pub fn kept(&self, rank: usize) -> f64 {
        let values = &self.factors.singular_values[..rank];
        (dot(values, values) / self.matrix.energy).min(1.0)
    }

    pub fn point(&self, side: Side, index: usize) -> Point<'_> {
        self.point_at(self.rank, side, index)
    }

    /// At any rank that the factors reach.
    pub(crate) fn point_at(&self, rank: usize, side: Side, index: usize) -> Point<'_> {
        Point::new(&self.factors.vectors(side).row(index)[..rank], self.matrix.length(side, index))
    }

    /// A cell of U·Σ·Vᵀ.
    pub fn rebuilt(&self, term: usize, document: usize) -> f64 {
        let row = self.factors.vectors(Side::Terms).row(term);
        let parts =
            (0..self.rank).map(|index| row[index] * self.factors.unit(Side::Documents, document, index));
        let (sum, largest) =
            parts.fold((0.0, 0.0f64), |(sum, largest), part| (sum + part, largest.max(part.abs())));
        if sum.abs() < 1e-9 * largest { 0.0 } else { sum }
    }

    /// Weighs and folds in a query, given the term of each of its tokens.
    pub fn query(&self, mut terms: Vec<usize>) -> Query {
        terms.sort_unstable();
        let weigh =
            |same: &[usize]| self.matrix.weighting.local(same.len() as f64) * self.matrix.global[same[0]];
        let weights: Vec<_> = terms.chunk_by(|a, b| a == b).map(|same| (same[0], weigh(same))).collect();
        let mut coordinates = vec![0.0; self.rank];
        for &(term, weight) in &weights {
            add_scaled(&mut coordinates, weight, self.factors.vectors(Side::Terms).row(term));
        }
        coordinates.iter_mut().zip(self.singular_values()).for_each(|(x, value)| *x /= value);
        let length = weights.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
        Query { weights, length, coordinates }
    }

    /// For each point, the `top` terms or documents with the highest cosine. A point outside the
    /// space has none.
    pub fn nearest(&self, side: Side, points: &[Point], top: usize) -> Vec<Vec<Hit>> {
        let count = self.matrix.count(side);
        let lengths: Vec<f64> =
            (0..count).into_par_iter().map(|index| self.point(side, index).length).collect();
        let vectors = self.factors.vectors(side).view().subcols(0, self.rank);
        let rank_batch = |points: &[Point]| {
            let probes =
                Dense::from_fn(points.len(), self.rank, |row, column| points[row].coordinates[column]);
            let mut leaders: Vec<_> = points.iter().map(|_| Leaders::new(top)).collect();
            for start in (0..count).step_by(STRETCH) {
                let stretch = vectors.subrows(start, STRETCH.min(count - start));
                let products = product(probes.view(), stretch.transpose());
                for (row, point) in points.iter().enumerate().filter(|(_, point)| point.length > 0.0) {
                    for (index, &product) in (start..).zip(products.row(row)) {
                        leaders[row]
                            .offer(Hit { index, score: cosine(product, point.length * lengths[index]) });
                    }
                }
            }
            leaders.into_iter().map(Leaders::ranked)
        };
        points.par_chunks(BATCH).flat_map_iter(rank_batch).collect()
    }

    /// Plain word matching: the cosine of q with a column of X.
    pub(crate) fn word_match(&self, query: &Query, document: usize) -> f64 {
        self.matrix.cosine_with(Side::Documents, document, query.weights.iter().copied(), query.length)
    }

    /// The best documents by plain word matching, among those that share a term with the query.
    pub fn word_matches(&self, query: &Query, top: usize) -> Vec<Hit> {
        let sharing = self.reached(Side::Terms, query.weights.iter().map(|(term, _)| *term));
        let documents = (0..sharing.len()).filter(|&document| sharing[document]);
        best(documents.map(|index| Hit { index, score: self.word_match(query, index) }), top)
    }

    /// Whether each term shares a document with this one.
    pub(crate) fn meets(&self, term: usize) -> Vec<bool> {
        self.reached(Side::Documents, self.matrix.by(Side::Terms).row(term).map(|(document, _)| document))
    }

    /// Whether each item of the other side has a cell in one of these rows.
    fn reached(&self, side: Side, rows: impl Iterator<Item = usize>) -> Vec<bool> {
        let matrix = self.matrix.by(side);
        let mut reached = vec![false; matrix.width()];
        rows.flat_map(|row| matrix.row(row)).for_each(|(column, _)| reached[column] = true);
        reached
    }
}

/// The `top` highest scores, in order. The hits come in order of index, and the earlier wins a tie.
pub fn best(hits: impl Iterator<Item = Hit>, top: usize) -> Vec<Hit> {
    let mut leaders = Leaders::new(top);
    hits.for_each(|hit| leaders.offer(hit));
    leaders.ranked()
}

/// Keeps the `top` highest of the hits that it is offered.
pub struct Leaders {
    top: usize,
    hits: Vec<Hit>,
    to_beat: f64,
}

impl Leaders {
    pub fn new(top: usize) -> Self {
        Self { top, hits: Vec::new(), to_beat: f64::NEG_INFINITY }
    }

    #[inline]
    pub fn offer(&mut self, hit: Hit) {
        if hit.score > self.to_beat {
            self.hits.push(hit);
            if self.hits.len() / 2 > self.top {
                self.to_beat = self.hits.select_nth_unstable_by(self.top, Self::order).1.score;
                self.hits.truncate(self.top);
            }
        }
    }

    fn order(a: &Hit, b: &Hit) -> std::cmp::Ordering {
        b.score.total_cmp(&a.score).then(a.index.cmp(&b.index))
    }

    pub fn ranked(mut self) -> Vec<Hit> {
        self.hits.sort_unstable_by(Self::order);
        self.hits.truncate(self.top);
        self.hits
    }
}
