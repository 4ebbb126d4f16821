//! A grammar as text that reads back exactly. NLTK reads it too, unless it needs one of our directives.

use super::Speller;
use crate::formats::Tokens;
use crate::models::parse::Grammar;
use std::collections::BTreeMap;
use std::fmt::Write;

/// Probabilities are plain decimals unless `as_typed`, which keeps fractions such as `1/3`.
pub fn grammar_text(grammar: &Grammar, tokens: Tokens, as_typed: bool) -> String {
    let speller = Speller::new(grammar);
    let has_other_start = grammar.rules.first().is_some_and(|first| first.left != grammar.start);
    let directives = [
        speller.escapes.then(|| "%escapes\n".into()),
        has_other_start.then(|| format!("%start {}\n", speller.name(grammar.name(grammar.start)))),
        grammar.has_word_classes.then(|| "%unknown classes\n".into()),
        (tokens != Tokens::Whitespace).then(|| format!("%tokens {}\n", tokens.name())),
    ];
    let mut text: String = directives.into_iter().flatten().collect();
    for rule in &grammar.rules {
        let _ = match rule.written.as_ref().filter(|_| as_typed) {
            Some(written) => writeln!(text, "{} [{written}]", speller.rule(rule)),
            None => writeln!(text, "{} [{}]", speller.rule(rule), rule.probability),
        };
    }
    let mut by_label = BTreeMap::<_, Vec<_>>::new();
    for (&phrase, label) in &grammar.labels {
        by_label.entry(label).or_default().push(speller.name(grammar.name(phrase)));
    }
    for (label, mut names) in by_label {
        names.sort_unstable();
        let directive =
            label.as_ref().map_or("%hide".into(), |label| format!("%show {}", speller.name(label)));
        for line in names.chunks(8) {
            let _ = writeln!(text, "{directive} {}", line.join(" "));
        }
    }
    text
}
