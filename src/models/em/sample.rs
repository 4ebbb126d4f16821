//! Drawing data from a model.

use super::{Model, Observations, Parameters, Part, Points, Values};
use crate::error::{Error, Result};
use crate::limits;
use crate::models::hmm::{Emission, Hmm};
use crate::models::mixture::column_name;
use rand::distr::weighted::WeightedIndex;
use rand::{RngExt, SeedableRng};
use rand_distr::{Poisson, StandardNormal};

pub(super) type Random = rand_xoshiro::Xoshiro256PlusPlus;

impl Model {
    /// `length` observations, and the state or component behind each. An HMM with stop probabilities starts a
    /// new sequence whenever it stops, and runs on to the end of the last, up to twice the length.
    pub fn sample(&self, length: usize, seed: u64) -> Result<(Observations, Vec<u16>)> {
        self.check()?;
        limits::OBSERVATIONS.check(length)?;
        limits::room_for(length, self.shape(Part::Means).1 + 2, "the sample")?;
        let random = &mut Random::seed_from_u64(seed);
        let (states, ends) = match self {
            Self::Gmm(_) => {
                (draw_from_rows(&self.choosers(Part::Weights)?, &vec![0; length], random), vec![length])
            }
            Self::Hmm(hmm) => self.walk(hmm, length, random)?,
        };
        let values = match self {
            Self::Hmm(Hmm { emission: Emission::Categorical { symbols, .. }, .. }) => {
                let rows = self.choosers(Part::Emission)?;
                let ids =
                    states.iter().map(|&state| random.sample(&rows[usize::from(state)]) as u32).collect();
                Values::Symbols { ids, names: symbols.clone() }
            }
            Self::Hmm(Hmm { emission: Emission::Poisson { rates }, .. }) => {
                // Only a rate of 0 has no distribution.
                let laws: Vec<_> = rates
                    .iter()
                    .map(|&rate| Poisson::new(rate.min(Poisson::<f64>::MAX_LAMBDA)).ok())
                    .collect();
                let draw = |&state: &u16| laws[usize::from(state)].map_or(0.0, |law| random.sample(law));
                Values::counts(&states.iter().map(draw).collect::<Vec<_>>())?
            }
            Self::Hmm(Hmm { emission: Emission::Mixture(mixtures), .. }) => {
                let within = draw_from_rows(&self.choosers(Part::Weights)?, &states, random);
                let components = states
                    .iter()
                    .zip(within)
                    .map(|(&state, within)| usize::from(state) * mixtures[0].size() + usize::from(within));
                self.draw_points(components, random)
            }
            _ => self.draw_points(states.iter().map(|&state| usize::from(state)), random),
        };
        Ok((Observations::new(values, ends)?, states))
    }

    fn choosers(&self, part: Part) -> Result<Vec<WeightedIndex<f64>>> {
        let chooser = |row| {
            WeightedIndex::new(self.row(part, row))
                .map_err(|error| Error::input(error.to_string(), "Check the model."))
        };
        (0..self.shape(part).0).map(chooser).collect()
    }

    fn walk(&self, hmm: &Hmm, length: usize, random: &mut Random) -> Result<(Vec<u16>, Vec<usize>)> {
        let (start, moves) = (self.choosers(Part::Start)?, self.choosers(Part::Transition)?);
        let most = if hmm.stop.is_some() { 2 * length } else { length };
        let (mut states, mut ends) = (Vec::with_capacity(length), Vec::new());
        while states.len() < length {
            let mut state = random.sample(&start[0]);
            while state < hmm.size() && states.len() < most {
                states.push(state as u16);
                state = random.sample(&moves[state]);
            }
            ends.push(states.len());
        }
        Ok((states, ends))
    }

    fn draw_points(&self, components: impl Iterator<Item = usize>, random: &mut Random) -> Values {
        let (sets, d) = (self.gaussians(), self.shape(Part::Means).1);
        let all = sets.iter().flat_map(|set| set.each());
        let gaussians: Vec<_> =
            all.map(|(mean, covariance)| (mean, covariance.root().expect("the model was checked"))).collect();
        let (mut columns, mut noise) = (vec![Vec::new(); d], vec![0.0; d]);
        for (mean, root) in components.map(|component| &gaussians[component]) {
            noise.fill_with(|| random.sample(StandardNormal));
            for (i, column) in columns.iter_mut().enumerate() {
                column.push(mean[i] + root.colour(&noise, i));
            }
        }
        Values::Points(Points {
            names: (0..d).map(|column| column_name(self.columns(), column)).collect(),
            columns,
        })
    }
}

fn draw_from_rows(choosers: &[WeightedIndex<f64>], rows: &[u16], random: &mut Random) -> Vec<u16> {
    rows.iter().map(|&row| random.sample(&choosers[usize::from(row)]) as u16).collect()
}
