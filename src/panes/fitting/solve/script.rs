//! What a user does to a run, and when: `--set`, `--lock` and `--zeros`.

use crate::error::{Error, Result, quoted};
use crate::formats::model::{ModelFile, find_entries};
use crate::models::em::{Locks, Model, Parameters, Part};
use crate::panes::fitting::parameters::{LOCK, SET, ZEROS};
use crate::view::Settings;

#[derive(Clone, Debug, PartialEq)]
enum Change {
    LeftToRight,
    Set(String),
    KeepZeros,
    Lock(String),
}

#[derive(Clone, Debug, PartialEq)]
struct Event {
    /// `None` holds from before a start is chosen.
    iteration: Option<usize>,
    change: Change,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script(Vec<Event>);

/// Splits `at 5: command` into its iteration and its command.
pub fn timed(text: &str) -> (Option<usize>, &str) {
    let split = || {
        let (iteration, command) = text.trim_start().strip_prefix("at ")?.split_once(':')?;
        Some((Some(iteration.trim().parse().ok()?), command.trim()))
    };
    split().unwrap_or((None, text.trim()))
}

impl Script {
    /// The edits of a given model that name no iteration are made while it is loaded, and so left out.
    pub fn new(settings: &Settings, has_model: bool) -> Self {
        let listed = |parameter, change: fn(String) -> Change| {
            let items = settings.list(parameter).iter().map(|text| timed(text));
            items.map(move |(iteration, text)| Event { iteration, change: change(text.into()) })
        };
        let zeros = settings.text(&ZEROS);
        let opening = |wanted: bool, change| wanted.then_some(Event { iteration: None, change });
        let mut events: Vec<Event> =
            opening(zeros == "left-to-right", Change::LeftToRight).into_iter().collect();
        events.extend(listed(&SET, Change::Set).filter(|event| event.iteration.is_some() || !has_model));
        events.extend(opening(zeros != ZEROS.default, Change::KeepZeros));
        events.extend(listed(&LOCK, Change::Lock));
        events.sort_by_key(|event| event.iteration);
        Self(events)
    }

    /// The part that a search for a start must obey. It is empty unless something is locked.
    pub fn before_search(&self) -> Self {
        let events: Vec<Event> = self.0.iter().filter(|event| event.iteration.is_none()).cloned().collect();
        let locks = events.iter().any(|event| matches!(event.change, Change::KeepZeros | Change::Lock(_)));
        Self(if locks { events } else { Vec::new() })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The iterations at which something happens, in order.
    pub fn iterations(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|event| event.iteration.unwrap_or(0))
    }

    /// The first iteration at which two runs from one start may differ.
    pub fn parts_from(&self, other: &Self) -> usize {
        let shared = self.0.iter().zip(&other.0).take_while(|(own, other)| own == other).count();
        self.iterations()
            .nth(shared)
            .into_iter()
            .chain(other.iterations().nth(shared))
            .min()
            .unwrap_or(usize::MAX)
    }

    /// Does what is due at an iteration.
    pub fn apply(&self, iteration: usize, model: Model, locks: &mut Locks) -> Result<Model> {
        let mut file = ModelFile::from(model);
        for event in self.0.iter().filter(|event| event.iteration.unwrap_or(0) == iteration) {
            let blame = |flag, text| move |error: Error| error.in_file(&format!("--{flag} {}", quoted(text)));
            match &event.change {
                Change::LeftToRight => left_to_right(&mut file.model),
                Change::Set(command) => set(&mut file, command, locks).map_err(blame(SET.name, command))?,
                Change::KeepZeros => {
                    file.model.parts().iter().for_each(|&part| locks.lock_zeros(&file.model, part))
                }
                Change::Lock(address) => {
                    let entries = find_entries(&file.model, address).map_err(blame(LOCK.name, address))?;
                    entries.into_iter().for_each(|entry| locks.set(entry, true));
                }
            }
        }
        file.model.check()?;
        Ok(file.model)
    }
}

fn set(file: &mut ModelFile, command: &str, locks: &Locks) -> Result<()> {
    let shapes = |model: &Model| Part::ALL.map(|part| model.shape(part));
    let before = shapes(&file.model);
    file.apply(command, locks)?;
    if shapes(&file.model) != before {
        return Err(Error::usage(
            "a model keeps its shape while it is fitted",
            "Make this edit to a --model, without \"at\".",
        ));
    }
    Ok(())
}

/// Starts in the first state, and gives what a state gave to all others to the next alone.
fn left_to_right(model: &mut Model) {
    let Model::Hmm(hmm) = model else { return };
    let size = hmm.size();
    for (state, row) in hmm.transition.chunks_mut(size).enumerate() {
        let (stay, total) = (row[state], row.iter().sum::<f64>());
        row.fill(0.0);
        row[state] = stay;
        row[(state + 1).min(size - 1)] += total - stay;
        hmm.start[state] = f64::from(state == 0);
    }
}
