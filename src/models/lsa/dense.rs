//! Dense matrices, and the only two of faer's routines that are used. Both run on one thread, so
//! that callers split the work in a way that does not depend on the number of threads.

use crate::error::{Error, Result};
use faer::{Accum, MatMut, MatRef, Par, Side};

/// A matrix stored by rows.
#[derive(Clone, Debug)]
pub struct Dense {
    pub rows: usize,
    pub width: usize,
    pub values: Vec<f64>,
}

impl Dense {
    pub(crate) fn zeros(rows: usize, width: usize) -> Self {
        Self { rows, width, values: vec![0.0; rows * width] }
    }

    pub(super) fn from_fn(rows: usize, width: usize, value: impl Fn(usize, usize) -> f64) -> Self {
        let mut values = Vec::with_capacity(rows * width);
        (0..rows).for_each(|row| values.extend((0..width).map(|column| value(row, column))));
        Self { rows, width, values }
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width..][..self.width]
    }

    pub fn get(&self, row: usize, column: usize) -> f64 {
        self.row(row)[column]
    }

    pub(super) fn view(&self) -> MatRef<'_, f64> {
        MatRef::from_row_major_slice(&self.values, self.rows, self.width)
    }

    pub(super) fn view_mut(&mut self) -> MatMut<'_, f64> {
        MatMut::from_row_major_slice_mut(&mut self.values, self.rows, self.width)
    }
}

/// out += scale · left · right.
#[inline(never)]
pub fn add_product(out: MatMut<f64>, scale: f64, left: MatRef<f64>, right: MatRef<f64>) {
    faer::linalg::matmul::matmul(out, Accum::Add, left, right, scale, Par::Seq);
}

pub fn product(left: MatRef<f64>, right: MatRef<f64>) -> Dense {
    let mut out = Dense::zeros(left.nrows(), right.ncols());
    add_product(out.view_mut(), 1.0, left, right);
    out
}

/// Eigenvalues from the largest down, each with its vector in a column.
pub struct Eigen {
    pub values: Vec<f64>,
    pub vectors: Dense,
}

/// The first `wanted` eigenpairs of a symmetric matrix, of which only the lower triangle is read.
pub fn eigen(matrix: MatRef<f64>, wanted: usize) -> Result<Eigen> {
    let size = matrix.nrows();
    let rising = matrix.self_adjoint_eigen(Side::Lower).map_err(|_| unconverged())?;
    Ok(Eigen {
        values: (0..wanted).map(|index| rising.S()[size - 1 - index]).collect(),
        vectors: Dense::from_fn(size, wanted, |row, column| rising.U()[(row, size - 1 - column)]),
    })
}

pub fn unconverged() -> Error {
    Error::input("the decomposition did not converge", "Try another --seed or --rank.")
}
