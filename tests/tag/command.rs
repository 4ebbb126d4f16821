use crate::support::{Desk, assert_near};
use crate::{TEST, TINY, TRAIN, first, row};

fn desk() -> Desk {
    Desk::new().with("tiny", TINY).with("train", TRAIN).with("test", TEST)
}

#[test]
fn an_unknown_word_between_known_ones_gets_the_tag_that_fits() {
    for flags in ["", "--textbook"] {
        let result = desk().json(&format!("tag tiny --sentence 'the fox runs' {flags}"));
        assert_eq!([first(&result, "words"), first(&result, "tags")], ["the fox runs", "D N V"]);
    }
}

#[test]
fn accuracy_counts_tokens_and_unknown_tokens() {
    let result = desk().with("gold", "the/D fox/N runs/V\na/D hen/X sleeps/V\n").json("tag tiny --test gold");
    assert_eq!((&result["tokens"], &result["accuracy_unknown"]), (&6.into(), &0.5.into()));
    assert_near(result["accuracy"].as_f64().unwrap(), 5.0 / 6.0, 1e-15);
    assert!(result["notes"][0].as_str().unwrap().ends_with("count as errors: X."));
    assert!(desk().json("tag tiny --test tiny")["accuracy_unknown"].is_null());
}

#[test]
fn the_refinements_beat_the_textbook_model_which_is_all_four_off() {
    let score = |flags: &str| desk().json(&format!("tag train --test test {flags}"));
    assert_eq!(score("--textbook"), score("--order 1 --suffixes off --lower-case off --word-states off"));
    assert!(
        score("")["accuracy"].as_f64().unwrap() > score("--textbook")["accuracy"].as_f64().unwrap() + 0.05
    );
}

#[test]
fn without_a_test_file_the_score_is_on_sentences_that_were_not_learned_from() {
    let result = desk().with("ten", "a/X b/Y\n".repeat(9) + "c/Z d/Z\n").json("tag ten");
    assert_eq!((&result["tokens"], &result["accuracy"]), (&2.into(), &0.0.into()));
}

#[test]
fn a_saved_model_tags_as_it_did_and_remembers_its_settings() {
    let desk = desk();
    for (name, flags) in [
        ("m.json", ""),
        ("m.json.gz", "--order 1 --k 2"),
        ("m.toml", "--suffixes off"),
        ("hmm.json", "--textbook"),
    ] {
        let trained = desk.json(&format!("tag train --test test --save {name} {flags}"));
        assert_eq!(desk.json(&format!("tag --model {name} --test test")), trained, "{name}");
    }
    assert_eq!(
        desk.json("tag --model m.json --test test --textbook"),
        desk.json("tag train --test test --textbook")
    );
}

#[test]
fn text_is_tagged_from_a_file_or_a_pipe_line_for_line() {
    let (desk, text, tagged) = (
        desk().with("text", "a dog runs\n\nthe cat\n"),
        "a dog runs\n\nthe cat\n",
        "a/D dog/N runs/V\n\nthe/D cat/N\n",
    );
    desk.run("tag tiny --save m.json").ok();
    assert_eq!(desk.run("tag tiny --sentences text --write slash").ok(), tagged);
    assert_eq!(desk.run("tag text --model m.json --write slash").ok(), tagged);
    assert_eq!(desk.piped(text, "tag tiny --write slash").ok(), tagged);
    assert_eq!(desk.piped(text, "tag --model m.json --write slash").ok(), tagged);
    let records = "{\"words\":[\"a\",\"dog\",\"runs\"],\"tags\":[\"D\",\"N\",\"V\"]}\n{\"words\":[\"the\",\"cat\"],\"tags\":[\"D\",\"N\"]}\n";
    assert_eq!(desk.piped(text, "tag --model m.json --format jsonl").ok(), records);
    assert_eq!(desk.piped(text, "tag tiny --sentences - --format jsonl").ok(), records);
}

