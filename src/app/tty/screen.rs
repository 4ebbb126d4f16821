//! Turns the change between two frames into few bytes. Ratatui's own writer takes more,
//! since it moves by absolute position and sets both colours each time.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
use std::cmp::min_by_key;
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

/// Each attribute, with the codes that turn it on and off.
const ATTRIBUTES: [(Modifier, u8, u8); 4] = [
    (Modifier::BOLD, 1, 22),
    (Modifier::ITALIC, 3, 23),
    (Modifier::UNDERLINED, 4, 24),
    (Modifier::REVERSED, 7, 27),
];

#[derive(Clone, Copy, Default, PartialEq)]
struct Pen {
    foreground: Color,
    background: Color,
    modifier: Modifier,
}

impl Pen {
    fn of(cell: &Cell) -> Self {
        Self { foreground: cell.fg, background: cell.bg, modifier: cell.modifier }
    }

    /// Whether a space written with this pen looks like nothing at all.
    fn leaves_no_mark(self) -> bool {
        self.background == Color::Reset
            && !self.modifier.intersects(Modifier::UNDERLINED | Modifier::REVERSED)
    }

    fn codes_from(self, now: Self) -> String {
        let mut codes = Vec::new();
        for (flag, on, off) in
            ATTRIBUTES.into_iter().filter(|(flag, ..)| (self.modifier ^ now.modifier).contains(*flag))
        {
            codes.push(if self.modifier.contains(flag) { on } else { off }.to_string());
        }
        for (wanted, current, layer) in
            [(self.foreground, now.foreground, 3), (self.background, now.background, 4)]
        {
            match wanted {
                _ if wanted == current => {}
                Color::Indexed(index) => codes.push(format!("{layer}8;5;{index}")),
                _ => codes.push(format!("{layer}9")),
            }
        }
        codes.join(";")
    }
}

fn is_blank(cell: &Cell) -> bool {
    cell.symbol() == " " && Pen::of(cell).leaves_no_mark()
}

/// Terminals disagree on the width of some wide and joined characters, so nothing relies on it.
fn is_narrow(cell: &Cell) -> bool {
    cell.symbol().width() == 1 && cell.symbol().chars().count() == 1
}

/// A changed cell, and how many blank cells it starts that are erased at once.
#[derive(Clone, Copy)]
struct Change {
    x: u16,
    y: u16,
    erased: u16,
}

/// Erasing costs five bytes and leaves the cursor behind.
const WORTH_ERASING: u16 = 7;

fn changes(shown: &Buffer, frame: &Buffer) -> Vec<Change> {
    let cells = shown.diff(frame);
    let are_in_one_gap = |a: &(u16, u16, &Cell), b: &(u16, u16, &Cell)| {
        a.1 == b.1 && (a.0..=b.0).all(|x| is_blank(&frame[(x, a.1)]))
    };
    let mut changes = Vec::new();
    for run in cells.chunk_by(are_in_one_gap) {
        let ((x, y, _), (last, ..)) = (run[0], run[run.len() - 1]);
        match last - x + 1 {
            erased @ WORTH_ERASING.. => changes.push(Change { x, y, erased }),
            _ => changes.extend(run.iter().map(|&(x, y, _)| Change { x, y, erased: 0 })),
        }
    }
    changes
}

/// The changes of each pen together, which saves colour codes in a chart. A blank goes with its neighbour.
fn by_pen(changes: &[Change], frame: &Buffer) -> Vec<Change> {
    let pen_of =
        |change: &Change| Some(&frame[(change.x, change.y)]).filter(|cell| !is_blank(cell)).map(Pen::of);
    let mut groups: Vec<(Pen, Vec<Change>)> = Vec::new();
    for run in changes.chunk_by(|a, b| a.y == b.y && b.x - a.x < 4 + a.erased) {
        let mut pen = run.iter().find_map(pen_of);
        for change in run {
            pen = pen_of(change).or(pen.filter(|pen| pen.leaves_no_mark()));
            match groups.iter_mut().find(|(known, _)| *known == pen.unwrap_or_default()) {
                Some((_, group)) => group.push(*change),
                None => groups.push((pen.unwrap_or_default(), vec![*change])),
            }
        }
    }
    groups.into_iter().flat_map(|(_, group)| group).collect()
}

/// The terminal's pen and cursor, as bytes are written for it.
#[derive(Clone, Default)]
struct Writer {
    out: String,
    pen: Pen,
    cursor: Option<(u16, u16)>,
}

