//! NLTK's notation for CFGs and PCFGs, and the directives that a learnt grammar needs beyond it.

use super::spelling::{Speller, Token, tokenize};
use crate::error::{Error, Result, counted, listed, quoted};
use crate::explain::significant;
use crate::formats::{Text, Tokens, number};
use crate::models::parse::{Grammar, Right, Rule, Symbol};
use foldhash::HashMap;
use std::collections::hash_map::Entry;

/// A sum this far from 1 is taken for rounding, and rescaled.
const ROUNDING: f64 = 0.020_001;
/// A sum this near to 1 is left exactly as it is.
const EXACT: f64 = 1e-12;
const SHAPE: &str = "Write a rule like S -> NP VP | 'word', and begin a comment with #.";

/// A grammar, with what a user should know about how it was read.
#[derive(Debug)]
pub struct GrammarFile {
    pub grammar: Grammar,
    /// How its sentences are split, if the file says.
    pub tokens: Option<Tokens>,
    pub notes: Vec<String>,
}

/// Reads rules in NLTK's notation. The probabilities of each symbol then sum to 1.
pub fn read_grammar(text: &Text) -> Result<GrammarFile> {
    let mut reader = Reader::new(Grammar::default(), &text.content);
    reader.lines(&text.content).and_then(|()| reader.finish(text)).map_err(|error| error.in_file(&text.name))
}

/// The rules of one typed line, whose symbols join `grammar`. Those with no `written` probability have 0.
pub fn typed_rules(line: &str, grammar: &mut Grammar) -> Result<Vec<Rule>> {
    let escapes = Speller::new(grammar).escapes;
    let mut reader = Reader { escapes, ..Reader::new(std::mem::take(grammar), line) };
    let read = reader.lines(line).map_err(|error| Error { line: None, ..error });
    *grammar = reader.grammar;
    read.map(|()| reader.rules.into_iter().map(|(rule, _)| rule).collect())
}

#[derive(Default)]
struct Reader {
    grammar: Grammar,
    /// Each with its line.
    rules: Vec<(Rule, usize)>,
    start: Option<u32>,
    tokens: Option<Tokens>,
    escapes: bool,
    /// Whether `ε` has rules of its own, and so does not stand for nothing.
    defines_epsilon: bool,
}

impl Reader {
    fn new(grammar: Grammar, content: &str) -> Self {
        let defines_epsilon = content.lines().any(|line| line.split_whitespace().next() == Some("ε"));
        Self { grammar, defines_epsilon, ..Self::default() }
    }

    fn lines(&mut self, content: &str) -> Result<()> {
        let (mut tokens, mut began) = (Vec::new(), 1);
        for (index, line) in content.lines().chain([""]).enumerate() {
            let line = line.trim_start_matches('\u{feff}').trim();
            let here = |error: Error| error.at_line(index + 1);
            began = if tokens.is_empty() { index + 1 } else { began };
            if let Some(directive) = line.strip_prefix('%').filter(|_| tokens.is_empty()) {
                self.directive(directive).map_err(here)?;
            } else if !line.starts_with('#') && !tokenize(line, self.escapes, &mut tokens).map_err(here)? {
                self.production(std::mem::take(&mut tokens), began).map_err(|error| error.at_line(began))?;
            }
        }
        if self.rules.is_empty() { Err(Error::input("there are no rules", SHAPE)) } else { Ok(()) }
    }

    fn directive(&mut self, text: &str) -> Result<()> {
        // A token to begin with keeps the first name from being read as a rule's left side.
        let mut tokens = vec![Token::Bar];
        tokenize(text, self.escapes, &mut tokens)?;
        let names = tokens[1..]
            .iter()
            .map(|token| if let Token::Phrase(name) = token { Some(&name[..]) } else { None });
        let Grammar { phrases, labels, has_word_classes, .. } = &mut self.grammar;
        match names.collect::<Option<Vec<_>>>().unwrap_or_default()[..] {
            ["start", start] => self.start = Some(phrases.add(start)),
            ["escapes"] => self.escapes = true,
            ["unknown", "classes"] => *has_word_classes = true,
            ["tokens", name] if Tokens::named(name).is_some() => self.tokens = Tokens::named(name),
            ["hide", ref names @ ..] => labels.extend(names.iter().map(|name| (phrases.add(name), None))),
            ["show", label, ref names @ ..] => {
                labels.extend(names.iter().map(|name| (phrases.add(name), Some(label.into()))));
            }
            _ => {
                let remedy =
                    "Use %start S, %show, %hide, %unknown, %tokens or %escapes; a comment begins with #.";
                return Err(Error::input(
                    format!("{} is not a directive", quoted(&format!("%{text}"))),
                    remedy,
                ));
            }
        }
        Ok(())
    }

