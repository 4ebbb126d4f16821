//! The explorer without a terminal, and what every tab must do.

mod classroom;
mod editing;
mod every_tab;
mod screens;
#[path = "../support/mod.rs"]
mod support;
mod work;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use support::pane;
use trellis::app::{App, Bookmark, Effect, Input, Key, Workspace};
use trellis::view::{Motion, Settings, Theme};
use unicode_width::UnicodeWidthStr;

struct Explorer {
    app: App,
    size: (u16, u16),
}

impl Explorer {
    fn of(workspace: Workspace, theme: Theme) -> Self {
        let mut explorer = Self { app: App::new(workspace, theme), size: (80, 24) };
        explorer.screen();
        explorer
    }

    fn themed(settings: Settings, theme: Theme) -> Self {
        let panes = trellis::panes::all();
        let mut workspace = Workspace::new(&panes);
        let index = panes.iter().position(|pane| pane.command == settings.pane.command).unwrap();
        (workspace.current, workspace.tabs[index]) = (index, Bookmark::new(settings));
        Self::of(workspace, theme)
    }

    fn on(command: &str) -> Self {
        Self::themed(Settings::first_example(pane(command)), Theme::FULL)
    }

    fn input(&mut self, input: Input) -> &mut Self {
        self.app.handle(input);
        self.app.settle();
        self
    }

    /// Keys by name, between spaces.
    fn press(&mut self, keys: &str) -> &mut Self {
        for name in keys.split_whitespace() {
            self.input(Input::Key(match name {
                "Up" => Key::Move(Motion::Up),
                "Down" => Key::Move(Motion::Down),
                "Left" => Key::Move(Motion::Left),
                "Right" => Key::Move(Motion::Right),
                "Home" => Key::Move(Motion::Home),
                "End" => Key::Move(Motion::End),
                "PageUp" => Key::Move(Motion::PageUp),
                "PageDown" => Key::Move(Motion::PageDown),
                "Tab" => Key::Tab,
                "BackTab" => Key::BackTab,
                "Enter" => Key::Enter,
                "Esc" => Key::Escape,
                "Backspace" => Key::Backspace,
                "Space" => Key::Char(' '),
                "Ctrl-R" => Key::Ctrl('r'),
                _ => Key::Char(name.parse().unwrap()),
            }));
        }
        self
    }

    /// Types into the open prompt and accepts.
    fn answer(&mut self, text: &str) -> &mut Self {
        self.input(Input::Paste(text.into())).press("Enter")
    }

    fn buffer(&mut self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        // The first drawing starts any slow figure.
        for _ in 0..2 {
            self.app.settle();
            buffer.reset();
            self.app.draw(&mut buffer);
        }
        buffer
    }

    fn screen(&mut self) -> String {
        let (buffer, mut text) = (self.buffer(), String::new());
        for y in 0..self.size.1 {
            let mut line = String::new();
            while line.width() < usize::from(self.size.0) {
                line.push_str(buffer[(line.width() as u16, y)].symbol());
            }
            text += line.trim_end();
            text.push('\n');
        }
        text
    }

    #[track_caller]
    fn shows(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no {text:?} in\n{screen}");
        self
    }

    #[track_caller]
    fn hides(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "{text:?} in\n{screen}");
        self
    }

    /// Moves to a choice in the open menu and takes it.
    #[track_caller]
    fn choose(&mut self, words: &[&str]) -> &mut Self {
        for _ in 0..30 {
            if self
                .screen()
                .lines()
                .any(|line| line.contains("│ ▸ ") && words.iter().all(|word| line.contains(word)))
            {
                return self.press("Enter");
            }
            self.press("Down");
        }
        panic!("no choice {words:?} in\n{}", self.screen());
    }

    fn copied(&mut self) -> String {
        self.press("y Esc");
        match self.app.take_effects().as_slice() {
            [Effect::Copy(command)] => command.clone(),
            other => panic!("{other:?} in place of a copy"),
        }
    }
}
