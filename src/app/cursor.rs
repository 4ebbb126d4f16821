//! The focus and the cursor: moving them, and following a number to its source.

use super::sidebar::Item;
use super::tab::{Focus, Footprint, Tab};
use crate::explain::{Explanation, Factor, Grid, Notation, Place, Touch};
use crate::report::Figure;
use crate::view::{Motion, View};

const PAGE: usize = 10;

/// The keys of a grid's two positions. Axes that are named alike share one.
fn axis_keys(id: &str, grid: &Grid) -> [String; 2] {
    let rows = if grid.rows.name.is_empty() { format!("{id} rows") } else { grid.rows.name.clone() };
    let is_own = grid.columns.name.is_empty() || grid.columns.name == rows;
    [rows, if is_own { format!("{id} columns") } else { grid.columns.name.clone() }]
}

/// An index after a motion along its axis.
pub fn moved(index: usize, len: usize, motion: Motion) -> usize {
    let moved = match motion {
        Motion::Up | Motion::Left => index.saturating_sub(1),
        Motion::Down | Motion::Right => index.saturating_add(1),
        Motion::PageUp => index.saturating_sub(PAGE),
        Motion::PageDown => index.saturating_add(PAGE),
        Motion::Home => 0,
        Motion::End => len,
    };
    moved.min(len.saturating_sub(1))
}

