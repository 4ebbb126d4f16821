//! The paths that tie with the best.

use super::solution::Decoded;
use crate::error::{Result, counted};
use crate::explain::significant;
use crate::view::Job;

impl Decoded {
    /// Follows every tied pointer back, counting the best paths through each cell.
    pub fn find_ties(&mut self, job: &Job) -> Result<()> {
        let (hmm, k) = (self.inputs.hmm(), self.inputs.size());
        let (mut on_best, mut best_counts) = (vec![false; self.reach * k], Vec::<f64>::new());
        let (mut counts, mut earlier) = (vec![0.0; k], vec![0.0; k]);
        for range in self.inputs.data.observations.sequences().take(self.decoded_sequences()) {
            counts.fill(0.0);
            self.viterbi.last_states(hmm, range.end - 1).into_iter().for_each(|state| counts[state] = 1.0);
            for t in range.clone().rev() {
                job.cancel.check()?;
                earlier.fill(0.0);
                for state in (0..k).filter(|&state| counts[state] > 0.0) {
                    on_best[t * k + state] = true;
                    if t > range.start {
                        self.viterbi
                            .predecessors(hmm, t, state)
                            .into_iter()
                            .for_each(|from| earlier[from] += counts[state]);
                    }
                }
                std::mem::swap(&mut counts, &mut earlier);
            }
            best_counts.push(earlier.iter().sum());
        }
        self.tied_sequences = best_counts.iter().filter(|&&count| count > 1.0).count();
        (self.on_best, self.best_counts) = (on_best, best_counts);
        Ok(())
    }

    /// "2 best paths tie", where they do.
    pub fn tie(&self, sequence: usize) -> Option<String> {
        let count = *self.best_counts.get(sequence).filter(|count| **count > 1.0)?;
        Some(format!(
            "{} best paths tie",
            if count < 1e9 { significant(count, 9) } else { "Very many".into() }
        ))
    }

    pub fn note_on_ties(&self) -> Option<String> {
        let tie = match self.inputs.has_many_sequences() {
            true => (self.tied_sequences > 0)
                .then(|| format!("Best paths tie in {}", counted(self.tied_sequences, "sequence"))),
            false => self.tie(0),
        };
        Some(tie? + ". The one given takes the first state at each tie.")
    }
}
