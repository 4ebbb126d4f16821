//! A phrase-structure tree as a flat list, so that nothing recurses at any depth.

use crate::limits::Limit;
use std::fmt::{self, Display, Formatter};
use std::ops::Range;

pub const TREE_DEPTH: Limit = Limit { name: "levels in one tree", most: 10_000 };

/// A phrase or a word of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub label: String,
    /// The index of the phrase that holds it.
    pub parent: Option<usize>,
    pub is_word: bool,
}

/// One tree, or several side by side. It displays as one line of Penn brackets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tree {
    /// In the order in which their brackets open.
    pub nodes: Vec<Node>,
}

impl Tree {
    /// Returns the new node's index.
    pub fn push(&mut self, parent: Option<usize>, label: impl Into<String>, is_word: bool) -> usize {
        self.nodes.push(Node { label: label.into(), parent, is_word });
        self.nodes.len() - 1
    }

    /// Whether a node holds one word and nothing else.
    pub(crate) fn is_tag(&self, node: usize) -> bool {
        let child = |offset: usize| self.nodes.get(node + offset).filter(|child| child.parent == Some(node));
        child(1).is_some_and(|child| child.is_word) && child(2).is_none()
    }

    /// Each word with the label directly above it.
    pub fn tagged(&self) -> impl Iterator<Item = (&str, &str)> {
        let words = self.nodes.iter().filter(|node| node.is_word);
        words.filter_map(|word| Some((word.label.as_str(), self.nodes[word.parent?].label.as_str())))
    }

    /// The words that each node covers.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let (mut spans, mut words) = (Vec::with_capacity(self.nodes.len()), 0);
        for node in &self.nodes {
            spans.push(words..words + usize::from(node.is_word));
            words += usize::from(node.is_word);
        }
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                spans[parent].end = spans[parent].end.max(spans[index].end);
            }
        }
        spans
    }

    /// How many phrases hold each node.
    pub(crate) fn depths(&self) -> Vec<usize> {
        let mut depths = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            depths.push(node.parent.map_or(0, |parent| depths[parent] + 1));
        }
        depths
    }

    pub fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(index);
            }
        }
        children
    }
}

/// Text as a treebank spells it, where a round bracket cannot stand for itself.
pub fn penn_spelling(text: &str) -> std::borrow::Cow<'_, str> {
    if text.contains(['(', ')']) {
        text.replace('(', "-LRB-").replace(')', "-RRB-").into()
    } else {
        text.into()
    }
}

impl Display for Tree {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut open = 0;
        for (index, (node, depth)) in self.nodes.iter().zip(self.depths()).enumerate() {
            (depth..open).try_for_each(|_| out.write_str(")"))?;
            out.write_str(if index == 0 { "" } else { " " })?;
            out.write_str(if node.is_word { "" } else { "(" })?;
            out.write_str(&penn_spelling(&node.label))?;
            open = depth + usize::from(!node.is_word);
        }
        (0..open).try_for_each(|_| out.write_str(")"))
    }
}
