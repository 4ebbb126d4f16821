//! Parallel corpora and their alignments.
