//! Arranging a table's rows as the steps of sequences, by a column of groups and a column of times.

use super::Table;
use crate::error::{Error, Result, counted};
use crate::formats::composed;
use crate::limits;
use crate::models::Vocabulary;

/// The row of a step that fills a gap.
const NO_ROW: u32 = u32::MAX;

/// What to do where the time jumps by more than one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gaps {
    /// Put in missing steps.
    #[default]
    Fill,
    /// Start a new sequence.
    Split,
    Ignore,
}

#[derive(Debug, Default)]
pub struct Steps {
    /// Each step's row. Empty where the steps are the rows as they stand.
    rows: Vec<u32>,
    /// Where each sequence ends.
    pub ends: Vec<usize>,
    /// Each sequence's group. Empty without groups.
    pub names: Vec<String>,
    pub notes: Vec<String>,
}

impl Steps {
    /// `None` for a step that fills a gap.
    pub fn row(&self, step: usize) -> Option<usize> {
        self.rows.get(step).map_or(Some(step), |&row| (row != NO_ROW).then_some(row as usize))
    }

    /// Fills or splits at each gap. `skipped` counts the steps that are absent between two rows.
    fn bridge(&mut self, gaps: Gaps, skipped: impl Fn([u32; 2]) -> usize) {
        let notes = std::mem::take(&mut self.notes);
        let Self { rows, ends, names, .. } = std::mem::replace(self, Self { notes, ..Self::default() });
        for (index, (&start, &end)) in std::iter::once(&0).chain(&ends).zip(&ends).enumerate() {
            for step in start..end {
                self.rows.push(rows[step]);
                let absent = if step + 1 < end { skipped([rows[step], rows[step + 1]]) } else { 0 };
                if gaps == Gaps::Fill {
                    self.rows.extend(std::iter::repeat_n(NO_ROW, absent));
                }
                if step + 1 == end || gaps == Gaps::Split && absent > 0 {
                    self.ends.push(self.rows.len());
                    self.names.extend(names.get(index).cloned());
                }
            }
        }
    }

    /// A value for each row, as a value for each step.
    pub fn arrange<T: Copy>(&self, values: Vec<T>, missing: T) -> Vec<T> {
        if self.rows.is_empty() {
            return values;
        }
        self.rows.iter().map(|&row| values.get(row as usize).copied().unwrap_or(missing)).collect()
    }
}

impl Table {
    /// One sequence for each group, in order of time where that is clear. Whatever is irregular is noted.
    pub fn steps(&self, group: Option<usize>, time: Option<usize>, gaps: Gaps) -> Result<Steps> {
        let mut steps = Steps { ends: vec![self.rows()], ..Steps::default() };
        if group.is_none() && time.is_none() {
            return Ok(steps);
        }
        limits::room_for(self.rows(), 6, "ordering its rows")?;
        steps.rows = (0..self.rows() as u32).collect();
        if let Some(group) = group {
            self.gather(group, &mut steps)?;
        }
        if let Some(column) = time
            && let Some(times) = self.times(column, &mut steps.notes)?
        {
            let clock = Clock { table: self, column, times };
            if clock.sort(&mut steps) {
                clock.mend_gaps(&mut steps, gaps)?;
            }
        }
        if steps.rows.iter().enumerate().all(|(step, &row)| step == row as usize) {
            steps.rows = Vec::new();
        }
        Ok(steps)
    }

    fn gather(&self, column: usize, steps: &mut Steps) -> Result<()> {
        let (mut names, mut groups) = (Vocabulary::default(), Vec::with_capacity(self.rows()));
        for (row, cell) in self.texts(column).enumerate() {
            let cell = cell?;
            if cell.is_empty() {
                let cause = format!("this row has no group in {}", self.describe(column));
                return Err(self.blame(Error::input(cause, "Name the group on every row."), row));
            }
            groups.push(names.add(&composed(&cell)));
        }
        steps.rows.sort_by_key(|&row| groups[row as usize]);
        let lengths =
            steps.rows.chunk_by(|&a, &b| groups[a as usize] == groups[b as usize]).map(<[u32]>::len);
        steps.ends = lengths
            .scan(0, |end, len| {
                *end += len;
                Some(*end)
            })
            .collect();
        steps.names = names.words().to_vec();
        Ok(())
    }
}

struct Clock<'a> {
    table: &'a Table,
    column: usize,
    times: Vec<f64>,
}

