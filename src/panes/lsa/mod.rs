//! Latent semantic analysis: from counts to a space of meaning, and search in it.

mod analysis;
mod cosine;
mod dimensions;
mod examples;
mod map;
mod neighbours;
mod parameters;
mod report;
mod search;
mod solution;
mod stages;
mod words;

use crate::formats::collection::Index;
use crate::view::Pane;
use parameters::{DOCUMENTS, MODEL};
use std::sync::Arc;

pub const TAB: &Pane = &Pane {
    command: "lsa",
    title: "LSA",
    about: "Turn word counts into meaning with a truncated SVD, and search a collection",
    usage: &[
        "trellis lsa --example synonyms --rank 2 --format text",
        "trellis lsa abstracts.txt --query \"blood pressure\" --top 5",
        "trellis lsa papers.csv --columns title,abstract --term-vectors terms.vec",
    ],
    guide: &[
        "Count each term in each document, and weigh the counts so that words found everywhere matter less. \
             That is the matrix X.",
        "The singular value decomposition writes X as U·Σ·Vᵀ. Keeping only the k largest singular values gives \
             the closest matrix of rank k, in which terms that keep the same company share their weight.",
        "Terms are rows of U·Σ, documents are rows of V·Σ, and a query q is Uᵀ·q. Similarity is the cosine.",
        "Try this: human and user never meet. Raise the rank to 9 and watch their cosine fall to 0.",
    ],
    parameters: &[parameters::ALL],
    examples: examples::EXAMPLES,
    exercise: examples::exercise,
    solve: |settings, job| Ok(Arc::new(analysis::Analysis::new(settings, job)?)),
    recognise: |head| if Index::is_one(head) { &MODEL } else { &DOCUMENTS },
    needs_file: |settings| !settings.is_set(&MODEL),
    group: None,
    stream: None,
};
