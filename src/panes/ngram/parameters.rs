//! The tab's parameters, and the smoothing that they describe.

use crate::error::{Error, Result, counted};
use crate::explain::significant;
use crate::formats::ngram::{Splitting, Units};
use crate::formats::number;
use crate::models::ngram::{self, K_RANGE, Method, Smoothing};
use crate::view::Placement::{Bottom, FlagOnly};
use crate::view::parameter::NOTATION;
use crate::view::{Kind, Parameter, Settings, Verb};

/// Typed weights may miss a sum of 1 by this much, as .33 .33 .33 do.
const SLACK: f64 = 0.021;

pub const TRAIN: Parameter = Parameter::file("train")
    .label("corpus")
    .help("The corpus to learn from, with one sentence on each line")
    .positional()
    .place(Bottom)
    .clears(&["model"]);
pub const TEST: Parameter = Parameter::file("test")
    .help("Text to score. Without it, the explorer, --fit and --compare hold out part of the corpus")
    .input()
    .place(Bottom);
pub const MODEL: Parameter =
    Parameter::file("model").help("An ARPA file to use in place of a corpus").input().place(Bottom).clears(
        &["train", "smoothing", "order", "k", "lambdas", "backoff", "fit", "tokens", "merges", "min-count"],
    );
pub const SENTENCE: Parameter =
    Parameter::text("sentence").help("A sentence to score word by word").input().verb(Verb::Input);
pub const VERSUS: Parameter =
    Parameter::text("versus").help("A second sentence, to set against the first").input().verb(Verb::Guess);
pub const NEXT: Parameter = Parameter::text("next")
    .label("next after")
    .help("The beginning of a sentence, to list the words that may come next")
    .input()
    .place(Bottom);
pub const SMOOTHING: Parameter = Parameter::new("smoothing", Kind::Choice(Method::NAMES), "kneser-ney")
    .help("How probability is moved from seen n-grams to unseen ones");
pub const ORDER: Parameter = Parameter::integer("order", 1, ngram::ORDER.most as u64, "3")
    .help("The longest n-gram: a word is predicted from the n − 1 before it")
    .clears(&["lambdas"]);
pub const K: Parameter =
    Parameter::new("k", Kind::Scale { min: K_RANGE[0], max: K_RANGE[1], factor: 2.0 }, "auto")
        .help("What add-k adds to every count. auto is 1, or with --fit the best")
        .clears(&["fit"]);
pub const LAMBDAS: Parameter = Parameter::text("lambdas")
    .help("Interpolation's weights: for the uniform distribution, then for each order from 1")
    .place(FlagOnly)
    .clears(&["fit"]);
pub const BACKOFF: Parameter =
    Parameter::new("backoff", Kind::Real { min: 0.001, max: 1.0, step: 0.05 }, "0.4")
        .help("Stupid backoff's factor, paid for each word that it drops from the context");
pub const FIT: Parameter = Parameter::switch("fit")
    .help("Fit the lambdas by EM, or find the best k, on held-out text")
    .clears(&["k", "lambdas"]);
pub const TOKENS: Parameter = Parameter::choice("tokens", Units::NAMES)
    .help("Split text into lower-case words, at white space, into byte-pair subwords, or into characters")
    .place(Bottom);
pub const MERGES: Parameter =
    Parameter::new("merges", Kind::Integer { min: 0, max: 1_000_000, step: 100 }, "2000")
        .help("The most pairs that subwords may join")
        .place(Bottom);
pub const MIN_COUNT: Parameter = Parameter::integer("min-count", 1, 1_000_000_000, "1")
    .label("min count")
    .help("Tokens that occur less often in the corpus become <unk>")
    .place(Bottom);
pub const TOP: Parameter = Parameter::integer("top", 0, u32::MAX as u64, "10")
    .help("How many next words to print. 0 prints them all")
    .place(FlagOnly)
    .display();
pub const GENERATE: Parameter = Parameter::integer("generate", 0, 1_000_000, "0")
    .help("Draw this many sentences from the model")
    .place(FlagOnly);
pub const COMPARE: Parameter = Parameter::switch("compare")
    .help("Print the held-out perplexity of every method and order")
    .place(FlagOnly);
pub const KNOWN: Parameter = Parameter::switch("known-only")
    .label("known only")
    .help("Leave unknown words out of the comparison of methods")
    .place(Bottom)
    .display()
    .verb(Verb::Switch);

pub const ALL: &[&Parameter] = &[
    &SENTENCE,
    &VERSUS,
    &SMOOTHING,
    &ORDER,
    &K,
    &LAMBDAS,
    &BACKOFF,
    &FIT,
    &NEXT,
    &TOKENS,
    &MERGES,
    &MIN_COUNT,
    &TRAIN,
    &TEST,
    &MODEL,
    &TOP,
    &GENERATE,
    &COMPARE,
    &KNOWN,
    &NOTATION.place(Bottom),
];

pub fn splitting(settings: &Settings) -> Splitting {
    Splitting {
        units: Units::named(settings.text(&TOKENS)).unwrap_or(Units::Words),
        merges: settings.count(&MERGES),
        min_count: settings.count(&MIN_COUNT) as u32,
    }
}

pub fn smoothing(settings: &Settings, notes: &mut Vec<String>) -> Result<Smoothing> {
    let mut smoothing = Smoothing::new(Method::named(settings.text(&SMOOTHING)).unwrap_or(Method::KneserNey));
    smoothing.k = settings.number(&K).unwrap_or(smoothing.k);
    smoothing.factor = settings.real(&BACKOFF);
    if settings.is_set(&LAMBDAS) {
        let lambdas = lambdas(settings.text(&LAMBDAS), settings.count(&ORDER))?;
        let sum: f64 = lambdas.iter().sum();
        if (sum - 1.0).abs() > 1e-6 {
            notes.push(format!("The lambdas sum to {}, so they were rescaled.", significant(sum, 6)));
        }
        smoothing.set_lambdas(&lambdas);
    }
    Ok(smoothing)
}

pub fn lambdas(typed: &str, order: usize) -> Result<Vec<f64>> {
    let lambdas = number::typed_items(typed).into_iter().map(number::typed).collect::<Result<Vec<_>>>();
    let lambdas = lambdas.map_err(|error| Error::usage(error.cause, error.remedy))?;
    let sum: f64 = lambdas.iter().sum();
    let cause = match lambdas.len() {
        len if len != order + 1 => format!("order {order} cannot take {}", counted(len, "lambda")),
        _ if lambdas.iter().any(|lambda| *lambda < 0.0) => "a lambda is negative".into(),
        _ if (sum - 1.0).abs() > SLACK => format!("the lambdas sum to {}", significant(sum, 6)),
        _ => return Ok(lambdas),
    };
    let remedy =
        format!("Give {} weights that sum to 1: the uniform one, then one for each order from 1.", order + 1);
    Err(Error::usage(cause, remedy))
}
