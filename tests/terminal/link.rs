//! What is sent to the terminal, and what a slow or odd link does to the keys.

use super::{QUESTION, Terminal, size};
use crate::support::Desk;
use std::time::Duration;

#[test]
fn a_student_steps_through_viterbi() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "");
    terminal
        .send("2")
        .shows("0.0128")
        .send("gnnnn")
        .shows("step 4 of")
        .shows("0.06400")
        .shows("◂ best")
        .quiet();
    assert!(!terminal.parser.screen().contents().contains("0.01280"));
    assert!(terminal.send("q").ends().success());
}

#[test]
fn an_idle_screen_sends_nothing() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "");
    assert!(!terminal.send("gn").shows("step 1 of").quiet().receive(Duration::from_secs(1)));
}

#[test]
fn a_step_costs_at_most_1500_bytes_at_120_by_40() {
    for tab in trellis::panes::all().into_iter().map(|pane| pane.command) {
        let desk = Desk::new();
        let mut terminal = Terminal::shell(&desk, &format!("exec trellis {tab}"), (120, 40));
        terminal.shows("n/p step").send("g").quiet();
        let costs: Vec<usize> = (0..5)
            .map(|_| {
                let before = terminal.bytes.len();
                terminal
                    .send("n")
                    .until("the step", |terminal| terminal.bytes.len() > before)
                    .quiet()
                    .bytes
                    .len()
                    - before
            })
            .collect();
        assert!(costs.iter().all(|bytes| *bytes <= 1500), "{tab}: {costs:?}");
    }
}

#[test]
fn frames_are_dropped_while_earlier_ones_have_not_arrived() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "span --length 30");
    while terminal.count(QUESTION) == 0 {
        terminal.send("gng").receive(Duration::from_millis(50));
        terminal.send("G").receive(Duration::from_millis(50));
    }
    terminal.send("g").shows("step 0 of").answers = false;
    let before = terminal.bytes.len();
    for _ in 0..100 {
        terminal.send("n").receive(Duration::from_millis(5));
    }
    let sent = terminal.quiet().bytes.len() - before;
    assert!(sent < 5_000, "{sent} bytes were queued");
    terminal.answers = true;
    terminal.answer();
    terminal.shows("step 100 of");
}

#[test]
fn a_terminal_that_never_answers_is_never_waited_for() {
    let desk = Desk::new();
    let mut terminal = Terminal::shell(&desk, "exec trellis", (80, 24));
    terminal.answers = false;
    terminal.shows("q quit").send("g");
    for step in 1..=30 {
        terminal.send("n").shows(&format!("step {step} of"));
    }
    assert!(terminal.count(QUESTION) <= 1 && terminal.count(b"\x1b[6n") == 0);
}

#[test]
fn an_arrow_key_split_by_the_link_still_moves() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "span --length 30");
    terminal.shows("n 30");
    for piece in ["\x1b", "[", "D"] {
        terminal.send(piece).receive(Duration::from_millis(40));
    }
    terminal.shows("n 29");
}

#[test]
fn a_key_that_is_reported_pressed_and_released_acts_once() {
    let desk = Desk::new();
    Terminal::open(&desk, "").send("g\x1b[110;1:1u\x1b[110;1:3u+").shows("▸9").shows("step 1 of");
}

#[test]
fn keys_work_while_data_is_piped_in() {
    let desk = Desk::new();
    let script = "printf 'x\\n1.1\\n1.3\\n0.8\\n9.2\\n9.4\\n8.7\\n' | trellis gmm --components 2";
    let mut terminal = Terminal::shell(&desk, script, (80, 24));
    assert!(terminal.shows("standard input").send("?").shows("GMM: help").send("qq").ends().success());
}

#[test]
fn the_mouse_chooses_tabs_and_cells_and_scrolls() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "span --length 30");
    terminal
        .send("\x1b[<0;45;5M\x1b[<0;45;5m")
        .shows("Comb, n 28")
        .send("\x1b[<64;45;5M")
        .shows("Comb, n 27");
    terminal.send("\x1b[<0;13;1M").shows("[2 Viterbi]");
}

#[test]
fn colours_are_indexed_and_absent_under_no_color() {
    let desk = Desk::new();
    let coloured = Terminal::open(&desk, "");
    assert!(coloured.count(b"38;5;") > 0 && coloured.count(b"8;2;") == 0);
    let mut plain = Terminal::shell(&desk, "NO_COLOR=1 LC_ALL=C exec trellis", (80, 24));
    plain.shows("q quit").shows(">0.4");
    assert!(plain.count(b"8;5;") == 0 && plain.bytes.is_ascii());
    let screen = plain.parser.screen();
    assert!((0..24).any(|row| (0..80).any(|column| screen.cell(row, column).unwrap().inverse())));
}

#[test]
fn escape_sequences_in_a_file_never_reach_the_terminal() {
    let desk = Desk::new().with("a.csv", "x\x1b]0;owned\x07,y\x1b[31m\n1.1,2.3\n1.4,2.1\n0.7,2.9\n1.2,1.5\n");
    let mut terminal = Terminal::open(&desk, "gmm a.csv --components 1");
    terminal.shows("\\u{1b}").send("vvv!").quiet();
    assert_eq!(terminal.count(b"\x1b]0") + terminal.count(b"\x07") + terminal.count(b"\x1b[31m"), 0);
    let printed = desk.run("gmm a.csv --components 1");
    assert!(!(printed.out + &printed.err).contains(['\x1b', '\x07']));
}

#[test]
fn a_tiny_window_says_what_it_needs_and_a_resize_redraws() {
    let desk = Desk::new();
    let mut terminal = Terminal::shell(&desk, "exec trellis", (30, 5));
    terminal.shows("60x16").parser = super::emulator(200, 60);
    terminal.master.resize(size(200, 60)).unwrap();
    terminal.shows("q quit");
}

#[test]
fn the_copied_command_goes_out_through_osc_52() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "");
    terminal.send("y").shows("trellis span");
    // "trellis span" in base 64.
    assert_eq!(terminal.count(b"\x1b]52;c;dHJlbGxpcyBzcGFu"), 1);
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let desk = Desk::new();
    let script = "{ trellis span --length 300000 --format csv 2>errors; echo $? >status; } | head -n 1";
    Terminal::shell(&desk, script, (80, 24)).ends();
    assert_eq!(desk.read("status"), "0\n");
    assert!(!desk.read("errors").contains("pipe"), "{}", desk.read("errors"));
}

#[test]
fn a_long_command_shows_a_progress_bar() {
    let script = "exec trellis span --skip 1 --lambda 10000 --length 20000000 --summary --format json";
    Terminal::shell(&Desk::new(), script, (80, 24)).shows("% ").shows("filling the table");
}
