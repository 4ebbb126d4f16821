//! Telling a column of measurements from one that only numbers or dates the rows.

use super::Table;

/// Whether a numeric column measures something, or only numbers or dates the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Measurement,
    Index,
    Time,
}

const INDEX_NAMES: &[&str] =
    &["id", "index", "idx", "row", "rownames", "row.names", "unnamed: 0", "#", "no.", "nr"];
const DATE_NAMES: &[&str] = &[
    "year",
    "yr",
    "date",
    "datetime",
    "timestamp",
    "jahr",
    "année",
    "annee",
    "año",
    "ano",
    "anno",
    "年",
    "年份",
    "год",
];
/// These also name measurements, such as a reaction time, so the values must run in order.
const TIME_NAMES: &[&str] = &[
    "t", "ts", "time", "step", "timestep", "epoch", "frame", "period", "quarter", "month", "week", "day",
    "hour", "minute", "second", "seconds", "datum", "zeit",
];

impl Table {
    /// Whether a column's heading, or its lack of one, says that it numbers or dates the rows.
    pub(crate) fn is_headed_as_label(&self, column: usize) -> bool {
        let name = self.columns[column].name.to_lowercase();
        let is_listed =
            [INDEX_NAMES, DATE_NAMES, TIME_NAMES].iter().any(|names| names.contains(&name.as_str()));
        is_listed || self.has_header && !self.columns[column].named
    }

    /// Judges a column of numbers by its heading and its `values`.
    pub fn role(&self, column: usize, values: &[f64]) -> Role {
        let named = self.columns[column].named;
        let name = if named { self.columns[column].name.to_lowercase() } else { String::new() };
        let first_word = name.split([' ', '_', '(', '[']).next().unwrap_or("");
        let present = || values.iter().copied().filter(|value| !value.is_nan());
        let whole = present().all(|value| value.fract() == 0.0);
        let steps = || values.windows(2).map(|pair| pair[1] - pair[0]);
        let nearly_all = |holds: &dyn Fn(f64) -> bool| {
            steps().filter(|&step| !holds(step)).nth(values.len() / 5).is_none()
        };
        let first_step = || {
            let mut first: Vec<f64> = steps().take(9).collect();
            first.sort_by(f64::total_cmp);
            first.get(first.len() / 2).copied().filter(|step| step.is_normal())
        };
        let evenly = |by: f64| nearly_all(&|step| (step - by).abs() <= 1e-6 * by.abs());
        let even = first_step().filter(|&by| evenly(by));
        let rising = nearly_all(&|step| step > 0.0);
        let within = |low: f64, high: f64| present().all(|value| (low..high).contains(&value));
        let row_names = column == 0 && self.has_header && !named;
        let is_id = INDEX_NAMES.contains(&name.as_str()) || name.ends_with("_id") || name.ends_with(" id");
        if whole && (row_names || is_id) {
            return Role::Index;
        }
        let is_date = DATE_NAMES.contains(&name.as_str()) && (whole || rising) || name == "timestamp";
        let is_time = TIME_NAMES.contains(&name.as_str()) && rising
            || TIME_NAMES.contains(&first_word) && even.is_some() && values.len() > 2
            || ["month", "quarter"].contains(&name.as_str()) && whole && within(1.0, 13.0);
        let years = within(1500.0, 2200.0) && values.len() > 3;
        let stamps = values.len() > 3 && (within(1e9, 2.2e9) || within(1e12, 2.2e12) || within(1.8e7, 2.2e7));
        let in_order = values.len() > 7 && steps().all(|step| step > 0.0) && column == 0;
        match even {
            _ if is_date || is_time => Role::Time,
            Some(_) if whole && (years || stamps) => Role::Time,
            _ if whole && (years || stamps) && in_order => Role::Time,
            Some(1.0) if whole && values.len() > 3 && steps().all(|step| step == 1.0) => {
                let counts_rows = values[0] == 0.0 || values[0] == 1.0 || values.len() > 7;
                if counts_rows { Role::Index } else { Role::Measurement }
            }
            Some(1.0) if whole && values.len() > 7 => Role::Time,
            Some(_) if whole && in_order => Role::Time,
            _ => Role::Measurement,
        }
    }
}
