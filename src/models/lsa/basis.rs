//! The tall orthonormal basis of a Krylov space. It is cut into panels of a fixed number of rows,
//! so that threads share the work and every sum is still taken in one order.

use super::dense::{Dense, add_product, product};
use super::sparse::{BLOCK, add_scaled};
use aligned_vec::{AVec, avec};
use faer::{MatMut, MatRef};
use rayon::prelude::*;
use std::ops::Range;

const PANEL: usize = 512;

/// [`BLOCK`] vectors, stored by rows.
pub type Block = AVec<f64>;

pub fn block(rows: usize) -> Block {
    avec![0.0; rows * BLOCK]
}

fn rows_of(part: &[f64]) -> MatRef<'_, f64> {
    MatRef::from_row_major_slice(part, part.len() / BLOCK, BLOCK)
}

fn rows_of_mut(part: &mut [f64]) -> MatMut<'_, f64> {
    let rows = part.len() / BLOCK;
    MatMut::from_row_major_slice_mut(part, rows, BLOCK)
}

fn total(parts: Vec<Dense>) -> Dense {
    let mut sum = Dense::zeros(parts[0].rows, parts[0].width);
    parts.iter().for_each(|part| add_scaled(&mut sum.values, 1.0, &part.values));
    sum
}

/// blockᵀ · block.
pub fn overlaps(block: &[f64]) -> Dense {
    let parts = block.par_chunks(PANEL * BLOCK).map(|part| product(rows_of(part).transpose(), rows_of(part)));
    total(parts.collect())
}

/// block = block · by.
pub fn mix(block: &mut [f64], by: &Dense) {
    block.par_chunks_mut(PANEL * BLOCK).for_each(|part| {
        let mixed = product(rows_of(part), by.view());
        part.copy_from_slice(&mixed.values);
    });
}

/// Each row of a panel is a piece of one basis vector.
pub struct Basis(Vec<Dense>);

impl Basis {
    /// Starts with the columns of `first`, and has room for `more`.
    pub fn new(first: &Dense, more: usize) -> Self {
        let panel = |start: usize| {
            let mut panel = Dense::zeros(first.width + more, PANEL.min(first.rows - start));
            let given = first.view().subrows(start, panel.width).transpose();
            panel.view_mut().subrows_mut(0, first.width).copy_from(given);
            panel
        };
        Self((0..first.rows).step_by(PANEL).map(panel).collect())
    }

    pub fn store(&mut self, at: usize, block: &[f64]) {
        self.0.par_iter_mut().zip(block.par_chunks(PANEL * BLOCK)).for_each(|(panel, part)| {
            panel.view_mut().subrows_mut(at, BLOCK).copy_from(rows_of(part).transpose());
        });
    }

    /// The inner product of each of these vectors with each of the block's.
    pub fn inner(&self, vectors: Range<usize>, block: &[f64]) -> Dense {
        let parts = self.0.par_iter().zip(block.par_chunks(PANEL * BLOCK));
        total(parts.map(|(panel, part)| product(pieces(panel, &vectors), rows_of(part))).collect())
    }

    /// Takes out of a block what lies along these vectors.
    pub fn remove(&self, vectors: Range<usize>, block: &mut [f64]) {
        let along = self.inner(vectors.clone(), block);
        self.0.par_iter().zip(block.par_chunks_mut(PANEL * BLOCK)).for_each(|(panel, part)| {
            add_product(rows_of_mut(part), -1.0, pieces(panel, &vectors).transpose(), along.view());
        });
    }

    /// Replaces the vectors from `first` on by the combinations of them in the columns of `by`.
    pub fn rotate(&mut self, first: usize, by: &Dense) {
        self.0.par_iter_mut().for_each(|panel| {
            let rotated = product(by.view().transpose(), pieces(panel, &(first..first + by.rows)));
            panel.values[first * panel.width..][..rotated.values.len()].copy_from_slice(&rotated.values);
        });
    }

    /// The chosen vectors as the columns of a matrix.
    pub fn into_columns(self, chosen: &[usize]) -> Dense {
        let mut columns = Dense::zeros(self.0.iter().map(|panel| panel.width).sum(), chosen.len());
        columns.values.par_chunks_mut(PANEL * chosen.len()).zip(self.0).for_each(|(part, panel)| {
            for (row, out) in part.chunks_mut(chosen.len()).enumerate() {
                out.iter_mut().zip(chosen).for_each(|(out, &vector)| *out = panel.get(vector, row));
            }
        });
        columns
    }
}

fn pieces<'a>(panel: &'a Dense, vectors: &Range<usize>) -> MatRef<'a, f64> {
    panel.view().subrows(vectors.start, vectors.len())
}
