//! The built-in corpora, and exercises small enough to count by hand.

use super::parameters::{LAMBDAS, MERGES, NEXT, ORDER, SENTENCE, SMOOTHING, TOKENS, TRAIN, VERSUS};
use crate::view::{Example, Parameter};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const EVERYDAY: &str = include_str!("../../../assets/ngram/everyday.txt");

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "everyday",
        about: "Plain sentences about a day in a small town. The shorter sentence loses on </s>",
        values: &[(&TRAIN, EVERYDAY), (&SENTENCE, "I go to school"), (&VERSUS, "I go to")],
    },
    Example {
        name: "sam",
        about: "Jurafsky and Martin's three sentences, with unsmoothed bigrams",
        values: &[
            (&TRAIN, "I am Sam\nSam I am\nI do not like green eggs and ham\n"),
            (&SENTENCE, "I am Sam"),
            (&SMOOTHING, "mle"),
            (&ORDER, "2"),
        ],
    },
    Example {
        name: "subwords",
        about: "Byte-pair subwords spell words that the corpus lacks",
        values: &[
            (&TRAIN, EVERYDAY),
            (&SENTENCE, "The bakers are singing."),
            (&TOKENS, "subwords"),
            (&MERGES, "300"),
        ],
    },
    Example {
        name: "letters",
        about: "A model of characters, which learns to spell",
        values: &[
            (&TRAIN, EVERYDAY),
            (&SENTENCE, "I go home."),
            (&NEXT, "I go to the s"),
            (&TOKENS, "chars"),
            (&ORDER, "6"),
        ],
    },
];

/// Five sentences from two words in each place, and a sixth to score.
pub fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut places =
        [["we", "they", "you", "cats"], ["see", "like", "chase", "feed"], ["cats", "dogs", "fish", "birds"]];
    places.iter_mut().for_each(|words| words.shuffle(&mut random));
    let mut lines: Vec<String> =
        (0..8).map(|bits| [0, 1, 2].map(|at| places[at][bits >> at & 1]).join(" ")).collect();
    lines.shuffle(&mut random);
    let smoothing = ["add-k", "interpolation", "mle"][random.random_range(0..3)];
    let mut values = vec![
        (&TRAIN, lines[..5].join("\n")),
        (&SENTENCE, lines[5].clone()),
        (&ORDER, "2".into()),
        (&SMOOTHING, smoothing.into()),
    ];
    values.extend((smoothing == "interpolation").then(|| (&LAMBDAS, "0.1 0.4 0.5".into())));
    values
}
