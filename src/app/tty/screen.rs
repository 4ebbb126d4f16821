//! Turns the change between two frames into few bytes. Ratatui's own writer takes about twice as many,
//! since it moves by absolute position and sets both colours each time.

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};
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

/// What the terminal shows.
#[derive(Default)]
pub struct Screen {
    shown: Buffer,
    pen: Pen,
    cursor: Option<(u16, u16)>,
}

impl Screen {
    /// The bytes that make the terminal show `frame`. There are none if it already does.
    pub fn change_to(&mut self, mut frame: Buffer) -> String {
        let mut out = String::new();
        frame.content.iter_mut().filter(|cell| is_blank(cell)).for_each(Cell::reset);
        if frame.area != self.shown.area {
            *self = Self { shown: Buffer::empty(frame.area), ..Self::default() };
            out.push_str("\x1b[m\x1b[2J");
        }
        for (x, y, cell) in self.shown.diff(&frame) {
            self.move_to(x, y, &frame, &mut out);
            if !self.can_write(cell) {
                let pen = Pen::of(cell);
                let afresh = if pen == Pen::default() {
                    String::new()
                } else {
                    format!("0;{}", pen.codes_from(Pen::default()))
                };
                let _ = write!(
                    out,
                    "\x1b[{}m",
                    std::cmp::min_by_key(afresh, pen.codes_from(self.pen), String::len)
                );
                self.pen = pen;
            }
            out.push_str(cell.symbol());
            // Terminals disagree on the width of some wide and joined characters, so nothing relies on it.
            let is_narrow = cell.symbol().width() == 1 && cell.symbol().chars().count() == 1;
            self.cursor = Some((x + 1, y)).filter(|(x, _)| is_narrow && *x < frame.area.width);
        }
        self.shown = frame;
        out
    }

    fn can_write(&self, cell: &Cell) -> bool {
        Pen::of(cell) == self.pen || is_blank(cell) && self.pen.leaves_no_mark()
    }

    fn move_to(&self, x: u16, y: u16, frame: &Buffer, out: &mut String) {
        let Some((from, _)) = self.cursor.filter(|&(from, line)| line == y && from <= x) else {
            let _ = write!(out, "\x1b[{};{}H", y + 1, x + 1);
            return;
        };
        let between = (from..x).map(|x| &frame[(x, y)]);
        if x - from < 4 && between.clone().all(|cell| cell.symbol().len() == 1 && self.can_write(cell)) {
            out.extend(between.map(Cell::symbol));
        } else {
            let _ = write!(out, "\x1b[{}C", x - from);
        }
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
        for _ in 0..300 {
            let mut frame = Buffer::empty(Rect::new(0, 0, 20, 4));
            for (x, y) in (0..4).flat_map(|y| [(0, y), (6, y), (12, y)]) {
                let word = ["a b", "我爱", "0.25", "δ₂", ""][random.random_range(0..5)];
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
