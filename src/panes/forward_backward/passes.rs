//! The α and β grids, and the totals that scale them.
//!
//! With cₜ = P(oₜ | what came before), scaled α is α ÷ (c₁…cₜ) and scaled β is β ÷ (P(O) ÷ (c₁…cₜ)), so that γ = α·β.

use super::solution::{ALPHA, BETA, LIKELIHOODS, Smoothed, TOTALS};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Value, subscript};

const SO_FAR: usize = 0;
const SCALE: usize = 1;

/// A probability, if it has been reached.
pub fn filled(is_filled: bool, log: impl FnOnce() -> f64) -> Cell {
    if is_filled { Value::log(log()) } else { Value::Pending }.into()
}

impl Smoothed {
    pub fn log_alpha(&self, state: usize, t: usize, scaled: bool) -> f64 {
        let log = self.log_alpha[t * self.inputs.size() + state];
        if scaled && log.is_finite() { log - self.log_totals[t] } else { log }
    }

    pub fn log_beta(&self, state: usize, t: usize, scaled: bool) -> f64 {
        let log = self.log_beta[t * self.inputs.size() + state];
        if scaled { log + self.log_totals[t] - self.log_likelihood_at(t) } else { log }
    }

    pub fn log_likelihood_at(&self, t: usize) -> f64 {
        self.log_likelihoods[self.inputs.data.observations.sequence_of(t)]
    }

    pub fn alpha_factor(&self, state: usize, t: usize, scaled: bool) -> Factor {
        Factor::log(self.log_alpha(state, t, scaled)).at(ALPHA, state, t)
    }

    pub fn beta_factor(&self, state: usize, t: usize, scaled: bool) -> Factor {
        Factor::log(self.log_beta(state, t, scaled)).at(BETA, state, t)
    }

    pub fn total_factor(&self, t: usize) -> Factor {
        Factor::log(self.log_totals[t]).at(TOTALS, SO_FAR, t)
    }

    pub fn likelihood_factor(&self, t: usize) -> Factor {
        Factor::log(self.log_likelihood_at(t)).at(
            LIKELIHOODS,
            self.inputs.data.observations.sequence_of(t),
            0,
        )
    }

    fn log_scale(&self, t: usize) -> f64 {
        self.log_totals[t] - if self.inputs.data.position(t) == 0 { 0.0 } else { self.log_totals[t - 1] }
    }

    fn scale_name(&self, t: usize) -> String {
        format!("c{}", subscript(self.inputs.data.position(t) + 1))
    }

    /// Divides by cₜ, where the grids are scaled.
    pub fn scale(&self, mut explanation: Explanation, t: usize, scaled: bool) -> Explanation {
        if !scaled || self.log_scale(t) == f64::NEG_INFINITY {
            return explanation;
        }
        explanation.formula += &format!(" ÷ {}", self.scale_name(t));
        explanation.over(Factor::log(self.log_scale(t)).at(TOTALS, SCALE, t))
    }

    /// The ways into a state at step `t`.
    fn arrivals(&self, state: usize, t: usize, scaled: bool) -> Vec<Term> {
        let (inputs, emission) = (&self.inputs, self.inputs.emission(t, state));
        if inputs.data.position(t) == 0 {
            return vec![Term::new("", [inputs.start(state), emission])];
        }
        let term = |from: usize| {
            let factors =
                [self.alpha_factor(from, t - 1, scaled), inputs.transition(from, state), emission.clone()];
            Term::new(format!("from {}", inputs.state(from)), factors)
        };
        (0..inputs.size()).map(term).collect()
    }

