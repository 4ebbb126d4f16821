//! The sparse solver against matrices whose singular values are known, and against a dense one.

use crate::assert_all_near;
use rand::{RngExt, SeedableRng};
use std::collections::BTreeMap;
use std::sync::Arc;
use trellis::error::{Error, ErrorKind};
use trellis::models::lsa::{Counts, Cutoffs, Factors, Hit, Matrix, Side, Space, Sparse, Weighting, best};

type Document = Vec<(usize, f64)>;

fn matrix(documents: &[Document]) -> Matrix {
    let mut counts = Sparse::new(1 + documents.iter().flatten().map(|(word, _)| *word).max().unwrap());
    documents.iter().for_each(|document| counts.push_row(document.iter().copied()));
    Matrix::new(&Counts::new(counts), Weighting::Count, &Cutoffs::default()).unwrap()
}

fn factors(matrix: &Matrix, rank: usize) -> Factors {
    Factors::new(matrix, rank, 0, &|_| Ok(())).unwrap()
}

/// Low-numbered words are the common ones.
fn random_documents(seed: u64, count: usize, words: usize) -> Vec<Document> {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let document = |_| {
        let mut counts = BTreeMap::new();
        for _ in 0..12 {
            *counts.entry((words as f64).powf(random.random()) as usize - 1).or_insert(0.0) += 1.0;
        }
        counts.into_iter().collect()
    };
    (0..count).map(document).collect()
}

fn diagonal(values: impl Iterator<Item = f64>, first_word: usize) -> Vec<Document> {
    values.enumerate().map(|(index, value)| vec![(first_word + index, value)]).collect()
}

/// X·V = U·Σ, and the columns of U are orthonormal.
#[track_caller]
fn assert_decomposes(matrix: &Matrix, factors: &Factors) {
    let (terms, rank) = (0..matrix.count(Side::Terms), factors.dimensions());
    let u = |term, dimension| factors.unit(Side::Terms, term, dimension);
    for (d, value) in factors.singular_values.iter().enumerate() {
        for term in terms.clone() {
            let row = matrix.by(Side::Terms).row(term);
            let image: f64 = row.map(|(document, x)| x * factors.unit(Side::Documents, document, d)).sum();
            assert!((image / value - u(term, d)).abs() < 1e-5, "term {term} of dimension {d}");
        }
        for other in d..rank {
            let overlap: f64 = terms.clone().map(|term| u(term, d) * u(term, other)).sum();
            assert!((overlap - f64::from(d == other)).abs() < 1e-6, "dimensions {d} and {other}: {overlap}");
        }
    }
}

#[test]
fn lanczos_agrees_with_the_dense_decomposition_on_either_side() {
    for (seed, (documents, words, rank)) in
        (0..).zip([(300, 2000, 20), (900, 250, 30), (200, 900, 1), (150, 700, 9)])
    {
        let matrix = matrix(&random_documents(seed, documents, words));
        let (sparse, dense) = (factors(&matrix, rank), factors(&matrix, 300));
        assert!(dense.complete && !sparse.complete);
        assert_all_near(&sparse.singular_values, &dense.singular_values[..rank], 1e-9);
        let total: f64 = dense.singular_values.iter().map(|value| value * value).sum();
        assert!((total / matrix.energy - 1.0).abs() < 1e-12);
        assert_all_near(sparse.vectors(Side::Terms).row(0), &dense.vectors(Side::Terms).row(0)[..rank], 1e-4);
        assert_decomposes(&matrix, &sparse);
    }
}

#[test]
fn every_copy_of_a_value_repeated_thirty_times_is_found() {
    let mut documents = random_documents(1, 400, 1500);
    let mut wanted = factors(&matrix(&documents), 400).singular_values;
    let repeated = wanted[4].floor();
    documents.extend(diagonal(std::iter::repeat_n(repeated, 30), 1500));
    wanted.extend([repeated; 30]);
    wanted.sort_by(|a, b| b.total_cmp(a));
    let matrix = matrix(&documents);
    for rank in [20, 45] {
        let found = factors(&matrix, rank);
        assert_all_near(&found.singular_values, &wanted[..rank], 1e-8);
        assert_decomposes(&matrix, &found);
    }
}

#[test]
fn values_that_nearly_repeat_are_all_found() {
    for gap in [1e-3, 1e-5, 1e-7, 1e-9] {
        let cluster = (0..25).map(|index| 900.0 * (1.0 - gap * f64::from(index)));
        let wanted: Vec<f64> = cluster.chain((1..600).rev().map(f64::from)).collect();
        let found = factors(&matrix(&diagonal(wanted.iter().copied(), 0)), 30);
        assert_all_near(&found.singular_values, &wanted[..30], 1e-4);
    }
}

#[test]
fn a_matrix_with_few_distinct_values_does_not_stop_the_solver() {
    for counts in [[0, 0, 600], [3, 17, 580], [300, 150, 150]] {
        let runs = counts.into_iter().zip([5.0, 3.0, 1.0]);
        let wanted: Vec<f64> = runs.flat_map(|(count, value)| std::iter::repeat_n(value, count)).collect();
        let matrix = matrix(&diagonal(wanted.iter().copied(), 0));
        let found = factors(&matrix, 40);
        assert_all_near(&found.singular_values, &wanted[..40], 1e-9);
        assert_decomposes(&matrix, &found);
    }
}

#[test]
fn a_large_matrix_of_low_rank_gives_only_the_dimensions_that_it_has() {
    let document =
        |index: usize| (0..100).map(|word| (100 * (index % 3) + word, (index % 3 + 1) as f64)).collect();
    let found = factors(&matrix(&(0..300).map(document).collect::<Vec<_>>()), 10);
    assert_all_near(&found.singular_values, &[300.0, 200.0, 100.0], 1e-8);
    assert!(found.complete);
}

#[test]
fn a_document_outside_the_space_is_near_nothing() {
    let mut documents = random_documents(2, 400, 1500);
    documents.push(vec![(1500, 1.0)]);
    let matrix = Arc::new(matrix(&documents));
    let space = Space::new(matrix.clone(), Arc::new(factors(&matrix, 20)), 20);
    let points = [0, 400].map(|document| space.point(Side::Documents, document));
    let [inside, outside] = &space.nearest(Side::Documents, &points, usize::MAX)[..] else { panic!() };
    assert_eq!(inside.iter().find(|hit| hit.index == 400).unwrap().score, 0.0);
    assert_eq!(inside[0], Hit { index: 0, score: 1.0 });
    assert!(outside.is_empty());
}

#[test]
fn the_best_hits_are_those_of_a_stable_sort() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(3);
    let mut hits: Vec<Hit> =
        (0..500).map(|index| Hit { index, score: f64::from(random.random_range(0..40)) }).collect();
    let found = [1, 7, 100, 500].map(|top| (top, best(hits.iter().copied(), top)));
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    found.iter().for_each(|(top, found)| assert_eq!(found[..], hits[..*top]));
}

#[test]
fn the_solver_stops_when_it_is_told_to() {
    let stopped = Factors::new(&matrix(&random_documents(0, 400, 900)), 5, 0, &|_| Err(Error::cancelled()));
    assert_eq!(stopped.err().unwrap().kind, ErrorKind::Cancelled);
}
