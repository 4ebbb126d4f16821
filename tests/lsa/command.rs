//! `trellis lsa` on the published cases, and on what it must refuse.

use crate::support::{Desk, assert_near};
use crate::{DEERWESTER, assert_all_near, assert_note, found, numbers, results};

fn deerwester(flags: &str) -> serde_json::Value {
    Desk::new().with("d.txt", DEERWESTER).json(&format!("lsa d.txt {flags}"))
}

fn on(documents: &str, flags: &str) -> serde_json::Value {
    Desk::new().with("d.txt", documents).json(&format!("lsa d.txt {flags}"))
}

fn scores_by_line(report: &serde_json::Value) -> Vec<f64> {
    let mut results = results(report);
    results.sort_by(|a, b| a.0.cmp(&b.0));
    results.into_iter().map(|(_, score)| score).collect()
}

#[test]
fn deerwesters_singular_values_are_the_published_ones() {
    let report = deerwester("--weighting count --rank 9");
    let wanted = [3.340884, 2.541701, 2.353944, 1.644532, 1.504832, 1.306382, 0.845903, 0.560134, 0.363677];
    assert_all_near(&numbers(&report["singular_values"]), &wanted, 1e-6);
    assert_eq!((report["terms"].as_u64(), report["documents"].as_u64()), (Some(12), Some(9)));
}

#[test]
fn deerwesters_query_scores_as_published_at_the_default_rank() {
    let report = deerwester("--weighting count --query 'Human computer'");
    let wanted =
        [0.998093, 0.937486, 0.998445, 0.986589, 0.907559, -0.124168, -0.106393, -0.098795, 0.050042];
    assert_all_near(&scores_by_line(&report), &wanted, 1e-6);
    assert_eq!(found(&report), ["3", "1", "4", "2", "5", "9", "8", "7", "6"]);
}

/// The figures are from scikit-learn's `TfidfVectorizer` and NumPy's dense SVD.
#[test]
fn tf_idf_is_scikit_learns() {
    let report = deerwester("--weighting tf-idf --rank 3");
    assert_all_near(&numbers(&report["singular_values"]), &[1.616931, 1.500517, 1.161482], 1e-6);
}

/// The figures are from the textbook's formula, in NumPy.
#[test]
fn log_entropy_is_the_default_and_weighs_the_query_too() {
    let report = deerwester("--rank 3 --query 'system system trees'");
    assert_all_near(&numbers(&report["singular_values"]), &[1.593605, 1.478661, 1.194770], 1e-6);
    assert_all_near(&scores_by_line(&report)[..3], &[0.779395, 0.280299, 0.763389], 1e-6);
}

#[test]
fn words_that_never_meet_are_close_at_a_low_rank_only() {
    let cosine = |rank| {
        deerwester(&format!("--weighting count --rank {rank} --term human --versus user"))["pair"].clone()
    };
    assert_near(cosine(2)["cosine"].as_f64().unwrap(), 0.887846, 1e-6);
    assert_eq!(cosine(2)["full_rank_cosine"], 0.0);
    assert_eq!(cosine(9)["cosine"], 0.0);
}

#[test]
fn a_rank_past_the_matrixs_own_is_cut_with_a_note() {
    let report = on("a b\na b\nc d\n", "--weighting count --rank 5");
    assert_all_near(&numbers(&report["singular_values"]), &[2.0, std::f64::consts::SQRT_2], 1e-9);
    assert_note(&report, "rank is 2");
}

#[test]
fn a_rank_that_cuts_through_a_repeated_value_gets_a_note() {
    assert_note(&on("a b\nc d\ne f\n", "--rank 2"), "2 and 3 are equal");
}

#[test]
fn each_chinese_character_is_a_term() {
    let report = on("我爱猫\n我爱狗\n", "--weighting count --query 我爱猫");
    assert_eq!(report["terms"], 4);
    assert_all_near(&scores_by_line(&report), &[1.0, 2.0 / 3.0], 1e-9);
}

#[test]
fn letter_case_and_the_spelling_of_an_accent_do_not_matter() {
    let report = on("Café noir\ncafe\u{301} CRÈME\nЧай\n", "--weighting count --rank 3 --query ЧАЙ");
    assert_eq!(report["terms"], 4);
    assert_eq!(found(&report)[0], "3");
}

