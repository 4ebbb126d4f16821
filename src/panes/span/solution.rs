//! Solves the tab, and routes each request to the view that answers it.

use super::memo::{CURVE, MEMO, POISSON};
use super::parameters::{LAMBDA, LENGTH, PUBLISHED, SKIP};
use crate::error::Result;
use crate::explain::significant;
use crate::models::span::{Curve, Process, Table};
use crate::report::{Figure, Report};
use crate::view::{At, Job, Settings, Solution, Step, View};

pub struct Solved {
    pub table: Table,
    /// Ended(n) and E(n) by the published formula.
    pub published: Option<(Curve, Curve)>,
}

impl Solved {
    pub fn new(settings: &Settings, job: &Job) -> Result<Self> {
        let watch = |share| job.progress("filling the table", share);
        let process = Process::new(settings.count(&SKIP), settings.real(&LAMBDA))?;
        let table = Table::new(process, settings.count(&LENGTH), &watch)?;
        let published = settings.is_on(&PUBLISHED).then(|| table.published(&watch)).transpose()?;
        Ok(Self { table, published })
    }
}

impl Solution for Solved {
    fn views(&self) -> Vec<View> {
        vec![View::new("memo", &[&[MEMO], &[CURVE]])]
    }

    fn sheets(&self) -> Vec<&'static str> {
        vec![POISSON]
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        match id {
            CURVE => self.memo_chart(at).into(),
            POISSON => self.poisson().into(),
            _ => self.memo(at.step).into(),
        }
    }

    fn steps(&self, _timeline: &str) -> usize {
        self.memo_steps()
    }

    fn step(&self, at: &At) -> Step {
        self.memo_step(at.step)
    }

    fn headline(&self, _at: &At) -> String {
        format!("E(n) tends to λ/(λ+(s+1)/2) = {}", significant(self.table.process.limit(), 6))
    }

    fn report(&self, _settings: &Settings) -> Result<Report<'_>> {
        Ok(self.write_up())
    }
}
