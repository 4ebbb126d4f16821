//! Stepping through the views, and changing rules in place.

use trellis::explain::{Notation, Place, Value};
use trellis::report::{Format, Sheet};
use trellis::view::{At, Edit, Job, Output, Pane, Scene, Settings, Verb, find_view};

pub fn pane() -> &'static Pane {
    crate::support::pane("parse")
}

fn solved(settings: Settings, view: &str) -> Scene {
    let solution = settings.solve(&Job::quiet(true)).unwrap();
    let view = find_view(&*solution, Some(view)).unwrap();
    Scene::solved(solution, settings, view)
}

fn example(name: &str, view: &str) -> Scene {
    solved(Settings::from_example(pane(), name).unwrap(), view)
}

fn written(scene: &Scene, output: Output) -> String {
    let mut out = Vec::new();
    scene.write(output, "", &[], &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// The page with single spaces.
fn page(scene: &Scene) -> String {
    written(scene, Output::Page(Format::Text, Sheet::Values)).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The saved grammar after a verb on one of astronomers' rules, or the error.
fn after(verb: Verb, rule: usize, typed: Option<&str>) -> String {
    let scene = example("astronomers", "chart");
    let mut settings = scene.settings.clone();
    let acted = scene.solution.act(verb, Place::new("rules", rule, 0), typed, &scene.at(), &mut settings);
    match acted.and_then(|_| settings.solve(&Job::quiet(true))) {
        Ok(_) => written(&solved(settings, "chart"), Output::Model),
        Err(error) => error.cause,
    }
}

#[test]
fn the_chart_fills_one_cell_a_step_and_never_before_its_children() {
    let scene = example("tea", "total");
    for step in 1..=scene.step {
        let now = Scene { step, ..scene.clone() };
        let grid = scene.solution.figure("total", &now.at()).grid().unwrap();
        let filled = |row, column| !matches!(grid.cell(row, column).value, Value::Pending | Value::Blank);
        assert_eq!((0..25).filter(|index| filled(index / 5, index % 5)).count(), step);
        let Place { row, column, .. } = scene.solution.step(&now.at()).cell.unwrap();
        let working = grid.explain(row, column);
        let mut children =
            working.sourced().filter_map(|factor| factor.source).filter(|source| source.grid == "total");
        assert!(filled(row, column) && children.all(|child| filled(child.row, child.column)));
    }
}

#[test]
fn a_quiz_follows_the_steps_in_every_chart_and_the_cells_panel_gives_nothing_away() {
    for view in ["chart", "ways", "best", "total"] {
        let scene = example("astronomers", view);
        let veiled = scene.solution.step(&scene.at()).cell;
        assert_eq!(veiled, Some(Place::new(view, 0, 4)));
        let rows =
            |veiled| scene.solution.figure("cell", &At { veiled, ..scene.at() }).grid().unwrap().rows.len;
        assert_eq!([rows(None), rows(veiled)], [1, 0]);
    }
}

#[test]
fn a_cell_explains_each_split_and_rule() {
    let scene = example("astronomers", "total");
    let working = scene.solution.figure("total", &scene.at()).grid().unwrap().explain(1, 4);
    let wanted = [
        "V[2] NP[3-5]: 0.7 × 1 × 0.01296 = 0.009072",
        "VP[2-3] PP[4-5]: 0.3 × 0.126 × 0.18 = 0.006804",
        "sum = 0.015876",
    ];
    assert_eq!(working.lines(Notation::Plain)[1..], wanted);
}

#[test]
fn each_transformation_marks_the_rules_that_it_changes() {
    let scene = example("tea", "normal-form");
    for (step, removed, added) in [
        (2, "− PP → 'in' NP 1", "+ PP → T1 NP 1"),
        (3, "− VP → V NP PP 0.4", "+ VP → X1 PP 0.4"),
        (4, "− Det → ε 0.4", "+ NP → N 0.28"),
        (5, "− S → VP 0.2", "+ S → V NP 0.12"),
    ] {
        let page = page(&Scene { step, ..scene.clone() });
        assert!(page.contains(removed) && page.contains(added), "{page}");
    }
}

#[test]
fn raising_a_rule_flips_the_attachment_even_if_keys_outrun_the_solver() {
    let scene = example("astronomers", "outline");
    assert!(page(&scene).contains("1 0.0009072 0.5714286 NP(stars with ears)"));
    let mut settings = scene.settings.clone();
    for _ in 0..3 {
        scene.solution.edit(Place::new("rules", 2, 0), Edit::Nudge(1), &scene.at(), &mut settings).unwrap();
    }
    let flipped = solved(settings, "outline");
    assert!(written(&flipped, Output::Model).contains("VP -> V NP [0.55]\nVP -> VP PP [0.45]\n"));
    assert!(page(&flipped).contains("1 0.0008019 0.5294118 VP(saw stars)"), "{}", page(&flipped));
}

#[test]
fn a_symbols_probabilities_can_be_typed_whole_and_stay_as_typed() {
    let scene = example("astronomers", "chart");
    let (mut settings, rule) = (scene.settings.clone(), Place::new("rules", 1, 0));
    let mut short = settings.clone();
    scene.solution.edit(rule, Edit::Typed("0.2 0.3"), &scene.at(), &mut short).unwrap();
    assert!(short.solve(&Job::quiet(true)).is_err_and(|error| error.cause.ends_with("would sum to 0.5")));
    scene.solution.edit(rule, Edit::Typed("1/3 2/3"), &scene.at(), &mut settings).unwrap();
    let edited = solved(settings, "chart");
    let rules = edited.solution.figure("rules", &edited.at()).grid().unwrap();
    assert_eq!([1, 2].map(|row| rules.show(&rules.cell(row, 0))), ["1/3", "2/3"]);
}

#[test]
fn rules_are_added_rewritten_and_removed_and_the_others_make_room() {
    for (verb, rule, typed, wanted) in [
        (Verb::Add, 0, Some("VP -> V [0.5]"), "VP -> V NP [0.35]\nVP -> VP PP [0.15]\nVP -> V [0.5]\n"),
        (Verb::Add, 0, Some("V -> 'heard'"), "V -> 'saw' [0.5]\nV -> 'heard' [0.5]\n"),
        (Verb::Add, 0, Some("D -> 'a' [0.2] | 'the'"), "D -> 'a' [0.2]\nD -> 'the' [0.8]\n"),
        (Verb::Add, 0, Some("V -> 'saw'"), "has V -> 'saw' already"),
        (Verb::Rename, 2, Some("VP -> V NP PP"), "VP -> V NP [0.7]\nVP -> V NP PP [0.3]\n"),
        (Verb::Rename, 2, Some("S -> VP"), "S -> NP VP [0.5]\nVP -> V NP [1]\nS -> VP [0.5]\n"),
        (Verb::Remove, 2, None, "VP -> V NP [1]\nNP"),
        (Verb::Remove, 0, None, "%start S\nVP"),
    ] {
        let found = after(verb, rule, typed);
        assert!(found.contains(wanted), "{typed:?}: {found}");
    }
}

#[test]
fn a_table_of_levels_marks_the_phrases_that_the_neighbouring_tree_lacks() {
    let mut scene = example("astronomers", "trees");
    scene.settings.set(scene.settings.parameter("tree-form").unwrap(), "table").unwrap();
    assert!(page(&scene).contains("3 V NP*── ──── ───╮ 4 NP PP── ───╮"), "{}", page(&scene));
    scene.positions.insert("tree".into(), 1);
    assert!(page(&scene).contains("3 VP* ────╮ PP── ───╮"), "{}", page(&scene));
}

#[test]
fn with_no_parse_the_largest_pieces_and_the_missing_word_are_shown() {
    let mut settings = Settings::first_example(pane());
    settings.set(settings.parameter("sentence").unwrap(), "astronomers saw stars with <b>").unwrap();
    let page = page(&solved(settings.clone(), "outline"));
    assert!(page.contains(r#"lacks "<b>" (word 5)"#) && page.contains("╰ NP stars P with <b>"), "{page}");
    assert!(
        written(&solved(settings, "trees"), Output::Page(Format::Svg, Sheet::Values)).contains("&lt;b&gt;")
    );
}

#[test]
fn the_command_line_makes_the_same_edits_and_names_one_that_fails() {
    let desk = crate::support::Desk::new().with("g.cfg", "S -> add 'b' | 'c'\nadd -> 'a' | 'z'\n");
    let edits = r#"--set "add -> 'a' [1/4]" --set "add add -> 'y' [0.2]" --set "S -> 'c' => S -> 'd'""#;
    let saved = desk.run(&format!(r#"parse g.cfg {edits} --set "remove add -> 'z'" --save -"#)).ok();
    assert_eq!(saved, "S -> add 'b' [0.5]\nS -> 'd' [0.5]\nadd -> 'a' [0.5]\nadd -> 'y' [0.5]\n");
    desk.run(r#"parse g.cfg --set "S -> 'q' [0.1]""#).fails(1, &["--set", "no rule S -> 'q'", "put add"]);
    desk.run(r#"parse g.cfg --set "S -> 'c'""#).fails(1, &["no probability"]);
}
