//! The memo table, with P the Poisson mass:
//!
//! ```text
//! Comb(i)  = (1/s) Σ_{m=1..min(i,s)} P(i−m)           one round covers exactly i tokens
//! Ended(n) = (1/s) Σ_{m=1..min(n−1,s)} Pr[p ≥ n−m]    the first span holds token n
//! E(n)     = Ended(n) + Σ_{i=1..n−1} Comb(i)·E(n−i)   token n is taken
//! U(n)     = max(0, (s−n+1)/s) + Σ_{i=1..n−1} Comb(i)·U(n−i)   token n is skipped
//! ```

use super::renewal::Round;
use super::{Curve, Expected, Lengths, Process, SpanLengths};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::{SPAN_LENGTH, room_for};

/// E(n) and the rows that it is worked out from, up to some length.
pub struct Table {
    pub process: Process,
    pub length: usize,
    pub comb: Curve,
    pub ended: Curve,
    /// E(n).
    pub hit: Curve,
    /// U(n). It has a recurrence of its own, so that E(n) + U(n) = 1 stays a check.
    pub miss: Curve,
    round: Round,
}

impl Table {
    /// Fills the table for positions 1 to `length`.
    pub fn new(process: Process, length: usize, progress: Progress) -> Result<Self> {
        SPAN_LENGTH.check(length)?;
        room_for(length, 5, "the table")?;
        let round = Round::new(process);
        let comb = round.over_skips(round.skip, |k| round.spans.exactly(k));
        let ended = ended(&round, round.skip);
        let in_first_skip = |n| (round.skip + 1).saturating_sub(n) as f64 / round.skip as f64;
        let (hit, miss) = rayon::join(
            || round.renew(|n| ended.at(n), length, progress),
            || round.renew(in_first_skip, length, progress),
        );
        Ok(Self { process, length, comb, ended, hit: hit?, miss: miss?, round })
    }

    pub(crate) fn spans(&self) -> &SpanLengths {
        &self.round.spans
    }

    /// Comb(i) is 0 for i past this.
    pub fn width(&self) -> usize {
        self.round.width()
    }

    /// Ended(n) and E(n) by the published formula, whose bound s−1 drops the longest skip.
    pub fn published(&self, progress: Progress) -> Result<(Curve, Curve)> {
        let ended = ended(&self.round, self.round.skip - 1);
        let hit = self.round.renew(|n| ended.at(n), self.length, progress)?;
        Ok((ended, hit))
    }

    /// What the process is expected to take from sentences of these lengths.
    pub fn expected(&self, lengths: Lengths, progress: Progress) -> Result<Expected> {
        let (round, longest) = (&self.round, lengths.longest());
        SPAN_LENGTH.check(longest)?;
        let first_start =
            round.over_skips(round.skip, |k| if k == 1 { round.spans.at_least(1) } else { 0.0 });
        let starts = round.renew(|n| first_start.at(n), longest, progress)?;
        let hit = match longest <= self.length {
            true => self.hit.clone(),
            false => round.renew(|n| self.ended.at(n), longest, progress)?,
        };
        Ok(Expected::new(lengths, hit, starts))
    }
}

pub(super) fn ended(round: &Round, longest_skip: usize) -> Curve {
    round.over_skips(longest_skip, |k| if k == 0 { 0.0 } else { round.spans.at_least(k) })
}
