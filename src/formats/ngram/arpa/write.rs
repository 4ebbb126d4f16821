//! Writes ARPA. Some threads work out and spell the next n-grams while the last ones are written.

use super::header;
use crate::error::{Error, Result};
use crate::formats::ngram::Splitter;
use crate::limits::room_for;
use crate::models::ngram::{Estimate, Lexicon, Method, Model, ORDER};
use rayon::prelude::*;
use std::f64::consts::LOG10_E;
use std::io::Write;
use std::ops::Range;

/// N-grams in one task.
const TASK: usize = 4096;
/// Tasks for each thread between two writes.
const WAVE: usize = 4;
/// Logarithms have eight decimals.
const SCALE: u64 = 100_000_000;
/// What ARPA writes for the logarithm of 0, the probability of `<s>`.
const NEVER: f64 = -99.0;

#[derive(Default)]
struct Part {
    text: Vec<u8>,
    probabilities: Vec<f64>,
}

/// Refuses a model that ARPA cannot hold exactly, such as MLE or stupid backoff.
pub fn write(estimate: &Estimate, splitter: &Splitter, out: &mut dyn Write) -> Result<()> {
    check_exact(estimate)?;
    let mut sizes: Vec<usize> = (1..=estimate.order()).map(|n| estimate.distinct(n)).collect();
    room_for(sizes.iter().rev().skip(1).copied().max().unwrap_or(0), 2, "writing the model")?;
    // KenLM reads no model without a section of bigrams.
    sizes.resize(sizes.len().max(2), 0);
    header::write(estimate, splitter, &sizes, out)?;
    let (mut shorter, mut parts) = (Vec::new(), [Vec::<Part>::new(), Vec::new()]);
    for (n, &size) in (1..).zip(&sizes) {
        writeln!(out, "\n\\{n}-grams:")?;
        let is_needed = n < estimate.order();
        let mut probabilities = Vec::with_capacity(if is_needed { size } else { 0 });
        let tasks: Vec<_> = (0..size).step_by(TASK).map(|first| first..size.min(first + TASK)).collect();
        for wave in tasks.chunks(WAVE * rayon::current_num_threads()).chain([&[][..]]) {
            let [next, ready] = &mut parts;
            next.resize_with(wave.len(), Part::default);
            let fill = |(part, grams): (&mut Part, &Range<usize>)| {
                part.probabilities = estimate.probabilities(n, grams.clone(), &shorter);
                spell(estimate, &splitter.vocabulary, n, grams.clone(), part);
            };
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next.par_iter_mut().zip(wave).with_max_len(1).for_each(fill));
                ready.iter().try_for_each(|part| {
                    probabilities.extend_from_slice(if is_needed { &part.probabilities } else { &[] });
                    out.write_all(&part.text)
                })
            })?;
            parts.swap(0, 1);
        }
        shorter = probabilities;
    }
    Ok(writeln!(out, "\n\\end\\")?)
}

fn check_exact(estimate: &Estimate) -> Result<()> {
    let smoothing = estimate.smoothing();
    let (reason, remedy) = match smoothing.method {
        Method::Mle => ("MLE gives unseen n-grams probability 0, which has no logarithm", None),
        Method::StupidBackoff => {
            ("stupid backoff gives scores and not probabilities, and charges for unseen contexts too", None)
        }
        Method::Interpolation if smoothing.lambdas(estimate.order())[0] < 1e-90 => (
            "with λ₀ = 0 some words have probability 0, which has no logarithm",
            Some("Give λ₀ some weight."),
        ),
        _ => return Ok(()),
    };
    let remedy = remedy.unwrap_or("Choose kneser-ney, katz, interpolation or add-k.");
    Err(Error::usage(format!("ARPA cannot hold this model: {reason}"), remedy))
}

fn spell(estimate: &Estimate, vocabulary: &Lexicon, n: usize, grams: Range<usize>, part: &mut Part) {
    let (Part { text, probabilities }, first) = (part, grams.start);
    text.clear();
    // Where the words of the line before begin, and how long the first so many of them are.
    let (mut earlier, mut lengths) = (0, [0; ORDER.most + 1]);
    estimate.counts().each_gram(n, grams, |gram, words, shared| {
        let is_start = n == 1 && words[0] == crate::models::ngram::START;
        push_log10(text, if is_start { 0.0 } else { probabilities[gram - first] });
        text.push(b'\t');
        let start = text.len();
        text.extend_from_within(earlier..earlier + lengths[shared]);
        for (index, &word) in words.iter().enumerate().skip(shared) {
            text.extend_from_slice(vocabulary.word(word).as_bytes());
            text.push(b' ');
            lengths[index + 1] = text.len() - start;
        }
        earlier = start;
        text.pop();
        if let Some(backoff) = estimate.backoff(n, gram) {
            text.push(b'\t');
            push_log10(text, backoff);
        }
        text.push(b'\n');
    });
}

#[inline]
fn push_log10(text: &mut Vec<u8>, number: f64) {
    let log = (number.ln() * LOG10_E).max(NEVER);
    let scaled = (log.abs() * SCALE as f64 + 0.5) as u64;
    let (whole, decimals) = ((scaled / SCALE) as u8, scaled % SCALE);
    if log < 0.0 {
        text.push(b'-');
    }
    if whole >= 10 {
        text.push(b'0' + whole / 10);
    }
    text.extend_from_slice(&[b'0' + whole % 10, b'.']);
    text.extend_from_slice(&eight_digits(decimals));
}

/// Divides all the lanes of one word at once: into two fours, four twos and eight digits.
#[inline]
fn eight_digits(number: u64) -> [u8; 8] {
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    (tens | (twos - 10 * tens) << 8 | u64::from_le_bytes([b'0'; 8])).to_le_bytes()
}

#[cfg(test)]
mod tests {
    #[test]
    fn digits_match_the_standard_library() {
        for number in (0..10_000).map(|four| four * 10_000 + (9_999 - four)) {
            assert_eq!(super::eight_digits(number), format!("{number:08}").as_bytes());
        }
    }
}
