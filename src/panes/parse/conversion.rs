//! The conversion to Chomsky normal form, a transformation at each step.

use super::measure::Measure;
use super::rules::{self, rule_text};
use crate::cancel::Cancel;
use crate::error::{Result, counted};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, MOST_TERMS, Notation, Place, Term, Tone};
use crate::models::parse::{Absorbed, Grammar, NormalForm, NormalRule, Origin, Parser, Stage, Symbol};
use crate::view::{At, Step};

pub const GRID: &str = "normal";
pub const TIMELINE: &str = "conversion";
/// A step for each stage after the first, and one more for the result without marks.
pub const STEPS: usize = Stage::ALL.len();

/// For each step: its title, why it removes a rule, and why it adds one.
const TEXTS: [[&str; 3]; STEPS + 1] = [
    ["the grammar as given", "", "One of the grammar's own rules."],
    ["a new start symbol", "", "Only the start symbol may stay empty, so it must not occur on a right side."],
    [
        "words stand alone",
        "A word may not stand beside another symbol.",
        "Each word that stood beside another symbol has a symbol of its own.",
    ],
    [
        "split long rules",
        "A rule may have two symbols on its right at most.",
        "A new symbol stands for the first two symbols of a long rule, until two are left.",
    ],
    [
        "remove empty rules",
        "This rule is empty, or needs a symbol that yields no words.",
        "Where a symbol can be empty, a copy of the rule leaves it out and takes on its weight.",
    ],
    [
        "remove unit rules",
        "A rule may not rewrite one symbol to one other, or else a new weight replaces this one.",
        "A symbol takes over the rules of every symbol that unit rules lead it to.",
    ],
    ["Chomsky normal form", "", ""],
];

pub struct Conversion {
    pub form: NormalForm,
    /// For each phrase, where its rules come in a listing.
    order: Vec<usize>,
    /// For each step, the rules that it lists.
    listings: Vec<Listing>,
    /// The finished rules, by their left side if they have two children and else by their word.
    pub binary: Vec<Vec<usize>>,
    pub lexical: Vec<Vec<usize>>,
    /// Whether some rule stands for several derivations, so that its three weights differ.
    has_merged: bool,
}

struct Listing {
    rules: Vec<usize>,
    added: usize,
    removed: usize,
    first_change: Option<usize>,
}

impl Conversion {
    pub fn new(parser: &Parser, cancel: &Cancel) -> Result<Self> {
        let form = parser.form.without_unit_rules(cancel)?;
        let mut order = vec![0; form.empty.len()];
        for (index, rule) in form.rules.iter().enumerate().rev() {
            order[rule.left as usize] = if rule.added == Stage::Start { 0 } else { index + 1 };
        }
        let mut sorted: Vec<usize> = (0..form.rules.len()).collect();
        sorted.sort_by_cached_key(|&index| order[form.rules[index].left as usize]);
        let listing = |step: usize| {
            let stage = Stage::ALL[step.min(STEPS - 1)];
            let mark = |index: &usize| mark(&form.rules[*index], step);
            let is_listed = |index: &usize| form.rules[*index].stands_after(stage) || mark(index).is_some();
            let rules: Vec<usize> = sorted.iter().copied().filter(is_listed).collect();
            let [added, removed] =
                ['+', '−'].map(|sign| rules.iter().filter(|index| mark(index) == Some(sign)).count());
            let first = |sign| rules.iter().position(|index| mark(index) == Some(sign));
            Listing { first_change: first('+').or_else(|| first('−')), rules, added, removed }
        };
        let listings = (0..=STEPS).map(listing).collect();
        let (mut binary, mut lexical) =
            (vec![Vec::new(); order.len()], vec![Vec::new(); parser.grammar.words.words().len()]);
        for (index, rule) in form.after(Stage::Unit) {
            match rule.right[..] {
                [Symbol::Word(word)] => lexical[word as usize].push(index),
                [_, _] => binary[rule.left as usize].push(index),
                _ => {}
            }
        }
        let has_merged = form.rules.iter().any(|rule| rule.weights.ways.small() != Some(1));
        Ok(Self { form, order, listings, binary, lexical, has_merged })
    }

    pub fn text(&self, grammar: &Grammar, index: usize) -> String {
        rule_text(grammar, &self.form.phrases, self.form.rules[index].left, &self.form.rules[index].right)
    }

    /// A rule's weight. It comes from the sidebar if it is unchanged, and else from the listing at `step`.
    pub fn factor(&self, index: usize, measure: Measure, step: usize) -> Factor {
        let rule = &self.form.rules[index];
        let factor = measure.factor(&rule.weights);
        let key = |index: usize| (self.order[self.form.rules[index].left as usize], index);
        let row = self.listings[step].rules.binary_search_by_key(&key(index), |&listed| key(listed));
        match (rule.given, row) {
            _ if measure == Measure::Ways && rule.weights.ways.small() == Some(1) => factor,
            (Some(given), _) => factor.at(rules::GRID, given as usize, 0),
            (None, Ok(row)) => factor.at(GRID, row, if self.has_merged { 1 + measure as usize } else { 1 }),
            (None, Err(_)) => factor,
        }
    }

