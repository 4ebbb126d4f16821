//! Draws the part of a grid that is around the cursor.

use super::{Lights, Painter};
use crate::explain::{Axis, Cell, Grid, Place, Tone, Value};
use ratatui::layout::Rect;
use ratatui::style::Style;
use std::ops::Range;
use unicode_width::UnicodeWidthStr;

/// Column widths are judged over blocks of this many columns.
const BLOCK: usize = 16;

/// The first of `room` visible items. It moves by half pages, since scrolling rewrites a whole panel,
/// and it follows from the cursor alone, so that a screen does not depend on how it was reached.
pub fn window_start(cursor: usize, len: usize, room: usize) -> usize {
    let half = (room / 2).max(1);
    let start = if cursor < room { 0 } else { ((cursor - room) / half + 1) * half };
    start.min(len.saturating_sub(room))
}

fn header_height(grid: &Grid) -> usize {
    1 + usize::from(grid.columns.detail.is_some())
}

/// The lines that show every row: without the cells' notes, and with them.
pub fn natural_height(grid: &Grid) -> (usize, usize) {
    let plain = header_height(grid) + grid.rows.len;
    (plain, plain + if grid.annotated { grid.rows.len } else { 0 })
}

/// The columns that show a grid whole, judged by its first rows. Past a screen's width it stops counting.
pub fn natural_width(grid: &Grid, painter: &Painter) -> usize {
    let rows = 0..grid.rows.len.min(BLOCK);
    let labels = rows
        .clone()
        .map(|row| (grid.rows.label)(row))
        .chain([grid.rows.name.clone(), grid.columns.name.clone()]);
    let margin = labels.map(|label| painter.width(&label)).max().unwrap_or(0);
    let measured = (0..grid.columns.len.min(BLOCK))
        .map(|column| 2 + column_width(grid, &rows, column, true, false, painter));
    margin + 2 + measured.sum::<usize>() * grid.columns.len.clamp(BLOCK, 1_000) / BLOCK
}

fn column_width(
    grid: &Grid,
    rows: &Range<usize>,
    column: usize,
    roomy: bool,
    notes: bool,
    painter: &Painter,
) -> usize {
    let cells = rows.clone().map(|row| {
        let cell = grid.cell(row, column);
        // Room for any probability, so that columns stay put as they fill.
        let fills = matches!(cell.value, Value::Pending | Value::Probability(_));
        let reserved = if fills && roomy { grid.decimals + 3 } else { 0 };
        let note = if notes { painter.width(&cell.note).min(12) } else { 0 };
        painter.width(&grid.show(&cell)).max(reserved).max(note)
    });
    let detail = grid.columns.detail.as_ref().map(|(_, label)| label(column));
    let labels = [Some((grid.columns.label)(column)), detail].into_iter().flatten();
    cells.chain(labels.map(|label| painter.width(&label).min(18))).max().unwrap_or(0)
}

pub struct GridView<'a> {
    pub id: &'static str,
    pub grid: &'a Grid<'a>,
    /// The cell to keep in sight.
    pub anchor: (usize, usize),
    /// Whether that cell is the cursor, and if so whether its panel has the focus.
    pub cursor: Option<bool>,
    pub lights: &'a Lights,
    /// For the sidebar: these rows, closely spaced, under the grid's title.
    pub compact: Option<Range<usize>>,
}

struct Column {
    index: usize,
    left: usize,
    width: usize,
    flush_left: bool,
}

