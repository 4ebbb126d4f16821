//! Probabilities held as natural logarithms, so that none is too small to show.

use std::f64::consts::LN_10;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct LogProb(pub f64);

impl LogProb {
    pub const ZERO: Self = Self(f64::NEG_INFINITY);

    pub fn of(probability: f64) -> Self {
        Self(probability.ln())
    }

    pub fn is_zero(self) -> bool {
        self == Self::ZERO
    }

    /// Whether two products differ by no more than the rounding of their sums of logarithms.
    pub fn ties_with(self, other: Self) -> bool {
        (self.0 - other.0).abs() <= 1e-12 + 8.0 * f64::EPSILON * self.0.abs().min(other.0.abs())
    }

    /// Scientific notation with `digits` significant digits, at any magnitude: `3.2e-1079`.
    pub fn scientific(self, digits: usize) -> String {
        let log10 = self.0 / LN_10;
        let mantissa = format!("{:.*e}", digits - 1, 10f64.powf(log10 - log10.floor()));
        // Rounding can carry 9.99 to 1.0e1.
        let (mantissa, carry) = mantissa.split_once('e').unwrap_or((&mantissa, "0"));
        format!("{mantissa}e{}", log10.floor() + f64::from(carry != "0"))
    }
}

/// ln Σ exp(x), without overflow or underflow.
pub fn log_sum_exp(logs: impl Iterator<Item = f64> + Clone) -> f64 {
    let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    if largest.is_infinite() {
        largest
    } else {
        largest + logs.map(|x| (x - largest).exp()).sum::<f64>().ln()
    }
}
