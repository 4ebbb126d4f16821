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

use crate::formats::ngram::arpa::is_arpa;
use crate::view::Pane;
use parameters::{MODEL, TRAIN};
use std::sync::Arc;

pub const TAB: &Pane = &Pane {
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
    parameters: &[parameters::ALL],
    examples: examples::EXAMPLES,
    exercise: examples::exercise,
    solve: |settings, job| Ok(Arc::new(study::Study::new(settings, job)?)),
    recognise: |head| if is_arpa(head) { &MODEL } else { &TRAIN },
    needs_file: |settings| !settings.is_set(&MODEL),
    group: None,
    stream: None,
};
