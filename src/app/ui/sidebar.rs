//! The sidebar: the parameters and the model.

use super::{Frame, Target};
use crate::app::sidebar::Item;
use crate::explain::Place;
use crate::view::widgets::{GridView, Painter, natural_height, window_start};
use crate::view::{Kind, Parameter, Shown};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// A sheet that is not selected shows at least this many of its rows.
const LEAST_ROWS: usize = 4;

impl Frame<'_> {
    /// Draws the whole list off the screen, then shows the part around the selection.
    pub fn sidebar(&mut self, outer: Rect) {
        let tab = self.app.tab();
        let has_keys = tab.focus.in_sidebar && tab.focus.reading.is_none();
        let area = self.painter.panel(outer, tab.settings.title(), has_keys);
        self.targets.push((outer, Target::Sidebar));
        let (items, selected, room) = (tab.sidebar(), tab.selected(), usize::from(area.height));
        let rows_of = |item: &Item, most: usize| {
            if let Item::Sheet(_, rows, _) = item { 1 + most.min(*rows) } else { 1 }
        };
        let height = |most: usize| items.iter().map(|item| rows_of(item, most)).sum::<usize>();
        let most = (LEAST_ROWS..room).rev().find(|most| height(*most) <= room).unwrap_or(LEAST_ROWS);
        let is_sheet = |item: &Item| matches!(item, Item::Sheet(..));
        let seams = items.windows(2).filter(|pair| pair.iter().any(is_sheet)).count();
        let gap = usize::from(height(most) + seams <= room);

        let mut list = Buffer::empty(Rect::new(0, 0, area.width, (height(most) + 2 * items.len()) as u16));
        let mut painter = Painter { buffer: &mut list, theme: self.app.theme };
        let (mut cells, mut y) = (Vec::new(), 0);
        for (index, item) in items.iter().enumerate() {
            y += if index > 0 && (is_sheet(item) || is_sheet(&items[index - 1])) { gap } else { 0 };
            let own = selected.filter(|place| place.grid == item.id());
            let cursor = own.map(|_| has_keys);
            let mut slot = Rect::new(0, y as u16, area.width, 1);
            match *item {
                Item::Parameter(parameter) => {
                    self.parameter(slot, parameter, cursor, &mut painter);
                    cells.push((slot, Item::place_of(parameter.name)));
                }
                Item::Sheet(id, rows, _) => {
                    let Some(grid) = tab.grid(id) else { continue };
                    let lit = self.lights.first_in(id).filter(|&(row, column)| grid.contains(row, column));
                    let own = own.map(|Place { row, column, .. }| (row, column));
                    let anchor = own.or(lit).unwrap_or_default();
                    let first = window_start(anchor.0, rows, most);
                    slot.height = (natural_height(&grid).0 - rows + rows.min(most)) as u16;
                    let compact = Some(first..rows.min(first + most));
                    cells.extend(
                        GridView { id, grid: &grid, anchor, cursor, lights: &self.lights, compact }
                            .draw(slot, &mut painter),
                    );
                }
            }
            y += usize::from(slot.height);
        }

        let selected_line =
            cells.iter().find(|(_, place)| Some(*place) == selected).map_or(0, |(cell, _)| cell.y);
        let top = window_start(selected_line.into(), y, room) as u16;
        let window = Rect { x: 0, y: top, ..area };
        for position in window.intersection(list.area).positions() {
            self.painter.buffer[(area.x + position.x, area.y + position.y - top)] = list[position].clone();
        }
        let shown = cells.into_iter().filter(|(cell, _)| (top..top + area.height).contains(&cell.y));
        self.targets.extend(shown.map(|(cell, place)| {
            (Rect { x: area.x + cell.x, y: area.y + cell.y - top, ..cell }, Target::Setting(place))
        }));
        let below = y.saturating_sub(usize::from(top) + room);
        let more = [(top > 0, "↑"), (below > 0, "↓")]
            .into_iter()
            .filter_map(|(is_hidden, arrow)| is_hidden.then_some(arrow));
        let more: String = more.collect();
        if !more.is_empty() {
            self.painter.text(
                outer,
                2,
                usize::from(outer.height) - 1,
                &format!(" {more} more "),
                self.app.theme.dim(),
            );
        }
    }

    fn parameter(&self, slot: Rect, parameter: &Parameter, cursor: Option<bool>, painter: &mut Painter) {
        let (tab, theme) = (self.app.tab(), self.app.theme);
        let set = tab.settings.text(parameter);
        let room = usize::from(slot.width).saturating_sub(painter.width(parameter.label) + 4);
        // While a new value is being solved, the last solution still speaks of the old one.
        let is_new = tab.good.as_ref().is_some_and(|good| good.get(parameter) != tab.settings.get(parameter));
        let value = match (if is_new { Shown::AsSet } else { tab.shown(parameter) }, parameter.kind) {
            (Shown::Resolved(value), _)
                if set == "auto" && !value.contains(set) && value.len() + 7 <= room =>
            {
                format!("{value} (auto)")
            }
            (Shown::Resolved(value), _) => value,
            (_, Kind::List) => tab.settings.list(parameter).join("; "),
            (_, Kind::File) => set.trim_end_matches('/').rsplit('/').next().unwrap_or(set).to_owned(),
            _ => set.to_owned(),
        };
        let end = usize::from(slot.width) - 1;
        painter.text(slot, 1, 0, parameter.label, Style::new());
        let style = match (cursor, value.is_empty()) {
            (Some(true), _) => Style::new().reversed().bold(),
            (Some(false), _) => Style::new().bold(),
            (None, true) => theme.dim(),
            (None, false) => Style::new(),
        };
        let style = self
            .lights
            .of(Item::place_of(parameter.name))
            .map_or(style, |colour| style.patch(theme.lit(colour)));
        let value = theme.fitted(if value.is_empty() { "none" } else { &value }, room);
        let start = painter.text_before(slot, end, 0, &value, style);
        painter.text_before(slot, start, 0, if cursor.is_some() { "▸" } else { "" }, Style::new());
    }
}
