//! The parse tab: a grammar's normal form, the CYK chart, and the best trees.

mod cells;
mod chart;
mod conversion;
mod drawing;
mod examples;
mod load;
mod measure;
mod outline;
mod parameters;
mod report;
mod rules;
mod sentences;
mod solution;
mod trees;

use crate::formats::grammar::is_treebank;
use crate::view::Pane;
use parameters::{GRAMMAR, MODEL, SENTENCES};
use std::sync::Arc;

pub const TAB: &Pane = &Pane {
    command: "parse",
    title: "Parse",
    about: "Parse with a CFG, a PCFG or a treebank: normal form, the CYK chart and the best trees",
    usage: &[
        "trellis parse --example astronomers --sentence 'astronomers saw stars with telescopes'",
        "trellis parse grammar.pcfg --sentences text.txt --trees-only --format jsonl",
        "trellis parse train.ptb --test test.ptb --save learnt.pcfg",
    ],
    guide: &[
        "CYK fills a cell for every stretch of words, shortest first. A can be built over a stretch if \
             some rule A → B C and some split point give B on the left and C on the right.",
        "Adding up rule × left × right over all rules and splits gives the total probability. Taking the \
             largest gives the best tree, and counting each rule as 1 gives the number of trees.",
        "That needs Chomsky normal form: every rule is A → B C or A → 'word'. The normal-form view \
             converts the grammar a step at a time. Trees are always shown in your own symbols.",
        "Try it: in the trees view of astronomers, select VP → VP PP and press + until the best tree \
             gives the ears to the astronomers.",
    ],
    parameters: &[parameters::ALL],
    examples: examples::ALL,
    exercise: examples::exercise,
    solve: |settings, job| Ok(Arc::new(solution::Parsed::solve(settings, job)?)),
    recognise: |head| if is_grammar(head) { &GRAMMAR } else { &SENTENCES },
    needs_file: |settings| !settings.is_set(&MODEL),
    group: None,
    stream: None,
};

fn is_grammar(head: &str) -> bool {
    is_treebank(head) || head.contains("->") || head.contains('→') || head.starts_with(['#', '%'])
}
