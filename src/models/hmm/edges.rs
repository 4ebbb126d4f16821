//! α just before each chunk of a long sequence, and b·β just after it. With these, the chunks are independent.
//!
//! Sweeping the whole sequence gives them exactly, but on two threads at most and at twice the work. Most
//! chains forget where they began within a few dozen steps, so a short run-up gives the same row to the last
//! digits. Such a guess is checked afterwards against the row that the neighbouring chunk arrives at.

use super::chunks::{Chunk, Lattice, Scratch};
use crate::cancel::Meter;
use crate::error::Result;
use crate::models::kernels::sweep::{Pass, sweep};
use rayon::prelude::*;

/// The lengths of run-up to try. Each is three times the last, so its error is about the cube of the last one's.
const RUN_UPS: [usize; 4] = [16, 48, 144, 432];

/// For each chunk, rows that sum to 1; empty where a sequence starts or ends.
pub(super) struct Edges {
    pub before: Vec<Vec<f64>>,
    pub after: Vec<Vec<f64>>,
}

/// The largest relative difference between two scaled rows, among the numbers that can matter.
pub(super) fn difference(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs() / (a + b + 1e-115)).fold(0.0, f64::max)
}

impl Lattice<'_> {
    pub(super) fn edges(&self, chunks: &[Chunk], guessing: bool, meter: &Meter) -> Result<Edges> {
        let (mut before, mut after) = (vec![Vec::new(); chunks.len()], vec![Vec::new(); chunks.len()]);
        if chunks.iter().all(|chunk| chunk.closes) {
            return Ok(Edges { before, after });
        }
        if guessing {
            let seams = before[1..].par_iter_mut().zip(&mut after).zip(chunks).with_min_len(16);
            seams.filter(|(_, chunk)| !chunk.closes).try_for_each(|((before, after), chunk)| {
                [*before, *after] = Scratch::with(|scratch| self.guess(chunk, scratch));
                meter.check()
            })?;
        }
        let forward = |scratch: &mut Scratch| {
            for (index, chunk) in chunks.iter().enumerate() {
                if !chunk.closes && before[index + 1].is_empty() {
                    meter.check()?;
                    self.sweep_forward(chunk, &before[index], scratch);
                    before[index + 1] = self.normalized(&scratch.alpha, chunk.range.len() - 1);
                }
            }
            Ok(())
        };
        let backward = |scratch: &mut Scratch| {
            for (index, chunk) in chunks.iter().enumerate().rev() {
                if !chunk.opens && after[index - 1].is_empty() {
                    meter.check()?;
                    self.sweep_backward(chunk, &after[index], scratch);
                    after[index - 1] = self.normalized(&scratch.emitting, 0);
                }
            }
            Ok(())
        };
        let (forward, backward): (Result<()>, Result<()>) =
            rayon::join(|| Scratch::with(forward), || Scratch::with(backward));
        forward.and(backward).map(|()| Edges { before, after })
    }

    pub(super) fn normalized(&self, table: &[f64], t: usize) -> Vec<f64> {
        let mut row = self.edge(table, t);
        self.domain.normalize(&mut row);
        row
    }

    /// α at the end of a chunk and b·β just after it, or nothing if the chain remembers too long.
    fn guess(&self, chunk: &Chunk, scratch: &mut Scratch) -> [Vec<f64>; 2] {
        let (seam, sequence) = (chunk.range.end, self.data.sequence(chunk.sequences.start));
        let flat = vec![1.0; self.width];
        let mut shorter: Option<[Vec<f64>; 2]> = None;
        for length in
            RUN_UPS.into_iter().take_while(|&length| length <= chunk.range.len().min(sequence.end - seam))
        {
            let window = seam - length..seam + length;
            scratch.load(self, window.clone());
            let (emissions, ids) = self.emitter.rows(&window, &scratch.emitted);
            let pass =
                |chain, ids, rows| Some(Pass { chain, ids, entry: Some(&flat), rows, carried: &mut [] });
            let forward = pass(&self.forward, &ids[..length], &mut scratch.alpha);
            sweep(emissions, forward, pass(&self.backward, &ids[length..], &mut scratch.emitting));
            let rows = [self.normalized(&scratch.alpha, length - 1), self.normalized(&scratch.emitting, 0)];
            if let Some([before, after]) = shorter {
                let error = difference(&rows[0], &before).max(difference(&rows[1], &after));
                if error < 1e-8 {
                    return rows;
                } else if error > 1e-2 && length > RUN_UPS[1] {
                    break;
                }
            }
            shorter = Some(rows);
        }
        Default::default()
    }
}
