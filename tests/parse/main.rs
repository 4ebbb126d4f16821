//! The parse tab and command.

mod cases;
mod editing;
mod enumeration;
mod notation;
#[path = "../support/mod.rs"]
mod support;
mod treebanks;

use serde_json::Value;
use support::Desk;

/// The command's JSON for a grammar or a treebank, and further flags.
fn run(grammar: &str, flags: &str) -> Value {
    Desk::new().with("grammar", grammar).json(&format!("parse grammar {flags}"))
}

fn parse(grammar: &str, sentence: &str) -> Value {
    run(grammar, &format!("--sentence {}", shlex::try_quote(sentence).unwrap()))["sentences"][0].take()
}

fn probability(record: &Value) -> f64 {
    record["log_probability"].as_f64().unwrap().exp()
}

#[track_caller]
fn refuses(grammar: &str, words: &[&str]) {
    Desk::new().with("grammar", grammar).run("parse grammar --sentence a").fails(1, words);
}
