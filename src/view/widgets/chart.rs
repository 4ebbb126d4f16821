//! Draws a chart in braille, or with one glyph for each series where there is no braille or no colour.

use super::Painter;
use crate::explain::Tone;
use crate::report::{Chart, Mark, Series, ticks};
use crate::view::Theme;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::symbols::Marker;
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{Canvas, Points};

const GLYPHS: [char; 7] = ['o', 'x', '+', '#', '@', '%', '&'];

/// Maps data to the unit square.
struct Frame {
    x: [f64; 2],
    y: [f64; 2],
    area: Rect,
}

impl Frame {
    fn unit(&self, (x, y): (f64, f64)) -> (f64, f64) {
        ((x - self.x[0]) / (self.x[1] - self.x[0]), (y - self.y[0]) / (self.y[1] - self.y[0]))
    }

    fn column(&self, x: f64) -> usize {
        (self.unit((x, 0.0)).0 * (f64::from(self.area.width) * 2.0 - 1.0) / 2.0 + 0.25) as usize
    }

    fn row(&self, y: f64) -> usize {
        ((1.0 - self.unit((0.0, y)).1) * (f64::from(self.area.height) * 4.0 - 1.0) / 4.0 + 0.125) as usize
    }

    /// The dots that make up a series, in the unit square.
    fn dots(&self, series: &Series) -> Vec<(f64, f64)> {
        let (across, down) = (f64::from(self.area.width) * 2.0, f64::from(self.area.height) * 4.0);
        let between = |from: (f64, f64), to: (f64, f64)| {
            let length = ((to.0 - from.0).abs() * across).max((to.1 - from.1).abs() * down);
            let count = length.ceil().clamp(1.0, 4.0 * (across + down));
            let along =
                move |share: f64| (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share);
            (1..=count as usize).map(move |index| along(index as f64 / count))
        };
        let points: Vec<_> = series.points.iter().map(|&point| self.unit(point)).collect();
        let joined = points
            .iter()
            .take(1)
            .copied()
            .chain(points.windows(2).flat_map(|pair| between(pair[0], pair[1])));
        match &series.mark {
            Mark::Dots => points.clone(),
            Mark::Line => joined.collect(),
            Mark::Dashed => joined
                .filter(|(x, y)| (((x * across).round() + (y * down).round()) as usize) % 4 < 2)
                .collect(),
            Mark::Bars(width) => {
                let (half, floor) =
                    (0.42 * width / (self.x[1] - self.x[0]), self.unit((0.0, 0.0)).1.clamp(0.0, 1.0));
                let tops = points.iter().filter(|(_, y)| *y != floor);
                let tops = tops.flat_map(|&(x, y)| between((x - half, y), (x + half, y)));
                tops.flat_map(|top| between((top.0, floor), top)).collect()
            }
            Mark::Labels(_) => Vec::new(),
        }
    }
}

fn glyph(series: &Series, chart: &Chart, theme: Theme) -> Option<char> {
    let is_coloured = |series: &&Series| matches!(series.tone, Tone::Series(_)) && !series.name.is_empty();
    let needs_glyphs = !theme.colour && chart.series.iter().filter(is_coloured).count() > 1;
    match (series.tone, &series.mark) {
        (Tone::Series(index), _) if (theme.ascii || needs_glyphs) && !series.name.is_empty() => {
            Some(GLYPHS[index % GLYPHS.len()])
        }
        _ if !theme.ascii => None,
        (_, Mark::Dashed) => Some('-'),
        (Tone::Dim | Tone::Series(_), _) => Some('.'),
        _ => Some('*'),
    }
}

