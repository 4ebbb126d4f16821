//! The one recurrence behind α, β and δ, with vector lanes across states:
//!
//! ```text
//! carried_t(j) = ⊕_i row_{t−1}(i) ⊗ M(i, j)        row_t(j) = carried_t(j) ⊗ b(j, o_t)
//! ```
//!
//! Forward, M is the transition matrix and a row is α or δ. Backward, M is its transpose and `carried` is β.

use super::{Aligned, aligned, vectorized};
use crate::explain::log_sum_exp;
use fearless_simd::{f64x4, prelude::*};
use std::f64::consts::LN_2;

/// Added to every scaled number. It keeps them clear of subnormals, and no state is ever lost: a result that
/// depends on so small a number shows it by a small Σ α·β.
const TINY: f64 = 1e-150;
const STEPS_BETWEEN_RESCALING: usize = 8;
/// The columns of M that one pass over a row produces.
const PANEL: usize = 16;

/// The length of a row that holds `states` numbers and then padding.
pub fn width(states: usize) -> usize {
    if states <= 8 { states.next_multiple_of(4) } else { states.next_multiple_of(PANEL) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Domain {
    /// Probabilities, rescaled by powers of 2.
    Scaled,
    /// Logarithms, summed.
    Log,
    /// Logarithms, with the maximum for the sum.
    Max,
}

impl Domain {
    #[inline(always)]
    pub fn zero(self) -> f64 {
        if self == Self::Scaled { 0.0 } else { f64::NEG_INFINITY }
    }

    pub fn of(self, probability: f64) -> f64 {
        if self == Self::Scaled { probability } else { probability.ln() }
    }

    /// Makes a row sum to 1, and returns the logarithm of its sum before.
    pub fn normalize(self, row: &mut [f64]) -> f64 {
        if self == Self::Scaled {
            let sum: f64 = row.iter().sum();
            row.iter_mut().for_each(|number| *number /= sum);
            return sum.ln();
        }
        let sum = log_sum_exp(row.iter().copied());
        row.iter_mut().filter(|number| number.is_finite()).for_each(|number| *number -= sum);
        sum
    }

    #[inline(always)]
    fn add<S: Simd>(self, a: f64x4<S>, b: f64x4<S>) -> f64x4<S> {
        if self == Self::Scaled { a + b } else { a.max(b) }
    }

    #[inline(always)]
    fn mul_add<S: Simd>(self, a: f64x4<S>, b: f64x4<S>, sum: f64x4<S>) -> f64x4<S> {
        if self == Self::Scaled { a.mul_add(b, sum) } else { (a + b).max(sum) }
    }
}

/// A matrix M, and what is carried into the first step.
pub struct Chain {
    domain: Domain,
    states: usize,
    /// M in the domain, in panels of columns.
    panels: Aligned,
    /// For `Domain::Log`: M by rows, and its logarithms by columns.
    plain: (Vec<f64>, Vec<f64>),
    initial: Vec<f64>,
}

impl Chain {
    pub fn new(domain: Domain, matrix: &[f64], initial: &[f64]) -> Self {
        let (states, width) = (initial.len(), width(initial.len()));
        let mut initial: Vec<f64> = initial.iter().map(|&probability| domain.of(probability)).collect();
        initial.resize(width, domain.zero());
        let (mut panels, mut plain) = (aligned(0.0, 0), Default::default());
        if domain == Domain::Log {
            plain = (
                matrix.to_vec(),
                super::dense::transposed(matrix, states).into_iter().map(f64::ln).collect(),
            );
        } else {
            let (panel, height) = (width.min(PANEL), height(states));
            panels = aligned(domain.zero(), width * height);
            for (i, row) in matrix.chunks_exact(states).enumerate() {
                for (index, part) in row.chunks(panel).enumerate() {
                    let entries = panels[(index * height + i) * panel..].iter_mut();
                    entries.zip(part).for_each(|(entry, &probability)| *entry = domain.of(probability));
                }
            }
        }
        Self { domain, states, panels, plain, initial }
    }

    /// ln M(i, j), in `Domain::Log`.
    pub fn log_entry(&self, i: usize, j: usize) -> f64 {
        self.plain.1[j * self.states + i]
    }

    /// Sums in plain numbers, and term by term only for a state whose sum is too small to trust.
    fn carry_logs(&self, row: &[f64], carried: &mut [f64]) {
        let (row, (matrix, log_columns)) = (&row[..self.states], &self.plain);
        let largest = row.iter().copied().fold(f64::MIN, f64::max);
        carried[..self.states].fill(0.0);
        carried[self.states..].fill(f64::NEG_INFINITY);
        for (&log, line) in row.iter().zip(matrix.chunks_exact(self.states)) {
            if log - largest > -600.0 {
                let share = (log - largest).exp();
                carried.iter_mut().zip(line).for_each(|(sum, entry)| *sum += share * entry);
            }
        }
        for (sum, column) in carried.iter_mut().zip(log_columns.chunks_exact(self.states)) {
            let terms =
                row.iter().zip(column).map(|(log, entry)| log + entry).filter(|term| term.is_finite());
            *sum = if *sum > 1e-230 { largest + sum.ln() } else { log_sum_exp(terms) };
        }
    }
}

/// The rows of M that a panel holds.
fn height(states: usize) -> usize {
    if (3..=PANEL).contains(&states) { states.next_multiple_of(4) } else { states.next_multiple_of(2) }
}

/// One direction over one stretch of one sequence.
pub struct Pass<'a> {
    pub chain: &'a Chain,
    /// Each step's row in the table of emissions. Any id past the table means its last row.
    pub ids: &'a [u32],
    /// The row of the step before, or `None` at the end of the sequence.
    pub entry: Option<&'a [f64]>,
    pub rows: &'a mut [f64],
    /// Empty if it is not wanted.
    pub carried: &'a mut [f64],
}

/// Runs a pass in either direction or, with their steps overlapping, two of one length.
/// Returns the logarithm of the factor that rescaling took out of the last forward row.
pub fn sweep(emissions: &[f64], mut forward: Option<Pass>, mut backward: Option<Pass>) -> f64 {
    let Some(chain) = forward.as_ref().or(backward.as_ref()).map(|pass| pass.chain) else { return 0.0 };
    let width = chain.initial.len();
    if width > PANEL && forward.is_some() && backward.is_some() {
        // Two large matrices would push each other out of the cache.
        sweep(emissions, None, backward);
        return sweep(emissions, forward, None);
    }
    let (forward, backward) = (forward.as_mut(), backward.as_mut());
    let mut room = aligned(0.0, if width < PANEL && chain.domain != Domain::Log { 0 } else { 4 * width });
    if chain.domain == Domain::Log {
        return vectorized!(simd => run::<_, 1>(simd, Domain::Log, 0, emissions, forward, backward, &mut room));
    }
    let (scaled, height) = (chain.domain == Domain::Scaled, height(chain.states));
    vectorized!(simd => match (scaled, height) {
        (true, 2) => run::<_, 1>(simd, Domain::Scaled, 2, emissions, forward, backward, &mut [0.0; 16]),
        (true, 4) => run::<_, 1>(simd, Domain::Scaled, 4, emissions, forward, backward, &mut [0.0; 16]),
        (true, 8) => run::<_, 2>(simd, Domain::Scaled, 8, emissions, forward, backward, &mut [0.0; 32]),
        (true, 12) => run::<_, 4>(simd, Domain::Scaled, 12, emissions, forward, backward, &mut [0.0; 64]),
        (true, 16) => run::<_, 4>(simd, Domain::Scaled, 16, emissions, forward, backward, &mut [0.0; 64]),
        (true, _) => run::<_, 4>(simd, Domain::Scaled, height, emissions, forward, backward, &mut room),
        (false, 2) => run::<_, 1>(simd, Domain::Max, 2, emissions, forward, None, &mut [0.0; 16]),
        (false, 4) => run::<_, 1>(simd, Domain::Max, 4, emissions, forward, None, &mut [0.0; 16]),
        (false, 8) => run::<_, 2>(simd, Domain::Max, 8, emissions, forward, None, &mut [0.0; 32]),
        (false, _) => run::<_, 4>(simd, Domain::Max, height, emissions, forward, None, &mut room),
    })
}

/// N is the number of vectors in a panel. `room` holds four rows; where its size is fixed they stay in registers.
#[inline(always)]
fn run<S: Simd, const N: usize>(
    simd: S,
    domain: Domain,
    height: usize,
    emissions: &[f64],
    forward: Option<&mut Pass>,
    backward: Option<&mut Pass>,
    room: &mut [f64],
) -> f64 {
    let (left, right) = room.split_at_mut(room.len() / 2);
    let (mut forward, mut backward) =
        (Walker::new(forward, height, left), Walker::new(backward, height, right));
    let length = forward.ids.len().max(backward.ids.len());
    for step in 0..length {
        if !forward.ids.is_empty() {
            forward.step::<S, N>(simd, domain, emissions, step, step);
        }
        if !backward.ids.is_empty() {
            backward.step::<S, N>(simd, domain, emissions, step, length - 1 - step);
        }
    }
    forward.exponent as f64 * LN_2
}

/// A pass under way. With no ids it stands for no pass.
struct Walker<'a> {
    chain: Option<&'a Chain>,
    panels: &'a [f64],
    height: usize,
    ids: &'a [u32],
    rows: &'a mut [f64],
    kept: &'a mut [f64],
    row: &'a mut [f64],
    carried: &'a mut [f64],
    entered: bool,
    exponent: i64,
}

