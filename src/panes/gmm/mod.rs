//! The GMM tab: EM for a mixture of Gaussians.

use super::common::parameters::{COLUMNS, DATA, DECIMAL, HEADER, MISSING, OBSERVATIONS, TIME};
use super::fitting::parameters::{
    ASSIGN, AXES, COMPONENTS, COVARIANCE, FLOOR, INIT, ITERATIONS, LOCK, MODEL, PSEUDO_COUNT, REPLAY,
    RESTARTS, SAMPLE, SET, TOLERANCE, TRUTH,
};
use super::fitting::{self, Hidden};
use crate::formats::model::is_model;
use crate::view::{Example, Pane, Parameter, Placement, Stream};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

const CLOUDS: &str = include_str!("../../../assets/fit/clouds.csv");

/// Two components share the cloud on the right, and one is left to cover the other two.
const POOR_START: &str = r#"{"kind": "gmm", "columns": ["x", "y"], "weights": [0.6, 0.2, 0.2],
    "means": [[4, 5], [9, 7], [11, 7]], "covariances": [[[2, 0], [0, 2]], [[0.3, 0], [0, 0.3]], [[0.3, 0], [0, 0.3]]]}"#;

#[rustfmt::skip]
const FITTING: &[&Parameter] = &[
    &DATA, &OBSERVATIONS, &MODEL, &COMPONENTS, &COVARIANCE, &AXES, &INIT, &RESTARTS, &REPLAY, &ITERATIONS,
    &TOLERANCE, &FLOOR, &PSEUDO_COUNT, &SET, &LOCK, &TRUTH, &ASSIGN, &SAMPLE,
];
const READING: &[&Parameter] = &[&COLUMNS, &TIME.place(Placement::FlagOnly), &MISSING, &HEADER, &DECIMAL];

pub const TAB: &Pane = &Pane {
    command: "gmm",
    title: "GMM",
    about: "Fit a mixture of Gaussians to the rows of a table, by EM",
    usage: &[
        "trellis gmm measurements.csv",
        "trellis gmm measurements.csv --components 1..6 --covariance all --save mixture.json",
        "trellis gmm new.csv --model mixture.json --iterations 0 --assign --format csv",
    ],
    guide: &[
        "Each point is drawn from one of K Gaussians, but which one is hidden. The E step shares each point \
         among them: its responsibility γ(k) is w(k)·N(x|k), scaled to sum to 1. The M step gives each \
         Gaussian the weight, mean and covariance of its share of the points.",
        "No update lowers the log-likelihood; the bound view shows why. EM can still stop on a poor peak, so \
         many starts race, and the restarts view replays any of them. A grey point has no clear owner.",
        "Try: draw a few random starts. Then rewind a few steps, move a mean in the sidebar, and play on.",
    ],
    parameters: &[FITTING, READING],
    examples: &[
        Example {
            name: "clouds",
            about: "Three generated clouds, found from a random start",
            values: &[(&DATA, CLOUDS), (&COMPONENTS, "3"), (&INIT, "random")],
        },
        Example {
            name: "stuck",
            about: "The same clouds from a poor start: EM converges on a local optimum, far below the truth",
            values: &[
                (&DATA, CLOUDS),
                (&MODEL, POOR_START),
                (&TRUTH, include_str!("../../../assets/fit/clouds.json")),
            ],
        },
        Example {
            name: "iris",
            about: "Anderson's irises in four dimensions: three species, of which BIC sees two",
            values: &[(&DATA, include_str!("../../../assets/fit/iris.csv"))],
        },
        Example {
            name: "humps",
            about: "Two generated humps that overlap, as a histogram beside the truth",
            values: &[
                (&DATA, include_str!("../../../assets/fit/humps.csv")),
                (&COMPONENTS, "2"),
                (&INIT, "random"),
                (&TRUTH, include_str!("../../../assets/fit/humps.json")),
            ],
        },
    ],
    exercise,
    solve: |settings, job| fitting::solve(Hidden::Components, settings, job),
    recognise: |head| if is_model(head) { &MODEL } else { &DATA },
    needs_file: fitting::needs_file,
    group: None,
    stream: Some(Stream {
        flag: &SAMPLE,
        write: |settings, format, out| fitting::print_sample(Hidden::Components, settings, format, out),
    }),
};

/// Five whole numbers in two groups, and two updates from round parameters.
fn exercise(seed: u64) -> Vec<(&'static Parameter, String)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut last = 0;
    let points = [1, 1, 1, 3, 1].map(|gap| {
        last += gap + random.random_range(0..2);
        last
    });
    let means = [[points[0] + random.random_range(0..2)], [points[3] - random.random_range(0..2)]];
    let model = json!({"kind": "gmm", "weights": [0.5, 0.5], "means": means, "covariances": [[[4]], [[4]]]});
    let data = format!("x\n{}\n", points.map(|point| point.to_string()).join("\n"));
    vec![(&DATA, data), (&MODEL, model.to_string()), (&ITERATIONS, "2".into())]
}
