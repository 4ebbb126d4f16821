//! The neighbours of a term and of a document, and one pair of terms at every rank.

use super::analysis::{Analysis, noun};
use super::cosine::Item;
use super::dimensions::CHART_SIZE;
use super::parameters::{DOCUMENT, TERM, VERSUS};
use super::stages::rounded;
use crate::error::{Error, Result, quoted};
use crate::explain::{Axis, Cell, Explanation, Grid, Tone, Touch};
use crate::formats::composed;
use crate::models::lsa::{Hit, Side, best};
use crate::report::{Chart, Figure, Mark};
use crate::view::{Parameter, Settings};

pub const NEAR_TERMS: &str = "near-terms";
pub const NEAR_DOCUMENTS: &str = "near-documents";
pub const PAIR: &str = "pair";
pub const PAIR_CHART: &str = "pair-chart";

#[derive(Default)]
pub struct Neighbours {
    pub term: usize,
    pub versus: usize,
    pub document: usize,
    /// The cosine of the two terms at full rank, and at each rank from 1.
    pub full_cosine: f64,
    pub cosines: Vec<f64>,
    /// The neighbours on each side, with their cosines at full rank.
    lists: [(Vec<Hit>, Vec<f64>); 2],
    /// A term or a document that was asked for and is not there.
    pub problem: Option<Error>,
}

impl Neighbours {
    pub fn new(analysis: &Analysis, settings: &Settings) -> Self {
        let (space, mut problem) = (&analysis.space, None);
        let mut chosen = |parameter: &Parameter, side| {
            let found = settings.is_set(parameter).then(|| analysis.find(side, settings.text(parameter)))?;
            found.map_err(|error| problem = Some(error)).ok()
        };
        let term = chosen(&TERM, Side::Terms).unwrap_or_else(|| analysis.usual_term());
        let versus = chosen(&VERSUS, Side::Terms).unwrap_or_else(|| analysis.closest_stranger(term));
        let first_result = analysis.search.ranking.first().map_or(0, |hit| hit.index);
        let document = chosen(&DOCUMENT, Side::Documents).unwrap_or(first_result);
        let list = |side, index| {
            let hits =
                space.nearest(side, &[space.point(side, index)], analysis.top.saturating_add(1)).concat();
            let hits: Vec<Hit> =
                hits.into_iter().filter(|hit| hit.index != index).take(analysis.top).collect();
            let full = hits.iter().map(|hit| space.matrix.cosine(side, index, hit.index)).collect();
            (hits, full)
        };
        let cosine =
            |rank| space.point_at(rank, Side::Terms, term).cosine(space.point_at(rank, Side::Terms, versus));
        Self {
            term,
            versus,
            document,
            full_cosine: space.matrix.cosine(Side::Terms, term, versus),
            cosines: (1..=space.factors.dimensions()).map(cosine).collect(),
            lists: [list(Side::Terms, term), list(Side::Documents, document)],
            problem,
        }
    }

    pub fn of(&self, side: Side) -> (usize, &[Hit]) {
        (if side == Side::Terms { self.term } else { self.document }, &self.lists[side as usize].0)
    }
}

impl Analysis {
    fn find(&self, side: Side, typed: &str) -> Result<usize> {
        let missing = |cause, remedy| Error::input(format!("{} {cause}", quoted(typed)), remedy);
        if side == Side::Documents {
            let (names, wanted) = (&self.corpus.collection.names, composed(typed.trim()));
            let found = names.iter().position(|name| composed(&name.to_string()) == wanted);
            return found.ok_or_else(|| {
                missing("is not a document", format!("Give its line or name, such as {}.", names[0]))
            });
        }
        let [token] = &self.corpus.tokens.split(typed)[..] else {
            return Err(missing("is not one term", "Give a single word.".into()));
        };
        let word = self
            .corpus
            .word(token)
            .ok_or_else(|| missing("is in no document", "Choose another term.".into()))?;
        self.space.matrix.terms[word]
            .map_err(|_| missing("was cut off", "Change the cut-offs, or choose another term.".into()))
    }

