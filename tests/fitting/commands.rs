use super::support::{Desk, assert_near};
use super::{desk, numbers};
use serde_json::json;

#[test]
fn eisners_diary_reaches_the_published_probability() {
    let fit = desk().json("baum-welch --example diary");
    let history = numbers(&fit["history"]);
    assert_eq!((history.len(), &fit["iterations"], &fit["converged"]), (11, &json!(10), &json!(false)));
    assert_near(history[0].exp() / 9.12756e-19, 1.0, 1e-5);
    assert_near(history[10].exp() / 4.51357e-16, 1.0, 1e-5);
    assert_eq!(fit["model"]["states"], json!(["cold", "hot"]));
}

#[test]
fn one_component_is_the_sample_mean_and_variance() {
    let fit = Desk::new().with("x.csv", "x\n1\n2\n4\n9\n").json("gmm x.csv --components 1");
    assert_near(numbers(&fit["model"]["means"])[0], 4.0, 1e-12);
    assert_near(numbers(&fit["model"]["covariances"])[0], 9.5, 1e-12);
    let log_likelihood = -2.0 * ((std::f64::consts::TAU * 9.5).ln() + 1.0);
    assert_near(numbers(&fit["log_likelihood"])[0], log_likelihood, 1e-10);
    assert_near(numbers(&fit["bic"])[0], -2.0 * log_likelihood + 2.0 * 4f64.ln(), 1e-10);
    assert_near(numbers(&fit["aic"])[0], -2.0 * log_likelihood + 4.0, 1e-10);
    assert_eq!(fit["model"]["columns"], json!(["x"]));
}

#[test]
fn a_saved_model_scores_what_it_was_fitted_to() {
    let desk = desk();
    for (command, file) in [
        ("gmm clouds.csv --components 3 --covariance tied", "m.json"),
        ("baum-welch calls.csv --states 2 --emission poisson", "m.toml"),
        ("baum-welch nile.csv --states 2 --emission mixture --restarts 3", "m.json"),
    ] {
        let fit = desk.json(&format!("{command} --save {file}"));
        let data = command.split(" --").next().unwrap();
        let scored = desk.json(&format!("{data} --model {file} --iterations 0"));
        assert_eq!(scored["model"], fit["model"]);
        assert_near(numbers(&scored["history"])[0], numbers(&fit["log_likelihood"])[0], 1e-8);
    }
}

#[test]
fn a_model_finds_its_columns_by_name_in_new_data() {
    let desk = desk().with("new.csv", "name,Y,extra,x\n=left,6,0.5,2\nright,7,0.7,10\n");
    let csv = desk.run("gmm new.csv --model clouds.json --iterations 0 --assign --format csv").ok();
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines[0], "name,Y,extra,x,component,posterior_1,posterior_2,posterior_3");
    assert!(
        lines[1].starts_with("'=left,6,0.5,2,1,0.9867") && lines[2].starts_with("right,7,0.7,10,3,"),
        "{csv}"
    );
}

#[test]
fn labels_follow_the_files_rows_when_steps_are_sorted_and_filled() {
    let model = r#"{"start": [0.5, 0.5], "transition": [[0.5, 0.5], [0.5, 0.5]], "emission": {"kind": "poisson", "rates": [1, 50]}}"#;
    let desk =
        Desk::new().with("m.json", model).with("d.csv", "year,n\n2003,50\n2000,1\n2001,48\n2002,0\n2006,2\n");
    let command = "baum-welch d.csv --model m.json --iterations 0 --assign";
    assert_eq!(desk.json(command)["labels"], json!([1, 0, 1, 0, 0]));
    assert!(
        desk.run(&format!("{command} --format csv"))
            .ok()
            .starts_with("year,n,state,posterior_1,posterior_2\n2003,50,2,")
    );
}

#[test]
fn the_niles_regimes_part_after_1898() {
    let desk = desk();
    let fit = desk.json("baum-welch nile.csv --segments");
    let ends: Vec<_> = fit["segments"].as_array().unwrap().iter().map(|segment| &segment["to"]).collect();
    assert_eq!(ends, ["1898", "1970"]);
    assert_eq!((&fit["sizes"][1]["segments"], &fit["at_edge"]), (&json!(2), &json!(false)));
    let csv = desk.run("baum-welch nile.csv --states 2 --segments --format csv").ok();
    assert!(csv.starts_with("segment,start,end,length,state,confidence\n1,1871,1898,28,"), "{csv}");
}

#[test]
fn the_chains_long_run_is_reported() {
    let model = r#"{"start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.2, 0.8]], "emission": {"kind": "poisson", "rates": [5, 20]}}"#;
    let fit = desk().with("m.json", model).json("baum-welch calls.csv --model m.json --iterations 0");
    assert_near(numbers(&fit["stationary"])[0], 2.0 / 3.0, 1e-12);
    assert_near(numbers(&fit["expected_stay"])[1], 5.0, 1e-12);
}

#[test]
fn bic_compares_sizes_and_structures() {
    let fit = desk().json("gmm clouds.csv --components 2..4 --covariance all --restarts 4");
    assert_eq!(fit["sizes"].as_array().unwrap().len(), 12);
    assert_eq!((numbers(&fit["model"]["weights"]).len(), &fit["model"]["covariance"]), (3, &json!("full")));
}

#[test]
fn the_edge_of_a_range_is_no_choice() {
    let ran = desk().run("gmm clouds.csv --components 1..2 --restarts 4");
    assert!(ran.out.contains("K is open") && ran.err.contains("chooses no K"), "{ran:?}");
}

#[test]
fn a_tolerance_of_zero_makes_every_update() {
    let fit = desk().json("gmm clouds.csv --model clouds.json --iterations 70 --tolerance 0");
    assert_eq!((numbers(&fit["history"]).len(), &fit["converged"]), (71, &json!(false)));
}

