//! Everything that a user has given one tab. A result depends on nothing else, so undo, workspaces
//! and the copied command all work on this alone.

use super::parameter::{ENCODING, NOTATION, SEED};
use super::{Job, Kind, Pane, Parameter, Solution, Stream};
use crate::error::{Error, Result, listed, quoted};
use crate::explain::Notation;
use crate::formats::{Origin, Source, Text, number};
use encoding_rs::Encoding;
use std::collections::BTreeMap;
use std::sync::Arc;

const EXERCISE: &str = "exercise-";

#[derive(Clone, Debug)]
pub enum Setting {
    Text(String),
    File(Arc<Source>),
    List(Vec<String>),
}

impl PartialEq for Setting {
    fn eq(&self, other: &Self) -> bool {
        let content = |source: &Source| source.kept().filter(|_| source.origin == Origin::Memory);
        match (self, other) {
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::File(a), Self::File(b)) => {
                a.id == b.id || content(a).zip(content(b)).is_some_and(|(a, b)| a.content == b.content)
            }
            _ => false,
        }
    }
}

#[derive(Clone)]
pub struct Settings {
    pub pane: &'static Pane,
    /// The example that these settings started from.
    pub example: Option<String>,
    values: BTreeMap<&'static str, Setting>,
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.example == other.example && self.values == other.values
    }
}

impl Settings {
    pub fn empty(pane: &'static Pane) -> Self {
        Self { pane, example: None, values: BTreeMap::new() }
    }

    pub fn first_example(pane: &'static Pane) -> Self {
        Self::from_example(pane, pane.examples[0].name).unwrap_or_else(|_| Self::empty(pane))
    }

    /// A built-in example, or `exercise-N`.
    pub fn from_example(pane: &'static Pane, name: &str) -> Result<Self> {
        let known = pane.examples.iter().find(|example| example.name.eq_ignore_ascii_case(name));
        let values = match (known, name.strip_prefix(EXERCISE).and_then(|seed| seed.parse().ok())) {
            (Some(example), _) => {
                example.values.iter().map(|&(parameter, text)| (parameter, text.into())).collect()
            }
            (None, Some(seed)) => (pane.exercise)(seed),
            (None, None) => {
                let names = listed(pane.examples.iter().map(|example| example.name));
                let cause = format!("{} has no example {}", pane.command, quoted(name));
                return Err(Error::usage(cause, format!("Choose one of {names}.")));
            }
        };
        let mut settings = Self { example: Some(name.to_lowercase()), ..Self::empty(pane) };
        for (parameter, text) in values {
            let setting = match parameter.kind {
                Kind::File => Setting::File(Source::memory(name, text)),
                Kind::List => Setting::List(text.lines().map(String::from).collect()),
                _ => Setting::Text(parameter.check(&text)?),
            };
            settings.values.insert(parameter.name, setting);
        }
        Ok(settings)
    }

    /// Applies a command line's flags. A list's flag may come many times.
    pub fn with_flags(mut self, flags: &[(&'static Parameter, String)]) -> Result<Self> {
        let mut changes: Vec<(&Parameter, Option<Setting>)> = Vec::new();
        for (parameter, typed) in flags {
            let earlier = changes.iter_mut().find(|(known, _)| known == parameter);
            match (earlier, Self::parse(parameter, typed)?) {
                (Some((_, Some(Setting::List(items)))), Some(Setting::List(more))) => items.extend(more),
                (_, setting) => changes.push((parameter, setting)),
            }
        }
        self.change(changes);
        Ok(self)
    }

    pub fn exercise(pane: &'static Pane, seed: u64) -> Result<Self> {
        Self::from_example(pane, &format!("{EXERCISE}{seed}"))
    }

    pub fn solve(&self, job: &Job) -> Result<Arc<dyn Solution>> {
        (self.pane.solve)(self, job)
    }

    /// The stream that these settings ask for in place of a report.
    pub fn stream(&self) -> Option<&'static Stream> {
        self.pane.stream.as_ref().filter(|stream| self.is_set(stream.flag))
    }

    /// Only what the user gave or changed.
    pub fn without_example(&self) -> Self {
        let mut own = Self { example: None, ..self.clone() };
        if let Some(example) = self.example.as_ref().and_then(|name| Self::from_example(self.pane, name).ok())
        {
            own.values.retain(|name, setting| example.values.get(name) != Some(setting));
        }
        own
    }

    pub fn exercise_seed(&self) -> Option<u64> {
        self.example.as_ref()?.strip_prefix(EXERCISE)?.parse().ok()
    }

    /// The tab's own parameters, then those that every command has.
    pub fn parameters(pane: &Pane) -> impl Iterator<Item = &'static Parameter> + use<> {
        let own = pane.parameters.iter().copied().flatten().copied();
        let declared = own.clone();
        let absent = move |common: &&Parameter| declared.clone().all(|parameter| parameter != *common);
        own.chain([&SEED, &ENCODING].into_iter().filter(absent))
    }

