//! A file's content decides how it is read.

use super::desk;
use super::support::Desk;
use proptest::prelude::*;
use serde_json::{Value, json};
use trellis::formats::Source;
use trellis::view::{Job, Setting, Settings};

const CHAIN: &str = "start = [0.5, 0.5]\ntransition = [[0.9, 0.1], [0.2, 0.8]]\n";

fn with_model(rest: &str) -> Desk {
    Desk::new().with("m.toml", format!("{CHAIN}{rest}"))
}

fn sequences(desk: &Desk, data: &str, flags: &str) -> Value {
    let ran = desk.piped(data, &format!("viterbi - --model m.toml {flags} --format json"));
    assert_eq!(ran.status, 0, "{data:?}: {}", ran.err);
    ran.json()["sequences"].take()
}

#[test]
fn every_way_of_writing_one_sequence_gives_the_same_path() {
    let desk = desk();
    let clean = sequences(&desk, "3 1 3\n", "");
    for data in [
        "3\t1  3\r\n\r\n",
        "3\n1\n3\n",
        "3,1,3",
        "[3, 1, 3]\n",
        "# ice creams eaten\n3 1 3\n",
        "eaten\n3\n1\n3\n",
        "day,eaten\n1,3\n2,1\n3,3\n",
        "day eaten\nMon 3\nTue 1\nWed 3\n",
        ",eaten,note\n0,3.0,ok\n1,1.0,ill\n2,3.0,ok\n",
        "date;eaten\n2024-05-03;3\n2024-05-01;3\n2024-05-02;1\n",
    ] {
        assert_eq!(sequences(&desk, data, ""), clean, "{data:?}");
    }
    assert_eq!(sequences(&desk, "313\n", "--tokens chars"), clean);
}

#[test]
fn every_way_of_leaving_a_step_out_gives_the_same_path() {
    let desk = desk();
    let clean = sequences(&desk, "3 1 NA 3\n", "");
    assert_eq!(clean[0]["path"].as_array().unwrap().len(), 4);
    assert_eq!(sequences(&desk, "3 1 _ 3\n", "--missing _"), clean);
    for data in ["3\n1\n\n3\n", "day,eaten\n1,3\n2,1\n3,\n4,3\n", "year,eaten\n2001,3\n2002,1\n2004,3\n"] {
        assert_eq!(sequences(&desk, data, ""), clean, "{data:?}");
    }
}

#[test]
fn symbols_run_together_get_a_message() {
    desk().piped("3133\n11\n", "viterbi --model m.toml").fails(1, &["3133", "--tokens chars"]);
}

#[test]
fn words_can_come_from_a_column() {
    let desk = with_model("emission = {symbols = ['sun', 'rain'], probabilities = [[0.9, 0.1], [0.2, 0.8]]}");
    let clean = sequences(&desk, "sun rain rain", "");
    for data in ["sky\nsun\nrain\nrain\n", "mm,sky,who\n0.5,sun,Al\n2.5,rain,Al\n1.5,rain,Bo\n"] {
        assert_eq!(sequences(&desk, data, ""), clean, "{data:?}");
    }
}

#[test]
fn fasta_gives_a_sequence_for_each_record() {
    let desk = with_model(
        "emission = {symbols = ['A', 'C', 'G', 'T'], probabilities = [[0.4, 0.1, 0.1, 0.4], [0.1, 0.4, 0.4, 0.1]]}",
    );
    let (read, clean) = (
        sequences(&desk, ">one first\r\nacg\r\nNT\r\n\r\n>two\r\nGG\r\n", ""),
        sequences(&desk, "A C G NA T\nG G", ""),
    );
    assert_eq!([&read[0]["name"], &read[1]["name"]], ["one", "two"]);
    assert!((0..2).all(|index| read[index]["log_probability"] == clean[index]["log_probability"]));
}

#[test]
fn a_models_columns_are_matched_by_name() {
    let unit = "[[1, 0], [0, 1]]";
    let desk = with_model(&format!(
        "columns = ['a', 'b']\nemission = {{means = [[0, 9], [9, 0]], covariances = [{unit}, {unit}]}}"
    ));
    assert_eq!(sequences(&desk, "extra, B ,A\n5,9,0\n6,0,9\n", "")[0]["path"], json!(["1", "2"]));
    assert_eq!(
        desk.json("viterbi --model m.toml --observations '9 0; 0 9'")["sequences"][0]["path"],
        json!(["2", "1"])
    );
    desk.piped("a,c\n1,2\n3,4\n", "viterbi --model m.toml").fails(1, &["no column \"b\"", "--columns"]);
}

#[test]
fn a_number_that_is_no_count_is_refused_with_its_line() {
    let desk = with_model("emission.rates = [1, 5]");
    desk.piped("n\n1\n2.5\n3\n", "viterbi --model m.toml").fails(1, &["line 3", "2.5"]);
    desk.piped("1 2\n3 -1 4\n", "viterbi --model m.toml").fails(1, &["line 2", "-1"]);
}

