//! The observations in time, coloured by the state that the best path gives them.

use super::gallery::Decoded;
use super::states::STEP;
use super::{TALL, padded, scatter};
use crate::explain::Tone;
use crate::formats::number;
use crate::models::em::{Model, Parameters, Part, Values};
use crate::panes::fitting::moment::Moment;
use crate::panes::fitting::parameters::ZOOM;
use crate::report::{Chart, Mark, sampled, ticks};
use crate::view::At;
use std::ops::Range;

const NARROWEST: usize = 8;
/// Up to this many observations are joined by lines, and more are dots.
const MOST_JOINED: usize = 60;
/// Up to this many symbols are spelled out.
const MOST_SPELLED: usize = 24;
/// Up to this many states have their means or posteriors drawn.
const MOST_LEVELS: usize = 12;

pub fn deepest_zoom(length: usize) -> usize {
    (length / NARROWEST).max(1).ilog2() as usize
}

/// A state's mean along a column, over its whole mixture.
fn level(model: &Model, state: usize, column: usize) -> f64 {
    match (model.shape(Part::Rates).0, model.shape(Part::Weights)) {
        (1.., _) => model.get(Part::Rates.at(state, 0)),
        (_, (rows, each)) if rows == model.size() && matches!(model, Model::Hmm(_)) => {
            let weighted = |index| {
                model.get(Part::Weights.at(state, index))
                    * model.get(Part::Means.at(state * each + index, column))
            };
            (0..each).map(weighted).sum()
        }
        _ => model.get(Part::Means.at(state, column)),
    }
}

