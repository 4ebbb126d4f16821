//! A tree as text, which scrolls at any size: an outline, or a table of levels over the words.

use super::trees::Selected;
use crate::explain::{Axis, Cell, Grid, Value};
use crate::report::Figure;
use crate::view::At;
use std::rc::Rc;
use unicode_width::UnicodeWidthStr;

/// Deeper lines of an outline give their depth as a number.
const INDENTS: usize = 24;

/// A line for each phrase, with the probability of the rule that builds it.
pub fn outline<'a>(selected: Selected<'a>, at: &At) -> Figure<'a> {
    let (tree, title) = (selected.tree, selected.title.clone());
    let has_own_line = |node: &usize| !node.checked_sub(1).is_some_and(|before| tree.is_tag(before));
    let shared = Rc::new(((0..tree.nodes.len()).filter(has_own_line).collect::<Vec<_>>(), selected));
    let (rows, explained) = (Axis::new("", shared.0.len(), |_| String::new()), shared.clone());
    let cell = move |row: usize, column| {
        let (node, selected) = (shared.0[row], &shared.1);
        if column == 0 {
            let logs = selected.rules[node].iter().map(|&rule| selected.grammar.rules[rule].probability.ln());
            return logs.reduce(|a, b| a + b).map_or(Value::Blank, Value::log).into();
        }
        let word = match selected.children[node][..] {
            [only] if tree.is_tag(node) => tree.nodes[only].label.as_str(),
            [] if !tree.nodes[node].is_word => "ε",
            _ => "",
        };
        let text = format!("{}{} {word}", branches(selected, node), selected.label(node));
        Cell::text(text.trim_end()).toned(selected.tones[node])
    };
    let grid = Grid::new(title, rows, Axis::of("", &["rule", "phrase"]), cell);
    let grid = grid.explained(move |row, _| explained.1.explain(explained.0[row]));
    grid.flush_left().decimals(3).notation(at.settings.notation()).into()
}

/// The lines that join a node to its ancestors.
fn branches(Selected { tree, children, depths, .. }: &Selected, node: usize) -> String {
    let line = std::iter::successors(Some(node), |&node| tree.nodes[node].parent).take(INDENTS);
    let are_last = line.filter_map(|node| Some(children[tree.nodes[node].parent?].last() == Some(&node)));
    let part = |(up, is_last): (usize, bool)| [["├ ", "╰ "], ["│ ", "  "]][up.min(1)][usize::from(is_last)];
    let mut parts: Vec<&str> = are_last.enumerate().map(part).collect();
    parts.reverse();
    (if depths[node] > INDENTS { format!("{} ", depths[node]) } else { String::new() }) + &parts.concat()
}

/// A row for each level, in which a phrase's line runs along the words that it covers.
pub fn table<'a>(selected: Selected<'a>, at: &At) -> Figure<'a> {
    let (words, spans, title) =
        (&selected.analysis.sentence.words, selected.tree.spans(), selected.title.clone());
    let mut levels = vec![Vec::new(); selected.depths.iter().copied().max().unwrap_or(0).max(1)];
    let mut widths: Vec<usize> = words.iter().map(|word| word.width()).collect();
    for (node, span) in spans.into_iter().enumerate() {
        // Of the words, only one that is in no phrase needs a cell.
        if !span.is_empty() && (!selected.tree.nodes[node].is_word || selected.depths[node] == 0) {
            widths[span.start] = widths[span.start].max(selected.label(node).width());
            levels[selected.depths[node]].push((node, span));
        }
    }
    let rows = Axis::numbered("", levels.len());
    let covering = Rc::new(move |level: usize, word: usize| {
        let phrases = &levels[level];
        phrases
            .get(phrases.partition_point(|(_, span)| span.end <= word))
            .filter(|(_, span)| span.start <= word)
            .cloned()
    });
    let selected = Rc::new(selected);
    let explained = (covering.clone(), selected.clone());
    let cell = move |level, word| {
        let Some((node, span)) = covering(level, word) else { return Cell::default() };
        let text = match word == span.start {
            true if selected.tree.nodes[node].is_word => "?".into(),
            true if span.len() == 1 => selected.label(node),
            true => selected.label(node) + &"─".repeat(widths[word] - selected.label(node).width()),
            false => {
                "─".repeat(widths[word].saturating_sub(1)) + if word + 1 == span.end { "╮" } else { "─" }
            }
        };
        Cell::text(text).toned(selected.tones[node])
    };
    let explain = move |level, word| {
        explained.0(level, word).map(|(node, _)| explained.1.explain(node)).unwrap_or_default()
    };
    let grid = Grid::new(title, rows, Axis::of("word", words), cell).explained(explain);
    grid.flush_left().notation(at.settings.notation()).into()
}