pub fn draw_chart(chart: &Chart, area: Rect, painter: &mut Painter) {
    let theme = painter.theme;
    let [x, y] = chart.bounds();
    let legend = draw_legend(chart, area, painter);
    let axes = u16::from(!chart.without_axes);
    let height = area.height.saturating_sub(legend + axes);
    let y_ticks = match (chart.without_axes, chart.y_labels.as_slice()) {
        (true, _) => Vec::new(),
        (_, []) => {
            let mut finer = (usize::from(height / 3).clamp(2, 6)..8).map(|wanted| ticks(y, wanted));
            finer.find(|ticks| ticks.len() > 1).unwrap_or_default()
        }
        (_, labels) => labels.iter().map(|(position, label)| (*position, theme.fitted(label, 10))).collect(),
    };
    // A margin that rarely changes keeps the plot still while it animates.
    let margin =
        y_ticks.iter().map(|(_, label)| painter.width(label) + 1).max().map_or(0, |widest| widest.max(5))
            as u16;
    let width = area.width.saturating_sub(margin + 1 + axes);
    if width < 2 || height == 0 {
        return;
    }
    let frame = Frame { x, y, area: Rect::new(area.x + margin + axes, area.y + legend, width, height) };
    draw_marks(chart, &frame, painter);
    if chart
        .size
        .filter(|_| chart.without_axes)
        .is_some_and(|(columns, lines)| columns > usize::from(area.width) || lines > usize::from(area.height))
    {
        painter.text(area, 1, 0, "cramped: F enlarges", theme.tone(Tone::Bad));
    }
    if chart.without_axes {
        return;
    }
    let (left, top, bottom) = (usize::from(margin), usize::from(legend), usize::from(legend + height));
    for row in top..bottom {
        painter.text(area, left, row, "│", theme.dim());
    }
    for (position, label) in y_ticks {
        painter.text_before(area, left + 1, top + frame.row(position), &format!("{label}┤"), theme.dim());
    }
    let end =
        painter.text_before(area, usize::from(area.width) - 1, bottom, &chart.x_name, theme.dim().italic());
    let labels = if chart.x_labels.is_empty() {
        ticks(x, usize::from(width / 12).max(2))
    } else {
        chart.x_labels.clone()
    };
    let mut free = 0;
    for (position, label) in labels {
        let label_width = painter.width(&label);
        let start = (left + 1 + frame.column(position)).saturating_sub(label_width / 2);
        if start >= free && start + label_width < end {
            free = painter.text(area, start, bottom, &label, theme.dim()) + 1;
        }
    }
    if let Some(cursor) = chart.cursor.filter(|cursor| (x[0]..=x[1]).contains(cursor)) {
        let column = frame.area.x + (frame.column(cursor) as u16).min(width - 1);
        let is_free = |y: &u16| painter.buffer.cell((column, *y)).is_some_and(|cell| cell.symbol() == " ");
        if let Some(y) = (frame.area.top()..=frame.area.bottom()).rev().find(is_free) {
            painter.text(Rect::new(column, y, 1, 1), 0, 0, "▲", ratatui::style::Style::reset());
        }
    }
}

/// Returns the number of lines that it took.
fn draw_legend(chart: &Chart, area: Rect, painter: &mut Painter) -> u16 {
    let theme = painter.theme;
    let mut x = 1;
    if !chart.y_name.is_empty() {
        x = painter.text(area, x, 0, &chart.y_name, theme.dim().italic()) + 2;
    }
    for series in chart.series.iter().filter(|series| !series.name.is_empty()) {
        let sample = glyph(series, chart, theme).unwrap_or(match series.mark {
            Mark::Line => '─',
            Mark::Dashed => '┄',
            Mark::Bars(_) => '█',
            Mark::Dots | Mark::Labels(_) => '●',
        });
        x = painter.text(area, x, 0, &format!("{sample} {}", series.name), theme.tone(series.tone)) + 2;
    }
    u16::from(x > 1)
}

fn draw_marks(chart: &Chart, frame: &Frame, painter: &mut Painter) {
    let theme = painter.theme;
    let canvas = Canvas::default().x_bounds([0.0, 1.0]).y_bounds([0.0, 1.0]).paint(|context| {
        let mut current = Marker::Braille;
        for series in &chart.series {
            let marker = glyph(series, chart, theme).map_or(Marker::Braille, Marker::Custom);
            if std::mem::replace(&mut current, marker) != marker {
                context.marker(marker);
            }
            let color = theme.tone(series.tone).fg.unwrap_or(Color::Reset);
            context.draw(&Points { coords: &frame.dots(series), color });
        }
    });
    canvas.render(frame.area, painter.buffer);
    let mut taken: Vec<(usize, usize, usize)> = Vec::new();
    for series in &chart.series {
        let Mark::Labels(words) = &series.mark else { continue };
        let inside =
            |point: &(f64, f64)| <[f64; 2]>::from(frame.unit(*point)).iter().all(|x| (0.0..=1.0).contains(x));
        for (&(x, y), word) in series.points.iter().zip(words).filter(|(point, _)| inside(point)) {
            let (width, row) = (painter.width(word), frame.row(y));
            let start = frame
                .column(x)
                .saturating_sub(width / 2)
                .min(usize::from(frame.area.width).saturating_sub(width));
            let free = |row: &usize| {
                taken.iter().all(|&(y, from, to)| y != *row || start > to || start + width < from)
            };
            // A word that would cover another moves a line, or else gives way.
            if let Some(row) = [row, row + 1, row.saturating_sub(1)].into_iter().find(free) {
                let style = ratatui::style::Style::reset().patch(theme.tone(series.tone)).bold();
                taken.push((row, start, painter.text(frame.area, start, row, word, style)));
            }
        }
    }
}
