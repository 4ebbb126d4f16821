//! A corpus in the explorer: its first lines as they would be extracted, and their rates.

use super::choice;
use super::extract::Extractor;
use super::memo::{OBSERVED, ROOMY};
use super::parameters::{ALIGNMENTS, CORPUS, EXTRACT, PAIR, PAIR_TOKENS, TOKENS};
use super::solution::Solved;
use crate::cancel::Progress;
use crate::error::{Error, ErrorKind, Result, counted};
use crate::explain::{Axis, Cell, Explanation, Grid, Tone};
use crate::formats::parallel::{Batch, Corpus};
use crate::models::span::{Curve, Lengths, Observed, Table};
use crate::report::{Chart, Mark, sampled};
use crate::view::{Job, Settings};
use std::sync::Arc;

pub const LINES: &str = "lines";
pub const RATES_CHART: &str = "rates-chart";

/// So much of a line is shown.
const SHOWN_BYTES: usize = 2_000;

/// What is known of a corpus before s and λ are.
pub struct Loaded {
    pub corpus: Corpus,
    pub lengths: Lengths,
    pub notes: Vec<String>,
    /// Why the corpus is shown without its translations.
    pub problem: Option<Error>,
    head: Option<Batch>,
}

impl Loaded {
    pub fn new(settings: &Settings, job: &Job) -> Result<Option<Arc<Self>>> {
        let Some(corpus) = choice::corpus(settings)? else { return Ok(None) };
        let read = |corpus: Corpus, problem| {
            let (lengths, notes) = corpus.lengths(|| job.progress("reading the corpus", 0.0))?;
            Ok::<_, Error>(Self { head: corpus.head()?, corpus, lengths, notes, problem })
        };
        let key = settings.key([&CORPUS, &EXTRACT, &TOKENS, &PAIR, &ALIGNMENTS, &PAIR_TOKENS]);
        let loaded = job.remember("corpus", key, || match read(corpus.clone(), None) {
            // The three files are opened one at a time, so the first must stand without the others.
            Err(error) if corpus.pairing.is_some() && error.kind != ErrorKind::Cancelled => {
                read(Corpus { pairing: None, ..corpus }, Some(error))
            }
            loaded => loaded,
        });
        loaded.map(Some)
    }
}

struct Line {
    marked: String,
    /// Each span with its translation, or why it has none.
    spans: Vec<String>,
}

/// The first batch of lines, extracted.
pub struct Preview {
    lines: Vec<Line>,
    observed: Observed,
    /// E(n), as far as the longest of these lines.
    hit: Curve,
    dropped: Option<usize>,
}

impl Preview {
    pub fn new(loaded: &Loaded, extractor: &Extractor, progress: Progress) -> Result<Option<Self>> {
        let Some(head) = &loaded.head else { return Ok(None) };
        let mut lines = Vec::new();
        let counts = extractor.each(head, |record| {
            let (source, target) = (&record.sentence.source, &record.sentence.target);
            let shown =
                record.spans.iter().enumerate().take_while(|(_, span)| source.bytes(span).end < SHOWN_BYTES);
            let spans = shown.map(|(index, span)| {
                let translation = match target.as_ref().map(|(side, _)| (side, &record.translations[index])) {
                    Some((side, Some(run))) => format!(" → {}", cut(side.phrase(run))),
                    Some((_, None)) => " ✗ dropped: no consistent translation".into(),
                    None => String::new(),
                };
                format!("token {}: {}{translation}", span.start + 1, source.phrase(span))
            });
            lines.push(Line { marked: cut(&record.marked(&extractor.marks)), spans: spans.collect() });
            Ok(())
        })?;
        let dropped = loaded.corpus.pairing.as_ref().map(|_| counts.dropped);
        let observed = counts.tally.observed();
        let hit = Table::new(extractor.sampler.process, observed.lengths.longest(), progress)?.hit;
        Ok(Some(Self { lines, observed, hit, dropped }))
    }

    pub fn grid(&self) -> Grid<'_> {
        let explain = |row: usize, _| {
            let line = &self.lines[row];
            let heading =
                if line.marked.trim().is_empty() { "An empty line keeps its place." } else { &line.marked };
            Explanation { remarks: line.spans.clone(), ..Explanation::given(heading) }
        };
        let (rows, columns) = (Axis::numbered("line", self.lines.len()), Axis::of("", &["marked"]));
        let title = format!("The first {}", counted(self.lines.len(), "line"));
        Grid::new(title, rows, columns, |row, _| Cell::text(&self.lines[row].marked))
            .explained(explain)
            .flush_left()
    }

    pub fn headline(&self) -> String {
        let spans = counted(self.observed.spans, "span");
        let coverage = self.observed.taken as f64 / self.observed.lengths.tokens().max(1) as f64;
        let dropped = self.dropped.map_or(String::new(), |dropped| format!(", {dropped} dropped"));
        format!("Coverage {coverage:.3}: {spans}{dropped}")
    }

    pub fn chart(&self, solved: &Solved) -> Chart {
        // Few sentences reach the last positions, so their rates are mostly noise.
        let lengths = &self.observed.lengths;
        let positions =
            sampled(1..lengths.longest() + 1).filter(|&n| lengths.reaching(n) * 20 >= lengths.sentences());
        let points: Vec<_> = positions.map(|n| (n as f64, self.observed.rate(n))).collect();
        let last = points.last().map_or(1, |(n, _)| *n as usize);
        let mut chart = solved.chart("Rate at each position", &self.hit, last, last);
        chart.add("observed", OBSERVED, Mark::Line, points);
        chart.series.retain(|series| series.tone != Tone::Dim);
        Chart { size: ROOMY, y_range: Some([0.0, 1.0]), ..chart }
    }
}

fn cut(text: &str) -> String {
    match text.len() > SHOWN_BYTES {
        true => format!("{}…", &text[..text.floor_char_boundary(SHOWN_BYTES)]),
        false => text.into(),
    }
}
