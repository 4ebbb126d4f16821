//! The most probable path:
//!
//! ```text
//! δ_1(j) = start(j)·b(j, o_1)        δ_t(j) = max over i of δ_{t−1}(i)·a(i, j)·b(j, o_t)
//! ```
//!
//! Back-pointers are not stored. Each chunk is traced back from its best last state while its δ is in cache.
//! Where the true path leaves it from another state, δ is made again and traced until the two paths meet.

use super::Hmm;
use super::chunks::{Chunk, Lattice, Scratch, runs};
use crate::cancel::{Meter, Progress};
use crate::error::{Error, Result};
use crate::explain::LogProb;
use crate::limits;
use crate::models::em::{Observations, best};
use crate::models::kernels::dense;
use crate::models::kernels::parallel::{reduce, share};
use crate::models::kernels::sweep::Domain;

/// The most probable path through each sequence.
#[derive(Clone, Debug)]
pub struct Paths {
    /// A state for every observation.
    pub states: Vec<u16>,
    /// ln P(path, O), for each sequence.
    pub log_probabilities: Vec<f64>,
}

/// The best paths, with the δ table that they were traced through.
#[derive(Clone, Debug)]
pub struct Viterbi {
    /// T × K.
    pub log_delta: Vec<f64>,
    pub paths: Paths,
    /// Why the first impossible sequence is so. Its table is right, and its path means nothing.
    pub impossible: Option<Error>,
}

impl Viterbi {
    /// The best states at `t − 1` from which to enter `state`. The traceback follows the first; the others tie.
    pub fn predecessors(&self, hmm: &Hmm, t: usize, state: usize) -> Vec<usize> {
        let k = hmm.size();
        tied((0..k).map(|i| self.log_delta[(t - 1) * k + i] + hmm.transition[i * k + state].ln()).collect())
    }

    /// The best states to end in, where `t` is the last observation of a sequence.
    pub fn last_states(&self, hmm: &Hmm, t: usize) -> Vec<usize> {
        tied(hmm.ending(&self.log_delta[t * hmm.size()..]).collect())
    }
}

fn tied(logs: Vec<f64>) -> Vec<usize> {
    let first = best(logs.iter().copied());
    let ties = |&other: &usize| {
        other != first && logs[other].is_finite() && LogProb(logs[other]).ties_with(LogProb(logs[first]))
    };
    std::iter::once(first).chain((0..logs.len()).filter(ties)).collect()
}

impl Hmm {
    /// The best paths with the whole δ table, even where the data is impossible.
    pub fn viterbi(&self, data: &Observations, progress: Progress) -> Result<Viterbi> {
        limits::room_for(data.length(), self.size() + 1, "the table of δ")?;
        let mut log_delta = vec![0.0; data.length() * self.size()];
        let (paths, impossible) = self.decode(data, &mut log_delta, progress)?;
        Ok(Viterbi { log_delta, paths, impossible })
    }

    /// The best paths alone, in little memory.
    pub fn best_paths(&self, data: &Observations, progress: Progress) -> Result<Paths> {
        let (paths, impossible) = self.decode(data, &mut [], progress)?;
        impossible.map_or(Ok(paths), Err)
    }

    /// ln P(path, O) for one sequence. The stop counts only if the path is as long as the sequence.
    pub fn log_joint(&self, data: &Observations, sequence: usize, path: &[u16]) -> f64 {
        let (range, mut previous, mut sum) = (data.sequence(sequence), None, 0.0);
        for (t, state) in range.clone().zip(path.iter().map(|&state| usize::from(state))) {
            let entering =
                previous.map_or(self.start[state], |from| self.transition[from * self.size() + state]);
            sum += entering.ln() + self.log_emission(data, t, state);
            previous = Some(state);
        }
        sum + previous.filter(|_| path.len() >= range.len()).map_or(0.0, |state| self.log_stop(state))
    }

    fn log_stop(&self, state: usize) -> f64 {
        self.stop.as_ref().map_or(0.0, |stop| stop[state].ln())
    }

    /// The logarithms of a sequence's last row, each with its stop.
    pub(super) fn ending(&self, logs: &[f64]) -> impl Iterator<Item = f64> + Clone {
        logs[..self.size()].iter().enumerate().map(|(state, log)| log + self.log_stop(state))
    }

