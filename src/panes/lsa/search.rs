//! Queries: their words, their place in the space, and the ranking beside plain word matching.

use super::analysis::Analysis;
use super::cosine::Item;
use super::parameters::{QUERIES, QUERY, SHOWN_QUERY};
use super::stages::rounded;
use crate::error::{Result, counted, listed, quoted};
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Term, Tone, Value};
use crate::limits::room_for;
use crate::models::lsa::{Hit, Query, Side};
use crate::report::Figure;
use crate::view::{Job, Settings};

pub const RANKING: &str = "ranking";
pub const MATCHING: &str = "matching";
pub const FOLDED: &str = "folded";

/// Queries with a note of their own. The others that need one are counted.
const NOTED: usize = 10;

#[derive(Default)]
pub struct Search {
    pub queries: Vec<(String, Query)>,
    /// The query that the views show.
    pub shown: usize,
    pub ranking: Vec<Hit>,
    matching: Vec<Hit>,
    /// Why the shown query finds nothing, or which of its words were left out.
    remark: Option<String>,
    pub notes: Vec<String>,
}

impl Search {
    pub fn new(analysis: &Analysis, settings: &Settings, job: &Job) -> Result<Self> {
        let file = settings.read(&QUERIES)?;
        let texts: Vec<&str> = match &file {
            Some(file) => file.content.trim_end().lines().collect(),
            None => settings.is_set(&QUERY).then(|| settings.text(&QUERY)).into_iter().collect(),
        };
        room_for(texts.len(), analysis.space.rank + 16, "the queries")?;
        let shown = settings.count(&SHOWN_QUERY).min(texts.len()).saturating_sub(1);
        let (mut search, mut remarks) = (Self { shown, ..Self::default() }, 0);
        for (index, text) in texts.into_iter().enumerate() {
            job.cancel.check()?;
            let name = if file.is_some() { format!("Query {}", index + 1) } else { "The query".into() };
            let (query, remark) = analysis.fold_in(text, &name);
            remarks += usize::from(remark.is_some());
            search.notes.extend(remark.clone().filter(|_| remarks <= NOTED));
            search.remark = if index == shown { remark } else { search.remark };
            search.queries.push((text.trim().into(), query));
        }
        if remarks > NOTED {
            search.notes.push(format!("The like goes for {} more of the queries.", remarks - NOTED));
        }
        if let Some(file) = file.filter(|_| search.queries.is_empty()) {
            search.notes.push(format!("There is no query in {}.", file.name));
        }
        if let Some((_, query)) = search.queries.get(shown).filter(|_| job.explore) {
            search.ranking = analysis.space.nearest(Side::Documents, &[query.point()], analysis.top).concat();
            search.matching = analysis.space.word_matches(query, analysis.top);
        }
        Ok(search)
    }

    pub fn query(&self) -> Option<&Query> {
        self.queries.get(self.shown).map(|(_, query)| query)
    }
}

impl Analysis {
    /// The query, and what its author should know about it.
    fn fold_in(&self, text: &str, name: &str) -> (Query, Option<String>) {
        let (mut terms, mut unknown, mut dropped) = (Vec::new(), Vec::new(), Vec::new());
        self.corpus.tokens.each(text, |token| {
            match self.corpus.word(token).map(|word| self.space.matrix.terms[word]) {
                Some(Ok(term)) => terms.push(term),
                Some(Err(_)) => dropped.push(quoted(token)),
                None => unknown.push(quoted(token)),
            }
        });
        let query = self.space.query(terms);
        let lists =
            [(unknown, "is in no document", "are in no document"), (dropped, "was cut off", "were cut off")];
        let said = lists.into_iter().filter(|(words, ..)| !words.is_empty());
        let said: Vec<_> = said
            .map(|(words, one, many)| {
                format!("{} {}", listed(&words), if words.len() == 1 { one } else { many })
            })
            .collect();
        let left_out = if said.is_empty() { String::new() } else { format!(": {}", said.join("; ")) };
        let remark = if query.weights.is_empty() {
            Some(format!("{name} has no known word{left_out}."))
        } else if query.length == 0.0 {
            Some(format!(
                "{name} has only words that are spread evenly over all documents, and so weigh nothing."
            ))
        } else if query.point().length == 0.0 {
            Some(format!(
                "{name} lies outside the first {}. Raise the rank.",
                counted(self.space.rank, "dimension")
            ))
        } else {
            (!said.is_empty()).then(|| format!("{name} is searched in part{left_out}."))
        };
        (query, remark)
    }

