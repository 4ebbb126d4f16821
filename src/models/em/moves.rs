//! Starts made from a fitted model by moving one state, which frees EM from an optimum where two states share
//! one cluster and two clusters share one state.

use super::maximize::set_row;
use super::sample::Random;
use super::starts::{Starter, log_uniform};
use super::{Family, Locks, Model, Parameters, Part, best};
use crate::models::hmm::{Emission, Hmm, symbol_places};
use crate::models::kernels::dense;
use crate::models::mixture::Structure;
use rand::RngExt;
use rand_distr::StandardNormal;

/// Mixes a little of the uniform into every unlocked distribution, since EM never leaves a probability of 0.
pub(super) fn soften(model: &mut Model, share: f64, locks: &Locks) {
    for &part in model.parts().iter().filter(|part| part.is_distribution()) {
        let (rows, columns) = model.shape(part);
        // One sequence pins the start to one state, which need not be the right one for long.
        let added = if part == Part::Start { 1.0 } else { share } / columns as f64;
        for row in 0..rows {
            let shares: Vec<f64> = model.row(part, row).into_iter().map(|old| old + added).collect();
            set_row(model, part, row, &shares, locks);
        }
    }
}

impl Starter<'_> {
    /// A start near `fitted`, and the name of the move.
    pub fn moved(&self, fitted: &Model, occupancy: &[f64], random: &mut Random) -> (&'static str, Model) {
        let (k, mut model) = (fitted.size(), fitted.clone());
        let each = self.plan.family.gaussians_each();
        let gives_way = match random.random_range(0..4) {
            0 => best(occupancy.iter().map(|count| -count * random.random_range(1.0..2.0))),
            1 => most_redundant(fitted, random),
            _ => random.random_range(0..k),
        };
        let mut softness = 1e-3;
        let other = (gives_way + random.random_range(1..k.max(2))) % k;
        let name = if k > 1 && each > 1 && random.random_range(0..3) == 0 {
            let [ours, theirs] = [gives_way, other].map(|state| state * each + random.random_range(0..each));
            swap(&mut model, ours, theirs);
            softness = 0.3;
            "swapped"
        } else if k > 1 && (self.plan.family == Family::Categorical || random.random()) {
            let fullest = best((0..k).map(|state| {
                if state == gives_way { -1.0 } else { occupancy[state] * random.random_range(1.0..1.5) }
            }));
            let host = if random.random() { fullest } else { other };
            model.rearrange(
                &(0..k).map(|state| if state == gives_way { host } else { state }).collect::<Vec<_>>(),
            );
            pull_apart(&mut model, [host, gives_way], each, random);
            softness = log_uniform(1e-3, 0.3, random);
            "split"
        } else {
            self.reseat(&mut model, gives_way * each + random.random_range(0..each), random);
            if matches!(model, Model::Hmm(_)) {
                softness = log_uniform(1e-2, 1.0, random);
            }
            "moved"
        };
        soften(&mut model, softness, &Locks::default());
        (name, self.with_locks(model))
    }

    /// Puts a Gaussian, or a rate, on the neighbourhood of a random observation.
    fn reseat(&self, model: &mut Model, component: usize, random: &mut Random) {
        let seed = random.random_range(0..self.features.count());
        if self.plan.family == Family::Categorical {
            return;
        } else if self.plan.family == Family::Poisson {
            return model.set(Part::Rates.at(component, 0), self.features.of(seed)[0].powi(2) + 0.1);
        }
        let group = self.neighbourhood(seed, random);
        let share = group.len() as f64 / self.features.count() as f64;
        let (seat, d) = (self.mixture(&[group], false).components, self.features.width);
        let size = model.gaussians()[0].size();
        let (set, within) = (model.gaussians_mut().swap_remove(component / size), component % size);
        set.means[within * d..][..d].copy_from_slice(&seat.means);
        if set.structure != Structure::Tied {
            set.covariance_mut(within).copy_from_slice(&seat.covariances);
        }
        if let Model::Gmm(gmm) = model {
            gmm.weights[component] = share;
        }
    }

    /// The plan's template, with all that is not locked taken from `drawn`.
    pub fn with_locks(&self, drawn: Model) -> Model {
        let Some(template) = &self.plan.template else { return drawn };
        let (mut model, locks) = (template.clone(), &self.em.options.locks);
        for &part in template.parts() {
            if !part.is_distribution() {
                template
                    .entries(part)
                    .filter(|&entry| !self.em.holds(template, entry))
                    .for_each(|entry| model.set(entry, drawn.get(entry)));
                continue;
            }
            let places = match (&drawn, template, part) {
                (
                    Model::Hmm(Hmm { emission: Emission::Categorical { symbols: ours, .. }, .. }),
                    Model::Hmm(Hmm { emission: Emission::Categorical { symbols: theirs, .. }, .. }),
                    Part::Emission,
                ) => symbol_places(ours, theirs),
                _ => (0..template.shape(part).1)
                    .map(|column| (column < drawn.shape(part).1).then_some(column))
                    .collect(),
            };
            for row in 0..template.shape(part).0 {
                let share =
                    |place: &Option<usize>| place.map_or(0.01, |column| drawn.get(part.at(row, column)));
                set_row(&mut model, part, row, &places.iter().map(share).collect::<Vec<_>>(), locks);
            }
        }
        model
    }
}