    fn decode(
        &self,
        data: &Observations,
        mut table: &mut [f64],
        progress: Progress,
    ) -> Result<(Paths, Option<Error>)> {
        let lattice = Lattice::new(self, data, Domain::Max)?;
        let entering: Vec<f64> =
            dense::transposed(&self.transition, self.size()).into_iter().map(f64::ln).collect();
        let mut paths =
            Paths { states: vec![0; data.length()], log_probabilities: vec![0.0; data.sequence_count()] };
        let (mut states, mut scores) = (&mut paths.states[..], &mut paths.log_probabilities[..]);
        let share_out = |chunk: Chunk| Decoding {
            table: share(&mut table, chunk.range.len() * self.size()),
            states: share(&mut states, chunk.range.len()),
            scores: share(&mut scores, if chunk.closes { chunk.sequences.len() } else { 0 }),
            before: Vec::new(),
            chunk,
        };
        let mut chunks: Vec<Decoding> = runs(self, data, 1).into_iter().flatten().map(share_out).collect();
        let mut sequences: Vec<_> = chunks.split_inclusive_mut(|decoding| decoding.chunk.closes).collect();
        let meter = Meter::new(data.length(), progress);
        let impossible = reduce(
            &mut sequences,
            1,
            &|sequence| Scratch::with(|scratch| lattice.decode(sequence[0], &entering, scratch, &meter)),
            &Option::or,
        )?;
        Ok((paths, impossible))
    }
}

/// A chunk, and its share of each result.
struct Decoding<'a> {
    chunk: Chunk,
    /// δ just before it.
    before: Vec<f64>,
    table: &'a mut [f64],
    states: &'a mut [u16],
    scores: &'a mut [f64],
}

impl Lattice<'_> {
    /// Decodes one chunk of whole sequences, or all the chunks of one. `entering` is ln a, by columns.
    fn decode(
        &self,
        chunks: &mut [Decoding],
        entering: &[f64],
        scratch: &mut Scratch,
        meter: &Meter,
    ) -> Result<Option<Error>> {
        let (k, mut before, mut impossible) = (self.hmm.size(), Vec::new(), None);
        let predecessor = |row: &[f64], state: u16| {
            best(row[..k].iter().zip(&entering[usize::from(state) * k..]).map(|(delta, a)| delta + a)) as u16
        };
        for Decoding { chunk, before: kept, table, states, scores } in &mut *chunks {
            meter.begin(chunk.range.len())?;
            self.sweep_forward(chunk, &before, scratch);
            self.unpad(&scratch.alpha, table);
            impossible = impossible.or_else(|| self.dead_end(chunk, &scratch.alpha));
            for (sequence, piece) in chunk.pieces(self.data) {
                let last = self.row(&scratch.alpha, piece.end - 1);
                let mut state = best(last.iter().copied()) as u16;
                if chunk.closes {
                    state = best(self.hmm.ending(last)) as u16;
                    scores[sequence - chunk.sequences.start] =
                        self.hmm.ending(last).fold(f64::NEG_INFINITY, f64::max);
                }
                states[piece.end - 1] = state;
                for t in (piece.start..piece.end - 1).rev() {
                    state = predecessor(self.row(&scratch.alpha, t), state);
                    states[t] = state;
                }
            }
            *kept = std::mem::replace(&mut before, self.edge(&scratch.alpha, chunk.range.len() - 1));
        }
        for index in (1..chunks.len()).rev() {
            let mut state = chunks[index].states[0];
            let leaves_from = predecessor(&chunks[index].before, state);
            let Decoding { chunk, before, states, .. } = &mut chunks[index - 1];
            if states.last() != Some(&leaves_from) {
                meter.check()?;
                self.sweep_forward(chunk, before, scratch);
                for (t, traced) in states.iter_mut().enumerate().rev() {
                    state = predecessor(self.row(&scratch.alpha, t), state);
                    if std::mem::replace(traced, state) == state {
                        break;
                    }
                }
            }
        }
        Ok(impossible)
    }

    /// The first place in a chunk's logarithms of α or δ at which no path is left.
    pub(super) fn dead_end(&self, chunk: &Chunk, logs: &[f64]) -> Option<Error> {
        let dead = |t: usize| !self.row(logs, t).iter().any(|log| log.is_finite());
        chunk.pieces(self.data).find_map(|(_, mut piece)| {
            let last = piece.end - 1;
            if dead(last) {
                return piece
                    .find(|&t| dead(t))
                    .map(|t| self.hmm.impossible(self.data, chunk.range.start + t, false));
            }
            let stuck = chunk.closes && !self.hmm.ending(self.row(logs, last)).any(f64::is_finite);
            stuck.then(|| self.hmm.impossible(self.data, chunk.range.start + last, true))
        })
    }
}
