//! Conversion to Chomsky normal form, keeping every sentence's ways, best and total probability.
//!
//! ```text
//! start   S₀ → S                      if S can be empty and occurs on the right
//! words   A → 'a' B    becomes        A → T B,  T → 'a'
//! long    A → B C D    becomes        A → X D,  X → B C
//! empty   A → B C      also gives     A → B, weighted by the ways in which C is empty
//! unit    B → C D      also gives     A → C D, weighted by the chains of unit rules from A to B
//! ```

use super::closure::{Closure, close};
use super::empty::empty_weights;
use super::grammar::{Right, add_fresh, derivable, phrases_of};
use super::{Grammar, Semiring, Symbol, Weights};
use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::models::Vocabulary;
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

const LISTED_RULES: Limit = Limit { name: "rules in a listed normal form", most: 2_000_000 };

/// A step of the conversion to Chomsky normal form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Given,
    Start,
    Words,
    Long,
    Empty,
    Unit,
}

impl Stage {
    pub const ALL: [Self; 6] = [Self::Given, Self::Start, Self::Words, Self::Long, Self::Empty, Self::Unit];
}

/// Derivations that a new rule takes in.
#[derive(Clone, Debug)]
pub enum Absorbed {
    /// This phrase derives no words.
    Empty(u32),
    /// The new rule's left side derives the earlier rule's through unit rules.
    Chain,
}

/// One term of a new rule's weight: an earlier rule's, perhaps times an entry of `absorbed`.
#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub rule: u32,
    pub absorbed: Option<u32>,
}

/// A rule at some stage of the conversion, and where it came from.
#[derive(Clone, Debug)]
pub struct NormalRule {
    pub left: u32,
    pub right: Right,
    pub weights: Weights,
    /// The author's rule whose probability it has.
    pub given: Option<u32>,
    pub origins: SmallVec<[Origin; 1]>,
    pub added: Stage,
    pub removed: Option<Stage>,
}

impl NormalRule {
    /// Whether the grammar holds it once `stage` is done.
    pub fn stands_after(&self, stage: Stage) -> bool {
        self.added <= stage && self.removed.is_none_or(|removed| removed > stage)
    }

    fn unit_child(&self) -> Option<usize> {
        if let [only] = self.right[..] { only.phrase() } else { None }
    }
}

/// Every rule of every stage. It stops before [`Stage::Unit`], which can square their number.
#[derive(Clone)]
pub struct NormalForm {
    /// The grammar's own, then those added here.
    pub phrases: Vocabulary,
    pub rules: Vec<NormalRule>,
    pub absorbed: Vec<(Absorbed, Weights)>,
    /// For each phrase, the weight of deriving no words.
    pub empty: Vec<Weights>,
    start: u32,
}

/// Rules being made, by their two sides, so that those which coincide become one.
type Made = HashMap<(u32, Right), usize>;

impl NormalForm {
    pub(super) fn new(grammar: &Grammar) -> Result<Self> {
        let (phrases, start) = (grammar.phrases.clone(), grammar.start);
        let mut form = Self { phrases, rules: Vec::new(), absorbed: Vec::new(), empty: Vec::new(), start };
        for (index, rule) in grammar.rules.iter().enumerate().filter(|(_, rule)| rule.probability > 0.0) {
            let added = form.add(Stage::Given, rule.left, rule.right.clone(), Weights::of(rule.probability));
            added.given = Some(index as u32);
        }
        form.separate_start();
        form.separate_words();
        form.split_long_rules();
        form.remove_empty_rules()?;
        Ok(form)
    }

    pub fn after(&self, stage: Stage) -> impl Iterator<Item = (usize, &NormalRule)> {
        self.rules.iter().enumerate().filter(move |(_, rule)| rule.stands_after(stage))
    }

    fn add(&mut self, added: Stage, left: u32, right: Right, weights: Weights) -> &mut NormalRule {
        let (index, origins) = (self.rules.len(), SmallVec::new());
        self.rules.push(NormalRule { left, right, weights, given: None, origins, added, removed: None });
        &mut self.rules[index]
    }

