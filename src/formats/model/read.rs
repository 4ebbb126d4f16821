//! Reading a model. Every size is that of a list in the file, so none is taken on trust.

use super::fields::{Fields, parse};
use super::{ModelFile, check_names};
use crate::error::{Error, Result};
use crate::formats::{Text, Tokens};
use crate::limits::{self, Limit};
use crate::models::em::{Model, Parameters, Part};
use crate::models::hmm::{Emission, Hmm};
use crate::models::mixture::{Gaussians, Gmm, Structure};
use serde_json::Value;

const MODEL_BYTES: Limit = Limit { name: "bytes in a model file", most: 1 << 30 };
const KEYS: &[&str] = &[
    "format",
    "kind",
    "columns",
    "tokens",
    "states",
    "start",
    "transition",
    "stop",
    "emission",
    "covariance",
    "weights",
    "means",
    "covariances",
    "symbols",
    "probabilities",
    "rates",
    "mixtures",
];

impl ModelFile {
    /// Also takes the JSON that a fit prints, which holds a model.
    pub fn read(text: &Text) -> Result<Self> {
        read(text).map_err(|error| error.in_file(&text.name))
    }
}

fn read(text: &Text) -> Result<ModelFile> {
    MODEL_BYTES.check(text.content.len())?;
    // A number of a few bytes takes some seventy once it is parsed.
    let items = memchr::memchr_iter(b',', text.content.as_bytes()).count();
    limits::room_for(items, 20, "reading it")?;
    let value = parse(text)?;
    let map = value.as_object().filter(|map| !map.is_empty());
    let map = map.ok_or_else(|| Error::input("there is no model here", "Give a model in JSON or TOML."))?;
    let mut fields = Fields { text, map };
    if let Some(inner) = fields.get("model") {
        fields = fields.object("model", inner)?;
    }
    if fields.get("format").is_some() && fields.numbers("format", &[1])? != [1.0] {
        return Err(fields.fault(
            "format",
            "is not 1, the only one that this version reads",
            "Use a newer Trellis.",
        ));
    }
    let mut notes = [text.notes.clone(), fields.strangers(KEYS)].concat();
    let columns = match fields.get("columns") {
        Some(Value::Array(names)) if names.is_empty() => Vec::new(),
        Some(_) => fields.names("columns")?,
        None => Vec::new(),
    };
    let model = match (fields.choice("kind", &["hmm", "gmm"])?, fields.get("weights")) {
        (Some("gmm"), _) | (None, Some(_)) => Model::Gmm(Gmm { columns, ..gmm(fields, Structure::Full)? }),
        _ => Model::Hmm(Hmm { columns, ..hmm(fields, &mut notes)? }),
    };
    let tokens = fields.choice("tokens", Tokens::NAMES)?.and_then(Tokens::named);
    let mut file = ModelFile { tokens, notes, ..model.into() };
    keep_fractions(fields, &mut file);
    rescale_rows(fields, &mut file)?;
    file.model.check().map_err(|error| {
        let key = ["covariance", "rates", "columns"].into_iter().find(|key| error.cause.contains(key));
        fields
            .blame(error, key.map_or("emission", |key| if key == "covariance" { "covariances" } else { key }))
    })?;
    Ok(file)
}

fn size(fields: Fields, key: &str) -> Result<usize> {
    let size = fields.list(key)?.len();
    limits::STATES.check(size).map(|()| size).map_err(|error| fields.blame(error, key))
}

fn distinct_names(fields: Fields, key: &str, noun: &str) -> Result<Vec<String>> {
    let names = fields.names(key)?;
    check_names(&names, noun).map(|()| names).map_err(|error| fields.blame(error, key))
}

fn hmm(fields: Fields, notes: &mut Vec<String>) -> Result<Hmm> {
    let named = fields.get("states").is_some();
    let k = size(fields, if named { "states" } else { "start" })?;
    let (start, transition) = (fields.numbers("start", &[k])?, fields.numbers("transition", &[k, k])?);
    let emits = fields.object("emission", fields.need("emission")?)?;
    notes.extend(emits.strangers(KEYS));
    let mut hmm = Hmm::new(start, transition, emission(emits, k, structure(fields, Structure::Full)?)?);
    hmm.stop = fields.get("stop").map(|_| fields.numbers("stop", &[k])).transpose()?;
    if named {
        hmm.states = distinct_names(fields, "states", "state")?;
    }
    Ok(hmm)
}

