//! Gaussians prepared for blocks of points: their log densities, and their weighted moments.

use super::{Block, Covariance, Gaussians, Moments};
use crate::error::{Error, Result, counted};
use crate::models::em::{NEGLIGIBLE, Points};
use crate::models::kernels::gaps::{self, Group, LANES};
use crate::models::kernels::moments::{self, Weighted};
use crate::models::kernels::whiten::{self, Axis, Coefficients, Slot};
use crate::models::kernels::{TILE, Tile, dense};
use std::f64::consts::{FRAC_1_SQRT_2, TAU};
use std::ops::Range;
use std::sync::OnceLock;

/// From this many columns up, it pays to pick out the points that have any weight in a component.
const SPARSE_FROM: usize = 12;

pub(crate) struct Densities<'a> {
    points: &'a Points,
    correlated: bool,
    log_weights: Vec<f64>,
    constants: Vec<f64>,
    means: Vec<f64>,
    /// Without correlations.
    axes: Vec<Axis>,
    /// With correlations: each covariance's Cholesky factor, and that factor's inverse as the kernel reads it.
    factors: Vec<Vec<f64>>,
    packed: Vec<Coefficients>,
    /// Made when the first partly missing row is met.
    groups: OnceLock<Vec<Group>>,
}

impl<'a> Densities<'a> {
    /// The components of all the sets in order, each times its weight.
    pub fn new(sets: &[&Gaussians], weights: &[f64], points: &'a Points) -> Result<Self> {
        let d = sets[0].dimension;
        if d != points.dimension() {
            let cause =
                format!("the model has {} and the data has {}", counted(d, "column"), points.dimension());
            return Err(Error::input(cause, "Choose the model's columns with --columns."));
        }
        let log_weights: Vec<f64> = weights.iter().map(|weight| weight.ln()).collect();
        let mut densities = Self {
            points,
            correlated: sets[0].layout().correlated,
            constants: log_weights.clone(),
            log_weights,
            means: sets.iter().flat_map(|set| &set.means).copied().collect(),
            axes: Vec::new(),
            factors: Vec::new(),
            packed: Vec::new(),
            groups: OnceLock::new(),
        };
        let components = sets.iter().flat_map(|set| set.each());
        for (component, (mean, covariance)) in components.enumerate() {
            densities.constants[component] -= densities.push(mean, covariance).ok_or_else(|| {
                let cause = format!("the covariance of Gaussian {} is not positive definite", component + 1);
                Error::input(
                    cause,
                    "Use variances above 0, or rescale columns that are extremely large or small.",
                )
            })?;
        }
        Ok(densities)
    }

    /// Returns ½·ln det 2πΣ.
    fn push(&mut self, mean: &[f64], covariance: Covariance) -> Option<f64> {
        let d = mean.len();
        let normalizer = if self.correlated {
            let root = covariance.root()?;
            let mut whitening = dense::invert_lower(&root.lower, d);
            whitening.iter_mut().for_each(|entry| *entry *= FRAC_1_SQRT_2);
            whiten::pack(&whitening, mean, &mut self.packed);
            let normalizer = root.normalizer();
            self.factors.push(root.lower);
            normalizer
        } else {
            self.axes.extend(mean.iter().zip(covariance.numbers).map(|(&mean, variance)| Axis {
                mean,
                factor: -0.5 / variance,
                normalizer: 0.5 * (TAU * variance).ln(),
            }));
            self.axes[self.axes.len() - d..].iter().map(|axis| axis.normalizer).sum()
        };
        normalizer.is_finite().then_some(normalizer)
    }

    pub fn size(&self) -> usize {
        self.constants.len()
    }

    /// Roughly, the multiplications that one point costs.
    pub fn cost(&self) -> usize {
        let d = self.points.dimension();
        self.size() * (24 + if self.correlated { d * (d + 4) } else { 5 * d })
    }

    /// How many points to take at once.
    pub fn block_length(&self) -> usize {
        let d = self.points.dimension();
        let (numbers, least) = match self.correlated {
            true => (if d >= SPARSE_FROM { 81_920 } else { 6_144 }, 256),
            // Every component reads the block, so with many columns a short one is needed to stay in cache.
            false => (6_144, (24_576 / d).clamp(64, 256)),
        };
        (numbers / (d + self.size())).clamp(least, 1024).next_multiple_of(TILE)
    }

    /// Empty sums about `centres`, or else about the means.
    pub fn no_moments(&self, centres: Option<&[f64]>) -> Moments {
        Moments::about(centres.unwrap_or(&self.means).to_vec(), self.points.dimension(), self.correlated)
    }

    fn groups(&self) -> &[Group] {
        let d = self.points.dimension();
        let group = |first: usize| {
            // Spare lanes repeat the last component.
            let components: [usize; LANES] = std::array::from_fn(|lane| (first + lane).min(self.size() - 1));
            let inverses = components.map(|component| dense::inverse_from(&self.factors[component], d));
            Group {
                means: (0..d)
                    .map(|column| components.map(|component| self.means[component * d + column]))
                    .collect(),
                precision: (0..d * d).map(|cell| std::array::from_fn(|lane| inverses[lane][cell])).collect(),
            }
        };
        self.groups.get_or_init(|| (0..self.size()).step_by(LANES).map(group).collect())
    }

