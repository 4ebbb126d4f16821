//! Streams a corpus's spans, and says how they compare with what was expected.

use super::choice::{self, Choice};
use super::parameters::{RATES, TARGET};
use super::records::{Marks, Record, write_value};
use crate::error::{Error, Result, counted};
use crate::explain::significant;
use crate::formats::parallel::{Batch, Corpus};
use crate::formats::write_file;
use crate::models::span::{Expected, Lengths, Observed, Sampler, Table, Tally};
use crate::report::Format;
use crate::view::Settings;
use rayon::prelude::*;
use std::io::Write;
use std::path::Path;

/// The positions whose rates the note lists.
const NOTED_POSITIONS: usize = 12;
/// Room for a usual batch's records.
const OUTPUT_BYTES: usize = 1 << 18;

/// Runs `work` on a few batches at a time, while this thread hands over the last few results, in
/// order, and reads the next few batches. Returns the reader's notes.
fn pipeline<T: Send>(
    corpus: &Corpus,
    work: impl Fn(&Batch) -> Result<T> + Sync,
    mut deliver: impl FnMut(T) -> Result<()>,
) -> Result<Vec<String>> {
    let mut reader = corpus.open()?;
    let at_once = 4 * rayon::current_num_threads().min(16);
    let (mut waiting, mut done) = (Vec::new(), Vec::<Result<T>>::new());
    let mut ended = false;
    while !(ended && waiting.is_empty() && done.is_empty()) {
        let (batches, earlier) = (std::mem::take(&mut waiting), std::mem::take(&mut done));
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                done = batches.into_par_iter().map(|batch: Result<Batch>| work(&batch?)).collect()
            });
            earlier.into_iter().try_for_each(|result| deliver(result?))?;
            while !ended && waiting.len() < at_once {
                // A fault in reading waits its turn, so that the first fault in the file is the one told.
                let next = reader.next_batch().transpose();
                ended = !matches!(next, Some(Ok(_)));
                waiting.extend(next);
            }
            Ok::<_, Error>(())
        })?;
    }
    Ok(reader.notes)
}

/// Reads a corpus through for the lengths of its sentences. `each_batch` may stop it.
pub fn measure(corpus: &Corpus, each_batch: impl Fn() -> Result<()>) -> Result<(Lengths, Vec<String>)> {
    corpus.keep_pipes()?;
    let count = |batch: &Batch| {
        let mut tally = Tally::default();
        batch.each(|sentence| {
            tally.add(sentence.source.tokens.len(), []);
            Ok(())
        })?;
        Ok(tally)
    };
    let mut total = Tally::default();
    let notes = pipeline(corpus, count, |tally| {
        total.absorb(&tally);
        each_batch()
    })?;
    match total.observed().lengths {
        lengths if lengths.tokens() > 0 => Ok((lengths, notes)),
        _ => {
            Err(Error::input("there are no tokens", "Give a sentence on each line.")
                .in_file(&corpus.source.name))
        }
    }
}

#[derive(Default)]
pub struct Counts {
    pub tally: Tally,
    pub lines: usize,
    pub dropped: usize,
    /// Lines that held one of the marks already.
    clashes: usize,
}

#[derive(Clone)]
pub struct Extractor {
    pub corpus: Corpus,
    pub sampler: Sampler,
    pub marks: Marks,
}

impl Extractor {
    pub fn each(&self, batch: &Batch, mut visit: impl FnMut(&Record) -> Result<()>) -> Result<Counts> {
        let (mut counts, mut spans, mut translations) = (Counts::default(), Vec::new(), Vec::new());
        batch.each(|sentence| {
            let length = sentence.source.tokens.len();
            spans.clear();
            spans.extend(self.sampler.spans(sentence.index, length));
            if let Some((_, alignment)) = &sentence.target {
                translations.clear();
                translations.extend(spans.iter().map(|span| alignment.translate(span)));
            }
            let record = Record { sentence, spans: &spans, translations: &translations };
            counts.tally.add(length, spans.iter().cloned());
            counts.lines += 1;
            counts.dropped += record.dropped();
            visit(&record)
        })?;
        Ok(counts)
    }

