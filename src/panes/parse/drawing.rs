//! A tree drawn from the top down.

use super::outline::table;
use super::parameters::TREE_FORM;
use super::trees::{AXIS, Selected};
use crate::explain::Tone;
use crate::report::{Chart, Figure, Mark};
use crate::view::At;
use unicode_width::UnicodeWidthStr;

/// The share of a level that a label takes, above its middle and below it.
const LABEL: f64 = 0.25;

/// The columns and levels that the smallest screen has room for.
const SMALL: (usize, usize) = (48, 5);

/// On the screen, a larger tree, or one below the list of sentences, is a table unless a drawing is asked for.
pub fn draw<'a>(selected: Selected<'a>, at: &At) -> Figure<'a> {
    let Selected { tree, children, depths, analysis, .. } = &selected;
    let nodes = &tree.nodes;
    // Each leaf has a column as wide as any label directly above it.
    let (mut across, mut width, mut widest) = (vec![0.0; nodes.len()], 0, 0);
    for (node, children) in children.iter().enumerate() {
        widest = if children.len() > 1 { 0 } else { widest.max(selected.label(node).width() + 2) };
        if children.is_empty() {
            across[node] = width as f64 + widest as f64 / 2.0;
            width += std::mem::take(&mut widest);
        }
    }
    for (node, children) in children.iter().enumerate().rev() {
        if let (Some(&first), Some(&last)) = (children.first(), children.last()) {
            across[node] = f64::midpoint(across[first], across[last]);
        }
    }
    let is_empty = |node: usize| children[node].is_empty() && !nodes[node].is_word;
    let levels = (0..nodes.len()).map(|node| depths[node] + usize::from(is_empty(node))).max().unwrap_or(0);
    let is_large = at.waker.is_some() && (width > SMALL.0 || levels > SMALL.1 || at.view == "sentences");
    let form = at.settings.text(&TREE_FORM);
    if (form == "table" || form == "auto" && is_large) && !analysis.sentence.words.is_empty() {
        return table(selected, at);
    }
    let mut chart = Chart::new(selected.title.clone(), "", "");
    (chart.x_range, chart.y_range) = (Some([0.0, width as f64]), Some([-(levels as f64) - LABEL, LABEL]));
    (chart.without_axes, chart.size) = (true, Some((width + 2, 2 * levels + 1)));
    chart.pan = Some((AXIS, analysis.parses.len(), 1)).filter(|_| analysis.parses.len() > 1);
    for (node, &tone) in selected.tones.iter().enumerate() {
        let (x, y) = (across[node], -(depths[node] as f64));
        let below = children[node].iter().map(|&child| across[child]).chain(is_empty(node).then_some(x));
        for child in below {
            let line = [(x, y - LABEL), (child, y - 1.0 + LABEL)];
            chart.add("", if tone == Tone::Plain { Tone::Dim } else { tone }, Mark::Line, line);
        }
        let is_plain_word = nodes[node].is_word && tone == Tone::Plain;
        chart.label(if is_plain_word { Tone::Series(0) } else { tone }, (x, y), selected.label(node));
        if is_empty(node) {
            chart.label(Tone::Dim, (x, y - 1.0), "ε");
        }
    }
    chart.into()
}
