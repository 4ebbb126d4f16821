//! Fast forward-backward: γ, and the sums of γ and ξ, one chunk at a time. `trellis.rs` has the recurrences.
//!
//! Scaled numbers carry an added 1e-150, so its share of any result is at most 1e-150 / Z_t, where Z_t is
//! Σ α·β as stored. If some Z_t is below 1e-100, the sequence is done again in logarithms.

use super::Hmm;
use super::chunks::{Chunk, Lattice, Run, Scratch, chunk_length, runs};
use super::edges::difference;
use super::trellis::to_shares;
use crate::cancel::{Meter, Progress};
use crate::error::Result;
use crate::explain::log_sum_exp;
use crate::limits;
use crate::models::em::{Observations, Parameters, Part};
use crate::models::kernels::parallel::{add, reduce, share};
use crate::models::kernels::sweep::{Domain, Pass, sweep};
use crate::models::kernels::{Aligned, aligned, dense, rows};
use crate::models::mixture::{Moments, Wanted};
use std::sync::OnceLock;

const LEAST_TOTAL: f64 = 1e-100;
/// A scaled probability below this may be made of the added 1e-150, and is given as 0.
const LEAST_PROBABILITY: f64 = 1e-40;
/// How closely a guessed edge must match the row that the chunk beside it arrives at.
const EDGE_TOLERANCE: f64 = 1e-12;

/// Each state's probability at each step, and each sequence's log-likelihood.
#[derive(Clone, Debug)]
pub struct Posteriors {
    /// γ, T × K.
    pub posterior: Vec<f64>,
    /// Each state's probability given the sequence so far, T × K; empty unless it was asked for.
    pub filtered: Vec<f64>,
    /// ln P(O), for each sequence.
    pub log_likelihoods: Vec<f64>,
}

/// Expected counts, in padded rows.
pub(crate) struct Sums {
    pub log_likelihoods: Vec<f64>,
    /// γ summed over the first and over the last steps of the sequences.
    pub first: Vec<f64>,
    pub last: Vec<f64>,
    /// Σ ξ. While scaled chunks are being added, it lacks the factor a(i, j).
    pub moves: Aligned,
    /// Σ γ for each symbol or count, or else the Gaussians' moments.
    pub emitted: (Aligned, Moments),
}

impl Sums {
    fn merged(mut self, other: Self) -> Self {
        self.log_likelihoods.extend(other.log_likelihoods);
        add(&mut self.first, &other.first);
        add(&mut self.last, &other.last);
        add(&mut self.moves, &other.moves);
        add(&mut self.emitted.0, &other.emitted.0);
        Self { emitted: (self.emitted.0, self.emitted.1.merged(other.emitted.1)), ..self }
    }
}

/// A chunk's share of the tables that are wanted.
type Tables<'a> = (&'a mut [f64], &'a mut [f64]);

struct Smoother<'a> {
    counting: bool,
    centres: Option<&'a [f64]>,
    /// The number of chunks in a task.
    leaf: usize,
    least_total: f64,
    meter: Meter<'a>,
}

impl Hmm {
    /// γ and, if asked, the filtered probabilities. Those below 1e-40 may be given as 0.
    pub fn posteriors(&self, data: &Observations, filtered: bool, progress: Progress) -> Result<Posteriors> {
        limits::room_for(data.length(), self.size() * (1 + usize::from(filtered)), "the posteriors")?;
        let cells = data.length() * self.size();
        let (mut posterior, mut filtered) = (vec![0.0; cells], vec![0.0; if filtered { cells } else { 0 }]);
        let sums = self.smooth(
            data,
            Wanted { posterior: &mut posterior, ..Wanted::default() },
            &mut filtered,
            progress,
        )?;
        Ok(Posteriors { posterior, filtered, log_likelihoods: sums.log_likelihoods })
    }

    pub(crate) fn smooth(
        &self,
        data: &Observations,
        wanted: Wanted,
        mut filtered: &mut [f64],
        progress: Progress,
    ) -> Result<Sums> {
        let (scaled, logs) = (Lattice::new(self, data, Domain::Scaled)?, OnceLock::new());
        let (k, length) = (self.size(), chunk_length(self, data));
        // A task should outweigh both the cost of starting it and the sums that it hands back.
        let least_steps =
            (self.shape(Part::Emission).1 * 4).max(400_000 / (k * k + 40)).max(data.length() / 64);
        // Filtering has no β to show that a lost state is needed, so every state must be easy to enter.
        let hardest_move = self.transition.iter().copied().fold(1.0, f64::min);
        let least_total = LEAST_TOTAL / if filtered.is_empty() { 1.0 } else { hardest_move };
        let Wanted { moments: counting, centres, mut posterior, .. } = wanted;
        let meter = Meter::new(data.length(), progress);
        let smoother = Smoother { counting, centres, leaf: least_steps.div_ceil(length), least_total, meter };
        let share_out = |run: Run| {
            let cells = run.iter().map(|chunk| chunk.range.len() * k);
            let tables: Vec<Tables> =
                cells.map(|cells| (share(&mut posterior, cells), share(&mut filtered, cells))).collect();
            (run, tables)
        };
        let mut runs: Vec<_> = runs(self, data, smoother.leaf).into_iter().map(share_out).collect();
        let solve = |runs: &mut [(Run, Vec<Tables>)]| {
            let (chunks, tables) = &mut runs[0];
            let mut outcome = smoother.attempt(&scaled, chunks, tables, true)?;
            if matches!(outcome, Outcome::WrongGuess) {
                outcome = smoother.attempt(&scaled, chunks, tables, false)?;
            }
            if !matches!(outcome, Outcome::Done(_)) {
                let logs = logs
                    .get_or_init(|| Lattice::new(self, data, Domain::Log))
                    .as_ref()
                    .map_err(Clone::clone)?;
                outcome = smoother.attempt(logs, chunks, tables, false)?;
            }
            let Outcome::Done(sums) = outcome else { unreachable!("logarithms neither guess nor underflow") };
            Ok(sums)
        };
        reduce(&mut runs, 1, &solve, &Sums::merged)
    }
}

