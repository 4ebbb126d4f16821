//! What the views need beyond a frame: a sample to draw, and posteriors, which are worked out on demand.

use super::bound::Line;
use super::extent;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::models::em::{Model, Observations, Parameters, Part, Values};
use crate::models::hmm::{Segment, segments};
use crate::panes::common::data::Data;
use crate::panes::fitting::moment::Moment;
use crate::panes::fitting::solve::Pass;
use crate::view::{At, Later};
use std::sync::Arc;

const MOST_DRAWN: usize = 2_000;

/// Each observation's posterior and state under one model.
pub struct Decoded {
    pub size: usize,
    /// By rows.
    pub posterior: Vec<f64>,
    pub labels: Vec<u16>,
    /// Empty for a mixture.
    pub segments: Vec<Segment>,
}

impl Decoded {
    pub fn new(model: &Model, data: &Observations) -> Result<Self> {
        let cancel = Cancel::default();
        let (posterior, labels) = (model.posteriors(data, &cancel)?, model.labels(data, &cancel)?);
        let segments =
            if let Model::Hmm(_) = model { segments(data, &labels, &posterior) } else { Vec::new() };
        Ok(Self { size: model.size(), posterior, labels, segments })
    }

    pub fn row(&self, observation: usize) -> &[f64] {
        &self.posterior[observation * self.size..][..self.size]
    }

    pub fn state(&self, observation: usize) -> usize {
        self.labels[observation].into()
    }
}

pub struct Gallery {
    /// The observations that a scatter plot draws.
    pub drawn: Vec<usize>,
    sample: Arc<Observations>,
    /// Of each column, or of the counts.
    pub extents: Vec<[f64; 2]>,
    whole: Later<Result<Arc<Decoded>>>,
    sampled: Later<Result<Arc<Decoded>>>,
    pub line: Later<Result<Line>>,
    pub stationary: Later<Vec<f64>>,
}

impl Gallery {
    pub fn new(data: &Data) -> Result<Self> {
        let (observations, length) = (&data.observations, data.observations.length());
        let count = length.min(MOST_DRAWN);
        // One from each stretch, at an irregular place, so that a period in the rows cannot hide a group.
        let pick = |index: usize| {
            let (from, to) = (index * length / count, (index + 1) * length / count);
            from + (index.wrapping_mul(2_654_435_761) >> 7) % (to - from)
        };
        let drawn: Vec<usize> = (0..count).map(pick).collect();
        let sample = observations.select(&drawn.iter().map(|&row| row..row + 1).collect::<Vec<_>>())?.into();
        let extents = match observations.values() {
            Values::Points(points) => {
                points.columns.iter().map(|column| extent(column.iter().copied())).collect()
            }
            Values::Counts { counts, .. } => vec![[0.0, extent(counts.iter().copied())[1]]],
            Values::Symbols { .. } => Vec::new(),
        };
        Ok(Self {
            drawn,
            sample,
            extents,
            whole: Later::default(),
            sampled: Later::default(),
            line: Later::default(),
            stationary: Later::default(),
        })
    }
}

/// A rough time in nanoseconds for an E step over this many observations.
pub fn cost(model: &Model, length: usize) -> usize {
    let (gaussians, d) = model.shape(Part::Means);
    let moves = model.shape(Part::Transition).0.pow(2);
    let cells: usize = model.gaussians().iter().map(|set| set.covariances.len()).sum();
    length * (40 + 10 * model.size() + moves + gaussians * d + cells / 2) + cells * d
}

impl<'a> Moment<'a> {
    pub fn gallery(self) -> Option<&'a Gallery> {
        self.setup.gallery.as_deref()
    }

    /// The latest E step for all of the data. Until that is ready, the one before it stands in.
    pub fn decoded(self, at: &At) -> Option<Result<Arc<Decoded>>> {
        let (later, data) = (&self.gallery()?.whole, self.setup.task.data.clone());
        let pass = self.affordable()?.clone();
        let (key, cost) = (pass.id, 2 * cost(&pass.model, self.data().length()));
        let found =
            later.get(at, key, cost, move || Decoded::new(&pass.model, &data.observations).map(Arc::new));
        found.or_else(|| later.latest()).as_deref().cloned()
    }

    /// While a large fit races, decoding each iteration would take as long again, so ever fewer are decoded.
    fn affordable(self) -> Option<&'a Arc<Pass>> {
        if self.fitting.fit.is_none() && self.is_latest() && self.setup.is_large() && self.index > 0 {
            let stride = (self.index / 4 + 1).next_power_of_two();
            return Some(&self.fitting.reel.frames[self.index / stride * stride].pass);
        }
        self.expected()
    }

    /// The state of each drawn observation, and how probable that is.
    pub fn drawn_states(self, at: &At) -> Option<Vec<(usize, f64)>> {
        let gallery = self.gallery()?;
        let decoded = if self.setup.is_chain() {
            self.decoded(at)?
        } else {
            let (pass, sample) = (self.expected()?.clone(), gallery.sample.clone());
            let (key, cost) = (pass.id, 2 * cost(&pass.model, sample.length()));
            let found =
                gallery.sampled.get(at, key, cost, move || Decoded::new(&pass.model, &sample).map(Arc::new));
            found.or_else(|| gallery.sampled.latest()).as_deref()?.clone()
        };
        let decoded = decoded.ok()?;
        let rows = gallery
            .drawn
            .iter()
            .enumerate()
            .map(|(index, &row)| if self.setup.is_chain() { row } else { index });
        Some(rows.map(|row| (decoded.state(row), decoded.row(row)[decoded.state(row)])).collect())
    }
}
