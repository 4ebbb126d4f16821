//! A span's translation is the shortest run of target tokens that holds all its links. It is
//! consistent if there is such a link, and no token of the run is linked outside the span.

use std::ops::Range;

/// The word alignment of one sentence pair.
#[derive(Clone, Debug, Default)]
pub struct Alignment {
    /// For each source token, the shortest run of target tokens that holds its links.
    targets: Vec<Option<Range<usize>>>,
    sources: Vec<Option<Range<usize>>>,
}

impl Alignment {
    /// Starts a pair of sentences of these lengths, with no links.
    pub fn reset(&mut self, source_length: usize, target_length: usize) {
        for (runs, length) in [(&mut self.targets, source_length), (&mut self.sources, target_length)] {
            runs.clear();
            runs.resize(length, None);
        }
    }

    /// Both offsets count from 0 and lie inside their sentences.
    pub fn link(&mut self, source: usize, target: usize) {
        for (run, other) in [(&mut self.targets[source], target), (&mut self.sources[target], source)] {
            *run = run.take().into_iter().chain(Some(other..other + 1)).reduce(joined);
        }
    }

    /// `None` if the span has no consistent translation.
    pub fn translate(&self, span: &Range<usize>) -> Option<Range<usize>> {
        let run = self.targets[span.clone()].iter().flatten().cloned().reduce(joined)?;
        let inside = |linked: &Range<usize>| span.start <= linked.start && linked.end <= span.end;
        self.sources[run.clone()].iter().flatten().all(inside).then_some(run)
    }
}

fn joined(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}
