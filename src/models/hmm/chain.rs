//! What the transitions alone say about a model, and the segments of a path.

use super::Hmm;
use crate::models::em::Observations;
use faer::{Mat, linalg::matmul::matmul};
use std::ops::Range;

/// A stretch of one sequence spent in one state.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub sequence: usize,
    /// Counted through all sequences.
    pub range: Range<usize>,
    pub state: usize,
    /// The mean posterior of the state over the stretch.
    pub confidence: f64,
}

/// Cuts `labels` wherever the state or the sequence changes. `posteriors` is T × K.
pub fn segments(data: &Observations, labels: &[u16], posteriors: &[f64]) -> Vec<Segment> {
    let (k, mut segments) = (posteriors.len() / labels.len(), Vec::new());
    for (sequence, Range { mut start, end }) in data.sequences().enumerate() {
        for stay in labels[start..end].chunk_by(|a, b| a == b) {
            let (range, state) = (start..start + stay.len(), usize::from(stay[0]));
            let confidence =
                range.clone().map(|t| posteriors[t * k + state]).sum::<f64>() / stay.len() as f64;
            start = range.end;
            segments.push(Segment { sequence, range, state, confidence });
        }
    }
    segments
}

impl Hmm {
    /// The long-run share of time in each state, from the start distribution. After a stop the chain starts again.
    pub fn stationary(&self) -> Vec<f64> {
        let k = self.size();
        let stop = |i: usize| self.stop.as_ref().map_or(0.0, |stop| stop[i]);
        // Staying put half the time keeps the shares and removes any period.
        let mut power = Mat::from_fn(k, k, |i, j| {
            self.transition[i * k + j] + stop(i) * self.start[j] + f64::from(i == j)
        });
        let mut square = power.clone();
        for _ in 0..64 {
            matmul(&mut square, faer::Accum::Replace, &power, &power, 1.0, faer::Par::Seq);
            let mut settled = true;
            for i in 0..k {
                let sum = square.row(i).sum();
                for j in 0..k {
                    let entry = if square[(i, j)] < 1e-150 { 0.0 } else { square[(i, j)] / sum };
                    settled &= (entry - power[(i, j)]).abs() <= 1e-13 * entry;
                    power[(i, j)] = entry;
                }
            }
            if settled {
                break;
            }
        }
        (0..k).map(|j| (0..k).map(|i| self.start[i] * power[(i, j)]).sum()).collect()
    }

    /// The mean number of steps in a visit to each state, 1 / (1 − a(i, i)). It is infinite for an absorbing one.
    pub fn expected_stays(&self) -> Vec<f64> {
        self.transition.iter().step_by(self.size() + 1).map(|stay| (1.0 - stay).max(0.0).recip()).collect()
    }
}
