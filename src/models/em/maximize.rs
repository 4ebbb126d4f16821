//! The M step: each parameter becomes a ratio of expected counts, within its locks and floors.

use super::{Counts, Em, Entry, Locks, Model, NEGLIGIBLE, Parameters, Part};
use crate::models::kernels::dense;
use crate::models::mixture::{Gaussians, Moments, Structure};

/// The least eigenvalue of a correlation matrix that double precision can work with.
const LEAST_EIGENVALUE: f64 = 1e-12;
/// Stands in for a floor of 0.
const LEAST_FLOOR: f64 = 1e-30;

impl Em<'_> {
    /// The parameters that make `counts` most likely. What nothing visits keeps those of `model`.
    pub fn maximize(&self, model: &Model, counts: &Counts) -> Model {
        let mut next = self.estimate(model, counts);
        self.raise_to_floor(&mut next, self.options.floor);
        next
    }

    /// The M step without floors.
    pub(super) fn estimate(&self, model: &Model, counts: &Counts) -> Model {
        let (mut next, locks) = (model.clone(), &self.options.locks);
        for &part in model.parts().iter().filter(|part| part.is_distribution()) {
            for row in 0..model.shape(part).0 {
                // Scaling leaves a trace of a count where the probability is 0.
                let counted = counts.row(model, part, row).iter().zip(model.row(part, row));
                let shares = counted
                    .map(|(&count, old)| if old > 0.0 { count } else { 0.0 } + self.options.pseudo_count);
                set_row(&mut next, part, row, &shares.collect::<Vec<_>>(), locks);
            }
        }
        for entry in model.entries(Part::Rates).filter(|&entry| !locks.holds(entry) && model.get(entry) > 0.0)
        {
            let ratio = counts.ratio(model, entry);
            if ratio.denominator > NEGLIGIBLE {
                next.set(entry, ratio.numerator / ratio.denominator);
            }
        }
        for (index, set) in next.gaussians_mut().into_iter().enumerate() {
            let first = index * set.size();
            estimate_means(set, first, &counts.moments, locks);
            estimate_covariances(set, first, &counts.moments, locks);
        }
        next
    }

    /// Whether EM must leave an entry as it is, being locked itself or part of a locked covariance.
    pub(crate) fn holds(&self, model: &Model, entry: Entry) -> bool {
        let locks = &self.options.locks;
        if entry.part != Part::Covariances || locks.is_empty() {
            return locks.holds(entry);
        }
        let set = model.gaussians()[0];
        let (component, column) = (entry.row / set.dimension, entry.row % set.dimension);
        holds_variance(set, component - component % set.size(), component % set.size(), column, locks)
    }

    /// Raises variances, in every direction, to `floor` times the columns' own. Returns the Gaussians raised.
    pub(super) fn raise_to_floor(&self, model: &mut Model, floor: f64) -> Vec<usize> {
        let (mut raised, locks) = (Vec::new(), &self.options.locks);
        for (index, set) in model.gaussians_mut().into_iter().enumerate() {
            let (size, layout) = (set.size(), set.layout());
            let first = index * size;
            for component in 0..size {
                if set.structure == Structure::Tied && component > 0 {
                    set.covariances.copy_within(..layout.cells(), component * layout.cells());
                    continue;
                }
                let held = |column| holds_variance(set, first, component, column, locks);
                let mut floors: Vec<f64> = (self.survey.columns.iter().enumerate())
                    .map(
                        |(index, column)| {
                            if held(index) { 0.0 } else { column.least_variance(floor.max(LEAST_FLOOR)) }
                        },
                    )
                    .collect();
                let highest = floors.iter().copied().fold(0.0, f64::max);
                if set.structure == Structure::Spherical {
                    floors.fill(highest);
                }
                if highest > 0.0 && raise(set.covariance_mut(component), floors, layout.correlated) {
                    raised.push(first + component);
                }
            }
        }
        raised
    }
}

/// Gives a row's unlocked entries what the locked ones leave, in proportion to `shares`.
pub(super) fn set_row(model: &mut Model, part: Part, row: usize, shares: &[f64], locks: &Locks) {
    let (mut room, mut total) = (1.0, 0.0);
    for (column, share) in shares.iter().enumerate() {
        match locks.holds(part.at(row, column)) {
            true => room -= model.get(part.at(row, column)),
            false => total += share,
        }
    }
    for (column, share) in shares.iter().enumerate() {
        if total > NEGLIGIBLE && !locks.holds(part.at(row, column)) {
            model.set(part.at(row, column), share / total * f64::max(room, 0.0));
        }
    }
}

