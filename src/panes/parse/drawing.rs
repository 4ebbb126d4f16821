//! A tree drawn from the top down.

use super::sentences::Analysis;
use super::trees::{AXIS, Selected};
use crate::explain::Tone;
use crate::report::{Chart, Figure, Mark};
use crate::view::At;
use unicode_width::UnicodeWidthStr;

/// The share of a level that a label takes, above its middle and below it.
const LABEL: f64 = 0.25;

pub fn draw<'a>(analysis: &'a Analysis, at: &At) -> Figure<'a> {
    let selected = match Selected::new(analysis, at) {
        Ok(selected) => selected,
        Err(instead) => return *instead,
    };
    let (nodes, children, depths) = (&selected.tree.nodes, selected.tree.children(), selected.tree.depths());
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
    let mut chart = Chart::new(selected.title.clone(), "", "");
    (chart.x_range, chart.y_range) = (Some([0.0, width as f64]), Some([-(levels as f64) - LABEL, LABEL]));
    (chart.without_axes, chart.size) = (true, Some((width + 8, 2 * levels + 5)));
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
