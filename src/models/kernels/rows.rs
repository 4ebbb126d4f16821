//! Work on tables with a padded row for each time step: γ, the sums of ξ and γ, and turning tiles into rows.

use super::sweep::quad;
use super::{TILE, Tile, vectorized, vectors};
use fearless_simd::{f64x4, prelude::*};

/// Calls a kernel with the narrow widths as constants, so that its loops unroll.
macro_rules! by_width {
    ($kernel:ident($width:expr, $($argument:expr),*)) => {
        vectorized!(simd => match $width {
            4 => $kernel(simd, 4, $($argument),*),
            8 => $kernel(simd, 8, $($argument),*),
            16 => $kernel(simd, 16, $($argument),*),
            width => $kernel(simd, width, $($argument),*),
        })
    };
}

/// With Z = Σ α·β in each row, turns α into α/Z and β into γ = α·β/Z. Returns the least Z.
pub fn smooth(width: usize, alpha: &mut [f64], beta: &mut [f64]) -> f64 {
    by_width!(smooth_with(width, alpha, beta))
}

#[inline(always)]
fn smooth_with<S: Simd>(simd: S, width: usize, alpha: &mut [f64], beta: &mut [f64]) -> f64 {
    let mut least = f64::INFINITY;
    for (alpha, beta) in alpha.chunks_exact_mut(width).zip(beta.chunks_exact_mut(width)) {
        let mut products = quad(simd, alpha, 0) * quad(simd, beta, 0);
        for at in 1..width / 4 {
            products = quad(simd, alpha, at).mul_add(quad(simd, beta, at), products);
        }
        let total = products.reduce_sum();
        least = if total < least { total } else { least };
        let inverse = total.recip();
        for at in 0..width / 4 {
            let share = quad(simd, alpha, at) * inverse;
            share.store_slice(&mut alpha[4 * at..][..4]);
            (share * quad(simd, beta, at)).store_slice(&mut beta[4 * at..][..4]);
        }
    }
    least
}

/// Adds leftᵀ·right to the first `states` rows of `sums`, which is `width` × `width`.
pub fn add_product(width: usize, states: usize, left: &[f64], right: &[f64], sums: &mut [f64]) {
    vectorized!(simd => match width {
        4 => add_product_with::<_, 1>(simd, 4, states, left, right, sums),
        8 => add_product_with::<_, 2>(simd, 8, states, left, right, sums),
        _ => add_product_with::<_, 2>(simd, width, states, left, right, sums),
    });
}

/// The result is made in blocks of four rows by N vectors.
#[inline(always)]
fn add_product_with<S: Simd, const N: usize>(
    simd: S,
    width: usize,
    states: usize,
    left: &[f64],
    right: &[f64],
    sums: &mut [f64],
) {
    // So many rows of both stay in the nearest cache while every block of the result reads them.
    let stretch = (1536 / width).max(24) * width;
    for (left, right) in left.chunks(stretch).zip(right.chunks(stretch)) {
        for i in (0..states).step_by(4) {
            for j in (0..states).step_by(8) {
                let mut block = [[f64x4::splat(simd, 0.0); N]; 4];
                for (left, right) in left.chunks_exact(width).zip(right.chunks_exact(width)) {
                    let (left, right) = (&left[i..][..4], &right[j..][..4 * N]);
                    for (row, block) in block.iter_mut().enumerate() {
                        for (at, sum) in block.iter_mut().enumerate() {
                            *sum = quad(simd, right, at).mul_add(left[row], *sum);
                        }
                    }
                }
                for (row, block) in block.iter().enumerate() {
                    for (at, &sum) in block.iter().enumerate() {
                        let sums = &mut sums[(i + row) * width + j + 4 * at..][..4];
                        (quad(simd, sums, 0) + sum).store_slice(sums);
                    }
                }
            }
        }
    }
}

