//! The E step's expected counts, and the M step that makes each parameter a ratio of two of them.

use super::working::Working;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Value, significant};
use crate::models::em::{Entry, Model, Parameters, Part, Ratio};
use crate::models::mixture::Structure;
use crate::panes::common::model::describe;
use crate::panes::fitting::moment::Moment;
use crate::panes::fitting::solve::structure_of;
use std::cell::OnceCell;

pub const COUNTS: &str = "counts";
/// The axis of all the model's entries, part after part.
pub const ENTRY: &str = "parameter";

/// An entry in the symbols of the formulas.
fn symbol(model: &Model, entry: Entry) -> String {
    let described = describe(model, entry);
    described.rsplit_once("), ").map_or(described.clone(), |(symbol, _)| format!("{symbol})"))
}

/// What is summed above and below the line.
fn meanings(model: &Model, Entry { part, row, column }: Entry) -> [String; 2] {
    let (from, to) = (model.row_name(part, row), model.column_name(part, column));
    let owner = match part {
        Part::Covariances => model.row_name(Part::Means, row / model.shape(part).1),
        _ => from.clone(),
    };
    let within = format!("{} in {owner}", if let Model::Hmm(_) = model { "steps" } else { "points" });
    let is_pooled = matches!(structure_of(model), Some(Structure::Tied | Structure::Spherical));
    match part {
        Part::Start => [format!("starts in {to}"), "sequences".into()],
        Part::Transition if column == model.size() => {
            [format!("stops after {from}"), format!("moves from {from}")]
        }
        Part::Transition => [format!("moves {from}→{to}"), format!("moves from {from}")],
        Part::Emission => [format!("times {from} emits {to}"), within],
        Part::Rates => [format!("sum of counts in {from}"), within],
        Part::Weights if from.is_empty() => [format!("points in {to}"), "points".into()],
        Part::Weights => [format!("steps in {from}.{to}"), within],
        Part::Means => [format!("sum of {to} in {from}"), within],
        Part::Covariances => [
            "sum of products of deviations".into(),
            if is_pooled { "terms in that sum".into() } else { within },
        ],
    }
}

impl<'a> Moment<'a> {
    /// The parts, those that say most first, with the number of entries in each.
    fn listed_parts(self) -> impl Iterator<Item = (Part, usize)> {
        let model = self.model();
        let (last, first): (Vec<Part>, Vec<Part>) =
            model.parts().iter().partition(|&&part| part == Part::Start);
        first.into_iter().chain(last).map(|part| (part, model.shape(part).0 * model.shape(part).1))
    }

    pub fn entry_count(self) -> usize {
        self.listed_parts().map(|(_, count)| count).sum()
    }

    pub fn entry(self, mut index: usize) -> Option<Entry> {
        for (part, count) in self.listed_parts() {
            let columns = self.model().shape(part).1;
            if index < count {
                return Some(part.at(index / columns, index % columns));
            }
            index -= count;
        }
        None
    }

    fn index_of(self, Entry { part, row, column }: Entry) -> usize {
        let before: usize =
            self.listed_parts().take_while(|(other, _)| *other != part).map(|(_, count)| count).sum();
        before + row * self.model().shape(part).1 + column
    }

