//! Published figures, inputs that trip other parsers, and the limits.

use super::support::{Desk, assert_near};
use super::{parse, probability, refuses, run};
use num_bigint::BigUint;
use serde_json::json;

const ASTRONOMERS: &str = include_str!("../../assets/parse/astronomers.pcfg");
const HILL: &str = include_str!("../../assets/parse/hill.cfg");

#[test]
fn astronomers_has_the_textbooks_two_parses() {
    let found = parse(ASTRONOMERS, "astronomers saw stars with ears");
    assert_eq!(found["parses"], "2");
    assert_near(probability(&found), 0.0015876, 1e-15);
    assert_near(probability(&found["trees"][0]), 0.0009072, 1e-15);
    assert_near(probability(&found["trees"][1]), 0.0006804, 1e-15);
    let best = "(S (NP astronomers) (VP (V saw) (NP (NP stars) (PP (P with) (NP ears)))))";
    assert_eq!(found["trees"][0]["tree"], best);
}

#[test]
fn rounded_probabilities_are_rescaled_with_a_note() {
    let found = run("S -> 'a' [0.33] | 'b' [0.33] | 'c' [0.33]", "--sentence b");
    assert_near(probability(&found["sentences"][0]), 1.0 / 3.0, 1e-15);
    assert!(found["notes"][0].as_str().unwrap().contains("Rescaled"));
}

#[test]
fn a_unit_cycle_has_infinitely_many_parses_and_a_finite_total() {
    let found = parse("S -> A [.5] | 'a' [.5]\nA -> S [.5] | 'b' [.5]", "a");
    assert_eq!(found["parses"], "infinite");
    assert_near(probability(&found), 2.0 / 3.0, 1e-15);
    assert_near(probability(&found["trees"][0]), 0.5, 1e-15);
    assert_eq!(found["trees"][1]["tree"], "(S (A (S a)))");
}

#[test]
fn an_empty_rule_keeps_its_probability_and_its_node() {
    let found = parse("S -> A 'b' [1.0]\nA -> 'a' [0.6] | [0.4]", "b");
    assert_near(probability(&found), 0.4, 1e-15);
    assert_eq!(found["trees"][0]["tree"], "(S (A) b)");
}

#[test]
fn empty_derivations_sum_to_the_least_root_even_where_it_is_double() {
    for (split, wanted) in [(0.75, 1.0 / 3.0), (0.5, 1.0), (0.25, 1.0)] {
        let found = parse(&format!("S -> A 'b' [1]\nA -> A A [{split}] | [{}]", 1.0 - split), "b");
        assert_near(probability(&found), wanted, 1e-9);
        assert_eq!(found["parses"], "infinite");
    }
}

#[test]
fn a_probability_too_small_for_a_float_is_not_zero() {
    let found = parse("S -> 'a' S [1e-10] | 'a' [0.9999999999]", &"a ".repeat(35));
    for record in [&found, &found["trees"][0]] {
        assert_near(record["log_probability"].as_f64().unwrap(), -340.0 * 10f64.ln(), 1e-9);
    }
}

#[test]
fn attachments_are_counted_exactly_past_any_machine_word() {
    let catalan = |n: u32| (0..n).fold(BigUint::from(1u8), |c, k| c * (4 * k + 2) / (k + 2));
    assert_eq!(catalan(21).to_string(), "24466267020");
    for phrases in [0, 20, 90] {
        let found = parse(HILL, &format!("I saw the man{}", " on the hill".repeat(phrases)));
        assert_eq!(found["parses"], catalan(phrases as u32 + 1).to_string());
    }
}

#[test]
fn a_thousand_best_trees_come_from_among_billions() {
    let sentence = format!("I saw the man{}", " on the hill".repeat(20));
    let found = run(HILL, &format!("--sentence '{sentence}' --best 1000"));
    let trees = found["sentences"][0]["trees"].as_array().unwrap();
    let distinct: std::collections::BTreeSet<_> = trees.iter().map(|tree| tree["tree"].as_str()).collect();
    assert_eq!(distinct.len(), 1000);
    assert!(trees.is_sorted_by(|a, b| probability(a) >= probability(b)));
}

