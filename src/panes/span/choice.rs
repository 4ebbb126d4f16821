//! What the settings ask for: which corpus, and which s and λ, given or solved for a target.

use super::parameters::{
    ALIGNMENTS, CORPUS, EXTRACT, LAMBDA, PAIR, PAIR_TOKENS, SENTENCE_LENGTH, SKIP, TARGET, TOKENS,
};
use crate::cancel::Progress;
use crate::error::{Error, Result};
use crate::explain::significant;
use crate::formats::Tokens;
use crate::formats::parallel::{Corpus, Pairing};
use crate::models::span::{Basis, Lengths, Process};
use crate::view::{Parameter, Settings};

pub fn tokens(settings: &Settings, parameter: &Parameter) -> Tokens {
    Tokens::named(settings.text(parameter)).unwrap_or_default()
}

/// The corpus, paired if it has alignments.
pub fn corpus(settings: &Settings) -> Result<Option<Corpus>> {
    let encoding = settings.encoding()?;
    let pairing = settings.source(&ALIGNMENTS).map(|links| Pairing {
        target: settings.source(&PAIR).cloned(),
        tokens: tokens(settings, &PAIR_TOKENS),
        links: links.clone(),
    });
    let source = settings.source(&EXTRACT).or(settings.source(&CORPUS)).cloned();
    Ok(source.map(|source| Corpus { source, tokens: tokens(settings, &TOKENS), encoding, pairing }))
}

/// Inputs that are missing or at odds. The explorer goes on without them, while they are being given.
pub fn conflict(settings: &Settings) -> Option<Error> {
    let has = |parameter| settings.is_set(parameter);
    let has_target = settings.number(&TARGET).is_some();
    let (cause, remedy) = if has(&CORPUS) && has(&EXTRACT) {
        ("the corpus is given twice", "Name it only after --extract.")
    } else if (has(&PAIR) || has(&ALIGNMENTS)) && !has(&CORPUS) && !has(&EXTRACT) {
        ("there is no corpus to pair", "Give its source side with --extract.")
    } else if has(&PAIR) && !has(&ALIGNMENTS) {
        ("the translations have no word alignments", "Give them with --alignments.")
    } else if has_target && has(&SKIP) && has(&LAMBDA) {
        (
            "with both s and λ given, the target has nothing to solve",
            "Leave out --skip, --lambda or --target.",
        )
    } else if has_target && !has(&SKIP) && !has(&LAMBDA) {
        ("a target needs one of s and λ, to solve for the other", "Give --skip or --lambda.")
    } else {
        return None;
    };
    Some(Error::usage(cause, remedy))
}

/// The one sentence that coverage is to be measured over, if the settings name its length.
pub fn one_sentence(settings: &Settings) -> Option<Lengths> {
    settings.number(&SENTENCE_LENGTH).map(|length| Lengths::one(length as usize))
}

pub fn basis(lengths: Option<&Lengths>) -> Basis<'_> {
    lengths.map_or(Basis::LongRun, Basis::Sentences)
}

pub struct Choice {
    pub process: Process,
    /// The coverage wanted, and the parameter that was solved for it.
    pub solved: Option<(f64, &'static Parameter)>,
    pub notes: Vec<String>,
}

impl Choice {
    pub fn new(settings: &Settings, basis: Basis, progress: Progress) -> Result<Self> {
        let (skip, lambda) = (settings.count(&SKIP), settings.real(&LAMBDA));
        let (process, solved) = match settings.number(&TARGET) {
            Some(target) if !settings.is_set(&LAMBDA) => {
                (basis.solve_lambda(skip, target, progress)?, Some((target, &LAMBDA)))
            }
            Some(target) if !settings.is_set(&SKIP) => {
                (basis.solve_skip(lambda, target, progress)?, Some((target, &SKIP)))
            }
            _ => (Process::new(skip, lambda)?, None),
        };
        let mut notes = Vec::new();
        if let Some((target, _)) = solved {
            let reached = basis.coverage(process, progress)?;
            if (reached - target).abs() > 1e-9 {
                let (skip, reached) = (process.skip(), significant(reached, 6));
                notes.push(format!(
                    "s is a whole number, and the nearest, {skip}, gives a coverage of {reached}. \
                     Solve for λ at that s to get exactly {target}."
                ));
            }
        }
        Ok(Self { process, solved, notes })
    }

    /// The value of s or λ.
    pub fn value(&self, parameter: &Parameter) -> f64 {
        if parameter == &SKIP { self.process.skip() as f64 } else { self.process.lambda() }
    }
}
