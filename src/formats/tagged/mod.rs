//! Tagged text.
