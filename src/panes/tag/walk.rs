//! One sentence's Viterbi table, laid out for the screen: its rows, its steps and its path.

use super::learn::Learned;
use super::working::{END, START};
use crate::error::Result;
use crate::explain::{Axis, Place};
use crate::models::tag::{Evidence, Guess, Lattice, State, Tagger};
use crate::view::Step;
use foldhash::{HashMap, HashSet};
use std::hash::Hash;
use std::sync::Arc;

pub const DELTA: &str = "delta";
/// Of a longer sentence, only this many words are walked through.
pub const MOST_WORDS: usize = 500;
const FEW_TAGS: usize = 6;

/// A grid's column t is word t from 0, which is the lattice's column t + 1. The last is the end.
pub struct Walk {
    pub learned: Arc<Learned>,
    pub words: Vec<String>,
    pub lattice: Lattice,
    pub path: Option<Vec<usize>>,
    /// The tags that some word is tried with.
    pub tags: Vec<u16>,
    /// The row of each tag.
    rows: Vec<usize>,
    /// The column and row of each cell of [`DELTA`], in the order of filling.
    cells: Listing<(usize, usize)>,
    /// The lattice's contexts: the rows of the transitions, and of the pairs.
    pub contexts: Listing<[State; 2]>,
    pub pairs: Listing<[u16; 2]>,
    /// A state, and the class of the word after it.
    pub classes: Listing<(State, u16)>,
    /// For each word, if the model was counted.
    pub evidence: Vec<Evidence>,
    /// Every word's ladder, with the word's column. Unknown words come first.
    pub guesses: Vec<(usize, Guess)>,
}

/// Different items in some order, with each one's place.
pub struct Listing<T> {
    items: Vec<T>,
    places: HashMap<T, usize>,
}

impl<T: Copy + Eq + Hash> Listing<T> {
    fn new<K: Ord>(items: impl Iterator<Item = T>, key: impl Fn(T) -> K) -> Self {
        let mut items: Vec<T> = items.collect::<HashSet<T>>().into_iter().collect();
        items.sort_by_cached_key(|item| key(*item));
        Self { places: items.iter().copied().zip(0..).collect(), items }
    }

    pub fn place(&self, item: T) -> usize {
        self.places[&item]
    }
}

impl<T> std::ops::Deref for Listing<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items
    }
}

/// A few tags stay in their own order. Of more, those that lead a column go on top, in the order of
/// their columns, and then those that come nearest to leading one.
fn rows(lattice: &Lattice, tags: usize) -> Vec<u16> {
    let mut nearest: Vec<Option<(f64, usize)>> = vec![None; tags];
    for column in 1..lattice.columns() - 1 {
        let log_deltas = lattice.log_deltas(column);
        let best = log_deltas.iter().copied().fold(f64::MIN, f64::max);
        for (cell, log_delta) in log_deltas.iter().enumerate() {
            let known = &mut nearest[usize::from(lattice.candidate(column, cell).state.tag)];
            if known.is_none_or(|(gap, _)| best - log_delta < gap) {
                *known = Some((best - log_delta, column));
            }
        }
    }
    let mut tried: Vec<_> = (0..).zip(nearest).filter_map(|(tag, nearest)| Some((nearest?, tag))).collect();
    if tried.len() > FEW_TAGS {
        tried.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    }
    tried.into_iter().map(|(_, tag)| tag).collect()
}

impl Walk {
    /// There is at least one word.
    pub fn new(learned: Arc<Learned>, words: Vec<String>) -> Result<Self> {
        let lattice = Lattice::new(learned.tagger(), &words)?;
        let (table, len) = (&lattice, words.len());
        let tags = rows(table, learned.tagger().tags().len());
        let mut rows = vec![tags.len(); learned.tagger().tags().len()];
        tags.iter().enumerate().for_each(|(row, &tag)| rows[usize::from(tag)] = row);
        let rank = |tag: u16| rows.get(usize::from(tag)).copied();
        let states = |column: usize| table.candidates(column).iter().map(|candidate| candidate.state);
        let contexts =
            |column| (0..table.log_deltas(column).len()).map(move |cell| table.states(column, cell));
        let cells = (0..=len)
            .flat_map(|t| states(len.min(t + 1)).filter_map(move |state| Some((t, rank(state.tag)?))));
        let cells = Listing::new(cells, |cell| cell);
        let pairs = (1..=len).flat_map(contexts).map(|pair| pair.map(|state| state.tag));
        let pairs = Listing::new(pairs, |pair| pair.map(rank));
        let classes = (0..len).flat_map(|column| {
            states(column).map(move |last| (last, table.candidate(column + 1, 0).state.class))
        });
        let classes = Listing::new(classes, |(last, class)| (rank(last.tag), last, class));
        let contexts =
            Listing::new((0..=len).flat_map(contexts), |pair| pair.map(|state| (rank(state.tag), state)));
        let (mut evidence, mut guesses) = (Vec::new(), Vec::new());
        if let Some(counted) = learned.counted() {
            for (t, word) in words.iter().enumerate() {
                evidence.push(counted.evidence(word, t == 0));
                guesses.extend(counted.guesses(word, t == 0).into_iter().map(|guess| (t, guess)));
            }
            guesses.sort_by_key(|(t, _)| counted.knows(&words[*t]));
        }
        Ok(Self {
            path: lattice.path(),
            learned,
            words,
            lattice,
            tags,
            rows,
            cells,
            contexts,
            pairs,
            classes,
            evidence,
            guesses,
        })
    }