    /// Loads `rows` into the block, and writes ln(weight × density) of each under each component.
    pub fn evaluate(&self, rows: Range<usize>, block: &mut Block, logs: &mut Vec<Tile>) {
        let (d, size) = (self.points.dimension(), self.size());
        logs.resize(rows.len().div_ceil(TILE) * size, Tile::default());
        block.load(self.points, rows);
        let (cells, gapped) = (block.gaps.columns.len(), block.gaps.rows.len());
        let completing = self.correlated && block.has_gaps();
        if completing {
            block.fills.resize(self.groups().len() * cells, [0.0; LANES]);
            block.corrections.resize(self.groups().len() * gapped, [0.0; LANES]);
            let outputs = block.fills.chunks_mut(cells).zip(block.corrections.chunks_mut(gapped));
            for (group, (fills, corrections)) in self.groups().iter().zip(outputs) {
                gaps::complete(group, &block.points, &block.gaps, fills, corrections);
            }
        }
        for (index, &constant) in self.constants.iter().enumerate() {
            let slot = Slot { index, of: size };
            if self.correlated {
                let each = self.packed.len() / size;
                block.fill(index);
                whiten::correlated(
                    &block.points,
                    d,
                    &self.packed[index * each..][..each],
                    constant,
                    logs,
                    slot,
                );
            } else {
                whiten::independent(
                    &block.points,
                    &self.axes[index * d..][..d],
                    block.has_gaps(),
                    constant,
                    logs,
                    slot,
                );
            }
            if completing {
                for (&(row, _), correction) in
                    block.gaps.rows.iter().zip(&block.corrections[index / LANES * gapped..])
                {
                    logs[row / TILE * size + index].0[row % TILE] += correction[index % LANES];
                }
            }
            for &row in &block.blanks {
                logs[row / TILE * size + index].0[row % TILE] = self.log_weights[index];
            }
        }
    }

    /// Adds the block that `evaluate` loaded to the sums. Rows with nothing observed count for nothing.
    pub fn accumulate(&self, block: &mut Block, weights: &mut [Tile], sums: &mut Moments) {
        let (d, size) = (self.points.dimension(), self.size());
        for row in block.blanks.iter().copied().chain(block.length..block.length.next_multiple_of(TILE)) {
            weights[row / TILE * size..][..size].iter_mut().for_each(|tile| tile.0[row % TILE] = 0.0);
        }
        let each = sums.second.len() / size;
        for index in 0..size {
            if self.correlated {
                block.fill(index);
            }
            let (centre, slot) = (&sums.centres[index * d..][..d], Slot { index, of: size });
            let (first, second) =
                (&mut sums.first[index * d..][..d], &mut sums.second[index * each..][..each]);
            let gaps = block.has_gaps();
            let weighted = Weighted { points: &block.points, weights, slot, centre };
            sums.weights[index] += if self.correlated {
                moments::correlated(sparse(weighted, &mut block.chosen), first, second)
            } else {
                let expect = |(axis, centre): (&Axis, &f64)| {
                    [axis.mean - centre, (axis.mean - centre).powi(2) - 0.5 / axis.factor]
                };
                let expected =
                    gaps.then(|| self.axes[index * d..].iter().zip(centre).map(expect).collect::<Vec<_>>());
                moments::independent(weighted, expected.as_deref(), first, second)
            };
        }
        if self.correlated && block.has_gaps() {
            for (index, (group, seconds)) in
                self.groups().iter().zip(sums.second.chunks_mut(LANES * each)).enumerate()
            {
                let mut spread = vec![[0.0; LANES]; each];
                gaps::spread(
                    group,
                    &block.gaps,
                    weights,
                    Slot { index: index * LANES, of: size },
                    &mut spread,
                );
                for (lane, second) in seconds.chunks_mut(each).enumerate() {
                    second.iter_mut().zip(&spread).for_each(|(sum, spread)| *sum += spread[lane]);
                }
            }
        }
    }
}

/// The same sums from fewer points, where most of the weights are negligible.
fn sparse<'a>(all: Weighted<'a>, (points, weights): &'a mut (Vec<Tile>, Vec<Tile>)) -> Weighted<'a> {
    let d = all.centre.len();
    if d < SPARSE_FROM {
        return all;
    }
    let weight = |row: usize| all.weights[row / TILE * all.slot.of + all.slot.index].0[row % TILE];
    let (mut rows, mut count) = (vec![0; all.points.len() / d * TILE], 0);
    for row in 0..rows.len() {
        rows[count] = row;
        count += usize::from(weight(row) > NEGLIGIBLE);
    }
    if count * (d + 16) > rows.len() * d {
        return all;
    }
    weights.clear();
    weights.resize(count.div_ceil(TILE), Tile::default());
    points.clear();
    points.resize(weights.len() * d, Tile::default());
    for (place, &row) in rows[..count].iter().enumerate() {
        weights[place / TILE].0[place % TILE] = weight(row);
        for (to, from) in points[place / TILE * d..][..d].iter_mut().zip(&all.points[row / TILE * d..]) {
            to.0[place % TILE] = from.0[row % TILE];
        }
    }
    Weighted { points, weights, slot: Slot { index: 0, of: 1 }, centre: all.centre }
}
