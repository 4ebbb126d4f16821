//! What is found for one sentence, and for files of them.

use super::load::Loaded;
use super::parameters::{BEST, MAX_WORDS, SENTENCES, TEST, TREES_ONLY};
use crate::cancel::Meter;
use crate::cancel::Progress;
use crate::error::{Error, Result, listed, quoted};
use crate::formats::grammar::read_treebank;
use crate::models::parse::{Best, Chart, Parse, Parser, Score, Semiring, Total, Tree, Ways};
use crate::view::{Job, Settings};
use rayon::prelude::*;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Sentence {
    pub words: Vec<String>,
    /// The file and line that it came from.
    pub place: Option<(Arc<str>, usize)>,
    pub gold: Option<Tree>,
}

/// How much to find.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    pub trees: usize,
    pub sums: bool,
    pub charts: bool,
    pub max_words: usize,
}

impl Wanted {
    pub fn for_file(settings: &Settings) -> Self {
        let (trees, max_words) = (settings.count(&BEST).max(1), settings.count(&MAX_WORDS));
        Self { trees, sums: !settings.is_on(&TREES_ONLY), charts: false, max_words }
    }

    pub fn for_one(settings: &Settings, charts: bool) -> Self {
        let file = Self::for_file(settings);
        Self {
            trees: if settings.is_set(&BEST) { file.trees } else { 5 },
            sums: file.sums || charts,
            charts,
            ..file
        }
    }
}

pub struct Charts {
    pub best: Chart<Best>,
    pub total: Chart<Total>,
}

#[derive(Default)]
pub struct Analysis {
    pub sentence: Sentence,
    pub parses: Vec<Parse>,
    /// The number of parses, and the logarithm of their total probability.
    pub sums: Option<(Ways, f64)>,
    pub is_skipped: bool,
    /// Why there is no parse, as a clause.
    pub failure: Option<String>,
    /// What was found in place of a parse.
    pub pieces: Tree,
    pub score: Option<Score>,
    pub charts: Option<Box<Charts>>,
}

impl Analysis {
    pub fn new(parser: &Parser, sentence: Sentence, wanted: Wanted, progress: Progress) -> Result<Self> {
        let (mut analysis, len) = (Self::default(), sentence.words.len());
        if len > wanted.max_words {
            analysis.is_skipped = true;
            let limit = wanted.max_words;
            analysis.failure =
                Some(format!("skipped, since {len} words are past the limit of {limit} (--max-words)"));
        } else {
            analysis.parse(parser, &sentence.words, wanted, progress).map_err(|error| {
                match &sentence.place {
                    Some((file, line)) => error.in_file(file).at_line(*line),
                    None => error,
                }
            })?;
        }
        let found = analysis.parses.first().map(|parse| &parse.tree);
        Ok(Self { score: sentence.gold.as_ref().map(|gold| Score::of(gold, found)), sentence, ..analysis })
    }

    fn parse(&mut self, parser: &Parser, words: &[String], wanted: Wanted, progress: Progress) -> Result<()> {
        let passes = if wanted.sums { 3.0 } else { 1.0 };
        let pass = |done: f64| move |share: f64| progress((done + share) / passes);
        let best = parser.chart(|weights| weights.best, words, &pass(0.0))?;
        self.parses = parser.best_trees(&best, words, wanted.trees)?;
        if self.parses.is_empty() {
            self.pieces = parser.pieces(&best, words)?;
            self.failure = Some(failure(parser, words, &self.pieces));
        }
        let best = wanted.charts.then_some(best);
        if wanted.sums {
            let count = if self.parses.is_empty() { Ways::ZERO } else { parser.count(words, &pass(1.0))? };
            let total = parser.chart(|weights| weights.total, words, &pass(2.0))?;
            self.sums = Some((count, parser.whole(&total).ln()));
            self.charts = best.map(|best| Box::new(Charts { best, total }));
        }
        Ok(())
    }

    pub fn note(&self) -> Option<String> {
        let failure = self.failure.as_ref()?;
        Some(match &self.sentence.place {
            Some((file, line)) => format!("{file}, line {line}: {failure}."),
            None => format!("{}: {failure}.", quoted(&self.sentence.words.join(" "))),
        })
    }
}