#[test]
fn a_query_with_no_known_word_says_so_and_finds_nothing() {
    let report = deerwester("--query 'zebra'");
    assert!(found(&report).is_empty());
    assert_note(&report, "no known word: \"zebra\" is in no document");
    assert_note(&deerwester("--query 'zebra trees'"), "in part: \"zebra\"");
    assert_note(&deerwester("--query eps --min-count 3"), "\"eps\" was cut off");
}

#[test]
fn a_query_outside_the_space_is_not_ranked_by_rounding_error() {
    let report = on("a b\na b\nc d\n", "--weighting count --rank 1 --query c");
    assert!(found(&report).is_empty());
    assert_note(&report, "Raise the rank");
}

#[test]
fn the_cut_offs_keep_a_word_that_is_exactly_at_them() {
    assert_eq!(deerwester("--max-share 1/3")["terms"], 12);
    assert_eq!(deerwester("--max-share 0.33")["terms"], 8);
    assert_eq!(deerwester("--min-count 4")["terms"], 1);
    let desk = Desk::new().with("d.txt", DEERWESTER).with("stop.txt", "Human, trees\nzebra\n");
    assert_eq!(desk.json("lsa d.txt --stop-words stop.txt")["terms"], 10);
    desk.run("lsa d.txt --min-count 5").fails(1, &["leave no term", "--min-count"]);
}

#[test]
fn degenerate_collections_give_numbers_or_a_reason() {
    assert_all_near(&numbers(&on("one lonely line", "")["singular_values"]), &[1.0], 1e-12);
    assert_eq!(scores_by_line(&on("the cat\nthe\nthe dog\n", "--query cat")), [1.0, 0.0, 0.0]);
    assert_note(&on("the cat\nthe dog\n", "--query the"), "weigh nothing");
    let desk = Desk::new().with("same", "a b\na b\n").with("empty", "\n \n").with("marks", "?!\n");
    desk.run("lsa same").fails(1, &["--weighting tf-idf"]);
    desk.run("lsa empty").fails(1, &["empty", "no document"]);
    desk.run("lsa marks").fails(1, &["marks", "no word"]);
}

#[test]
fn half_of_the_inputs_is_a_usage_error() {
    let desk = Desk::new().with("d.txt", DEERWESTER).with("q.txt", "trees\n");
    desk.run("lsa --query trees").fails(2, &["no documents"]);
    desk.run("lsa d.txt --query a --queries q.txt").fails(2, &["--queries"]);
    desk.run("lsa d.txt --term-vectors -").fails(2, &["Name a file"]);
    desk.run("lsa d.txt --rank 3000").fails(2, &["2048"]);
    desk.run("lsa d.txt --term zebra").fails(1, &["zebra"]);
    desk.run("lsa d.txt --document 10").fails(1, &["not a document"]);
    assert_eq!(found(&desk.piped("cat\ndog\n", "lsa --query dog --format json").json())[0], "2");
}

#[test]
fn queries_keep_their_lines_in_every_format() {
    let desk = Desk::new().with("d.txt", DEERWESTER).with("q.txt", "human computer\n\nminors\n");
    let run = |format| {
        desk.run(&format!("lsa d.txt --weighting count --queries q.txt --top 1 --format {format}")).ok()
    };
    let records: Vec<serde_json::Value> =
        run("jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let firsts: Vec<_> = records.iter().map(|record| record["results"][0]["document"].as_u64()).collect();
    assert_eq!(firsts, [Some(3), None, Some(8)]);
    let rows: Vec<_> = run("csv").lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned()).collect();
    assert_eq!(rows, ["query,place,document", "1,1,3", "3,1,8"]);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let line = |line: usize| {
        (1..9).map(|word| format!("w{} ", line * word * word % (211 * word))).collect::<String>() + "\n"
    };
    let desk = Desk::new().with("d.txt", (0..2500).map(line).collect::<String>());
    let run = |threads| {
        desk.run(&format!("lsa d.txt --rank 6 --query w7 --top 0 --format json --threads {threads}")).ok()
    };
    assert_eq!(run(1), run(3));
}
