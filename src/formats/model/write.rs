//! Writing a model with every digit, so that it reads back the same.

use crate::error::{Error, Result};
use crate::formats::{Tokens, extension};
use crate::models::em::Model;
use crate::models::hmm::Emission;
use crate::models::mixture::{Gaussians, Gmm};
use serde_json::{Map, Value};
use std::io::{self, Write};

type Pairs = Vec<(&'static str, Value)>;

fn object(pairs: Pairs) -> Value {
    Value::Object(pairs.into_iter().map(|(key, value)| (key.to_owned(), value)).collect::<Map<_, _>>())
}

fn matrix(numbers: &[f64], width: usize) -> Value {
    numbers.chunks(width).collect()
}

fn gaussians(gaussians: &Gaussians) -> Pairs {
    let d = gaussians.dimension;
    vec![
        ("covariance", gaussians.structure.name().into()),
        ("means", matrix(&gaussians.means, d)),
        ("covariances", gaussians.each().map(|(_, covariance)| matrix(&covariance.matrix(), d)).collect()),
    ]
}

fn mixture(gmm: &Gmm) -> Pairs {
    let mut pairs = gaussians(&gmm.components);
    pairs.insert(1, ("weights", gmm.weights.clone().into()));
    pairs
}

fn emission(emission: &Emission) -> Value {
    let (kind, pairs) = match emission {
        Emission::Categorical { symbols, probabilities } => (
            "categorical",
            vec![
                ("symbols", symbols.clone().into()),
                ("probabilities", matrix(probabilities, symbols.len())),
            ],
        ),
        Emission::Poisson { rates } => ("poisson", vec![("rates", rates.clone().into())]),
        Emission::Gaussian(components) => ("gaussian", gaussians(components)),
        Emission::Mixture(mixtures) => {
            ("mixture", vec![("mixtures", mixtures.iter().map(mixture).map(object).collect())])
        }
    };
    object([vec![("kind", kind.into())], pairs].concat())
}

/// The object that a model file holds.
pub fn to_json(model: &Model, tokens: Option<Tokens>) -> Value {
    let kind = if matches!(model, Model::Hmm(_)) { "hmm" } else { "gmm" };
    let mut pairs: Pairs = vec![("format", 1.into()), ("kind", kind.into())];
    pairs.extend((!model.columns().is_empty()).then(|| ("columns", model.columns().into())));
    pairs.extend(tokens.map(|tokens| ("tokens", tokens.name().into())));
    match model {
        Model::Gmm(gmm) => pairs.extend(mixture(gmm)),
        Model::Hmm(hmm) => {
            pairs.push(("states", hmm.states.clone().into()));
            pairs.push(("start", hmm.start.clone().into()));
            pairs.push(("transition", matrix(&hmm.transition, hmm.size())));
            pairs.extend(hmm.stop.clone().map(|stop| ("stop", stop.into())));
            pairs.push(("emission", emission(&hmm.emission)));
        }
    }
    object(pairs)
}

/// TOML if the file's name says so, and otherwise JSON.
pub fn write(model: &Model, tokens: Option<Tokens>, name: &str, out: &mut dyn Write) -> Result<()> {
    let value = to_json(model, tokens);
    if extension(name) == "toml" {
        let toml =
            toml::to_string(&value).map_err(|error| Error::input(error.to_string(), "Save it as JSON."))?;
        return Ok(out.write_all(toml.as_bytes())?);
    }
    write_rows(&value, 0, out)?;
    Ok(writeln!(out)?)
}

/// JSON with each row of a matrix on a line of its own.
fn write_rows(value: &Value, depth: usize, out: &mut dyn Write) -> io::Result<()> {
    let (items, [open, close]): (Vec<_>, _) = match value {
        Value::Object(map) => {
            (map.iter().map(|(key, item)| (format!("\"{key}\": "), item)).collect(), ['{', '}'])
        }
        Value::Array(items) if items.iter().any(|item| item.is_array() || item.is_object()) => {
            (items.iter().map(|item| (String::new(), item)).collect(), ['[', ']'])
        }
        Value::Array(items) => {
            return write!(out, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(", "));
        }
        _ => return write!(out, "{value}"),
    };
    for (index, (key, item)) in items.into_iter().enumerate() {
        write!(out, "{}\n{}{key}", if index == 0 { open } else { ',' }, "  ".repeat(depth + 1))?;
        write_rows(item, depth + 1, out)?;
    }
    write!(out, "\n{}{close}", "  ".repeat(depth))
}
