//! Published and best known fits of the public data sets.

use crate::support::{assert_near, shared};
use trellis::cancel::Cancel;
use trellis::formats::Source;
use trellis::models::em::{Em, Family, Model, Observations, Options, Plan, Points, Values};
use trellis::models::hmm::{Emission, Hmm};
use trellis::models::mixture::Structure;

fn lines(name: &str) -> Vec<String> {
    Source::path(&shared(name)).read(None).unwrap().content.lines().skip(1).map(String::from).collect()
}

fn column(name: &str, index: usize) -> Vec<f64> {
    lines(name).iter().map(|line| line.split(',').nth(index).unwrap().parse().unwrap()).collect()
}

fn faithful() -> Observations {
    let columns = [0, 1].map(|index| column("faithful.csv", index));
    Observations::single(Values::Points(Points::unnamed(columns.to_vec()))).unwrap()
}

fn earthquakes() -> Observations {
    Observations::single(Values::counts(&column("earthquakes.csv", 1)).unwrap()).unwrap()
}

#[track_caller]
fn every_seed_reaches(data: &Observations, plan: Plan, seeds: u64, best: f64, tolerance: f64) {
    for seed in 0..seeds {
        let fit = Em::new(data, &Options::default(), &Cancel::default())
            .fit(&Plan { seed, ..plan.clone() })
            .unwrap();
        assert!(fit.converged() && fit.notes.is_empty(), "seed {seed}: {:?}", fit.notes);
        assert_near(fit.log_likelihood, best, tolerance);
    }
}

#[test]
fn earthquakes_climb_as_in_zucchini_and_macdonald() {
    let two = (vec![10.0, 30.0], 0.9, [413.27542, 343.76023, 343.13618, 341.87871]);
    for (rates, stay, figures) in
        [two, (vec![10.0, 20.0, 30.0], 0.8, [342.90781, 332.12143, 330.63689, 328.52748])]
    {
        let k = rates.len();
        let transition = (0..k * k).map(|cell| if cell % (k + 1) == 0 { stay } else { 0.1 }).collect();
        let start = Model::Hmm(Hmm::new(vec![1.0 / k as f64; k], transition, Emission::Poisson { rates }));
        let fit = Em::new(&earthquakes(), &Options::default(), &Cancel::default())
            .run(start, &mut |_, _| ())
            .unwrap();
        for (found, figure) in fit.history[..3].iter().chain([&fit.log_likelihood]).zip(figures) {
            assert_near(-found, figure, 2e-5);
        }
    }
}

#[test]
fn old_faithful_reaches_the_best_known_fits() {
    every_seed_reaches(&faithful(), Plan::new(Family::Gmm, 2), 5, -1130.264, 1e-3);
    every_seed_reaches(&faithful(), Plan::new(Family::Gmm, 3), 20, -1114.440, 1e-3);
    every_seed_reaches(
        &faithful(),
        Plan { structure: Structure::Tied, ..Plan::new(Family::Gmm, 3) },
        5,
        -1126.316,
        1e-3,
    );
}

#[test]
fn earthquakes_reach_the_best_known_fits() {
    every_seed_reaches(&earthquakes(), Plan::new(Family::Poisson, 2), 10, -341.8787, 1e-4);
    every_seed_reaches(&earthquakes(), Plan::new(Family::Poisson, 3), 20, -328.5275, 1e-4);
}

#[test]
fn lambda_phage_reaches_the_best_known_fit() {
    let bases = lines("lambda_phage.fa.gz").concat();
    let data =
        Observations::single(Values::symbols((0..bases.len()).map(|at| Some(&bases[at..=at])))).unwrap();
    every_seed_reaches(&data, Plan::new(Family::Categorical, 2), 2, -66678.07, 1e-2);
}