    /// Whether a and b are small enough for the sidebar, where tab 2 has them.
    pub fn is_small(&self) -> bool {
        self.tags.len() <= FEW_TAGS && !self.tagger().is_second_order() && !self.tagger().has_classes()
    }

    pub fn tagger(&self) -> &dyn Tagger {
        self.learned.tagger()
    }

    pub fn tag_name(&self, tag: u16) -> &str {
        self.tagger().tags().get(usize::from(tag)).map_or(START, String::as_str)
    }

    /// `AUX:can` for a word's own state, and `NOUN:Aa` for that of capitalised words.
    pub fn state_name(&self, state: State) -> String {
        match state.class {
            State::PLAIN => self.tag_name(state.tag).into(),
            class => format!("{}:{}", self.tag_name(state.tag), self.class_name(class)),
        }
    }

    pub fn class_name(&self, class: u16) -> &str {
        let own = self.learned.counted().and_then(|counted| counted.counts.own_word(class));
        own.unwrap_or(if class == State::CAPITALISED { "Aa" } else { "aa" })
    }

    /// The row of a tag, and one past the last for the edge.
    pub fn row_of(&self, tag: u16) -> usize {
        self.rows.get(usize::from(tag)).copied().unwrap_or(self.tags.len())
    }

    pub fn tag_axis(&self) -> Axis<'_> {
        Axis::new("tag", self.tags.len(), |row| self.tag_name(self.tags[row]).into())
    }

    /// An unknown word has a question mark.
    pub fn word_label(&self, t: usize) -> String {
        self.words.get(t).map_or(String::new(), |word| {
            if self.tagger().knows(word) { word.clone() } else { format!("{word}?") }
        })
    }

    pub fn word_axis(&self, with_end: bool) -> Axis<'_> {
        let label = |t: usize| if t < self.words.len() { (t + 1).to_string() } else { END.into() };
        Axis::new("t", self.words.len() + usize::from(with_end), label)
            .with_detail("word", |t| self.word_label(t))
    }

    /// The best path's tag in a column. At the end, it is the last word's.
    pub fn chosen(&self, t: usize) -> Option<u16> {
        let column = self.words.len().min(t + 1);
        Some(self.lattice.candidate(column, self.path.as_ref()?[column]).state.tag)
    }

    /// A step for each cell, and then one for each word on the way back.
    pub fn steps(&self) -> usize {
        self.cells.len() + if self.path.is_some() { self.words.len() } else { 0 }
    }

    /// Whether a cell is filled by a step, or `None` if its word is not tried with its tag.
    pub fn is_filled(&self, row: usize, t: usize, step: usize) -> Option<bool> {
        self.cells.places.get(&(t, row)).map(|&index| index < step)
    }

    /// Whether the way back has come as far as a column.
    pub fn is_traced(&self, t: usize, step: usize) -> bool {
        step + t >= self.cells.len() + self.words.len() && step > self.cells.len()
    }

    pub fn step(&self, step: usize) -> Step {
        let Some(index) = step.checked_sub(1) else { return Step::default() };
        if let Some(&(t, row)) = self.cells.get(index) {
            return Step { caption: None, cell: Some(Place::new(DELTA, row, t)) };
        }
        let t = self.steps().saturating_sub(step);
        let caption = (t > 0).then(|| format!("tracing back, step {step} of {}", self.steps()));
        Step { caption, cell: self.chosen(t).map(|tag| Place::new(DELTA, self.row_of(tag), t)) }
    }

    /// The words with the tags that the way back has given them so far.
    pub fn tagged(&self, step: usize) -> String {
        let word = |(t, word): (usize, &String)| match self.chosen(t).filter(|_| self.is_traced(t, step)) {
            Some(tag) => format!("{word}/{}", self.tag_name(tag)),
            None => word.clone(),
        };
        self.words.iter().enumerate().map(word).collect::<Vec<_>>().join(" ")
    }
}
