//! Weighted sums over a block of points: Σ r, Σ r·(x − c) and Σ r·(x − c)(x − c)ᵀ about a centre c.

use super::whiten::{Slot, odd_rows};
use super::{Tile, vectorized, vectors};
use fearless_simd::prelude::*;

/// A block of points, their weights in one component, and that component's centre.
#[derive(Clone, Copy)]
pub struct Weighted<'a> {
    pub points: &'a [Tile],
    pub weights: &'a [Tile],
    pub slot: Slot,
    pub centre: &'a [f64],
}

impl<'a> Weighted<'a> {
    #[inline(always)]
    fn tiles(self) -> impl Iterator<Item = (&'a [Tile], &'a [Tile])> {
        self.points.chunks_exact(self.centre.len()).zip(self.weights.chunks_exact(self.slot.of))
    }
}

/// Adds to `first` and to the lower triangle of `second`, and returns Σ r.
pub fn correlated(block: Weighted, first: &mut [f64], second: &mut [f64]) -> f64 {
    let d = block.centre.len();
    let odd = odd_rows(d);
    vectorized!(simd => {
        for row in (odd..d).step_by(4) {
            triangle::<_, 4>(simd, block, row, first, second);
            for column in (odd..row).step_by(4) {
                rectangle::<_, 4>(simd, block, row, column, second);
            }
        }
        match odd {
            1 => left_edge::<_, 1>(simd, block, first, second),
            2 => left_edge::<_, 2>(simd, block, first, second),
            3 => left_edge::<_, 3>(simd, block, first, second),
            _ => left_edge::<_, 4>(simd, block, first, second),
        }
    })
}

#[inline(always)]
fn left_edge<S: Simd, const R: usize>(
    simd: S,
    block: Weighted,
    first: &mut [f64],
    second: &mut [f64],
) -> f64 {
    for row in (R..block.centre.len()).step_by(4) {
        rectangle::<S, R>(simd, block, row, 0, second);
    }
    triangle::<S, R>(simd, block, 0, first, second)
}

#[inline(always)]
fn triangle<S: Simd, const R: usize>(
    simd: S,
    block: Weighted,
    at: usize,
    first: &mut [f64],
    second: &mut [f64],
) -> f64 {
    let zero = S::f64s::splat(simd, 0.0);
    let (mut total, mut sums, mut products) = (zero, [zero; R], [[zero; R]; R]);
    let centre = &block.centre[at..][..R];
    for (columns, weights) in block.tiles() {
        let columns = &columns[at..][..R];
        for vector in 0..vectors::<S>() {
            let weight = weights[block.slot.index].load(simd, vector);
            let mut centred = [zero; R];
            total += weight;
            for i in 0..R {
                centred[i] = columns[i].load(simd, vector) - centre[i];
                let weighted = weight * centred[i];
                sums[i] += weighted;
                for j in 0..i + 1 {
                    products[i][j] = weighted.mul_add(centred[j], products[i][j]);
                }
            }
        }
    }
    for i in 0..R {
        first[at + i] += sums[i].reduce_sum();
        for j in 0..i + 1 {
            second[(at + i) * block.centre.len() + at + j] += products[i][j].reduce_sum();
        }
    }
    total.reduce_sum()
}

/// Four rows by C columns.
#[inline(always)]
fn rectangle<S: Simd, const C: usize>(
    simd: S,
    block: Weighted,
    row: usize,
    column: usize,
    second: &mut [f64],
) {
    let zero = S::f64s::splat(simd, 0.0);
    let mut products = [[zero; C]; 4];
    let (row_centre, column_centre) = (&block.centre[row..][..4], &block.centre[column..][..C]);
    for (columns, weights) in block.tiles() {
        let (rows, columns) = (&columns[row..][..4], &columns[column..][..C]);
        for vector in 0..vectors::<S>() {
            let weight = weights[block.slot.index].load(simd, vector);
            let mut weighted = [zero; C];
            for j in 0..C {
                weighted[j] = (columns[j].load(simd, vector) - column_centre[j]) * weight;
            }
            for i in 0..4 {
                let centred = rows[i].load(simd, vector) - row_centre[i];
                for j in 0..C {
                    products[i][j] = centred.mul_add(weighted[j], products[i][j]);
                }
            }
        }
    }
    for (i, products) in products.iter().enumerate() {
        let sums = &mut second[(row + i) * block.centre.len() + column..][..C];
        for j in 0..C {
            sums[j] += products[j].reduce_sum();
        }
    }
}

/// Adds to `first` and to the diagonal `second`, and returns Σ r. Given `expected`, a missing cell counts as
/// that column's expected x − c and (x − c)².
pub fn independent(
    block: Weighted,
    expected: Option<&[[f64; 2]]>,
    first: &mut [f64],
    second: &mut [f64],
) -> f64 {
    let d = block.centre.len();
    vectorized!(simd => {
        let mut total = 0.0;
        let fours = if expected.is_some() { 0 } else { d / 4 * 4 };
        for at in (0..fours).step_by(4) {
            total = diagonal::<_, 4>(simd, block, at, None, first, second);
        }
        for at in fours..d {
            total = match expected {
                Some(expected) => diagonal::<_, 1>(simd, block, at, Some(&expected[at..]), first, second),
                None => diagonal::<_, 1>(simd, block, at, None, first, second),
            };
        }
        total
    })
}

#[inline(always)]
fn diagonal<S: Simd, const R: usize>(
    simd: S,
    block: Weighted,
    at: usize,
    expected: Option<&[[f64; 2]]>,
    first: &mut [f64],
    second: &mut [f64],
) -> f64 {
    let zero = S::f64s::splat(simd, 0.0);
    let (mut total, mut unseen, mut sums, mut squares) = (zero, [zero; R], [zero; R], [zero; R]);
    let centre = &block.centre[at..][..R];
    for (columns, weights) in block.tiles() {
        let columns = &columns[at..][..R];
        for vector in 0..vectors::<S>() {
            let weight = weights[block.slot.index].load(simd, vector);
            total += weight;
            for i in 0..R {
                let mut centred = columns[i].load(simd, vector) - centre[i];
                if expected.is_some() {
                    unseen[i] += centred.is_nan().select(weight, zero);
                    centred = centred.is_nan().select(zero, centred);
                }
                let weighted = weight * centred;
                sums[i] += weighted;
                squares[i] = weighted.mul_add(centred, squares[i]);
            }
        }
    }
    for i in 0..R {
        first[at + i] += sums[i].reduce_sum();
        second[at + i] += squares[i].reduce_sum();
        if let Some(expected) = expected {
            first[at + i] += unseen[i].reduce_sum() * expected[i][0];
            second[at + i] += unseen[i].reduce_sum() * expected[i][1];
        }
    }
    total.reduce_sum()
}