impl<'a> Walker<'a> {
    #[inline(always)]
    fn new(pass: Option<&'a mut Pass>, height: usize, room: &'a mut [f64]) -> Self {
        let (row, carried) = room.split_at_mut(room.len() / 2);
        let (rows, kept) = Default::default();
        let idle = Self {
            chain: None,
            panels: &[],
            height,
            ids: &[],
            rows,
            kept,
            row,
            carried,
            entered: false,
            exponent: 0,
        };
        let Some(Pass { chain, ids, entry, rows, carried }) = pass else { return idle };
        let width = idle.row.len();
        idle.row.copy_from_slice(&entry.unwrap_or(&chain.initial)[..width]);
        idle.carried.copy_from_slice(&chain.initial[..width]);
        Self {
            chain: Some(chain),
            panels: &chain.panels,
            ids,
            rows,
            kept: carried,
            entered: entry.is_some(),
            ..idle
        }
    }

    #[inline(always)]
    fn step<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        domain: Domain,
        emissions: &[f64],
        step: usize,
        t: usize,
    ) {
        let width = self.row.len();
        if let Some(chain) = self.chain.filter(|_| step > 0 || self.entered) {
            match domain {
                Domain::Log => chain.carry_logs(self.row, self.carried),
                _ => self.carry::<S, N>(simd, domain),
            }
        }
        if !self.kept.is_empty() {
            self.kept[t * width..][..width].copy_from_slice(self.carried);
        }
        if domain == Domain::Scaled && step.is_multiple_of(STEPS_BETWEEN_RESCALING) {
            self.rescale(simd);
        }
        let emitted = &emissions[(self.ids[t] as usize * width).min(emissions.len() - width)..][..width];
        let stored = &mut self.rows[t * width..][..width];
        for at in 0..width / 4 {
            let (carried, emitted) = (quad(simd, self.carried, at), quad(simd, emitted, at));
            let row =
                if domain == Domain::Scaled { carried.mul_add(emitted, TINY) } else { carried + emitted };
            row.store_slice(&mut self.row[4 * at..][..4]);
            row.store_slice(&mut stored[4 * at..][..4]);
        }
    }

    #[inline(always)]
    fn carry<S: Simd, const N: usize>(&mut self, simd: S, domain: Domain) {
        let height = self.height;
        for index in 0..self.row.len() / (4 * N) {
            let panel = &self.panels[index * height * 4 * N..][..height * 4 * N];
            // Even and odd states are summed apart, which halves the chain of dependent operations.
            let mut sums = [[f64x4::splat(simd, domain.zero()); N]; 2];
            for (pair, lines) in self.row[..height].chunks_exact(2).zip(panel.chunks_exact(8 * N)) {
                for (half, sums) in sums.iter_mut().enumerate() {
                    let from = f64x4::splat(simd, pair[half]);
                    for (at, sum) in sums.iter_mut().enumerate() {
                        *sum = domain.mul_add(from, quad(simd, lines, half * N + at), *sum);
                    }
                }
            }
            for (at, (&even, &odd)) in sums[0].iter().zip(&sums[1]).enumerate() {
                domain.add(even, odd).store_slice(&mut self.carried[4 * (index * N + at)..][..4]);
            }
        }
    }

    /// Scales by a power of 2, which rounds nothing and needs no logarithm. It is the one that would bring the last
    /// row's largest number between 1 and 2, so that finding it need not wait for `carry`.
    #[inline(always)]
    fn rescale<S: Simd>(&mut self, simd: S) {
        let mut largest = f64x4::splat(simd, TINY);
        for at in 0..self.carried.len() / 4 {
            largest = largest.max(quad(simd, self.row, at));
        }
        let exponent = (largest.reduce_max().to_bits() >> 52) as i64 - 1023;
        self.exponent += exponent;
        let factor = f64::from_bits(((1023 - exponent) as u64) << 52);
        for at in 0..self.carried.len() / 4 {
            (quad(simd, self.carried, at) * factor).store_slice(&mut self.carried[4 * at..][..4]);
        }
    }
}

#[inline(always)]
pub(super) fn quad<S: Simd>(simd: S, row: &[f64], at: usize) -> f64x4<S> {
    f64x4::from_slice(simd, &row[4 * at..][..4])
}
