//! The E and M steps of every kind of model.

use crate::build::*;
use crate::reference;
use rand::RngExt;
use trellis::cancel::Cancel;
use trellis::error::ErrorKind;
use trellis::models::em::{Em, Family, Locks, Model, Observations, Options, Parameters, Part, Stop};
use trellis::models::mixture::Structure;

fn cases(length: usize, missing: f64) -> impl Iterator<Item = (Model, Observations)> {
    (0..40).map(move |seed| {
        let (random, structure) = (&mut seeded(seed as u64), Structure::ALL[seed / 5 % 4]);
        let model = random_model(
            FAMILIES[seed % 5],
            2 + seed / 20,
            random.random_range(1..4),
            structure,
            0.0,
            random,
        );
        let data = draw(&model, &[length / 3, length - length / 3], missing, random);
        (if seed % 3 == 0 { with_stop(model, random) } else { model }, data)
    })
}

#[test]
fn a_mixtures_update_is_the_weighted_mean_and_covariance_at_any_size() {
    for (seed, d) in [1, 2, 3, 4, 5, 7, 8, 13, 34].into_iter().enumerate() {
        for structure in [Structure::Full, Structure::Diagonal] {
            let (random, k) = (&mut seeded(seed as u64), 1 + seed % 4);
            let model = random_model(Family::Gmm, k, d, structure, 0.0, random);
            let data = draw(&model, &[1100 + seed], 0.0, random);
            let (columns, next) = (&data.points().unwrap().columns, run(&model, &data, &updates(1)));
            close(next.history[0], reference::log_likelihood(&model, &data), 1e-8);
            let joints = (0..data.length()).map(|row| reference::joint(&model, &data, row));
            let shares: Vec<f64> = joints
                .flat_map(|logs| {
                    (0..k).map(move |c| 1.0 / logs.iter().map(|log| (log - logs[c]).exp()).sum::<f64>())
                })
                .collect();
            all_close(&model.posteriors(&data, &Cancel::default()).unwrap(), &shares, 1e-11);
            for c in 0..k {
                let sum = |term: &dyn Fn(usize) -> f64| {
                    (0..data.length()).map(|row| shares[row * k + c] * term(row)).sum::<f64>()
                };
                let weight = sum(&|_| 1.0);
                let mean: Vec<f64> = columns.iter().map(|column| sum(&|row| column[row]) / weight).collect();
                let covariance = |cell: usize| match (cell / d, cell % d) {
                    (i, j) if i != j && structure == Structure::Diagonal => 0.0,
                    (i, j) => sum(&|row| (columns[i][row] - mean[i]) * (columns[j][row] - mean[j])) / weight,
                };
                all_close(next.model.gaussians()[0].mean(c), &mean, 1e-10);
                all_close(
                    &next.model.gaussians()[0].covariance(c).matrix(),
                    &(0..d * d).map(covariance).collect::<Vec<_>>(),
                    1e-9,
                );
            }
        }
    }
}

#[test]
fn missing_cells_are_marginalised_for_many_columns_and_components() {
    for (seed, (k, d)) in [(1, 2), (9, 3), (17, 6), (2, 15)].into_iter().enumerate() {
        for structure in Structure::ALL {
            let random = &mut seeded(seed as u64);
            let model = random_model(Family::Gmm, k, d, structure, 0.0, random);
            let data = draw(&model, &[300], 0.4, random);
            close(
                run(&model, &data, &updates(0)).log_likelihood,
                reference::log_likelihood(&model, &data),
                1e-8,
            );
        }
    }
}

#[test]
fn no_update_lowers_the_likelihood_whatever_is_missing_or_locked() {
    for (index, (mut model, data)) in cases(400, 0.15).enumerate() {
        let (start, random, mut locks) = (model.clone(), &mut seeded(index as u64), Locks::default());
        for entry in model.parts().iter().flat_map(|&part| model.entries(part)) {
            locks.set(entry, index % 2 == 1 && random.random_bool(0.2));
        }
        let (options, cancel) = (Options { locks, floor: 0.01, ..Options::default() }, Cancel::default());
        let (em, mut before) = (Em::new(&data, &options, &cancel), f64::MIN);
        for _ in 0..12 {
            let counts = em.expect(&model).unwrap();
            assert!(counts.log_likelihood >= before - 1e-9, "case {index} fell");
            (before, model) = (counts.log_likelihood, em.maximize(&model, &counts));
            model.check().unwrap();
        }
        assert!(
            options.locks.iter().all(|entry| model.get(entry) == start.get(entry)),
            "case {index} moved a lock"
        );
    }
}

#[test]
fn with_missing_cells_em_stops_where_no_nudge_helps() {
    for (index, (model, data)) in cases(240, 0.2).take(20).enumerate() {
        let fit = run(&model, &data, &Options { tolerance: 1e-11, iterations: 50_000, ..Options::default() });
        let top = reference::log_likelihood(&fit.model, &data);
        close(fit.log_likelihood, top, 1e-5);
        for entry in
            model.parts().iter().flat_map(|&part| model.entries(part)).filter(|_| fit.collapsed.is_empty())
        {
            for factor in [0.999, 1.001] {
                let mut nudged = fit.model.clone();
                nudged.adjust(entry, fit.model.get(entry) * factor, &Locks::default());
                assert!(
                    run(&nudged, &data, &updates(0)).log_likelihood < top + 1e-5,
                    "case {index}, {entry:?}"
                );
            }
        }
    }
}

