//! Probabilities from counts. With c = c(h,w) and C = c(h), each method fills a rung like this:
//!
//! ```text
//!                 own               weight                              rungs
//! MLE             c/C               0                                   the longest alone
//! add-k           c/(C + k|V|)      k|V|/(C + k|V|)                     the longest and the floor
//! interpolation   μ·c/C             1 − μ                               blend
//! stupid backoff  c/C               the factor                          back off
//! Katz            (c − D(c))/C      (ΣD/C) / Σ_unseen P_{n−1}(w|h′)     back off
//! Kneser-Ney      (a − D(a))/Σa     ΣD/Σa                               blend
//! ```

use super::discounts::Table;
use super::{ABSENT, Counts, Discounts, Method, Model, Rule, Rung, Smoothing, Trail};
use std::ops::Range;
use std::sync::Arc;

/// A model that smooths counts as it is asked, so that making one counts nothing again.
pub struct Estimate {
    counts: Arc<Counts>,
    order: usize,
    smoothing: Smoothing,
    /// For each order from 1, under the methods that discount.
    tables: Vec<Arc<Table>>,
}

/// The part of a rung that is the same for every word.
struct Context<'a> {
    rung: Rung,
    counts: &'a [u32],
    discounts: &'a Discounts,
}

impl Context<'_> {
    #[inline]
    fn rung(&self, gram: usize) -> Rung {
        let count = self.counts.get(gram).copied().unwrap_or(0);
        let discount = self.discounts.of(count);
        let own = self.rung.share * (f64::from(count) - discount) / self.rung.divisor;
        Rung { seen: count > 0, count, discount, own, ..self.rung }
    }
}

impl Estimate {
    /// An `order` above the depth of the counts is lowered to it.
    pub fn new(counts: Arc<Counts>, order: usize, smoothing: Smoothing) -> Self {
        let order = order.clamp(1, counts.depth());
        let rule = |n| match smoothing.method {
            Method::Katz => Some(Rule::GoodTuring),
            Method::KneserNey => Some(if n == order { Rule::Raw } else { Rule::Adjusted }),
            _ => None,
        };
        let tables = (1..=order).filter_map(|n| Some(counts.table(rule(n)?, n))).collect();
        Self { counts, order, smoothing, tables }
    }

    pub fn counts(&self) -> &Arc<Counts> {
        &self.counts
    }

    pub fn smoothing(&self) -> &Smoothing {
        &self.smoothing
    }

    /// `None` where nothing is taken from the counts of that order.
    pub fn discounts(&self, n: usize) -> Option<&Discounts> {
        let is_unused = self.smoothing.method == Method::Katz && n == 1 && self.counts.is_full(1, 0);
        self.tables.get(n - 1).filter(|_| !is_unused).map(|table| &table.discounts)
    }

    /// P(w|h) for a run of n-grams, given the same for every (n−1)-gram.
    pub(crate) fn probabilities(&self, n: usize, grams: Range<usize>, shorter: &[f64]) -> Vec<f64> {
        let suffixes = &self.counts.levels[n].suffixes;
        let below = |gram: usize| if n == 1 { self.floor() } else { shorter[suffixes[gram] as usize] };
        let mut probabilities = Vec::with_capacity(grams.len());
        for (context, family) in self.counts.levels[n - 1].families(grams) {
            let context = self.context(n, context as u32);
            probabilities.extend(family.map(|gram| context.rung(gram).over(below(gram))));
        }
        probabilities
    }

    /// The weight that an n-gram has as a context, if any word follows it.
    #[inline]
    pub(crate) fn backoff(&self, n: usize, gram: usize) -> Option<f64> {
        let is_context = n < self.order && !self.counts.levels[n].children(gram).is_empty();
        is_context.then(|| self.context(n + 1, gram as u32).rung.weight)
    }

