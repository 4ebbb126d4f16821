//! The terms behind an E step on small data, rebuilt in logarithms when a number is asked to explain itself.

use super::states::POSTERIOR;
use crate::explain::{Factor, log_sum_exp};
use crate::models::em::{Counts, Entry, Model, Observations, Parameters, Part, Values};
use crate::models::hmm::{Emission, Trellis};
use crate::models::mixture::{Gmm, Structure};
use crate::panes::fitting::solve::structure_of;

/// More multiplications than this would hold up a frame.
const AFFORDABLE: usize = 40_000;

/// Each observation with the factors of its term.
type Terms = Vec<(usize, Vec<Factor>)>;

pub struct Working<'a> {
    model: &'a Model,
    data: &'a Observations,
    /// An HMM's α and β.
    pub tables: Option<Trellis>,
}

/// ln(w·N(x | μ, Σ)) for each component.
pub fn log_joints(gmm: &Gmm, point: &[f64]) -> Vec<f64> {
    (0..gmm.size())
        .map(|component| gmm.weights[component].ln() + gmm.components.log_density(component, point))
        .collect()
}

impl<'a> Working<'a> {
    /// `None` where the data is too large.
    pub fn new(model: &'a Model, data: &'a Observations) -> Option<Self> {
        let (gaussians, d) = model.shape(Part::Means);
        let each = model.size().pow(2) + gaussians * (4 + d * d * d / 6);
        (data.length().saturating_mul(each) <= AFFORDABLE).then_some(())?;
        let tables = match model {
            Model::Hmm(hmm) => Some(hmm.forward_backward(data, &|_| Ok(())).ok()?),
            Model::Gmm(_) => None,
        };
        Some(Self { model, data, tables })
    }

    fn gamma(&self, t: usize, state: usize) -> Factor {
        let share = match (self.model, self.data.points(), &self.tables) {
            (Model::Gmm(gmm), Some(points), _) => {
                let joints = log_joints(gmm, &points.row(t));
                (joints[state] - log_sum_exp(joints.iter().copied())).exp()
            }
            (.., tables) => tables.as_ref().map_or(0.0, |tables| tables.posterior(t)[state]),
        };
        Factor::number(share).at(POSTERIOR, t, 1 + state)
    }

    /// The formula and terms of an entry's numerator, or else its denominator. `None` for a sum that is
    /// not over the observations alone: one that pools states or columns, or fills in missing cells.
    pub fn count(&self, counts: &Counts, entry: Entry, is_numerator: bool) -> Option<(&'static str, Terms)> {
        let (model, data, Entry { part, row, column }) = (self.model, self.data, entry);
        let d = model.shape(Part::Means).1;
        let state = if part == Part::Covariances { row / d } else { row };
        let seen = || (0..data.length()).filter(|&t| !data.is_missing(t));
        let gammas = |steps: &mut dyn Iterator<Item = usize>, state| {
            steps.map(|t| (t, vec![self.gamma(t, state)])).collect()
        };
        let weighted = |factors: &dyn Fn(usize) -> Vec<f64>| {
            let term = |t| {
                std::iter::once(self.gamma(t, state))
                    .chain(factors(t).into_iter().map(Factor::number))
                    .collect()
            };
            seen().map(|t| (t, term(t))).collect()
        };
        let moving = || data.sequences().flat_map(|sequence| sequence.start..sequence.end - 1);
        let has_gaps =
            data.points().is_some_and(|points| points.columns.iter().flatten().any(|value| value.is_nan()));
        let is_pooled = match structure_of(model) {
            Some(Structure::Tied | Structure::Spherical) => true,
            structure => structure == Some(Structure::Diagonal) && row % d != column,
        };
        Some(match (part, is_numerator, model, data.values()) {
            (Part::Start, true, ..) => {
                ("Σ γ at each start", gammas(&mut data.sequences().map(|sequence| sequence.start), column))
            }
            (Part::Transition, true, ..) if column == model.size() => {
                ("Σ γ at each end", gammas(&mut data.sequences().map(|sequence| sequence.end - 1), row))
            }
            (Part::Transition, true, Model::Hmm(hmm), _) => {
                let tables = self.tables.as_ref()?;
                let xi = |t| Factor::number(tables.xi(hmm, data, t)[row * hmm.size() + column]);
                ("Σ ξₜ", moving().map(|t| (t, vec![xi(t)])).collect())
            }
            (Part::Transition, _, Model::Hmm(hmm), _) if hmm.stop.is_some() => {
                ("Σ γₜ", gammas(&mut (0..data.length()), row))
            }
            (Part::Transition, ..) => ("Σ γₜ, ends aside", gammas(&mut moving(), row)),
            (Part::Start, ..) | (Part::Weights, false, ..) => return None,
            (_, _, Model::Hmm(hmm), _) if matches!(hmm.emission, Emission::Mixture(_)) => return None,
            _ if has_gaps || part == Part::Covariances && is_pooled => return None,
            (Part::Weights, ..) => ("Σ γ", gammas(&mut seen(), column)),
            (_, false, ..) => ("Σ γ", gammas(&mut seen(), state)),
            (Part::Emission, ..) => {
                let symbol = model.column_name(part, column);
                ("Σ γₜ where it is seen", gammas(&mut seen().filter(|&t| data.label(t) == symbol), row))
            }
            (.., Values::Counts { ids, counts }) => ("Σ γₜ·xₜ", weighted(&|t| vec![counts[ids[t] as usize]])),
            (Part::Means, .., Values::Points(points)) => {
                ("Σ γ·x", weighted(&|t| vec![points.columns[column][t]]))
            }
            (.., Values::Points(points)) => {
                let mean = |column| {
                    Some(counts.ratio(model, Part::Means.at(state, column)))
                        .map(|mean| mean.numerator / mean.denominator)
                };
                let centres = [(row % d, mean(row % d)?), (column, mean(column)?)];
                centres.iter().all(|(_, centre)| centre.is_finite()).then_some(())?;
                (
                    "Σ γ·(x−μ)·(y−μ), about the new means",
                    weighted(&|t| centres.map(|(column, centre)| points.columns[column][t] - centre).into()),
                )
            }
            (.., Values::Symbols { .. }) => return None,
        })
    }
}
