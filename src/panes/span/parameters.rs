//! The tab's parameters and examples.

use crate::formats::Tokens;
use crate::limits::SPAN_LENGTH;
use crate::models::span::Process;
use crate::view::Placement::{Bottom, FlagOnly};
use crate::view::{Example, Kind, Parameter, Verb};

pub const SKIP: Parameter = Parameter::integer("skip", 1, Process::MOST_SKIP as u64, "8")
    .label("skip s")
    .help("The longest skip s. Each skip is uniform on 1..s")
    .input();

pub const LAMBDA: Parameter =
    Parameter::new("lambda", Kind::Real { min: 0.0, max: Process::MOST_LAMBDA, step: 0.25 }, "3")
        .label("span λ")
        .help("The mean λ of a span's length, which is Poisson")
        .input();

pub const LENGTH: Parameter = Parameter::integer("length", 1, SPAN_LENGTH.most as u64, "30")
    .help("How many positions the table has")
    .input();

pub const PUBLISHED: Parameter = Parameter::switch("published")
    .help("Also give the published formula, whose bound s-1 drops the longest skip");

pub const TARGET: Parameter = Parameter::new("target", Kind::Real { min: 0.0, max: 1.0, step: 0.05 }, "none")
    .help("The coverage wanted. Give one of --skip and --lambda, and the other is solved")
    .input()
    .clears(&["lambda"]);

pub const SENTENCE_LENGTH: Parameter =
    Parameter::integer("sentence-length", 1, SPAN_LENGTH.most as u64, "auto")
        .label("basis")
        .help("Measure coverage over a sentence of this many tokens, and not over the corpus or the long run")
        .place(Bottom);

pub const SIMULATE: Parameter =
    Parameter::new("simulate", Kind::Integer { min: 0, max: 1_000_000_000, step: 1_000 }, "0")
        .help("Check E(n) by running the process on this many sentences")
        .place(Bottom);

pub const TREE: Parameter = Parameter::integer("tree", 1, 16, "6")
    .label("tree for n")
    .help("The n whose call tree is drawn")
    .place(Bottom);

pub const SENTENCE: Parameter = Parameter::text("sentence")
    .help("A sentence to draw sample extractions on")
    .place(FlagOnly)
    .verb(Verb::Input);

pub const CORPUS: Parameter = Parameter::file("corpus")
    .help("A sentence on each line. Coverage is then the exact expected share for its lengths")
    .positional()
    .place(Bottom)
    .clears(&["pair", "alignments"]);

pub const EXTRACT: Parameter = Parameter::file("extract")
    .help("Print the spans of each line of this corpus, as text, jsonl, json or csv")
    .input()
    .place(FlagOnly)
    .clears(&["corpus", "pair", "alignments"]);

pub const PAIR: Parameter = Parameter::file("pair")
    .help("The corpus's translations, line for line. Not needed if its lines are source ||| target")
    .input()
    .place(Bottom);

pub const ALIGNMENTS: Parameter = Parameter::file("alignments")
    .help("Word alignments, as i-j links counted from 0. Each span then gets its translation")
    .input()
    .place(Bottom);

const SPLITS: &[&str] = &[Tokens::NAMES[1], Tokens::NAMES[2], Tokens::NAMES[0]];

pub const TOKENS: Parameter =
    Parameter::choice("tokens", SPLITS).help("How a line is split into tokens").place(Bottom);

pub const PAIR_TOKENS: Parameter = Parameter::choice("pair-tokens", SPLITS)
    .label("pair tokens")
    .help("How a translation is split into tokens")
    .place(Bottom);

pub const OPEN: Parameter =
    Parameter::new("open", Kind::Text, "[[").help("The mark before each span").place(Bottom);

pub const BETWEEN: Parameter = Parameter::new("between", Kind::Text, " => ")
    .help("The mark between a span and its translation")
    .place(Bottom);

pub const CLOSE: Parameter =
    Parameter::new("close", Kind::Text, "]]").help("The mark after each span").place(Bottom);

pub const RATES: Parameter = Parameter::text("rates")
    .help("With --extract, write the observed and expected rate at every position to this CSV file")
    .output();

pub const SUMMARY: Parameter =
    Parameter::switch("summary").help("Print the figures without the table").place(FlagOnly).display();

#[rustfmt::skip]
pub const ALL: &[&Parameter] = &[
    &SKIP, &LAMBDA, &LENGTH, &TARGET, &PUBLISHED, &SENTENCE_LENGTH, &SIMULATE, &TREE, &SENTENCE, &CORPUS,
    &EXTRACT, &TOKENS, &PAIR, &ALIGNMENTS, &PAIR_TOKENS, &OPEN, &BETWEEN, &CLOSE, &RATES, &SUMMARY,
];

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "overshoot",
        about: "Skips of up to 8 and spans of about 3: E(n) peaks at token 9, then settles at 0.4",
        values: &[(&SKIP, "8"), (&LAMBDA, "3"), (&LENGTH, "16")],
    },
    Example {
        name: "waves",
        about: "Short skips and long spans stay in step, so E(n) rings for a long time",
        values: &[(&SKIP, "4"), (&LAMBDA, "30"), (&LENGTH, "200")],
    },
    Example {
        name: "published",
        about: "The published formula parts from the exact one at token s+1",
        values: &[(&SKIP, "8"), (&LAMBDA, "3"), (&LENGTH, "40"), (&PUBLISHED, "on")],
    },
    Example {
        name: "terms",
        about: "English-German term constraints, with λ solved so that 30% of the tokens are taken",
        values: &[
            (&SKIP, "6"),
            (&TARGET, "0.3"),
            (&LENGTH, "16"),
            (&CORPUS, include_str!("../../../assets/span/english.txt")),
            (&PAIR, include_str!("../../../assets/span/german.txt")),
            (&ALIGNMENTS, include_str!("../../../assets/span/alignments.txt")),
        ],
    },
];
