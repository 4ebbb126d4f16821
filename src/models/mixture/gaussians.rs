//! A set of Gaussians that share a covariance structure: a mixture's components, or an HMM's emissions.

use super::{Covariance, Layout};
use crate::error::{Error, Result};
use crate::limits;
use crate::models::em::{Entry, Part};
use crate::models::kernels::dense;

const RESTRUCTURE: &str = "Change the matrix, or set the covariance to full.";

/// Which covariances are free.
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

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|structure| structure.name().eq_ignore_ascii_case(name))
    }

    pub(crate) fn has_correlations(self) -> bool {
        matches!(self, Self::Full | Self::Tied)
    }

    pub(crate) fn layout(self, dimension: usize) -> Layout {
        Layout { dimension, correlated: self.has_correlations() && dimension > 1 }
    }
}

/// K Gaussians over the same D columns.
#[derive(Clone, Debug, PartialEq)]
pub struct Gaussians {
    pub structure: Structure,
    pub dimension: usize,
    /// K × D, by rows.
    pub means: Vec<f64>,
    /// K × D × D if the structure has correlations, and otherwise the K × D variances.
    pub covariances: Vec<f64>,
}

impl Gaussians {
    pub fn size(&self) -> usize {
        self.means.len() / self.dimension.max(1)
    }

    pub fn mean(&self, component: usize) -> &[f64] {
        &self.means[component * self.dimension..][..self.dimension]
    }

    pub fn covariance(&self, component: usize) -> Covariance<'_> {
        self.layout().of(&self.covariances[component * self.layout().cells()..])
    }

    pub(crate) fn covariance_mut(&mut self, component: usize) -> &mut [f64] {
        let cells = self.layout().cells();
        &mut self.covariances[component * cells..][..cells]
    }

    /// The same matrices under another structure, if that has room for their correlations.
    pub fn restructured(&self, structure: Structure) -> Result<Self> {
        let (old, new) = (self.layout(), structure.layout(self.dimension));
        let mut covariances = Vec::with_capacity(self.size() * new.cells());
        for component in 0..self.size() {
            let matrix = self.covariance(component);
            let is_lost = |(i, j)| new.cell(i, j).is_none() && differs(matrix, (i, j), 0.0);
            if (0..old.cells()).map(|cell| old.place(cell)).any(is_lost) {
                let cause =
                    format!("the covariance of Gaussian {} is not {}", component + 1, structure.name());
                return Err(Error::input(cause, RESTRUCTURE));
            }
            covariances.extend((0..new.cells()).map(|cell| new.place(cell)).map(|(i, j)| matrix.get(i, j)));
        }
        Ok(Self { structure, dimension: self.dimension, means: self.means.clone(), covariances })
    }

    /// ln N(point; μ, Σ), over the columns that are not NaN.
    pub fn log_density(&self, component: usize, point: &[f64]) -> f64 {
        let seen: Vec<usize> = (0..self.dimension).filter(|&column| !point[column].is_nan()).collect();
        let mut whitened: Vec<f64> =
            seen.iter().map(|&column| point[column] - self.mean(component)[column]).collect();
        let Some(root) = self.covariance(component).root_within(&seen) else { return f64::NEG_INFINITY };
        root.whiten(&mut whitened);
        -0.5 * dense::dot(&whitened, &whitened) - root.normalizer()
    }

    /// Each one's mean and covariance.
    pub(crate) fn each(&self) -> impl Iterator<Item = (&[f64], Covariance<'_>)> {
        (0..self.size()).map(|component| (self.mean(component), self.covariance(component)))
    }

    pub(crate) fn layout(&self) -> Layout {
        self.structure.layout(self.dimension)
    }

    pub(crate) fn shape(&self, part: Part) -> (usize, usize) {
        match part {
            Part::Means => (self.size(), self.dimension),
            Part::Covariances => (self.means.len(), self.dimension),
            _ => (0, 0),
        }
    }

    pub(crate) fn get(&self, Entry { part, row, column }: Entry) -> f64 {
        match part {
            Part::Means => self.means[row * self.dimension + column],
            _ => self.covariance(row / self.dimension).get(row % self.dimension, column),
        }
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
        let (layout, is_spherical) = (self.layout(), self.structure == Structure::Spherical);
        let Some((cell, mirror)) = layout.cell(i, j).zip(layout.cell(j, i)) else { return };
        for matrix in self.covariances.chunks_mut(layout.cells()).take(matrices.end).skip(matrices.start) {
            (matrix[cell], matrix[mirror]) = (value, value);
            if is_spherical {
                matrix.fill(value);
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
        if d > 0
            && named
            && self.means.len() == size * d
            && self.covariances.len() == size * self.layout().cells()
        {
            return Ok(());
        }
        let remedy =
            "Give each Gaussian a mean for every column, and a square covariance matrix of that size.";
        Err(Error::input("the means, covariances and columns differ in size", remedy))
    }

    pub(crate) fn check_covariances(&self, name: impl Fn(usize) -> String) -> Result<()> {
        let places = (0..self.layout().cells()).map(|cell| self.layout().place(cell));
        for component in 0..self.size() {
            let matrix = self.covariance(component);
            let fault = |what: &str, remedy: &str| {
                Err(Error::input(format!("the covariance of {} is not {what}", name(component)), remedy))
            };
            if places.clone().any(|(i, j)| differs(matrix, (i, j), matrix.get(j, i))) {
                return fault("symmetric", "Make each entry equal to its mirror image.");
            }
            let structured = |(i, j)| match self.structure {
                Structure::Tied => self.covariance(0).get(i, j),
                Structure::Spherical => matrix.get(0, 0),
                Structure::Full | Structure::Diagonal => matrix.get(i, j),
            };
            if places.clone().any(|place| differs(matrix, place, structured(place))) {
                return fault(self.structure.name(), RESTRUCTURE);
            }
            if matrix.numbers.iter().any(|number| !number.is_finite()) || matrix.root().is_none() {
                return fault(
                    "positive definite",
                    "Use variances above 0 and correlations between -1 and 1.",
                );
            }
        }
        Ok(())
    }
}

/// Whether an entry differs from `wanted` by more than rounding, at the scale of its two variances.
fn differs(matrix: Covariance, (i, j): (usize, usize), wanted: f64) -> bool {
    (matrix.get(i, j) - wanted).abs() > 1e-9 * matrix.get(i, i).abs().sqrt() * matrix.get(j, j).abs().sqrt()
}

pub(crate) fn column_name(columns: &[String], column: usize) -> String {
    columns.get(column).cloned().unwrap_or_else(|| format!("x{}", column + 1))
}
