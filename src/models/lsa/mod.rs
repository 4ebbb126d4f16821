//! Latent semantic analysis.
