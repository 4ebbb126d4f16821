//! Log-likelihoods side by side: over the iterations, among the starts, and among the sizes.

use super::{TALL, extent, padded, whole_labels};
use crate::error::counted;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Tone, Touch};
use crate::panes::fitting::moment::{Moment, score};
use crate::panes::fitting::solution::Setup;
use crate::panes::fitting::solve::{Findings, Rival, Size};
use crate::report::{Chart, Mark, sampled};
use crate::view::At;
use std::ops::Range;

pub const RIVALS: &str = "rivals";
pub const SIZES: &str = "sizes";
const RIVAL: &str = "start";
const SIZE: &str = "K";
const MOST_RACED: usize = 10;

fn curve(history: &[f64], range: Range<usize>) -> impl Iterator<Item = (f64, f64)> {
    sampled(range).map(|iteration| (iteration as f64, history[iteration]))
}

/// A chart over the iterations up to `last`.
pub fn over_iterations(title: impl Into<String>, last: usize) -> Chart {
    let last = last.max(1);
    Chart {
        x_range: Some([0.0, last as f64]),
        x_labels: whole_labels(0, last),
        ..Chart::new(title, "iteration", "")
    }
}

impl Moment<'_> {
    pub fn curve(self) -> Chart {
        let (history, now) = (&self.fitting.reel.history, self.frame.iteration);
        let mut chart = over_iterations("Log-likelihood", history.len() - 1);
        if let Some(truth) = self.setup.task.truth_score {
            chart.add(
                "",
                Tone::Dim,
                Mark::Dashed,
                [(0.0, truth), ((history.len() - 1).max(1) as f64, truth)],
            );
            chart.title += &format!(" (truth: {truth:.2})");
        }
        chart.add("", Tone::Dim, Mark::Line, curve(history, now..history.len()));
        chart.add("", Tone::Series(0), Mark::Line, curve(history, 0..now + 1));
        chart.label(Tone::Series(0), (now as f64, history[now]), "●");
        for frame in
            self.fitting.reel.frames.iter().filter(|frame| frame.unedited.is_some() && frame.iteration > 0)
        {
            chart.label(Tone::Bad, (frame.iteration as f64, history[frame.iteration]), "edit");
        }
        chart.y_range = Some(padded(chart.bounds()[1]));
        chart
    }
}

/// The rivals' indices: the winner, then the sound ones from the best down.
pub fn ranked(findings: &Findings) -> Vec<usize> {
    let mut order: Vec<usize> = (0..findings.rivals.len()).collect();
    let class = |index: usize| (index != findings.winner, findings.rivals[index].collapsed);
    let reached = |index: usize| findings.rivals[index].history.last().copied().unwrap_or(f64::NEG_INFINITY);
    order.sort_by(|&a, &b| class(a).cmp(&class(b)).then(reached(b).total_cmp(&reached(a))));
    order
}

pub fn rivals_table(setup: &Setup) -> Grid<'_> {
    let (findings, order) = (&setup.findings, ranked(&setup.findings));
    let rows = Axis::owning(RIVAL, order.iter().map(|index| (index + 1).to_string()).collect());
    let shown = order.clone();
    let cell = move |row: usize, column: usize| {
        let (index, rival) = (shown[row], &findings.rivals[shown[row]]);
        let cell = match column {
            0 => rival.history.last().map_or(Cell::default(), |&last| Cell::number(last)),
            1 => Cell::count(rival.history.len().saturating_sub(1)),
            _ if rival.collapsed => return Cell::text(format!("{}, collapsed", rival.kind)).toned(Tone::Bad),
            _ => Cell::text(&rival.kind),
        };
        if index == setup.rival && column == 0 { cell.toned(Tone::Good).marked('●') } else { cell }
    };
    let explain = move |row: usize, _| {
        let Rival { kind, history, collapsed } = &findings.rivals[order[row]];
        let outcome = match history.last().filter(|_| !collapsed) {
            Some(&last) => format!("reached {} in {}", score(last), counted(history.len() - 1, "update")),
            None => "collapsed".into(),
        };
        let explanation = Explanation::given(format!("This start ({kind}) {outcome}. Enter replays it."));
        explanation.remark(match findings.subsample {
            Some(count) => format!(
                "The starts raced on {count} of the observations, and those behind were dropped early."
            ),
            None => "The starts raced, and those behind were dropped early.".into(),
        })
    };
    let columns = Axis::of("", &["log L", "updates", "kind"]);
    Grid::new("Starts, best first", rows, columns, cell).explained(explain).touch(Touch::Pick)
}

