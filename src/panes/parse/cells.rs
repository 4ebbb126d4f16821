//! What a cell of the chart holds, and the rules and splits that it came from.

use super::conversion::{self, Conversion};
use super::measure::{Measure, ways};
use super::sentences::{Analysis, Charts, stretch};
use crate::explain::{Explanation, Factor, MOST_TERMS, Notation, Term, Value, log_sum_exp};
use crate::models::parse::{Chart, Parser, Symbol, Ways};
use crate::view::{At, View};
use foldhash::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub type Span = Range<usize>;

/// One way to build a phrase over a span: a rule in normal form and its children, if it has any.
struct Way {
    rule: usize,
    children: Option<[(u32, Span); 2]>,
    /// The logarithm of its product.
    size: f64,
}

#[derive(Clone)]
pub struct Cells<'a> {
    parser: &'a Parser,
    conversion: Option<&'a Conversion>,
    charts: &'a Charts,
    ways: Option<Arc<Option<Chart<Ways>>>>,
    /// The highest phrase that the best tree has over each of its spans.
    in_best_tree: Arc<HashMap<Span, u32>>,
    pub words: &'a [String],
    pub step: usize,
    pub notation: Notation,
}

impl<'a> Cells<'a> {
    pub fn new(
        parser: &'a Parser,
        conversion: Option<&'a Conversion>,
        analysis: &'a Analysis,
        charts: &'a Charts,
        ways: Option<Arc<Option<Chart<Ways>>>>,
        at: &At,
    ) -> Self {
        let mut in_best_tree = HashMap::default();
        if let Some(best) = analysis.parses.first() {
            let spans = best.tree.spans();
            for &(node, rule) in &best.rules {
                in_best_tree.entry(spans[node].clone()).or_insert(parser.grammar.rules[rule].left);
            }
        }
        let step = if at.timeline == View::MAIN { at.step } else { usize::MAX };
        let (words, notation) = (&analysis.sentence.words, at.settings.notation());
        Self { parser, conversion, charts, ways, in_best_tree: Arc::new(in_best_tree), words, step, notation }
    }

