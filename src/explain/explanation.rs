//! The working behind one number: products of factors, added up or compared, perhaps over a divisor.

use super::{LogProb, Notation, Place, Value};

/// A sum lists this many terms at most; one further term stands for the others.
pub const MOST_TERMS: usize = 400;

/// Significant digits in the working.
const DIGITS: usize = 6;

#[derive(Clone, Debug)]
pub struct Factor {
    pub value: Value,
    /// The cell or parameter that it came from.
    pub source: Option<Place>,
    /// The step at which the source holds this value, if that is not the present one.
    pub step: Option<usize>,
}

impl Factor {
    pub fn new(value: Value) -> Self {
        Self { value, source: None, step: None }
    }

    pub fn number(number: f64) -> Self {
        Self::new(Value::Number(number))
    }

    pub fn count(count: usize) -> Self {
        Self::new(Value::Count(count as u64))
    }

    /// A probability given by its natural logarithm.
    pub fn log(ln: f64) -> Self {
        Self::new(Value::log(ln))
    }

    pub fn at(self, grid: &'static str, row: usize, column: usize) -> Self {
        Self { source: Some(Place::new(grid, row, column)), ..self }
    }

    pub fn at_step(self, step: usize) -> Self {
        Self { step: Some(step), ..self }
    }

    /// In a logarithmic notation every factor is shown as its logarithm, so that they add up.
    pub fn show(&self, notation: Notation) -> String {
        match (notation, self.value.log_magnitude()) {
            (Notation::Plain, _) | (_, None) => self.value.brief(notation, DIGITS),
            (_, Some(log)) => Value::Probability(log).brief(notation, DIGITS),
        }
    }
}

/// A product.
#[derive(Clone, Debug)]
pub struct Term {
    pub label: String,
    pub factors: Vec<Factor>,
}

impl Term {
    pub fn new(label: impl Into<String>, factors: impl Into<Vec<Factor>>) -> Self {
        Self { label: label.into(), factors: factors.into() }
    }

    /// Whether its factors are words, which are joined and not multiplied.
    pub fn is_symbolic(&self) -> bool {
        self.factors.iter().all(|factor| matches!(factor.value, Value::Text(_)))
    }

    pub fn operator(&self, notation: Notation) -> &'static str {
        if notation == Notation::Plain && !self.is_symbolic() { " × " } else { " + " }
    }

    /// What follows the factors: their product, if there are several.
    pub fn outcome(&self, notation: Notation) -> String {
        let has_product = self.factors.len() > 1 && !self.is_symbolic();
        if has_product { format!(" = {}", self.value().brief(notation, DIGITS)) } else { String::new() }
    }

    pub fn log_magnitude(&self) -> LogProb {
        LogProb(self.factors.iter().filter_map(|factor| factor.value.log_magnitude()).map(|log| log.0).sum())
    }

    fn sign(&self) -> f64 {
        self.factors.iter().filter_map(|factor| factor.value.number()).map(f64::signum).product()
    }

    pub fn value(&self) -> Value {
        signed(self.sign(), self.log_magnitude())
    }

    /// The factors with their operators, and the product if there are several.
    pub fn show(&self, notation: Notation) -> String {
        let factors: Vec<_> = self.factors.iter().map(|factor| factor.show(notation)).collect();
        factors.join(self.operator(notation)) + &self.outcome(notation)
    }
}

fn signed(sign: f64, log: LogProb) -> Value {
    if sign < 0.0 { Value::Number(-log.0.exp()) } else { Value::Probability(log) }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Combine {
    #[default]
    Sum,
    Max,
}

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub formula: String,
    /// Empty for a number that was given and not computed.
    pub terms: Vec<Term>,
    pub combine: Combine,
    pub divisor: Option<Factor>,
    pub remarks: Vec<String>,
}

impl Explanation {
    /// For an input, or a figure that is described and not derived.
    pub fn given(description: impl Into<String>) -> Self {
        Self { formula: description.into(), ..Self::default() }
    }

    pub fn sum(formula: impl Into<String>, terms: impl IntoIterator<Item = Term>) -> Self {
        Self { terms: terms.into_iter().collect(), ..Self::given(formula) }
    }

    pub fn max(formula: impl Into<String>, terms: impl IntoIterator<Item = Term>) -> Self {
        Self { combine: Combine::Max, ..Self::sum(formula, terms) }
    }

    pub fn product(formula: impl Into<String>, factors: impl Into<Vec<Factor>>) -> Self {
        Self::sum(formula, [Term::new("", factors)])
    }

    /// A sum that may be too long to list: its first terms, then whatever of `total` they leave.
    pub fn long_sum(formula: impl Into<String>, mut terms: impl Iterator<Item = Term>, total: f64) -> Self {
        let mut sum = Self::sum(formula, terms.by_ref().take(MOST_TERMS));
        if terms.next().is_some() {
            let listed = sum.total().number().unwrap_or(0.0);
            sum.terms.push(Term::new("all the rest", [Factor::number(total - listed)]));
        }
        sum
    }

    pub fn over(self, divisor: Factor) -> Self {
        Self { divisor: Some(divisor), ..self }
    }

    pub fn remark(mut self, remark: impl Into<String>) -> Self {
        self.remarks.push(remark.into());
        self
    }