#[test]
fn the_years_are_never_taken_for_counts_that_are_absent() {
    let desk = with_model("emission.rates = [1, 5]");
    desk.piped("year,count\n1900,\n1901,\n1902,\n", "viterbi --model m.toml")
        .fails(1, &["no column holds numbers"]);
    assert_eq!(
        sequences(&desk, "year,count\n1900,1\n1901,2\n1902,3\n1903,4\n", ""),
        sequences(&desk, "1 2 3 4", "")
    );
}

/// What a new fit makes of a text: its kind of emission, and its symbols or columns.
fn fitted(data: &str) -> String {
    let ran = desk().piped(data, "baum-welch --states 1 --iterations 0 --format json");
    let model = ran.json()["model"].take();
    let names = model["emission"].get("symbols").unwrap_or(&model["columns"]).to_string();
    format!("{} {names}", model["emission"]["kind"]).replace('"', "")
}

#[test]
fn with_no_model_a_header_or_decimals_mean_gaussian_and_all_else_categorical() {
    for (data, wanted) in [
        ("10 2 1\n2 2\n", "categorical [1,2,10]"),
        ("n\n1\n2\n1\n5\n", "gaussian [n]"),
        ("1.5 2 0.5 4\n", "gaussian null"),
        ("day,sky\n1,sun\n2,rain\n3,sun\n", "categorical [rain,sun]"),
        ("sun\nrain\nsun\nfog\n", "categorical [fog,rain,sun]"),
        ("a, b c\nd, e f\n", "categorical [a,,b,c,d,,e,f]"),
        ("a,same,copy,b\n1.5,7,1.5,3\n2.5,7,2.5,1\n0.1,7,0.1,4\n9,7,9,1\n3,7,3,8\n", "gaussian [a,b]"),
    ] {
        assert_eq!(fitted(data), wanted, "{data:?}");
    }
    desk().piped("HTTH\nHHT\n", "baum-welch").fails(1, &["--tokens chars"]);
    desk().piped("1.5\noops\n2.5\n", "baum-welch").fails(1, &["line 2", "oops"]);
}

#[test]
fn a_model_fitted_without_a_header_finds_its_columns_again() {
    let desk = with_model("columns = ['x3']\nemission = {means = [0, 9], covariances = [1, 1]}");
    assert_eq!(sequences(&desk, "9,9,0\n0,0,9\n", "")[0]["path"], json!(["1", "2"]));
    assert_eq!(sequences(&desk, "depth\n0\n9\n", "")[0]["path"], json!(["1", "2"]));
}

#[test]
fn csv_gives_each_state_beside_the_inputs_own_columns() {
    let data = "who,eaten,state\nb,3,=1+1\na,1,x\nb,1,y\n";
    let table = desk().piped(data, "viterbi --model m.toml --group who --format csv").ok();
    assert_eq!(
        table,
        "t,sequence,who,eaten,state,model_state\n1,b,b,3,'=1+1,hot\n2,b,b,1,y,cold\n1,a,a,1,x,hot\n"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gives_a_path_or_an_error(
        data in "([1-3]|[0-9]{1,4}|[a-cé#>]|[,;\t |.:\"/-]| |\n|\n|\r\n|NA|year|2024-01-0[1-9]|1e308){0,30}",
        emission in prop::sample::select(&[
            "{symbols = [1, 2, 3], probabilities = [[0.5, 0.5, 0], [0.2, 0.8, 0]]}",
            "{rates = [1, 5]}",
            "{means = [0, 1], covariances = [1, 1]}",
            "{means = [[0, 0], [1, 1]], covariances = [[[1, 0], [0, 1]], [[1, 0], [0, 1]]]}",
        ]),
        flag in prop::sample::select(&[("gaps", "fill"), ("gaps", "split"), ("tokens", "chars"), ("group", "1"), ("time", "1"), ("columns", "1-2"), ("header", "2")]),
    ) {
        let pane = super::pane();
        let mut settings = Settings::empty(pane);
        for (name, text) in [("model", format!("{CHAIN}emission = {emission}")), ("data", data)] {
            settings.put(settings.parameter(name).unwrap(), Some(Setting::File(Source::memory(name, text))));
        }
        settings.set(settings.parameter(flag.0).unwrap(), flag.1).unwrap();
        if let Ok(solution) = settings.solve(&Job::quiet(true)) && solution.problem().is_none() {
            let mut out = Vec::new();
            solution.report(&settings).unwrap().write(trellis::report::Format::Json, &[], &mut out).unwrap();
            prop_assert!(serde_json::from_slice::<Value>(&out).unwrap()["sequences"][0]["log_probability"].is_f64());
        }
    }
}
