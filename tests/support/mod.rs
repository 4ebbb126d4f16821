//! Runs the real binary as a user would, and finds a tab by its command.
#![allow(dead_code, reason = "each test target uses a part of this module")]

use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use trellis::view::Pane;

pub const TRELLIS: &str = env!("CARGO_BIN_EXE_trellis");

pub fn pane(command: &str) -> &'static Pane {
    trellis::panes::all().into_iter().find(|pane| pane.command == command).unwrap()
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails(self, status: i32, words: &[&str]) {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        for word in words {
            assert!(self.err.contains(word), "no {word:?} in {:?}", self.err);
        }
    }
}

/// A folder of its own to run in.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.path().join(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    /// `arguments` are split as a shell would split them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(TRELLIS);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.path());
        command.env("XDG_STATE_HOME", self.path().join("state")).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        finished(self.command(arguments).output().unwrap())
    }

    pub fn piped(&self, input: impl Into<Vec<u8>>, arguments: &str) -> Ran {
        let mut command = self.command(arguments);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.into());
        std::thread::spawn(move || stdin.write_all(&input));
        finished(child.wait_with_output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --format json")).json()
    }
}

fn finished(output: std::process::Output) -> Ran {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

/// The path of a public data set, for the `shared_data` target.
pub fn shared(name: &str) -> String {
    format!("{}/../shared/data/{name}", env!("CARGO_MANIFEST_DIR"))
}