impl Moment<'_> {
    /// Zoomed in, the window moves by quarters to keep the cursor near its middle.
    pub fn series(self, at: &At) -> Chart {
        let length = self.data().length();
        let zoom = at.settings.count(&ZOOM).min(deepest_zoom(length));
        let (width, cursor) = (length.div_ceil(1 << zoom), at.position(STEP, length));
        let stride = (width / 4).max(1);
        let first =
            (cursor / stride * stride).saturating_sub(width / 2 - stride.min(width) / 2).min(length - width);
        let mut chart = self.stretch(first..first + width, at);
        (chart.pan, chart.size) = (Some((STEP, length, stride)), TALL);
        chart.cursor = at.positions.get(STEP).map(|_| cursor as f64);
        chart
    }

    pub fn close_up(self, at: &At) -> Chart {
        let length = self.data().length();
        let Some(segment) = self.segment(at) else { return self.stretch(0..length, at) };
        let Range { start, end } = segment.range;
        let margin = segment.range.len().max(NARROWEST);
        let chart = self.stretch(start.saturating_sub(margin)..length.min(end + margin), at);
        Chart { cursor: Some((start + end - 1) as f64 / 2.0), ..chart }
    }

    fn stretch(self, window: Range<usize>, at: &At) -> Chart {
        let (data, length) = (&self.setup.task.data, self.data().length());
        let part = if window.len() < length {
            format!(", {} of {length} steps", window.len())
        } else {
            String::new()
        };
        let mut chart = Chart::new(format!("Data by state{part}"), data.time_name(), "");
        chart.x_range = Some([window.start as f64 - 0.5, window.end as f64 - 0.5]);
        chart.x_labels = self.time_labels(&window);
        let decoded = self.decoded(at).and_then(Result::ok);
        let decoded = decoded.as_deref();
        let extents = self.gallery().map_or(&[][..], |gallery| &gallery.extents);
        match self.data().values() {
            Values::Points(points) => {
                let column = scatter::axes(points, at.settings)[0];
                chart.y_name.clone_from(&points.names[column]);
                chart.y_range = extents.get(column).copied().map(padded);
                self.add_levels(&mut chart, &window, decoded, column);
                self.add_values(&mut chart, window, decoded, |t| points.columns[column][t]);
            }
            Values::Counts { ids, counts } => {
                chart.y_name = data.columns().pop().unwrap_or_default();
                chart.y_range = extents.first().map(|&[_, most]| [0.0, 1.04 * most]);
                self.add_levels(&mut chart, &window, decoded, 0);
                self.add_values(&mut chart, window, decoded, |t| {
                    counts.get(ids[t] as usize).copied().unwrap_or(f64::NAN)
                });
            }
            Values::Symbols { ids, names } if names.len() <= 6 && window.len() <= 2 * MOST_JOINED => {
                let mut order: Vec<&String> = names.iter().collect();
                order.sort_by(|a, b| {
                    number::decimal(a).partial_cmp(&number::decimal(b)).unwrap_or(a.cmp(b)).then(a.cmp(b))
                });
                let height = |name: &String| {
                    order.iter().position(|other| *other == name).map_or(0.0, |rank| rank as f64)
                };
                chart.y_labels = names.iter().map(|name| (height(name), name.clone())).collect();
                chart.y_range = Some([-0.3, names.len() as f64 - 0.7]);
                self.add_values(&mut chart, window, decoded, |t| {
                    names.get(ids[t] as usize).map_or(f64::NAN, height)
                });
            }
            Values::Symbols { .. } => {
                chart.title = format!("Each state's posterior{part}");
                self.add_posteriors(&mut chart, window, decoded);
            }
        }
        chart
    }

    /// Round years or positions where the times are numbers, and otherwise evenly spread ones.
    fn time_labels(self, window: &Range<usize>) -> Vec<(f64, String)> {
        let data = &self.setup.task.data;
        let time = |t: usize| number::decimal(&data.time_label(t));
        let span = window.len() as f64 - 1.0;
        let counts_up =
            time(window.start).zip(time(window.end - 1)).filter(|(first, last)| last - first == span);
        let first = counts_up.map_or(window.start as f64, |(first, _)| first);
        let round = ticks([first, first + span.max(1.0)], 6.min(window.len())).into_iter();
        let steps = round
            .map(|(time, _)| window.start + (time - first).round() as usize)
            .filter(|t| window.contains(t));
        steps.map(|t| (t as f64, data.time_label(t))).collect()
    }

    /// Each state's mean, along the steps that are its own; before the first E step, along all.
    fn add_levels(self, chart: &mut Chart, window: &Range<usize>, decoded: Option<&Decoded>, column: usize) {
        let across = |height: f64| [(window.start as f64 - 0.5, height), (window.end as f64 - 0.5, height)];
        let levels = |model: &Model| {
            (0..model.size().min(MOST_LEVELS))
                .map(|state| across(level(model, state, column)))
                .collect::<Vec<_>>()
        };
        for (index, line) in self.setup.task.truth.iter().flat_map(levels).enumerate() {
            chart.add(if index == 0 { "truth" } else { "" }, Tone::Dim, Mark::Dashed, line);
        }
        let Some(decoded) = decoded else {
            let lines = levels(self.model()).into_iter().enumerate();
            return lines.for_each(|(state, line)| chart.add("", Tone::Series(state), Mark::Dashed, line));
        };
        let steps: Vec<usize> = sampled(window.clone()).collect();
        for stay in steps.chunk_by(|&a, &b| decoded.state(a) == decoded.state(b)) {
            let (state, ends) =
                (decoded.state(stay[0]), [stay[0] as f64 - 0.5, stay[stay.len() - 1] as f64 + 0.5]);
            chart.add(
                "",
                Tone::Series(state),
                Mark::Line,
                ends.map(|t| (t, level(self.model(), state, column))),
            );
        }
    }

    fn add_values(
        self,
        chart: &mut Chart,
        window: Range<usize>,
        decoded: Option<&Decoded>,
        value: impl Fn(usize) -> f64,
    ) {
        let (model, data) = (self.model(), self.data());
        let state = |t: usize| decoded.map(|decoded| decoded.state(t));
        let tone = |t: usize| state(t).map_or(Tone::Dim, Tone::Series);
        let point = |t: usize| (t as f64, value(t));
        let joined =
            (window.start + 1..window.end).filter(|&t| data.sequence_of(t - 1) == data.sequence_of(t));
        for t in joined.take(if window.len() <= MOST_JOINED { MOST_JOINED } else { 0 }) {
            let middle = (t as f64 - 0.5, (value(t - 1) + value(t)) / 2.0);
            chart.add("", tone(t - 1), Mark::Line, [point(t - 1), middle]);
            chart.add("", tone(t), Mark::Line, [middle, point(t)]);
        }
        let mut groups = vec![Vec::new(); model.size() + 1];
        sampled(window).for_each(|t| groups[state(t).unwrap_or(model.size())].push(point(t)));
        chart.add("", Tone::Dim, Mark::Dots, groups.pop().unwrap_or_default());
        for (state, group) in groups.into_iter().enumerate() {
            chart.add(&model.state_name(state), Tone::Series(state), Mark::Dots, group);
        }
    }

    /// Symbols have no height, so the curves show the states, above a band of the best path.
    fn add_posteriors(self, chart: &mut Chart, window: Range<usize>, decoded: Option<&Decoded>) {
        const BAND: f64 = -0.18;
        let model = self.model();
        chart.y_range = Some([BAND - 0.04, 1.0]);
        chart.y_labels =
            [(BAND, "path"), (0.0, "0"), (0.5, "0.5"), (1.0, "1")].map(|(y, label)| (y, label.into())).into();
        let Some(decoded) = decoded else { return };
        let bins = binned(decoded, &window);
        for state in 0..model.size().min(MOST_LEVELS) {
            let curve = bins
                .iter()
                .map(|(steps, shares)| ((steps.start + steps.end - 1) as f64 / 2.0, shares[state]));
            chart.add(&model.state_name(state), Tone::Series(state), Mark::Line, curve);
        }
        for (steps, _) in bins {
            let middle = (steps.start + steps.end) / 2;
            let (tone, ends) = (Tone::Series(decoded.state(middle)), [steps.start, steps.end]);
            match window.len() <= MOST_SPELLED {
                true => chart.label(tone, (middle as f64, BAND), self.data().label(middle)),
                false => chart.add("", tone, Mark::Line, ends.map(|t| (t as f64 - 0.5, BAND))),
            }
        }
    }
}

/// The first states' mean posteriors over short stretches, since states that change quickly would only scribble.
fn binned(decoded: &Decoded, window: &Range<usize>) -> Vec<(Range<usize>, Vec<f64>)> {
    const BINS: usize = 120;
    const READ: usize = 64;
    let count = window.len().min(BINS);
    let edge = |bin: usize| window.start + bin * window.len() / count;
    let mean = |steps: Range<usize>| {
        let read = steps.clone().step_by(steps.len().div_ceil(READ));
        let share =
            |state: usize| read.clone().map(|t| decoded.row(t)[state]).sum::<f64>() / read.len() as f64;
        let shares = (0..decoded.size.min(MOST_LEVELS)).map(share).collect();
        (steps, shares)
    };
    (0..count).map(|bin| mean(edge(bin)..edge(bin + 1))).collect()
}
