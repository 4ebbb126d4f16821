//! How the symbols of a rule are spelled, in both directions.
//!
//! NLTK has no escapes, so a backslash is one only in a file that says `%escapes`.

use crate::error::{Error, Result, quoted};
use crate::formats::composed;
use crate::models::parse::{Grammar, Rule, Symbol};
use std::borrow::Cow;

const ARROWS: [&str; 3] = ["->", "-->", "→"];
const QUOTES: [(char, char); 4] = [('\'', '\''), ('"', '"'), ('‘', '’'), ('“', '”')];

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Phrase(String),
    Quoted(String),
    /// What stood between square brackets.
    Probability(String),
    Arrow,
    Bar,
}

fn ends_name(c: char) -> bool {
    c.is_whitespace() || matches!(c, '|' | '[' | '→' | '\'' | '"' | '‘' | '“')
}

/// The text up to the first character that `stops`, and what is left from there on.
fn take_until(text: &str, escapes: bool, stops: impl Fn(char) -> bool) -> (String, &str) {
    let (mut taken, mut chars) = (String::new(), text.char_indices());
    while let Some((offset, c)) = chars.next() {
        match c {
            '\\' if escapes && offset + 1 < text.len() => taken.extend(chars.next().map(|(_, c)| c)),
            _ if stops(c) || &text[offset..] == "\\" => return (taken, &text[offset..]),
            _ => taken.push(c),
        }
    }
    (taken, "")
}

/// Adds one line's tokens, and says whether a backslash carries it on to the next line.
pub fn tokenize(line: &str, escapes: bool, tokens: &mut Vec<Token>) -> Result<bool> {
    let mut rest = line.trim();
    while let Some(first) = rest.chars().next().filter(|&first| first != '#' && rest != "\\") {
        let inside = &rest[first.len_utf8()..];
        let enclosed = |close: char| {
            let (text, after) = take_until(inside, escapes, |c| c == close);
            let unclosed =
                || Error::input(format!("{} is never closed", quoted(rest)), format!("End it with {close}."));
            after.strip_prefix(close).map(|after| (composed(&text).into_owned(), after)).ok_or_else(unclosed)
        };
        let (token, after) = if let Some(after) = ARROWS.iter().find_map(|arrow| rest.strip_prefix(arrow)) {
            (Token::Arrow, after)
        } else if let Some(&(_, close)) = QUOTES.iter().find(|(open, _)| *open == first) {
            enclosed(close).map(|(text, after)| (Token::Quoted(text), after))?
        } else if first == '[' {
            enclosed(']').map(|(text, after)| (Token::Probability(text), after))?
        } else if first == '|' {
            (Token::Bar, inside)
        } else {
            let (name, after) = name(rest, escapes, tokens.is_empty());
            (Token::Phrase(composed(&name).into()), after)
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(rest == "\\")
}

fn name(text: &str, escapes: bool, is_left_side: bool) -> (String, &str) {
    let (mut name, after) = take_until(text, escapes, ends_name);
    // A name may hold an arrow, so `S->NP` is split only where no other arrow follows.
    let has_own_arrow = ARROWS.iter().any(|arrow| after.trim_start().starts_with(arrow));
    if is_left_side && !has_own_arrow && name.contains("->") {
        let end = ARROWS.iter().filter_map(|arrow| text.find(arrow)).min().unwrap_or(text.len());
        return (text[..end].into(), &text[end..]);
    }
    // Primes, as in N', and not the start of a word.
    let primed = after.trim_start_matches('\'');
    if primed.chars().next().is_none_or(|c| c.is_whitespace() || matches!(c, '|' | '[' | '→')) {
        name.push_str(&after[..after.len() - primed.len()]);
        return (name, primed);
    }
    (name, after)
}

fn escaped(text: &str, is_special: impl Fn(usize, char) -> bool) -> String {
    let spell = |(offset, c)| (c == '\\' || is_special(offset, c)).then_some('\\').into_iter().chain([c]);
    text.char_indices().flat_map(spell).collect()
}

fn is_special(name: &str, offset: usize, c: char) -> bool {
    ends_name(c)
        || offset == 0 && (matches!(c, '#' | '%' | '(') || ARROWS.iter().any(|arrow| name.starts_with(arrow)))
}

/// Spells one grammar's symbols, with escapes only if some symbol needs them.
pub struct Speller<'a> {
    grammar: &'a Grammar,
    pub escapes: bool,
}

impl<'a> Speller<'a> {
    pub fn new(grammar: &'a Grammar) -> Self {
        let mut names = grammar.phrases.words().iter().chain(grammar.labels.values().flatten());
        let escapes = names
            .any(|name| name.char_indices().any(|(offset, c)| c == '\\' || is_special(name, offset, c)))
            || grammar.words.words().iter().any(|word| word.contains('\'') && word.contains('"'));
        Self { grammar, escapes }
    }

    pub fn name<'n>(&self, name: &'n str) -> Cow<'n, str> {
        if self.escapes { escaped(name, |offset, c| is_special(name, offset, c)).into() } else { name.into() }
    }

    /// Both sides of a rule, without its probability.
    pub fn rule(&self, rule: &Rule) -> String {
        format!("{} ->{}", self.name(self.grammar.name(rule.left)), self.right(rule))
    }

    /// Its right side, with a space before each symbol.
    pub fn right(&self, rule: &Rule) -> String {
        let mut text = String::new();
        for symbol in &rule.right {
            text.push(' ');
            match *symbol {
                Symbol::Phrase(phrase) => text.push_str(&self.name(self.grammar.name(phrase))),
                Symbol::Word(word) => {
                    let word = &self.grammar.words.words()[word as usize];
                    let quote = if word.contains('\'') { '"' } else { '\'' };
                    text.push(quote);
                    text.push_str(&if self.escapes {
                        escaped(word, |_, c| c == quote)
                    } else {
                        word.clone()
                    });
                    text.push(quote);
                }
            }
        }
        text
    }
}
