//! What to say of a finished fit: what has collapsed, how many parameters were free, and its notes.

use super::driver::Climb;
use super::maximize::holds_variance;
use super::{Counts, Em, Model, NEGLIGIBLE, Options, Parameters, Part};
use crate::error::{counted, listed};
use crate::models::kernels::dense;
use crate::models::mixture::{Covariance, Structure};
use statrs::function::factorial::ln_binomial;

/// One Gaussian of a fit, and the number of points that it holds.
#[derive(Clone, Copy)]
struct Component<'a> {
    mean: &'a [f64],
    covariance: Covariance<'a>,
    points: f64,
}

impl Component<'_> {
    /// Whether the other's mean lies within this one's bulk, with `margin` times the other's spread added to it.
    fn covers(&self, other: &Self, margin: f64) -> bool {
        let d = self.mean.len();
        let joint: Vec<f64> = self
            .covariance
            .numbers
            .iter()
            .zip(other.covariance.numbers)
            .map(|(a, b)| a + margin * b)
            .collect();
        let mut gap: Vec<f64> = self.mean.iter().zip(other.mean).map(|(a, b)| a - b).collect();
        self.covariance.layout.of(&joint).root().is_some_and(|root| {
            root.whiten(&mut gap);
            dense::dot(&gap, &gap) < (4.0 + (d as f64 - 1.0).sqrt()).powi(2)
        })
    }

    /// The ratio of this one's spread to the other's, in the direction in which it is least.
    fn narrowness(&self, other: &Self) -> f64 {
        let d = self.mean.len();
        let Some(root) = other.covariance.root() else { return 1.0 };
        let mut relative = self.covariance.numbers.to_vec();
        if !self.covariance.layout.correlated {
            let ratios = relative.iter().zip(other.covariance.numbers).map(|(own, other)| own / other);
            return ratios.fold(f64::MAX, f64::min).max(0.0).sqrt();
        }
        for _ in 0..2 {
            relative.chunks_mut(d).for_each(|row| root.whiten(row));
            relative = dense::transposed(&relative, d);
        }
        dense::eigen(&relative, d).first().map_or(0.0, |(least, _)| least.max(0.0).sqrt())
    }
}

