//! The three numbers that a cell or a rule has, as the screen shows them.

use crate::explain::{Explanation, Factor, Term, Value};
use crate::models::parse::{Ways, Weights};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Total,
    Best,
    Ways,
}

impl Measure {
    /// In the order of the columns that show them.
    pub const ALL: [Self; 3] = [Self::Total, Self::Best, Self::Ways];

    /// Also the id of its chart.
    pub fn name(self) -> &'static str {
        ["total", "best", "ways"][self as usize]
    }

    pub fn of(self, weights: &Weights) -> Value {
        match self {
            Self::Total => Value::log(weights.total.ln()),
            Self::Best => Value::log(weights.best.0),
            Self::Ways => ways(&weights.ways),
        }
    }

    pub fn factor(self, weights: &Weights) -> Factor {
        Factor::new(self.of(weights))
    }

    /// Joins terms as this measure does.
    pub fn combined(self, formula: String, terms: Vec<Term>) -> Explanation {
        if self == Self::Best { Explanation::max(formula, terms) } else { Explanation::sum(formula, terms) }
    }

    pub fn operation(self) -> &'static str {
        if self == Self::Best { "max" } else { "sum" }
    }
}

/// Exact while it is short enough for a cell.
pub fn ways(count: &Ways) -> Value {
    match (count.small(), count.ln()) {
        (Some(count), _) => Value::Count(count),
        (_, f64::INFINITY) => Value::text("infinite"),
        (_, ln @ ..700.0) => Value::Number(ln.exp()),
        (_, ln) => Value::log(ln),
    }
}
