//! The rules in the sidebar, and changes to them.

use super::load::{Loaded, grammar_key, grammar_parameter};
use crate::error::{Error, Result, counted};
use crate::explain::{Axis, Explanation, Factor, Grid, Touch, Value, significant};
use crate::formats::grammar::{Speller, grammar_text, probability, read_grammar, typed_rules};
use crate::formats::{Origin, Source, number};
use crate::models::Vocabulary;
use crate::models::parse::{Grammar, Rule, Symbol};
use crate::view::{Edit, Outcome, Setting, Settings, Verb};
use std::ops::Range;

pub const GRID: &str = "rules";
const NUDGE: f64 = 0.05;
/// A right side longer than this is cut short on the screen.
const SHOWN_SYMBOLS: usize = 30;
/// A longer probability was written by a program, and is rounded on the screen.
const TYPED_LENGTH: usize = 14;

/// A rule for the screen. `phrases` may hold more than the grammar's own.
pub fn rule_text(grammar: &Grammar, phrases: &Vocabulary, left: u32, right: &[Symbol]) -> String {
    let mut symbols: Vec<_> = (right.iter().take(SHOWN_SYMBOLS))
        .map(|symbol| match *symbol {
            Symbol::Phrase(phrase) => phrases.words()[phrase as usize].clone(),
            Symbol::Word(word) => format!("'{}'", grammar.words.words()[word as usize]),
        })
        .collect();
    symbols.extend(right.is_empty().then(|| "ε".into()));
    symbols.extend((right.len() > SHOWN_SYMBOLS).then(|| "…".into()));
    format!("{} → {}", phrases.words()[left as usize], symbols.join(" "))
}

pub fn given_text(grammar: &Grammar, index: usize) -> String {
    rule_text(grammar, &grammar.phrases, grammar.rules[index].left, &grammar.rules[index].right)
}

/// A rule's probability, lit where it stands in the sidebar.
pub fn given_factor(grammar: &Grammar, index: usize) -> Factor {
    Factor::number(grammar.rules[index].probability).at(GRID, index, 0)
}

pub fn sheet(grammar: &Grammar) -> Grid<'_> {
    let rows = Axis::new("rule", grammar.rules.len(), |index| given_text(grammar, index));
    let cell = |index: usize, _| match &grammar.rules[index] {
        Rule { written: Some(written), probability, .. } if written.len() <= TYPED_LENGTH => {
            Value::Written(written.to_string(), *probability).into()
        }
        rule => Value::Number(rule.probability).into(),
    };
    Grid::new("rules", rows, Axis::of("", &["p"]), cell).decimals(3).touch(Touch::Edit).explained(
        |index, _| {
            let left = grammar.name(grammar.rules[index].left);
            Explanation::given(format!("The probability of {}", given_text(grammar, index))).remark(format!(
                "+ and - rescale the other rules of {left}. Enter takes one value, or one for each."
            ))
        },
    )
}

/// The grammar as the settings hold it, which is ahead of the solution while a key is held down.
fn current(loaded: &Loaded, settings: &Settings) -> Grammar {
    let source = settings.source(grammar_parameter(settings));
    let edited =
        source.filter(|source| source.origin == Origin::Memory && grammar_key(settings) != loaded.key);
    let newer = edited.and_then(|source| read_grammar(&*source.kept()?).ok());
    newer.map_or_else(|| loaded.parser.grammar.clone(), |file| file.grammar)
}

fn store(grammar: &Grammar, loaded: &Loaded, settings: &mut Settings) {
    let parameter = grammar_parameter(settings);
    let is_copy = settings.source(parameter).is_some_and(|source| source.origin == Origin::Memory);
    let name = format!("{}{}", settings.text(parameter), if is_copy { "" } else { " (edited)" });
    settings.put(
        parameter,
        Some(Setting::File(Source::memory(&name, grammar_text(grammar, loaded.tokens, true)))),
    );
}

/// Scales the rules of `left` that are not `fixed`, so that they all sum to 1 again.
fn rebalance(grammar: &mut Grammar, left: u32, fixed: impl Fn(usize) -> bool) -> Result<()> {
    let name = grammar.name(left).to_owned();
    let alike = grammar.rules.iter_mut().enumerate().filter(|(_, rule)| rule.left == left);
    let (kept, free): (Vec<_>, Vec<_>) = alike.partition(|(index, _)| fixed(*index));
    let [taken, rest] =
        [&kept, &free].map(|rules| rules.iter().map(|(_, rule)| rule.probability).sum::<f64>());
    if taken > 1.02 || free.is_empty() && !kept.is_empty() && taken < 0.98 {
        let cause = format!("the probabilities of {name} would sum to {}", significant(taken, 6));
        return Err(Error::input(cause, "Make them sum to 1, or give it another rule first."));
    }
    let (len, left_over) = (free.len() as f64, (1.0 - taken).max(0.0));
    for (_, rule) in free.into_iter().filter(|_| (left_over - rest).abs() > 1e-13) {
        let exact = left_over * if rest > 0.0 { rule.probability / rest } else { 1.0 / len };
        (rule.probability, rule.written) = (significant(exact, 14).parse().unwrap_or(exact), None);
    }
    Ok(())
}

