//! One Gaussian's covariance, held as a whole matrix or, without correlations, as its variances alone.
//! With hundreds of columns, that difference decides both time and memory.

use crate::models::kernels::dense;
use std::f64::consts::TAU;

/// How a symmetric matrix is laid out in a list of numbers.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    pub dimension: usize,
    /// By rows if so, and otherwise only the diagonal.
    pub correlated: bool,
}

impl Layout {
    pub fn cells(self) -> usize {
        self.dimension * if self.correlated { self.dimension } else { 1 }
    }

    /// The distance from one variance to the next.
    pub fn stride(self) -> usize {
        1 + if self.correlated { self.dimension } else { 0 }
    }

    /// The row and column of a cell.
    pub fn place(self, cell: usize) -> (usize, usize) {
        if self.correlated { (cell / self.dimension, cell % self.dimension) } else { (cell, cell) }
    }

    /// `None` for an entry that is always 0.
    pub fn cell(self, i: usize, j: usize) -> Option<usize> {
        if self.correlated { Some(i * self.dimension + j) } else { (i == j).then_some(i) }
    }

    pub fn of(self, numbers: &[f64]) -> Covariance<'_> {
        Covariance { layout: self, numbers: &numbers[..self.cells()] }
    }
}

/// One Gaussian's covariance matrix.
#[derive(Clone, Copy)]
pub struct Covariance<'a> {
    pub(crate) layout: Layout,
    pub(crate) numbers: &'a [f64],
}

impl Covariance<'_> {
    /// The entry in row `i` and column `j`.
    pub fn get(self, i: usize, j: usize) -> f64 {
        self.layout.cell(i, j).map_or(0.0, |cell| self.numbers[cell])
    }

    /// The whole matrix, by rows.
    pub fn matrix(self) -> Vec<f64> {
        let columns = 0..self.layout.dimension;
        columns.clone().flat_map(|i| columns.clone().map(move |j| self.get(i, j))).collect()
    }

    /// `None` unless it is positive definite.
    pub(crate) fn root(self) -> Option<Root> {
        let positive = |variance: &f64| (*variance > 0.0 && variance.is_finite()).then(|| variance.sqrt());
        let lower = match self.layout.correlated {
            true => dense::cholesky(self.numbers, self.layout.dimension),
            false => self.numbers.iter().map(positive).collect(),
        };
        Some(Root { layout: self.layout, lower: lower? })
    }

    /// The root of the covariance of some columns alone.
    pub(crate) fn root_within(self, kept: &[usize]) -> Option<Root> {
        let layout = Layout { dimension: kept.len(), ..self.layout };
        let places = (0..layout.cells()).map(|cell| layout.place(cell));
        layout.of(&places.map(|(i, j)| self.get(kept[i], kept[j])).collect::<Vec<_>>()).root()
    }
}

/// The lower triangular L with L·Lᵀ = Σ.
pub(crate) struct Root {
    layout: Layout,
    pub lower: Vec<f64>,
}

impl Root {
    /// Replaces `vector` with L⁻¹·`vector`.
    pub fn whiten(&self, vector: &mut [f64]) {
        match self.layout.correlated {
            true => dense::solve_lower(&self.lower, vector),
            false => vector.iter_mut().zip(&self.lower).for_each(|(number, spread)| *number /= spread),
        }
    }

    /// Row `i` of L·`noise`, which has the covariance Σ if the noise is standard.
    pub fn colour(&self, noise: &[f64], i: usize) -> f64 {
        match self.layout.correlated {
            true => dense::dot(&self.lower[i * self.layout.dimension..], noise),
            false => self.lower[i] * noise[i],
        }
    }

    /// ½·ln det 2πΣ.
    pub fn normalizer(&self) -> f64 {
        let pivots = self.lower.iter().step_by(self.layout.stride());
        pivots.map(|pivot| pivot.ln()).sum::<f64>() + 0.5 * self.layout.dimension as f64 * TAU.ln()
    }

    /// Σ⁻¹, laid out as Σ is.
    pub fn precision(&self) -> Vec<f64> {
        match self.layout.correlated {
            true => dense::inverse_from(&self.lower, self.layout.dimension),
            false => self.lower.iter().map(|spread| spread.powi(-2)).collect(),
        }
    }
}
