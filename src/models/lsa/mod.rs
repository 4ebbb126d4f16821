//! Latent semantic analysis: the truncated singular value decomposition of a weighted
//! term-document matrix.
//!
//! ```text
//! X(t,j) = local(count of t in j) · global(t) / length(j)
//! X ≈ U·Σ·Vᵀ      terms are rows of U·Σ, documents rows of V·Σ = Xᵀ·U, and a query q is Uᵀ·q
//! ```
//!
//! Similarity is the cosine.
//!
//! ```
//! use std::sync::Arc;
//! use trellis::models::lsa::{Counts, Cutoffs, Factors, Matrix, Side, Space, Sparse, Weighting};
//!
//! // Words 0 and 2 never meet, but both meet word 1.
//! let mut documents = Sparse::new(3);
//! documents.push_row([(0, 1.0), (1, 1.0)]);
//! documents.push_row([(1, 1.0), (2, 1.0)]);
//! let matrix = Arc::new(Matrix::new(&Counts::new(documents), Weighting::Count, &Cutoffs::default())?);
//! let factors = Arc::new(Factors::new(&matrix, 2, 0, &|_| Ok(()))?);
//! assert_eq!(matrix.cosine(Side::Terms, 0, 2), 0.0);
//! let space = Space::new(matrix, factors, 1);
//! assert_eq!(space.point(Side::Terms, 0).cosine(space.point(Side::Terms, 2)), 1.0);
//! # Ok::<(), trellis::error::Error>(())
//! ```

mod basis;
mod dense;
mod factors;
mod lanczos;
mod matrix;
mod space;
mod sparse;

pub use dense::Dense;
pub use factors::Factors;
pub(crate) use factors::RANK;
pub(crate) use matrix::Dropped;
pub use matrix::{Counts, Cutoffs, Matrix, Side, Weighting};
pub(crate) use space::Leaders;
pub use space::{Hit, Point, Query, Space, best};
pub use sparse::Sparse;
