//! An HMM and its data, as the Viterbi and forward-backward tabs share them.

mod actions;
mod emissions;
mod examples;
mod export;

pub use emissions::EMISSIONS;
pub use examples::{EXAMPLES, exercise};

use super::data::{self, COLUMNS_SHEET, Data, Want};
use super::model;
use super::parameters::{MODEL, OBSERVATIONS};
use crate::error::{Error, Result};
use crate::explain::{Axis, Cell, Factor, Grid, Tone, subscript};
use crate::formats::model::ModelFile;
use crate::models::em::{Model, Part, Values};
use crate::models::hmm::{Emission, Hmm};
use crate::report::Figure;
use crate::view::{Job, Parameter, Settings, Shown};
use foldhash::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub const GROUP_NAME: &str = "hmm";
/// The name of the axis of states, which grids share so that their cursors move together.
pub const STATE_AXIS: &str = "state";

pub struct Inputs {
    pub file: Arc<ModelFile>,
    pub data: Arc<Data>,
    /// The model's column for each of the data's symbols.
    symbol_columns: Vec<Option<usize>>,
    /// Whether the model is an example's or a typed one, and so has no file to name.
    is_unnamed: bool,
}

impl Inputs {
    pub fn load(settings: &Settings, job: &Job) -> Result<Self> {
        let no_model = || {
            Error::usage("there is no model", "Name one with --model. `trellis baum-welch --save` fits one.")
        };
        let source = settings.source(&MODEL).ok_or_else(no_model)?;
        data::require(settings)?;
        let file = model::load(settings, job)?.ok_or_else(no_model)?;
        let Model::Hmm(hmm) = &file.model else {
            let remedy = "Give an HMM, or use this one with `trellis gmm --model`.";
            return Err(
                Error::input("this model is a mixture, which has no paths", remedy).in_file(&source.name)
            );
        };
        let data = data::load(settings, job, &Want::for_model(&file))?;
        let symbol_columns = match (&hmm.emission, data.observations.values()) {
            (Emission::Categorical { symbols, .. }, Values::Symbols { names, .. }) => {
                let columns: HashMap<&String, usize> = symbols.iter().zip(0..).collect();
                names.iter().map(|name| columns.get(name).copied()).collect()
            }
            _ => Vec::new(),
        };
        Ok(Self { is_unnamed: source.origin == crate::formats::Origin::Memory, file, data, symbol_columns })
    }

    pub fn hmm(&self) -> &Hmm {
        match &self.file.model {
            Model::Hmm(hmm) => hmm,
            Model::Gmm(_) => unreachable!("`load` refuses a mixture"),
        }
    }

    /// K.
    pub fn size(&self) -> usize {
        self.hmm().size()
    }

    pub fn state(&self, state: usize) -> &str {
        &self.hmm().states[state]
    }

    /// The sequence that holds observation `t`.
    pub fn stretch(&self, t: usize) -> Range<usize> {
        self.data.observations.sequence(self.data.observations.sequence_of(t))
    }

    pub fn has_many_sequences(&self) -> bool {
        self.data.observations.sequence_count() > 1
    }

    /// How many observations there are to show: those up to and including an impossible one.
    pub fn reach(&self, impossible: Option<&Error>) -> usize {
        impossible.and_then(|error| error.observation).map_or(self.data.observations.length(), |t| t + 1)
    }

    /// A symbol with the subscript of step `t`, as in `δ₂(cold)`.
    pub fn symbol(&self, letter: &str, t: usize, state: &str) -> String {
        format!("{letter}{}({state})", subscript(self.data.position(t) + 1))
    }

    /// The time of step `t`. Among several sequences, the first step of each also names it.
    pub fn time_label(&self, t: usize) -> String {
        match self.data.time_label(t) {
            time if self.has_many_sequences() && self.data.position(t) == 0 => {
                format!("[{}] {time}", self.data.sequence_label(self.data.observations.sequence_of(t)))
            }
            time => time,
        }
    }

    pub fn time_axis(&self, len: usize) -> Axis<'_> {
        Axis::new(self.data.time_name(), len, |t| self.time_label(t))
            .with_detail("seen", |t| self.data.seen(t))
    }

    pub fn state_axis(&self) -> Axis<'_> {
        Axis::of(STATE_AXIS, &self.hmm().states).coloured()
    }

    pub fn state_cell(&self, state: usize) -> Cell {
        Cell::text(self.state(state)).toned(Tone::Series(state))
    }

    /// The names along a path, cut short after `most`.
    pub fn path_text(&self, states: &[u16], most: usize) -> String {
        let names: Vec<&str> = states.iter().take(most).map(|&state| self.state(state.into())).collect();
        names.join(" ") + if states.len() > most { " …" } else { "" }
    }

    /// Up to `most` steps around `t`, in its sequence and before `reach`. It moves by half its width.
    pub fn window(&self, t: usize, most: usize, reach: usize) -> Range<usize> {
        let Range { start, end } = self.stretch(t);
        let first = start + crate::view::widgets::window_start(t - start, end.min(reach) - start, most);
        first..end.min(reach).min(first + most)
    }

    pub fn start(&self, state: usize) -> Factor {
        model::factor(&self.file, Part::Start.at(0, state))
    }

    pub fn transition(&self, from: usize, to: usize) -> Factor {
        model::factor(&self.file, Part::Transition.at(from, to))
    }

    pub fn stop(&self, state: usize) -> Option<Factor> {
        self.hmm().stop.as_ref().map(|_| self.transition(state, self.size()))
    }

    pub fn sheets(&self) -> Vec<&'static str> {
        model::sheet_ids(&self.file.model).into_iter().chain(self.data.sheet_id()).collect()
    }

    /// One of the figures that both tabs have.
    pub fn figure(&self, id: &str, reach: usize, notation: crate::explain::Notation) -> Figure<'_> {
        let grid: Option<Grid> = match model::part_of(&self.file.model, id) {
            Some(part) => Some(model::sheet(&self.file.model, Some(&self.file.written), part)),
            None if id == COLUMNS_SHEET => self.data.sheet(),
            None => (id == EMISSIONS).then(|| self.emissions(reach).notation(notation)),
        };
        grid.map_or(Figure::Text(id.into(), Vec::new()), Figure::Grid)
    }

    pub fn shown(&self, parameter: &Parameter) -> Shown {
        match parameter.name {
            name if name == MODEL.name && self.is_unnamed => Shown::Hidden,
            // It stays in reach, so that observations can be typed in place of a file.
            name if name == OBSERVATIONS.name => Shown::AsSet,
            _ => self.data.shown(parameter),
        }
    }

    pub fn notes(&self) -> Vec<String> {
        [self.file.notes.as_slice(), &self.data.notes].concat()
    }
}