    /// The weightiest word of the query, or else the strongest of the second dimension, since the
    /// first holds the commonest words.
    fn usual_term(&self) -> usize {
        let weights = self.search.query().into_iter().flat_map(|query| &query.weights);
        let weightiest = best(weights.map(|&(index, score)| Hit { index, score }), 1);
        let strongest = self.topics.strongest(1.min(self.space.factors.dimensions() - 1));
        weightiest.first().or(strongest.first()).map_or(0, |hit| hit.index)
    }

    /// The term that shares no document with this one and yet gains most from it in the space.
    fn closest_stranger(&self, term: usize) -> usize {
        let (meets, own) = (self.space.meets(term), self.space.point(Side::Terms, term));
        let score = |index: usize| match self.space.point(Side::Terms, index) {
            _ if index == term => f64::MIN,
            _ if meets[index] => f64::MIN / 2.0,
            other => own.cosine(other).powi(3) * other.length,
        };
        best((0..meets.len()).map(|index| Hit { index, score: score(index) }), 1)[0].index
    }

    pub fn near(&self, side: Side) -> Figure<'_> {
        let ((own, hits), full) = (self.neighbours.of(side), &self.neighbours.lists[side as usize].1);
        let title = format!("near {} {}", noun(side), self.label(side, own));
        if hits.is_empty() {
            return Figure::Text(title, vec![format!("It has no neighbour at rank {}.", self.space.rank)]);
        }
        let rows =
            Axis::new(&format!("{}s", noun(side)), hits.len(), move |row| self.label(side, hits[row].index));
        let mut names = vec![format!("rank {}", self.space.rank), "full".into()];
        names.extend((side == Side::Documents).then(|| "text".into()));
        let cell = move |row: usize, column| match column {
            0 => rounded(hits[row].score, 3),
            1 => rounded(full[row], 3),
            _ => Cell::text(self.opening(hits[row].index)),
        };
        let explain = move |row: usize, column| match column {
            0 => self.explain_cosine(self.space.rank, Item::Row(side, own), Item::Row(side, hits[row].index)),
            1 => self.explain_full_cosine(Item::Row(side, own), side, hits[row].index, full[row]),
            _ => Explanation::given(self.opening(hits[row].index)),
        };
        Grid::new(title, rows, Axis::owning("", names), cell)
            .flush_left()
            .touch(Touch::Pick)
            .explained(explain)
            .into()
    }

    pub fn pair_names(&self) -> String {
        format!(
            "{}, {}",
            self.label(Side::Terms, self.neighbours.term),
            self.label(Side::Terms, self.neighbours.versus)
        )
    }

    /// A column for each rank, then one for the whole matrix.
    pub fn pair(&self) -> Grid<'_> {
        let Neighbours { term, versus, full_cosine, cosines, .. } = &self.neighbours;
        let label =
            |column: usize| if column < cosines.len() { (column + 1).to_string() } else { "full".into() };
        let cell = |_, column: usize| match rounded(*cosines.get(column).unwrap_or(full_cosine), 3) {
            cell if column + 1 == self.space.rank => cell.toned(Tone::Good).marked('*'),
            cell => cell,
        };
        let (a, b) = (Item::Row(Side::Terms, *term), Item::Row(Side::Terms, *versus));
        let explain = move |_, column: usize| match column < cosines.len() {
            true => self.explain_cosine(column + 1, a, b),
            false => self.explain_full_cosine(a, Side::Terms, *versus, *full_cosine),
        };
        let title = format!("cos({})", self.pair_names());
        Grid::new(title, Axis::of("", &["cosine"]), Axis::new("rank", cosines.len() + 1, label), cell)
            .explained(explain)
    }

    pub fn pair_chart(&self) -> Chart {
        let Neighbours { full_cosine, cosines, .. } = &self.neighbours;
        let mut chart = Chart::new(format!("cos({}) by rank", self.pair_names()), "rank", "");
        let full = [1.0, cosines.len() as f64].map(|rank| (rank, *full_cosine));
        chart.add("at full rank", Tone::Dim, Mark::Dashed, full);
        chart.add("cosine", Tone::Series(0), Mark::Line, (1..).map(f64::from).zip(cosines.iter().copied()));
        chart.y_range = Some([cosines.iter().copied().fold(0.0, f64::min), 1.0]);
        chart.size = Some(CHART_SIZE);
        chart.cursor = Some(self.space.rank as f64);
        chart
    }
}
