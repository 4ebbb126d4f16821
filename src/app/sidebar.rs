//! What the sidebar lists, and moving its selection.

use super::cursor::moved;
use super::tab::Tab;
use crate::explain::Place;
use crate::view::{Motion, Parameter, Placement, Settings, Shown};

#[derive(Clone, Copy)]
pub enum Item {
    Parameter(&'static Parameter),
    /// A grid's id and size.
    Sheet(&'static str, usize, usize),
}

impl Item {
    pub fn id(self) -> &'static str {
        match self {
            Self::Parameter(parameter) => parameter.name,
            Self::Sheet(id, ..) => id,
        }
    }

    /// A parameter's place has a row that no grid has, so that a panel may share its name.
    pub fn place_of(parameter: &'static str) -> Place {
        Place::new(parameter, usize::MAX, 0)
    }

    /// The nearest cell that it has.
    fn place(self, row: usize, column: usize) -> Place {
        match self {
            Self::Parameter(parameter) => Self::place_of(parameter.name),
            Self::Sheet(id, rows, columns) => Place::new(id, row.min(rows - 1), column.min(columns - 1)),
        }
    }
}

impl Tab {
    pub fn shown(&self, parameter: &Parameter) -> Shown {
        self.solution.as_ref().map_or(Shown::AsSet, |solution| solution.shown(parameter))
    }

    pub fn sidebar(&self) -> Vec<Item> {
        let placed = |placement| {
            let parameters = Settings::parameters(self.settings.pane);
            let is_listed = move |parameter: &&Parameter| {
                parameter.placement == placement && self.shown(parameter) != Shown::Hidden
            };
            parameters.filter(is_listed).map(Item::Parameter)
        };
        let sheets = self.solution.iter().flat_map(|solution| solution.sheets());
        let sheets = sheets
            .filter_map(|id| self.grid(id).map(|grid| Item::Sheet(id, grid.rows.len, grid.columns.len)));
        placed(Placement::Top).chain(sheets).chain(placed(Placement::Bottom)).collect()
    }

    pub fn is_in_sidebar(&self, id: &str) -> bool {
        self.sidebar().iter().any(|item| item.id() == id)
    }

    pub fn parameter_at(&self, place: Place) -> Option<&'static Parameter> {
        self.settings.parameter(place.grid).filter(|_| place == Item::place_of(place.grid))
    }

    /// Until the user chooses, it is the first number, so that `+` and `-` work from the start.
    pub fn selected(&self) -> Option<Place> {
        let items = self.sidebar();
        let chosen = self.selection.and_then(|place| {
            Some(items.iter().find(|item| item.id() == place.grid)?.place(place.row, place.column))
        });
        let is_number = |item: &&Item| match item {
            Item::Parameter(parameter) => parameter.is_number(),
            Item::Sheet(id, ..) => {
                self.grid(id).is_some_and(|grid| grid.touch == crate::explain::Touch::Edit)
            }
        };
        chosen.or_else(|| items.iter().find(is_number).or(items.first()).map(|item| item.place(0, 0)))
    }

    pub fn select(&mut self, place: Place) {
        self.selection = Some(place);
        self.focus.in_sidebar = true;
        self.focus.reading = None;
    }

    pub fn move_selection(&mut self, motion: Motion) {
        let items = self.sidebar();
        let Some(place) = self.selected() else { return };
        let Some(index) = items.iter().position(|item| item.id() == place.grid) else { return };
        let last = items[index].place(usize::MAX, usize::MAX);
        let (row, column) = (place.row, place.column);
        self.selection = Some(match motion {
            Motion::Left | Motion::Right => items[index].place(row, moved(column, last.column + 1, motion)),
            Motion::Home => items[0].place(0, 0),
            Motion::End => items[items.len() - 1].place(usize::MAX, 0),
            Motion::Up | Motion::PageUp if place == items[index].place(0, column) && index > 0 => {
                items[index - 1].place(usize::MAX, column)
            }
            Motion::Down | Motion::PageDown if row == last.row && index + 1 < items.len() => {
                items[index + 1].place(0, column)
            }
            _ => items[index].place(moved(row, last.row.saturating_add(1), motion), column),
        });
    }
}
