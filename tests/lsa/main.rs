//! Latent semantic analysis: the solver, the command, and its files.

mod command;
mod files;
mod solver;
#[path = "../support/mod.rs"]
mod support;
mod views;

use serde_json::Value;

const DEERWESTER: &str = include_str!("../../assets/lsa/deerwester.txt");

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|x| x.as_f64().unwrap()).collect()
}

/// The documents that the first query finds, best first, with their scores.
fn results(report: &Value) -> Vec<(String, f64)> {
    let hit = |hit: &Value| (hit["document"].to_string().replace('"', ""), hit["score"].as_f64().unwrap());
    report["queries"][0]["results"].as_array().unwrap().iter().map(hit).collect()
}

fn found(report: &Value) -> Vec<String> {
    results(report).into_iter().map(|(document, _)| document).collect()
}

#[track_caller]
fn assert_all_near(found: &[f64], wanted: &[f64], tolerance: f64) {
    assert_eq!(found.len(), wanted.len(), "{found:?}");
    found.iter().zip(wanted).for_each(|(found, wanted)| support::assert_near(*found, *wanted, tolerance));
}

#[track_caller]
fn assert_note(report: &Value, words: &str) {
    let notes = report["notes"].as_array().unwrap();
    assert!(notes.iter().any(|note| note.as_str().unwrap().contains(words)), "no {words:?} in {notes:?}");
}
