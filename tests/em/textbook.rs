//! Published figures, and the inputs on which other tools go wrong.

use crate::build::*;
use trellis::models::em::{Model, Observations, Options, Parameters, Part, Values};
use trellis::models::hmm::{Emission, Hmm};

const HALVES: [f64; 2] = [0.5, 0.5];
const M: [f64; 4] = [0.9, 0.1, 0.2, 0.8];

/// By scaling, and by the tables in logarithms.
#[track_caller]
fn scores(hmm: &Hmm, data: &Observations, wanted: f64, tolerance: f64) {
    close(hmm.posteriors(data, false, &|_| Ok(())).unwrap().log_likelihoods[0], wanted, tolerance);
    close(hmm.forward_backward(data, &|_| Ok(())).unwrap().log_likelihoods[0], wanted, tolerance);
}

#[test]
fn ice_cream_has_the_textbooks_deltas() {
    let (hmm, data) = (
        categorical(&[0.8, 0.2], &[0.6, 0.4, 0.5, 0.5], "1 2 3", &[0.2, 0.4, 0.4, 0.5, 0.4, 0.1]),
        symbols("3 1 3"),
    );
    let viterbi = hmm.viterbi(&data, &|_| Ok(())).unwrap();
    all_close(&viterbi.log_delta, &[0.32, 0.02, 0.0384, 0.064, 0.0128, 0.0032].map(f64::ln), 1e-12);
    assert_eq!(viterbi.paths.states, [0, 1, 0]);
    scores(&hmm, &data, 0.028562f64.ln(), 1e-12);
}

#[test]
fn the_umbrella_world_has_the_textbooks_posteriors() {
    let hmm = categorical(&HALVES, &[0.7, 0.3, 0.3, 0.7], "yes no", &[0.9, 0.1, 0.2, 0.8]);
    let posterior = hmm.posteriors(&symbols("yes yes no yes yes"), false, &|_| Ok(())).unwrap().posterior;
    all_close(
        &posterior.into_iter().step_by(2).collect::<Vec<_>>(),
        &[0.8673, 0.8204, 0.3075, 0.8204, 0.8673],
        5e-5,
    );
}

#[test]
fn eisners_diary_ties_at_first_and_climbs_as_his_spreadsheet_does() {
    let hmm = Hmm {
        stop: Some(vec![0.1, 0.1]),
        ..categorical(&HALVES, &[0.8, 0.1, 0.1, 0.8], "1 2 3", &[0.7, 0.2, 0.1, 0.1, 0.2, 0.7])
    };
    let data = symbols("2 3 3 2 3 2 3 2 2 3 1 3 3 1 1 1 2 1 1 1 3 1 2 1 1 1 2 3 3 2 3 2 2");
    let viterbi = hmm.viterbi(&data, &|_| Ok(())).unwrap();
    assert_eq!(
        (1..33).filter(|&t| viterbi.predecessors(&hmm, t, viterbi.paths.states[t].into()).len() == 2).count(),
        1
    );
    let fit = run(&Model::Hmm(hmm), &data, &updates(10));
    all_close(&[fit.history[0], fit.history[10]], &[9.12756e-19f64.ln(), 4.51357e-16f64.ln()], 2e-6);
}

#[test]
fn a_state_that_underflows_is_still_there_when_it_is_needed() {
    let hmm = categorical(&HALVES, &[1.0, 0.0, 0.0, 1.0], "0 1", &[0.9, 0.1, 0.1, 0.9]);
    scores(&hmm, &symbols(&("0 ".repeat(400) + &"1 ".repeat(800))), -1006.0155969, 1e-7);
}

#[test]
fn long_missing_and_outlying_observations_score_rightly() {
    let hmm = categorical(&HALVES, &M, "0 1", &[0.7, 0.3, 0.1, 0.9]);
    scores(&hmm, &symbols(&"0 1 1 ".repeat(1000)), -2485.41976996, 1e-8);
    scores(&hmm, &symbols("0 ? ? 1"), -1.69908913, 1e-8);
    let gaussian = Hmm { emission: Emission::Gaussian(unit_gaussians(1, &[0.0, 1.0])), ..hmm };
    scores(&gaussian, &points(vec![vec![0.0, 60.0, 1.0]]), -1744.56768538, 1e-8);
}

