//! The Span tab: the probability that Poisson span extraction takes each token.

mod calls;
mod choice;
mod corpus;
mod draws;
mod extract;
mod findings;
mod memo;
mod parameters;
mod records;
mod report;
mod simulation;
mod solution;
mod tune;

use crate::formats::parallel::looks_like_links;
use crate::view::{Pane, Parameter, Stream};
use parameters::{ALIGNMENTS, CORPUS, EXTRACT, LAMBDA, LENGTH, SKIP};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::sync::Arc;

pub const TAB: &Pane = &Pane {
    command: "span",
    title: "Span",
    about: "How often Poisson span extraction takes each token; tune it, and extract spans from a corpus",
    usage: &[
        "trellis span --skip 8 --lambda 3 --length 60",
        "trellis span --simulate 100000 --published --format csv",
        "trellis span --target 0.15 --skip 20 --sentence-length 25",
        "trellis span --extract corpus.txt --skip 8 --lambda 3 --format jsonl",
        "trellis span --extract corpus.en --pair corpus.de --alignments corpus.align",
    ],
    guide: &[
        "To mark random spans of a sentence, repeat one round until it ends: skip m tokens, with m \
             uniform on 1..s, then take p tokens, with p Poisson of mean λ.",
        "E(n) is the probability that token n is taken. Either the first span holds it, which is \
             Ended(n), or the first round covers i < n tokens, which is Comb(i), and all starts afresh: \
             E(n) = Ended(n) + Σ Comb(i)·E(n−i). U(n), the miss rate, has a recurrence of its own, so \
             E(n) + U(n) = 1 is a check. E(n) tends to λ / (λ + (s+1)/2).",
        "The other views draw the process on a sentence, check E(n) by simulation, show the calls \
             that the memo saves, and map coverage over s and λ. Open a corpus to see its spans and tune \
             for its lengths; saving then writes the whole extraction.",
        "Try: rewind and step, to see which entries each value reads. Then raise λ and watch the \
             curve start to ring.",
    ],
    parameters: &[parameters::ALL],
    examples: parameters::EXAMPLES,
    exercise,
    solve: |settings, job| Ok(Arc::new(solution::Solved::new(settings, job)?)),
    recognise: |head| if looks_like_links(head) { &ALIGNMENTS } else { &CORPUS },
    needs_file: |_| false,
    group: None,
    stream: Some(Stream { flag: &EXTRACT, write: extract::stream }),
};

fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut one_of = |choices: &[&str]| choices.choose(&mut random).copied().unwrap_or("1").to_owned();
    let (skip, lambda) = (one_of(&["2", "3", "4", "5"]), one_of(&["0.5", "1", "1.5", "2", "3"]));
    vec![(&SKIP, skip), (&LAMBDA, lambda), (&LENGTH, random.random_range(4..=6).to_string())]
}
