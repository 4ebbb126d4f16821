//! Opening a file, a workspace or an example.

use super::dialog::{Dialog, Entry, Purpose};
use super::solving::Attempt;
use super::{App, Workspace};
use crate::error::Result;
use crate::formats::Source;
use crate::view::{Pane, Parameter, Setting, Settings};
use std::io::Read;
use std::path::Path;

const MOST_LISTED: usize = 2_000;
const HEAD_BYTES: u64 = 4_096;
const FOLDER: &str = "folder";
const NO_FILE: &str = "(none)";

/// A parameter and the file that was given for it.
pub type Refused = (&'static Parameter, Setting);

/// `~` is the home folder, as in a shell.
pub fn expanded(path: &str) -> String {
    match (path.trim().strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest).display().to_string(),
        _ => path.trim().to_owned(),
    }
}

fn files_like(typed: &str) -> Vec<Entry> {
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let entries = std::fs::read_dir(if folder.is_empty() { ".".into() } else { expanded(folder) });
    let listed = entries.into_iter().flatten().flatten().take(MOST_LISTED).filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_like = name.to_lowercase().starts_with(&start.to_lowercase())
            && name.starts_with('.') == start.starts_with('.');
        let kind = entry.file_type().ok().filter(|_| is_like)?;
        let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
        Some(if is_folder {
            (format!("{folder}{name}/"), FOLDER.into())
        } else {
            (format!("{folder}{name}"), String::new())
        })
    });
    let mut files: Vec<Entry> = listed.collect();
    files.sort();
    files
}

impl Dialog {
    /// Offers the examples and files whose names start as the typed text does.
    pub fn list_files(&mut self, pane: &Pane) {
        let Purpose::Open(parameter) = self.purpose else { return };
        let typed = self.typed();
        let examples =
            pane.examples.iter().filter(|example| parameter.is_none() && example.name.starts_with(typed));
        let examples = examples.map(|example| (example.name.to_owned(), example.about.to_owned()));
        let optional = parameter.filter(|parameter| !parameter.positional && typed.is_empty());
        let none = optional.map(|_| (NO_FILE.to_owned(), "use no file here".to_owned()));
        self.choices = none.into_iter().chain(examples).chain(files_like(typed)).collect();
        self.chosen = None;
    }

    pub fn complete(&mut self) {
        if let Some((name, _)) = self.choices.get(self.chosen.unwrap_or(0)) {
            self.input = Some(name.as_str().into());
        }
    }
}

impl App {
    pub(super) fn ask_what_to_open(&mut self, parameter: Option<&'static Parameter>) {
        self.ask_from("", parameter);
    }

    fn ask_from(&mut self, start: &str, parameter: Option<&'static Parameter>) {
        let title = parameter
            .map_or("Open a file, a workspace or an example".into(), |own| format!("Open {}", own.label));
        let mut dialog =
            Dialog { replaces: false, ..Dialog::prompt(&title, start, Purpose::Open(parameter)) };
        dialog.list_files(self.tab().settings.pane);
        self.dialog = Some(dialog);
    }

    pub(super) fn open_chosen(
        &mut self,
        dialog: &Dialog,
        parameter: Option<&'static Parameter>,
    ) -> Result<()> {
        let pane = self.tab().settings.pane;
        let chosen = dialog.chosen.map(|index| &dialog.choices[index]);
        let name = chosen.map_or(dialog.typed(), |(name, _)| name);
        let path = expanded(name);
        let is_example = chosen.map_or(!Path::new(&path).exists(), |(_, about)| !about.is_empty());
        match (parameter, Settings::from_example(pane, name.trim())) {
            _ if path.is_empty() => {}
            _ if chosen.is_some_and(|(_, about)| about == FOLDER) => self.ask_from(name, parameter),
            (Some(parameter), _) if name == NO_FILE => self.set(parameter, "")?,
            (None, Ok(example)) if is_example => {
                self.apply(example);
                self.tab_mut().restart();
            }
            _ => self.open_file(&path, parameter).map_err(|error| error.in_file(&path))?,
        }
        Ok(())
    }

    fn open_file(&mut self, path: &str, parameter: Option<&'static Parameter>) -> Result<()> {
        let now = self.tab().settings.clone();
        let mut head = Vec::new();
        if std::fs::metadata(path)?.is_file() {
            Source::path(path).stream(now.encoding()?)?.0.take(HEAD_BYTES).read_to_end(&mut head)?;
        }
        let head = String::from_utf8_lossy(&head);
        if Workspace::is_one(&head) {
            let panes: Vec<_> = self.tabs.iter().map(|tab| tab.settings.pane).collect();
            let workspace = Workspace::read(path, &panes)?;
            self.remember();
            self.load(workspace);
            return Ok(());
        }
        let parameter = parameter.unwrap_or_else(|| (now.pane.recognise)(&head));
        let opened = (parameter, Setting::File(Source::path(path)));
        let earlier = self.refused.replace(opened.clone()).filter(|(other, _)| *other != parameter);
        let changes: Vec<_> =
            earlier.into_iter().chain([opened]).map(|(own, file)| (own, Some(file))).collect();
        let changed = |mut settings: Settings| {
            settings.change(changes.clone());
            settings
        };
        // The example's values stay only if the file cannot do without them.
        let mixed = now.example.as_ref().map(|example| {
            (changed(now.clone()), format!("The other inputs are still those of the example {example}."))
        });
        self.apply(changed(if parameter.input { now.without_example() } else { now.clone() }));
        self.attempt = Some(Attempt { fallback: mixed, is_open: true, prompt: None });
        self.tab_mut().restart();
        Ok(())
    }
}
