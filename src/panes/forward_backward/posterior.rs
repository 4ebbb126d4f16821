//! What the two passes say together: γ, ξ, and the filtered probabilities.

use super::passes::filled;
use super::solution::{ALPHA, GAMMA, Smoothed};
use crate::explain::{Axis, Explanation, Grid, Value};

impl Smoothed {
    pub fn log_gamma(&self, state: usize, t: usize) -> f64 {
        (self.log_alpha(state, t, false) + self.log_beta(state, t, false) - self.log_likelihood_at(t))
            .min(0.0)
    }

    pub fn gamma(&self, step: usize, scaled: bool) -> Grid<'_> {
        let inputs = &self.inputs;
        let cell = move |state: usize, t: usize| match filled(self.is_filled(GAMMA, state, t, step), || {
            self.log_gamma(state, t)
        }) {
            cell if self.is_filled(GAMMA, inputs.size() - 1, t, step)
                && usize::from(self.pointwise.states[t]) == state =>
            {
                cell.marked('●')
            }
            cell => cell,
        };
        let explain = move |state: usize, t: usize| {
            let [gamma, alpha, beta] =
                ["γ", "α", "β"].map(|letter| inputs.symbol(letter, t, inputs.state(state)));
            let factors = [self.alpha_factor(state, t, scaled), self.beta_factor(state, t, scaled)];
            match scaled {
                true => Explanation::product(format!("{gamma} = {alpha}·{beta}, both scaled"), factors),
                false => Explanation::product(format!("{gamma} = {alpha}·{beta} ÷ P(O)"), factors)
                    .over(self.likelihood_factor(t)),
            }
        };
        Grid::new("γ: each state, given everything", inputs.state_axis(), inputs.time_axis(self.reach), cell)
            .explained(explain)
    }

    pub fn filtered(&self, step: usize, scaled: bool) -> Grid<'_> {
        let inputs = &self.inputs;
        let cell = move |state, t| filled(self.has_column(t, step), || self.log_alpha(state, t, true));
        let explain = move |state: usize, t: usize| {
            let (alpha, factors) =
                (inputs.symbol("α", t, inputs.state(state)), [self.alpha_factor(state, t, scaled)]);
            let explanation = match scaled {
                true => Explanation::product(format!("filtered = {alpha}, scaled"), factors),
                false => Explanation::product(format!("filtered = {alpha} ÷ P(so far)"), factors)
                    .over(self.total_factor(t)),
            };
            match self.is_filled(GAMMA, state, t, step) {
                true => explanation.remark(format!(
                    "With what comes later it is {}.",
                    Value::Number(self.log_gamma(state, t).exp()).brief(Default::default(), 4)
                )),
                false => explanation,
            }
        };
        Grid::new(
            "filtered: each state, given the past",
            inputs.state_axis(),
            inputs.time_axis(self.reach),
            cell,
        )
        .explained(explain)
    }

    /// For the move out of step `t`, or into it where it is a sequence's last.
    pub fn xi(&self, t: usize, step: usize, scaled: bool) -> Grid<'_> {
        let (inputs, range) = (&self.inputs, self.inputs.stretch(t));
        let t = t.min(range.end.saturating_sub(2)).max(range.start);
        let k = if range.len() > 1 { inputs.size() } else { 0 };
        let working = move |from: usize, to: usize| {
            let (source, target) = (inputs.state(from), inputs.state(to));
            let formula = format!(
                "{} = {}·a·b({target},{})·{}",
                inputs.symbol("ξ", t, &format!("{source},{target}")),
                inputs.symbol("α", t, source),
                inputs.data.seen(t + 1),
                inputs.symbol("β", t + 1, target)
            );
            let factors = [
                self.alpha_factor(from, t, scaled),
                inputs.transition(from, to),
                inputs.emission(t + 1, to),
                self.beta_factor(to, t + 1, scaled),
            ];
            match scaled {
                true => self.scale(Explanation::product(formula, factors), t + 1, true),
                false => Explanation::product(formula + " ÷ P(O)", factors).over(self.likelihood_factor(t)),
            }
        };
        let cell = move |from: usize, to: usize| {
            let is_ready = self.is_filled(ALPHA, from, t, step)
                && self.is_filled(super::solution::BETA, to, t + 1, step);
            is_ready.then(|| working(from, to).evaluate()).flatten().unwrap_or(Value::Pending).into()
        };
        let title = match k {
            0 => "ξ: a sequence of one step has no moves".into(),
            _ => format!(
                "ξ: the move from {} = {} to {}",
                inputs.data.time_name(),
                inputs.time_label(t),
                inputs.time_label(t + 1)
            ),
        };
        let states = |name| Axis::of(name, &inputs.hmm().states[..k]).coloured();
        Grid::new(title, states("from"), states("to"), cell).explained(working)
    }
}
