//! The tab's parameters, and the options that they come to.

use crate::error::{Error, Result};
use crate::formats::tagged::{Fields, Splitter};
use crate::models::tag::Options;
use crate::view::parameter::NOTATION;
use crate::view::{Kind, Parameter, Placement, Settings, Verb};
use std::collections::BTreeMap;

/// Leaves the choice to a loaded model, and without one to the defaults.
const UNSET: &str = "";

const fn refinement(name: &'static str, label: &'static str, help: &'static str) -> Parameter {
    Parameter::new(name, Kind::Choice(&["on", "off"]), UNSET).label(label).help(help)
}

const fn column_number(name: &'static str, help: &'static str) -> Parameter {
    Parameter::integer(name, 1, 1_000, UNSET).help(help).place(Placement::FlagOnly)
}

pub const TRAIN: Parameter = Parameter::file("train")
    .help("Tagged text to learn from: CoNLL-U, word/TAG lines, columns or Penn trees. With --model, the text to tag")
    .positional()
    .clears(&["model", "test", "sentence"]);
pub const MODEL: Parameter = Parameter::file("model")
    .help("A saved tagger, or an HMM model file whose states are tags and whose symbols are words")
    .input()
    .clears(&["train", "test", "textbook", "order", "suffixes", "lower-case", "word-states", "k", "lean"]);
pub const TEST: Parameter = Parameter::file("test")
    .help("Tagged text to score on. Without it, every tenth training sentence is held out")
    .input();
pub const SENTENCE: Parameter =
    Parameter::text("sentence").help("A sentence to tag").input().verb(Verb::Input);
pub const SENTENCES: Parameter = Parameter::file("sentences")
    .help("Text to tag: a sentence on each line, or CoNLL-U")
    .input()
    .place(Placement::Bottom)
    .clears(&["sentence"]);

pub const ORDER: Parameter =
    Parameter::integer("order", 1, 2, UNSET).help("How many earlier tags a tag depends on; 2 unless told");
pub const SUFFIXES: Parameter =
    refinement("suffixes", "suffixes", "Guess a rare word's tag from its ending and shape; on unless told");
pub const LOWER_CASE: Parameter = refinement(
    "lower-case",
    "lower case",
    "Take the tags of the same word in another case as evidence; on unless told",
);
pub const WORD_STATES: Parameter = refinement(
    "word-states",
    "word states",
    "Give frequent words, and capitalised ones, states of their own; on unless told",
);
pub const TEXTBOOK: Parameter = Parameter::switch("textbook")
    .help("Switch every refinement off, for the first-order model with add-k smoothing. --save then writes an HMM model file")
    .place(Placement::FlagOnly)
    .clears(&["order", "suffixes", "lower-case", "word-states"]);
pub const K: Parameter = Parameter::new("k", Kind::Scale { min: 0.0, max: 1_000.0, factor: 2.0 }, UNSET)
    .label("add k")
    .help("Added to each count of the textbook model, so that nothing unseen is impossible; 0.1 unless told");
pub const LEAN: Parameter =
    Parameter::new("lean", Kind::Scale { min: 0.001, max: 1_000.0, factor: 2.0 }, UNSET)
        .help("How far the refinements lean on wider contexts; 1 unless told");

pub const COLUMN: Parameter = Parameter::new("column", Kind::Choice(&["upos", "xpos"]), UNSET)
    .help("Which of CoNLL-U's tags to read and write; upos unless told")
    .place(Placement::Bottom);
pub const WORD_COLUMN: Parameter =
    column_number("word-column", "The number of the column that holds the words");
pub const TAG_COLUMN: Parameter = column_number("tag-column", "The number of the column that holds the tags");
pub const TOKENS: Parameter = Parameter::choice("tokens", Splitter::NAMES)
    .help("How text to tag is split. punctuation also splits off marks and clitics, as treebanks do")
    .place(Placement::Bottom);
pub const WRITE: Parameter = Parameter::new("write", Kind::Choice(&["slash", "conllu"]), "")
    .help("Print only the tagged text, as word/TAG lines or CoNLL-U, while it is read")
    .place(Placement::FlagOnly);

pub const ALL: &[&Parameter] = &[
    &TRAIN,
    &MODEL,
    &TEST,
    &SENTENCE,
    &LEAN,
    &K,
    &ORDER,
    &SUFFIXES,
    &LOWER_CASE,
    &WORD_STATES,
    &TEXTBOOK,
    &SENTENCES,
    &COLUMN,
    &WORD_COLUMN,
    &TAG_COLUMN,
    &TOKENS,
    &WRITE,
    &NOTATION,
];
pub const REFINEMENTS: [&Parameter; 4] = [&ORDER, &SUFFIXES, &LOWER_CASE, &WORD_STATES];
/// What a saved tagger remembers.
pub const SAVED: [&Parameter; 8] =
    [&K, &LEAN, &ORDER, &SUFFIXES, &LOWER_CASE, &WORD_STATES, &COLUMN, &TOKENS];

/// The value of each of [`SAVED`], by its name.
#[derive(Clone, Debug)]
pub struct Choices(pub BTreeMap<String, String>);

impl Choices {
    /// The user's word comes first, then `--textbook`, then a loaded model's, then the default.
    pub fn new(settings: &Settings, saved: &BTreeMap<String, String>) -> Result<Self> {
        let Options { k, lean, .. } = Options::default();
        let defaults = [&k.to_string(), &lean.to_string(), "2", "on", "on", "on", "upos", TOKENS.default];
        let mut choices = BTreeMap::new();
        for (parameter, default) in SAVED.into_iter().zip(defaults) {
            let given = settings.is_set(parameter).then(|| settings.text(parameter));
            let is_off = settings.is_on(&TEXTBOOK) && TEXTBOOK.clears.contains(&parameter.name);
            let off = is_off.then_some(if parameter == &ORDER { "1" } else { "off" });
            let mut wishes =
                [given, off, saved.get(parameter.name).map(String::as_str)].into_iter().flatten();
            let value = parameter.check(wishes.find(|value| *value != UNSET).unwrap_or(default));
            let value = value
                .map_err(|error| Error::input(error.cause, error.remedy).in_file(settings.text(&MODEL)))?;
            choices.insert(parameter.name.to_owned(), value);
        }
        Ok(Self(choices))
    }

    pub fn text(&self, parameter: &Parameter) -> &str {
        &self.0[parameter.name]
    }

    pub fn options(&self) -> Options {
        let number = |parameter| crate::formats::number::typed(self.text(parameter)).unwrap_or_default();
        let is_on = |parameter| self.text(parameter) == "on";
        Options {
            k: number(&K),
            lean: number(&LEAN),
            second_order: self.text(&ORDER) == "2",
            suffixes: is_on(&SUFFIXES),
            lower_case: is_on(&LOWER_CASE),
            word_states: is_on(&WORD_STATES),
        }
    }

    pub fn fields(&self, settings: &Settings) -> Fields {
        let index = |parameter| settings.number(parameter).map(|number| number as usize - 1);
        Fields { xpos: self.text(&COLUMN) == "xpos", word: index(&WORD_COLUMN), tag: index(&TAG_COLUMN) }
    }
}

/// The parameter that holds text to tag. A loaded model needs no training, so there it may be the first.
pub fn text_parameter(settings: &Settings) -> &'static Parameter {
    if settings.is_set(&MODEL) && settings.is_set(&TRAIN) { &TRAIN } else { &SENTENCES }
}
