//! Draws the state: the bars, the sidebar, the view's panels, the explanation, and any popup.

mod bars;
mod layout;
mod panels;
mod popup;
mod sidebar;

use super::App;
use crate::explain::Place;
use crate::view::View;
use crate::view::widgets::{Lights, Painter};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};
use ratatui::style::Style;

const LEAST: (u16, u16) = (60, 16);
/// The least that the explanation keeps beside a spare panel. With the focus, it takes that panel's room.
const WORKING_LINES: u16 = 9;

/// What a click on an area means.
#[derive(Clone, Copy)]
pub enum Target {
    Tab(usize),
    View(View),
    Sidebar,
    Setting(Place),
    Panel(&'static str),
    Cell(Place),
}

/// One frame while it is drawn.
struct Frame<'a> {
    app: &'a App,
    painter: Painter<'a>,
    lights: Lights,
    targets: Vec<(Rect, Target)>,
}

impl App {
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.tab_mut().veiled = self.quiz.as_ref().and_then(|quiz| quiz.hidden());
        let area = buffer.area;
        let mut painter = Painter { buffer, theme: self.theme };
        if area.width < LEAST.0 || area.height < LEAST.1 {
            let need = format!(
                "Trellis needs {}x{}, and this is {}x{}. q quits.",
                LEAST.0, LEAST.1, area.width, area.height
            );
            for (y, line) in painter.wrapped(&need, area.width.into()).iter().enumerate() {
                painter.text(area, 0, y, line, Style::new());
            }
            return self.targets.clear();
        }
        let mut frame = Frame { app: self, painter, lights: Lights::default(), targets: Vec::new() };
        frame.draw(area);
        let scrolled = self.dialog.as_ref().map(|dialog| frame.popup(dialog, area));
        self.targets = frame.targets;
        self.tab_mut().veiled = None;
        if let Some((dialog, scroll)) = self.dialog.as_mut().zip(scrolled) {
            dialog.scroll = scroll;
        }
    }
}

impl Frame<'_> {
    fn draw(&mut self, area: Rect) {
        let (app, tab) = (self.app, self.app.tab());
        let [tabs, body, keys] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        let sidebar_width =
            if app.enlarged { 0 } else { (area.width / 4 + 6).clamp(24, 42).max(28.min(area.width - 36)) };
        let [sidebar, right] = Layout::horizontal([Length(sidebar_width), Fill(1)]).areas(body);
        let [strip, main] = Layout::vertical([Length(1), Fill(1)]).areas(right);

        let subject = app.quiz.as_ref().and_then(|quiz| quiz.cell).or_else(|| tab.subject());
        let working = subject.map(|place| (place, tab.explanation(place)));
        self.lights = match (&app.quiz, &working) {
            (Some(quiz), _) if quiz.hidden().is_some() => Lights::on(quiz.picks.iter().copied()),
            (_, Some((_, (explanation, _)))) => Lights::on_sources(explanation, tab.step()),
            _ => Lights::default(),
        };
        self.lights.veiled = tab.veiled;
        self.lights.answer = tab.veiled.and_then(|Place { grid, row, column }| {
            tab.grid(grid).filter(|grid| grid.contains(row, column))?.cell(row, column).value.number()
        });

        self.tab_bar(tabs);
        if !app.enlarged {
            self.sidebar(sidebar);
        }
        let wants_working =
            !app.enlarged || app.quiz.is_some() || tab.focus.reading.is_some() || tab.focus.in_sidebar;
        let working = working.filter(|_| wants_working);
        let reserved =
            if working.is_some() { (main.height / 3).min(main.height / 6 + 4).clamp(5, 14) } else { 0 };
        let (used, hidden) = self.panels(Rect { height: main.height - reserved, ..main }, working.is_none());
        if let Some((place, (explanation, notation))) = working {
            let left = Rect { y: main.y + used, height: main.height - used, ..main };
            // A fixed share of the screen keeps the spare panel still while the panels above it grow.
            let fits = |lines: &u16| {
                *lines >= 10 && lines + WORKING_LINES <= left.height && tab.focus.reading.is_none()
            };
            let lines = [main.height / 2, main.height / 3].into_iter().find(fits);
            let [own, spare] = Layout::vertical([Fill(1), Length(lines.unwrap_or(0))]).areas(left);
            self.explanation(own, place, &explanation, notation);
            if lines.is_some() {
                self.spare(spare);
            }
        }
        self.view_strip(strip, hidden);
        self.key_line(keys);
        self.notice(body);
    }
}
