//! The rules in the sidebar, and changes to them.

use super::parameters::SET;
use crate::error::{Error, Result, counted};
use crate::explain::{Axis, Explanation, Factor, Grid, Touch, Value, significant};
use crate::formats::grammar::{Speller, probability};
use crate::formats::number;
use crate::models::Vocabulary;
use crate::models::parse::{Grammar, Rule, Symbol};
use crate::view::{Edit, Outcome, Setting, Settings, Verb};

pub const GRID: &str = "rules";
const NUDGE: f64 = 0.05;
/// A right side longer than this is cut short on the screen.
const SHOWN_SYMBOLS: usize = 30;
/// A longer probability was written by a program, and is rounded on the screen.
const TYPED_LENGTH: usize = 14;

/// A rule for the screen. `phrases` may hold more than the grammar's own.
pub fn rule_text(grammar: &Grammar, phrases: &Vocabulary, left: u32, right: &[Symbol]) -> String {
    let mut symbols: Vec<_> = (right.iter().take(SHOWN_SYMBOLS))
        .map(|symbol| match *symbol {
            Symbol::Phrase(phrase) => phrases.words()[phrase as usize].clone(),
            Symbol::Word(word) => format!("'{}'", grammar.words.words()[word as usize]),
        })
        .collect();
    symbols.extend(right.is_empty().then(|| "ε".into()));
    symbols.extend((right.len() > SHOWN_SYMBOLS).then(|| "…".into()));
    format!("{} → {}", phrases.words()[left as usize], symbols.join(" "))
}

pub fn given_text(grammar: &Grammar, index: usize) -> String {
    rule_text(grammar, &grammar.phrases, grammar.rules[index].left, &grammar.rules[index].right)
}

/// A rule's probability, lit where it stands in the sidebar.
pub fn given_factor(grammar: &Grammar, index: usize) -> Factor {
    Factor::number(grammar.rules[index].probability).at(GRID, index, 0)
}

pub fn sheet(grammar: &Grammar) -> Grid<'_> {
    let rows = Axis::new("rule", grammar.rules.len(), |index| given_text(grammar, index));
    let cell = |index: usize, _| match &grammar.rules[index] {
        Rule { written: Some(written), probability, .. } if written.len() <= TYPED_LENGTH => {
            Value::Written(written.to_string(), *probability).into()
        }
        rule => Value::Number(rule.probability).into(),
    };
    Grid::new("rules", rows, Axis::of("", &["p"]), cell).decimals(3).touch(Touch::Edit).explained(
        |index, _| {
            let left = grammar.name(grammar.rules[index].left);
            Explanation::given(format!("The probability of {}", given_text(grammar, index))).remark(format!(
                "+ and - rescale the other rules of {left}. Enter takes one value, or one for each."
            ))
        },
    )
}

pub fn edit(grammar: &Grammar, index: usize, edit: Edit, settings: &mut Settings) -> Result<()> {
    let (speller, rule) = (Speller::new(grammar), &grammar.rules[index]);
    let opening = format!("{} [", speller.rule(rule));
    // Keys can come faster than results, so a new value for a rule replaces the one last asked for.
    let mut commands = settings.list(&SET).to_vec();
    let asked =
        commands.last().and_then(|last| probability(last.strip_prefix(&opening)?.strip_suffix(']')?).ok());
    commands.pop_if(|_| asked.is_some());
    commands.push(match edit {
        Edit::Pick => return Ok(()),
        Edit::Nudge(by) => {
            let nudged = (asked.unwrap_or(rule.probability) + f64::from(by) * NUDGE).clamp(0.0, 1.0);
            format!("{opening}{}]", significant((nudged * 1e6).round() / 1e6, 6))
        }
        Edit::Typed(text) => typed_command(grammar, &speller, rule, &number::typed_items(text))?,
    });
    settings.put(&SET, Some(Setting::List(commands)));
    Ok(())
}

/// One value is for this rule, and several are for all the rules of its symbol.
fn typed_command(grammar: &Grammar, speller: &Speller, rule: &Rule, values: &[&str]) -> Result<String> {
    let rules: Vec<&Rule> = match values {
        [_] => vec![rule],
        _ => grammar.rules.iter().filter(|other| other.left == rule.left).collect(),
    };
    if values.len() != rules.len() {
        let cause = format!("{} has {}", grammar.name(rule.left), counted(rules.len(), "rule"));
        return Err(Error::input(cause, "Type one probability, or one for each."));
    }
    values.iter().try_for_each(|value| probability(value).map(drop))?;
    let sides = rules.iter().zip(values).map(|(rule, value)| format!("{} [{value}]", speller.right(rule)));
    Ok(format!("{} ->{}", speller.name(grammar.name(rule.left)), sides.collect::<Vec<_>>().join(" |")))
}

/// `selected` is the rule under the cursor.
pub fn act(
    grammar: &Grammar,
    verb: Verb,
    selected: Option<usize>,
    typed: Option<&str>,
    settings: &mut Settings,
) -> Result<Outcome> {
    let rule =
        selected.and_then(|index| grammar.rules.get(index)).map(|rule| Speller::new(grammar).rule(rule));
    let ask = |prompt: &str, initial| Ok(Outcome::Ask { prompt: prompt.into(), initial });
    let command = match (verb, rule, typed.map(str::trim)) {
        (Verb::Add, _, None) => return ask("New rule, such as NP -> Det 'word' [0.2]", String::new()),
        (Verb::Add, _, Some(line)) => format!("add {line}"),
        (_, None, _) => return Ok(Outcome::Notice("Select a rule in the sidebar first.".into())),
        (Verb::Rename, Some(rule), None) => return ask("Rule", rule),
        (Verb::Rename, Some(rule), Some(line)) => format!("{rule} => {line}"),
        (_, Some(rule), _) => format!("remove {rule}"),
    };
    settings.push(&SET, command);
    Ok(Outcome::Done)
}