#[test]
fn an_impossible_symbol_is_named_with_its_position_and_the_grid_stands_up_to_there() {
    let hmm = categorical(&[1.0, 0.0], &[1.0, 0.0, 0.5, 0.5], "a b", &[1.0, 0.0, 0.5, 0.5]);
    for (symbol, cause) in
        [("z", "no symbol \"z\", which is at position 5001"), ("b", "at position 5001 emits \"b\"")]
    {
        let data = symbols(&["a ".repeat(5000), format!("{symbol} "), "a z ".repeat(3000)].concat());
        let viterbi = hmm.viterbi(&data, &|_| Ok(())).unwrap();
        assert_eq!(viterbi.log_delta[9998..10_001], [0.0, f64::NEG_INFINITY, f64::NEG_INFINITY]);
        let tables = hmm.forward_backward(&data, &|_| Ok(())).unwrap().impossible;
        for error in [
            viterbi.impossible,
            tables,
            hmm.best_paths(&data, &|_| Ok(())).err(),
            hmm.posteriors(&data, false, &|_| Ok(())).err(),
        ] {
            let error = error.unwrap();
            assert!(error.cause.contains(cause) && error.observation == Some(5000), "{error}");
        }
    }
}

#[test]
fn a_sequence_that_cannot_stop_is_refused() {
    let hmm = Hmm {
        stop: Some(vec![0.0, 0.5]),
        ..categorical(&[1.0, 0.0], &[0.0, 1.0, 0.0, 0.5], "a", &[1.0, 1.0])
    };
    assert!(hmm.posteriors(&symbols("a"), false, &|_| Ok(())).unwrap_err().cause.contains("may stop"));
    assert!(hmm.best_paths(&symbols("a"), &|_| Ok(())).unwrap_err().cause.contains("may stop"));
}

#[test]
fn one_observation_leaves_the_transitions_as_they_were() {
    let model = Model::Hmm(categorical(&HALVES, &M, "0 1", &[0.7, 0.3, 0.1, 0.9]));
    let fit = run(&model, &symbols("1"), &Options::default());
    assert_eq!((hmm(&fit.model).transition.as_slice(), fit.model.check()), (&M[..], Ok(())));
    close(fit.log_likelihood, 0.0, 1e-12);
}

#[test]
fn what_nothing_visits_keeps_its_parameters_and_is_flagged() {
    let (data, far) = (points(vec![vec![0.1, -0.4, 1.2, 0.3]]), unit_gaussians(1, &[0.0, 1e4]));
    for model in [
        mixture(&HALVES, far.clone()),
        Model::Hmm(Hmm::new(HALVES.to_vec(), M.to_vec(), Emission::Gaussian(far))),
    ] {
        let fit = run(&model, &data, &Options::default());
        assert_eq!([Part::Means, Part::Covariances].map(|part| fit.model.get(part.at(1, 0))), [1e4, 1.0]);
        assert!(fit.notes[0].contains("2 is never visited") && fit.model.check().is_ok(), "{:?}", fit.notes);
    }
}

#[test]
fn identical_states_get_a_note() {
    let twins = Model::Hmm(categorical(&HALVES, &[0.5; 4], "0 1", &[0.5; 4]));
    assert!(
        run(&twins, &symbols("0 0 1 0 1 1 1"), &Options::default()).notes[0]
            .contains("identical, and EM cannot separate")
    );
    let twins = mixture(&[0.3, 0.7], unit_gaussians(1, &[1.0, 1.0]));
    assert!(
        run(&twins, &points(vec![vec![0.0, 1.0, 5.0]]), &Options::default()).notes[0]
            .contains("identical, and EM cannot separate")
    );
}

#[test]
fn a_number_that_is_no_count_is_refused_with_its_row() {
    for number in [2.5, -1.0, f64::INFINITY] {
        assert_eq!(Values::counts(&[3.0, f64::NAN, number]).unwrap_err().observation, Some(2));
    }
}

#[test]
fn the_stationary_distribution_survives_periods_and_rare_moves() {
    let of =
        |start: &[f64], transition: &[f64]| categorical(start, transition, "a", &[1.0, 1.0]).stationary();
    all_close(&of(&HALVES, &M), &[2.0 / 3.0, 1.0 / 3.0], 1e-12);
    all_close(&of(&[1.0, 0.0], &[0.0, 1.0, 1.0, 0.0]), &HALVES, 1e-12);
    all_close(&of(&[1.0, 0.0], &[1.0 - 3e-15, 3e-15, 1e-15, 1.0 - 1e-15]), &[0.25, 0.75], 1e-9);
    all_close(&of(&[0.3, 0.7], &[1.0, 0.0, 0.0, 1.0]), &[0.3, 0.7], 1e-12);
}
