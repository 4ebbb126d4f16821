//! The factors of one sentence's δ: transitions, class shares, emissions, and the guesses behind those.

use super::training::{EMISSION_COUNTS, TRANSITION_COUNTS};
use super::walk::Walk;
use super::working::{self, END};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Tone, Value};
use crate::models::tag::{Context, Counted, Rung, State};

pub const TRANSITIONS: &str = "transitions";
pub const CLASSES: &str = "classes";
pub const EMISSIONS: &str = "emissions";
pub const GUESSES: &str = "guesses";

fn probability(probability: f64) -> Cell {
    Value::probability(probability).into()
}

fn from_the_file() -> Explanation {
    Explanation::given(
        "This is given in the model file. An unknown word takes the probability of <unk>, or else 1.",
    )
}

impl Walk {
    /// A count, which leads to its cell at the end of training if there was training.
    fn trained(&self, rung: Rung, grid: &'static str, cell: Option<(usize, usize)>) -> Factor {
        match self.learned.training.as_ref().zip(cell) {
            Some((read, (row, column))) => {
                working::count(rung).at(grid, row, column).at_step(read.corpus.sentences())
            }
            None => working::count(rung),
        }
    }

    fn context_name(&self, states: [State; 2]) -> String {
        let earlier = usize::from(!self.tagger().is_second_order() || states[1] == State::EDGE);
        states[earlier..].iter().map(|state| self.state_name(*state)).collect::<Vec<_>>().join(" ")
    }

    /// A state that is seen whole but has no word of its own is `NOUN:aa`.
    fn named(&self, rungs: Vec<(Context, Rung)>, states: [State; 2]) -> Vec<(String, Rung)> {
        let name = |(state, is_whole): (State, bool)| match is_whole && state != State::EDGE {
            true => format!("{}:{}", self.tag_name(state.tag), self.class_name(state.class)),
            false => self.tag_name(state.tag).into(),
        };
        let label = |context: Context| {
            context.seen(states).into_iter().flatten().map(name).collect::<Vec<_>>().join(" ")
        };
        rungs.into_iter().map(|(context, rung)| (label(context), rung)).collect()
    }

