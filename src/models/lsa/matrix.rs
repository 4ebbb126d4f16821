//! From counts to the weighted matrix X. With c a count, n the documents, and n(t) those that hold t:
//!
//! ```text
//!               local       global                                      documents
//! count         c           1                                           as they are
//! tf-idf        c           1 + ln((1 + n) / (1 + n(t)))                of length 1
//! log-entropy   ln(1 + c)   1 + Σ p·ln p / ln n,  p = c(t,j) / c(t)     of length 1
//! ```

use super::Sparse;
use crate::error::{Error, Result};
use crate::limits::room_for;
use crate::models::kernels::dense::dot;

/// How counts become the matrix's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weighting {
    LogEntropy,
    TfIdf,
    Count,
}

impl Weighting {
    pub(crate) const NAMES: &[&str] = &["log-entropy", "tf-idf", "count"];

    pub(crate) fn named(name: &str) -> Option<Self> {
        let index = Self::NAMES.iter().position(|known| *known == name)?;
        Some([Self::LogEntropy, Self::TfIdf, Self::Count][index])
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(crate) fn local(self, count: f64) -> f64 {
        match self {
            // Most counts are 1.
            Self::LogEntropy if count == 1.0 => std::f64::consts::LN_2,
            Self::LogEntropy => count.ln_1p(),
            Self::TfIdf | Self::Count => count,
        }
    }

    fn global(self, counts: &Counts, word: usize) -> f64 {
        let (documents, total) = (counts.by_document.rows() as f64, counts.totals[word] as f64);
        match self {
            Self::TfIdf => 1.0 + ((1.0 + documents) / (1 + counts.spreads[word]) as f64).ln(),
            Self::LogEntropy if counts.spreads[word] > 1 => {
                let weight = 1.0 + (counts.count_logs[word] / total - total.ln()) / documents.ln();
                if weight < 1e-12 { 0.0 } else { weight }
            }
            Self::LogEntropy | Self::Count => 1.0,
        }
    }
}

/// How often each word occurs in each document, before any word is dropped.
pub struct Counts {
    pub by_document: Sparse,
    /// The occurrences of each word.
    pub totals: Vec<usize>,
    /// The number of documents that hold each word.
    pub spreads: Vec<usize>,
    /// Σ c·ln c for each word.
    count_logs: Vec<f64>,
}

impl Counts {
    /// Takes a row for each document.
    pub fn new(by_document: Sparse) -> Self {
        let words = by_document.width();
        let (mut totals, mut spreads, mut count_logs) = (vec![0; words], vec![0; words], vec![0.0; words]);
        for (word, count) in (0..by_document.rows()).flat_map(|document| by_document.row(document)) {
            totals[word] += count as usize;
            spreads[word] += 1;
            if count > 1.0 {
                count_logs[word] += count * count.ln();
            }
        }
        Self { by_document, totals, spreads, count_logs }
    }

    /// The share of the documents that hold a word.
    pub(crate) fn share(&self, word: usize) -> f64 {
        self.spreads[word] as f64 / self.by_document.rows() as f64
    }
}

/// Which words are too common or too rare to be terms.
pub struct Cutoffs {
    /// Words in more than this share of the documents go.
    pub max_share: f64,
    /// Words that occur fewer times than this go.
    pub min_count: usize,
    /// These words go, whatever their counts.
    pub listed: Vec<usize>,
}

impl Default for Cutoffs {
    fn default() -> Self {
        Self { max_share: 1.0, min_count: 1, listed: Vec::new() }
    }
}

/// The term that a word became, or why it did not.
pub type Fate = Result<usize, Dropped>;

/// Why a word is not a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dropped {
    Frequent,
    Rare,
    Listed,
}

/// The rows of the matrix, or its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Terms,
    Documents,
}

/// X. Its terms are the words that the cut-offs leave, in the same order.
pub struct Matrix {
    pub weighting: Weighting,
    pub max_share: f64,
    pub min_count: usize,
    /// The word that each term is.
    pub words: Vec<usize>,
    /// One for each word.
    pub(crate) terms: Vec<Fate>,
    pub global: Vec<f64>,
    /// What each document was divided by.
    pub divisors: Vec<f64>,
    /// The sum of the squares of all cells, which is also that of all singular values.
    pub energy: f64,
    by_term: Sparse,
    by_document: Sparse,
    lengths: [Vec<f64>; 2],
}

