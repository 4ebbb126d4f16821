//! The whole tables of forward-backward, in logarithms, for showing:
//!
//! ```text
//! α_1(j) = start(j)·b(j, o_1)        α_t(j) = Σ_i α_{t−1}(i)·a(i, j)·b(j, o_t)
//! β_T(i) = stop(i), or 1             β_t(i) = Σ_j a(i, j)·b(j, o_{t+1})·β_{t+1}(j)
//! γ_t(i) = α_t(i)·β_t(i) / P(O)      ξ_t(i, j) = α_t(i)·a(i, j)·b(j, o_{t+1})·β_{t+1}(j) / P(O)
//! ```

use super::Hmm;
use super::chunks::{Chunk, Lattice, Scratch, runs};
use crate::cancel::{Meter, Progress};
use crate::error::{Error, Result};
use crate::explain::log_sum_exp;
use crate::limits;
use crate::models::em::Observations;
use crate::models::kernels::sweep::Domain;

/// The whole α and β tables, in natural logarithms.
#[derive(Clone, Debug)]
pub struct Trellis {
    states: usize,
    /// T × K.
    pub log_alpha: Vec<f64>,
    /// T × K.
    pub log_beta: Vec<f64>,
    /// ln P(O), for each sequence.
    pub log_likelihoods: Vec<f64>,
    /// Why the first impossible sequence is so. Its tables are right, and its posteriors are all 0.
    pub impossible: Option<Error>,
}

/// Turns logarithms into numbers that sum to 1, or that are all 0.
pub(super) fn to_shares(logs: &mut [f64]) {
    let largest = logs.iter().copied().fold(f64::MIN, f64::max);
    logs.iter_mut().for_each(|log| *log = (*log - largest).exp());
    let sum = logs.iter().sum::<f64>().max(1.0);
    logs.iter_mut().for_each(|share| *share /= sum);
}

impl Trellis {
    fn shares(&self, count: usize, log: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut logs: Vec<f64> = (0..count).map(log).collect();
        to_shares(&mut logs);
        logs
    }

    /// γ_t: each state's probability given the whole sequence.
    pub fn posterior(&self, t: usize) -> Vec<f64> {
        self.shares(self.states, |i| self.log_alpha[t * self.states + i] + self.log_beta[t * self.states + i])
    }

    /// Each state's probability given the sequence up to `t`.
    pub fn filtered(&self, t: usize) -> Vec<f64> {
        self.shares(self.states, |i| self.log_alpha[t * self.states + i])
    }

    /// ξ_t, K × K, for the move from `t` to `t + 1` within one sequence.
    pub fn xi(&self, hmm: &Hmm, data: &Observations, t: usize) -> Vec<f64> {
        let k = self.states;
        let after: Vec<f64> =
            (0..k).map(|j| hmm.log_emission(data, t + 1, j) + self.log_beta[(t + 1) * k + j]).collect();
        self.shares(k * k, |cell| {
            self.log_alpha[t * k + cell / k] + hmm.transition[cell].ln() + after[cell % k]
        })
    }
}

impl Hmm {
    /// The tables of α and β, even where the data is impossible. [`Hmm::posteriors`] is much faster.
    pub fn forward_backward(&self, data: &Observations, progress: Progress) -> Result<Trellis> {
        let k = self.size();
        limits::room_for(data.length(), 2 * k, "the tables of α and β")?;
        let lattice = Lattice::new(self, data, Domain::Log)?;
        let chunks: Vec<Chunk> = runs(self, data, 1).into_iter().flatten().collect();
        let (mut log_alpha, mut log_beta) = (vec![0.0; data.length() * k], vec![0.0; data.length() * k]);
        let meter = Meter::new(2 * data.length(), progress);
        let forward = |scratch: &mut Scratch| -> Result<_> {
            let (mut before, mut impossible) = (Vec::new(), None);
            for chunk in &chunks {
                meter.begin(chunk.range.len())?;
                lattice.sweep_forward(chunk, &before, scratch);
                lattice.unpad(&scratch.alpha, &mut log_alpha[chunk.range.start * k..chunk.range.end * k]);
                impossible = impossible.or_else(|| lattice.dead_end(chunk, &scratch.alpha));
                before = lattice.edge(&scratch.alpha, chunk.range.len() - 1);
            }
            Ok(impossible)
        };
        let backward = |scratch: &mut Scratch| -> Result<()> {
            let mut after = Vec::new();
            for chunk in chunks.iter().rev() {
                meter.begin(chunk.range.len())?;
                lattice.sweep_backward(chunk, &after, scratch);
                lattice.unpad(&scratch.beta, &mut log_beta[chunk.range.start * k..chunk.range.end * k]);
                after = lattice.edge(&scratch.emitting, 0);
            }
            Ok(())
        };
        let (impossible, finished) = rayon::join(|| Scratch::with(forward), || Scratch::with(backward));
        let impossible = finished.and(impossible)?;
        let total =
            |sequence: std::ops::Range<usize>| log_sum_exp(self.ending(&log_alpha[(sequence.end - 1) * k..]));
        let log_likelihoods = data.sequences().map(total).collect();
        Ok(Trellis { states: k, log_alpha, log_beta, log_likelihoods, impossible })
    }
}
