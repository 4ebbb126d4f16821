//! A parameter is declared once. Its flag, sidebar row, workspace field and place in the copied
//! command all come from that declaration.

use super::Verb;
use crate::error::{Error, Result, quoted};
use crate::explain::{Notation, significant};
use crate::formats::number;
use std::ops::RangeInclusive;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Integer {
        min: u64,
        max: u64,
        step: u64,
    },
    Real {
        min: f64,
        max: f64,
        step: f64,
    },
    /// A real number that `+` and `-` multiply and divide by `factor`.
    Scale {
        min: f64,
        max: f64,
        factor: f64,
    },
    /// A whole number, or a range such as `1..6`.
    Sizes {
        max: u64,
    },
    Choice(&'static [&'static str]),
    Switch,
    Text,
    File,
    /// Text that may be given many times.
    List,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// In the sidebar, above the model.
    Top,
    /// In the sidebar, below the model.
    Bottom,
    /// Not in the sidebar.
    FlagOnly,
}

#[derive(Debug)]
pub struct Parameter {
    /// The flag without its dashes.
    pub name: &'static str,
    /// In the sidebar.
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    /// May be a word, such as `auto`, that stands for "not set".
    pub default: &'static str,
    pub placement: Placement,
    /// Given on the command line without a flag.
    pub positional: bool,
    /// One of the tab's inputs: giving any of them leaves the example out.
    pub input: bool,
    /// Changes only what is shown, so that nothing is solved again.
    pub display: bool,
    /// Has the same value in every tab of a group.
    pub shared: bool,
    /// Names a file that the command writes.
    pub output: bool,
    /// Parameters that no longer apply once this one changes.
    pub clears: &'static [&'static str],
    pub verb: Option<Verb>,
}

/// A tab may give a common parameter its own help or place, and it is still the same one.
impl PartialEq for Parameter {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

pub const SEED: Parameter = Parameter::integer("seed", 0, u64::MAX, "0")
    .help("Seeds everything random. The same input and seed give the same result")
    .place(Placement::FlagOnly);

pub const ENCODING: Parameter = Parameter::new("encoding", Kind::Text, "auto")
    .help("The encoding of input files, such as utf-16le, windows-1252 or gbk")
    .place(Placement::FlagOnly)
    .shared();

pub const NOTATION: Parameter = Parameter::choice("notation", Notation::NAMES)
    .label("show")
    .help("Show probabilities, or their logarithms in base e, 2 or 10")
    .display()
    .verb(Verb::Notation);

impl Parameter {
    pub const fn new(name: &'static str, kind: Kind, default: &'static str) -> Self {
        Self {
            name,
            label: name,
            help: "",
            kind,
            default,
            placement: Placement::Top,
            positional: false,
            input: false,
            display: false,
            shared: false,
            output: false,
            clears: &[],
            verb: None,
        }
    }

    pub const fn integer(name: &'static str, min: u64, max: u64, default: &'static str) -> Self {
        Self::new(name, Kind::Integer { min, max, step: 1 }, default)
    }

    /// The first choice is the default.
    pub const fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self::new(name, Kind::Choice(choices), choices[0])
    }

    pub const fn switch(name: &'static str) -> Self {
        Self::new(name, Kind::Switch, "off")
    }

    pub const fn text(name: &'static str) -> Self {
        Self::new(name, Kind::Text, "")
    }

    pub const fn file(name: &'static str) -> Self {
        Self::new(name, Kind::File, "")
    }

