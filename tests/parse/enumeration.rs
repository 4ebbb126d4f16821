//! Small random grammars, empty and unit rules included, against methods that use no normal form.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use std::collections::BTreeMap;
use trellis::cancel::Cancel;
use trellis::formats::grammar::read_grammar;
use trellis::formats::{Source, Text};
use trellis::models::parse::{Grammar, Parser, Stage, Symbol, Ways};
use trellis::view::{Job, Scene, Setting, Settings};

/// Every derivation at least this likely is written out.
const CUTOFF: f64 = 1.2345e-4;

fn random_grammar(seed: u64) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut text = String::new();
    for left in ["S", "A", "B"] {
        let mut rights =
            std::collections::BTreeSet::from([["'a'", "'b'"][random.random_range(0..2)].to_owned()]);
        while rights.len() < 3 {
            let len = [0, 1, 1, 2, 2, 2, 3, 4][random.random_range(0..8)];
            let right: Vec<_> =
                (0..len).map(|_| ["S", "A", "B", "'a'", "'b'"][random.random_range(0..5)]).collect();
            rights.insert(right.join(" "));
        }
        let weights = [(); 3].map(|()| random.random_range(2..6));
        for (right, weight) in rights.iter().zip(weights) {
            text += &format!("{left} -> {right} [{weight}/{}]\n", weights.iter().sum::<i32>());
        }
    }
    text
}

fn parser(text: &str) -> Parser {
    Parser::new(read_grammar(&Text::new("random", text)).unwrap().grammar).unwrap()
}

/// The likely trees of each sentence, by expanding the leftmost symbol in every way. `None` closes a bracket.
fn enumerate(grammar: &Grammar) -> BTreeMap<Vec<String>, BTreeMap<String, f64>> {
    let mut found = BTreeMap::<_, BTreeMap<_, _>>::new();
    let mut partial = vec![(vec![Some(Symbol::Phrase(grammar.start))], String::new(), Vec::new(), 1.0)];
    while let Some((mut rest, tree, mut words, probability)) = partial.pop() {
        match rest.pop() {
            None => drop(found.entry(words).or_default().insert(tree.trim().to_owned(), probability)),
            Some(None) => partial.push((rest, tree + ")", words, probability)),
            Some(Some(Symbol::Word(word))) => {
                let word = &grammar.words.words()[word as usize];
                words.push(word.clone());
                partial.push((rest, format!("{tree} {word}"), words, probability));
            }
            Some(Some(Symbol::Phrase(phrase))) => {
                for rule in grammar
                    .rules
                    .iter()
                    .filter(|rule| rule.left == phrase && probability * rule.probability >= CUTOFF)
                {
                    let rest =
                        rest.iter().copied().chain([None]).chain(rule.right.iter().rev().copied().map(Some));
                    let tree = format!("{tree} ({}", grammar.name(phrase));
                    partial.push((rest.collect(), tree, words.clone(), probability * rule.probability));
                }
            }
        }
    }
    found
}

/// The sum over the trees of at most `height` levels of the product of their rules' weights.
fn bounded_sum(grammar: &Grammar, words: &[String], height: usize, weight: fn(f64) -> f64) -> f64 {
    let len = words.len();
    let mut inside = [[[0.0; 5]; 5]; 3];
    for _ in 0..height {
        let mut taller = [[[0.0; 5]; 5]; 3];
        for (rule, start) in grammar.rules.iter().flat_map(|rule| (0..=len).map(move |start| (rule, start))) {
            let mut reach = [0.0; 5];
            reach[start] = weight(rule.probability);
            for symbol in &rule.right {
                let covers = |from: usize, to: usize| match *symbol {
                    Symbol::Phrase(phrase) => inside[phrase as usize][from][to],
                    Symbol::Word(word) => f64::from(
                        to == from + 1 && words.get(from) == grammar.words.words().get(word as usize),
                    ),
                };
                reach = std::array::from_fn(|to| {
                    (0..=to).map(|from| reach[from] * covers(from, to)).sum::<f64>().min(1e60)
                });
            }
            (0..=len).for_each(|end| taller[rule.left as usize][start][end] += reach[end]);
        }
        inside = taller;
    }
    inside[grammar.start as usize][0][len]
}

fn sentences() -> impl Iterator<Item = Vec<String>> {
    ["", "a", "b", "a b", "b b", "a a b", "b a b", "a b b a"]
        .into_iter()
        .map(|text| text.split_whitespace().map(String::from).collect())
}

