//! Vector code, apart from the algorithms that call it.

pub mod dense;
