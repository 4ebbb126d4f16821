//! Starting points of many kinds. All are made in standard units, so none depends on a column's own.

use super::groups::{Features, Groups, slices_by};
use super::maximize::set_row;
use super::sample::Random;
use super::survey::Column;
use super::{Em, Family, Init, MISSING, Model, Parameters, Part, Plan, Values, wrong_kind};
use crate::error::{Error, Result, counted};
use crate::limits;
use crate::models::hmm::{Emission, Hmm, symbol_places};
use crate::models::mixture::{Gaussians, Gmm, Structure};
use rand::{RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Asked(Init),
    /// K-means with the correlations taken out.
    Sphered,
    /// The points nearest to random ones.
    Nearest,
    /// Uneven slices across a random direction.
    Slices,
    /// Small neighbourhoods of random points.
    Narrow,
    /// Random stretches of time.
    Windows,
    /// Each sequence cut into equal parts, as suits a left-to-right model.
    Stages,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Asked(init) => init.name(),
            Self::Sphered => "sphered",
            Self::Nearest => "nearest",
            Self::Slices => "slices",
            Self::Narrow => "narrow",
            Self::Windows => "windows",
            Self::Stages => "stages",
        }
    }

    /// The kind of a search's start number `index`.
    pub fn in_turn(family: Family, index: usize) -> Self {
        use Kind::{Narrow, Nearest, Slices, Sphered, Stages, Windows};
        let [random, kmeans, quantiles] = Init::ALL.map(Kind::Asked);
        let (once, cycle): (&[Self], &[Self]) = match family {
            Family::Gmm => {
                (&[kmeans, quantiles], &[Sphered, Narrow, Nearest, kmeans, random, Narrow, Slices])
            }
            Family::Categorical => (&[kmeans, random, Stages, quantiles], &[Windows, random, kmeans, random]),
            _ => (&[kmeans, quantiles, Stages], &[Windows, Nearest, Narrow, Sphered, Slices, random, kmeans]),
        };
        once.get(index).copied().unwrap_or_else(|| cycle[(index - once.len()) % cycle.len()])
    }
}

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

    /// Refuses a plan that does not suit the data.
    pub(super) fn admit(&self, plan: &Plan) -> Result<()> {
        let (wanted, d) = match (plan.family, self.data.values()) {
            (Family::Categorical, Values::Symbols { names, .. }) => (plan.size, names.len()),
            (Family::Poisson, Values::Counts { .. }) => (plan.size, 1),
            (Family::Categorical, _) => return Err(wrong_kind("symbols", self.data)),
            (Family::Poisson, _) => return Err(wrong_kind("counts", self.data)),
            (family, Values::Points(points)) => {
                (plan.size.saturating_mul(family.gaussians_each()), points.dimension().pow(2))
            }
            _ => return Err(wrong_kind("numbers", self.data)),
        };
        limits::STATES.check(wanted)?;
        limits::room_for(wanted, 32 * (d + wanted), "the models")?;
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
}

impl<'a> Starter<'a> {
    pub fn new(em: &'a Em<'a>, plan: &'a Plan) -> Self {
        let (data, random) = (em.data, &mut Random::seed_from_u64(plan.seed));
        let wanted =
            (plan.size * plan.family.gaussians_each() * (20 + 2 * em.survey.columns.len())).max(1000);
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
            Kind::Sphered => k_means(&features.sphered(), random),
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
        let scatter = |group: &Vec<usize>| features.scatter(group, structure.has_correlations());
        let everyone = [(0..features.count()).collect()];
        let sources = if broad { &everyone } else { groups };
        let (scatters, members): (Vec<_>, usize) =
            (sources.iter().map(scatter).collect(), sources.iter().map(Vec::len).sum());
        let mut pooled: Vec<f64> = (0..d * d)
            .map(|cell| scatters.iter().map(|each| each[cell]).sum::<f64>() / members as f64)
            .collect();
        pooled
            .iter_mut()
            .step_by(d + 1)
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
                standard(cell) * (columns[cell / d].variance.sqrt() * columns[cell % d].variance.sqrt())
            };
            let shared = (structure == Structure::Spherical)
                .then(|| (0..d).map(|i| own(i * (d + 1))).sum::<f64>() / d as f64);
            let entry = |cell: usize| {
                shared.map_or_else(|| own(cell), |variance| if cell / d == cell % d { variance } else { 0.0 })
            };
            components.covariances.extend((0..d * d).map(entry));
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