    pub fn name(&self, phrase: u32) -> &'a str {
        &self.parser.form.phrases.words()[phrase as usize]
    }

    pub fn is_in_best_tree(&self, span: &Span) -> bool {
        self.in_best_tree.contains_key(span)
    }

    /// How many phrases a cell holds, and the first `most`: the best tree's, then those that trees show, each
    /// by its probability.
    pub fn phrases(&self, span: &Span, most: usize) -> (usize, Vec<u32>) {
        let (chosen, grammar) = (self.in_best_tree.get(span), &self.parser.grammar);
        // A logarithm of a probability is not positive, so its bits grow as the probability falls.
        let rank = |phrase: u32, best: f64| {
            (Some(&phrase) != chosen, grammar.label(phrase).is_none(), best.to_bits(), phrase)
        };
        let mut ranks: Vec<_> =
            self.charts.best.cell(span.clone()).map(|(phrase, best)| rank(phrase, best.0)).collect();
        let len = ranks.len();
        if len > most {
            ranks.select_nth_unstable(most);
            ranks.truncate(most);
        }
        ranks.sort_unstable();
        (len, ranks.into_iter().map(|(.., phrase)| phrase).collect())
    }

    fn count(&self, phrase: u32, span: &Span) -> Option<&Ways> {
        self.ways.as_deref()?.as_ref()?.get(phrase, span)
    }

    fn ln(&self, measure: Measure, phrase: u32, span: &Span) -> Option<f64> {
        match measure {
            Measure::Best => self.charts.best.get(phrase, span).map(|best| best.0),
            Measure::Total => self.charts.total.get(phrase, span).map(|total| total.ln()),
            Measure::Ways => self.count(phrase, span).map(Ways::ln),
        }
    }

    /// Pending while the counts are on their way.
    pub fn value(&self, measure: Measure, phrase: u32, span: &Span) -> Value {
        let value = match measure {
            Measure::Ways => self.count(phrase, span).map(ways),
            _ => self.ln(measure, phrase, span).map(Value::log),
        };
        value.unwrap_or(Value::Pending)
    }

    /// `NP[3-5]`, with words counted from 1.
    fn address(&self, phrase: u32, span: &Span) -> String {
        let first = if span.len() > 1 { format!("{}-", span.start + 1) } else { String::new() };
        format!("{}[{first}{}]", self.name(phrase), span.end)
    }

    /// The largest ways from left to right, and the sizes of the others.
    fn ways_to_build(
        &self,
        conversion: &Conversion,
        measure: Measure,
        phrase: u32,
        span: &Span,
    ) -> (Vec<Way>, Vec<f64>) {
        let rules = &conversion.form.rules;
        let weight = |rule: usize| measure.of(&rules[rule].weights).log_magnitude().map_or(0.0, |log| log.0);
        let mut found = Vec::new();
        if span.len() == 1 {
            let word = self.parser.grammar.terminal(&self.words[span.start], span.start);
            let lexical = word.iter().flat_map(|&word| &conversion.lexical[word as usize]);
            let own = lexical.filter(|&&rule| rules[rule].left == phrase);
            found.extend(own.map(|&rule| Way { rule, children: None, size: weight(rule) }));
        }
        for &rule in &conversion.binary[phrase as usize] {
            let [Symbol::Phrase(first), Symbol::Phrase(second)] = rules[rule].right[..] else { continue };
            let mut own = None;
            for split in self.charts.best.ends(first, span.start).take_while(|&split| split < span.end) {
                let (left, right) = (span.start..split, split..span.end);
                let Some(size) =
                    self.ln(measure, second, &right).and_then(|b| Some(b + self.ln(measure, first, &left)?))
                else {
                    continue;
                };
                let size = size + *own.get_or_insert_with(|| weight(rule));
                found.push(Way { rule, children: Some([(first, left), (second, right)]), size });
            }
        }
        let mut others = Vec::new();
        if found.len() > MOST_TERMS {
            found.select_nth_unstable_by(MOST_TERMS, |a, b| b.size.total_cmp(&a.size));
            others.extend(found.drain(MOST_TERMS..).map(|way| way.size));
        }
        found.sort_by_key(|way| (way.children.as_ref().map(|[(_, left), _]| left.end), way.rule));
        (found, others)
    }

    fn words_of(&self, span: &Span) -> String {
        format!("\"{}\"", stretch(&self.words[span.clone()]))
    }

    /// The rules and splits behind some phrases, without numbers. The children light up in `grid`.
    pub fn explain_phrases(&self, grid: &'static str, phrases: &[u32], span: &Span) -> Explanation {
        let Some(conversion) = self.conversion else { return unlisted() };
        if phrases.is_empty() {
            let reason = if span.len() == 1 { "No rule gives" } else { "No rule joins two pieces into" };
            return Explanation::given(format!("{reason} {}.", self.words_of(span)));
        }
        let found =
            phrases.iter().flat_map(|&phrase| self.ways_to_build(conversion, Measure::Best, phrase, span).0);
        let terms = found.take(MOST_TERMS).map(|Way { rule, children, .. }| {
            let text = conversion.text(&self.parser.grammar, rule);
            let child = |(phrase, span): (u32, Span)| {
                Factor::new(Value::Text(self.address(phrase, &span))).at(grid, span.start, span.end - 1)
            };
            match children {
                Some(children) => Term::new(text, children.map(child)),
                None => Term::new(
                    "",
                    [Factor {
                        value: Value::Text(text),
                        ..conversion.factor(rule, Measure::Best, conversion::STEPS)
                    }],
                ),
            }
        });
        Explanation::sum(format!("Each rule and split that gives {}", self.words_of(span)), terms)
    }

    pub fn explain(&self, measure: Measure, phrase: u32, span: &Span) -> Explanation {
        let Some(conversion) = self.conversion else { return unlisted() };
        let count = self.count(phrase, span).filter(|_| measure == Measure::Ways);
        if count.is_some_and(Ways::is_infinite) {
            let ways = self.explain_phrases(measure.name(), &[phrase], span);
            return ways.remark("A cycle of unit or empty rules in one of these can repeat without end.");
        }
        let (found, others) = self.ways_to_build(conversion, measure, phrase, span);
        let term = |Way { rule, children, .. }| {
            let mut factors = vec![conversion.factor(rule, measure, conversion::STEPS)];
            let Some(children) = children else {
                return Term::new(conversion.text(&self.parser.grammar, rule), factors);
            };
            factors.extend(children.iter().map(|(phrase, span)| {
                Factor::new(self.value(measure, *phrase, span)).at(measure.name(), span.start, span.end - 1)
            }));
            Term::new(children.map(|(phrase, span)| self.address(phrase, &span)).join(" "), factors)
        };
        let mut terms: Vec<Term> = found.into_iter().map(term).collect();
        if !others.is_empty() && measure != Measure::Best {
            terms.push(Term::new("all the rest", [Factor::log(log_sum_exp(others.into_iter()))]));
        }
        let formula = match span.len() {
            1 => format!("the rule that gives {}", self.words_of(span)),
            _ => format!("{} of rule × left × right", measure.operation()),
        };
        let mut explanation =
            measure.combined(format!("{} {} = {formula}", measure.name(), self.address(phrase, span)), terms);
        explanation
            .remarks
            .extend(count.filter(|count| count.ln() > 25.0).map(|count| format!("Exactly {count}.")));
        explanation
    }
}

fn unlisted() -> Explanation {
    Explanation::given("The normal form has too many rules to list, so this cell's working is not shown.")
}