enum Outcome<T = Sums> {
    Done(T),
    WrongGuess,
    Underflow,
}

/// A chunk with its edges, and the rows that its neighbours were given for the edges that it arrives at.
struct Task<'a, 'b> {
    chunk: &'a Chunk,
    before: &'a [f64],
    after: &'a [f64],
    neighbours: [&'a [f64]; 2],
    tables: &'a mut Tables<'b>,
}

impl Smoother<'_> {
    fn attempt(
        &self,
        lattice: &Lattice,
        chunks: &[Chunk],
        tables: &mut [Tables],
        guessing: bool,
    ) -> Result<Outcome> {
        let edges = lattice.edges(chunks, guessing, &self.meter)?;
        let mut tasks: Vec<Task> = (chunks.iter().zip(tables).enumerate())
            .map(|(index, (chunk, tables))| {
                let neighbours = [edges.before.get(index + 1), edges.after.get(index.wrapping_sub(1))];
                let neighbours = neighbours.map(|row| row.map_or(&[][..], Vec::as_slice));
                Task { chunk, before: &edges.before[index], after: &edges.after[index], neighbours, tables }
            })
            .collect();
        let work = |tasks: &mut [Task]| {
            let (k, width) = (lattice.hmm.size(), lattice.width);
            let (first, last, moves) = (vec![0.0; k], vec![0.0; k], aligned(0.0, width * width));
            let mut sums = Sums {
                log_likelihoods: Vec::new(),
                first,
                last,
                moves,
                emitted: lattice.emitter.no_sums(self.centres),
            };
            for task in tasks {
                self.meter.begin(task.chunk.range.len())?;
                match Scratch::with(|scratch| self.solve(lattice, task, scratch, &mut sums))? {
                    Outcome::Done(()) => {}
                    Outcome::WrongGuess => return Ok(Outcome::WrongGuess),
                    Outcome::Underflow => return Ok(Outcome::Underflow),
                }
            }
            Ok(Outcome::Done(sums))
        };
        let mut outcome = reduce(&mut tasks, self.leaf, &work, &|left, right| match (left, right) {
            (Outcome::Done(left), Outcome::Done(right)) => Outcome::Done(left.merged(right)),
            (Outcome::Done(_), failure) | (failure, _) => failure,
        })?;
        if let Outcome::Done(sums) = &mut outcome {
            // So far there is a log-likelihood for each piece of a sequence.
            let mut pieces = std::mem::take(&mut sums.log_likelihoods).into_iter();
            for chunk in chunks {
                match sums.log_likelihoods.last_mut().filter(|_| !chunk.opens) {
                    Some(sum) => *sum += pieces.next().unwrap_or(0.0),
                    None => sums.log_likelihoods.extend(pieces.by_ref().take(chunk.sequences.len())),
                }
            }
            if lattice.domain == Domain::Scaled {
                let moves = sums.moves.chunks_exact_mut(lattice.width);
                for (moves, row) in moves.zip(lattice.hmm.transition.chunks_exact(lattice.hmm.size())) {
                    moves.iter_mut().zip(row).for_each(|(sum, probability)| *sum *= probability);
                }
            }
        }
        Ok(outcome)
    }

