//! The tab's parameters and examples.

use crate::limits::SPAN_LENGTH;
use crate::models::span::Process;
use crate::view::{Example, Kind, Parameter};

pub const SKIP: Parameter = Parameter::integer("skip", 1, Process::MOST_SKIP as u64, "8")
    .label("skip s")
    .help("The longest skip s. Each skip is uniform on 1..s")
    .input();

pub const LAMBDA: Parameter =
    Parameter::new("lambda", Kind::Real { min: 0.0, max: Process::MOST_LAMBDA, step: 0.25 }, "3")
        .label("span λ")
        .help("The mean λ of a span's length, which is Poisson")
        .input();

pub const LENGTH: Parameter = Parameter::integer("length", 1, SPAN_LENGTH.most as u64, "30")
    .help("How many positions the table has")
    .input();

pub const PUBLISHED: Parameter = Parameter::switch("published")
    .help("Also give the published formula, whose bound s-1 drops the longest skip");

pub const ALL: &[&Parameter] = &[&SKIP, &LAMBDA, &LENGTH, &PUBLISHED];

pub const EXAMPLES: &[Example] = &[
    Example {
        name: "terms",
        about: "Skips of up to 8 and spans of about 3: E(n) overshoots at token 9, then settles at 0.4",
        values: &[(&SKIP, "8"), (&LAMBDA, "3"), (&LENGTH, "30")],
    },
    Example {
        name: "waves",
        about: "Short skips and long spans stay in step, so E(n) rings for a long time",
        values: &[(&SKIP, "4"), (&LAMBDA, "30"), (&LENGTH, "200")],
    },
    Example {
        name: "published",
        about: "The published formula parts from the exact one at token s+1",
        values: &[(&SKIP, "8"), (&LAMBDA, "3"), (&LENGTH, "40"), (&PUBLISHED, "on")],
    },
];