    /// Writes a record for every line, then a file of rates if one is named. Returns notes.
    pub fn write(
        &self,
        format: Format,
        rates: Option<&str>,
        mut notes: Vec<String>,
        out: &mut dyn Write,
    ) -> Result<Vec<String>> {
        let mut header = match format {
            Format::Text | Format::JsonLines => "",
            Format::Json => r#"{"lines":["#,
            Format::Csv => Record::csv_header(self.corpus.pairing.is_some()),
            _ => {
                return Err(Error::usage(
                    "spans cannot be written in this format",
                    "Use text, jsonl, json or csv.",
                ));
            }
        };
        let shows_marks = matches!(format, Format::Text | Format::Csv);
        let work = |batch: &Batch| {
            let (mut bytes, mut clashes) = (Vec::with_capacity(OUTPUT_BYTES), 0);
            let counts = self.each(batch, |record| {
                clashes += usize::from(shows_marks && self.marks.occur_in(record.sentence.source.text));
                record.write(format, &self.marks, &mut bytes)
            })?;
            Ok((bytes, Counts { clashes, ..counts }))
        };
        let mut total = Counts::default();
        notes.extend(pipeline(&self.corpus, work, |(bytes, counts)| {
            total.tally.absorb(&counts.tally);
            total.lines += counts.lines;
            total.dropped += counts.dropped;
            total.clashes += counts.clashes;
            // The header waits for the first batch, so that a file that cannot be read prints nothing.
            out.write_all(std::mem::take(&mut header).as_bytes())?;
            Ok(out.write_all(&bytes)?)
        })?);
        let observed = total.tally.observed();
        let table = Table::new(self.sampler.process, 1, &|_| Ok(()))?;
        let expected = table.expected(observed.lengths.clone(), &|_| Ok(()))?;
        notes.extend(self.summary(&total, &observed, &expected));
        let mut footer = header.as_bytes().to_vec();
        if format == Format::Json {
            footer.extend_from_slice(b"\n],\"notes\":");
            write_value(&notes, &mut footer)?;
            footer.extend_from_slice(b"}\n");
        }
        out.write_all(&footer)?;
        out.flush()?;
        if let Some(name) = rates {
            write_file(Path::new(name), |file| write_rates(&observed, &expected, file))?;
        }
        Ok(notes)
    }

    fn summary(&self, counts: &Counts, observed: &Observed, expected: &Expected) -> Vec<String> {
        let (process, lengths, lines) =
            (self.sampler.process, &observed.lengths, counted(counts.lines, "line"));
        if lengths.tokens() == 0 {
            return vec![format!("{} has {lines} and no tokens.", self.corpus.source.name)];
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
        if self.corpus.pairing.is_some() {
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
}

fn write_rates(observed: &Observed, expected: &Expected, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "position,sentences,taken,rate,low,high,expected")?;
    for n in 1..=observed.lengths.longest() {
        let (sentences, taken, [low, high]) =
            (observed.lengths.reaching(n), observed.taken_at(n), observed.interval(n));
        writeln!(out, "{n},{sentences},{taken},{},{low},{high},{}", observed.rate(n), expected.hit.at(n))?;
    }
    Ok(())
}

/// `trellis span --extract`. With a target, the corpus is read twice: first for its lengths.
pub fn stream(settings: &Settings, format: Format, out: &mut dyn Write) -> Result<Vec<String>> {
    choice::conflict(settings).map_or(Ok(()), Err)?;
    let Some(corpus) = choice::corpus(settings)? else { return Ok(Vec::new()) };
    let marks = Marks::new(settings)?;
    let lengths = match choice::one_sentence(settings) {
        None if settings.number(&TARGET).is_some() => Some(measure(&corpus, || Ok(()))?.0),
        named => named,
    };
    let Choice { process, notes, .. } = Choice::new(settings, choice::basis(lengths.as_ref()), &|_| Ok(()))?;
    let extractor = Extractor { corpus, sampler: Sampler::new(process, settings.seed()), marks };
    extractor.write(format, settings.is_set(&RATES).then(|| settings.text(&RATES)), notes, out)
}
