//! The command line: reads the arguments, then opens the explorer or prints a result.

mod flags;
mod inputs;
mod print;

use crate::error::{Error, ErrorKind, Result};
use crate::report::visible;
use crate::view::Pane;
use clap::ArgMatches;
use std::io::Write;
use std::process::ExitCode;

/// Runs the program. The status is 0, 1 for bad input, or 2 for bad usage.
pub fn main() -> ExitCode {
    let panes = crate::panes::all();
    let matches = flags::command(&panes).get_matches();
    match run(&panes, &matches) {
        Err(error) if error.kind != ErrorKind::Cancelled => {
            let _ = writeln!(std::io::stderr(), "error: {}", visible(&error.to_string()));
            ExitCode::from(if error.kind == ErrorKind::Usage { 2 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}

fn run(panes: &[&'static dyn Pane], matches: &ArgMatches) -> Result<()> {
    let Some((name, own)) = matches.subcommand() else { return Err(Error::usage("no command", "Name one.")) };
    let pane = *panes
        .iter()
        .find(|pane| pane.command() == name)
        .ok_or_else(|| Error::usage("no command", "Name one."))?;
    let threads = matches.get_one::<u16>("threads").map_or(0, |threads| usize::from(*threads));
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).build_global();
    let request = print::Request::new(matches);
    let (settings, note) = inputs::settings(pane, own, None)?;
    let _ = request.prints(&settings);
    request.run(settings, None, note.into_iter().collect())
}
