//! The textbook algorithms in plain logarithms, sharing no code with the fast ones but a single point's density.

use trellis::explain::log_sum_exp;
use trellis::models::em::{Model, Observations, Parameters, Part};
use trellis::models::hmm::Hmm;

#[derive(Default)]
pub struct Plain {
    pub log_likelihoods: Vec<f64>,
    pub best: Vec<f64>,
    pub posterior: Vec<f64>,
    pub filtered: Vec<f64>,
    /// Σ ξ, K × K.
    pub moves: Vec<f64>,
}

pub fn forward_backward(hmm: &Hmm, data: &Observations) -> Plain {
    let k = hmm.size();
    let a: Vec<f64> = hmm.transition.iter().map(|share| share.ln()).collect();
    let stop: Vec<f64> = (0..k).map(|i| hmm.stop.as_ref().map_or(0.0, |stop| stop[i].ln())).collect();
    let each = |value: &dyn Fn(usize) -> f64| (0..k).map(value).collect::<Vec<f64>>();
    let mut plain = Plain { moves: vec![0.0; k * k], ..Plain::default() };
    for sequence in data.sequences() {
        let b: Vec<Vec<f64>> = sequence.map(|t| each(&|j| hmm.log_emission(data, t, j))).collect();
        let mut alpha = vec![each(&|j| hmm.start[j].ln() + b[0][j])];
        let (mut delta, mut beta) = (alpha[0].clone(), vec![stop.clone(); b.len()]);
        for t in 1..b.len() {
            alpha.push(each(&|j| log_sum_exp((0..k).map(|i| alpha[t - 1][i] + a[i * k + j])) + b[t][j]));
            delta = each(&|j| {
                (0..k).map(|i| delta[i] + a[i * k + j]).fold(f64::NEG_INFINITY, f64::max) + b[t][j]
            });
        }
        let total = log_sum_exp((0..k).map(|i| alpha[b.len() - 1][i] + stop[i]));
        for t in (1..b.len()).rev() {
            beta[t - 1] = each(&|i| log_sum_exp((0..k).map(|j| a[i * k + j] + b[t][j] + beta[t][j])));
            for (cell, sum) in plain.moves.iter_mut().enumerate() {
                *sum += (alpha[t - 1][cell / k] + a[cell] + b[t][cell % k] + beta[t][cell % k] - total).exp();
            }
        }
        for (alpha, beta) in alpha.iter().zip(&beta) {
            let so_far = log_sum_exp(alpha.iter().copied());
            plain.posterior.extend(each(&|i| (alpha[i] + beta[i] - total).exp()));
            plain.filtered.extend(each(&|i| (alpha[i] - so_far).exp()));
        }
        plain.log_likelihoods.push(total);
        plain.best.push((0..k).map(|i| delta[i] + stop[i]).fold(f64::NEG_INFINITY, f64::max));
    }
    plain
}

pub fn log_likelihood(model: &Model, data: &Observations) -> f64 {
    match model {
        Model::Hmm(hmm) => forward_backward(hmm, data).log_likelihoods.iter().sum(),
        Model::Gmm(gmm) => (0..data.length())
            .map(|row| log_sum_exp(joint(model, data, row).into_iter().take(gmm.size())))
            .sum(),
    }
}

/// ln(weight × density) of one row under each component of a mixture.
pub fn joint(model: &Model, data: &Observations, row: usize) -> Vec<f64> {
    let (point, set) = (data.points().unwrap().row(row), model.gaussians()[0]);
    model
        .row(Part::Weights, 0)
        .iter()
        .enumerate()
        .map(|(k, weight)| weight.ln() + set.log_density(k, &point))
        .collect()
}
