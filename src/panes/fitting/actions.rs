//! What keys do to a fit. Each becomes a change of the settings, so that it can be undone, saved and copied.

use super::moment::Moment;
use super::parameters::{
    AXES, COVARIANCE, EMISSION, INIT, LOCK, MIXTURES, MODEL, REPLAY, RESTARTS, SET, TRUTH, ZOOM,
};
use super::sample;
use super::solution::Setup;
use super::solve::{Script, emission_name, structure_of, timed};
use super::views::{self, POSTERIOR, RIVALS, SEGMENT_TABLE, SIZES};
use crate::error::{Error, Result, quoted};
use crate::explain::Place;
use crate::formats::Source;
use crate::formats::model::{address, find_entries, to_json};
use crate::models::em::{Entry, Family, Locks, Parameters, Part};
use crate::panes::common::data::COLUMNS_SHEET;
use crate::panes::common::model;
use crate::panes::common::parameters::{COLUMNS, DATA, MISSING, TOKENS, about_data};
use crate::view::{At, Edit, Outcome, Parameter, Setting, Settings, Verb};
use std::sync::Arc;

/// A sample made by key is kept in memory as text, and travels with the workspace.
const MOST_SAMPLED_NUMBERS: usize = 2_000_000;

pub fn verbs(setup: &Setup) -> Vec<(Verb, &'static str)> {
    let mut verbs = vec![(Verb::Reseed, "random start")];
    if setup.is_chain() {
        verbs.extend([(Verb::ZoomIn, "zoom in"), (Verb::ZoomOut, "zoom out")]);
    }
    verbs.extend((setup.dimension() > 1).then_some((Verb::Switch, "axes")));
    verbs.extend([(Verb::Lock, "lock"), (Verb::Fit, "best fit"), (Verb::New, "sample and refit")]);
    verbs.extend(setup.is_chain().then_some((Verb::Send, "decode")));
    verbs
}

fn put_list(settings: &mut Settings, parameter: &Parameter, items: Vec<String>) {
    settings.put(parameter, (!items.is_empty()).then_some(Setting::List(items)));
}

/// Forgets the edits and locks from an iteration on, since they belong to a run that is being left.
fn forget_from(settings: &mut Settings, first: usize) {
    for parameter in [&SET, &LOCK] {
        let stays = |text: &&String| timed(text).0.is_none_or(|iteration| iteration < first);
        put_list(settings, parameter, settings.list(parameter).iter().filter(stays).cloned().collect());
    }
}

