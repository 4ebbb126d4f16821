//! The Tag tab: a supervised HMM, learned by counting.

mod confusion;
mod delta;
mod examples;
mod factors;
mod learn;
mod parameters;
mod report;
mod send;
mod solution;
mod stream;
mod tagging;
mod training;
mod walk;
mod working;

use crate::formats::{model, tagged};
use crate::view::{Pane, Stream};
use parameters::{MODEL, SENTENCE, SENTENCES, TEST, TRAIN, WRITE};
use std::sync::Arc;

pub const TAB: &Pane = &Pane {
    command: "tag",
    title: "Tag",
    about: "Learn a part-of-speech tagger by counting, score it, and tag text with it",
    usage: &[
        "trellis tag --example ambiguous --sentence 'They watch the show .'",
        "trellis tag train.conllu --test dev.conllu --save tagger.json",
        "trellis tag --model tagger.json --sentences text.txt --tokens punctuation --write conllu",
    ],
    guide: &[
        "With tagged text an HMM needs no EM: frequencies are the estimates. The transition a(u, t) is how often tag t followed tag u, and the emission b(t, w) how often t was the word w, each with k added so that nothing is impossible. Viterbi's algorithm then finds the best tags for a new sentence.",
        "Four refinements make it accurate. Order 2 looks at two earlier tags. Suffixes guess a rare word from its ending and shape. Lower case asks what the word is when written otherwise. Word states let frequent words such as AUX:can, and capitalised words (:Aa), have transitions of their own; all other words are :aa, and s is the probability of the word's class.",
        "Try: type a sentence with a made-up word, which gets a question mark, and see it guessed in the guess view. Then switch to the textbook model and watch the held-out accuracy fall.",
    ],
    parameters: &[parameters::ALL],
    examples: examples::EXAMPLES,
    exercise: examples::exercise,
    solve: |settings, job| Ok(Arc::new(tagging::Tagging::solve(settings, job)?)),
    recognise: |head| match model::is_model(head) {
        true => &MODEL,
        false if tagged::is_tagged(head) => &TRAIN,
        false => &SENTENCES,
    },
    needs_file: |settings| {
        !settings.is_set(&MODEL) || ![&SENTENCE, &SENTENCES, &TEST].iter().any(|text| settings.is_set(text))
    },
    group: None,
    stream: Some(Stream { flag: &WRITE, write: stream::write }),
};
