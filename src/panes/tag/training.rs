//! Training as a walk: the textbook model's counts and estimates after each sentence.

use super::working::{END, START, add_k};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Notation, Place, Term, Tone, Value};
use crate::models::tag::{Corpus, Rung};
use crate::view::Step;
use foldhash::HashMap;
use std::sync::Arc;

pub const TRANSITION_COUNTS: &str = "transition counts";
pub const EMISSION_COUNTS: &str = "emission counts";
pub const TRANSITION_ESTIMATES: &str = "transition estimates";
pub const EMISSION_ESTIMATES: &str = "emission estimates";

/// The tokens behind each count, so that its value at any step is one binary search.
pub struct Training {
    pub corpus: Arc<Corpus>,
    /// By the cell of [`TRANSITION_COUNTS`]: row 0 is the start, and after the tags come the end and
    /// the row's total. Each token is the one before the transition, or the first of its sentence.
    transitions: HashMap<(usize, usize), Vec<u32>>,
    /// By word and tag. Words are numbered in the order of their first use.
    emissions: HashMap<(usize, usize), Vec<u32>>,
    /// How many different words the first n sentences have.
    vocabulary: Vec<usize>,
}

impl Training {
    pub fn new(corpus: Arc<Corpus>) -> Self {
        let (transitions, emissions) = Default::default();
        let mut training = Self { corpus: corpus.clone(), transitions, emissions, vocabulary: vec![0] };
        let (tags, mut words) = (training.tags().len(), 0);
        for sentence in (0..corpus.sentences()).map(|index| corpus.sentence(index)) {
            let tag =
                |token: usize| if token < sentence.end { usize::from(corpus.labels[token]) } else { tags };
            let steps = sentence.clone().map(|token| (1 + tag(token), tag(token + 1), token));
            for (row, column, token) in [(0, tag(sentence.start), sentence.start)].into_iter().chain(steps) {
                for column in [column, tags + 1] {
                    training.transitions.entry((row, column)).or_default().push(token as u32);
                }
            }
            for token in sentence.clone() {
                let word = corpus.tokens[token] as usize;
                training.emissions.entry((word, tag(token))).or_default().push(token as u32);
                words = words.max(word + 1);
            }
            training.vocabulary.push(words);
        }
        training
    }

    fn tags(&self) -> &[String] {
        self.corpus.tags.words()
    }

    pub fn after(&self, sentences: usize) -> Moment<'_> {
        let sentences = sentences.min(self.corpus.sentences());
        let latest = sentences.checked_sub(1).map_or(0..0, |index| self.corpus.sentence(index));
        Moment { training: self, sentences, fresh: latest.start, tokens: latest.end }
    }
}

/// Training, some sentences in.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    training: &'a Training,
    sentences: usize,
    /// Where the latest sentence begins, and where it ends.
    fresh: usize,
    tokens: usize,
}

impl<'a> Moment<'a> {
    /// The step's cell is the transition out of the sentence's first word.
    pub fn step(self) -> Step {
        let corpus = &self.training.corpus;
        let tag = |token: usize| {
            if token < self.tokens { usize::from(corpus.labels[token]) } else { self.training.tags().len() }
        };
        let cell = (self.sentences > 0)
            .then(|| Place::new(TRANSITION_COUNTS, 1 + tag(self.fresh), tag(self.fresh + 1)));
        Step { caption: Some(format!("sentence {} of {}", self.sentences, corpus.sentences())), cell }
    }

    /// The start of the latest sentence, with its tags.
    pub fn sentence(self) -> String {
        let corpus = &self.training.corpus;
        let words = (self.fresh..self.tokens)
            .take(80)
            .map(|token| format!("{}/{}", corpus.word(token), corpus.label(token)));
        if self.sentences == 0 {
            "No sentence has been counted yet.".into()
        } else {
            words.collect::<Vec<_>>().join(" ")
        }
    }

    fn so_far(self, tokens: Option<&'a Vec<u32>>) -> &'a [u32] {
        tokens
            .map_or(&[], |tokens| &tokens[..tokens.partition_point(|&token| (token as usize) < self.tokens)])
    }

    fn transition(self, row: usize, column: usize) -> &'a [u32] {
        self.so_far(self.training.transitions.get(&(row, column)))
    }

    /// The newest word is on top, and the unknown word is last.
    fn word_in(self, row: usize) -> Option<usize> {
        self.words().checked_sub(row + 1)
    }

