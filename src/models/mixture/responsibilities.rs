//! The E step of a mixture:
//!
//! ```text
//! r(n, k) = w(k)·N(x_n; μ_k, Σ_k) / p(x_n)        p(x_n) = Σ_k w(k)·N(x_n; μ_k, Σ_k)
//! ```

use super::{Block, Densities, Gmm, Moments};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::models::em::{Observations, wrong_kind};
use crate::models::kernels::math::{Divisor, exponentiate};
use crate::models::kernels::parallel::{reduce, share};
use crate::models::kernels::{TILE, Tile};
use std::cell::Cell;

/// About a tenth of a millisecond of multiplications: less is not worth a task of its own.
const LEAST_TASK: usize = 2_000_000;
const MOST_TASKS: usize = 64;

thread_local! {
    static SCRATCH: Cell<(Block, Vec<Tile>, Vec<Tile>)> = Cell::default();
}

/// What an E step is to give besides the log-likelihood. An empty table is not wanted.
#[derive(Default)]
pub(crate) struct Wanted<'a> {
    pub moments: bool,
    /// Where to take the moments about, if not the means.
    pub centres: Option<&'a [f64]>,
    pub posterior: &'a mut [f64],
    /// A mixture's most responsible components.
    pub labels: &'a mut [u16],
}

impl Gmm {
    pub(crate) fn expect(
        &self,
        data: &Observations,
        wanted: Wanted,
        cancel: &Cancel,
    ) -> Result<(f64, Moments)> {
        let points = data.points().ok_or_else(|| wrong_kind("numbers", data))?;
        let densities = Densities::new(&[&self.components], &self.weights, points)?;
        let (size, length) = (self.size(), densities.block_length());
        let Wanted { moments, centres, mut posterior, mut labels } = wanted;
        let mut blocks: Vec<_> = (0..points.rows())
            .step_by(length)
            .map(|first| {
                let rows = first..(first + length).min(points.rows());
                (share(&mut posterior, rows.len() * size), share(&mut labels, rows.len()), rows)
            })
            .collect();
        let leaf = (LEAST_TASK / (densities.cost() * length)).max(blocks.len().div_ceil(MOST_TASKS));
        reduce(
            &mut blocks,
            leaf,
            &|blocks| {
                let (mut block, mut shares, mut totals) = SCRATCH.take();
                let (mut log_likelihood, mut sums) = (0.0, densities.no_moments(centres));
                for (posterior, labels, rows) in blocks {
                    cancel.check()?;
                    densities.evaluate(rows.clone(), &mut block, &mut shares);
                    exponentiate(&mut shares, size, Divisor::Sum, &mut totals);
                    log_likelihood += total(&totals, rows.start, rows.len())?;
                    let of = |row: usize| {
                        shares[row / TILE * size..][..size].iter().map(move |tile| tile.0[row % TILE])
                    };
                    for (row, posterior) in posterior.chunks_exact_mut(size).enumerate() {
                        posterior.iter_mut().zip(of(row)).for_each(|(cell, share)| *cell = share);
                    }
                    for (row, label) in labels.iter_mut().enumerate() {
                        *label = crate::models::em::best(of(row)) as u16;
                    }
                    if moments {
                        densities.accumulate(&mut block, &mut shares, &mut sums);
                    }
                }
                SCRATCH.set((block, shares, totals));
                Ok((log_likelihood, sums))
            },
            &|left, right| (left.0 + right.0, left.1.merged(right.1)),
        )
    }
}

/// Σ ln p(x) over a block whose first row is `first`.
fn total(logs: &[Tile], first: usize, length: usize) -> Result<f64> {
    let (whole, rest) = logs.split_at(length / TILE);
    let mut lanes = [0.0; TILE];
    for tile in whole {
        lanes = std::array::from_fn(|lane| lanes[lane] + tile.0[lane]);
    }
    let sum: f64 = lanes.iter().chain(rest.iter().flat_map(|tile| &tile.0[..length % TILE])).sum();
    if sum.is_finite() {
        return Ok(sum);
    }
    let row = first
        + logs.iter().flat_map(|tile| tile.0).take(length).position(|log| !log.is_finite()).unwrap_or(0);
    let cause = format!("row {} is too far from every component to have a density", row + 1);
    Err(Error::input(cause, "Check its values, or rescale the columns.").at_observation(row))
}
