//! Small square matrices, flat and stored by rows.

/// The lower triangular L with L·Lᵀ = `matrix`, if that is positive definite.
pub fn cholesky(matrix: &[f64], d: usize) -> Option<Vec<f64>> {
    let mut lower = vec![0.0; d * d];
    for i in 0..d {
        for j in 0..=i {
            let known: f64 = lower[i * d..][..j].iter().zip(&lower[j * d..][..j]).map(|(a, b)| a * b).sum();
            let rest = matrix[i * d + j] - known;
            if i == j && !(rest > 0.0 && rest.is_finite()) {
                return None;
            }
            lower[i * d + j] = if i == j { rest.sqrt() } else { rest / lower[j * d + j] };
        }
    }
    Some(lower)
}
