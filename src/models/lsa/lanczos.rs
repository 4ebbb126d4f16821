//! The leading eigenpairs of G = A·Aᵀ for a sparse A, by block Lanczos with thick restarts.
//!
//! ```text
//! G·Q(j) = Q(j−1)·B(j−1)ᵀ + Q(j)·D(j) + Q(j+1)·B(j)      each Q(j) is 8 orthonormal vectors
//! T = Qᵀ·G·Q, made of the D and B;  if T·s = θ·s, then Q·s has the residual ‖B(last)·s(last)‖
//! ```
//!
//! A run from 8 random vectors is sure to find only 8 copies of a repeated value. Where it finds
//! that many, another run looks for more in what the vectors found so far leave.

use super::basis::{Basis, Block, block, mix, overlaps};
use super::dense::{Dense, Eigen, eigen, product, unconverged};
use super::sparse::{BLOCK, Sparse};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::room_for;
use crate::models::kernels::dense::dot;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// The largest residual, as a share of its eigenvalue. The value's own error is about its square.
const TOLERANCE: f64 = 1e-7;
/// Rounding error, as a share of the largest quantity in a computation.
const ROUNDING: f64 = 1e-14;
/// Values this close, relative to their size, may be copies of one.
const CLUSTER: f64 = 1e-4;
const MOST_RESTARTS: usize = 2_000;

/// A·Aᵀ, which is never formed unless it is small.
pub struct Gram<'a> {
    pub matrix: &'a Sparse,
    pub transposed: &'a Sparse,
}

/// The vectors in the basis when it restarts.
fn capacity(wanted: usize) -> usize {
    (2 * wanted + 64).next_multiple_of(BLOCK)
}

impl Gram<'_> {
    pub fn leading(&self, wanted: usize, seed: u64, progress: Progress) -> Result<Eigen> {
        let size = self.matrix.rows();
        let vectors = wanted + capacity(wanted) + 2 * BLOCK;
        room_for(size + 4 * vectors.min(size), vectors.min(size), "the decomposition")?;
        if size <= vectors {
            return eigen(self.formed(progress)?.view(), wanted);
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut found = Eigen { values: Vec::new(), vectors: Dense::zeros(size, 0) };
        loop {
            let (more, new_values) = Run::new(self, found, wanted, &mut random).finish(progress)?;
            found = more;
            let last = found.values[wanted - 1] * (1.0 + TOLERANCE) + ROUNDING * found.values[0];
            let may_hide_more = |run: &[f64]| run[0] > last && run[0] - run[BLOCK - 1] <= CLUSTER * run[0];
            if !new_values.windows(BLOCK).any(may_hide_more) {
                return Ok(found);
            }
        }
    }

    /// The lower triangle of G.
    fn formed(&self, progress: Progress) -> Result<Dense> {
        let size = self.matrix.rows();
        let mut gram = Dense::zeros(size, size);
        for (row, out) in gram.values.chunks_mut(size).enumerate() {
            progress(row as f64 / size as f64)?;
            for (shared, value) in self.matrix.row(row) {
                let others = self.transposed.row(shared).take_while(|(other, _)| *other <= row);
                others.for_each(|(other, by)| out[other] += value * by);
            }
        }
        Ok(gram)
    }
}

/// One Krylov space, kept orthogonal to the vectors of earlier runs, which come first in its basis.
struct Run<'a> {
    gram: &'a Gram<'a>,
    wanted: usize,
    random: &'a mut Xoshiro256PlusPlus,
    earlier: Vec<f64>,
    basis: Basis,
    /// The lower triangle of T, with the last B below it.
    projected: Dense,
    /// The newest Q(j).
    newest: Block,
    halfway: Block,
    image: Block,
}

impl<'a> Run<'a> {
    fn new(gram: &'a Gram, earlier: Eigen, wanted: usize, random: &'a mut Xoshiro256PlusPlus) -> Self {
        let (size, capacity) = (gram.matrix.rows(), capacity(wanted));
        Self {
            gram,
            wanted,
            random,
            basis: Basis::new(&earlier.vectors, capacity + BLOCK),
            earlier: earlier.values,
            projected: Dense::zeros(capacity + BLOCK, capacity),
            newest: block(size),
            halfway: block(gram.transposed.rows()),
            image: block(size),
        }
    }

