//! ARPA files from other programs, and broken ones.

use crate::support::{Desk, assert_near};
use crate::{EVERYDAY, column, number};
use rand::{RngExt, SeedableRng};
use trellis::formats::ngram::arpa;
use trellis::models::ngram::{Model, START};

/// As after pruning, the trigram's suffix `b a` is not listed.
const MODEL: &str = "\\data\\\nngram 1=5\nngram 2=3\nngram 3=1\n\n\\1-grams:\n\
    -0.7\t</s>\n-99\t<s>\t-0.3\n-2\t<unk>\n-0.4\ta\t-0.2\n-0.6\tb\t-0.1\n\n\\2-grams:\n\
    -0.25\t<s> a\t-0.05\n-0.5\ta b\t0.02\n-0.35\tb </s>\n\n\\3-grams:\n-0.15\ta b a\n\n\\end\\\n";
const TEST: &str = "a b a\nb z\n";
/// Worked by hand from the back-off rule.
const SCORES: [f64; 2] = [-0.25 + (-0.05 - 0.5) - 0.15 + (-0.2 - 0.7), (-0.3 - 0.6) + (-0.1 - 2.0) - 0.7];

fn desk(model: impl AsRef<[u8]>) -> Desk {
    Desk::new().with("lm", model).with("test", TEST)
}

#[test]
fn every_dialect_gives_the_same_scores() {
    let dialects = [
        MODEL.into(),
        MODEL.replace('\t', " "),
        MODEL.replace('\t', "  \t ").replace('\n', " \n "),
        MODEL.replace("ngram ", "ngram  ").replace('=', "=      "),
        format!(
            "\nMade by some toolkit.\nBeginning of data mark: \\data\\\nngram 1=nr\n\\1-grams:\n{MODEL}Thanks.\n"
        ),
        MODEL.replace("\n\n", "\n"),
        MODEL.replace('\n', "\n\n"),
        format!("\u{feff}{}", MODEL.replace('\n', "\r\n")),
        MODEL.replace("<unk>", "<UNK>").replace("-99", "-inf").replace("-0.25", "-2.5e-01"),
        MODEL.replace("\t</s>\n", "\t</s>\t0\n").replace("a b a", "a b a\t0.0000").trim_end().into(),
        MODEL.replace("3=1\n", "3=1\nngram 4=0\n"),
    ];
    for dialect in dialects {
        let result = desk(&dialect).json("ngram --model lm --test test");
        let found = column(&result["sentences"], "log10_probability");
        assert!(
            (0..2).all(|index| (found[index] - SCORES[index]).abs() < 1e-12),
            "{found:?} from {dialect:?}"
        );
    }
}

#[test]
fn a_setting_is_read_whatever_spaces_it_has() {
    let desk = desk(format!("#  trellis\u{a0}tokens\twords\n{MODEL}"));
    assert_eq!(desk.json("ngram --model lm --sentence 'A b.'")["unknown"], 0);
}

#[test]
fn a_model_without_unk_is_read_and_says_what_unknown_words_get() {
    let result =
        desk(MODEL.replace("-2\t<unk>\n", "").replace("1=5", "1=4")).json("ngram --model lm --test test");
    assert_near(column(&result["sentences"], "log10_probability")[1], SCORES[1] - 98.0, 1e-12);
    assert_near(number(&result["perplexity_known"]), 10f64.powf(-(SCORES[0] + SCORES[1] + 2.1) / 6.0), 1e-12);
    assert!(result["notes"].to_string().contains("no <unk>"));
}

#[test]
fn a_model_from_elsewhere_splits_at_white_space_unless_told() {
    let desk = desk(MODEL.replace("\ta", "\te\u{301}").replace(" a", " e\u{301}"));
    assert_eq!(desk.json("ngram --model lm --sentence 'é B.'")["unknown"], 1);
    assert_eq!(desk.json("ngram --model lm --sentence 'é B.' --tokens words")["unknown"], 0);
}