    fn emission(self, row: usize, tag: usize) -> &'a [u32] {
        self.so_far(self.word_in(row).and_then(|word| self.training.emissions.get(&(word, tag))))
    }

    /// Marks what the latest sentence added to.
    fn marked(self, cell: Cell, tokens: &[u32]) -> Cell {
        match tokens.last() {
            Some(&last) if last as usize >= self.fresh => cell.toned(Tone::Good).marked('+'),
            Some(_) => cell,
            None => cell.toned(Tone::Dim),
        }
    }

    /// One term for each sighting, which shows `words` words.
    fn sightings(self, formula: String, tokens: &[u32], words: usize) -> Explanation {
        let corpus = &self.training.corpus;
        let term = |&token: &u32| {
            let sentence = corpus.sentence_of(token as usize);
            let shown: Vec<_> = (token as usize..corpus.sentence(sentence).end)
                .take(words)
                .map(|token| corpus.word(token))
                .collect();
            Term::new(format!("{}: {}", sentence + 1, shown.join(" ")), [Factor::new(Value::Count(1))])
        };
        let sum = Explanation::long_sum(formula, tokens.iter().rev().map(term), tokens.len() as f64);
        sum.remark(if tokens.is_empty() {
            "It has not been seen so far."
        } else {
            "By sentence, the latest first."
        })
    }

    fn before(self, row: usize) -> &'a str {
        row.checked_sub(1).map_or(START, |tag| &self.training.tags()[tag])
    }

    fn next(self, column: usize) -> &'a str {
        let tags = self.training.tags();
        tags.get(column).map_or(if column == tags.len() { END } else { "all" }, String::as_str)
    }

    fn transition_axes(self, columns: usize) -> (Axis<'a>, Axis<'a>) {
        let rows = Axis::new("tag u", self.training.tags().len() + 1, move |row| self.before(row).into());
        (rows, Axis::new("tag t", columns, move |column| self.next(column).into()))
    }

    fn word(self, row: usize) -> &'a str {
        self.word_in(row).map_or("(unknown)", |word| &self.training.corpus.words.words()[word])
    }

    fn words(self) -> usize {
        self.training.vocabulary[self.sentences]
    }

    fn emission_axes(self) -> (Axis<'a>, Axis<'a>) {
        (
            Axis::new("word", self.words() + 1, move |row| self.word(row).into()),
            Axis::of("tag t", self.training.tags()),
        )
    }

    pub fn transition_counts(self) -> Grid<'a> {
        let (rows, columns) = self.transition_axes(self.training.tags().len() + 2);
        let cell = move |row, column| {
            self.marked(Cell::count(self.transition(row, column).len()), self.transition(row, column))
        };
        Grid::new("c(u, t): tag t after tag u", rows, columns, cell).explained(move |row, column| {
            let (before, next) = (self.before(row), self.next(column));
            let formula = match column > self.training.tags().len() {
                true => format!("c({before}) = how often anything has followed {before}"),
                false => format!("c({before}, {next}) = how often {next} has followed {before}"),
            };
            self.sightings(formula, self.transition(row, column), if row == 0 { 1 } else { 2 })
        })
    }

    pub fn emission_counts(self) -> Grid<'a> {
        let (rows, columns) = self.emission_axes();
        let cell =
            move |row, tag| self.marked(Cell::count(self.emission(row, tag).len()), self.emission(row, tag));
        Grid::new("c(t, w): word w with tag t", rows, columns, cell).explained(move |row, tag| {
            let formula =
                format!("c({1}, {0}) = how often {0} has been tagged {1}", self.word(row), self.next(tag));
            self.sightings(formula, self.emission(row, tag), 3)
        })
    }

    /// A grid of add-k estimates.
    fn estimates(
        self,
        title: &str,
        (rows, columns): (Axis<'a>, Axis<'a>),
        k: f64,
        parts: impl Fn(usize, usize) -> Estimate<'a> + Copy + 'a,
    ) -> Grid<'a> {
        let all = self.training.tags().len() + 1;
        let rung = move |estimate: &Estimate| Rung {
            count: estimate.tokens.len() as u32,
            total: self.transition(estimate.total_row, all).len() as u32,
            weight: k * estimate.outcomes as f64,
        };
        let cell = move |row, column| match parts(row, column) {
            estimate if estimate.outcomes == 0 => Value::Blank.into(),
            estimate if rung(&estimate).divisor() == 0.0 => Value::Pending.into(),
            estimate => {
                let probability = rung(&estimate).over(1.0 / estimate.outcomes as f64);
                self.marked(Value::probability(probability).into(), estimate.tokens)
            }
        };
        Grid::new(title, rows, columns, cell).decimals(4).explained(move |row, column| {
            let estimate = parts(row, column);
            if estimate.outcomes == 0 {
                return Explanation::given("A sentence has at least one word.");
            }
            let count = Factor::count(estimate.tokens.len()).at(estimate.counts, row, column);
            let given = self.before(estimate.total_row);
            let (letter, outcome) = match estimate.counts {
                TRANSITION_COUNTS => ("a", self.next(column)),
                _ => ("b", self.word(row)),
            };
            let mut working = add_k([letter, given, outcome], count, rung(&estimate), estimate.outcomes);
            working.divisor = working.divisor.map(|total| {
                if k == 0.0 { total.at(TRANSITION_COUNTS, estimate.total_row, all) } else { total }
            });
            working
        })
    }

    pub fn transition_estimates(self, k: f64, notation: Notation) -> Grid<'a> {
        let tags = self.training.tags().len();
        let parts = move |row, column| {
            let outcomes = if (row, column) == (0, tags) { 0 } else { tags + usize::from(row > 0) };
            Estimate {
                tokens: self.transition(row, column),
                counts: TRANSITION_COUNTS,
                total_row: row,
                outcomes,
            }
        };
        self.estimates("a(u, t): add-k transitions", self.transition_axes(tags + 1), k, parts)
            .notation(notation)
    }

    pub fn emission_estimates(self, k: f64, notation: Notation) -> Grid<'a> {
        let parts = move |row, tag| Estimate {
            tokens: self.emission(row, tag),
            counts: EMISSION_COUNTS,
            total_row: 1 + tag,
            outcomes: self.words() + 1,
        };
        self.estimates("b(t, w): add-k emissions", self.emission_axes(), k, parts).notation(notation)
    }
}

/// What one add-k estimate is made of.
struct Estimate<'a> {
    tokens: &'a [u32],
    /// The grid that counts those tokens, in the same cell.
    counts: &'static str,
    /// The row of [`TRANSITION_COUNTS`] whose total it is a share of.
    total_row: usize,
    outcomes: usize,
}
