//! How many n-grams each order has, and the discounts that follow from how rare they are.

use super::study::Study;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Value, significant, subscript};
use crate::models::ngram::{Discounts, Method, Rule};

pub const SIZES: &str = "sizes";
pub const DISCOUNTS: &str = "discounts";

/// The column of the discounts that applies to a count.
pub fn discount_column(discounts: &Discounts, count: u32) -> usize {
    (count as usize).min(if discounts.rule == Rule::GoodTuring { 5 } else { 3 }) - 1
}

impl Study {
    /// How many counts have a discount of their own.
    pub fn discounted(&self) -> usize {
        match self.method() {
            Some(Method::KneserNey) => 3,
            Some(Method::Katz) => 5,
            _ => 0,
        }
    }

    fn discounts_of(&self, row: usize) -> Option<&Discounts> {
        self.estimate.as_ref()?.discounts(row + 1)
    }

    pub fn sizes(&self) -> Grid<'_> {
        let columns = if self.discounted() > 0 { self.discounted() + 2 } else { 1 };
        let name = |column| if column == 0 { "n-grams".into() } else { format!("t{}", subscript(column)) };
        let cell = move |row: usize, column: usize| match (column, self.discounts_of(row)) {
            (0, _) => Cell::count(self.model.distinct(row + 1)),
            (count, Some(discounts)) => Cell::count(discounts.frequencies[count]),
            (_, None) => Cell::default(),
        };
        let explain = move |row: usize, column| {
            let n = row + 1;
            Explanation::given(match (column, self.discounts_of(row).map(|discounts| discounts.rule)) {
                (0, _) if n == 1 => "The distinct tokens, with <s>, </s> and <unk>.".into(),
                (0, _) => format!("The distinct {n}-grams."),
                (_, Some(Rule::Adjusted)) => {
                    format!("The {n}-grams that follow exactly {column} different words.")
                }
                _ => format!("The {n}-grams whose count is exactly {column}."),
            })
        };
        let rows = Axis::numbered("order", self.model.order());
        Grid::new("Distinct n-grams", rows, Axis::new("", columns, name), cell).explained(explain)
    }

    pub fn discounts(&self) -> Grid<'_> {
        let cell = move |row, column: usize| {
            Cell::number(self.discounts_of(row).map_or(0.0, |discounts| discounts.of(column as u32 + 1)))
        };
        let explain = move |row, column: usize| match self.discounts_of(row) {
            None => Explanation::given("Every word was seen, so there is none to give anything to."),
            Some(discounts) if discounts.estimated == 0 => {
                Explanation::given("A fallback value: these counts give the formula no sound result.")
            }
            Some(discounts) if column >= discounts.estimated => {
                Explanation::given("This count is trusted, since discounting up to it gave no sound result.")
            }
            Some(discounts) => derivation(discounts, row, column + 1),
        };
        let is_open = self.method() == Some(Method::KneserNey);
        let name = move |column| {
            format!("D{}{}", subscript(column + 1), if is_open && column == 2 { "₊" } else { "" })
        };
        let (rows, columns) =
            (Axis::numbered("order", self.model.order()), Axis::new("", self.discounted(), name));
        Grid::new("What is taken from each count", rows, columns, cell).decimals(4).explained(explain)
    }
}

fn derivation(discounts: &Discounts, row: usize, r: usize) -> Explanation {
    let t = discounts.frequencies.map(|frequency| frequency as f64);
    let (own, next) = (subscript(r), subscript(r + 1));
    let mut taken = vec![
        Factor::number(-((r + 1) as f64)),
        Factor::number(t[r + 1]).at(SIZES, row, r + 1),
        Factor::new(Value::Written(format!("1/{}", t[r]), 1.0 / t[r])).at(SIZES, row, r),
    ];
    let count = Term::new("the count", [Factor::number(r as f64)]);
    if discounts.rule == Rule::GoodTuring {
        let above = discounts.estimated + 1;
        let formula =
            format!("D{own} = ({r} − {}·t{next}/t{own}) / (1 − {above}·t{}/t₁)", r + 1, subscript(above));
        let scale = Factor::number(1.0 - above as f64 * t[above] / t[1]);
        return Explanation::sum(formula, [count, Term::new("Good-Turing", taken)]).over(scale);
    }
    let y = t[1] / (t[1] + 2.0 * t[2]);
    taken.insert(1, Factor::number(y));
    Explanation::sum(format!("D{own} = {r} − {}·Y·t{next}/t{own}", r + 1), [count, Term::new("", taken)])
        .remark(format!("Y = t₁/(t₁ + 2t₂) = {}/({} + 2 × {}) = {}", t[1], t[1], t[2], significant(y, 6)))
}
