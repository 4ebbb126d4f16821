//! Gaussian log densities of a block of points: a constant less the squared length of W·(x − μ).

use super::{Tile, vectorized, vectors};
use fearless_simd::prelude::*;

/// For one column: its mean, and its coefficients in up to four rows of W.
pub type Coefficients = [f64; 5];

/// Packs a lower triangular W in the order in which `correlated` reads it: the odd rows, then four at a time.
pub fn pack(whitening: &[f64], mean: &[f64], packed: &mut Vec<Coefficients>) {
    let d = mean.len();
    let (mut first, mut end) = (0, odd_rows(d));
    while first < d {
        packed.extend((0..end).map(|column| {
            let mut coefficients = [mean[column], 0.0, 0.0, 0.0, 0.0];
            (first..end).for_each(|row| coefficients[1 + row - first] = whitening[row * d + column]);
            coefficients
        }));
        (first, end) = (end, end + 4);
    }
}

/// The size, from 1 to 4, of the first group when `d` rows go in fours.
pub(super) fn odd_rows(d: usize) -> usize {
    (d - 1) % 4 + 1
}

/// Where one component's numbers stand among the tiles of all.
#[derive(Clone, Copy)]
pub struct Slot {
    pub index: usize,
    pub of: usize,
}

pub fn correlated(
    points: &[Tile],
    d: usize,
    packed: &[Coefficients],
    constant: f64,
    logs: &mut [Tile],
    slot: Slot,
) {
    vectorized!(simd => {
        let (first, mut rest) = packed.split_at(odd_rows(d));
        match first.len() {
            1 => subtract_rows::<_, 1>(simd, points, d, first, Some(constant), logs, slot),
            2 => subtract_rows::<_, 2>(simd, points, d, first, Some(constant), logs, slot),
            3 => subtract_rows::<_, 3>(simd, points, d, first, Some(constant), logs, slot),
            _ => subtract_rows::<_, 4>(simd, points, d, first, Some(constant), logs, slot),
        }
        for end in (first.len() + 4..d + 1).step_by(4) {
            let group;
            (group, rest) = rest.split_at(end);
            subtract_rows::<_, 4>(simd, points, d, group, None, logs, slot);
        }
    });
}

/// Takes the squares of R rows of W·(x − μ) from `constant`, or from what is there already.
#[inline(always)]
fn subtract_rows<S: Simd, const R: usize>(
    simd: S,
    points: &[Tile],
    d: usize,
    group: &[Coefficients],
    constant: Option<f64>,
    logs: &mut [Tile],
    slot: Slot,
) {
    let (dense, triangle) = group.split_at(group.len() - R);
    for (columns, logs) in points.chunks_exact(d).zip(logs.chunks_exact_mut(slot.of)) {
        let (before, last) = (&columns[..dense.len()], &columns[dense.len()..][..R]);
        let log = &mut logs[slot.index];
        for pair in 0..vectors::<S>() / 2 {
            let mut rows = [[S::f64s::splat(simd, 0.0); R]; 2];
            for (column, coefficients) in before.iter().zip(dense) {
                add_column(simd, &mut rows, column, pair, coefficients, 0);
            }
            for column in 0..R {
                add_column(simd, &mut rows, &last[column], pair, &triangle[column], column);
            }
            for (half, rows) in rows.into_iter().enumerate() {
                let mut sum = match constant {
                    Some(constant) => S::f64s::splat(simd, constant),
                    None => log.load(simd, 2 * pair + half),
                };
                for row in rows {
                    sum = (-row).mul_add(row, sum);
                }
                log.store::<S>(2 * pair + half, sum);
            }
        }
    }
}

#[inline(always)]
fn add_column<S: Simd, const R: usize>(
    simd: S,
    rows: &mut [[S::f64s; R]; 2],
    column: &Tile,
    pair: usize,
    coefficients: &Coefficients,
    first_row: usize,
) {
    for (half, rows) in rows.iter_mut().enumerate() {
        let centred = column.load(simd, 2 * pair + half) - coefficients[0];
        for row in first_row..R {
            rows[row] = centred.mul_add(coefficients[1 + row], rows[row]);
        }
    }
}

/// One column of a Gaussian with no correlations.
#[derive(Clone, Copy)]
pub struct Axis {
    pub mean: f64,
    /// −1 / 2σ².
    pub factor: f64,
    /// ½·ln 2πσ², which a missing cell gives back.
    pub normalizer: f64,
}

pub fn independent(points: &[Tile], axes: &[Axis], gaps: bool, constant: f64, logs: &mut [Tile], slot: Slot) {
    vectorized!(simd => match gaps {
        true => independent_with::<_, true>(simd, points, axes, constant, logs, slot),
        false => independent_with::<_, false>(simd, points, axes, constant, logs, slot),
    });
}

#[inline(always)]
fn independent_with<S: Simd, const GAPS: bool>(
    simd: S,
    points: &[Tile],
    axes: &[Axis],
    constant: f64,
    logs: &mut [Tile],
    slot: Slot,
) {
    for (columns, logs) in points.chunks_exact(axes.len()).zip(logs.chunks_exact_mut(slot.of)) {
        for pair in 0..vectors::<S>() / 2 {
            let mut sums = [S::f64s::splat(simd, constant); 2];
            for (column, axis) in columns.iter().zip(axes) {
                for (half, sum) in sums.iter_mut().enumerate() {
                    let centred = column.load(simd, 2 * pair + half) - axis.mean;
                    let seen = (centred * axis.factor).mul_add(centred, *sum);
                    *sum = if GAPS { centred.is_nan().select(*sum + axis.normalizer, seen) } else { seen };
                }
            }
            logs[slot.index].store::<S>(2 * pair, sums[0]);
            logs[slot.index].store::<S>(2 * pair + 1, sums[1]);
        }
    }
}
