//! The words that became terms, with their weights, and those that the cut-offs took.

use super::analysis::Analysis;
use super::parameters::MAX_SHARE;
use super::stages::{COUNTS, rounded};
use crate::error::{Result, counted, listed, quoted};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, significant};
use crate::models::lsa::{Counts, Dropped, Matrix, Side, Weighting};
use crate::report::Figure;
use crate::view::{Outcome, Settings};
use std::cmp::Reverse;

pub const TERMS: &str = "terms";
pub const DROPPED: &str = "dropped";
pub const WEIGHT_COLUMN: usize = 2;

pub fn dropped_words(counts: &Counts, matrix: &Matrix) -> Vec<usize> {
    let mut words: Vec<usize> = (0..matrix.terms.len()).filter(|&word| matrix.terms[word].is_err()).collect();
    words.sort_by_key(|&word| Reverse(counts.spreads[word]));
    words
}

/// The shortest decimal from `low` up to but not including `high`.
fn round_between(low: f64, high: f64) -> f64 {
    let rounded = (1..10).map(|digits| (low * 10f64.powi(digits)).ceil() / 10f64.powi(digits));
    rounded.into_iter().find(|share| (low..high).contains(share)).unwrap_or(low)
}

impl Analysis {
    /// Moves the max share just far enough to drop the most widespread terms, or to take back the
    /// least widespread of the words that it dropped.
    pub fn move_max_share(&self, drop: bool, settings: &mut Settings) -> Result<Outcome> {
        let (counts, terms) = (&self.corpus.counts, &self.space.matrix.terms);
        let (kept, frequent) = (self.space.matrix.words.iter().copied(), self.dropped.iter().copied());
        let frequent = frequent.filter(|&word| terms[word] == Err(Dropped::Frequent));
        let (kept_shares, frequent_shares) =
            (kept.clone().map(|word| counts.share(word)), frequent.clone().map(|word| counts.share(word)));
        let (moved, low, high) = if drop {
            let widest = kept_shares.clone().fold(0.0, f64::max);
            (widest, kept_shares.filter(|share| *share < widest).reduce(f64::max), widest)
        } else {
            let next = frequent_shares.clone().reduce(f64::min);
            let after = frequent_shares.filter(|share| Some(*share) > next).fold(2.0, f64::min);
            (next.unwrap_or_default(), next, after)
        };
        let Some(low) = low else {
            return Ok(Outcome::Notice(
                if drop { "That would leave no term." } else { "No word is dropped as frequent." }.into(),
            ));
        };
        settings.set(&MAX_SHARE, &if high > 1.0 { 1.0 } else { round_between(low, high) }.to_string())?;
        let words = kept.chain(frequent).filter(|&word| counts.share(word) == moved);
        let words = listed(words.map(|word| &self.corpus.vocabulary.words()[word]));
        Ok(Outcome::Notice(format!("{}: {words}.", if drop { "Dropped" } else { "No longer too frequent" })))
    }

    /// The count or the share of a word.
    fn usage_cell(&self, word: usize, column: usize) -> Cell {
        let counts = &self.corpus.counts;
        if column == 0 { Cell::count(counts.totals[word]) } else { rounded(counts.share(word), 3) }
    }

    fn explain_share(&self, word: usize) -> Explanation {
        let counts = &self.corpus.counts;
        Explanation::product(
            "share = documents that hold it ÷ all documents",
            [Factor::number(counts.spreads[word] as f64)],
        )
        .over(Factor::number(counts.by_document.rows() as f64))
    }

    pub fn terms(&self) -> Grid<'_> {
        let matrix = &self.space.matrix;
        let cell = |term: usize, column| match column {
            WEIGHT_COLUMN => rounded(matrix.global[term], 3),
            _ => self.usage_cell(matrix.words[term], column),
        };
        let explain = |term: usize, column| match column {
            0 => {
                let part = |(document, _)| {
                    let count = Factor::number(self.count(term, document)).at(COUNTS, term, document);
                    Term::new(self.mention(Side::Documents, document), [count])
                };
                let total = self.corpus.counts.totals[matrix.words[term]] as f64;
                Explanation::long_sum(
                    "count = Σ over documents",
                    matrix.by(Side::Terms).row(term).map(part),
                    total,
                )
            }
            1 => self.explain_share(matrix.words[term]),
            _ => self.explain_global(term),
        };
        let title = format!("{} kept", counted(matrix.words.len(), "term"));
        Grid::new(title, self.axis(Side::Terms), Axis::of("", &["count", "share", "weight"]), cell)
            .explained(explain)
    }

    fn explain_global(&self, term: usize) -> Explanation {
        let (matrix, counts) = (&self.space.matrix, &self.corpus.counts);
        let (word, documents) = (matrix.words[term], matrix.count(Side::Documents));
        let one = Term::new("", [Factor::number(1.0)]);
        match matrix.weighting {
            Weighting::Count => Explanation::given("Raw counts give every term the weight 1."),
            Weighting::TfIdf => {
                let spread = counts.spreads[word];
                let rarity = Term::new(
                    format!("ln({} ÷ {})", documents + 1, spread + 1),
                    [Factor::number(matrix.global[term] - 1.0)],
                );
                Explanation::sum("weight = 1 + ln((1 + n) ÷ (1 + n(t)))", [one, rarity])
                    .remark(format!("n(t) = {spread} of the n = {documents} documents hold it."))
            }
            Weighting::LogEntropy if counts.spreads[word] == 1 => {
                Explanation::given("A term found in one document has entropy 0, and so weight 1.")
            }
            Weighting::LogEntropy => {
                let part = |(document, _)| {
                    let p = self.count(term, document) / counts.totals[word] as f64;
                    Term::new(
                        self.mention(Side::Documents, document),
                        [p, p.log(documents as f64)].map(Factor::number),
                    )
                };
                let parts = std::iter::once(one).chain(matrix.by(Side::Terms).row(term).map(part));
                Explanation::long_sum(
                    format!("weight = 1 + Σ p·(ln p ÷ ln {documents})"),
                    parts,
                    matrix.global[term],
                )
                .remark("p is the document's share of the term's count.")
            }
        }
    }

    pub fn dropped(&self) -> Figure<'_> {
        let (words, matrix) = (&self.dropped, &self.space.matrix);
        let title = format!("{} dropped", counted(words.len(), "word"));
        if words.is_empty() {
            let advice =
                "Lower the max share to drop frequent words, or raise the min count to drop rare ones.";
            return Figure::Text(title, vec![advice.into()]);
        }
        let label = |row: usize| self.corpus.vocabulary.words()[words[row]].clone();
        let reason = |row: usize| match matrix.terms[words[row]] {
            Err(Dropped::Frequent) => {
                ("frequent", format!("is in more than {} of the documents", significant(matrix.max_share, 6)))
            }
            Err(Dropped::Rare) => ("rare", format!("occurs fewer than {} times", matrix.min_count)),
            _ => ("stop word", "is among the stop words".into()),
        };
        let cell = move |row, column| {
            if column == 2 { Cell::text(reason(row).0) } else { self.usage_cell(words[row], column) }
        };
        let explain = move |row, column| match column {
            1 => self.explain_share(words[row]),
            _ => Explanation::given(format!("{} {}", quoted(&label(row)), reason(row).1)),
        };
        let columns = Axis::of("", &["count", "share", "why"]);
        Grid::new(title, Axis::new("word", words.len(), label), columns, cell).explained(explain).into()
    }
}
