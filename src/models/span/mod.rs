//! Poisson span extraction.
