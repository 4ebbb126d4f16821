//! A sparse matrix stored by rows, and its products with dense ones.

use super::Dense;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

/// The number of vectors that are multiplied at once: a row of them fills one cache line.
pub(super) const BLOCK: usize = 8;
/// Rows that one task takes.
const CHUNK: usize = 256;

/// A matrix that holds only its entries other than 0, row by row.
#[derive(Clone, Debug)]
pub struct Sparse {
    width: usize,
    /// Where each row starts, and where the last one ends.
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f64>,
}

impl Sparse {
    /// A matrix with no rows yet.
    pub fn new(width: usize) -> Self {
        Self::with_capacity(width, 0)
    }

    pub(crate) fn with_capacity(width: usize, entries: usize) -> Self {
        let (columns, values) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        Self { width, starts: vec![0], columns, values }
    }

    /// Adds a row from its (column, value) pairs, in rising order of column.
    pub fn push_row(&mut self, entries: impl IntoIterator<Item = (usize, f64)>) {
        for (column, value) in entries {
            self.columns.push(column as u32);
            self.values.push(value);
        }
        self.starts.push(self.values.len());
    }

    pub fn rows(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn entries(&self) -> usize {
        self.values.len()
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone + '_ {
        let range = self.starts[row]..self.starts[row + 1];
        let pairs = self.columns[range.clone()].iter().zip(&self.values[range]);
        pairs.map(|(&column, &value)| (column as usize, value))
    }

    /// The place of a stored cell among all of them, counting row by row.
    pub fn position(&self, row: usize, column: usize) -> Option<usize> {
        let columns = &self.columns[self.starts[row]..self.starts[row + 1]];
        columns.binary_search(&(column as u32)).ok().map(|offset| self.starts[row] + offset)
    }

    /// The row and column of the stored cell at a position.
    pub(crate) fn cell_at(&self, position: usize) -> (usize, usize) {
        (self.starts.partition_point(|&start| start <= position) - 1, self.columns[position] as usize)
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.position(row, column).map_or(0.0, |position| self.values[position])
    }

    pub(super) fn row_length(&self, row: usize) -> f64 {
        self.row(row).map(|(_, value)| value * value).sum::<f64>().sqrt()
    }

    pub(super) fn transposed(&self) -> Self {
        let mut starts = vec![0; self.width + 1];
        self.columns.iter().for_each(|&column| starts[column as usize + 1] += 1);
        (0..self.width).for_each(|column| starts[column + 1] += starts[column]);
        let mut next = starts.clone();
        let (mut columns, mut values) = (vec![0; self.entries()], vec![0.0; self.entries()]);
        for row in 0..self.rows() {
            for (column, value) in self.row(row) {
                (columns[next[column]], values[next[column]]) = (row as u32, value);
                next[column] += 1;
            }
        }
        Self { width: self.rows(), starts, columns, values }
    }

    /// out = self · block, where both hold [`BLOCK`] numbers in each row.
    pub(super) fn times_block(&self, block: &[f64], out: &mut [f64]) {
        let (block, level) = (block.as_chunks::<BLOCK>().0, Level::new());
        out.as_chunks_mut::<BLOCK>().0.par_chunks_mut(CHUNK).enumerate().for_each(|(chunk, out)| {
            dispatch!(level, _ => for (offset, out) in out.iter_mut().enumerate() {
                let mut sum = [0.0; BLOCK];
                for (column, value) in self.row(chunk * CHUNK + offset) {
                    add_scaled(&mut sum, value, &block[column]);
                }
                *out = sum;
            });
        });
    }

    pub(super) fn times(&self, dense: &Dense) -> Dense {
        let (mut out, level) = (Dense::zeros(self.rows(), dense.width), Level::new());
        out.values.par_chunks_mut(CHUNK * dense.width).enumerate().for_each(|(chunk, out)| {
            dispatch!(level, _ => for (offset, out) in out.chunks_mut(dense.width).enumerate() {
                for (column, value) in self.row(chunk * CHUNK + offset) {
                    add_scaled(out, value, dense.row(column));
                }
            });
        });
        out
    }
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut [f64], scale: f64, row: &[f64]) {
    for (sum, x) in sum.iter_mut().zip(row) {
        *sum += scale * x;
    }
}
