//! tag on public data.