/// The pairs of rows that follow each other in a sequence.
fn neighbours(steps: &Steps) -> impl Iterator<Item = [u32; 2]> + Clone {
    let starts = std::iter::once(&0).chain(&steps.ends);
    starts
        .zip(&steps.ends)
        .flat_map(|(&start, &end)| steps.rows[start..end].windows(2).map(|pair| [pair[0], pair[1]]))
}

impl Clock<'_> {
    fn interval(&self, [before, after]: [u32; 2]) -> f64 {
        self.times[after as usize] - self.times[before as usize]
    }

    fn place(&self, rows: [u32; 2]) -> String {
        let [before, after] = rows.map(|row| self.table.cell(row as usize, self.column));
        format!("from {before} to {after} on line {}", self.table.line(rows[1] as usize))
    }

    /// Sorts each sequence, unless a time repeats, as when several series share a file. Returns whether time now never falls.
    fn sort(&self, steps: &mut Steps) -> bool {
        let name = self.table.describe(self.column);
        let back = neighbours(steps).find(|&pair| self.interval(pair) < 0.0);
        let unsorted = back.map(|_| steps.rows.clone());
        if back.is_some() {
            let mut start = 0;
            for &end in &steps.ends {
                steps.rows[start..end]
                    .sort_by(|&a, &b| self.times[a as usize].total_cmp(&self.times[b as usize]));
                start = end;
            }
        }
        let repeat = neighbours(steps).find(|&pair| self.interval(pair) == 0.0);
        let note = match (back, repeat) {
            (None, None) => return true,
            (Some(back), None) => format!(
                "The rows are out of order: {name} goes back {}. They were sorted by it; --time none keeps the file's order.",
                self.place(back)
            ),
            (Some(back), Some(_)) => format!(
                "The rows are out of order: {name} goes back {}. Times also repeat, so the file's order was kept. If it holds several series, pass --group.",
                self.place(back)
            ),
            (None, Some(repeat)) => format!(
                "The time in {name} repeats, first {}. Each row is still one step.",
                self.place(repeat)
            ),
        };
        steps.notes.push(note);
        if let (Some(rows), Some(_)) = (unsorted, repeat) {
            steps.rows = rows;
        }
        back.is_none() || repeat.is_none()
    }

    fn mend_gaps(&self, steps: &mut Steps, mut gaps: Gaps) -> Result<()> {
        let name = self.table.describe(self.column);
        let mut intervals: Vec<f64> =
            neighbours(steps).map(|pair| self.interval(pair)).filter(|&interval| interval > 0.0).collect();
        let Some(middle) = intervals.len().checked_sub(1).map(|last| last / 2) else { return Ok(()) };
        let usual = *intervals.select_nth_unstable_by(middle, f64::total_cmp).1;
        let skipped = |pair| ((self.interval(pair) / usual).round() - 1.0).clamp(0.0, 1e15) as usize;
        let is_uneven = |&pair: &[u32; 2]| {
            let ratio = self.interval(pair) / usual;
            ratio > 0.0 && (ratio - ratio.round().max(1.0)).abs() > 0.25
        };
        let uneven = neighbours(steps).find(is_uneven);
        if let Some(first) = uneven {
            let count = neighbours(steps).filter(is_uneven).count();
            let note = format!(
                "The times in {name} are unevenly spaced at {}, first {}. The model takes each row as one step.",
                counted(count, "place"),
                self.place(first)
            );
            steps.notes.push(note);
            if count * 10 > intervals.len() && gaps == Gaps::Fill {
                gaps = Gaps::Ignore;
            }
        }
        let jumps = neighbours(steps).filter(|&pair| skipped(pair) > 0);
        let Some(first) = jumps.clone().next() else { return Ok(()) };
        let (count, absent) = (jumps.clone().count(), jumps.map(skipped).fold(0, usize::saturating_add));
        // After so long a wait a state has forgotten its past, and the steps would only take room.
        if gaps == Gaps::Fill && absent > 4 * steps.rows.len() + 10_000 {
            gaps = Gaps::Split;
        }
        let outcome = match gaps {
            Gaps::Fill => format!("{} put in", counted(absent, "missing step")),
            Gaps::Split => "a new sequence starts after each".into(),
            Gaps::Ignore => "each is taken as one step".into(),
        };
        let note = format!(
            "The time in {name} has {}, first {}: {outcome}. See --gaps.",
            counted(count, "gap"),
            self.place(first)
        );
        steps.notes.push(note);
        if gaps == Gaps::Fill {
            limits::OBSERVATIONS.check(steps.rows.len() + absent)?;
        }
        steps.bridge(gaps, skipped);
        Ok(())
    }
}
