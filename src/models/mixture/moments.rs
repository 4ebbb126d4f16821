//! The sums from which Gaussians are re-estimated, each taken about a centre near its mean to keep their precision.

use crate::models::em::NEGLIGIBLE;
use crate::models::kernels::parallel::add;

#[derive(Clone, Debug, Default)]
pub(crate) struct Moments {
    pub dimension: usize,
    pub centres: Vec<f64>,
    /// Σ r, for each component.
    pub weights: Vec<f64>,
    /// Σ r·(x − c).
    pub(super) first: Vec<f64>,
    /// Σ r·(x − c)(x − c)ᵀ: a lower triangle in a square, or only the diagonal.
    pub(super) second: Vec<f64>,
}

impl Moments {
    pub(super) fn about(centres: Vec<f64>, dimension: usize, correlated: bool) -> Self {
        let length = centres.len();
        let second = vec![0.0; if correlated { length * dimension } else { length }];
        Self { dimension, centres, weights: vec![0.0; length / dimension], first: vec![0.0; length], second }
    }

    pub fn merged(mut self, other: Self) -> Self {
        add(&mut self.weights, &other.weights);
        add(&mut self.first, &other.first);
        add(&mut self.second, &other.second);
        self
    }

    pub fn is_visited(&self, component: usize) -> bool {
        self.weights[component] > NEGLIGIBLE
    }

    /// Σ r·x / Σ r, or the centre if nothing visits the component.
    pub fn mean(&self, component: usize, column: usize) -> f64 {
        let at = component * self.dimension + column;
        self.centres[at]
            + if self.is_visited(component) { self.first[at] / self.weights[component] } else { 0.0 }
    }

    /// Σ r·(x_i − μ_i)(x_j − μ_j).
    pub fn scatter(&self, component: usize, mean: impl Fn(usize) -> f64, i: usize, j: usize) -> f64 {
        let (d, at) = (self.dimension, component * self.dimension);
        let (i, j) = (i.max(j), i.min(j));
        let product = match self.second.len() > self.first.len() {
            true => self.second[(at + i) * d + j],
            false if i == j => self.second[at + i],
            false => return 0.0,
        };
        let (shift_i, shift_j) = (mean(i) - self.centres[at + i], mean(j) - self.centres[at + j]);
        product
            - shift_i * self.first[at + j]
            - shift_j * (self.first[at + i] - shift_i * self.weights[component])
    }

    /// The means, if one is so far from its centre that cancellation has spoilt its variance.
    pub fn better_centres(&self) -> Option<Vec<f64>> {
        let d = self.dimension;
        let spoilt = |at: usize| {
            let (component, column) = (at / d, at % d);
            let square = self.second[if self.second.len() > self.first.len() { at * d + column } else { at }];
            let shift = self.mean(component, column) - self.centres[at];
            shift * self.first[at] > square * (1.0 - 1e-6)
        };
        let cells = 0..self.centres.len();
        cells.clone().any(spoilt).then(|| cells.map(|at| self.mean(at / d, at % d)).collect())
    }
}
