//! What is taken from a count r, judged by t_r, the number of n-grams of that order with that count.
//!
//! Kneser-Ney:  D_r = r − (r+1)·Y·t_{r+1}/t_r for r = 1, 2, 3, with Y = t₁/(t₁ + 2t₂). D₃ serves above 3.
//! Good-Turing: D_r = (r − (r+1)·t_{r+1}/t_r) / (1 − (m+1)·t_{m+1}/t₁) for r up to m = 5, and 0 above.

use super::{Counts, ORDER};
use foldhash::HashMap;
use std::sync::{Arc, OnceLock};

/// Katz trusts any count above this.
const TRUSTED: usize = 5;
/// A context with more successors than this is tallied once and looked up afterwards.
const WIDE: usize = 12;

/// Which counts a discount is worked out from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Kneser-Ney at its highest order.
    Raw,
    /// Kneser-Ney below it.
    Adjusted,
    GoodTuring,
}

#[derive(Clone, Debug)]
pub struct Discounts {
    pub rule: Rule,
    /// t_r, by r. The last stands for that count alone.
    pub frequencies: [usize; TRUSTED + 2],
    /// The highest count whose discount comes from the formula. 0 where the text is too small for it.
    pub estimated: usize,
    amounts: [f64; TRUSTED + 2],
}

impl Discounts {
    pub(super) const NONE: Self =
        Self { rule: Rule::Raw, frequencies: [0; TRUSTED + 2], estimated: 0, amounts: [0.0; TRUSTED + 2] };

    fn new(rule: Rule, counts: &[u32]) -> Self {
        let mut tallies = [0; TRUSTED + 3];
        counts.iter().for_each(|&count| tallies[(count as usize).min(TRUSTED + 2)] += 1);
        let frequencies = std::array::from_fn(|count| tallies[count]);
        let t = frequencies.map(|frequency| frequency as f64);
        let (estimated, amounts) = match rule {
            Rule::GoodTuring => good_turing(t).unwrap_or((0, [0.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5])),
            _ => kneser_ney(t).unwrap_or((0, [0.0, 0.5, 1.0, 1.5, 1.5, 1.5, 1.5])),
        };
        Self { rule, frequencies, estimated, amounts }
    }

    #[inline]
    pub fn of(&self, count: u32) -> f64 {
        self.amounts[(count as usize).min(TRUSTED + 1)]
    }
}

type Estimated = Option<(usize, [f64; TRUSTED + 2])>;

fn kneser_ney(t: [f64; TRUSTED + 2]) -> Estimated {
    let y = t[1] / (t[1] + 2.0 * t[2]);
    let amount = |r: usize| r as f64 - (r + 1) as f64 * y * t[r + 1] / t[r];
    // A discount of 0 could leave a context nothing for the words that it has not seen.
    let is_sound = (1..=3).all(|r| t[r] > 0.0 && amount(r) > 1e-9 && amount(r) <= r as f64);
    is_sound.then(|| (3, std::array::from_fn(|r| if r == 0 { 0.0 } else { amount(r.min(3)) })))
}

/// Trusts lower counts until every discount leaves part of its count.
fn good_turing(t: [f64; TRUSTED + 2]) -> Estimated {
    (2..=TRUSTED).rev().find_map(|most| {
        let scale = 1.0 - (most + 1) as f64 * t[most + 1] / t[1];
        let amount = |r: usize| (r as f64 - (r + 1) as f64 * t[r + 1] / t[r]) / scale;
        let is_sound = (1..=most).all(|r| scale > 0.0 && amount(r) > 1e-9 && amount(r) < r as f64 - 1e-9);
        is_sound
            .then(|| (most, std::array::from_fn(|r| if (1..=most).contains(&r) { amount(r) } else { 0.0 })))
    })
}

/// Sums over the words that follow one context.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub total: f64,
    /// The sum of their discounts.
    pub freed: f64,
    /// For Katz: what the same words keep of their counts after the shorter context.
    pub covered: f64,
}

/// One order's discounts. They depend on the counts alone, so every estimate shares them.
pub(super) struct Table {
    n: usize,
    pub discounts: Discounts,
    shorter: Option<Arc<Table>>,
    wide: HashMap<usize, Tally>,
}

pub(super) type Tables = [[OnceLock<Arc<Table>>; 3]; ORDER.most + 1];

impl Counts {
    pub(super) fn table(&self, rule: Rule, n: usize) -> Arc<Table> {
        let build = || {
            let shorter = (rule == Rule::GoodTuring && n > 1).then(|| self.table(rule, n - 1));
            let discounts = Discounts::new(rule, self.counts_under(rule, n));
            let table = Table { n, discounts, shorter, wide: HashMap::default() };
            let contexts = &self.levels[n - 1];
            let wide = (0..contexts.words.len()).filter(|&context| contexts.children(context).len() > WIDE);
            Arc::new(Table {
                wide: wide.map(|context| (context, table.add_up(self, context))).collect(),
                ..table
            })
        };
        self.tables[n][rule as usize].get_or_init(build).clone()
    }

    #[inline]
    pub(super) fn counts_under(&self, rule: Rule, n: usize) -> &[u32] {
        if rule == Rule::Adjusted { &self.levels[n].adjusted } else { &self.levels[n].counts }
    }
}

impl Table {
    #[inline]
    pub(crate) fn tally(&self, counts: &Counts, context: usize) -> Tally {
        let is_wide = counts.levels[self.n - 1].children(context).len() > WIDE;
        if is_wide { self.wide[&context] } else { self.add_up(counts, context) }
    }

    #[inline]
    fn add_up(&self, counts: &Counts, context: usize) -> Tally {
        let (n, rule) = (self.n, self.discounts.rule);
        let family = counts.levels[n - 1].children(context);
        let mut tally = Tally::default();
        for &count in &counts.counts_under(rule, n)[family.clone()] {
            tally.total += f64::from(count);
            tally.freed += self.discounts.of(count);
        }
        if let Some(shorter) = &self.shorter {
            let is_full = counts.is_full(n - 1, counts.shorter_context(n, context));
            let discounts = if is_full { &Discounts::NONE } else { &shorter.discounts };
            let suffixes = counts.levels[n].suffixes[family].iter();
            let seen = suffixes.map(|&suffix| counts.levels[n - 1].counts[suffix as usize]);
            tally.covered = seen.map(|count| f64::from(count) - discounts.of(count)).sum();
        }
        tally
    }
}