impl Matrix {
    pub fn new(counts: &Counts, weighting: Weighting, cutoffs: &Cutoffs) -> Result<Self> {
        let (words, terms) = select(counts, cutoffs)?;
        let global: Vec<f64> = words.iter().map(|&word| weighting.global(counts, word)).collect();
        let entries = words.iter().map(|&word| counts.spreads[word]).sum();
        room_for(entries, 3, "the weighted matrix")?;
        let mut by_document = Sparse::with_capacity(words.len(), entries);
        let (mut divisors, mut row) = (Vec::new(), Vec::new());
        for document in 0..counts.by_document.rows() {
            let kept =
                counts.by_document.row(document).filter_map(|(word, count)| Some((terms[word].ok()?, count)));
            row.extend(kept.map(|(term, count)| (term, weighting.local(count) * global[term])));
            let length = row.iter().map(|(_, weight)| weight * weight).sum::<f64>().sqrt();
            let divisor = if weighting == Weighting::Count || length == 0.0 { 1.0 } else { length };
            by_document.push_row(row.drain(..).map(|(term, weight)| (term, weight / divisor)));
            divisors.push(divisor);
        }
        let by_term = by_document.transposed();
        let lengths = [&by_term, &by_document]
            .map(|side| (0..side.rows()).map(|row| side.row_length(row)).collect::<Vec<_>>());
        let energy = dot(&lengths[0], &lengths[0]);
        if energy == 0.0 {
            return Err(Error::input(
                "every term is spread evenly over all the documents, so log-entropy gives each a weight of 0",
                "Add documents that differ, or use --weighting tf-idf.",
            ));
        }
        let Cutoffs { max_share, min_count, .. } = *cutoffs;
        Ok(Self {
            weighting,
            max_share,
            min_count,
            words,
            terms,
            global,
            divisors,
            energy,
            by_term,
            by_document,
            lengths,
        })
    }

    /// X with a row for each term, or its transpose.
    pub fn by(&self, side: Side) -> &Sparse {
        match side {
            Side::Terms => &self.by_term,
            Side::Documents => &self.by_document,
        }
    }

    pub fn count(&self, side: Side) -> usize {
        self.by(side).rows()
    }

    /// The length of a term's row or a document's column.
    pub fn length(&self, side: Side, index: usize) -> f64 {
        self.lengths[side as usize][index]
    }

    /// The cosine at full rank.
    pub fn cosine(&self, side: Side, a: usize, b: usize) -> f64 {
        let (long, short) =
            if self.by(side).row(a).len() > self.by(side).row(b).len() { (a, b) } else { (b, a) };
        self.cosine_with(side, long, self.by(side).row(short), self.length(side, short))
    }

    /// The cosine of a term or a document with a sparse vector of this length.
    pub(super) fn cosine_with(
        &self,
        side: Side,
        index: usize,
        other: impl Iterator<Item = (usize, f64)>,
        length: f64,
    ) -> f64 {
        let product = other.map(|(column, value)| value * self.by(side).get(index, column)).sum();
        super::space::cosine(product, length * self.length(side, index))
    }
}

/// The word of each term, and the term of each word.
fn select(counts: &Counts, cutoffs: &Cutoffs) -> Result<(Vec<usize>, Vec<Fate>)> {
    let mut terms = vec![Ok(0); counts.totals.len()];
    cutoffs.listed.iter().for_each(|&word| terms[word] = Err(Dropped::Listed));
    let mut words = Vec::new();
    for (word, term) in terms.iter_mut().enumerate().filter(|(_, term)| term.is_ok()) {
        *term = if counts.share(word) > cutoffs.max_share {
            Err(Dropped::Frequent)
        } else if counts.totals[word] < cutoffs.min_count {
            Err(Dropped::Rare)
        } else {
            words.push(word);
            Ok(words.len() - 1)
        };
    }
    if words.is_empty() {
        let remedy = "Raise --max-share, lower --min-count, or use fewer stop words.";
        return Err(Error::input("the cut-offs leave no term", remedy));
    }
    Ok((words, terms))
}