    pub const fn label(self, label: &'static str) -> Self {
        Self { label, ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn place(self, placement: Placement) -> Self {
        Self { placement, ..self }
    }

    pub const fn positional(self) -> Self {
        Self { positional: true, input: true, ..self }
    }

    pub const fn input(self) -> Self {
        Self { input: true, ..self }
    }

    pub const fn display(self) -> Self {
        Self { display: true, ..self }
    }

    pub const fn shared(self) -> Self {
        Self { shared: true, ..self }
    }

    pub const fn output(self) -> Self {
        Self { output: true, placement: Placement::FlagOnly, ..self }
    }

    pub const fn clears(self, clears: &'static [&'static str]) -> Self {
        Self { clears, ..self }
    }

    /// The verb's key does what Enter does on this parameter.
    pub const fn verb(self, verb: Verb) -> Self {
        Self { verb: Some(verb), ..self }
    }

    pub fn is_number(&self) -> bool {
        matches!(
            self.kind,
            Kind::Integer { .. } | Kind::Real { .. } | Kind::Scale { .. } | Kind::Sizes { .. }
        )
    }

    /// What may be typed, in words.
    pub fn range(&self) -> String {
        let range = match self.kind {
            Kind::Integer { min, max: u64::MAX, .. } => format!("a whole number from {min}"),
            Kind::Integer { min, max, .. } => format!("a whole number from {min} to {max}"),
            Kind::Real { min, max, .. } | Kind::Scale { min, max, .. } => {
                format!("a number from {} to {}", significant(min, 6), significant(max, 6))
            }
            Kind::Sizes { max } => format!("a whole number from 1 to {max}, or a range such as 1..6"),
            Kind::Choice(choices) => return format!("one of {}", choices.join(", ")),
            Kind::Switch => return "on or off".into(),
            Kind::Text | Kind::File | Kind::List => return String::new(),
        };
        if self.default.starts_with(char::is_alphabetic) {
            format!("{range}, or {}", self.default)
        } else {
            range
        }
    }

    /// The value to keep for typed text. Numbers stay as they were typed.
    pub fn check(&self, typed: &str) -> Result<String> {
        let (text, word) = (typed.trim(), typed.trim().to_lowercase());
        let number = number::typed(text).ok();
        let checked = match self.kind {
            Kind::Text | Kind::File | Kind::List => Some(typed.to_owned()),
            _ if word == self.default => Some(word),
            Kind::Integer { min, max, .. } => {
                whole(text).filter(|value| (min..=max).contains(value)).map(|value| value.to_string())
            }
            Kind::Real { min, max, .. } | Kind::Scale { min, max, .. } => {
                number.filter(|value| (min..=max).contains(value)).map(|_| text.to_owned())
            }
            Kind::Sizes { max } => sizes(text).filter(|range| *range.end() as u64 <= max).map(|_| word),
            Kind::Choice(choices) => choices.contains(&word.as_str()).then_some(word),
            Kind::Switch => match word.as_str() {
                "on" | "true" | "yes" => Some("on".into()),
                "off" | "false" | "no" => Some("off".into()),
                _ => None,
            },
        };
        checked.ok_or_else(|| {
            Error::usage(
                format!("{} cannot be {}", self.name, quoted(typed)),
                format!("Give {}.", self.range()),
            )
        })
    }

    /// The value one step up or down from `current`, or `None` for a kind that has no order.
    pub fn nudged(&self, current: &str, by: i32) -> Option<String> {
        let number = number::typed(current).ok();
        let step_whole = |value: Option<u64>, min, max, step: u64| {
            value
                .map_or(min, |value| value.saturating_add_signed(i64::from(by) * step as i64).clamp(min, max))
        };
        Some(match self.kind {
            Kind::Integer { min, max, step } => step_whole(whole(current), min, max, step).to_string(),
            Kind::Sizes { max } => {
                step_whole(sizes(current).map(|range| *range.end() as u64), 1, max, 1).to_string()
            }
            Kind::Real { min, max, step } => {
                let moved = ((number.unwrap_or(min) + f64::from(by) * step) * 1e9).round() / 1e9;
                significant(moved.clamp(min, max), 12)
            }
            Kind::Scale { min, max, factor } => {
                let from = number.unwrap_or(min);
                let moved = if from == 0.0 && by > 0 { max * 1e-9 } else { from * factor.powi(by) };
                significant(moved.clamp(min, max), 4)
            }
            Kind::Choice(choices) => {
                let index = choices.iter().position(|choice| *choice == current).unwrap_or(0);
                choices[(index as i32 + by).rem_euclid(choices.len() as i32) as usize].into()
            }
            Kind::Switch => if current == "on" { "off" } else { "on" }.into(),
            Kind::Text | Kind::File | Kind::List => return None,
        })
    }
}

/// Also takes `1e6`, but never `1,000`, which could be one or a thousand.
fn whole(text: &str) -> Option<u64> {
    let exact = |value: &f64| value.fract() == 0.0 && (0.0..9e15).contains(value);
    text.parse().ok().or_else(|| number::decimal(text).filter(exact).map(|value| value as u64))
}

/// `3` or `1..6`, both ends included.
pub fn sizes(text: &str) -> Option<RangeInclusive<usize>> {
    let (low, high) = text.split_once("..").or_else(|| text.split_once('-')).unwrap_or((text, text));
    let (low, high) = (low.trim().parse().ok()?, high.trim_start_matches('=').trim().parse().ok()?);
    (1 <= low && low <= high).then_some(low..=high)
}
