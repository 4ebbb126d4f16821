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
