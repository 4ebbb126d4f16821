//! Partly missing rows under correlated Gaussians, with vector lanes across eight components.
//!
//! With precision Λ, missing columns m and observed columns o:
//!
//! ```text
//! E[x_m | x_o] = μ_m − Λ_mm⁻¹·Λ_mo·(x_o − μ_o)        Cov[x_m | x_o] = Λ_mm⁻¹
//! ln p(x_o)    = ln p(x_o, E[x_m | x_o]) − ½·ln det(Λ_mm / 2π)
//! ```

use super::math::ln;
use super::whiten::Slot;
use super::{TILE, Tile, vectorized};
use fearless_simd::{f64x8, prelude::*};
use std::f64::consts::TAU;

pub const LANES: usize = 8;
pub type Lanes = [f64; LANES];

/// The rows of a block that lack some cells but not all.
#[derive(Default)]
pub struct Gaps {
    /// Each row, and where its missing cells end in `columns`.
    pub rows: Vec<(usize, usize)>,
    pub columns: Vec<usize>,
}

impl Gaps {
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = (usize, std::ops::Range<usize>)> {
        self.rows.iter().scan(0, |start, &(row, end)| Some((row, std::mem::replace(start, end)..end)))
    }
}

/// Up to eight components side by side.
pub struct Group {
    pub means: Vec<Lanes>,
    /// D × D.
    pub precision: Vec<Lanes>,
}

/// Inverts Λ_mm by Gauss-Jordan elimination, and returns ln det(Λ_mm / 2π) if asked.
#[inline(always)]
fn invert<S: Simd>(
    simd: S,
    group: &Group,
    missing: &[usize],
    inverse: &mut Vec<f64x8<S>>,
    logs: bool,
) -> f64x8<S> {
    let (d, m, zero) = (group.means.len(), missing.len(), f64x8::splat(simd, 0.0));
    if inverse.len() < m * m {
        inverse.resize(m * m, zero);
    }
    for (a, &i) in missing.iter().enumerate() {
        for (b, &j) in missing.iter().enumerate() {
            inverse[a * m + b] = f64x8::load_array_ref(simd, &group.precision[i * d + j]);
        }
    }
    let mut log_determinant = zero;
    for p in 0..m {
        let pivot = inverse[p * m + p].max(f64::MIN_POSITIVE * TAU);
        if logs {
            log_determinant += ln(simd, pivot * TAU.recip());
        }
        let scale = pivot.recip();
        inverse[p * m + p] = zero + 1.0;
        for b in 0..m {
            inverse[p * m + b] *= scale;
        }
        for a in (0..m).filter(|&a| a != p) {
            let factor = -std::mem::replace(&mut inverse[a * m + p], zero);
            for b in 0..m {
                inverse[a * m + b] = factor.mul_add(inverse[p * m + b], inverse[a * m + b]);
            }
        }
    }
    log_determinant
}

/// Writes each missing cell's conditional mean to `fills`, and each row's last term above to `corrections`.
pub fn complete(group: &Group, points: &[Tile], gaps: &Gaps, fills: &mut [Lanes], corrections: &mut [Lanes]) {
    vectorized!(simd => {
        let (d, zero) = (group.means.len(), f64x8::splat(simd, 0.0));
        let (mut inverse, mut centred, mut pulls) = (Vec::new(), vec![zero; d], vec![zero; d]);
        for ((row, cells), correction) in gaps.iter().zip(corrections) {
            let missing = &gaps.columns[cells.clone()];
            for ((centred, column), mean) in centred.iter_mut().zip(&points[row / TILE * d..]).zip(&group.means) {
                *centred = f64x8::splat(simd, column.0[row % TILE]) - f64x8::load_array_ref(simd, mean);
            }
            for &column in missing {
                centred[column] = zero;
            }
            for (pull, &column) in pulls.iter_mut().zip(missing) {
                let mut sum = zero;
                for (centred, precision) in centred.iter().zip(&group.precision[column * d..]) {
                    sum = centred.mul_add(f64x8::load_array_ref(simd, precision), sum);
                }
                *pull = -sum;
            }
            (invert(simd, group, missing, &mut inverse, true) * -0.5).store_array(correction);
            for (a, (fill, &column)) in fills[cells].iter_mut().zip(missing).enumerate() {
                let mut sum = f64x8::load_array_ref(simd, &group.means[column]);
                for (pull, &covariance) in pulls[..missing.len()].iter().zip(&inverse[a * missing.len()..]) {
                    sum = pull.mul_add(covariance, sum);
                }
                sum.store_array(fill);
            }
        }
    });
}

/// Adds Σ r·Cov[x_m | x_o] to the lower triangle of `sums`, which is D × D. `slot` is the group's first component.
pub fn spread(group: &Group, gaps: &Gaps, weights: &[Tile], slot: Slot, sums: &mut [Lanes]) {
    vectorized!(simd => {
        let (d, mut inverse) = (group.means.len(), Vec::new());
        for (row, cells) in gaps.iter() {
            let (missing, weights) = (&gaps.columns[cells], &weights[row / TILE * slot.of..][slot.index..slot.of]);
            let weight = f64x8::from_fn(simd, |lane| weights.get(lane).map_or(0.0, |tile| tile.0[row % TILE]));
            invert(simd, group, missing, &mut inverse, false);
            for (a, &i) in missing.iter().enumerate() {
                for (&j, covariance) in missing[..=a].iter().zip(&inverse[a * missing.len()..]) {
                    let sum = &mut sums[i * d + j];
                    covariance.mul_add(weight, f64x8::load_array_ref(simd, sum)).store_array(sum);
                }
            }
        }
    });
}
