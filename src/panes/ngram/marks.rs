//! How the model does on text that it has not seen.

use super::study::{Marks, Study};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Touch, Value, significant};
use crate::models::ngram::Score;

pub const SUMMARY: &str = "summary";
pub const SENTENCES: &str = "test-sentences";
/// A longer line of a file is scored whole, but shown only this far.
pub const SHOWN_WORDS: usize = 1_000;

/// The figures that are always shown together.
#[derive(Clone, Copy)]
pub struct Summary {
    pub score: Score,
    pub vocabulary: usize,
    pub characters: usize,
    /// False for stupid backoff.
    pub is_probability: bool,
}

impl Summary {
    pub const NAMES: &[&str] = &["perplexity", "known only", "vocabulary", "unknown", "bits/char"];

    pub fn perplexity(&self, is_known_only: bool) -> Option<f64> {
        let perplexity = if is_known_only { self.score.perplexity_known() } else { self.score.perplexity() };
        self.is_probability.then_some(perplexity)
    }

    pub fn bits_per_character(&self) -> Option<f64> {
        (self.is_probability && self.characters > 0).then(|| self.score.bits() / self.characters as f64)
    }

    /// What must stand beside a perplexity for it to mean anything.
    pub fn caption(&self) -> String {
        format!("|V| {}, {} unknown", self.vocabulary, self.unknown())
    }

    fn unknown(&self) -> String {
        format!("{}%", significant(100.0 * self.score.unknown_rate(), 2))
    }

    pub fn cell(&self, figure: usize) -> Cell {
        let number = match figure {
            0 | 1 => self.perplexity(figure == 1),
            2 => return Cell::count(self.vocabulary),
            3 => return Value::Written(self.unknown(), self.score.unknown_rate()).into(),
            _ => self.bits_per_character(),
        };
        number.map_or(Cell::text("none"), Cell::number)
    }

    pub fn explain(&self, figure: usize) -> Explanation {
        let score = &self.score;
        let perplexity = |log10: f64, tokens: usize, over: &str| {
            let (log, result) = (significant(-log10, 7), significant(10f64.powf(-log10 / tokens as f64), 6));
            Explanation::given(format!(
                "perplexity = 10^(−Σ log10 P / tokens) = 10^({log} / {tokens}) = {result}"
            ))
            .remark(over)
        };
        match figure {
            2 => Explanation::given("|V|: the corpus's tokens, with </s> and <unk>.")
                .remark("Perplexities can be compared only under one vocabulary."),
            3 => {
                Explanation::product("unknown rate = unknown tokens / tokens", [Factor::count(score.unknown)])
                    .over(Factor::count(score.tokens))
            }
            _ if !self.is_probability => {
                Explanation::given("Stupid backoff gives scores and not probabilities.")
            }
            _ if self.cell(figure).value.number().is_none_or(f64::is_infinite) => {
                Explanation::given(format!(
                    "{} of the {} tokens have probability 0, and one is enough to make this infinite.",
                    score.impossible, score.tokens
                ))
            }
            0 => perplexity(score.log10_probability, score.tokens, "Each </s> counts as a token."),
            1 => perplexity(score.log10_known, score.tokens - score.unknown, "Unknown tokens are left out."),
            _ => Explanation::product(
                "bits per character = −Σ log2 P / characters",
                [Factor::number(score.bits())],
            )
            .over(Factor::count(self.characters))
            .remark("An unknown word costs only its <unk>, and words drop case and punctuation for free."),
        }
    }
}

impl Study {
    pub fn summary(&self, marks: &Marks) -> Summary {
        let characters = marks.trial.encoded.characters;
        Summary {
            score: marks.total,
            vocabulary: marks.vocabulary,
            characters,
            is_probability: !self.is_stupid(),
        }
    }

    pub fn summary_grid<'a>(&self, marks: &'a Marks) -> Grid<'a> {
        let summary = self.summary(marks);
        let (rows, columns) = (Axis::of("", Summary::NAMES), Axis::of("", &[""]));
        Grid::new(format!("{} text", marks.trial.name()), rows, columns, move |row, _| summary.cell(row))
            .decimals(2)
            .explained(move |row, _| summary.explain(row).remark(marks.trial.about()))
    }

    pub fn sentences<'a>(&self, marks: &'a Marks) -> Grid<'a> {
        let cell = move |row: usize, column| match (column, &marks.sentences[row]) {
            (0, score) => Cell::number(score.log10_probability),
            (1, score) => Cell::count(score.tokens),
            (2, score) => Cell::count(score.unknown),
            _ => Cell::text(marks.trial.corpus.sentence(row, SHOWN_WORDS)),
        };
        let explain = move |_, _| {
            Explanation::given("The sum of log10 P over the sentence's tokens, </s> among them.")
                .remark(marks.trial.about())
                .remark("Enter scores it word by word, under the model of the whole corpus.")
        };
        let first = if self.is_stupid() { "log10 S" } else { "log10 P" };
        let columns = Axis::owning("", [first, "tokens", "unk", "sentence"].map(String::from).into());
        let title = format!("The {} sentences", marks.trial.name());
        Grid::new(title, Axis::numbered("n", marks.sentences.len()), columns, cell)
            .decimals(2)
            .flush_left()
            .touch(Touch::Pick)
            .explained(explain)
    }
}