    /// The best pairs of this run and the earlier ones together, and the values that this one added.
    fn finish(mut self, progress: Progress) -> Result<(Eigen, Vec<f64>)> {
        let (first, capacity) = (self.earlier.len(), self.projected.width);
        let keep = (self.wanted + (capacity - self.wanted) / 4).next_multiple_of(BLOCK);
        self.orthonormalise(first, 0.0)?;
        self.basis.store(first, &self.newest);
        let (mut start, mut done) = (0, 0.0);
        for _ in 0..MOST_RESTARTS {
            for at in (start..capacity).step_by(BLOCK) {
                progress(done)?;
                self.extend(at, if at == start { 0 } else { at - BLOCK })?;
            }
            let ritz = eigen(self.projected.view().subrows(0, capacity), keep)?;
            let residuals = product(ritz.vectors.view().transpose(), self.last_coupling());
            self.basis.rotate(first, &ritz.vectors);
            let values: Vec<f64> = self.earlier.iter().chain(&ritz.values).copied().collect();
            let mut order: Vec<usize> = (0..values.len()).collect();
            order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
            order.truncate(self.wanted);
            // Even a run that adds nothing must settle its first value, to show that it is too small.
            let needed = order.iter().filter(|&&index| index >= first).count().max(1);
            let is_settled = |&index: &usize| {
                let allowed = TOLERANCE * ritz.values[index].abs() + ROUNDING * values[order[0]];
                dot(residuals.row(index), residuals.row(index)).sqrt() <= allowed
            };
            let settled = (0..needed).filter(is_settled).count();
            if settled == needed {
                let values = order.iter().map(|&index| values[index]).collect();
                let best = Eigen { values, vectors: self.basis.into_columns(&order) };
                return Ok((best, ritz.values[..needed].to_vec()));
            }
            self.restart(&ritz.values, &residuals);
            (start, done) = (keep, settled as f64 / needed as f64);
        }
        Err(unconverged())
    }

    fn last_coupling(&self) -> faer::MatRef<'_, f64> {
        self.projected.view().subrows(self.projected.width, BLOCK).transpose()
    }

    /// Adds the block after the one at `at`. G takes that one no further back than `coupled`.
    fn extend(&mut self, at: usize, coupled: usize) -> Result<()> {
        let first = self.earlier.len();
        let end = first + at + BLOCK;
        self.gram.transposed.times_block(&self.newest, &mut self.halfway);
        self.gram.matrix.times_block(&self.halfway, &mut self.image);
        self.newest.copy_from_slice(&self.image);
        self.basis.remove(first + coupled..end, &mut self.newest);
        self.orthonormalise(end, self.projected.get(0, 0))?;
        self.basis.store(end, &self.newest);
        let entries = self.basis.inner(first + at..end + BLOCK, &self.image);
        self.projected.view_mut().submatrix_mut(at, at, 2 * BLOCK, BLOCK).copy_from(entries.view());
        Ok(())
    }

    /// Makes the newest block orthonormal, and orthogonal to the vectors before `end`. Where the
    /// space has run out and left only rounding error, a random vector carries it on.
    fn orthonormalise(&mut self, end: usize, mut scale: f64) -> Result<()> {
        for pass in 0..16 {
            let squares = eigen(overlaps(&self.newest).view(), BLOCK)?;
            let least = (ROUNDING * squares.values[0]).max(f64::MIN_POSITIVE);
            let stretch = |column: usize| squares.values[column].max(least).sqrt().recip();
            let by = Dense::from_fn(BLOCK, BLOCK, |row, column| {
                squares.vectors.get(row, column) * stretch(column)
            });
            mix(&mut self.newest, &by);
            // Unit vectors that lost little to the last removal gained no error from it.
            if pass > 0 && squares.values[BLOCK - 1] > 0.25 && squares.values[0] < 4.0 {
                return Ok(());
            }
            if squares.values[BLOCK - 1] <= least.max((ROUNDING * scale).powi(2)) {
                let lengths = overlaps(&self.newest);
                let is_spent = |&column: &usize| {
                    lengths.get(column, column).sqrt() <= ROUNDING * scale * stretch(column)
                };
                for column in (0..BLOCK).filter(is_spent) {
                    self.newest[column..]
                        .iter_mut()
                        .step_by(BLOCK)
                        .for_each(|x| *x = self.random.random_range(-1.0..1.0));
                }
            }
            self.basis.remove(0..end, &mut self.newest);
            scale = 1.0;
        }
        Err(unconverged())
    }

    /// Goes on from the best vectors so far, for which T is diagonal, and the newest block.
    fn restart(&mut self, values: &[f64], residuals: &Dense) {
        let keep = values.len();
        self.basis.store(self.earlier.len() + keep, &self.newest);
        self.projected.values.fill(0.0);
        let mut projected = self.projected.view_mut();
        values.iter().enumerate().for_each(|(index, &value)| projected[(index, index)] = value);
        projected.submatrix_mut(keep, 0, BLOCK, keep).copy_from(residuals.view().transpose());
    }
}
