//! The grammar, read from rules or learnt from a treebank.

use super::parameters::{GRAMMAR, LEARNING, MARKOV, MODEL, PARENTS, SET, SPLITS, TOKENS, UNKNOWN};
use crate::error::{Error, Result};
use crate::formats::grammar::{
    GrammarFile, apply_edit, grammar_text, is_treebank, read_grammar, read_treebank,
};
use crate::formats::{Source, Text, Tokens};
use crate::models::parse::{Learning, Parser, learn};
use crate::view::{Job, Settings};
use std::sync::Arc;

pub struct Loaded {
    pub parser: Parser,
    pub tokens: Tokens,
    /// How many trees it was learnt from, if it was learnt.
    pub trees: Option<usize>,
    pub notes: Vec<String>,
    /// Differs whenever the grammar may.
    pub key: String,
}

pub fn load(settings: &Settings, job: &Job) -> Result<Arc<Loaded>> {
    let source = match (settings.source(&GRAMMAR), settings.source(&MODEL)) {
        (Some(source), None) | (None, Some(source)) => source,
        (Some(_), Some(_)) => {
            return Err(Error::usage("there are two grammars", "Give GRAMMAR or --model, and not both."));
        }
        (None, None) => {
            let remedy = "Name a grammar or a treebank, or add --example astronomers.";
            return Err(Error::usage("there is no grammar", remedy));
        }
    };
    let key = settings.key([&GRAMMAR, &MODEL, &TOKENS].into_iter().chain(LEARNING));
    let given = job.remember("grammar", key.clone(), || read(source, key.clone(), settings, job))?;
    if !settings.is_set(&SET) {
        return Ok(given);
    }
    let key = key + &settings.key([&SET]);
    job.remember("edited grammar", key.clone(), || {
        let mut grammar = given.parser.grammar.clone();
        for command in settings.list(&SET) {
            job.cancel.check()?;
            apply_edit(&mut grammar, command).map_err(|error| job.blame(error, &SET, command))?;
        }
        // Reading it back drops the symbols that no rule has any longer, and renews the notes.
        let file = read_grammar(&Text::new(&source.name, grammar_text(&grammar, given.tokens, true)))?;
        Ok(Loaded { parser: Parser::new(file.grammar)?, notes: file.notes, key, ..*given })
    })
}

fn read(source: &Source, key: String, settings: &Settings, job: &Job) -> Result<Loaded> {
    let text = source.read(settings.encoding()?)?;
    let (mut file, trees) = if is_treebank(&text.content) {
        let bank = job.remember("treebank", settings.key([&GRAMMAR, &MODEL]), || read_treebank(&text))?;
        let learning = Learning {
            parents: settings.count(&PARENTS),
            markov: settings.text(&MARKOV).parse().ok(),
            splits: settings.text(&SPLITS) == "penn",
            word_classes: settings.text(&UNKNOWN) == "classes",
        };
        let grammar = learn(&bank.trees, learning, &job.cancel)?;
        (GrammarFile { grammar, tokens: None, notes: bank.notes.clone() }, Some(bank.trees.len()))
    } else {
        (read_grammar(&text)?, None)
    };
    if let Some(idle) = LEARNING.iter().find(|parameter| trees.is_none() && settings.is_set(parameter)) {
        file.notes.push(format!("--{} applies only to a grammar learnt from a treebank.", idle.name));
    }
    let remembered = file.tokens.filter(|_| !settings.is_set(&TOKENS));
    let tokens = remembered.or(Tokens::named(settings.text(&TOKENS))).unwrap_or_default();
    let parser = Parser::new(file.grammar).map_err(|error| error.in_file(&text.name))?;
    Ok(Loaded { parser, tokens, trees, notes: file.notes, key })
}
