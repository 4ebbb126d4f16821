//! Changing things, following numbers, and undo.

use super::{Explorer, pane};
use trellis::view::{Pane, Settings, Theme};

#[test]
fn a_change_follows_at_once_and_the_step_stays() {
    Explorer::on("span").press("g n n n +").shows("▸9").shows("step 3 of").shows("0.375");
}

#[test]
fn undo_and_redo_cover_edits_in_every_tab() {
    let mut explorer = Explorer::on("span");
    let span = explorer.screen();
    let viterbi = explorer.press("+ 2").screen();
    let edited = explorer.press("+").screen();
    assert_ne!(edited, viterbi);
    assert_eq!(explorer.press("u").screen(), viterbi);
    assert_eq!(explorer.press("u").screen(), span);
    assert_eq!(explorer.press("Ctrl-R Ctrl-R").screen(), edited);
}

#[test]
fn a_refused_value_stays_in_its_prompt_with_the_valid_range() {
    let mut explorer = Explorer::on("span");
    explorer.press("BackTab Enter").answer("0").shows("skip cannot be").shows("from 1 to");
    explorer.press("Backspace 3 Enter").shows("▸3").hides("cannot be");
}

#[test]
fn enter_goes_to_a_source_and_backspace_comes_back() {
    let mut explorer = Explorer::on("viterbi");
    let before = explorer.press("g n n n n").shows("▸↖0.06400").screen();
    explorer.press("Enter").shows("▸0.32000");
    assert_eq!(explorer.press("Backspace").screen(), before);
}

#[test]
fn a_paused_screen_depends_only_on_the_step() {
    for pane in trellis::panes::all() {
        let mut explorer = Explorer::on(pane.command);
        let direct = explorer.press("g n n").screen();
        assert_eq!(explorer.press("G p g n n n p").screen(), direct, "{}", pane.command);
    }
}

#[test]
fn escape_never_quits() {
    assert_eq!(Explorer::on("span").press("Esc ? Esc Esc").hides("Span: help").app.take_effects(), []);
}

#[test]
fn a_solve_that_panics_is_shown_and_the_last_good_state_stays() {
    static FRAGILE: std::sync::LazyLock<Pane> = std::sync::LazyLock::new(|| Pane {
        solve: |settings, job| {
            assert_eq!(settings.text(settings.parameter("skip").unwrap()), "8", "on purpose");
            (pane("span").solve)(settings, job)
        },
        stream: None,
        ..*pane("span")
    });
    let mut explorer = Explorer::themed(Settings::first_example(&FRAGILE), Theme::FULL);
    let before = explorer.screen();
    explorer.press("+").shows("Trellis itself failed").shows("on purpose");
    assert_eq!(explorer.press("Esc").screen(), before);
}
