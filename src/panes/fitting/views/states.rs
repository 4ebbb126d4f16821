//! The hidden states: each observation's posterior, the best path's segments, and the chain's long run.

use super::gallery::Decoded;
use super::working::{Working, log_joints};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Tone, Touch, Value, log_sum_exp};
use crate::models::em::{Model, Parameters, Part};
use crate::models::hmm::Segment;
use crate::panes::common::data::Data;
use crate::panes::common::model::sheet_id;
use crate::panes::fitting::moment::Moment;
use crate::report::Figure;
use crate::view::At;
use std::cell::OnceCell;
use std::sync::Arc;

pub const POSTERIOR: &str = "posterior";
pub const SEGMENT_TABLE: &str = "segments";
/// The axis of the observations.
pub const STEP: &str = "row";
const SEGMENT: &str = "segment";

impl<'a> Moment<'a> {
    pub fn posterior(self, at: &At) -> Figure<'a> {
        let (model, data) = (self.model(), &self.setup.task.data);
        let title = if self.setup.is_chain() {
            "γ: each state's posterior"
        } else {
            "γ: each component's responsibility"
        };
        let decoded = match self.decoded(at).transpose() {
            Ok(decoded) => decoded,
            Err(error) => return Figure::Text(title.into(), vec![error.to_string()]),
        };
        let rows = Axis::new(STEP, self.data().length(), |t| data.time_label(t));
        let columns = Axis::new("", 1 + model.size(), |column| {
            column.checked_sub(1).map_or("seen".into(), |state| model.state_name(state))
        });
        let shown = decoded.clone();
        let cell = move |t: usize, column: usize| match (shown.as_deref(), column.checked_sub(1)) {
            (decoded, None) => {
                let tone = decoded.map_or(Tone::Plain, |decoded| Tone::Series(decoded.state(t)));
                Cell::text(data.seen(t)).toned(tone)
            }
            (None, _) => Value::Pending.into(),
            (Some(decoded), Some(state)) if decoded.state(t) == state => {
                Cell::number(decoded.row(t)[state]).toned(Tone::Series(state)).marked('●')
            }
            (Some(decoded), Some(state)) => Cell::number(decoded.row(t)[state]),
        };
        let working = OnceCell::new();
        let explain = move |t: usize, column: usize| {
            let (Some(pass), Some(decoded), Some(state)) = (self.expected(), &decoded, column.checked_sub(1))
            else {
                let best = if self.setup.is_chain() {
                    "its state on the best path"
                } else {
                    "its most responsible component"
                };
                return Explanation::given(format!("Observation {} is {}.", t + 1, self.data().label(t)))
                    .remark(format!("● marks {best}."));
            };
            let name = model.state_name(state);
            // The weights that this E step used are those of its own iteration.
            let then = if self.has_expected { None } else { self.step_before() };
            match (&pass.model, self.data().points()) {
                _ if decoded.row(t)[state] < 1e-250 => {
                    Explanation::given(format!("γ({name}) is 0, or too small to count."))
                }
                (Model::Gmm(gmm), Some(points)) => {
                    let point = points.row(t);
                    let weight = Factor {
                        step: then,
                        ..Factor::number(gmm.weights[state]).at(sheet_id(Part::Weights), 0, state)
                    };
                    let density = Factor::log(gmm.components.log_density(state, &point));
                    Explanation::product(
                        format!("γ({name}) = w({name})·N(x|{name}) ÷ Σ w(k)·N(x|k)"),
                        [weight, density],
                    )
                    .over(Factor::log(log_sum_exp(log_joints(gmm, &point).into_iter())))
                }
                _ => {
                    let formula = format!("γₜ({name}) = αₜ({name})·βₜ({name}) ÷ P(O)");
                    let working = working.get_or_init(|| Working::new(&pass.model, self.data()));
                    let hint = "The Fwd-Bwd tab derives α and β, once the model is sent to be decoded.";
                    let Some(tables) = working.as_ref().and_then(|working| working.tables.as_ref()) else {
                        return Explanation::given(formula).remark(hint);
                    };
                    let factors = [&tables.log_alpha, &tables.log_beta]
                        .map(|table| Factor::log(table[t * model.size() + state]));
                    Explanation::product(formula, factors)
                        .over(Factor::log(tables.log_likelihoods[self.data().sequence_of(t)]))
                        .remark(hint)
                }
            }
        };
        Grid::new(title, rows, columns, cell).explained(explain).decimals(4).into()
    }

    pub fn chain(self, at: &At) -> Option<Figure<'a>> {
        let pass = self.frame.pass.clone();
        let solve = move || if let Model::Hmm(hmm) = &pass.model { hmm.stationary() } else { Vec::new() };
        let (later, cost) = (&self.gallery()?.stationary, 10 * self.model().size().pow(3));
        match later.get(at, self.frame.pass.id, cost, solve).or_else(|| later.latest()) {
            Some(stationary) => chain_table(self.model(), stationary).map(Figure::from),
            None => Some(Figure::Text("The chain".into(), vec!["Working…".into()])),
        }
    }

    /// The segment under the cursor.
    pub fn segment(self, at: &At) -> Option<Segment> {
        let segments = &self.decoded(at)?.ok()?.segments;
        segments.get(at.position(SEGMENT, segments.len())).cloned()
    }

    pub fn segments(self, at: &At) -> Figure<'a> {
        let waiting = |text: String| Figure::Text("Segments".into(), vec![text]);
        match self.decoded(at) {
            None if self.expected().is_none() => waiting("The first E step finds them.".into()),
            None => waiting("Working…".into()),
            Some(Err(error)) => waiting(error.to_string()),
            Some(Ok(decoded)) => segment_table(self.model(), &self.setup.task.data, decoded).into(),
        }
    }
}

