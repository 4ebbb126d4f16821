//! The quiz: a cell is hidden, and the student picks what it depends on or types its value.

use super::App;
use super::dialog::{Dialog, Purpose};
use super::help::{Hint, hint};
use super::tab::{Arrival, Tab};
use crate::error::{Result, listed};
use crate::explain::{Notation, Place, Value};
use crate::formats::number;
use crate::view::{Action, Settings, Verb};

/// How many steps or cells are looked through for the next one that has working.
const SEARCHED: usize = 300;

pub struct Quiz {
    /// `None` while a new exercise is being solved.
    pub cell: Option<Place>,
    /// Whether the questions follow the steps. Otherwise they walk the cursor's grid.
    by_steps: bool,
    pub picks: Vec<Place>,
    /// Whether the answer was right, and in what words. The cell is hidden until there is one.
    pub verdict: Option<(bool, String)>,
    pub right: usize,
    pub asked: usize,
}

impl Quiz {
    pub fn hidden(&self) -> Option<Place> {
        self.cell.filter(|_| self.verdict.is_none())
    }

    pub fn hints(&self) -> Vec<Hint> {
        let open = [hint(&[Action::Enter], "answer"), hint(&[Action::Play], "pick a source")];
        let always = [
            hint(&[Action::Step(1)], "next"),
            hint(&[Action::Verb(Verb::Reseed)], "new exercise"),
            hint(&[Action::Close], "leave"),
        ];
        open.into_iter().filter(|_| self.verdict.is_none()).chain(always).collect()
    }
}

impl Tab {
    fn has_working(&self, place: Place) -> bool {
        !self.explanation(place).0.terms.is_empty()
    }

    /// Whether stepping fills the cursor's grid.
    fn is_filled_by_steps(&self) -> bool {
        let (Some(solution), Some(cursor), last) = (&self.solution, self.cursor(), self.last_step()) else {
            return false;
        };
        let cells = crate::report::sampled(0..last + 1)
            .filter_map(|step| solution.step(&crate::view::At { step, ..self.at() }).cell);
        let mut cells = cells.filter(|cell| cell.grid == cursor.grid);
        cells.next().is_some_and(|first| cells.any(|cell| cell != first))
    }

    fn next_by_steps(&mut self) -> Option<Place> {
        (self.step() + 1..=self.last_step()).take(SEARCHED).find_map(|step| {
            self.jump(step);
            self.step_cell()
                .filter(|cell| self.view().panels().any(|id| id == cell.grid) && self.has_working(*cell))
        })
    }

    /// Goes down each column in turn, from `first` cells past `from`.
    fn next_in_grid(&mut self, from: Place, first: usize) -> Option<Place> {
        let (rows, columns) = self.grid(from.grid).map(|grid| (grid.rows.len, grid.columns.len))?;
        let indices = (from.column * rows + from.row + first..rows * columns).take(SEARCHED);
        let cell = indices
            .map(|index| Place::new(from.grid, index % rows, index / rows))
            .find(|cell| self.has_working(*cell))?;
        self.place_cursor(cell);
        self.focus_on(cell.grid);
        Some(cell)
    }

    /// The sources that are in the view must all be picked. Those elsewhere, such as parameters, may be.
    fn mark_picks(&self, cell: Place, picks: &[Place]) -> (bool, String) {
        let explanation = self.explanation(cell).0;
        let sources: Vec<Place> = explanation.sourced().filter_map(|factor| factor.source).collect();
        let is_needed = |place: &&Place| **place != cell && self.view().panels().any(|id| id == place.grid);
        let named = |places: Vec<&Place>, fault: &str| {
            let mut names: Vec<_> =
                places.iter().map(|place| format!("({})", self.address(**place))).collect();
            names.dedup();
            (!names.is_empty()).then(|| format!("{fault} {}.", listed(names)))
        };
        let missed = named(
            sources.iter().filter(is_needed).filter(|place| !picks.contains(place)).collect(),
            "It also reads",
        );
        let extra =
            named(picks.iter().filter(|place| !sources.contains(place)).collect(), "It does not read");
        match missed.into_iter().chain(extra).collect::<Vec<_>>() {
            faults if faults.is_empty() => (true, "It does read those cells.".into()),
            faults => (false, faults.join(" ")),
        }
    }

    pub fn address(&self, place: Place) -> String {
        let grid = self.grid(place.grid).filter(|grid| grid.contains(place.row, place.column));
        grid.map_or(place.grid.into(), |grid| grid.address(place.row, place.column))
    }

    fn mark_value(&self, cell: Place, typed: &str) -> Result<(bool, String)> {
        let grid = self.grid(cell.grid).filter(|grid| grid.contains(cell.row, cell.column));
        let (value, notation) =
            grid.map(|grid| (grid.cell(cell.row, cell.column).value, grid.notation)).unwrap_or_default();
        Ok((
            is_right(&value, notation, typed)?,
            format!("You said {typed}, and it is {}.", value.brief(notation, 6)),
        ))
    }
}

/// A number may be half a percent out, or rounded to two significant digits. Words may be in any order.
fn is_right(value: &Value, notation: Notation, typed: &str) -> Result<bool> {
    let words = |text: &str| {
        text.split([' ', ','])
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect::<std::collections::BTreeSet<_>>()
    };
    if words(&value.brief(notation, 6)) == words(typed) {
        return Ok(true);
    }
    let wanted = match value {
        Value::Probability(probability) => notation.apply(*probability),
        Value::Count(count) => return Ok(number::typed(typed)? == *count as f64),
        other => match other.number() {
            Some(number) => number,
            None => return Ok(false),
        },
    };
    let given = number::typed(typed)?;
    let rounded = number::decimal(&crate::explain::significant(wanted, 2));
    Ok((given - wanted).abs() <= 0.005 * wanted.abs() && wanted.is_finite() || rounded == Some(given))
}