pub fn edit(loaded: &Loaded, index: usize, edit: Edit, settings: &mut Settings) -> Result<()> {
    let mut grammar = current(loaded, settings);
    let Some(&Rule { left, probability: before, .. }) = grammar.rules.get(index) else { return Ok(()) };
    let alike: Vec<usize> =
        (0..grammar.rules.len()).filter(|&other| grammar.rules[other].left == left).collect();
    let nudged;
    let items = match edit {
        Edit::Pick => return Ok(()),
        Edit::Typed(text) => number::typed_items(text),
        Edit::Nudge(by) => {
            nudged = significant(((before + f64::from(by) * NUDGE).clamp(0.0, 1.0) * 1e6).round() / 1e6, 6);
            vec![nudged.as_str()]
        }
    };
    let changed = if items.len() == 1 { vec![index] } else { alike };
    if items.len() != changed.len() {
        let cause = format!("{} has {}", grammar.name(left), counted(changed.len(), "rule"));
        return Err(Error::input(cause, "Type one probability, or one for each."));
    }
    for (&index, item) in changed.iter().zip(items) {
        (grammar.rules[index].probability, grammar.rules[index].written) =
            (probability(item)?, Some(item.into()));
    }
    rebalance(&mut grammar, left, |index| changed.binary_search(&index).is_ok())?;
    store(&grammar, loaded, settings);
    Ok(())
}

/// `selected` is the rule under the cursor.
pub fn act(
    loaded: &Loaded,
    verb: Verb,
    selected: Option<usize>,
    typed: Option<&str>,
    settings: &mut Settings,
) -> Result<Outcome> {
    let mut grammar = current(loaded, settings);
    let ask = |prompt: &str, initial| Ok(Outcome::Ask { prompt: prompt.into(), initial });
    match (verb, selected.filter(|&index| index < grammar.rules.len()), typed) {
        (Verb::Add, _, None) => return ask("New rule, such as NP -> Det 'word' [0.2]", String::new()),
        (Verb::Add, _, Some(line)) => {
            let rules = typed_rules(line, &mut grammar)?;
            let last = grammar.rules.iter().rposition(|rule| rule.left == rules[0].left);
            let place = last.map_or(grammar.rules.len(), |last| last + 1);
            replace(&mut grammar, place..place, rules)?;
        }
        (_, None, _) => return Ok(Outcome::Notice("Select a rule in the sidebar first.".into())),
        (Verb::Rename, Some(index), None) => {
            return ask("Rule", Speller::new(&grammar).rule(&grammar.rules[index]));
        }
        (Verb::Rename, Some(index), Some(line)) => {
            let (mut rules, old) = (typed_rules(line, &mut grammar)?, &grammar.rules[index]);
            if let [only @ Rule { written: None, .. }] = &mut rules[..]
                && only.left == old.left
            {
                only.probability = old.probability;
                only.written = old.written.clone().or_else(|| Some(significant(old.probability, 14).into()));
            }
            replace(&mut grammar, index..index + 1, rules)?;
        }
        (Verb::Remove, Some(_), _) if grammar.rules.len() == 1 => {
            return Err(Error::input("this is the only rule", "Add another first."));
        }
        (Verb::Remove, Some(index), _) => replace(&mut grammar, index..index + 1, Vec::new())?,
        _ => return Ok(Outcome::Done),
    }
    store(&grammar, loaded, settings);
    Ok(Outcome::Done)
}

/// A new rule with no probability takes an equal share, and the older rules make room.
fn replace(grammar: &mut Grammar, old: Range<usize>, new: Vec<Rule>) -> Result<()> {
    let added = old.start..old.start + new.len();
    let mut lefts: Vec<u32> = new.iter().chain(&grammar.rules[old.clone()]).map(|rule| rule.left).collect();
    lefts.dedup();
    grammar.rules.splice(old, new);
    for index in added.clone() {
        let rule = &grammar.rules[index];
        let alike = || grammar.rules.iter().filter(|other| other.left == rule.left);
        if alike().filter(|other| other.right == rule.right).count() > 1 {
            let cause = format!("the grammar has {} already", given_text(grammar, index));
            return Err(Error::input(cause, "Change its probability where it stands."));
        }
        if rule.written.is_none() {
            grammar.rules[index].probability = 1.0 / alike().count() as f64;
        }
    }
    let has_older = |left| {
        grammar.rules.iter().enumerate().any(|(index, rule)| rule.left == left && !added.contains(&index))
    };
    let is_open: Vec<bool> = (0..grammar.rules.len())
        .map(|index| {
            !added.contains(&index)
                || grammar.rules[index].written.is_none() && !has_older(grammar.rules[index].left)
        })
        .collect();
    lefts.into_iter().try_for_each(|left| rebalance(grammar, left, |index| !is_open[index]))
}
