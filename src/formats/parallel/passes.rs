//! Whole passes over a corpus, on every thread.

use super::{Batch, Corpus};
use crate::error::{Error, Result};
use crate::models::span::{Lengths, Tally};
use rayon::prelude::*;

impl Corpus {
    /// Runs `work` on a few batches at a time, while this thread hands over the last few results, in
    /// order, and reads the next few batches. Returns the reader's notes.
    pub fn process<T: Send>(
        &self,
        work: impl Fn(&Batch) -> Result<T> + Sync,
        mut deliver: impl FnMut(T) -> Result<()>,
    ) -> Result<Vec<String>> {
        let mut reader = self.open()?;
        let at_once = 2 * rayon::current_num_threads().min(16);
        let (mut waiting, mut done) = (Vec::new(), Vec::<Result<T>>::new());
        let mut ended = false;
        while !(ended && waiting.is_empty() && done.is_empty()) {
            let (batches, earlier) = (std::mem::take(&mut waiting), std::mem::take(&mut done));
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| {
                    done = batches.into_par_iter().map(|batch: Result<Batch>| work(&batch?)).collect()
                });
                earlier.into_iter().try_for_each(|result| deliver(result?))?;
                while !ended && waiting.len() < at_once {
                    // A fault in reading waits its turn, so that the first fault in the file is the one told.
                    let next = reader.next_batch().transpose();
                    ended = !matches!(next, Some(Ok(_)));
                    waiting.extend(next);
                }
                Ok::<_, Error>(())
            })?;
        }
        Ok(reader.notes)
    }

    /// Reads the corpus through for the lengths of its sentences. `each_batch` may stop it.
    pub fn lengths(&self, each_batch: impl Fn() -> Result<()>) -> Result<(Lengths, Vec<String>)> {
        self.keep_pipes()?;
        let count = |batch: &Batch| {
            let mut tally = Tally::default();
            batch.each(|sentence| {
                tally.add(sentence.source.tokens.len(), []);
                Ok(())
            })?;
            Ok(tally)
        };
        let mut total = Tally::default();
        let notes = self.process(count, |tally| {
            total.absorb(&tally);
            each_batch()
        })?;
        match total.observed().lengths {
            lengths if lengths.tokens() > 0 => Ok((lengths, notes)),
            _ => Err(Error::input("there are no tokens", "Give a sentence on each line.")
                .in_file(&self.source.name)),
        }
    }

    /// The first batch of lines.
    pub fn head(&self) -> Result<Option<Batch>> {
        self.open()?.next_batch()
    }
}
