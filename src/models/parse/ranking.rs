//! The best trees, one at a time, in the author's own grammar.
//!
//! A tree is a list of choices: for each phrase from the left, a rule and a split. Each choice has a
//! regret, by which it falls short of the best one for that phrase and span, and
//!
//! ```text
//! ln P(tree) = ln P(best tree) − Σ regrets
//! ```
//!
//! Every other tree copies an earlier tree up to some choice, differs there, and then regrets nothing.
//! So a heap of those differences yields the trees in order, through cycles and empty rules too.

use super::{Best, Chart, Parser, Stage, Symbol, TREE_DEPTH, Tree};
use crate::error::Result;
use crate::limits::Limit;
use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

const NODES: Limit = Limit { name: "nodes in one sentence's trees", most: 5_000_000 };

/// A tree in the grammar's own symbols, and its probability.
#[derive(Clone, Debug)]
pub struct Parse {
    pub tree: Tree,
    pub log_probability: f64,
    /// Each use of one of the grammar's rules, as the node that it builds and the rule's index.
    pub rules: Vec<(usize, usize)>,
}

/// A phrase over some words.
type Item = (u32, Range<usize>);

#[derive(Clone, Copy)]
struct Choice {
    rule: usize,
    split: usize,
    score: f64,
}

/// A tree that is not built yet. The order of the fields is that of the heap.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Difference {
    /// The bits of a float that is not negative, which sort as it does.
    regret: u64,
    /// The tree that it copies, up to its choice number `position`, where it takes the `rank`-th best.
    earlier: usize,
    position: usize,
    rank: usize,
}

/// The rules with at most two symbols on the right, by the word that they give or else by their left side.
pub struct RuleIndex {
    by_word: Vec<Vec<usize>>,
    by_left: Vec<Vec<usize>>,
}

impl RuleIndex {
    pub fn new(form: &super::NormalForm, words: usize) -> Self {
        let (mut by_word, mut by_left) = (vec![Vec::new(); words], vec![Vec::new(); form.empty.len()]);
        for (index, rule) in form.after(Stage::Long) {
            match rule.right[..] {
                [Symbol::Word(word)] => by_word[word as usize].push(index),
                _ => by_left[rule.left as usize].push(index),
            }
        }
        Self { by_word, by_left }
    }
}

struct Ranking<'a> {
    parser: &'a Parser,
    chart: &'a Chart<Best>,
    words: &'a [String],
    terminals: Vec<Option<u32>>,
    /// For each item met so far, its index in `choices`.
    items: HashMap<Item, usize>,
    /// Best first.
    choices: Vec<Vec<Choice>>,
    /// Each tree so far: its regret, and the item and rank of each of its choices.
    built: Vec<(f64, Vec<(usize, usize)>)>,
    nodes: usize,
    wanted: usize,
}

impl Parser {
    /// Up to `wanted` trees of the whole sentence, the likeliest first.
    pub fn best_trees(&self, chart: &Chart<Best>, words: &[String], wanted: usize) -> Result<Vec<Parse>> {
        self.best_trees_of(chart, words, (self.grammar.start, 0..words.len()), wanted)
    }

    pub(super) fn best_trees_of(
        &self,
        chart: &Chart<Best>,
        words: &[String],
        root: Item,
        wanted: usize,
    ) -> Result<Vec<Parse>> {
        let (terminals, items) = (self.grammar.terminals(words), HashMap::default());
        let (choices, built) = (Vec::new(), Vec::new());
        let mut ranking =
            Ranking { parser: self, chart, words, terminals, items, choices, built, nodes: 0, wanted };
        let Some(best) = ranking.score(root.0, root.1.clone()) else { return Ok(Vec::new()) };
        let (mut parses, mut heap) = (Vec::new(), BinaryHeap::from([Reverse(Difference::default())]));
        while let Some(Reverse(difference)) = heap.pop() {
            parses.push(ranking.build(root.clone(), best, difference)?);
            if parses.len() >= wanted {
                break;
            }
            heap.extend(ranking.differences_after(difference).map(Reverse));
        }
        Ok(parses)
    }
}

