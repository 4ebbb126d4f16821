use crate::support::assert_near;
use trellis::explain::{Grid, Place, Value};
use trellis::view::{At, Edit, Job, Outcome, Scene, Settings, Verb, find_view};

fn scene(example: &str, view: &str, changes: &[(&str, &str)]) -> Scene {
    let pane = crate::support::pane("tag");
    let mut settings = Settings::from_example(pane, example).unwrap();
    for (name, value) in changes {
        settings.set(settings.parameter(name).unwrap(), value).unwrap();
    }
    let solution = settings.solve(&Job::quiet(true)).unwrap();
    Scene::solved(solution.clone(), settings, find_view(&*solution, Some(view)).unwrap())
}

fn grid<'a>(scene: &'a Scene, id: &str, at: &At) -> Grid<'a> {
    scene.solution.figure(id, at).grid().unwrap()
}

fn number(grid: &Grid, row: &str, column: &str) -> f64 {
    let row = (0..grid.rows.len).find(|&index| (grid.rows.label)(index) == row).unwrap();
    let column = (0..grid.columns.len).find(|&index| (grid.columns.label)(index) == column).unwrap();
    grid.cell(row, column).value.number().unwrap()
}

#[test]
fn counts_grow_with_each_sentence_and_become_probabilities() {
    let scene = scene("fish", "counts", &[]);
    let at_step = |id, step, row, column| number(&grid(&scene, id, &At { step, ..scene.at() }), row, column);
    assert_eq!(
        [0, 1, 2, 3, 4, 5].map(|step| at_step("transition counts", step, "N", "M")),
        [0.0, 1.0, 1.0, 1.0, 2.0, 3.0]
    );
    assert_eq!([1, 2, 5].map(|step| at_step("emission counts", step, "fish", "V")), [1.0, 2.0, 2.0]);
    assert_near(at_step("transition estimates", 2, "N", "M"), 1.0 / 2.0, 1e-15);
    assert_near(at_step("transition estimates", 5, "N", "M"), 3.0 / 7.0, 1e-15);
    assert_near(at_step("emission estimates", 5, "fish", "V"), 2.0 / 5.0, 1e-15);
}

#[test]
fn the_viterbi_grid_matches_a_hand_calculation() {
    let scene = scene("fish", "viterbi", &[]);
    let delta = grid(&scene, "delta", &scene.at());
    let [bears, can_as_modal, can_as_verb] = [2.0 / 7.0, 3.0 / 7.0 * 2.0 / 3.0, 2.0 / 7.0 * 1.0 / 5.0];
    assert_near(number(&delta, "M", "2"), bears * can_as_modal, 1e-15);
    assert_near(number(&delta, "V", "end"), bears * can_as_modal * 2.0 / 5.0 * 3.0 / 5.0, 1e-15);
    assert_near(number(&delta, "N", "end"), bears * can_as_verb * 2.0 / 5.0 * 3.0 / 7.0 * 2.0 / 7.0, 1e-15);
    assert_eq!(scene.solution.headline(&scene.at()), "bears/N can/M fish/V");
}

#[test]
fn under_every_combination_each_factor_equals_its_source_and_the_working_comes_to_its_cell() {
    for bits in 0..16 {
        let switch = |bit: u8| if bits & bit != 0 { "on" } else { "off" };
        let order = if bits & 8 != 0 { "2" } else { "1" };
        let changes = [
            ("suffixes", switch(1)),
            ("lower-case", switch(2)),
            ("word-states", switch(4)),
            ("order", order),
            ("sentence", "Will blicks the"),
        ];
        let scene = scene("ambiguous", "viterbi", &changes);
        let (at, views) = (scene.at(), scene.solution.views());
        for id in views.iter().flat_map(|view| view.panels()).filter(|id| *id != "confusion") {
            let shown = grid(&scene, id, &at);
            for (row, column) in (0..shown.rows.len.min(25))
                .flat_map(|row| (0..shown.columns.len).map(move |column| (row, column)))
            {
                let working = shown.explain(row, column);
                assert!(
                    working.terms.is_empty() || working.comes_to(&shown.cell(row, column).value),
                    "{id} {row} {column} {changes:?}"
                );
                for factor in working.sourced() {
                    let source = factor.source.unwrap();
                    let [found, wanted] = [
                        &grid(&scene, source.grid, &at).cell(source.row, source.column).value,
                        &factor.value,
                    ]
                    .map(|value| value.number().unwrap());
                    assert!(
                        (found - wanted).abs() <= 1e-12 * wanted,
                        "{source:?} from {id} {row} {column} {changes:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_cell_of_the_confusion_matrix_leads_to_its_sentences() {
    let mut scene = scene("ambiguous", "confusion", &[]);
    let index = |name: &str| {
        let matrix = grid(&scene, "confusion", &scene.at());
        (0..matrix.rows.len).find(|&row| (matrix.rows.label)(row) == name).unwrap()
    };
    let positions = [("gold".into(), index("VERB")), ("chosen".into(), index("NOUN"))];
    scene.positions.extend(positions);
    let cases = grid(&scene, "cases", &scene.at());
    assert_eq!(cases.rows.len as f64, number(&grid(&scene, "confusion", &scene.at()), "VERB", "NOUN"));
    let row = (0..cases.rows.len)
        .find(|&row| cases.cell(row, 0).value == Value::text("The old [man] the boats ."))
        .unwrap();
    let mut settings = scene.settings.clone();
    let outcome =
        scene.solution.edit(Place::new("cases", row, 0), Edit::Pick, &scene.at(), &mut settings).unwrap();
    assert!(matches!(outcome, Outcome::Show { view: Some("viterbi"), .. }));
    assert_eq!(settings.text(settings.parameter("sentence").unwrap()), "The old man the boats .");
}

#[test]
fn one_key_switches_between_the_refined_and_the_textbook_model() {
    let mut scene = scene("ambiguous", "confusion", &[("order", "1")]);
    for wanted in [
        self::scene("ambiguous", "confusion", &[("textbook", "on")]),
        self::scene("ambiguous", "confusion", &[]),
    ] {
        let mut settings = scene.settings.clone();
        scene
            .solution
            .act(Verb::Switch, Place::new("confusion", 0, 0), None, &scene.at(), &mut settings)
            .unwrap();
        assert!(settings == wanted.settings);
        scene = wanted;
    }
}

#[test]
fn each_hmm_tab_can_solve_what_is_sent_to_it() {
    let scene = scene("ambiguous", "viterbi", &[]);
    for (typed, command) in [("2", "viterbi"), ("3", "forward-backward"), ("4", "baum-welch")] {
        let sent = scene.solution.act(
            Verb::Send,
            Place::new("delta", 0, 0),
            Some(typed),
            &scene.at(),
            &mut scene.settings.clone(),
        );
        let Ok(Outcome::Send(tab, values)) = sent else { panic!("nothing was sent to {command}") };
        assert_eq!(tab, command);
        let pane = crate::support::pane(tab);
        let mut settings = Settings::empty(pane);
        values
            .into_iter()
            .for_each(|(name, value)| settings.put(settings.parameter(name).unwrap(), Some(value)));
        if let Some(iterations) = settings.parameter("iterations") {
            settings.set(iterations, "2").unwrap();
        }
        assert_eq!(settings.solve(&Job::quiet(false)).unwrap().problem(), None);
    }
}
