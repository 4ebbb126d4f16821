//! What the command prints.

use super::solution::Smoothed;
use crate::error::Result;
use crate::explain::{Cell, Grid, Notation, Value};
use crate::models::hmm::Posteriors;
use crate::report::{Json, Report};
use crate::view::Settings;

impl Smoothed {
    fn table<'a>(&'a self, posteriors: &'a Posteriors) -> Grid<'a> {
        let (inputs, k) = (&self.inputs, self.inputs.size());
        let each =
            |kind: &'static str| inputs.hmm().states.iter().map(move |state| format!("{kind}_{state}"));
        let names = ["pointwise".into(), "viterbi".into()]
            .into_iter()
            .chain(each("posterior"))
            .chain(each("filtered"));
        inputs.step_table("each state's probability", names.collect(), move |t, column| match column {
            0 => inputs.state_cell(self.pointwise.states[t].into()),
            1 => inputs.state_cell(self.pointwise.on_best_path(t)),
            _ if column < 2 + k => Cell::number(posteriors.posterior[t * k + column - 2]),
            _ => Cell::number(posteriors.filtered[t * k + column - 2 - k]),
        })
    }

    fn record<'a>(&'a self, posteriors: &'a Posteriors, sequence: usize) -> Json<'a> {
        let (inputs, k) = (&self.inputs, self.inputs.size());
        let range = inputs.data.observations.sequence(sequence);
        let (start, len) = (range.start, range.len());
        let rows = |table: &'a [f64]| Json::list(len, move |t| table[(start + t) * k..][..k].into());
        let name = inputs.data.sequence_name(sequence).map(|name| ("name", name.into()));
        let fields = [
            ("log_likelihood", posteriors.log_likelihoods[sequence].into()),
            ("posterior", rows(&posteriors.posterior)),
            ("filtered", rows(&posteriors.filtered)),
            (
                "pointwise",
                Json::list(len, move |t| inputs.state(self.pointwise.states[start + t].into()).into()),
            ),
            (
                "viterbi",
                Json::list(len, move |t| inputs.state(self.pointwise.on_best_path(start + t)).into()),
            ),
        ];
        Json::Object(name.into_iter().chain(fields).collect())
    }

    pub fn printed(&self, settings: &Settings) -> Result<Report<'_>> {
        let (hmm, observations) = (self.inputs.hmm(), &self.inputs.data.observations);
        let posteriors = self.posteriors.get_or_init(|| hmm.posteriors(observations, true, &|_| Ok(())));
        let posteriors = posteriors.as_ref().map_err(Clone::clone)?;
        let (count, log): (_, f64) = (observations.sequence_count(), posteriors.log_likelihoods.iter().sum());
        let mut report = Report::new(&format!("Forward-backward: {}", settings.title()));
        report.fact("likelihood", Value::log(log).brief(Notation::Plain, 7));
        report.fact("log-likelihood", Value::Number(log).brief(Notation::Plain, 12));
        report.figure(self.table(posteriors));
        report.field("log_likelihood", log);
        report.field("states", serde_json::Value::from(hmm.states.clone()));
        report.field("sequences", Json::list(count, |sequence| self.record(posteriors, sequence)));
        report.records = Some(Json::list(count, |sequence| self.record(posteriors, sequence)));
        Ok(report)
    }
}