/// Exchanges two Gaussians between the states' mixtures. Tied covariances stay.
fn swap(model: &mut Model, a: usize, b: usize) {
    let old = model.clone();
    let (old, mut new) = (old.gaussians(), model.gaussians_mut());
    let (each, d) = (old[0].size(), old[0].dimension);
    for (to, from) in [(a, b), (b, a)] {
        let (target, source) = (&mut new[to / each], old[from / each]);
        target.means[to % each * d..][..d].copy_from_slice(source.mean(from % each));
        if source.structure != Structure::Tied {
            target.covariance_mut(to % each).copy_from_slice(source.covariance(from % each).numbers);
        }
    }
}

/// Makes two copies of a state differ.
fn pull_apart(model: &mut Model, pair: [usize; 2], each: usize, random: &mut Random) {
    for part in [Part::Emission, Part::Transition, Part::Rates] {
        let boldness = log_uniform(0.1, 1.5, random);
        for column in 0..model.shape(part).1 {
            let old = model.get(part.at(pair[0], column));
            let spread = if part == Part::Rates { (old + 1.0).sqrt().recip() } else { 1.0 };
            let factor = (boldness * spread * random.sample::<f64, _>(StandardNormal)).exp();
            model.set(part.at(pair[0], column), old * factor);
            model.set(part.at(pair[1], column), old / factor + if part == Part::Rates { 0.05 } else { 0.0 });
        }
    }
    let Some(&form) = model.gaussians().first() else { return };
    let (d, size, tied) = (form.dimension, form.size(), form.structure == Structure::Tied);
    // Side by side, or one inside the other.
    let nested = !tied && random.random_range(0..4) == 0;
    for within in 0..each {
        let components = pair.map(|state| state * each + within);
        let mut sets = model.gaussians_mut();
        let Some(root) = sets[components[0] / size].covariance(components[0] % size).root() else { continue };
        let noise: Vec<f64> = (0..d).map(|_| random.sample(StandardNormal)).collect();
        let reach = if nested { 0.2 } else { 0.8 } / dense::dot(&noise, &noise).sqrt();
        for (component, sign) in components.into_iter().zip([1.0, -1.0]) {
            let (set, at) = (&mut sets[component / size], component % size * d);
            (0..d).for_each(|i| set.means[at + i] += sign * reach * root.colour(&noise, i));
            let factor = if nested {
                2.5f64.powf(sign)
            } else if tied {
                1.0
            } else {
                0.7
            };
            set.covariance_mut(component % size).iter_mut().for_each(|entry| *entry *= factor);
        }
    }
}

/// One of the two states whose emissions are most alike.
fn most_redundant(model: &Model, random: &mut Random) -> usize {
    let (k, sets) = (model.size(), model.gaussians());
    let part = if model.shape(Part::Rates).0 > 0 { Part::Rates } else { Part::Emission };
    let gap = |a: usize, b: usize| -> f64 {
        match sets[..] {
            [set] if set.size() == k => {
                let variance = |state: usize, i: usize| set.covariance(state).get(i, i);
                (0..set.dimension)
                    .map(|i| (set.mean(a)[i] - set.mean(b)[i]).powi(2) / (variance(a, i) + variance(b, i)))
                    .sum()
            }
            _ => (0..model.shape(part).1)
                .map(|at| (model.get(part.at(a, at)).sqrt() - model.get(part.at(b, at)).sqrt()).powi(2))
                .sum(),
        }
    };
    best((0..k).map(|a| {
        -(0..k).filter(|&b| b != a).map(|b| gap(a, b)).fold(f64::MAX / 4.0, f64::min)
            * random.random_range(1.0..2.0)
    }))
}