impl Writer {
    fn after(mut self, changes: &[Change], frame: &Buffer) -> Self {
        for &Change { x, y, erased } in changes {
            let cell = &frame[(x, y)];
            self.out += &self.way_to(x, y, frame);
            if !self.can_write(cell) {
                let pen = Pen::of(cell);
                let afresh = if pen == Pen::default() {
                    String::new()
                } else {
                    format!("0;{}", pen.codes_from(Pen::default()))
                };
                let _ =
                    write!(self.out, "\x1b[{}m", min_by_key(afresh, pen.codes_from(self.pen), String::len));
                self.pen = pen;
            }
            if erased > 0 {
                let _ = write!(self.out, "\x1b[{erased}X");
                self.cursor = Some((x, y));
            } else {
                self.out += cell.symbol();
                self.cursor = Some((x + 1, y)).filter(|(x, _)| is_narrow(cell) && *x < frame.area.width);
            }
        }
        self
    }

    fn can_write(&self, cell: &Cell) -> bool {
        Pen::of(cell) == self.pen || is_blank(cell) && self.pen.leaves_no_mark()
    }

    /// The shortest way to move the cursor, which may be to write again what lies between.
    fn way_to(&self, x: u16, y: u16, frame: &Buffer) -> String {
        if self.cursor == Some((x, y)) {
            return String::new();
        }
        let absolute = format!("\x1b[{};{}H", y + 1, x + 1);
        let Some((from, line)) = self.cursor.filter(|&(_, line)| line <= y) else { return absolute };
        let between = (from..x).map(|x| &frame[(x, y)]);
        let across = match i32::from(x) - i32::from(from) {
            1..4 if line == y
                && between.clone().all(|cell| cell.symbol().len() == 1 && self.can_write(cell)) =>
            {
                between.map(Cell::symbol).collect()
            }
            -3..=0 => "\x08".repeat((from - x).into()),
            1 => "\x1b[C".into(),
            right @ 2.. => format!("\x1b[{right}C"),
            left => format!("\x1b[{}D", -left),
        };
        min_by_key(absolute, "\n".repeat((y - line).into()) + &across, String::len)
    }
}

/// What the terminal shows.
#[derive(Default)]
pub struct Screen {
    shown: Buffer,
    writer: Writer,
}

impl Screen {
    /// The bytes that make the terminal show `frame`. There are none if it already does.
    pub fn change_to(&mut self, mut frame: Buffer) -> String {
        frame.content.iter_mut().filter(|cell| is_blank(cell)).for_each(Cell::reset);
        if frame.area != self.shown.area {
            self.shown = Buffer::empty(frame.area);
            self.writer = Writer { out: "\x1b[m\x1b[2J".into(), ..Writer::default() };
        }
        let changes = changes(&self.shown, &frame);
        let in_order = self.writer.clone().after(&changes, &frame);
        // Writing half of a wide character erases the other half, so there the order matters.
        self.writer = match changes.iter().all(|change| is_narrow(&frame[(change.x, change.y)])) {
            true => {
                min_by_key(in_order, self.writer.clone().after(&by_pen(&changes, &frame), &frame), |writer| {
                    writer.out.len()
                })
            }
            false => in_order,
        };
        self.shown = frame;
        std::mem::take(&mut self.writer.out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};
    use ratatui::layout::Rect;
    use ratatui::style::Style;

    #[test]
    fn a_terminal_ends_up_showing_each_frame() {
        let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut screen, mut terminal) =
            (Screen::default(), vt100::Parser::new(4.try_into().unwrap(), 20.try_into().unwrap(), 0));
        let styles = [
            Style::new(),
            Style::new().bold(),
            Style::new().fg(Color::Indexed(33)).underlined(),
            Style::new().bg(Color::Indexed(54)),
        ];
        for round in (0..600).map(|round| round / 3) {
            let mut frame = Buffer::empty(Rect::new(0, 0, 20, 4));
            for (x, y) in (0..4).flat_map(|y| [(0, y), (6, y), (12, y)]) {
                let word = ["我爱", "a b", "0.25", "δ₂", "", ""][random.random_range(round % 2..6)];
                frame.set_string(x + random.random_range(0..2), y, word, styles[random.random_range(0..4)]);
            }
            terminal.process(screen.change_to(frame.clone()).as_bytes());
            for position in frame.area.positions().filter(|position| frame[*position].symbol() != " ") {
                let (wanted, shown) =
                    (&frame[position], terminal.screen().cell(position.y, position.x).unwrap());
                assert_eq!(shown.contents(), wanted.symbol());
                assert_eq!(
                    (shown.bold(), shown.underline()),
                    (wanted.modifier == Modifier::BOLD, wanted.modifier == Modifier::UNDERLINED)
                );
                assert_eq!(shown.bgcolor() == vt100::Color::Idx(54), wanted.bg == Color::Indexed(54));
            }
            let marks = |text: String| text.split_whitespace().collect::<String>();
            assert_eq!(
                marks(terminal.screen().contents()),
                marks(frame.content.iter().map(Cell::symbol).collect())
            );
            assert_eq!(screen.change_to(frame), "");
        }
    }
}
