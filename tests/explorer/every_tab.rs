//! Properties of all tabs, on all of their examples and on seeded exercises.

use super::Explorer;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use ratatui::layout::Position;
use trellis::app::Input;
use trellis::explain::{Grid, Value};
use trellis::report::{Format, Sheet};
use trellis::view::{At, Job, Motion, Output, Pane, Scene, Settings, Theme};

fn starts(pane: &'static Pane) -> impl Iterator<Item = Settings> {
    let examples = pane.examples.iter().map(move |example| Settings::from_example(pane, example.name));
    examples.chain((1..=3).map(move |seed| Settings::exercise(pane, seed))).map(Result::unwrap)
}

/// Each view at its first, last and two middle steps.
fn scenes(pane: &'static Pane) -> Vec<(String, Scene)> {
    let mut scenes = Vec::new();
    for settings in starts(pane) {
        let solution = settings.solve(&Job::quiet(true)).unwrap();
        assert_eq!(solution.problem(), None, "{}", settings.title());
        for view in solution.views() {
            let solved = Scene::solved(solution.clone(), settings.clone(), view);
            let mut steps = vec![0, solved.step / 2, (solved.step / 2 + 1).min(solved.step), solved.step];
            steps.dedup();
            let name = |step| format!("{}, view {}, step {step}", settings.title(), view.name);
            scenes.extend(steps.into_iter().map(|step| (name(step), Scene { step, ..solved.clone() })));
        }
    }
    scenes
}

/// Every cell of a small grid, and an even spread of a large one.
fn cells(grid: &Grid) -> impl Iterator<Item = (usize, usize)> + use<> {
    let (len, columns) = (grid.rows.len * grid.columns.len, grid.columns.len);
    (0..len).step_by((len / 60) | 1).map(move |index| (index / columns, index % columns))
}

fn explanations_come_to_their_cells(pane: &'static Pane) {
    let mut worked = 0;
    for (name, scene) in scenes(pane) {
        let (solution, at) = (&scene.solution, scene.at());
        let panels: Vec<_> =
            solution.views().iter().flat_map(|view| view.panels()).chain(solution.sheets()).collect();
        for id in scene.view.panels().chain(solution.sheets()) {
            let Some(grid) = solution.figure(id, &at).grid() else { continue };
            for (row, column) in cells(&grid) {
                let (value, explanation) = (grid.cell(row, column).value, grid.explain(row, column));
                let cell = format!(
                    "{name}, {id} ({row}, {column}) = {value:?}: {:#?}",
                    explanation.lines(grid.notation)
                );
                assert!(!value.number().is_some_and(f64::is_nan), "{cell}");
                let is_number = !matches!(value, Value::Text(_) | Value::Blank | Value::Pending);
                assert!(!is_number || !explanation.formula.is_empty(), "nothing explains {cell}");
                if explanation.evaluate().is_some() && is_number {
                    assert!(explanation.comes_to(&value), "{cell}");
                    worked += 1;
                }
                for factor in explanation.sourced().take(6) {
                    let source = factor.source.unwrap();
                    if !panels.contains(&source.grid) {
                        assert!(
                            scene.settings.parameter(source.grid).is_some(),
                            "{source:?} is nowhere, in {cell}"
                        );
                        continue;
                    }
                    let there = solution
                        .figure(source.grid, &At { step: factor.step.unwrap_or(at.step), ..at })
                        .grid();
                    assert!(
                        there.is_some_and(|grid| grid.contains(source.row, source.column)),
                        "{source:?} is missing, in {cell}"
                    );
                }
            }
        }
    }
    assert!(worked > 100, "only {worked} cells had working");
}

fn every_view_exports(pane: &'static Pane) {
    let settings = Settings::first_example(pane);
    let solution = settings.solve(&Job::quiet(true)).unwrap();
    for view in solution.views() {
        let scene = Scene::solved(solution.clone(), settings.clone(), view);
        let written = |output| {
            let mut out = Vec::new();
            scene.write(output, "", &[], &mut out).unwrap_or_else(|error| panic!("{}: {error}", view.name));
            String::from_utf8(out).unwrap()
        };
        assert!(written(Output::Page(Format::Markdown, Sheet::Values)).starts_with("# "));
        let latex = written(Output::Page(Format::Latex, Sheet::Worked));
        assert!(latex.ends_with("\\end{document}\n"));
        assert_eq!(latex.chars().find(|c| *c > 'ſ' && !"…–‹›".contains(*c)), None, "pdfLaTeX refuses it");
        if scene.solution.has_chart(scene.view, &scene.at()) {
            assert!(!written(Output::Page(Format::Svg, Sheet::Values)).contains("NaN"));
        }
    }
}

