//! Streams a corpus's spans.

use super::choice::{self, Choice};
use super::findings::{self, Counts};
use super::parameters::{RATES, TARGET};
use super::records::{Marks, Record, write_value};
use crate::error::{Error, Result};
use crate::formats::parallel::{Batch, Corpus};
use crate::formats::write_file;
use crate::models::span::{Sampler, Table};
use crate::report::Format;
use crate::view::Settings;
use std::io::Write;
use std::path::Path;

/// Room for a usual batch's records.
const OUTPUT_BYTES: usize = 1 << 17;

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
        notes.extend(self.corpus.process(work, |(bytes, counts)| {
            total.absorb(&counts);
            // The header waits for the first batch, so that a file that cannot be read prints nothing.
            out.write_all(std::mem::take(&mut header).as_bytes())?;
            Ok(out.write_all(&bytes)?)
        })?);
        let observed = total.tally.observed();
        let table = Table::new(self.sampler.process, 1, &|_| Ok(()))?;
        let expected = table.expected(observed.lengths.clone(), &|_| Ok(()))?;
        notes.extend(findings::notes(&self.corpus, self.sampler.process, &total, &observed, &expected));
        let mut footer = header.as_bytes().to_vec();
        if format == Format::Json {
            footer.extend_from_slice(b"\n],\"notes\":");
            write_value(&notes, &mut footer)?;
            footer.extend_from_slice(b"}\n");
        }
        out.write_all(&footer)?;
        out.flush()?;
        if let Some(name) = rates {
            write_file(Path::new(name), |file| findings::write_rates(&observed, &expected, file))?;
        }
        Ok(notes)
    }
}

/// `trellis span --extract`. With a target, the corpus is read twice: first for its lengths.
pub fn stream(settings: &Settings, format: Option<Format>, out: &mut dyn Write) -> Result<Vec<String>> {
    choice::conflict(settings).map_or(Ok(()), Err)?;
    let Some(corpus) = choice::corpus(settings)? else { return Ok(Vec::new()) };
    let marks = Marks::new(settings)?;
    if settings.text(&RATES) == "-" {
        return Err(Error::usage("standard output holds the spans", "Give --rates a file of its own."));
    }
    let lengths = match choice::one_sentence(settings) {
        None if settings.number(&TARGET).is_some() => Some(corpus.lengths(|| Ok(()))?.0),
        named => named,
    };
    let Choice { process, notes, .. } = Choice::new(settings, choice::basis(lengths.as_ref()), &|_| Ok(()))?;
    let extractor = Extractor { corpus, sampler: Sampler::new(process, settings.seed()), marks };
    let rates = settings.is_set(&RATES).then(|| settings.text(&RATES));
    extractor.write(format.unwrap_or(Format::Text), rates, notes, out)
}
