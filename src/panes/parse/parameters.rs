//! The tab's parameters.

use crate::models::parse::SENTENCE_WORDS;
use crate::view::Placement::{Bottom, FlagOnly};
use crate::view::parameter::NOTATION;
use crate::view::{Kind, Parameter, Verb};

pub const GRAMMAR: Parameter = Parameter::file("grammar")
    .help("Rules in NLTK's notation, or a Penn-bracketed treebank to learn them from")
    .positional()
    .place(FlagOnly)
    .clears(&["model", "set"]);

pub const MODEL: Parameter = Parameter::file("model")
    .help("A saved grammar, in place of GRAMMAR")
    .input()
    .place(FlagOnly)
    .clears(&["grammar", "set"]);
pub const SET: Parameter = Parameter::new("set", Kind::List, "")
    .help("Edits the grammar, as in \"VP -> V NP [0.6]\", \"add NP -> 'moons'\" or \"remove NP -> NP PP\"")
    .place(FlagOnly);

pub const SENTENCE: Parameter =
    Parameter::text("sentence").help("A sentence to parse").input().verb(Verb::Input).clears(&["pick"]);

pub const SENTENCES: Parameter = Parameter::file("sentences")
    .help("A file with a sentence to parse on each line")
    .input()
    .place(Bottom)
    .clears(&["pick", "sentence"]);

pub const TEST: Parameter = Parameter::file("test")
    .help("A treebank whose sentences are parsed, to score labelled brackets as evalb does")
    .input()
    .place(Bottom)
    .clears(&["pick", "sentence"]);

pub const PICK: Parameter = Parameter::integer("pick", 1, u64::MAX, "1")
    .label("sentence no")
    .help("Which of several sentences the chart and the trees show");

pub const BEST: Parameter = Parameter::integer("best", 1, 100_000, "auto")
    .label("best trees")
    .help("How many trees to list. auto is 5 for one sentence, and 1 for each in a file");

pub const TREES_ONLY: Parameter = Parameter::switch("trees-only")
    .help("Skip the count of parses and their total probability")
    .place(FlagOnly);

pub const PARENTS: Parameter = Parameter::integer("parents", 0, 3, "1")
    .help("Learning from a treebank: how many ancestors each phrase is annotated with")
    .clears(&["set"]);

pub const MARKOV: Parameter = Parameter::choice("markov", &["1", "2", "3", "all", "0"])
    .help("Learning from a treebank: how many earlier sisters a child depends on. all keeps rules whole")
    .clears(&["set"]);

pub const SPLITS: Parameter = Parameter::choice("splits", &["penn", "none"])
    .help("Learning with parents: also annotate tags, and split VP by its verb and NP by its form")
    .clears(&["set"]);

pub const UNKNOWN: Parameter = Parameter::choice("unknown", &["classes", "none"])
    .help("Learning from a treebank: read new words by shape and ending, or keep plain relative frequencies")
    .clears(&["set"]);

pub const TOKENS: Parameter = Parameter::choice("tokens", &["whitespace", "words", "chars"])
    .help("How a sentence is split into words, unless a saved grammar says")
    .place(Bottom);

pub const MAX_WORDS: Parameter = Parameter::integer("max-words", 1, SENTENCE_WORDS.most as u64, "300")
    .label("max words")
    .help("A longer sentence is named and skipped, since time grows with the cube of its length")
    .place(Bottom);

pub const TREE_FORM: Parameter = Parameter::choice("tree-form", &["auto", "drawing", "table"])
    .label("tree form")
    .help("How the trees view shows a tree. auto draws it, unless it is too large for a small screen")
    .place(Bottom)
    .display()
    .verb(Verb::Switch);

pub const LEARNING: [&Parameter; 4] = [&PARENTS, &MARKOV, &SPLITS, &UNKNOWN];

pub const ALL: &[&Parameter] = &[
    &GRAMMAR,
    &MODEL,
    &SET,
    &SENTENCE,
    &PICK,
    &BEST,
    &PARENTS,
    &MARKOV,
    &SPLITS,
    &UNKNOWN,
    &SENTENCES,
    &TEST,
    &TREES_ONLY,
    &TOKENS,
    &MAX_WORDS,
    &TREE_FORM,
    &NOTATION.place(Bottom),
];