/// Whether locks hold one column's variance, in a set whose components are numbered from `first`.
pub(super) fn holds_variance(
    set: &Gaussians,
    first: usize,
    component: usize,
    column: usize,
    locks: &Locks,
) -> bool {
    let (d, top) = (set.dimension, (first + component) * set.dimension);
    match set.structure {
        Structure::Tied => locks.holds_any(Part::Covariances, first * d..(first + set.size()) * d),
        Structure::Diagonal => locks.holds(Part::Covariances.at(top + column, column)),
        Structure::Full | Structure::Spherical => locks.holds_any(Part::Covariances, top..top + d),
    }
}

fn estimate_means(set: &mut Gaussians, first: usize, moments: &Moments, locks: &Locks) {
    let d = set.dimension;
    for component in (0..set.size()).filter(|component| moments.is_visited(first + component)) {
        let mut mean: Vec<f64> = (0..d).map(|column| moments.mean(first + component, column)).collect();
        let held: Vec<usize> =
            (0..d).filter(|&column| locks.holds(Part::Means.at(first + component, column))).collect();
        let (old, covariance) = (set.mean(component), set.covariance(component));
        // A locked coordinate pulls on the others through their regression on it.
        if let Some(root) = covariance.root_within(&held).filter(|_| !held.is_empty()) {
            let mut pull: Vec<f64> = held.iter().map(|&column| old[column] - mean[column]).collect();
            root.whiten(&mut pull);
            for (column, mean) in mean.iter_mut().enumerate() {
                let mut shared: Vec<f64> = held.iter().map(|&other| covariance.get(column, other)).collect();
                root.whiten(&mut shared);
                *mean = if held.contains(&column) { old[column] } else { *mean + dense::dot(&shared, &pull) };
            }
        }
        set.means[component * d..][..d].copy_from_slice(&mean);
    }
}

fn estimate_covariances(set: &mut Gaussians, first: usize, moments: &Moments, locks: &Locks) {
    let (d, size, tied) = (set.dimension, set.size(), set.structure == Structure::Tied);
    let layout = set.layout();
    for component in 0..size {
        if tied && component > 0 {
            set.covariances.copy_within(..layout.cells(), component * layout.cells());
            continue;
        }
        let pooled = if tied { 0..size } else { component..component + 1 };
        let weight: f64 = pooled.clone().map(|each| moments.weights[first + each]).sum();
        if weight <= NEGLIGIBLE {
            continue;
        }
        let means = &set.means;
        let estimate = |i: usize, j: usize| {
            pooled
                .clone()
                .map(|each| moments.scatter(first + each, |column| means[each * d + column], i, j))
                .sum::<f64>()
                / weight
        };
        let shared = (set.structure == Structure::Spherical)
            .then(|| (0..d).map(|i| estimate(i, i)).sum::<f64>() / d as f64);
        for i in 0..d {
            if holds_variance(set, first, component, i, locks) {
                continue;
            }
            for j in if layout.correlated { 0..i + 1 } else { i..i + 1 } {
                let value = shared.unwrap_or_else(|| estimate(i, j));
                for cell in [layout.cell(i, j), layout.cell(j, i)].into_iter().flatten() {
                    set.covariances[component * layout.cells() + cell] = value;
                }
            }
        }
    }
}

/// Makes Σ − diag(`floors`) positive semi-definite by clipping eigenvalues, which is the constrained maximum.
fn raise(covariance: &mut [f64], mut floors: Vec<f64>, correlated: bool) -> bool {
    let d = floors.len();
    if !correlated {
        let low = covariance.iter_mut().zip(floors).filter(|(variance, floor)| **variance < *floor);
        return low.map(|(variance, floor)| *variance = floor).count() > 0;
    }
    let mut excess = covariance.to_vec();
    for (i, floor) in floors.iter_mut().enumerate() {
        *floor = floor.max(LEAST_EIGENVALUE * covariance[i * d + i]);
        excess[i * d + i] -= *floor;
    }
    if dense::cholesky(&excess, d).is_some() {
        return false;
    }
    let scales: Vec<f64> = floors.into_iter().map(f64::sqrt).collect();
    let scale = |cell: usize| scales[cell / d] * scales[cell % d];
    let relative: Vec<f64> = (0..d * d).map(|cell| covariance[cell] / scale(cell)).collect();
    for (value, vector) in dense::eigen(&relative, d).into_iter().take_while(|(value, _)| *value < 1.0) {
        (0..d * d).for_each(|cell| {
            covariance[cell] += (1.0 - value) * (vector[cell / d] * vector[cell % d]) * scale(cell)
        });
    }
    true
}
