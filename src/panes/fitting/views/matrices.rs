//! The parameters at one iteration: in the sidebar, as heat maps, and traced over the iterations.

use super::curves::over_iterations;
use super::{extent, padded};
use crate::explain::{Axis, Cell, Grid, Place, Tone, Touch};
use crate::models::em::{Entry, Model, Parameters, Part};
use crate::panes::common::model::{entry_at, sheet, sheet_id, shown};
use crate::panes::fitting::moment::Moment;
use crate::report::{Chart, Mark, sampled};
use crate::view::At;
use crate::view::widgets::window_start;

/// The ids of each part's figures, in the order of [`Part::ALL`].
pub static MAPS: [&str; 7] = [
    "start map",
    "transition map",
    "emission map",
    "rates map",
    "weights map",
    "means map",
    "covariances map",
];
pub static TRACES: [&str; 7] = [
    "start trace",
    "transition trace",
    "emission trace",
    "rates trace",
    "weights trace",
    "means trace",
    "covariances trace",
];

const LOCKED: char = '=';
const MOST_TRACED: usize = 7;

/// `petal_length` as `pet.le`, and `duration` as `durat…`.
fn abbreviated(name: String) -> String {
    let head = |word: &str, letters: usize| word.chars().take(letters).collect::<String>();
    match name.split_once(['_', ' ', '.']) {
        _ if name.chars().count() <= 6 => name,
        Some((first, rest)) => format!("{}.{}", head(first, 3), head(rest, 2)),
        None if name.ends_with(|last: char| last.is_ascii_digit()) => {
            let tail: Vec<char> = name.chars().rev().take(2).collect();
            format!("{}…{}{}", head(&name, 3), tail[1], tail[0])
        }
        None => head(&name, 5) + "…",
    }
}

/// The names of a heat map's axes, under which the explorer keeps its cursor.
fn axis_names(part: Part) -> [&'static str; 2] {
    match part {
        Part::Transition => ["from", "to"],
        Part::Emission => ["state", "symbol"],
        _ => ["", ""],
    }
}

/// Where a value lies among its like, from 0 to 1.
fn heat(model: &Model, entry @ Entry { part, row, column }: Entry) -> f64 {
    let (value, (rows, d)) = (model.get(entry), model.shape(part));
    match part {
        // Among many small probabilities, the root keeps differences visible.
        _ if part.is_distribution() => {
            if d > 4 {
                value.sqrt()
            } else {
                value
            }
        }
        Part::Covariances if row % d != column => {
            let variance = |index: usize| model.get(part.at(row / d * d + index, index));
            (1.0 + value / (variance(row % d).sqrt() * variance(column).sqrt())) / 2.0
        }
        _ => {
            let stride = if part == Part::Covariances { d } else { 1 };
            let [low, high] =
                extent((row % stride..rows).step_by(stride).map(|row| model.get(part.at(row, column))));
            if high > low { (value - low) / (high - low) } else { 0.5 }
        }
    }
}

impl<'a> Moment<'a> {
    /// The parameter at a place in the sidebar, a heat map or the table of counts.
    pub fn entry_at(self, place: Place) -> Option<Entry> {
        if place.grid == super::COUNTS {
            return self.entry(place.row);
        }
        let mapped = Part::ALL.into_iter().find(|&part| MAPS[part as usize] == place.grid);
        entry_at(self.model(), Place { grid: mapped.map_or(place.grid, sheet_id), ..place })
    }

