//! The examples and exercises of the Viterbi and forward-backward tabs.

use super::super::parameters::{MODEL, OBSERVATIONS};
use crate::formats::model::to_json;
use crate::models::em::Model;
use crate::models::hmm::{Emission, Hmm};
use crate::view::{Example, Parameter};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

macro_rules! example {
    ($name:literal, $observations:literal, $about:literal) => {
        Example {
            name: $name,
            about: $about,
            values: &[
                (&MODEL, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/hmm/", $name, ".toml"))),
                (&OBSERVATIONS, $observations),
            ],
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    example!("ice-cream", "3 1 3", "The weather, from the ice creams eaten (Jurafsky and Martin)"),
    example!(
        "umbrella",
        "yes yes no yes yes",
        "Rain, from whether there is an umbrella (Russell and Norvig)"
    ),
    example!(
        "diary",
        "2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2",
        "33 days and a stop, where two best paths tie (Eisner)"
    ),
    example!(
        "coin",
        "T H T T H H H T T H T T H H H H H H H H H H H T H T T",
        "Smoothing overturns filtering: later tosses change the verdict"
    ),
    example!("dead-end", "dark light", "The best state at each step makes an impossible path"),
];

const STORIES: &[(&[&str], &[&str])] = &[
    (&["sun", "rain"], &["walk", "shop", "read"]),
    (&["well", "ill"], &["fine", "cold", "weak"]),
    (&["noun", "verb"], &["fish", "can", "swim"]),
    (&["calm", "busy"], &["low", "high"]),
    (&["A", "B", "C"], &["x", "y"]),
];

/// A small model in tenths, and a few observations.
pub fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (states, symbols) = STORIES[random.random_range(0..STORIES.len())];
    let mut rows = |count: usize, width: usize| -> Vec<f64> {
        let row = |_| {
            let cuts = rand::seq::index::sample(&mut random, 9, width - 1);
            let mut cuts: Vec<usize> = cuts.into_iter().map(|cut| cut + 1).chain([0, 10]).collect();
            cuts.sort_unstable();
            cuts.windows(2).map(|pair| (pair[1] - pair[0]) as f64 / 10.0).collect::<Vec<_>>()
        };
        (0..count).flat_map(row).collect()
    };
    let (k, names) = (states.len(), |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect());
    let emission = Emission::Categorical { symbols: names(symbols), probabilities: rows(k, symbols.len()) };
    let hmm = Hmm { states: names(states), ..Hmm::new(rows(1, k), rows(k, k), emission) };
    let seen: Vec<&str> = (0..3).map(|_| symbols[random.random_range(0..symbols.len())]).collect();
    vec![(&MODEL, to_json(&Model::Hmm(hmm), None).to_string()), (&OBSERVATIONS, seen.join(" "))]
}
