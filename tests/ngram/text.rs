//! Corpora as people save them, and the ways to split them.

use crate::support::{Desk, assert_near};
use crate::{EVERYDAY, number};
use serde_json::json;

#[test]
fn an_untidy_corpus_gives_the_clean_ones_model() {
    let saved = |corpus: &str, tokens: &str| {
        Desk::new().with("train", corpus).run(&format!("ngram train --tokens {tokens} --save -")).ok()
    };
    let untidy = [
        "\u{feff}le café est\r\nle thé est chaud",
        "\n  le  cafe\u{301}\test \n\u{c}\n\nle the\u{301}\u{a0}est chaud\n\n",
        "<s> le café est </s>\n<s>le thé est chaud</s>\n",
    ];
    for tokens in ["words", "whitespace", "subwords", "chars"] {
        let clean = saved("le café est\nle thé est chaud\n", tokens);
        untidy.iter().for_each(|corpus| assert_eq!(saved(corpus, tokens), clean, "{corpus:?}"));
    }
}

#[test]
fn rare_words_and_a_corpuss_own_unk_are_the_unknown_word() {
    let desk = Desk::new().with("rare", "a b\na c\n").with("marked", "a <unk>\na <unk>\n");
    assert_eq!(desk.run("ngram rare --min-count 2 --save -").ok(), desk.run("ngram marked --save -").ok());
    let result = desk.json("ngram rare --min-count 2 --smoothing mle --sentence 'a b'");
    assert_eq!(
        (&result["unknown"], &result["vocabulary"], &result["perplexity"]),
        (&json!(1), &json!(3), &json!(1.0))
    );
}

#[test]
fn subwords_and_characters_spell_new_words_and_share_one_count_of_characters() {
    let desk = Desk::new().with("train", EVERYDAY).with("test", "The  bakers sing.\n");
    for (tokens, unknown) in [("words", 2), ("subwords", 0), ("chars", 0)] {
        let result = desk.json(&format!("ngram train --test test --tokens {tokens}"));
        assert_eq!(result["unknown"], unknown);
        let bits = number(&result["perplexity"]).log2() * number(&result["tokens"]);
        assert_near(bits / number(&result["bits_per_character"]), 17.0, 1e-9);
    }
}

#[test]
fn generated_subwords_and_characters_are_joined_into_text() {
    let desk = Desk::new().with("train", "Hello, wide world\n");
    for tokens in ["subwords", "chars"] {
        let result =
            desk.json(&format!("ngram train --tokens {tokens} --smoothing mle --order 6 --generate 1"));
        assert_eq!(result["generated"], json!(["Hello, wide world"]));
    }
}

#[test]
fn each_line_that_is_not_blank_gets_one_record() {
    let desk = Desk::new().with("train", "a b\n");
    let printed = desk.piped("a b\n\n* * *\nb\n", "ngram train --test - --format jsonl").ok();
    let records = printed.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    assert_eq!(records.map(|record| number(&record["tokens"])).collect::<Vec<_>>(), [3.0, 1.0, 2.0]);
}

#[test]
fn a_corpus_without_words_is_refused() {
    let desk = Desk::new().with("empty", "\n \n").with("marks", "?!\n");
    desk.run("ngram empty").fails(1, &["empty", "no text"]);
    desk.run("ngram marks").fails(1, &["marks", "no words"]);
}