    fn production(&mut self, tokens: Vec<Token>, line: usize) -> Result<()> {
        let (left, alternatives) = match (&tokens[..], self.rules.last()) {
            ([], _) => return Ok(()),
            ([Token::Phrase(left), Token::Arrow, rest @ ..], _) => (self.grammar.phrases.add(left), rest),
            ([Token::Bar, rest @ ..], Some((above, _))) => (above.left, rest),
            ([Token::Phrase(_), Token::Probability(inside), ..], _) if inside.contains('=') => {
                return Err(not_a_probability(inside));
            }
            _ if tokens.contains(&Token::Arrow) => {
                return Err(Error::input("the left side is not one unquoted symbol", SHAPE));
            }
            _ => return Err(Error::input("this line has no arrow", SHAPE)),
        };
        for alternative in alternatives.split(|token| *token == Token::Bar) {
            let mut rule = Rule { left, right: Right::new(), probability: 0.0, written: None };
            for token in alternative {
                match token {
                    Token::Phrase(name) if name == "ε" && !self.defines_epsilon => {}
                    Token::Phrase(name) => rule.right.push(Symbol::Phrase(self.grammar.phrases.add(name))),
                    Token::Quoted(words) => {
                        rule.right.extend(
                            words.split_whitespace().map(|word| Symbol::Word(self.grammar.words.add(word))),
                        );
                    }
                    Token::Probability(text) if rule.written.is_none() => {
                        (rule.probability, rule.written) = (probability(text)?, Some(text.trim().into()));
                    }
                    Token::Probability(_) => {
                        return Err(Error::input(
                            "one rule has two probabilities",
                            "Put | between alternatives.",
                        ));
                    }
                    _ => {
                        return Err(Error::input(
                            "there is a second arrow",
                            "Put each rule on a line of its own.",
                        ));
                    }
                }
            }
            self.rules.push((rule, line));
        }
        Ok(())
    }

    /// Joins rules that are written twice, and returns the lines of the repeats.
    fn merge_repeats(&mut self) -> Vec<usize> {
        let (mut places, mut repeats) = (HashMap::default(), Vec::new());
        for (rule, line) in std::mem::take(&mut self.rules) {
            match places.entry((rule.left, rule.right.clone())) {
                Entry::Vacant(place) => {
                    place.insert(self.rules.len());
                    self.rules.push((rule, line));
                }
                Entry::Occupied(place) => {
                    let first = &mut self.rules[*place.get()].0;
                    first.probability += rule.probability;
                    first.written =
                        rule.written.map(|_| first.probability.to_string().into()).or(first.written.take());
                    repeats.push(line);
                }
            }
        }
        repeats
    }

    fn finish(mut self, text: &Text) -> Result<GrammarFile> {
        let repeats = self.merge_repeats();
        let Self { mut grammar, mut rules, start, tokens, .. } = self;
        grammar.start = start.unwrap_or(rules[0].0.left);
        let is_plain = rules.iter().all(|(rule, _)| rule.written.is_none());
        let mut by_left: Vec<&mut (Rule, usize)> = rules.iter_mut().collect();
        by_left.sort_by_key(|(rule, _)| rule.left);
        let (mut shared, mut rescaled) = (Vec::new(), Vec::new());
        for alike in by_left.chunk_by_mut(|(a, _), (b, _)| a.left == b.left) {
            let (name, line) = (grammar.name(alike[0].0.left), alike[0].1);
            let given: f64 = alike.iter().map(|(rule, _)| rule.probability).sum();
            let silent = alike.iter().filter(|(rule, _)| rule.written.is_none()).count();
            let sum = if silent > 0 { given.max(1.0) } else { given };
            if (sum - 1.0).abs() > ROUNDING {
                let cause = format!("the probabilities of {name} sum to {}", significant(sum, 6));
                return Err(Error::input(cause, "Make them sum to 1.").at_line(line));
            }
            shared.extend((silent > 0).then_some(name));
            rescaled.extend(((sum - 1.0).abs() > EXACT).then_some(name));
            for (rule, _) in alike {
                if rule.written.is_none() {
                    rule.probability = if 1.0 - given > EXACT { (1.0 - given) / silent as f64 } else { 0.0 };
                    rule.written = (given == 0.0)
                        .then(|| if silent > 1 { format!("1/{silent}").into() } else { "1".into() });
                } else if (sum - 1.0).abs() > EXACT {
                    (rule.probability, rule.written) = (rule.probability / sum, None);
                }
            }
        }
        let unused: Vec<_> =
            rules.iter().filter(|(rule, _)| rule.probability == 0.0).map(|(_, line)| *line).collect();
        let from_line = |lines: &[usize], what: &str| {
            lines.first().map(|first| format!("{what}: {}, from line {first}.", counted(lines.len(), "rule")))
        };
        let named =
            |names: Vec<&str>, what: &str| (!names.is_empty()).then(|| format!("{what} {}.", listed(names)));
        let found = [
            match is_plain {
                true => Some(
                    "The grammar has no probabilities, so each symbol's rules are equally likely.".into(),
                ),
                false => named(shared, "Rules with no probability share what the others leave, for"),
            },
            named(rescaled, "Rescaled to sum to 1: the probabilities of"),
            from_line(&repeats, "Written twice and counted once"),
            from_line(&unused, "Never used, since the probability is 0"),
        ];
        grammar.rules = rules.into_iter().map(|(rule, _)| rule).collect();
        let notes =
            text.notes.iter().cloned().chain(found.into_iter().flatten()).chain(grammar.notes()).collect();
        Ok(GrammarFile { grammar, tokens, notes })
    }
}

fn not_a_probability(text: &str) -> Error {
    let remedy = match text.contains('=') {
        true => "Feature grammars are not read: give each combination of features a symbol of its own.",
        false => "Write a number from 0 to 1, such as 0.25 or 1/4.",
    };
    Error::input(format!("{} is not a probability", quoted(text)), remedy)
}

/// A typed or written probability.
pub fn probability(text: &str) -> Result<f64> {
    number::typed(text)
        .ok()
        .filter(|p| (0.0..=1.0).contains(p))
        .map(f64::abs)
        .ok_or_else(|| not_a_probability(text))
}
