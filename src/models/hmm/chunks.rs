//! Observations cut into chunks that fit in cache, and the recurrence set up to cross them.

use super::Hmm;
use super::emitter::{Emitted, Emitter};
use crate::error::Result;
use crate::models::em::Observations;
use crate::models::kernels::sweep::{Chain, Domain, Pass, sweep, width};
use crate::models::kernels::{Aligned, TILE, aligned, dense};
use std::cell::Cell;
use std::ops::Range;

/// Several whole sequences, or a piece of one long one.
#[derive(Clone)]
pub(super) struct Chunk {
    pub range: Range<usize>,
    pub sequences: Range<usize>,
    /// Whether a sequence starts with its first observation, and whether one ends with its last.
    pub opens: bool,
    pub closes: bool,
}

impl Chunk {
    /// Each sequence, with the part of it that is here, counted from the start of the chunk.
    pub fn pieces<'a>(
        &self,
        data: &'a Observations,
    ) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        let Range { start, end } = self.range;
        self.sequences.clone().map(move |index| {
            let sequence = data.sequence(index);
            (index, sequence.start.max(start) - start..sequence.end.min(end) - start)
        })
    }
}

/// Chunks that begin and end with whole sequences, and so need nothing from any others.
pub(super) type Run = Vec<Chunk>;

/// Cuts the data into runs of at least `least` chunks. The cuts do not depend on the number of threads.
pub(super) fn runs(hmm: &Hmm, data: &Observations, least: usize) -> Vec<Run> {
    let length = chunk_length(hmm, data);
    let mut runs: Vec<Run> = Vec::new();
    for (index, sequence) in data.sequences().enumerate() {
        let last = runs.last_mut().and_then(|run| run.last_mut());
        if let Some(chunk) = last.filter(|chunk| chunk.opens && sequence.end - chunk.range.start <= length) {
            (chunk.range.end, chunk.sequences.end) = (sequence.end, index + 1);
            continue;
        }
        let pieces = sequence.clone().step_by(length).map(|start| Chunk {
            range: start..(start + length).min(sequence.end),
            sequences: index..index + 1,
            opens: start == sequence.start,
            closes: start + length >= sequence.end,
        });
        match runs.last_mut().filter(|run| run.len() < least) {
            Some(run) => run.extend(pieces),
            None => runs.push(pieces.collect()),
        }
    }
    runs
}

pub(super) fn chunk_length(hmm: &Hmm, data: &Observations) -> usize {
    let columns = data.points().map_or(0, |points| points.dimension());
    ((1 << 18) / (4 * width(hmm.size()) + 2 * columns)).clamp(256, 2048).next_multiple_of(TILE)
}

/// A model and its data, in one domain.
pub(super) struct Lattice<'a> {
    pub hmm: &'a Hmm,
    pub data: &'a Observations,
    pub domain: Domain,
    pub width: usize,
    pub emitter: Emitter<'a>,
    pub forward: Chain,
    pub backward: Chain,
}

impl<'a> Lattice<'a> {
    pub fn new(hmm: &'a Hmm, data: &'a Observations, domain: Domain) -> Result<Self> {
        let k = hmm.size();
        let ends = hmm.stop.clone().unwrap_or_else(|| vec![1.0; k]);
        Ok(Self {
            hmm,
            data,
            domain,
            width: width(k),
            emitter: Emitter::new(hmm, data, domain)?,
            forward: Chain::new(domain, &hmm.transition, &hmm.start),
            backward: Chain::new(domain, &dense::transposed(&hmm.transition, k), &ends),
        })
    }

    /// Fills the scratch's α for a chunk, given the row before it if it does not open a sequence.
    pub fn sweep_forward(&self, chunk: &Chunk, before: &[f64], scratch: &mut Scratch) {
        scratch.load(self, chunk.range.clone());
        let (emissions, ids) = self.emitter.rows(&chunk.range, &scratch.emitted);
        for (_, piece) in chunk.pieces(self.data) {
            let (rows, entry) =
                (&mut scratch.alpha[piece.start * self.width..], (!chunk.opens).then_some(before));
            sweep(
                emissions,
                Some(Pass { chain: &self.forward, ids: &ids[piece], entry, rows, carried: &mut [] }),
                None,
            );
        }
    }

    /// Fills the scratch's β and b·β, given b·β after the chunk if it does not close a sequence.
    pub fn sweep_backward(&self, chunk: &Chunk, after: &[f64], scratch: &mut Scratch) {
        scratch.load(self, chunk.range.clone());
        let (emissions, ids) = self.emitter.rows(&chunk.range, &scratch.emitted);
        for (_, piece) in chunk.pieces(self.data) {
            let (at, entry) = (piece.start * self.width, (!chunk.closes).then_some(after));
            let (rows, carried) = (&mut scratch.emitting[at..], &mut scratch.beta[at..]);
            sweep(
                emissions,
                None,
                Some(Pass { chain: &self.backward, ids: &ids[piece], entry, rows, carried }),
            );
        }
    }

    /// Row `t` of a scratch table, without its padding.
    pub fn row<'b>(&self, table: &'b [f64], t: usize) -> &'b [f64] {
        &table[t * self.width..][..self.hmm.size()]
    }

    /// Row `t` with its padding, to enter another chunk with.
    pub fn edge(&self, table: &[f64], t: usize) -> Vec<f64> {
        table[t * self.width..][..self.width].to_vec()
    }

    /// Copies rows into a table that has no padding, for as long as that lasts.
    pub fn unpad(&self, rows: &[f64], table: &mut [f64]) {
        for (to, from) in table.chunks_exact_mut(self.hmm.size()).zip(rows.chunks_exact(self.width)) {
            to.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
        }
    }
}

/// One chunk's tables. Each thread keeps one, so that an iteration allocates none.
pub(super) struct Scratch {
    pub emitted: Emitted,
    pub alpha: Aligned,
    pub beta: Aligned,
    /// b(j, o_t)·β_t(j).
    pub emitting: Aligned,
}

impl Scratch {
    pub fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            static KEPT: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
        }
        let mut scratch = KEPT.take().unwrap_or_else(|| {
            let [alpha, beta, emitting] = [0; 3].map(|length| aligned(0.0, length));
            Box::new(Self { emitted: Emitted::default(), alpha, beta, emitting })
        });
        let result = work(&mut scratch);
        KEPT.set(Some(scratch));
        result
    }

    pub fn load(&mut self, lattice: &Lattice, range: Range<usize>) {
        let numbers = (range.len() + TILE) * lattice.width;
        for table in [&mut self.alpha, &mut self.beta, &mut self.emitting] {
            table.resize(table.len().max(numbers), 0.0);
        }
        lattice.emitter.load(range, &mut self.emitted);
    }
}
