//! lsa on public data.
