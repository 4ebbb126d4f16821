//! Changing parameters and cells, and the verbs that tabs supply.

use super::App;
use super::dialog::{Dialog, Purpose};
use super::tab::Arrival;
use crate::error::Result;
use crate::explain::{Place, Touch, Value};
use crate::view::{At, Edit, Kind, Outcome, Parameter, Setting, Settings, Shown, Solution, Verb};

impl App {
    /// Adjusts the parameter under the cursor if there is one, and otherwise the sidebar's.
    pub(super) fn adjust(&mut self, by: i32) {
        let tab = self.tab();
        let Some(place) = tab.subject().filter(|place| tab.touch(*place) == Touch::Edit).or(tab.selected())
        else {
            return;
        };
        let adjusted = match (tab.parameter_at(place), tab.touch(place)) {
            (Some(parameter), _) => self.nudge(parameter, by),
            (None, Touch::Edit) => self.edit_cell(place, Edit::Nudge(by)),
            (None, _) => return self.tell("Select a number in the sidebar to adjust it."),
        };
        adjusted.unwrap_or_else(|error| self.fail(error));
    }

    fn nudge(&mut self, parameter: &'static Parameter, by: i32) -> Result<()> {
        let tab = self.tab();
        let set = tab.settings.text(parameter);
        let current = match tab.shown(parameter) {
            Shown::Resolved(value) if set == "auto" || set.is_empty() || set.contains("..") => value,
            _ => set.to_owned(),
        };
        // A resolved value may carry a remark after it.
        match parameter.nudged(current.split(' ').next().unwrap_or(""), by) {
            Some(value) => self.set(parameter, &value),
            None => {
                self.tell(format!("Press enter on {} to change it.", parameter.label));
                Ok(())
            }
        }
    }

    pub(super) fn set(&mut self, parameter: &'static Parameter, typed: &str) -> Result<()> {
        let mut settings = self.tab().settings.clone();
        match parameter.kind {
            Kind::List => {
                let items: Vec<_> = typed
                    .split(';')
                    .map(str::trim)
                    .filter(|item| !item.is_empty())
                    .map(String::from)
                    .collect();
                settings.change(vec![(parameter, (!items.is_empty()).then_some(Setting::List(items)))]);
            }
            _ => settings.set(parameter, typed)?,
        }
        self.apply(settings);
        Ok(())
    }

    pub(super) fn enter_parameter(&mut self, parameter: &'static Parameter) {
        let settings = &self.tab().settings;
        let initial = match parameter.kind {
            Kind::File => return self.ask_what_to_open(Some(parameter)),
            Kind::Switch | Kind::Choice(_) => {
                return self.nudge(parameter, 1).unwrap_or_else(|error| self.fail(error));
            }
            Kind::List => settings.list(parameter).join("; "),
            _ => settings.text(parameter).to_owned(),
        };
        let about = [parameter.help.trim_end_matches('.').to_owned(), parameter.range()];
        let about = about.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        self.dialog = Some(
            Dialog::prompt(parameter.label, &initial, Purpose::Parameter(parameter)).saying(about + "."),
        );
    }

    pub(super) fn ask_for_cell(&mut self, place: Place) {
        let Some(grid) = self.tab().grid(place.grid) else { return };
        let initial = match grid.cell(place.row, place.column).value {
            Value::Blank | Value::Pending => String::new(),
            value => value.brief(Default::default(), 12),
        };
        let title = format!("{}: {}", grid.title, grid.address(place.row, place.column));
        let mut prompt = Dialog::prompt(&title, &initial, Purpose::Cell(place));
        if grid.columns.len > 1 && grid.cell(place.row, place.column).value.number().is_some() {
            prompt = prompt.saying("Type a number such as 0.3 or 1/3, or the whole row.");
        }
        drop(grid);
        self.dialog = Some(prompt);
    }

    pub(super) fn pick(&mut self, place: Place, typed: Option<&str>) {
        self.edit_cell(place, typed.map_or(Edit::Pick, Edit::Typed)).unwrap_or_else(|error| self.fail(error));
    }

    pub(super) fn edit_cell(&mut self, place: Place, edit: Edit) -> Result<()> {
        self.consult(Purpose::Cell(place), |solution, at, settings| solution.edit(place, edit, at, settings))
    }

    pub(super) fn perform(&mut self, verb: Verb) {
        let tab = self.tab();
        let is_its =
            |parameter: &&Parameter| parameter.verb == Some(verb) && tab.shown(parameter) != Shown::Hidden;
        if tab.solution.iter().flat_map(|solution| solution.verbs()).any(|(own, _)| own == verb) {
            let place = tab.subject().or(tab.selected()).unwrap_or(Place::new("", 0, 0));
            let place = Place { row: if tab.parameter_at(place).is_some() { 0 } else { place.row }, ..place };
            self.perform_at(verb, place, None).unwrap_or_else(|error| self.fail(error));
        } else if let Some(parameter) = Settings::parameters(tab.settings.pane).find(is_its) {
            self.enter_parameter(parameter);
        }
    }

    pub(super) fn perform_at(&mut self, verb: Verb, place: Place, typed: Option<&str>) -> Result<()> {
        self.consult(Purpose::Verb(verb, place), |solution, at, settings| {
            solution.act(verb, place, typed, at, settings)
        })
    }

    /// Lets the solution change a copy of the settings, and does what it asks for next.
    fn consult(
        &mut self,
        purpose: Purpose,
        ask: impl FnOnce(&dyn Solution, &At, &mut Settings) -> Result<Outcome>,
    ) -> Result<()> {
        let tab = self.tab();
        let Some(solution) = &tab.solution else { return Ok(()) };
        let mut settings = tab.settings.clone();
        let outcome = ask(&**solution, &tab.at(), &mut settings)?;
        self.apply(settings);
        match outcome {
            Outcome::Done => {}
            Outcome::Notice(notice) => self.tell(notice),
            Outcome::Ask { prompt, initial } => {
                self.dialog =
                    Some(Dialog::prompt(self.tab().settings.pane.title, &initial, purpose).saying(prompt));
            }
            Outcome::Restart => self.tab_mut().restart(),
            Outcome::Show { view, step, cell } => self.tab_mut().reveal(view, step, cell),
            Outcome::Send(command, values) => self.send(command, values),
        }
        Ok(())
    }

    fn send(&mut self, command: &str, values: Vec<(&'static str, Setting)>) {
        let Some(index) = self.tabs.iter().position(|tab| tab.settings.pane.command == command) else {
            return;
        };
        self.choose_tab(index);
        let mut settings = Settings::empty(self.tab().settings.pane);
        for (name, setting) in values {
            if let Some(parameter) = settings.parameter(name) {
                settings.put(parameter, Some(setting));
            }
        }
        self.apply(settings);
        self.tab_mut().arrival = Arrival::Fresh;
    }
}
