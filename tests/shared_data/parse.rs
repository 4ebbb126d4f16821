//! A grammar learnt from GUM.

use crate::support::{Desk, assert_near, shared};

#[test]
fn default_settings_reach_an_f1_of_seventy_and_keep_it_once_saved() {
    let (desk, train, test) = (Desk::new(), shared("gum/train.ptb"), shared("gum/test.ptb"));
    let learnt = desk.json(&format!("parse {train} --test {test} --trees-only --save gum.pcfg"));
    assert!(learnt["f1"].as_f64().unwrap() >= 0.70, "{}", learnt["f1"]);
    let saved = desk.json(&format!("parse gum.pcfg --test {test} --trees-only --threads 1"));
    let scores = |found: &serde_json::Value| -> Vec<f64> {
        let sentences = found["sentences"].as_array().unwrap().iter();
        sentences
            .map(|sentence| sentence["trees"][0]["log_probability"].as_f64().unwrap_or_default())
            .collect()
    };
    assert_eq!(scores(&saved).len(), 275);
    scores(&saved)
        .into_iter()
        .zip(scores(&learnt))
        .for_each(|(saved, learnt)| assert_near(saved, learnt, 1e-9));
    assert_near(saved["f1"].as_f64().unwrap(), learnt["f1"].as_f64().unwrap(), 0.002);
}
