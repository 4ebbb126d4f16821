//! The tab's figures and edits, without a terminal.

use crate::support::{Desk, assert_near};
use crate::{EVERYDAY, number};
use std::sync::Arc;
use trellis::explain::{Grid, Place};
use trellis::view::{Edit, Job, Scene, Settings, Verb, find_view};

fn settings(flags: &[(&str, &str)]) -> Settings {
    let pane = crate::support::pane("ngram");
    let mut settings = Settings::first_example(pane);
    flags.iter().for_each(|(name, value)| settings.set(settings.parameter(name).unwrap(), value).unwrap());
    settings
}

fn scene(settings: &Settings, view: &str, job: &Job) -> Scene {
    let solution = settings.solve(job).unwrap();
    Scene::solved(Arc::clone(&solution), settings.clone(), find_view(&*solution, Some(view)).unwrap())
}

fn grid<'a>(scene: &'a Scene, id: &str) -> Grid<'a> {
    scene.solution.figure(id, &scene.at()).grid().unwrap()
}

fn perplexity(scene: &Scene) -> f64 {
    grid(scene, "summary").cell(0, 0).value.number().unwrap()
}

/// Returns how many cells had working.
fn check_working(scene: &Scene, id: &str, rows: std::ops::Range<usize>) -> usize {
    let (shown, mut worked) = (grid(scene, id), 0);
    for (row, column) in rows
        .filter(|&row| row < shown.rows.len)
        .flat_map(|row| (0..shown.columns.len).map(move |column| (row, column)))
    {
        let explanation = shown.explain(row, column);
        if !explanation.terms.is_empty() {
            let value = shown.cell(row, column).value;
            assert!(explanation.comes_to(&value), "{id} {row} {column}: {value:?} from {explanation:?}");
            worked += 1;
        }
        for place in explanation.sourced().filter_map(|factor| factor.source) {
            assert!(
                grid(scene, place.grid).cell(place.row, place.column).value.number().is_some(),
                "{place:?}"
            );
        }
    }
    worked
}

#[test]
fn every_methods_working_comes_to_its_cell() {
    let desk = Desk::new().with("train", EVERYDAY);
    desk.run("ngram train --smoothing katz --save lm").ok();
    let (file, job) = (desk.path().join("lm"), Job::quiet(true));
    let methods = ["mle", "add-k", "interpolation", "stupid-backoff", "katz", "kneser-ney"];
    let trained = methods.into_iter().flat_map(|method| {
        [("1", "1"), ("2", "40"), ("4", "1")]
            .map(|(order, least)| vec![("smoothing", method), ("order", order), ("min-count", least)])
    });
    for mut flags in trained.chain([vec![("model", file.to_str().unwrap())]]) {
        flags.push(("versus", "In the morning zebras do not like school the"));
        let [mut sentence, mut next] = ["sentence", "next"].map(|view| scene(&settings(&flags), view, &job));
        for row in 0..sentence.step {
            sentence.positions.insert("word".into(), row);
            next.positions.extend([("word".into(), row), ("next word".into(), row)]);
            assert_eq!(check_working(&sentence, "words", row..row + 1), 2);
            assert!(
                check_working(&sentence, "ladder", 0..11) > 0 && check_working(&next, "masses", 0..3) > 0
            );
            check_working(&next, "next-words", row..row + 1);
            check_working(&next, "next-ladder", 0..11);
        }
        check_working(&sentence, "discounts", 0..10);
    }
}

#[test]
fn keys_change_the_smoothing_without_reading_or_counting_again() {
    // Too large to be kept in memory, so that a second count would have to open the file.
    let desk = Desk::new().with("train", EVERYDAY.repeat(100));
    let path = desk.path().join("train");
    let (mut settings, job) = (settings(&[("train", path.to_str().unwrap())]), Job::quiet(true));
    let mut seen = vec![perplexity(&scene(&settings, "sentence", &job))];
    std::fs::remove_file(path).unwrap();
    let changes =
        [("order", "10"), ("order", "2"), ("smoothing", "add-k"), ("k", "0.1"), ("smoothing", "katz")];
    for (name, value) in changes {
        settings.set(settings.parameter(name).unwrap(), value).unwrap();
        let now = perplexity(&scene(&settings, "sentence", &job));
        assert!(!seen.contains(&now), "{name} changed nothing");
        seen.push(now);
    }
}

#[test]
fn the_held_out_perplexity_is_that_of_every_tenth_sentence_under_the_rest() {
    let part = |is_held| -> String {
        let lines = EVERYDAY.split_inclusive('\n').enumerate();
        lines.filter(|(index, _)| (index % 10 == 9) == is_held).map(|(_, line)| line).collect()
    };
    let desk = Desk::new().with("train", part(false)).with("test", part(true));
    let tokens = scene(&settings(&[]), "tokens", &Job::quiet(true));
    assert_eq!(perplexity(&tokens), number(&desk.json("ngram train --test test")["perplexity"]));
    let chars = desk.json("ngram train --test test --tokens chars");
    assert_eq!(
        grid(&tokens, "tokenisations").cell(3, 0).value.number(),
        chars["bits_per_character"].as_f64()
    );
}

#[test]
fn a_changed_lambda_stays_as_typed_and_rescales_the_rest_and_f_fits_them() {
    let (mut settings, job) = (settings(&[("smoothing", "interpolation")]), Job::quiet(true));
    let (before, top) = (scene(&settings, "sentence", &job), Place::new("weights", 0, 0));
    before.solution.edit(top, Edit::Typed("1/3"), &before.at(), &mut settings).unwrap();
    let typed = scene(&settings, "sentence", &job);
    let weights = grid(&typed, "weights");
    assert_eq!(weights.show(&weights.cell(0, 0)), "1/3");
    assert_near(weights.cell(1, 0).value.number().unwrap(), 1.0 / 3.0, 1e-8);
    typed.solution.act(Verb::Fit, top, None, &typed.at(), &mut settings).unwrap();
    assert!(perplexity(&scene(&settings, "sentence", &job)) < perplexity(&typed).min(perplexity(&before)));
}
