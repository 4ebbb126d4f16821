//! The recurrences against published figures, enumeration and their plain definitions.

use crate::support::assert_near;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use statrs::distribution::{Discrete, DiscreteCDF, Poisson};
use std::collections::BTreeMap;
use trellis::error::Error;
use trellis::models::span::*;

pub const UNWATCHED: trellis::cancel::Progress = &|_| Ok(());

fn table(skip: usize, lambda: f64, length: usize) -> Table {
    Table::new(Process::new(skip, lambda).unwrap(), length, UNWATCHED).unwrap()
}

#[test]
fn the_reference_table_is_reproduced() {
    for (skip, lambda, n, exact, published) in [
        (8, 3.0, 2, 0.118_776_616, Some(0.118_776_616)),
        (8, 3.0, 6, 0.388_920_833, Some(0.388_920_833)),
        (8, 3.0, 8, 0.463_496_988, Some(0.463_496_988)),
        (8, 3.0, 9, 0.506_184_335, Some(0.387_407_718)),
        (8, 3.0, 20, 0.402_430_594, None),
        (8, 3.0, 60, 0.399_999_348, Some(0.349_998_705)),
        (1, 2.0, 6, 0.667_063_023, Some(0.0)),
        (3, 1.5, 6, 0.401_627_582, None),
    ] {
        let table = table(skip, lambda, n);
        assert_near(table.hit.at(n), exact, 1e-9);
        if let Some(published) = published {
            assert_near(table.published(UNWATCHED).unwrap().1.at(n), published, 1e-9);
        }
    }
}

/// Walks every way to go on from token `from`. Adds to each token's chance, and returns the spans expected.
fn enumerate(skip: usize, spans: &Poisson, from: usize, chance: f64, taken: &mut [f64]) -> f64 {
    let (length, mut count) = (taken.len(), 0.0);
    for start in (from + 1..=from + skip).filter(|start| *start < length) {
        for end in start..=length {
            let p = (end - start) as u64;
            let chance = chance / skip as f64 * if end == length { spans.sf(p - 1) } else { spans.pmf(p) };
            taken[start..end].iter_mut().for_each(|total| *total += chance);
            count += f64::from(p > 0) * chance + enumerate(skip, spans, end, chance, taken);
        }
    }
    count
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(4), ..ProptestConfig::default() })]

    #[test]
    fn hits_and_spans_agree_with_enumerating_every_extraction(skip in 1..7usize, lambda in 0.01..9.0, length in 1..11usize) {
        let mut taken = vec![0.0; length];
        let spans = enumerate(skip, &Poisson::new(lambda).unwrap(), 0, 1.0, &mut taken);
        let table = table(skip, lambda, length);
        for (n, chance) in (1..).zip(&taken) {
            assert_near(table.hit.at(n), *chance, 1e-12);
            assert_near(table.miss.at(n), 1.0 - chance, 1e-12);
        }
        let expected = table.expected(Lengths::one(length), UNWATCHED).unwrap();
        assert_near(expected.spans, spans, 1e-12);
        assert_near(expected.taken, taken.iter().sum(), 1e-12);
    }

    #[test]
    fn a_translation_is_the_tightest_consistent_phrase_pair(
        links in prop::collection::vec((0..6usize, 0..6usize), 0..8), start in 0..6usize, size in 1..4usize,
    ) {
        let span = start..(start + size).min(6);
        let mut alignment = Alignment::default();
        alignment.reset(6, 6);
        links.iter().for_each(|&(source, target)| alignment.link(source, target));
        let runs = (0..6).flat_map(|start| (start + 1..=6).map(move |end| start..end));
        let consistent = runs.filter(|run| {
            links.iter().any(|(source, _)| span.contains(source))
                && links.iter().all(|(source, target)| span.contains(source) == run.contains(target))
        });
        prop_assert_eq!(alignment.translate(&span), consistent.min_by_key(ExactSizeIterator::len));
    }
}

