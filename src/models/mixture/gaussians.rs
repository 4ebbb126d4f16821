//! A set of Gaussians that share a covariance structure: a mixture's components, or an HMM's emissions.

use crate::error::{Error, Result};
use crate::limits;
use crate::models::em::{Entry, Part};
use crate::models::kernels::dense;
use std::f64::consts::TAU;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Structure {
    #[default]
    Full,
    /// One full matrix for all.
    Tied,
    Diagonal,
    /// One variance for every column.
    Spherical,
}

impl Structure {
    pub const ALL: [Self; 4] = [Self::Full, Self::Tied, Self::Diagonal, Self::Spherical];

    pub fn name(self) -> &'static str {
        ["full", "tied", "diagonal", "spherical"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|structure| structure.name().eq_ignore_ascii_case(name))
    }

    pub fn has_correlations(self) -> bool {
        matches!(self, Self::Full | Self::Tied)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gaussians {
    pub structure: Structure,
    pub dimension: usize,
    /// K × D, by rows.
    pub means: Vec<f64>,
    /// K × D × D: whole matrices, whatever the structure.
    pub covariances: Vec<f64>,
}

impl Gaussians {
    pub fn size(&self) -> usize {
        self.means.len() / self.dimension.max(1)
    }

    pub fn mean(&self, component: usize) -> &[f64] {
        &self.means[component * self.dimension..][..self.dimension]
    }

    pub fn covariance(&self, component: usize) -> &[f64] {
        let cells = self.dimension * self.dimension;
        &self.covariances[component * cells..][..cells]
    }

    /// ln N(point; μ, Σ), over the columns that are not NaN.
    pub fn log_density(&self, component: usize, point: &[f64]) -> f64 {
        let seen: Vec<usize> = (0..self.dimension).filter(|&column| !point[column].is_nan()).collect();
        let mut whitened: Vec<f64> =
            seen.iter().map(|&column| point[column] - self.mean(component)[column]).collect();
        let covariance = dense::submatrix(self.covariance(component), self.dimension, &seen);
        let Some(lower) = dense::cholesky(&covariance, seen.len()) else { return f64::NEG_INFINITY };
        dense::solve_lower(&lower, &mut whitened);
        let normalizer = dense::half_log_determinant(&lower, seen.len()) + 0.5 * seen.len() as f64 * TAU.ln();
        -0.5 * dense::dot(&whitened, &whitened) - normalizer
    }

    /// Whether anything off the diagonal may be other than 0.
    pub(crate) fn is_correlated(&self) -> bool {
        self.structure.has_correlations() && self.dimension > 1
    }

    pub(crate) fn shape(&self, part: Part) -> (usize, usize) {
        match part {
            Part::Means => (self.size(), self.dimension),
            Part::Covariances => (self.means.len(), self.dimension),
            _ => (0, 0),
        }
    }

    pub(crate) fn get(&self, Entry { part, row, column }: Entry) -> f64 {
        (if part == Part::Means { &self.means } else { &self.covariances })[row * self.dimension + column]
    }

    pub(crate) fn set(&mut self, Entry { part, row, column }: Entry, value: f64) {
        let d = self.dimension;
        if part == Part::Means {
            self.means[row * d + column] = value;
            return;
        }
        let (component, i, j) = (row / d, row % d, column);
        let matrices =
            if self.structure == Structure::Tied { 0..self.size() } else { component..component + 1 };
        for matrix in self.covariances[matrices.start * d * d..matrices.end * d * d].chunks_mut(d * d) {
            match self.structure {
                Structure::Diagonal | Structure::Spherical if i != j => {}
                Structure::Spherical => {
                    matrix.iter_mut().step_by(d + 1).for_each(|variance| *variance = value)
                }
                _ => (matrix[i * d + j], matrix[j * d + i]) = (value, value),
            }
        }
    }

    /// Names a row of means or covariances, given the names of the components and of the data's columns.
    pub(crate) fn row_name(
        &self,
        part: Part,
        row: usize,
        name: impl Fn(usize) -> String,
        columns: &[String],
    ) -> String {
        match part {
            Part::Covariances if self.dimension > 1 => {
                format!("{} {}", name(row / self.dimension), column_name(columns, row % self.dimension))
            }
            _ => name(row),
        }
    }

    pub(crate) fn check_shape(&self, size: usize, columns: &[String]) -> Result<()> {
        let d = self.dimension;
        limits::COLUMNS.check(d)?;
        let named = columns.is_empty() || columns.len() == d;
        if d > 0 && named && self.means.len() == size * d && self.covariances.len() == size * d * d {
            return Ok(());
        }
        let remedy =
            "Give each Gaussian a mean for every column, and a square covariance matrix of that size.";
        Err(Error::input("the means, covariances and columns differ in size", remedy))
    }

    pub(crate) fn check_covariances(&self, name: impl Fn(usize) -> String) -> Result<()> {
        let d = self.dimension;
        for component in 0..self.size() {
            let matrix = self.covariance(component);
            let fault = |what: &str, remedy: &str| {
                Err(Error::input(format!("the covariance of {} is not {what}", name(component)), remedy))
            };
            let differs = |cell: usize, wanted: f64| {
                let scale = matrix[cell / d * (d + 1)].abs().sqrt() * matrix[cell % d * (d + 1)].abs().sqrt();
                (matrix[cell] - wanted).abs() > 1e-9 * scale
            };
            if (0..d * d).any(|cell| differs(cell, matrix[cell % d * d + cell / d])) {
                return fault("symmetric", "Make each entry equal to its mirror image.");
            }
            let structured = |cell: usize| match self.structure {
                Structure::Tied => self.covariances[cell],
                Structure::Diagonal | Structure::Spherical if cell / d != cell % d => 0.0,
                Structure::Spherical => matrix[0],
                Structure::Full | Structure::Diagonal => matrix[cell],
            };
            if (0..d * d).any(|cell| differs(cell, structured(cell))) {
                return fault(self.structure.name(), "Change the matrix, or set the covariance to full.");
            }
            if dense::cholesky(matrix, d).is_none() {
                return fault(
                    "positive definite",
                    "Use variances above 0 and correlations between -1 and 1.",
                );
            }
        }
        Ok(())
    }
}

pub(crate) fn column_name(columns: &[String], column: usize) -> String {
    columns.get(column).cloned().unwrap_or_else(|| format!("x{}", column + 1))
}
