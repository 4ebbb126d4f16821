//! Points coloured by responsibility under the model's ellipses, or a histogram under its densities.

use super::gallery::Gallery;
use super::{TALL, padded, states};
use crate::error::{Error, Result, listed, quoted};
use crate::explain::Tone;
use crate::models::em::{Model, Parameters, Part, Points};
use crate::panes::fitting::moment::Moment;
use crate::panes::fitting::parameters::AXES;
use crate::report::{Chart, Mark};
use crate::view::{At, Settings};
use statrs::distribution::{Continuous, Normal};
use std::f64::consts::TAU;

/// A point is grey where no state has this much of it.
const SURE: f64 = 0.7;

const MOST_OUTLINED: usize = 64;

/// The columns along x and y. They are the same where one is drawn alone.
fn find_axes(points: &Points, settings: &Settings) -> Result<[usize; 2]> {
    let find = |name: &str| {
        let named = points.names.iter().position(|own| own.to_lowercase() == name.trim().to_lowercase());
        let numbered =
            || name.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < points.dimension());
        named.or_else(numbered).ok_or_else(|| {
            Error::usage(
                format!("{} is not a column in use", quoted(name)),
                format!("Choose among {}.", listed(&points.names)),
            )
        })
    };
    match (settings.is_set(&AXES), settings.text(&AXES)) {
        (false, _) => Ok(first_axes(points)),
        (_, text) => match (find(text), text.split_once(',')) {
            (Err(_), Some((x, y))) => Ok([find(x)?, find(y)?]),
            (found, _) => found.map(|column| [column; 2]),
        },
    }
}

fn first_axes(points: &Points) -> [usize; 2] {
    [0, 1.min(points.dimension() - 1)]
}

pub fn axes(points: &Points, settings: &Settings) -> [usize; 2] {
    find_axes(points, settings).unwrap_or_else(|_| first_axes(points))
}

/// The choice after the present one: each pair of columns, and then each column alone.
pub fn next_axes(points: &Points, settings: &Settings) -> String {
    let ([x, y], d) = (axes(points, settings), points.dimension());
    let name = |column: usize| match &points.names[column] {
        name if name.contains(',') => (column + 1).to_string(),
        name => name.clone(),
    };
    // Neighbours come first, so that one key walks through the columns.
    let gap = x.abs_diff(y);
    match x.max(y) + 1 {
        next if next < d && gap == 0 => name(next),
        next if next < d => format!("{},{}", name(next - gap), name(next)),
        _ if gap == 0 => String::new(),
        _ if gap + 1 < d => format!("{},{}", name(0), name(gap + 1)),
        _ => name(0),
    }
}

/// One of a model's Gaussians, seen along two columns.
struct Blob {
    state: usize,
    /// Within its state; or in a mixture, among all.
    weight: f64,
    centre: [f64; 2],
    variances: [f64; 2],
    covariance: f64,
}

impl Blob {
    fn all(model: &Model, [x, y]: [usize; 2]) -> impl Iterator<Item = Self> {
        let ((count, d), (_, each)) = (model.shape(Part::Means), model.shape(Part::Weights));
        (0..count.min(MOST_OUTLINED)).map(move |index| {
            let covariance = |i: usize, j: usize| model.get(Part::Covariances.at(index * d + i, j));
            Self {
                state: index / (count / model.size()),
                weight: index
                    .checked_div(each)
                    .map_or(1.0, |row| model.get(Part::Weights.at(row, index % each))),
                centre: [x, y].map(|column| model.get(Part::Means.at(index, column))),
                variances: [covariance(x, x), covariance(y, y)],
                covariance: covariance(x, y),
            }
        })
    }

    /// The unit circle, mapped by the covariance's Cholesky factor.
    fn ellipse(&self) -> impl Iterator<Item = (f64, f64)> {
        const CORNERS: usize = 40;
        let across = self.variances[0].sqrt();
        let tilt = self.covariance / across;
        let rest = (self.variances[1] - tilt * tilt).max(0.0).sqrt();
        (0..=CORNERS).map(move |corner| {
            let (sine, cosine) = (TAU * corner as f64 / CORNERS as f64).sin_cos();
            (self.centre[0] + across * cosine, self.centre[1] + tilt * cosine + rest * sine)
        })
    }

    fn density(&self, x: f64) -> f64 {
        Normal::new(self.centre[0], self.variances[0].sqrt())
            .map_or(0.0, |normal| self.weight * normal.pdf(x))
    }
}

