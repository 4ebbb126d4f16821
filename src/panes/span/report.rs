//! What `trellis span` prints.

use super::parameters::{LAMBDA, LENGTH, SKIP, SUMMARY};
use super::solution::Solved;
use crate::error::counted;
use crate::explain::{Axis, Cell, Grid, significant};
use crate::models::span::Curve;
use crate::report::{Json, Report};
use crate::view::{Parameter, Settings};

/// A column of the table: its key, and its value at position n.
type Column<'a> = (&'static str, Box<dyn Fn(usize) -> f64 + 'a>);

impl Solved {
    pub fn write_up(&self, settings: &Settings) -> Report<'_> {
        let mut report = Report::new("Poisson span extraction");
        self.state_facts(&mut report);
        report.field("skip", self.table.process.skip());
        self.figures().into_iter().for_each(|(key, figure)| report.field(key, figure));
        // Whoever sets a target wants s and λ, which a table that they did not ask for would bury.
        let wants_table = settings.is_set(&LENGTH) || self.published.is_some() || self.simulated.is_some();
        if settings.is_on(&SUMMARY) || self.choice.solved.is_some() && !wants_table {
            let figures = self.figures();
            let skip = Axis::owning("skip", vec![self.table.process.skip().to_string()]);
            let names = Axis::owning("", figures.iter().map(|(key, _)| (*key).into()).collect());
            let cell = move |_, column: usize| figures[column].1.map(Cell::number).unwrap_or_default();
            return Report { table: Some(Grid::new("Figures", skip, names, cell)), ..report };
        }
        let length = self.table.length;
        for (key, value) in self.columns() {
            report.field(key, Json::list(length, move |index| value(index + 1).into()));
        }
        let columns = self.columns();
        report.records = Some(Json::list(length, move |index| {
            let values = columns.iter().map(|(key, value)| (*key, value(index + 1).into()));
            Json::Object(std::iter::once(("n", (index + 1).into())).chain(values).collect())
        }));
        let columns = self.columns();
        let names = Axis::owning("", columns.iter().map(|(key, _)| (*key).into()).collect());
        let cell = move |row: usize, column: usize| Cell::number(columns[column].1(row + 1));
        report.figure(Grid::new("By position", Axis::numbered("n", length), names, cell).decimals(9));
        report
    }

    fn figures(&self) -> [(&'static str, Option<f64>); 8] {
        let (process, expected, length) = (self.table.process, &self.expected, self.table.length);
        [
            ("lambda", Some(process.lambda())),
            ("limit", Some(process.limit())),
            ("coverage", Some(self.coverage())),
            ("sentence_length", Some(expected.lengths.tokens() as f64 / expected.lengths.sentences() as f64)),
            ("sentence_coverage", Some(expected.coverage())),
            ("spans_per_sentence", Some(expected.spans_per_sentence())),
            ("mean_span_length", expected.mean_span()),
            ("last_hit", Some(self.table.hit.at(length))),
        ]
    }

    fn state_facts(&self, report: &mut Report) {
        let (expected, length) = (&self.expected, self.table.length);
        let value = |parameter: &Parameter| match self.choice.solved {
            Some((target, solved)) if solved == parameter => {
                format!(
                    "{}, solved for a coverage of {target} {}",
                    significant(self.choice.value(parameter), 12),
                    self.basis_name()
                )
            }
            _ => significant(self.choice.value(parameter), 12),
        };
        report.fact("longest skip s", value(&SKIP));
        report.fact("Poisson mean λ", value(&LAMBDA));
        report.fact("limit", significant(self.table.process.limit(), 9));
        report.fact(&format!("E({length})"), significant(self.table.hit.at(length), 9));
        report.fact("coverage", format!("{} {}", significant(expected.coverage(), 9), self.sentences_name()));
        report.fact("spans per sentence", significant(expected.spans_per_sentence(), 9));
        report.fact(
            "mean span length",
            expected.mean_span().map_or("none".into(), |mean| significant(mean, 9)),
        );
        if let Some(observed) = &self.simulated {
            let inside = (1..=length).filter(|&n| observed.allows(n, self.table.hit.at(n))).count();
            let runs = counted(observed.lengths.sentences(), "run");
            report.fact(
                "simulation",
                format!("{runs}; E(n) is inside the 95% band at {inside} of {length} positions"),
            );
        }
    }

    fn columns<'a>(&'a self) -> Vec<Column<'a>> {
        let table = &self.table;
        let of = |key, curve: &'a Curve| -> Column<'a> { (key, Box::new(|n| curve.at(n))) };
        let mut columns = vec![
            of("comb", &table.comb),
            of("ended", &table.ended),
            of("hit", &table.hit),
            of("miss", &table.miss),
        ];
        columns.extend(self.published.as_ref().map(|(_, hit)| of("published", hit)));
        if let Some(observed) = &self.simulated {
            columns.push(("simulated", Box::new(|n| observed.rate(n))));
            columns.push(("simulated_low", Box::new(|n| observed.interval(n)[0])));
            columns.push(("simulated_high", Box::new(|n| observed.interval(n)[1])));
        }
        columns
    }
}
