//! Dates and times of day as people spell them.

use jiff::civil::{Date, date};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
pub const EPOCH: Date = date(1970, 1, 1);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub day: Date,
    /// Since the start of that day in UTC, so a time zone can take it outside the day.
    pub seconds: f64,
}

/// `day_first` says how to read `01/02/2024`.
pub fn moment(cell: &str, day_first: bool) -> Option<Moment> {
    if cell.len() > 48 {
        return None;
    }
    let Some(colon) = cell.find(':') else {
        return Some(Moment { day: day(cell, day_first)?, seconds: 0.0 });
    };
    let (before, clock) = cell.split_at(cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let before = before.trim_end_matches([' ', 'T', ',', '_']);
    Some(Moment {
        day: if before.is_empty() { EPOCH } else { day(before, day_first)? },
        seconds: seconds(clock)?,
    })
}

pub fn is_date(cell: &str) -> bool {
    moment(cell, true).or_else(|| moment(cell, false)).is_some()
}

fn day(text: &str, day_first: bool) -> Option<Date> {
    if let Some((year, quarter)) = text.split_once(['Q', 'q']) {
        let quarter = quarter.parse::<i8>().ok().filter(|quarter| (1..=4).contains(quarter))?;
        return Date::new(year.trim_end_matches([' ', '-']).parse().ok()?, 3 * quarter - 2, 1).ok();
    }
    let mut numbers = smallvec::SmallVec::<[(i16, usize); 3]>::new();
    let mut named_month = None;
    for part in text.split(['-', '/', '.', ' ', ',', '年', '月', '日']).filter(|part| !part.is_empty()) {
        let starts = |name: &&str| {
            part.len() >= 3 && name.get(..part.len()).is_some_and(|start| start.eq_ignore_ascii_case(part))
        };
        match (part.parse(), MONTHS.iter().position(starts)) {
            (Ok(number), _) => numbers.push((number, part.len())),
            (_, Some(month)) => named_month = Some(month as i16 + 1),
            _ if WEEKDAYS.iter().any(starts) => {}
            _ => return None,
        }
    }
    let in_full = |(year, digits)| match digits {
        2 => Some(year + if year < 69 { 2000 } else { 1900 }),
        4 => Some(year),
        _ => None,
    };
    let (year, month, day) = match (named_month, numbers.as_slice()) {
        (Some(month), &[year]) => (in_full(year)?, month, 1),
        (Some(month), &[(year, 4), (day, _)]) => (year, month, day),
        (Some(month), &[(day, _), year]) => (in_full(year)?, month, day),
        (None, &[(year, 4), (month, _), (day, _)]) => (year, month, day),
        (None, &[(day, _), (month, _), year]) if day_first => (in_full(year)?, month, day),
        (None, &[(month, _), (day, _), year]) => (in_full(year)?, month, day),
        (None, &[(year, 4), (month, _)] | &[(month, _), (year, 4)]) if text.contains(['-', '/', '月']) => {
            (year, month, 1)
        }
        _ => return None,
    };
    Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
}

fn seconds(text: &str) -> Option<f64> {
    let (clock, rest) =
        text.split_at(text.find(|c: char| !matches!(c, '0'..='9' | ':' | '.')).unwrap_or(text.len()));
    let mut parts = clock.split(':').map(|part| part.parse::<f64>().ok());
    let (hour, minute, second) = (parts.next()??, parts.next()??, parts.next().unwrap_or(Some(0.0))?);
    let rest = rest.trim().trim_start_matches("UTC").trim_start_matches("GMT");
    let hour = match rest {
        "" | "Z" => hour,
        "AM" | "am" => hour % 12.0,
        "PM" | "pm" => hour % 12.0 + 12.0,
        zone => {
            let digits = zone.strip_prefix(['+', '-'])?.replace(':', "");
            let offset = f64::from(digits.parse::<u16>().ok()?);
            let ahead =
                if digits.len() > 2 { (offset / 100.0).floor() + offset % 100.0 / 60.0 } else { offset };
            if zone.starts_with('+') { hour - ahead } else { hour + ahead }
        }
    };
    (minute < 60.0 && second < 61.0).then_some(hour * 3600.0 + minute * 60.0 + second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_day() {
        for spelling in [
            "2024-04-01",
            "2024/4/1",
            "1.4.2024",
            "01/04/24",
            "1 Apr 2024",
            "Mon, April 1, 2024",
            "2024-04",
            "2024Q2",
            "2024年4月1日",
        ] {
            assert_eq!(moment(spelling, true).map(|moment| moment.day), Some(date(2024, 4, 1)), "{spelling}");
        }
    }

    #[test]
    fn a_clock_is_read_with_its_zone() {
        for spelling in ["2024-04-01T13:30:00Z", "4/1/2024 1:30 PM", "2024-04-01 15:30:00+02:00", "13:30"] {
            assert_eq!(moment(spelling, false).map(|moment| moment.seconds), Some(48_600.0), "{spelling}");
        }
    }

    #[test]
    fn words_and_numbers_are_not_dates() {
        assert!(!["may", "3.6", "2024.5", "Q", "1-2", "a:b", "2024-13-13"].into_iter().any(is_date));
    }
}
