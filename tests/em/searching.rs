//! The default search, and the choice of K.

use crate::build::*;
use rand::RngExt;
use rand_distr::StandardNormal;
use std::ops::RangeInclusive;
use trellis::cancel::Cancel;
use trellis::models::em::{
    Em, Family, Init, Model, Observations, Options, Parameters, Part, Plan, Points, Selection,
};
use trellis::models::hmm::{Emission, Hmm};
use trellis::models::mixture::Structure;

fn normals(count: usize, seed: u64) -> Vec<f64> {
    seeded(seed).sample_iter(StandardNormal).take(count).collect()
}

fn select(data: &Observations, plan: &Plan, sizes: Option<RangeInclusive<usize>>) -> Selection {
    Em::new(data, &Options::default(), &Cancel::default()).select(plan, sizes, &[], &mut |_| ()).unwrap()
}

fn chosen(selection: &Selection) -> usize {
    selection.choices[selection.chosen].size
}

#[test]
fn the_search_does_at_least_as_well_as_em_from_the_truth() {
    for (seed, family) in FAMILIES.into_iter().enumerate() {
        let (random, structure) = (&mut seeded(seed as u64), Structure::ALL[seed % 4]);
        let truth = random_model(family, 2, 2, structure, 0.0, random);
        let data = draw(&truth, &[600, 300], 0.05, random);
        let found = fit(&data, &Plan { structure, ..Plan::new(family, 2) });
        found.model.check().unwrap();
        let known = run(&truth, &data, &Options::default());
        assert_eq!((found.collapsed, known.collapsed), (vec![], vec![]), "{:?}", known.model);
        assert!(
            found.log_likelihood > known.log_likelihood - 0.01,
            "{family:?}: {} is below {}",
            found.log_likelihood,
            known.log_likelihood
        );
    }
}

#[test]
fn units_and_offsets_change_no_label_and_shift_the_likelihood_by_the_jacobian() {
    for (family, structure) in [
        (Family::Gmm, Structure::Full),
        (Family::Gmm, Structure::Tied),
        (Family::Gaussian, Structure::Diagonal),
    ] {
        let random = &mut seeded(3);
        let data = draw(&random_model(family, 3, 2, structure, 0.0, random), &[200], 0.0, random);
        let outcome = |scales: [f64; 2], offset: f64| {
            let columns = data.points().unwrap().columns.iter().zip(scales);
            let data = points(
                columns
                    .map(|(column, scale)| column.iter().map(|cell| cell * scale + offset).collect())
                    .collect(),
            );
            let fit = fit(&data, &Plan { structure, ..Plan::new(family, 3) });
            (
                fit.model.labels(&data, &Cancel::default()).unwrap(),
                fit.log_likelihood + 200.0 * (scales[0] * scales[1]).ln(),
            )
        };
        let plain = outcome([1.0, 1.0], 0.0);
        for (scales, offset) in [([1e-4, 1e-4], 0.0), ([1.0, 1.0], 1e8), ([1.0, 1e9], 0.0)] {
            let other = outcome(scales, offset);
            assert_eq!(other.0, plain.0);
            close(other.1, plain.1, 1e-5);
        }
    }
}

#[test]
fn states_come_out_by_rising_mean_on_any_seed() {
    let data = mixture(&[0.2, 0.5, 0.3], unit_gaussians(1, &[9.0, -9.0, 0.0])).sample(150, 0).unwrap().0;
    for seed in 0..4 {
        for init in [None, Some(Init::Random), Some(Init::Kmeans)] {
            assert!(
                fit(&data, &Plan { seed, init, ..Plan::new(Family::Gmm, 3) }).model.gaussians()[0]
                    .means
                    .is_sorted()
            );
        }
    }
}

#[test]
fn a_rounded_normal_sample_is_one_component() {
    for (seed, (spread, count)) in [(1.0, 500), (2.0, 300), (0.7, 2000), (5.0, 200)].into_iter().enumerate() {
        let data = points(vec![
            normals(count, seed as u64).into_iter().map(|cell| (cell * spread).round()).collect(),
        ]);
        assert_eq!(chosen(&select(&data, &Plan::new(Family::Gmm, 1), None)), 1, "spread {spread}");
    }
}

#[test]
fn tight_clusters_far_apart_are_no_collapse() {
    for gap in [1e4, 1e7] {
        let data = mixture(&[0.5, 0.5], unit_gaussians(2, &[0.0, 0.0, gap, gap])).sample(200, 0).unwrap().0;
        let selection = select(&data, &Plan::new(Family::Gmm, 1), None);
        let fit = &selection.choices[selection.chosen].fit;
        assert!(chosen(&selection) == 2 && fit.notes.is_empty(), "{:?}", fit.notes);
        close(fit.model.get(Part::Covariances.at(0, 0)), 1.0, 0.4);
    }
}

#[test]
fn a_spike_on_repeated_rows_never_wins_over_a_sound_fit() {
    let data = points(vec![
        normals(200, 0)
            .into_iter()
            .enumerate()
            .map(|(row, cell)| if row < 12 { 2.5 } else { cell + 6.0 * (row % 2) as f64 })
            .collect(),
    ]);
    let search = Em::new(&data, &Options::default(), &Cancel::default())
        .search(&Plan::new(Family::Gmm, 3), &mut |_| ())
        .unwrap();
    assert!(search.candidates.iter().any(|candidate| candidate.collapsed));
    let fit = run(&search.start, &data, &Options::default());
    assert!(
        fit.collapsed.is_empty()
            && fit.model.gaussians()[0].covariances.iter().all(|&variance| variance > 1e-4)
    );
}