    /// Every factor that came from somewhere, in the order shown.
    pub fn sourced(&self) -> impl Iterator<Item = &Factor> {
        let factors = self.terms.iter().flat_map(|term| &term.factors);
        factors.chain(&self.divisor).filter(|factor| factor.source.is_some())
    }

    /// The terms that attain a maximum: several where they tie, and none if all are zero.
    pub fn winners(&self) -> Vec<usize> {
        let best = self.largest();
        let wins = |&index: &usize| self.terms[index].log_magnitude().ties_with(best);
        if self.combine == Combine::Max { (0..self.terms.len()).filter(wins).collect() } else { Vec::new() }
    }

    fn largest(&self) -> LogProb {
        LogProb(self.terms.iter().map(|term| term.log_magnitude().0).fold(f64::NEG_INFINITY, f64::max))
    }

    /// The sum or maximum of the terms, before any division.
    pub fn total(&self) -> Value {
        let largest = self.largest();
        if self.combine == Combine::Max || largest.is_zero() {
            return Value::Probability(largest);
        }
        let relative = |term: &Term| term.sign() * (term.log_magnitude().0 - largest.0).exp();
        let sum: f64 = self.terms.iter().map(relative).sum();
        signed(sum.signum(), LogProb(largest.0 + sum.abs().ln()))
    }

    /// What the working comes to, or `None` if there is no working.
    pub fn evaluate(&self) -> Option<Value> {
        self.terms.first().filter(|term| !term.is_symbolic())?;
        let total = self.total();
        let Some(divisor) = &self.divisor else { return Some(total) };
        let sign = total.number()?.signum() * divisor.value.number()?.signum();
        Some(signed(sign, LogProb(total.log_magnitude()?.0 - divisor.value.log_magnitude()?.0)))
    }

    /// Whether the working comes to `value`, up to rounding in the largest of its terms.
    pub fn comes_to(&self, value: &Value) -> bool {
        let (Some(result), Some(wanted)) = (self.evaluate(), value.log_magnitude()) else { return false };
        let found = result.log_magnitude().unwrap_or(LogProb::ZERO);
        let divisor = self.divisor.as_ref().and_then(|divisor| divisor.value.log_magnitude());
        let scale = (self.largest().0 - divisor.map_or(0.0, |log| log.0)).max(wanted.0);
        let relative =
            |value: &Value, log: LogProb| value.number().map_or(1.0, f64::signum) * (log.0 - scale).exp();
        found.is_zero() && wanted.is_zero()
            || (relative(&result, found) - relative(value, wanted)).abs() < 1e-7
    }

    /// The last line of the working in three parts: what comes before the divisor, it, and what follows.
    /// `None` where a single term already says it all.
    pub fn conclusion(&self, notation: Notation) -> Option<[String; 3]> {
        let result = self.evaluate()?.brief(notation, DIGITS);
        let name = match (self.terms.len(), self.combine, notation) {
            (1, ..) => "",
            (_, Combine::Max, _) => "max = ",
            (_, Combine::Sum, Notation::Plain) => "sum = ",
            (_, Combine::Sum, _) => "log of the sum = ",
        };
        let Some(divisor) = &self.divisor else {
            return (!name.is_empty()).then(|| [format!("{name}{result}"), String::new(), String::new()]);
        };
        let over = if notation == Notation::Plain { "÷" } else { "−" };
        let total = self.total().brief(notation, DIGITS);
        Some([
            format!("{}{total} {over} ", name.replace(" =", ":")),
            divisor.show(notation),
            format!(" = {result}"),
        ])
    }

    /// The terms that are worth a line. A lone number over a divisor is said by the conclusion.
    pub fn listed_terms(&self) -> &[Term] {
        match self.terms.as_slice() {
            [Term { label, factors }] if label.is_empty() && factors.len() == 1 && self.divisor.is_some() => {
                &[]
            }
            terms => terms,
        }
    }

    /// The whole working as plain lines.
    pub fn lines(&self, notation: Notation) -> Vec<String> {
        let mut lines = vec![self.formula.clone()];
        lines.extend(self.listed_terms().iter().map(|term| match term.label.as_str() {
            "" => term.show(notation),
            label => format!("{label}: {}", term.show(notation)),
        }));
        lines.extend(self.conclusion(notation).map(|parts| parts.concat()));
        lines.extend(self.remarks.iter().cloned());
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean() -> Explanation {
        let term = |weight, x| Term::new("", [Factor::number(weight), Factor::number(x)]);
        Explanation::sum("mean", [term(0.5, -4.0), term(1.5, 1.0)]).over(Factor::number(2.0))
    }

    #[test]
    fn signed_terms_cancel() {
        assert!(mean().comes_to(&Value::Number(-0.25)));
    }

    #[test]
    fn a_wrong_value_is_told_apart() {
        assert!(!mean().comes_to(&Value::Number(0.25)));
        assert!(!mean().comes_to(&Value::Number(-0.250_01)));
        let tiny = Explanation::product("", [Factor::log(-3000.0)]);
        assert!(!tiny.comes_to(&Value::Probability(LogProb(-3000.1))));
        assert!(!tiny.comes_to(&Value::Number(0.0)));
    }
}
