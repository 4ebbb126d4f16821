//! Collections as people keep them, and the files that the command writes.

use crate::support::Desk;
use crate::{DEERWESTER, assert_all_near, assert_note, found, numbers, results};

const SEARCH: &str = "--weighting count --query 'human computer'";

fn rows(row: impl Fn(usize, &str) -> String) -> String {
    DEERWESTER.lines().zip(1..).map(|(text, number)| row(number, text) + "\n").collect()
}

/// Checks that a file holds Deerwester's documents, and returns the name of the third.
#[track_caller]
fn third_of(content: impl AsRef<[u8]>, flags: &str) -> String {
    let report = Desk::new().with("d", content).json(&format!("lsa d {SEARCH} {flags}"));
    assert_all_near(&numbers(&report["singular_values"]), &[3.340884, 2.541701], 1e-6);
    assert_eq!((report["terms"].as_u64(), report["documents"].as_u64()), (Some(12), Some(9)));
    found(&report).swap_remove(0)
}

#[test]
fn blank_lines_keep_the_numbering_and_change_no_score() {
    let spaced = DEERWESTER.replace('\n', "\r\n \r\n");
    assert_eq!(third_of(&spaced, ""), "5");
    let desk = Desk::new().with("spaced", spaced).with("clean", DEERWESTER);
    assert_eq!(desk.json("lsa spaced")["singular_values"], desk.json("lsa clean")["singular_values"]);
}

#[test]
fn the_text_column_of_a_table_is_found_by_itself() {
    let body = rows(|number, text| format!("{number},\"{}\",x", text.replace(' ', ", ")));
    assert_eq!(third_of(format!("id,text,tag\n{body}"), ""), "4");
    assert_eq!(third_of(format!("Our titles\n\nid,Text,tag\n{body}"), ""), "6");
    assert_eq!(third_of(format!("nr,titel,art\n{body}"), ""), "4");
    assert_eq!(third_of(format!("art;titel\n{}", rows(|_, text| format!("x;{text}"))), ""), "4");
    assert_eq!(third_of(format!("art, titel\n{}", rows(|_, text| format!("x, {text}"))), ""), "4");
    assert_eq!(third_of(rows(|number, text| format!("{number}\t{text}")), ""), "3");
    assert_eq!(third_of(rows(|number, text| format!("doc{number}\t{text}")), ""), "3");
}

#[test]
fn columns_are_chosen_joined_and_used_as_names() {
    let row = |number, text: &str| {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        format!("c{number},{first},\"{}\",some words that are no part of it", rest.replace(' ', "\n"))
    };
    let table = format!("key,head,tail,remark\n{}", rows(row));
    assert_eq!(third_of(&table, "--columns ' HEAD,3' --names key"), "c3");
    assert_eq!(third_of(&table, "--columns head,tail"), "9");
    Desk::new().with("d", table).run("lsa d --columns title").fails(1, &["title", "key, head, tail"]);
}

#[test]
fn a_table_may_have_one_column() {
    assert_eq!(third_of(format!("text\n{DEERWESTER}"), ""), "4");
    let quoted = rows(|_, text| format!("\"{}\"", text.replacen(' ', ",\n\"\"", 1)));
    assert_eq!(third_of(format!("title\n{quoted}"), "--columns title"), "6");
}

#[test]
fn prose_with_commas_or_tabs_is_not_taken_for_a_table() {
    assert_eq!(third_of(rows(|_, text| format!("{text} ").replacen(' ', ", ", 1)), ""), "3");
    assert_eq!(third_of(DEERWESTER.replace(' ', "\t"), ""), "3");
    assert_eq!(third_of(DEERWESTER.replace(' ', ","), ""), "3");
    let doubtful = Desk::new().with("d", "well, a cat\nno, a dog\nyes, a hen\nso, a fox\n");
    assert_note(&doubtful.json("lsa d"), "pass --columns");
    let desk = Desk::new().with("d", "id,text\n1,big cat\n2,small dog\n");
    assert_note(&desk.json("lsa d"), "as a table");
    assert_eq!(desk.json("lsa d --lines")["documents"], 3);
}

#[test]
fn a_row_with_a_stray_separator_is_an_error_that_names_its_line() {
    let table = "id,text\n1,big cat\n2,small dog, and more\n3,old hen\n4,red fox\n5,wet fish\n";
    Desk::new().with("d.csv", table).run("lsa d.csv").fails(1, &["d.csv, line 3", "quotes"]);
}