    /// A new phrase, whose only rule has this right side.
    fn helper(&mut self, stage: Stage, name: String, right: Right) -> u32 {
        let phrase = add_fresh(&mut self.phrases, name);
        self.add(stage, phrase, right, Weights::of(1.0));
        phrase
    }

    /// Replaces each rule for which `rewritten` gives another right side.
    fn rewrite(&mut self, stage: Stage, mut rewritten: impl FnMut(&mut Self, Right) -> Option<Right>) {
        for index in 0..self.rules.len() {
            let NormalRule { left, given, removed: None, .. } = self.rules[index] else { continue };
            if let Some(right) = rewritten(self, self.rules[index].right.clone()) {
                self.rules[index].removed = Some(stage);
                let rule = self.add(stage, left, right, self.rules[index].weights.clone());
                (rule.given, rule.origins) =
                    (given, smallvec![Origin { rule: index as u32, absorbed: None }]);
            }
        }
    }

    fn separate_start(&mut self) {
        let start = Symbol::Phrase(self.start);
        let wordless = self.rules.iter().filter(|rule| phrases_of(&rule.right).count() == rule.right.len());
        let clauses = wordless.map(|rule| (rule.left as usize, phrases_of(&rule.right)));
        if derivable(self.phrases.words().len(), clauses)[self.start as usize]
            && self.rules.iter().any(|rule| rule.right.contains(&start))
        {
            let name = format!("{}0", self.phrases.words()[self.start as usize]);
            self.start = self.helper(Stage::Start, name, smallvec![start]);
        }
    }

    fn separate_words(&mut self) {
        let mut helpers = HashMap::default();
        self.rewrite(Stage::Words, |form, mut right| {
            if right.len() < 2 || phrases_of(&right).count() == right.len() {
                return None;
            }
            for word in right.iter_mut().filter(|symbol| symbol.phrase().is_none()) {
                let number = helpers.len() + 1;
                let new = || form.helper(Stage::Words, format!("T{number}"), smallvec![*word]);
                *word = Symbol::Phrase(*helpers.entry(*word).or_insert_with(new));
            }
            Some(right)
        });
    }

    fn split_long_rules(&mut self) {
        let mut helpers = HashMap::default();
        self.rewrite(Stage::Long, |form, right| {
            let [first, ref middle @ .., last] = right[..] else { return None };
            let joined = middle.iter().fold(first, |joined, &next| {
                let number = helpers.len() + 1;
                let new = || form.helper(Stage::Long, format!("X{number}"), smallvec![joined, next]);
                Symbol::Phrase(*helpers.entry((joined, next)).or_insert_with(new))
            });
            (!middle.is_empty()).then(|| smallvec![joined, last])
        });
    }

    fn remove_empty_rules(&mut self) -> Result<()> {
        let len = self.phrases.words().len();
        self.empty = empty_weights(len, self.after(Stage::Long).map(|(_, rule)| rule))?;
        let has_words = self.phrases_with_words();
        let is_useful =
            |right: &[Symbol]| !right.is_empty() && phrases_of(right).all(|child| has_words[child]);
        let mut made = self.standing(Stage::Long, |rule| rule.unit_child().is_some());
        for index in 0..self.rules.len() {
            let NormalRule { left, removed: None, .. } = self.rules[index] else { continue };
            let right = self.rules[index].right.clone();
            if !is_useful(&right) {
                self.rules[index].removed = Some(Stage::Empty);
            }
            let [Symbol::Phrase(first), Symbol::Phrase(second)] = right[..] else { continue };
            for (kept, dropped) in [(first, second), (second, first)] {
                let empty = self.empty[dropped as usize].clone();
                if has_words[kept as usize] && !empty.is_zero() {
                    self.absorbed.push((Absorbed::Empty(dropped), empty));
                    self.derive(Stage::Empty, &mut made, (left, smallvec![Symbol::Phrase(kept)]), index);
                }
            }
        }
        let nothing = self.empty[self.start as usize].clone();
        if !nothing.is_zero() {
            self.add(Stage::Empty, self.start, Right::new(), nothing);
        }
        Ok(())
    }

