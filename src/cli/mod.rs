//! The command line: reads the arguments, then opens the explorer or prints a result.

mod flags;
mod inputs;
mod print;
mod progress;

use crate::app::{self, App, Bookmark, Workspace};
use crate::error::{Error, ErrorKind, Result};
use crate::formats::visible;
use crate::view::{Pane, Theme};
use clap::ArgMatches;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Arc, atomic::AtomicBool};

/// Runs the program. The status is 0, 1 for bad input, or 2 for bad usage.
pub fn main() -> ExitCode {
    // With this handled, a limit on file size is an error like a full disk.
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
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

fn run(panes: &[&'static Pane], matches: &ArgMatches) -> Result<()> {
    match matches.subcommand() {
        Some(("completions", own)) => return print_completions(panes, own),
        Some(("manual", _)) => return print::deliver(None, |out| Ok(flags::write_manual(panes, out)?)),
        _ => {}
    }
    let saved = saved_workspace(panes, matches)?;
    let is_saved = saved.is_some();
    let mut workspace = saved.unwrap_or_else(|| Workspace::new(panes));
    let command =
        matches.subcommand_name().and_then(|name| panes.iter().position(|pane| pane.command == name));
    workspace.current = command.unwrap_or(workspace.current);
    let (pane, tab) = (panes[workspace.current], &mut workspace.tabs[workspace.current]);
    let own = matches.subcommand().map(|(_, own)| own);
    let (settings, note) = inputs::settings(pane, own, is_saved.then(|| tab.settings.clone()))?;
    let is_changed = settings != tab.settings;
    if is_changed {
        *tab = Bookmark::new(settings.clone());
    }

    let request = print::Request::new(matches);
    let prints = request.prints(&settings) || !std::io::stdout().is_terminal();
    let threads = matches.get_one::<u16>("threads").map_or(0, |threads| usize::from(*threads));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    let pool = if prints { pool } else { pool.start_handler(|_| app::yield_to_the_screen()) };
    // This fails only if the pool has been started already, and it then has every core.
    let _ = pool.build_global();
    if prints {
        let opened = matches.get_one::<String>("workspace");
        return request.run(
            settings,
            tab.kept.take(),
            note.into_iter().collect(),
            opened.map(String::as_str),
        );
    }

    tab.view = request.view.clone().or(tab.view.take());
    let mut app = App::new(workspace, Theme::from_environment(matches.get_flag("ascii")));
    request.step.into_iter().for_each(|step| app.open_at(step));
    if is_changed {
        app.mark_changed();
    }
    match note.filter(|_| command.is_some()) {
        Some(note) => app.tell(note),
        None if !is_saved && !is_changed && app::newest_autosave().is_some() => {
            app.tell("Your last work was kept: trellis --resume brings it back.");
        }
        None => {}
    }
    app::run(app, is_changed)
}

fn saved_workspace(panes: &[&'static Pane], matches: &ArgMatches) -> Result<Option<Workspace>> {
    let path = if matches.get_flag("resume") {
        let none = || Error::input("there is no saved work to resume", "Start without --resume.");
        Some(app::newest_autosave().ok_or_else(none)?.display().to_string())
    } else {
        matches.get_one::<String>("workspace").cloned()
    };
    path.map(|path| Workspace::read(&path, panes)).transpose()
}

fn print_completions(panes: &[&'static Pane], matches: &ArgMatches) -> Result<()> {
    let mut script = Vec::new();
    if let Some(shell) = matches.get_one::<clap_complete::Shell>("shell") {
        // The generator panics if a write fails, so it writes to memory.
        clap_complete::generate(*shell, &mut flags::command(panes), "trellis", &mut script);
    }
    print::deliver(None, |out| Ok(out.write_all(&script)?))
}
