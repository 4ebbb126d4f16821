//! The one way that text reaches the screen, so that all of it is made safe and clipped.

use crate::view::Theme;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::border;
use ratatui::text::Line;
use ratatui::widgets::{Block, Clear, Widget};
use unicode_width::UnicodeWidthStr;

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

pub struct Painter<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
}

impl Painter<'_> {
    /// Writes at `(x, y)` within `area`, and returns the column after the text.
    pub fn text(&mut self, area: Rect, x: usize, y: usize, text: &str, style: Style) -> usize {
        let text = self.theme.fitted(text, usize::from(area.width).saturating_sub(x));
        self.line(area, x, y, &Line::styled(text, style))
    }

    /// Writes so that the text ends at column `end`.
    pub fn text_before(&mut self, area: Rect, end: usize, y: usize, text: &str, style: Style) -> usize {
        let text = self.theme.fitted(text, end);
        let start = end.saturating_sub(text.width());
        self.line(area, start, y, &Line::styled(text, style));
        start
    }

    /// Writes a line whose spans came from the theme.
    pub fn line(&mut self, area: Rect, x: usize, y: usize, line: &Line) -> usize {
        let area = area.intersection(self.buffer.area);
        if x < usize::from(area.width) && y < usize::from(area.height) {
            self.buffer.set_line(area.x + x as u16, area.y + y as u16, line, area.width - x as u16);
        }
        x + line.width()
    }

    pub fn width(&self, text: &str) -> usize {
        self.theme.text(text).width()
    }

    /// `text` broken into lines of at most `width` columns.
    pub fn wrapped(&self, text: &str, width: usize) -> Vec<String> {
        let options =
            textwrap::Options::new(width.max(1)).word_splitter(textwrap::WordSplitter::NoHyphenation);
        textwrap::wrap(&self.theme.text(text), options).into_iter().map(String::from).collect()
    }

    pub fn clear(&mut self, area: Rect) {
        Clear.render(area, self.buffer);
    }

    /// Draws a titled border and returns the area inside it. The focus shows by more than colour.
    pub fn panel(&mut self, area: Rect, title: &str, focused: bool) -> Rect {
        let border = if self.theme.ascii { ASCII_BORDER } else { border::ROUNDED };
        let block = Block::bordered().border_set(border).border_style(self.theme.dim());
        let inner = block.inner(area);
        block.render(area, self.buffer);
        let top = Rect { y: area.y, height: 1, ..inner };
        let title = self.theme.fitted(title, usize::from(inner.width).saturating_sub(4));
        match (title.is_empty(), focused) {
            (true, _) => 0,
            (false, true) => self.text(top, 0, 0, &format!(" ● {title} "), self.theme.accent().bold()),
            (false, false) => self.text(top, 0, 0, &format!("── {title} "), Style::reset().bold()),
        };
        if !focused {
            self.text(top, 0, 0, "──", self.theme.dim().not_bold());
        }
        inner
    }
}
