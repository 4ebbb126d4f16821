//! The six methods and their parameters.

use super::ORDER;

/// A way of giving probability to unseen n-grams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Mle,
    AddK,
    Interpolation,
    StupidBackoff,
    Katz,
    KneserNey,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Mle, Self::AddK, Self::Interpolation, Self::StupidBackoff, Self::Katz, Self::KneserNey];
    pub(crate) const NAMES: &[&str] =
        &["mle", "add-k", "interpolation", "stupid-backoff", "katz", "kneser-ney"];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|method| method.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

/// A method with its parameters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smoothing {
    pub method: Method,
    pub k: f64,
    /// Stupid backoff's factor.
    pub factor: f64,
    /// Interpolation's μ_n = λ_n / (λ₀ + … + λ_n): the share that order n keeps of the weight that
    /// reaches it. An unseen context keeps none, which hands its λ to the shorter ones in proportion.
    pub(super) shares: [f64; ORDER.most + 1],
}

impl Smoothing {
    pub fn new(method: Method) -> Self {
        let mut shares = [0.5; ORDER.most + 1];
        shares[..2].copy_from_slice(&[1.0, 0.9]);
        Self { method, k: 1.0, factor: 0.4, shares }
    }

    /// Another method, with only those of these parameters that it reads.
    pub(crate) fn only_for(&self, method: Method) -> Self {
        let plain = Self::new(method);
        match method {
            Method::AddK => Self { k: self.k, ..plain },
            Method::Interpolation => Self { shares: self.shares, ..plain },
            Method::StupidBackoff => Self { factor: self.factor, ..plain },
            _ => plain,
        }
    }

    /// λ₀ for the uniform distribution, then λ₁ to λ_order.
    pub fn lambdas(&self, order: usize) -> Vec<f64> {
        let reaching = |n: usize| self.shares[n + 1..=order].iter().map(|share| 1.0 - share).product::<f64>();
        (0..=order).map(|n| self.shares[n] * reaching(n)).collect()
    }

    /// Takes weights in the order of [`Self::lambdas`]. Only their proportions matter.
    pub fn set_lambdas(&mut self, lambdas: &[f64]) {
        let mut sum = 0.0;
        for (share, lambda) in self.shares.iter_mut().zip(lambdas) {
            sum += lambda;
            *share = if sum > 0.0 { lambda / sum } else { 1.0 };
        }
    }
}
