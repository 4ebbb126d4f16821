//! Runs a command without the explorer.

use super::progress::{ShareBar, counting};
use crate::error::{Error, Result};
use crate::formats::{visible, visible_line, write_file};
use crate::report::{Format, Sheet};
use crate::view::{Job, Memo, Output, Scene, Settings, Stream, find_view};
use clap::ArgMatches;
use rustix::fs::{FileType, Stat, fstat};
use std::io::{BufWriter, IsTerminal, Write};
use std::path::Path;

/// What to print, and where.
pub struct Request {
    format: Option<Format>,
    output: Option<String>,
    save: Option<String>,
    sheet: Option<Sheet>,
    pub view: Option<String>,
    pub step: Option<usize>,
}

impl Request {
    pub fn new(matches: &ArgMatches) -> Self {
        let text = |name| matches.get_one::<String>(name).cloned();
        let output = text("output").filter(|path| path != "-");
        let named = text("format").and_then(|name| Format::named(&name.to_lowercase()));
        Self {
            format: named.or_else(|| Format::of_file(output.as_deref()?)),
            output,
            save: text("save"),
            sheet: text("sheet").map(|kind| if kind == "blank" { Sheet::Blank } else { Sheet::Worked }),
            view: text("view"),
            step: matches.get_one("step").copied(),
        }
    }

    /// Whether the flags rule the explorer out.
    pub fn prints(&self, settings: &Settings) -> bool {
        let asked =
            self.format.is_some() || self.output.is_some() || self.save.is_some() || self.sheet.is_some();
        asked || settings.stream().is_some() || settings.given().any(|(parameter, _)| parameter.output)
    }

    fn targets<'a>(&'a self, settings: &'a Settings) -> Vec<&'a str> {
        let own = settings.given().filter(|(parameter, _)| parameter.output);
        let common = [&self.output, &self.save].into_iter().flatten().map(String::as_str);
        common.chain(own.map(|(parameter, _)| settings.text(parameter))).collect()
    }

    /// `kept` is what the `workspace` file holds of the fit.
    pub fn run(
        &self,
        settings: Settings,
        kept: Option<String>,
        mut notes: Vec<String>,
        workspace: Option<&str>,
    ) -> Result<()> {
        let targets = self.targets(&settings);
        for (index, target) in targets.iter().enumerate() {
            settings.guard_inputs(target)?;
            if workspace.is_some_and(|path| same_file::is_same_file(path, target).unwrap_or(false)) {
                return Err(Error::usage("this is the workspace", "Write to another file.").in_file(target));
            }
            if targets[..index].contains(target) {
                return Err(Error::usage("two outputs have this name", "Give each its own.").in_file(target));
            }
        }
        if let Some(stream) = settings.stream() {
            return self.stream(stream, &settings, notes);
        }
        let format = self.format.unwrap_or(Format::Text);
        let is_page =
            self.view.is_some() || self.step.is_some() || self.sheet.is_some() || format == Format::Svg;
        let own_output = settings.given().find(|(parameter, _)| parameter.output);
        if let Some((parameter, _)) = own_output.filter(|_| is_page || self.save.as_deref() == Some("-")) {
            let cause = format!(
                "--{} is written with the whole result, and not with a view or a model",
                parameter.name
            );
            return Err(Error::usage(cause, "Run the two as separate commands."));
        }
        let scene = self.scene(settings, kept, is_page)?;
        notes.extend(scene.solution.notes());
        tell(&notes);
        if let Some(problem) = scene.solution.problem() {
            return Err(problem);
        }
        if let Some(name) = &self.save {
            let file = Some(name.as_str()).filter(|name| *name != "-");
            deliver(file, |out| scene.write(Output::Model, name, &notes, out))?;
            if file.is_none() && self.output.is_none() {
                return Ok(());
            }
        }
        let output = match is_page {
            true => Output::Page(format, self.sheet.unwrap_or(Sheet::Values)),
            false => Output::Report(format),
        };
        let written = deliver(self.output.as_deref(), |out| scene.write(output, "", &notes, out));
        // The process ends next, which frees a large result faster than dropping it does.
        std::mem::forget(scene);
        written
    }

    fn stream(&self, stream: &Stream, settings: &Settings, mut notes: Vec<String>) -> Result<()> {
        if self.save.is_some() {
            return Err(Error::usage("these flags give no model to save", "Name the file with --output."));
        }
        let is_shown = self.output.is_none() && std::io::stdout().is_terminal();
        deliver(self.output.as_deref(), |out| {
            let write = |out: &mut dyn Write| (stream.write)(settings, self.format, out);
            notes.extend(if is_shown { write(&mut Visible(out, Vec::new())) } else { write(out) }?);
            Ok(())
        })?;
        tell(&notes);
        Ok(())
    }

    fn scene(&self, settings: Settings, kept: Option<String>, explore: bool) -> Result<Scene> {
        let bar = ShareBar::new();
        let mut job = Job::new(explore, Memo::default(), bar.listener());
        job.kept = kept;
        let solution = settings.solve(&job);
        drop(bar);
        let solution = solution?;
        let view = find_view(&*solution, self.view.as_deref())?;
        let mut scene = Scene::solved(solution, settings, view);
        if self.format == Some(Format::Svg) && self.view.is_none() {
            let views = scene.solution.views().into_iter();
            let mut scenes =
                views.map(|view| Scene::solved(scene.solution.clone(), scene.settings.clone(), view));
            scene = scenes
                .find(|scene| scene.solution.has_chart(scene.view, &scene.at()))
                .unwrap_or(scene.clone());
        }
        scene.step = scene.step.min(self.step.unwrap_or(usize::MAX));
        Ok(scene)
    }
}

/// Writes to a file, or else to standard output.
pub fn deliver(file: Option<&str>, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    if let Some(file) = file {
        return write_file(Path::new(file), |out| counting(out, write));
    }
    let is_file = |status: Stat| FileType::from_raw_mode(status.st_mode) == FileType::RegularFile;
    // A program further down a pipe may be using the terminal.
    let write = |out: &mut dyn Write| {
        if fstat(std::io::stdout()).is_ok_and(is_file) { counting(out, write) } else { write(out) }
    };
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    write(&mut out)?;
    out.flush().map_err(|error| Error::from(error).in_file("standard output"))
}

/// A stream passes text through as it came, but on a terminal its control characters are spelled out.
struct Visible<'a>(&'a mut dyn Write, Vec<u8>);

impl Write for Visible<'_> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        for piece in bytes.split_inclusive(|byte| *byte == b'\n') {
            self.1.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                self.flush()?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        let line = std::mem::take(&mut self.1);
        self.0.write_all(visible_line(&String::from_utf8_lossy(&line)).as_bytes())
    }
}

impl Drop for Visible<'_> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

fn tell(notes: &[String]) {
    for note in notes {
        let _ = writeln!(std::io::stderr(), "note: {}", visible(note));
    }
}