impl Moment<'_> {
    pub fn edit(self, place: Place, edit: Edit, at: &At, settings: &mut Settings) -> Result<Outcome> {
        let findings = &self.setup.findings;
        match place.grid {
            COLUMNS_SHEET => {
                self.setup.task.data.switch_column(place.row, settings)?;
                let columns = settings.get(&COLUMNS).cloned();
                self.leave_start(settings)?;
                settings.put(&COLUMNS, columns);
                [&SET, &LOCK, &AXES].into_iter().for_each(|parameter| settings.put(parameter, None));
                Ok(Outcome::Restart)
            }
            RIVALS => {
                let rival = views::ranked(findings)[place.row];
                forget_from(settings, 0);
                settings.set(
                    &REPLAY,
                    &if rival == findings.winner { String::new() } else { (rival + 1).to_string() },
                )?;
                Ok(Outcome::Restart)
            }
            SIZES => {
                let size = &findings.sizes[place.row];
                settings.set(self.setup.task.hidden.size(), &size.size.to_string())?;
                size.covariance.iter().try_for_each(|name| settings.set(&COVARIANCE, name))?;
                Ok(Outcome::Restart)
            }
            SEGMENT_TABLE => {
                let cell = self
                    .segment(at)
                    .map(|segment| Place::new(POSTERIOR, segment.range.start, 1 + segment.state));
                Ok(Outcome::Show { view: cell.map(|_| views::POSTERIOR_VIEW), step: None, cell })
            }
            _ => {
                self.entry_at(place).map_or(Ok(Outcome::Done), |entry| self.change(entry, edit, at, settings))
            }
        }
    }

    /// Whether the edits in `settings` leave a sound model at this iteration.
    fn check_edits(self, settings: &Settings) -> Result<()> {
        let unedited = self.frame.unedited.as_deref().unwrap_or(self.model());
        let script = Script::new(settings, self.setup.task.given.is_some());
        let earlier = self.index.checked_sub(1).map(|index| &self.fitting.reel.frames[index]);
        let mut locks = earlier.map(|frame| Locks::clone(&frame.locks)).unwrap_or_default();
        let edited = script.apply(self.frame.iteration, unedited.clone(), &mut locks);
        edited.map(drop).map_err(|error| Error { file: None, ..error })
    }

    fn change(self, entry: Entry, edit: Edit, at: &At, settings: &mut Settings) -> Result<Outcome> {
        forget_from(settings, self.frame.iteration + 1);
        model::edit(self.model(), entry, edit, &format!("at {}: ", self.frame.iteration), settings)?;
        // A run that is under way has no good state to go back to. Any other nudge is always sound.
        if matches!(edit, Edit::Typed(_)) || entry.part == Part::Covariances {
            self.check_edits(settings)?;
        }
        Ok(Outcome::Show { view: None, step: Some(at.step), cell: None })
    }

    pub fn act(
        self,
        verb: Verb,
        place: Place,
        typed: Option<&str>,
        at: &At,
        settings: &mut Settings,
    ) -> Result<Outcome> {
        match verb {
            Verb::Reseed | Verb::Fit => {
                self.leave_start(settings)?;
                settings.put(&RESTARTS, None);
                settings.put(&INIT, None);
                if verb == Verb::Reseed {
                    self.fix_size(settings)?;
                    settings.set(&INIT, "random")?;
                    settings.reseed();
                }
                Ok(Outcome::Restart)
            }
            Verb::ZoomIn | Verb::ZoomOut => {
                let deepest = views::deepest_zoom(self.data().length());
                let zoom = settings.count(&ZOOM).min(deepest);
                let zoom = if verb == Verb::ZoomIn { deepest.min(zoom + 1) } else { zoom.saturating_sub(1) };
                settings.set(&ZOOM, &if zoom == 0 { String::new() } else { zoom.to_string() })?;
                Ok(Outcome::Done)
            }
            Verb::Switch => {
                self.data()
                    .points()
                    .map_or(Ok(()), |points| settings.set(&AXES, &views::next_axes(points, settings)))?;
                Ok(Outcome::Done)
            }
            Verb::Lock => self.toggle_lock(place, at, settings),
            Verb::New => self.refit_sample(typed, settings),
            Verb::Send => {
                let mut values: Vec<_> = about_data()
                    .filter_map(|parameter| Some((parameter.name, settings.get(parameter)?.clone())))
                    .collect();
                values.push((MODEL.name, Setting::File(self.as_file("fitted"))));
                Ok(Outcome::Send("viterbi", values))
            }
            _ => Ok(Outcome::Done),
        }
    }

    fn as_file(self, name: &str) -> Arc<Source> {
        let (pass, tokens) = (self.frame.pass.clone(), self.setup.task.data.tokens);
        Source::made(name, move || Ok(to_json(&pass.model, tokens).to_string()))
    }

    /// Drops the start and what was done on the way from it. A given model leaves its kind and columns behind.
    fn leave_start(self, settings: &mut Settings) -> Result<()> {
        forget_from(settings, 0);
        settings.put(&REPLAY, None);
        if self.setup.task.given.is_none() {
            return Ok(());
        }
        [&MODEL, &SET, &LOCK].into_iter().for_each(|parameter| settings.put(parameter, None));
        let data = &self.setup.task.data;
        if let Some(tabular) = data.tabular().filter(|tabular| tabular.table.columns.len() > 1) {
            let names = tabular.used.iter().map(|&column| tabular.table.columns[column].name.as_str());
            settings.set(&COLUMNS, &names.collect::<Vec<_>>().join(","))?;
        }
        if let Some(tokens) = data.tokens {
            settings.set(&TOKENS, tokens.name())?;
        }
        self.fix_size(settings)
    }

    /// States the size and kind of the model in use, and clears nothing.
    fn fix_size(self, settings: &mut Settings) -> Result<()> {
        let task = &self.setup.task;
        let mut stated = vec![(task.hidden.size(), self.model().size().to_string())];
        stated.extend(self.setup.is_chain().then(|| (&EMISSION, emission_name(task.family).into())));
        stated.extend(structure_of(self.model()).map(|structure| (&COVARIANCE, structure.name().into())));
        if let Family::Mixture(each) = task.family {
            stated.push((&MIXTURES, each.to_string()));
        }
        for (parameter, text) in stated {
            settings.put(parameter, Settings::parse(parameter, &text)?);
        }
        Ok(())
    }

    fn toggle_lock(self, place: Place, at: &At, settings: &mut Settings) -> Result<Outcome> {
        let Some(entry) = self.entry_at(place) else {
            return Ok(Outcome::Notice("Select one of the model's numbers to lock it.".into()));
        };
        let (model, iteration) = (self.model(), self.frame.iteration);
        let name = |entry: Entry| address(model, entry.part, entry.row, Some(entry.column));
        forget_from(settings, iteration + 1);
        let (mut locks, mut was_listed) = (Vec::new(), false);
        for text in settings.list(&LOCK) {
            let (from, address) = timed(text);
            let entries = find_entries(model, address)?;
            if !entries.contains(&entry) {
                locks.push(text.clone());
                continue;
            }
            was_listed = true;
            let prefix = from.map_or(String::new(), |from| format!("at {from}: "));
            locks.extend(
                entries
                    .into_iter()
                    .filter(|other| *other != entry)
                    .map(|other| prefix.clone() + &name(other)),
            );
        }
        if !was_listed && self.frame.locks.holds(entry) && model.get(entry) == 0.0 {
            return Ok(Outcome::Notice("This zero is held by the setting zeros.".into()));
        }
        locks.extend((!was_listed).then(|| format!("at {iteration}: {}", name(entry))));
        put_list(settings, &LOCK, locks);
        Ok(Outcome::Show { view: None, step: Some(at.step), cell: None })
    }

    /// Replaces the data by a sample from the model on the screen, which becomes the truth.
    fn refit_sample(self, typed: Option<&str>, settings: &mut Settings) -> Result<Outcome> {
        let most = MOST_SAMPLED_NUMBERS / self.setup.dimension().max(1);
        let Some(typed) = typed else {
            let prompt =
                "How many observations to draw from this model? They are fitted afresh, beside the truth.";
            return Ok(Outcome::Ask {
                prompt: prompt.into(),
                initial: self.data().length().min(most).to_string(),
            });
        };
        let length =
            typed.trim().parse().ok().filter(|length| (1..=most).contains(length)).ok_or_else(|| {
                let remedy = format!("Give a whole number from 1 to {most}. The flag --sample draws more.");
                Error::input(format!("{} is not a size for a sample", quoted(typed)), remedy)
            })?;
        let (pass, seed) = (self.frame.pass.clone(), settings.seed());
        self.leave_start(settings)?;
        self.fix_size(settings)?;
        let data = Source::made("sample", move || sample::text(&pass.model, length, seed));
        settings.change(vec![(&DATA, Some(Setting::File(data))), (&MISSING, None)]);
        settings.put(&TRUTH, Some(Setting::File(self.as_file("sampled model"))));
        for (parameter, text) in sample::reading(self.model()) {
            settings.set(parameter, &text)?;
        }
        Ok(Outcome::Restart)
    }
}
