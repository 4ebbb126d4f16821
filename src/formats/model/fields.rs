//! The keys of a JSON or TOML object, read with errors that name the key and its line.

use crate::error::{Error, Result, counted, quoted};
use crate::formats::{Text, composed, number};
use serde_json::{Map, Value};

/// The text inside a pasted code fence, with the line break that keeps its lines' numbers.
pub fn unfenced(text: &str) -> &str {
    match text.strip_prefix("```") {
        Some(rest) => rest.trim_start_matches(|c| c != '\n').trim_end().trim_end_matches('`'),
        None => text,
    }
}

pub fn parse(text: &Text) -> Result<Value> {
    let content = unfenced(&text.content);
    if content.trim_start().starts_with(['{', '/']) {
        return serde_json::from_str(content).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or("");
            let remedy = "Write 0.5 for .5, put names and fractions in plain double quotes, and leave out comments and last commas.";
            Error::input(format!("this is not JSON: {cause} at column {}", error.column()), remedy).at_line(error.line())
        });
    }
    toml::from_str(content).map_err(|error| {
        let cause = format!("this is not a model in JSON or TOML: {}", error.message().trim());
        let offset = error.span().map_or(0, |span| span.start).min(content.len());
        let line = 1 + memchr::memchr_iter(b'\n', &content.as_bytes()[..offset]).count();
        Error::input(cause, "Mend that line, or give a model that --save wrote.").at_line(line)
    })
}

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub text: &'a Text,
    pub map: &'a Map<String, Value>,
}

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Value> {
        let mut values = self.map.iter().filter(|(name, _)| name.trim().eq_ignore_ascii_case(key));
        values.next().map(|(_, value)| value).filter(|value| !value.is_null())
    }

    pub fn need(&self, key: &str) -> Result<&'a Value> {
        self.get(key).ok_or_else(|| {
            Error::input(
                format!("the model has no {}", quoted(key)),
                "Add it; --save writes a model to compare with.",
            )
        })
    }

    /// Gives an error the line of a key.
    pub fn blame(&self, error: Error, key: &str) -> Error {
        let content = &self.text.content;
        let is_key = |&(at, _): &(usize, &str)| {
            content[at + key.len()..].trim_start_matches(['"', ' ']).starts_with([':', '=', ']'])
        };
        match content.match_indices(key).find(is_key) {
            Some((at, _)) => error.at_line(self.text.line_at(at)),
            None => error,
        }
    }

    pub fn fault(&self, key: &str, what: &str, remedy: &str) -> Error {
        self.blame(Error::input(format!("{} {what}", quoted(key)), remedy), key)
    }

    pub fn object(&self, key: &str, value: &'a Value) -> Result<Self> {
        let map = value
            .as_object()
            .ok_or_else(|| self.fault(key, "is not an object", "Give it keys of its own."))?;
        Ok(Self { map, ..*self })
    }

    pub fn list(&self, key: &str) -> Result<&'a [Value]> {
        let list = self.need(key)?.as_array().filter(|list| !list.is_empty());
        list.map(Vec::as_slice)
            .ok_or_else(|| self.fault(key, "is not a list with something in it", "Write it as [a, b]."))
    }

    /// One of `choices`, in any letter case.
    pub fn choice(&self, key: &str, choices: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(value) = self.get(key) else { return Ok(None) };
        let found = choices
            .iter()
            .find(|choice| value.as_str().is_some_and(|word| word.trim().eq_ignore_ascii_case(choice)));
        let unknown = || {
            self.fault(
                key,
                &format!("cannot be {}", shown(value)),
                &format!("Use one of {}.", choices.join(", ")),
            )
        };
        found.map(|choice| Some(*choice)).ok_or_else(unknown)
    }

    pub fn names(&self, key: &str) -> Result<Vec<String>> {
        let name = |value: &Value| match value {
            Value::String(name) => Ok(composed(name.trim()).into_owned()),
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            _ => Err(self.fault(key, &format!("holds {}", shown(value)), "Give a list of names.")),
        };
        self.list(key)?.iter().map(name).collect()
    }

    /// Nested lists of exactly this shape, flattened. Lists of one item at the innermost may be left out.
    pub fn numbers(&self, key: &str, shape: &[usize]) -> Result<Vec<f64>> {
        let mut numbers = Vec::new();
        flatten(self.need(key)?, shape, &mut numbers).map_err(|what| {
            let shape: Vec<String> = shape.iter().map(usize::to_string).collect();
            self.fault(key, &what, &format!("Give it {} numbers.", shape.join(" × ")))
        })?;
        Ok(numbers)
    }

    /// A note for each key that is not among `known`, since it may be a misspelt one.
    pub fn strangers(&self, known: &[&str]) -> Vec<String> {
        let strange =
            self.map.keys().filter(|key| !known.iter().any(|known| key.trim().eq_ignore_ascii_case(known)));
        strange
            .take(3)
            .map(|key| {
                format!(
                    "The key {} in {} is not one of a model's, and was ignored.",
                    quoted(key),
                    self.text.name
                )
            })
            .collect()
    }
}

fn shown(value: &Value) -> String {
    quoted(value.as_str().unwrap_or(&value.to_string()))
}

fn flatten(value: &Value, shape: &[usize], numbers: &mut Vec<f64>) -> Result<(), String> {
    match (value, shape) {
        (Value::Array(items), [len, inner @ ..]) if items.len() == *len => {
            items.iter().try_for_each(|item| flatten(item, inner, numbers))
        }
        (Value::Array(items), [len, ..]) => {
            Err(format!("has a list of {} where {len} should be", counted(items.len(), "item")))
        }
        (_, [len, ..]) if shape.iter().any(|&len| len != 1) => {
            Err(format!("has {} where a list of {len} should be", shown(value)))
        }
        _ => {
            let number = value.as_f64().or_else(|| number::typed(value.as_str()?).ok());
            numbers.push(number.ok_or_else(|| format!("holds {}, which is not a number", shown(value)))?);
            Ok(())
        }
    }
}
