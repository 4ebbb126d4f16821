//! Arranging a table's rows as the steps of sequences, by a column of groups and a column of times.

use super::dates::{EPOCH, Moment, moment};
use super::{Content, Table};
use crate::error::{Error, Result, counted, quoted};
use crate::formats::{Vocabulary, composed};
use crate::limits;
use rayon::prelude::*;

const DAY: f64 = 86_400.0;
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

    /// Each row's time in some even unit, or `None` with a note if a row has none.
    fn times(&self, column: usize, notes: &mut Vec<String>) -> Result<Option<Vec<f64>>> {
        let times = match self.columns[column].content {
            Content::Numbers => {
                let numbers = self.numbers(&[column])?.remove(0);
                let days: Option<Vec<_>> = numbers.iter().map(|&number| compact_date(number)).collect();
                numbers
                    .iter()
                    .position(|time| time.is_nan())
                    .map_or_else(|| Ok(days.map_or(numbers, |days| ticks(&days))), Err)
            }
            _ => self.dates(column, notes),
        };
        if let Err(row) = times {
            notes.push(format!(
                "The order of the rows was not checked, since {} in {} on line {} is not a time.",
                quoted(&self.cell(row, column)),
                self.describe(column),
                self.line(row)
            ));
        }
        Ok(times.ok())
    }

    /// Fails with the first row that has no date.
    fn dates(&self, column: usize, notes: &mut Vec<String>) -> Result<Vec<f64>, usize> {
        // The time of day may stand in a column of its own.
        let clock = |row| moment(&self.cell(row, column + 1), true).filter(|time| time.day == EPOCH);
        let has_clock = clock(0).is_some();
        let read = |day_first: bool| {
            let read_row = |row: usize| {
                let Moment { day, seconds } = moment(&self.cell(row, column), day_first)?;
                Some(Moment { day, seconds: seconds + if has_clock { clock(row)?.seconds } else { 0.0 } })
            };
            let moments: Option<Vec<_>> = (0..self.rows()).into_par_iter().map(read_row).collect();
            moments
                .map(|moments| ticks(&moments))
                .ok_or_else(|| (0..self.rows()).position(|row| read_row(row).is_none()).unwrap_or(0))
        };
        let first = self.cell(0, column);
        if first.bytes().take_while(u8::is_ascii_digit).count() > 2 {
            return read(true);
        }
        match (read(true), read(false)) {
            (Ok(day_first), Ok(month_first)) if day_first != month_first => {
                let jumps = |times: &[f64]| times.windows(3).filter(|t| t[2] - t[1] != t[1] - t[0]).count();
                let span = |times: &[f64]| (jumps(times), (times[times.len() - 1] - times[0]).abs());
                let (times, first) = if span(&day_first) <= span(&month_first) {
                    (day_first, "day")
                } else {
                    (month_first, "month")
                };
                notes.push(format!(
                    "Read the dates in {} with the {first} first, which spaces them most evenly.",
                    self.describe(column)
                ));
                Ok(times)
            }
            (Ok(times), _) | (_, Ok(times)) => Ok(times),
            (Err(one), Err(other)) => Err(one.max(other)),
        }
    }
}

/// A date written as a number, such as 20240131 or 202401.
fn compact_date(number: f64) -> Option<Moment> {
    let digits = if (1.8e5..2.2e5).contains(&number) { number * 100.0 + 1.0 } else { number } as i32;
    let day =
        jiff::civil::Date::new((digits / 10_000) as i16, (digits / 100 % 100) as i8, (digits % 100) as i8)
            .ok()?;
    ((18_000_000..22_000_000).contains(&digits) && number.fract() == 0.0)
        .then_some(Moment { day, seconds: 0.0 })
}

/// Months for a monthly series, working days for one that has no weekends, and otherwise seconds.
fn ticks(moments: &[Moment]) -> Vec<f64> {
    let first = moments[0];
    let all = |holds: &dyn Fn(&Moment) -> bool| {
        moments.iter().all(|moment| moment.seconds == first.seconds && holds(moment))
    };
    let days = |moment: &Moment| moment.day.duration_since(EPOCH).as_secs() / DAY as i64;
    let monthly = all(&|moment| moment.day.day() == first.day.day())
        || all(&|moment| moment.day == moment.day.last_of_month());
    let working = all(&|moment| moment.day.weekday().to_monday_zero_offset() < 5);
    let tick = |moment: &Moment| {
        // The epoch was a Thursday.
        let since_monday = days(moment) + 3;
        match (monthly, working) {
            (true, _) => f64::from(moment.day.year()) * 12.0 + f64::from(moment.day.month()),
            (_, true) => (since_monday.div_euclid(7) * 5 + since_monday.rem_euclid(7)) as f64,
            _ => days(moment) as f64 * DAY + moment.seconds,
        }
    };
    moments.iter().map(tick).collect()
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

    /// Sorts each sequence, unless a time repeats, as when several series share a file. Returns whether time now rises.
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
        let (rows, ends, names) = (
            std::mem::take(&mut steps.rows),
            std::mem::take(&mut steps.ends),
            std::mem::take(&mut steps.names),
        );
        for (index, (&start, &end)) in std::iter::once(&0).chain(&ends).zip(&ends).enumerate() {
            for step in start..end {
                steps.rows.push(rows[step]);
                let absent = if step + 1 < end { skipped([rows[step], rows[step + 1]]) } else { 0 };
                if gaps == Gaps::Fill {
                    steps.rows.extend(std::iter::repeat_n(NO_ROW, absent));
                }
                if step + 1 == end || gaps == Gaps::Split && absent > 0 {
                    steps.ends.push(steps.rows.len());
                    steps.names.extend(names.get(index).cloned());
                }
            }
        }
        Ok(())
    }
}
