//! Poisson span extraction. From the first token, skip m tokens, m uniform on 1..s, then take
//! p tokens, p Poisson with mean λ, and repeat. E(n) is the probability that token n is taken.
//!
//! ```
//! use trellis::models::span::{Process, Table};
//!
//! let process = Process::new(8, 3.0)?;
//! let table = Table::new(process, 60, &|_| Ok(()))?;
//! assert!((table.hit.at(6) - 0.388_920_833).abs() < 1e-9);
//! assert!((table.hit.at(60) - process.limit()).abs() < 1e-6);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod calls;
mod coverage;
mod poisson;
mod process;
mod renewal;
mod sample;
mod table;
mod tally;
mod target;
mod translate;

pub use calls::{Call, call_tree, log2_plain_calls, memoised_calls};
pub use coverage::{Expected, Lengths};
pub(crate) use poisson::SpanLengths;
pub use process::Process;
pub use renewal::Curve;
pub(crate) use sample::Draw;
pub use sample::Sampler;
pub use table::Table;
pub use tally::{Observed, Tally};
pub(crate) use target::Basis;
pub use translate::Alignment;
