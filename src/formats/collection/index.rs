//! A saved analysis, as JSON: the documents, how they were weighed, Σ and U·Σ. The counts and the
//! documents' vectors follow from those.

use super::{Collection, Corpus, Gathered, Name};
use crate::cancel::Cancel;
use crate::error::{Error, Result, quoted};
use crate::formats::{Text, Tokens};
use crate::models::lsa::{Cutoffs, Dense, Dropped, Factors, Matrix, RANK, Side, Space, Weighting};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::io::{BufWriter, Write};
use std::sync::Arc;

const FORMAT: u32 = 1;
const KIND: &str = "lsa";

#[derive(Serialize, Deserialize)]
struct Saved<'a> {
    format: u32,
    kind: Cow<'a, str>,
    tokens: Cow<'a, str>,
    weighting: Cow<'a, str>,
    max_share: f64,
    min_count: usize,
    stop_words: Vec<Cow<'a, str>>,
    singular_values: Cow<'a, [f64]>,
    documents: Vec<(Cow<'a, Name>, Cow<'a, str>)>,
    terms: Vec<(Cow<'a, str>, Cow<'a, [f64]>)>,
}

/// What a saved analysis holds.
#[derive(Clone)]
pub struct Index {
    pub corpus: Arc<Corpus>,
    pub matrix: Arc<Matrix>,
    pub factors: Arc<Factors>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::input(format!("this is not a whole LSA model: {cause}"), "Make one with trellis lsa --save.")
}

impl Index {
    /// Whether a file that begins like this is a saved analysis.
    pub(crate) fn is_one(head: &str) -> bool {
        head.trim_start().starts_with('{') && head.contains("\"kind\"") && head.contains("\"lsa\"")
    }

    /// Writes one JSON file that holds the documents, the terms and the factors.
    pub fn write(corpus: &Corpus, space: &Space, out: &mut dyn Write) -> Result<()> {
        let (words, matrix, collection) = (corpus.vocabulary.words(), &space.matrix, &corpus.collection);
        let listed = words.iter().zip(&matrix.terms).filter(|(_, term)| **term == Err(Dropped::Listed));
        let vector = |term| space.point(Side::Terms, term).coordinates;
        let documents = collection.names.iter().enumerate();
        let saved = Saved {
            format: FORMAT,
            kind: KIND.into(),
            tokens: corpus.tokens.name().into(),
            weighting: matrix.weighting.name().into(),
            max_share: matrix.max_share,
            min_count: matrix.min_count,
            stop_words: listed.map(|(word, _)| word.into()).collect(),
            singular_values: space.singular_values().into(),
            documents: documents
                .map(|(index, name)| (Cow::Borrowed(name), collection.text(index).into()))
                .collect(),
            terms: matrix
                .words
                .iter()
                .enumerate()
                .map(|(term, &word)| ((&words[word]).into(), vector(term).into()))
                .collect(),
        };
        let mut out = BufWriter::new(out);
        serde_json::to_writer(&mut out, &saved).map_err(std::io::Error::from)?;
        out.write_all(b"\n")?;
        Ok(out.flush()?)
    }

    /// Reads what [`Self::write`] wrote.
    pub fn read(text: &Text, cancel: &Cancel) -> Result<Self> {
        let read = || {
            crate::limits::room_for(text.content.len() / 4, 1, "reading the model")?;
            serde_json::from_str::<Saved>(&text.content).map_err(damaged)?.restore(text, cancel)
        };
        read().map_err(|error| error.in_file(&text.name))
    }
}

impl Saved<'_> {
    fn restore(self, text: &Text, cancel: &Cancel) -> Result<Index> {
        if self.format != FORMAT || self.kind != KIND {
            return Err(damaged(format_args!(
                "it is of kind {}, in format {}",
                quoted(&self.kind),
                self.format
            )));
        }
        let unknown = |key: &str, name: &str| damaged(format_args!("{key} cannot be {}", quoted(name)));
        let tokens = Tokens::named(&self.tokens).ok_or_else(|| unknown("tokens", &self.tokens))?;
        let weighting =
            Weighting::named(&self.weighting).ok_or_else(|| unknown("weighting", &self.weighting))?;
        let corpus = Corpus::new(gather(self.documents, text)?, tokens, cancel)?;
        let listed = self.stop_words.iter().filter_map(|word| corpus.word(word)).collect();
        let cutoffs = Cutoffs { max_share: self.max_share, min_count: self.min_count, listed };
        let matrix = Matrix::new(&corpus.counts, weighting, &cutoffs)?;
        if !self
            .terms
            .iter()
            .map(|(term, _)| corpus.word(term))
            .eq(matrix.words.iter().map(|&word| Some(word)))
        {
            return Err(damaged("its terms are not those of its documents"));
        }
        let (values, rank) = (self.singular_values.to_vec(), self.singular_values.len());
        RANK.check(rank)?;
        if self.terms.iter().any(|(_, vector)| vector.len() != rank) {
            return Err(damaged("a term does not have one coordinate for each singular value"));
        }
        let mut terms = Dense { rows: self.terms.len(), width: rank, values: Vec::new() };
        self.terms.into_iter().for_each(|(_, vector)| terms.values.extend_from_slice(&vector));
        let fits = |(dimension, value): (usize, &f64)| {
            let squares: f64 = (0..terms.rows).map(|term| terms.get(term, dimension).powi(2)).sum();
            (squares.sqrt() / value - 1.0).abs() < 1e-3 && value * value < 1.001 * matrix.energy
        };
        if rank == 0 || !values.is_sorted_by(|a, b| a >= b) || !values.iter().enumerate().all(fits) {
            return Err(damaged("its singular values do not fit its terms"));
        }
        let factors = Factors::from_terms(&matrix, values, terms, false)?;
        Ok(Index { corpus: corpus.into(), matrix: matrix.into(), factors: factors.into() })
    }
}

fn gather(documents: Vec<(Cow<Name>, Cow<str>)>, text: &Text) -> Result<Collection> {
    let mut gathered = Gathered::new(text.notes.clone());
    documents.into_iter().try_for_each(|(name, text)| gathered.copy(name.into_owned(), &text))?;
    gathered.finish(&text.name, "empty document")
}
