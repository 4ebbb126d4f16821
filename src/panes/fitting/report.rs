//! What `trellis baum-welch` and `trellis gmm` print.

use super::assigned::{Assigned, label, posterior};
use super::moment::score;
use super::parameters::{ASSIGN, SEGMENTS};
use super::printed::{Printed, entries};
use super::solution::Fitting;
use super::solve::{emission_name, structure_of};
use super::views::{Decoded, chain_table, segment_table, sizes_table};
use crate::error::{Result, counted};
use crate::formats::model::to_json;
use crate::models::em::{Fit, Model, Parameters};
use crate::panes::common::data::Data;
use crate::report::{Json, Report};
use crate::view::Settings;
use std::sync::Arc;

impl Fitting {
    pub fn write_up(&self, settings: &Settings) -> Result<Report<'_>> {
        let (fit, data) = (self.finished()?, &*self.setup.task.data);
        let model = &fit.model;
        let mut report = self.summary(fit);
        model.parts().iter().for_each(|&part| report.figure(Printed::new(model, part).grid()));
        report.table = Some(entries(model));
        if let Model::Hmm(hmm) = model {
            let stationary = hmm.stationary();
            report.field("stationary", stationary.clone());
            report.field("expected_stay", hmm.expected_stays());
            chain_table(model, stationary.into()).into_iter().for_each(|table| report.figure(table));
        }
        let findings = &self.setup.findings;
        if !findings.sizes.is_empty() {
            report.figure(sizes_table(&self.setup));
            report.field("sizes", serde_json::to_value(&findings.sizes).unwrap_or_default());
            report.field("at_edge", findings.at_edge);
        }
        let segmented = self.setup.is_chain() && settings.is_on(&SEGMENTS);
        if !segmented && !settings.is_on(&ASSIGN) {
            return Ok(report);
        }
        let decoded = Arc::new(Decoded::new(model, &data.observations)?);
        if segmented {
            report.field("segments", segment_records(model, data, decoded.clone()));
            report.records = Some(segment_records(model, data, decoded.clone()));
            report.figure(segment_table(model, data, decoded.clone()));
            report.table = Some(segment_table(model, data, decoded.clone()));
        }
        if settings.is_on(&ASSIGN) {
            let (rows, noun) = (Assigned::new(data, decoded), self.setup.task.hidden.noun());
            report.field("labels", rows.list(label));
            report.field("posterior", rows.list(posterior));
            report.records = Some(rows.records(self.setup.is_chain()));
            report.figure(rows.table(model, noun));
            report.table = Some(rows.table(model, noun));
        }
        Ok(report)
    }

    fn summary<'a>(&'a self, fit: &'a Fit) -> Report<'a> {
        let (task, model) = (&self.setup.task, &fit.model);
        let observations = &task.data.observations;
        let mut kind = vec![counted(model.size(), task.hidden.noun())];
        kind.extend(self.setup.is_chain().then(|| format!("{} emissions", emission_name(task.family))));
        kind.extend(structure_of(model).map(|structure| format!("{} covariance", structure.name())));
        let mut amount = vec![task.data.name.clone(), counted(observations.length(), "observation")];
        amount.extend(
            Some(observations.sequence_count())
                .filter(|count| *count > 1)
                .map(|count| counted(count, "sequence")),
        );
        let mut report =
            Report::new(if self.setup.is_chain() { "Hidden Markov model" } else { "Gaussian mixture" });
        report.fact("data", amount.join(", "));
        report.fact("model", kind.join(", "));
        report.fact("log-likelihood", score(fit.log_likelihood));
        if let Some(truth) = self.setup.task.truth_score {
            report.fact("the truth's", score(truth));
            report.field("truth_log_likelihood", truth);
        }
        report.fact("BIC", score(fit.bic));
        report.fact("AIC", score(fit.aic));
        report.fact("free parameters", fit.parameters);
        if !self.setup.findings.rivals.is_empty() {
            report.fact(
                "start",
                format!("{} of {} tried", self.setup.rival + 1, self.setup.findings.rivals.len()),
            );
        }
        report.fact("updates", fit.iterations());
        report.fact("stopped", fit.stop.reason());
        report.field("model", Json::Deferred(Box::new(|| to_json(model, task.data.tokens))));
        report.field("log_likelihood", fit.log_likelihood);
        report.field("history", &fit.history[..]);
        report.field("iterations", fit.iterations());
        report.field("converged", fit.converged());
        report.field("stopped", fit.stop.reason().to_string());
        report.field("bic", fit.bic);
        report.field("aic", fit.aic);
        report.field("parameters", fit.parameters);
        report.field("collapsed", fit.collapsed.clone());
        report
    }
}

fn segment_records<'a>(model: &'a Model, data: &'a Data, decoded: Arc<Decoded>) -> Json<'a> {
    Json::list(decoded.segments.len(), move |index| {
        let segment = &decoded.segments[index];
        let (first, length) = (data.position(segment.range.start), segment.range.len());
        Json::object([
            ("sequence", segment.sequence.into()),
            ("start", first.into()),
            ("end", (first + length).into()),
            ("length", length.into()),
            ("state", model.state_name(segment.state).into()),
            ("confidence", segment.confidence.into()),
            ("from", data.time_label(segment.range.start).into()),
            ("to", data.time_label(segment.range.end - 1).into()),
        ])
    })
}
