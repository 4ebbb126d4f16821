//! Workspaces, saving, opening, and the copied command.

use super::{Explorer, pane};
use crate::support::{Desk, TRELLIS};
use trellis::app::Workspace;
use trellis::formats::Text;
use trellis::report::Format;
use trellis::view::{Job, Output, Scene, Settings, Theme};

const POINTS: &str = "x,y\n1.1,2.3\n1.4,2.1\n0.7,2.9\n1.2,1.5\n8.3,9.1\n8.9,9.8\n7.6,9.3\n8.1,8.2\n";

fn path(desk: &Desk, name: &str) -> String {
    desk.path().join(name).display().to_string()
}

fn result(settings: &Settings) -> serde_json::Value {
    let solution = settings.solve(&Job::quiet(true)).unwrap();
    let (view, mut out) = (solution.views()[0], Vec::new());
    Scene::solved(solution, settings.clone(), view)
        .write(Output::Report(Format::Json), "", &[], &mut out)
        .unwrap();
    serde_json::from_slice(&out).unwrap()
}

#[track_caller]
fn assert_copy_reproduces(explorer: &mut Explorer, desk: &Desk) -> String {
    let command = explorer.copied();
    let script = format!("{TRELLIS}{} --format json", command.strip_prefix("trellis").unwrap());
    let mut shell = std::process::Command::new("sh");
    let ran = shell
        .args(["-c", &script])
        .current_dir(desk.path())
        .stdin(std::process::Stdio::null())
        .output()
        .unwrap();
    // The explorer keeps such a workspace for good, in the state folder of whoever runs the tests.
    if let [_, _, flag, kept] = shlex::split(&command).unwrap().as_slice()
        && flag == "--workspace"
    {
        std::fs::remove_file(kept).unwrap();
    }
    assert!(ran.status.success(), "{command}: {}", String::from_utf8_lossy(&ran.stderr));
    let mut printed: serde_json::Value = serde_json::from_slice(&ran.stdout).unwrap();
    printed["notes"] = serde_json::json!([]);
    let workspace = explorer.app.workspace();
    assert_eq!(printed, result(&workspace.tabs[workspace.current].settings), "{command}");
    command
}

#[test]
fn the_copied_command_reproduces_every_tab_after_edits() {
    let desk = Desk::new();
    for pane in trellis::panes::all() {
        let mut explorer = Explorer::on(pane.command);
        assert_copy_reproduces(&mut explorer, &desk);
        assert_copy_reproduces(explorer.press("G + BackTab Down Down + +"), &desk);
    }
}

#[test]
fn a_file_name_is_quoted_in_the_copied_command() {
    let name = "it's $(touch owned) `a`; b.csv";
    let desk = Desk::new().with(name, POINTS);
    let mut explorer = Explorer::on("gmm");
    let command = assert_copy_reproduces(explorer.press("o").answer(&path(&desk, name)), &desk);
    assert!(!command.contains("--example") && !desk.path().join("owned").exists(), "{command}");
}

#[test]
fn a_workspace_holds_small_files_and_every_tabs_step() {
    let desk = Desk::new().with("points.csv", POINTS);
    let mut explorer = Explorer::on("gmm");
    let fitted = explorer.press("o").answer(&path(&desk, "points.csv")).press("g n n n").screen();
    let stepped = explorer.press("2 + g n n n n").screen();
    explorer.press("s").choose(&["Workspace"]).answer(&path(&desk, "lesson.toml")).shows("Saved");
    std::fs::remove_file(desk.path().join("points.csv")).unwrap();

    let mut student = Explorer::on("span");
    student.press("o").answer(&path(&desk, "lesson.toml"));
    assert_eq!(student.press("Esc").screen(), stepped);
    assert_eq!(student.press("5 Esc").screen(), fitted);
    student.press("u").shows("[1 Span]");
}

#[test]
fn the_explorer_asks_before_it_replaces_a_file_and_never_replaces_an_input() {
    let desk = Desk::new().with("points.csv", POINTS).with("old.json", "mine");
    let mut explorer = Explorer::on("gmm");
    explorer.press("o").answer(&path(&desk, "points.csv")).press("G s").choose(&["Model"]);
    explorer.answer(&path(&desk, "points.csv")).shows("one of the inputs").press("Esc s").choose(&["Model"]);
    explorer.answer(&path(&desk, "old.json")).shows("Replace the file?").press("Enter");
    assert_eq!((desk.read("old.json").as_str(), desk.read("points.csv").as_str()), ("mine", POINTS));
    explorer.answer(&path(&desk, "old.json")).press("y");
    assert!(desk.read("old.json").contains("\"gmm\""));
}

