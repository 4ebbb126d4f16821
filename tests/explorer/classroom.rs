//! The quiz, worksheets and help.

use super::Explorer;
use crate::support::Desk;

#[test]
fn the_quiz_hides_the_next_cell_then_marks_its_value_and_shows_the_working() {
    let mut explorer = Explorer::on("viterbi");
    explorer.press("g n n n Q").hides("0.064").press("Enter").answer("0.064");
    explorer.shows("✓ Right").shows("1 of 1 right").shows("0.32 × 0.4 × 0.5");
    explorer
        .press("n")
        .hides("0.0128")
        .press("Enter")
        .answer("0.02")
        .shows("✗ Not right")
        .shows("1 of 2 right");
}

#[test]
fn the_quiz_marks_the_cells_that_were_picked() {
    Explorer::on("viterbi").press("g n n n Q Left Space Up Space Enter Enter").shows("✓ Right");
    Explorer::on("viterbi")
        .press("g n n n Q Left Space Enter Enter")
        .shows("✗ Not right")
        .shows("also reads (hot");
    Explorer::on("viterbi")
        .press("g n n n Q Left Space Up Space Right Space Enter Enter")
        .shows("does not read");
}

#[test]
fn a_seed_gives_one_exercise_and_another_seed_another() {
    let desk = Desk::new();
    for pane in trellis::panes::all() {
        let exercise = |seed| desk.run(&format!("{} --exercise {seed} --format json", pane.command)).ok();
        assert_eq!(exercise(1), exercise(1));
        assert!((2..5).any(|seed| exercise(seed) != exercise(1)), "{}", pane.command);
    }
    Explorer::on("viterbi").press("Q r").shows("exercise-1").shows("Quiz").press("r").shows("exercise-2");
}

#[test]
fn a_blank_worksheet_gives_the_model_and_no_answers() {
    let desk = Desk::new();
    for format in ["markdown", "latex", "csv"] {
        let sheet = |kind| desk.run(&format!("viterbi --sheet {kind} --format {format}")).ok();
        assert!(sheet("blank").contains("0.8") && !sheet("blank").contains("0.064"), "{}", sheet("blank"));
        assert!(
            sheet("worked").contains("0.064") && sheet("worked").contains("from cold"),
            "{}",
            sheet("worked")
        );
    }
}

#[test]
fn the_explorer_exports_what_the_command_line_does() {
    let desk = Desk::new();
    let mut explorer = Explorer::on("viterbi");
    explorer
        .press("s")
        .choose(&["With the working", "LaTeX"])
        .answer(desk.path().join("a.tex").to_str().unwrap());
    assert_eq!(desk.read("a.tex"), desk.run("viterbi --sheet worked --format latex").ok());
}

#[test]
fn help_gives_the_algorithm_and_the_keys() {
    for pane in trellis::panes::all() {
        let mut explorer = Explorer::on(pane.command);
        let first_word = pane.guide[0].split(' ').next().unwrap();
        explorer.press("?").shows(first_word).press("End").shows("Undo and redo");
    }
}
