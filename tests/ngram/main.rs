//! N-gram models: their figures, their files and their tab.

mod arpa;
mod cases;
mod properties;
mod reference;
#[path = "../support/mod.rs"]
mod support;
mod tab;
mod text;

use serde_json::Value;

const EVERYDAY: &str = include_str!("../../assets/ngram/everyday.txt");

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

/// One key of each item of a list.
fn column(list: &Value, key: &str) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|item| number(&item[key])).collect()
}