impl App {
    pub(super) fn start_quiz(&mut self) {
        self.quiz =
            Some(Quiz { cell: None, by_steps: false, picks: Vec::new(), verdict: None, right: 0, asked: 0 });
        self.resume_quiz();
    }

    /// Asks the first question of a quiz that has none.
    pub(super) fn resume_quiz(&mut self) {
        let tab = &mut self.tabs[self.current];
        let Some(quiz) = self.quiz.as_mut().filter(|quiz| quiz.cell.is_none() && tab.is_answered()) else {
            return;
        };
        let before = (tab.steps.clone(), tab.positions.clone(), tab.view.clone());
        tab.pause();
        quiz.by_steps = tab.is_filled_by_steps();
        if quiz.by_steps && tab.step() == tab.last_step() {
            tab.jump(0);
        }
        quiz.cell = quiz.by_steps.then(|| tab.next_by_steps()).flatten();
        if quiz.cell.is_none() {
            (tab.steps, tab.positions, tab.view) = before;
            quiz.by_steps = false;
            let start = tab.cursor().map(|cursor| Place { row: 0, column: 0, ..cursor });
            quiz.cell = start.and_then(|start| tab.next_in_grid(start, 0));
        }
        if quiz.cell.is_none() {
            self.quiz = None;
            self.tell("There is nothing to work out here. Choose a grid of computed numbers first.");
        }
    }

    /// Returns whether the quiz took the action. One that would change the question ends the quiz.
    pub(super) fn act_in_quiz(&mut self, action: Action) -> bool {
        let tab = &mut self.tabs[self.current];
        let Some(quiz) = &mut self.quiz else { return false };
        match (action, quiz.hidden()) {
            (Action::Play, Some(cell)) => match tab.subject().filter(|place| *place != cell) {
                Some(place) if quiz.picks.contains(&place) => quiz.picks.retain(|picked| *picked != place),
                Some(place) => quiz.picks.push(place),
                None => self.tell("Move to a cell that this one depends on, then pick it."),
            },
            (Action::Enter, Some(cell)) => {
                let hint = "Type its value. With nothing typed, only the cells that you picked are marked.";
                self.dialog = Some(Dialog::prompt(&tab.address(cell), "", Purpose::Answer).saying(hint));
            }
            (Action::Step(1) | Action::Enter | Action::Play, _) => self.next_question(),
            (Action::Verb(Verb::Reseed), _) => {
                (quiz.cell, quiz.verdict, quiz.picks) = (None, None, Vec::new());
                let seed = tab.settings.exercise_seed().map_or(1, |seed| seed.wrapping_add(1));
                match Settings::exercise(tab.settings.pane, seed) {
                    Ok(exercise) => self.apply(exercise),
                    Err(error) => self.fail(error),
                }
                self.tab_mut().steps.clear();
                self.tab_mut().arrival = Arrival::Resume;
                self.resume_quiz();
            }
            (Action::Quiz | Action::Close, _) => self.end_quiz(),
            (
                Action::Move(_)
                | Action::Focus(_)
                | Action::Help
                | Action::Enlarge
                | Action::Redraw
                | Action::Suspend,
                _,
            )
            | (Action::Verb(Verb::Notation), _) => return false,
            _ => {
                self.end_quiz();
                return false;
            }
        }
        true
    }

    fn next_question(&mut self) {
        let tab = &mut self.tabs[self.current];
        let Some(quiz) = &mut self.quiz else { return };
        let Some(cell) = quiz.cell else { return };
        (quiz.verdict, quiz.picks) = (None, Vec::new());
        quiz.cell = if quiz.by_steps { tab.next_by_steps() } else { tab.next_in_grid(cell, 1) };
        if quiz.cell.is_none() {
            self.end_quiz();
        }
    }

    fn end_quiz(&mut self) {
        if let Some(Quiz { right, asked, .. }) = self.quiz.take() {
            self.tell(format!("The quiz is over: {right} of {asked} right."));
        }
    }

    pub(super) fn mark(&mut self, typed: &str) -> Result<()> {
        let tab = &mut self.tabs[self.current];
        let Some((cell, quiz)) = self.quiz.as_mut().and_then(|quiz| Some((quiz.hidden()?, quiz))) else {
            return Ok(());
        };
        let value = Some(typed.trim())
            .filter(|typed| !typed.is_empty())
            .map(|typed| tab.mark_value(cell, typed))
            .transpose()?;
        let picks = (!quiz.picks.is_empty()).then(|| tab.mark_picks(cell, &quiz.picks));
        let (marks, words): (Vec<bool>, Vec<String>) = value.into_iter().chain(picks).unzip();
        let is_right = !marks.is_empty() && !marks.contains(&false);
        quiz.verdict =
            Some((is_right, if words.is_empty() { "No answer was given.".into() } else { words.join(" ") }));
        quiz.asked += 1;
        quiz.right += usize::from(is_right);
        tab.place_cursor(cell);
        tab.focus_on(cell.grid);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::LogProb;

    #[test]
    fn an_answer_may_be_rounded_but_not_wrong() {
        let value = Value::Probability(LogProb::of(0.0384));
        let marks = ["0.0384", "0,038", "24/625", "0.04", "0.0394"]
            .map(|typed| is_right(&value, Notation::Plain, typed).unwrap());
        assert_eq!(marks, [true, true, true, false, false]);
        assert!(is_right(&value, Notation::Log10, "-1.416").unwrap());
        assert!(!is_right(&Value::Probability(LogProb::ZERO), Notation::Ln, "5").unwrap());
        assert!(is_right(&Value::text("NP S"), Notation::Plain, "s, np").unwrap());
    }
}
