//! Draws the README's picture from the explorer's own screens:
//! `cargo run --release --example picture > docs/picture.svg`.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use trellis::app::{App, Input, Key, Workspace};
use trellis::view::Theme;

const COLUMNS: u16 = 100;
const ROWS: u16 = 28;
const CELL: (u16, u16) = (8, 16);
const INK: &str = "#e4e4e4";
const PAPER: &str = "#16161a";
/// The keys that lead to each frame.
const FRAMES: [&str; 11] = ["2gnnnn", "n", "5g", "nnnn", "nnnnnnnn", "G", "4G", "7G", "8G", "9G", "1"];
const SECONDS_EACH: usize = 2;

fn main() {
    let mut app = App::new(Workspace::new(&trellis::panes::all()), Theme::FULL);
    let (width, height) = (COLUMNS * CELL.0 + 16, ROWS * CELL.1 + 16);
    println!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-8 -8 {width} {height}" width="{width}""#);
    println!(r#" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13.3">"#);
    for (index, keys) in FRAMES.into_iter().enumerate() {
        for key in keys.chars() {
            app.handle(Input::Key(Key::Char(key)));
            app.settle();
        }
        let mut buffer = Buffer::empty(Rect::new(0, 0, COLUMNS, ROWS));
        app.draw(&mut buffer);
        // Each frame covers the first, which is what a viewer without animation shows.
        let visibility = |shown| if shown == index { "visible" } else { "hidden" };
        println!(r#"<g visibility="{}">"#, visibility(0));
        if index > 0 {
            let values = (0..FRAMES.len()).map(visibility).collect::<Vec<_>>().join(";");
            let timing = format!(r#"dur="{}s" repeatCount="indefinite""#, FRAMES.len() * SECONDS_EACH);
            println!(r#"<animate attributeName="visibility" values="{values}" {timing}/>"#);
        }
        println!(r#"<rect x="-8" y="-8" width="{width}" height="{height}" rx="6" fill="{PAPER}"/>"#);
        buffer.content.chunks(COLUMNS.into()).zip(0..).for_each(|(line, row)| print_line(line, row * CELL.1));
        println!("</g>");
    }
    println!("</svg>");
}

/// The colours of xterm's palette past the first sixteen.
fn colour(colour: Color, default: &str) -> String {
    let level = |index: u8| if index == 0 { 0 } else { 55 + 40 * index };
    match colour {
        Color::Indexed(index @ 232..) => format!("#{0:02x}{0:02x}{0:02x}", 8 + 10 * (index - 232)),
        Color::Indexed(index @ 16..) => {
            let [red, green, blue] = [36, 6, 1].map(|unit| level((index - 16) / unit % 6));
            format!("#{red:02x}{green:02x}{blue:02x}")
        }
        _ => default.into(),
    }
}

/// Fonts differ too much in braille, so its dots are drawn.
fn braille(code: u32, x: u16, y: u16) -> String {
    let offsets = [(2, 2), (2, 6), (2, 10), (6, 2), (6, 6), (6, 10), (2, 14), (6, 14)].into_iter().zip(0..);
    offsets
        .filter(|(_, bit)| code >> bit & 1 == 1)
        .map(|((dx, dy), _)| format!("M{} {}h0", x + dx, y + dy))
        .collect()
}

fn print_line(line: &[Cell], y: u16) {
    let mut x = 0;
    for run in line.chunk_by(|a, b| a.style() == b.style()) {
        let (mut ink, mut paper) = (colour(run[0].fg, INK), colour(run[0].bg, PAPER));
        if run[0].modifier.contains(Modifier::REVERSED) {
            std::mem::swap(&mut ink, &mut paper);
        }
        let (start, width) = (x, run.len() as u16 * CELL.0);
        if paper != PAPER {
            println!(r#"<rect x="{x}" y="{y}" width="{width}" height="{}" fill="{paper}"/>"#, CELL.1);
        }
        let (mut text, mut dots) = (String::new(), String::new());
        for cell in run {
            let code = cell.symbol().chars().next().map_or(0x20, u32::from);
            let is_braille = (0x2800..=0x28ff).contains(&code);
            dots.extend(is_braille.then(|| braille(code, x, y)));
            text += if is_braille { " " } else { cell.symbol() };
            x += CELL.0;
        }
        if !text.trim().is_empty() {
            let weight = if run[0].modifier.contains(Modifier::BOLD) { r#" font-weight="bold""# } else { "" };
            // Some viewers drop spaces at either end.
            let start = start + CELL.0 * (text.len() - text.trim_start().len()) as u16;
            let width = CELL.0 * text.trim().chars().count() as u16;
            let text = text.trim().replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{a0}");
            println!(
                r#"<text x="{start}" y="{}" textLength="{width}" fill="{ink}"{weight}>{text}</text>"#,
                y + 12
            );
        }
        if !dots.is_empty() {
            println!(r#"<path d="{dots}" stroke="{ink}" stroke-width="2.4" stroke-linecap="round"/>"#);
        }
    }
}
