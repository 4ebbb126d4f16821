//! One state's filtered and smoothed probabilities, around the cursor.

use super::solution::{GAMMA, Smoothed};
use crate::explain::Tone;
use crate::panes::common::decoding::STATE_AXIS;
use crate::report::{Chart, Mark};
use crate::view::At;

const STEPS_DRAWN: usize = 120;
const LABELS: usize = 8;

impl Smoothed {
    pub fn chart(&self, at: &At) -> Chart {
        let (inputs, cursor) = (&self.inputs, self.cursor(at));
        let (state, window) =
            (at.position(STATE_AXIS, inputs.size()), inputs.window(cursor, STEPS_DRAWN, self.reach));
        let mut chart = Chart::new(
            format!("P({}), filtered and smoothed", inputs.state(state)),
            inputs.data.time_name(),
            "",
        );
        let filtered = window.clone().filter(|&t| self.has_column(t, at.step));
        let smoothed = window.clone().filter(|&t| self.is_filled(GAMMA, state, t, at.step));
        let point = |t: usize| (t as f64, self.log_gamma(state, t).exp());
        let is_overturned = |&t: &usize| {
            let best = self.log_alpha(self.pointwise.states[t].into(), t, false);
            (0..inputs.size()).any(|other| self.log_alpha(other, t, false) > best + 1e-9)
        };
        chart.add(
            "filtered",
            Tone::Plain,
            Mark::Dashed,
            filtered.map(|t| (t as f64, self.log_alpha(state, t, true).exp())),
        );
        chart.add("smoothed", Tone::Series(state), Mark::Line, smoothed.clone().map(point));
        let overturned: Vec<_> = smoothed.filter(is_overturned).map(point).collect();
        if !overturned.is_empty() {
            chart.add("overturned", Tone::Bad, Mark::Labels(vec!["●".into(); overturned.len()]), overturned);
        }
        (chart.x_range, chart.y_range) =
            (Some([window.start as f64, (window.end - 1) as f64]), Some([0.0, 1.0]));
        chart.x_labels = window
            .clone()
            .step_by(window.len().div_ceil(LABELS))
            .map(|t| (t as f64, inputs.data.time_label(t)))
            .collect();
        chart.cursor = Some(cursor as f64);
        chart
    }
}
