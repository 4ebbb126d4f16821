//! A workspace: every tab's inputs, edits, fitted parameters and step, as TOML.

use super::tab::Bookmark;
use crate::error::{Error, Result, listed, quoted};
use crate::formats::{Origin, SMALL_BYTES, Source, Text, write_file};
use crate::view::{Kind, Pane, Parameter, Setting, Settings, Solution};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const FORMAT: u32 = 1;
const KIND: &str = "workspace";
const REMEDY: &str = "Mend it, or save the workspace again.";

#[derive(Clone)]
pub struct Workspace {
    pub tabs: Vec<Bookmark>,
    pub current: usize,
    /// By tab. They are asked for their fitted parameters only when the workspace is written.
    pub(super) solutions: Vec<Option<Arc<dyn Solution>>>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    kind: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    format: u32,
    kind: String,
    tab: Option<String>,
    #[serde(default)]
    tabs: BTreeMap<String, SavedTab>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedTab {
    example: Option<String>,
    view: Option<String>,
    fitted: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    steps: BTreeMap<String, usize>,
    /// Absent where the tab holds its example as it comes.
    settings: Option<BTreeMap<String, SavedValue>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "text, a number, a list of texts, a file's name and text, or a path")]
enum SavedValue {
    Text(String),
    Whole(i64),
    Number(f64),
    Switch(bool),
    List(Vec<String>),
    Held { name: String, text: String },
    Linked { path: String },
}

