//! The N-gram tab: a language model, word by word.

mod compare;
mod counts;
mod examples;
mod ladder;
mod marks;
mod next;
mod parameters;
mod report;
mod solution;
mod stages;
mod study;
mod walk;
mod weights;

use crate::error::Result;
use crate::formats::arpa::is_arpa;
use crate::view::{Job, Pane, Parameter, Profile, Settings, Solution};
use std::sync::Arc;

pub const TAB: &dyn Pane = &Ngram;

const PROFILE: Profile = Profile {
    command: "ngram",
    title: "N-gram",
    about: "Train, compare and explain n-gram language models, and read and write ARPA",
    usage: &[
        "trellis ngram --example everyday --next \"I go to\" --generate 5 --format text",
        "trellis ngram train.txt --order 5 --test test.txt --save model.arpa",
        "trellis ngram --model model.arpa --test test.txt --format jsonl",
        "trellis ngram train.txt --smoothing interpolation --fit --compare --format text",
    ],
    guide: &[
        "A sentence's probability is the product of P(word | the n − 1 words before), from <s> up to and \
             including </s>. A word's surprisal is −log2 of its probability.",
        "MLE divides a count by its context's count, so anything unseen is impossible. Add-k adds k to every \
             count. Interpolation mixes all orders, with weights λ.",
        "Katz and Kneser-Ney take a discount from each count. What an n-gram keeps is its own part; what its \
             context frees is the weight of the order below. Katz goes down only for unseen words, and \
             Kneser-Ney always. Stupid backoff goes down at a fixed price, so it gives no probabilities.",
        "Perplexity is 2 to the mean surprisal on text that the model has not seen. Lower is better, but \
             only under one vocabulary.",
        "Try: \"I go to\" has fewer words than \"I go to school\", and still loses. Find the word that costs \
             it. Then choose add-k, watch the perplexity, and press f.",
    ],
    parameters: parameters::ALL,
    examples: examples::EXAMPLES,
};

struct Ngram;

impl Pane for Ngram {
    fn profile(&self) -> &Profile {
        &PROFILE
    }

    fn exercise(&self, seed: u64) -> Vec<(&'static Parameter, String)> {
        examples::exercise(seed)
    }

    fn solve(&self, settings: &Settings, job: &Job) -> Result<Arc<dyn Solution>> {
        Ok(Arc::new(study::Study::new(settings, job)?))
    }

    fn recognise(&self, head: &str) -> Option<&'static Parameter> {
        Some(if is_arpa(head) { &parameters::MODEL } else { &parameters::TRAIN })
    }
}
