//! What a cell holds, and how it is written.

use super::LogProb;
use std::f64::consts::{LN_2, LN_10};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Blank,
    /// Not reached yet at this step.
    Pending,
    Text(String),
    Count(u64),
    Number(f64),
    /// Follows the grid's [`Notation`].
    Probability(LogProb),
    /// A number with a spelling of its own, such as a typed `1/3`. It is always shown in full.
    Written(String, f64),
}

/// How probabilities are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Notation {
    #[default]
    Plain,
    Ln,
    Log2,
    Log10,
}

impl Notation {
    pub const NAMES: &[&str] = &["probability", "ln", "log2", "log10"];

    pub fn named(name: &str) -> Self {
        match name {
            "ln" => Self::Ln,
            "log2" => Self::Log2,
            "log10" => Self::Log10,
            _ => Self::Plain,
        }
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The number that stands for a probability in this notation.
    pub fn apply(self, LogProb(ln): LogProb) -> f64 {
        match self {
            Self::Plain => ln.exp(),
            Self::Ln => ln,
            Self::Log2 => ln / LN_2,
            Self::Log10 => ln / LN_10,
        }
    }
}

impl Value {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn probability(probability: f64) -> Self {
        Self::log(probability.ln())
    }

    /// A probability given by its natural logarithm.
    pub fn log(ln: f64) -> Self {
        Self::Probability(LogProb(ln))
    }

    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Blank | Self::Pending | Self::Text(_) => None,
            Self::Count(count) => Some(count as f64),
            Self::Number(x) | Self::Written(_, x) => Some(x),
            Self::Probability(LogProb(ln)) => Some(ln.exp()),
        }
    }

    /// The logarithm of the magnitude, which also exists for probabilities too small for a float.
    pub fn log_magnitude(&self) -> Option<LogProb> {
        match self {
            Self::Probability(probability) => Some(*probability),
            other => other.number().map(|x| LogProb::of(x.abs())),
        }
    }

    /// For a column of cells: fixed decimals, or scientific notation where those would show too little.
    pub fn fixed(&self, notation: Notation, decimals: usize) -> String {
        let smallest = 0.1f64.powi(decimals.saturating_sub(2).max(2) as i32) * 0.999_999;
        let digits = decimals.saturating_sub(1).max(2);
        self.write(notation, digits, |x| match x.abs() {
            size if size >= 1e9 || size < smallest && notation == Notation::Plain => {
                format!("{x:.*e}", digits - 1)
            }
            size if size >= 100.0 => format!("{x:.*}", decimals.min(2)),
            _ => format!("{x:.decimals$}"),
        })
    }

    /// For running text: `digits` significant digits and no trailing zeros.
    pub fn brief(&self, notation: Notation, digits: usize) -> String {
        self.write(notation, digits, |x| significant(x, digits))
    }

    /// For files: every digit that is known.
    pub fn exact(&self, notation: Notation) -> String {
        match self {
            Self::Number(x) | Self::Written(_, x) if x.is_finite() => zmij::Buffer::new().format(*x).into(),
            Self::Pending | Self::Number(_) => String::new(),
            // Passing through a logarithm blurs the last few digits.
            other => other.brief(notation, 13),
        }
    }

    fn write(&self, notation: Notation, digits: usize, ordinary: impl Fn(f64) -> String) -> String {
        let number = match self {
            Self::Blank => return String::new(),
            Self::Pending => return "·".into(),
            Self::Text(text) | Self::Written(text, _) => return text.clone(),
            Self::Count(count) => return itoa::Buffer::new().format(*count).into(),
            Self::Probability(p) if notation == Notation::Plain && p.0.is_finite() && p.0.abs() > 700.0 => {
                return p.scientific(digits);
            }
            Self::Probability(probability) => notation.apply(*probability),
            Self::Number(x) => *x,
        };
        match number {
            0.0 => "0".into(),
            f64::INFINITY => "inf".into(),
            f64::NEG_INFINITY => "-inf".into(),
            x if x.is_nan() => "none".into(),
            x => ordinary(x),
        }
    }
}

/// `x` to `digits` significant digits, in the shorter of plain and scientific notation.
pub fn significant(x: f64, digits: usize) -> String {
    let scientific = format!("{x:.*e}", digits - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e').filter(|_| x != 0.0) else {
        return if x == 0.0 { "0".into() } else { scientific };
    };
    let (sign, mantissa) = mantissa.split_at(usize::from(x < 0.0));
    let (first, rest) = (&mantissa[..1], mantissa.get(2..).unwrap_or("").trim_end_matches('0'));
    let point = |rest: &str| if rest.is_empty() { "" } else { "." };
    match exponent.parse::<isize>().unwrap_or_default() {
        power @ -4..0 => [sign, &"0.000"[..1 + power.unsigned_abs()], first, rest].concat(),
        power @ 0..12 if power as usize >= rest.len() => format!("{x:.0}"),
        power @ 0..12 => [sign, first, &rest[..power as usize], ".", &rest[power as usize..]].concat(),
        _ => [sign, first, point(rest), rest, "e", exponent].concat(),
    }
}

/// `12` as `₁₂`.
pub fn subscript(number: usize) -> String {
    number.to_string().bytes().filter_map(|digit| char::from_u32(0x2080 + u32::from(digit - b'0'))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probability_too_small_for_a_float_still_shows() {
        let tiny = Value::Probability(LogProb(3.2f64.ln() - 1079.0 * LN_10));
        assert_eq!(tiny.brief(Notation::Plain, 2), "3.2e-1079");
        assert_eq!(tiny.fixed(Notation::Log10, 5), "-1078.49");
    }

    #[test]
    fn rounding_carries_into_the_exponent() {
        assert_eq!(LogProb(9.9999f64.ln() - 400.0 * LN_10).scientific(2), "1.0e-399");
    }

    #[test]
    fn small_numbers_keep_their_digits() {
        assert_eq!(Value::Number(0.0032).fixed(Notation::Plain, 5), "0.00320");
        assert_eq!(Value::Number(0.0009072).fixed(Notation::Plain, 5), "9.072e-4");
        let written = [0.1 + 0.2, -0.000_123_456, 9.999_99, 12.345, 123_456.7, 1e-5, -2.5e12]
            .map(|x| significant(x, 3));
        assert_eq!(written, ["0.3", "-0.000123", "10", "12.3", "123457", "1e-5", "-2.5e12"]);
    }
}