#[test]
fn the_sliding_and_settling_solver_agrees_with_the_quadratic_definition() {
    for (skip, lambda) in [(8, 3.0), (1, 400.0), (300, 0.2), (40, 90.0), (1, 1e-6)] {
        let (length, spans) = (1_500, Poisson::new(lambda).unwrap());
        let mean = |last: usize, term: &dyn Fn(usize) -> f64| {
            (1..=last.min(skip)).map(term).sum::<f64>() / skip as f64
        };
        let comb: Vec<f64> = (0..=length).map(|i| mean(i, &|m| spans.pmf((i - m) as u64))).collect();
        let tails: Vec<f64> = (0..length).map(|k| spans.sf(k as u64)).collect();
        let (table, mut hit) = (table(skip, lambda, length), vec![0.0]);
        for n in 1..=length {
            let ended = mean(n - 1, &|m| tails[n - m - 1]);
            hit.push(ended + (1..n).map(|i| comb[i] * hit[n - i]).sum::<f64>());
            assert_near(table.comb.at(n), comb[n], 1e-10);
            assert_near(table.ended.at(n), ended, 1e-10);
            assert_near(table.hit.at(n), hit[n], 1e-10);
        }
    }
}

#[test]
fn hit_and_miss_sum_to_one_at_the_corners_of_the_range() {
    for skip in [1, 10_000] {
        for lambda in [0.0, 1e-300, 1e-9, 750.0, 10_000.0] {
            let table = table(skip, lambda, 40_000);
            assert_eq!((table.hit.at(1), table.miss.at(1)), (0.0, 1.0));
            (1..=table.length).for_each(|n| assert_near(table.hit.at(n) + table.miss.at(n), 1.0, 1e-11));
            assert_near((1..=table.width()).map(|i| table.comb.at(i)).sum(), 1.0, 1e-12);
        }
    }
}

#[test]
fn a_long_table_settles_on_the_limit() {
    for (skip, lambda) in [(8, 3.0), (1, 0.0), (1, 40.0), (10_000, 2.0), (500, 500.0)] {
        let table = table(skip, lambda, 10_000_000);
        assert!(table.hit.settled_at() < 1_000_000 && table.miss.settled_at() < 1_000_000);
        assert_near(table.hit.at(table.length), lambda / (lambda + (skip + 1) as f64 / 2.0), 1e-11);
    }
}

#[test]
fn a_long_plateau_is_not_taken_for_the_limit() {
    // E(n) is 1 for thousands of tokens, until the first span ends.
    let table = table(1, 10_000.0, 12_000);
    assert_near(table.hit.at(5_000), 1.0, 1e-12);
    assert_near(table.hit.at(10_002), 1.0 - Poisson::new(10_000.0).unwrap().pmf(10_000), 1e-10);
}

#[test]
fn long_work_can_be_stopped() {
    let (process, stop) = (Process::new(1, 10_000.0).unwrap(), &|_| Err(Error::cancelled()));
    assert_eq!(Table::new(process, 10_000_000, stop).err(), Some(Error::cancelled()));
    assert!(Observed::simulate(&Sampler::new(process, 0), 1_000_000_000, 10, stop).is_err());
}

#[test]
fn a_corpus_expects_the_sum_of_its_sentences() {
    let (table, counts) = (table(5, 2.0, 3), BTreeMap::from([(0, 9), (1, 2), (7, 3), (2_000, 1)]));
    let expect = |lengths| table.expected(lengths, UNWATCHED).unwrap();
    let whole = expect(Lengths::new(&counts));
    let (short, long) = (expect(Lengths::one(7)), expect(Lengths::one(2_000)));
    assert_near(whole.coverage(), (3.0 * short.taken + long.taken) / 2_023.0, 1e-12);
    assert_near(whole.spans_per_sentence(), (3.0 * short.spans + long.spans) / 6.0, 1e-10);
    assert_near(long.taken, (1..=2_000).map(|n| long.hit.at(n)).sum(), 1e-9);
}

#[test]
fn wilsons_interval_matches_its_published_example() {
    // Newcombe (1998) gives 0.2553 to 0.3662 for 81 of 263.
    let mut tally = Tally::default();
    (0..263).for_each(|run| tally.add(2, (run < 81).then_some(1..2)));
    let observed = tally.observed();
    assert_near(observed.interval(2)[0], 0.2553, 5e-5);
    assert_near(observed.interval(2)[1], 0.3662, 5e-5);
    assert!(observed.allows(1, 0.0) && !observed.allows(2, 0.25));
}

#[test]
fn the_formulas_for_calls_count_the_real_trees() {
    for n in 1..=12 {
        let (plain, memoised) = (call_tree(n, false), call_tree(n, true));
        assert_eq!(plain.len(), 1 << log2_plain_calls(n));
        assert_eq!(memoised.len(), memoised_calls(n));
        assert_eq!(memoised.iter().filter(|call| call.repeats.is_none()).count(), n);
    }
}
