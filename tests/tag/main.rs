//! The tagger: its mathematics, its files, its command and its tab.

mod command;
mod files;
mod model;
#[path = "../support/mod.rs"]
mod support;
mod views;

use serde_json::Value;
use trellis::formats::Text;
use trellis::formats::tagged::{Fields, read_tagged};
use trellis::models::tag::Corpus;

const TINY: &str = "the/D dog/N runs/V\na/D cat/N sleeps/V\n";
const TRAIN: &str = include_str!("../../assets/tag/ambiguous-train.txt");
const TEST: &str = include_str!("../../assets/tag/ambiguous-test.txt");

fn read(content: &str) -> trellis::error::Result<Corpus> {
    read_tagged(&Text::new("file", content), Fields::default(), &mut Vec::new())
}

/// A corpus as `word/TAG` lines.
fn lines(corpus: &Corpus) -> String {
    let token = |token| format!("{}/{}", corpus.word(token), corpus.label(token));
    (0..corpus.sentences())
        .map(|index| corpus.sentence(index).map(token).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// One list of a result's first sentence, joined by spaces.
fn first(result: &Value, key: &str) -> String {
    let items = result["sentences"][0][key].as_array().unwrap().iter();
    items.map(|item| item.as_str().unwrap_or("null")).collect::<Vec<_>>().join(" ")
}

/// A CoNLL-U row.
fn row(id: &str, word: &str, upos: &str, xpos: &str) -> String {
    format!("{id}\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n")
}
