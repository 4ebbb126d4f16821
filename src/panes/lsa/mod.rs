//! Latent semantic analysis: from counts to a space of meaning, and search in it.

mod analysis;
mod cosine;
mod dimensions;
mod map;
mod neighbours;
mod parameters;
mod report;
mod search;
mod solution;
mod stages;
mod words;

use crate::error::Result;
use crate::formats::collection::Index;
use crate::view::{Example, Job, Pane, Parameter, Profile, Settings, Solution};
use parameters::{DOCUMENTS, MAX_SHARE, MIN_COUNT, MODEL, QUERY, RANK, WEIGHTING};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use std::sync::Arc;

pub const TAB: &dyn Pane = &Lsa;

const PROFILE: Profile = Profile {
    command: "lsa",
    title: "LSA",
    about: "Turn word counts into meaning with a truncated SVD, and search a collection",
    usage: &[
        "trellis lsa --example synonyms --rank 2 --format text",
        "trellis lsa abstracts.txt --query \"blood pressure\" --top 5",
        "trellis lsa papers.csv --columns title,abstract --term-vectors terms.vec",
    ],
    guide: &[
        "Count each term in each document, and weigh the counts so that words found everywhere matter less. \
             That is the matrix X.",
        "The singular value decomposition writes X as U·Σ·Vᵀ. Keeping only the k largest singular values gives \
             the closest matrix of rank k, in which terms that keep the same company share their weight.",
        "Terms are rows of U·Σ, documents are rows of V·Σ, and a query q is Uᵀ·q. Similarity is the cosine.",
        "Try this: human and user never meet. Raise the rank to 9 and watch their cosine fall to 0.",
    ],
    parameters: parameters::ALL,
    examples: EXAMPLES,
};

struct Lsa;

const EXAMPLES: &[Example] = &[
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

impl Pane for Lsa {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    /// Five short documents on two topics, of which the last touches both.
    fn exercise(&self, seed: u64) -> Vec<(&'static Parameter, String)> {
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
            (0..count)
                .filter_map(|_| topics[topic].choose(&mut random).copied())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let query = draw(0, 1);
        let lines = [
            format!("{query} {}", draw(0, 2)),
            draw(0, 3),
            draw(1, 3),
            draw(1, 2),
            draw(0, 1) + " " + &draw(1, 1),
        ];
        vec![
            (&DOCUMENTS, lines.join("\n")),
            (&WEIGHTING, "count".into()),
            (&RANK, "2".into()),
            (&QUERY, query),
        ]
    }

    fn solve(&self, settings: &Settings, job: &Job) -> Result<Arc<dyn Solution>> {
        Ok(Arc::new(analysis::Analysis::new(settings, job)?))
    }

    fn recognise(&self, head: &str) -> Option<&'static Parameter> {
        Index::is_one(head).then_some(&MODEL)
    }
}
