//! Gives text to a reader the way a command would, and prints the result. The fuzzer uses this too.

use trellis::formats::Source;
use trellis::report::Format;
use trellis::view::{Job, Kind, Setting, Settings};

const ICE_CREAM: &str = include_str!("../../assets/hmm/ice-cream.toml");
const TWO_LINES: &str = "a b c d\nb a\n";

/// A reader's command, the parameter that takes the text, and the other parameters.
fn command(reader: &str) -> (&'static str, &'static str, &'static [(&'static str, &'static str)]) {
    match reader {
        "table" => (
            "gmm",
            "data",
            &[("components", "1"), ("init", "quantiles"), ("iterations", "1"), ("assign", "on")],
        ),
        "series" => (
            "baum-welch",
            "data",
            &[("states", "2"), ("init", "quantiles"), ("iterations", "1"), ("assign", "on")],
        ),
        "model" => ("forward-backward", "model", &[("observations", "1 2 3")]),
        "edits" => ("viterbi", "set", &[("model", ICE_CREAM), ("observations", "1 2 3")]),
        "alignments" => ("span", "alignments", &[("corpus", TWO_LINES), ("pair", TWO_LINES)]),
        "tagged" => ("tag", "train", &[("sentence", "the dog runs")]),
        "grammar" => ("parse", "grammar", &[("sentence", "a b a"), ("best", "3")]),
        "treebank" => ("parse", "grammar", &[("sentence", "a b a")]),
        "arpa" => ("ngram", "model", &[("sentence", "a b z"), ("next", "a")]),
        "corpus" => ("ngram", "train", &[("sentence", "a b z")]),
        "documents" => ("lsa", "documents", &[("query", "a b")]),
        _ => panic!("there is no reader {reader}"),
    }
}

/// Returns whether the text was taken. A refusal is fine; a panic, a hang or a NaN is not.
pub fn feed(reader: &str, text: &str) -> bool {
    let panes = trellis::panes::all();
    if reader == "workspace" {
        return trellis::app::Workspace::parse(&trellis::formats::Text::new("", text), "".as_ref(), &panes)
            .is_ok();
    }
    let (command, fed, others) = command(reader);
    let pane = *panes.iter().find(|pane| pane.command == command).unwrap();
    let mut settings = Settings::empty(pane);
    for (name, value) in others.iter().copied().chain([(fed, text)]) {
        let parameter = settings.parameter(name).unwrap();
        let setting = match parameter.kind {
            Kind::File => Setting::File(Source::memory(name, value)),
            Kind::List => Setting::List(value.lines().map(String::from).collect()),
            _ => Setting::Text(value.into()),
        };
        settings.put(parameter, Some(setting));
    }
    let Some(solution) =
        settings.solve(&Job::quiet(false)).ok().filter(|solution| solution.problem().is_none())
    else {
        return false;
    };
    let mut printed = Vec::new();
    for format in [Format::Text, Format::Json, Format::Csv] {
        if solution.report(&settings).and_then(|report| report.write(format, &[], &mut printed)).is_err() {
            return false;
        }
    }
    let printed = String::from_utf8(printed).unwrap();
    assert!(!printed.contains("NaN") || text.to_lowercase().contains("nan"), "{printed}");
    true
}
