//! The stated limits of size. `docs/formats.md` lists them.

use crate::error::{Error, Result};

pub struct Limit {
    pub name: &'static str,
    pub most: usize,
}

pub const SPAN_LENGTH: Limit = Limit { name: "span positions", most: 20_000_000 };
pub const OBSERVATIONS: Limit = Limit { name: "observations", most: 200_000_000 };
pub const STATES: Limit = Limit { name: "states or components", most: 1_024 };
pub const COLUMNS: Limit = Limit { name: "columns", most: 4_096 };
pub const FILE_BYTES: Limit = Limit { name: "bytes in one input", most: 16 << 30 };

impl Limit {
    pub fn check(&self, found: usize) -> Result<()> {
        if found <= self.most {
            return Ok(());
        }
        let Self { name, most } = self;
        Err(Error::input(format!("{found} is past the limit on {name}"), format!("Use at most {most}.")))
    }
}

/// Refuses a job before it starts if the system would not grant `rows × columns` eight-byte numbers.
pub fn room_for(rows: usize, columns: usize, what: &str) -> Result<()> {
    let numbers = rows.saturating_mul(columns);
    let mut probe = Vec::<f64>::new();
    let granted = probe.try_reserve_exact(numbers);
    // An allocation that nothing reads may be optimised away, and would then always succeed.
    std::hint::black_box(&probe);
    granted.map_err(|_| {
        let gigabytes = numbers as f64 * 8e-9;
        Error::input(
            format!("{what} would take {gigabytes:.1} GB, which is past the limit on available memory"),
            "Use less data or a smaller model.",
        )
    })
}