impl Workspace {
    /// Each tab on its first example.
    pub fn new(panes: &[&'static Pane]) -> Self {
        let tabs = panes.iter().map(|pane| Bookmark::new(Settings::first_example(pane))).collect();
        Self { tabs, current: 0, solutions: Vec::new() }
    }

    /// Judges by a file's first lines.
    pub(super) fn is_one(head: &str) -> bool {
        head.lines().any(|line| line.replace([' ', '"', '\''], "") == format!("kind={KIND}"))
    }

    pub fn read(path: &str, panes: &[&'static Pane]) -> Result<Self> {
        let text = Source::path(path).read(None)?;
        let folder = Path::new(path).parent().unwrap_or(Path::new(""));
        Self::parse(&text, folder, panes).map_err(|error| error.in_file(path))
    }

    /// Linked files are looked for from `folder`.
    pub fn parse(file: &Text, folder: &Path, panes: &[&'static Pane]) -> Result<Self> {
        let text = &file.content;
        let malformed = |error: toml::de::Error| {
            let cause = format!("this is not a whole workspace: {}", error.message().trim());
            Error::input(cause, REMEDY).at_line(file.line_at(error.span().map_or(0, |span| span.start)))
        };
        match toml::from_str(text).map_err(malformed)? {
            Header { kind, .. } if kind != KIND => {
                return Err(Error::input(
                    format!("this is of the kind {}, not a workspace", quoted(&kind)),
                    "Open a model with --model.",
                ));
            }
            Header { format: FORMAT, .. } => {}
            Header { format, .. } => {
                let cause =
                    format!("this workspace has format {format}, and this Trellis reads format {FORMAT}");
                return Err(Error::input(cause, "Open it with a newer Trellis."));
            }
        }
        let saved: Saved = toml::from_str(text).map_err(malformed)?;
        let index_of = |command: &str| {
            panes.iter().position(|pane| pane.command == command).ok_or_else(|| {
                let known = listed(panes.iter().map(|pane| pane.command));
                Error::input(format!("there is no tab {}", quoted(command)), format!("Name one of {known}."))
            })
        };
        let mut workspace =
            Self { current: saved.tab.as_deref().map_or(Ok(0), index_of)?, ..Self::new(panes) };
        for (command, tab) in saved.tabs {
            let located = |error: Error| {
                let error = Error { kind: crate::error::ErrorKind::Input, ..error };
                error.at_line(file.line_at(text.find(&format!("[tabs.{command}")).unwrap_or(0)))
            };
            let index = index_of(&command).map_err(located)?;
            workspace.tabs[index] = tab.restored(panes[index], folder).map_err(located)?;
        }
        Ok(workspace)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let folder = std::path::absolute(path)?.parent().map(Path::to_owned).unwrap_or_default();
        let tabs = self.tabs.iter().enumerate().map(|(index, tab)| {
            let fitted = self.solutions.get(index).and_then(|solution| solution.as_ref()?.kept());
            (tab.settings.pane.command.to_owned(), SavedTab::of(tab, fitted, &folder))
        });
        let tab = Some(self.tabs[self.current].settings.pane.command.to_owned());
        let saved = Saved { format: FORMAT, kind: KIND.into(), tab, tabs: tabs.collect() };
        let text = toml::to_string(&saved).map_err(std::io::Error::other)?;
        write_file(path, |out| Ok(out.write_all(text.as_bytes())?))
    }
}

impl SavedTab {
    /// A tab that has been opened is written out in full, so that it does not depend on the built-in examples.
    fn of(tab: &Bookmark, fitted: Option<String>, folder: &Path) -> Self {
        let Bookmark { settings, view, steps, kept } = tab.clone();
        let is_untouched = view.is_none() && settings == Settings::first_example(settings.pane);
        let given = settings.given().filter(|(parameter, _)| !parameter.output);
        let values = given.map(|(parameter, setting)| {
            (parameter.name.to_owned(), SavedValue::of(setting, &settings, folder))
        });
        let values = (!is_untouched).then(|| values.collect());
        Self { example: settings.example.clone(), view, fitted: fitted.or(kept), steps, settings: values }
    }

    fn restored(self, pane: &'static Pane, folder: &Path) -> Result<Bookmark> {
        let mut settings = match (&self.settings, &self.example) {
            (Some(_), _) => Settings::empty(pane),
            (None, Some(example)) => Settings::from_example(pane, example)?,
            (None, None) => Settings::first_example(pane),
        };
        settings.example = self.example.or(settings.example);
        for (name, value) in self.settings.unwrap_or_default() {
            // A workspace from someone else must not be able to write files.
            let parameter = settings.parameter(&name).filter(|parameter| !parameter.output);
            let unknown =
                || Error::input(format!("{} has no setting {}", pane.command, quoted(&name)), REMEDY);
            let parameter = parameter.ok_or_else(unknown)?;
            settings.put(parameter, Some(value.restored(parameter, folder)?));
        }
        let view = self.view.or_else(|| (!self.steps.is_empty()).then(String::new));
        Ok(Bookmark { settings, view, steps: self.steps, kept: self.fitted })
    }
}

impl SavedValue {
    /// Small files and piped data travel with the workspace. Large files are named by their path.
    fn of(setting: &Setting, settings: &Settings, folder: &Path) -> Self {
        let source = match setting {
            Setting::Text(text) => return Self::Text(text.clone()),
            Setting::List(items) => return Self::List(items.clone()),
            Setting::File(source) => source,
        };
        let is_small = std::fs::metadata(&source.name)
            .is_ok_and(|file| file.is_file() && file.len() <= SMALL_BYTES as u64);
        if source.kept().is_none() && (is_small && source.is_on_disk() || source.origin == Origin::Memory) {
            let _ = source.read(settings.encoding().unwrap_or_default());
        }
        if let Some(text) = source.kept() {
            return Self::Held { name: source.name.clone(), text: text.content.clone() };
        }
        let path = std::path::absolute(&source.name).unwrap_or_else(|_| source.name.as_str().into());
        Self::Linked { path: path.strip_prefix(folder).unwrap_or(&path).display().to_string() }
    }

    fn restored(self, parameter: &Parameter, folder: &Path) -> Result<Setting> {
        let typed = match (self, parameter.kind) {
            (Self::Held { name, text }, Kind::File) => return Ok(Setting::File(Source::memory(&name, text))),
            (Self::Linked { path } | Self::Text(path), Kind::File) => {
                return Ok(Setting::File(Source::path(&folder.join(path).display().to_string())));
            }
            (Self::List(items), Kind::List) => return Ok(Setting::List(items)),
            (Self::Held { .. } | Self::Linked { .. } | Self::List(_), _) | (_, Kind::File | Kind::List) => {
                return Err(Error::input(
                    format!("the setting {} has the wrong kind of value", parameter.name),
                    REMEDY,
                ));
            }
            (Self::Text(text), _) => text,
            (Self::Whole(number), _) => number.to_string(),
            (Self::Number(number), _) => number.to_string(),
            (Self::Switch(on), _) => on.to_string(),
        };
        parameter.check(&typed).map(Setting::Text)
    }
}