#[test]
fn conllu_is_written_afresh_or_with_only_its_tags_replaced() {
    let rows = row("1", "a", "D", "_") + &row("2", "dog", "N", "_");
    assert_eq!(
        desk().run("tag tiny --sentence 'a dog' --write conllu").ok(),
        format!("# sent_id = 1\n# text = a dog\n{rows}\n")
    );
    let file = |tags: [&str; 2]| {
        format!(
            "# note\n{}{}{}\n",
            row("1-2", "adog", "_", "_"),
            row("1", "a", tags[0], "DT"),
            row("2", "dog", tags[1], "NN")
        )
    };
    assert_eq!(
        desk().with("in", file(["_", "X"])).run("tag tiny --sentences in --write conllu").ok(),
        file(["D", "N"])
    );
}

#[test]
fn punctuation_and_clitics_are_split_on_request_and_hinted_at_otherwise() {
    let desk = desk().with("more", format!("{TRAIN}Dr./X do/X n't/X 's/X l'/X\n"));
    let result =
        desk.json("tag more --tokens punctuation --sentence \"(Dr. Li's dog doesn't run...), l'eau 3.5\"");
    assert_eq!(first(&result, "words"), "( Dr. Li 's dog does n't run ... ) , l' eau 3.5");
    let whole = desk.json("tag train --sentence 'We can fish.'");
    assert_eq!(first(&whole, "words"), "We can fish.");
    assert!(whole["notes"][0].as_str().unwrap().contains("--tokens punctuation"));
}

#[test]
fn an_impossible_sentence_gets_no_tags_and_the_next_is_still_tagged() {
    let result =
        desk().with("text", "the fox runs\na dog runs\n").json("tag tiny --textbook --k 0 --sentences text");
    assert_eq!(first(&result, "tags"), "null null null");
    assert_eq!(result["sentences"][1]["tags"], serde_json::json!(["D", "N", "V"]));
    assert!(result["notes"][0].as_str().unwrap().contains("probability 0 in 1 sentence"));
}

#[test]
fn the_output_is_the_same_at_any_thread_count() {
    let output = |threads| {
        desk().run(&format!("tag train --test test --save - --format json --threads {threads}")).ok()
            + &desk().run(&format!("tag train --test test --format json --threads {threads}")).ok()
    };
    assert_eq!(output(1), output(7));
}

#[test]
fn control_characters_in_words_are_spelled_out() {
    let out = desk().piped("a \u{1b}[2J runs\n", "tag tiny --write slash").ok();
    assert_eq!(out, "a/D \\u{1b}[2J/N runs/V\n");
}

#[test]
fn half_of_the_inputs_is_a_usage_error_and_a_bad_file_is_named() {
    let desk = desk()
        .with("bad", "the/D dog/N\na/D cat\n")
        .with("gmm", r#"{"kind": "gmm", "weights": [1], "means": [[0]], "covariances": [[[1]]]}"#);
    desk.run("tag --sentence 'a dog'").fails(2, &["no tagger"]);
    desk.run("tag --test test").fails(2, &["no tagger"]);
    desk.run("tag tiny --write slash --format json --sentence a").fails(2, &["--write"]);
    desk.run("tag tiny --test bad").fails(1, &["bad, line 2", "\"cat\""]);
    desk.run("tag --model gmm --sentence a").fails(1, &["gmm", "mixture"]);
    desk.piped(*b"a dog\nthe \0", "tag tiny --write slash").fails(1, &["line 2", "not UTF-8"]);
}

#[test]
fn the_saved_textbook_model_is_decoded_alike_by_viterbi() {
    let desk = desk();
    let ours = desk.json("tag train --textbook --sentence 'They can book a blick .' --save hmm.json");
    let theirs = desk.json("viterbi --model hmm.json --observations 'They can book a blick .'");
    assert_eq!(theirs["sequences"][0]["path"], ours["sentences"][0]["tags"]);
}
