//! Marks that tell apart Penn Treebank categories which behave differently, after Klein and Manning,
//! "Accurate Unlexicalized Parsing".

use super::Tree;

/// How many ancestors a tag records. A preposition's grandparent says what its phrase attaches to.
pub fn tag_ancestors(tag: &str) -> usize {
    if tag == "IN" { 2 } else { 1 }
}

/// A VP is marked with the form of its verb, and an NP if it is possessive or holds only tags.
pub fn marks<'a>(tree: &'a Tree, children: &[Vec<usize>]) -> Vec<Option<&'a str>> {
    let label = |node: usize| tree.nodes[node].label.as_str();
    let mut marks = vec![None; children.len()];
    for (node, below) in children.iter().enumerate().rev().filter(|(node, _)| !tree.is_tag(*node)) {
        let verb_form = |&child: &usize| match label(child) {
            "VP" => marks[child],
            "VBZ" | "VBD" | "VBP" | "MD" => Some("finite"),
            tag @ ("VB" | "VBG" | "VBN" | "TO") => Some(tag),
            _ => None,
        };
        marks[node] = match (label(node), below.last()) {
            ("VP", _) => below.iter().find_map(verb_form),
            ("NP", Some(&last)) if label(last) == "POS" => Some("possessive"),
            ("NP", Some(_)) if below.iter().all(|&child| tree.is_tag(child)) => Some("base"),
            _ => None,
        };
    }
    marks
}
