//! Gaussian mixtures.

mod gaussians;
mod model;

pub(crate) use gaussians::column_name;
pub use gaussians::{Gaussians, Structure};
pub use model::Gmm;
