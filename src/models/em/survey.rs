//! What the data is like before any model: the scale of each column, which makes starts and floors relative.

use super::{Observations, Points};
use crate::error::quoted;
use crate::models::kernels::dense;
use foldhash::HashSet;
use std::sync::OnceLock;

/// So many rows, evenly spaced, show how a column was rounded or whether it repeats others.
const ROWS_LOOKED_AT: usize = 2048;

#[derive(Clone)]
pub(super) struct Survey {
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub(super) struct Column {
    pub mean: f64,
    /// 1 for a column that does not vary.
    pub variance: f64,
    sorted: OnceLock<Vec<f64>>,
}

impl Survey {
    pub fn of(data: &Observations) -> Self {
        Self {
            columns: data
                .points()
                .iter()
                .flat_map(|points| &points.columns)
                .map(|cells| Column::of(cells))
                .collect(),
        }
    }
}

/// Σ term(cell) over the cells that are not missing.
fn sum_seen(cells: &[f64], term: impl Fn(f64) -> f64) -> f64 {
    let seen = |cell: f64| if cell.is_nan() { 0.0 } else { term(cell) };
    let ((eights, rest), mut sums) = (cells.as_chunks::<8>(), [0.0; 8]);
    for eight in eights {
        sums = std::array::from_fn(|lane| sums[lane] + seen(eight[lane]));
    }
    sums.into_iter().chain(rest.iter().map(|&cell| seen(cell))).sum()
}

impl Column {
    pub fn of(cells: &[f64]) -> Self {
        let origin = cells.iter().copied().find(|cell| !cell.is_nan()).unwrap_or(0.0);
        let count = sum_seen(cells, |_| 1.0).max(1.0);
        let mean = origin + sum_seen(cells, |cell| cell - origin) / count;
        let variance = sum_seen(cells, |cell| (cell - mean).powi(2)) / count;
        Self { mean, variance: if variance > 0.0 { variance } else { 1.0 }, sorted: OnceLock::new() }
    }

    /// `share` of the column's variance, but no finer than its numbers can resolve.
    pub fn least_variance(&self, share: f64) -> f64 {
        (share * self.variance).max((f64::EPSILON * self.mean).powi(2)).max(f64::MIN_POSITIVE)
    }

    /// If the value nearest to `place` is repeated, as rounding makes it, the distance to the next one.
    pub fn rounding_near(&self, cells: &[f64], place: f64) -> Option<f64> {
        let sorted = self.sorted.get_or_init(|| {
            let spaced = cells.iter().step_by(cells.len().div_ceil(ROWS_LOOKED_AT));
            let mut sorted: Vec<f64> = spaced.copied().filter(|cell| !cell.is_nan()).collect();
            sorted.sort_unstable_by(f64::total_cmp);
            sorted
        });
        let above = sorted.partition_point(|&cell| cell < place);
        let around = [above.wrapping_sub(1), above].into_iter().filter_map(|index| sorted.get(index));
        let &nearest = around.min_by(|a, b| (*a - place).abs().total_cmp(&(*b - place).abs()))?;
        let (first, end) =
            (sorted.partition_point(|&cell| cell < nearest), sorted.partition_point(|&cell| cell <= nearest));
        let neighbours = [first.wrapping_sub(1), end].into_iter().filter_map(|index| sorted.get(index));
        neighbours.map(|cell| (cell - nearest).abs()).reduce(f64::min).filter(|_| end - first > 1)
    }
}

impl Points {
    /// The columns that no Gaussian can be fitted to, each with a note: those that are constant, and those that
    /// follow exactly from earlier ones. Leave them out before a new fit.
    pub fn redundant(&self) -> Vec<(usize, String)> {
        let varies = |cells: &[f64]| {
            let mut seen = cells.iter().filter(|cell| !cell.is_nan());
            seen.next().is_some_and(|first| seen.any(|cell| cell != first))
        };
        let (varying, constant): (Vec<usize>, Vec<usize>) =
            (0..self.dimension()).partition(|&column| varies(&self.columns[column]));
        let name = |column: usize| quoted(&self.names[column]);
        let mut reasons: Vec<_> =
            constant.into_iter().map(|column| (column, "it is constant".to_owned())).collect();
        for (column, sources) in self.dependent(&varying) {
            reasons.push((
                column,
                match sources[..] {
                    [source] => format!("it is a copy of {}, up to its units", name(source)),
                    _ => format!(
                        "it follows exactly from {}",
                        crate::error::listed(sources.into_iter().map(name))
                    ),
                },
            ));
        }
        reasons.sort();
        reasons
            .into_iter()
            .map(|(column, reason)| (column, format!("Column {} is left out: {reason}.", name(column))))
            .collect()
    }