#[test]
fn a_candidate_replays_its_own_curve() {
    let data = points(vec![normals(100, 0)]);
    let plan = Plan { restarts: Some(5), ..Plan::new(Family::Gaussian, 2) };
    let search = Em::new(&data, &Options::default(), &Cancel::default()).search(&plan, &mut |_| ()).unwrap();
    assert_eq!(search.candidates.len(), 5);
    for candidate in search.candidates {
        assert!(run(&candidate.start, &data, &Options::default()).history.starts_with(&candidate.history));
    }
}

#[test]
fn the_edge_of_the_range_is_no_choice_unless_bic_turns_there() {
    let mut noise = 0.0;
    let level = |(t, shock): (usize, f64)| {
        noise = 0.95 * noise + 0.3 * shock;
        8.0 * (t / 100 % 3) as f64 + noise
    };
    let series = points(vec![normals(1200, 0).into_iter().enumerate().map(level).collect()]);
    let selection =
        select(&series, &Plan { restarts: Some(8), ..Plan::new(Family::Gaussian, 1) }, Some(1..=6));
    assert!(selection.at_edge && selection.notes[0].contains("chooses no K"));
    assert_eq!((chosen(&selection), selection.choices[2].segments), (3, Some(12)));
    assert!(selection.choices[5].segments > Some(30));
    let clusters = mixture(&[0.5, 0.5], unit_gaussians(1, &[0.0, 8.0])).sample(200, 0).unwrap().0;
    let selection = select(&clusters, &Plan::new(Family::Gmm, 1), Some(1..=2));
    assert!(!selection.at_edge && chosen(&selection) == 2);
}

#[test]
fn a_search_keeps_the_zeros_of_a_left_to_right_model() {
    let transition = vec![0.9, 0.1, 0.0, 0.0, 0.9, 0.1, 0.0, 0.0, 1.0];
    let truth = Model::Hmm(Hmm::new(
        vec![1.0, 0.0, 0.0],
        transition,
        Emission::Gaussian(unit_gaussians(1, &[5.0, -5.0, 0.0])),
    ));
    let (data, mut options) = (draw(&truth, &[40; 10], 0.0, &mut seeded(0)), Options::default());
    options.locks.lock_zeros(&truth, Part::Start);
    options.locks.lock_zeros(&truth, Part::Transition);
    let plan = Plan { template: Some(truth.clone()), ..Plan::new(Family::Gaussian, 3) };
    let fit = Em::new(&data, &options, &Cancel::default()).fit(&plan).unwrap();
    assert!(options.locks.iter().all(|entry| fit.model.get(entry) == 0.0));
    all_close(&fit.model.gaussians()[0].means, &[5.0, -5.0, 0.0], 0.4);
    assert_eq!(fit.parameters, 2 + 3 + 3);
}

#[test]
fn large_data_is_searched_on_a_subsample_and_fitted_whole() {
    let emission = Emission::Poisson { rates: vec![2.0, 9.0] };
    let truth = Model::Hmm(Hmm::new(vec![0.5, 0.5], vec![0.9, 0.1, 0.3, 0.7], emission));
    let (data, plan) =
        (truth.sample(120_000, 0).unwrap().0, Plan { restarts: Some(3), ..Plan::new(Family::Poisson, 2) });
    let search = Em::new(&data, &Options::default(), &Cancel::default()).search(&plan, &mut |_| ()).unwrap();
    assert!(search.subsample.is_some_and(|length| length < 80_000));
    let [found, best] = [&search.start, &truth].map(|start| run(start, &data, &Options::default()));
    close(found.log_likelihood, best.log_likelihood, 0.01);
    assert_eq!(found.parameters, best.parameters);
}

#[test]
fn more_components_than_distinct_rows_is_an_error() {
    let data = points(vec![vec![1.0, 2.0, 1.0, 2.0, f64::NAN]]);
    let error =
        Em::new(&data, &Options::default(), &Cancel::default()).fit(&Plan::new(Family::Gmm, 3)).unwrap_err();
    assert_eq!(error.cause, "3 components are more than the data's 2 distinct rows");
}

#[test]
fn tiny_and_degenerate_data_gives_a_valid_model_or_an_error() {
    for seed in 0..120 {
        let (random, family) = (&mut seeded(seed as u64), FAMILIES[seed % 5]);
        let model = random_model(family, 2, random.random_range(1..4), Structure::Full, 0.5, random);
        let data = draw(&model, &[random.random_range(1..5), random.random_range(1..4)], 0.3, random);
        let plan =
            Plan { structure: Structure::ALL[seed / 5 % 4], ..Plan::new(family, random.random_range(1..4)) };
        match Em::new(&data, &Options { iterations: 70, ..Options::default() }, &Cancel::default()).fit(&plan)
        {
            Ok(fit) => assert!(fit.bic.is_finite() && fit.model.check().is_ok(), "seed {seed}: {fit:?}"),
            Err(error) => assert!(
                error.cause.contains("more than") || error.cause.contains("is missing"),
                "seed {seed}: {error}"
            ),
        }
    }
}

#[test]
fn constant_copied_and_derived_columns_are_named() {
    let (a, b) = (normals(5000, 0), normals(5000, 1));
    let (copy, sum) =
        (a.iter().map(|a| 1.8 * a + 32.0).collect(), a.iter().zip(&b).map(|(a, b)| a + b).collect());
    let almost = b.iter().enumerate().map(|(row, b)| b + f64::from(row == 1)).collect();
    let redundant = Points::unnamed(vec![a, vec![0.1; 5000], copy, b, sum, almost]).redundant();
    assert_eq!(redundant.iter().map(|(column, _)| *column).collect::<Vec<_>>(), [1, 2, 4]);
    assert!(redundant[0].1.contains("constant") && redundant[1].1.contains("copy of \"x1\""));
}
