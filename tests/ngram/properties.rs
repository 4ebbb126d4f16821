//! What holds for every corpus.

use crate::reference::Reference;
use crate::support::assert_near;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use std::collections::BTreeMap;
use std::sync::Arc;
use trellis::cancel::Cancel;
use trellis::formats::ngram::{Corpus, Splitter, Splitting, Units, arpa};
use trellis::models::ngram::{Counts, Estimate, Merges, Method, Model, START, Sentences, Smoothing};

/// Low numbers are far more frequent. Some corpora have `<unk>`, so that a context may have seen every word.
fn sentence(random: &mut Random, words: u32, has_unknown: bool) -> Vec<u32> {
    let len = random.random_range(0..7);
    let mut word = || match f64::from(words - 1).powf(random.random()) as u32 + 1 {
        2 if has_unknown => 0,
        word => word.max(3),
    };
    (0..len).map(|_| word()).collect()
}

fn smoothing(random: &mut Random, method: Method, order: usize) -> Smoothing {
    let mut smoothing = Smoothing::new(method);
    (smoothing.k, smoothing.factor) = (random.random_range(0.01..2.0), random.random_range(0.1..1.0));
    smoothing.set_lambdas(&(0..=order).map(|_| random.random_range(0.01..1.0)).collect::<Vec<_>>());
    smoothing
}

#[test]
fn every_distribution_matches_its_definition_and_sums_to_one() {
    let mut estimated = BTreeMap::new();
    for seed in 0..120 {
        let random = &mut Random::seed_from_u64(seed);
        let (words, order) = ([4, 6, 20, 70][seed as usize % 4], 1 + seed as usize / 4 % 10);
        let has_unknown = random.random();
        let len = [1, 3, 30, 120][random.random_range(0..4)].min(400 / order);
        let corpus: Vec<_> = (0..len).map(|_| sentence(random, words, has_unknown)).collect();
        let (text, depth): (Sentences, _) = (corpus.iter().collect(), random.random_range(order..=10));
        let counts = Arc::new(Counts::new(&text, words as usize, depth, &|_| Ok(())).unwrap());
        let mut reference = Reference::new(&corpus, words, order);
        for method in Method::ALL {
            let smoothing = smoothing(random, method, order);
            (reference.k, reference.factor, reference.lambdas) =
                (smoothing.k, smoothing.factor, smoothing.lambdas(order));
            let estimate = Estimate::new(counts.clone(), order, smoothing);
            let sound = (1..=order).filter_map(|n| estimate.discounts(n)).filter(|found| found.estimated > 0);
            *estimated.entry(method.name()).or_insert(0) += sound.count();
            for words in [corpus[0].clone(), sentence(random, words, true)] {
                check(&estimate, &reference, &[&[START], &words[..]].concat());
            }
        }
    }
    assert!(
        estimated["katz"] > 10 && estimated["kneser-ney"] > 10,
        "only fallbacks were tried: {estimated:?}"
    );
}

fn check(estimate: &Estimate, reference: &Reference, sentence: &[u32]) {
    let (model, method): (&dyn Model, _) = (estimate, estimate.smoothing().method);
    let logs = model.log10_probabilities(sentence);
    for len in 1..=sentence.len() {
        let mut found = model.distribution(&sentence[..len]);
        if let Some(&word) = sentence.get(len) {
            assert_near(10f64.powf(logs[len - 1]), found[word as usize], 1e-12);
        }
        assert_eq!(found.remove(START as usize), 0.0);
        for (found, wanted) in found.iter().zip(reference.distribution(method, &sentence[..len])) {
            assert!(
                (found - wanted).abs() < 1e-11,
                "{method:?} after {:?}: {found}, not {wanted}",
                &sentence[..len]
            );
        }
        if !matches!(method, Method::Mle | Method::StupidBackoff) {
            assert_near(found.iter().sum(), 1.0, 1e-11);
            assert!(found.iter().all(|probability| *probability > 0.0));
        }
    }
}

/// Raw text with everything that a model's file might trip over.
fn raw_text(random: &mut Random, lines: usize) -> String {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "the", "The", "cat", "cats", "don't", "-1.5", "é", "e\u{301}", "\u{301}", "\u{93e}", "我", "爱猫", "#", "\\end\\",
        "\\data\\", "\\2-grams:", "<s>", "</s>", "<unk>", "<UNK>", "▁", ".", "\u{1b}", "extraordinarily", "👩‍🔬",
        "\u{feff}", "\u{a0}", "\u{c}", "\u{b}", "\t", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ", " ",
    ];
    let mut line = || {
        (0..random.random_range(0..20))
            .map(|_| PIECES[random.random_range(0..PIECES.len())])
            .collect::<String>()
    };
    (0..lines).map(|_| line() + "\n").collect::<String>() + "the cat"
}