    /// An E step fills the first two columns, and the M step after it the third.
    pub fn counts(self) -> Grid<'a> {
        let (model, expected) = (self.model(), self.expected());
        let entry = move |row: usize| self.entry(row).unwrap_or(Part::Start.at(0, 0));
        let rows = Axis::new(ENTRY, self.entry_count(), move |row| symbol(model, entry(row)));
        let cell = move |row: usize, column: usize| match (
            expected.map(|pass| pass.counts.ratio(&pass.model, entry(row))),
            column,
        ) {
            (Some(ratio), 0) => Cell::number(ratio.numerator),
            (Some(ratio), 1) => Cell::number(ratio.denominator),
            (Some(_), _) if !self.has_expected => Cell::number(model.get(entry(row))),
            _ => Value::Pending.into(),
        };
        let working = OnceCell::new();
        let explain = move |row: usize, column: usize| {
            let (Some(pass), 0 | 1) = (expected, column) else { return self.explain_entry(entry(row)) };
            let (entry, ratio) = (entry(row), pass.counts.ratio(&pass.model, entry(row)));
            let meaning = format!("The expected {}", meanings(model, entry)[column]);
            let working = working.get_or_init(|| Working::new(&pass.model, self.data()));
            let summed = working.as_ref().and_then(|working| working.count(&pass.counts, entry, column == 0));
            match summed {
                Some((formula, terms)) => {
                    let total = if column == 0 { ratio.numerator } else { ratio.denominator };
                    let label = |(t, factors)| Term::new(self.setup.task.data.time_label(t), factors);
                    Explanation::long_sum(
                        format!("{meaning} = {formula}"),
                        terms.into_iter().map(label),
                        total,
                    )
                }
                None => Explanation::given(format!(
                    "{meaning}: a sum over the data, each observation weighted by its posterior."
                )),
            }
        };
        let columns = Axis::of("", &["expected", "out of", "new value"]);
        Grid::new("Expected counts and their ratios", rows, columns, cell).explained(explain).decimals(4)
    }

    /// Where a parameter's value at this iteration came from.
    pub fn explain_entry(self, entry: Entry) -> Explanation {
        let (model, frame) = (self.model(), self.frame);
        let (value, about) = (model.get(entry), describe(model, entry));
        let given =
            |how: String| Explanation::given(format!("{about}, is {}.", significant(value, 8))).remark(how);
        if let Some(was) = frame.unedited.as_ref().map(|model| model.get(entry)).filter(|was| *was != value) {
            return given(format!("An edit changed it from {}.", significant(was, 6)));
        }
        let Some(before) = &frame.before else {
            return given("EM goes on from here, after any change that you make.".into());
        };
        let Ratio { numerator, denominator } = before.counts.ratio(&before.model, entry);
        let count = |value: f64, column: usize| match (self.step_before(), self.has_expected) {
            (_, false) => Factor::number(value).at(COUNTS, self.index_of(entry), column),
            (Some(step), _) => Factor::number(value).at(COUNTS, self.index_of(entry), column).at_step(step),
            (None, _) => Factor::number(value),
        };
        let [above, below] = meanings(model, entry);
        let formula = format!("{} = expected {above} ÷ {below}", symbol(model, entry));
        let plain = Explanation::sum(&formula, [Term::new("expected", [count(numerator, 0)])])
            .over(count(denominator, 1));
        let pseudo = self.setup.task.options.pseudo_count;
        let held = |column: usize| frame.locks.holds(Entry { column, ..entry });
        let columns = model.shape(entry.part).1;
        let terms =
            [Term::new("expected", [count(numerator, 0)]), Term::new("pseudo", [Factor::number(pseudo)])];
        let free = (0..columns).filter(|&column| !held(column)).count() as f64;
        let smoothed = Explanation::sum(formula + ", each with pseudo-counts", terms)
            .over(Factor::number(denominator + free * pseudo));
        // The ratio is shown as the working only where nothing else had a say.
        if let Some(working) = [plain, smoothed]
            .into_iter()
            .find(|working| denominator > 0.0 && working.comes_to(&Value::Number(value)))
        {
            return working.remark(format!("It was {}.", significant(before.model.get(entry), 6)));
        }
        let reason = match entry.part {
            _ if denominator == 0.0 => {
                return given("Nothing is expected here, so it keeps its value.".into());
            }
            _ if value == before.model.get(entry) && held(entry.column) => "it is locked",
            part if part.is_distribution() => "locked entries keep their share of the row",
            Part::Covariances if !frame.locks.is_empty() => "a lock or the floor holds it",
            Part::Covariances => "its structure or the floor holds it",
            _ => "a lock or a floor holds it",
        };
        let [above, below, ratio] =
            [numerator, denominator, numerator / denominator].map(|number| significant(number, 6));
        given(format!("The expected counts give {above} ÷ {below} = {ratio}, but {reason}."))
    }
}
