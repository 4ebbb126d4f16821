//! Why memoising matters: the recursion's call tree with the memo off and on, and their sizes.

use super::memo::{EXACT, POSITION, ROOMY};
use crate::error::counted;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Place, Term, Tone, Value};
use crate::models::span::{Call, call_tree, log2_plain_calls, memoised_calls};
use crate::report::{Chart, Mark, sampled};
use crate::view::{At, Step};
use std::f64::consts::{LN_2, LOG10_2};

pub const MEMO_OFF: &str = "memo-off";
pub const MEMO_ON: &str = "memo-on";
pub const COUNTS: &str = "counts";
pub const GROWTH: &str = "growth";

/// Both trees advance by one call at each step, so the memoised one ends first.
pub struct Trees {
    plain: Vec<Call>,
    memoised: Vec<Call>,
}

impl Trees {
    pub fn new(n: usize) -> Self {
        Self { plain: call_tree(n, false), memoised: call_tree(n, true) }
    }

    pub fn steps(&self) -> usize {
        self.plain.len()
    }

    pub fn step(&self, step: usize) -> Step {
        let cell = step.checked_sub(1).map(|row| Place::new(MEMO_OFF, row, 0));
        Step { caption: Some(format!("call {step}")), cell }
    }

    pub fn headline(&self) -> String {
        let (n, plain, memoised) = (self.plain[0].n, counted(self.plain.len(), "call"), self.memoised.len());
        format!("E({n}) takes {plain}, or {memoised} with a memo")
    }

    pub fn grid(&self, memo: bool, step: usize) -> Grid<'_> {
        let calls = if memo { &self.memoised } else { &self.plain };
        let cell = move |row: usize, _| {
            let text = format!("{}E({})", branches(calls, row), calls[row].n);
            match calls[row].repeats {
                _ if row >= step => Value::Pending.into(),
                None => Cell::text(text),
                Some(_) if memo => Cell::text(text + " hit").toned(Tone::Good),
                Some(_) => Cell::text(text + " again").toned(Tone::Bad),
            }
        };
        let explain = move |row: usize, _| {
            let Call { n, caller, repeats } = calls[row];
            let origin = match caller.map(|caller| calls[caller].n) {
                Some(above) => format!("E({above}) calls E({n}) for its term Comb({})·E({n}).", above - n),
                None => format!("E({n}) is asked for. It reads every E before it."),
            };
            Explanation::given(origin).remark(match repeats.map(|first| first + 1) {
                None => format!("This is the first call for E({n}), so it is worked out."),
                Some(first) if memo => format!("A hit: call {first} left the value in the memo."),
                Some(first) => {
                    let wasted = counted(1 << log2_plain_calls(n), "call");
                    format!("Call {first} had this value already. Working it out again takes {wasted}.")
                }
            })
        };
        let title =
            format!("Memo {}: {}", if memo { "on" } else { "off" }, counted(step.min(calls.len()), "call"));
        Grid::new(title, Axis::numbered("call", calls.len()), Axis::of("", &[""]), cell)
            .explained(explain)
            .flush_left()
    }
}

/// The lines that lead to a call. Every caller's last call is for E(1).
fn branches(calls: &[Call], row: usize) -> String {
    let callers = std::iter::successors(calls[row].caller, |&call| calls[call].caller).count();
    match callers {
        0 => String::new(),
        _ => "│".repeat(callers - 1) + if calls[row].n == 1 { "╰" } else { "├" },
    }
}

/// A count too large for a number is kept as its logarithm.
fn plain_calls(n: usize) -> Value {
    match log2_plain_calls(n) {
        power @ 0..40 => Value::Count(1 << power),
        power => Value::log(power as f64 * LN_2),
    }
}

pub fn counts(length: usize) -> Grid<'static> {
    let count = |n: usize, column| match column {
        0 => plain_calls(n),
        1 => Value::Count(memoised_calls(n) as u64),
        _ => Value::Count((memoised_calls(n) - n) as u64),
    };
    let explain = move |row: usize, column| {
        let n = row + 1;
        let entry = |n: usize, column| Factor::new(count(n, column)).at(COUNTS, n - 1, column);
        match column {
            0 | 1 if n == 1 => Explanation::given("E(1) reads nothing, so it is one call."),
            0 => Explanation::product(
                format!("2^{row} calls: twice those for n = {row}"),
                [Factor::number(2.0), entry(row, 0)],
            )
            .remark(format!("E({n}) calls E({row}), and then all that E({row}) called.")),
            1 => Explanation::sum(
                format!("1 + n(n−1)/2 calls: {row} more than for n = {row}"),
                [Term::new("before", [entry(row, 1)]), Term::new("new", [Factor::number(row as f64)])],
            ),
            _ => Explanation::sum(
                format!("Every call is a hit, but for the first of each E(1) to E({n})"),
                [Term::new("calls", [entry(n, 1)]), Term::new("firsts", [Factor::number(-(n as f64))])],
            ),
        }
    };
    let columns = Axis::of("", &["without memo", "with memo", "memo hits"]);
    Grid::new("Calls to E", Axis::numbered(POSITION, length), columns, move |row, column| {
        count(row + 1, column).into()
    })
    .explained(explain)
}

pub fn growth(length: usize, at: &At) -> Chart {
    let mut chart = Chart::new("How the calls grow", POSITION, "log10");
    let positions = sampled(1..length + 1);
    let plain = positions.clone().map(|n| (n as f64, log2_plain_calls(n) as f64 * LOG10_2));
    chart.add("without memo", Tone::Series(1), Mark::Line, plain);
    chart.add(
        "with memo",
        EXACT,
        Mark::Line,
        positions.map(|n| (n as f64, (memoised_calls(n) as f64).log10())),
    );
    Chart { size: ROOMY, cursor: Some((at.position(POSITION, length) + 1) as f64), ..chart }
}
