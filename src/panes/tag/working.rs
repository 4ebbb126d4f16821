//! The working of a smoothed estimate.

use crate::explain::{Explanation, Factor, Term, Value, significant};
use crate::models::tag::Rung;

pub const START: &str = "start";
pub const END: &str = "end";

pub fn count(rung: Rung) -> Factor {
    Factor::new(Value::Count(rung.count.into()))
}

/// The estimate `letter(given, outcome)`, whose rung spreads its weight over so many outcomes.
pub fn add_k([letter, given, outcome]: [&str; 3], count: Factor, rung: Rung, outcomes: usize) -> Explanation {
    let (name, seen) = (format!("{letter}({given}, {outcome})"), Term::new("count", [count]));
    if rung.weight == 0.0 {
        let formula = format!("{name} = c({given}, {outcome}) / c({given})");
        return Explanation::sum(formula, [seen]).over(Factor::new(Value::Count(rung.total.into())));
    }
    let k = rung.weight / outcomes as f64;
    let divisor =
        Value::Written(format!("({} + {} × {outcomes})", rung.total, significant(k, 6)), rung.divisor());
    let among = if letter == "a" {
        "things can come next"
    } else {
        "words can be emitted, the unknown word among them"
    };
    Explanation::sum(
        format!("{name} = (count + k) / (c({given}) + k × {outcomes})"),
        [seen, Term::new("k", [Factor::number(k)])],
    )
    .over(Factor::new(divisor))
    .remark(format!("{outcomes} {among}."))
}

/// One rung: its count, plus its weight times a prior from elsewhere.
pub fn over_prior(formula: String, count: Factor, rung: Rung, prior: Term) -> Explanation {
    let factors: Vec<Factor> = std::iter::once(Factor::number(rung.weight)).chain(prior.factors).collect();
    let divisor =
        Value::Written(format!("({} + {})", rung.total, significant(rung.weight, 6)), rung.divisor());
    Explanation::sum(formula, [Term::new("count", [count]), Term::new(prior.label, factors)])
        .over(Factor::new(divisor))
}

/// A whole ladder, widest rung first, as a weighted mean of frequencies and of a uniform prior.
pub fn ladder(formula: String, rungs: Vec<(String, Rung)>, outcomes: usize) -> Explanation {
    let fraction = |above: u32, below: usize| {
        Factor::new(Value::Written(format!("{above}/{below}"), f64::from(above) / below as f64))
    };
    let (mut shares, mut left) = (Vec::<(String, Rung, f64)>::new(), 1.0);
    for (label, rung) in rungs.into_iter().rev() {
        let share = left * f64::from(rung.total) / rung.divisor();
        // After the start, several rungs are the same context.
        match shares.iter_mut().find(|(known, ..)| *known == label) {
            Some((_, _, sum)) => *sum += share,
            None => shares.push((label, rung, share)),
        }
        left *= rung.weight / rung.divisor();
    }
    let term = |(label, rung, share): (String, Rung, _)| {
        Term::new(label, [Factor::number(share), fraction(rung.count, rung.total as usize)])
    };
    let mut terms: Vec<Term> = shares.into_iter().map(term).collect();
    terms.extend((left > 0.0).then(|| Term::new("add k", [Factor::number(left), fraction(1, outcomes)])));
    Explanation::sum(formula, terms).remark(
        "Each line is a weight times a frequency in training. A context weighs more the more often it was seen, and the fewer its different outcomes.",
    )
}
