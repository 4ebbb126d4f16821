//! What the command prints.

use super::solution::Decoded;
use crate::explain::{Axis, Cell, Explanation, Grid, Notation, Term, Touch, Value};
use crate::report::{Figure, Json, Report};
use crate::view::Settings;

/// A δ grid up to this many steps and states is printed too.
const PRINTED_SIDE: usize = 10;

impl Decoded {
    /// Each sequence's best path, cut short after `most` states.
    pub fn sequences(&self, most: usize) -> Grid<'_> {
        let (inputs, paths) = (&self.inputs, self.paths());
        let range = |sequence| inputs.data.observations.sequence(sequence);
        let cell = move |sequence: usize, column| match column {
            0 => Cell::count(range(sequence).len()),
            1 => Value::log(paths.log_probabilities[sequence]).into(),
            _ => Cell::text(inputs.path_text(&paths.states[range(sequence)], most)),
        };
        let explain = move |sequence: usize, column| {
            let last = range(sequence).end - 1;
            let term = |state: usize| {
                let factors: Vec<_> =
                    std::iter::once(self.delta_factor(state, last)).chain(inputs.stop(state)).collect();
                Term::new(inputs.state(state), factors)
            };
            let stop = if inputs.hmm().stop.is_some() { "·stop(i)" } else { "" };
            match column {
                1 => Explanation::max(
                    format!("P = max over i of {}{stop}", inputs.symbol("δ", last, "i")),
                    (0..inputs.size()).map(term),
                ),
                _ => Explanation::given("Enter goes to this sequence."),
            }
        };
        let rows =
            Axis::new("sequence", self.decoded_sequences(), |sequence| inputs.data.sequence_label(sequence));
        Grid::new("best paths", rows, Axis::of("", &["length", "P", "path"]), cell)
            .explained(explain)
            .touch(Touch::Pick)
            .flush_left()
    }

    fn record(&self, sequence: usize) -> Json<'_> {
        let (inputs, range) = (&self.inputs, self.inputs.data.observations.sequence(sequence));
        let name = inputs.data.sequence_name(sequence).map(|name| ("name", name.into()));
        let mut fields: Vec<_> = name.into_iter().collect();
        fields.push(("log_probability", self.paths().log_probabilities[sequence].into()));
        fields
            .extend(self.own_path().map(|guess| ("your_log_probability", guess.logs[range.end - 1].into())));
        fields.push((
            "path",
            Json::list(range.len(), move |t| inputs.state(self.best(range.start + t)).into()),
        ));
        Json::Object(fields)
    }

    pub fn printed(&self, settings: &Settings) -> Report<'_> {
        let (inputs, notation, count) = (&self.inputs, settings.notation(), self.decoded_sequences());
        let mut report = Report::new(&format!("Viterbi: {}", settings.title()));
        let log: f64 = self.paths().log_probabilities.iter().sum();
        let states =
            || inputs.step_table("best path", vec!["state".into()], |t, _| inputs.state_cell(self.best(t)));
        let is_short = count == 1 && self.reach <= 200;
        if is_short {
            report.fact("best path", inputs.path_text(&self.paths().states, usize::MAX));
        }
        report.fact("probability", Value::log(log).brief(Notation::Plain, 7));
        report.fact("log probability", Value::Number(log).brief(Notation::Plain, 10));
        if count == 1 && self.reach.max(inputs.size()) <= PRINTED_SIDE {
            report.figure(self.delta(usize::MAX).notation(notation));
        } else if inputs.data.tabular().is_some() {
            report.figure(states());
        } else if !is_short {
            report.figure(self.sequences(usize::MAX).notation(notation));
        }
        if let Some(guess) = self.own_path() {
            report.figure(Figure::Text("your path".into(), self.judgement(guess, notation)));
        }
        report.field("sequences", Json::list(count, |sequence| self.record(sequence)));
        report.records = Some(Json::list(count, |sequence| self.record(sequence)));
        report.table = Some(states());
        report
    }
}