    #[inline(always)]
    fn context(&self, n: usize, context: u32) -> Context<'_> {
        let Smoothing { method, k, factor, shares } = &self.smoothing;
        let (counts, index) = (&*self.counts, context as usize);
        let blends = !matches!(method, Method::StupidBackoff | Method::Katz);
        let weight = if *method == Method::StupidBackoff { *factor } else { 1.0 };
        let passing = Rung { blends, divisor: 1.0, share: 1.0, weight, ..Rung::default() };
        let is_passed = context == ABSENT
            || counts.levels[n - 1].children(index).is_empty()
            || matches!(method, Method::Mle | Method::AddK)
                && n < self.order
                && !counts.levels[n - 1].opening.contains(&index);
        if is_passed {
            return Context { rung: passing, counts: &[], discounts: &Discounts::NONE };
        }
        let undiscounted = |change: &dyn Fn(Rung) -> Rung| {
            let total = f64::from(counts.total(n, index));
            let rung = change(Rung { total, divisor: total, ..passing });
            Context { rung, counts: &counts.levels[n].counts, discounts: &Discounts::NONE }
        };
        let discounted = |rung| {
            let discounts = &self.tables[n - 1].discounts;
            Context { rung, counts: counts.counts_under(discounts.rule, n), discounts }
        };
        match method {
            Method::Mle => undiscounted(&|rung| Rung { weight: 0.0, ..rung }),
            Method::AddK => undiscounted(&|rung| {
                let freed = k * counts.vocabulary() as f64;
                Rung { freed, divisor: rung.total + freed, weight: freed / (rung.total + freed), ..rung }
            }),
            Method::Interpolation => {
                undiscounted(&|rung| Rung { share: shares[n], weight: 1.0 - shares[n], ..rung })
            }
            Method::StupidBackoff => undiscounted(&|rung| rung),
            // Where every word was seen there is none to give anything to.
            Method::Katz if counts.is_full(n, index) => undiscounted(&|rung| rung),
            Method::Katz => discounted(self.katz(n, index, passing)),
            Method::KneserNey => {
                let tally = self.tables[n - 1].tally(counts, index);
                let (total, freed) = (tally.total, tally.freed);
                discounted(Rung { total, divisor: total, freed, weight: freed / total, ..passing })
            }
        }
    }

    fn katz(&self, n: usize, context: usize, passing: Rung) -> Rung {
        let counts = &*self.counts;
        // A context whose counts are all trusted frees nothing, so it is charged one unseen token.
        let charged = |n: usize, context| {
            let tally = self.tables[n - 1].tally(counts, context);
            (tally, f64::from(tally.freed == 0.0 && !counts.is_full(n, context)))
        };
        let (tally, extra) = charged(n, context);
        let room = if n == 1 {
            counts.unseen_words as f64 / counts.vocabulary() as f64
        } else {
            let (shorter, extra) = charged(n - 1, counts.shorter_context(n, context));
            (shorter.total + extra - tally.covered) / (shorter.total + extra)
        };
        let (divisor, freed) = (tally.total + extra, tally.freed + extra);
        Rung { total: tally.total, divisor, freed, room, weight: freed / divisor / room, ..passing }
    }
}

impl Model for Estimate {
    fn order(&self) -> usize {
        self.order
    }

    fn distinct(&self, n: usize) -> usize {
        self.counts.distinct(n)
    }

    fn floor(&self) -> f64 {
        let is_unsmoothed = matches!(self.smoothing.method, Method::Mle | Method::StupidBackoff);
        if is_unsmoothed { 0.0 } else { 1.0 / self.counts.vocabulary() as f64 }
    }

    /// Only the longest n-gram is searched for, since it leads to its suffixes.
    fn advance(&self, before: &Trail, history: &[u32]) -> Trail {
        let (mut after, word) = (Trail::empty(self.order.min(before.len + 1)), history[history.len() - 1]);
        let mut longer = None;
        for n in (1..=after.len).rev() {
            longer = match longer {
                Some(gram) => Some(self.counts.levels[n + 1].suffixes[gram as usize]),
                None => self.counts.find(n, before.grams[n - 1], word),
            };
            after.grams[n] = longer.unwrap_or(ABSENT);
        }
        after
    }

    #[inline(always)]
    fn rung(&self, n: usize, before: &Trail, after: &Trail) -> Rung {
        self.context(n, before.grams[n - 1]).rung(after.grams[n] as usize)
    }

    fn successors(&self, n: usize, trail: &Trail, _: &[u32], visit: &mut dyn FnMut(u32, f64)) {
        let context = self.context(n, trail.grams[n - 1]);
        if context.counts.is_empty() {
            return;
        }
        for gram in self.counts.levels[n - 1].children(trail.grams[n - 1] as usize) {
            let rung = context.rung(gram);
            if rung.seen {
                visit(self.counts.levels[n].words[gram], rung.own);
            }
        }
    }
}
