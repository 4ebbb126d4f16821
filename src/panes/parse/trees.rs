//! The best trees as a list, where they differ, and the one that is selected.

use super::cells::Span;
use super::rules::{given_factor, given_text};
use super::sentences::{Analysis, stretch};
use crate::error::listed;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, MOST_TERMS, Place, Tone, Touch, Value};
use crate::models::parse::{Grammar, Node, Tree};
use crate::report::Figure;
use crate::view::At;
use foldhash::HashMap;

pub const AXIS: &str = "tree";
/// A larger tree is printed, but neither drawn nor compared.
const DRAWN_NODES: usize = 20_000;
const DIFFERS: Tone = Tone::Series(1);

/// The tree under the cursor, or the pieces if there is none.
pub struct Selected<'a> {
    pub grammar: &'a Grammar,
    pub analysis: &'a Analysis,
    pub title: String,
    pub tree: &'a Tree,
    pub children: Vec<Vec<usize>>,
    pub depths: Vec<usize>,
    pub tones: Vec<Tone>,
    /// For each node, the rules that build it: several where a learnt grammar builds it in parts.
    pub rules: Vec<Vec<usize>>,
}

impl<'a> Selected<'a> {
    /// Draws the tree with `draw`, unless it is too large.
    pub fn figure(
        grammar: &'a Grammar,
        analysis: &'a Analysis,
        at: &At,
        draw: fn(Self, &At) -> Figure<'a>,
    ) -> Figure<'a> {
        let rank = at.position(AXIS, analysis.parses.len());
        let parse = analysis.parses.get(rank);
        let tree = parse.map_or(&analysis.pieces, |parse| &parse.tree);
        if !(1..=DRAWN_NODES).contains(&tree.nodes.len()) {
            let reason = format!("A tree is drawn if it has from 1 to {DRAWN_NODES} nodes.");
            return Figure::Text("no drawing".into(), vec![reason]);
        }
        let tone = |node: &Node| if node.is_word && node.parent.is_none() { Tone::Bad } else { Tone::Plain };
        let (mut tones, mut rules): (Vec<_>, Vec<_>) =
            tree.nodes.iter().map(|node| (tone(node), Vec::new())).unzip();
        parse.iter().flat_map(|parse| &parse.rules).for_each(|&(node, rule)| rules[node].push(rule));
        let title = match (parse, rival(analysis, rank)) {
            (None, _) => "the largest pieces".into(),
            (Some(_), None) => "the best tree".into(),
            (Some(_), Some(other)) => {
                differences(tree, &analysis.parses[other].tree)
                    .into_iter()
                    .for_each(|(node, _)| tones[node] = DIFFERS);
                format!("tree {}; * is not in tree {}", rank + 1, other + 1)
            }
        };
        draw(
            Self {
                grammar,
                analysis,
                title,
                tree,
                children: tree.children(),
                depths: tree.depths(),
                tones,
                rules,
            },
            at,
        )
    }

    pub fn label(&self, node: usize) -> String {
        format!("{}{}", self.tree.nodes[node].label, if self.tones[node] == DIFFERS { "*" } else { "" })
    }

    /// The rules that build a node, and their product.
    pub fn explain(&self, node: usize) -> Explanation {
        let rules = self.rules[node].iter().copied();
        match listed(rules.clone().map(|rule| given_text(self.grammar, rule))) {
            formula if formula.is_empty() => Explanation::default(),
            formula => product(self.grammar, formula, rules),
        }
    }
}

/// The tree that one is compared with: the one above it in the list, or the second for the first.
fn rival(analysis: &Analysis, rank: usize) -> Option<usize> {
    (analysis.parses.len() > 1).then(|| rank.checked_sub(1).unwrap_or(1))
}

fn phrases(tree: &Tree) -> impl Iterator<Item = (usize, (&str, Span))> {
    let nodes = tree.nodes.iter().zip(tree.spans()).enumerate().filter(|(_, (node, _))| !node.is_word);
    nodes.map(|(index, (node, span))| (index, (node.label.as_str(), span)))
}

