//! b(j, o_t) for a stretch of observations, as the padded rows that the recurrence reads.

use super::{Emission, Hmm};
use crate::error::{Error, Result, listed, quoted};
use crate::explain::log_sum_exp;
use crate::limits;
use crate::models::em::{Observations, Values, wrong_kind};
use crate::models::kernels::math::{Divisor, exponentiate};
use crate::models::kernels::sweep::{Domain, width};
use crate::models::kernels::{Aligned, TILE, Tile, aligned, rows};
use crate::models::mixture::{Block, Densities, Moments};
use foldhash::HashMap;
use statrs::function::factorial::ln_factorial;
use std::ops::Range;

pub(super) struct Emitter<'a> {
    domain: Domain,
    states: usize,
    source: Source<'a>,
}

enum Source<'a> {
    /// A row for each distinct symbol or count, and a last one for what is missing. Scaled rows are divided by
    /// their largest number, whose logarithm is in `offsets`.
    Table { ids: &'a [u32], rows: Aligned, offsets: Vec<f64> },
    /// `each` is the number of Gaussians in a state.
    Points { densities: Box<Densities<'a>>, each: usize },
}

/// The emissions of the stretch last loaded.
pub(super) struct Emitted {
    block: Block,
    /// For mixture emissions, each component's responsibility within its state.
    within: Vec<Tile>,
    tiles: Vec<Tile>,
    offsets: Vec<Tile>,
    rows: Aligned,
    /// 0, 1, 2 and so on.
    ids: Vec<u32>,
}

impl Default for Emitted {
    fn default() -> Self {
        let (block, within, tiles, offsets, ids) = Default::default();
        Self { block, within, tiles, offsets, rows: aligned(0.0, 0), ids }
    }
}

pub(crate) fn log_poisson(rate: f64, count: f64) -> f64 {
    if count == 0.0 { -rate } else { count * rate.ln() - rate - ln_factorial(count as u64) }
}

/// For each of the data's symbols, its place among the model's.
pub(crate) fn symbol_places(symbols: &[String], names: &[String]) -> Vec<Option<usize>> {
    if symbols == names {
        return (0..names.len()).map(Some).collect();
    }
    let places: HashMap<&String, usize> = symbols.iter().zip(0..).collect();
    names.iter().map(|name| places.get(name).copied()).collect()
}

impl<'a> Emitter<'a> {
    pub fn new(hmm: &Hmm, data: &'a Observations, domain: Domain) -> Result<Self> {
        let states = hmm.size();
        let source = match (&hmm.emission, data.values()) {
            (Emission::Categorical { symbols, probabilities }, Values::Symbols { ids, names }) => {
                let places = symbol_places(symbols, names);
                table(domain, states, ids, names.len(), |id, row| {
                    for (entry, emits) in row.iter_mut().zip(probabilities.chunks_exact(symbols.len())) {
                        *entry = domain.of(places[id].map_or(0.0, |place| emits[place]));
                    }
                    let largest = row.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
                    if domain == Domain::Scaled {
                        row.iter_mut().for_each(|entry| *entry /= largest);
                    }
                    largest.ln()
                })?
            }
            (Emission::Poisson { rates }, Values::Counts { ids, counts }) => {
                table(domain, states, ids, counts.len(), |id, row| {
                    row.iter_mut()
                        .zip(rates)
                        .for_each(|(entry, &rate)| *entry = log_poisson(rate, counts[id]));
                    let largest = row.iter().copied().fold(f64::MIN, f64::max);
                    if domain == Domain::Scaled {
                        row.iter_mut().for_each(|entry| *entry = (*entry - largest).exp());
                    }
                    largest
                })?
            }
            (Emission::Gaussian(gaussians), Values::Points(points)) => {
                let densities = Densities::new(&[gaussians], &vec![1.0; states], points)?;
                Source::Points { densities: Box::new(densities), each: 1 }
            }
            (Emission::Mixture(mixtures), Values::Points(points)) => {
                let sets: Vec<_> = mixtures.iter().map(|gmm| &gmm.components).collect();
                let weights: Vec<_> = mixtures.iter().flat_map(|gmm| &gmm.weights).copied().collect();
                let densities = Densities::new(&sets, &weights, points)?;
                Source::Points { densities: Box::new(densities), each: mixtures[0].size() }
            }
            (Emission::Categorical { .. }, _) => return Err(wrong_kind("symbols", data)),
            (Emission::Poisson { .. }, _) => return Err(wrong_kind("counts", data)),
            _ => return Err(wrong_kind("numbers", data)),
        };
        Ok(Self { domain, states, source })
    }

    /// Makes the observations in `range` ready for `rows`, `log_offset` and `accumulate`.
    pub fn load(&self, range: Range<usize>, emitted: &mut Emitted) {
        let Source::Points { densities, each } = &self.source else { return };
        let Emitted { block, within, tiles, offsets, rows, ids } = emitted;
        ids.extend(ids.len() as u32..range.len() as u32);
        rows.resize(rows.len().max(range.len().next_multiple_of(TILE) * width(self.states)), 0.0);
        if *each == 1 {
            densities.evaluate(range, block, tiles);
        } else {
            densities.evaluate(range, block, within);
            exponentiate(within, *each, Divisor::Sum, tiles);
        }
        if self.domain == Domain::Scaled {
            exponentiate(tiles, self.states, Divisor::Largest, offsets);
        }
        rows::from_tiles(width(self.states), tiles, self.states, self.domain.zero(), rows);
    }

    /// A table of rows, and for each observation that was loaded, its row.
    pub fn rows<'b>(&'b self, loaded: &Range<usize>, emitted: &'b Emitted) -> (&'b [f64], &'b [u32]) {
        match &self.source {
            Source::Table { ids, rows, .. } => (rows, &ids[loaded.clone()]),
            Source::Points { .. } => (&emitted.rows, &emitted.ids[..loaded.len()]),
        }
    }

    /// The logarithm of the factor that scaling took out of some of those rows.
    pub fn log_offset(&self, ids: &[u32], emitted: &Emitted) -> f64 {
        fn sum(ids: &[u32], offset: impl Fn(usize) -> f64) -> f64 {
            let ((fours, rest), mut sums) = (ids.as_chunks::<4>(), [0.0; 4]);
            for four in fours {
                sums = std::array::from_fn(|lane| sums[lane] + offset(four[lane] as usize));
            }
            sums.into_iter().chain(rest.iter().map(|&id| offset(id as usize))).sum()
        }
        match &self.source {
            _ if self.domain != Domain::Scaled => 0.0,
            Source::Table { offsets, .. } => sum(ids, |id| offsets.get(id).copied().unwrap_or(0.0)),
            Source::Points { .. } => sum(ids, |id| emitted.offsets[id / TILE].0[id % TILE]),
        }
    }

    /// Empty sums for `accumulate`: a padded row for each id, or moments.
    pub fn no_sums(&self, centres: Option<&[f64]>) -> (Aligned, Moments) {
        match &self.source {
            Source::Table { rows, .. } => (aligned(0.0, rows.len()), Moments::default()),
            Source::Points { densities, .. } => (aligned(0.0, 0), densities.no_moments(centres)),
        }
    }

    /// `posterior` has a padded row for each observation loaded, and any rows more that fill the last tile.
    pub fn accumulate(
        &self,
        loaded: Range<usize>,
        emitted: &mut Emitted,
        posterior: &[f64],
        sums: &mut (Aligned, Moments),
    ) {
        let Emitted { block, within, tiles, .. } = emitted;
        match &self.source {
            Source::Table { ids, .. } => {
                rows::add_by_id(width(self.states), posterior, &ids[loaded], &mut sums.0)
            }
            Source::Points { densities, each } => {
                rows::to_tiles(width(self.states), posterior, self.states, tiles);
                if *each == 1 {
                    return densities.accumulate(block, tiles, &mut sums.1);
                }
                for (components, state) in within.chunks_exact_mut(*each).zip(&*tiles) {
                    for tile in components {
                        tile.0 = std::array::from_fn(|lane| tile.0[lane] * state.0[lane]);
                    }
                }
                densities.accumulate(block, within, &mut sums.1);
            }
        }
    }
}

