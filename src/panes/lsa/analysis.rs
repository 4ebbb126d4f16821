//! The tab's computation. Each stage is remembered, so that a new rank or query decomposes nothing.

use super::dimensions::Topics;
use super::map::Map;
use super::neighbours::Neighbours;
use super::parameters::*;
use super::search::Search;
use super::words::dropped_words;
use crate::error::{Error, Result, counted};
use crate::explain::Axis;
use crate::formats::collection::{Collection, Columns, Corpus, Index};
use crate::formats::{Origin, Tokens};
use crate::models::lsa::{self, Cutoffs, Factors, Matrix, Side, Space, Weighting};
use crate::view::parameter::SEED;
use crate::view::{Job, Parameter, Settings};
use parking_lot::Mutex;
use std::sync::Arc;

pub struct Analysis {
    pub corpus: Arc<Corpus>,
    pub space: Space,
    /// Whether it came from a saved model.
    pub saved: bool,
    /// Whether the rank is the very one that was asked for.
    pub rank_as_set: bool,
    /// The length of a list of results.
    pub top: usize,
    /// The words that are not terms, the most widespread first.
    pub dropped: Arc<Vec<usize>>,
    pub topics: Arc<Topics>,
    pub search: Search,
    pub neighbours: Neighbours,
    pub map: Map,
    pub notes: Vec<String>,
}

impl Analysis {
    pub fn new(settings: &Settings, job: &Job) -> Result<Self> {
        check_usage(settings)?;
        let saved = settings.is_set(&MODEL);
        let key = settings.key(COUNTING.into_iter().chain(WEIGHING).chain([&MODEL, &SEED]));
        let (Index { corpus, matrix, factors }, rank) =
            if saved { restore(settings, job)? } else { decompose(settings, job, &key)? };
        let mut notes = corpus.collection.notes.clone();
        for parameter in [&STOP_WORDS, &QUERIES] {
            notes.extend(settings.read(parameter)?.iter().flat_map(|text| text.notes.clone()));
        }
        notes.extend(rank_note(&factors, rank, settings.is_set(&RANK)));
        let space = Space::new(matrix, factors, rank);
        let topics_key = format!("{key}{}", space.factors.dimensions());
        let mut analysis = Self {
            saved,
            rank_as_set: settings.is_set(&RANK) && space.rank == rank,
            top: Some(settings.count(&TOP)).filter(|top| *top > 0).unwrap_or(usize::MAX),
            dropped: job.remember("dropped", key, || Ok(dropped_words(&corpus.counts, &space.matrix)))?,
            topics: job.remember("topics", topics_key, || Ok(Topics::new(&space.factors)))?,
            search: Search::default(),
            neighbours: Neighbours::default(),
            map: Map::default(),
            notes,
            corpus,
            space,
        };
        analysis.search = Search::new(&analysis, settings, job)?;
        if job.explore || [&TERM, &VERSUS, &DOCUMENT].iter().any(|parameter| settings.is_set(parameter)) {
            analysis.neighbours = Neighbours::new(&analysis, settings);
        }
        if job.explore {
            analysis.map = Map::new(&analysis, settings);
        }
        Ok(analysis)
    }

    pub fn label(&self, side: Side, index: usize) -> String {
        match side {
            Side::Terms => self.corpus.vocabulary.words()[self.space.matrix.words[index]].clone(),
            Side::Documents => self.corpus.collection.names[index].to_string(),
        }
    }

    /// A label that cannot be taken for a number of the working beside it.
    pub fn mention(&self, side: Side, index: usize) -> String {
        format!("{}{}", if side == Side::Documents { "doc " } else { "" }, self.label(side, index))
    }

    /// The start of a document, on one line.
    pub fn opening(&self, document: usize) -> String {
        const SHOWN: usize = 70;
        let text = self.corpus.collection.text(document).trim_start();
        let end = text.char_indices().nth(SHOWN).map_or(text.len(), |(end, _)| end);
        text[..end].split_whitespace().collect::<Vec<_>>().join(" ")
            + if end < text.len() { "…" } else { "" }
    }

    pub fn axis(&self, side: Side) -> Axis<'_> {
        Axis::new(noun(side), self.space.matrix.count(side), move |index| self.label(side, index))
    }

    pub fn dimension_axis(&self) -> Axis<'_> {
        Axis::numbered("dimension", self.space.rank)
    }
}

pub fn noun(side: Side) -> &'static str {
    if side == Side::Terms { "term" } else { "document" }
}

