//! The Viterbi tab: the best path, filled in cell by cell and then traced back.

mod delta;
mod lattice;
mod path;
mod report;
mod solution;
mod ties;

use super::common::decoding::{self, Inputs};
use super::common::parameters::{self as shared, recognise};
use crate::error::Result;
use crate::view::parameter::NOTATION;
use crate::view::{Example, Job, Pane, Parameter, Placement, Settings, Solution};
use std::sync::Arc;

pub const TAB: Option<&dyn Pane> = Some(&ViterbiPane);

const PATH: Parameter = Parameter::text("path")
    .label("your path")
    .help("A path of your own to compare with the best, such as \"hot hot hot\"")
    .place(Placement::Bottom);

struct ViterbiPane;

impl Pane for ViterbiPane {
    fn command(&self) -> &'static str {
        "viterbi"
    }

    fn title(&self) -> &'static str {
        "Viterbi"
    }

    fn about(&self) -> &'static str {
        "Find an HMM's most probable path of states"
    }

    fn usage(&self) -> &'static [&'static str] {
        &[
            "trellis viterbi --example ice-cream --observations \"3 1 1 2\" --path \"hot hot cold cold\"",
            "trellis viterbi days.txt --model weather.json --format json",
        ]
    }

    fn guide(&self) -> &'static [&'static str] {
        &[
            "δₜ(j) is the probability of the best path that ends in state j at step t and emits what was seen so far.",
            "δ₁(j) = π(j)·b(j,o₁), and δₜ(j) = max over i of δₜ₋₁(i)·a(i,j)·b(j,oₜ). Each cell points back to the i that won.",
            "The largest δ in the last column ends the best path, and the pointers lead back through the rest of it.",
            "Try: press g, then n to fill one cell at a time. Press w and type hot hot hot to see where that path loses. N starts a model of your own.",
        ]
    }

    fn parameters(&self) -> &'static [&'static Parameter] {
        use shared::{
            COLUMNS, DATA, DECIMAL, GAPS, GROUP, HEADER, MISSING, MODEL, OBSERVATIONS, SET, TIME, TOKENS,
        };
        const SHOW: Parameter = NOTATION.place(Placement::Bottom);
        &[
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
        ]
    }

    fn examples(&self) -> &'static [Example] {
        decoding::EXAMPLES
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
