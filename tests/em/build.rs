//! Short ways to write models and data, and random ones of every kind.

use rand::{RngExt, SeedableRng};
use trellis::cancel::Cancel;
use trellis::models::em::{Em, Family, Fit, MISSING, Model, Observations, Options, Plan, Points, Values};
use trellis::models::hmm::{Emission, Hmm};
use trellis::models::mixture::{Gaussians, Gmm, Structure};

pub type Random = rand_xoshiro::Xoshiro256PlusPlus;

pub const HMMS: [Family; 4] = [Family::Categorical, Family::Poisson, Family::Gaussian, Family::Mixture(2)];
pub const FAMILIES: [Family; 5] = [Family::Gmm, HMMS[0], HMMS[1], HMMS[2], HMMS[3]];

pub fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

#[track_caller]
pub fn close(found: f64, wanted: f64, tolerance: f64) {
    assert!(found == wanted || (found - wanted).abs() <= tolerance, "{found} is not {wanted}");
}

#[track_caller]
pub fn all_close(found: &[f64], wanted: &[f64], tolerance: f64) {
    assert_eq!(found.len(), wanted.len());
    for (&found, &wanted) in found.iter().zip(wanted) {
        close(found, wanted, tolerance);
    }
}

/// `?` is missing.
pub fn symbols(text: &str) -> Observations {
    Observations::single(Values::symbols(text.split_whitespace().map(|word| (word != "?").then_some(word))))
        .unwrap()
}

pub fn points(columns: Vec<Vec<f64>>) -> Observations {
    Observations::single(Values::Points(Points::unnamed(columns))).unwrap()
}

pub fn categorical(start: &[f64], transition: &[f64], symbols: &str, probabilities: &[f64]) -> Hmm {
    let symbols = symbols.split(' ').map(String::from).collect();
    Hmm::new(
        start.to_vec(),
        transition.to_vec(),
        Emission::Categorical { symbols, probabilities: probabilities.to_vec() },
    )
}

/// Gaussians of variance 1 in every column.
pub fn unit_gaussians(dimension: usize, means: &[f64]) -> Gaussians {
    let identity = (0..dimension * dimension).map(|cell| f64::from(cell % (dimension + 1) == 0));
    let covariances = identity.cycle().take(means.len() * dimension).collect();
    Gaussians { structure: Structure::Full, dimension, means: means.to_vec(), covariances }
}

pub fn mixture(weights: &[f64], components: Gaussians) -> Model {
    Model::Gmm(Gmm { weights: weights.to_vec(), components, columns: Vec::new() })
}

pub fn hmm(model: &Model) -> &Hmm {
    let Model::Hmm(hmm) = model else { panic!("not an HMM") };
    hmm
}

pub fn updates(iterations: usize) -> Options {
    Options { iterations, tolerance: 0.0, ..Options::default() }
}

pub fn run(model: &Model, data: &Observations, options: &Options) -> Fit {
    Em::new(data, options, &Cancel::default()).run(model.clone(), &mut |_, _| ()).unwrap()
}

pub fn fit(data: &Observations, plan: &Plan) -> Fit {
    Em::new(data, &Options::default(), &Cancel::default()).fit(plan).unwrap()
}

/// Rows that sum to 1, in which about `zeros` of the entries are 0.
fn rows(count: usize, length: usize, zeros: f64, random: &mut Random) -> Vec<f64> {
    let row = |_| {
        let mut row: Vec<f64> = (0..length)
            .map(|_| random.random::<f64>().powi(2) * f64::from(!random.random_bool(zeros)))
            .collect();
        row[random.random_range(0..length)] += 0.1;
        let sum: f64 = row.iter().sum();
        row.into_iter().map(move |share| share / sum)
    };
    (0..count).flat_map(row).collect()
}