/// `fill` writes an id's row and returns its offset.
fn table<'a>(
    domain: Domain,
    states: usize,
    ids: &'a [u32],
    distinct: usize,
    fill: impl Fn(usize, &mut [f64]) -> f64,
) -> Result<Source<'a>> {
    let width = width(states);
    if distinct * width > 1 << 20 {
        limits::room_for(distinct, 4 * width, "the table of emissions")?;
    }
    let mut rows = aligned(domain.zero(), (distinct + 1) * width);
    rows[distinct * width..][..states].fill(domain.of(1.0));
    let offsets = (0..distinct).map(|id| fill(id, &mut rows[id * width..][..states])).collect();
    Ok(Source::Table { ids, rows, offsets })
}

impl Hmm {
    /// ln b(state, o_t), which is 0 for a missing observation and −∞ for data of another kind.
    pub fn log_emission(&self, data: &Observations, t: usize, state: usize) -> f64 {
        match (&self.emission, data.values()) {
            _ if data.is_missing(t) => 0.0,
            (Emission::Categorical { symbols, probabilities }, Values::Symbols { ids, names }) => {
                let place = symbols.iter().position(|symbol| *symbol == names[ids[t] as usize]);
                place.map_or(0.0, |place| probabilities[state * symbols.len() + place]).ln()
            }
            (Emission::Poisson { rates }, Values::Counts { ids, counts }) => {
                log_poisson(rates[state], counts[ids[t] as usize])
            }
            (Emission::Gaussian(gaussians), Values::Points(points)) => {
                gaussians.log_density(state, &points.row(t))
            }
            (Emission::Mixture(mixtures), Values::Points(points)) => {
                let (gmm, point) = (&mixtures[state], points.row(t));
                let term = |k: usize| gmm.weights[k].ln() + gmm.components.log_density(k, &point);
                log_sum_exp((0..gmm.size()).map(term))
            }
            _ => f64::NEG_INFINITY,
        }
    }

    /// The error for data whose probability becomes 0 at observation `t`, or, with `stopping`, by ending there.
    pub(super) fn impossible(&self, data: &Observations, t: usize, stopping: bool) -> Error {
        let sequence = data.sequence_of(t);
        let mut place = format!("position {}", t - data.sequence(sequence).start + 1);
        if data.sequence_count() > 1 {
            place += &format!(" of sequence {}", sequence + 1);
        }
        let label = data.label(t);
        let error = match &self.emission {
            _ if stopping => Error::input(
                format!("no state that can be reached at {place} may stop there"),
                "Give one of them a stop probability above 0.",
            ),
            Emission::Categorical { symbols, .. } if !data.is_missing(t) && !symbols.contains(&label) => {
                Error::input(
                    format!("the model has no symbol {}, which is at {place}", quoted(&label)),
                    format!("Use one of {}, or add it to the model.", listed(symbols)),
                )
            }
            _ => Error::input(
                format!("no state that can be reached at {place} emits {}", quoted(&label)),
                "Check the data, or raise a start, transition or emission probability that is 0.",
            ),
        };
        error.at_observation(t)
    }
}
