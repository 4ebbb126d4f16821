//! Built-in grammars, and exercises made from a seed.

use super::parameters::{GRAMMAR, SENTENCE};
use crate::view::{Example, Parameter};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

macro_rules! example {
    ($name:literal, $file:literal, $sentence:literal, $about:literal) => {
        Example {
            name: $name,
            about: $about,
            values: &[
                (&GRAMMAR, include_str!(concat!("../../../assets/parse/", $file))),
                (&SENTENCE, $sentence),
            ],
        }
    };
}

pub const ALL: &[Example] = &[
    example!(
        "astronomers",
        "astronomers.pcfg",
        "astronomers saw stars with ears",
        "Two places for a PP to attach"
    ),
    example!(
        "tea",
        "tea.pcfg",
        "pour the tea in cups",
        "Long, unit and empty rules to convert to normal form"
    ),
    example!(
        "hill",
        "hill.cfg",
        "I saw the man on the hill on the hill on the hill",
        "A Catalan number of parses"
    ),
    example!("cycle", "cycle.pcfg", "a", "A cycle of unit rules: infinitely many parses with a finite total"),
    example!(
        "garden",
        "garden.ptb",
        "The cat watched the squirrel in the garden .",
        "A grammar learnt from eight trees"
    ),
];

/// Three nouns, a verb and a preposition.
const SCENES: [[&str; 5]; 4] = [
    ["children", "noodles", "chopsticks", "eat", "with"],
    ["tourists", "whales", "boats", "watch", "from"],
    ["students", "books", "trains", "read", "on"],
    ["cats", "mice", "barns", "chase", "in"],
];

pub fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let [subject, object, other, verb, preposition] = SCENES[random.random_range(0..SCENES.len())];
    let [to_verb, to_noun, first, second] = [6, 4, 3, 2].map(|most| random.random_range(1..=most));
    let (plain, third) = (10 - to_verb, 10 - to_noun - first - second);
    let grammar = format!(
        "S -> NP VP [1]\nVP -> V NP [0.{plain}] | VP PP [0.{to_verb}]\n\
         NP -> NP PP [0.{to_noun}] | '{subject}' [0.{first}] | '{object}' [0.{second}] | '{other}' [0.{third}]\n\
         PP -> P NP [1]\nV -> '{verb}' [1]\nP -> '{preposition}' [1]\n"
    );
    vec![(&GRAMMAR, grammar), (&SENTENCE, format!("{subject} {verb} {object} {preposition} {other}"))]
}
