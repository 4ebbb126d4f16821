//! Sequences long enough to be cut into chunks, against the plain reference.

use crate::build::*;
use crate::reference;
use trellis::cancel::{Cancel, Progress};
use trellis::error::Error;
use trellis::models::em::{Em, Family, Model, Observations, Options, Parameters, Part, Plan};
use trellis::models::hmm::{Emission, Hmm};
use trellis::models::mixture::Structure;

#[track_caller]
fn agrees_with_plain_logarithms(model: &Model, data: &Observations) {
    let (hmm, cancel, k) = (hmm(model), &Cancel::default(), model.size());
    let plain = reference::forward_backward(hmm, data);
    for filtered in [false, true] {
        let fast = hmm.posteriors(data, filtered, &|_| Ok(())).unwrap();
        all_close(&fast.log_likelihoods, &plain.log_likelihoods, 1e-6);
        all_close(&fast.posterior, &plain.posterior, 1e-7);
        all_close(&fast.filtered, if filtered { &plain.filtered } else { &[] }, 1e-7);
    }
    let trellis = hmm.forward_backward(data, &|_| Ok(())).unwrap();
    all_close(
        &(0..data.length()).flat_map(|t| trellis.posterior(t)).collect::<Vec<_>>(),
        &plain.posterior,
        1e-7,
    );
    let counts = Em::new(data, &Options::default(), cancel).expect(model).unwrap();
    for (cell, wanted) in plain.moves.into_iter().enumerate() {
        close(
            counts.ratio(model, Part::Transition.at(cell / k, cell % k)).numerator,
            wanted,
            1e-7 * (1.0 + wanted),
        );
    }
    let paths = hmm.best_paths(data, &|_| Ok(())).unwrap();
    let scores: Vec<f64> = data
        .sequences()
        .enumerate()
        .map(|(index, range)| hmm.log_joint(data, index, &paths.states[range]))
        .collect();
    all_close(&paths.log_probabilities, &plain.best, 1e-6);
    all_close(&scores, &plain.best, 1e-6);
}

#[test]
fn every_row_width_and_cut_of_sequences_agrees_with_plain_logarithms() {
    for (seed, k) in [1, 2, 3, 4, 5, 8, 9, 13, 17].into_iter().enumerate() {
        let random = &mut seeded(seed as u64);
        let model = random_model(HMMS[seed % 4], k, 1 + seed % 3, Structure::Full, 0.2, random);
        let data = draw(&model, &[1, 700, 4097, 2, 30, 2048, 2200, 5], 0.1, random);
        agrees_with_plain_logarithms(&if seed % 3 == 0 { with_stop(model, random) } else { model }, &data);
    }
}

#[test]
fn decoding_reports_its_progress_and_stops_when_told() {
    let random = &mut seeded(0);
    let model = random_model(HMMS[0], 3, 1, Structure::Full, 0.0, random);
    let (hmm, data) = (hmm(&model), draw(&model, &[100_000], 0.0, random));
    let decoders: [&dyn Fn(Progress) -> bool; 3] = [
        &|progress| hmm.best_paths(&data, progress).is_ok(),
        &|progress| hmm.posteriors(&data, false, progress).is_ok(),
        &|progress| hmm.forward_backward(&data, progress).is_ok(),
    ];
    for decodes in decoders {
        let fifths = std::sync::Mutex::new([false; 6]);
        assert!(decodes(&|share| {
            fifths.lock().unwrap()[(share * 5.0) as usize] = true;
            Ok(())
        }));
        assert_eq!(fifths.into_inner().unwrap()[..5], [true; 5]);
        assert!(!decodes(&|share| if share < 0.5 { Ok(()) } else { Err(Error::input("enough", "")) }));
    }
}

#[test]
fn chains_that_never_forget_agree_with_plain_logarithms() {
    let random = &mut seeded(0);
    for leave in [1e-2, 1e-4, 1e-30, 1e-200, 0.0] {
        for emits in [0.52, 0.9] {
            let transition = [1.0 - leave, leave, leave, 1.0 - leave];
            let model = Model::Hmm(categorical(
                &[0.5, 0.5],
                &transition,
                "0 1",
                &[emits, 1.0 - emits, 1.0 - emits, emits],
            ));
            agrees_with_plain_logarithms(&model, &draw(&model, &[7000], 0.0, random));
            // The silent stretch hides the past from any run-up to the first cut.
            agrees_with_plain_logarithms(
                &model,
                &symbols(
                    &["0 ".repeat(100), "? ".repeat(3000), "1 ".repeat(130), "0 1 ".repeat(1000)].concat(),
                ),
            );
            agrees_with_plain_logarithms(&model, &symbols(&["0 ".repeat(3000), "1 ".repeat(4000)].concat()));
        }
    }
}

#[test]
fn a_left_to_right_model_keeps_the_state_that_an_outlier_hides() {
    let transition = vec![0.999, 0.001, 0.0, 0.0, 0.999, 0.001, 0.0, 0.0, 1.0];
    let model = Model::Hmm(Hmm::new(
        vec![1.0, 0.0, 0.0],
        transition,
        Emission::Gaussian(unit_gaussians(1, &[0.0, 30.0, 60.0])),
    ));
    let level = |t: usize| if t == 2047 { 70.0 } else { 30.0 * (t / 2500) as f64 } + (t as f64).sin();
    agrees_with_plain_logarithms(&model, &points(vec![(0..7000).map(level).collect()]));
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    for family in FAMILIES {
        let random = &mut seeded(1);
        let model = random_model(family, 3, 3, Structure::Full, 0.0, random);
        let (long, short) =
            (draw(&model, &[40_000, 9, 20_000], 0.02, random), draw(&model, &[150], 0.0, random));
        let results = [1, 2, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                [
                    run(&model, &long, &updates(2)),
                    fit(&short, &Plan { restarts: Some(8), ..Plan::new(family, 2) }),
                ]
                .map(|fit| (fit.model, fit.history))
            })
        });
        assert!(results.iter().all(|result| *result == results[0]), "{family:?}");
    }
}

#[test]
fn a_sample_shows_the_stationary_shares_and_expected_stays() {
    let model = random_model(Family::Poisson, 3, 1, Structure::Full, 0.0, &mut seeded(4));
    let (data, states) = model.sample(200_000, 0).unwrap();
    let certain: Vec<f64> =
        states.iter().flat_map(|&state| (0..3).map(move |each| f64::from(each == state))).collect();
    let segments = trellis::models::hmm::segments(&data, &states, &certain);
    assert!(segments.iter().all(|segment| segment.confidence == 1.0));
    for state in 0..3 {
        let stays: Vec<usize> = segments
            .iter()
            .filter(|segment| segment.state == state)
            .map(|segment| segment.range.len())
            .collect();
        let steps = stays.iter().sum::<usize>() as f64;
        close(steps / 200_000.0, hmm(&model).stationary()[state], 0.01);
        close(steps / stays.len() as f64 / hmm(&model).expected_stays()[state], 1.0, 0.03);
    }
    all_close(&model.row(Part::Rates, 1), &run(&model, &data, &updates(3)).model.row(Part::Rates, 1), 0.1);
}