#[test]
fn a_folders_text_files_are_named_by_their_paths() {
    let mut desk = Desk::new();
    std::fs::create_dir_all(desk.path().join("docs/more")).unwrap();
    for (text, number) in DEERWESTER.lines().zip(1..) {
        let folder = if number == 3 { "docs/more" } else { "docs" };
        desk = desk.with(&format!("{folder}/c{number}.txt"), text.replace(' ', "\n"));
    }
    let desk =
        desk.with("docs/.hidden", "human").with("docs/empty.txt", "").with("docs/a.png", b"\x89PNG\0\0");
    let report = desk.json(&format!("lsa docs {SEARCH}"));
    assert_eq!(found(&report)[..2], ["more/c3.txt", "c1.txt"]);
    assert_all_near(&[results(&report)[0].1], &[0.998445], 1e-6);
    assert_note(&report, "a.png");
    assert_note(&report, "1 empty file");
}

#[test]
fn vectors_are_written_as_csv_and_for_word2vec() {
    let desk = Desk::new().with("d.txt", DEERWESTER);
    desk.run("lsa d.txt --weighting count --term-vectors t.vec --document-vectors d.csv").ok();
    let line = |name, index, separator| -> (String, Vec<f64>) {
        let text = desk.read(name);
        let mut cells = text.lines().nth(index).unwrap().split(separator);
        (cells.next().unwrap().into(), cells.map(|cell| cell.parse().unwrap()).collect())
    };
    assert_eq!(line("t.vec", 0, ' '), ("12".into(), vec![2.0]));
    assert_eq!(line("t.vec", 1, ' ').0, "human");
    assert_all_near(&line("t.vec", 1, ' ').1, &[0.739507, -0.287669], 1e-6);
    assert!(desk.read("d.csv").starts_with("document,d1,d2\n1,"));
    assert_all_near(&line("d.csv", 9, ',').1, &[0.273810, 1.346942], 1e-6);
    desk.run("lsa d.txt --term-vectors d.txt").fails(2, &["one of the inputs"]);
    assert_eq!(desk.read("d.txt"), DEERWESTER);
}

#[test]
fn exported_labels_stay_text() {
    let desk = Desk::new().with("d.tsv", "key\ttext\nmy doc\t=SUM(A1) a,b\nother\tc \x1b[2J\n");
    desk.run("lsa d.tsv --tokens whitespace --names key --term-vectors t.csv --document-vectors d.vec").ok();
    let (terms, documents) = (desk.read("t.csv"), desk.read("d.vec"));
    assert!(
        terms.contains("\n'=SUM(A1),") && terms.contains("\n\"a,b\",") && !terms.contains('\x1b'),
        "{terms}"
    );
    assert!(documents.contains("\nmy_doc "), "{documents}");
}

#[test]
fn a_saved_model_searches_as_its_documents_did() {
    let desk = Desk::new().with("d.txt", DEERWESTER.to_uppercase()).with("stop", "EPS");
    let query = "--query 'HUMAN system TREES'";
    let fresh = desk.json(&format!(
        "lsa d.txt --tokens whitespace --stop-words stop --max-share 0.3 --rank 3 {query} --save m.json.gz"
    ));
    assert_eq!(desk.json(&format!("lsa --model m.json.gz {query}")), fresh);
    assert_eq!(numbers(&desk.json("lsa --model m.json.gz --rank 2")["singular_values"]).len(), 2);
    assert_note(&desk.json("lsa --model m.json.gz --rank 4"), "holds 3 dimensions");
    desk.run("lsa --model m.json.gz --min-count 2").fails(2, &["--min-count"]);
}

#[test]
fn a_damaged_model_is_refused() {
    let saved = Desk::new().run("lsa --example deerwester --save -").ok();
    let damaged = [
        saved[..saved.len() / 2].to_owned(),
        saved.replace("[3.34", "[4.34"),
        saved.replace("[\"human\",[", "[\"human\",[1,"),
        saved.replace("graph minors", "graph miners"),
        saved.replace("\"format\":1", "\"format\":2"),
    ];
    for model in damaged {
        Desk::new()
            .with("m.json", model)
            .run("lsa --model m.json")
            .fails(1, &["m.json", "not a whole LSA model"]);
    }
}
