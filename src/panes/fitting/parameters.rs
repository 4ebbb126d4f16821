//! The parameters of an EM fit.

use crate::limits;
use crate::panes::common;
use crate::view::{Kind, Parameter, Placement};

/// Asking for another kind of model drops the model in use, and what was done to it.
const ABOUT_MODEL: &[&str] = &["model", "set", "lock", "replay"];
const ABOUT_START: &[&str] = &["replay"];
const SIZES: Kind = Kind::Sizes { max: limits::STATES.most as u64 };

/// A model says what kind it is, and where EM starts.
pub const MODEL: Parameter =
    common::parameters::MODEL.help("A model in JSON or TOML, for one run of plain EM from it").clears(&[
        "set",
        "lock",
        "states",
        "components",
        "emission",
        "mixtures",
        "covariance",
        "init",
        "restarts",
        "replay",
    ]);

pub const STATES: Parameter = Parameter::new("states", SIZES, "auto")
    .help("The number of states K. With auto, or a range such as 1..6, BIC chooses")
    .clears(ABOUT_MODEL);

pub const COMPONENTS: Parameter = Parameter::new("components", SIZES, "auto")
    .help("The number of components K. With auto, or a range such as 1..6, BIC chooses")
    .clears(ABOUT_MODEL);

pub const EMISSION: Parameter =
    Parameter::choice("emission", &["auto", "gaussian", "poisson", "mixture", "categorical"])
        .help("What a state emits. auto is Gaussian for a header or decimals, and otherwise categorical")
        .clears(ABOUT_MODEL);

pub const MIXTURES: Parameter = Parameter::integer("mixtures", 1, limits::STATES.most as u64, "2")
    .help("The number of Gaussians in each state's mixture")
    .clears(ABOUT_MODEL);

pub const COVARIANCE: Parameter =
    Parameter::choice("covariance", &["full", "tied", "diagonal", "spherical", "all"])
        .help("The structure of the covariance matrices. With all, BIC chooses")
        .clears(ABOUT_MODEL);

pub const INIT: Parameter = Parameter::choice("init", &["auto", "random", "kmeans", "quantiles"])
    .help("One kind of start, and plain EM from it. auto races starts of many kinds")
    .place(Placement::Bottom)
    .clears(ABOUT_START);

pub const RESTARTS: Parameter = Parameter::integer("restarts", 1, 100_000, "auto")
    .help("How many starts to try")
    .place(Placement::Bottom)
    .clears(ABOUT_START);

pub const REPLAY: Parameter = Parameter::integer("replay", 1, 100_000, "best")
    .help("Run this one of the starts, by its number in the restarts view")
    .place(Placement::Bottom);

pub const ITERATIONS: Parameter =
    Parameter::integer("iterations", 0, 10_000_000, "1000").help("The most updates").place(Placement::Bottom);

pub const TOLERANCE: Parameter = Parameter::new(
    "tolerance",
    Kind::Scale { min: 0.0, max: 10.0, factor: 10.0 },
    "1e-8",
)
.help("Stop once an update gains less log-likelihood than this for each observation. 0 never stops early")
.place(Placement::Bottom);

pub const FLOOR: Parameter =
    Parameter::new("floor", Kind::Scale { min: 0.0, max: 1.0, factor: 10.0 }, "auto")
        .help("The least variance, as a share of the column's own")
        .place(Placement::Bottom);

pub const PSEUDO_COUNT: Parameter =
    Parameter::new("pseudo-count", Kind::Real { min: 0.0, max: 1e9, step: 0.5 }, "0")
        .label("pseudo")
        .help("Added to each expected count in a row of probabilities")
        .place(Placement::Bottom);

pub const ZEROS: Parameter = Parameter::choice("zeros", &["free", "keep", "left-to-right"])
    .help("keep locks the start's zero probabilities. left-to-right lets a state lead only to itself or the next")
    .place(Placement::Bottom);

pub const SET: Parameter = Parameter::new("set", Kind::List, "")
    .help("Changes a parameter at the start or at an iteration, as in \"means 1 = 2 55\" or \"at 5: means 1 = 2 55\"")
    .place(Placement::Bottom);

pub const LOCK: Parameter = Parameter::new("lock", Kind::List, "")
    .help("Holds a part, a row or one entry still, as in \"means\", \"means 1\" or \"at 5: means 1 x\"")
    .place(Placement::Bottom);

pub const TRUTH: Parameter =
    Parameter::file("truth").help("A model to draw alongside the fit").place(Placement::Bottom);

pub const AXES: Parameter = Parameter::new("axes", Kind::Text, "auto")
    .help("The columns to draw, by name or by their number among those used, such as a,b")
    .place(Placement::Bottom)
    .display();

pub const ZOOM: Parameter = Parameter::integer("zoom", 0, 30, "0")
    .help("How many times the chart of the series is magnified by two")
    .place(Placement::Bottom)
    .display();

pub const ASSIGN: Parameter = Parameter::switch("assign")
    .help("Also print each row's state and posterior. As CSV, they stand beside the input's own columns")
    .place(Placement::Bottom)
    .display();

pub const SEGMENTS: Parameter = Parameter::switch("segments")
    .help("Also print the stretches that the best path spends in one state")
    .place(Placement::FlagOnly)
    .display();

pub const SAMPLE: Parameter = Parameter::integer("sample", 1, limits::OBSERVATIONS.most as u64, "none")
    .help("Print this many observations drawn from --model, or from the fit to the data, and nothing else")
    .place(Placement::FlagOnly);