fn every_view_draws_in_plain_ascii(pane: &'static Pane) {
    let mut explorer = Explorer::themed(Settings::first_example(pane), Theme { colour: false, ascii: true });
    explorer.size = (120, 40);
    let keys = ["G", "g n n", "? PageDown", "Esc Tab", "Tab", "v"];
    for keys in keys.iter().cycle().take(10 * keys.len()) {
        let screen = explorer.press(keys).screen();
        assert!(screen.is_ascii(), "{:?} in\n{screen}", screen.chars().find(|c| !c.is_ascii()));
        let plain = ratatui::style::Color::Reset;
        assert!(explorer.buffer().content.iter().all(|cell| (cell.fg, cell.bg) == (plain, plain)));
    }
}

/// `s` and `y` are left out, since they write files.
fn random_keys_and_sizes_break_nothing(pane: &'static Pane) {
    let keys: Vec<_> = "n n n p g G Space + + - - Enter Enter Enter Backspace Tab Tab BackTab Up Down Down Left Right Right \
        PageUp PageDown Home End v v V F u Ctrl-R Q ! ? Esc Esc i w m c z Z N a e x r L f < >"
        .split_whitespace()
        .collect();
    let texts = [
        "0",
        "1",
        "2",
        "0.5",
        "1/3",
        "-1",
        "1e308",
        "nan",
        "a b",
        "1 2 1",
        "0.2 0.8",
        "我",
        "\u{1b}[2J",
        " ",
        "the",
    ];
    let seed = std::env::var("TRELLIS_KEY_SEED").map_or(0, |seed| seed.parse().unwrap());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    for settings in starts(pane).take(pane.examples.len() + 1) {
        let mut explorer = Explorer::themed(settings, Theme::FULL);
        for _ in 0..300 {
            let position = Position::new(random.random_range(0..80), random.random_range(1..24));
            match random.random_range(0..24) {
                0 => explorer.size = (random.random_range(0..140), random.random_range(0..50)),
                1 => explorer.size = (80, 24),
                2 => _ = explorer.input(Input::Click(position)),
                3 => _ = explorer.input(Input::Scroll(position, Motion::Down)),
                4..7 => {
                    _ = explorer.press("Esc Enter").answer(texts.choose(&mut random).unwrap()).press("Esc")
                }
                _ => _ = explorer.press(keys.choose(&mut random).unwrap()),
            }
            explorer.hides("Trellis itself failed").hides("NaN").hides("\u{1b}");
        }
    }
}

fn a_quiz_and_a_workspace_come_for_nothing(pane: &'static Pane) {
    let mut explorer = Explorer::themed(Settings::exercise(pane, 7).unwrap(), Theme::FULL);
    explorer.press("G");
    let has_quiz = (0..10).any(|_| {
        explorer.press("Q").screen().contains("Quiz, 0 of 0") || explorer.press("v").screen().is_empty()
    });
    assert!(has_quiz, "{}", explorer.screen());
    explorer.press("Enter").answer("-12345").shows("Not right").press("Esc + g n n");

    let desk = crate::support::Desk::new();
    let path = desk.path().join("lesson.toml");
    explorer.app.workspace().write(&path).unwrap();
    let saved = trellis::app::Workspace::read(path.to_str().unwrap(), &trellis::panes::all()).unwrap();
    let mut reopened = Explorer::of(saved, Theme::FULL);
    assert_eq!(reopened.press("p n").screen(), explorer.press("p n").screen());
}

macro_rules! for_each_tab {
    ($($tab:ident = $command:literal),*) => {$(
        mod $tab {
            for_each_tab!($command: explanations_come_to_their_cells, every_view_exports, every_view_draws_in_plain_ascii,
                random_keys_and_sizes_break_nothing, a_quiz_and_a_workspace_come_for_nothing);
        }
    )*};
    ($command:literal: $($property:ident),*) => {$(
        #[test]
        fn $property() {
            super::$property(crate::pane($command));
        }
    )*};
}

for_each_tab!(
    span = "span",
    viterbi = "viterbi",
    forward_backward = "forward-backward",
    baum_welch = "baum-welch",
    gmm = "gmm",
    tag = "tag",
    parse = "parse",
    ngram = "ngram",
    lsa = "lsa"
);
