//! Gaussian mixtures, and the Gaussians that they share with hidden Markov models.

mod block;
mod covariance;
mod densities;
mod gaussians;
mod model;
mod moments;
mod responsibilities;

pub(crate) use block::Block;
pub use covariance::Covariance;
pub(crate) use covariance::Layout;
pub(crate) use densities::Densities;
pub(crate) use gaussians::column_name;
pub use gaussians::{Gaussians, Structure};
pub use model::Gmm;
pub(crate) use moments::Moments;
pub(crate) use responsibilities::Wanted;
