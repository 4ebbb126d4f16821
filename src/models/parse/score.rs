//! Labelled brackets, scored as evalb does with Collins's parameters.
//!
//! ```text
//! precision = matched / found    recall = matched / gold    F1 = 2 · matched / (found + gold)
//! ```
//!
//! Tags and the outermost `ROOT` or `TOP` are not brackets, words that the gold tree tags as
//! punctuation are left out of every span, and `PRT` is `ADVP`.

use super::{ROOT, Tree};
use foldhash::HashMap;
use std::iter::Sum;

const PUNCTUATION: [&str; 5] = [",", ":", ".", "``", "''"];

/// Labelled brackets, counted as evalb does. Scores add up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score {
    pub gold: usize,
    pub found: usize,
    pub matched: usize,
}

impl Score {
    /// `found` has the same words as `gold`. Without one, every gold bracket is missed.
    pub fn of(gold: &Tree, found: Option<&Tree>) -> Self {
        let mut kept_before = vec![0];
        for (index, (_, tag)) in gold.tagged().enumerate() {
            kept_before.push(kept_before[index] + usize::from(!PUNCTUATION.contains(&tag)));
        }
        let gold = brackets(gold, &kept_before);
        let found = found.map(|tree| brackets(tree, &kept_before)).unwrap_or_default();
        let matched = gold.iter().filter_map(|(bracket, count)| Some(count.min(found.get(bracket)?))).sum();
        Self { gold: gold.values().sum(), found: found.values().sum(), matched }
    }

    pub fn precision(&self) -> f64 {
        self.matched as f64 / self.found.max(1) as f64
    }

    pub fn recall(&self) -> f64 {
        self.matched as f64 / self.gold.max(1) as f64
    }

    pub fn f1(&self) -> f64 {
        2.0 * self.matched as f64 / (self.found + self.gold).max(1) as f64
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |a, b| Self {
            gold: a.gold + b.gold,
            found: a.found + b.found,
            matched: a.matched + b.matched,
        })
    }
}

/// How often each label covers each span.
fn brackets<'a>(tree: &'a Tree, kept_before: &[usize]) -> HashMap<(&'a str, usize, usize), usize> {
    let mut brackets = HashMap::default();
    for (index, (node, span)) in tree.nodes.iter().zip(tree.spans()).enumerate() {
        let (start, end) = (kept_before[span.start], kept_before[span.end]);
        if !(node.is_word
            || tree.is_tag(index)
            || start == end
            || [ROOT, "TOP"].contains(&node.label.as_str()))
        {
            let label = if node.label == "PRT" { "ADVP" } else { &node.label };
            *brackets.entry((label, start, end)).or_default() += 1;
        }
    }
    brackets
}