    fn editable(
        self,
        title: String,
        axes: (Axis<'a>, Axis<'a>),
        part: Part,
        cell: impl Fn(Entry) -> Cell + 'a,
    ) -> Grid<'a> {
        let marked = move |row, column| {
            let entry = part.at(row, column);
            Cell { mark: self.frame.locks.holds(entry).then_some(LOCKED), ..cell(entry) }
        };
        let grid = Grid::new(title, axes.0, axes.1, marked).touch(Touch::Edit);
        grid.explained(move |row, column| self.explain_entry(part.at(row, column)))
    }

    pub fn sheet(self, part: Part) -> Grid<'a> {
        let model = self.model();
        let Grid { mut title, mut rows, mut columns, .. } = sheet(model, None, part);
        // The sidebar is narrow, so long names give way to the numbers.
        let (width, short) = (columns.len, move |column| abbreviated(model.column_name(part, column)));
        match part {
            Part::Weights if width > 2 => title = "w".into(),
            Part::Means if width > 2 => columns.label = Box::new(short),
            Part::Covariances if width > 1 => {
                rows.label = Box::new(move |row| {
                    format!("{} {}", model.row_name(Part::Means, row / width), short(row % width))
                });
                (title, columns.label) = ("covar".into(), Box::new(short));
            }
            _ => {}
        }
        self.editable(title, (rows, columns), part, move |entry| shown(self.model(), entry).into())
    }

    pub fn heat_map(self, part: Part) -> Grid<'a> {
        let (model, Grid { mut rows, mut columns, .. }) = (self.model(), sheet(self.model(), None, part));
        [rows.name, columns.name] = axis_names(part).map(String::from);
        let title = match part {
            Part::Transition => "Transitions, from each row to each column",
            Part::Emission => "What each state emits",
            Part::Rates => "Each state's mean count",
            Part::Weights => "Weights",
            Part::Means => "Means",
            Part::Start | Part::Covariances => "Covariances",
        };
        let cell = move |entry| Cell {
            note: self.sparkline(entry),
            ..Cell::number(model.get(entry)).heated(heat(model, entry))
        };
        self.editable(title.into(), (rows, columns), part, cell).decimals(4).annotated()
    }

    /// An entry's course up to this iteration. Most of it happens early, so the points crowd there.
    fn sparkline(self, entry: Entry) -> String {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        const POINTS: usize = 6;
        let count = POINTS.min(self.index + 1);
        let index = |point: usize| point.max(self.index * point.pow(2) / (count - 1).pow(2).max(1));
        let values: Vec<f64> =
            (0..count).map(|point| self.fitting.reel.frames[index(point)].pass.model.get(entry)).collect();
        let [low, high] = extent(values.iter().copied());
        let span = (high - low).max(1e-9 * high.abs()).max(f64::MIN_POSITIVE);
        values.into_iter().map(|value| BARS[((value - low) / span * 7.0).round() as usize]).collect()
    }

    /// The entries that compare with the one under the cursor: its row of probabilities, or its like in other states.
    pub fn traces(self, part: Part, at: &At) -> Chart {
        let (model, frames) = (self.model(), &self.fitting.reel.frames);
        let ((rows, columns), id) = (model.shape(part), MAPS[part as usize]);
        let [row, column] = match axis_names(part) {
            ["", _] => {
                [at.position(&format!("{id} rows"), rows), at.position(&format!("{id} columns"), columns)]
            }
            [down, across] => [at.position(down, rows), at.position(across, columns)],
        };
        let stride = if part == Part::Covariances { columns } else { 1 };
        let (count, pointed) =
            if part.is_distribution() { (columns, column) } else { (rows / stride, row / stride) };
        let entry = |index: usize| {
            if part.is_distribution() {
                part.at(row, index)
            } else {
                part.at(index * stride + row % stride, column)
            }
        };
        let (row_name, column_name) = (model.row_name(part, row), model.column_name(part, column));
        let subject = match part {
            Part::Covariances if row % stride != column => {
                format!("covariance of {} and {column_name}", model.column_name(part, row % stride))
            }
            Part::Covariances => format!("variance of {column_name}"),
            Part::Means => format!("mean of {column_name}"),
            _ if part == Part::Rates || row_name.is_empty() => part.name().into(),
            _ => format!("{} from {row_name}", part.name()),
        };
        let mut chart = over_iterations(format!("Trace: {subject}"), frames[frames.len() - 1].iteration);
        let first = window_start(pointed, count, MOST_TRACED);
        for index in first..count.min(first + MOST_TRACED) {
            let name = match part {
                _ if part.is_distribution() => model.column_name(part, index),
                Part::Covariances => model.row_name(Part::Means, index),
                _ => model.row_name(part, index),
            };
            let point =
                |frame: usize| (frames[frame].iteration as f64, frames[frame].pass.model.get(entry(index)));
            chart.add("", Tone::Dim, Mark::Dashed, sampled(self.index..frames.len()).map(point));
            chart.add(&name, Tone::Series(index), Mark::Line, sampled(0..self.index + 1).map(point));
        }
        Chart { y_range: Some(padded(chart.bounds()[1])), cursor: Some(self.frame.iteration as f64), ..chart }
    }
}
