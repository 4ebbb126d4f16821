//! The built-in collections, and exercises small enough to count by hand.

use super::parameters::{DOCUMENTS, MAX_SHARE, MIN_COUNT, QUERY, RANK, WEIGHTING};
use crate::view::{Example, Parameter};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "deerwester",
        about: "The nine titles of Deerwester et al., in which human and user never meet",
        values: &[
            (&DOCUMENTS, include_str!("../../../assets/lsa/deerwester.txt")),
            (&WEIGHTING, "count"),
            (&QUERY, "human computer"),
        ],
    },
    Example {
        name: "synonyms",
        about: "A search for car finds the documents that say automobile",
        values: &[(&DOCUMENTS, include_str!("../../../assets/lsa/synonyms.txt")), (&QUERY, "car")],
    },
    Example {
        name: "three-topics",
        about: "Whole sentences, where the cut-offs and the weighting matter",
        values: &[
            (&DOCUMENTS, include_str!("../../../assets/lsa/three-topics.txt")),
            (&RANK, "3"),
            (&MAX_SHARE, "0.3"),
            (&MIN_COUNT, "2"),
            (&QUERY, "chef"),
        ],
    },
    Example {
        name: "chinese",
        about: "Text without spaces, in which each character is a term",
        values: &[(&DOCUMENTS, include_str!("../../../assets/lsa/chinese.txt")), (&QUERY, "猫")],
    },
];

/// Five short documents on two topics, of which the last touches both.
pub fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    const TOPICS: [[&str; 3]; 5] = [
        ["cat", "dog", "pet"],
        ["ship", "boat", "sea"],
        ["tea", "cup", "milk"],
        ["sun", "moon", "star"],
        ["oak", "leaf", "tree"],
    ];
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let topics: Vec<_> = TOPICS.sample(&mut random, 2).collect();
    let mut draw = |topic: usize, count| {
        (0..count).filter_map(|_| topics[topic].choose(&mut random).copied()).collect::<Vec<_>>().join(" ")
    };
    let query = draw(0, 1);
    let lines = [
        format!("{query} {}", draw(0, 2)),
        draw(0, 3),
        draw(1, 3),
        draw(1, 2),
        draw(0, 1) + " " + &draw(1, 1),
    ];
    vec![(&DOCUMENTS, lines.join("\n")), (&WEIGHTING, "count".into()), (&RANK, "2".into()), (&QUERY, query)]
}
