//! Reading treebanks, learning from them, and scoring against them.

use super::support::{Desk, assert_near};
use super::{parse, probability, refuses, run};
use trellis::formats::Text;
use trellis::formats::grammar::read_treebank;
use trellis::models::parse::{Score, Tree};

const GARDEN: &str = include_str!("../../assets/parse/garden.ptb");
const PLAIN: &str = "--parents 0 --markov all --unknown none";

fn trees(text: &str) -> Vec<Tree> {
    read_treebank(&Text::new("t", text)).unwrap().trees
}

#[test]
fn a_trace_and_its_empty_phrase_go() {
    let bank =
        "( (S (NP-SBJ-1 (PRP He)) (VP (VBD tried) (S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB go)))))) )";
    let clean = "(ROOT (S (NP (PRP He)) (VP (VBD tried) (S (VP (TO to) (VP (VB go)))))))";
    assert_eq!(trees(bank)[0].to_string(), clean);
    assert_eq!(parse(bank, "He tried to go")["trees"][0]["tree"], clean);
}

#[test]
fn headers_markup_and_line_breaks_change_no_tree() {
    let clean = trees("(ROOT (NP (-LRB- -LRB-) (# #)))\n(ROOT (S (NN b)))");
    for text in [
        "*x* Copyright (C) 1995 *x*\n\n( (NP=2\n  (-LRB- -LRB-)\n  (#\n#) ))\r\n((S(NN b)))",
        "A title\n<S ID=1>\n((NP-TMP (-LRB- -LRB-) (# #)) (ID a,1)) ( (CODE (SYM A1)) ) ((S (NN b))) # end\n</S>\n(())",
    ] {
        assert_eq!(trees(text), clean, "{text}");
        assert_eq!(run(text, "--sentence b")["sentences"][0]["trees"][0]["tree"], "(ROOT (S (NN b)))");
    }
}

#[test]
fn unbalanced_brackets_are_named_with_their_line() {
    refuses("(S (A a))\n(S (A a)\n(S (A a))", &["line 2", "lacks 1 closing bracket"]);
    refuses("(S (A a))\n(S (A a)))", &["line 2", "no partner"]);
    refuses("(S (A a))\n(S (L () (A a)))", &["line 2", "no label"]);
    refuses("(S (A a))\nS (A a))", &["line 2", "outside any tree"]);
}

#[test]
fn a_tree_a_thousand_deep_is_learnt_and_scored_and_a_far_deeper_one_refused() {
    let nested = |depth: usize| {
        (0..depth).map(|level| format!("(X{level} ")).collect::<String>() + "a" + &")".repeat(depth)
    };
    let found = Desk::new().with("t", nested(1_000)).json("parse t --test t");
    assert_eq!(
        (found["f1"].as_f64(), found["sentences"][0]["trees"][0]["tree"].as_str()),
        (Some(1.0), Some(&*nested(1_000)))
    );
    refuses(&nested(200_000), &["line 1", "levels in one tree"]);
}

#[test]
fn a_plain_grammar_has_the_relative_frequencies() {
    let bank = "(S (N a) (V b))\n(S (N a) (V b) (N c))\n(S (N c) (V b))";
    let desk = Desk::new().with("t", bank);
    let wanted = format!(
        "S -> N V [{}]\nS -> N V N [{}]\nN -> 'a' [0.5]\nN -> 'c' [0.5]\nV -> 'b' [1]\n",
        2.0 / 3.0,
        1.0 / 3.0
    );
    assert_eq!(desk.run(&format!("parse t {PLAIN} --save -")).ok(), wanted);
}

#[test]
fn a_lower_markov_order_allows_sequences_that_were_never_seen() {
    let parses = |order| {
        run(
            "(NP (D a) (J b) (J b) (J b) (N c))",
            &format!("--unknown none --markov {order} --sentence 'a b b b b c'"),
        )
    };
    assert_eq!([1, 3].map(|order| parses(order)["sentences"][0]["parses"].take()), ["1", "0"]);
}

#[test]
fn parents_tell_a_subject_from_an_object() {
    let bank = "(S (NP (P she)) (VP (V saw) (NP (N stars))))";
    let chance = |parents| {
        let flags = format!("--unknown none --splits none --parents {parents} --sentence 'she saw stars'");
        probability(&run(bank, &flags)["sentences"][0])
    };
    assert_near(chance(0), 0.25, 1e-15);
    assert_near(chance(1), 1.0, 1e-15);
}

#[test]
fn a_new_word_is_read_by_its_ending_and_shown_as_itself() {
    let tree = "(ROOT (S (NP (PRP She)) (VP (VBD painted) (NP (DT the) (NN wall))) (. .)))";
    assert_eq!(parse(GARDEN, "She painted the wall .")["trees"][0]["tree"], tree);
    assert_eq!(
        run(GARDEN, "--unknown none --sentence 'She painted the wall .'")["sentences"][0]["parses"],
        "0"
    );
}

#[test]
fn trees_with_different_roots_are_put_under_one() {
    let bank = "(S (V go))\n(NP (N it))\n(TOP (S (V go)))";
    assert_eq!(
        run(bank, "--unknown none --sentence it")["sentences"][0]["trees"][0]["tree"],
        "(ROOT (NP (N it)))"
    );
}

#[test]
fn a_learnt_grammar_parses_alike_once_saved_whatever_its_labels() {
    let bank =
        format!("{GARDEN}( (S^X (NP|<A> ('' \"it's\") (# #)) (`` \\) (S\\NP (-> ε) (% |)) (VP (ε x))) )");
    let desk = Desk::new().with("t", bank).with("s", "\"it's\" # \\ ε | x\nShe painted the wall .");
    let learnt = desk.json("parse t --sentences s --save g");
    let saved = desk.json("parse g --sentences s");
    assert_eq!(saved["notes"], learnt["notes"]);
    for index in 0..2 {
        let [learnt, saved] = [&learnt, &saved].map(|found| &found["sentences"][index]);
        assert_eq!(
            (&saved["parses"], &saved["trees"][0]["tree"]),
            (&learnt["parses"], &learnt["trees"][0]["tree"])
        );
        assert_near(probability(saved) / probability(learnt), 1.0, 1e-12);
    }
}

#[test]
fn brackets_are_scored_without_tags_root_or_punctuation() {
    let pair = trees(
        "(ROOT (S (NP (NP (N a))) (VP (V b) (PRT (R c)) (, ,)) (X (: -)) (NP (N d)) (. .)))
         (ROOT (S (NP (V a)) (VP (V b) (ADVP (R c))) (, ,) (PP (N -) (N d) (. .))))",
    );
    assert_eq!(Score::of(&pair[0], Some(&pair[1])), Score { gold: 6, found: 5, matched: 4 });
    assert_eq!(Score::of(&pair[0], None), Score { gold: 6, found: 0, matched: 0 });
}

#[test]
fn a_test_sentence_with_no_parse_counts_against_recall() {
    let desk =
        Desk::new().with("g", "S -> N V\nN -> 'a'\nV -> 'b'").with("t", "(S (N a) (V b))\n(S (V b) (N a))");
    let found = desk.json("parse g --test t");
    assert_eq!(["precision", "recall", "f1"].map(|key| found[key].as_f64().unwrap()), [1.0, 0.5, 2.0 / 3.0]);
}
