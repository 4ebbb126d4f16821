//! Tests on the public data sets in `../shared/data`.

mod fits;
mod lsa;
mod ngram;
mod parse;
#[path = "../support/mod.rs"]
mod support;
mod tag;
