//! Charts as one SVG image, stacked.

use super::{Chart, Mark, Series, ticks, visible};
use crate::error::{Error, Result};
use crate::explain::Tone;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use std::io::Write;

const FONT: &str = "sans-serif";
const SIZE: (u32, u32) = (860, 480);

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(90, 90, 90),
];

type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;
type Plot<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

pub fn write(charts: &[&Chart], out: &mut dyn Write) -> Result<()> {
    let mut image = String::new();
    let drawn: Drawn = {
        let sizes: Vec<_> = charts.iter().map(|chart| size(chart)).collect();
        let (width, height) =
            sizes.iter().fold((0, 0), |whole, size| (size.0.max(whole.0), size.1.max(whole.1)));
        let page =
            SVGBackend::with_string(&mut image, (width, height * charts.len() as u32)).into_drawing_area();
        let areas = page.split_evenly((charts.len(), 1));
        let each = || charts.iter().zip(&areas).try_for_each(|(chart, area)| draw(chart, area));
        page.fill(&WHITE).and_then(|()| each()).and_then(|()| page.present())
    };
    drawn
        .map_err(|error| Error::input(format!("the chart cannot be drawn: {error}"), "Export it as CSV."))?;
    Ok(out.write_all(image.as_bytes())?)
}

fn size(chart: &Chart) -> (u32, u32) {
    let (columns, lines) = chart.size.unwrap_or_default();
    (SIZE.0.max(9 * columns.min(100_000) as u32), SIZE.1.max(24 * lines.min(100_000) as u32))
}

fn draw(chart: &Chart, area: &DrawingArea<SVGBackend, Shift>) -> Drawn {
    let [x, y] = chart.bounds();
    let margin = if chart.without_axes { 0 } else { 1 };
    let mut plot = ChartBuilder::on(area)
        .caption(visible(&chart.title), (FONT, 20))
        .margin(24)
        .x_label_area_size(44 * margin)
        .y_label_area_size(80 * margin)
        .build_cartesian_2d(x[0]..x[1], y[0]..y[1])?;
    if !chart.without_axes {
        let mut mesh = plot.configure_mesh();
        mesh.x_desc(visible(&chart.x_name)).y_desc(visible(&chart.y_name)).label_style((FONT, 14));
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.08)).x_labels(0).y_labels(0).draw()?;
        let labels = if chart.y_labels.is_empty() { ticks(y, 6) } else { chart.y_labels.clone() };
        for (position, label) in labels {
            plot.draw_series(LineSeries::new([(x[0], position), (x[1], position)], BLACK.mix(0.08)))?;
            let (across, down) = plot.backend_coord(&(x[0], position));
            let style = centred(BLACK).pos(Pos::new(HPos::Right, VPos::Center));
            area.draw(&Text::new(visible(&label), (across - 6, down - area.get_base_pixel().1), style))?;
        }
        let labels = if chart.x_labels.is_empty() { ticks(x, 8) } else { chart.x_labels.clone() };
        for (position, label) in labels {
            let (across, down) = plot.backend_coord(&(position, y[0]));
            let below = (across, down - area.get_base_pixel().1 + 14);
            area.draw(&Text::new(visible(&label), below, centred(BLACK)))?;
        }
    }
    chart.series.iter().try_for_each(|series| draw_series(series, &mut plot))?;
    if chart.series.iter().any(|series| !series.name.is_empty()) {
        let mut legend = plot.configure_series_labels();
        legend
            .position(emptiest_corner(chart))
            .label_font((FONT, 14))
            .background_style(WHITE.mix(0.8))
            .draw()?;
    }
    Ok(())
}

fn emptiest_corner(chart: &Chart) -> SeriesLabelPosition {
    use SeriesLabelPosition::{LowerRight, UpperLeft, UpperRight};
    let [x, y] = chart.bounds();
    let near =
        |value: f64, range: [f64; 2], end: usize| (value - range[end]).abs() < 0.3 * (range[1] - range[0]);
    let points = || chart.series.iter().flat_map(|series| &series.points);
    let crowding =
        |across, up| points().filter(|point| near(point.0, x, across) && near(point.1, y, up)).count();
    let corners = [(crowding(1, 1), UpperRight), (crowding(0, 1), UpperLeft), (crowding(1, 0), LowerRight)];
    corners.into_iter().min_by_key(|(points, _)| *points).map_or(UpperRight, |(_, corner)| corner)
}

/// A word at the edge of the plot leans inwards.
fn label_style(colour: RGBColor, x: f64, range: &std::ops::Range<f64>) -> TextStyle<'static> {
    match (x - range.start) / (range.end - range.start) {
        ..0.01 => centred(colour).pos(Pos::new(HPos::Left, VPos::Bottom)),
        0.99.. => centred(colour).pos(Pos::new(HPos::Right, VPos::Bottom)),
        _ => centred(colour),
    }
}

fn centred(colour: RGBColor) -> TextStyle<'static> {
    (FONT, 15).into_font().color(&colour).pos(Pos::new(HPos::Center, VPos::Center))
}

fn draw_series(series: &Series, plot: &mut Plot) -> Drawn {
    let colour = match series.tone {
        Tone::Plain => BLACK,
        Tone::Dim => RGBColor(150, 150, 150),
        Tone::Series(index) => PALETTE[index % PALETTE.len()],
        Tone::Good => PALETTE[2],
        Tone::Bad => PALETTE[1],
    };
    let points = series.points.iter().copied();
    let across = plot.x_range();
    let stroke = colour.stroke_width(2);
    let drawn = match &series.mark {
        Mark::Line => plot.draw_series(LineSeries::new(points, stroke))?,
        Mark::Dashed => plot.draw_series(DashedLineSeries::new(points, 6, 5, stroke))?,
        Mark::Dots => plot.draw_series(points.map(|point| Circle::new(point, 2, colour.filled())))?,
        Mark::Bars(width) => plot.draw_series(points.map(|(x, y)| {
            Rectangle::new([(x - width * 0.46, 0.0), (x + width * 0.46, y)], colour.mix(0.5).filled())
        }))?,
        Mark::Labels(words) => plot.draw_series(points.zip(words).map(|(point, word)| {
            Text::new(visible(word).into_owned(), point, label_style(colour, point.0, &across))
        }))?,
    };
    if !series.name.is_empty() {
        drawn
            .label(visible(&series.name))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 18, y)], stroke));
    }
    Ok(())
}
