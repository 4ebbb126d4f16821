//! NLTK's notation as files use it, and grammars that are saved and read back.

use super::support::{Desk, assert_near};
use super::{parse, probability, refuses, run};
use proptest::prelude::*;
use trellis::formats::grammar::{grammar_text, is_treebank, read_grammar, read_treebank};
use trellis::formats::{Text, Tokens, composed};
use trellis::models::parse::{Grammar, Parser, Rule, Symbol};

fn tidied(text: &str) -> String {
    grammar_text(&read_grammar(&Text::new("g", text)).unwrap().grammar, Tokens::Whitespace, false)
}

#[test]
fn every_spelling_of_a_grammar_gives_the_same_rules() {
    let clean = "S -> A 'b' [0.5]\nS -> [0.5]\nA -> 'a' [1]\n";
    for text in [
        "# a comment\n\n% start S\nS -> A \"b\" [.5] | [.5]\nA -> 'a' [1.0]",
        "S -> A 'b' [0.5] | \\\n  # between\n  [0.5]\r\nA -> \\\n'a' [1] # after",
        "S->A'b'[1/2]|ε[5e-1]\nA->'a'",
        "S → A ‘b’ [ 0,5 ]\n  | '' [50%]\nA --> “a” [1]",
        "S -> A 'b' [0.25] | A 'b' [0.25] |\nA -> [1.0] 'a'",
        "S -> A 'b' | A 'b' |\nA -> 'a' \\",
    ] {
        assert_eq!(tidied(text), clean, "{text}");
    }
}

#[test]
fn symbols_may_hold_what_nltk_and_treebanks_put_in_them() {
    let grammar = "%start S/NP\nX -> 'x'\nS/NP -> NP^<S-VP> PRP$ N' a->b '#' '\\' \"'s\" 'New York'\n\
                   NP^<S-VP> -> '|'\nPRP$ -> '->'\nN' -> '[1]'\na->b -> 'é'";
    let tree = "(S/NP (NP^<S-VP> |) (PRP$ ->) (N' [1]) (a->b é) # \\ 's New York)";
    assert_eq!(parse(grammar, "| -> [1] e\u{301} # \\ 's New York")["trees"][0]["tree"], tree);
}

#[test]
fn round_brackets_are_written_as_a_treebank_writes_them() {
    assert_eq!(parse("E -> '(' E ')' | 'x'", "( x )")["trees"][0]["tree"], "(E -LRB- (E x) -RRB-)");
    assert_eq!(parse("E -> '-LRB-' 'x'", "( x")["parses"], "1");
}

#[test]
fn undefined_and_unreachable_symbols_get_a_note() {
    let found = run("S -> 'a' [.5] | dog [.5]\nLost -> 'b' [1]", "--sentence a");
    assert_near(probability(&found["sentences"][0]), 0.5, 1e-15);
    assert_eq!(found["notes"][0], "Used but never defined (a word needs quotes): dog.");
    assert_eq!(found["notes"][1], "Unreachable from S: Lost.");
}

#[test]
fn a_faulty_rule_is_named_with_its_line() {
    for (line, cause) in [
        ("A -> 'a' [0.2] | 'b' [0.3]", "probabilities of A sum to 0.5"),
        ("A -> 'a", "never closed"),
        ("A -> 'a' [1.5]", "not a probability"),
        ("A -> 'a' [nan]", "not a probability"),
        ("A -> 'a' [.5] 'b' [.5]", "two probabilities"),
        ("A 'a'", "no arrow"),
        ("A B -> 'a'", "left side"),
        ("A -> 'a' B -> 'b'", "second arrow"),
        ("NP[NUM=?n] -> N[NUM=?n]", "Feature grammars"),
        ("%begin S", "not a directive"),
    ] {
        refuses(&format!("S -> A [1]\n{line}"), &["grammar, line 2", cause]);
    }
    refuses("# nothing\n", &["no rules"]);
}

#[test]
fn a_saved_grammar_remembers_how_its_text_is_split() {
    let desk = Desk::new().with("g", "S -> 'a' S 'b' | 'c'");
    desk.run("parse g --tokens chars --save saved").ok();
    assert_eq!(desk.json("parse --model saved --sentence aacbb")["sentences"][0]["parses"], "1");
}

/// Each rule and label by name, so that the numbering of symbols does not matter.
fn described(grammar: &Grammar) -> Vec<String> {
    let phrase = |phrase: u32| format!("{:?}", (grammar.name(phrase), grammar.label(phrase)));
    let symbol = |symbol: &Symbol| match *symbol {
        Symbol::Phrase(index) => phrase(index),
        Symbol::Word(word) => grammar.words.words()[word as usize].clone(),
    };
    let rule = |rule: &Rule| {
        format!(
            "{} {:?} {}",
            phrase(rule.left),
            rule.right.iter().map(symbol).collect::<Vec<_>>(),
            rule.probability
        )
    };
    grammar.rules.iter().map(rule).chain([phrase(grammar.start)]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3_000, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_saved_grammar_reads_back_whatever_its_symbols(
        names in prop::array::uniform5(r##"([-'"\\|\[\]#%>→ε‘’“(aS$]|->){1,3}"##),
        share in 0.0..1.0f64,
    ) {
        let mut grammar = Grammar::default();
        let [first, second, label, word, other] = names.map(|name| composed(&name).into_owned());
        let [first, second] = [first, second].map(|name| grammar.phrases.add(&name));
        let [word, other] = [word, other].map(|name| Symbol::Word(grammar.words.add(&name)));
        prop_assume!(first != second);
        let rule = |left, right: &[Symbol], probability| Rule { left, right: right.into(), probability, written: None };
        grammar.rules = vec![
            rule(first, &[word, Symbol::Phrase(second), Symbol::Phrase(first)], share),
            rule(first, &[], 1.0 - share),
            rule(second, &[other], 1.0),
        ];
        grammar.labels.extend([(first, None), (second, Some(label))]);
        grammar.start = second;
        let text = grammar_text(&grammar, Tokens::Whitespace, false);
        prop_assert!(!is_treebank(&text));
        let read = read_grammar(&Text::new("g", &text)).map(|file| described(&file.grammar));
        prop_assert_eq!(read, Ok(described(&grammar)), "{}", text);
    }

    #[test]
    fn no_text_makes_a_reader_panic(text in r##"(S -> |A->|\(S |\( |\)|'a'|[SA]|\[\.5\]|%escapes\n|[-'"\\|\[\]#%→ε‘ \n]){0,14}"##) {
        let text = Text::new("g", text);
        let faults = [read_treebank(&text).err(), read_grammar(&text).and_then(|file| Parser::new(file.grammar)).err()];
        for fault in faults.into_iter().flatten() {
            prop_assert_eq!(fault.file.as_deref(), Some("g"), "{}", fault);
        }
    }
}