#[test]
fn an_inconsistent_file_is_named_with_its_line() {
    let faults = [
        ("2=3", "2=4", "line 18", "line 3 declares 4"),
        ("2=3", "2=2", "line 18", "has 3 2-grams"),
        ("2=3", "2=1999999999", "line 18", "declares 1999999999"),
        ("2=3", "2=99999999999", "line 3", "limit"),
        ("2=3", "4=3", "line 3", "number of 2-grams"),
        ("\\2-grams:", "\\3-grams:", "line 13", "\\2-grams:"),
        ("\tb </s>", "\tc </s>", "line 16", "\"c\" is not among"),
        ("-0.35\tb </s>", "\n-0.35\ta b", "line 17", "\"a b\" is listed twice"),
        ("\t<unk>", "\ta", "line 10", "\"a\" is listed twice"),
        ("a b a", "a b", "line 19", "too few"),
        ("a b a", "a b a 0 0", "line 19", "too many"),
        ("-0.5\t", "0.5\t", "line 15", "\"0.5\" is not the log10"),
        ("-0.5\t", "nan\t", "line 15", "\"nan\""),
        ("-0.5\t", "-0,5\t", "line 15", "\"-0,5\""),
        ("\t0.02", "\tinf", "line 15", "back-off"),
        ("</s>", "end", "line 6", "lack </s>"),
        ("\\data\\", "iARPA\n\\data\\", "line 1", "compile-lm"),
        ("\\data\\", "# trellis tokens syllables\n\\data\\", "line 1", "syllables"),
    ];
    for (right, wrong, line, cause) in faults {
        desk(MODEL.replace(right, wrong))
            .run("ngram --model lm --test test")
            .fails(1, &[&format!("lm, {line}:"), cause]);
    }
}

#[test]
fn a_file_cut_anywhere_is_refused_at_its_last_line() {
    for len in 1..MODEL.trim_end().len() {
        let error = arpa::read(&mut &MODEL.as_bytes()[..len], &|_| Ok(())).err().unwrap();
        assert_eq!(error.line, Some(MODEL[..len].lines().count()), "{error}");
        assert!(len < 6 || error.cause.contains("truncated"), "{error}");
    }
}

#[test]
fn a_large_file_is_streamed_to_the_same_result_and_the_right_line() {
    let corpus: String = (0..30).map(|copy| EVERYDAY.replace(' ', &format!("{copy} "))).collect();
    let desk = Desk::new().with("train", corpus);
    let trained = desk.json("ngram train --order 5 --test train --save lm");
    let file = desk.read("lm");
    assert!(file.len() > 5 << 20);
    assert_near(
        number(&desk.json("ngram --model lm --test train")["perplexity"]),
        number(&trained["perplexity"]),
        1e-7,
    );
    let mut lines: Vec<&str> = file.lines().collect();
    let late = lines.len() - 9_000;
    for (wrong, cause) in [("-1\tno such words at all", "not among"), (lines[late - 20_000], "twice")] {
        lines[late] = wrong;
        std::fs::write(desk.path().join("bad"), lines.join("\n")).unwrap();
        desk.run("ngram --model bad").fails(1, &[&format!("line {}:", late + 1), cause]);
    }
}

#[test]
fn damaged_bytes_give_an_error_or_a_model_that_works() {
    let (mut random, mut read) = (rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0), 0);
    for _ in 0..5_000 {
        let mut bytes = MODEL.as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let (at, byte) =
                (random.random_range(0..bytes.len()), b"\n\t \\-=.09abe<\xff\0"[random.random_range(0..15)]);
            bytes.splice(at..at + random.random_range(0..2), random.random::<bool>().then_some(byte));
        }
        if let Ok(arpa) = arpa::read(&mut &bytes[..], &|_| Ok(())) {
            let model: &dyn Model = &arpa.model;
            assert!(model.distribution(&[START, 3]).iter().all(|probability| probability.is_finite()));
            read += 1;
        }
    }
    assert!(read > 100);
}

#[test]
fn what_arpa_cannot_hold_is_refused_and_the_earlier_file_stays() {
    let desk = desk("earlier");
    for (flags, why) in [
        ("mle", "probability 0"),
        ("stupid-backoff", "scores"),
        ("interpolation --lambdas '0 .2 .3 .5'", "λ₀"),
    ] {
        desk.run(&format!("ngram test --save lm --smoothing {flags}")).fails(2, &["ARPA cannot hold", why]);
        assert_eq!(desk.read("lm"), "earlier");
    }
}

#[test]
fn a_saved_model_remembers_how_its_text_was_split() {
    let desk = Desk::new().with("train", EVERYDAY).with("test", "The Bakers are singing!\n");
    for tokens in ["words", "whitespace", "subwords", "chars"] {
        let trained = desk.json(&format!("ngram train --tokens {tokens} --test test --save lm.gz"));
        let loaded = desk.json("ngram --model lm.gz --test test");
        assert!(["tokens", "unknown", "counts"].iter().all(|key| trained[key] == loaded[key]), "{tokens}");
        assert_near(number(&loaded["perplexity"]) / number(&trained["perplexity"]), 1.0, 1e-7);
    }
    desk.run("ngram --model lm.gz --tokens words").fails(2, &["tokens are chars"]);
}

#[test]
fn a_model_and_a_corpus_are_not_mistaken_for_each_other() {
    desk(MODEL).run("ngram lm").fails(1, &["ARPA model", "--model"]);
    desk(MODEL).run("ngram --model test").fails(1, &["no \\data\\"]);
}
