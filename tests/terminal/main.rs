//! The real binary on a pseudo-terminal.

mod endings;
mod link;
#[path = "../support/mod.rs"]
mod support;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use rustix::process::{Pid, Signal, kill_process};
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use support::{Desk, TRELLIS};

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const QUESTION: &[u8] = b"\x1b[c";
const ANSWER: &str = "\x1b[?62;22c";

struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    parser: vt100::Parser,
    bytes: Vec<u8>,
    /// Whether it says that frames have arrived, as a real terminal does.
    answers: bool,
    answered: usize,
}

fn size(columns: u16, rows: u16) -> PtySize {
    PtySize { rows, cols: columns, ..PtySize::default() }
}

fn emulator(columns: u16, rows: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0)
}

impl Terminal {
    /// Runs a shell script in which `trellis` is the binary under test.
    fn shell(desk: &Desk, script: &str, (columns, rows): (u16, u16)) -> Self {
        let pair = native_pty_system().openpty(size(columns, rows)).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script]);
        command.cwd(desk.path());
        let folder = std::path::Path::new(TRELLIS).parent().unwrap();
        command.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
        command.env("XDG_STATE_HOME", desk.path().join("state"));
        command.env("LC_ALL", "C.UTF-8");
        command.env("TERM", "xterm-256color");
        ["NO_COLOR", "SSH_CONNECTION", "TMUX", "STY"].into_iter().for_each(|name| command.env_remove(name));
        let child = pair.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, output)) = (pair.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (keys, parser) = (pair.master.take_writer().unwrap(), emulator(columns, rows));
        Self {
            master: pair.master,
            keys,
            child,
            output,
            parser,
            bytes: Vec::new(),
            answers: true,
            answered: 0,
        }
    }

    fn open(desk: &Desk, arguments: &str) -> Self {
        let mut terminal = Self::shell(desk, &format!("exec trellis {arguments}"), (80, 24));
        terminal.shows("q quit");
        terminal
    }

    fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Takes in one piece of output, if any comes in time.
    fn receive(&mut self, patience: Duration) -> bool {
        let Ok(bytes) = self.output.recv_timeout(patience) else { return false };
        self.parser.process(&bytes);
        self.bytes.extend(bytes);
        self.answer();
        true
    }

    fn answer(&mut self) {
        while self.answers && self.answered < self.count(QUESTION) {
            self.answered += 1;
            let _ = self.keys.write_all(ANSWER.as_bytes());
        }
    }

    fn count(&self, sequence: &[u8]) -> usize {
        self.bytes.windows(sequence.len()).filter(|window| *window == sequence).count()
    }

    fn quiet(&mut self) -> &mut Self {
        while self.receive(Duration::from_millis(200)) {}
        self
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let started = Instant::now();
        while !holds(self) {
            self.receive(Duration::from_millis(20));
            assert!(started.elapsed() < PATIENCE, "never saw {what}:\n{}", self.parser.screen().contents());
        }
        self
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        self.until(text, |terminal| terminal.parser.screen().contents().contains(text))
    }

    fn signal(&mut self, signal: Signal) -> &mut Self {
        kill_process(Pid::from_raw(self.child.process_id().unwrap() as i32).unwrap(), signal).unwrap();
        self
    }

    #[track_caller]
    fn ends(&mut self) -> portable_pty::ExitStatus {
        let started = Instant::now();
        loop {
            if let Some(status) = self.child.try_wait().unwrap() {
                self.quiet();
                return status;
            }
            self.receive(Duration::from_millis(20));
            assert!(
                started.elapsed() < PATIENCE,
                "it is still running:\n{}",
                self.parser.screen().contents()
            );
        }
    }

    #[track_caller]
    fn assert_restored(&self) {
        let screen = self.parser.screen();
        assert!(!screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
        let modes = format!("{:?}", self.master.get_termios().unwrap().local_flags);
        assert!(modes.contains("ICANON") && modes.contains("ECHO |"), "{modes}");
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
    }
}
