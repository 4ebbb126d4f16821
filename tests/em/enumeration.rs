//! Small random models against the sum over every path.

use crate::build::*;
use rand::RngExt;
use trellis::cancel::Cancel;
use trellis::models::em::{Em, Model, Observations, Options, Parameters, Part};
use trellis::models::mixture::Structure;

/// Every path through one short sequence, with ln P(path, O).
fn paths(model: &Model, data: &Observations) -> Vec<(Vec<u16>, f64)> {
    let (k, length) = (model.size(), data.length() as u32);
    let paths = (0..k.pow(length))
        .map(|number| (0..length).map(|t| (number / k.pow(t) % k) as u16).collect::<Vec<_>>());
    paths.map(|path| (path.clone(), hmm(model).log_joint(data, 0, &path))).collect()
}

fn cases(missing: f64) -> impl Iterator<Item = (Model, Observations)> {
    (0..240).map(move |seed| {
        let random = &mut seeded(seed);
        let (k, d, length) =
            (random.random_range(1..5), random.random_range(1..4), random.random_range(1..6));
        let model =
            random_model(HMMS[seed as usize % 4], k, d, Structure::ALL[seed as usize / 4 % 4], 0.3, random);
        let data = draw(&model, &[length], missing, random);
        (if seed % 3 == 0 { with_stop(model, random) } else { model }, data)
    })
}

#[test]
fn viterbi_finds_the_best_of_all_paths() {
    for (model, data) in cases(0.2) {
        let (hmm, last) = (hmm(&model), data.length() - 1);
        let best = paths(&model, &data).into_iter().map(|(_, log)| log).fold(f64::MIN, f64::max);
        let viterbi = hmm.viterbi(&data, &|_| Ok(())).unwrap();
        let path = &viterbi.paths.states;
        close(viterbi.paths.log_probabilities[0], best, 1e-10);
        close(hmm.log_joint(&data, 0, path), best, 1e-10);
        assert_eq!(viterbi.last_states(hmm, last)[0], usize::from(path[last]));
        assert!(
            (1..=last).all(|t| viterbi.predecessors(hmm, t, path[t].into())[0] == usize::from(path[t - 1]))
        );
    }
}

#[test]
fn posteriors_and_expected_counts_are_sums_over_all_paths() {
    for (model, data) in cases(0.2) {
        let (hmm, k, cancel, paths) = (hmm(&model), model.size(), &Cancel::default(), paths(&model, &data));
        let total: f64 = paths.iter().map(|(_, log)| log.exp()).sum();
        let chance = |holds: &dyn Fn(&[u16]) -> bool| {
            paths.iter().filter(|(path, _)| holds(path)).map(|(_, log)| log.exp() / total).sum::<f64>()
        };
        let (fast, trellis) = (
            hmm.posteriors(&data, true, &|_| Ok(())).unwrap(),
            hmm.forward_backward(&data, &|_| Ok(())).unwrap(),
        );
        let counts = Em::new(&data, &Options::default(), cancel).expect(&model).unwrap();
        all_close(
            &[fast.log_likelihoods[0], trellis.log_likelihoods[0], counts.log_likelihood],
            &[total.ln(); 3],
            1e-10,
        );
        let mut moves = vec![0.0; k * k];
        for t in 0..data.length() {
            let gamma: Vec<f64> = (0..k).map(|i| chance(&|path| usize::from(path[t]) == i)).collect();
            all_close(&fast.posterior[t * k..][..k], &gamma, 1e-11);
            all_close(&trellis.posterior(t), &gamma, 1e-11);
            all_close(&fast.filtered[t * k..][..k], &trellis.filtered(t), 1e-11);
            if t > 0 {
                let xi: Vec<f64> = (0..k * k)
                    .map(|cell| chance(&|path| usize::from(path[t - 1]) * k + usize::from(path[t]) == cell))
                    .collect();
                all_close(&trellis.xi(hmm, &data, t - 1), &xi, 1e-11);
                moves.iter_mut().zip(xi).for_each(|(sum, xi)| *sum += xi);
            }
        }
        let counted: Vec<f64> = (0..k * k)
            .map(|cell| counts.ratio(&model, Part::Transition.at(cell / k, cell % k)).numerator)
            .collect();
        all_close(&counted, &moves, 1e-11);
    }
}

#[test]
fn q_entropy_and_the_gap_each_match_their_definitions_and_add_up() {
    // With mixture emissions the components are hidden too, which these paths do not list.
    for (old, data) in cases(0.0).filter(|(model, _)| model.shape(Part::Weights).0 == 0) {
        let (options, cancel) = (Options { floor: 0.05, ..Options::default() }, Cancel::default());
        let em = Em::new(&data, &options, &cancel);
        let counts = em.expect(&old).unwrap();
        for position in [0.0, 0.4, 0.9] {
            let at = old.toward(&em.maximize(&old, &counts), position);
            let bound = em.bound(&old, &counts, &at).unwrap();
            let (mut q, mut entropy, mut kl) = (0.0, 0.0, 0.0);
            for ((_, before), (_, after)) in
                paths(&old, &data).into_iter().zip(paths(&at, &data)).filter(|((_, log), _)| log.is_finite())
            {
                let log_q = before - counts.log_likelihood;
                q += log_q.exp() * after;
                entropy -= log_q.exp() * log_q;
                kl += log_q.exp() * (log_q - (after - bound.log_likelihood));
            }
            all_close(&[bound.q, bound.entropy, bound.kl], &[q, entropy, kl], 1e-8);
            close(bound.q + bound.entropy + bound.kl, bound.log_likelihood, 1e-9);
        }
    }
}
