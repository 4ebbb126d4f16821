//! Times Viterbi and forward-backward through the library, for `benches/rows/em.py`.
//!
//! Takes a model file, and one sequence: symbols between spaces, or a table of numbers with a header.

use serde_json::json;
use std::time::Instant;
use trellis::error::{Error, Result};
use trellis::formats::Source;
use trellis::formats::model::ModelFile;
use trellis::models::em::{Model, Observations, Points, Values};
use trellis::models::hmm::Emission;

/// The fastest of several calls in seconds, and the score that the last one gave.
fn fastest(work: impl Fn() -> Result<f64>) -> Result<[f64; 2]> {
    (0..5).try_fold([f64::INFINITY, 0.0], |[least, _], _| {
        let start = Instant::now();
        let score = work()?;
        Ok([start.elapsed().as_secs_f64().min(least), score])
    })
}

fn main() -> Result<()> {
    let paths: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let [model, data] = &paths[..] else {
        eprintln!("Run `benches/run em:library`, which makes the model and the data for this.");
        return Ok(());
    };
    let Model::Hmm(hmm) = ModelFile::read(&*Source::path(model).read(None)?)?.model else {
        return Err(Error::usage("the model is no HMM", "Give one."));
    };
    let text = std::fs::read_to_string(data)?;
    let data = Observations::single(match &hmm.emission {
        Emission::Gaussian(gaussians) => {
            let numbers = text
                .lines()
                .skip(1)
                .flat_map(|line| line.split(','))
                .map(|cell| cell.parse().expect("a number"));
            let (numbers, d): (Vec<f64>, _) = (numbers.collect(), gaussians.dimension);
            Values::Points(Points::unnamed(
                (0..d).map(|column| numbers[column..].iter().step_by(d).copied().collect()).collect(),
            ))
        }
        _ => Values::symbols(text.split_whitespace().map(Some)),
    })?;
    let viterbi = fastest(|| Ok(hmm.best_paths(&data, &|_| Ok(()))?.log_probabilities[0]))?;
    let smoothing = fastest(|| Ok(hmm.posteriors(&data, false, &|_| Ok(()))?.log_likelihoods[0]))?;
    println!("{}", json!({"Viterbi": viterbi, "Forward-backward": smoothing}));
    Ok(())
}
