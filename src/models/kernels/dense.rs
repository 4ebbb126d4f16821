//! Small square matrices, flat and stored by rows. At these sizes a call into faer costs more than the work.

/// Four partial sums, so that the loop is not one chain of additions.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a_fours, a_rest), (b_fours, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

/// The lower triangular L with L·Lᵀ = `matrix`, if that is positive definite.
pub fn cholesky(matrix: &[f64], d: usize) -> Option<Vec<f64>> {
    let mut lower = vec![0.0; d * d];
    for j in 0..d {
        let pivot = matrix[j * d + j] - dot(&lower[j * d..][..j], &lower[j * d..]);
        if !(pivot > 0.0 && pivot.is_finite()) {
            return None;
        }
        lower[j * d + j] = pivot.sqrt();
        let scale = pivot.sqrt().recip();
        for i in j + 1..d {
            lower[i * d + j] = (matrix[i * d + j] - dot(&lower[i * d..][..j], &lower[j * d..])) * scale;
        }
    }
    Some(lower)
}

/// Replaces `vector` with L⁻¹·`vector`.
pub fn solve_lower(lower: &[f64], vector: &mut [f64]) {
    let d = vector.len();
    for i in 0..d {
        vector[i] = (vector[i] - dot(&vector[..i], &lower[i * d..])) / lower[i * d + i];
    }
}

pub fn invert_lower(lower: &[f64], d: usize) -> Vec<f64> {
    let mut inverse = vec![0.0; d * d];
    for i in 0..d {
        let (above, row) = inverse.split_at_mut(i * d);
        let scale = lower[i * d + i].recip();
        for j in 0..i {
            let factor = lower[i * d + j] * scale;
            row[..=j].iter_mut().zip(&above[j * d..]).for_each(|(entry, above)| *entry -= factor * above);
        }
        row[i] = scale;
    }
    inverse
}

/// (L·Lᵀ)⁻¹.
pub fn inverse_from(lower: &[f64], d: usize) -> Vec<f64> {
    let columns = transposed(&invert_lower(lower, d), d);
    let entry = |i: usize, j: usize| dot(&columns[i * d..][i.max(j)..d], &columns[j * d + i.max(j)..]);
    (0..d * d).map(|cell| entry(cell / d, cell % d)).collect()
}

pub fn transposed(matrix: &[f64], d: usize) -> Vec<f64> {
    (0..d).flat_map(|column| matrix[column..].iter().step_by(d).copied()).collect()
}

/// A symmetric matrix's eigenvalues, rising, each with its unit vector. Empty if the matrix is not finite.
pub fn eigen(matrix: &[f64], d: usize) -> Vec<(f64, Vec<f64>)> {
    let Ok(parts) = faer::MatRef::from_row_major_slice(matrix, d, d).self_adjoint_eigen(faer::Side::Lower)
    else {
        return Vec::new();
    };
    (0..d).map(|index| (parts.S()[index], parts.U().col(index).iter().copied().collect())).collect()
}
