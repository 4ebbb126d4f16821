//! A sentence word by word, from `<s>` to `</s>`, and perhaps a second one after it.

use super::ladder::Ladder;
use super::study::Study;
use crate::error::{Result, quoted};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, LogProb, Notation, Tone, Value, significant};
use crate::formats::ngram::{Corpus, Encoded, Splitter};
use crate::models::ngram::{Model, UNKNOWN};
use crate::report::{Chart, Mark};
use crate::view::At;
use std::f64::consts::{LN_2, LN_10};
use std::ops::Range;

pub const WORDS: &str = "words";
pub const LADDER: &str = "ladder";
const AXIS: &str = "word";
const COLUMNS: [&str; 4] = ["P", "so far", "bits", "surprisal"];
const BAR_WIDTH: usize = 12;
/// The chart shows this many words around the cursor.
const CHARTED: usize = 40;

pub struct Row {
    pub sentence: usize,
    /// In its sentence, where `<s>` is 0.
    pub place: usize,
    pub probability: LogProb,
    /// Of its sentence up to here.
    pub so_far: LogProb,
}

pub struct Walk {
    pub texts: Vec<String>,
    pub encoded: Encoded,
    /// Each sentence's tokens, with the unknown ones as they were written.
    pub written: Vec<Vec<String>>,
    pub rows: Vec<Row>,
    /// The bits that fill a bar.
    scale: f64,
}

pub fn bits(probability: LogProb) -> f64 {
    0.0 - probability.0 / LN_2
}

/// A bar of a fixed width. A share too small for one character still leaves a mark.
pub fn bar(share: f64) -> String {
    let length = (share.clamp(0.0, 1.0) * BAR_WIDTH as f64).round() as usize;
    format!("{:<BAR_WIDTH$}", if length == 0 && share > 0.0 { "▏".into() } else { "▇".repeat(length) })
}

impl Walk {
    pub fn new(model: &dyn Model, splitter: &Splitter, texts: &[String]) -> Result<Self> {
        let corpus = Corpus::typed(&texts.iter().map(String::as_str).collect::<Vec<_>>())?;
        let (encoded, mut rows) = (splitter.encode(&corpus)?, Vec::new());
        for sentence in 0..texts.len() {
            let mut sum = 0.0;
            for (place, log10) in (1..).zip(model.log10_probabilities(encoded.text.get(sentence))) {
                sum += log10 * LN_10;
                rows.push(Row { sentence, place, probability: LogProb(log10 * LN_10), so_far: LogProb(sum) });
            }
        }
        let finite = rows.iter().map(|row| bits(row.probability)).filter(|bits| bits.is_finite());
        // A round number, so that the bars keep their scale while a parameter is adjusted.
        let scale = (finite.fold(1.0, f64::max) / 6.0).ceil() * 6.0;
        Ok(Self { texts: texts.to_vec(), written: splitter.written(&corpus)?, encoded, rows, scale })
    }

    pub fn rows_of(&self, sentence: usize) -> Range<usize> {
        let start = |sentence| self.rows.partition_point(|row| row.sentence < sentence);
        start(sentence)..start(sentence + 1)
    }

    pub fn cursor(&self, at: &At) -> usize {
        at.position(AXIS, self.rows.len())
    }

    /// What comes before a row's word, and that word.
    pub fn history(&self, row: usize) -> (&[u32], u32) {
        let Row { sentence, place, .. } = self.rows[row];
        let tokens = self.encoded.text.get(sentence);
        (&tokens[..place], tokens[place])
    }

    pub fn word(&self, row: usize) -> &str {
        &self.written[self.rows[row].sentence][self.rows[row].place]
    }

    fn label(&self, row: usize) -> String {
        let start = if self.rows[row].place == 1 { "<s> " } else { "" };
        format!("{start}{}{}", self.word(row), if self.history(row).1 == UNKNOWN { "?" } else { "" })
    }
}

