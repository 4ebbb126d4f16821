//! What the command prints and writes.

use super::analysis::{Analysis, noun};
use super::parameters::{DOCUMENT, DOCUMENT_VECTORS, QUERIES, TERM, TERM_VECTORS, VERSUS};
use crate::error::Result;
use crate::explain::{Axis, Cell, Grid, significant};
use crate::formats::collection::{Name, Syntax, write_vectors};
use crate::formats::write_file;
use crate::limits::room_for;
use crate::models::lsa::{Hit, Side};
use crate::report::{Json, Report};
use crate::view::Settings;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;

type Results = Rc<Vec<Vec<Hit>>>;

impl Analysis {
    pub fn full_report(&self, settings: &Settings) -> Result<Report<'_>> {
        for (parameter, side) in [(&TERM_VECTORS, Side::Terms), (&DOCUMENT_VECTORS, Side::Documents)] {
            if let Some(file) = settings.source(parameter) {
                write_file(Path::new(&file.name), |out| self.write_vectors(side, &file.name, out))?;
            }
        }
        let mut report = self.summary();
        let results = self.results_of_all()?;
        let queries = &self.search.queries;
        if !queries.is_empty() || settings.is_set(&QUERIES) {
            report.records = Some(self.query_records(results.clone()));
            report.table = Some(self.result_table(results.clone()));
        }
        report.field("queries", self.query_records(results.clone()));
        for index in 0..queries.len() {
            report.figure(self.result_grid(results.clone(), index));
        }
        let paired = settings.is_set(&TERM) || settings.is_set(&VERSUS);
        if paired {
            let pair = &self.neighbours;
            let [near, full] = [pair.cosines[self.space.rank - 1], pair.full_cosine];
            report.fact(
                "cosine",
                format!(
                    "{}: {}, and {} at full rank",
                    self.pair_names(),
                    significant(near, 6),
                    significant(full, 6)
                ),
            );
            let terms = [pair.term, pair.versus].map(|term| self.label(Side::Terms, term));
            report
                .field("pair", serde_json::json!({"terms": terms, "cosine": near, "full_rank_cosine": full}));
        }
        let asked = [
            (paired, Side::Terms, "near_terms"),
            (settings.is_set(&DOCUMENT), Side::Documents, "near_documents"),
        ];
        for (_, side, key) in asked.into_iter().filter(|(asked, ..)| *asked) {
            let hits = self.neighbours.of(side).1;
            report.field(key, Json::list(hits.len(), move |index| self.hit_record(side, hits[index])));
            report.figure(self.near(side));
        }
        if report.document.grids().next().is_none() {
            report.figure(self.spectrum(self.space.rank));
        }
        Ok(report)
    }

    fn summary(&self) -> Report<'_> {
        let (space, mut report) = (&self.space, Report::new("Latent semantic analysis"));
        let counts =
            [("documents", space.matrix.count(Side::Documents)), ("terms", space.matrix.count(Side::Terms))];
        for (key, count) in counts.into_iter().chain([("dropped", self.dropped.len()), ("rank", space.rank)])
        {
            report.fact(if key == "dropped" { "words dropped" } else { key }, count);
            report.field(key, count);
        }
        report.fact("weighting", space.matrix.weighting.name());
        report.field("weighting", space.matrix.weighting.name());
        report.fact("share kept", significant(space.kept(space.rank), 4));
        report.field("share_kept", space.kept(space.rank));
        report.field("singular_values", space.singular_values());
        report
    }

    pub fn write_vectors(&self, side: Side, name: &str, out: &mut dyn Write) -> Result<()> {
        let (vectors, rank) = (self.space.factors.vectors(side), self.space.rank);
        let row = |index| (self.label(side, index), &vectors.row(index)[..rank]);
        write_vectors(Syntax::of_file(name, noun(side)), [vectors.rows, rank], &row, out)
    }

    fn results_of_all(&self) -> Result<Results> {
        let points: Vec<_> = self.search.queries.iter().map(|(_, query)| query.point()).collect();
        room_for(points.len(), 4 * self.top.min(self.space.matrix.count(Side::Documents)), "the results")?;
        Ok(Rc::new(if points.is_empty() {
            Vec::new()
        } else {
            self.space.nearest(Side::Documents, &points, self.top)
        }))
    }

    fn hit_record(&self, side: Side, Hit { index, score }: Hit) -> Json<'_> {
        let name = match (side, self.corpus.collection.names.get(index)) {
            (Side::Documents, Some(Name::Line(line))) => (*line).into(),
            _ => self.label(side, index).into(),
        };
        Json::object([(noun(side), name), ("score", score.into())])
    }

    fn query_records(&self, results: Results) -> Json<'_> {
        Json::list(results.len(), move |index| {
            let results = results.clone();
            let hits = Json::list(results[index].len(), move |place| {
                self.hit_record(Side::Documents, results[index][place])
            });
            Json::object([("query", self.search.queries[index].0.as_str().into()), ("results", hits)])
        })
    }

    fn result_grid(&self, results: Results, index: usize) -> Grid<'_> {
        let (text, query) = &self.search.queries[index];
        let rows = Axis::numbered("place", results[index].len());
        let columns = Axis::of("", &["document", "score", "word match", "text"]);
        let cell = move |place: usize, column| {
            let Hit { index: document, score } = results[index][place];
            match column {
                0 => Cell::text(self.label(Side::Documents, document)),
                1 => super::stages::rounded(score, 6),
                2 => super::stages::rounded(self.space.word_match(query, document), 6),
                _ => Cell::text(self.opening(document)),
            }
        };
        Grid::new(format!("Query {}: {text}", index + 1), rows, columns, cell).flush_left()
    }

    /// A row for each result of each query.
    fn result_table(&self, results: Results) -> Grid<'_> {
        let ends = results.iter().scan(0, |end, hits| Some(std::mem::replace(end, *end + hits.len())));
        let starts: Rc<[usize]> = ends.collect();
        let locate = move |row: usize| {
            let query = starts.partition_point(|&start| start <= row) - 1;
            (query, row - starts[query])
        };
        let query_of = locate.clone();
        let rows = Axis::new("query", results.iter().map(Vec::len).sum(), move |row| {
            (query_of(row).0 + 1).to_string()
        });
        Grid::new("results", rows, Axis::of("", &["place", "document", "score"]), move |row, column| {
            let (query, place) = locate(row);
            match column {
                0 => Cell::count(place + 1),
                1 => Cell::text(self.label(Side::Documents, results[query][place].index)),
                _ => Cell::number(results[query][place].score),
            }
        })
    }
}
