//! `--write`: tagged text and nothing else, a batch of lines at a time.

use super::learn::{Learned, already_tagged, impossible_note};
use super::parameters::{self, SENTENCE, TEST, WRITE};
use crate::error::{Error, Result};
use crate::formats::tagged::{self, Form};
use crate::formats::{Origin, Source, Text, not_text, visible_line};
use crate::models::tag::{Corpus, Tagged};
use crate::report::Format;
use crate::view::{Job, Settings};
use std::io::{BufRead, IsTerminal, Read, Write};

const BATCH_BYTES: u64 = 4 << 20;

struct Writer<'a> {
    learned: &'a Learned,
    as_conllu: bool,
    out: &'a mut dyn Write,
    sentences: usize,
    impossible: Vec<usize>,
    hint: Option<String>,
}

pub fn write(settings: &Settings, format: Option<Format>, out: &mut dyn Write) -> Result<Vec<String>> {
    if format.is_some_and(|format| format != Format::Text) {
        return Err(Error::usage("--write and --format each choose the output", "Leave one of them out."));
    }
    let given = settings.source(parameters::text_parameter(settings));
    let typed = settings.is_set(&SENTENCE).then(|| Source::memory(SENTENCE.name, settings.text(&SENTENCE)));
    let mut sources: Vec<_> = typed.into_iter().chain(given.cloned()).collect();
    if settings.is_set(&TEST) && settings.example.is_none() {
        return Err(Error::usage(
            "--write prints no score",
            "Leave out --test. To tag that file, give it after --sentences.",
        ));
    }
    if sources.is_empty() {
        let is_stdin = |(parameter, _)| {
            settings.source(parameter).is_some_and(|file| file.origin == Origin::StandardInput)
        };
        if std::io::stdin().is_terminal() || settings.given().any(is_stdin) {
            return Err(Error::usage(
                "there is no text to tag",
                "Give --sentence or --sentences, or pipe it in.",
            ));
        }
        sources.push(Source::path("-"));
    }
    let learned = Learned::new(settings, &Job::quiet(false))?;
    let (as_conllu, mut notes) = (settings.text(&WRITE) == "conllu", learned.notes.clone());
    let mut writer =
        Writer { learned: &learned, as_conllu, out, sentences: 0, impossible: Vec::new(), hint: None };
    for source in sources {
        let (reader, read_as) = source.stream(settings.encoding()?)?;
        notes.extend(read_as);
        writer.copy(&source.name, reader, &mut notes)?;
    }
    notes.extend(writer.hint);
    notes.extend(writer.impossible.first().map(|first| impossible_note(writer.impossible.len(), *first)));
    Ok(notes)
}

/// Adds about `most` bytes of whole lines. `lines` came before `batch`.
fn read_more(reader: &mut dyn BufRead, most: u64, lines: usize, batch: &mut Text) -> Result<()> {
    let mut bytes = std::mem::take(&mut batch.content).into_bytes();
    let start = bytes.len();
    let read = reader.take(most).read_to_end(&mut bytes).and_then(|_| reader.read_until(b'\n', &mut bytes));
    read.map_err(|error| Error::from(error).in_file(&batch.name))?;
    let fault = std::str::from_utf8(&bytes[start..])
        .err()
        .map(|error| start + error.valid_up_to())
        .or(memchr::memchr(0, &bytes));
    if let Some(offset) = fault {
        let line = lines + 1 + memchr::memchr_iter(b'\n', &bytes[..offset]).count();
        return Err(not_text("UTF-8").in_file(&batch.name).at_line(line));
    }
    batch.content = String::from_utf8(bytes).unwrap_or_default();
    if !batch.content.contains('\n') {
        batch.content = batch.content.replace('\r', "\n");
    }
    Ok(())
}

impl Writer<'_> {
    /// CoNLL-U is read whole, so that a bad row stops the work before anything is written.
    fn copy(&mut self, name: &str, mut reader: Box<dyn BufRead>, notes: &mut Vec<String>) -> Result<()> {
        let (mut batch, mut lines) = (Text::new(name, ""), 0);
        read_more(&mut reader, BATCH_BYTES, 0, &mut batch)?;
        if Form::of(&batch.content) == Form::Conllu {
            read_more(&mut reader, u64::MAX, 0, &mut batch)?;
            return self.copy_conllu(&batch);
        }
        notes.extend(already_tagged(name, &batch.content));
        while !batch.content.is_empty() {
            lines += self.copy_lines(&std::mem::take(&mut batch.content))?;
            read_more(&mut reader, BATCH_BYTES, lines, &mut batch)?;
        }
        Ok(())
    }

    fn copy_conllu(&mut self, text: &Text) -> Result<()> {
        let mut corpus = Corpus::default();
        tagged::read_untagged(text, &self.learned.splitter(), &mut corpus)?;
        let (tagged, mut bytes) = (self.tag(corpus)?, Vec::new());
        if self.as_conllu {
            let fields = tagged::Fields { word: None, tag: None, ..self.learned.fields };
            tagged::retag_conllu(&text.content, fields, &tagged, &mut bytes)
                .map_err(|error| error.in_file(&text.name))?;
        } else {
            (0..tagged.corpus.sentences())
                .try_for_each(|index| writeln!(bytes, "{}", tagged::inline_sentence(&tagged, index)))?;
        }
        self.put(&bytes)
    }

    /// As `word/TAG`, a blank line stays one, so that the output lines up with the input. Returns how
    /// many lines there were.
    fn copy_lines(&mut self, content: &str) -> Result<usize> {
        let (mut corpus, splitter, mut sentences) = (Corpus::default(), self.learned.splitter(), Vec::new());
        for line in content.lines() {
            let index = corpus.sentences();
            splitter.add_sentence(line, &mut corpus)?;
            sentences.push((corpus.sentences() > index).then_some(index));
        }
        self.hint = self.hint.take().or_else(|| self.learned.attached_punctuation(&corpus));
        let (before, tagged, mut bytes) = (self.sentences, self.tag(corpus)?, Vec::new());
        if self.as_conllu {
            tagged::write_conllu(&tagged, self.learned.fields.xpos, before, &mut bytes)?;
        } else {
            for sentence in &sentences {
                writeln!(
                    bytes,
                    "{}",
                    sentence.map(|index| tagged::inline_sentence(&tagged, index)).unwrap_or_default()
                )?;
            }
        }
        self.put(&bytes).map(|()| sentences.len())
    }

    fn tag(&mut self, corpus: Corpus) -> Result<Tagged> {
        let tagged = self.learned.tag(corpus.into(), &Job::quiet(false))?;
        self.impossible.extend(tagged.impossible().map(|index| self.sentences + index));
        self.sentences += tagged.corpus.sentences();
        Ok(tagged)
    }

    fn put(&mut self, bytes: &[u8]) -> Result<()> {
        for line in String::from_utf8_lossy(bytes).split_inclusive('\n') {
            self.out.write_all(visible_line(line).as_bytes())?;
        }
        Ok(self.out.flush()?)
    }
}
