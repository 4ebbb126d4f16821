//! Edits of a grammar, as commands. The other rules of a symbol are rescaled to make room.
//!
//! ```text
//! VP -> V NP [0.6] | VP PP [0.4]
//! add NP -> 'moons' [0.1]
//! remove NP -> 'ears'
//! NP -> 'stars' => NP -> 'comets'
//! ```

use super::Speller;
use super::read::typed_rules;
use crate::error::{Error, Result};
use crate::explain::significant;
use crate::models::parse::{Grammar, Rule};
use foldhash::HashMap;
use std::ops::Range;

/// After an error, the grammar may be half changed.
pub fn apply_edit(grammar: &mut Grammar, command: &str) -> Result<()> {
    // A symbol may itself be called add or remove.
    let after = |verb| {
        command
            .trim()
            .strip_prefix(verb)
            .filter(|rest: &&str| !rest.trim().starts_with(['-', '→']) || rest.matches("->").count() > 1)
    };
    match (after("add "), after("remove "), command.split_once(" => ")) {
        (Some(line), ..) => add(grammar, line),
        (_, Some(line), _) => {
            let index = find_one(grammar, line)?;
            if grammar.rules.len() == 1 {
                return Err(Error::input("this is the only rule", "Add another first."));
            }
            replace(grammar, index..index + 1, Vec::new())
        }
        (.., Some((old, new))) => rewrite(grammar, old, new),
        _ => set(grammar, command),
    }
}

/// The rules of a line, each with its place in the grammar.
fn find(grammar: &mut Grammar, line: &str) -> Result<Vec<(usize, Rule)>> {
    let typed = typed_rules(line, grammar)?;
    let alike = grammar.rules.iter().enumerate().filter(|(_, rule)| rule.left == typed[0].left);
    let places: HashMap<_, _> = alike.map(|(index, rule)| ((rule.left, &rule.right), index)).collect();
    let place = |rule: Rule| match places.get(&(rule.left, &rule.right)).copied() {
        Some(index) => Ok((index, rule)),
        None => {
            let cause = format!("the grammar has no rule {}", Speller::new(grammar).rule(&rule));
            Err(Error::input(cause, "Check its spelling, or put add before it."))
        }
    };
    typed.into_iter().map(place).collect()
}

fn find_one(grammar: &mut Grammar, line: &str) -> Result<usize> {
    match find(grammar, line)?[..] {
        [(index, _)] => Ok(index),
        _ => Err(Error::input("this names several rules", "Change one at a time.")),
    }
}

fn set(grammar: &mut Grammar, line: &str) -> Result<()> {
    let found = find(grammar, line)?;
    let (left, mut is_given) = (found[0].1.left, vec![false; grammar.rules.len()]);
    for (index, rule) in found {
        if rule.written.is_none() {
            return Err(Error::input("a rule has no probability", "Put one after it, such as [0.3]."));
        }
        (grammar.rules[index], is_given[index]) = (rule, true);
    }
    rebalance(grammar, left, |index| is_given[index])
}

fn add(grammar: &mut Grammar, line: &str) -> Result<()> {
    let rules = typed_rules(line, grammar)?;
    let last = grammar.rules.iter().rposition(|rule| rule.left == rules[0].left);
    let place = last.map_or(grammar.rules.len(), |last| last + 1);
    replace(grammar, place..place, rules)
}

/// A rule that keeps its left side also keeps its probability, unless it is given another.
fn rewrite(grammar: &mut Grammar, old: &str, new: &str) -> Result<()> {
    let index = find_one(grammar, old)?;
    let (mut rules, old) = (typed_rules(new, grammar)?, &grammar.rules[index]);
    if let [only @ Rule { written: None, .. }] = &mut rules[..]
        && only.left == old.left
    {
        only.probability = old.probability;
        only.written = old.written.clone().or_else(|| Some(significant(old.probability, 14).into()));
    }
    replace(grammar, index..index + 1, rules)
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
            let cause = format!("the grammar has {} already", Speller::new(grammar).rule(rule));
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
