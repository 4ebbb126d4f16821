//! The built-in corpora, and fresh exercises.

use super::parameters::{K, SENTENCE, TEST, TEXTBOOK, TRAIN};
use crate::view::{Example, Parameter};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "ambiguous",
        about: "Model-labelled English in which can, book, back and many more have several tags",
        values: &[
            (&TRAIN, include_str!("../../../assets/tag/ambiguous-train.txt")),
            (&TEST, include_str!("../../../assets/tag/ambiguous-test.txt")),
            (&SENTENCE, "We can book the flight ."),
        ],
    },
    Example {
        name: "fish",
        about: "Five model-labelled sentences and the unsmoothed textbook model, to check by hand",
        values: &[
            (&TRAIN, include_str!("../../../assets/tag/fish.txt")),
            (&SENTENCE, "bears can fish"),
            (&TEXTBOOK, "on"),
            (&K, "0"),
        ],
    },
];

const WORDS: [(char, &[&str]); 3] = [
    ('N', &["people", "fish", "bears", "will"]),
    ('M', &["can", "will"]),
    ('V', &["fish", "can", "bears", "swim"]),
];
const PATTERNS: [&str; 5] = ["NV", "NVN", "NMV", "NMVN", "MNV"];

/// Five short sentences, and a new one whose words and transitions have all been seen.
pub fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut sentences: Vec<Vec<(&str, char)>> = Vec::new();
    for pattern in ["NMV", "NVN"].into_iter().chain(PATTERNS.sample(&mut random, 3).copied()) {
        let words = |tag| WORDS.iter().find(|(known, _)| *known == tag).map_or(&[][..], |(_, words)| words);
        sentences
            .push(pattern.chars().filter_map(|tag| Some((*words(tag).choose(&mut random)?, tag))).collect());
    }
    let seen = |tag: char| {
        sentences.iter().flatten().filter(|token| token.1 == tag).map(|token| token.0).collect::<Vec<_>>()
    };
    let model = sentences[..2].choose(&mut random).into_iter().flatten();
    let sentence: Vec<&str> = model.filter_map(|&(_, tag)| seen(tag).choose(&mut random).copied()).collect();
    let line = |sentence: &Vec<(&str, char)>| {
        sentence.iter().map(|(word, tag)| format!("{word}/{tag}")).collect::<Vec<_>>().join(" ") + "\n"
    };
    vec![
        (&TRAIN, sentences.iter().map(line).collect()),
        (&SENTENCE, sentence.join(" ")),
        (&TEXTBOOK, "on".into()),
        (&K, "0".into()),
    ]
}
