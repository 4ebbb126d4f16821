//! `trellis span --target`.

use crate::support::{Desk, assert_near};

fn number(desk: &Desk, arguments: &str, key: &str) -> f64 {
    desk.json(&format!("span {arguments}"))[key].as_f64().unwrap()
}

#[test]
fn either_parameter_is_solved_for_the_limit() {
    let desk = Desk::new();
    assert_eq!(number(&desk, "--target 0.4 --skip 8", "lambda"), 3.0);
    assert_eq!(number(&desk, "--target 40% --lambda 3", "skip"), 8.0);
    assert_eq!(number(&desk, "--target 0 --skip 8", "lambda"), 0.0);
    assert_near(number(&desk, "--target 0.15 --skip 20", "limit"), 0.15, 1e-11);
    assert_near(number(&desk, "--target 1e-30 --skip 20", "lambda"), 1.05e-29, 1e-38);
}

#[test]
fn a_skip_that_cannot_be_exact_is_the_nearest_and_says_so() {
    let result = Desk::new().json("span --target 0.39 --lambda 3");
    assert_eq!(result["skip"], 8);
    assert!(result["notes"][0].as_str().unwrap().contains("gives a coverage of 0.4"));
}

#[test]
fn a_sentence_length_needs_a_larger_lambda_and_meets_the_target_exactly() {
    let desk = Desk::new();
    let result = desk.json("span --target 0.4 --skip 8 --sentence-length 12 --length 12");
    let hits = result["hit"].as_array().unwrap().iter().map(|hit| hit.as_f64().unwrap());
    assert_near(hits.sum::<f64>() / 12.0, 0.4, 1e-10);
    assert!(result["limit"].as_f64().unwrap() > 0.45);
}

#[test]
fn a_corpus_is_covered_by_its_own_lengths() {
    let desk = Desk::new().with("corpus.txt", "a b\n\nc d\ne\n");
    // Only second tokens can be taken: after a skip of 1, by a span that is not empty.
    let second = 0.5 * (1.0 - (-3f64).exp());
    assert_near(number(&desk, "corpus.txt --skip 2 --lambda 3", "coverage"), 2.0 * second / 5.0, 1e-12);
    assert_near(number(&desk, "corpus.txt --skip 2 --target 0.1", "lambda"), 2f64.ln(), 1e-10);
}

#[test]
fn an_unreachable_target_gets_a_range_whose_ends_work() {
    let desk = Desk::new();
    desk.run("span --target 0.9 --lambda 3").fails(2, &["from 0.0006 to 0.75"]);
    desk.run("span --target 1 --skip 8").fails(2, &["from 0 to 0.99955"]);
    desk.run("span --target 0.6 --skip 1 --sentence-length 2").fails(2, &["from 0 to 0.5"]);
    desk.run("span --target 0.2 --lambda 0").fails(2, &["from 0 to 0"]);
    assert_eq!(number(&desk, "--target 0.75 --lambda 3", "skip"), 1.0);
    assert_near(number(&desk, "--target 0.0006 --lambda 3", "limit"), 0.0006, 1e-7);
    assert_near(number(&desk, "--target 0.99955 --skip 8", "limit"), 0.99955, 1e-10);
}

#[test]
fn a_target_takes_exactly_one_of_skip_and_lambda() {
    Desk::new().run("span --target 0.3").fails(2, &["--skip or --lambda"]);
    Desk::new().run("span --target 0.3 --skip 4 --lambda 2").fails(2, &["nothing to solve"]);
}
