//! ngram on public data.