#[test]
fn locked_values_hold_through_the_search_and_are_not_counted() {
    let fit =
        desk().json("gmm clouds.csv --components 3 --set 'means 2 = 6 4' --lock 'means 2' --lock weights");
    assert_eq!(fit["model"]["means"][1], json!([6.0, 4.0]));
    assert_eq!(fit["parameters"], json!(4 + 9));
}

#[test]
fn a_left_to_right_model_never_goes_back() {
    let fit = desk().json("baum-welch nile.csv --states 3 --zeros left-to-right");
    let moves = numbers(&fit["model"]["transition"]);
    assert_eq!([moves[2], moves[3], moves[6], moves[7]], [0.0; 4]);
    assert_eq!(fit["model"]["start"], json!([1.0, 0.0, 0.0]));
}

#[test]
fn pseudo_counts_are_added_to_each_count() {
    let fit = desk().json("baum-welch --observations 'a a a b' --states 1 --pseudo-count 1");
    assert_near(numbers(&fit["model"]["emission"]["probabilities"])[0], 4.0 / 6.0, 1e-12);
}

#[test]
fn a_sample_gives_its_model_back() {
    let desk = desk();
    desk.run("gmm --model clouds.json --sample 6000 --assign --output drawn.csv").ok();
    let fit = desk.json("gmm drawn.csv --components 3 --init kmeans --truth clouds.json");
    for (found, wanted) in numbers(&fit["model"]["means"]).into_iter().zip([2.0, 6.0, 6.0, 4.0, 10.0, 7.0]) {
        assert_near(found, wanted, 0.12);
    }
    let lead = numbers(&fit["log_likelihood"])[0] - numbers(&fit["truth_log_likelihood"])[0];
    assert!((0.0..25.0).contains(&lead), "{lead}");
}

#[test]
fn sampled_symbols_are_read_back_as_sequences() {
    let desk = desk();
    desk.run("baum-welch --example diary --iterations 0 --save m.json").ok();
    let drawn = desk.run("baum-welch --model m.json --sample 200").ok();
    let records =
        desk.piped(drawn.clone(), "baum-welch --model m.json --iterations 0 --assign --format jsonl").ok();
    assert!(drawn.lines().count() > 5);
    assert_eq!(records.lines().count(), drawn.lines().count());
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let run = |threads| {
        desk()
            .run(&format!("gmm clouds.csv --components 4 --restarts 12 --format json --threads {threads}"))
            .ok()
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn contradictions_are_refused_with_their_cause() {
    let desk = desk();
    desk.run("gmm --model clouds.json").fails(2, &["no data"]);
    desk.run("gmm clouds.csv --model clouds.json --components 2").fails(2, &["--components is 2", "has 3"]);
    desk.run("gmm clouds.csv --model clouds.json --covariance diagonal")
        .fails(1, &["clouds.json", "not diagonal"]);
    desk.run("baum-welch clouds.csv --model clouds.json").fails(1, &["trellis gmm"]);
    desk.run("gmm clouds.csv --lock means").fails(2, &["--components"]);
    desk.run("gmm clouds.csv --model clouds.json --lock 'means 9'").fails(1, &["--lock", "\"9\""]);
    desk.run("gmm clouds.csv --components 2 --restarts 2 --replay 3").fails(2, &["no start 3"]);
    desk.run("baum-welch --example diary --set 'at 2: add state warm'").fails(2, &["keeps its shape"]);
}

#[test]
fn a_symbol_that_the_model_lacks_is_named_with_its_line() {
    let desk = desk().with("seen.txt", "1 2 3\n3 7 1\n");
    desk.run("baum-welch --example diary --save m.json").ok();
    desk.run("baum-welch seen.txt --model m.json").fails(1, &["seen.txt, line 2", "\"7\""]);
}

#[test]
fn the_first_examples_find_the_best_fit_from_their_random_starts() {
    for command in ["gmm", "baum-welch"] {
        let score = |flags: &str| numbers(&desk().json(&format!("{command} {flags}"))["log_likelihood"])[0];
        assert_near(score(""), score("--init auto --restarts 30"), 1e-3);
    }
}

#[test]
fn a_wide_diagonal_fit_gives_each_columns_own_variance() {
    // Column c holds ±(c + 1) about 0, with signs that no other column shares.
    let cell =
        |row: u32, column: u32| if (row & (column + 1)).count_ones().is_multiple_of(2) { "" } else { "-" };
    let line =
        |row| (0..120).map(|column| format!("{}{}.0", cell(row, column), column + 1)).collect::<Vec<_>>();
    let desk =
        Desk::new().with("wide.csv", (0..128).map(|row| line(row).join(",") + "\n").collect::<String>());
    let fit = "gmm wide.csv --components 1 --covariance diagonal";
    let table = desk.run(&format!("{fit} --format csv --save fit.json")).ok();
    let variances = table.lines().filter_map(|line| line.strip_prefix("covariances,")?.rsplit(',').next());
    let spreads: Vec<_> = variances.map(|text| text.parse::<f64>().unwrap().sqrt().round() as u32).collect();
    assert_eq!(spreads, (1..=120).collect::<Vec<_>>());
    let reread = desk.json("gmm wide.csv --model fit.json --iterations 0");
    assert_eq!(numbers(&reread["model"]["covariances"]).len(), 120 * 120);
    let wanted =
        -128.0 * (1..=120).map(|spread| f64::from(spread).ln() + 1.418_938_533_204_672_7).sum::<f64>();
    assert_near(reread["log_likelihood"].as_f64().unwrap(), wanted, 1e-6);
}
