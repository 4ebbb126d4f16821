//! The tagger's accuracy on public treebanks.

use crate::support::{Desk, shared};

fn accuracy(train: &str, test: &str, flags: &str, tokens: u64) -> f64 {
    let result = Desk::new().json(&format!("tag {} --test {} {flags}", shared(train), shared(test)));
    assert_eq!(result["tokens"], tokens);
    result["accuracy"].as_f64().unwrap()
}

fn ewt(flags: &str) -> f64 {
    accuracy("ewt/train.conllu.gz", "ewt/test.conllu.gz", flags, 25_094)
}

#[test]
fn the_default_reaches_95_percent_on_the_english_web_treebank() {
    assert!(ewt("") >= 0.95);
}

#[test]
fn the_textbook_model_scores_as_the_hmm_of_nltk_does() {
    crate::support::assert_near(ewt("--textbook"), 0.876, 0.005);
}

#[test]
fn it_beats_tnt_on_other_tags_and_another_corpus() {
    // NLTK 3.10.4 gets 0.9268 and 0.9310 with the better of its settings.
    assert!(ewt("--column xpos") > 0.94);
    assert!(accuracy("gum/train.ptb", "gum/test.ptb", "", 5_496) > 0.94);
}
