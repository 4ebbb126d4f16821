//! How an extraction compares with what was expected of it.

use crate::error::{Result, counted};
use crate::explain::significant;
use crate::formats::parallel::Corpus;
use crate::models::span::{Expected, Observed, Process, Tally};
use std::io::Write;

/// The positions whose rates the note lists.
const NOTED_POSITIONS: usize = 12;

#[derive(Default)]
pub struct Counts {
    pub tally: Tally,
    pub lines: usize,
    pub dropped: usize,
    /// Lines that held one of the marks already.
    pub clashes: usize,
}

impl Counts {
    pub fn absorb(&mut self, other: &Self) {
        self.tally.absorb(&other.tally);
        self.lines += other.lines;
        self.dropped += other.dropped;
        self.clashes += other.clashes;
    }
}

pub fn notes(
    corpus: &Corpus,
    process: Process,
    counts: &Counts,
    observed: &Observed,
    expected: &Expected,
) -> Vec<String> {
    let (lengths, lines) = (&observed.lengths, counted(counts.lines, "line"));
    if lengths.tokens() == 0 {
        return vec![format!("{} has {lines} and no tokens.", corpus.source.name)];
    }
    let (taken, tokens, spans) = (observed.taken, lengths.tokens(), observed.spans);
    let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
    let rates = (1..=lengths.longest().min(NOTED_POSITIONS))
        .map(|n| format!("{n}: {:.3} ({:.3})", observed.rate(n), expected.hit.at(n)));
    let agreeing = (1..=lengths.longest()).filter(|&n| observed.allows(n, expected.hit.at(n))).count();
    let mut notes = vec![
        format!(
            "With s = {} and λ = {}, took {taken} of {} in {lines}: coverage {:.4}, expected {:.4}.",
            process.skip(),
            significant(process.lambda(), 12),
            counted(tokens, "token"),
            share(taken, tokens),
            expected.coverage(),
        ),
        format!(
            "{}: {:.3} in a sentence, expected {:.3}; mean length {:.3}, expected {:.3}.",
            counted(spans, "span"),
            share(spans, lengths.sentences()),
            expected.spans_per_sentence(),
            share(taken, spans),
            expected.mean_span().unwrap_or(0.0),
        ),
        format!("Rate at each position (expected): {}.", rates.collect::<Vec<_>>().join(", ")),
        format!(
            "The expected rate is inside the 95% interval at {agreeing} of {}. --rates FILE lists them all.",
            counted(lengths.longest(), "position")
        ),
    ];
    if corpus.pairing.is_some() {
        let (dropped, kept) = (counts.dropped, counted(spans - counts.dropped, "constraint"));
        notes.push(format!(
            "Dropped {dropped} of the spans for having no consistent translation, which leaves {kept}."
        ));
    }
    if counts.clashes > 0 {
        let lines = counted(counts.clashes, "line");
        notes.push(format!("{lines} held a mark already. Choose others with --open and --close."));
    }
    // Text without spaces between its words has about one token on each line.
    if lengths.reaching(2) * 2 < lengths.sentences() {
        notes.push(
            "Most lines are one token, which is always skipped. For Chinese, use --tokens chars.".into(),
        );
    }
    notes
}

pub fn write_rates(observed: &Observed, expected: &Expected, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "position,sentences,taken,rate,low,high,expected")?;
    for n in 1..=observed.lengths.longest() {
        let (sentences, taken, [low, high]) =
            (observed.lengths.reaching(n), observed.taken_at(n), observed.interval(n));
        writeln!(out, "{n},{sentences},{taken},{},{low},{high},{}", observed.rate(n), expected.hit.at(n))?;
    }
    Ok(())
}
