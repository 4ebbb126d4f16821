//! The Viterbi tab: the best path, filled in cell by cell and then traced back.

mod delta;
mod lattice;
mod path;
mod report;
mod solution;
mod ties;

use super::common::decoding::{self, Inputs};
use super::common::parameters::{
    COLUMNS, DATA, DECIMAL, GAPS, GROUP, HEADER, MISSING, MODEL, OBSERVATIONS, SET, TIME, TOKENS, recognise,
};
use crate::error::Result;
use crate::view::parameter::NOTATION;
use crate::view::{Job, Pane, Parameter, Placement, Profile, Settings, Solution};
use std::sync::Arc;

pub const TAB: &dyn Pane = &ViterbiPane;

const PATH: Parameter = Parameter::text("path")
    .label("your path")
    .help("A path of your own to compare with the best, such as \"hot hot hot\"")
    .place(Placement::Bottom);

const SHOW: Parameter = NOTATION.place(Placement::Bottom);

const PROFILE: Profile = Profile {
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
        &DATA,
        &OBSERVATIONS,
        &MODEL,
        &SET,
        &PATH,
        &SHOW,
        &COLUMNS,
        &GROUP,
        &TIME,
        &GAPS,
        &TOKENS,
        &MISSING,
        &HEADER,
        &DECIMAL,
    ],
    examples: decoding::EXAMPLES,
};

struct ViterbiPane;

impl Pane for ViterbiPane {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn exercise(&self, seed: u64) -> Vec<(&'static Parameter, String)> {
        decoding::exercise(seed)
    }

    fn solve(&self, settings: &Settings, job: &Job) -> Result<Arc<dyn Solution>> {
        Ok(Arc::new(solution::Decoded::new(Inputs::load(settings, job)?, settings, job)?))
    }

    fn group(&self) -> Option<&'static str> {
        Some(decoding::GROUP_NAME)
    }

    fn recognise(&self, head: &str) -> Option<&'static Parameter> {
        Some(recognise(head))
    }
}
