//! What holds for every command.

mod support;

use support::{Desk, TRELLIS};

const POINTS: &str = "x\n1.1\n1.3\n0.8\n9.2\n9.4\n8.7\n";

fn commands() -> impl Iterator<Item = &'static str> {
    trellis::panes::all().into_iter().map(|pane| pane.command)
}

#[test]
fn with_no_input_a_command_uses_its_example_and_says_so() {
    let desk = Desk::new();
    for command in commands() {
        let ran = desk.run(&format!("{command} --format json"));
        assert!(ran.err.contains("the example"), "{command}");
        assert!(ran.json()["notes"][0].as_str().unwrap().contains("the example"));
    }
}

#[test]
fn every_example_prints_in_every_format_with_the_same_bytes_at_any_thread_count() {
    let desk = Desk::new();
    for pane in trellis::panes::all() {
        for example in pane.examples {
            let run =
                |flags: &str| desk.run(&format!("{} --example {} {flags}", pane.command, example.name)).ok();
            assert_eq!(run("--format json --threads 1"), run("--format json --threads 3"));
            for line in run("--format jsonl").lines() {
                assert!(serde_json::from_str::<serde_json::Value>(line).unwrap().is_object());
            }
            for format in ["text", "csv", "markdown", "latex"] {
                let printed = run(&format!("--format {format}"));
                assert!(printed.lines().count() > 1 && !printed.contains("NaN"), "{} {format}", example.name);
            }
        }
    }
}

#[test]
fn piped_data_is_never_ignored_for_an_example() {
    let desk = Desk::new().with("points.csv", POINTS);
    let piped = desk.piped(POINTS, "gmm --components 2 --format json").json();
    assert_eq!(piped["model"], desk.json("gmm points.csv --components 2")["model"]);
    desk.piped("3 1 3\n", "viterbi").fails(2, &["--model"]);
    assert!(desk.piped("", "gmm").err.contains("the example"));
}

#[test]
fn piped_data_completes_the_other_inputs() {
    let desk = Desk::new();
    desk.run("viterbi --save model.json").ok();
    let piped = desk.piped("1 1 3\n", "viterbi --model model.json --format json").json();
    assert_eq!(piped["sequences"][0]["path"].as_array().unwrap().len(), 3);
    desk.run("viterbi --model model.json").fails(2, &[]);
}

#[test]
fn an_idle_pipe_is_not_waited_for_when_the_inputs_are_whole() {
    let desk = Desk::new();
    desk.run("viterbi --save model.json").ok();
    let mut command = desk.command("viterbi --model model.json --observations '3 1' --output out.json");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let _held_open = child.stdin.take();
    assert!(child.wait().unwrap().success());
    assert!(desk.read("out.json").starts_with('{'));
}

#[test]
fn bad_usage_is_status_2_and_bad_input_status_1() {
    let desk = Desk::new();
    desk.run("gmm --components 0").fails(2, &["from 1 to"]);
    desk.run("gmm --example absent").fails(2, &["Choose one of"]);
    desk.run("gmm --view absent").fails(2, &["Choose one of"]);
    desk.run("gmm absent.csv").fails(1, &["absent.csv", "Check the path"]);
    desk.run("gmm .").fails(1, &["folder"]);
    desk.run("--resume").fails(1, &["no saved work"]);
}

#[test]
fn no_command_writes_over_its_input() {
    let desk = Desk::new().with("points.csv", POINTS);
    std::os::unix::fs::symlink("points.csv", desk.path().join("link.csv")).unwrap();
    for flags in ["--save points.csv", "--output ./points.csv", "--output link.csv"] {
        desk.run(&format!("gmm points.csv {flags}")).fails(2, &["one of the inputs"]);
    }
    assert_eq!(desk.read("points.csv"), POINTS);
}

#[test]
fn a_failed_write_leaves_the_earlier_file_whole() {
    let desk = Desk::new().with("table.csv", "earlier");
    let script = format!("ulimit -f 8; exec {TRELLIS} span --length 5000 --output table.csv");
    let ran =
        std::process::Command::new("sh").args(["-c", &script]).current_dir(desk.path()).output().unwrap();
    assert_eq!(ran.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&ran.stderr).contains("table.csv: there is no room"));
    assert_eq!(
        (desk.read("table.csv").as_str(), std::fs::read_dir(desk.path()).unwrap().count()),
        ("earlier", 1)
    );
    desk.run("span --output absent/table.csv").fails(1, &["absent/table.csv"]);
}

#[test]
fn users_text_does_nothing_in_an_export() {
    let desk = Desk::new().with(
        "words.txt",
        "=SUM(A1) \\input{x} a|b <svg/onload=x> @b\n\\input{x} =SUM(A1) <svg/onload=x>\na|b @b c\n",
    );
    let export =
        |flags: &str| desk.run(&format!("lsa words.txt --tokens whitespace --sheet worked {flags}")).ok();
    let csv = export("--format csv");
    let rows = csv::ReaderBuilder::new()
        .flexible(true)
        .has_headers(false)
        .from_reader(csv.as_bytes())
        .into_records();
    assert!(
        csv.contains("SUM(A1)")
            && rows.flatten().all(|row| row.iter().all(|cell| !cell.starts_with(['=', '@'])))
    );
    assert!(!export("--format latex").contains("\\input"));
    let markdown = export("--format markdown");
    assert!(!markdown.contains("a|b") && !markdown.replace("\\<", "").contains("<svg"), "{markdown}");
    let svg = desk.run("lsa words.txt --tokens whitespace --view map --format svg").ok();
    assert!(svg.contains("&lt;svg") && svg.matches("<svg").count() == 1, "{svg}");
}

#[test]
fn help_completions_and_the_manual_name_every_command() {
    let desk = Desk::new();
    for command in commands() {
        assert!(desk.run(&format!("{command} --help")).ok().contains(&format!("  trellis {command}")));
        assert!(desk.run("completions bash").ok().contains(command));
        assert!(desk.run("manual").ok().contains(&format!("TRELLIS {}", command.to_uppercase())));
    }
}

/// A page's `sh` blocks run in order in one empty folder. Those that build or install are left out.
#[test]
fn the_commands_in_the_manual_run() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = std::fs::read_dir(root.join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let folder = std::path::Path::new(TRELLIS).parent().unwrap();
    let mut blocks = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|extension| extension == "md")) {
        let (desk, text) = (Desk::new(), std::fs::read_to_string(&page).unwrap());
        let scripts = text.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
        for script in scripts.filter(|script| !script.contains("cargo ") && !script.contains("benches/")) {
            let mut shell = std::process::Command::new("bash");
            shell
                .args(["-e", "-o", "pipefail", "-c", script])
                .current_dir(desk.path())
                .stdin(std::process::Stdio::null());
            let ran = shell.env("PATH", format!("{}:{}", folder.display(), env!("PATH"))).output().unwrap();
            assert!(
                ran.status.success(),
                "{}:\n{script}\n{}",
                page.display(),
                String::from_utf8_lossy(&ran.stderr)
            );
            blocks += 1;
        }
    }
    assert!(blocks >= commands().count());
}
