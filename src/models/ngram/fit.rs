//! The λs or the k that make held-out text most probable.
//!
//! EM for interpolation: μ_n ← (expected tokens that order n gave) / (expected tokens that reached it),
//! over the tokens whose context of that order was seen. Add-k: a search over log k.

use super::model::walk;
use super::{Estimate, Method, Model, ORDER, Rung, Sentences, Smoothing};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::room_for;
use rayon::prelude::*;

pub const K_RANGE: [f64; 2] = [1e-9, 1e3];
const MOST_ITERATIONS: usize = 500;
/// EM stops when no share moves by more.
const TOLERANCE: f64 = 1e-6;
/// Keeps a share off 0 and 1, so that text unlike the held-out text stays possible.
const MARGIN: f64 = 1e-4;
/// Tokens in one task. Sums are added task by task, so that they do not depend on the threads.
const TASK: usize = 4096;

/// The estimate's smoothing with its best parameters. Methods that have none to fit stay as they are.
pub fn fit(estimate: &Estimate, held_out: &Sentences, progress: Progress) -> Result<Smoothing> {
    let mut smoothing = *estimate.smoothing();
    room_for(held_out.tokens().len(), estimate.order() + 1, "fitting the smoothing")?;
    match smoothing.method {
        Method::AddK => smoothing.k = best_k(estimate, held_out, progress)?,
        Method::Interpolation => smoothing.shares = best_shares(estimate, held_out, progress)?,
        _ => {}
    }
    Ok(smoothing)
}

/// Visits each token's rungs, from the unigram up.
fn each_ladder(model: &Estimate, text: &Sentences, mut visit: impl FnMut(&[Rung])) {
    let mut rungs = Vec::new();
    for index in 0..text.len() {
        walk(model, text.get(index), |before, after| {
            rungs.clear();
            rungs.extend((1..=after.len).map(|n| model.rung(n, before, after)));
            visit(&rungs);
        });
    }
}

fn best_k(estimate: &Estimate, held_out: &Sentences, progress: Progress) -> Result<f64> {
    // Tokens with the same two counts have the same probability.
    let mut kinds = std::collections::BTreeMap::<(u32, u32), f64>::new();
    each_ladder(estimate, held_out, |rungs| {
        let Rung { count, total, .. } = rungs[rungs.len() - 1];
        *kinds.entry((count, total as u32)).or_default() += 1.0;
    });
    let size = estimate.counts().vocabulary() as f64;
    let log_likelihood = |k: f64| -> f64 {
        let log = |count, total| ((f64::from(count) + k) / (f64::from(total) + k * size)).ln();
        kinds.iter().map(|(&(count, total), tokens)| tokens * log(count, total)).sum()
    };
    // The curve can have two peaks, so each round looks at the whole of its range before narrowing it.
    let ([mut low, mut high], mut best) = (K_RANGE.map(f64::ln), 0.0);
    for round in 0..6 {
        progress(f64::from(round) / 6.0)?;
        let gap = (high - low) / 24.0;
        let points = (0..=24).map(|index| low + gap * f64::from(index)).map(|x| (x, log_likelihood(x.exp())));
        best = points.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(best, |(x, _)| x);
        (low, high) = (low.max(best - gap), high.min(best + gap));
    }
    Ok(best.exp())
}

type Shares = [f64; ORDER.most + 1];

fn best_shares(estimate: &Estimate, held_out: &Sentences, progress: Progress) -> Result<Shares> {
    let (order, floor) = (estimate.order(), estimate.floor());
    // Each token's c/C at each order, or NaN from the first unseen context on.
    let mut ratios = Vec::with_capacity(held_out.tokens().len() * order);
    each_ladder(estimate, held_out, |rungs| {
        ratios.extend(
            (0..order).map(|n| rungs.get(n).map_or(f64::NAN, |rung| f64::from(rung.count) / rung.total)),
        );
    });
    let mut shares = Smoothing::new(Method::Interpolation).shares;
    for iteration in 0..MOST_ITERATIONS {
        progress(iteration as f64 / MOST_ITERATIONS as f64)?;
        let parts: Vec<_> =
            ratios.par_chunks(TASK * order).map(|part| expect(part, order, floor, &shares)).collect();
        let mut moved: f64 = 0.0;
        for n in 1..=order {
            let [gave, reached] = [0, 1].map(|which| parts.iter().map(|part| part[which][n]).sum::<f64>());
            if reached > 0.0 {
                let share = (gave / reached).clamp(MARGIN, 1.0 - MARGIN);
                moved = moved.max((share - std::mem::replace(&mut shares[n], share)).abs());
            }
        }
        if moved < TOLERANCE {
            break;
        }
    }
    Ok(shares)
}

/// The E step: how many of these tokens each order gave, and how many reached it.
fn expect(ratios: &[f64], order: usize, floor: f64, shares: &Shares) -> [Shares; 2] {
    let [mut gave, mut reached, mut probability] = [Shares::default(); 3];
    probability[0] = floor;
    for ratios in ratios.chunks(order) {
        let top = ratios.iter().take_while(|ratio| !ratio.is_nan()).count();
        for n in 1..=top {
            probability[n] = shares[n] * ratios[n - 1] + (1.0 - shares[n]) * probability[n - 1];
        }
        let mut scale = 1.0 / probability[top];
        for n in (1..=top).rev() {
            gave[n] += scale * shares[n] * ratios[n - 1];
            reached[n] += scale * probability[n];
            scale *= 1.0 - shares[n];
        }
    }
    [gave, reached]
}