fn check_usage(settings: &Settings) -> Result<()> {
    let clash = |a: &Parameter, b: &Parameter, remedy| match settings.is_set(a) && settings.is_set(b) {
        true if b.positional => Err(Error::usage(format!("--{} does not go with documents", a.name), remedy)),
        true => Err(Error::usage(format!("--{} does not go with --{}", a.name, b.name), remedy)),
        false => Ok(()),
    };
    clash(&QUERY, &QUERIES, "Give one of them.")?;
    clash(&LINES, &COLUMNS, "Give one of them.")?;
    clash(&LINES, &NAMES, "Give one of them.")?;
    let is_dash = |parameter: &&Parameter| {
        settings.source(parameter).is_some_and(|file| file.origin == Origin::StandardInput)
    };
    if let Some(parameter) = [&TERM_VECTORS, &DOCUMENT_VECTORS].into_iter().find(is_dash) {
        let remedy = "Name a file, or print the vectors with --view vectors.";
        return Err(Error::usage(format!("--{} cannot be standard output", parameter.name), remedy));
    }
    let remedy = "A model keeps its documents and their weights. Leave one of the two out.";
    COUNTING.into_iter().chain(WEIGHING).try_for_each(|fixed| clash(&MODEL, fixed, remedy))
}

fn restore(settings: &Settings, job: &Job) -> Result<(Index, usize)> {
    let read = || Index::read(&settings.read(&MODEL)?.unwrap_or_default(), &job.cancel);
    let index = job.remember("index", settings.key([&MODEL]), read)?;
    let rank = settings.number(&RANK).map_or(index.factors.dimensions(), |rank| rank as usize);
    Ok((Index::clone(&index), rank))
}

fn decompose(settings: &Settings, job: &Job, key: &str) -> Result<(Index, usize)> {
    let corpus = job.remember("corpus", settings.key(COUNTING), || count(settings, job))?;
    let matrix = job.remember("matrix", key.into(), || weigh(&corpus, settings))?;
    let smaller = matrix.count(Side::Terms).min(matrix.count(Side::Documents));
    let rank = settings.number(&RANK).map_or((smaller / 4).clamp(2, 100), |rank| rank as usize);
    // One dimension more shows whether the rank cuts through a repeated value.
    let needed = lsa::RANK.most.min(rank + 1);
    let store = job.remember("factors", key.into(), || Ok(Mutex::new(None::<Arc<Factors>>)))?;
    let stored = || store.lock();
    let known = stored().clone().filter(|factors| factors.complete || factors.dimensions() >= needed);
    let factors = match known {
        Some(factors) => factors,
        None => {
            // The explorer finds dimensions to spare, for the rank to grow into.
            let wanted = if job.explore { (needed * 5 / 4).clamp(128, lsa::RANK.most) } else { needed };
            let watch = |share| job.progress("decomposing the matrix", share);
            Arc::new(Factors::new(&matrix, wanted, settings.seed(), &watch)?)
        }
    };
    *stored() = Some(factors.clone());
    Ok((Index { corpus, matrix, factors }, rank))
}

fn count(settings: &Settings, job: &Job) -> Result<Corpus> {
    let source = settings.source(&DOCUMENTS).ok_or_else(|| {
        Error::usage(
            "there are no documents to search",
            "Name a file or a folder, or give --model or --example.",
        )
    })?;
    job.progress("counting words", 0.0)?;
    let columns = Columns {
        text: settings.text(&COLUMNS),
        names: settings.text(&NAMES),
        lines: settings.is_on(&LINES),
    };
    let collection = Collection::read(source, settings.encoding()?, &columns)?;
    Corpus::new(collection, Tokens::named(settings.text(&TOKENS)).unwrap_or(Tokens::Words), &job.cancel)
}

fn weigh(corpus: &Corpus, settings: &Settings) -> Result<Matrix> {
    let mut listed = Vec::new();
    if let Some(text) = settings.read(&STOP_WORDS)? {
        corpus.tokens.each(&text.content, |token| listed.extend(corpus.word(token)));
    }
    let cutoffs =
        Cutoffs { max_share: settings.real(&MAX_SHARE), min_count: settings.count(&MIN_COUNT), listed };
    let weighting = Weighting::named(settings.text(&WEIGHTING)).unwrap_or(Weighting::LogEntropy);
    Matrix::new(&corpus.counts, weighting, &cutoffs)
}

fn rank_note(factors: &Factors, rank: usize, asked: bool) -> Option<String> {
    let found = factors.dimensions();
    match factors.singular_values.get(rank - 1..=rank) {
        Some([last, next]) if last - next <= 1e-7 * last => Some(format!(
            "Singular values {rank} and {} are equal, so which of their dimensions is kept is arbitrary. \
             Choose another rank.",
            rank + 1
        )),
        _ if rank <= found || !asked => None,
        _ if factors.complete => {
            Some(format!("The rank is {found}, not {rank}: the matrix has no more dimensions."))
        }
        _ => {
            Some(format!("The rank is {found}, not {rank}: the model holds {}.", counted(found, "dimension")))
        }
    }
}
