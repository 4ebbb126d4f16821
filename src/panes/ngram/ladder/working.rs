//! Where each number of a ladder comes from.

use super::super::counts::{DISCOUNTS, discount_column};
use super::super::weights::WEIGHTS;
use super::{Column, Ladder};
use crate::explain::{Explanation, Factor, Term, Value, significant, subscript};
use crate::models::ngram::{Method, Rule, Rung};

fn number(x: f64) -> String {
    significant(x, 4)
}

impl Ladder<'_> {
    /// The whole chain, as one sum.
    pub fn working(&self) -> Explanation {
        let top = self.rungs.len();
        if self.is_single() {
            return self.ratio(top);
        }
        let (mut terms, mut weights) = (Vec::new(), Vec::new());
        for n in (0..=top).rev() {
            let own = match n.checked_sub(1).map(|index| self.rungs[index]) {
                Some(rung) if rung.seen => Some(self.factor(n, Column::Own, self.spelled(&rung))),
                None if self.study.model.floor() > 0.0 => {
                    let floor = Value::Written(format!("1/{}", self.study.model.vocabulary()), self.value(0));
                    Some(self.factor(0, Column::Probability, floor))
                }
                None => Some(self.source(1, Column::Own)),
                Some(_) => None,
            };
            terms.extend(own.map(|own| Term::new(self.gram(n), [&weights[..], &[own]].concat())));
            if n == 0 || self.rungs[n - 1].settles() {
                break;
            }
            let weight = self.cell(n, Column::Weight).number();
            // An unseen context passes everything on, which needs no factor.
            let brief =
                |weight| self.factor(n, Column::Weight, Value::Written(significant(weight, 3), weight));
            weights.extend(weight.filter(|&weight| weight != 1.0).map(brief));
        }
        let rule = if self.top().blends { "Σ weights × own part" } else { "weights × longest seen" };
        let working = Explanation::sum(format!("{} = {rule}", self.name(top)), terms);
        match self.matched() {
            matched if matched < top => {
                working.remark(format!("\"{}\" was never seen.", self.gram(matched + 1)))
            }
            _ => working,
        }
    }

    /// An own part, written as the counts that it comes from.
    fn spelled(&self, rung: &Rung) -> Value {
        let (count, divisor) = (rung.count, rung.divisor);
        let text = match self.study.method() {
            None => return Value::Number(rung.own),
            Some(Method::Interpolation) => format!("{} × {count}/{divisor}", number(rung.share)),
            _ if rung.discount > 0.0 => format!("({count} − {})/{divisor}", number(rung.discount)),
            _ => format!("{count}/{divisor}"),
        };
        Value::Written(text, rung.own)
    }

    fn ratio(&self, n: usize) -> Explanation {
        let (name, gram, context, total) =
            (self.name(n), self.gram(n), self.context(n), self.rungs[n - 1].total);
        let (count, whole) =
            (Term::new(format!("c({gram})"), [self.source(n, Column::Count)]), self.source(n, Column::Total));
        match self.study.smoothing().filter(|smoothing| smoothing.method == Method::AddK) {
            Some(smoothing) => {
                let (k, size) = (smoothing.k, self.study.model.vocabulary());
                let divisor =
                    Value::Written(format!("({total} + {} × {size})", number(k)), total + k * size as f64);
                let terms = [count, Term::new("k", [Factor::number(k)])];
                Explanation::sum(format!("{name} = (count + k) / (context's count + k·|V|)"), terms)
                    .over(Factor { value: divisor, ..whole })
            }
            None if total == 0.0 => Explanation::sum(format!("{name} is taken as 0"), [count]).remark(
                format!("The context \"{context}\" was never seen, so there is nothing to divide by."),
            ),
            None => Explanation::sum(format!("{name} = count / context's count"), [count]).over(whole),
        }
    }

    pub(super) fn explain(&self, n: usize, column: Column) -> Explanation {
        let Some(rung) = n.checked_sub(1).map(|index| self.rungs[index]) else {
            let size = Factor::count(self.study.model.vocabulary());
            return match column {
                Column::Probability => {
                    Explanation::product("The floor is 1/|V|", [Factor::number(1.0)]).over(size)
                }
                _ => Explanation::given("Below the unigrams, every word is equally likely."),
            };
        };
        let (gram, context) = (self.gram(n), self.context(n));
        let discounts = self.study.estimate.as_ref().and_then(|estimate| estimate.discounts(n));
        let is_adjusted =
            discounts.is_some_and(|rule| rule.rule == Rule::Adjusted) && !gram.starts_with("<s> ");
        match column {
            Column::Count if is_adjusted => {
                Explanation::given(format!("How many different words come before \"{gram}\"."))
                    .remark("Below its highest order, Kneser-Ney counts contexts and not occurrences.")
            }
            Column::Count => Explanation::given(format!("How often \"{gram}\" occurs in the corpus.")),
            Column::Total if n == 1 => Explanation::given("The sum of that count over all words."),
            Column::Total => {
                Explanation::given(format!("The sum of that count over all words after \"{context}\"."))
            }
            Column::Discount => match discounts.filter(|_| rung.discount > 0.0) {
                Some(discounts) => {
                    let source = Factor::number(rung.discount).at(
                        DISCOUNTS,
                        n - 1,
                        discount_column(discounts, rung.count),
                    );
                    Explanation::product(
                        format!("The discount for a count of {} at order {n}", rung.count),
                        [source],
                    )
                }
                None => Explanation::given("Nothing is taken from this count."),
            },
            Column::Own => self.own(n, &rung),
            Column::Weight => self.weight(n, &rung),
            Column::Probability if self.is_single() => self.ratio(n),
            Column::Probability => {
                let own = Term::new("own", [self.source(n, Column::Own)]);
                if rung.settles() || n == 1 && self.study.model.floor() == 0.0 {
                    return Explanation::sum(format!("{} = its own part", self.name(n)), [own]);
                }
                let passed = [self.source(n, Column::Weight), self.source(n - 1, Column::Probability)];
                let terms = rung.seen.then_some(own).into_iter().chain([Term::new("from below", passed)]);
                let own = if rung.seen { "own + " } else { "" };
                Explanation::sum(format!("{} = {own}weight × the row below", self.name(n)), terms)
            }
        }
    }

    fn own(&self, n: usize, rung: &Rung) -> Explanation {
        let (count, total) = (self.source(n, Column::Count), self.source(n, Column::Total));
        match self.study.method() {
            _ if !rung.seen => Explanation::given(format!("\"{}\" was never seen.", self.gram(n))),
            None => Explanation::given(format!(
                "The file lists it with log10 {}.",
                significant(rung.own.log10(), 8)
            )),
            Some(Method::Interpolation) => {
                let share = Factor::number(rung.share).at(WEIGHTS, self.study.model.order() - n, 0);
                Explanation::product("own = share × count / total", [share, count])
                    .over(total)
                    .remark(self.share(n))
            }
            Some(Method::StupidBackoff) => Explanation::product("own = count / total", [count]).over(total),
            Some(_) => {
                let less = self.factor(n, Column::Discount, Value::Number(-rung.discount));
                let terms = [Term::new("count", [count]), Term::new("discount", [less])];
                charged(Explanation::sum("own = (count − discount) / total", terms), rung, total)
            }
        }
    }

    fn share(&self, n: usize) -> String {
        format!(
            "The share is λ{0} / (λ₀ + … + λ{0}): what this order keeps of the weight that reaches it.",
            subscript(n)
        )
    }

    fn weight(&self, n: usize, rung: &Rung) -> Explanation {
        let (context, total) = (self.context(n), self.source(n, Column::Total));
        let freed = Factor::number(rung.freed);
        match self.study.method() {
            _ if self.cell(n, Column::Weight) == Value::Blank => {
                Explanation::given("Nothing lies below the unigrams.")
            }
            None => Explanation::given(format!(
                "The file's back-off weight for \"{context}\", or 1 if it has none."
            )),
            Some(Method::StupidBackoff) => {
                Explanation::given("The fixed factor for dropping a word of context.")
            }
            _ if rung.total == 0.0 => {
                Explanation::given(format!("\"{context}\" was never seen, so it hands all its weight down."))
            }
            Some(Method::Interpolation) => {
                let share = Factor::number(-rung.share).at(WEIGHTS, self.study.model.order() - n, 0);
                let terms = [Term::new("all", [Factor::number(1.0)]), Term::new("share", [share])];
                Explanation::sum("weight = 1 − share", terms).remark(self.share(n))
            }
            Some(Method::Katz) if rung.freed == 0.0 => Explanation::given(
                "Every word was seen here, so nothing is discounted and nothing backs off.",
            ),
            Some(Method::Katz) => {
                let scale = Factor::new(Value::Written(format!("1/{}", number(rung.room)), 1.0 / rung.room));
                let formula = "weight = discounts / what the unseen words have below / total";
                charged(Explanation::product(formula, [freed, scale]), rung, total)
            }
            Some(_) => Explanation::product("weight = the sum of this context's discounts / total", [freed])
                .over(total),
        }
    }
}

/// Divides by the total, which Katz raises by one where it has discounted nothing.
fn charged(explanation: Explanation, rung: &Rung, total: Factor) -> Explanation {
    if rung.divisor == rung.total {
        return explanation.over(total);
    }
    explanation
        .over(Factor { value: Value::Written(format!("({} + 1)", rung.total), rung.divisor), ..total })
        .remark("No count here is low enough to discount, so one token is set aside for unseen words.")
}
