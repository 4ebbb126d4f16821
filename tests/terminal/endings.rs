//! However the program ends, the terminal is given back and the work is kept.

use super::Terminal;
use crate::support::Desk;
use rustix::process::Signal;

fn autosaves(desk: &Desk) -> usize {
    std::fs::read_dir(desk.path().join("state/trellis/autosaves")).map_or(0, Iterator::count)
}

fn resumed_limit(desk: &Desk) -> f64 {
    desk.json("--resume")["limit"].as_f64().unwrap()
}

#[test]
fn quitting_without_a_change_restores_the_terminal_and_saves_nothing() {
    let desk = Desk::new();
    let mut terminal = Terminal::open(&desk, "");
    assert!(terminal.send("2v\t5q").ends().success());
    terminal.assert_restored();
    assert_eq!(autosaves(&desk), 0);
}

#[test]
fn a_signal_restores_the_terminal_and_keeps_the_work() {
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let desk = Desk::new();
        let mut terminal = Terminal::open(&desk, "");
        assert!(!terminal.send("+").shows("▸9").signal(signal).ends().success());
        terminal.assert_restored();
        assert_eq!(resumed_limit(&desk), 0.375);
    }
}

#[test]
fn a_plain_start_tells_of_kept_work_and_leaves_it_alone() {
    let desk = Desk::new();
    Terminal::open(&desk, "span --skip 9").send("q").ends();
    Terminal::open(&desk, "").shows("trellis --resume").send("q").ends();
    Terminal::open(&desk, "--resume").shows("▸9").send("q").ends();
    assert_eq!((autosaves(&desk), resumed_limit(&desk)), (1, 0.375));
}

#[test]
fn two_running_copies_both_keep_their_work() {
    let desk = Desk::new();
    let (mut first, mut second) = (Terminal::open(&desk, ""), Terminal::open(&desk, ""));
    first.send("-q").ends();
    second.send("+q").ends();
    assert_eq!((autosaves(&desk), resumed_limit(&desk)), (2, 0.375));
}

#[test]
fn ctrl_z_gives_the_shell_its_terminal_and_fg_redraws() {
    let desk = Desk::new();
    let mut terminal = Terminal::shell(&desk, "PS1='ready> ' exec bash --norc --noediting -i", (80, 24));
    terminal.shows("ready>").send("trellis\n").shows("q quit").send("\x1a").shows("Stopped");
    terminal.quiet().assert_restored();
    terminal.send("fg\n").shows("q quit").send("+").shows("▸9").send("q");
    terminal
        .until("the shell", |terminal| !terminal.parser.screen().alternate_screen())
        .quiet()
        .assert_restored();
    assert!(!terminal.parser.screen().contents().contains("62;22c"));
}

#[test]
fn inputs_that_cannot_be_read_end_with_their_error() {
    let desk = Desk::new();
    let mut terminal = Terminal::shell(&desk, "exec trellis gmm absent.csv", (80, 24));
    assert_eq!(terminal.ends().exit_code(), 1);
    terminal.shows("absent.csv: there is no such file").assert_restored();
    assert_eq!(autosaves(&desk), 0);
}

/// Closing the master side is what `sshd` does when the line drops.
#[test]
fn a_dropped_line_ends_the_program_and_keeps_the_work() {
    use std::io::{Read, Write};
    for script in ["exec \"$0\"", "trap '' HUP; exec \"$0\""] {
        let desk = Desk::new();
        let pair = portable_pty::native_pty_system().openpty(super::size(80, 24)).unwrap();
        let mut command = portable_pty::CommandBuilder::new("sh");
        command.args(["-c", script, crate::support::TRELLIS]);
        command.env("XDG_STATE_HOME", desk.path().join("state"));
        let mut child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, mut keys) =
            (pair.master.try_clone_reader().unwrap(), pair.master.take_writer().unwrap());
        let mut parser = super::emulator(80, 24);
        for (text, key) in [("q quit", "+"), ("0.375", "")] {
            while !parser.screen().contents().contains(text) {
                let mut bytes = [0; 4096];
                let count = reader.read(&mut bytes).unwrap();
                parser.process(&bytes[..count]);
            }
            keys.write_all(key.as_bytes()).unwrap();
        }
        drop((reader, keys, pair));
        child.wait().unwrap();
        assert_eq!(resumed_limit(&desk), 0.375);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_command_that_is_killed_while_it_writes_leaves_only_the_earlier_file() {
    use std::io::Write;
    let desk = Desk::new().with("out.txt", "earlier");
    let mut command = desk.command("span --extract - --output out.txt");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    // This is far more than a pipe holds, so the command is under way once it has been taken.
    child.stdin.as_mut().unwrap().write_all("one two three\n".repeat(500_000).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(std::fs::read_dir(desk.path()).unwrap().count(), 1);
    assert_eq!(desk.read("out.txt"), "earlier");
}
