//! The process itself on one sentence, skip by skip and span by span.

use super::choice;
use super::memo::OBSERVED;
use super::parameters::{SENTENCE, TOKENS};
use super::records::{Marks, Span};
use crate::error::{Result, counted};
use crate::explain::{Axis, Cell, Explanation, Grid, Place, Tone, Value, significant};
use crate::formats::parallel::Side;
use crate::limits::Limit;
use crate::models::span::{Draw, Sampler, Table};
use crate::report::Figure;
use crate::view::{Settings, Step};

pub const SO_FAR: &str = "so-far";
pub const MOVES: &str = "moves";
pub const MORE: &str = "more-draws";

const SENTENCE_BYTES: Limit = Limit { name: "bytes in the sample sentence", most: 5_000 };
const FURTHER_DRAWS: usize = 12;
const USUAL_SENTENCE: &str = "the committee asked the central bank to publish its interest rate forecast \
    before the annual meeting of finance ministers in early spring";

/// A skip or a span.
struct Move {
    is_span: bool,
    /// The m or p that was drawn.
    drawn: usize,
    tokens: Span,
    words: String,
    /// The sentence, marked as far as this move.
    so_far: String,
}

pub struct Draws {
    length: usize,
    untouched: String,
    moves: Vec<Move>,
    /// Each further draw's spans, and the sentence with them marked.
    further: Vec<(Vec<Span>, String)>,
}

impl Draws {
    pub fn new(settings: &Settings, sampler: &Sampler, marks: &Marks) -> Result<Self> {
        SENTENCE_BYTES.check(settings.text(&SENTENCE).len())?;
        let splitting = choice::tokens(settings, &TOKENS);
        let typed =
            Some(Side::new(settings.text(&SENTENCE), splitting)).filter(|side| !side.tokens.is_empty());
        let side = typed.unwrap_or_else(|| Side::new(USUAL_SENTENCE, splitting));
        let length = side.tokens.len();
        let marked = |draw: usize, end: usize| {
            let spans: Vec<_> = sampler.spans(draw, length).take_while(|span| span.end <= end).collect();
            let mut marked = String::new();
            marks.weave(&side, spans.iter().map(|span| (span, None)), |piece| marked.push_str(piece));
            if end < length {
                // No mark comes after token `end`, so the rest of the text is as long as it was.
                let rest = side.text.len() - side.bytes(&(end..length)).start;
                marked.insert(marked.len() - rest, '▸');
            }
            marked
        };
        let halves = |Draw { m, p, skipped, taken }| [(false, m, skipped), (true, p, taken)];
        let moves = sampler.rounds(0, length).flat_map(halves).filter(|(.., tokens)| tokens.start < length);
        let moves = moves.map(|(is_span, drawn, tokens)| {
            let words = if tokens.is_empty() { "" } else { side.phrase(&tokens) }.into();
            Move { is_span, drawn, words, so_far: marked(0, tokens.end), tokens }
        });
        let further = (1..=FURTHER_DRAWS)
            .map(|draw| (sampler.spans(draw, length).collect(), marked(draw, length)))
            .collect();
        Ok(Self { length, untouched: marked(0, 0), moves: moves.collect(), further })
    }

    pub fn steps(&self) -> usize {
        self.moves.len()
    }

    pub fn step(step: usize) -> Step {
        Step { caption: None, cell: step.checked_sub(1).map(|row| Place::new(MOVES, row, 0)) }
    }

    pub fn headline(&self, step: usize) -> String {
        let spans = || self.moves.iter().take(step).filter(|made| made.is_span && !made.tokens.is_empty());
        let taken: usize = spans().map(|made| made.tokens.len()).sum();
        format!(
            "This draw takes {taken} of {} in {}",
            counted(self.length, "token"),
            counted(spans().count(), "span")
        )
    }

    pub fn so_far(&self, step: usize) -> Figure<'_> {
        let text = self.moves.iter().take(step).next_back().map_or(&self.untouched, |made| &made.so_far);
        Figure::Text("One draw".into(), vec![text.into()])
    }

    pub fn further(&self) -> Grid<'_> {
        let is_taken =
            move |row: usize, offset: usize| self.further[row].0.iter().any(|span| span.contains(&offset));
        let cell = move |row, offset| match is_taken(row, offset) {
            true => Cell::text("▄▄").toned(OBSERVED),
            false => Cell::text("──").toned(Tone::Dim),
        };
        let explain = move |row: usize, offset: usize| {
            let count = (0..FURTHER_DRAWS).filter(|&row| is_taken(row, offset)).count();
            let remark = format!("Token {} is taken in {count} of these {FURTHER_DRAWS} draws.", offset + 1);
            Explanation::given(&self.further[row].1).remark(remark)
        };
        Grid::new(
            "Further draws",
            Axis::numbered("draw", FURTHER_DRAWS),
            Axis::numbered("token", self.length),
            cell,
        )
        .explained(explain)
    }

    pub fn grid<'a>(&'a self, table: &'a Table, step: usize) -> Grid<'a> {
        let rows = Axis::new("move", self.moves.len(), |row| ["skip", "take"][row % 2].into());
        let cell = move |row: usize, column| {
            let made = &self.moves[row];
            let cell = if column == 0 { Cell::count(made.drawn) } else { Cell::text(&made.words) };
            if row < step {
                cell.toned(if made.is_span { OBSERVED } else { Tone::Dim })
            } else {
                Value::Pending.into()
            }
        };
        let explain = |row: usize, _| {
            let Move { is_span, drawn, tokens, .. } = &self.moves[row];
            let (skip, lambda) = (table.process.skip(), significant(table.process.lambda(), 6));
            let chance = significant(table.spans().exactly(*drawn), 4);
            let draw = match is_span {
                true => format!("p = {drawn} was drawn from Poisson({lambda}), with chance {chance}."),
                false => format!("m = {drawn} was drawn from 1..{skip}, with chance 1/{skip}."),
            };
            Explanation::given(draw).remark(match tokens.len() {
                0 => "The span is empty, so the next skip follows at once.".into(),
                cut if cut < *drawn => format!("The sentence's end cuts it to {}.", counted(cut, "token")),
                1 => format!("It covers token {}.", tokens.end),
                _ => format!("It covers tokens {} to {}.", tokens.start + 1, tokens.end),
            })
        };
        Grid::new("Skip by skip, span by span", rows, Axis::of("", &["drawn", "tokens"]), cell)
            .explained(explain)
            .flush_left()
    }
}
