//! Tables as people save them give the clean table's numbers, or an error that names the cause.

use proptest::prelude::*;
use trellis::formats::Text;
use trellis::formats::table::{Content, DecimalMark, Gaps, Header, Missing, Reading, Role, Table};

fn read_as(text: &str, reading: &Reading) -> Table {
    Table::read(Text::new("t.csv", text).into(), reading).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn read(text: &str) -> Table {
    read_as(text, &Reading::default())
}

/// Missing values are `None`.
fn column(table: &Table, name: &str) -> Vec<Option<f64>> {
    let numbers = table.find(name).and_then(|column| table.numbers(&[column]));
    let numbers = numbers.unwrap_or_else(|error| panic!("{:?}: {error}", table.text.content));
    numbers[0].iter().map(|number| Some(*number).filter(|number| !number.is_nan())).collect()
}

fn refusal(text: &str) -> String {
    let table = read(text);
    let numeric = (0..table.columns.len()).filter(|&index| table.columns[index].content == Content::Numbers);
    table.numbers(&numeric.collect::<Vec<_>>()).unwrap_err().to_string()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_numbers() {
    for text in [
        "x,y\n1.5,10\n-2.25,20\n3,1400\n",
        "x;y\r\n1,5;10\r\n-2,25;20\r\n3;1.400",
        "x\ty\n1,5\t10\n-2,25\t20\n3\t1400\n",
        "| x | y |\n|---|---|\n| 1.5 | 10 |\n| -2.25 | 20 |\n| 3 | 1400 |\n",
        "     x     y\n   1.5    10\n -2.25    20\n     3  1400\n",
        "x y\n1,5 10\n-2,25 20\n3 1400\n",
        "\"x\", \"y\"\n\"1.5\", \"10\"\n\"−2.25\", \"20\"\n\"3\", \"1,400\"\n",
        "x,y\n\"1,5\",10\n\"-2,25\",20\n3,1400\n",
        "\"x\" \"y\"\n\"1\" 1.5 10\n\"2\" -2.25 20\n\"3\" 3 1400\n",
        ",x,y\n0,1.5,10\n1,-2.25,20\n2,3,1400\n",
        "Our results, spring 2024, final\n\n X , Y \n1.5,10\n\n-2.25,20\n3,1400\n,\n\n",
        "Results,,\n,,\nx,y,\n1.5,10,\n-2.25,20,\n3,1400,\nTotal,1430,\n",
        "Exported,2024-05-01\nBy,Ann\n\nx,y\n1.5,10\n-2.25,20\n3,1400\n",
        "sep=;\nx;y\n(mm);(s)\n1.5;10\n-2.25;20\n3;1400\nSource: our lab\n",
        "x,y\n,-\n1.5,10\n-2.25,20\n3,1400\n",
        "x,y\n1.5,10,\n-2.25,20,\n3,1400,\n",
        "# made by hand\n# x y\n1.5e+00 1e1\n# again\n-2.25 20\n3 1400\n",
        "```csv\nx,y\n1.5,10\n-2.25,20\n3,1400\n```\n",
        "note,x,y\n\"a, \"\"b\"\"\nc\",1.5,10\n5\" nail,-2.25,20\n,3,1400\n",
        "city  x  y\nNew York  1.5  10\nRome  -2.25  20\nSan Jose  3  1400\n",
        "when,x,y\n2024-01-01 10:00,$1.5,10%\n2024-01-01 11:00,-$2.25,20%\n2024-01-01 12:00,$3,1400%\n",
    ] {
        let table = read(text);
        assert_eq!(column(&table, "x"), [1.5, -2.25, 3.0].map(Some), "{text:?}");
        assert_eq!(column(&table, "y"), [10.0, 20.0, 1400.0].map(Some), "{text:?}");
    }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row() {
    for text in
        ["1.5,10\n2.5,20\n", "A title\n1.5 10\n2.5 20\n", "1.5\n2.5\n", "1.5,a\n2.5,b\n", "1,5;7\n2,5;8\n"]
    {
        assert_eq!(column(&read(text), "1"), [Some(1.5), Some(2.5)], "{text:?}");
    }
    assert_eq!(column(&read("NA,NA\n1.5,2\n2.5,3\n"), "1"), [None, Some(1.5), Some(2.5)]);
}

#[test]
fn numbers_can_be_a_header() {
    assert_eq!(column(&read(&format!("0,1\n{}", "1.0,2.5\n".repeat(5))), "1"), [Some(2.5); 5]);
    assert_eq!(column(&read("0,1\n1.5,2.5\n3,4\n"), "1"), [0.0, 1.5, 3.0].map(Some));
    assert_eq!(column(&read(",0\n0,1.5\n1,2.5\n"), "0"), [Some(1.5), Some(2.5)]);
    assert_eq!(column(&read("land,2019,2020\nPeru,1.5,2\nChad,2.5,3\n"), "2019"), [Some(1.5), Some(2.5)]);
    let told = Reading { header: Header::Line(2), ..Reading::default() };
    assert_eq!(column(&read_as("5,5\n400,700\n1,2\n3,4\n", &told), "700"), [Some(2.0), Some(4.0)]);
}

#[test]
fn one_column_of_decimal_commas_is_not_two_columns() {
    assert_eq!(column(&read("x\n1,5\n2,25\n3,5\n"), "x"), [1.5, 2.25, 3.5].map(Some));
    assert_eq!(column(&read("1,5\n2\n3,5\n"), "1"), [1.5, 2.0, 3.5].map(Some));
    assert_eq!(read("1,5\n2,25\n3,5\n").columns.len(), 2);
}

#[test]
fn a_doubtful_decimal_mark_is_asked_for() {
    let text = "x\ty\n1,234\t1\n2,345\t2\n";
    assert!(refusal(text).contains("--decimal"));
    let told = |mark| Reading { decimal: Some(mark), ..Reading::default() };
    assert_eq!(column(&read_as(text, &told(DecimalMark::Comma)), "x")[0], Some(1.234));
    assert_eq!(column(&read_as(text, &told(DecimalMark::Point)), "x")[0], Some(1234.0));
    assert!(refusal("x;y\n1.5;1\n2.5;2\n3,5;3\n").contains("line 4"));
}

#[test]
fn missing_values_keep_their_rows() {
    let reading = Reading { missing: Missing::new(&["-999".into(), "lost".into()]), ..Reading::default() };
    let table = read_as("x,y\n,1\nNA,2\nnan,3\n#N/A,4\n.,5\nNull,6\n-999.0,7\nlost,8\n9,9\n", &reading);
    assert_eq!(column(&table, "x"), [vec![None; 8], vec![Some(9.0)]].concat());
}

#[test]
fn an_empty_line_inside_one_column_is_a_missing_step() {
    let table = read("x\n\n1\n\n\"\"\n2\n\n");
    assert_eq!(column(&table, "x"), [Some(1.0), None, None, Some(2.0)]);
    assert!(table.notes[0].contains("2 empty lines"));
}

#[test]
fn a_stray_word_is_shown_with_its_line() {
    for (text, line, cell) in [
        ("x,y\n1,2\n3,oops\n5,6\n", 3, "oops"),
        ("name,x\nAl,oops\nBo,2\nCy,3\n", 2, "oops"),
        ("name x\nAl oops\nBo 2\nCy 3\n", 2, "oops"),
        ("x\noops\n2\n3\n", 2, "oops"),
        ("inf\n2\n3\n", 1, "inf"),
        ("1,oops\n3,4\n5,6\n", 1, "oops"),
        ("x,y\n1,2\n3,inf\n5,6\n", 3, "inf"),
        ("x,y\n1,2\n3,4\nx,y\n5,6\n", 4, "x"),
        ("x,y\n1,#DIV/0!\n3,4\n5,6\n", 2, "#DIV/0!"),
        ("x\n1\n2\n3\n4 kg\n", 5, "4 kg"),
    ] {
        let message = refusal(text);
        assert!(message.contains(&format!("line {line}: \"{cell}\"")), "{text:?}: {message}");
    }
}

#[test]
fn the_first_fault_is_named_however_far_down() {
    let rows = (1..60_000).map(|row| if row % 20_000 == 0 { "1.5,oops\n" } else { "1.5,2.5\n" });
    assert!(refusal(&rows.collect::<String>()).contains("line 20000:"));
}

#[test]
fn a_row_of_another_length_is_refused() {
    assert!(refusal("x,y\n1,2\n3\n5,6\n7,8\n").contains("line 3: this row has 1 cell"));
    assert!(refusal("x,y\n1,2\n3,4,5\n5,6\n7,8\n").contains("line 3: this row has 3 cells"));
    assert!(refusal("x y z\n1 2\n3 4 5\n5 6 7\n7 8 9\n").contains("line 2"));
}

#[test]
fn two_columns_of_one_name_must_be_chosen_by_number() {
    assert!(read("x,x\n1,2\n3,4\n").find("x").unwrap_err().cause.contains("1, 2"));
    assert_eq!(read("x,X\n1,2\n3,4\n").find("X"), Ok(1));
}

#[test]
fn columns_that_number_or_date_the_rows_are_told_from_measurements() {
    let table = read(
        "id,year,time,Time (s),a,b,c\n7,2009,0.52,0.1,1,3,1990\n3,2007,0.31,0.2,2,1,1991\n9,2009,0.47,0.3,3,4,1992\n4,2008,0.29,0.4,4,1,1993\n",
    );
    let numbers = table.numbers(&[0, 1, 2, 3, 4, 5, 6]).unwrap();
    let roles: Vec<Role> =
        numbers.iter().enumerate().map(|(column, values)| table.role(column, values)).collect();
    use Role::{Index, Measurement, Time};
    assert_eq!(roles, [Index, Time, Measurement, Time, Index, Measurement, Time]);
}

/// Each step's row, or `-` for a gap, with `|` after each sequence; and the notes.
fn arranged(times: &[&str], gaps: Gaps) -> (String, String) {
    let rows: String = times.iter().map(|time| format!("{time},1.5\n")).collect();
    let steps = read(&format!("when,x\n{rows}")).steps(None, Some(0), gaps).unwrap();
    let shown = (0..steps.ends[steps.ends.len() - 1]).map(|step| {
        steps.row(step).map_or("-".into(), |row| row.to_string())
            + if steps.ends.contains(&(step + 1)) { "|" } else { "" }
    });
    (shown.collect(), steps.notes.join(" "))
}

#[test]
fn a_gap_in_time_is_filled_split_or_ignored_and_always_noted() {
    for (gaps, wanted) in [(Gaps::Fill, "012--34|"), (Gaps::Split, "012|34|"), (Gaps::Ignore, "01234|")] {
        let (rows, notes) = arranged(&["1990", "1991", "1992", "1995", "1996"], gaps);
        assert_eq!(rows, wanted);
        assert!(notes.contains("1 gap, first from 1992 to 1995 on line 5"), "{notes}");
    }
}

#[test]
fn months_and_working_days_are_even_steps() {
    for times in [
        ["2024-01-31", "2024-02-29", "2024-03-31", "2024-04-30"],
        ["Nov 2023", "Dec 2023", "Jan 2024", "Feb 2024"],
        ["2024-05-02", "2024-05-03", "2024-05-06", "2024-05-07"],
        ["20240130", "20240131", "20240201", "20240202"],
        ["30.12.2023", "31.12.2023", "1.1.2024", "2.1.2024"],
    ] {
        assert_eq!(arranged(&times, Gaps::Fill), ("0123|".into(), String::new()), "{times:?}");
    }
}

#[test]
fn rows_out_of_order_are_sorted_unless_times_repeat() {
    let (rows, notes) = arranged(&["2024-01-04", "2024-01-03", "2024-01-02"], Gaps::Fill);
    assert!(rows == "210|" && notes.contains("out of order"), "{rows} {notes}");
    let (rows, notes) = arranged(&["1", "2", "1", "2"], Gaps::Fill);
    assert!(rows == "0123|" && notes.contains("--group"), "{rows} {notes}");
}

#[test]
fn times_of_day_run_on_past_midnight() {
    let night = ["22:00", "23:00", "0:00", "1:00", "3:00"];
    assert_eq!(arranged(&night, Gaps::Fill).0, "0123-4|");
    assert_eq!(arranged(&["2:00", "1:00", "0:00", "23:00", "22:00"], Gaps::Fill).0, "43210|");
    assert_eq!(
        arranged(&["11:00 PM", "11:30 PM", "12:00 AM", "12:30 AM", "1:00 AM"], Gaps::Fill).0,
        "01234|"
    );
    let shuffled = ["15:00", "1:00", "22:00", "8:00"];
    assert_eq!(arranged(&shuffled, Gaps::Fill).0, "1302|");
}

#[test]
fn a_group_gathers_its_rows_wherever_they_stand() {
    let steps = read("who,x\nb,1\na,2\nb,3\n").steps(Some(0), None, Gaps::Fill).unwrap();
    assert_eq!(steps.arrange(vec![1, 2, 3], 0), [1, 3, 2]);
    assert_eq!((steps.ends, steps.names), (vec![2, 3], vec!["b".to_owned(), "a".to_owned()]));
}

#[test]
fn a_table_past_the_limit_on_columns_is_refused() {
    let error =
        Table::read(Text::new("t", "1.5,".repeat(5000) + "1\n").into(), &Reading::default()).unwrap_err();
    assert!(error.to_string().contains("limit on columns"));
}

fn seeded() -> ProptestConfig {
    ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn what_a_csv_writer_wrote_reads_back(
        rows in prop::collection::vec(("w[a-z ,;|\"\n\té]{0,8}z", -1e6..1e6f64, prop::num::f64::NORMAL), 3..20),
        separator in prop::sample::select(b",;\t|".as_slice()),
        quotes_all: bool,
    ) {
        let style = if quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(style).from_writer(Vec::new());
        writer.write_record(["name", "x", "y"]).unwrap();
        for (name, x, y) in &rows {
            writer.write_record([name.clone(), x.to_string(), format!("{y:e}")]).unwrap();
        }
        let table = read(&String::from_utf8(writer.into_inner().unwrap()).unwrap());
        prop_assert_eq!(column(&table, "x"), rows.iter().map(|row| Some(row.1)).collect::<Vec<_>>());
        prop_assert_eq!(column(&table, "y"), rows.iter().map(|row| Some(row.2)).collect::<Vec<_>>());
        prop_assert!(table.texts(0).zip(&rows).all(|(cell, row)| cell.unwrap() == row.0));
    }

    #[test]
    fn no_text_makes_the_reader_panic(text in "([0-9]{1,4}|[a-cé#Q]|[,;\t |.:\"/-]|\n|\r\n|NA|---){0,40}") {
        if let Ok(table) = Table::read(Text::new("t", text).into(), &Reading::default()) {
            for column in 0..table.columns.len() {
                let numbers = table.numbers(&[column]);
                prop_assert!(numbers.iter().flatten().flatten().all(|number| !number.is_infinite()));
                let _ = table.steps(Some(0), Some(column), Gaps::Fill);
            }
        }
    }
}