/// The phrases of `tree` that `other` lacks.
fn differences(tree: &Tree, other: &Tree) -> Vec<(usize, Span)> {
    let mut unmatched = HashMap::<_, isize>::default();
    phrases(other).for_each(|(_, phrase)| *unmatched.entry(phrase).or_default() += 1);
    let lacked = phrases(tree).filter(|(_, phrase)| {
        let left = unmatched.entry(phrase.clone()).or_default();
        *left -= 1;
        *left < 0
    });
    lacked.map(|(node, (_, span))| (node, span)).collect()
}

fn difference_text(analysis: &Analysis, rank: usize) -> String {
    let Some(other) = rival(analysis, rank) else { return String::new() };
    let [tree, other] = [rank, other].map(|rank| &analysis.parses[rank].tree);
    if tree.nodes.len().max(other.nodes.len()) > DRAWN_NODES {
        return String::new();
    }
    let named = |tree: &Tree, other| {
        let name = |(node, span): (usize, Span)| {
            format!("{}({})", tree.nodes[node].label, stretch(&analysis.sentence.words[span]))
        };
        listed(differences(tree, other).into_iter().map(name))
    };
    match (named(tree, other), named(other, tree)) {
        (own, lacked) if own.is_empty() && !lacked.is_empty() => format!("no {lacked}"),
        (own, _) => own,
    }
}

fn product(grammar: &Grammar, formula: String, rules: impl Iterator<Item = usize>) -> Explanation {
    let mut factors = rules.map(|rule| given_factor(grammar, rule));
    let mut listed: Vec<_> = factors.by_ref().take(MOST_TERMS).collect();
    let rest =
        factors.filter_map(|factor| factor.value.log_magnitude()).map(|log| log.0).reduce(|a, b| a + b);
    listed.extend(rest.map(Factor::log));
    Explanation::product(formula, listed)
}

pub fn list<'a>(grammar: &'a Grammar, analysis: &'a Analysis, at: &At) -> Figure<'a> {
    let Analysis { parses, sums, sentence, .. } = analysis;
    let (Some((_, total)), false) = (sums, parses.is_empty()) else {
        return Figure::Text("no parse".into(), analysis.note().into_iter().collect());
    };
    let texts = std::cell::RefCell::new(HashMap::default());
    let cell = move |rank: usize, column| match column {
        0 => Value::log(parses[rank].log_probability).into(),
        1 => Value::log((parses[rank].log_probability - total).min(0.0)).into(),
        _ => Cell::text(
            texts.borrow_mut().entry(rank).or_insert_with(|| difference_text(analysis, rank)).as_str(),
        ),
    };
    let explain = move |rank: usize, column| match column {
        0 => {
            let formula = format!("P(tree {}) = the product of its rules", rank + 1);
            product(grammar, formula, parses[rank].rules.iter().map(|(_, rule)| *rule))
        }
        1 => {
            let source = sentence.words.len().checked_sub(1).map(|last| Place::new("total", 0, last));
            let own = Factor::log(parses[rank].log_probability).at("trees", rank, 0);
            Explanation::product("share = P(tree) ÷ the total of all trees", [own])
                .over(Factor { source, ..Factor::log(*total) })
        }
        _ => Explanation::given(match rival(analysis, rank) {
            Some(other) => {
                format!("What sets this apart from tree {}: {}", other + 1, difference_text(analysis, rank))
            }
            None => "There is no other tree to compare it with.".into(),
        }),
    };
    let columns = Axis::of("", &["probability", "share", "differs in"]);
    let grid = Grid::new("best trees", Axis::numbered(AXIS, parses.len()), columns, cell).explained(explain);
    grid.touch(Touch::Track).flush_left().notation(at.settings.notation()).into()
}
