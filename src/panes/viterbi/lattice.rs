//! The pointers drawn as lines between the states, around the cursor.

use super::solution::Decoded;
use crate::explain::Tone;
use crate::report::{Chart, Mark};
use crate::view::At;

const STEPS_DRAWN: usize = 24;
/// With more states than this, only the best paths are drawn.
const STATES_DRAWN: usize = 8;

impl Decoded {
    pub fn lattice(&self, at: &At) -> Chart {
        let (inputs, k) = (&self.inputs, self.inputs.size());
        let cursor = at.position(inputs.data.time_name(), self.reach);
        let window = inputs.window(cursor, STEPS_DRAWN, self.reach);
        let point = |state: usize, t: usize| (t as f64, -(state as f64));
        let mut chart = Chart::new("back-pointers, and the best path through them", "", "");
        let mut best = Vec::new();
        for t in window.clone() {
            for state in (0..k).filter(|&state| self.is_filled(state, t, at.step)) {
                let on_best = self.is_on_best(state, t, at.step);
                if k > STATES_DRAWN && !(on_best && state == self.best(t)) {
                    continue;
                }
                for from in
                    self.pointers(state, t).into_iter().filter(|_| t > window.start).take(STATES_DRAWN)
                {
                    let edge = [point(from, t - 1), point(state, t)];
                    match on_best && self.is_traced(t - 1, at.step) {
                        true => best.push(edge),
                        false => chart.add("", Tone::Dim, Mark::Dashed, edge),
                    }
                }
                chart.label(
                    if on_best { Tone::Good } else { Tone::Dim },
                    point(state, t),
                    if on_best { "●" } else { "○" },
                );
            }
        }
        best.into_iter().for_each(|edge| chart.add("", Tone::Good, Mark::Line, edge));
        chart.x_range = Some([window.start as f64 - 0.2, window.end as f64 - 0.8]);
        chart.y_range = Some([0.85 - k as f64, 0.15]);
        chart.x_labels = window.map(|t| (t as f64, inputs.data.time_label(t))).collect();
        chart.y_labels = (0..k)
            .step_by(k.div_ceil(STATES_DRAWN))
            .map(|state| (-(state as f64), inputs.state(state).into()))
            .collect();
        chart.cursor = Some(cursor as f64);
        chart
    }
}
