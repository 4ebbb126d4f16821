//! Chains of unit rules, cycles included. With U(A,B) the weight of `A → B`, this solves
//!
//! ```text
//! x(A) = b(A) + Σ_B U(A,B) · x(B)
//! ```
//!
//! by sparse Gaussian elimination, done once and then replayed for each b.

use super::{Semiring, Weights};
use crate::error::Result;
use crate::limits::Limit;
use std::collections::BTreeMap;

const ELIMINATIONS: Limit = Limit { name: "steps to untangle cycles of unit rules", most: 20_000_000 };

/// `x(to) += weight · x(from)`, or `x(to) ×= weight` where the two are the same.
pub struct Link<W> {
    pub to: usize,
    pub from: usize,
    pub weight: W,
}

pub struct Closure {
    pub links: Vec<Link<Weights>>,
    /// A symbol that comes back to itself with probability 1.
    pub trapped: Option<usize>,
}

impl Closure {
    /// `units[a]` lists each `(b, U(a,b))`.
    pub fn new(units: &[Vec<(usize, Weights)>]) -> Result<Self> {
        let order = children_first(units);
        let mut rank = vec![0; units.len()];
        order.iter().enumerate().for_each(|(place, &symbol)| rank[symbol] = place);
        let (mut links, mut trapped, mut work) = (Vec::new(), None, 0);
        // What each solved row still owes to later ones, which is nothing outside a cycle.
        let mut owed: Vec<Vec<(usize, Weights)>> = Vec::with_capacity(order.len());
        for (place, &to) in order.iter().enumerate() {
            let mut row = BTreeMap::new();
            units[to]
                .iter()
                .for_each(|(from, weight)| row.entry(rank[*from]).or_insert(Weights::ZERO).add(weight));
            while let Some(first) = row.first_entry().filter(|first| *first.key() < place) {
                let (earlier, weight) = first.remove_entry();
                for (later, onward) in &owed[earlier] {
                    row.entry(*later).or_insert(Weights::ZERO).add(&weight.times(onward));
                }
                work += owed[earlier].len();
                links.push(Link { to, from: order[earlier], weight });
            }
            ELIMINATIONS.check(work)?;
            if let Some(cycle) = row.remove(&place) {
                let weight = cycle.repeated().unwrap_or_else(|| {
                    trapped = Some(to);
                    Weights { ways: super::Ways::INFINITE, ..Weights::of(1.0) }
                });
                row.values_mut().for_each(|onward| *onward = onward.times(&weight));
                links.push(Link { to, from: to, weight });
            }
            owed.push(row.into_iter().collect());
        }
        for (&to, row) in order.iter().zip(owed).rev() {
            links.extend(row.into_iter().map(|(later, weight)| Link { to, from: order[later], weight }));
        }
        Ok(Self { links, trapped })
    }
}

/// Turns b into x.
pub fn close<W: Semiring>(links: &[Link<W>], values: &mut [W]) {
    for Link { to, from, weight } in links {
        if !values[*from].is_zero() {
            let product = values[*from].times(weight);
            if to == from { values[*to] = product } else { values[*to].add(&product) }
        }
    }
}

/// Depth-first finishing order.
fn children_first(units: &[Vec<(usize, Weights)>]) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::with_capacity(units.len()), vec![false; units.len()]);
    let mut stack: Vec<(usize, bool)> = (0..units.len()).map(|symbol| (symbol, false)).collect();
    while let Some((symbol, is_finished)) = stack.pop() {
        if is_finished {
            order.push(symbol);
        } else if !std::mem::replace(&mut seen[symbol], true) {
            stack.push((symbol, true));
            stack.extend(units[symbol].iter().map(|(child, _)| (*child, false)));
        }
    }
    order
}
