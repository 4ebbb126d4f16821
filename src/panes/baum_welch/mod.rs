//! The Baum-Welch tab: EM for a hidden Markov model.

use super::common::parameters::{DATA, OBSERVATIONS, SEQUENCE_READING};
use super::fitting::parameters::{
    ASSIGN, AXES, COVARIANCE, EMISSION, FLOOR, INIT, ITERATIONS, LOCK, MIXTURES, MODEL, PSEUDO_COUNT, REPLAY,
    RESTARTS, SAMPLE, SEGMENTS, SET, STATES, TOLERANCE, TRUTH, ZEROS, ZOOM,
};
use super::fitting::{self, Hidden};
use crate::formats::model::is_model;
use crate::view::parameter::SEED;
use crate::view::{Example, Pane, Parameter, Stream};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

const DIARY: &str = "2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2";
const DIARY_GUESS: &str = r#"{"kind": "hmm", "states": ["cold", "hot"], "start": [0.5, 0.5],
    "transition": [[0.8, 0.1], [0.1, 0.8]], "stop": [0.1, 0.1],
    "emission": {"kind": "categorical", "symbols": ["1", "2", "3"], "probabilities": [[0.7, 0.2, 0.1], [0.1, 0.2, 0.7]]}}"#;

#[rustfmt::skip]
const FITTING: &[&Parameter] = &[
    &DATA, &OBSERVATIONS, &MODEL, &STATES, &EMISSION, &MIXTURES, &COVARIANCE, &AXES, &ZOOM, &INIT, &RESTARTS,
    &REPLAY, &ITERATIONS, &TOLERANCE, &FLOOR, &PSEUDO_COUNT, &ZEROS, &SET, &LOCK, &TRUTH, &ASSIGN, &SEGMENTS,
    &SAMPLE,
];

pub const TAB: &Pane = &Pane {
    command: "baum-welch",
    title: "Baum-Welch",
    about: "Fit a hidden Markov model to symbols, counts or measurements, by EM",
    usage: &[
        "trellis baum-welch counts.csv --emission poisson --states 3",
        "trellis baum-welch genome.fa.gz --states 2 --segments --save hmm.json",
        "trellis baum-welch new.csv --model hmm.json --iterations 0 --assign --format csv",
    ],
    guide: &[
        "The states are hidden, so their moves and emissions cannot be counted. The E step runs \
         forward-backward for γₜ(i), the probability of state i at step t, and ξₜ(i,j), that of a move from i \
         to j. Their sums are expected counts. The M step makes each parameter a ratio of two of them, such \
         as a(i,j) = Σ ξₜ(i,j) ÷ Σ γₜ(i).",
        "No update lowers the log-likelihood; the bound view shows why. EM can still stop on a poor peak, so \
         many starts race, and the restarts view replays any of them.",
        "Try: open the example diary, rewind, and step through the counts view. Then change a probability at \
         iteration 3 and play on.",
    ],
    parameters: &[FITTING, SEQUENCE_READING],
    examples: &[
        Example {
            name: "calls",
            about: "Generated hourly counts: quiet, steady and busy spells, found from a random start",
            values: &[
                (&DATA, include_str!("../../../assets/fit/calls.csv")),
                (&EMISSION, "poisson"),
                (&STATES, "3"),
                (&INIT, "random"),
                (&SEED, "1"),
            ],
        },
        Example {
            name: "diary",
            about: "Eisner's diary of ice creams: ten updates recover the weather",
            values: &[(&OBSERVATIONS, DIARY), (&MODEL, DIARY_GUESS), (&ITERATIONS, "10")],
        },
        Example {
            name: "nile",
            about: "A century of the Nile's flow: BIC finds two regimes, which part after 1898",
            values: &[(&DATA, include_str!("../../../assets/fit/nile.csv"))],
        },
    ],
    exercise,
    solve: |settings, job| fitting::solve(Hidden::States, settings, job),
    recognise: |head| if is_model(head) { &MODEL } else { &DATA },
    needs_file: fitting::needs_file,
    group: None,
    stream: Some(Stream {
        flag: &SAMPLE,
        write: |settings, format, out| fitting::print_sample(Hidden::States, settings, format, out),
    }),
};

/// Four symbols, two states, and two updates from probabilities in tenths.
fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut row = |tenths: std::ops::RangeInclusive<u8>| {
        let first = f64::from(random.random_range(tenths));
        [first / 10.0, (10.0 - first) / 10.0]
    };
    let model = json!({
        "kind": "hmm", "states": ["A", "B"], "start": row(3..=7), "transition": [row(6..=9), row(1..=4)],
        "emission": {"kind": "categorical", "symbols": ["x", "y"], "probabilities": [row(6..=9), row(1..=4)]},
    });
    let pattern = random.random_range(1..15);
    let seen = [0, 1, 2, 3].map(|bit| if pattern >> bit & 1 == 0 { "x" } else { "y" }).join(" ");
    vec![(&OBSERVATIONS, seen), (&MODEL, model.to_string()), (&ITERATIONS, "2".into())]
}