fn emission(fields: Fields, k: usize, outer: Structure) -> Result<Emission> {
    let kinds = [("rates", "poisson"), ("means", "gaussian"), ("mixtures", "mixture")];
    let implied = kinds.into_iter().find(|(key, _)| fields.get(key).is_some()).map(|(_, kind)| kind);
    Ok(match fields.choice("kind", &["categorical", "gaussian", "poisson", "mixture"])?.or(implied) {
        Some("poisson") => Emission::Poisson { rates: fields.numbers("rates", &[k])? },
        Some("gaussian") => Emission::Gaussian(gaussians(fields, k, outer)?),
        Some("mixture") => {
            let (list, outer) = (fields.list("mixtures")?, structure(fields, outer)?);
            let mixtures = list.iter().map(|value| gmm(fields.object("mixtures", value)?, outer));
            let mixtures = mixtures.collect::<Result<Vec<_>>>()?;
            let form = |gmm: &Gmm| (gmm.size(), gmm.components.dimension);
            if mixtures.len() != k || mixtures.iter().any(|gmm| form(gmm) != form(&mixtures[0])) {
                let remedy = format!("Give {k} mixtures with the same number of components and of columns.");
                return Err(fields.fault("mixtures", "does not hold a like mixture for each state", &remedy));
            }
            Emission::Mixture(mixtures)
        }
        _ => {
            let symbols = distinct_names(fields, "symbols", "symbol")?;
            Emission::Categorical {
                probabilities: fields.numbers("probabilities", &[k, symbols.len()])?,
                symbols,
            }
        }
    })
}

fn gmm(fields: Fields, outer: Structure) -> Result<Gmm> {
    let k = size(fields, "weights")?;
    Ok(Gmm {
        weights: fields.numbers("weights", &[k])?,
        components: gaussians(fields, k, outer)?,
        columns: Vec::new(),
    })
}

fn structure(fields: Fields, outer: Structure) -> Result<Structure> {
    Ok(fields
        .choice("covariance", &Structure::ALL.map(Structure::name))?
        .and_then(Structure::named)
        .unwrap_or(outer))
}

fn gaussians(fields: Fields, k: usize, outer: Structure) -> Result<Gaussians> {
    let d = fields.list("means")?[0].as_array().map_or(1, Vec::len).max(1);
    limits::COLUMNS.check(d).map_err(|error| fields.blame(error, "means"))?;
    let (means, covariances) =
        (fields.numbers("means", &[k, d])?, fields.numbers("covariances", &[k, d, d])?);
    let whole = Gaussians { structure: Structure::Full, dimension: d, means, covariances };
    whole.restructured(structure(fields, outer)?).map_err(|error| fields.blame(error, "covariances"))
}

fn key_of(part: Part) -> &'static str {
    if part == Part::Emission { "probabilities" } else { part.name() }
}

/// Probabilities written as `"1/3"` are shown that way.
fn keep_fractions(fields: Fields, file: &mut ModelFile) {
    for part in [Part::Start, Part::Transition, Part::Emission, Part::Weights] {
        let key = key_of(part);
        let value = fields.get(key).or_else(|| fields.get("emission")?.get(key));
        let Some(items) = value.and_then(Value::as_array) else { continue };
        for (outer, item) in items.iter().enumerate() {
            let inner = item
                .as_array()
                .into_iter()
                .flatten()
                .enumerate()
                .map(|(column, value)| (part.at(outer, column), value));
            let cells = inner.chain((file.model.shape(part).0 == 1).then_some((part.at(0, outer), item)));
            file.written
                .extend(cells.filter_map(|(entry, value)| Some((entry, value.as_str()?.trim().to_owned()))));
        }
    }
}

fn rescale_rows(fields: Fields, file: &mut ModelFile) -> Result<()> {
    let mut notes = Vec::new();
    for &part in file.model.parts().iter().filter(|part| part.is_distribution()) {
        for row in 0..file.model.shape(part).0 {
            notes.extend(file.rescale(part, row).map_err(|error| fields.blame(error, key_of(part)))?);
        }
    }
    if notes.len() > 4 {
        let more = notes.drain(3..).count();
        notes.push(format!("So were {more} more rows."));
    }
    file.notes.extend(notes);
    Ok(())
}
