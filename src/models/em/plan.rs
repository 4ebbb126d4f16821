//! What kind of model to look for, and how much looking it can afford.

use super::sample::Random;
use super::{Em, Model, Observations, Values, wrong_kind};
use crate::error::{Error, Result, counted};
use crate::limits;
use crate::models::kernels::sweep::width;
use crate::models::mixture::Structure;
use rand::{RngExt, SeedableRng};
use std::ops::Range;

/// A mixture, or an HMM by its emissions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Gmm,
    Categorical,
    Poisson,
    Gaussian,
    /// With so many Gaussians in each state.
    Mixture(usize),
}

impl Family {
    pub(super) fn gaussians_each(self) -> usize {
        if let Self::Mixture(each) = self { each } else { 1 }
    }

    pub(super) fn is_mixture(self) -> bool {
        matches!(self, Self::Gmm | Self::Mixture(_))
    }
}

/// A kind of start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Init {
    Random,
    Kmeans,
    Quantiles,
}

impl Init {
    pub const ALL: [Self; 3] = [Self::Random, Self::Kmeans, Self::Quantiles];

    pub fn name(self) -> &'static str {
        ["random", "kmeans", "quantiles"][self as usize]
    }
}

/// What [`Em::search`] looks for.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    pub family: Family,
    /// K.
    pub size: usize,
    pub structure: Structure,
    pub seed: u64,
    /// Exactly so many starts, in place of as many as the budget allows.
    pub restarts: Option<usize>,
    /// Only this kind of start, with plain EM from each. One, unless `restarts` says more.
    pub init: Option<Init>,
    /// A model of this family, size and structure, which gives the names and the locked values.
    pub template: Option<Model>,
}

impl Plan {
    /// The default search, with full covariances and seed 0.
    pub fn new(family: Family, size: usize) -> Self {
        Self { family, size, structure: Structure::Full, seed: 0, restarts: None, init: None, template: None }
    }
}

/// The search uses a subsample where an iteration on all the data would take much longer than this many nanoseconds.
const ITERATION: f64 = 8e5;
const WINDOWS: usize = 24;

/// An estimate, in nanoseconds on one core, of an iteration. No clock is read, so that results repeat.
pub(super) struct Cost {
    each_observation: f64,
    fixed: f64,
    /// The number of observations below which a subsample says too little.
    least_sample: usize,
    /// How many numbers a model holds.
    pub numbers: usize,
}

impl Cost {
    pub fn of(plan: &Plan, data: &Observations) -> Self {
        let (k, gaussians) = (plan.size, plan.size * plan.family.gaussians_each());
        let (mut each_observation, mut fixed, numbers, per_state) = match data.values() {
            Values::Symbols { names, .. } => (0.0, 20 * k * names.len(), k * names.len(), names.len()),
            Values::Counts { counts, .. } => (0.0, 40 * k * counts.len(), k * counts.len(), 2),
            Values::Points(points) => {
                let (d, correlated) = (points.dimension(), plan.structure.has_correlations());
                let (products, factoring) =
                    if correlated { (d * (d + 4), d * d * (20 + d / 2)) } else { (5 * d, 40 * d) };
                (
                    0.5 * d as f64 + (gaussians * (30 + products)) as f64 / 20.0,
                    gaussians * (400 + factoring),
                    gaussians * plan.structure.layout(d).cells(),
                    d + 1,
                )
            }
        };
        if plan.family != Family::Gmm {
            each_observation += 20.0 + (k * width(k)) as f64 / 4.0;
            fixed += 2000 + 20 * k * k;
        }
        Self {
            each_observation,
            fixed: fixed as f64 + 1500.0,
            least_sample: 20 * gaussians * (per_state + 5),
            numbers: numbers + k * k,
        }
    }

    pub fn iteration(&self, data: &Observations) -> f64 {
        self.fixed + self.each_observation * data.length() as f64
    }
}