    /// Each of `columns` that is a linear function of earlier ones, and which those are.
    fn dependent(&self, columns: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let complete = |&row: &usize| columns.iter().all(|&column| !self.columns[column][row].is_nan());
        let stride = (self.rows() / ROWS_LOOKED_AT.max(columns.len() + 64)).max(1);
        let mut rows: Vec<usize> = (0..self.rows()).step_by(stride).filter(complete).collect();
        let mut found = self.regress(columns, &rows);
        if !found.is_empty() && stride > 1 {
            // What holds in some rows must hold in all.
            let mut suspects: Vec<usize> =
                found.into_iter().flat_map(|(column, sources)| sources.into_iter().chain([column])).collect();
            suspects.sort_unstable();
            suspects.dedup();
            rows = (0..self.rows())
                .filter(|&row| suspects.iter().all(|&column| !self.columns[column][row].is_nan()))
                .collect();
            found = self.regress(&suspects, &rows);
        }
        // A column that is there where its sources are missing still adds something.
        found.retain(|(column, sources)| {
            let adds = |row: usize| {
                !self.columns[*column][row].is_nan()
                    && sources.iter().any(|&source| self.columns[source][row].is_nan())
            };
            !sources.is_empty() && (sources.len() == 1 || !(0..self.rows()).any(adds))
        });
        found
    }

    /// Gram-Schmidt on the centred `rows`. Each unit vector keeps its recipe in terms of the columns.
    fn regress(&self, columns: &[usize], rows: &[usize]) -> Vec<(usize, Vec<usize>)> {
        let (mut basis, mut found) = (Vec::<(Vec<f64>, Vec<f64>)>::new(), Vec::new());
        for (index, &column) in columns.iter().enumerate() {
            let mut rest: Vec<f64> = rows.iter().map(|&row| self.columns[column][row]).collect();
            let Column { mean, variance, .. } = Column::of(&rest);
            rest.iter_mut().for_each(|cell| *cell = (*cell - mean) / (variance * rows.len() as f64).sqrt());
            let mut recipe: Vec<f64> = (0..=index).map(|other| f64::from(other == index)).collect();
            for (unit, made_of) in &basis {
                let along = dense::dot(&rest, unit);
                rest.iter_mut()
                    .zip(unit)
                    .chain(recipe.iter_mut().zip(made_of))
                    .for_each(|(cell, unit)| *cell -= along * unit);
            }
            let length = dense::dot(&rest, &rest).sqrt();
            let sources: Vec<usize> =
                (0..index).filter(|&other| recipe[other].abs() > 1e-5).map(|other| columns[other]).collect();
            if length > 1e-6 {
                rest.iter_mut().chain(&mut recipe).for_each(|cell| *cell /= length);
                basis.push((rest, recipe));
            } else if rows.len() > sources.len() + 2 {
                // With fewer rows, any column follows from so many others.
                found.push((column, sources));
            }
        }
        found
    }

    /// The number of different rows with anything observed, counted no further than `most`.
    pub(super) fn distinct_rows(&self, most: usize) -> usize {
        let mut seen = HashSet::default();
        for row in
            (0..self.rows()).map(|row| self.row(row)).filter(|row| row.iter().any(|cell| !cell.is_nan()))
        {
            seen.insert(row.into_iter().map(|cell| (cell + 0.0).to_bits()).collect::<Vec<_>>());
            if seen.len() >= most {
                break;
            }
        }
        seen.len()
    }
}
