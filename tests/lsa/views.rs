//! The tab's views, through the same calls that the explorer makes.

use crate::support::Desk;
use std::sync::Arc;
use trellis::error::ErrorKind;
use trellis::explain::Place;
use trellis::formats::Source;
use trellis::view::{Job, Outcome, Scene, Setting, Settings, Solution, Verb};

fn example(name: &str) -> Settings {
    let pane = crate::support::pane("lsa");
    Settings::from_example(pane, name).unwrap()
}

fn set(mut settings: Settings, name: &str, value: &str) -> Settings {
    settings.set(settings.parameter(name).unwrap(), value).unwrap();
    settings
}

fn solve(settings: &Settings, job: &Job) -> Arc<dyn Solution> {
    settings.solve(job).unwrap()
}

#[test]
fn a_new_rank_needs_no_new_decomposition() {
    let line = |line: usize| format!("a{} b{} c{}\n", line % 301, line * 7 % 263, line * line % 97);
    let mut settings = Settings::empty(example("deerwester").pane);
    let documents = Source::memory("lines", (0..900).map(line).collect::<String>());
    settings.put(settings.parameter("documents").unwrap(), Some(Setting::File(documents)));
    let job = Job::quiet(true);
    solve(&settings, &job);
    // From here on, counting or decomposing fails at once.
    job.cancel.cancel();
    for rank in ["101", "2", "120"] {
        let settings = set(settings.clone(), "rank", rank);
        let solution = solve(&settings, &job);
        let scene = Scene::solved(solution.clone(), settings, solution.views()[0]);
        assert!(solution.headline(&scene.at()).contains(&format!("at rank {rank},")));
    }
    let further = set(settings, "rank", "200");
    assert_eq!(further.solve(&job).err().unwrap().kind, ErrorKind::Cancelled);
}

#[test]
fn every_working_comes_to_its_cell_at_every_rank_and_weighting() {
    let mut worked = 0;
    for name in ["deerwester", "three-topics", "chinese"] {
        for (weighting, rank) in
            ["count", "tf-idf", "log-entropy"].into_iter().flat_map(|w| [(w, "1"), (w, "3"), (w, "30")])
        {
            let settings = set(set(example(name), "weighting", weighting), "rank", rank);
            let solution = solve(&settings, &Job::quiet(true));
            for view in solution.views() {
                let scene = Scene::solved(solution.clone(), settings.clone(), view);
                for grid in view.panels().filter_map(|id| solution.figure(id, &scene.at()).grid()) {
                    for (row, column) in (0..grid.rows.len)
                        .flat_map(|row| (0..grid.columns.len).map(move |column| (row, column)))
                    {
                        let (working, value) = (grid.explain(row, column), grid.cell(row, column).value);
                        assert!(
                            working.terms.is_empty() || working.comes_to(&value),
                            "{name}, {weighting}, {rank}: {working:?} is not {value:?}"
                        );
                        worked += working.terms.len();
                        if let Some(factor) = working.sourced().last() {
                            let source = factor.source.unwrap();
                            let held = solution
                                .figure(source.grid, &scene.at())
                                .grid()
                                .unwrap()
                                .cell(source.row, source.column);
                            assert_eq!(held.value.number(), factor.value.number(), "{source:?}");
                        }
                    }
                }
            }
        }
    }
    assert!(worked > 10_000);
}

#[test]
fn the_reconstruction_gives_human_a_weight_where_only_user_occurs() {
    let page = Desk::new().run("lsa --example deerwester --view rebuilt --format text").ok();
    let human = page.lines().find(|line| line.trim_start().starts_with("human")).unwrap();
    let cells: Vec<_> = human.split_whitespace().skip(1).collect();
    assert_eq!(cells, ["0.16", "0.40", "0.38", "0.47", "0.18", "-0.05", "-0.12", "-0.16", "-0.09"]);
}

#[test]
fn the_words_view_says_which_words_went_and_why() {
    let page = Desk::new().run("lsa --example three-topics --view words --format text").ok();
    let why = |word| page.lines().find(|line| line.split_whitespace().next() == Some(word)).unwrap();
    assert!(why("the").ends_with("frequent") && why("simmers").ends_with("rare"), "{page}");
}

#[test]
fn keys_drop_the_commonest_words_and_take_them_back() {
    let mut settings = example("deerwester");
    let mut press = |verb| {
        let solution = solve(&settings, &Job::quiet(true));
        let scene = Scene::solved(solution.clone(), settings.clone(), solution.views()[0]);
        let outcome = solution.act(verb, Place::new("stage", 0, 0), None, &scene.at(), &mut settings);
        let Ok(Outcome::Notice(notice)) = outcome else { panic!() };
        format!("{} {notice}", settings.text(settings.parameter("max-share").unwrap()))
    };
    assert_eq!(press(Verb::Remove), "0.3 Dropped: user, system, trees, graph.");
    assert_eq!(press(Verb::Remove), "0.3 That would leave no term.");
    assert_eq!(press(Verb::Add), "1 No longer too frequent: user, system, trees, graph.");
}
