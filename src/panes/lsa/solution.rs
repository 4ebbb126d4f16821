//! How the explorer and the command see an analysis.

use super::analysis::Analysis;
use super::dimensions::{SCREE, SPECTRUM, TOPICS};
use super::neighbours::{NEAR_DOCUMENTS, NEAR_TERMS, PAIR, PAIR_CHART};
use super::parameters::{ACROSS, COUNTING, DOCUMENT, RANK, SHOWN_QUERY, TERM, UP, VERSUS, WEIGHING};
use super::search::{FOLDED, MATCHING, RANKING};
use super::stages::{COUNTS, DOCUMENT_ROWS, REBUILT, SIGMA, STAGE, STAGES, TERM_ROWS, U, V, WEIGHTS};
use super::words::{DROPPED, TERMS};
use crate::error::{Error, Result, counted};
use crate::explain::{Place, significant};
use crate::formats::collection::Index;
use crate::formats::extension;
use crate::models::lsa::Side;
use crate::report::{Figure, Report};
use crate::view::{At, Edit, Outcome, Parameter, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;

const LISTED: &str = "listed";
const MAP: &str = "map";
/// The timeline of views that have no steps. Each other one is named for the grid that it fills.
const STILL: &str = "still";

/// A collection of up to this many documents is listed in the sidebar.
const MOST_IN_SIDEBAR: usize = 20;

const VIEWS: [View; 10] = [
    View::new("stages", &[&[STAGE], &[PAIR_CHART, RANKING]]),
    View::new("search", &[&[RANKING, MATCHING], &[FOLDED]]).spare(MAP).timeline(RANKING),
    View::new("map", &[&[MAP]]).timeline(STILL),
    View::new("neighbours", &[&[NEAR_TERMS, NEAR_DOCUMENTS], &[PAIR], &[PAIR_CHART]]).timeline(STILL),
    View::new("dimensions", &[&[SPECTRUM, SCREE], &[TOPICS]]).timeline(STILL),
    View::new("words", &[&[DROPPED, TERMS]]).timeline(STILL),
    View::new("weights", &[&[WEIGHTS], &[COUNTS, TERMS]]).timeline(WEIGHTS),
    View::new("factors", &[&[U, SIGMA], &[V]]).spare(MAP).timeline(STILL),
    View::new("rebuilt", &[&[REBUILT, U], &[SIGMA, V]]).timeline(REBUILT),
    View::new("vectors", &[&[TERM_ROWS, DOCUMENT_ROWS]]).spare(MAP).timeline(STILL),
];

impl Solution for Analysis {
    fn views(&self) -> Vec<View> {
        VIEWS.to_vec()
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        let filled = if at.timeline == id { at.step } else { usize::MAX };
        match id {
            LISTED => self.texts("doc".into()).into(),
            STAGE => {
                let mut stage = self.figure(STAGES[at.step.min(STAGES.len() - 1)].0, at);
                if let Figure::Grid(grid) = &mut stage {
                    grid.least_rows = self.space.matrix.count(Side::Terms);
                }
                stage
            }
            COUNTS => self.counts().into(),
            WEIGHTS => self.weights(filled).into(),
            U => self.u(at.timeline == REBUILT).into(),
            SIGMA => self.sigma().into(),
            V => self.v(at.timeline == REBUILT).into(),
            REBUILT => self.rebuilt(filled).into(),
            TERM_ROWS => self.rows(Side::Terms).into(),
            DOCUMENT_ROWS => self.rows(Side::Documents).into(),
            RANKING => self.ranking(filled),
            MATCHING => self.matching(),
            FOLDED => self.folded(),
            MAP => self.map().into(),
            NEAR_TERMS => self.near(Side::Terms),
            NEAR_DOCUMENTS => self.near(Side::Documents),
            PAIR => self.pair().into(),
            PAIR_CHART => self.pair_chart().into(),
            SPECTRUM => self.spectrum(self.space.factors.dimensions()).into(),
            SCREE => self.scree().into(),
            TOPICS => self.topics().into(),
            TERMS => self.terms().into(),
            DROPPED => self.dropped(),
            _ => self.texts(counted(self.space.matrix.count(Side::Documents), "document")).into(),
        }
    }

    fn steps(&self, timeline: &str) -> usize {
        let by_term = self.space.matrix.by(Side::Terms);
        match timeline {
            View::MAIN => STAGES.len() - 1,
            WEIGHTS => by_term.entries(),
            REBUILT => by_term.rows() * by_term.width(),
            RANKING => self.search.ranking.len(),
            _ => 0,
        }
    }

    fn step(&self, at: &At) -> Step {
        let cell = match at.timeline {
            View::MAIN => return self.stage_step(at),
            WEIGHTS => self.weighed_at(at.step),
            REBUILT => self.rebuilt_at(at.step),
            RANKING => self
                .search
                .ranking
                .len()
                .checked_sub(at.step)
                .filter(|_| at.step > 0)
                .map(|row| Place::new(RANKING, row, 0)),
            _ => None,
        };
        Step { caption: None, cell }
    }

    fn headline(&self, at: &At) -> String {
        let (rank, pair) = (self.space.rank, &self.neighbours);
        let short = |cosine: f64| significant((cosine * 100.0).round() / 100.0, 3);
        match (self.search.ranking.first(), pair.cosines.get(rank - 1)) {
            (Some(best), _) if at.timeline == RANKING => {
                format!("best at rank {rank}: document {}", self.label(Side::Documents, best.index))
            }
            (_, Some(&cosine)) => {
                format!(
                    "cos({}) = {} at rank {rank}, {} in full",
                    self.pair_names(),
                    short(cosine),
                    short(pair.full_cosine)
                )
            }
            _ => format!("rank {rank}"),
        }
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        self.full_report(settings)
    }

    fn sheets(&self) -> Vec<&'static str> {
        if self.space.matrix.count(Side::Documents) <= MOST_IN_SIDEBAR { vec![LISTED] } else { Vec::new() }
    }

    fn notes(&self) -> Vec<String> {
        [&self.notes[..], &self.search.notes].concat()
    }

    fn problem(&self) -> Option<Error> {
        self.neighbours.problem.clone()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        let chosen = [
            (&RANK, self.space.rank.to_string()),
            (&TERM, self.label(Side::Terms, self.neighbours.term)),
            (&VERSUS, self.label(Side::Terms, self.neighbours.versus)),
            (&DOCUMENT, self.label(Side::Documents, self.neighbours.document)),
            (&ACROSS, (self.map.dimensions[0] + 1).to_string()),
            (&UP, (self.map.dimensions[1] + 1).to_string()),
            (&SHOWN_QUERY, (self.search.shown + 1).to_string()),
        ];
        let is_fixed = self.saved && COUNTING.into_iter().chain(WEIGHING).any(|fixed| fixed == parameter);
        if is_fixed || parameter == &SHOWN_QUERY && self.search.queries.len() < 2 {
            return Shown::Hidden;
        }
        // The sidebar then shows a new rank at once, ahead of the result.
        if parameter == &RANK && self.rank_as_set {
            return Shown::AsSet;
        }
        chosen
            .into_iter()
            .find(|(own, _)| parameter == *own)
            .map_or(Shown::AsSet, |(_, value)| Shown::Resolved(value))
    }

    /// Choosing a neighbour moves to it, and choosing a singular value cuts after it.
    fn edit(&self, place: Place, _: Edit, _: &At, settings: &mut Settings) -> Result<Outcome> {
        let (parameter, side) = match place.grid {
            SPECTRUM => return settings.set(&RANK, &(place.row + 1).to_string()).map(|()| Outcome::Done),
            NEAR_TERMS => (&TERM, Side::Terms),
            _ => (&DOCUMENT, Side::Documents),
        };
        if let Some(hit) = self.neighbours.of(side).1.get(place.row) {
            settings.set(parameter, &self.label(side, hit.index))?;
        }
        Ok(Outcome::Done)
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        if self.saved { Vec::new() } else { vec![(Verb::Remove, "drop commonest"), (Verb::Add, "take back")] }
    }

    fn act(&self, verb: Verb, _: Place, _: Option<&str>, _: &At, settings: &mut Settings) -> Result<Outcome> {
        self.move_max_share(verb == Verb::Remove, settings)
    }

    fn model_extension(&self) -> Option<&'static str> {
        Some("json")
    }

    /// A name that ends in `.csv`, `.vec` or `.txt` gets the term vectors alone.
    fn save(&self, name: &str, _: &At, out: &mut dyn Write) -> Result<()> {
        match extension(name).as_str() {
            "csv" | "vec" | "txt" => self.write_vectors(Side::Terms, name, out),
            _ => Index::write(&self.corpus, &self.space, out),
        }
    }
}
