//! fits on public data.