    pub fn transitions(&self) -> Grid<'_> {
        let all = self.tagger().tags().len();
        let index = move |column: usize| self.tags.get(column).map_or(all, |&tag| usize::from(tag));
        let next = |column: usize| self.tags.get(column).map_or(END, |&tag| self.tag_name(tag));
        let rows = Axis::new("after", self.contexts.len(), |row| self.context_name(self.contexts[row]));
        let columns = Axis::new("next", self.tags.len() + 1, move |column| next(column).into());
        let cell =
            move |row: usize, column| probability(self.tagger().next_tag(self.contexts[row], index(column)));
        let (title, decimals) = if self.is_small() { ("a to", 3) } else { ("a: the next tag", 4) };
        Grid::new(title, rows, columns, cell).decimals(decimals).explained(move |row, column| {
            let Some(counted) = self.learned.counted() else { return from_the_file() };
            let (states, context) = (self.contexts[row], self.context_name(self.contexts[row]));
            let (rungs, outcomes) = counted.tag_rungs(states, index(column));
            match rungs[..] {
                _ if index(column) >= outcomes => Explanation::given("A sentence has at least one word."),
                [(_, rung)] => {
                    let count = self.trained(
                        rung,
                        TRANSITION_COUNTS,
                        Some((states[1].tag.wrapping_add(1).into(), index(column))),
                    );
                    working::add_k(["a", &context, next(column)], count, rung, outcomes)
                }
                _ => {
                    let formula = format!("a({context}, {0}) = mean share of {0} after:", next(column));
                    working::ladder(formula, self.named(rungs, states), outcomes)
                }
            }
        })
    }

    pub fn classes<'a>(&'a self, counted: &'a Counted) -> Grid<'a> {
        let states = |row: usize, column: usize| {
            [self.classes[row].0, State { class: self.classes[row].1, tag: self.tags[column] }]
        };
        let label = |row: usize| {
            format!("{} → {}", self.state_name(self.classes[row].0), self.class_name(self.classes[row].1))
        };
        let columns = Axis { name: "next".into(), ..self.tag_axis() };
        let cell = move |row, column| {
            probability(self.tagger().class_share(states(row, column)[0], states(row, column)[1]))
        };
        let grid = Grid::new(
            "s: the next word's class, given its tag",
            Axis::new("class", self.classes.len(), label),
            columns,
            cell,
        );
        grid.decimals(4).explained(move |row, column| {
            let [last, next] = states(row, column);
            let class = match next.class {
                State::PLAIN => "words with no class of their own".into(),
                State::CAPITALISED => "capitalised words".into(),
                class => format!("the word {}", self.class_name(class)),
            };
            let rungs = self.named(counted.class_rungs(last, next), [last, next]);
            working::ladder(format!("s = mean share of {class} in the last tag of:"), rungs, 1)
        })
    }

    pub fn emissions(&self) -> Grid<'_> {
        let cell = |row: usize, t: usize| {
            let tag = self.tags[row];
            match self.lattice.candidates(t + 1).iter().find(|candidate| candidate.state.tag == tag) {
                Some(candidate) => Value::log(candidate.log_emission).into(),
                None => probability(self.evidence[t].emission(tag.into())).toned(Tone::Dim),
            }
        };
        let (title, decimals) = if self.is_small() { ("b at", 3) } else { ("b: each word, given a tag", 4) };
        let grid = Grid::new(title, self.tag_axis(), self.word_axis(false), cell).decimals(decimals);
        grid.explained(|row, t| {
            self.learned.counted().map_or_else(from_the_file, |counted| self.emission(counted, row, t))
        })
    }

    fn emission(&self, counted: &Counted, row: usize, t: usize) -> Explanation {
        let (evidence, word, tag) = (&self.evidence[t], &self.words[t], usize::from(self.tags[row]));
        let (rung, prior) = (evidence.rungs[tag], evidence.priors[tag]);
        let state = self.state_name(State { class: evidence.class, tag: self.tags[row] });
        if rung.total == 0 {
            return Explanation::given(format!("Training never saw the state {state}, so b is 0."));
        }
        let words = &counted.counts.words;
        let count = self.trained(
            rung,
            EMISSION_COUNTS,
            words.id(word).map(|id| (words.words().len() - 1 - id as usize, tag)),
        );
        if !counted.options.guesses() {
            return working::add_k(["b", &state, word], count, rung, prior.recip().round() as usize);
        }
        let last = self.guesses.iter().rposition(|(of, _)| *of == t);
        let guess =
            last.map_or(Factor::number(prior), |column| Factor::number(prior).at(GUESSES, row, column));
        let formula = format!("b({state}, {word}) = (count + {0} × guess) / (c({state}) + {0})", rung.weight);
        working::over_prior(formula, count, rung, Term::new("guess", [guess]))
    }

    pub fn guesses(&self) -> Grid<'_> {
        let clue = |column: usize| self.guesses[column].1.clue.clone();
        let columns = Axis::new("clue", self.guesses.len(), clue)
            .with_detail("word", |column| self.word_label(self.guesses[column].0));
        let share =
            |row: usize, column: usize| self.guesses[column].1.probabilities[usize::from(self.tags[row])];
        let cell = move |row, column| probability(share(row, column)).heated(share(row, column));
        Grid::new("g: a tag guessed from spelling", self.tag_axis(), columns, cell).decimals(3).explained(move |row, column| {
            let ((t, guess), tag) = (&self.guesses[column], self.tags[row]);
            let (rung, tags) = (guess.rungs[usize::from(tag)], self.tagger().tags().len());
            let prior = match column.checked_sub(1).filter(|&wider| self.guesses[wider].0 == *t) {
                Some(wider) => Term::new("so far", [Factor::number(share(row, wider)).at(GUESSES, row, wider)]),
                None => Term::new("so far", [Factor::new(Value::Written(format!("1/{tags}"), 1.0 / tags as f64))]),
            };
            let formula = format!("g({}) = (count + w × so far) / (all + w)", self.tag_name(tag));
            working::over_prior(formula, working::count(rung), rung, prior).remark(format!(
                "{} of {} rare words that are like {} this far were {}. Each clue narrows the one to its left; \"recased\" is the word's usual tag in another case.",
                rung.count, rung.total, self.words[*t], self.tag_name(tag)
            ))
        })
    }
}
