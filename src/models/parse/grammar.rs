//! A probabilistic context-free grammar, as its author wrote it.

use super::{penn_spelling, unknown};
use crate::error::listed;
use crate::models::Vocabulary;
use foldhash::HashMap;
use smallvec::SmallVec;

/// An index into a grammar's phrases (nonterminals) or its words (terminals).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Symbol {
    Phrase(u32),
    Word(u32),
}

impl Symbol {
    pub(crate) fn phrase(&self) -> Option<usize> {
        if let Self::Phrase(phrase) = self { Some(*phrase as usize) } else { None }
    }
}

/// A rule's right side.
pub type Right = SmallVec<[Symbol; 2]>;

/// A rule and its probability.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub left: u32,
    pub right: Right,
    pub probability: f64,
    /// The probability as it was typed, such as `1/3`.
    pub written: Option<Box<str>>,
}

/// No two rules have the same two sides, and the rules of one phrase sum to 1.
#[derive(Clone, Debug, Default)]
pub struct Grammar {
    pub phrases: Vocabulary,
    pub words: Vocabulary,
    pub rules: Vec<Rule>,
    pub start: u32,
    /// Phrases that a tree shows under another label, or with `None` leaves out.
    pub labels: HashMap<u32, Option<String>>,
    /// Whether a word that it lacks is read as a class of such words.
    pub has_word_classes: bool,
}

impl Grammar {
    pub fn name(&self, phrase: u32) -> &str {
        &self.phrases.words()[phrase as usize]
    }

    /// What a tree calls a phrase. Those added on the way to normal form have no label.
    pub fn label(&self, phrase: u32) -> Option<&str> {
        match self.labels.get(&phrase) {
            Some(label) => label.as_deref(),
            None => self.phrases.words().get(phrase as usize).map(String::as_str),
        }
    }

    /// The terminal that stands for a word at a position in its sentence.
    pub(crate) fn terminal(&self, word: &str, position: usize) -> Option<u32> {
        let known = self.words.id(word).or_else(|| self.words.id(&penn_spelling(word)));
        known.or_else(|| self.has_word_classes.then(|| unknown::stand_in(&self.words, word, position))?)
    }

    pub(crate) fn terminals(&self, words: &[String]) -> Vec<Option<u32>> {
        words.iter().enumerate().map(|(position, word)| self.terminal(word, position)).collect()
    }

    /// Names the phrases that can take no part in any parse.
    pub fn notes(&self) -> Vec<String> {
        let names = self.phrases.words();
        let mut defined = vec![false; names.len()];
        self.rules.iter().for_each(|rule| defined[rule.left as usize] = true);
        let used = || self.rules.iter().filter(|rule| rule.probability > 0.0);
        let finishes =
            derivable(names.len(), used().map(|rule| (rule.left as usize, phrases_of(&rule.right))));
        let steps =
            used().flat_map(|rule| phrases_of(&rule.right).map(|child| (child, Some(rule.left as usize))));
        let reached = derivable(names.len(), steps.chain([(self.start as usize, None)]));
        let kinds: [(&dyn Fn(usize) -> bool, String); 3] = [
            (&|phrase| !defined[phrase], "Used but never defined (a word needs quotes)".into()),
            (&|phrase| defined[phrase] && !finishes[phrase], "No derivation ever ends from".into()),
            (
                &|phrase| defined[phrase] && !reached[phrase],
                format!("Unreachable from {}", self.name(self.start)),
            ),
        ];
        let notes = kinds.into_iter().filter_map(|(is_at_fault, what)| {
            let found =
                listed((0..names.len()).filter(|&phrase| is_at_fault(phrase)).map(|phrase| &names[phrase]));
            (!found.is_empty()).then(|| format!("{what}: {found}."))
        });
        notes.collect()
    }
}

pub(super) fn phrases_of(right: &[Symbol]) -> impl Iterator<Item = usize> {
    right.iter().filter_map(Symbol::phrase)
}

/// Which of `len` items follow from clauses of the form "this one, given all of those", in linear time.
pub(super) fn derivable<I: IntoIterator<Item = usize>>(
    len: usize,
    clauses: impl Iterator<Item = (usize, I)>,
) -> Vec<bool> {
    let (mut waiting_on, mut heads, mut agenda) = (vec![Vec::new(); len], Vec::new(), Vec::new());
    for (head, needs) in clauses {
        let missing = needs.into_iter().map(|need| waiting_on[need].push(heads.len())).count();
        heads.push((head, missing));
        agenda.extend((missing == 0).then_some(head));
    }
    let mut holds = vec![false; len];
    while let Some(item) = agenda.pop() {
        holds[item] = true;
        for clause in std::mem::take(&mut waiting_on[item]) {
            let (head, missing) = &mut heads[clause];
            *missing -= 1;
            agenda.extend((*missing == 0).then_some(*head));
        }
    }
    holds
}

/// `name`, lengthened until no phrase has it.
pub(super) fn add_fresh(phrases: &mut Vocabulary, mut name: String) -> u32 {
    while phrases.id(&name).is_some() {
        name.push('_');
    }
    phrases.add(&name)
}
