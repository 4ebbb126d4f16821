//! Vector code, apart from the algorithms that call it. The instruction set is chosen at run time.

pub mod dense;
pub mod gaps;
pub mod math;
pub mod moments;
pub mod parallel;
pub mod rows;
pub mod sweep;
pub mod whiten;

use fearless_simd::prelude::*;

/// Runs an `#[inline(always)]` kernel with the best instructions of this machine.
macro_rules! vectorized {
    ($simd:ident => $kernel:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $kernel)
    };
}
use vectorized;

/// Numbers that start on a cache line.
pub type Aligned = aligned_vec::AVec<f64, aligned_vec::ConstAlign<64>>;

pub fn aligned(value: f64, length: usize) -> Aligned {
    Aligned::from_iter(64, std::iter::repeat_n(value, length))
}

pub const TILE: usize = 16;

/// One number for each of sixteen points. A block of points is stored tile after tile, and within a tile
/// column after column (or component after component), so that vector lanes run across points.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Tile(pub [f64; TILE]);

impl Tile {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, vector: usize) -> S::f64s {
        S::f64s::from_slice(simd, &self.0[vector * S::f64s::LEN..][..S::f64s::LEN])
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, vector: usize, value: S::f64s) {
        value.store_slice(&mut self.0[vector * S::f64s::LEN..][..S::f64s::LEN]);
    }
}

/// How many vectors make a tile.
#[inline(always)]
const fn vectors<S: Simd>() -> usize {
    TILE / S::f64s::LEN
}
