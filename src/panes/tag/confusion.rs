//! Which tag was taken for which, and the sentences in which it happened.

use crate::error::counted;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Tone, Touch, Value};
use crate::models::tag::{Score, Tagged};
use crate::view::At;
use foldhash::HashMap;
use std::sync::Arc;

pub const CONFUSION: &str = "confusion";
pub const SCORES: &str = "scores";
pub const CASES: &str = "cases";
const GOLD: &str = "gold";
const CHOSEN: &str = "chosen";
const NO_TAG: &str = "(none)";

pub struct Confusion {
    pub tagged: Arc<Tagged>,
    /// On all tokens, and on those of unknown words.
    pub scores: [Score; 2],
    /// The tags of both axes.
    tags: Vec<String>,
    /// By the right tag and the chosen one.
    tokens: HashMap<(usize, usize), Vec<u32>>,
    /// How many tokens have each tag, and how many were given it.
    totals: Vec<[usize; 2]>,
    worst: usize,
}

pub fn percent(score: Score) -> String {
    score.accuracy().map_or("none".into(), |accuracy| format!("{:.2}%", 100.0 * accuracy))
}

impl Confusion {
    pub fn new(tagged: Arc<Tagged>) -> Self {
        let corpus = &tagged.corpus;
        let mut tags = corpus.tags.clone();
        let (mut tokens, mut totals) = (HashMap::<_, Vec<u32>>::default(), Vec::new());
        for (token, &gold) in corpus.labels.iter().enumerate() {
            let (gold, chosen) = (usize::from(gold), tags.add(tagged.tag(token).unwrap_or(NO_TAG)) as usize);
            tokens.entry((gold, chosen)).or_default().push(token as u32);
            totals.resize(tags.words().len(), [0; 2]);
            totals[gold][0] += 1;
            totals[chosen][1] += 1;
        }
        let worst = tokens
            .iter()
            .filter(|((gold, chosen), _)| gold != chosen)
            .map(|(_, tokens)| tokens.len())
            .max()
            .unwrap_or(1);
        Self { scores: tagged.scores(), tagged, tags: tags.words().to_vec(), tokens, totals, worst }
    }

    fn tokens(&self, gold: usize, chosen: usize) -> &[u32] {
        self.tokens.get(&(gold, chosen)).map_or(&[], Vec::as_slice)
    }

    /// A token in brackets, with the words around it.
    fn in_context(&self, token: usize, [before, after]: [usize; 2]) -> String {
        let corpus = &self.tagged.corpus;
        let sentence = corpus.sentence(corpus.sentence_of(token));
        let shown = token.saturating_sub(before).max(sentence.start)..sentence.end.min(token + 1 + after);
        let word = |other| {
            if other == token { format!("[{}]", corpus.word(other)) } else { corpus.word(other).into() }
        };
        let [lead, tail] = [shown.start > sentence.start, shown.end < sentence.end]
            .map(|is_cut| if is_cut { "…" } else { "" });
        format!("{lead}{}{tail}", shown.map(word).collect::<Vec<_>>().join(" "))
    }

    pub fn matrix(&self) -> Grid<'_> {
        let cell = |gold, chosen| match self.tokens(gold, chosen).len() {
            0 => Cell::count(0).toned(Tone::Dim),
            count if gold == chosen => Cell::count(count).toned(Tone::Good),
            count if 20 * count < self.worst => Cell::count(count),
            count => Cell::count(count).heated((count as f64 / self.worst as f64).sqrt()),
        };
        let (rows, columns) = (Axis::of(GOLD, self.tagged.corpus.tags.words()), Axis::of(CHOSEN, &self.tags));
        Grid::new("the right tag by the chosen one", rows, columns, cell).explained(|gold, chosen| {
            let (tokens, all) = (
                self.tokens(gold, chosen),
                counted(self.totals[gold][0], &format!("{} token", self.tags[gold])),
            );
            let formula = format!("Of {all}, those tagged {}", self.tags[chosen]);
            let mut working = Explanation::sum(
                formula,
                [Term::new("count", [Factor::count(tokens.len()).at(CASES, 0, 0)])],
            );
            working
                .remarks
                .extend(tokens.iter().take(8).map(|&token| self.in_context(token as usize, [3, 3])));
            working
        })
    }

    /// The tokens of the matrix's cell under the cursor.
    fn selected(&self, at: &At) -> (usize, usize, &[u32]) {
        let (gold, chosen) =
            (at.position(GOLD, self.tagged.corpus.tags.words().len()), at.position(CHOSEN, self.tags.len()));
        (gold, chosen, self.tokens(gold, chosen))
    }

    pub fn sentence_at(&self, row: usize, at: &At) -> Option<usize> {
        Some(self.tagged.corpus.sentence_of(*self.selected(at).2.get(row)? as usize))
    }

    pub fn cases(&self, at: &At) -> Grid<'_> {
        let (gold, chosen, tokens) = self.selected(at);
        let token = move |row: usize| tokens.get(row).map(|&token| token as usize);
        let number = move |row| {
            token(row)
                .map(|token| (self.tagged.corpus.sentence_of(token) + 1).to_string())
                .unwrap_or_default()
        };
        let cell = move |row, _| {
            Cell::text(token(row).map_or("none".into(), |token| self.in_context(token, [4, 20])))
        };
        let title = format!("{} tagged {}", self.tags[gold], self.tags[chosen]);
        let grid = Grid::new(
            title,
            Axis::new("sentence", tokens.len().max(1), number),
            Axis::of("", &["words"]),
            cell,
        );
        grid.flush_left().touch(Touch::Pick).explained(move |row, _| {
            let Some(token) = token(row) else {
                return Explanation::given("No token is in this cell of the matrix.");
            };
            let kind = if self.tagged.is_known(token) { "a known" } else { "an unknown" };
            let remark = format!(
                "{} is {kind} word. Enter opens the sentence in the Viterbi view.",
                self.tagged.corpus.word(token)
            );
            Explanation::given(self.in_context(token, [30, 30])).remark(remark)
        })
    }

    pub fn accuracies(&self) -> Grid<'_> {
        let cell = |row: usize, _| match self.scores[row].accuracy() {
            Some(accuracy) => Value::Written(percent(self.scores[row]), accuracy).into(),
            None => Cell::text("none"),
        };
        let (rows, columns) = (Axis::of("", &["all words", "unknown"]), Axis::of("", &["accuracy"]));
        Grid::new("held out", rows, columns, cell).explained(|row, _| {
            let Score { tokens, right } = self.scores[row];
            if tokens == 0 {
                return Explanation::given("The tagger knows every word of the held-out text.");
            }
            let [right, tokens] = [right, tokens].map(Factor::count);
            let formula =
                ["Tokens tagged right ÷ all held-out tokens", "The same, for words that training never saw"]
                    [row];
            Explanation::sum(formula, [Term::new("right", [right])]).over(tokens)
        })
    }

    pub fn by_tag(&self) -> Grid<'_> {
        let cell = |tag: usize, column: usize| {
            let [gold, chosen] = self.totals[tag];
            let share = |all| {
                Score { tokens: all, right: self.tokens(tag, tag).len() }
                    .accuracy()
                    .map_or(Cell::default(), |share| Value::Written(format!("{share:.4}"), share).into())
            };
            [Cell::count(gold), share(chosen), share(gold)][column].clone()
        };
        Grid::new(
            "Each tag",
            Axis::of("tag", &self.tags),
            Axis::of("", &["tokens", "precision", "recall"]),
            cell,
        )
    }
}
