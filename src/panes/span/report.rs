//! What `trellis span` prints.

use super::solution::Solved;
use crate::explain::{Axis, Cell, Grid, significant};
use crate::report::{Json, Report};

impl Solved {
    pub fn write_up(&self) -> Report<'_> {
        let (table, process) = (&self.table, self.table.process);
        let mut report = Report::new("Poisson span extraction");
        report.fact("longest skip s", process.skip());
        report.fact("mean span λ", significant(process.lambda(), 12));
        report.fact("limit", significant(process.limit(), 9));
        report.field("skip", process.skip());
        report.field("lambda", process.lambda());
        report.field("limit", process.limit());
        let mut columns =
            vec![("comb", &table.comb), ("ended", &table.ended), ("hit", &table.hit), ("miss", &table.miss)];
        columns.extend(self.published.as_ref().map(|(_, hit)| ("published", hit)));
        for &(key, curve) in &columns {
            report.field(key, Json::list(table.length, |index| curve.at(index + 1).into()));
        }
        let names = Axis::owning("", columns.iter().map(|(key, _)| (*key).into()).collect());
        let cell = move |row: usize, column: usize| Cell::number(columns[column].1.at(row + 1));
        report.figure(Grid::new("By position", Axis::numbered("n", table.length), names, cell).decimals(9));
        report
    }
}
