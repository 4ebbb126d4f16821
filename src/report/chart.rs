//! A chart as data, which the terminal and the SVG writer both draw.

use crate::explain::{Tone, significant};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Line,
    Dashed,
    Dots,
    /// Bars of this width, rising from zero.
    Bars(f64),
    /// One word at each point.
    Labels(Vec<String>),
}

#[derive(Clone, Debug)]
pub struct Series {
    /// Shown in the legend, unless empty.
    pub name: String,
    pub tone: Tone,
    pub mark: Mark,
    /// Always finite.
    pub points: Vec<(f64, f64)>,
}

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub title: String,
    pub x_name: String,
    pub y_name: String,
    /// Taken from the points where `None`.
    pub x_range: Option<[f64; 2]>,
    pub y_range: Option<[f64; 2]>,
    /// Labels in place of the numbers along the x axis.
    pub x_labels: Vec<(f64, String)>,
    /// The same for the y axis.
    pub y_labels: Vec<(f64, String)>,
    /// A named axis that the cursor keys move along, its length, and the stride of one key.
    pub pan: Option<(&'static str, usize, usize)>,
    /// A position to point at on the x axis.
    pub cursor: Option<f64>,
    /// A drawing, such as a tree, whose coordinates mean nothing.
    pub without_axes: bool,
    /// The columns and lines of text that a drawing needs, so that its labels do not overlap.
    pub size: Option<(usize, usize)>,
    pub series: Vec<Series>,
}

impl Chart {
    pub fn new(title: impl Into<String>, x_name: &str, y_name: &str) -> Self {
        Self { title: title.into(), x_name: x_name.into(), y_name: y_name.into(), ..Self::default() }
    }

    pub fn add(&mut self, name: &str, tone: Tone, mark: Mark, points: impl IntoIterator<Item = (f64, f64)>) {
        let points = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        self.series.push(Series { name: name.into(), tone, mark, points });
    }

    pub fn label(&mut self, tone: Tone, point: (f64, f64), word: impl Into<String>) {
        self.add("", tone, Mark::Labels(vec![word.into()]), [point]);
    }

    /// The x and y ranges, always finite and increasing.
    pub fn bounds(&self) -> [[f64; 2]; 2] {
        let extent = |given: Option<[f64; 2]>, coordinate: fn(&(f64, f64)) -> f64| {
            let values = self.series.iter().flat_map(|series| &series.points).map(coordinate);
            let found = || values.fold([f64::MAX, f64::MIN], |[low, high], x| [low.min(x), high.max(x)]);
            match given.unwrap_or_else(found) {
                [low, high] if !(high - low).is_finite() || low > high => [0.0, 1.0],
                [low, high] if high - low <= 1e-12 * low.abs() => {
                    let margin = if low == 0.0 { 1.0 } else { low.abs() * 0.05 };
                    [low - margin, high + margin]
                }
                range => range,
            }
        };
        [extent(self.x_range, |point| point.0), extent(self.y_range, |point| point.1)]
    }
}

/// Evenly spread indices, few enough to draw at once, with both ends among them.
pub fn sampled(range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    const MOST: usize = 600;
    let (len, count) = (range.len(), range.len().min(MOST));
    (0..count).map(move |index| range.start + index * (len - 1) / (count - 1).max(1))
}

/// About `wanted` round positions inside a range, with their labels.
pub fn ticks([low, high]: [f64; 2], wanted: usize) -> Vec<(f64, String)> {
    let rough = (high - low) / wanted.max(1) as f64;
    let unit = 10f64.powf(rough.log10().floor());
    let gap = [1.0, 2.0, 5.0].into_iter().find(|round| round * unit * 1.4 >= rough).unwrap_or(10.0) * unit;
    let digits = ((low.abs().max(high.abs()) / gap).log10().ceil() as usize).clamp(1, 14) + 1;
    let first = (low / gap - 1e-9).ceil();
    let positions = (0..=2 * wanted + 1).map(|index| (first + index as f64) * gap);
    positions.filter(|x| *x <= high + gap * 1e-9).map(|x| (x, significant(x, digits))).collect()
}