#[test]
fn a_saved_model_scores_raw_text_as_it_did_before() {
    let go_on = &|_| Ok(());
    for seed in 0..320 {
        let random = &mut Random::seed_from_u64(seed);
        let method =
            [Method::AddK, Method::Interpolation, Method::Katz, Method::KneserNey][seed as usize / 4 % 4];
        let (order, lines) = (random.random_range(1..=10), random.random_range(0..80));
        let splitting = Splitting {
            units: Units::ALL[seed as usize % 4],
            merges: 150,
            min_count: random.random_range(1..3),
        };
        let train = raw_text(random, lines);
        let test = Corpus::read(&(raw_text(random, 10) + "\n" + &train), go_on).unwrap();
        let (splitter, text) =
            Splitter::learn(&Corpus::read(&train, go_on).unwrap(), splitting, go_on).unwrap();
        let counts = Arc::new(Counts::new(&text, splitter.vocabulary.len(), order, go_on).unwrap());
        let estimate = Estimate::new(counts, order, smoothing(random, method, order));
        let mut file = Vec::new();
        arpa::write(&estimate, &splitter, &mut file).unwrap();
        let loaded = arpa::read(&mut &file[..], go_on).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let (before, after): (&dyn Model, &dyn Model) = (&estimate, &loaded.model);
        let text = splitter.encode(&test).unwrap().text;
        assert_eq!(text.tokens(), loaded.splitter.encode(&test).unwrap().text.tokens(), "seed {seed}");
        assert_eq!(before.order(), after.order());
        let [scores, again] = [before, after].map(|model| model.score(&text, &Cancel::default()).unwrap());
        for (score, again) in scores.iter().zip(again) {
            // Each of a token's logarithms is rounded to eight decimals.
            assert_near(
                again.log10_probability,
                score.log10_probability,
                5.1e-9 * (score.tokens * order) as f64,
            );
        }
        let history = &text.get(text.len() - 1)[..2];
        for (again, probability) in after.distribution(history).into_iter().zip(before.distribution(history))
        {
            assert_near(again, probability, 1e-7);
        }
    }
}

/// The most frequent pairs, found by counting all of them again.
fn commonest(words: &[(Vec<String>, u32)]) -> (u32, Vec<(String, String)>) {
    let mut pairs = BTreeMap::new();
    for (symbols, frequency) in words {
        symbols
            .windows(2)
            .for_each(|pair| *pairs.entry((pair[0].clone(), pair[1].clone())).or_insert(0) += frequency);
    }
    let most = pairs.values().copied().max().unwrap_or(0);
    (most, pairs.into_iter().filter(|(_, count)| *count == most).map(|(pair, _)| pair).collect())
}

#[test]
fn each_merge_joins_a_commonest_pair_and_splitting_replays_them() {
    for seed in 0..40 {
        let random = &mut Random::seed_from_u64(seed);
        let mut word = || {
            (0..random.random_range(1..12)).map(|_| ['a', 'a', 'b', 'é'][random.random_range(0..4)]).collect()
        };
        let words: Vec<(String, u32)> = (0..30).map(|index| (word(), 1 + index % 3)).collect();
        let borrowed: Vec<_> = words.iter().map(|(word, frequency)| (word.as_str(), *frequency)).collect();
        let merges = Merges::learn(&borrowed, 1000, &|_| Ok(())).unwrap();
        let letters = |word: &str| format!("▁{word}").chars().map(String::from).collect::<Vec<_>>();
        let mut split: Vec<_> = words.iter().map(|(word, frequency)| (letters(word), *frequency)).collect();
        for (left, right) in merges.pairs() {
            assert!(commonest(&split).1.contains(&(left.into(), right.into())), "seed {seed}");
            for (symbols, _) in &mut split {
                while let Some(at) = symbols.windows(2).position(|pair| pair == [left, right]) {
                    symbols.splice(at..at + 2, [format!("{left}{right}")]);
                }
            }
        }
        assert!(commonest(&split).0 < 2);
        for ((word, _), (wanted, _)) in words.iter().zip(&split) {
            let mut found = Vec::new();
            merges.split(word, |piece| found.push(piece.to_owned()));
            assert_eq!(&found, wanted, "seed {seed}");
        }
    }
}
