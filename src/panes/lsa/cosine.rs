//! The working of a cosine, in the space and at full rank.

use super::analysis::Analysis;
use super::search::FOLDED;
use super::stages::{DOCUMENT_ROWS, TERM_ROWS, WEIGHTS};
use crate::explain::{Explanation, Factor, Term, significant};
use crate::models::lsa::{Point, Query, Side};

/// One of the two things compared.
#[derive(Clone, Copy)]
pub enum Item<'a> {
    Row(Side, usize),
    Query(&'a Query),
}

impl Analysis {
    fn item_name(&self, item: Item) -> String {
        match item {
            Item::Row(side, index) => self.mention(side, index),
            Item::Query(_) => "query".into(),
        }
    }

    fn formula(&self, a: Item, b: Item) -> String {
        format!("cos({}, {}) = a·b ÷ (‖a‖·‖b‖)", self.item_name(a), self.item_name(b))
    }

    /// In the first `rank` dimensions.
    pub fn explain_cosine(&self, rank: usize, a: Item, b: Item) -> Explanation {
        let [first, second] = [a, b].map(|item| match item {
            Item::Row(side, index) => self.space.point_at(rank, side, index),
            Item::Query(query) => query.point(),
        });
        let factor = |item: Item, point: Point, dimension: usize| {
            let factor = Factor::number(point.coordinates[dimension]);
            match item {
                _ if dimension >= self.space.rank => factor,
                Item::Row(Side::Terms, term) => factor.at(TERM_ROWS, term, dimension),
                Item::Row(Side::Documents, document) => factor.at(DOCUMENT_ROWS, document, dimension),
                Item::Query(_) => factor.at(FOLDED, 0, dimension),
            }
        };
        let part =
            |d: usize| Term::new(format!("dim {}", d + 1), [factor(a, first, d), factor(b, second, d)]);
        over_lengths(
            self.formula(a, b),
            (0..rank).map(part),
            first.cosine(second),
            [first.length, second.length],
        )
    }

    /// At full rank, where only what both hold counts.
    pub fn explain_full_cosine(&self, a: Item, side: Side, index: usize, cosine: f64) -> Explanation {
        let matrix = &self.space.matrix;
        let cell = move |own: usize, across: usize, weight: f64| match side {
            Side::Terms => Factor::number(weight).at(WEIGHTS, own, across),
            Side::Documents => Factor::number(weight).at(WEIGHTS, across, own),
        };
        let (cells, length): (Box<dyn Iterator<Item = (usize, Factor)>>, _) = match a {
            Item::Row(_, own) => {
                let cells =
                    matrix.by(side).row(own).map(move |(across, weight)| (across, cell(own, across, weight)));
                (Box::new(cells), matrix.length(side, own))
            }
            Item::Query(query) => {
                let cells = query.weights.iter().map(|&(term, weight)| (term, Factor::number(weight)));
                (Box::new(cells), query.length)
            }
        };
        let formula = self.formula(a, Item::Row(side, index));
        let (other, nothing) = match side {
            Side::Terms => (Side::Documents, "They share no document, so the cosine is 0."),
            Side::Documents => (Side::Terms, "They share no term, so the cosine is 0."),
        };
        if cosine == 0.0 {
            return Explanation::given(formula).remark(nothing);
        }
        let shared = cells.filter_map(|(across, factor)| {
            let weight = Some(matrix.by(side).get(index, across)).filter(|weight| *weight != 0.0)?;
            Some(Term::new(self.mention(other, across), [factor, cell(index, across, weight)]))
        });
        over_lengths(formula, shared, cosine, [length, matrix.length(side, index)])
    }
}

fn over_lengths(
    formula: String,
    terms: impl Iterator<Item = Term>,
    cosine: f64,
    [a, b]: [f64; 2],
) -> Explanation {
    if a * b == 0.0 {
        return Explanation::given(formula)
            .remark("One of them has length 0 at this rank, so the cosine is taken as 0.");
    }
    Explanation::long_sum(formula, terms, cosine * a * b).over(Factor::number(a * b)).remark(format!(
        "‖a‖ = {} and ‖b‖ = {}.",
        significant(a, 6),
        significant(b, 6)
    ))
}
