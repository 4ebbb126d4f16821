//! `trellis span --extract`, alone and paired.

use crate::support::{Desk, assert_near};
use serde_json::{Value, json};

/// The first token is skipped, and the first span is all but sure to take the rest.
const ALL_BUT_THE_FIRST: &str = "--skip 1 --lambda 1000";

fn records(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn extracted(corpus: impl AsRef<[u8]>, flags: &str) -> String {
    Desk::new().with("corpus", corpus).run(&format!("span --extract corpus {flags}")).ok()
}

/// Enough lines for many batches.
fn long_corpus() -> String {
    (0..40_000).map(|line| format!("w{line} ").repeat(line % 13) + "\n").collect()
}

#[test]
fn every_line_has_a_record_in_every_format() {
    let corpus = "a b c\n\n  \nd \"e\"";
    let output = |format| extracted(corpus, &format!("{ALL_BUT_THE_FIRST} --format {format}"));
    let (first, empty) =
        (json!({"tokens": ["a", "b", "c"], "spans": [[1, 3]]}), json!({"tokens": [], "spans": []}));
    let lines = [first, empty.clone(), empty, json!({"tokens": ["d", "\"e\""], "spans": [[1, 2]]})];
    assert_eq!(records(&output("jsonl")), lines);
    assert_eq!(serde_json::from_str::<Value>(&output("json")).unwrap()["lines"], json!(lines));
    assert_eq!(output("text"), "a [[b c]]\n\n  \nd [[\"e\"]]\n");
    let table = output("csv");
    let rows: Vec<_> =
        csv::Reader::from_reader(table.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 4);
    assert_eq!(rows[3], vec!["4", "2", "[[1,2]]", "d [[\"e\"]]"]);
}

#[test]
fn text_passes_through_as_it_came() {
    let corpus = "  Cafe\u{301}\tau  LAIT \r\n\r\n=1+1 \u{1b}[31m a\u{a0}b \\ c\n".repeat(50);
    let marked = extracted(&corpus, "--skip 2 --lambda 1 --open '<t>' --close '</t>'");
    assert!(marked.matches("<t>").count() > 50);
    assert_eq!(marked.replace("<t>", "").replace("</t>", ""), corpus);
    for (record, line) in records(&extracted(&corpus, "--format jsonl")).iter().zip(corpus.lines()) {
        assert_eq!(record["tokens"], json!(line.split_whitespace().collect::<Vec<_>>()));
    }
    assert!(extracted(&corpus, "--format csv").contains("\"'=1+1"));
}

#[test]
fn words_are_split_wherever_they_stand_in_a_line() {
    let lines: Vec<_> =
        (0..200).map(|size| format!("{}{} b,c", "a".repeat(size), " ".repeat(size % 67))).collect();
    let spaces = ('\u{80}'..='\u{ffff}').filter(|mark| mark.is_whitespace()).map(|mark| format!("é{mark}ü"));
    let lines: Vec<_> =
        lines.into_iter().chain(spaces).chain((0..200).map(|size| "a".repeat(size))).collect();
    let found = records(&extracted(lines.join("\n"), "--format jsonl"));
    let tokens = lines.iter().map(|line| json!(line.split_whitespace().collect::<Vec<_>>()));
    assert!(found.iter().map(|record| record["tokens"].clone()).eq(tokens));
}

#[test]
fn chinese_is_split_into_characters() {
    assert_eq!(
        extracted("我爱 北京。\n", &format!("{ALL_BUT_THE_FIRST} --tokens chars")),
        "我[[爱 北京。]]\n"
    );
    let unsplit = Desk::new().piped("我爱北京。\n", "span --extract -");
    assert!(unsplit.err.contains("--tokens chars"), "{}", unsplit.err);
}

#[test]
fn other_ways_of_saving_give_the_same_spans() {
    let corpus = "où est la gare du nord\n\nje ne sais pas où elle est\n";
    let utf16: Vec<u8> = format!("\u{feff}{corpus}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [corpus.replace('\n', "\r\n"), corpus.replace('\n', "\r"), format!("\u{feff}{}", corpus.trim_end())];
    for saved in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(extracted(saved, "--skip 2 --format jsonl"), extracted(corpus, "--skip 2 --format jsonl"));
    }
}

#[test]
fn spans_depend_on_the_seed_and_not_on_threads_or_the_pipe() {
    let corpus = long_corpus();
    let output = extracted(&corpus, "--threads 1");
    assert_eq!(output.replace("[[", "").replace("]]", ""), corpus);
    assert_eq!(output, extracted(&corpus, "--threads 3"));
    assert_eq!(output, Desk::new().piped(corpus.clone(), "span --extract -").ok());
    assert_ne!(output, extracted(&corpus, "--seed 1"));
}

#[test]
fn a_target_is_met_and_the_rates_count_the_records() {
    let desk = Desk::new();
    let ran =
        desk.piped(long_corpus(), "span --extract - --target 0.3 --skip 4 --format jsonl --rates rates.csv");
    assert!(ran.err.contains("expected 0.3000"), "{}", ran.err);
    let (mut taken, mut tokens) = ([0.0; 12], 0.0);
    for record in records(&ran.ok()) {
        tokens += record["tokens"].as_array().unwrap().len() as f64;
        for [start, end] in serde_json::from_value::<Vec<[usize; 2]>>(record["spans"].clone()).unwrap() {
            taken[start..end].iter_mut().for_each(|count| *count += 1.0);
        }
    }
    assert_near(taken.iter().sum::<f64>() / tokens, 0.3, 0.005);
    let rates = desk.read("rates.csv");
    let rows: Vec<Vec<f64>> =
        rates.lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    assert_eq!(rows.iter().map(|row| row[2]).collect::<Vec<_>>(), taken);
    rows.iter().for_each(|row| assert_near(row[3], row[6], 2.0 / row[1].sqrt()));
}

#[test]
fn an_empty_corpus_has_no_records_and_no_nan() {
    let ran = Desk::new().with("corpus", "").run("span --extract corpus --format jsonl");
    assert_eq!((ran.status, ran.out.as_str()), (0, ""));
    assert!(ran.err.contains("no tokens"), "{}", ran.err);
}

#[test]
fn marks_that_the_text_holds_are_noted_and_line_breaks_in_them_refused() {
    let desk = Desk::new().with("corpus", "see [[this]] page\n");
    assert!(desk.run("span --extract corpus").err.contains("1 line held a mark"));
    desk.run("span --extract corpus --open 'a\nb'").fails(2, &["line break"]);
}

#[test]
fn a_fault_in_the_corpus_names_its_line_and_leaves_the_output_whole() {
    let faulty = [long_corpus().as_bytes(), b"caf\xe9 noir\n"].concat();
    let desk =
        Desk::new().with("corpus", faulty).with("out.txt", "earlier").with("long", "a ".repeat(9 << 20));
    desk.run("span --extract corpus --output out.txt").fails(1, &["corpus, line 40001", "--encoding"]);
    assert_eq!(desk.read("out.txt"), "earlier");
    desk.run("span --extract long").fails(1, &["long, line 1", "bytes in one line"]);
    desk.run("span --extract corpus --rates corpus").fails(2, &["one of the inputs"]);
}

const PAIRED: &str = "span --extract en --pair de --alignments links --skip 1 --lambda 1000";

fn parallel(links: &str) -> Desk {
    let desk = Desk::new()
        .with("en", "the red house\n\nhe has left\n")
        .with("de", "das rote Haus\n\ngegangen er ist\n");
    desk.with("links", links)
}

#[test]
fn a_span_gets_its_translation_or_is_counted_as_dropped() {
    let desk = parallel("0-0 1-1 2-2\n\n0-1 1-2 2-0\n");
    let ran = desk.run(&format!("{PAIRED} --format jsonl"));
    assert!(ran.err.contains("Dropped 1 of the spans"), "{}", ran.err);
    let lines = records(&ran.ok());
    let constraint =
        json!({"source": "red house", "target": "rote Haus", "span": [1, 3], "target_span": [1, 3]});
    assert_eq!(lines[0]["constraints"], json!([constraint]));
    assert_eq!((&lines[2]["constraints"], &lines[2]["dropped"]), (&json!([]), &json!(1)));
    assert_eq!(desk.run(PAIRED).ok(), "the [[red house => rote Haus]]\n\nhe has left\n");
    assert!(
        desk.run(&format!("{PAIRED} --format csv"))
            .ok()
            .ends_with("3,3,\"[[1,3]]\",\"[null]\",1,\"he has left\"\n")
    );
}

#[test]
fn fast_aligns_own_input_is_read_as_it_splits_it() {
    let desk = Desk::new()
        .with("both", "10\u{a0}000 red cars ||| 10000 rote Autos\n")
        .with("links", "0-0 1-1 2-2\n");
    let marked = desk.run(&format!("span --extract both --alignments links {ALL_BUT_THE_FIRST}")).ok();
    assert_eq!(marked, "10\u{a0}000 [[red cars => rote Autos]]\n");
}

#[test]
fn faults_in_a_parallel_corpus_name_the_file_and_line() {
    parallel("0-0\n\n").run(PAIRED).fails(1, &["en, line 3", "links ends after line 2"]);
    parallel("0-0\n\n\n0-0\n").run(PAIRED).fails(1, &["links, line 4", "en ends after line 3"]);
    parallel("\n\n\n").with("de", "a\n").run(PAIRED).fails(1, &["line 2", "de ends after line 1"]);
    parallel("0-0\n\n3-0\n").run(PAIRED).fails(1, &["links, line 3", "3-0", "source sentence has 3 tokens"]);
    parallel("0-3\n\n\n").run(PAIRED).fails(1, &["links, line 1", "target sentence"]);
    parallel("0-0 1:1\n\n\n").run(PAIRED).fails(1, &["links, line 1", "\"1:1\" is not a link"]);
}

#[test]
fn half_of_a_parallel_corpus_is_a_usage_error() {
    parallel("\n\n\n").run("span --extract en --pair de").fails(2, &["--alignments"]);
    parallel("\n\n\n").run("span --extract en --alignments links").fails(2, &["--pair"]);
    parallel("\n\n\n").run("span --pair de --alignments links").fails(2, &["--extract"]);
}

#[test]
fn long_parallel_files_stay_in_step() {
    let corpus = long_corpus();
    let links = corpus.lines().map(|line| {
        (0..line.split_whitespace().count()).map(|i| format!("{i}-{i} ")).collect::<String>() + "\n"
    });
    let desk = Desk::new()
        .with("links", links.collect::<String>())
        .with("de", corpus.replace('w', "wort"))
        .with("en", &corpus);
    let lines = records(&desk.run(&format!("{PAIRED} --format jsonl")).ok());
    assert_eq!(lines.len(), 40_000);
    for line in lines.iter().filter(|line| line["tokens"][1].is_string()) {
        let constraint = &line["constraints"][0];
        assert_eq!(constraint["target"], constraint["source"].as_str().unwrap().replace('w', "wort"));
    }
}

#[test]
fn saving_from_the_tab_writes_what_extract_prints() {
    let desk = parallel("0-0 1-1 2-2\n\n0-1 1-2 2-0\n");
    desk.run(&format!("{} --save terms.jsonl", PAIRED.replace("--extract ", ""))).ok();
    assert_eq!(desk.read("terms.jsonl"), desk.run(&format!("{PAIRED} --format jsonl")).ok());
}