impl Em<'_> {
    /// Refuses a plan that does not suit the data.
    pub(super) fn admit(&self, plan: &Plan) -> Result<()> {
        let (wanted, d) = match (plan.family, self.data.values()) {
            (Family::Categorical, Values::Symbols { names, .. }) => (plan.size, names.len()),
            (Family::Poisson, Values::Counts { .. }) => (plan.size, 1),
            (Family::Categorical, _) => return Err(wrong_kind("symbols", self.data)),
            (Family::Poisson, _) => return Err(wrong_kind("counts", self.data)),
            (family, Values::Points(points)) => (
                plan.size.saturating_mul(family.gaussians_each()),
                plan.structure.layout(points.dimension()).cells(),
            ),
            _ => return Err(wrong_kind("numbers", self.data)),
        };
        limits::STATES.check(wanted)?;
        limits::room_for(wanted, 16 * (d + wanted), "the models")?;
        if let Some(column) =
            self.survey.columns.iter().position(|column| !(1e-250..1e250).contains(&column.variance))
        {
            let cause =
                format!("the spread of column {} is too large or too small for double precision", column + 1);
            return Err(Error::input(cause, "Rescale it."));
        }
        let (most, noun) =
            (self.most_states(wanted), if plan.family.is_mixture() { "component" } else { "state" });
        let what = if self.data.points().is_some() { "distinct row" } else { "observation" };
        match (wanted, most) {
            (0, _) => Err(Error::usage(format!("there are no {noun}s to fit"), "Use at least 1.")),
            (_, 0) => Err(Error::input("every value is missing", "Give some observations.")),
            _ if most < wanted => {
                let cause =
                    format!("{} are more than the data's {}", counted(wanted, noun), counted(most, what));
                Err(Error::input(cause, format!("Use at most {most}.")))
            }
            _ => Ok(()),
        }
    }

    /// How many Gaussians or states the data could hold, counted no further than `most`.
    pub(super) fn most_states(&self, most: usize) -> usize {
        self.data.points().map_or(self.observed.min(most), |points| points.distinct_rows(most))
    }

    /// Rows, whole sequences or windows from all through the data, if it is large.
    pub(super) fn subsample(&self, plan: &Plan, cost: &Cost) -> Result<Option<Observations>> {
        let (data, random) = (self.data, &mut Random::seed_from_u64(plan.seed));
        let wanted = ((ITERATION / cost.each_observation) as usize).max(cost.least_sample);
        let thinning = self.observed as f64 / wanted as f64;
        if thinning < 1.5 {
            return Ok(None);
        }
        let mut spaced = |count: usize, length: usize| -> Vec<Range<usize>> {
            let stride = (length as f64 * thinning) as usize;
            let firsts =
                (0..count / stride).map(|index| index * stride + random.random_range(0..=stride - length));
            firsts.map(|first| first..first + length).collect()
        };
        let stretches = match plan.family {
            Family::Gmm => spaced(data.length(), 1.max(wanted / 20_000)),
            _ if data.sequence_count() as f64 >= WINDOWS as f64 * thinning => {
                data.sequences().filter(|_| random.random::<f64>() * thinning < 1.0).collect()
            }
            // Locked starts and zeros need the sequences whole.
            _ if plan.template.is_some() => return Ok(None),
            _ => {
                let within = |window: Range<usize>| {
                    let sequences = (data.sequence_of(window.start)..=data.sequence_of(window.end - 1))
                        .map(|index| data.sequence(index));
                    sequences
                        .map(move |sequence| sequence.start.max(window.start)..sequence.end.min(window.end))
                };
                spaced(data.length(), wanted.div_ceil(WINDOWS)).into_iter().flat_map(within).collect()
            }
        };
        let sample = if stretches.is_empty() { None } else { Some(data.select(&stretches)?) };
        Ok(sample.filter(|sample| sample.observed() > wanted / 4))
    }
}
