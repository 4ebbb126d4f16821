//! Each tab's screen at 80x24.

use super::Explorer;

#[test]
fn each_tab_looks_as_it_was_last_approved() {
    for pane in trellis::panes::all() {
        let mut explorer = Explorer::on(pane.command);
        insta::assert_snapshot!(pane.command, explorer.press("g n n n n").screen());
    }
}

#[test]
fn chinese_text_lines_up() {
    use unicode_width::UnicodeWidthStr;
    let mut explorer = Explorer::on("lsa");
    let desk = crate::support::Desk::new().with("猫.txt", "我爱猫\n我爱狗\n狗追猫\n");
    let screen = explorer
        .press("o")
        .answer(desk.path().join("猫.txt").to_str().unwrap())
        .press("Esc")
        .shows("狗")
        .screen();
    for line in screen.lines().filter(|line| line.starts_with('│') && line.ends_with('│')) {
        assert_eq!(line.width(), 80, "{screen}");
    }
}

#[test]
fn a_large_screen_shows_the_tree_but_not_before_the_chart_is_full_or_in_a_quiz() {
    let mut explorer = Explorer::on("parse");
    explorer.hides("Tree 1").hides("How it works").size = (160, 48);
    explorer.shows("Tree 1").shows("from \\ to");
    explorer.press("p").hides("Tree 1").shows("How it works");
    explorer.press("Q").hides("Tree 1");
}
