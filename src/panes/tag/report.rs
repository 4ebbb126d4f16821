//! What `trellis tag` prints.

use super::confusion::percent;
use super::tagging::Tagging;
use crate::error::counted;
use crate::explain::{Axis, Cell, Explanation, Grid, Touch};
use crate::formats::tagged::inline_sentence;
use crate::models::tag::Tagged;
use crate::report::{Json, Report};

pub fn report(tagging: &Tagging) -> Report<'_> {
    let mut report = Report::new("Tag");
    report.fact("model", tagging.model_name());
    if let Some(counts) = tagging.learned.counted().map(|counted| &counted.counts) {
        let sizes =
            [(counts.tokens(), "token"), (counts.words.words().len(), "word"), (counts.tags.len(), "tag")];
        report.fact("learned from", sizes.map(|(count, noun)| counted(count, noun)).join(", "));
    }
    if let Some(test) = &tagging.test {
        let [all, unknown] = test.scores;
        report.fact(
            if tagging.is_held_out { "held-out accuracy" } else { "accuracy" },
            format!("{} of {}", percent(all), counted(all.tokens, "token")),
        );
        if unknown.tokens > 0 {
            report.fact(
                "on unknown words",
                format!("{} of {}", percent(unknown), counted(unknown.tokens, "token")),
            );
        }
        report.field("tokens", all.tokens);
        report.field("accuracy", all.accuracy());
        report.field("tokens_unknown", unknown.tokens);
        report.field("accuracy_unknown", unknown.accuracy());
    }
    match (&tagging.text, &tagging.test) {
        (Some(text), _) => report.figure(listing(text)),
        (None, Some(test)) => report.figure(test.by_tag()),
        (None, None) => {}
    }
    match tagging.listed() {
        Some(tagged) => {
            report.field("sentences", sentences(tagged));
            report.records = Some(sentences(tagged));
            report.table = Some(tokens(tagged));
        }
        None => report.field("sentences", Vec::<usize>::new()),
    }
    report
}

fn sentences(tagged: &Tagged) -> Json<'_> {
    Json::list(tagged.corpus.sentences(), move |index| {
        let (start, len) = (tagged.corpus.sentence(index).start, tagged.corpus.sentence(index).len());
        let words = Json::list(len, move |t| tagged.corpus.word(start + t).into());
        let tags = Json::list(len, move |t| {
            tagged.tag(start + t).map_or(serde_json::Value::Null.into(), Json::from)
        });
        Json::object([("words", words), ("tags", tags)])
    })
}

/// A row for each token, with the right tag where there is one.
fn tokens(tagged: &Tagged) -> Grid<'_> {
    let corpus = &tagged.corpus;
    let rows =
        Axis::new("sentence", corpus.tokens.len(), |token| (corpus.sentence_of(token) + 1).to_string());
    let names: &[&str] = if corpus.labels.is_empty() { &["word", "tag"] } else { &["word", "tag", "gold"] };
    Grid::new("tokens", rows, Axis::of("", names), |token, column| match column {
        0 => Cell::text(corpus.word(token)),
        1 => Cell::text(tagged.tag(token).unwrap_or_default()),
        _ => Cell::text(corpus.label(token)),
    })
}

pub fn listing(tagged: &Tagged) -> Grid<'_> {
    let (rows, columns) = (Axis::numbered("", tagged.corpus.sentences()), Axis::of("", &["word/TAG"]));
    let grid = Grid::new("Tagged text", rows, columns, |row, _| Cell::text(inline_sentence(tagged, row)));
    grid.flush_left().touch(Touch::Pick).explained(|row, _| {
        Explanation::given(inline_sentence(tagged, row))
            .remark("Enter opens the sentence in the Viterbi view.")
    })
}
