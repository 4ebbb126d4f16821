//! What a tab supplies. The cursor, stepping, undo, workspaces, the quiz, export and the command line are
//! all built on [`Pane`] and [`Solution`], so a tab has them without further code.

use super::{Job, Parameter, Settings, Verb, Waker};
use crate::error::{Error, Result};
use crate::explain::Place;
use crate::report::{Figure, Format, Report};
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

pub struct Example {
    pub name: &'static str,
    /// What it shows.
    pub about: &'static str,
    /// For a file parameter, the text is the file's content.
    pub values: &'static [(&'static Parameter, &'static str)],
}

/// A tab: what it is called, what it takes, and how it is solved.
pub struct Pane {
    /// The subcommand.
    pub command: &'static str,
    /// On the tab bar.
    pub title: &'static str,
    /// One line, for `--help`.
    pub about: &'static str,
    /// Commands to try, for `--help`.
    pub usage: &'static [&'static str],
    /// The algorithm in a few paragraphs, ending with something to try.
    pub guide: &'static [&'static str],
    /// In groups, so that tabs can have some in common.
    pub parameters: &'static [&'static [&'static Parameter]],
    /// At least one.
    pub examples: &'static [Example],
    /// A fresh exercise with round numbers from a seed, in the form of an example's values.
    pub exercise: fn(u64) -> Vec<(&'static Parameter, String)>,
    /// Runs off the drawing thread. The explorer and the command both call this.
    pub solve: fn(&Settings, &Job) -> Result<Arc<dyn Solution>>,
    /// The parameter that an opened file is for, judging by its first lines.
    pub recognise: fn(&str) -> &'static Parameter,
    /// Whether these inputs cannot do without the main file, so that piped data stands for it.
    pub needs_file: fn(&Settings) -> bool,
    /// Tabs of one group keep their shared parameters equal.
    pub group: Option<&'static str>,
    pub stream: Option<Stream>,
}

/// Output that is written while the input is read, in place of a report.
pub struct Stream {
    /// The parameter that asks for it.
    pub flag: &'static Parameter,
    pub write: fn(&Settings, Option<Format>, &mut dyn Write) -> Result<Notes>,
}

type Notes = Vec<String>;

/// A set of panels that are shown together.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub name: &'static str,
    /// Figures by id, in bands from the top. Those that do not fit are reached with Tab.
    pub bands: &'static [&'static [&'static str]],
    /// Views on one timeline share their step.
    pub timeline: &'static str,
    /// A chart of the finished result, for room that a large screen has left over.
    pub spare: Option<&'static str>,
}

impl View {
    pub const MAIN: &str = "main";

    pub const fn new(name: &'static str, bands: &'static [&'static [&'static str]]) -> Self {
        Self { name, bands, timeline: Self::MAIN, spare: None }
    }

    /// Gives the view steps of its own.
    pub const fn timeline(self, timeline: &'static str) -> Self {
        Self { timeline, ..self }
    }

    pub const fn spare(self, chart: &'static str) -> Self {
        Self { spare: Some(chart), ..self }
    }

    pub fn panels(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.bands.iter().flat_map(|band| band.iter().copied())
    }
}

/// The cursor's index along each axis, by the axis's name. Grids that name an axis alike move together.
pub type Positions = BTreeMap<String, usize>;

/// The moment that a figure is asked for.
#[derive(Clone, Copy)]
pub struct At<'a> {
    pub view: &'static str,
    pub timeline: &'static str,
    /// The cell that a quiz hides, which no other figure should give away.
    pub veiled: Option<Place>,
    /// From 0 to the timeline's number of steps.
    pub step: usize,
    /// May be newer than the solution. Read only display parameters from it.
    pub settings: &'a Settings,
    pub positions: &'a Positions,
    /// `None` where the caller can wait for slow figures.
    pub waker: Option<&'a Waker>,
}

impl At<'_> {
    /// The cursor's index along a named axis of `len` items.
    pub fn position(&self, axis: &str, len: usize) -> usize {
        self.positions.get(axis).copied().unwrap_or(0).min(len.saturating_sub(1))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Step {
    /// In place of "step 4 of 9".
    pub caption: Option<String>,
    /// The cell that this step fills. The cursor goes there.
    pub cell: Option<Place>,
}

/// How a solution first appears.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    Solved,
    /// Playing from the start, slowly at first and then faster.
    Watch,
    /// Playing as fast as the work goes.
    Race,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shown {
    AsSet,
    /// Does not apply to these inputs.
    Hidden,
    /// What a value such as `auto` came to.
    Resolved(String),
}

#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    Nudge(i32),
    Typed(&'a str),
    Pick,
}

/// What follows a verb or an edit, beyond its change to the settings.
pub enum Outcome {
    Done,
    Notice(String),
    /// Ask for text, then call again with it.
    Ask {
        prompt: String,
        initial: String,
    },
    /// Show the new result from its beginning.
    Restart,
    /// Go to a view, a step and a cell, as far as each is given.
    Show {
        view: Option<&'static str>,
        step: Option<usize>,
        cell: Option<Place>,
    },
    /// Give another tab, named by its command, these values and go there.
    Send(&'static str, Vec<(&'static str, super::Setting)>),
}

pub trait Solution: Send + Sync {
    fn views(&self) -> Vec<View>;
    /// Called on every frame, so it must be quick at any size. See [`super::Later`] for the rest.
    fn figure(&self, id: &str, at: &At) -> Figure<'_>;
    fn steps(&self, timeline: &str) -> usize;
    fn step(&self, at: &At) -> Step;
    /// The result in a line.
    fn headline(&self, at: &At) -> String;
    fn report(&self, settings: &Settings) -> Result<Report<'_>>;

    /// The grids in the sidebar, by id. An id differs from every parameter's name.
    fn sheets(&self) -> Vec<&'static str> {
        Vec::new()
    }

    fn notes(&self) -> Vec<String> {
        Vec::new()
    }

    /// An error that still leaves something to see. A command fails with it.
    fn problem(&self) -> Option<Error> {
        None
    }

    fn pace(&self) -> Pace {
        Pace::Solved
    }

    fn shown(&self, _parameter: &Parameter) -> Shown {
        Shown::AsSet
    }

    /// Applies an edit of a grid whose touch is not `Follow` to the settings.
    fn edit(&self, _place: Place, _edit: Edit, _at: &At, _settings: &mut Settings) -> Result<Outcome> {
        Ok(Outcome::Done)
    }

    /// The verbs that [`Self::act`] takes, each with a few words for the key line.
    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        Vec::new()
    }

    /// `place` is the cursor. `typed` is the answer to an earlier [`Outcome::Ask`].
    fn act(
        &self,
        _verb: Verb,
        _place: Place,
        _typed: Option<&str>,
        _at: &At,
        _settings: &mut Settings,
    ) -> Result<Outcome> {
        Ok(Outcome::Done)
    }

    /// The usual extension of the model's file, if there is a model to save.
    fn model_extension(&self) -> Option<&'static str> {
        None
    }

    /// Writes the model as it stands at this step. The file's name may choose its syntax.
    fn save(&self, _name: &str, _at: &At, _out: &mut dyn Write) -> Result<()> {
        Ok(())
    }

    /// Fitted parameters for a workspace to hold. They come back through [`Job::kept`].
    fn kept(&self) -> Option<String> {
        None
    }
}

impl dyn Solution {
    pub fn has_chart(&self, view: View, at: &At) -> bool {
        view.panels().any(|id| matches!(self.figure(id, at), Figure::Chart(_)))
    }
}
