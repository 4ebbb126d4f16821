//! The E step: a model's expected counts on the data.

use super::{Entry, Model, Observations, Parameters, Part, Values};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::limits;
use crate::models::hmm::{Emission, Hmm, symbol_places};
use crate::models::kernels::sweep::width;
use crate::models::mixture::{Moments, Structure, Wanted};

/// All that the M step needs. Its size does not grow with the data.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub log_likelihood: f64,
    /// The expected number of observations in each state or component.
    pub occupancy: Vec<f64>,
    start: Vec<f64>,
    transition: Vec<f64>,
    /// K × V for symbols. For counts, K × the data's distinct `values`.
    emitted: Vec<f64>,
    values: Vec<f64>,
    pub(super) moments: Moments,
}

/// A re-estimated parameter, before locks, pseudo-counts and floors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub numerator: f64,
    pub denominator: f64,
}

impl Counts {
    pub(super) fn of(model: &Model, data: &Observations, cancel: &Cancel) -> Result<Self> {
        let about = |centres: Option<&[f64]>| {
            let wanted = Wanted { moments: true, centres, ..Wanted::default() };
            match model {
                Model::Hmm(hmm) => Self::of_hmm(hmm, data, wanted, cancel),
                Model::Gmm(gmm) => gmm.expect(data, wanted, cancel).map(|(log_likelihood, moments)| Self {
                    log_likelihood,
                    occupancy: moments.weights.clone(),
                    moments,
                    ..Self::default()
                }),
            }
        };
        let counts = about(None)?;
        counts.moments.better_centres().map_or(Ok(counts), |centres| about(Some(&centres)))
    }

    fn of_hmm(hmm: &Hmm, data: &Observations, wanted: Wanted, cancel: &Cancel) -> Result<Self> {
        let (k, width) = (hmm.size(), width(hmm.size()));
        let sums = hmm.smooth(data, wanted, &mut [], &|_| cancel.check())?;
        let (by_id, moments) = sums.emitted;
        let log_likelihood = sums.log_likelihoods.iter().sum();
        let mut counts = Self { log_likelihood, start: sums.first, moments, ..Self::default() };
        for (moves, &last) in sums.moves.chunks_exact(width).zip(&sums.last) {
            counts.occupancy.push(moves[..k].iter().sum::<f64>() + last);
            counts.transition.extend(&moves[..k]);
            counts.transition.extend(hmm.stop.is_some().then_some(last));
        }
        match (&hmm.emission, data.values()) {
            (Emission::Categorical { symbols, .. }, Values::Symbols { names, .. }) => {
                counts.emitted = vec![0.0; k * symbols.len()];
                for (place, row) in symbol_places(symbols, names).into_iter().zip(by_id.chunks_exact(width)) {
                    let Some(place) = place else { continue };
                    (0..k).for_each(|state| counts.emitted[state * symbols.len() + place] += row[state]);
                }
            }
            (_, Values::Counts { counts: values, .. }) => {
                counts.emitted = (0..k)
                    .flat_map(|state| by_id[state..].iter().step_by(width).take(values.len()))
                    .copied()
                    .collect();
                counts.values.clone_from(values);
            }
            _ => {}
        }
        Ok(counts)
    }

    /// The expected counts of one row of a part that holds distributions.
    pub(super) fn row(&self, model: &Model, part: Part, row: usize) -> &[f64] {
        let table = match part {
            Part::Start => &self.start,
            Part::Transition => &self.transition,
            Part::Weights => &self.moments.weights,
            _ => &self.emitted,
        };
        let columns = model.shape(part).1;
        &table[row * columns..][..columns]
    }

    /// Each distinct count in the data, and how often a Poisson state is expected to have emitted it.
    pub(super) fn poisson(&self, state: usize) -> impl Iterator<Item = (f64, f64)> {
        self.values.iter().copied().zip(self.emitted[state * self.values.len()..].iter().copied())
    }

    /// How `entry` of the model that these counts came from is re-estimated.
    pub fn ratio(&self, model: &Model, entry: Entry) -> Ratio {
        let (Entry { part, row, column }, moments) = (entry, &self.moments);
        let (numerator, denominator) = match part {
            Part::Rates => self
                .poisson(row)
                .fold((0.0, 0.0), |(sum, total), (count, times)| (sum + count * times, total + times)),
            Part::Means => (moments.mean(row, column) * moments.weights[row], moments.weights[row]),
            Part::Covariances => {
                let (d, set) = (moments.dimension, model.gaussians()[0]);
                let (component, i) = (row / d, row % d);
                let scatter = |component: usize, i: usize, j: usize| {
                    let mean = |column| moments.mean(component, column);
                    (moments.scatter(component, mean, i, j), moments.weights[component])
                };
                let sum = |a: (f64, f64), b: (f64, f64)| (a.0 + b.0, a.1 + b.1);
                let first = component - component % set.size();
                match set.structure {
                    Structure::Tied => {
                        (first..first + set.size()).map(|each| scatter(each, i, column)).fold((0.0, 0.0), sum)
                    }
                    Structure::Spherical if i == column => {
                        (0..d).map(|i| scatter(component, i, i)).fold((0.0, 0.0), sum)
                    }
                    _ => scatter(component, i, column),
                }
            }
            _ if model.get(entry) == 0.0 => (0.0, self.row(model, part, row).iter().sum()),
            _ => (self.row(model, part, row)[column], self.row(model, part, row).iter().sum()),
        };
        Ratio { numerator, denominator }
    }
}

impl Model {
    /// T × K: an HMM's γ, or a mixture's responsibilities.
    pub fn posteriors(&self, data: &Observations, cancel: &Cancel) -> Result<Vec<f64>> {
        match self {
            Self::Hmm(hmm) => Ok(hmm.posteriors(data, false, &|_| cancel.check())?.posterior),
            Self::Gmm(gmm) => {
                limits::room_for(data.length(), gmm.size(), "the responsibilities")?;
                let mut posterior = vec![0.0; data.length() * gmm.size()];
                gmm.expect(data, Wanted { posterior: &mut posterior, ..Wanted::default() }, cancel)?;
                Ok(posterior)
            }
        }
    }

    /// An HMM's best paths, or each row's most responsible component.
    pub fn labels(&self, data: &Observations, cancel: &Cancel) -> Result<Vec<u16>> {
        match self {
            Self::Hmm(hmm) => Ok(hmm.best_paths(data, &|_| cancel.check())?.states),
            Self::Gmm(gmm) => {
                let mut labels = vec![0; data.length()];
                gmm.expect(data, Wanted { labels: &mut labels, ..Wanted::default() }, cancel)?;
                Ok(labels)
            }
        }
    }
}