    fn solve(
        &self,
        lattice: &Lattice,
        task: &mut Task,
        scratch: &mut Scratch,
        sums: &mut Sums,
    ) -> Result<Outcome<()>> {
        let (chunk, width, scaled) = (task.chunk, lattice.width, lattice.domain == Domain::Scaled);
        let (length, cells) = (chunk.range.len(), chunk.range.len() * width);
        lattice.sweep_both(task, scratch, &mut sums.log_likelihoods);
        let Scratch { emitted, alpha, beta, emitting } = scratch;
        let (posterior, filtered) = &mut *task.tables;
        if scaled {
            let wrong = |table: &[f64], t: usize, given: &[f64]| {
                !given.is_empty() && difference(&lattice.normalized(table, t), given) > EDGE_TOLERANCE
            };
            if wrong(alpha, length - 1, task.neighbours[0]) || wrong(emitting, 0, task.neighbours[1]) {
                return Ok(Outcome::WrongGuess);
            }
            if rows::smooth(width, &mut alpha[..cells], &mut beta[..cells]) < self.least_total {
                return Ok(Outcome::Underflow);
            }
        } else if let Some(error) = lattice.dead_end(chunk, alpha) {
            return Err(error);
        }
        lattice.unpad(alpha, filtered);
        for row in filtered.chunks_exact_mut(lattice.hmm.size()) {
            if scaled {
                let inverse = row.iter().sum::<f64>().recip();
                row.iter_mut().for_each(|share| *share = flushed(*share * inverse));
            } else {
                to_shares(row);
            }
        }
        // Row t + 1 of `emitting` is now what follows step t, also at the end of the chunk.
        emitting[cells..][..task.after.len()].copy_from_slice(task.after);
        for (_, piece) in chunk.pieces(lattice.data) {
            let moving = piece.start..piece.end - usize::from(chunk.closes);
            if !scaled {
                for t in piece.clone() {
                    let after = (self.counting && moving.contains(&t)).then(|| lattice.row(emitting, t + 1));
                    lattice.smooth_logs(
                        &mut alpha[t * width..],
                        &mut beta[t * width..],
                        after,
                        &mut sums.moves,
                    );
                }
            } else if self.counting {
                let (left, right) = (
                    &alpha[moving.start * width..moving.end * width],
                    &emitting[(moving.start + 1) * width..],
                );
                rows::add_product(width, lattice.hmm.size(), left, right, &mut sums.moves);
            }
            if chunk.opens {
                add(&mut sums.first, lattice.row(beta, piece.start));
            }
            if chunk.closes {
                add(&mut sums.last, lattice.row(beta, piece.end - 1));
            }
        }
        lattice.unpad(beta, posterior);
        if scaled {
            posterior.iter_mut().for_each(|share| *share = flushed(*share));
        }
        if self.counting {
            lattice.emitter.accumulate(chunk.range.clone(), emitted, beta, &mut sums.emitted);
        }
        Ok(Outcome::Done(()))
    }
}

fn flushed(probability: f64) -> f64 {
    if probability < LEAST_PROBABILITY { 0.0 } else { probability.min(1.0) }
}

impl Lattice<'_> {
    /// Fills the scratch's tables, and lists the log-likelihood of each piece given what came before it.
    fn sweep_both(&self, task: &Task, scratch: &mut Scratch, log_likelihoods: &mut Vec<f64>) {
        let chunk = task.chunk;
        scratch.load(self, chunk.range.clone());
        let Scratch { emitted, alpha, beta, emitting } = scratch;
        let (emissions, ids) = self.emitter.rows(&chunk.range, emitted);
        for (_, piece) in chunk.pieces(self.data) {
            let (at, ids) = (piece.start * self.width, &ids[piece.clone()]);
            let (before, after) =
                ((!chunk.opens).then_some(task.before), (!chunk.closes).then_some(task.after));
            let forward =
                Pass { chain: &self.forward, ids, entry: before, rows: &mut alpha[at..], carried: &mut [] };
            let backward = Pass {
                chain: &self.backward,
                ids,
                entry: after,
                rows: &mut emitting[at..],
                carried: &mut beta[at..],
            };
            let log_scale =
                sweep(emissions, Some(forward), Some(backward)) + self.emitter.log_offset(ids, emitted);
            let last = self.row(alpha, piece.end - 1);
            let log_total = match (self.domain, self.hmm.stop.as_ref().filter(|_| chunk.closes)) {
                (Domain::Scaled, Some(stop)) => dense::dot(last, stop).ln(),
                (Domain::Scaled, None) => last.iter().sum::<f64>().ln(),
                (_, Some(_)) => log_sum_exp(self.hmm.ending(last)),
                (_, None) => log_sum_exp(last.iter().copied()),
            };
            log_likelihoods.push(log_scale + log_total);
        }
    }

    /// Turns one step's ln β into γ and, given ln(b·β) of the next, adds ξ(i, j) = γ(i)·a(i, j)·b(j)·β(j) / β(i).
    fn smooth_logs(&self, alpha: &mut [f64], beta: &mut [f64], after: Option<&[f64]>, moves: &mut [f64]) {
        let k = self.hmm.size();
        add(&mut alpha[..k], beta);
        to_shares(&mut alpha[..k]);
        for (i, (&posterior, moves)) in alpha[..k].iter().zip(moves.chunks_exact_mut(self.width)).enumerate()
        {
            if let Some(after) = after.filter(|_| posterior > LEAST_PROBABILITY) {
                for (j, sum) in moves[..k].iter_mut().enumerate() {
                    let log = self.backward.log_entry(j, i) + after[j] - beta[i];
                    *sum += if log > -300.0 { posterior * log.min(0.0).exp() } else { 0.0 };
                }
            }
        }
        beta[..self.width].fill(0.0);
        beta[..k].copy_from_slice(&alpha[..k]);
    }
}
