//! Decides what a command works on: its flags, piped data, a workspace or an example.

use super::flags;
use crate::error::{Error, Result};
use crate::formats::Origin;
use crate::view::{Pane, Settings};
use clap::ArgMatches;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::FileType;
use std::io::{BufRead, stdin};

/// The settings, and a note if an example stands in for missing input. `saved` is from a workspace.
pub fn settings(
    pane: &'static Pane,
    matches: Option<&ArgMatches>,
    saved: Option<Settings>,
) -> Result<(Settings, Option<String>)> {
    let mut flags = matches.map(|own| flags::given(pane, own)).unwrap_or_default();
    let data = Settings::parameters(pane).find(|parameter| parameter.positional);
    let has_input = flags.iter().any(|(parameter, _)| parameter.input);
    let example = match matches
        .map(|own| (own.get_one::<String>("example"), own.get_one("exercise")))
        .unwrap_or_default()
    {
        (Some(name), _) => Some(Settings::from_example(pane, name)?),
        (_, Some(seed)) => Some(Settings::exercise(pane, *seed)?),
        _ => None,
    };
    let wants_data = data.is_some() && !has_input;
    if (example.is_some() && wants_data || data.is_none() && flags.is_empty())
        && saved.is_none()
        && data_is_waiting()
    {
        let remedy = "Leave out --example, give - as the file that it stands for, or add < /dev/null.";
        return Err(Error::usage("data was piped in, but an example would be used", remedy));
    }
    if let Some(start) = example.or(saved) {
        return Ok((start.with_flags(&flags)?, None));
    }
    let own = Settings::empty(pane).with_flags(&flags)?;
    let is_stdin = |(parameter, _): (_, _)| {
        own.source(parameter).is_some_and(|file| file.origin == Origin::StandardInput)
    };
    match own.given().filter(|given| is_stdin(*given)).count() {
        0 => {}
        1 => return Ok((own, None)),
        _ => return Err(Error::usage("standard input is named twice", "Give a file for one of them.")),
    }
    // Standard input may be an idle pipe that a script passed on, so it is read only if it is needed.
    if let Some(data) = data.filter(|data| !own.is_set(data))
        && is_redirected()
        && (!has_input || (pane.needs_file)(&own))
        && has_data()
    {
        flags.push((data, "-".into()));
        return Ok((Settings::empty(pane).with_flags(&flags)?, None));
    }
    if has_input {
        return Ok((own, None));
    }
    let note = format!("No input was given, so this is the example {}.", pane.examples[0].name);
    Ok((Settings::first_example(pane).with_flags(&flags)?, Some(note)))
}

fn is_redirected() -> bool {
    let kind = rustix::fs::fstat(stdin()).map(|status| FileType::from_raw_mode(status.st_mode));
    matches!(kind, Ok(FileType::Fifo | FileType::RegularFile | FileType::Socket))
}

/// Waits for the first byte, and leaves it unread.
fn has_data() -> bool {
    stdin().lock().fill_buf().is_ok_and(|bytes| !bytes.is_empty())
}

fn data_is_waiting() -> bool {
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 30_000_000 };
    is_redirected()
        && poll(&mut [PollFd::new(&stdin(), PollFlags::IN)], Some(&PATIENCE)) == Ok(1)
        && has_data()
}
