//! Textbook figures, and the command's behaviour.

use crate::support::{Desk, assert_near};
use crate::{EVERYDAY, column, number};
use serde_json::json;

fn sam() -> Desk {
    Desk::new().with("sam", "I am Sam\nSam I am\nI do not like green eggs and ham\n")
}

fn two_lines() -> Desk {
    Desk::new().with("train", "a b\na c\n").with("test", "a z\n")
}

/// Every fifth sentence is the test.
fn everyday() -> Desk {
    let part = |is_test| -> String {
        let lines = EVERYDAY.split_inclusive('\n').enumerate();
        lines.filter(|(index, _)| (index % 5 == 0) == is_test).map(|(_, line)| line).collect()
    };
    Desk::new().with("train", part(false)).with("test", part(true))
}

#[test]
fn mle_gives_i_am_sam_one_ninth() {
    let result = sam().json("ngram sam --order 2 --smoothing mle --sentence 'I am Sam'");
    assert_near(10f64.powf(number(&result["sentences"][0]["log10_probability"])), 1.0 / 9.0, 1e-12);
    assert_eq!(result["counts"], json!([13, 15]));
}

#[test]
fn kneser_ney_gives_the_textbook_factors_for_sam() {
    let logs = column(&sam().json("ngram sam --order 2 --sentence 'I am Sam'")["words"], "log10_probability");
    assert_eq!(logs.len(), 4);
    for (log, wanted) in logs.into_iter().zip([427.0, 403.0, 337.0, 301.0]) {
        assert_near(10f64.powf(log) * 1080.0, wanted, 1e-9);
    }
}

#[test]
fn a_tiny_corpus_gets_fallback_discounts_and_a_note() {
    let result = two_lines().json("ngram train --order 2 --next a --top 0");
    let words: Vec<_> = result["next"].as_array().unwrap().iter().map(|item| &item["word"]).collect();
    assert_eq!(words, ["b", "c", "</s>", "a", "<unk>"]);
    for (found, wanted) in
        column(&result["next"], "probability").into_iter().zip([0.35, 0.35, 0.15, 0.1, 0.05])
    {
        assert_near(found, wanted, 1e-12);
    }
    assert_near(number(&result["unseen_mass"]), 0.3, 1e-12);
    assert!(result["notes"].to_string().contains("fallback"));
}

#[test]
fn an_unknown_word_leaves_the_perplexity_finite() {
    let result = two_lines().json("ngram train --order 2 --test test");
    assert_near(number(&result["perplexity"]), 4.807499, 1e-6);
    assert_near(number(&result["perplexity_known"]), 2.357023, 1e-6);
    assert_eq!((&result["tokens"], &result["unknown"]), (&json!(3), &json!(1)));
}

#[test]
fn an_unseen_context_still_has_a_distribution() {
    for method in ["add-k", "interpolation", "katz", "kneser-ney"] {
        for context in ["c b", "z z"] {
            let result =
                two_lines().json(&format!("ngram train --smoothing {method} --next '{context}' --top 0"));
            assert_near(column(&result["next"], "probability").iter().sum(), 1.0, 1e-12);
        }
    }
}

#[test]
fn a_missing_perplexity_is_explained() {
    for (method, why) in [("stupid-backoff", "no perplexity"), ("mle", "probability 0")] {
        let result = two_lines().json(&format!("ngram train --smoothing {method} --test test"));
        assert!(result["perplexity"].is_null() && result["notes"].to_string().contains(why), "{result}");
    }
}

#[test]
fn an_unfinished_sentence_loses_on_its_end_token() {
    let result = Desk::new().json("ngram --example everyday");
    let (sentences, words) = (column(&result["sentences"], "log10_probability"), &result["words"]);
    assert!(sentences[0] > sentences[1] + 1.0, "{sentences:?}");
    let logs = column(words, "log10_probability");
    assert_eq!((&words[8]["word"], &logs[..3]), (&json!("</s>"), &logs[5..8]));
    assert!(logs[..8].iter().all(|log| *log > logs[8]));
}

