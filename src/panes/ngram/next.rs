//! The words that may come after a context, and sentences drawn word by word from such lists.

use super::ladder::Ladder;
use super::study::Study;
use super::walk::bar;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Notation, Term, Tone, Touch, Value};
use crate::models::ngram::{Method, Model, START, Sentences, UNKNOWN};
use crate::view::At;
use std::sync::Arc;

pub const NEXT_WORDS: &str = "next-words";
pub const NEXT_LADDER: &str = "next-ladder";
const AXIS: &str = "next word";
/// Sentences that the explorer draws unless told how many.
const SAMPLES: usize = 30;

pub struct Ranking {
    /// From the most probable, and on a tie in the order of their numbers.
    pub words: Vec<(u32, f64)>,
    /// By number: whether the word was seen after the whole context.
    is_seen: Vec<bool>,
    /// How many words, and how much probability: seen, known but unseen, and `<unk>` if unseen.
    pub masses: [(usize, f64); 3],
}

impl Ranking {
    pub fn new(model: &dyn Model, history: &[u32]) -> Self {
        let mut words: Vec<_> =
            (0..).zip(model.distribution(history)).filter(|(word, _)| *word != START).collect();
        words.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut ranking = Self { words, is_seen: vec![false; model.distinct(1)], masses: [(0, 0.0); 3] };
        model.seen_after(history).into_iter().for_each(|word| ranking.is_seen[word as usize] = true);
        for &(word, probability) in &ranking.words {
            let (count, mass) = &mut ranking.masses[ranking.group(word)];
            (*count, *mass) = (*count + 1, *mass + probability);
        }
        ranking
    }

    fn group(&self, word: u32) -> usize {
        if self.is_seen[word as usize] { 0 } else { 1 + usize::from(word == UNKNOWN) }
    }

    pub fn unseen_mass(&self) -> f64 {
        self.masses[1].1 + self.masses[2].1
    }
}

impl Study {
    /// The typed context, or else what comes before the cursor in the sentence.
    pub fn history(&self, at: &At) -> &[u32] {
        self.context.as_deref().unwrap_or_else(|| self.walk.history(self.walk.cursor(at)).0)
    }

    /// As much of a history as the model looks at.
    pub fn spell_context(&self, history: &[u32]) -> String {
        match &history[history.len().saturating_sub(self.model.order() - 1)..] {
            [] => "any context".into(),
            context => format!("\"{}\"", self.splitter.vocabulary.spell(context)),
        }
    }

    /// The nanoseconds that the first list of next words may take. A file's n-grams must be sorted for it.
    fn listing_cost(&self) -> usize {
        let orders = if self.estimate.is_some() { 1 } else { self.model.order() };
        (1..=orders).map(|n| self.model.distinct(n)).sum::<usize>() * 80
    }

    pub fn ranking(&self, at: &At) -> Option<Arc<Ranking>> {
        let (model, history) = (self.model.clone(), self.history(at));
        let recent = history[history.len().saturating_sub(model.order())..].to_vec();
        let key = if self.context.is_some() { 0 } else { self.walk.cursor(at) };
        self.ranking.get(at, key, self.listing_cost(), move || Ranking::new(&*model, &recent))
    }

    pub fn next_ladder<'a>(&'a self, ranking: &Ranking, at: &At) -> Ladder<'a> {
        Ladder::new(
            self,
            NEXT_LADDER,
            self.history(at),
            ranking.words[at.position(AXIS, ranking.words.len())].0,
        )
    }

    /// The first `len` words of a ranking.
    pub fn next_words<'a>(&'a self, ranking: Arc<Ranking>, history: &'a [u32], len: usize) -> Grid<'a> {
        let (labels, cells) = (ranking.clone(), ranking.clone());
        let rows = Axis::new(AXIS, len, move |row| self.splitter.vocabulary.word(labels.words[row].0).into());
        let cell = move |row: usize, column| {
            let (word, probability) = cells.words[row];
            let is_seen = cells.is_seen[word as usize];
            match column {
                0 => Value::probability(probability).into(),
                1 => Cell::text(if is_seen { "yes" } else { "no" }),
                _ => {
                    Cell::text(bar(probability / cells.words[0].1)).toned(Tone::Series(usize::from(!is_seen)))
                }
            }
        };
        let explain = move |row: usize, column| match column {
            0 => Ladder::new(self, NEXT_LADDER, history, ranking.words[row].0).working(),
            1 => Explanation::given(format!(
                "Whether the model saw this word after {}.",
                self.spell_context(history)
            )),
            _ => Explanation::given("Its probability against that of the likeliest word."),
        };
        let names = if self.is_stupid() { &["score", "seen", ""] } else { &["P", "seen", ""] };
        let title = format!("After {}", self.spell_context(history));
        Grid::new(title, rows, Axis::of("", names), cell).decimals(4).explained(explain)
    }

    pub fn masses(&self, ranking: Arc<Ranking>, notation: Notation) -> Grid<'_> {
        let masses = ranking.masses;
        let cell = move |row: usize, column| match column {
            0 => Value::probability(masses[row].1).into(),
            1 => Cell::count(masses[row].0),
            _ => Cell::text(bar(masses[row].1)).toned(Tone::Series(row.min(1))),
        };
        let explain = move |row: usize, column| {
            let about =
                ["words seen after this context", "known words never seen after it", "<unk>, if unseen"][row];
            if column > 0 || masses[row].0 == 0 {
                return Explanation::given(format!("The {about}."));
            }
            let members =
                ranking.words.iter().enumerate().filter(|(_, (word, _))| ranking.group(*word) == row);
            let terms = members.take(masses[row].0).map(|(index, &(word, probability))| {
                let source = Factor::log(probability.ln()).at(NEXT_WORDS, index, 0);
                Term::new(self.splitter.vocabulary.word(word), [source])
            });
            Explanation::long_sum(format!("The sum over {about}"), terms, masses[row].1)
        };
        let title = match self.method() {
            Some(Method::Mle) => "Without smoothing, unseen words get nothing",
            Some(Method::StupidBackoff) => "Scores need not sum to 1",
            _ => "What smoothing moved to unseen words",
        };
        let (rows, columns) =
            (Axis::of("", &["seen", "unseen", "<unk>"]), Axis::of("", &["mass", "words", ""]));
        Grid::new(title, rows, columns, cell).decimals(4).notation(notation).explained(explain)
    }

    /// The sentences that were asked for, or else a few, once they are drawn.
    pub fn sampled(&self, at: &At) -> Option<Arc<Sentences>> {
        if !self.generated.is_empty() {
            return Some(self.generated.clone());
        }
        let (model, seed, cancel) = (self.model.clone(), self.seed, self.cancel.clone());
        self.samples.get(at, 0, usize::MAX, move || {
            model.generate(SAMPLES, seed, &|_| cancel.check()).unwrap_or_default()
        })
    }

    pub fn generated_grid(&self, sentences: Arc<Sentences>) -> Grid<'_> {
        let rows = Axis::numbered("drawn", sentences.len());
        let cell = move |row, _| Cell::text(self.splitter.join(sentences.words(row)));
        let about = "Each word is drawn from the model's next words, <unk> aside, until </s> comes.";
        Grid::new("Sentences drawn from the model", rows, Axis::of("", &["sentence"]), cell)
            .flush_left()
            .touch(Touch::Pick)
            .explained(move |_, _| {
                Explanation::given(about).remark("Enter scores this sentence word by word.")
            })
    }
}
