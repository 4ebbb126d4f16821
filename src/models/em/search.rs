//! The default search: varied starts race, the slower dropping out, and then the leader's states are moved about.

use super::driver::Climb;
use super::kinds::Kind;
use super::moves::soften;
use super::plan::Cost;
use super::sample::Random;
use super::starts::Starter;
use super::{Em, Model, Options, Plan};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::Limit;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

const RESTARTS: Limit = Limit { name: "restarts", most: 100_000 };
/// Nanoseconds of estimated work, over all cores.
const BUDGET: f64 = 1e9;
const PILOT: f64 = 3e8;
/// After so many updates, this share of the starts goes on.
const HEATS: [(usize, f64); 4] = [(8, 0.5), (24, 0.25), (64, 0.1), (160, 0.04)];
/// About how many updates a start costs, over all the heats.
const UPDATES_EACH: f64 = 40.0;
const FINALISTS: usize = 3;

/// One start of a search, and how far it got.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub kind: &'static str,
    pub start: Model,
    /// Its log-likelihoods until it converged or dropped out, on the subsample if there was one.
    pub history: Vec<f64>,
    pub collapsed: bool,
}

/// Every start that was tried, and the one that won.
#[derive(Clone, Debug)]
pub struct Search {
    pub candidates: Vec<Candidate>,
    pub winner: usize,
    /// How many observations the candidates raced on, if not all.
    pub subsample: Option<usize>,
    /// Where [`Em::run`] starts to give the best fit, with its states in a stable order.
    pub start: Model,
}

/// A candidate that is still in the running.
struct Runner {
    index: usize,
    climb: Climb,
    collapsed: bool,
}

/// Sound ones first, then the more likely. Runs that differ only by rounding keep their order.
fn rank(runners: &mut [Runner], observed: usize) {
    let level = |runner: &Runner| runner.climb.objective;
    runners.sort_by(|a, b| a.collapsed.cmp(&b.collapsed).then(level(b).total_cmp(&level(a))));
    let alike = |a: &Runner, b: &Runner| {
        a.collapsed == b.collapsed && (level(a) - level(b)).abs() < 1e-7 * observed as f64
    };
    runners
        .chunk_by_mut(alike)
        .for_each(|tied| tied.sort_by_key(|runner| (!runner.climb.converged, runner.index)));
}

struct Race<'a> {
    em: &'a Em<'a>,
    candidates: Vec<Candidate>,
    /// The best distinct optima so far, best first.
    leaders: Vec<Runner>,
    updates: usize,
    /// The most updates that one candidate makes.
    longest: usize,
    heats: &'a [(usize, f64)],
    fault: Option<Error>,
}

impl Race<'_> {
    /// Races some new starts, and says whether one of them took the lead.
    fn run(&mut self, starts: Vec<(&'static str, Model)>) -> Result<bool> {
        let (em, first, count) = (self.em, self.candidates.len(), starts.len());
        let mut field: Vec<(usize, Option<Climb>)> =
            (first..first + count).map(|index| (index, None)).collect();
        self.candidates.extend(starts.into_iter().map(|(kind, start)| Candidate {
            kind,
            start,
            history: Vec::new(),
            collapsed: false,
        }));
        let before = self.leaders.first().map(|leader| (leader.collapsed, leader.climb.objective));
        let tolerance = if em.options.tolerance > 0.0 { em.options.tolerance } else { Options::TOLERANCE };
        for &(updates, share) in self.heats.iter().chain(&[(usize::MAX, 0.0)]) {
            let advance = |(index, climb): (usize, Option<Climb>)| {
                let mut climb = climb.map_or_else(|| em.begin(self.candidates[index].start.clone()), Ok)?;
                while !climb.converged && climb.history.len() <= updates.min(self.longest) {
                    em.update(&mut climb, tolerance)?;
                }
                Ok(Runner { index, collapsed: !em.collapsed(&climb.model, &climb.counts).is_empty(), climb })
            };
            let mut runners = Vec::new();
            for result in field.into_par_iter().with_max_len(1).map(advance).collect::<Vec<Result<Runner>>>()
            {
                match result {
                    Ok(runner) => {
                        let candidate = &mut self.candidates[runner.index];
                        self.updates += runner.climb.history.len() - candidate.history.len();
                        (candidate.history, candidate.collapsed) =
                            (runner.climb.history.clone(), runner.collapsed);
                        let finished = runner.climb.converged || runner.climb.history.len() > self.longest;
                        if finished { &mut self.leaders } else { &mut runners }.push(runner);
                    }
                    Err(error) if error.kind == ErrorKind::Cancelled => return Err(error),
                    Err(error) => self.fault = Some(error),
                }
            }
            rank(&mut runners, em.observed);
            // Runs that have met are one run.
            let met = |a: &mut Runner, b: &mut Runner| {
                (a.climb.objective - b.climb.objective).abs() < 1e-6 * em.observed as f64
            };
            runners.dedup_by(met);
            runners.truncate(((share * count as f64).ceil() as usize).max(2));
            field = runners.into_iter().map(|runner| (runner.index, Some(runner.climb))).collect();
            rank(&mut self.leaders, em.observed);
            self.leaders.dedup_by(|a, b| a.collapsed == b.collapsed && met(a, b));
            self.leaders.truncate(FINALISTS);
        }
        let Some(leader) = self.leaders.first() else {
            return Err(self
                .fault
                .take()
                .unwrap_or_else(|| Error::usage("there are no restarts", "Use at least 1.")));
        };
        Ok(before.is_none_or(|(collapsed, objective)| {
            collapsed != leader.collapsed || leader.climb.objective > objective + 1e-5 * em.observed as f64
        }))
    }
}

