//! The Viterbi command and tab, and the data that they read.

mod data;
#[path = "../support/mod.rs"]
mod support;

use serde_json::json;
use support::{Desk, assert_near};
use trellis::view::{Job, Pane, Scene, Settings};

const ICE_CREAM: &str = include_str!("../../assets/hmm/ice-cream.toml");

fn desk() -> Desk {
    Desk::new().with("m.toml", ICE_CREAM)
}

fn pane() -> &'static Pane {
    crate::support::pane("viterbi")
}

fn scene(example: &str, flags: &[(&str, &str)]) -> Scene {
    let pane = pane();
    let mut settings = Settings::from_example(pane, example).unwrap();
    for (name, value) in flags {
        settings.set(settings.parameter(name).unwrap(), value).unwrap();
    }
    let solution = settings.solve(&Job::quiet(true)).unwrap();
    Scene::solved(solution.clone(), settings, solution.views()[0])
}

#[test]
fn the_ice_cream_path_is_the_textbooks() {
    let best = &desk().json("viterbi --model m.toml --observations '3 1 3'")["sequences"][0];
    assert_eq!(best["path"], json!(["hot", "cold", "hot"]));
    assert_near(best["log_probability"].as_f64().unwrap(), 0.0128f64.ln(), 1e-12);
}

#[test]
fn the_ice_cream_grid_is_the_textbooks() {
    let grid = desk().run("viterbi --example ice-cream --view trellis --format csv").ok();
    assert!(grid.contains("hot,0.32,0.0384,0.0128\ncold,0.02,0.064,0.0032\n"), "{grid}");
}

#[test]
fn steps_fill_each_sequence_and_then_trace_it_back() {
    let scene = scene("ice-cream", &[("observations", "3 1; 1")]);
    let cell = |step| {
        scene.solution.step(&Scene { step, ..scene.clone() }.at()).cell.map(|cell| (cell.row, cell.column))
    };
    let wanted = [(0, 0), (1, 0), (0, 1), (1, 1), (1, 1), (0, 0), (0, 2), (1, 2), (0, 2)];
    assert_eq!((1..=scene.step).filter_map(cell).collect::<Vec<_>>(), wanted);
}

#[test]
fn two_paths_tie_in_eisners_diary() {
    assert!(
        desk().json("viterbi --example diary")["notes"][0].as_str().unwrap().starts_with("2 best paths tie")
    );
}

#[test]
fn a_path_of_ones_own_is_scored_and_told_where_it_loses() {
    let told = |path: &str| desk().run(&format!("viterbi --example ice-cream --path '{path}'")).ok();
    let late = told("hot hot hot");
    assert!(
        late.contains("Yours gives 0.009216") && late.contains("loses at t = 3: it comes into hot from hot"),
        "{late}"
    );
    assert!(told("HCC").contains("best way into cold, but ending in hot is better"));
    assert!(told("h c h").contains("Yours is the best path"));
    desk().run("viterbi --example ice-cream --path 'hot warm hot'").fails(1, &["warm", "hot, cold"]);
}

#[test]
fn edits_change_the_result_and_are_saved() {
    let desk = desk();
    desk.run("viterbi --model m.toml --observations 1 --set 'start = 1/4 3/4' --save new.json").ok();
    let best = &desk.json("viterbi --model new.json --observations 1")["sequences"][0];
    assert_near(best["log_probability"].as_f64().unwrap(), 0.375f64.ln(), 1e-12);
}

#[test]
fn half_of_the_inputs_is_a_usage_error() {
    desk().run("viterbi --model m.toml").fails(2, &["no data"]);
    desk().run("viterbi --observations '3 1'").fails(2, &["--model"]);
    desk().piped("3 1 3\n", "viterbi").fails(2, &["--model"]);
}

#[test]
fn a_symbol_that_the_model_lacks_is_named_with_its_position() {
    desk()
        .with("d.txt", "3 1\n\n1 2 7 1\n")
        .run("viterbi d.txt --model m.toml")
        .fails(1, &["d.txt, line 3", "7", "position 3"]);
}

#[test]
fn the_grid_goes_up_to_an_impossible_symbol() {
    let scene = scene("ice-cream", &[("observations", "3 1 7 1 1")]);
    let grid = scene.solution.figure("delta", &scene.at()).grid().unwrap();
    assert!(scene.solution.problem().is_some());
    assert_eq!(
        (grid.columns.len, grid.show(&grid.cell(1, 1)), grid.show(&grid.cell(1, 2))),
        (3, "0.06400".into(), "0".into())
    );
}

#[test]
fn a_long_input_gives_a_line_of_json_for_each_sequence() {
    let text = ["3 1 3 ".repeat(40_000), "1".into()].join("\n");
    let lines = desk().piped(text, "viterbi --model m.toml --format jsonl").ok();
    let lengths = lines.lines().map(|line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["path"].as_array().unwrap().len()
    });
    assert_eq!(lengths.collect::<Vec<_>>(), [120_000, 1]);
}
