//! parse on public data.
