//! Solves the tab, and routes each request to the view that answers it.

use super::calls::{self, COUNTS, GROWTH, MEMO_OFF, MEMO_ON, Trees};
use super::choice::{self, Choice};
use super::corpus::{LINES, Loaded, Preview, RATES_CHART};
use super::draws::{Draws, MORE, MOVES, SO_FAR};
use super::extract::Extractor;
use super::memo::{CURVE, MEMO, POISSON};
use super::parameters::*;
use super::records::Marks;
use super::simulation::{ESTIMATES, SETTLING, Simulation};
use super::tune::{EXPECTED, HEAT_MAP, HeatMap, SLICE};
use crate::error::{Error, Result, counted};
use crate::explain::{Place, significant};
use crate::models::span::{Curve, Expected, Lengths, Observed, Sampler, Table};
use crate::report::{Figure, Format, Report};
use crate::view::{At, Edit, Job, Outcome, Parameter, Settings, Shown, Solution, Step, Verb, View};
use std::io::Write;
use std::sync::Arc;

const PROCESS: &str = "process";
const SIMULATION: &str = "simulation";
const CALL_TREE: &str = "tree";
const CALLS: &str = "calls";
const TUNE: &str = "tune";
const EXTRACTION: &str = "extraction";

pub struct Solved {
    pub choice: Choice,
    pub table: Table,
    /// Ended(n) and E(n) by the published formula.
    pub published: Option<(Curve, Curve)>,
    pub simulated: Option<Observed>,
    /// For the corpus or the named sentence length, or else for a sentence as long as the table.
    pub expected: Expected,
    /// Whether coverage means the limit.
    pub is_long_run: bool,
    extractor: Option<Extractor>,
    notes: Vec<String>,
    problem: Option<Error>,
    draws: Draws,
    simulation: Simulation,
    trees: Trees,
    /// These two are left out where nobody looks at the views.
    heat_map: Option<Arc<HeatMap>>,
    preview: Option<Preview>,
}

impl Solved {
    pub fn new(settings: &Settings, job: &Job) -> Result<Self> {
        let doing = |doing| move |share| job.progress(doing, share);
        let conflict = choice::conflict(settings);
        let loaded = Loaded::new(settings, job)?;
        let lengths = choice::one_sentence(settings).or_else(|| Some(loaded.as_ref()?.lengths.clone()));
        let choice =
            Choice::new(settings, choice::basis(lengths.as_ref()), &doing("solving for the target"))?;
        let (length, runs) = (settings.count(&LENGTH), settings.count(&SIMULATE));
        let (sampler, marks) = (Sampler::new(choice.process, settings.seed()), Marks::new(settings)?);
        let simulated = (runs > 0).then(|| Observed::simulate(&sampler, runs, length, &doing("simulating")));
        let (simulated, filling) = (simulated.transpose()?, doing("filling the table"));
        let table = Table::new(choice.process, length, &filling)?;
        let heat_map = job.explore.then(|| {
            job.remember("heat map", format!("{lengths:?}"), || HeatMap::new(lengths.as_ref(), &filling))
        });
        let extractor = loaded.as_ref().map(|loaded| Extractor {
            corpus: loaded.corpus.clone(),
            sampler: sampler.clone(),
            marks: marks.clone(),
        });
        let preview = loaded.as_ref().zip(extractor.as_ref()).filter(|_| job.explore);
        let mut notes = loaded.as_ref().map_or(Vec::new(), |loaded| loaded.notes.clone());
        notes.extend(choice.notes.iter().cloned());
        if !job.explore && choice.solved.is_some() && lengths.is_none() && settings.is_set(&LENGTH) {
            notes.push(
                "The target is for the long run. To meet it in one sentence, give --sentence-length.".into(),
            );
        }
        Ok(Self {
            published: settings.is_on(&PUBLISHED).then(|| table.published(&filling)).transpose()?,
            is_long_run: lengths.is_none(),
            expected: table.expected(lengths.unwrap_or_else(|| Lengths::one(length)), &filling)?,
            problem: conflict.or_else(|| loaded.as_ref()?.problem.clone()),
            draws: Draws::new(settings, &sampler, &marks)?,
            simulation: Simulation::new(&sampler, length, runs),
            trees: Trees::new(settings.count(&TREE)),
            heat_map: heat_map.transpose()?,
            preview: preview
                .map_or(Ok(None), |(loaded, extractor)| Preview::new(loaded, extractor, &filling))?,
            choice,
            table,
            simulated,
            extractor,
            notes,
        })
    }