#[test]
fn each_new_parameter_is_the_ratio_that_explains_it() {
    for (model, data) in cases(600, 0.1) {
        let (options, cancel) = (Options::default(), Cancel::default());
        let em = Em::new(&data, &options, &cancel);
        let counts = em.expect(&model).unwrap();
        let next = em.maximize(&model, &counts);
        for entry in model.parts().iter().flat_map(|&part| model.entries(part)) {
            let ratio = counts.ratio(&model, entry);
            close(ratio.numerator / ratio.denominator, next.get(entry), 1e-10);
        }
    }
}

#[test]
fn the_bound_touches_after_the_e_step_and_peaks_at_the_m_step() {
    for (old, data) in cases(300, 0.1) {
        let (options, cancel) = (Options::default(), Cancel::default());
        let em = Em::new(&data, &options, &cancel);
        let counts = em.expect(&old).unwrap();
        let new = em.maximize(&old, &counts);
        let bounds = [0.0, 0.5, 0.99, 1.0]
            .map(|position| em.bound(&old, &counts, &old.toward(&new, position)).unwrap());
        close(bounds[0].kl, 0.0, 1e-9);
        assert!(bounds.is_sorted_by(|a, b| a.q < b.q) && bounds[3].kl > 0.0);
        for bound in bounds {
            close(bound.q + bound.entropy + bound.kl, bound.log_likelihood, 1e-8);
        }
    }
}

#[test]
fn a_start_far_from_the_data_loses_no_precision() {
    let data = points(vec![vec![1e8 - 1.0, 1e8, 1e8 + 1.0, 1e8]]);
    close(
        run(&mixture(&[1.0], unit_gaussians(1, &[0.0])), &data, &updates(1))
            .model
            .get(Part::Covariances.at(0, 0)),
        0.5,
        1e-9,
    );
}

#[test]
fn pseudo_counts_lift_every_probability_but_a_kept_zero() {
    let model =
        Model::Hmm(categorical(&[1.0, 0.0], &[0.5, 0.5, 0.0, 1.0], "a b c", &[1.0, 0.0, 0.0, 0.0, 1.0, 0.0]));
    let mut options = Options { pseudo_count: 1.0, ..updates(1) };
    options.locks.lock_zeros(&model, Part::Transition);
    let fit = run(&model, &symbols("a a a b b"), &options);
    all_close(&hmm(&fit.model).transition, &[0.6, 0.4, 0.0, 1.0], 1e-12);
    all_close(&fit.model.row(Part::Emission, 0), &[4.0 / 6.0, 1.0 / 6.0, 1.0 / 6.0], 1e-12);
    assert_eq!(fit.parameters, 1 + 1 + 4);
}

#[test]
fn bic_counts_only_what_is_free() {
    for (structure, covariances) in Structure::ALL.into_iter().zip([18, 6, 9, 3]) {
        let random = &mut seeded(0);
        let model = random_model(Family::Gmm, 3, 3, structure, 0.0, random);
        let (data, mut options) = (draw(&model, &[100], 0.0, random), updates(0));
        let fit = run(&model, &data, &options);
        close(fit.bic, -2.0 * fit.log_likelihood + f64::from(2 + 9 + covariances) * 100f64.ln(), 1e-9);
        model.entries(Part::Covariances).for_each(|entry| options.locks.set(entry, true));
        assert_eq!(run(&model, &data, &options).parameters, 11);
    }
}

#[test]
fn the_floor_is_a_share_of_the_columns_variance_and_a_spike_is_flagged() {
    let data = points(vec![vec![-30.0, -10.0, 0.0, 10.0, 30.0, 100.0, 100.0, 100.0]]);
    let mut start = mixture(&[0.5, 0.5], unit_gaussians(1, &[0.0, 100.0]));
    start.set(Part::Covariances.at(0, 0), 400.0);
    let fit = run(&start, &data, &Options { floor: 1e-4, ..Options::default() });
    close(fit.model.get(Part::Covariances.at(1, 0)), 1e-4 * 2593.75, 1e-12);
    assert_eq!((fit.collapsed, run(&start, &data, &Options::default()).collapsed), (vec![1], vec![1]));
}

#[test]
fn a_run_says_why_it_stopped_and_can_be_cancelled() {
    let (model, data) = cases(300, 0.0).next().unwrap();
    let (exact, early) = (run(&model, &data, &updates(400)), run(&model, &data, &Options::default()));
    assert_eq!((exact.iterations(), exact.stop, early.stop), (400, Stop::Iterations, Stop::Converged));
    assert!(early.history.is_sorted() && early.iterations() < 400);
    let cancel = Cancel::default();
    let dropped = Em::new(&data, &Options::default(), &cancel).run(model, &mut |_, _| cancel.cancel());
    assert_eq!(dropped.unwrap_err().kind, ErrorKind::Cancelled);
}