#[test]
fn a_missing_word_is_named_and_the_next_sentence_is_parsed() {
    let desk = Desk::new()
        .with("g", ASTRONOMERS)
        .with("s", "astronomers saw Stars\n\nastronomers saw ears\nsaw stars with\n");
    let found = desk.json("parse g --sentences s");
    let [missing, parsed, broken] = &found["sentences"].as_array().unwrap()[..] else { panic!("{found}") };
    assert_eq!(
        (&missing["parses"], &missing["trees"], &missing["log_probability"]),
        (&json!("0"), &json!([]), &json!(null))
    );
    assert_eq!(
        found["notes"][0],
        r#"s, line 1: no parse, since the grammar lacks "Stars" (word 3; it has "stars")."#
    );
    assert_eq!((&parsed["parses"], &parsed["line"]), (&json!("1"), &json!(3)));
    assert_eq!(broken["pieces"], "(VP (V saw) (NP stars)) (P with)");
    assert_eq!(desk.run("parse g --sentences s --format jsonl").ok().lines().count(), 3);
}

#[test]
fn trees_only_gives_the_same_trees_without_the_sums() {
    let [full, short] =
        ["", "--trees-only"].map(|flag| Desk::new().json(&format!("parse --example hill {flag}")));
    assert_eq!(short["sentences"], json!([{"trees": full["sentences"][0]["trees"]}]));
}

#[test]
fn a_sentence_past_the_limit_is_named_and_skipped() {
    let desk = Desk::new()
        .with("g", "S -> 'a' S | 'a'")
        .with("s", ["a ".repeat(50_000), "a ".repeat(300)].join("\n"));
    let found = desk.json("parse g --sentences s");
    assert_eq!(
        found["notes"][1],
        "s, line 1: skipped, since 50000 words are past the limit of 300 (--max-words)."
    );
    assert_eq!(
        [&found["sentences"][0]["parses"], &found["sentences"][1]["parses"]],
        [&json!(null), &json!("1")]
    );
}

fn chain(depth: usize) -> String {
    (1..depth).map(|level| format!("A{level} -> A{}\n", level + 1)).collect::<String>()
        + &format!("A{depth} -> 'a'")
}

#[test]
fn trees_thousands_deep_are_built_and_drawn_and_deeper_ones_refused() {
    let tree = parse(&chain(10_000), "a")["trees"][0]["tree"].take();
    assert!(tree.as_str().unwrap().ends_with(&format!("(A10000 a{}", ")".repeat(10_000))));
    let desk = Desk::new().with("g", chain(1_000));
    assert!(desk.run("parse g --sentence a --format svg").ok().contains("A1000"));
    assert!(desk.run("parse g --sentence a --view outline").ok().contains("A1000 a"));
    refuses(&chain(10_001), &["levels in one tree", "10000"]);
}

#[test]
fn a_long_unit_cycle_is_summed_exactly() {
    let ring: String =
        (0..3_000).map(|at| format!("A{at} -> A{} [0.999] | 'w{at}' [0.001]\n", (at + 1) % 3_000)).collect();
    let found = run(&ring, "--sentence w2 --best 1");
    assert_near(
        probability(&found["sentences"][0]),
        0.999f64.powi(2) * 0.001 / (1.0 - 0.999f64.powi(3_000)),
        1e-15,
    );
}

#[test]
fn empty_derivations_that_explode_are_refused() {
    let doubling = |other: &str| {
        let levels: String = (0..60).map(|at| format!("A{at} -> A{0} A{0} {other}\n", at + 1)).collect();
        format!("S -> A0 'a'\n{levels}A60 ->")
    };
    refuses(&doubling(""), &["nodes in one sentence's trees"]);
    refuses(&doubling("|"), &["digits in a count"]);
    refuses(&doubling("| 'b'"), &["leading zeros"]);
}

#[test]
fn a_cycle_that_is_never_left_is_refused_or_noted() {
    refuses("S -> S [1.0] | 'a' [1e-20]", &["S rewrites to itself"]);
    let found = run("S -> 'a' | A\nA -> B\nB -> A", "--sentence a");
    assert_eq!(found["sentences"][0]["parses"], "1");
    assert_eq!(found["notes"][1], "No derivation ever ends from: A, B.");
}

#[test]
fn a_sentence_without_a_grammar_is_a_usage_error() {
    Desk::new().run("parse --sentence 'astronomers saw stars'").fails(2, &["no grammar"]);
}
