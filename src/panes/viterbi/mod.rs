//! The Viterbi tab: the best path, filled in cell by cell and then traced back.

mod delta;
mod lattice;
mod path;
mod report;
mod solution;
mod ties;

use super::common::decoding::{self, Inputs};
use super::common::parameters::{DATA, MODEL, OBSERVATIONS, SEQUENCE_READING, SET};
use crate::formats::model::is_model;
use crate::view::parameter::NOTATION;
use crate::view::{Pane, Parameter, Placement};
use std::sync::Arc;

const PATH: Parameter = Parameter::text("path")
    .label("your path")
    .help("A path of your own to compare with the best, such as \"hot hot hot\"")
    .place(Placement::Bottom);

pub const TAB: &Pane = &Pane {
    command: "viterbi",
    title: "Viterbi",
    about: "Find an HMM's most probable path of states",
    usage: &[
        "trellis viterbi --example ice-cream --observations \"3 1 1 2\" --path \"hot hot cold cold\"",
        "trellis viterbi days.txt --model weather.json --format json",
    ],
    guide: &[
        "δₜ(j) is the probability of the best path that ends in state j at step t and emits what was seen so far.",
        "δ₁(j) = π(j)·b(j,o₁), and δₜ(j) = max over i of δₜ₋₁(i)·a(i,j)·b(j,oₜ). Each cell points back to the i that won.",
        "The largest δ in the last column ends the best path, and the pointers lead back through the rest of it.",
        "Try: press g, then n to fill one cell at a time. Press w and type hot hot hot to see where that path loses. N starts a model of your own.",
    ],
    parameters: &[
        &[&DATA, &OBSERVATIONS, &MODEL, &SET, &PATH, &NOTATION.place(Placement::Bottom)],
        SEQUENCE_READING,
    ],
    examples: decoding::EXAMPLES,
    exercise: decoding::exercise,
    solve: |settings, job| Ok(Arc::new(solution::Decoded::new(Inputs::load(settings, job)?, settings, job)?)),
    recognise: |head| if is_model(head) { &MODEL } else { &DATA },
    needs_file: |settings| !settings.is_set(&OBSERVATIONS),
    group: Some(decoding::GROUP_NAME),
    stream: None,
};
