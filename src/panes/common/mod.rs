//! What the HMM and GMM tabs share: their data, their model's sheets, and the edits of both.

pub mod data;
pub mod decoding;
pub mod model;
pub mod parameters;