    /// Which phrases derive at least one word.
    fn phrases_with_words(&self) -> Vec<bool> {
        let (len, rules) = (self.empty.len(), || self.after(Stage::Long).map(|(_, rule)| rule));
        let finishes = derivable(len, rules().map(|rule| (rule.left as usize, phrases_of(&rule.right))));
        let finishing = rules().filter(|rule| phrases_of(&rule.right).all(|child| finishes[child]));
        derivable(
            len,
            finishing.flat_map(|rule| rule.right.iter().map(|child| (rule.left as usize, child.phrase()))),
        )
    }

    fn standing(&self, stage: Stage, wanted: impl Fn(&NormalRule) -> bool) -> Made {
        let rules = self.after(stage).filter(|(_, rule)| wanted(rule));
        rules.map(|(index, rule)| ((rule.left, rule.right.clone()), index)).collect()
    }

    /// Gives the rule with these sides the weight of `earlier` times the latest entry of `absorbed`.
    fn derive(&mut self, stage: Stage, made: &mut Made, sides: (u32, Right), earlier: usize) {
        let known = made.get(&sides).copied();
        let index = known.filter(|&index| self.rules[index].added == stage).unwrap_or_else(|| {
            let weights = known.map_or(Weights::ZERO, |index| self.rules[index].weights.clone());
            let origin = known.map(|index| Origin { rule: index as u32, absorbed: None });
            self.add(stage, sides.0, sides.1.clone(), weights).origins.extend(origin);
            known.into_iter().for_each(|index| self.rules[index].removed = Some(stage));
            made.insert(sides, self.rules.len() - 1);
            self.rules.len() - 1
        });
        let absorbed = self.absorbed.len() - 1;
        let weights = self.rules[earlier].weights.times(&self.absorbed[absorbed].1);
        self.rules[index].weights.add(&weights);
        self.rules[index].origins.push(Origin { rule: earlier as u32, absorbed: Some(absorbed as u32) });
    }

    fn units(&self) -> Vec<Vec<(usize, Weights)>> {
        let mut units = vec![Vec::new(); self.empty.len()];
        for (_, rule) in self.after(Stage::Empty) {
            units[rule.left as usize].extend(rule.unit_child().map(|child| (child, rule.weights.clone())));
        }
        units
    }

    pub(super) fn unit_closure(&self) -> Result<Closure> {
        let closure = Closure::new(&self.units())?;
        let Some(trapped) = closure.trapped else { return Ok(closure) };
        let cause = format!("{} rewrites to itself with probability 1", self.phrases.words()[trapped]);
        Err(Error::input(cause, "Give more of its probability to its other rules."))
    }

    /// The last stage written out. The parser applies the same chains to each cell instead.
    pub fn without_unit_rules(&self, cancel: &Cancel) -> Result<Self> {
        let (closure, mut form) = (self.unit_closure()?, self.clone());
        let (mut others, mut parents) =
            (vec![Vec::new(); self.empty.len()], vec![Vec::new(); self.empty.len()]);
        for (index, rule) in self.after(Stage::Empty) {
            match rule.unit_child() {
                Some(child) => {
                    parents[child].push(rule);
                    form.rules[index].removed = Some(Stage::Unit);
                }
                None => others[rule.left as usize].push(index),
            }
        }
        let mut made = self.standing(Stage::Empty, |rule| rule.unit_child().is_none());
        let mut derived = 0;
        for (parents, others) in parents.iter().zip(&others).filter(|(a, b)| !a.is_empty() && !b.is_empty()) {
            cancel.check()?;
            let mut chains = vec![Weights::ZERO; self.empty.len()];
            parents.iter().for_each(|unit| chains[unit.left as usize] = unit.weights.clone());
            close(&closure.links, &mut chains);
            for (left, chain) in chains.into_iter().enumerate().filter(|(_, chain)| !chain.is_zero()) {
                derived += others.len();
                LISTED_RULES.check(derived)?;
                form.absorbed.push((Absorbed::Chain, chain));
                for &index in others {
                    form.derive(
                        Stage::Unit,
                        &mut made,
                        (left as u32, self.rules[index].right.clone()),
                        index,
                    );
                }
            }
        }
        Ok(form)
    }
}