fn gaussians(size: usize, d: usize, structure: Structure, random: &mut Random) -> Gaussians {
    let means = (0..size * d).map(|_| random.random_range(-2.0..2.0)).collect();
    let mut covariances = Vec::new();
    for component in 0..size {
        let root: Vec<f64> = (0..d * d).map(|_| random.random_range(-1.0..1.0)).collect();
        let full = |i: usize, j: usize| {
            (0..d).map(|c| root[i * d + c] * root[j * d + c]).sum::<f64>() / d as f64
                + 0.3 * f64::from(i == j)
        };
        for (i, j) in (0..d * d).map(|cell| (cell / d, cell % d)) {
            covariances.push(match structure {
                Structure::Tied if component > 0 => covariances[i * d + j],
                Structure::Diagonal | Structure::Spherical if i != j => 0.0,
                Structure::Spherical => full(0, 0),
                _ => full(i, j),
            });
        }
    }
    Gaussians { structure: Structure::Full, dimension: d, means, covariances }
        .restructured(structure)
        .unwrap()
}

pub fn random_model(
    family: Family,
    k: usize,
    d: usize,
    structure: Structure,
    zeros: f64,
    random: &mut Random,
) -> Model {
    let gmm = |size: usize, random: &mut Random| Gmm {
        weights: rows(1, size, 0.0, random),
        components: gaussians(size, d, structure, random),
        columns: Vec::new(),
    };
    let emission = match family {
        Family::Gmm => return Model::Gmm(gmm(k, random)),
        Family::Categorical => Emission::Categorical {
            symbols: (0..=d).map(|symbol| symbol.to_string()).collect(),
            probabilities: rows(k, d + 1, zeros, random),
        },
        Family::Poisson => {
            Emission::Poisson { rates: (0..k).map(|_| random.random_range(0.2..12.0)).collect() }
        }
        Family::Gaussian => Emission::Gaussian(gaussians(k, d, structure, random)),
        Family::Mixture(each) => Emission::Mixture((0..k).map(|_| gmm(each, random)).collect()),
    };
    Model::Hmm(Hmm::new(rows(1, k, zeros, random), rows(k, k, zeros, random), emission))
}

pub fn with_stop(model: Model, random: &mut Random) -> Model {
    let Model::Hmm(mut hmm) = model else { return model };
    let (k, stop): (usize, Vec<f64>) =
        (hmm.size(), (0..hmm.size()).map(|_| random.random_range(0.01..0.3)).collect());
    hmm.transition.iter_mut().enumerate().for_each(|(cell, share)| *share *= 1.0 - stop[cell / k]);
    Model::Hmm(Hmm { stop: Some(stop), ..hmm })
}

/// Sequences of the given lengths drawn from a model, with a share of the cells missing.
pub fn draw(model: &Model, lengths: &[usize], missing: f64, random: &mut Random) -> Observations {
    let (mut all, mut ends) = (None::<Values>, Vec::new());
    let mut numbers = Vec::new();
    for &length in lengths {
        ends.push(ends.last().unwrap_or(&0) + length);
        let drawn = model.sample(length, random.random()).unwrap().0;
        match (&mut all, drawn.values()) {
            (_, Values::Counts { ids, counts }) => numbers.extend(ids.iter().map(|&id| counts[id as usize])),
            (Some(Values::Symbols { ids, .. }), Values::Symbols { ids: more, .. }) => ids.extend(more),
            (Some(Values::Points(points)), Values::Points(more)) => {
                points.columns.iter_mut().zip(&more.columns).for_each(|(column, more)| column.extend(more));
            }
            (_, first) => all = Some(first.clone()),
        }
    }
    let mut values = all.unwrap_or_else(|| Values::counts(&numbers).unwrap());
    match &mut values {
        Values::Symbols { ids, .. } | Values::Counts { ids, .. } => {
            ids.iter_mut().filter(|_| random.random_bool(missing)).for_each(|id| *id = MISSING)
        }
        Values::Points(points) => points
            .columns
            .iter_mut()
            .flatten()
            .filter(|_| random.random_bool(missing))
            .for_each(|cell| *cell = f64::NAN),
    }
    Observations::new(values, ends).unwrap()
}