#[test]
fn the_best_trees_are_the_likeliest_of_all_derivations() {
    let mut compared = 0;
    for text in (0..150).map(random_grammar) {
        let parser = parser(&text);
        for (words, mut wanted) in enumerate(&parser.grammar).into_iter().filter(|(words, _)| words.len() < 6)
        {
            let chart = parser.chart(|weights| weights.best, &words, &|_| Ok(())).unwrap();
            let parses = parser.best_trees(&chart, &words, wanted.len() + 1).unwrap();
            assert!(parses.is_sorted_by(|a, b| a.log_probability >= b.log_probability), "{text}");
            for parse in parses.iter().filter(|parse| parse.log_probability >= CUTOFF.ln()) {
                let probability =
                    wanted.remove(&parse.tree.to_string()).unwrap_or_else(|| panic!("{text}{}", parse.tree));
                assert!((probability.ln() - parse.log_probability).abs() < 1e-10, "{text}{}", parse.tree);
                compared += 1;
            }
            assert!(wanted.is_empty(), "{text}lacks {wanted:?}");
        }
    }
    assert!(compared > 5_000, "{compared}");
}

#[test]
fn counts_and_totals_are_those_of_the_grammar_as_given() {
    let (mut ambiguous, mut infinite) = (0, 0);
    for text in (0..150).map(random_grammar) {
        let parser = parser(&text);
        for words in sentences() {
            // Without a cycle, no path repeats a symbol over one span, so no tree is taller than 15.
            let [low, high] = [16, 40].map(|height| bounded_sum(&parser.grammar, &words, height, |_| 1.0));
            let wanted = if high > low || high > 1e50 { Ways::INFINITE } else { Ways::of(low as u64) };
            assert_eq!(parser.count(&words, &|_| Ok(())).unwrap(), wanted, "{text}{words:?}");
            infinite += usize::from(wanted == Ways::INFINITE);
            ambiguous += usize::from(wanted != Ways::INFINITE && low > 1.0);

            let wanted = bounded_sum(&parser.grammar, &words, 200, |probability| probability);
            let total = parser.whole(&parser.chart(|weights| weights.total, &words, &|_| Ok(())).unwrap());
            assert!(
                (total.ln().exp() - wanted).abs() <= 1e-9 * wanted,
                "{text}{words:?}: {total:?}, not {wanted}"
            );
        }
    }
    assert!(ambiguous > 50 && infinite > 50, "{ambiguous} and {infinite}");
}

#[test]
fn the_conversion_ends_in_chomsky_normal_form() {
    for text in (0..150).map(random_grammar) {
        let form = parser(&text).form.without_unit_rules(&Cancel::default()).unwrap();
        let rules = || form.after(Stage::Unit).map(|(_, rule)| rule);
        for rule in rules() {
            let is_normal = match rule.right[..] {
                [Symbol::Word(_)] | [Symbol::Phrase(_), Symbol::Phrase(_)] => true,
                [] => rules().all(|other| !other.right.contains(&Symbol::Phrase(rule.left))),
                _ => false,
            };
            assert!(is_normal, "{text}{rule:?}");
            assert_eq!(
                rules().filter(|other| (other.left, &other.right) == (rule.left, &rule.right)).count(),
                1
            );
        }
    }
}

/// The working uses the rules that the conversion lists, and the cells do not, so this checks the two against each other.
#[test]
fn every_cell_and_converted_rule_comes_to_its_working() {
    let (pane, mut worked) = (super::editing::pane(), 0);
    for text in (0..40).map(random_grammar) {
        let mut settings = Settings::empty(pane);
        settings.put(
            settings.parameter("grammar").unwrap(),
            Some(Setting::File(Source::memory("random", &text))),
        );
        settings.set(settings.parameter("sentence").unwrap(), "a b b a").unwrap();
        let solution = settings.solve(&Job::quiet(true)).unwrap();
        for view in solution.views() {
            let solved = Scene::solved(solution.clone(), settings.clone(), view);
            for scene in
                (solved.step.saturating_sub(2)..=solved.step).map(|step| Scene { step, ..solved.clone() })
            {
                for grid in view.panels().filter_map(|id| solution.figure(id, &scene.at()).grid()) {
                    for (row, column) in (0..grid.rows.len)
                        .flat_map(|row| (0..grid.columns.len).map(move |column| (row, column)))
                    {
                        let (value, working) = (grid.cell(row, column).value, grid.explain(row, column));
                        if working.evaluate().is_some() && value.number().is_some() {
                            assert!(
                                working.comes_to(&value),
                                "{text}{value:?}: {:#?}",
                                working.lines(grid.notation)
                            );
                            worked += 1;
                        }
                    }
                }
            }
        }
    }
    assert!(worked > 5_000, "{worked}");
}