impl Tab {
    /// The panel that has the keys unless the sidebar or the explanation has.
    pub fn panel(&self) -> Option<&'static str> {
        let view = self.view();
        let kept = self.focus.panel.filter(|id| view.panels().any(|shown| shown == *id));
        kept.or(view.panels().next())
    }

    pub fn focus_on(&mut self, panel: &'static str) {
        self.focus = Focus { panel: Some(panel), in_sidebar: false, reading: None };
    }

    /// The view that shows a grid: this one if it does, or else one on the same timeline, or else any.
    pub fn view_of(&self, grid: &str) -> Option<View> {
        let now = self.view();
        let holders = self.views().into_iter().filter(|view| view.panels().any(|id| id == grid));
        holders.min_by_key(|view| (view.name != now.name, view.timeline != now.timeline))
    }

    pub fn cursor_in(&self, id: &'static str, grid: &Grid) -> Place {
        let ([rows, columns], at) = (axis_keys(id, grid), self.at());
        Place::new(id, at.position(&rows, grid.rows.len), at.position(&columns, grid.columns.len))
    }

    /// The cursor of the focused grid. A chart has none of its own, and stands for the view's first grid.
    pub fn cursor(&self) -> Option<Place> {
        let mut panels = self.panel().into_iter().chain(self.view().panels());
        panels.find_map(|id| Some(self.cursor_in(id, &self.grid(id)?)))
    }

    pub fn place_cursor(&mut self, place: Place) {
        let Some([rows, columns]) = self.grid(place.grid).map(|grid| axis_keys(place.grid, &grid)) else {
            return;
        };
        self.positions.extend([(rows, place.row), (columns, place.column)]);
    }

    /// The cell or parameter that the explanation is about.
    pub fn subject(&self) -> Option<Place> {
        if self.focus.in_sidebar { self.selected() } else { self.cursor() }
    }

    pub fn touch(&self, place: Place) -> Touch {
        match self.parameter_at(place) {
            Some(_) => Touch::Edit,
            None => self.grid(place.grid).map_or(Touch::Follow, |grid| grid.touch),
        }
    }

    pub fn explanation(&self, place: Place) -> (Explanation, Notation) {
        if let Some(parameter) = self.parameter_at(place) {
            let range = Some(parameter.range()).filter(|range| !range.is_empty());
            let mut explanation = Explanation::given(format!("{}.", parameter.help.trim_end_matches('.')));
            explanation.remarks.extend(range.map(|range| format!("It takes {range}.")));
            return (explanation, Notation::Plain);
        }
        let grid = self.grid(place.grid).filter(|grid| grid.contains(place.row, place.column));
        let (mut explanation, notation) =
            grid.map(|grid| (grid.explain(place.row, place.column), grid.notation)).unwrap_or_default();
        let factors =
            explanation.terms.iter_mut().flat_map(|term| &mut term.factors).chain(&mut explanation.divisor);
        for source in factors.filter_map(|factor| factor.source.as_mut()) {
            if self.settings.parameter(source.grid).is_some() && self.view_of(source.grid).is_none() {
                *source = Item::place_of(source.grid);
            }
        }
        (explanation, notation)
    }

    fn sources(&self) -> Vec<Factor> {
        self.subject().map(|place| self.explanation(place).0.sourced().cloned().collect()).unwrap_or_default()
    }

    /// Goes round the sidebar, the panels, and the explanation if it has factors to choose from.
    pub fn cycle_focus(&mut self, by: isize) {
        let panel = |id| Focus { panel: Some(id), in_sidebar: false, reading: None };
        let (panels, current) = (self.view().panels(), self.panel());
        let mut stops = vec![Focus { panel: current, in_sidebar: true, reading: None }];
        stops.extend(panels.map(panel));
        let subject = self.cursor().filter(|place| self.explanation(*place).0.sourced().next().is_some());
        stops.extend(subject.map(|place| Focus { reading: Some(0), ..panel(place.grid) }));
        let here = match self.focus {
            Focus { reading: Some(_), .. } => stops.len() - 1,
            Focus { in_sidebar: true, .. } => 0,
            _ => stops.iter().position(|stop| Some(*stop) == current.map(panel)).unwrap_or(0),
        };
        self.focus = stops[(here as isize + by).rem_euclid(stops.len() as isize) as usize];
    }

    pub fn cycle_view(&mut self, by: isize) {
        let (views, now) = (self.views(), self.view());
        let Some(index) = views.iter().position(|view| view.name == now.name) else { return };
        self.choose_view(views[(index as isize + by).rem_euclid(views.len() as isize) as usize]);
    }

    pub fn choose_view(&mut self, view: View) {
        let is_new_timeline = view.timeline != self.view().timeline;
        self.view = Some(view.name.into());
        self.focus = Focus { in_sidebar: self.focus.in_sidebar, ..Focus::default() };
        if is_new_timeline {
            self.playback = None;
            self.point_at_step(!self.focus.in_sidebar);
        }
    }

    /// Returns the cell that the cursor moved to, if it was a grid's cursor that moved.
    pub fn move_focused(&mut self, motion: Motion) -> Option<Place> {
        if let Some(reading) = self.focus.reading {
            self.focus.reading = Some(moved(reading, self.sources().len(), motion));
            return None;
        }
        if self.focus.in_sidebar {
            self.move_selection(motion);
            return None;
        }
        self.move_in(self.panel()?, motion)
    }

    /// Pages and ends go along the longer axis.
    pub fn move_in(&mut self, panel: &'static str, motion: Motion) -> Option<Place> {
        let (scrolled, own) = match self.figure(panel)? {
            Figure::Text(_, paragraphs) => (Some((panel, paragraphs.len(), 1)), None),
            Figure::Chart(chart) => (chart.pan, None),
            Figure::Grid(grid) => (None, (!grid.is_empty()).then(|| self.cursor_in(panel, &grid))),
        };
        if let Some((axis, len, stride)) = scrolled {
            let from = self.at().position(axis, len);
            let strides = moved(from / stride.max(1), len.div_ceil(stride.max(1)) + 1, motion);
            self.positions.insert(axis.into(), (strides * stride).min(len.saturating_sub(1)));
            return None;
        }
        let mut place = own.or_else(|| self.cursor())?;
        let (rows, columns) = self.grid(place.grid).map(|grid| (grid.rows.len, grid.columns.len))?;
        let is_across = match motion {
            Motion::Left | Motion::Right => true,
            Motion::Up | Motion::Down => false,
            _ => columns > rows,
        };
        match is_across {
            true => place.column = moved(place.column, columns, motion),
            false => place.row = moved(place.row, rows, motion),
        }
        self.place_cursor(place);
        Some(place)
    }

    /// Goes to the selected factor's source, or else to the first source of the term that matters most.
    pub fn follow(&mut self) -> Option<()> {
        let explanation = self.explanation(self.subject()?).0;
        let heaviest =
            explanation.terms.iter().filter(|term| term.factors.iter().any(|factor| factor.source.is_some()));
        let heaviest = heaviest.rev().max_by(|a, b| a.log_magnitude().0.total_cmp(&b.log_magnitude().0));
        let factor = match self.focus.reading {
            Some(index) => explanation.sourced().nth(index),
            None => heaviest
                .into_iter()
                .flat_map(|term| &term.factors)
                .chain(explanation.sourced())
                .find(|factor| factor.source.is_some()),
        }?;
        let place = factor.source?;
        let holder = self.view_of(place.grid);
        let in_sidebar =
            holder.is_none_or(|holder| holder.name != self.view().name) && self.is_in_sidebar(place.grid);
        (in_sidebar || holder.is_some()).then_some(())?;
        self.leave_footprint();
        self.playback = None;
        if let Some(holder) = holder.filter(|_| !in_sidebar) {
            self.view = Some(holder.name.into());
        }
        if let Some(step) = factor.step {
            self.go_to(step);
        }
        if in_sidebar {
            self.select(place);
        } else {
            self.place_cursor(place);
            self.focus_on(place.grid);
        }
        Some(())
    }

    pub fn come_back(&mut self) {
        if let Some(Footprint { focus, view, steps, positions }) = self.trail.pop() {
            (self.focus, self.view, self.steps, self.positions) = (focus, view, steps, positions);
        }
    }
}
