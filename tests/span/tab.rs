//! The command's report and the tab's views.

use crate::support::{Desk, assert_near};
use trellis::explain::Place;
use trellis::formats::Source;
use trellis::report::Figure;
use trellis::view::{At, Edit, Job, Positions, Setting, Settings, Solution, Verb, View};

fn numbers(list: &serde_json::Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn settings(values: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::empty(trellis::panes::all()[0]);
    values.iter().for_each(|(name, value)| settings.set(settings.parameter(name).unwrap(), value).unwrap());
    settings
}

/// Solves, then looks at the last step of each view.
fn each_view(settings: &Settings, mut look: impl FnMut(&dyn Solution, View, &At)) {
    let solution = settings.solve(&Job::quiet(true)).unwrap();
    assert_eq!(solution.problem(), None);
    for view in solution.views() {
        let (timeline, positions) = (view.timeline, &Positions::new());
        look(
            &*solution,
            view,
            &At {
                view: "",
                veiled: None,
                timeline,
                step: solution.steps(timeline),
                settings,
                positions,
                waker: None,
            },
        );
    }
}

#[test]
fn the_report_has_the_contracts_lists_from_the_first_position() {
    let result = Desk::new().json("span --skip 8 --lambda 3 --length 60 --simulate 200000 --published");
    let [comb, hit, miss, simulated, published] =
        ["comb", "hit", "miss", "simulated", "published"].map(|key| numbers(&result[key]));
    assert!([&comb, &hit, &miss, &simulated, &published].iter().all(|list| list.len() == 60));
    assert_near(comb[0], (-3f64).exp() / 8.0, 1e-15);
    assert_near(hit[8], 0.506_184_335, 1e-9);
    assert_near(published[8], 0.387_407_718, 1e-9);
    assert_eq!((miss[0], &result["limit"]), (1.0, &0.4.into()));
    // Four standard errors, which is a tenth of the published formula's gap.
    hit.iter().zip(&simulated).for_each(|(exact, simulated)| assert_near(*simulated, *exact, 0.0045));
}

#[test]
fn the_published_curve_is_off_by_default() {
    assert!(Desk::new().json("span --skip 8 --lambda 3 --length 9").get("published").is_none());
}

#[test]
fn a_simulation_is_the_same_at_any_thread_count() {
    let run =
        |flags| Desk::new().json(&format!("span --length 30 --simulate 150000 {flags}"))["simulated"].clone();
    assert_eq!(run("--threads 1"), run("--threads 3"));
    assert_ne!(run("--threads 1"), run("--seed 1"));
}

#[test]
fn values_out_of_range_get_the_valid_range() {
    for lambda in ["-1", "nan", "inf", "10001"] {
        Desk::new().run(&format!("span --lambda {lambda}")).fails(2, &["from 0 to 10000"]);
    }
    Desk::new().run("span --skip 0").fails(2, &["from 1 to 10000"]);
    Desk::new().run("span --length 1e12").fails(2, &["from 1 to 20000000"]);
    Desk::new().run("span --length 1e7 --simulate 1e9").fails(1, &["limit on rounds"]);
}

#[test]
fn every_working_comes_to_its_cell_at_the_corners_of_the_range() {
    for (skip, lambda, length) in [
        ("1", "0", "1"),
        ("1", "10000", "21000"),
        ("10000", "1e-9", "11000"),
        ("900", "700", "5000"),
        ("8", "3", "1e7"),
    ] {
        let given = [("skip", skip), ("lambda", lambda), ("length", length), ("published", "on")];
        let mut worked = 0;
        each_view(&settings(&given), |solution, view, at| {
            let ids = view.panels().chain(solution.sheets().into_iter().filter(|_| view.name == "memo"));
            for grid in ids.filter_map(|id| solution.figure(id, at).grid()) {
                let spread = |len: usize| (0..len).step_by(len.div_ceil(23)).chain([len - 1]);
                for (row, column) in spread(grid.rows.len)
                    .flat_map(|row| spread(grid.columns.len).map(move |column| (row, column)))
                {
                    let working = grid.explain(row, column);
                    worked += usize::from(!working.terms.is_empty());
                    assert!(
                        working.terms.is_empty() || working.comes_to(&grid.cell(row, column).value),
                        "{given:?}: {}",
                        working.formula
                    );
                }
            }
        });
        assert!(worked > 100);
    }
}

#[test]
fn each_step_of_the_memo_reads_only_what_is_filled() {
    each_view(&settings(&[("length", "12")]), |solution, view, last| {
        for step in (1..=last.step).filter(|_| view.name == "memo") {
            let at = At { step, ..*last };
            let (cell, before) = (solution.step(&at).cell.unwrap(), At { step: step - 1, ..at });
            let [now, before] = [at, before].map(|at| solution.figure(cell.grid, &at).grid().unwrap());
            let is_filled = |place: Place| before.cell(place.row, place.column).value.number().is_some();
            let working = now.explain(cell.row, cell.column);
            assert!(!is_filled(cell) && now.cell(cell.row, cell.column).value.number().is_some());
            assert!(
                working
                    .sourced()
                    .filter_map(|factor| factor.source)
                    .all(|place| place.grid != cell.grid || is_filled(place))
            );
        }
    });
}

/// The settings and the headline after doing something in the tuning view.
fn after(start: &Settings, act: impl Fn(&dyn Solution, &At, Place, &mut Settings)) -> (Settings, String) {
    let (mut changed, mut headline) = (start.clone(), String::new());
    each_view(start, |solution, view, at| {
        if view.name == "tune" {
            act(solution, at, solution.step(at).cell.unwrap(), &mut changed);
        }
    });
    each_view(&changed, |solution, _, at| headline = solution.headline(at));
    (changed, headline)
}

#[test]
fn the_heat_maps_cursor_sets_both_parameters() {
    let (_, headline) =
        after(&settings(&[("skip", "8"), ("target", "0.4")]), |solution, at, here, settings| {
            let moved = Place { row: here.row - 1, column: here.column + 2, ..here };
            solution.edit(moved, Edit::Pick, at, settings).unwrap();
        });
    assert_eq!(headline, "s = 7, λ = 4 cover 0.5 in the long run");
}

#[test]
fn a_typed_target_solves_lambda_and_can_be_switched_to_the_skip_or_dropped() {
    let press = |settings: &Settings, verb, typed| {
        after(settings, |solution, at, here, settings| {
            drop(solution.act(verb, here, typed, at, settings).unwrap())
        })
    };
    let (settings, headline) = press(&settings(&[]), Verb::Fit, Some("0.1"));
    assert_eq!(headline, "Solved λ = 0.5 for 0.1 in the long run");
    let (settings, _) = press(&settings, Verb::Switch, None);
    let (settings, headline) = press(&settings, Verb::Fit, Some("0.2"));
    assert_eq!(headline, "Solved s = 3 for 0.2 in the long run");
    assert_eq!(press(&settings, Verb::Fit, Some("")).1, "s = 3, λ = 0.5 cover 0.2 in the long run");
}

#[test]
fn the_call_trees_mark_repeats_and_hits_and_huge_counts_are_computed() {
    let trees = Desk::new().run("span --tree 5 --view tree").ok();
    assert_eq!((trees.matches(" again").count(), trees.matches(" hit").count()), (11, 6));
    let counts = Desk::new().run("span --length 2000 --view calls").ok();
    assert!(counts.contains("5.740653e601") && counts.contains("1999001"));
}

#[test]
fn a_corpus_is_charted_against_the_whole_curve_whatever_the_basis() {
    let mut settings = settings(&[("length", "2"), ("sentence-length", "3")]);
    let corpus = Setting::File(Source::memory("corpus", "a b c d e f g h i"));
    settings.put(settings.parameter("corpus").unwrap(), Some(corpus));
    each_view(&settings, |solution, _, at| {
        let Figure::Chart(chart) = solution.figure("rates-chart", at) else { panic!("it is not a chart") };
        assert_near(chart.series[0].points[8].1, 0.506_184_335, 1e-9);
    });
}

#[test]
fn a_draw_on_a_typed_sentence_is_what_extract_gives() {
    let sentence = "a b c d e f g h i j k l m n o p";
    let extracted = Desk::new().piped(sentence, "span --extract - --skip 3 --seed 5").ok();
    let drawn =
        Desk::new().run(&format!("span --sentence '{sentence}' --skip 3 --seed 5 --view process")).ok();
    assert!(extracted.contains("[[") && drawn.contains(&extracted), "{drawn}");
}