#[test]
fn the_methods_differ_on_the_example_and_each_agrees_with_its_own_run() {
    let desk = everyday();
    let comparison = &desk.json("ngram train --test test --compare")["comparison"];
    let known = |row: usize| number(&comparison[row]["perplexity_known"][2]);
    assert!(known(1) > 2.0 * known(2) && known(2) > known(5) && known(4) > known(5));
    for row in [1, 2, 4, 5] {
        let method = comparison[row]["smoothing"].as_str().unwrap();
        let alone = desk.json(&format!("ngram train --test test --order 4 --smoothing {method}"));
        assert_eq!(alone["perplexity"], comparison[row]["perplexity"][3], "{method}");
    }
}

#[test]
fn no_nearby_k_beats_the_fitted_one() {
    let desk = everyday();
    let run =
        |flags: String| desk.json(&format!("ngram train --test test --order 2 --smoothing add-k {flags}"));
    let fitted = run("--fit".into());
    for factor in [0.01, 0.99, 1.01, 100.0] {
        let other = run(format!("--k {}", number(&fitted["k"]) * factor));
        assert!(number(&other["perplexity"]) > number(&fitted["perplexity"]));
    }
}

#[test]
fn no_shift_of_weight_beats_the_fitted_lambdas() {
    let desk = everyday();
    let run =
        |flags: String| desk.json(&format!("ngram train --test test --smoothing interpolation {flags}"));
    let fitted = run("--fit".into());
    for (from, to) in (0..4).flat_map(|from| [(from, (from + 1) % 4), (from, (from + 3) % 4)]) {
        let mut lambdas: Vec<f64> = fitted["lambdas"].as_array().unwrap().iter().map(number).collect();
        (lambdas[from], lambdas[to]) = (lambdas[from] - 0.005, lambdas[to] + 0.005);
        let other = run(format!("--lambdas '{lambdas:?}'"));
        assert!(number(&other["perplexity"]) > number(&fitted["perplexity"]), "{lambdas:?}");
    }
}

#[test]
fn without_a_test_file_part_is_held_out_but_the_model_has_everything() {
    let desk = Desk::new().with("train", EVERYDAY);
    let fitted = desk.json("ngram train --smoothing add-k --fit");
    assert!(fitted["notes"].to_string().contains("without 37 of its 370 sentences"), "{}", fitted["notes"]);
    assert_eq!(fitted["counts"], desk.json("ngram train")["counts"]);
}

#[test]
fn generated_sentences_follow_the_model() {
    let desk = Desk::new().with("train", "a b\na b\na b\na c\n");
    let result = desk.json("ngram train --order 2 --smoothing mle --generate 4000");
    let share =
        |text: &str| result["generated"].as_array().unwrap().iter().filter(|drawn| *drawn == text).count();
    assert_eq!(share("a b") + share("a c"), 4000);
    assert_near(share("a b") as f64, 3000.0, 110.0);
}

#[test]
fn the_same_seed_gives_the_same_bytes_at_any_thread_count() {
    let desk = Desk::new()
        .with("train", (0..40).map(|copy| EVERYDAY.replace("e ", &format!("e{copy} "))).collect::<String>());
    let run = |flags: &str| {
        let common =
            "ngram train --test train --order 5 --smoothing interpolation --fit --generate 5 --save lm";
        (desk.run(&format!("{common} --format json {flags}")).ok(), desk.read("lm"))
    };
    assert!(run("--threads 1") == run("--threads 5"));
    assert_ne!(run("--seed 1").0, run("--seed 2").0);
}

#[test]
fn wrong_flags_are_usage_errors() {
    let desk = two_lines();
    desk.run("ngram --test test").fails(2, &["no corpus"]);
    desk.run("ngram --sentence 'a b'").fails(2, &["no corpus"]);
    desk.run("ngram train --order 11").fails(2, &["1 to 10"]);
    desk.run("ngram train --smoothing interpolation --lambdas '.5 .5'").fails(2, &["Give 4 weights"]);
    desk.run("ngram train --smoothing interpolation --lambdas '.1 .1 .1 .2'").fails(2, &["sum to 0.5"]);
    assert!(desk.run("ngram train --k 2").err.contains("--k had no effect"));
}
