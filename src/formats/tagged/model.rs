//! A saved tagger: its counts and its settings, in JSON or TOML. Any refinement can be switched after loading.

use crate::error::{Error, Result};
use crate::formats::{Text, extension};
use crate::models::tag::{Counts, Entry, State};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::Write;

const FORMAT: u32 = 1;
const KIND: &str = "tagger";
const REMEDY: &str = "Give a file that trellis tag --save wrote.";

/// A tagger's file: its counts, and the settings that it was saved with.
pub struct Saved {
    pub counts: Counts,
    /// Each flag's value, by its name.
    pub settings: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct Heading {
    kind: Option<String>,
    format: Option<u32>,
}

/// A tag's number, its count, and how many of those opened a sentence.
type Sightings = Vec<(u16, u32, u32)>;

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    kind: String,
    settings: BTreeMap<String, String>,
    tags: Vec<String>,
    own_words: Vec<String>,
    words: Vec<(String, Sightings)>,
    /// Three states, each a class and a tag, and their count.
    trigrams: Vec<([[u16; 2]; 3], u32)>,
}

fn parse<T: serde::de::DeserializeOwned>(text: &Text) -> Result<T> {
    if text.content.trim_start().starts_with('{') {
        return serde_json::from_str(&text.content).map_err(|error| Error::input(error.to_string(), REMEDY));
    }
    toml::from_str(&text.content).map_err(|error| {
        Error::input(error.message(), REMEDY).at_line(text.line_at(error.span().map_or(0, |span| span.start)))
    })
}

/// `None` for a model of another kind.
pub fn read_tagger(text: &Text) -> Result<Option<Saved>> {
    let read = || {
        if !text.content.contains("\"tagger\"") {
            return Ok(None);
        }
        let Heading { kind, format } = parse(text)?;
        if kind.as_deref() != Some(KIND) {
            return Ok(None);
        }
        if format != Some(FORMAT) {
            return Err(Error::input(
                format!("its format is not {FORMAT}"),
                "Use the Trellis that saved it.",
            ));
        }
        let File { settings, tags, own_words, words, trigrams, .. } = parse(text)?;
        let trigrams =
            trigrams.into_iter().map(|(run, count)| (run.map(|[class, tag]| State { class, tag }), count));
        let mut counts = Counts { tags, trigrams: trigrams.collect(), ..Counts::default() };
        for word in own_words {
            counts.own_words.add(&word);
        }
        for (word, sightings) in words {
            counts.words.add(&word);
            counts.lexicon.push(
                sightings.into_iter().map(|(tag, count, openings)| Entry { tag, count, openings }).collect(),
            );
        }
        counts.check()?;
        Ok(Some(Saved { counts, settings }))
    };
    read().map_err(|error| error.in_file(&text.name))
}

/// A `name` that ends in `.toml` asks for TOML.
pub fn write_tagger(
    counts: &Counts,
    settings: BTreeMap<String, String>,
    name: &str,
    out: &mut dyn Write,
) -> Result<()> {
    let sightings = counts
        .lexicon
        .iter()
        .map(|entries| entries.iter().map(|entry| (entry.tag, entry.count, entry.openings)).collect());
    let trigrams =
        counts.trigrams.iter().map(|(run, count)| (run.map(|state| [state.class, state.tag]), *count));
    let file = File {
        format: FORMAT,
        kind: KIND.into(),
        settings,
        tags: counts.tags.clone(),
        own_words: counts.own_words.words().to_vec(),
        words: counts.words.words().iter().cloned().zip(sightings).collect(),
        trigrams: trigrams.collect(),
    };
    let text = match extension(name) == "toml" {
        true => toml::to_string(&file).map_err(std::io::Error::other)?,
        false => serde_json::to_string(&file).map_err(std::io::Error::from)? + "\n",
    };
    Ok(out.write_all(text.as_bytes())?)
}
