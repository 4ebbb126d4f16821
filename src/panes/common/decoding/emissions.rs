//! b(state, o): a parameter where the observations are symbols, and otherwise a grid with working of its own.

use super::{Inputs, model};
use crate::explain::{Explanation, Factor, Grid, Term, Value};
use crate::models::em::{Part, Values};
use crate::models::hmm::Emission;
use crate::models::mixture::Gaussians;
use crate::view::View;
use statrs::function::gamma::ln_gamma;

pub const EMISSIONS: &str = "densities";

impl Inputs {
    pub fn emission(&self, t: usize, state: usize) -> Factor {
        let observations = &self.data.observations;
        match observations.values() {
            _ if observations.is_missing(t) => Factor::number(1.0),
            Values::Symbols { ids, .. } => match self.symbol_columns[ids[t] as usize] {
                Some(column) => model::factor(&self.file, Part::Emission.at(state, column)),
                None => Factor::number(0.0),
            },
            _ => Factor::log(self.hmm().log_emission(observations, t, state)).at(EMISSIONS, state, t),
        }
    }

    /// Adds a remark if b is not one of the model's numbers at step `t`.
    pub fn remark_on_emission(&self, explanation: Explanation, t: usize) -> Explanation {
        match self.data.observations.values() {
            _ if self.data.observations.is_missing(t) => {
                explanation.remark("This observation is missing, so b is 1.")
            }
            Values::Symbols { ids, .. } if self.symbol_columns[ids[t] as usize].is_none() => {
                explanation.remark(format!("The model has no symbol {}, so b is 0.", self.data.seen(t)))
            }
            _ => explanation,
        }
    }

    /// The view of b, where it is computed.
    pub fn emissions_view(&self) -> Option<View> {
        let computed = !matches!(self.hmm().emission, Emission::Categorical { .. });
        computed.then_some(View::new("emissions", &[&[EMISSIONS]]))
    }

    pub(super) fn emissions(&self, reach: usize) -> Grid<'_> {
        let cell = |state, t| Value::log(self.hmm().log_emission(&self.data.observations, t, state)).into();
        Grid::new("b: how well each state fits what was seen", self.state_axis(), self.time_axis(reach), cell)
            .explained(|state, t| self.explain_emission(state, t))
    }

    fn explain_emission(&self, state: usize, t: usize) -> Explanation {
        let name = format!("b({},{})", self.state(state), self.data.seen(t));
        if self.data.observations.is_missing(t) {
            return Explanation::given(format!("{name} = 1, since this observation is missing."));
        }
        let point = self.data.observations.points().map(|points| points.row(t)).unwrap_or_default();
        match (&self.hmm().emission, self.data.observations.values()) {
            (Emission::Poisson { rates }, Values::Counts { ids, counts }) => {
                let (rate, count) = (rates[state], counts[ids[t] as usize]);
                let power = if count == 0.0 { 0.0 } else { count * rate.ln() };
                let factors = [-rate, power].map(|log| Factor::log(log).at(Part::Rates.name(), state, 0));
                Explanation::product(format!("{name} = exp(−λ) · λ^{count} ÷ {count}!"), factors)
                    .over(Factor::log(ln_gamma(count + 1.0)))
            }
            (Emission::Gaussian(gaussians), _) => {
                let formula = format!("{name} = peak density · exp(−½·z²), z deviations from the mean");
                Explanation::product(formula, density(gaussians, state, state, &point))
            }
            (Emission::Mixture(mixtures), _) => {
                let mixture = &mixtures[state];
                let term = |component: usize| {
                    let weight = model::factor(&self.file, Part::Weights.at(state, component));
                    let [peak, fall] =
                        density(&mixture.components, component, state * mixture.size() + component, &point);
                    Term::new(format!("component {}", component + 1), [weight, peak, fall])
                };
                Explanation::sum(
                    format!("{name} = Σ weight · peak density · exp(−½·z²)"),
                    (0..mixture.size()).map(term),
                )
            }
            _ => Explanation::given(name),
        }
    }
}

/// A Gaussian's density at its mean, and how much lower it is at `point`. `row` is its row among the model's means.
fn density(gaussians: &Gaussians, component: usize, row: usize, point: &[f64]) -> [Factor; 2] {
    let at_mean: Vec<f64> = gaussians
        .mean(component)
        .iter()
        .zip(point)
        .map(|(&mean, x)| if x.is_nan() { *x } else { mean })
        .collect();
    let peak = gaussians.log_density(component, &at_mean);
    [
        Factor::log(peak).at(Part::Covariances.name(), row * gaussians.dimension, 0),
        Factor::log(gaussians.log_density(component, point) - peak).at(Part::Means.name(), row, 0),
    ]
}