#[test]
fn a_bad_file_shows_its_error_and_the_last_result_stays() {
    let desk = Desk::new().with("bad.csv", POINTS.replace("0.7", "oops"));
    let mut explorer = Explorer::on("gmm");
    explorer.size = (160, 48);
    let before = explorer.press("G").screen();
    explorer.press("o").answer(&path(&desk, "bad.csv")).shows("line 4").shows("oops");
    assert_eq!(explorer.press("Esc").screen(), before);
    explorer.press("u").shows("nothing to undo");
}

#[test]
fn a_model_and_its_data_can_be_opened_one_after_the_other() {
    let model = r#"{"format": 1, "kind": "hmm", "states": ["fair", "bent"], "start": [0.5, 0.5], "transition": [[0.9, 0.1], [0.1, 0.9]],
        "emission": {"kind": "categorical", "symbols": ["H", "T"], "probabilities": [[0.5, 0.5], [0.9, 0.1]]}}"#;
    let desk = Desk::new().with("coin.json", model).with("tosses.txt", "H H H\n");
    for order in [["coin.json", "tosses.txt"], ["tosses.txt", "coin.json"]] {
        let mut explorer = Explorer::on("viterbi");
        for name in order {
            explorer.press("o").answer(&path(&desk, name));
        }
        explorer.shows("bent bent bent").shows("0.295245").press("3").shows("bent");
    }
}

#[test]
fn a_faulty_workspace_is_refused_with_its_line() {
    let header = "format = 1\nkind = \"workspace\"\n";
    for (text, words) in [
        ("format = 2\nkind = \"workspace\"\n".to_owned(), "newer Trellis"),
        (format!("{header}[tabs.span.settings]\nskip = 0\n"), "line 3"),
        (format!("{header}[tabs.span.settings]\nstride = 3\n"), "no setting \"stride\""),
        (format!("{header}[tabs.spam]\n"), "no tab \"spam\""),
        (format!("{header}[tabs.span\n"), "line 3"),
    ] {
        Desk::new().with("w.toml", text).run("--workspace w.toml").fails(1, &["w.toml", words]);
    }
}

#[test]
fn a_workspace_cannot_make_a_command_write_files() {
    let outputs = trellis::panes::all()
        .into_iter()
        .flat_map(|pane| Settings::parameters(pane).map(move |parameter| (pane, parameter)));
    let outputs: Vec<_> = outputs.filter(|(_, parameter)| parameter.output).collect();
    assert!(!outputs.is_empty());
    for (pane, parameter) in outputs {
        let text = format!(
            "format = 1\nkind = \"workspace\"\n[tabs.{}.settings]\n{} = \"x\"\n",
            pane.command, parameter.name
        );
        assert!(Workspace::parse(&Text::new("", text), "".as_ref(), &trellis::panes::all()).is_err());
    }
}

#[test]
fn every_example_survives_a_workspace() {
    let (desk, panes) = (Desk::new(), trellis::panes::all());
    for (index, command) in panes.iter().map(|pane| pane.command).enumerate() {
        for example in pane(command).examples {
            let settings = Settings::from_example(pane(command), example.name).unwrap();
            Explorer::themed(settings.clone(), Theme::FULL)
                .app
                .workspace()
                .write(&desk.path().join("w.toml"))
                .unwrap();
            let read = Workspace::read(&path(&desk, "w.toml"), &panes).unwrap();
            assert!(read.tabs[index].settings == settings, "{command} {}", example.name);
        }
    }
}

/// Every later release must still open this file whole.
#[test]
fn a_workspace_of_format_1_opens_whole() {
    let workspace =
        Workspace::parse(&Text::new("", include_str!("format-1.toml")), "".as_ref(), &trellis::panes::all())
            .unwrap();
    let mut explorer = Explorer::of(workspace, Theme::FULL);
    explorer
        .shows("[2 Viterbi]")
        .shows("step 4 of")
        .shows("1/3")
        .press("1")
        .shows("▸9")
        .press("5")
        .shows("iteration 1 of");
}