    /// `filled` is the number of results whose cosine is shown, counting up from the last.
    pub fn ranking(&self, filled: usize) -> Figure<'_> {
        self.results(format!("search at rank {}", self.space.rank), &self.search.ranking, false, filled)
    }

    pub fn matching(&self) -> Figure<'_> {
        self.results("plain word matching".into(), &self.search.matching, true, usize::MAX)
    }

    /// Both scores of each document, with the one that ranks them first.
    fn results<'a>(&'a self, title: String, hits: &'a [Hit], plain: bool, filled: usize) -> Figure<'a> {
        let Some(query) = self.search.query().filter(|_| !hits.is_empty()) else {
            return self.no_results(title);
        };
        let names: &[&str] = if plain { &["words", "LSA", "text"] } else { &["LSA", "words", "text"] };
        let rows = Axis::new(if plain { "match" } else { "found" }, hits.len(), |row| {
            self.label(Side::Documents, hits[row].index)
        });
        let cell = move |row: usize, column: usize| {
            let document = hits[row].index;
            let words = self.space.word_match(query, document);
            match names[column] {
                "text" => Cell::text(self.opening(document)),
                "words" => rounded(words, 3),
                _ if hits.len() - row > filled => Value::Pending.into(),
                _ => match query.point().cosine(self.space.point(Side::Documents, document)) {
                    cosine if words == 0.0 && cosine > 0.5 => {
                        rounded(cosine, 3).toned(Tone::Good).marked('*')
                    }
                    cosine => rounded(cosine, 3),
                },
            }
        };
        let explain = move |row: usize, column: usize| {
            let (item, document) = (Item::Query(query), hits[row].index);
            match names[column] {
                "text" => Explanation::given(self.opening(document)),
                "words" => self.explain_full_cosine(
                    item,
                    Side::Documents,
                    document,
                    self.space.word_match(query, document),
                ),
                _ => match self.explain_cosine(self.space.rank, item, Item::Row(Side::Documents, document)) {
                    working if cell(row, column).mark.is_some() => {
                        working.remark("* It shares no word with the query.")
                    }
                    working => working,
                },
            }
        };
        Grid::new(title, rows, Axis::of("", names), cell).flush_left().explained(explain).into()
    }

    fn no_results(&self, title: String) -> Figure<'_> {
        let why = self.search.remark.as_deref().unwrap_or("Type a query to rank the documents.");
        Figure::Text(title, vec![why.into()])
    }

    pub fn folded(&self) -> Figure<'_> {
        let title = "Uᵀ·q: the query's vector".to_owned();
        let Some(query) = self.search.query().filter(|query| !query.weights.is_empty()) else {
            return self.no_results(title);
        };
        let cell = |_, dimension: usize| rounded(query.point().coordinates[dimension], 3);
        let explain = |_, dimension: usize| {
            let part = |&(term, weight): &(usize, f64)| {
                let factors = [Factor::number(weight), self.unit_factor(Side::Terms, term, dimension)];
                Term::new(self.label(Side::Terms, term), factors)
            };
            let formula = format!("query({0}) = Σ q(t)·U(t,{0})", dimension + 1);
            Explanation::long_sum(
                formula,
                query.weights.iter().map(part),
                query.point().coordinates[dimension],
            )
            .remark("q weighs the query's words as X weighs a document's.")
        };
        Grid::new(title, Axis::of("", &["query"]), self.dimension_axis(), cell).explained(explain).into()
    }
}
