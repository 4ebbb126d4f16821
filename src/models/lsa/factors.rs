//! X ≈ U·Σ·Vᵀ, from the eigenpairs of the smaller of X·Xᵀ and Xᵀ·X: σ = √λ, U·Σ = X·V, V·Σ = Xᵀ·U.

use super::lanczos::Gram;
use super::{Dense, Matrix, Side};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::{Limit, room_for};
use rayon::prelude::*;

pub const RANK: Limit = Limit { name: "dimensions", most: 2_048 };

/// A singular value below this share of the first is rounding error, since its square was computed.
const NO_VALUE: f64 = 3e-7;
/// A coordinate below this share of its vector's full length is rounding error.
const NO_COORDINATE: f64 = 1e-11;

/// The leading dimensions. Any lower rank is a prefix of them.
pub struct Factors {
    /// From the largest down, and all above 0.
    pub singular_values: Vec<f64>,
    /// Whether X has no further dimension.
    pub complete: bool,
    /// U·Σ and V·Σ.
    vectors: [Dense; 2],
}

impl Factors {
    /// Finds `wanted` dimensions, or as many as X has. `progress` is told the share of the work that
    /// is done, and can stop it by failing.
    pub fn new(matrix: &Matrix, wanted: usize, seed: u64, progress: Progress) -> Result<Self> {
        RANK.check(wanted)?;
        let (by_term, by_document) = (matrix.by(Side::Terms), matrix.by(Side::Documents));
        let most = by_term.rows().min(by_document.rows());
        let wanted = wanted.clamp(1, most);
        room_for(2 * by_term.rows() + by_document.rows(), wanted, "the term and document vectors")?;
        let fewer_terms = by_term.rows() == most;
        let (small, large) = if fewer_terms { (by_term, by_document) } else { (by_document, by_term) };
        let eigen = Gram { matrix: small, transposed: large }.leading(wanted, seed, progress)?;
        let least = NO_VALUE * eigen.values[0].sqrt();
        let values: Vec<f64> =
            eigen.values.iter().map(|square| square.sqrt()).take_while(|&value| value > least).collect();
        let mut vectors = eigen.vectors;
        if values.len() < wanted {
            vectors = Dense::from_fn(most, values.len(), |row, column| vectors.get(row, column));
        }
        if fewer_terms {
            scale_columns(&mut vectors, &values);
        } else {
            vectors = by_term.times(&vectors);
        }
        fix_signs(&mut vectors);
        let complete = values.len() < wanted || wanted == most;
        Self::from_terms(matrix, values, vectors, complete)
    }

    /// Places the documents, given Σ and U·Σ. A document is folded in exactly as a query is.
    pub(crate) fn from_terms(
        matrix: &Matrix,
        singular_values: Vec<f64>,
        mut terms: Dense,
        complete: bool,
    ) -> Result<Self> {
        room_for(matrix.count(Side::Documents), terms.width, "the document vectors")?;
        clear_rounding(&mut terms, matrix, Side::Terms);
        let mut documents = matrix.by(Side::Documents).times(&terms);
        scale_columns(&mut documents, &singular_values.iter().map(|value| value.recip()).collect::<Vec<_>>());
        clear_rounding(&mut documents, matrix, Side::Documents);
        Ok(Self { singular_values, complete, vectors: [terms, documents] })
    }

    /// How many singular values were found.
    pub fn dimensions(&self) -> usize {
        self.singular_values.len()
    }

    /// U·Σ or V·Σ.
    pub fn vectors(&self, side: Side) -> &Dense {
        &self.vectors[side as usize]
    }

    /// A cell of U or V.
    pub fn unit(&self, side: Side, index: usize, dimension: usize) -> f64 {
        self.vectors(side).get(index, dimension) / self.singular_values[dimension]
    }
}

fn scale_columns(vectors: &mut Dense, by: &[f64]) {
    let scale = |row: &mut [f64]| row.iter_mut().zip(by).for_each(|(x, by)| *x *= by);
    vectors.values.par_chunks_mut(vectors.width).for_each(scale);
}

/// Makes the strongest term of each dimension positive. Of terms that tie, the first counts.
fn fix_signs(terms: &mut Dense) {
    let mut strongest = vec![0.0f64; terms.width];
    for row in terms.values.chunks(terms.width) {
        for (strongest, &x) in strongest.iter_mut().zip(row) {
            *strongest = if x.abs() > strongest.abs() * (1.0 + 1e-6) { x } else { *strongest };
        }
    }
    scale_columns(terms, &strongest.iter().map(|x| x.signum()).collect::<Vec<_>>());
}

fn clear_rounding(vectors: &mut Dense, matrix: &Matrix, side: Side) {
    vectors.values.par_chunks_mut(vectors.width).enumerate().for_each(|(index, row)| {
        let length = matrix.length(side, index);
        let least = if length == 0.0 { f64::INFINITY } else { NO_COORDINATE * length };
        row.iter_mut().for_each(|x| *x = if x.abs() < least { 0.0 } else { *x });
    });
}