    pub fn parameter(&self, name: &str) -> Option<&'static Parameter> {
        Self::parameters(self.pane).find(|parameter| parameter.name == name)
    }

    /// The parameters that are set, in the order of their declaration.
    pub fn given(&self) -> impl Iterator<Item = (&'static Parameter, &Setting)> {
        Self::parameters(self.pane)
            .filter_map(|parameter| Some((parameter, self.values.get(parameter.name)?)))
    }

    pub fn get(&self, parameter: &Parameter) -> Option<&Setting> {
        self.values.get(parameter.name)
    }

    pub fn is_set(&self, parameter: &Parameter) -> bool {
        self.values.contains_key(parameter.name)
    }

    /// Sets or removes one value and touches no other.
    pub fn put(&mut self, parameter: &Parameter, setting: Option<Setting>) {
        match setting {
            Some(setting) => self.values.insert(parameter.name, setting),
            None => self.values.remove(parameter.name),
        };
    }

    /// Adds an item to a list, unless it is the last already, as when a key outruns the result.
    pub fn push(&mut self, parameter: &Parameter, item: String) {
        if self.list(parameter).last() != Some(&item) {
            self.put(parameter, Some(Setting::List([self.list(parameter), &[item]].concat())));
        }
    }

    /// Makes several changes at once: each clears what it outdates, but none clears another.
    pub fn change(&mut self, changes: Vec<(&Parameter, Option<Setting>)>) {
        for name in changes.iter().flat_map(|(parameter, _)| parameter.clears) {
            self.values.remove(name);
        }
        changes.into_iter().for_each(|(parameter, setting)| self.put(parameter, setting));
    }

    /// The setting that typed text stands for. An empty text, or a default such as `auto`, is none.
    pub fn parse(parameter: &Parameter, typed: &str) -> Result<Option<Setting>> {
        if typed.is_empty() && !parameter.input {
            return Ok(None);
        }
        let text = parameter.check(typed)?;
        let unset =
            text == parameter.default && text.starts_with(char::is_alphabetic) && parameter.clears.is_empty();
        Ok(match parameter.kind {
            Kind::File => (!text.is_empty()).then(|| Setting::File(Source::path(&text))),
            Kind::List => Some(Setting::List(vec![text])),
            Kind::Choice(_) => Some(Setting::Text(text)),
            _ => (!unset).then_some(Setting::Text(text)),
        })
    }

    pub fn set(&mut self, parameter: &Parameter, typed: &str) -> Result<()> {
        self.change(vec![(parameter, Self::parse(parameter, typed)?)]);
        Ok(())
    }

    /// The value as typed, or a file's name, or the default.
    pub fn text(&self, parameter: &Parameter) -> &str {
        match self.get(parameter) {
            Some(Setting::Text(text)) => text,
            Some(Setting::File(source)) => &source.name,
            _ => parameter.default,
        }
    }

    /// `None` where the value is a word such as `auto`.
    pub fn number(&self, parameter: &Parameter) -> Option<f64> {
        number::typed(self.text(parameter)).ok()
    }

    /// For a parameter whose default is a number.
    pub fn real(&self, parameter: &Parameter) -> f64 {
        self.number(parameter).unwrap_or_default()
    }

    /// For a parameter whose default is a number.
    pub fn count(&self, parameter: &Parameter) -> usize {
        self.real(parameter) as usize
    }

    pub fn is_on(&self, parameter: &Parameter) -> bool {
        self.text(parameter) == "on"
    }

    pub fn list(&self, parameter: &Parameter) -> &[String] {
        if let Some(Setting::List(items)) = self.get(parameter) { items } else { &[] }
    }

    pub fn source(&self, parameter: &Parameter) -> Option<&Arc<Source>> {
        if let Some(Setting::File(source)) = self.get(parameter) { Some(source) } else { None }
    }

    pub fn seed(&self) -> u64 {
        self.text(&SEED).parse().unwrap_or_default()
    }

    pub fn reseed(&mut self) {
        self.put(&SEED, Some(Setting::Text(self.seed().wrapping_add(1).to_string())));
    }

    pub fn notation(&self) -> Notation {
        Notation::named(self.text(&NOTATION))
    }

    pub fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let unknown = |label| {
            Error::usage(
                format!("there is no encoding {}", quoted(label)),
                "Try utf-8, utf-16le, latin1 or gbk.",
            )
        };
        match self.text(&ENCODING) {
            "auto" => Ok(None),
            label => Encoding::for_label(label.as_bytes()).map(Some).ok_or_else(|| unknown(label)),
        }
    }

    /// The text of a file parameter, if it is set.
    pub fn read(&self, parameter: &Parameter) -> Result<Option<Arc<Text>>> {
        self.source(parameter).map(|source| source.read(self.encoding()?)).transpose()
    }

    /// Refuses to write over one of the inputs.
    pub fn guard_inputs(&self, output: &str) -> Result<()> {
        for (_, setting) in self.given() {
            let Setting::File(source) = setting else { continue };
            let canonical = |path: &str| std::fs::canonicalize(path).ok();
            let paths = canonical(output).zip(canonical(&source.name).filter(|path| path.is_dir()));
            let is_inside = source.origin == Origin::File
                && paths.is_some_and(|(output, folder)| output.starts_with(folder));
            let handle = match source.origin {
                Origin::File if source.is_on_disk() => same_file::Handle::from_path(&source.name),
                Origin::StandardInput => same_file::Handle::stdin(),
                _ => continue,
            };
            if std::path::Path::new(output).is_file()
                && (is_inside || handle.ok() == same_file::Handle::from_path(output).ok())
            {
                return Err(
                    Error::usage("this is one of the inputs", "Write to another file.").in_file(output)
                );
            }
        }
        Ok(())
    }

    /// Text that differs whenever one of `parameters` does, to key a [`super::Memo`].
    pub fn key<'p>(&self, parameters: impl IntoIterator<Item = &'p Parameter>) -> String {
        let part = |parameter: &Parameter| match self.get(parameter) {
            Some(Setting::File(source)) => format!("{}={source:?} {};", parameter.name, self.text(&ENCODING)),
            Some(setting) => format!("{}={setting:?};", parameter.name),
            None => String::new(),
        };
        parameters.into_iter().map(part).collect()
    }

    /// Differs whenever the tab must be solved again.
    pub fn solve_key(&self) -> String {
        self.key(Self::parameters(self.pane).filter(|parameter| !parameter.display))
    }

    /// What the sidebar calls these inputs.
    pub fn title(&self) -> &str {
        let is_users = |(parameter, _): &(&Parameter, &Setting)| {
            parameter.input
                && self.source(parameter).is_some_and(|source| Some(&source.name) != self.example.as_ref())
        };
        match (self.given().find(is_users), &self.example) {
            (Some((parameter, _)), _) => {
                self.text(parameter).trim_end_matches('/').rsplit('/').next().unwrap_or("")
            }
            (None, Some(example)) => example,
            (None, None) => self.pane.command,
        }
    }
}
