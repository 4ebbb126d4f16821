//! A PCFG from a treebank, by relative frequency: P(A → α) = c(A → α) / c(A).
//!
//! ```text
//! parents 1    NP under S is the phrase NP^S
//! markov 1     NP → DT JJ NN  is  NP → DT NP<DT>,  NP<DT> → JJ NN
//! ```

use super::grammar::{Right, add_fresh};
use super::lexicon::Lexicon;
use super::{Grammar, ROOT, Rule, Symbol, Tree, splits};
use crate::cancel::Cancel;
use crate::error::Result;
use foldhash::HashMap;
use smallvec::smallvec;

#[derive(Clone, Copy, Debug)]
pub struct Learning {
    /// How many ancestors a phrase's symbol records.
    pub parents: usize,
    /// How many earlier sisters a child depends on. `None` keeps each rule whole.
    pub markov: Option<usize>,
    /// Whether, along with parents, tags record theirs and some Penn categories are split.
    pub splits: bool,
    /// Whether new words are read by their class, and rare ones may take further tags.
    pub word_classes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind<'a> {
    label: &'a str,
    mark: Option<&'a str>,
}

impl Kind<'_> {
    fn name(&self) -> String {
        self.mark.map_or_else(|| self.label.into(), |mark| format!("{}/{mark}", self.label))
    }
}

#[derive(Default)]
struct Learner<'a> {
    grammar: Grammar,
    /// A phrase by its kind and its ancestors' labels.
    annotated: HashMap<(Kind<'a>, Vec<&'a str>), u32>,
    /// The rest of a phrase, by its kind and the sisters that it remembers. It forgets the ancestors,
    /// which leaves far fewer sentences without a parse.
    remainders: HashMap<(Kind<'a>, Vec<&'a str>), u32>,
    counts: HashMap<(u32, Right), f64>,
    lexicon: Lexicon,
}

/// `trees` must not be empty, and each of their phrases must hold a word.
pub fn learn(trees: &[Tree], learning: Learning, cancel: &Cancel) -> Result<Grammar> {
    let mut learner = Learner::default();
    let top = trees[0].nodes[0].label.as_str();
    let top = if trees.iter().all(|tree| tree.nodes[0].label == top) { top } else { ROOT };
    learner.grammar.start = learner.phrase(Kind { label: top, mark: None }, Vec::new());
    for tree in trees {
        cancel.check()?;
        learner.count(tree, top, learning);
    }
    let Learner { mut grammar, mut counts, lexicon, .. } = learner;
    let lexical =
        if learning.word_classes { lexicon.smoothed_counts(&mut grammar.words) } else { lexicon.counts() };
    for (tag, word, count) in lexical {
        *counts.entry((tag, smallvec![Symbol::Word(word)])).or_default() += count;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_unstable_by(|(a, a_count), (b, b_count)| {
        a.0.cmp(&b.0).then(b_count.total_cmp(a_count)).then(a.cmp(b))
    });
    for alike in counts.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let total: f64 = alike.iter().map(|(_, count)| count).sum();
        grammar.rules.extend(alike.iter().map(|((left, right), count)| Rule {
            left: *left,
            right: right.clone(),
            probability: count / total,
            written: None,
        }));
    }
    grammar.has_word_classes = learning.word_classes;
    Ok(grammar)
}

impl<'a> Learner<'a> {
    fn phrase(&mut self, kind: Kind<'a>, ancestors: Vec<&'a str>) -> u32 {
        *self.annotated.entry((kind, ancestors)).or_insert_with_key(|(kind, ancestors)| {
            let name = ancestors.iter().fold(kind.name(), |name, ancestor| name + "^" + ancestor);
            let phrase = add_fresh(&mut self.grammar.phrases, name);
            if self.grammar.name(phrase) != kind.label {
                self.grammar.labels.insert(phrase, Some(kind.label.into()));
            }
            phrase
        })
    }

    fn remainder(&mut self, kind: Kind<'a>, sisters: Vec<&'a str>) -> u32 {
        *self.remainders.entry((kind, sisters)).or_insert_with_key(|(kind, sisters)| {
            let phrase =
                add_fresh(&mut self.grammar.phrases, format!("{}<{}>", kind.name(), sisters.join("-")));
            self.grammar.labels.insert(phrase, None);
            phrase
        })
    }

    fn rule(&mut self, left: u32, right: Right) {
        *self.counts.entry((left, right)).or_default() += 1.0;
    }

    /// A tree whose root is not `top` is put under one.
    fn count(&mut self, tree: &'a Tree, top: &'a str, learning: Learning) {
        let (nodes, children, spans) = (&tree.nodes, tree.children(), tree.spans());
        let has_top = nodes[0].label == top || nodes[0].label == "TOP";
        let label = |node: usize| if node == 0 && has_top { top } else { nodes[node].label.as_str() };
        let has_splits = learning.splits && learning.parents > 0;
        let marks = if has_splits { splits::marks(tree, &children) } else { vec![None; nodes.len()] };
        let kind =
            |node: usize| Kind { label: label(node), mark: marks[node].filter(|_| node > 0 || !has_top) };
        let symbol = |node: usize| {
            if nodes[node].is_word {
                return Symbol::Word(self.grammar.words.add(label(node)));
            }
            let recorded = match (tree.is_tag(node), has_splits) {
                (false, _) => learning.parents,
                (true, true) => splits::tag_ancestors(label(node)),
                (true, false) => 0,
            };
            let ancestors = std::iter::successors(nodes[node].parent, |&node| nodes[node].parent).map(label);
            Symbol::Phrase(
                self.phrase(kind(node), ancestors.chain((!has_top).then_some(top)).take(recorded).collect()),
            )
        };
        let symbols: Vec<Symbol> = (0..nodes.len()).map(symbol).collect();
        if !has_top {
            self.rule(self.grammar.start, smallvec![symbols[0]]);
        }
        for (node, children) in children.iter().enumerate() {
            let Symbol::Phrase(mut left) = symbols[node] else { continue };
            if let (true, Symbol::Word(word)) = (tree.is_tag(node), symbols[node + 1]) {
                self.lexicon.add(left, word, spans[node].start);
                continue;
            }
            let mut done = 0;
            while let Some(order) = learning.markov.filter(|_| children.len() - done > 2) {
                done += 1;
                let sisters = children[done.saturating_sub(order)..done].iter().map(|&sister| label(sister));
                let rest = self.remainder(kind(node), sisters.collect());
                self.rule(left, smallvec![symbols[children[done - 1]], Symbol::Phrase(rest)]);
                left = rest;
            }
            self.rule(left, children[done..].iter().map(|&child| symbols[child]).collect());
        }
    }
}
