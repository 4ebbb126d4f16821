//! Symbol sequences.
