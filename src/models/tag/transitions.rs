//! The probability of the next state, as that of its tag times that of its class of words:
//!
//! ```text
//! P(next | before, last) = a(before last, tag) · s(last tag, class)
//! ```
//!
//! Each factor climbs a ladder of contexts. Splitting them lets a rare state borrow from its tag.

use super::ladder::{Rung, Tallies, Tally};
use super::{Counts, Options, State};

/// How much of one earlier state a context looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sight {
    Nothing,
    Tag,
    Whole,
}

/// Which counts a rung holds: what it sees of the two states before, and its weight for each outcome.
#[derive(Clone, Copy, Debug)]
pub struct Context([Sight; 2], f64);

/// The weights were chosen on the development part of the English Web Treebank. The first of each
/// ladder is add-k or unsmoothed.
const TAG_LADDER: [Context; 5] = [
    Context([Sight::Nothing, Sight::Tag], 0.0),
    Context([Sight::Tag, Sight::Tag], 6.0),
    Context([Sight::Nothing, Sight::Whole], 6.0),
    Context([Sight::Tag, Sight::Whole], 12.0),
    Context([Sight::Whole, Sight::Whole], 10.0),
];
/// Here the two states are the last one and the next, whose tag is known by now.
const CLASS_LADDER: [Context; 3] = [
    Context([Sight::Nothing, Sight::Tag], 0.0),
    Context([Sight::Tag, Sight::Tag], 8.0),
    Context([Sight::Whole, Sight::Tag], 8.0),
];

impl Context {
    /// What it sees of each state: nothing, or the state and whether its class counts.
    pub fn seen(self, states: [State; 2]) -> [Option<(State, bool)>; 2] {
        [0, 1].map(|index| {
            (self.0[index] != Sight::Nothing).then_some((states[index], self.0[index] == Sight::Whole))
        })
    }

    fn key(self, states: [State; 2]) -> (State, State) {
        let [first, second] = [0, 1].map(|index| match self.0[index] {
            Sight::Nothing => State::EDGE,
            Sight::Tag => State::plain(states[index].tag),
            Sight::Whole => states[index],
        });
        (first, second)
    }
}

type Ladder = Vec<(Context, Tallies<(State, State)>)>;

pub(super) struct Transitions {
    tags: usize,
    options: Options,
    tag_ladder: Ladder,
    class_ladder: Ladder,
}

impl Transitions {
    pub fn new(counts: &Counts, options: Options) -> Self {
        let tags = counts.tags.len();
        let applies = |Context(sights, _): &Context| {
            (options.second_order || sights[0] == Sight::Nothing)
                && (options.word_states || sights[1] != Sight::Whole)
        };
        let tally = |context: Context, event: &dyn Fn([State; 3]) -> ([State; 2], u16)| {
            let mut tallies = Tallies::new();
            for &(run, count) in &counts.trigrams {
                let (states, outcome) = event(run);
                tallies.add(context.key(states), outcome, count);
            }
            (context, tallies)
        };
        let next_tag = |[before, last, next]: [State; 3]| ([before, last], next.column(tags) as u16);
        let next_class = |[_, last, next]: [State; 3]| ([last, next], next.class);
        let tag_ladder = TAG_LADDER.into_iter().filter(applies).map(|context| tally(context, &next_tag));
        let class_ladder = CLASS_LADDER.into_iter().filter(|_| options.word_states);
        let class_ladder = class_ladder.map(|context| tally(context, &next_class)).collect();
        Self { tags, options, tag_ladder: tag_ladder.collect(), class_ladder }
    }

    /// How many things can follow: any tag, or the end, which cannot come straight after the start.
    pub fn outcomes(&self, last: State) -> usize {
        self.tags + usize::from(last != State::EDGE)
    }

    /// The contexts that training has seen, each with its weight. The first has `least`.
    fn climb<'a>(
        &self,
        ladder: &'a Ladder,
        states: [State; 2],
        least: f64,
    ) -> impl Iterator<Item = (Context, &'a Tally, f64)> {
        let lean = self.options.lean;
        ladder.iter().enumerate().filter_map(move |(index, (context, tallies))| {
            let tally = tallies.get(&context.key(states))?;
            Some((*context, tally, if index == 0 { least } else { lean * context.1 * tally.outcomes() }))
        })
    }

    fn climb_tags(&self, states: [State; 2]) -> impl Iterator<Item = (Context, &Tally, f64)> {
        self.climb(&self.tag_ladder, states, self.options.k * self.outcomes(states[1]) as f64)
    }

    pub fn next_tags(&self, states: [State; 2]) -> Vec<f64> {
        let outcomes = self.outcomes(states[1]);
        let mut distribution = vec![0.0; self.tags + 1];
        distribution[..outcomes].fill(1.0 / outcomes as f64);
        self.climb_tags(states).for_each(|(_, tally, weight)| tally.refine(&mut distribution, weight));
        distribution
    }

    pub fn next_tag(&self, states: [State; 2], column: usize) -> f64 {
        let outcomes = self.outcomes(states[1]);
        let uniform = if column < outcomes { 1.0 / outcomes as f64 } else { 0.0 };
        self.climb_tags(states)
            .fold(uniform, |prior, (_, tally, weight)| tally.rung(column as u16, weight).over(prior))
    }

    pub fn tag_rungs(&self, states: [State; 2], column: usize) -> Vec<(Context, Rung)> {
        self.climb_tags(states)
            .map(|(context, tally, weight)| (context, tally.rung(column as u16, weight)))
            .collect()
    }

    pub fn class_rungs(&self, last: State, next: State) -> impl Iterator<Item = (Context, Rung)> {
        let rungs = self.climb(&self.class_ladder, [last, next], 0.0);
        rungs.map(move |(context, tally, weight)| (context, tally.rung(next.class, weight)))
    }
}
