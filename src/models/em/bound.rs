//! Why EM works. With q the posterior over everything hidden under the old parameters, for any θ:
//!
//! ```text
//! ln P(O | θ) = Q(θ) + H(q) + KL(q ‖ posterior under θ)        Q(θ) = Σ q·ln P(O, hidden | θ)
//! ```

use super::{Counts, Em, Model, NEGLIGIBLE, Parameters, Part};
use crate::error::Result;
use crate::models::hmm::log_poisson;

/// log L = Q + H + KL, at one set of parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    pub log_likelihood: f64,
    pub q: f64,
    pub entropy: f64,
    pub kl: f64,
}

impl Em<'_> {
    /// The three terms at `at`, where `counts` is the E step of `old`.
    pub fn bound(&self, old: &Model, counts: &Counts, at: &Model) -> Result<Bound> {
        // The gap is 0 at the old parameters, which gives H; H does not change along the line.
        let entropy = counts.log_likelihood - counts.expected_log_joint(old);
        let (log_likelihood, q) = (self.expect(at)?.log_likelihood, counts.expected_log_joint(at));
        Ok(Bound { log_likelihood, q, entropy, kl: (log_likelihood - q - entropy).max(0.0) })
    }
}

impl Counts {
    /// Q(θ).
    fn expected_log_joint(&self, model: &Model) -> f64 {
        let times = |count: f64, log: f64| if count > NEGLIGIBLE { count * log } else { 0.0 };
        let mut q = 0.0;
        for entry in
            model.parts().iter().filter(|part| part.is_distribution()).flat_map(|&part| model.entries(part))
        {
            q += times(self.row(model, entry.part, entry.row)[entry.column], model.get(entry).ln());
        }
        for entry in model.entries(Part::Rates) {
            q += self
                .poisson(entry.row)
                .map(|(value, count)| times(count, log_poisson(model.get(entry), value)))
                .sum::<f64>();
        }
        let sets = model.gaussians();
        let components = sets.iter().flat_map(|set| set.each());
        for (index, (mean, covariance)) in components.enumerate() {
            let Some(root) = covariance.root() else { return f64::NEG_INFINITY };
            let scatter = |(i, j)| self.moments.scatter(index, |column| mean[column], i, j);
            let precision = root.precision().into_iter().enumerate();
            let distances: f64 =
                precision.map(|(cell, each)| each * scatter(covariance.layout.place(cell))).sum();
            q -= self.moments.weights[index] * root.normalizer() + 0.5 * distances;
        }
        q
    }
}