pub fn race(setup: &Setup, at: &At) -> Chart {
    let (rivals, order) = (&setup.findings.rivals, ranked(&setup.findings));
    let (winner, pointed) = (order[0], order[at.position(RIVAL, order.len())]);
    let drawn = || order.iter().step_by(order.len().div_ceil(MOST_RACED)).copied().chain([winner, pointed]);
    let longest = drawn().map(|index| rivals[index].history.len()).max().unwrap_or(1);
    // The race is decided in the first few updates, so the axis is logarithmic.
    let place = |updates: f64| (1.0 + updates).ln();
    let mut chart = Chart::new(format!("The race among {} starts", rivals.len()), "iteration", "");
    chart.size = TALL;
    let marks = [0, 1, 3, 10, 30, 100, 300, 1000].into_iter().filter(|&updates| updates < longest);
    chart.x_labels = marks.map(|updates| (place(updates as f64), updates.to_string())).collect();
    let mut add = |name: &str, tone, index: usize| {
        let history = &rivals[index].history;
        chart.add(
            name,
            tone,
            Mark::Line,
            curve(history, 0..history.len()).map(|(updates, reached)| (place(updates), reached)),
        );
    };
    drawn().for_each(|index| add("", Tone::Dim, index));
    add(&format!("winner, {}", winner + 1), Tone::Good, winner);
    if pointed != winner {
        add(&format!("start {}", pointed + 1), Tone::Series(1), pointed);
    }
    // Random starts begin far below, and would squeeze the finish into one line.
    let sound = drawn().filter(|&index| !rivals[index].collapsed || [winner, pointed].contains(&index));
    let [low, high] = extent(sound.flat_map(|index| rivals[index].history.last()).copied());
    let early = rivals[winner].history.get(1).copied().unwrap_or(low);
    chart.y_range = Some(padded([early.min(low - 0.3 * (high - low)), high]));
    chart
}

pub fn sizes_table(setup: &Setup) -> Grid<'_> {
    let Findings { sizes, chosen, at_edge, .. } = &setup.findings;
    let varied = sizes.iter().any(|size| size.covariance != sizes[0].covariance);
    let rows = Axis::new(SIZE, sizes.len(), move |row| match &sizes[row] {
        Size { size, covariance: Some(name), .. } if varied => format!("{size} {name}"),
        Size { size, .. } => size.to_string(),
    });
    let names: &[&str] = match setup.is_chain() {
        true => &["BIC", "segments", "log L", "AIC", "parameters"],
        false => &["BIC", "log L", "AIC", "parameters"],
    };
    let cell = move |row: usize, column: usize| {
        let size = &sizes[row];
        match names[column] {
            "BIC" if size.collapsed => Cell::text("collapsed").toned(Tone::Bad),
            "BIC" if row == *chosen && *at_edge => Cell::number(size.bic).marked('?'),
            "BIC" if row == *chosen => Cell::number(size.bic).toned(Tone::Good).marked('●'),
            "BIC" => Cell::number(size.bic),
            "AIC" => Cell::number(size.aic),
            "log L" => Cell::number(size.log_likelihood),
            "segments" => size.segments.map_or(Cell::default(), Cell::count),
            _ => Cell::count(size.parameters),
        }
    };
    let explain = move |row: usize, column: usize| {
        let (size, place) = (&sizes[row], |name| names.iter().position(|own| *own == name).unwrap_or(0));
        let misfit = Term::new(
            "misfit",
            [Factor::number(-2.0), Factor::number(size.log_likelihood).at(SIZES, row, place("log L"))],
        );
        let count = Factor::count(size.parameters).at(SIZES, row, place("parameters"));
        let penalty = |each: f64| Term::new("penalty", [count.clone(), Factor::number(each)]);
        let explanation = match names[column] {
            "BIC" if size.collapsed => Explanation::given(
                "A part of this fit shrank onto a few values, so its likelihood means nothing.",
            ),
            "BIC" => {
                // Missing observations do not count in n, so it is taken from the criterion itself.
                let ln_n = (size.bic + 2.0 * size.log_likelihood) / size.parameters.max(1) as f64;
                Explanation::sum("BIC = −2·log L + p·ln n; lower is better", [misfit, penalty(ln_n)])
            }
            "AIC" => Explanation::sum("AIC = −2·log L + p·2; lower is better", [misfit, penalty(2.0)]),
            "log L" => Explanation::given("The best log-likelihood found at this size."),
            "segments" => Explanation::given(
                "The stretches in the best path. A leap means that states now split one regime.",
            ),
            _ => Explanation::given("p counts the free parameters. Locked ones and kept zeros are not free."),
        };
        explanation.remark("Enter fits this size.")
    };
    let title =
        if *at_edge { "BIC still falls at the edge, so K is open" } else { "Choosing K: the lowest BIC" };
    Grid::new(title, rows, Axis::of("", names), cell).explained(explain).decimals(2).touch(Touch::Pick)
}

pub fn criteria(setup: &Setup, at: &At) -> Chart {
    let sizes = &setup.findings.sizes;
    let mut chart = Chart::new("Criteria by K", SIZE, "");
    let mut structures: Vec<_> = sizes.iter().map(|size| size.covariance.as_deref()).collect();
    structures.sort_unstable();
    structures.dedup();
    let mut add = |name: &str, tone, structure: Option<&str>, value: fn(&Size) -> f64| {
        let sound = sizes.iter().filter(|size| !size.collapsed && size.covariance.as_deref() == structure);
        chart.add(name, tone, Mark::Line, sound.map(|size| (size.size as f64, value(size))));
    };
    if let [only] = structures[..] {
        add("−2 log L", Tone::Series(2), only, |size| -2.0 * size.log_likelihood);
        add("AIC", Tone::Series(1), only, |size| size.aic);
        add("BIC", Tone::Series(0), only, |size| size.bic);
    } else {
        for (index, &structure) in structures.iter().enumerate() {
            add(structure.unwrap_or(""), Tone::Series(index), structure, |size| size.bic);
        }
        chart.title = "BIC by K".into();
    }
    let [least, most] = extent(sizes.iter().map(|size| size.size as f64));
    chart.x_labels = whole_labels(least as usize, most as usize);
    chart.cursor = Some(sizes[at.position(SIZE, sizes.len())].size as f64);
    chart
}