impl Study {
    pub fn ladder_at(&self, row: usize) -> Ladder<'_> {
        let (history, word) = self.walk.history(row);
        Ladder::new(self, LADDER, history, word)
    }

    /// The first `reached` rows are filled in.
    pub fn words(&self, reached: usize, notation: Notation) -> Grid<'_> {
        let walk = &self.walk;
        let cell = move |index: usize, column| {
            let (row, bits) = (&walk.rows[index], bits(walk.rows[index].probability));
            match column {
                3 if index >= reached => Cell::text(bar(0.0)),
                _ if index >= reached => Value::Pending.into(),
                0 => Value::Probability(row.probability).into(),
                1 => Value::Probability(row.so_far).into(),
                2 if bits.is_finite() => Value::Written(format!("{bits:.2}"), bits).into(),
                2 => Cell::number(bits),
                _ => Cell::text(bar(bits / walk.scale)).toned(Tone::Series(row.sentence)),
            }
        };
        let explain = move |index: usize, column| {
            let own = Factor::log(walk.rows[index].probability.0).at(WORDS, index, 0);
            match column {
                0 if walk.history(index).1 == UNKNOWN => {
                    let remark =
                        format!("\"{}\" is not in the vocabulary, so it is read as <unk>.", walk.word(index));
                    self.ladder_at(index).working().remark(remark)
                }
                0 => self.ladder_at(index).working(),
                1 if walk.rows[index].place == 1 => {
                    Explanation::product("The sentence so far is its first word", [own])
                }
                1 => {
                    let before = Factor::log(walk.rows[index - 1].so_far.0).at(WORDS, index - 1, 1);
                    Explanation::product("so far = the words before × this word", [before, own])
                }
                _ if index >= reached => Explanation::given("This word is not reached yet at this step."),
                _ => {
                    let bits = significant(bits(walk.rows[index].probability), 4);
                    Explanation::given(format!(
                        "surprisal = −log2 {} = {bits} bits",
                        own.show(Notation::Plain)
                    ))
                    .remark(format!("A full bar is {} bits.", walk.scale))
                }
            }
        };
        let name =
            move |column| if column == 0 && self.is_stupid() { "score" } else { COLUMNS[column] }.to_owned();
        let rows = Axis::new(AXIS, walk.rows.len(), |row| walk.label(row));
        let title = if self.is_stupid() { "Each word's score" } else { "Each word, given those before" };
        Grid::new(title, rows, Axis::new("", COLUMNS.len(), name), cell)
            .decimals(4)
            .notation(notation)
            .explained(explain)
    }

    pub fn surprisals(&self, at: &At) -> Chart {
        let (walk, mut chart) = (&self.walk, Chart::new("Surprisal", "", "bits"));
        let first = walk.cursor(at) / CHARTED * CHARTED;
        let shown = first..walk.rows.len().min(first + CHARTED);
        for (sentence, text) in walk.texts.iter().enumerate() {
            let rows = shown.clone().filter(|&row| row < at.step && walk.rows[row].sentence == sentence);
            let points = rows.map(|row| (row as f64, bits(walk.rows[row].probability).min(walk.scale)));
            let name: String = text.chars().take(30).collect();
            chart.add(&name, Tone::Series(sentence), Mark::Bars(1.0), points);
        }
        chart.x_range = Some([shown.start as f64 - 0.7, shown.end as f64 - 0.3]);
        chart.size = Some((0, 7));
        chart.y_range = Some([0.0, walk.scale]);
        chart.x_labels = shown.map(|row| (row as f64, walk.word(row).to_owned())).collect();
        chart
    }

    /// Which of two finished sentences is the more probable.
    pub fn contest(&self) -> Option<String> {
        let walk = &self.walk;
        let [first, second] = [0, 1].map(|sentence| Some(walk.rows[walk.rows_of(sentence).last()?].so_far));
        let (first, second) = (first?, second?);
        if first == second || first.ties_with(second) {
            return Some("The two sentences tie".into());
        }
        let (winner, odds) =
            (quoted(&walk.texts[usize::from(second > first)]), LogProb((first.0 - second.0).abs()));
        Some(match odds.0.is_finite() {
            true => format!("{winner} wins, {} to 1", Value::Probability(odds).brief(Notation::Plain, 3)),
            false => format!("Only {winner} is possible"),
        })
    }

    /// The probability of a sentence up to one of its rows.
    pub fn so_far(&self, row: usize, notation: Notation) -> String {
        let Row { sentence, place, so_far, .. } = self.walk.rows[row];
        let text = match &self.walk.written[sentence][1..=place] {
            [first, .., before, last] if place > 6 => format!("{first} … {before} {last}"),
            words => words.join(" "),
        };
        let letter = if self.is_stupid() { "S" } else { "P" };
        let log = if notation == Notation::Plain { String::new() } else { format!("{} ", notation.name()) };
        format!("{log}{letter}({text}) = {}", Value::Probability(so_far).brief(notation, 4))
    }
}
