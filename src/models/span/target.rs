//! Chooses s or λ for a wanted coverage. Coverage rises with λ and falls with s, so both are
//! found by bisection.

use super::renewal::Round;
use super::table::ended;
use super::{Lengths, Process};
use crate::cancel::Progress;
use crate::error::{Error, Result};
use crate::explain::significant;

/// A target this close to what can be reached counts as reached.
const SLACK: f64 = 1e-12;

/// What coverage is measured over.
#[derive(Clone, Copy)]
pub enum Basis<'a> {
    LongRun,
    Sentences(&'a Lengths),
}

impl Basis<'_> {
    /// The expected share of tokens that are taken.
    pub fn coverage(self, process: Process, progress: Progress) -> Result<f64> {
        let Self::Sentences(lengths) = self else { return Ok(process.limit()) };
        let round = Round::new(process);
        let ended = ended(&round, round.skip);
        let hit = round.renew(|n| ended.at(n), lengths.longest(), progress)?;
        Ok(lengths.total(&hit) / lengths.tokens().max(1) as f64)
    }

    /// The process with this `skip` whose coverage is `target`.
    pub fn solve_lambda(self, skip: usize, target: f64, progress: Progress) -> Result<Process> {
        const HALVINGS: usize = 64;
        let coverage = |lambda| self.coverage(Process::new(skip, lambda)?, progress);
        // A large λ is the slowest to work out, so the search reaches one only if it must.
        let (mut low, mut high) = (0.0, target.clamp(0.0, 1.0));
        loop {
            let reached = coverage(high)?;
            let is_last = high == Process::MOST_LAMBDA;
            if target >= 0.0 && reached >= target - if is_last { SLACK } else { 0.0 } {
                break;
            } else if is_last {
                return Err(unreachable(target, &format!("s = {skip}"), [0.0, reached], "a smaller s"));
            }
            (low, high) = (high, if high > 0.0 { high * 2.0 } else { 1.0 }.min(Process::MOST_LAMBDA));
        }
        for _ in 0..HALVINGS {
            let middle = f64::midpoint(low, high);
            if high - low <= 1e-14 * high {
                break;
            }
            *(if coverage(middle)? < target { &mut low } else { &mut high }) = middle;
        }
        // Twelve digits are what is printed, so the printed λ gives the very same result.
        Process::new(skip, significant(high, 12).parse().unwrap_or(high))
    }

    /// The process with this `lambda` whose coverage is nearest to `target`, since s is a whole number.
    pub fn solve_skip(self, lambda: f64, target: f64, progress: Progress) -> Result<Process> {
        let tried = |skip| Ok::<_, Error>((skip, self.coverage(Process::new(skip, lambda)?, progress)?));
        let (mut short, mut long) = (tried(1)?, tried(Process::MOST_SKIP)?);
        if !(long.1 - SLACK..=short.1 + SLACK).contains(&target) {
            return Err(unreachable(target, &format!("λ = {lambda}"), [long.1, short.1], "another λ"));
        }
        while long.0 - short.0 > 1 {
            let middle = tried(short.0.midpoint(long.0))?;
            *(if middle.1 > target { &mut short } else { &mut long }) = middle;
        }
        Process::new(if short.1 - target <= target - long.1 { short.0 } else { long.0 }, lambda)
    }
}

fn unreachable(target: f64, given: &str, [low, high]: [f64; 2], other: &str) -> Error {
    // Rounded inwards, so that both ends can be typed back.
    let (low, high) = (((low - SLACK) * 1e6).ceil().abs() / 1e6, ((high + SLACK) * 1e6).floor() / 1e6);
    Error::usage(
        format!("a coverage of {target} cannot be reached with {given}"),
        format!("Give a target from {} to {high}, or {other}.", low.min(high)),
    )
}