    pub fn alpha(&self, step: usize, scaled: bool) -> Grid<'_> {
        let inputs = &self.inputs;
        let cell = move |state, t| {
            filled(self.is_filled(ALPHA, state, t, step), || self.log_alpha(state, t, scaled))
        };
        let explain = move |state: usize, t: usize| {
            let name = inputs.state(state);
            let arrival = match inputs.data.position(t) {
                0 => format!("π({name})"),
                _ => format!("Σ over i of {}·a(i,{name})", inputs.symbol("α", t - 1, "i")),
            };
            let formula =
                format!("{} = {arrival}·b({name},{})", inputs.symbol("α", t, name), inputs.data.seen(t));
            inputs.remark_on_emission(
                self.scale(Explanation::sum(formula, self.arrivals(state, t, scaled)), t, scaled),
                t,
            )
        };
        let title =
            if scaled { "α, scaled: each column sums to 1" } else { "α: all paths into each state" };
        Grid::new(title, inputs.state_axis(), inputs.time_axis(self.reach), cell).explained(explain)
    }

    pub fn beta(&self, step: usize, scaled: bool) -> Grid<'_> {
        let cell =
            move |state, t| filled(self.is_filled(BETA, state, t, step), || self.log_beta(state, t, scaled));
        let title =
            if scaled { "β, scaled: so that γ = α·β" } else { "β: all paths on from each state" };
        Grid::new(title, self.inputs.state_axis(), self.inputs.time_axis(self.reach), cell)
            .explained(move |state, t| self.explain_beta(state, t, scaled))
    }

    fn explain_beta(&self, state: usize, t: usize, scaled: bool) -> Explanation {
        let (inputs, name) = (&self.inputs, self.inputs.state(state));
        let own = inputs.symbol("β", t, name);
        if t + 1 == inputs.stretch(t).end {
            return match inputs.stop(state) {
                None => Explanation::product(
                    format!("{own} = 1, since nothing is left to emit"),
                    [Factor::number(1.0)],
                ),
                Some(stop) if !scaled => Explanation::product(format!("{own} = stop({name})"), [stop]),
                Some(stop) => Explanation::product(
                    format!("{own} = stop({name})·P(so far) ÷ P(O)"),
                    [stop, self.total_factor(t)],
                )
                .over(self.likelihood_factor(t)),
            };
        }
        let formula = format!(
            "{own} = Σ over j of a({name},j)·b(j,{})·{}",
            inputs.data.seen(t + 1),
            inputs.symbol("β", t + 1, "j")
        );
        let term = |to: usize| {
            let factors = [
                inputs.transition(state, to),
                inputs.emission(t + 1, to),
                self.beta_factor(to, t + 1, scaled),
            ];
            Term::new(format!("to {}", inputs.state(to)), factors)
        };
        inputs.remark_on_emission(
            self.scale(Explanation::sum(formula, (0..inputs.size()).map(term)), t + 1, scaled),
            t + 1,
        )
    }

    /// Whether the whole of α's column `t` is there.
    pub fn has_column(&self, t: usize, step: usize) -> bool {
        self.is_filled(ALPHA, self.inputs.size() - 1, t, step)
    }

    pub fn totals(&self, step: usize, scaled: bool) -> Grid<'_> {
        let (inputs, states) = (&self.inputs, 0..self.inputs.size());
        let cell = move |row, t| {
            filled(self.has_column(t, step), || {
                if row == SO_FAR { self.log_totals[t] } else { self.log_scale(t) }
            })
        };
        let explain = move |row: usize, t: usize| {
            let (before, scale) =
                ((inputs.data.position(t) > 0).then(|| self.total_factor(t - 1)), self.scale_name(t));
            match (row, scaled) {
                (SO_FAR, false) => {
                    let term = |state| Term::new(inputs.state(state), [self.alpha_factor(state, t, false)]);
                    Explanation::sum(
                        format!("P(so far) = Σ over i of {}", inputs.symbol("α", t, "i")),
                        states.clone().map(term),
                    )
                }
                (SO_FAR, true) => {
                    let factors: Vec<_> = before
                        .into_iter()
                        .chain([Factor::log(self.log_scale(t)).at(TOTALS, SCALE, t)])
                        .collect();
                    Explanation::product(
                        format!("P(so far) = the product of the scales up to {scale}"),
                        factors,
                    )
                }
                (_, false) => Explanation {
                    divisor: before,
                    ..Explanation::product(
                        format!("{scale} = P(this observation, given those before)"),
                        [self.total_factor(t)],
                    )
                },
                (_, true) => {
                    let terms = states.clone().flat_map(|state| self.arrivals(state, t, true));
                    Explanation::long_sum(
                        format!("{scale} = the sum of α's column before it is scaled"),
                        terms,
                        self.log_scale(t).exp(),
                    )
                }
            }
        };
        Grid::new(
            "the likelihood, step by step",
            Axis::of("", &["so far", "scale c"]),
            inputs.time_axis(self.reach),
            cell,
        )
        .explained(explain)
    }

    pub fn likelihoods(&self, step: usize, scaled: bool) -> Grid<'_> {
        let inputs = &self.inputs;
        let last = |sequence| inputs.data.observations.sequence(sequence).end - 1;
        let cell = move |sequence, _| {
            filled(self.has_column(last(sequence), step), || self.log_likelihoods[sequence])
        };
        let explain = move |sequence: usize, _| {
            let t = last(sequence);
            let term = |state: usize| {
                let factors = [
                    Some(self.alpha_factor(state, t, scaled)),
                    inputs.stop(state),
                    scaled.then(|| self.total_factor(t)),
                ];
                Term::new(inputs.state(state), factors.into_iter().flatten().collect::<Vec<_>>())
            };
            let (stop, total) = (
                if inputs.hmm().stop.is_some() { "·stop(i)" } else { "" },
                if scaled { "·P(so far)" } else { "" },
            );
            Explanation::sum(
                format!("P(O) = Σ over i of {}{stop}{total}", inputs.symbol("α", t, "i")),
                (0..inputs.size()).map(term),
            )
        };
        let rows = Axis::new("sequence", inputs.data.observations.sequence_count(), |sequence| {
            inputs.data.sequence_label(sequence)
        });
        Grid::new("the likelihood of each sequence", rows, Axis::of("", &["P(O)"]), cell).explained(explain)
    }
}