impl Ranking<'_> {
    fn score(&self, phrase: u32, span: Range<usize>) -> Option<f64> {
        let best = match span.is_empty() {
            true => &self.parser.form.empty[phrase as usize].best,
            false => self.chart.get(phrase, &span)?,
        };
        Some(best.0).filter(|score| score.is_finite())
    }

    fn choices_for(&self, (phrase, span): &Item) -> Vec<Choice> {
        let (index, rules) = (&self.parser.index, &self.parser.form.rules);
        let word = (span.len() == 1).then(|| self.terminals[span.start]).flatten();
        let lexical = word.iter().flat_map(|&word| &index.by_word[word as usize]);
        let mut choices = Vec::new();
        for &rule in
            lexical.filter(|&&rule| rules[rule].left == *phrase).chain(&index.by_left[*phrase as usize])
        {
            let mut offer = |split, children: Option<f64>| {
                choices.extend(children.map(|score| Choice {
                    rule,
                    split,
                    score: score + rules[rule].weights.best.0,
                }));
            };
            match rules[rule].right[..] {
                [] => offer(span.end, span.is_empty().then_some(0.0)),
                [Symbol::Phrase(only)] => offer(span.end, self.score(only, span.clone())),
                [Symbol::Phrase(first), Symbol::Phrase(second)] => {
                    let ends = self.chart.ends(first, span.start).take_while(|&end| end <= span.end);
                    for split in ends.chain([span.start]) {
                        let left = self.score(first, span.start..split);
                        offer(split, left.and_then(|left| Some(left + self.score(second, split..span.end)?)));
                    }
                }
                _ => offer(span.end, Some(0.0)),
            }
        }
        choices.sort_by(|a, b| b.score.total_cmp(&a.score));
        choices.truncate(self.wanted);
        choices.shrink_to_fit();
        choices
    }

    fn item(&mut self, item: &Item) -> usize {
        self.items.get(item).copied().unwrap_or_else(|| {
            self.choices.push(self.choices_for(item));
            self.items.insert(item.clone(), self.choices.len() - 1);
            self.choices.len() - 1
        })
    }

    fn build(&mut self, root: Item, best: f64, difference: Difference) -> Result<Parse> {
        let (Parser { grammar, form, .. }, regret) = (self.parser, f64::from_bits(difference.regret));
        let (mut tree, mut rules, mut made) = (Tree::default(), Vec::new(), Vec::new());
        let mut stack = vec![(root, None, 1)];
        while let Some((item, parent, depth)) = stack.pop() {
            self.nodes += 1;
            NODES.check(self.nodes)?;
            let rank = match made.len() {
                position if position < difference.position => self.built[difference.earlier].1[position].1,
                position if position == difference.position => difference.rank,
                _ => 0,
            };
            let (index, (phrase, span)) = (self.item(&item), item);
            made.push((index, rank));
            let Choice { rule, split, .. } = self.choices[index][rank];
            let (node, below) = match (grammar.label(phrase), parent) {
                (None, Some(parent)) => (parent, depth),
                (label, _) => {
                    (tree.push(parent, label.unwrap_or_else(|| grammar.name(phrase)), false), depth + 1)
                }
            };
            TREE_DEPTH.check(below - 1)?;
            rules.extend(form.rules[rule].given.map(|given| (node, given as usize)));
            let spans: SmallVec<[_; 2]> = smallvec![span.start..split, split..span.end];
            for (child, span) in form.rules[rule].right.iter().zip(spans).rev() {
                match child {
                    Symbol::Phrase(child) => stack.push(((*child, span), Some(node), below)),
                    Symbol::Word(_) => drop(tree.push(Some(node), &self.words[span.start], true)),
                }
            }
        }
        self.built.push((regret, made));
        Ok(Parse { tree, log_probability: best - regret, rules })
    }

    /// The next rank at the latest tree's own difference, and a second best at each choice after it.
    fn differences_after(&self, latest: Difference) -> impl Iterator<Item = Difference> {
        let earlier = self.built.len() - 1;
        let (regret, made) = &self.built[earlier];
        made.iter().enumerate().skip(latest.position).filter_map(move |(position, &(item, rank))| {
            let choices = &self.choices[item];
            let regret = regret + (choices[rank].score - choices.get(rank + 1)?.score);
            Some(Difference { regret: regret.to_bits(), earlier, position, rank: rank + 1 })
        })
    }
}
