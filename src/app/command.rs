//! The command that reproduces a tab's result.

use super::dialog::Dialog;
use super::message::Effect;
use super::{App, autosave};
use crate::error::Result;
use crate::formats::{Origin, visible};
use crate::view::{Kind, Parameter, Setting, Settings};

/// Past this, a command is too long to paste, and terminals drop the copy.
const MOST_BYTES: usize = 4_000;

type Flags = Vec<(&'static Parameter, String)>;

/// The flags that turn `start` into `wanted`, if any do.
fn flags_from(start: &Settings, wanted: &Settings) -> Option<Flags> {
    let parameters = || Settings::parameters(wanted.pane).filter(|parameter| !parameter.output);
    let mut flags = Flags::new();
    // A flag may clear other values, which then need flags of their own.
    for _ in 0..parameters().count() {
        let reached = start.clone().with_flags(&flags).ok()?;
        let is_same = |parameter: &Parameter| match (reached.source(parameter), wanted.source(parameter)) {
            (Some(named), Some(file)) if file.is_on_disk() => {
                named.origin == Origin::File && named.name == file.name
            }
            _ => reached.get(parameter) == wanted.get(parameter),
        };
        // Values that are set come first, since they may clear the rest.
        let differing = parameters().filter(|parameter| !is_same(parameter));
        let Some(parameter) = differing.min_by_key(|parameter| !wanted.is_set(parameter)) else {
            return Some(flags);
        };
        if flags.iter().any(|(given, _)| *given == parameter) {
            return None;
        }
        match wanted.get(parameter) {
            Some(Setting::File(file)) if !file.is_on_disk() => return None,
            Some(Setting::List(items)) => flags.extend(items.iter().map(|item| (parameter, item.clone()))),
            _ => flags.push((parameter, wanted.text(parameter).to_owned())),
        }
    }
    None
}

/// The arguments after the subcommand, or `None` where flags cannot say it.
fn arguments(settings: &Settings) -> Option<Vec<String>> {
    let alone = flags_from(&Settings::empty(settings.pane), settings);
    let (mut words, flags) = match alone.filter(|flags| flags.iter().any(|(parameter, _)| parameter.input)) {
        Some(flags) => (Vec::new(), flags),
        None => {
            let name = settings.example.as_ref()?;
            let example = Settings::from_example(settings.pane, name).ok()?;
            (vec!["--example".into(), name.clone()], flags_from(&example, settings)?)
        }
    };
    for (parameter, text) in flags {
        let flag = format!("--{}", parameter.name);
        match parameter.kind {
            _ if parameter.positional => {
                words.insert(0, if text.starts_with('-') { format!("./{text}") } else { text })
            }
            Kind::Switch if text == "on" => words.push(flag),
            Kind::Switch => words.push(format!("{flag}={text}")),
            _ if text.starts_with('-') => words.push(format!("{flag}={text}")),
            _ => words.extend([flag, text]),
        }
    }
    // Quotes do not make control characters safe to paste.
    let is_safe = words.iter().all(|word| visible(word) == *word);
    (is_safe && words.iter().map(String::len).sum::<usize>() <= MOST_BYTES).then_some(words)
}

impl App {
    fn command(&mut self) -> Result<(String, &'static str)> {
        let settings = self.tab().settings.clone();
        let (arguments, remark) = match arguments(&settings) {
            Some(arguments) => (arguments, "Add --format json to print the result."),
            None => {
                let (path, workspace) = (autosave::path_for_command()?, self.workspace());
                let arguments = vec!["--workspace".into(), path.display().to_string()];
                self.write_in_background(move || workspace.write(&path).map(|()| None));
                let remark =
                    "Flags cannot say all of this, so the command names a workspace that was just saved.";
                (arguments, remark)
            }
        };
        let words =
            ["trellis", settings.pane.command].into_iter().chain(arguments.iter().map(String::as_str));
        Ok((shlex::try_join(words).map_err(std::io::Error::other)?, remark))
    }

    pub(super) fn copy_command(&mut self) {
        match self.command() {
            Ok((command, remark)) => {
                let shown = Dialog::reading("Copied to the clipboard", Vec::new())
                    .saying(&command)
                    .saying("")
                    .saying(remark);
                self.dialog = Some(shown);
                self.effects.push(Effect::Copy(command));
            }
            Err(error) => self.fail(error),
        }
    }
}