    /// The figure that a target is set for.
    pub fn coverage(&self) -> f64 {
        if self.is_long_run { self.table.process.limit() } else { self.expected.coverage() }
    }

    /// What [`Self::expected`] is for.
    pub fn sentences_name(&self) -> String {
        match self.expected.lengths.sentences() {
            1 => format!("in {}", counted(self.expected.lengths.longest(), "token")),
            count => format!("in {count} sentences"),
        }
    }

    /// What [`Self::coverage`] is over.
    pub fn basis_name(&self) -> String {
        if self.is_long_run { "in the long run".into() } else { self.sentences_name() }
    }

    /// Keeps the present value of one of s and λ, and leaves the other to be solved.
    fn solve_for(&self, solved: &Parameter, settings: &mut Settings) -> Result<Outcome> {
        let kept = if solved == &SKIP { &LAMBDA } else { &SKIP };
        settings.set(kept, &self.choice.value(kept).to_string())?;
        settings.put(solved, None);
        Ok(Outcome::Done)
    }
}

impl Solution for Solved {
    fn views(&self) -> Vec<View> {
        let own = |name, bands| View::new(name, bands).timeline(name);
        let mut views = vec![
            View::new("memo", &[&[MEMO], &[CURVE]]),
            own(PROCESS, &[&[SO_FAR], &[MOVES], &[MORE]]),
            own(SIMULATION, &[&[SETTLING], &[ESTIMATES]]),
            own(CALL_TREE, &[&[MEMO_OFF, MEMO_ON]]),
            own(CALLS, &[&[COUNTS, GROWTH]]),
            own(TUNE, &[&[HEAT_MAP], &[SLICE]]),
        ];
        if self.extractor.is_some() {
            views.insert(0, own(EXTRACTION, &[&[LINES], &[RATES_CHART]]));
        }
        views
    }

