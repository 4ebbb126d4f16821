//! The Baum-Welch and GMM tabs, and their commands.

mod commands;
mod steering;
#[path = "../support/mod.rs"]
mod support;
mod views;

use serde_json::Value;
use support::Desk;
use trellis::explain::{Grid, Place};
use trellis::report::{Chart, Figure, Format};
use trellis::view::{Edit, Job, Memo, Outcome, Output, Scene, Settings, Verb};

fn desk() -> Desk {
    Desk::new()
        .with("clouds.csv", include_str!("../../assets/fit/clouds.csv"))
        .with("clouds.json", include_str!("../../assets/fit/clouds.json"))
        .with("calls.csv", include_str!("../../assets/fit/calls.csv"))
        .with("nile.csv", include_str!("../../assets/fit/nile.csv"))
}

/// All the numbers in nested lists.
fn numbers(value: &Value) -> Vec<f64> {
    match value {
        Value::Array(items) => items.iter().flat_map(numbers).collect(),
        number => vec![number.as_f64().unwrap()],
    }
}

/// A tab as the explorer drives it: each change is solved with what earlier ones left in the memo.
struct Tab {
    scene: Scene,
    memo: Memo,
}

impl Tab {
    fn open(command: &str, example: &str, flags: &[(&str, &str)]) -> Self {
        let pane = crate::support::pane(command);
        let settings = Settings::from_example(pane, example).unwrap();
        let flags: Vec<_> =
            flags.iter().map(|(name, text)| (settings.parameter(name).unwrap(), text.to_string())).collect();
        Self::solved(settings.with_flags(&flags).unwrap(), Memo::default())
    }

    fn solved(settings: Settings, memo: Memo) -> Self {
        let solution = settings.solve(&Job::new(true, memo.clone(), |_| {})).unwrap();
        let view = solution.views()[0];
        Self { scene: Scene::solved(solution, settings, view), memo }
    }

    fn at(mut self, step: usize) -> Self {
        self.scene.step = step;
        self
    }

    fn edit(&self, place: Place, edit: Edit) -> Self {
        let mut settings = self.scene.settings.clone();
        self.scene.solution.edit(place, edit, &self.scene.at(), &mut settings).unwrap();
        Self::solved(settings, self.memo.clone())
    }

    fn act(&self, verb: Verb, place: Place, typed: Option<&str>) -> (Self, Outcome) {
        let mut settings = self.scene.settings.clone();
        let outcome = self.scene.solution.act(verb, place, typed, &self.scene.at(), &mut settings).unwrap();
        (Self::solved(settings, self.memo.clone()), outcome)
    }

    fn grid(&self, id: &str) -> Grid<'_> {
        self.scene.solution.figure(id, &self.scene.at()).grid().unwrap()
    }

    fn number(&self, id: &str, row: usize, column: usize) -> f64 {
        self.grid(id).cell(row, column).value.number().unwrap()
    }

    fn chart(&self, id: &str) -> Chart {
        let Figure::Chart(chart) = self.scene.solution.figure(id, &self.scene.at()) else {
            panic!("{id} is no chart")
        };
        chart
    }

    fn json(&self) -> Value {
        let mut out = Vec::new();
        self.scene.write(Output::Report(Format::Json), "", &[], &mut out).unwrap();
        serde_json::from_slice(&out).unwrap()
    }

    fn history(&self) -> Vec<f64> {
        numbers(&self.json()["history"])
    }
}
