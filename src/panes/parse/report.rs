//! The sentences as a list on the screen, and the result as the command prints it.

use super::measure::ways;
use super::parameters::TREES_ONLY;
use super::rules;
use super::sentences::Analysis;
use super::solution::Parsed;
use crate::error::counted;
use crate::explain::{Axis, Cell, Explanation, Factor, Grid, Tone, Touch, Value};
use crate::models::parse::{Parse, Score};
use crate::report::{Json, Report};
use crate::view::Settings;
use std::rc::Rc;

/// A line of the list shows this many words at most.
const SHOWN_WORDS: usize = 40;

pub fn sentence_list(parsed: &Parsed) -> Grid<'_> {
    let names: &[&str] = match parsed.batch.score {
        Some(_) => &["words", "F1", "sentence"],
        None => &["words", "parses", "sentence"],
    };
    let cell = move |index: usize, column: usize| {
        let Analysis { sentence, sums, score, failure, .. } = parsed.analysis(index);
        let cell: Cell = match names[column] {
            "words" => Cell::count(sentence.words.len()),
            "F1" => score.map_or(Value::Blank, |score| Value::Number(score.f1())).into(),
            "parses" => sums.as_ref().map_or(Value::Blank, |(count, _)| ways(count)).into(),
            _ => Cell::text(sentence.words[..sentence.words.len().min(SHOWN_WORDS)].join(" ")),
        };
        match (index == parsed.picked, failure) {
            (true, _) if column == 0 => cell.toned(Tone::Good).marked('●'),
            (_, Some(_)) if column == 0 => cell.toned(Tone::Bad).marked('!'),
            _ => cell,
        }
    };
    let explain = move |index: usize, column: usize| match (names[column], parsed.analysis(index)) {
        ("F1", Analysis { score: Some(Score { gold, found, matched }), .. }) if gold + found > 0 => {
            let formula = format!("F1 = 2 × matched brackets ÷ ({found} found + {gold} gold)");
            let [two, matched, all] = [2, *matched, found + gold].map(|count| Factor::number(count as f64));
            Explanation::product(formula, [two, matched]).over(all)
        }
        (_, analysis) => Explanation::given(
            analysis.note().unwrap_or("Enter shows this sentence's chart and trees.".into()),
        ),
    };
    let title = counted(parsed.len(), "sentence");
    let grid = Grid::new(title, Axis::numbered("line", parsed.len()), Axis::of("", names), cell);
    grid.explained(explain).touch(Touch::Pick).flush_left().decimals(3)
}

fn record(analysis: &Analysis, with_sums: bool) -> Json<'_> {
    let tree = |Parse { tree, log_probability, .. }: &Parse| {
        Json::object([("tree", tree.to_string().into()), ("log_probability", (*log_probability).into())])
    };
    let mut fields = Vec::new();
    if with_sums {
        let sums = analysis.sums.as_ref();
        fields.push(("parses", serde_json::Value::from(sums.map(|(count, _)| count.to_string())).into()));
        fields.push(("log_probability", sums.map(|(_, total)| *total).into()));
    }
    fields.push(("trees", Json::list(analysis.parses.len(), move |rank| tree(&analysis.parses[rank]))));
    fields.extend(analysis.sentence.place.as_ref().map(|(_, line)| ("line", (*line).into())));
    fields.extend(analysis.note().map(|note| ("note", note.into())));
    fields
        .extend((!analysis.pieces.nodes.is_empty()).then(|| ("pieces", analysis.pieces.to_string().into())));
    Json::Object(fields)
}

/// A row for each tree, and one for each sentence that has none.
fn table<'a>(parsed: &'a Parsed, names: Vec<&'static str>) -> Grid<'a> {
    let ranks = |index| (0..parsed.analysis(index).parses.len().max(1)).map(move |rank| (index, rank));
    let rows: Rc<Vec<_>> = Rc::new((0..parsed.len()).flat_map(ranks).collect());
    let (labels, columns) = (rows.clone(), Axis::owning("", names.iter().map(|&name| name.into()).collect()));
    let axis = match names.contains(&"rank") {
        true => Axis::new("sentence", rows.len(), move |row| (labels[row].0 + 1).to_string()),
        false => Axis::numbered("rank", rows.len()),
    };
    let cell = move |row: usize, column: usize| {
        let (analysis, rank) = (parsed.analysis(rows[row].0), rows[row].1);
        let (parse, sums) = (analysis.parses.get(rank), analysis.sums.as_ref());
        let value = match names[column] {
            "parses" => sums.map(|(count, _)| Value::Text(count.to_string())),
            "log_total" => sums.filter(|_| parse.is_some()).map(|(_, total)| Value::Number(*total)),
            "rank" => parse.map(|_| Value::Count(rank as u64 + 1)),
            "log_probability" => parse.map(|parse| Value::Number(parse.log_probability)),
            "probability" => parse.map(|parse| Value::log(parse.log_probability)),
            "share" => parse
                .zip(sums)
                .map(|(parse, (_, total))| Value::log((parse.log_probability - total).min(0.0))),
            _ => parse.map(|parse| Value::Text(parse.tree.to_string())),
        };
        value.unwrap_or_default().into()
    };
    Grid::new("best trees", axis, columns, cell).flush_left()
}

pub fn report<'a>(parsed: &'a Parsed, settings: &Settings) -> Report<'a> {
    let (grammar, with_sums) = (&parsed.loaded.parser.grammar, !settings.is_on(&TREES_ONLY));
    let mut report = Report::new(&format!("Parse: {}", settings.title()));
    let learnt = parsed.loaded.trees.map(|trees| format!(", learnt from {}", counted(trees, "tree")));
    report.fact("grammar", counted(grammar.rules.len(), "rule") + &learnt.unwrap_or_default());
    report.field("rules", grammar.rules.len());
    if let Some(score) = parsed.batch.score {
        for (name, key, share) in [
            ("precision", "precision", score.precision()),
            ("recall", "recall", score.recall()),
            ("F1", "f1", score.f1()),
        ] {
            report.fact(name, format!("{:.2}%", 100.0 * share));
            report.field(key, share);
        }
    }
    let records = || Json::list(parsed.len(), move |index| record(parsed.analysis(index), with_sums));
    report.field("sentences", records());
    if parsed.len() == 0 {
        report.table = Some(rules::sheet(grammar));
        return report;
    }
    let wanted = |names: &[&'static str]| {
        names
            .iter()
            .copied()
            .filter(|name| with_sums || !["parses", "log_total", "share"].contains(name))
            .collect()
    };
    let every_tree = || table(parsed, wanted(&["parses", "log_total", "rank", "log_probability", "tree"]));
    (report.records, report.table) = (Some(records()), Some(every_tree()));
    if parsed.len() > 1 {
        report.fact("sentences", parsed.len());
        report.figure(every_tree());
        return report;
    }
    let only = parsed.analysis(0);
    report.fact("sentence", only.sentence.words.join(" "));
    if let Some((count, total)) = only.sums.as_ref().filter(|_| with_sums) {
        report.fact("parses", count);
        report.fact("total probability", Value::log(*total).brief(Default::default(), 7));
    }
    if !only.parses.is_empty() {
        report.figure(table(parsed, wanted(&["probability", "share", "tree"])));
    } else if !only.is_skipped {
        report.fact("largest pieces", &only.pieces);
    }
    report
}
