//! Vector exp and ln, accurate to a few units in the last place, and the softmax built on them.

use super::{Tile, vectorized, vectors};
use fearless_simd::prelude::*;
use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

/// exp of less than this, about 1e-150, is taken as 0, which keeps products clear of slow subnormal numbers.
const LEAST_EXPONENT: f64 = -345.0;
/// Adding 1.5·2⁵² rounds to a whole number and leaves it in the low bits.
const ROUNDER: f64 = 6_755_399_441_055_744.0;
/// What `LN_2` lacks of ln 2.
const LN_2_REST: f64 = 2.319_046_813_846_299_6e-17;
const INVERSE_FACTORIALS: [f64; 13] = {
    let (mut terms, mut n) = ([1.0; 13], 1);
    while n < 13 {
        terms[n] = terms[n - 1] / n as f64;
        n += 1;
    }
    terms
};

/// For x ≤ 0: with x = n·ln 2 + r, it is 2ⁿ times Taylor's series in r.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: S::f64s) -> S::f64s {
    let shifted = x.mul_add(LOG2_E, ROUNDER);
    let n = shifted - ROUNDER;
    let r = n.mul_add(-LN_2_REST, n.mul_add(-LN_2, x));
    // Even and odd terms apart, so that the two chains overlap.
    let (square, terms) = (r * r, INVERSE_FACTORIALS);
    let (mut even, mut odd) = (square.mul_add(terms[12], terms[10]), S::f64s::splat(simd, terms[11]));
    for pair in (0..5).rev() {
        even = even.mul_add(square, terms[2 * pair]);
        odd = odd.mul_add(square, terms[2 * pair + 1]);
    }
    let power = S::f64s::from_bits(odd.mul_add(r, even).to_bits() + (shifted.to_bits() << 52));
    x.simd_ge(LEAST_EXPONENT).select(power, S::f64s::splat(simd, 0.0))
}

/// For normal x > 0: with x = 2ⁿ·m and s = (m−1)/(m+1), it is n·ln 2 + 2·(s + s³/3 + s⁵/5 + …).
#[inline(always)]
pub(super) fn ln<S: Simd, V: SimdFloat<S, Element = f64>>(simd: S, x: V) -> V {
    let bits = x.to_bits();
    let biased = (bits + (1f64.to_bits() - FRAC_1_SQRT_2.to_bits())) >> 52;
    let m = V::from_bits(bits - (biased << 52) + 1f64.to_bits());
    let n = V::from_bits(biased + ROUNDER.to_bits()) - (ROUNDER + 1023.0);
    let s = (m - 1.0) / (m + 1.0);
    let (square, mut series) = (s * s, V::splat(simd, 2.0 / 19.0));
    for term in (0..9).rev() {
        series = series.mul_add(square, 2.0 / f64::from(2 * term + 1));
    }
    n.mul_add(LN_2, s * series)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Divisor {
    Largest,
    Sum,
}

/// Turns each group of `size` logarithms into numbers over their divisor, whose logarithm goes to `divisors`.
pub fn exponentiate(logs: &mut [Tile], size: usize, divisor: Divisor, divisors: &mut Vec<Tile>) {
    divisors.resize(logs.len() / size, Tile::default());
    vectorized!(simd => exponentiate_with(simd, logs, size, divisor, divisors));
}

#[inline(always)]
fn exponentiate_with<S: Simd>(simd: S, logs: &mut [Tile], size: usize, divisor: Divisor, out: &mut [Tile]) {
    for (group, out) in logs.chunks_exact_mut(size).zip(out) {
        for pair in 0..vectors::<S>() / 2 {
            let mut largest = [S::f64s::splat(simd, f64::NEG_INFINITY); 2];
            let mut sums = [S::f64s::splat(simd, 0.0); 2];
            for tile in &*group {
                for (half, largest) in largest.iter_mut().enumerate() {
                    *largest = largest.max(tile.load(simd, 2 * pair + half));
                }
            }
            for tile in &mut *group {
                for half in 0..2 {
                    let number = exp(simd, tile.load(simd, 2 * pair + half) - largest[half]);
                    tile.store::<S>(2 * pair + half, number);
                    sums[half] += number;
                }
            }
            for half in 0..2 {
                let vector = 2 * pair + half;
                if divisor == Divisor::Sum {
                    // The sum is below 1 only where every term is 0.
                    let sum = sums[half].max(1.0);
                    let inverse = sum.recip();
                    for tile in &mut *group {
                        tile.store::<S>(vector, tile.load(simd, vector) * inverse);
                    }
                    largest[half] += ln(simd, sum);
                }
                out.store::<S>(vector, largest[half]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn softmax_agrees_with_the_standard_library() {
        for step in 0..2000 {
            let gaps =
                Tile(std::array::from_fn(|lane| -(f64::from(step) + lane as f64 / 16.0).powi(2) / 12e3));
            let (mut logs, mut sums) = ([Tile::default(), gaps, gaps], Vec::new());
            exponentiate(&mut logs, 3, Divisor::Sum, &mut sums);
            for (lane, gap) in gaps.0.into_iter().enumerate() {
                let sum = 1.0 + 2.0 * gap.exp();
                assert!((logs[1].0[lane] * sum / gap.exp() - 1.0).abs() < 3e-14, "exp({gap})");
                assert!((sums[0].0[lane] - sum.ln()).abs() < 1e-15, "ln({sum})");
            }
        }
    }
}