impl GridView<'_> {
    /// Returns where each cell was drawn.
    pub fn draw(&self, area: Rect, painter: &mut Painter) -> Vec<(Rect, Place)> {
        let (grid, theme) = (self.grid, painter.theme);
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        let header = header_height(grid);
        let lines_each = if grid.annotated && natural_height(grid).1 <= height { 2 } else { 1 };
        let rows = self.compact.clone().unwrap_or_else(|| {
            let room = height.saturating_sub(header) / lines_each;
            let first = window_start(self.anchor.0, grid.rows.len, room);
            first..grid.rows.len.min(first + room)
        });
        let detail = grid.columns.detail.as_ref().map_or("", |(name, _)| name);
        let both = format!("{} \\ {}", grid.rows.name, grid.columns.name);
        let corner = match (&self.compact, grid.rows.name.as_str(), grid.columns.name.as_str()) {
            (Some(_), ..) => &grid.title,
            (None, rows, "") => rows,
            (None, rows, _)
                if !rows.is_empty()
                    && detail.is_empty()
                    && natural_width(grid, painter) + both.width() <= width =>
            {
                &both
            }
            (None, _, columns) => columns,
        };
        let labels: Vec<String> = rows.clone().map(|row| (grid.rows.label)(row)).collect();
        let names = labels.iter().map(String::as_str).chain([corner, detail]);
        let share = if grid.columns.len > 1 { width * 2 / 5 } else { width * 3 / 4 };
        let margin = 1 + names.map(|label| painter.width(label)).max().unwrap_or(0).min(share);
        let columns = self.columns(&rows, margin, width, lines_each == 2, painter);

        let corner_style = if self.compact.is_some() { Style::new().bold() } else { theme.dim() };
        painter.text(area, 1, 0, &theme.fitted(corner, margin - 1), corner_style);
        painter.text(area, 1, 1, detail, theme.dim());
        for column in &columns {
            let mut heading = |y, label: String, style| self.aligned(area, column, y, &label, style, painter);
            heading(0, (grid.columns.label)(column.index), label_style(&grid.columns, column.index, theme));
            if let Some((_, label)) = &grid.columns.detail {
                heading(1, label(column.index), Style::new().bold());
            }
        }
        let mut drawn = Vec::new();
        for (row, label) in rows.clone().zip(&labels) {
            let y = header + (row - rows.start) * lines_each;
            painter.text(area, 1, y, &theme.fitted(label, margin - 1), label_style(&grid.rows, row, theme));
            for column in &columns {
                let place = Place::new(self.id, row, column.index);
                self.draw_cell(area, column, y, place, lines_each == 2, painter);
                let (x, y) = (area.x + column.left as u16, area.y + y as u16);
                drawn.push((
                    Rect::new(x, y, column.width as u16, lines_each as u16).intersection(area),
                    place,
                ));
            }
        }
        let more = [
            (columns.first().is_some_and(|first| first.index > 0), 0, 0, "‹"),
            (
                columns.last().is_some_and(|last| last.index + 1 < grid.columns.len),
                width.saturating_sub(1),
                0,
                "›",
            ),
            (rows.start > 0, 0, header, "↑"),
            (rows.end < grid.rows.len, 0, height.saturating_sub(1), "↓"),
        ];
        for (_, x, y, arrow) in more.into_iter().filter(|(hidden, ..)| *hidden) {
            painter.text(area, x, y, arrow, theme.dim());
        }
        drawn
    }

    fn columns(
        &self,
        rows: &Range<usize>,
        margin: usize,
        width: usize,
        notes: bool,
        painter: &Painter,
    ) -> Vec<Column> {
        let grid = self.grid;
        let room = width.saturating_sub(margin + 1).max(1);
        let gap = if self.compact.is_some() { 1 } else { 2 };
        let measure = |column| {
            (gap + column_width(grid, rows, column, self.compact.is_none(), notes, painter)).min(room)
        };
        let block = self.anchor.1 / BLOCK * BLOCK;
        let near: Vec<usize> = (block..grid.columns.len.min(block + BLOCK)).map(measure).collect();
        let measure =
            |index: usize| near.get(index.wrapping_sub(block)).copied().unwrap_or_else(|| measure(index));
        let mean = near.iter().sum::<usize>().div_ceil(near.len().max(1)).max(1);
        let mut first = window_start(self.anchor.1, grid.columns.len, (room / mean).max(1));
        if near.len() == grid.columns.len && near.iter().sum::<usize>() <= room {
            first = 0;
        }
        while first < self.anchor.1 && (first..=self.anchor.1).map(measure).sum::<usize>() > room {
            first += 1;
        }
        // In the sidebar a sheet ends at the right edge, as the parameters' values do.
        let is_spread = self.compact.is_some() && near.len() == grid.columns.len && !grid.flush_left;
        let spare = if is_spread { room.saturating_sub(near.iter().sum()) } else { 0 };
        let wider = (spare / near.len().max(1)).min(2);
        let measure = |index| measure(index) + wider;
        let mut left = margin + spare - wider * near.len();
        let placed = (first..grid.columns.len).map_while(|index| {
            let remaining = (margin + room).saturating_sub(left);
            // Prose is still worth showing when cut; a number is not.
            let is_number = |row| grid.cell(row, index).value.number().is_some();
            let flush_left = grid.flush_left && !rows.clone().any(is_number);
            let width =
                if flush_left && remaining > 10 { measure(index).min(remaining) } else { measure(index) };
            left += width;
            (width <= remaining).then_some(Column { index, left: left - width, width, flush_left })
        });
        placed.collect()
    }

    /// Returns where the text starts.
    fn aligned(
        &self,
        area: Rect,
        column: &Column,
        y: usize,
        text: &str,
        style: Style,
        painter: &mut Painter,
    ) -> usize {
        let indent = if column.flush_left && self.compact.is_none() { 2 } else { 1 };
        let text = painter.theme.fitted(text, column.width.saturating_sub(indent));
        let padding = column.width.saturating_sub(text.width());
        let start = column.left + if column.flush_left { padding.min(indent) } else { padding };
        painter.text(area, start, y, &text, style);
        start
    }

    fn draw_cell(
        &self,
        area: Rect,
        column: &Column,
        y: usize,
        place: Place,
        notes: bool,
        painter: &mut Painter,
    ) {
        let theme = painter.theme;
        let mut cell = self.grid.cell(place.row, place.column);
        let is_copy = self.compact.is_some()
            && self.lights.answer.is_some()
            && cell.value.number() == self.lights.answer;
        if self.lights.veiled == Some(place)
            || is_copy && !self.grid.explain(place.row, place.column).terms.is_empty()
        {
            cell = Cell::text("?").toned(Tone::Bad);
        }
        let cursor = self.cursor.filter(|_| self.anchor == (place.row, place.column));
        let tone = theme.tone(if cell.value == Value::Pending { Tone::Dim } else { cell.tone });
        let ground = cell.heat.filter(|_| self.compact.is_none()).map(|heat| theme.heat(heat));
        let lit = self.lights.of(place).map(|index| theme.lit(index));
        let plain = lit.or(ground).unwrap_or(tone);
        if let (Some(ground), None) = (ground, lit) {
            painter.text(area, column.left, y, &" ".repeat(column.width), ground);
        }
        let style = match cursor {
            Some(true) => plain.reversed().bold(),
            Some(false) => plain.bold(),
            None => plain,
        };
        let start = self.aligned(area, column, y, &self.grid.show(&cell), style, painter);
        let pointer = cursor.map(|_| '▸');
        let mark = cell.mark.filter(|_| !notes || cell.note.is_empty());
        let marks: String = pointer.into_iter().chain(mark).take(start - column.left).collect();
        painter.text_before(area, start, y, &marks, ground.filter(|_| lit.is_none()).unwrap_or(tone));
        if notes {
            let style = if cell.tone == Tone::Plain { theme.dim() } else { tone };
            self.aligned(area, column, y + 1, &cell.note, style, painter);
        }
    }
}

fn label_style(axis: &Axis, index: usize, theme: crate::view::Theme) -> Style {
    theme.tone(if axis.coloured { Tone::Series(index) } else { Tone::Dim })
}