    fn sheets(&self) -> Vec<&'static str> {
        vec![EXPECTED, POISSON]
    }

    fn figure(&self, id: &str, at: &At) -> Figure<'_> {
        // Other views show the table whole, wherever their own steps stand.
        let filled = if at.timeline == View::MAIN { at.step } else { self.memo_steps() };
        match (id, &self.heat_map, &self.preview) {
            (CURVE, ..) => self.memo_chart(at).into(),
            (POISSON, ..) => self.poisson().into(),
            (EXPECTED, ..) => self.expected_sheet().into(),
            (SO_FAR, ..) => self.draws.so_far(at.step),
            (MOVES, ..) => self.draws.grid(&self.table, at.step).into(),
            (MORE, ..) => self.draws.further().into(),
            (SETTLING, ..) => self.simulation.chart(self, at).into(),
            (ESTIMATES, ..) => self.simulation.grid(self, at).into(),
            (MEMO_OFF | MEMO_ON, ..) => self.trees.grid(id == MEMO_ON, at.step).into(),
            (COUNTS, ..) => calls::counts(self.table.length).into(),
            (GROWTH, ..) => calls::growth(self.table.length, at).into(),
            (HEAT_MAP, Some(heat_map), _) => self.heat_map(heat_map).into(),
            (SLICE, Some(heat_map), _) => self.slice(heat_map).into(),
            (LINES, _, Some(preview)) => preview.grid().into(),
            (RATES_CHART, _, Some(preview)) => preview.chart(self).into(),
            _ => self.memo(filled).into(),
        }
    }

    fn steps(&self, timeline: &str) -> usize {
        match timeline {
            View::MAIN => self.memo_steps(),
            PROCESS => self.draws.steps(),
            SIMULATION => self.simulation.steps(),
            CALL_TREE => self.trees.steps(),
            _ => 0,
        }
    }

    fn step(&self, at: &At) -> Step {
        match at.timeline {
            View::MAIN => self.memo_step(at.step),
            PROCESS => Draws::step(at.step),
            SIMULATION => self.simulation.step(at.step),
            CALL_TREE => self.trees.step(at.step),
            TUNE => self.tune_step(),
            _ => Step::default(),
        }
    }

    fn headline(&self, at: &At) -> String {
        let coverage = significant(self.coverage(), 4);
        match (at.timeline, &self.preview, self.choice.solved) {
            (PROCESS, ..) => self.draws.headline(at.step),
            (SIMULATION, ..) => self.simulation.headline(self, at),
            (CALL_TREE, ..) => self.trees.headline(),
            (CALLS, ..) => "A memo turns 2^(n−1) calls into 1 + n(n−1)/2".into(),
            (EXTRACTION, Some(preview), _) => preview.headline(),
            (_, _, Some((_, solved))) => {
                let (name, value) =
                    (if solved == &SKIP { "s" } else { "λ" }, significant(self.choice.value(solved), 5));
                format!("Solved {name} = {value} for {coverage} {}", self.basis_name())
            }
            _ => {
                let (skip, lambda) = (self.table.process.skip(), significant(self.table.process.lambda(), 5));
                format!("s = {skip}, λ = {lambda} cover {coverage} {}", self.basis_name())
            }
        }
    }

    fn report(&self, settings: &Settings) -> Result<Report<'_>> {
        if settings.is_set(&RATES) {
            return Err(Error::usage(
                "--rates tells what an extraction took",
                "Name the corpus after --extract.",
            ));
        }
        Ok(self.write_up(settings))
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn problem(&self) -> Option<Error> {
        self.problem.clone()
    }

    fn shown(&self, parameter: &Parameter) -> Shown {
        let corpus = self.extractor.as_ref().map(|extractor| &extractor.corpus);
        let idle: &[&Parameter] = match corpus.map(|corpus| &corpus.pairing) {
            None if self.problem.is_none() => &[&PAIR, &ALIGNMENTS, &PAIR_TOKENS, &OPEN, &BETWEEN, &CLOSE],
            Some(None) if self.problem.is_none() => &[&PAIR_TOKENS, &BETWEEN],
            _ => &[],
        };
        match self.choice.solved {
            Some((_, solved)) if parameter == solved => {
                Shown::Resolved(significant(self.choice.value(solved), 6))
            }
            _ if parameter == &SENTENCE_LENGTH && self.is_long_run => Shown::Resolved("long run".into()),
            _ if idle.contains(&parameter) => Shown::Hidden,
            _ => Shown::AsSet,
        }
    }

    fn edit(&self, place: Place, _edit: Edit, _at: &At, settings: &mut Settings) -> Result<Outcome> {
        if place.grid == HEAT_MAP {
            HeatMap::pick(place, settings)?;
        }
        Ok(Outcome::Done)
    }

    fn verbs(&self) -> Vec<(Verb, &'static str)> {
        let mut verbs = vec![(Verb::Fit, "target"), (Verb::Reseed, "redraw")];
        verbs.extend(
            self.choice.solved.map(|(_, solved)| {
                (Verb::Switch, if solved == &SKIP { "solve for λ" } else { "solve for s" })
            }),
        );
        verbs
    }

    fn act(
        &self,
        verb: Verb,
        _place: Place,
        typed: Option<&str>,
        _at: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        let solved = self.choice.solved.map_or(&LAMBDA, |(_, solved)| solved);
        match (verb, typed.map(str::trim)) {
            (Verb::Reseed, _) => {
                settings.reseed();
                Ok(Outcome::Done)
            }
            (Verb::Switch, _) => self.solve_for(if solved == &SKIP { &LAMBDA } else { &SKIP }, settings),
            (_, None) => {
                let prompt = format!("Coverage wanted {} (empty for none)", self.basis_name());
                Ok(Outcome::Ask { prompt, initial: String::new() })
            }
            (_, Some("" | "none")) => {
                settings.put(&TARGET, None);
                settings.set(solved, &self.choice.value(solved).to_string()).map(|()| Outcome::Done)
            }
            (_, Some(target)) => {
                settings.set(&TARGET, target)?;
                self.solve_for(solved, settings)
            }
        }
    }

    fn model_extension(&self) -> Option<&'static str> {
        self.extractor.as_ref().map(|_| Format::JsonLines.extension())
    }

    /// Saves the whole corpus's extraction, as `--extract` prints it.
    fn save(&self, name: &str, _at: &At, out: &mut dyn Write) -> Result<()> {
        let format = Format::of_file(name).unwrap_or(Format::JsonLines);
        self.extractor
            .iter()
            .try_for_each(|extractor| extractor.write(format, None, Vec::new(), out).map(drop))
    }
}