impl Em<'_> {
    /// Looks for the best optimum. `watch` is told the share of the work that is done.
    pub fn search(&self, plan: &Plan, watch: &mut dyn FnMut(f64)) -> Result<Search> {
        self.admit(plan)?;
        let cost = Cost::of(plan, self.data);
        let sample = self.subsample(plan, &cost)?;
        let em = &sample
            .as_ref()
            .map_or_else(|| self.clone(), |data| Em { data, observed: data.observed(), ..self.clone() });
        let affordable = BUDGET.max(60.0 * cost.iteration(self.data)) / cost.iteration(em.data);
        let gaussians = plan.size * plan.family.gaussians_each();
        let room = (4_000_000 / cost.numbers).max(4);
        let field =
            |share: f64, most: usize| ((share * affordable / UPDATES_EACH) as usize).clamp(6, most).min(room);
        let simple = gaussians == 1 || plan.init.is_some();
        let starts = plan.restarts.unwrap_or(if simple { 1 } else { field(0.4, 40 * gaussians.min(6)) });
        RESTARTS.check(starts)?;
        crate::limits::room_for(starts, 4 * cost.numbers, "the restarts")?;

        let (starter, seeds) = (Starter::new(em, plan), &mut Random::seed_from_u64(plan.seed));
        let mut draw =
            |count: usize, start: &(dyn Fn(usize, &mut Random) -> (&'static str, Model) + Sync)| {
                let seeds: Vec<u64> = (0..count).map(|_| seeds.random()).collect();
                let one = |(index, seed)| {
                    let (kind, mut model) =
                        self.cancel.check().map(|()| start(index, &mut Random::seed_from_u64(seed)))?;
                    self.raise_to_floor(&mut model, self.options.floor);
                    Ok((kind, model))
                };
                seeds.into_par_iter().enumerate().map(one).collect::<Result<Vec<_>>>()
            };
        let (heats, longest) = match plan.init {
            // A lone start is run only to learn the order of its states, for which costly data gets a short pilot.
            Some(_) if starts == 1 => {
                (&[][..], self.options.iterations.min((PILOT / cost.iteration(em.data)) as usize + 4))
            }
            Some(_) => (&[][..], self.options.iterations),
            None => (&HEATS[..], self.options.iterations.min((affordable / 8.0).max(100.0) as usize)),
        };
        let mut race =
            Race { em, candidates: Vec::new(), leaders: Vec::new(), updates: 0, longest, heats, fault: None };
        race.run(draw(starts, &|index, random| {
            let kind = plan.init.map_or_else(|| Kind::in_turn(plan.family, index), Kind::Asked);
            (kind.name(), starter.start(kind, random))
        })?)?;

        // Each round that finds something better shows that there are many optima, and earns more rounds.
        let (mut fruitless, mut patience, mut rounds) = (0, 3, 0);
        while !simple
            && plan.restarts.is_none()
            && self.options.iterations > HEATS[2].0
            && fruitless < patience
        {
            if rounds > 0 && (race.updates as f64 > affordable || race.candidates.len() > 3 * room) {
                break;
            }
            watch((race.updates as f64 / affordable).min(1.0));
            let starts = draw(field(0.15, 16 * gaussians.min(6)), &|index, random| {
                // The best optimum is often nearer to a runner-up than to the leader.
                let Climb { model, counts, .. } =
                    &race.leaders[[0, 1, 0, 2][index % 4].min(race.leaders.len() - 1)].climb;
                starter.moved(model, &counts.occupancy, random)
            })?;
            (fruitless, patience) =
                if race.run(starts)? { (0, patience + 2) } else { (fruitless + 1, patience) };
            rounds += 1;
        }

        let Race { mut candidates, mut leaders, .. } = race;
        candidates
            .iter_mut()
            .filter(|candidate| candidate.history.is_empty())
            .for_each(|failed| failed.collapsed = true);
        let polishing = sample.is_some() && plan.init.is_none() && self.options.iterations > HEATS[2].0;
        if polishing {
            leaders = self.judge_on_all_the_data(leaders)?;
        }
        let (winner, fitted) = (leaders[0].index, &leaders[0].climb.model);
        let mut start = if polishing { fitted } else { &candidates[winner].start }.clone();
        if self.options.locks.is_empty() {
            start.sort_as(fitted);
        }
        watch(1.0);
        Ok(Search { candidates, winner, subsample: sample.as_ref().map(|sample| sample.length()), start })
    }

    fn judge_on_all_the_data(&self, finalists: Vec<Runner>) -> Result<Vec<Runner>> {
        let (updates, mut judged) = (if finalists.len() > 1 { 4 } else { 0 }, Vec::new());
        for Runner { index, climb: Climb { mut model, .. }, .. } in finalists {
            soften(&mut model, 1e-4, &self.options.locks);
            let mut climb = self.begin(model)?;
            for _ in 0..updates {
                self.update(&mut climb, 0.0)?;
            }
            // A few updates can take a probability to 0, which would then pass for a fixed one.
            soften(&mut climb.model, 1e-12, &self.options.locks);
            judged.push(Runner {
                index,
                collapsed: !self.collapsed(&climb.model, &climb.counts).is_empty(),
                climb,
            });
        }
        rank(&mut judged, self.observed);
        Ok(judged)
    }
}
