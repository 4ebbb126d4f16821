//! The parameters that name a model and its data.

use crate::view::{Kind, Parameter, Placement, Verb};

/// What was said about one file does not hold for the next.
const ABOUT_DATA: &[&str] = &[
    "data",
    "observations",
    "columns",
    "group",
    "time",
    "header",
    "decimal",
    "tokens",
    "path",
    "init",
    "truth",
    "replay",
    "axes",
];

pub const DATA: Parameter = Parameter::file("data")
    .help("A table, lines of symbols, or FASTA. - is standard input")
    .positional()
    .shared()
    .clears(ABOUT_DATA);

pub const OBSERVATIONS: Parameter = Parameter::text("observations")
    .label("seen")
    .help("The data itself, such as \"3 1 3\". A semicolon starts a new sequence, or a new row of numbers")
    .input()
    .shared()
    .clears(&[
        "data", "columns", "group", "time", "header", "decimal", "path", "init", "truth", "replay", "axes",
    ])
    .verb(Verb::Input);

pub const COLUMNS: Parameter = Parameter::new("columns", Kind::Text, "auto")
    .help("The table's columns to use, by name or number, such as a,b or 2-5")
    .place(Placement::Bottom)
    .shared();

pub const GROUP: Parameter = Parameter::text("group")
    .help("The column that splits a table's rows into sequences")
    .place(Placement::Bottom)
    .shared();

pub const TIME: Parameter = Parameter::new("time", Kind::Text, "auto")
    .help("The column that dates the rows, or none. It orders and labels them, and is never fitted")
    .place(Placement::Bottom)
    .shared();

pub const GAPS: Parameter = Parameter::choice("gaps", &["fill", "split", "ignore"])
    .help("Where the time jumps: put in missing steps, start a new sequence, or take the jump as one step")
    .place(Placement::Bottom)
    .shared();

pub const MISSING: Parameter = Parameter::new("missing", Kind::List, "")
    .help("A further mark of a missing value, beside NA, NaN and an empty cell")
    .place(Placement::FlagOnly)
    .shared();

pub const TOKENS: Parameter = Parameter::choice("tokens", &["auto", "whitespace", "chars", "words"])
    .help("How a line is split into symbols. auto is as the model was fitted, or else by white space")
    .place(Placement::Bottom)
    .shared();

pub const HEADER: Parameter = Parameter::new("header", Kind::Text, "auto")
    .help("The line of a table's header, or none")
    .place(Placement::FlagOnly)
    .shared();

pub const DECIMAL: Parameter = Parameter::choice("decimal", &["auto", "point", "comma"])
    .help("A table's decimal mark")
    .place(Placement::FlagOnly)
    .shared();

/// How the data of an HMM is read.
pub const SEQUENCE_READING: &[&Parameter] =
    &[&COLUMNS, &GROUP, &TIME, &GAPS, &TOKENS, &MISSING, &HEADER, &DECIMAL];

/// Everything that decides what is read.
pub fn about_data() -> impl Iterator<Item = &'static Parameter> {
    [&DATA, &OBSERVATIONS].into_iter().chain(SEQUENCE_READING.iter().copied())
}

pub const MODEL: Parameter = Parameter::file("model")
    .help("A model in JSON or TOML")
    .input()
    .shared()
    .clears(&["set", "path", "lock", "replay"]);

pub const SET: Parameter = Parameter::new("set", Kind::List, "")
    .help("Edits the model, as in \"transition hot cold = 1/3\", \"start = .8 .2\" or \"add state warm\"")
    .place(Placement::FlagOnly)
    .shared();