/// Adds each row to the row of `sums` that its id names. Any id past the table means its last row.
pub fn add_by_id(width: usize, rows: &[f64], ids: &[u32], sums: &mut [f64]) {
    by_width!(add_by_id_with(width, rows, ids, sums));
}

#[inline(always)]
fn add_by_id_with<S: Simd>(simd: S, width: usize, rows: &[f64], ids: &[u32], sums: &mut [f64]) {
    let last = sums.len() - width;
    for (row, &id) in rows.chunks_exact(width).zip(ids) {
        let sums = &mut sums[(id as usize * width).min(last)..][..width];
        for at in 0..width / 4 {
            (quad(simd, sums, at) + quad(simd, row, at)).store_slice(&mut sums[4 * at..][..4]);
        }
    }
}

#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [f64x4<S>; 4]) -> [f64x4<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}

/// Copies a range of each column into tiles, padded with 0, and says whether a cell may be missing.
pub fn gather(columns: &[Vec<f64>], range: std::ops::Range<usize>, tiles: &mut [Tile]) -> bool {
    vectorized!(simd => gather_with(simd, columns, range, tiles))
}

#[inline(always)]
fn gather_with<S: Simd>(
    simd: S,
    columns: &[Vec<f64>],
    range: std::ops::Range<usize>,
    tiles: &mut [Tile],
) -> bool {
    let mut sum = S::f64s::splat(simd, 0.0);
    // Few enough columns at a time for the processor to fetch each ahead.
    for (group, sources) in columns.chunks(8).enumerate() {
        for (tiles, first) in tiles.chunks_exact_mut(columns.len()).zip(range.clone().step_by(TILE)) {
            for (tile, column) in tiles[8 * group..].iter_mut().zip(sources) {
                let cells = &column[first..range.end];
                if let Some(whole) = cells.first_chunk() {
                    tile.0 = *whole;
                } else {
                    tile.0[cells.len()..].fill(0.0);
                    tile.0[..cells.len()].copy_from_slice(cells);
                }
                for pair in 0..vectors::<S>() / 2 {
                    sum += tile.load(simd, 2 * pair) + tile.load(simd, 2 * pair + 1);
                }
            }
        }
    }
    sum.reduce_sum().is_nan()
}

/// Writes a row for every point of the tiles, with `padding` after its `states` numbers.
pub fn from_tiles(width: usize, tiles: &[Tile], states: usize, padding: f64, rows: &mut [f64]) {
    vectorized!(simd => {
        let padding = Tile([padding; TILE]);
        for (tiles, rows) in tiles.chunks_exact(states).zip(rows.chunks_exact_mut(TILE * width)) {
            for state in (0..width).step_by(4) {
                let [a, b, c, d] = [0, 1, 2, 3].map(|next| &tiles.get(state + next).unwrap_or(&padding).0);
                for at in 0..TILE / 4 {
                    let turned = transpose([quad(simd, a, at), quad(simd, b, at), quad(simd, c, at), quad(simd, d, at)]);
                    for (point, row) in turned.iter().enumerate() {
                        row.store_slice(&mut rows[(4 * at + point) * width + state..][..4]);
                    }
                }
            }
        }
    });
}

/// The reverse of `from_tiles`.
pub fn to_tiles(width: usize, rows: &[f64], states: usize, tiles: &mut [Tile]) {
    vectorized!(simd => {
        for (tiles, rows) in tiles.chunks_exact_mut(states).zip(rows.chunks_exact(TILE * width)) {
            for (group, tiles) in tiles.chunks_mut(4).enumerate() {
                for at in 0..TILE / 4 {
                    let mut four = [f64x4::splat(simd, 0.0); 4];
                    for (point, row) in four.iter_mut().enumerate() {
                        *row = quad(simd, rows, (4 * at + point) * width / 4 + group);
                    }
                    for (state, column) in transpose(four).iter().enumerate() {
                        if let Some(tile) = tiles.get_mut(state) {
                            column.store_slice(&mut tile.0[4 * at..][..4]);
                        }
                    }
                }
            }
        }
    });
}
