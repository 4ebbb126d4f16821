//! The weight e(A) of all the ways in which A derives no words: the least solution of
//!
//! ```text
//! e(A) = w(A → ε) + Σ w(A → B) · e(B) + Σ w(A → B C) · e(B) · e(C)
//! ```
//!
//! Newton's method needs no subtraction here. Each round solves the equations linearised at e for a
//! gain Δ, and what that leaves out, Σ w · Δ(B) · Δ(C), starts the next round.

use super::closure::{Closure, close};
use super::grammar::{derivable, phrases_of};
use super::normal::NormalRule;
use super::{Semiring, Total, Weights};
use crate::error::Result;
use crate::limits::Limit;
use std::f64::consts::LN_10;

const ROUNDS: Limit = Limit { name: "rounds to sum the empty derivations", most: 300 };
const COUNT_DIGITS: Limit = Limit { name: "digits in a count of empty derivations", most: 1_000 };
const ZEROS: Limit = Limit { name: "leading zeros in an empty derivation's probability", most: 1_000_000 };

/// `rules` have at most two symbols on the right.
pub fn empty_weights<'a>(len: usize, rules: impl Iterator<Item = &'a NormalRule>) -> Result<Vec<Weights>> {
    let mut rules: Vec<_> =
        rules.filter(|rule| phrases_of(&rule.right).count() == rule.right.len()).collect();
    let nullable = derivable(len, rules.iter().map(|rule| (rule.left as usize, phrases_of(&rule.right))));
    rules.retain(|rule| phrases_of(&rule.right).all(|child| nullable[child]));
    let (mut empty, mut gain) = (vec![Weights::ZERO; len], vec![Weights::ZERO; len]);
    for round in 1.. {
        ROUNDS.check(round)?;
        let (mut slopes, mut next) = (vec![Vec::new(); len], vec![Weights::ZERO; len]);
        for NormalRule { left, right, weights, .. } in &rules {
            let (left, mut children) = (*left as usize, phrases_of(right));
            match (children.next(), children.next()) {
                (Some(first), Some(second)) => {
                    slopes[left].push((first, weights.times(&empty[second])));
                    slopes[left].push((second, weights.times(&empty[first])));
                    next[left].add(&weights.times(&gain[first]).times(&gain[second]));
                }
                (Some(only), None) => slopes[left].push((only, weights.clone())),
                _ if round == 1 => next[left].add(weights),
                _ => {}
            }
        }
        slopes.iter_mut().for_each(|row| row.retain(|(_, slope)| !slope.is_zero()));
        close(&Closure::new(&slopes)?.links, &mut next);
        gain = next;
        let mut has_changed = false;
        for (sum, gain) in empty.iter_mut().zip(&gain).filter(|(_, gain)| !gain.is_zero()) {
            let before = sum.clone();
            sum.add(gain);
            // Rounding can carry the last step past a double root at 1.
            if sum.total.ln() > 0.0 {
                sum.total = Total::of(1.0);
            }
            has_changed |= *sum != before;
            ZEROS.check((-sum.best.0 / LN_10) as usize)?;
            if !sum.ways.is_infinite() {
                COUNT_DIGITS.check((sum.ways.ln() / LN_10) as usize + 1)?;
            }
        }
        if !has_changed {
            break;
        }
    }
    Ok(empty)
}
