//! The grammar, read from rules or learnt from a treebank.

use super::parameters::{GRAMMAR, LEARNING, MARKOV, MODEL, PARENTS, SPLITS, TOKENS, UNKNOWN};
use crate::error::{Error, Result};
use crate::formats::Tokens;
use crate::formats::grammar::{GrammarFile, is_treebank, read_grammar, read_treebank};
use crate::models::parse::{Learning, Parser, learn};
use crate::view::{Job, Parameter, Settings};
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

pub fn grammar_key(settings: &Settings) -> String {
    settings.key([&GRAMMAR, &MODEL, &TOKENS].into_iter().chain(LEARNING))
}

/// The parameter that holds the grammar.
pub fn grammar_parameter(settings: &Settings) -> &'static Parameter {
    if settings.is_set(&MODEL) { &MODEL } else { &GRAMMAR }
}

pub fn load(settings: &Settings, job: &Job) -> Result<Arc<Loaded>> {
    if settings.is_set(&GRAMMAR) && settings.is_set(&MODEL) {
        return Err(Error::usage("there are two grammars", "Give GRAMMAR or --model, and not both."));
    }
    let source = settings.source(grammar_parameter(settings)).ok_or_else(|| {
        Error::usage("there is no grammar", "Name a grammar or a treebank, or add --example astronomers.")
    })?;
    job.cancel.check()?;
    job.remember("grammar", grammar_key(settings), || {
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
        Ok(Loaded { parser, tokens, trees, notes: file.notes, key: grammar_key(settings) })
    })
}
