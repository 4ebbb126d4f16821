//! Typing in a model: a new one, and its states and symbols.

use super::super::parameters::{MODEL, OBSERVATIONS, SET};
use super::{COLUMNS_SHEET, Inputs, model};
use crate::error::{Error, Result};
use crate::explain::Place;
use crate::formats::Source;
use crate::formats::model::{command, write};
use crate::models::em::{Parameters, Part};
use crate::view::{Edit, Outcome, Setting, Settings, Verb};
use serde_json::json;
use std::io::Write;

fn ask(prompt: String, initial: &str) -> Result<Outcome> {
    Ok(Outcome::Ask { prompt, initial: initial.into() })
}

fn names(text: &str) -> Vec<&str> {
    text.split([' ', ',']).filter(|name| !name.is_empty()).collect()
}

impl Inputs {
    pub const VERBS: [(Verb, &'static str); 4] =
        [(Verb::New, "new model"), (Verb::Add, "add"), (Verb::Rename, "rename"), (Verb::Remove, "remove")];

    pub fn edit(&self, place: Place, edit: Edit, settings: &mut Settings) -> Result<Outcome> {
        match model::entry_at(&self.file.model, place) {
            Some(entry) => model::edit(&self.file.model, entry, edit, "", settings)?,
            None if place.grid == COLUMNS_SHEET => self.data.switch_column(place.row, settings)?,
            None => {}
        }
        Ok(Outcome::Done)
    }

    /// The state or symbol that the cursor is on. `state` is the main grid's row.
    fn subject(&self, place: Place, state: usize) -> (&'static str, String) {
        let model = &self.file.model;
        match model::entry_at(model, place) {
            Some(entry) if entry.part == Part::Emission => {
                ("symbol", model.column_name(entry.part, entry.column))
            }
            Some(entry) if entry.part == Part::Start => ("state", self.state(entry.column).into()),
            Some(entry) if entry.part == Part::Transition && entry.column == self.size() => {
                ("stop", String::new())
            }
            Some(entry) => ("state", self.state(entry.row * self.size() / model.shape(entry.part).0).into()),
            None => ("state", self.state(state).into()),
        }
    }

    pub fn act(
        &self,
        verb: Verb,
        place: Place,
        typed: Option<&str>,
        state: usize,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        let (noun, name) = self.subject(place, state);
        let mut push = |words: &[&str]| settings.push(&SET, command(words.iter().copied()));
        let notice = match (verb, typed.map(str::trim)) {
            (Verb::New, None) => {
                return ask("The states, a semicolon, and the symbols, as in: hot cold; 1 2 3".into(), "");
            }
            (Verb::New, Some(typed)) => return new_model(typed, settings),
            (Verb::Add, None) => {
                let noun = if noun == "symbol" { noun } else { "state" };
                return ask("What to add, as in: state warm, symbol 4, or stop".into(), &format!("{noun} "));
            }
            (Verb::Add, Some(typed)) => {
                match names(typed)[..] {
                    ["stop"] | [_, "stop"] if !typed.starts_with("symbol") => push(&["add", "stop"]),
                    [noun @ ("state" | "symbol"), ref new @ ..] if !new.is_empty() => {
                        new.iter().for_each(|new| push(&["add", noun, new]))
                    }
                    [new] if !["state", "symbol"].contains(&new) => push(&["add", noun, new]),
                    _ => {
                        return Err(Error::input(
                            "there is no name here",
                            "Type state or symbol, and then its name.",
                        ));
                    }
                }
                "Now give it probabilities: enter on a number in the sidebar types it, or its whole row."
                    .into()
            }
            (Verb::Rename, _) if noun == "stop" => "The stop has no other name.".into(),
            (Verb::Rename, None) => return ask(format!("A new name for the {noun} {name}"), &name),
            (Verb::Rename, Some(new)) => {
                push(&["rename", noun, &name, new]);
                if noun == "symbol" {
                    rename_observed(&name, new, settings);
                }
                format!("The {noun} {name} is now {new}.")
            }
            (Verb::Remove, _) => {
                push(&["remove", noun, &name]);
                format!("Removed the {}. u brings it back.", format!("{noun} {name}").trim())
            }
            _ => return Ok(Outcome::Done),
        };
        Ok(Outcome::Notice(notice))
    }

    pub fn save(&self, name: &str, out: &mut dyn Write) -> Result<()> {
        write(&self.file.model, self.data.tokens.or(self.file.tokens), name, out)
    }
}

/// Typed observations follow a symbol to its new name.
fn rename_observed(old: &str, new: &str, settings: &mut Settings) {
    let Some(Setting::Text(typed)) = settings.get(&OBSERVATIONS) else { return };
    let rename = |piece: &str| {
        let word = piece.trim_end_matches([' ', ',', ';']);
        format!("{}{}", if word == old { new } else { word }, &piece[word.len()..])
    };
    let renamed = typed.split_inclusive([' ', ',', ';']).map(rename).collect();
    settings.put(&OBSERVATIONS, Some(Setting::Text(renamed)));
}

/// Even rows, and each symbol seen once.
fn new_model(typed: &str, settings: &mut Settings) -> Result<Outcome> {
    let (states, symbols) = typed
        .split_once([';', '/', '|'])
        .map(|(states, symbols)| (names(states), names(symbols)))
        .unwrap_or_default();
    if states.is_empty() || symbols.is_empty() {
        return Err(Error::input(
            "a model needs states and symbols",
            "Name both, with a semicolon between them.",
        ));
    }
    crate::limits::STATES.check(states.len())?;
    let even = |count: usize| vec![format!("1/{count}"); count];
    let model = json!({
        "states": states, "start": even(states.len()), "transition": vec![even(states.len()); states.len()],
        "emission": {"symbols": symbols, "probabilities": vec![even(symbols.len()); states.len()]},
    });
    *settings = Settings::empty(settings.pane);
    settings.put(&MODEL, Some(Setting::File(Source::memory("new model", model.to_string()))));
    settings.set(&OBSERVATIONS, &symbols.join(" "))?;
    Ok(Outcome::Notice(
        "Enter on a number in the sidebar types it, or its whole row. i types the observations.".into(),
    ))
}