impl Em<'_> {
    /// The states or components whose likelihood comes from shrinking onto a few values.
    pub(super) fn collapsed(&self, model: &Model, counts: &Counts) -> Vec<usize> {
        let Some(&form) = model.gaussians().first() else { return Vec::new() };
        let mut unfloored = self.estimate(model, counts);
        let singular = self.raise_to_floor(&mut unfloored, Options::FLOOR.min(self.options.floor));
        let sets = model.gaussians();
        let all = sets.iter().flat_map(|set| set.each());
        let components: Vec<Component> = all
            .zip(&counts.moments.weights)
            .map(|((mean, covariance), &points)| Component { mean, covariance, points })
            .collect();
        let has_collapsed = |&index: &usize| {
            let (first, within) = (index - index % form.size(), index % form.size());
            let held = |column| holds_variance(form, first, within, column, &self.options.locks);
            let tied = form.structure == Structure::Tied;
            let others =
                components.iter().enumerate().filter(|&(other, each)| other != index && each.points >= 1.0);
            let others = others.map(|(_, other)| other);
            counts.moments.is_visited(index)
                && !(0..form.dimension).all(held)
                && (singular.contains(&if tied { first } else { index })
                    || self.sits_on_rounded_values(&components[index], others.clone(), form.structure)
                    || (!tied && self.is_a_coincidence(&components[index], others)))
        };
        let each = components.len() / model.size();
        let mut states: Vec<usize> =
            (0..components.len()).filter(has_collapsed).map(|index| index / each).collect();
        states.dedup();
        states
    }

    /// Narrower than the step to which a column was rounded, a density overstates the probability of each value:
    /// by 1.4% at half a step, which only matters where components overlap, and by 18% at 0.35.
    fn sits_on_rounded_values<'a>(
        &self,
        it: &Component,
        others: impl Iterator<Item = &'a Component<'a>> + Clone,
        structure: Structure,
    ) -> bool {
        let cells = self.data.points().map_or(&[][..], |points| &points.columns);
        let narrow = |(index, column): (usize, &super::survey::Column)| {
            let spread = it.covariance.get(index, index).sqrt();
            spread < 0.7 * column.variance.sqrt()
                && column.rounding_near(&cells[index], it.mean[index]).is_some_and(|step| {
                    spread < 0.35 * step
                        || (spread < 0.6 * step && others.clone().any(|other| other.covers(it, 1.0)))
                })
        };
        let mut columns = self.survey.columns.iter().enumerate();
        if structure == Structure::Spherical { columns.all(narrow) } else { columns.any(narrow) }
    }

    /// Whether it is a handful of a larger component's points, no closer together than some are by chance.
    fn is_a_coincidence<'a>(
        &self,
        it: &Component,
        mut others: impl Iterator<Item = &'a Component<'a>>,
    ) -> bool {
        // So many points always lie on a plane, or on one value.
        let flat = if it.covariance.layout.correlated { it.mean.len() as f64 } else { 1.0 };
        it.points < 2.0 * flat + 6.0
            && others.any(|host| {
                host.points > it.points && host.covers(it, 1.0) && {
                    let narrowness = it.narrowness(host);
                    let ways =
                        ln_binomial((host.points + it.points).round() as u64, it.points.round() as u64);
                    narrowness < 0.1 && ways + (it.points - flat) * narrowness.ln() > -5.0
                }
            })
    }

    /// Locked entries do not count, nor do the zeros that EM cannot leave.
    pub(super) fn free_parameters(&self, start: &Model) -> usize {
        let Options { locks, pseudo_count, .. } = self.options;
        let mut count = 0;
        for &part in start.parts() {
            let moves = |entry| {
                part == Part::Means
                    || start.get(entry) > 0.0
                    || (part.is_distribution() && *pseudo_count > 0.0)
            };
            for row in (0..start.shape(part).0).filter(|_| part != Part::Covariances) {
                let entries = (0..start.shape(part).1).map(|column| part.at(row, column));
                let free = entries.filter(|&entry| !locks.holds(entry) && moves(entry)).count();
                count += free.saturating_sub(usize::from(part.is_distribution()));
            }
        }
        for (index, set) in start.gaussians().into_iter().enumerate() {
            for component in 0..if set.structure == Structure::Tied { 1 } else { set.size() } {
                let free = (0..set.dimension)
                    .filter(|&column| !holds_variance(set, index * set.size(), component, column, locks));
                count += match (set.structure, free.count()) {
                    (Structure::Diagonal, free) => free,
                    (Structure::Spherical, free) => free.min(1),
                    (_, free) => free * (free + 1) / 2,
                };
            }
        }
        count
    }

    pub(super) fn notes(&self, start: &Model, climb: &Climb, collapsed: &[usize]) -> Vec<String> {
        let (model, updates) = (&climb.model, climb.history.len() - 1);
        let noun = if matches!(model, Model::Hmm(_)) { "State" } else { "Component" };
        let named = |states: &[usize]| {
            let names = listed(states.iter().map(|&state| model.state_name(state)));
            format!("{noun}{} {names}", if states.len() == 1 { "" } else { "s" })
        };
        let mut notes = Vec::new();
        let twins = identical(start);
        if !twins.is_empty() {
            notes.push(match identical(model).is_empty() {
                false => format!("{} start out identical, and EM cannot separate them. Make them differ, or fit with no start.", named(&twins)),
                true => format!("{} start out with identical emissions, which EM cannot separate but for their transitions.", named(&twins)),
            });
        }
        for state in (0..model.size()).filter(|&state| climb.counts.occupancy[state] <= NEGLIGIBLE) {
            notes.push(format!("{} is never visited, so it keeps its parameters.", named(&[state])));
        }
        if !collapsed.is_empty() {
            let remedy = "Use a smaller K, or a tied covariance.";
            notes.push(format!(
                "{} collapsed onto a few distinct values, so the likelihood means nothing. {remedy}",
                named(collapsed)
            ));
        } else if updates > 0
            && !self.raise_to_floor(&mut self.estimate(model, &climb.counts), self.options.floor).is_empty()
        {
            notes.push("A variance is held at the floor.".to_owned());
        }
        if !climb.converged && updates > 0 && self.options.tolerance > 0.0 {
            notes.push(format!(
                "EM had not converged after {}. Allow more with --iterations.",
                counted(updates, "update")
            ));
        }
        notes
    }
}

/// The first group of states that emit alike.
fn identical(model: &Model) -> Vec<usize> {
    let k = model.size();
    let parts = model.parts().iter().filter(|&&part| !matches!(part, Part::Start | Part::Transition));
    let parts: Vec<Part> =
        parts.copied().filter(|&part| part != Part::Weights || matches!(model, Model::Hmm(_))).collect();
    let alike = |a: usize, b: usize| {
        parts.iter().all(|&part| {
            let (rows, columns) = (model.shape(part).0 / k, model.shape(part).1);
            (0..rows * columns).all(|cell| {
                let [x, y] =
                    [a, b].map(|state| model.get(part.at(state * rows + cell / columns, cell % columns)));
                (x - y).abs() <= 1e-12 * x.abs()
            })
        })
    };
    let groups = (0..k).map(|a| (a..k).filter(|&b| alike(a, b)).collect::<Vec<_>>());
    groups.into_iter().find(|group| group.len() > 1).unwrap_or_default()
}
