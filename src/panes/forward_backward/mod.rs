//! The forward-backward tab: α, β, and the probability of each state given everything seen.

mod chart;
mod passes;
mod paths;
mod posterior;
mod report;
mod solution;

use super::common::decoding::{self, Inputs};
use super::common::parameters::{DATA, MODEL, OBSERVATIONS, SEQUENCE_READING, SET};
use crate::formats::model::is_model;
use crate::view::parameter::NOTATION;
use crate::view::{Pane, Parameter, Placement, Verb};
use std::sync::Arc;

const SCALED: Parameter = Parameter::switch("scaled")
    .help("Show α and β scaled, so that each column of α sums to 1")
    .place(Placement::Bottom)
    .display()
    .verb(Verb::Switch);

pub const TAB: &Pane = &Pane {
    command: "forward-backward",
    title: "Fwd-Bwd",
    about: "Find the likelihood of data under an HMM, and each state's probability at each step",
    usage: &[
        "trellis forward-backward --example coin --view smoothing",
        "trellis forward-backward days.txt --model weather.json --format csv",
    ],
    guide: &[
        "αₜ(j) = Σ over i of αₜ₋₁(i)·a(i,j)·b(j,oₜ) is the probability of what was seen up to step t, ending in state j.",
        "βₜ(i) = Σ over j of a(i,j)·b(j,oₜ₊₁)·βₜ₊₁(j) is the probability of all that comes after, from state i.",
        "γₜ(i) = αₜ(i)·βₜ(i) ÷ P(O) is the probability of state i given everything. ξₜ(i,j) is that of going from i to j.",
        "Filtering uses only α, and so only the past. Smoothing is γ, which uses the future too.",
        "Try: open the example coin with o, and press v for the chart, to see later tosses overturn a verdict. c scales α and β.",
    ],
    parameters: &[
        &[&DATA, &OBSERVATIONS, &MODEL, &SET, &SCALED, &NOTATION.place(Placement::Bottom)],
        SEQUENCE_READING,
    ],
    examples: decoding::EXAMPLES,
    exercise: decoding::exercise,
    solve: |settings, job| Ok(Arc::new(solution::Smoothed::new(Inputs::load(settings, job)?, job)?)),
    recognise: |head| if is_model(head) { &MODEL } else { &DATA },
    needs_file: |settings| !settings.is_set(&OBSERVATIONS),
    group: Some(decoding::GROUP_NAME),
    stream: None,
};
