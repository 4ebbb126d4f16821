//! Starting points of many kinds. All are made in standard units, so none depends on a column's own.

use super::groups::{Features, Groups, slices_by};
use super::kinds::Kind;
use super::sample::Random;
use super::survey::Column;
use super::{Em, Family, Init, MISSING, Model, Plan, Values};
use crate::error::Result;
use crate::models::hmm::{Emission, Hmm};
use crate::models::mixture::{Gaussians, Gmm, Structure};
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use std::ops::Range;

/// With more columns, sphering would cost more than the whole fit of a model without correlations.
const MOST_SPHERED: usize = 64;

pub(super) struct Starter<'a> {
    pub em: &'a Em<'a>,
    pub plan: &'a Plan,
    /// A sample of the observations that are not missing, in order.
    rows: Vec<usize>,
    /// The sample's standardised points, or the roots of its counts. For symbols, their places in the alphabet.
    pub features: Features,
    /// How common each symbol is.
    frequencies: Vec<f64>,
}

/// A number between `low` and `high` whose logarithm is uniform.
pub(super) fn log_uniform(low: f64, high: f64, random: &mut Random) -> f64 {
    low * (high.max(low) / low).powf(random.random())
}

fn normalized(mut shares: Vec<f64>) -> Vec<f64> {
    let sum: f64 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= sum);
    shares
}

impl Em<'_> {
    /// One start of the given kind, from the plan's seed.
    pub fn start(&self, plan: &Plan, init: Init) -> Result<Model> {
        self.admit(plan)?;
        Ok(Starter::new(self, plan).start(Kind::Asked(init), &mut Random::seed_from_u64(plan.seed)))
    }
}

impl<'a> Starter<'a> {
    pub fn new(em: &'a Em<'a>, plan: &'a Plan) -> Self {
        let (data, random) = (em.data, &mut Random::seed_from_u64(plan.seed));
        // A whole covariance matrix needs more points than it has columns.
        let each = 20
            + 2 * em.survey.columns.len().min(if plan.structure.has_correlations() {
                usize::MAX
            } else {
                MOST_SPHERED
            });
        let wanted = (plan.size * plan.family.gaussians_each() * each).max(1000);
        let share = wanted as f64 / em.observed as f64;
        let rows: Vec<usize> = (0..data.length())
            .filter(|&row| random.random::<f64>() < share && !data.is_missing(row))
            .collect();
        let column = |number: &dyn Fn(usize) -> f64| Features {
            width: 1,
            numbers: rows.iter().map(|&row| number(row)).collect(),
        };
        let mut frequencies = Vec::new();
        let features = match data.values() {
            Values::Points(points) => Features::standardized(&points.columns, &em.survey.columns, &rows),
            Values::Counts { ids, counts } => column(&|row| counts[ids[row] as usize].sqrt()),
            Values::Symbols { ids, names } => {
                frequencies = vec![0.01; names.len()];
                ids.iter().filter(|&&id| id != MISSING).for_each(|&id| frequencies[id as usize] += 1.0);
                column(&|row| f64::from(ids[row]))
            }
        };
        Self { em, plan, rows, features, frequencies: normalized(frequencies) }
    }

    pub fn start(&self, kind: Kind, random: &mut Random) -> Model {
        let (k, data) = (self.plan.size, self.em.data);
        let reach = match (kind, self.plan.family) {
            (Kind::Windows, _) | (Kind::Asked(Init::Kmeans), Family::Categorical) => {
                log_uniform(4.0, (data.length() / data.sequence_count() / (2 * k)).min(2000) as f64, random)
                    as usize
            }
            _ => 1,
        };
        let groups = self.groups(kind, reach, random);
        let emission = match data.values() {
            Values::Symbols { ids, names } => {
                let row = |group: &Vec<usize>| self.symbol_shares(ids, group, kind, reach, random);
                Emission::Categorical {
                    symbols: names.clone(),
                    probabilities: groups.iter().flat_map(row).collect(),
                }
            }
            Values::Counts { .. } => {
                let mean = |group: &Vec<usize>| {
                    group.iter().map(|&member| self.features.of(member)[0].powi(2)).sum::<f64>()
                        / group.len() as f64
                };
                Emission::Poisson {
                    rates: groups
                        .iter()
                        .map(|group| mean(group) + 0.05 + 0.1 * random.random::<f64>())
                        .collect(),
                }
            }
            Values::Points(points) => {
                let gmm = self.mixture(&groups, kind == Kind::Asked(Init::Random));
                match self.plan.family {
                    Family::Gmm => {
                        return self.with_locks(Model::Gmm(Gmm { columns: points.names.clone(), ..gmm }));
                    }
                    // Clusters dealt out at random, since a state's Gaussians need not lie together.
                    Family::Mixture(each) if matches!(kind, Kind::Nearest | Kind::Narrow | Kind::Sphered) => {
                        let clusters =
                            self.features.k_means(&self.features.spread_out(k * each, 1, random), 4);
                        Emission::Mixture(clusters.chunks(each).map(|own| self.mixture(own, false)).collect())
                    }
                    Family::Mixture(each) => Emission::Mixture(
                        groups.iter().map(|group| self.split(group, each, random)).collect(),
                    ),
                    _ => Emission::Gaussian(gmm.components),
                }
            }
        };
        let mut hmm = Hmm::new(vec![1.0 / k as f64; k], self.transitions(kind, reach, random), emission);
        hmm.columns = data.points().map(|points| points.names.clone()).unwrap_or_default();
        self.with_locks(Model::Hmm(hmm))
    }