    pub fn step(&self, step: usize) -> Step {
        Step {
            caption: None,
            cell: self.listings[step.min(STEPS)].first_change.map(|row| Place::new(GRID, row, 1)),
        }
    }

    pub fn grid<'a>(&'a self, grammar: &'a Grammar, at: &At) -> Grid<'a> {
        let step = if at.timeline == TIMELINE { at.step.min(STEPS) } else { STEPS };
        let Listing { rules, added, removed, .. } = &self.listings[step];
        let title = match (step, added + removed) {
            (0 | STEPS, _) => format!("{}: {}", TEXTS[step][0], counted(rules.len(), "rule")),
            (_, 0) => format!("{}: nothing to do", TEXTS[step][0]),
            _ => format!("{}: +{added} −{removed}", TEXTS[step][0]),
        };
        let sign = move |row: usize| mark(&self.form.rules[rules[row]], step);
        let rows = Axis::new("", rules.len(), move |row| sign(row).map(String::from).unwrap_or_default());
        let columns =
            if self.has_merged { &["rule", "total", "best", "ways"][..] } else { &["rule", "weight"] };
        let cell = move |row: usize, column: usize| {
            let cell: Cell = match column {
                0 => Cell::text(self.text(grammar, rules[row])),
                _ => Measure::ALL[column - 1].of(&self.form.rules[rules[row]].weights).into(),
            };
            cell.toned(sign(row).map_or(Tone::Plain, |sign| if sign == '+' { Tone::Good } else { Tone::Bad }))
        };
        let explain = move |row: usize, column: usize| {
            let rule = &self.form.rules[rules[row]];
            let reason =
                if sign(row) == Some('−') { TEXTS[step][1] } else { TEXTS[rule.added as usize][2] };
            match column {
                0 => Explanation::given(self.text(grammar, rules[row])),
                _ => self.working(grammar, rules[row], Measure::ALL[column - 1]),
            }
            .remark(reason)
        };
        let notation = if self.has_merged { Notation::Plain } else { at.settings.notation() };
        Grid::new(title, rows, Axis::of("", columns), cell)
            .explained(explain)
            .flush_left()
            .decimals(4)
            .notation(notation)
    }

    fn working(&self, grammar: &Grammar, index: usize, measure: Measure) -> Explanation {
        let (rule, text) = (&self.form.rules[index], self.text(grammar, index));
        if measure == Measure::Ways && rule.weights.ways.is_infinite() {
            return Explanation::given(format!(
                "{text} stands for derivations that go round a cycle any number of times."
            ));
        }
        if rule.origins.is_empty() || rule.origins.len() > MOST_TERMS {
            return Explanation::given(match rule.right.is_empty() && rule.added == Stage::Empty {
                true => format!("{text} has the weight of all the derivations of the empty sentence."),
                false => text,
            });
        }
        let step = rule.added as usize;
        let term = |&Origin { rule: earlier, absorbed }: &Origin| {
            let factor = self.factor(earlier as usize, measure, step);
            let factor = if factor.source.is_some_and(|source| source.grid == GRID) {
                factor.at_step(step)
            } else {
                factor
            };
            let absorbed = absorbed.map(|absorbed| measure.factor(&self.form.absorbed[absorbed as usize].1));
            Term::new(
                self.text(grammar, earlier as usize),
                std::iter::once(factor).chain(absorbed).collect::<Vec<_>>(),
            )
        };
        let name = |phrase: u32| &self.form.phrases.words()[phrase as usize];
        let last = rule.origins[rule.origins.len() - 1];
        let formula = match last.absorbed.map(|absorbed| &self.form.absorbed[absorbed as usize].0) {
            None => "the rule that it replaces".into(),
            Some(_) if rule.origins.len() > 1 => {
                format!("{} of each earlier rule × what it leaves out", measure.operation())
            }
            Some(Absorbed::Empty(phrase)) => format!("the earlier rule × ({} →* ε)", name(*phrase)),
            Some(Absorbed::Chain) => {
                format!(
                    "the earlier rule × ({} →* {})",
                    name(rule.left),
                    name(self.form.rules[last.rule as usize].left)
                )
            }
        };
        measure.combined(format!("{text} = {formula}"), rule.origins.iter().map(term).collect())
    }
}

/// What a step does to a rule.
fn mark(rule: &NormalRule, step: usize) -> Option<char> {
    let stage = Stage::ALL.get(step).filter(|_| step > 0)?;
    (rule.added == *stage).then_some('+').or((rule.removed == Some(*stage)).then_some('−'))
}