impl Moment<'_> {
    pub fn scatter(self, at: &At) -> Option<Chart> {
        let (points, gallery) = (self.data().points()?, self.gallery()?);
        let [x, y] = axes(points, at.settings);
        let mut chart =
            if x == y { self.histogram(points, gallery, x) } else { self.cloud(points, gallery, [x, y], at) };
        if gallery.drawn.len() < points.rows() {
            chart.title += &format!(", {} of {} rows", gallery.drawn.len(), points.rows());
        }
        if let Err(fault) = find_axes(points, at.settings) {
            chart.title = format!("axes: {fault}");
        }
        if let Some(&row) = at.positions.get(states::STEP).filter(|&&row| row < points.rows()) {
            let height = if x == y { 0.0 } else { points.columns[y][row] };
            chart.label(Tone::Plain, (points.columns[x][row], height), "×");
        }
        Some(Chart { size: TALL, ..chart })
    }

    fn cloud(self, points: &Points, gallery: &Gallery, [x, y]: [usize; 2], at: &At) -> Chart {
        let title = format!("Data by {}, with 1σ ellipses", self.setup.task.hidden.noun());
        let mut chart = Chart::new(title, &points.names[x], &points.names[y]);
        (chart.x_range, chart.y_range) = (Some(padded(gallery.extents[x])), Some(padded(gallery.extents[y])));
        let (model, states) = (self.model(), self.drawn_states(at));
        let mut groups = vec![Vec::new(); model.size() + 1];
        for (index, &row) in gallery.drawn.iter().enumerate() {
            let sure = states.as_ref().map(|states| states[index]).filter(|(_, share)| *share >= SURE);
            groups[sure.map_or(0, |(state, _)| state + 1)]
                .push((points.columns[x][row], points.columns[y][row]));
        }
        for (index, truth) in
            self.setup.task.truth.iter().flat_map(|truth| Blob::all(truth, [x, y])).enumerate()
        {
            chart.add(if index == 0 { "truth" } else { "" }, Tone::Dim, Mark::Dashed, truth.ellipse());
        }
        for (index, group) in groups.into_iter().enumerate() {
            match index.checked_sub(1) {
                None => chart.add("", Tone::Dim, Mark::Dots, group),
                Some(state) => chart.add(&model.state_name(state), Tone::Series(state), Mark::Dots, group),
            }
        }
        for blob in Blob::all(model, [x, y]) {
            // In its own colour an outline would be lost among its points.
            chart.add("", Tone::Plain, Mark::Line, blob.ellipse());
            chart.label(Tone::Series(blob.state), blob.centre.into(), model.state_name(blob.state));
        }
        chart
    }

    fn histogram(self, points: &Points, gallery: &Gallery, column: usize) -> Chart {
        const SAMPLES: usize = 160;
        let values: Vec<f64> =
            gallery.drawn.iter().map(|&row| points.columns[column][row]).filter(|x| !x.is_nan()).collect();
        let [low, high] = gallery.extents[column];
        let mut width = (high - low).max(f64::MIN_POSITIVE)
            / (1.5 * (values.len() as f64).sqrt()).clamp(5.0, 24.0).round();
        // Bins that hold unequal numbers of whole values would make a comb.
        let whole = values.iter().all(|value| value.fract() == 0.0);
        let edge = if whole { low - 0.5 } else { low };
        width = if whole { width.ceil() } else { width * (1.0 + 1e-9) };
        let mut heights = vec![0.0; ((high - edge) / width) as usize + 1];
        values.iter().for_each(|value| {
            heights[((value - edge) / width) as usize] += 1.0 / (values.len() as f64 * width)
        });
        let [from, to] = padded([edge, edge + width * heights.len() as f64]);
        let mut chart = Chart::new("Histogram and densities", &points.names[column], "");
        let tallest = heights.iter().copied().fold(0.0, f64::max);
        (chart.x_range, chart.y_range) = (Some([from, to]), Some([0.0, 1.15 * tallest]));
        let bars =
            heights.into_iter().enumerate().map(|(bin, height)| (edge + (bin as f64 + 0.5) * width, height));
        let outline = bars.flat_map(|(x, height)| [(x - width / 2.0, height), (x + width / 2.0, height)]);
        chart.add("data", Tone::Dim, Mark::Line, outline);

        let (model, occupancy) = (self.model(), &self.frame.pass.counts.occupancy);
        let total: f64 = occupancy.iter().sum();
        let share = |state: usize| if self.setup.is_chain() { occupancy[state] / total } else { 1.0 };
        let along = |density: &dyn Fn(f64) -> f64| -> Vec<_> {
            (0..=SAMPLES)
                .map(|index| from + (to - from) * index as f64 / SAMPLES as f64)
                .map(|x| (x, density(x)))
                .collect()
        };
        if let Some(truth @ Model::Gmm(_)) = &self.setup.task.truth {
            let blobs: Vec<Blob> = Blob::all(truth, [column; 2]).collect();
            chart.add(
                "truth",
                Tone::Dim,
                Mark::Dashed,
                along(&|x| blobs.iter().map(|blob| blob.density(x)).sum()),
            );
        }
        let blobs: Vec<Blob> = Blob::all(model, [column; 2]).collect();
        let summed =
            |blobs: &[Blob]| along(&|x| blobs.iter().map(|blob| share(blob.state) * blob.density(x)).sum());
        if model.shape(Part::Means).0 == blobs.len() {
            chart.add("sum", Tone::Plain, Mark::Line, summed(&blobs));
        }
        for own in blobs.chunk_by(|a, b| a.state == b.state) {
            // Tails along the floor would only paint over each other.
            let peaks = summed(own).into_iter().filter(|(_, density)| *density > 0.004 * tallest);
            chart.add(&model.state_name(own[0].state), Tone::Series(own[0].state), Mark::Line, peaks);
        }
        chart
    }
}
