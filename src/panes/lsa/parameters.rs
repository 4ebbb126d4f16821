//! The tab's parameters.

use crate::formats::Tokens;
use crate::models::lsa::{self, Weighting};
use crate::view::Placement::{Bottom, FlagOnly};
use crate::view::{Kind, Parameter, Verb};

const MOST_RANK: u64 = lsa::RANK.most as u64;
const MANY: u64 = u32::MAX as u64;

/// What was chosen for one collection and does not carry over to the next.
const OF_A_COLLECTION: &[&str] = &[
    "documents",
    "model",
    "query",
    "queries",
    "rank",
    "weighting",
    "max-share",
    "min-count",
    "stop-words",
    "tokens",
    "term",
    "versus",
    "document",
    "columns",
    "names",
    "lines",
];

pub const DOCUMENTS: Parameter = Parameter::file("documents")
    .help("A file with a document on each line, a folder of text files, or a table with a text column")
    .positional()
    .place(FlagOnly)
    .clears(OF_A_COLLECTION);

pub const MODEL: Parameter = Parameter::file("model")
    .help("An analysis that --save wrote, in place of the documents")
    .input()
    .place(FlagOnly)
    .clears(OF_A_COLLECTION);

pub const RANK: Parameter = Parameter::integer("rank", 1, MOST_RANK, "auto")
    .help("How many dimensions to keep. Auto is a quarter of the documents or terms, from 2 to 100");

pub const QUERY: Parameter =
    Parameter::text("query").help("Words to search for").input().clears(&["queries"]).verb(Verb::Input);

pub const QUERIES: Parameter = Parameter::file("queries")
    .help("A file with a query on each line")
    .input()
    .place(FlagOnly)
    .clears(&["query"]);

pub const SHOWN_QUERY: Parameter = Parameter::integer("query-number", 1, MANY, "1")
    .label("query no.")
    .help("The line of --queries that the views show");

pub const WEIGHTING: Parameter = Parameter::choice("weighting", Weighting::NAMES)
    .help("How counts become weights. All but count also give each document length 1")
    .verb(Verb::Switch);

pub const MAX_SHARE: Parameter =
    Parameter::new("max-share", Kind::Real { min: 0.0, max: 1.0, step: 0.05 }, "1")
        .label("max share")
        .help("Drop words found in more than this share of the documents");

pub const MIN_COUNT: Parameter = Parameter::integer("min-count", 0, MANY, "1")
    .label("min count")
    .help("Drop words that occur fewer times than this in the whole collection");

pub const STOP_WORDS: Parameter =
    Parameter::file("stop-words").label("stop words").help("A file of words to drop").place(Bottom);

pub const TOKENS: Parameter =
    Parameter::choice("tokens", Tokens::NAMES).help("How text is split").place(Bottom);

pub const TERM: Parameter =
    Parameter::text("term").help("The term whose neighbours are listed").clears(&["versus"]);

pub const VERSUS: Parameter = Parameter::text("versus")
    .help("The term to compare it with at every rank. The default is a close one that it never meets");

pub const DOCUMENT: Parameter =
    Parameter::text("document").help("The document whose neighbours are listed, by line or name");

pub const TOP: Parameter = Parameter::integer("top", 0, MANY, "10")
    .help("How many results and neighbours to list. 0 lists all")
    .place(Bottom);

pub const ACROSS: Parameter = Parameter::integer("across", 1, MOST_RANK, "1")
    .label("map across")
    .help("The dimension along the map's x axis")
    .place(Bottom);

pub const UP: Parameter = Parameter::integer("up", 1, MOST_RANK, "2")
    .label("map up")
    .help("The dimension along the map's y axis")
    .place(Bottom);

pub const COLUMNS: Parameter = Parameter::text("columns")
    .help("The columns of a table that hold the text, by name or number. The default is the one with most words")
    .place(Bottom);

pub const NAMES: Parameter =
    Parameter::text("names").help("The column of a table that names its documents").place(FlagOnly);

pub const LINES: Parameter = Parameter::switch("lines")
    .help("Take each line as a document, even if the file looks like a table")
    .place(FlagOnly);

pub const TERM_VECTORS: Parameter = Parameter::file("term-vectors")
    .help("Write the rows of U·Σ: as CSV if the name ends in .csv, or else in word2vec's text format")
    .output();

pub const DOCUMENT_VECTORS: Parameter =
    Parameter::file("document-vectors").help("Write the rows of V·Σ, in the same way").output();

pub const ALL: &[&Parameter] = &[
    &DOCUMENTS,
    &MODEL,
    &RANK,
    &QUERY,
    &QUERIES,
    &SHOWN_QUERY,
    &WEIGHTING,
    &MAX_SHARE,
    &MIN_COUNT,
    &TERM,
    &VERSUS,
    &DOCUMENT,
    &ACROSS,
    &UP,
    &TOP,
    &TOKENS,
    &STOP_WORDS,
    &COLUMNS,
    &NAMES,
    &LINES,
    &TERM_VECTORS,
    &DOCUMENT_VECTORS,
];

/// What the counts depend on.
pub const COUNTING: [&Parameter; 5] = [&DOCUMENTS, &TOKENS, &COLUMNS, &NAMES, &LINES];
/// What the weighted matrix depends on besides.
pub const WEIGHING: [&Parameter; 4] = [&WEIGHTING, &MAX_SHARE, &MIN_COUNT, &STOP_WORDS];