    fn groups(&self, kind: Kind, reach: usize, random: &mut Random) -> Groups {
        let (k, features, count) = (self.plan.size, &self.features, self.rows.len());
        let k_means = |features: &Features, random: &mut Random| {
            features.k_means(&features.spread_out(k, 3, random), 10)
        };
        let anywhere =
            |random: &mut Random| -> Vec<usize> { (0..k).map(|_| random.random_range(0..count)).collect() };
        match kind {
            Kind::Asked(Init::Kmeans) if reach > 1 => k_means(&self.local_frequencies(reach), random),
            Kind::Asked(Init::Kmeans) => k_means(features, random),
            Kind::Asked(Init::Quantiles) => features.slices(&features.principal_axis(), &vec![1.0; k]),
            Kind::Asked(Init::Random) => {
                features.spread_out(k, 1, random).into_iter().map(|seed| vec![seed]).collect()
            }
            Kind::Sphered if self.plan.structure.has_correlations() || features.width <= MOST_SPHERED => {
                k_means(&features.sphered(), random)
            }
            Kind::Sphered => k_means(features, random),
            Kind::Nearest => features.k_means(&anywhere(random), 0),
            Kind::Slices => {
                let axis: Vec<f64> = (0..features.width).map(|_| random.sample(StandardNormal)).collect();
                features
                    .slices(&axis, &(0..k).map(|_| 0.1 + random.sample::<f64, _>(Exp1)).collect::<Vec<_>>())
            }
            Kind::Narrow => {
                anywhere(random).into_iter().map(|seed| self.neighbourhood(seed, random)).collect()
            }
            Kind::Windows => {
                let members = (reach * count / self.em.data.length()).max(features.width + 2).min(count);
                anywhere(random)
                    .into_iter()
                    .map(|seed| (seed.min(count - members)..).take(members).collect())
                    .collect()
            }
            Kind::Stages => {
                let progress = |&row: &usize| {
                    let sequence = self.em.data.sequence(self.em.data.sequence_of(row));
                    (row - sequence.start) as f64 / sequence.len() as f64
                };
                slices_by(&self.rows.iter().map(progress).collect::<Vec<_>>(), &vec![1.0; k])
            }
        }
    }

    /// The members around one, from a handful up to a state's fair share.
    pub fn neighbourhood(&self, seed: usize, random: &mut Random) -> Vec<usize> {
        let count =
            log_uniform(self.features.width as f64 + 3.0, (self.rows.len() / self.plan.size) as f64, random);
        self.features.around(seed, count as usize)
    }

    fn window(&self, member: usize, reach: usize) -> Range<usize> {
        self.rows[member]..(self.rows[member] + reach).min(self.em.data.length())
    }

    /// How often each symbol occurs just after each member. A large alphabet is folded onto 16 numbers.
    fn local_frequencies(&self, reach: usize) -> Features {
        let Values::Symbols { ids, names } = self.em.data.values() else { return self.features.clone() };
        let width = names.len().min(16);
        let mut numbers = vec![0.0; self.rows.len() * width];
        for (member, shares) in numbers.chunks_mut(width).enumerate() {
            let window = &ids[self.window(member, reach)];
            window
                .iter()
                .filter(|&&id| id != MISSING)
                .for_each(|&id| shares[id as usize % width] += 1.0 / window.len() as f64);
        }
        Features { width, numbers }
    }

