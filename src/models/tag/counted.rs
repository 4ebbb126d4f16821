//! The tagger whose probabilities come from counts. With a guess g from the word's spelling,
//!
//! ```text
//! b(state, w) = (c(state, w) + 0.4 · g(tag | w)) / (c(state) + 0.4)
//! ```
//!
//! and without one, b is add-k.

use super::guess::Guesser;
use super::transitions::Transitions;
use super::{Candidate, Context, Counts, Guess, Rung, State, Tagger};
use std::sync::Arc;

/// The guess counts for this many sightings of the word.
const GUESS_WEIGHT: f64 = 0.4;
/// Outside the textbook model, a word is tried with only its likeliest tags.
const MOST_CANDIDATES: usize = 10;
/// Nor is it tried with a tag whose odds against the likeliest are below this.
const LEAST_ODDS: f64 = 1e-3;

/// The smoothing, and the four refinements. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// Added to each count of the textbook model.
    pub k: f64,
    /// Scales how far each refinement leans on wider contexts. It is positive.
    pub lean: f64,
    /// A tag depends on the two before it.
    pub second_order: bool,
    /// A word's ending and shape are evidence.
    pub suffixes: bool,
    /// The tags of the same word in another case are evidence.
    pub lower_case: bool,
    /// Frequent words, and capitalised words as one class, have states of their own.
    pub word_states: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { k: 0.1, lean: 1.0, second_order: true, suffixes: true, lower_case: true, word_states: true }
    }
}

impl Options {
    /// The same smoothing with every refinement off.
    pub fn textbook(self) -> Self {
        Self { second_order: false, suffixes: false, lower_case: false, word_states: false, ..self }
    }

    pub(crate) fn is_textbook(self) -> bool {
        self == self.textbook()
    }

    pub(crate) fn guesses(self) -> bool {
        self.suffixes || self.lower_case
    }
}

/// What training says of one word.
pub struct Evidence {
    pub class: u16,
    /// For each tag, b is the rung over the prior.
    pub rungs: Vec<Rung>,
    pub priors: Vec<f64>,
}

impl Evidence {
    /// 0 for a state that training never saw.
    pub fn emission(&self, tag: usize) -> f64 {
        if self.rungs[tag].total == 0 { 0.0 } else { self.rungs[tag].over(self.priors[tag]) }
    }
}

/// A tagger that was learnt by counting.
pub struct Counted {
    pub counts: Arc<Counts>,
    pub options: Options,
    transitions: Transitions,
    guesser: Option<Guesser>,
    /// Classes by tags.
    state_counts: Vec<u32>,
    /// The number of words in each class.
    class_sizes: Vec<usize>,
}

impl Counted {
    pub fn new(counts: Arc<Counts>, options: Options) -> Self {
        let (transitions, guesser) = rayon::join(
            || Transitions::new(&counts, options),
            || options.guesses().then(|| Guesser::new(&counts, options)),
        );
        let (tags, classes) =
            (counts.tags.len(), usize::from(State::FIRST_OWN) + counts.own_words.words().len());
        let (mut state_counts, mut class_sizes) = (vec![0; classes * tags], vec![0; classes]);
        for (word, entries) in counts.words.words().iter().zip(&counts.lexicon) {
            let class = usize::from(if options.word_states { counts.class_of(word) } else { State::PLAIN });
            class_sizes[class] += 1;
            entries
                .iter()
                .for_each(|entry| state_counts[class * tags + usize::from(entry.tag)] += entry.count);
        }
        Self { counts, options, transitions, guesser, state_counts, class_sizes }
    }

    /// An unknown word of a class that training never saw joins one that it did.
    fn class_of(&self, word: &str) -> u16 {
        let own = self.options.word_states.then(|| self.counts.class_of(word));
        let is_seen = |class: &u16| self.class_sizes[usize::from(*class)] > 0;
        own.into_iter().chain([State::PLAIN]).find(is_seen).unwrap_or(State::CAPITALISED)
    }

    /// `opens` says whether the word is the first of its sentence.
    pub fn evidence(&self, word: &str, opens: bool) -> Evidence {
        let (class, tags) = (self.class_of(word), self.counts.tags.len());
        let outcomes = (self.class_sizes[usize::from(class)] + 1) as f64;
        let (weight, priors) = match &self.guesser {
            Some(guesser) => (GUESS_WEIGHT, guesser.guess(&self.counts, word, opens)),
            None => (self.options.k * outcomes, vec![1.0 / outcomes; tags]),
        };
        let totals = &self.state_counts[usize::from(class) * tags..][..tags];
        let mut rungs: Vec<Rung> = totals.iter().map(|&total| Rung { count: 0, total, weight }).collect();
        for entry in self.counts.words.id(word).into_iter().flat_map(|id| &self.counts.lexicon[id as usize]) {
            rungs[usize::from(entry.tag)].count = entry.count;
        }
        Evidence { class, rungs, priors }
    }

    /// How the priors of [`Self::evidence`] were guessed. Empty under add-k.
    pub(crate) fn guesses(&self, word: &str, opens: bool) -> Vec<Guess> {
        self.guesser.as_ref().map(|guesser| guesser.working(&self.counts, word, opens)).unwrap_or_default()
    }

    /// The ladder behind one column of [`Tagger::next_tags`], and the number of outcomes that share
    /// its uniform prior.
    pub(crate) fn tag_rungs(&self, states: [State; 2], column: usize) -> (Vec<(Context, Rung)>, usize) {
        (self.transitions.tag_rungs(states, column), self.transitions.outcomes(states[1]))
    }

    /// The ladder behind [`Tagger::class_share`].
    pub(crate) fn class_rungs(&self, last: State, next: State) -> Vec<(Context, Rung)> {
        self.transitions.class_rungs(last, next).collect()
    }
}

impl Tagger for Counted {
    fn tags(&self) -> &[String] {
        &self.counts.tags
    }

    fn is_second_order(&self) -> bool {
        self.options.second_order
    }

    fn has_classes(&self) -> bool {
        self.options.word_states
    }

    fn knows(&self, word: &str) -> bool {
        self.counts.words.id(word).is_some()
    }

    fn candidates(&self, word: &str, opens: bool) -> Vec<Candidate> {
        let evidence = self.evidence(word, opens);
        let mut tags: Vec<usize> = (0..evidence.rungs.len()).collect();
        if !self.options.is_textbook() {
            let odds: Vec<f64> = tags
                .iter()
                .map(|&tag| evidence.emission(tag) * f64::from(evidence.rungs[tag].total))
                .collect();
            let least = odds.iter().copied().fold(0.0, f64::max) * LEAST_ODDS;
            tags.retain(|&tag| odds[tag] >= least && evidence.rungs[tag].total > 0);
            tags.sort_by(|&a, &b| odds[b].total_cmp(&odds[a]));
            tags.truncate(MOST_CANDIDATES);
            tags.sort_unstable();
        }
        let state = |tag| State { class: evidence.class, tag: tag as u16 };
        tags.into_iter()
            .map(|tag| Candidate { state: state(tag), log_emission: evidence.emission(tag).ln() })
            .collect()
    }

    fn next_tags(&self, states: [State; 2]) -> Vec<f64> {
        self.transitions.next_tags(states)
    }

    fn next_tag(&self, states: [State; 2], column: usize) -> f64 {
        self.transitions.next_tag(states, column)
    }

    fn class_share(&self, last: State, next: State) -> f64 {
        self.transitions.class_rungs(last, next).fold(1.0, |prior, (_, rung)| rung.over(prior))
    }
}
