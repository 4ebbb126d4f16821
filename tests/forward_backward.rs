//! The forward-backward command and tab.

mod support;

use serde_json::{Value, json};
use support::{Desk, assert_near};
use trellis::view::{Job, Scene, Settings};

const CHAIN: &str = "start = [0.5, 0.5]\ntransition = [[0.9, 0.1], [0.2, 0.8]]\n";
const COINS: &str = "emission = {symbols = [0, 1], probabilities = [[0.7, 0.3], [0.1, 0.9]]}";

fn log_likelihood(model: &str, data: &str) -> f64 {
    let desk = Desk::new().with("m.toml", model).with("d.txt", data);
    desk.json("forward-backward d.txt --model m.toml")["log_likelihood"].as_f64().unwrap()
}

fn example(name: &str) -> Value {
    Desk::new().json(&format!("forward-backward --example {name}"))
}

#[test]
fn the_textbook_likelihoods_hold() {
    assert_near(example("ice-cream")["log_likelihood"].as_f64().unwrap().exp(), 0.028562, 1e-12);
    assert_near(example("diary")["log_likelihood"].as_f64().unwrap().exp(), 9.12756e-19, 1e-24);
}

#[test]
fn the_umbrella_world_is_smoothed_and_filtered_as_in_the_textbook() {
    let days = &example("umbrella")["sequences"][0];
    for (t, rain) in [0.8673, 0.8204, 0.3075, 0.8204, 0.8673].into_iter().enumerate() {
        assert_near(days["posterior"][t][0].as_f64().unwrap(), rain, 5e-5);
    }
    assert_near(days["filtered"][0][0].as_f64().unwrap(), 0.818, 5e-4);
    assert_near(days["filtered"][1][0].as_f64().unwrap(), 0.883, 5e-4);
}

#[test]
fn a_state_that_underflows_is_not_lost() {
    let model = "start = [0.5, 0.5]\ntransition = [[1, 0], [0, 1]]\nemission = {symbols = [0, 1], probabilities = [[0.9, 0.1], [0.1, 0.9]]}";
    assert_near(log_likelihood(model, &("0 ".repeat(400) + &"1 ".repeat(800))), -1006.0155969, 1e-6);
    assert_near(log_likelihood(&format!("{CHAIN}{COINS}"), &"0 1 1 ".repeat(1000)), -2485.41976996, 1e-7);
}

#[test]
fn a_missing_observation_keeps_its_place() {
    assert_near(log_likelihood(&format!("{CHAIN}{COINS}"), "0 NA NaN 1"), -1.69908913, 1e-8);
}

#[test]
fn a_far_outlier_has_a_finite_likelihood() {
    let model = format!("{CHAIN}emission = {{means = [[0], [1]], covariances = [[[1]], [[1]]]}}");
    for data in ["0\n60\n1\n", "0 60 1", "x\n0\n60\n1\n"] {
        assert_near(log_likelihood(&model, data), -1744.56768538, 1e-7);
    }
}

#[test]
fn an_impossible_pointwise_path_is_called_so() {
    let result = example("dead-end");
    assert_eq!(result["sequences"][0]["pointwise"], json!(["cave", "lake"]));
    assert_eq!(result["sequences"][0]["viterbi"], json!(["cave", "cave"]));
    assert!(result["notes"][0].as_str().unwrap().contains("impossible path"));
}

#[test]
fn smoothing_overturns_filtering_in_the_coin_example() {
    let tosses = &example("coin")["sequences"][0];
    let is_fair = |kind: &str, t: usize| tosses[kind][t][0].as_f64().unwrap() > 0.5;
    let overturns = |to_fair: bool| {
        (0..27).any(|t| is_fair("posterior", t) == to_fair && is_fair("filtered", t) != to_fair)
    };
    assert!(overturns(true) && overturns(false));
}

/// Stops, missing steps, several sequences and every kind of emission, in both tabs, plain and scaled.
#[test]
fn every_explanation_comes_to_its_cell_and_reads_the_cells_that_it_names() {
    let mixture = "{weights = [0.3, 0.7], means = [[0], [2]], covariances = [[[1]], [[2]]]}";
    let cases = [
        (include_str!("../assets/hmm/diary.toml").to_owned(), "2 NA 3; 1; 3 3", "h c h c h h"),
        (format!("{CHAIN}emission.rates = [0, 4]"), "0 3 NA; 7", "1 2 2 2"),
        (
            format!(
                "{CHAIN}emission = {{means = [[0, 1], [2, 2]], covariances = [[[1, 0.5], [0.5, 2]], [[1, 0], [0, 1]]]}}"
            ),
            "0 1; NA 3; 60 2",
            "1 2 1",
        ),
        (format!("{CHAIN}emission.mixtures = [{mixture}, {mixture}]"), "0.5 3 -1", "2 2 1"),
    ];
    for (model, seen, path) in cases {
        let desk = Desk::new().with("m.toml", model);
        for (command, own) in [
            ("viterbi", ("path", path)),
            ("forward-backward", ("scaled", "off")),
            ("forward-backward", ("scaled", "on")),
        ] {
            let pane = crate::support::pane(command);
            let mut settings = Settings::empty(pane);
            for (name, value) in
                [("model", desk.path().join("m.toml").to_str().unwrap()), ("observations", seen), own]
            {
                settings.set(settings.parameter(name).unwrap(), value).unwrap();
            }
            let solution = settings.solve(&Job::quiet(true)).unwrap();
            assert_eq!(solution.problem(), None);
            let scene = Scene::solved(solution.clone(), settings, solution.views()[0]);
            solution.views().iter().flat_map(|view| view.panels()).for_each(|id| check_grid(&scene, id));
        }
    }
}

fn check_grid(scene: &Scene, id: &str) {
    let figure = |id| scene.solution.figure(id, &scene.at()).grid();
    let Some(grid) = figure(id) else { return };
    for (row, column) in
        (0..grid.rows.len).flat_map(|row| (0..grid.columns.len).map(move |column| (row, column)))
    {
        let (value, explanation) = (grid.cell(row, column).value, grid.explain(row, column));
        let context = format!("{id} ({row}, {column}) = {value:?}: {:?}", explanation.lines(grid.notation));
        assert!(explanation.terms.is_empty() || explanation.comes_to(&value), "{context}");
        for factor in explanation.sourced().filter(|_| id != "densities") {
            let source = factor.source.unwrap();
            let there =
                figure(source.grid).unwrap().cell(source.row, source.column).value.log_magnitude().unwrap();
            let here = factor.value.log_magnitude().unwrap();
            assert!(here == there || (here.0 - there.0).abs() < 1e-9, "{source:?} in {context}");
        }
    }
}

#[test]
fn the_grid_of_gamma_is_what_the_command_prints() {
    let grid = Desk::new().run("forward-backward --example diary --view transitions --format csv").ok();
    let shown = grid.lines().find(|line| line.starts_with("cold,")).unwrap().split(',').skip(1);
    let printed = example("diary")["sequences"][0]["posterior"].take();
    assert_eq!(shown.clone().count(), 33);
    shown
        .enumerate()
        .for_each(|(t, cell)| assert_near(cell.parse().unwrap(), printed[t][0].as_f64().unwrap(), 1e-10));
}