    fn symbol_shares(
        &self,
        ids: &[u32],
        group: &[usize],
        kind: Kind,
        reach: usize,
        random: &mut Random,
    ) -> Vec<f64> {
        if kind == Kind::Asked(Init::Random) {
            let boldness = log_uniform(0.5, 3.0, random);
            return normalized(
                self.frequencies
                    .iter()
                    .map(|share| share * (0.01 + random.sample::<f64, _>(Exp1)).powf(boldness))
                    .collect(),
            );
        }
        let mut counts = vec![0.0; self.frequencies.len()];
        let seen =
            group.iter().flat_map(|&member| &ids[self.window(member, reach)]).filter(|&&id| id != MISSING);
        seen.for_each(|&id| counts[id as usize] += 1.0);
        let smoothed = normalized(counts).into_iter().zip(&self.frequencies);
        normalized(
            smoothed.map(|(share, overall)| share + overall * random.random_range(0.1..0.12)).collect(),
        )
    }

    /// A Gaussian for each group. `broad` ones all have the covariance of the whole sample.
    pub fn mixture(&self, groups: &[Vec<usize>], broad: bool) -> Gmm {
        let (features, structure, d) = (&self.features, self.plan.structure, self.features.width);
        let layout = structure.layout(d);
        let scatter = |group: &Vec<usize>| features.scatter(group, layout.correlated);
        let everyone = [(0..features.count()).collect()];
        let sources = if broad { &everyone } else { groups };
        let (scatters, members): (Vec<_>, usize) =
            (sources.iter().map(scatter).collect(), sources.iter().map(Vec::len).sum());
        let mut pooled: Vec<f64> = (0..layout.cells())
            .map(|cell| scatters.iter().map(|each| each[cell]).sum::<f64>() / members as f64)
            .collect();
        pooled
            .iter_mut()
            .step_by(layout.stride())
            .for_each(|variance| *variance += if *variance > 1e-20 { 0.01 * *variance } else { 0.01 });
        let columns: &[Column] = &self.em.survey.columns;
        let mut components =
            Gaussians { structure, dimension: d, means: Vec::new(), covariances: Vec::new() };
        for (index, group) in groups.iter().enumerate() {
            let mean = features.mean(group).into_iter().zip(columns);
            components.means.extend(mean.map(|(mean, column)| column.mean + mean * column.variance.sqrt()));
            // One more member, with the pooled covariance, keeps a small group from being singular.
            let standard = |cell: usize| match broad || structure == Structure::Tied {
                true => pooled[cell],
                false => (scatters[index][cell] + pooled[cell]) / (group.len() + 1) as f64,
            };
            let own = |cell: usize| {
                let (i, j) = layout.place(cell);
                standard(cell) * (columns[i].variance.sqrt() * columns[j].variance.sqrt())
            };
            let shared = (structure == Structure::Spherical).then(|| (0..d).map(own).sum::<f64>() / d as f64);
            components
                .covariances
                .extend((0..layout.cells()).map(|cell| shared.unwrap_or_else(|| own(cell))));
        }
        Gmm {
            weights: normalized(groups.iter().map(|group| group.len() as f64).collect()),
            components,
            columns: Vec::new(),
        }
    }

    /// A mixture of `each` Gaussians over one state's group, or over the neighbourhood of a small one.
    fn split(&self, group: &[usize], each: usize, random: &mut Random) -> Gmm {
        let wider = self.features.around(group[0], self.rows.len() / self.plan.size);
        let group = if group.len() < 4 * each { &wider } else { group };
        let features = self.features.subset(group);
        let parts = features.k_means(&features.spread_out(each, 1, random), 2);
        let parts: Groups =
            parts.into_iter().map(|part| part.into_iter().map(|member| group[member]).collect()).collect();
        self.mixture(&parts, false)
    }

    fn transitions(&self, kind: Kind, reach: usize, random: &mut Random) -> Vec<f64> {
        let k = self.plan.size;
        let stay = match kind {
            _ if reach > 1 => reach as f64,
            Kind::Asked(Init::Quantiles) | Kind::Stages => 10.0,
            Kind::Asked(Init::Random) => 0.0,
            _ => log_uniform(0.05, 20.0, random) * f64::from(random.random::<bool>()),
        };
        let row = |from: usize| {
            let uneven = kind == Kind::Asked(Init::Random);
            let moves = normalized(
                (0..k).map(|_| if uneven { 0.02 + random.sample::<f64, _>(Exp1) } else { 1.0 }).collect(),
            );
            normalized(
                moves
                    .into_iter()
                    .enumerate()
                    .map(|(to, share)| share + if to == from { stay } else { 0.0 })
                    .collect(),
            )
        };
        (0..k).flat_map(row).collect()
    }
}