pub fn segment_table<'a>(model: &'a Model, data: &'a Data, decoded: Arc<Decoded>) -> Grid<'a> {
    let count = decoded.segments.len();
    let names = &["start", "end", "length", "state", "confidence", "sequence"]
        [..5 + usize::from(data.observations.sequence_count() > 1)];
    let shown = decoded.clone();
    let cell = move |row: usize, column: usize| {
        let Segment { sequence, range, state, confidence } = &shown.segments[row];
        match column {
            0 => Cell::text(data.time_label(range.start)),
            1 => Cell::text(data.time_label(range.end - 1)),
            2 => Cell::count(range.len()),
            3 => Cell::text(model.state_name(*state)).toned(Tone::Series(*state)),
            4 => Cell::number(*confidence),
            _ => Cell::text(data.sequence_label(*sequence)),
        }
    };
    let explain = move |row: usize, column: usize| {
        let explanation = match column {
            4 => {
                let Segment { range, state, confidence, .. } = &decoded.segments[row];
                let state = *state;
                let term = |t: usize| {
                    Term::new(
                        data.time_label(t),
                        [Factor::number(decoded.row(t)[state]).at(POSTERIOR, t, 1 + state)],
                    )
                };
                Explanation::long_sum(
                    "confidence = Σ γₜ(state) ÷ length",
                    range.clone().map(term),
                    confidence * range.len() as f64,
                )
                .over(Factor::count(range.len()).at(SEGMENT_TABLE, row, 2))
            }
            _ => Explanation::given("A stretch that the best path spends in one state, both ends included."),
        };
        explanation.remark("Enter goes to its first step.")
    };
    let grid = Grid::new(
        format!("Segments of the best path: {count}"),
        Axis::numbered(SEGMENT, count),
        Axis::of("", names),
        cell,
    );
    grid.explained(explain).decimals(3).touch(Touch::Pick)
}

pub fn chain_table<'a>(model: &'a Model, stationary: Arc<Vec<f64>>) -> Option<Grid<'a>> {
    let Model::Hmm(hmm) = model else { return None };
    let stays = hmm.expected_stays();
    let shown = (stationary.clone(), stays.clone());
    let cell = move |state: usize, column: usize| {
        Cell::number(if column == 0 { shown.0[state] } else { shown.1[state] })
    };
    let moves = move |from: usize, to: usize| {
        Factor::number(model.get(Part::Transition.at(from, to))).at(sheet_id(Part::Transition), from, to)
    };
    let explain = move |state: usize, column: usize| {
        let name = &hmm.states[state];
        match column {
            0 if hmm.stop.is_some() => Explanation::given(
                "The long-run share of steps in this state, for a chain that does not stop.",
            ),
            0 => {
                let term = |from: usize| {
                    Term::new(
                        format!("from {}", hmm.states[from]),
                        [Factor::number(stationary[from]).at(super::CHAIN, from, 0), moves(from, state)],
                    )
                };
                let balance =
                    Explanation::sum(format!("p({name}) = Σ p(i)·a(i,{name})"), (0..hmm.size()).map(term));
                let words = "The long-run share of steps in this state: one more step leaves it as it is.";
                // A state that the chain leaves for good has a share of 0 only in the limit.
                if balance.comes_to(&Value::Number(stationary[state])) {
                    balance.remark(words)
                } else {
                    Explanation::given(words)
                }
            }
            _ if stays[state].is_infinite() => Explanation::given(format!("The chain never leaves {name}.")),
            _ => Explanation::product(
                format!("stay({name}) = 1 ÷ (1 − a({name},{name}))"),
                [Factor::number(1.0)],
            )
            .over(Factor { value: Value::Number(1.0 / stays[state]), ..moves(state, state) })
            .remark("The mean number of steps in this state, once it is entered."),
        }
    };
    let (rows, columns) =
        (Axis::of("state", &hmm.states).coloured(), Axis::of("", &["stationary", "expected stay"]));
    Some(Grid::new("The chain in the long run", rows, columns, cell).explained(explain).decimals(4))
}
