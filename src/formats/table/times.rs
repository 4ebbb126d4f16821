//! A column of times as numbers in which one step is always the same amount.

use super::dates::{EPOCH, Moment, moment};
use super::{Content, Table};
use crate::error::{Result, quoted};
use rayon::prelude::*;

const DAY: f64 = 86_400.0;

impl Table {
    /// Each row's time in some even unit, or `None` with a note if a row has none.
    pub(super) fn times(&self, column: usize, notes: &mut Vec<String>) -> Result<Option<Vec<f64>>> {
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
                .map(|moments| past_midnight(ticks(&moments), &moments))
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

/// Times of day with no date go on into the next day, or the one before, where a column that runs one way
/// jumps over half a day the other way.
fn past_midnight(mut times: Vec<f64>, moments: &[Moment]) -> Vec<f64> {
    if moments.iter().any(|moment| moment.day != EPOCH) {
        return times;
    }
    let steps = || moments.windows(2).map(|pair| pair[1].seconds - pair[0].seconds);
    let [rises, falls] = [1.0, -1.0].map(|way| steps().filter(|step| step * way > 0.0).count());
    if rises.max(falls) >= 3 * rises.min(falls) {
        let (way, mut days) = (if rises >= falls { 1.0 } else { -1.0 }, 0.0);
        for (time, step) in times[1..].iter_mut().zip(steps()) {
            days += if step * way < -DAY / 2.0 { way } else { 0.0 };
            *time += days * DAY;
        }
    }
    times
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