/// A stretch of words, without its middle if it is long.
pub fn stretch(words: &[String]) -> String {
    match words {
        [] => "ε".into(),
        [first, _, _, _, .., last] => format!("{first} … {last}"),
        _ => words.join(" "),
    }
}

fn failure(parser: &Parser, words: &[String], pieces: &Tree) -> String {
    let grammar = &parser.grammar;
    let lacked =
        grammar.terminals(words).into_iter().zip(words).enumerate().filter(|(_, (known, _))| known.is_none());
    let lacked = listed(lacked.map(|(index, (_, word))| {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric());
        let near =
            [bare.into(), bare.to_lowercase()].into_iter().find(|near| grammar.words.id(near).is_some());
        let hint = near.map(|near| format!("; it has {}", quoted(&near))).unwrap_or_default();
        format!("{} (word {}{hint})", quoted(word), index + 1)
    }));
    let roots =
        pieces.nodes.iter().zip(pieces.spans()).filter(|(node, _)| node.parent.is_none() && !node.is_word);
    let largest = listed(roots.map(|(node, span)| format!("{}({})", node.label, stretch(&words[span]))));
    match (lacked.is_empty(), largest.is_empty()) {
        (false, _) => format!("no parse, since the grammar lacks {lacked}"),
        (true, false) => {
            format!("no parse as {}; the largest pieces are {largest}", grammar.name(grammar.start))
        }
        (true, true) => "no parse".into(),
    }
}

/// The sentences of `--sentences`, then those of `--test`.
#[derive(Default)]
pub struct Batch {
    pub analyses: Vec<Analysis>,
    pub score: Option<Score>,
    pub notes: Vec<String>,
}

impl Batch {
    pub fn new(loaded: &Loaded, settings: &Settings, job: &Job) -> Result<Self> {
        const NAMED: usize = 100;
        let (sentences, mut notes) = read(loaded, settings)?;
        let progress = |share| job.progress("parsing", share);
        let (wanted, meter) = (Wanted::for_file(settings), Meter::new(sentences.len(), &progress));
        let analyses: Vec<_> = (sentences.into_par_iter().with_max_len(1))
            .map(|sentence| {
                meter.begin(1)?;
                Analysis::new(&loaded.parser, sentence, wanted, &|_| meter.check())
            })
            .collect::<Result<_>>()?;
        let mut failures = analyses.iter().filter(|analysis| analysis.failure.is_some());
        notes.extend(failures.by_ref().take(NAMED).filter_map(Analysis::note));
        notes.extend(
            Some(failures.count()).filter(|&more| more > 0).map(|more| format!("{more} more have no parse.")),
        );
        if analyses.iter().any(|analysis| analysis.score.is_some() && analysis.failure.is_some()) {
            notes.push("A test sentence with no parse counts as missing all of its brackets.".into());
        }
        let score =
            settings.is_set(&TEST).then(|| analyses.iter().filter_map(|analysis| analysis.score).sum());
        Ok(Self { analyses, score, notes })
    }
}

fn read(loaded: &Loaded, settings: &Settings) -> Result<(Vec<Sentence>, Vec<String>)> {
    let (mut sentences, mut notes) = (Vec::new(), Vec::new());
    if let Some(text) = settings.read(&SENTENCES)? {
        let file: Arc<str> = text.name.as_str().into();
        for (index, line) in text.content.lines().enumerate() {
            let words = loaded.tokens.split(line);
            let place = Some((file.clone(), index + 1));
            sentences.extend((!words.is_empty()).then_some(Sentence { words, place, gold: None }));
        }
        if sentences.is_empty() {
            return Err(Error::input("there are no sentences", "Write one on each line.").in_file(&file));
        }
        notes.clone_from(&text.notes);
    }
    if let Some(text) = settings.read(&TEST)? {
        let (bank, file): (_, Arc<str>) = (read_treebank(&text)?, text.name.as_str().into());
        for (gold, line) in bank.trees.into_iter().zip(bank.lines) {
            let words = gold.tagged().map(|(word, _)| word.to_owned()).collect();
            sentences.push(Sentence { words, place: Some((file.clone(), line)), gold: Some(gold) });
        }
        notes.extend(bank.notes);
    }
    Ok((sentences, notes))
}
