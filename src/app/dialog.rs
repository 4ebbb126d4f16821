//! One kind of popup serves prompts, menus and reading: text, then a line to type, then choices.

use super::App;
use super::cursor::moved;
use super::export::Export;
use super::keymap::Key;
use super::message::Input;
use super::solving::Attempt;
use crate::error::{Error, Result};
use crate::explain::Place;
use crate::view::{Edit, Motion, Parameter, Verb};
use tui_input::InputRequest;

#[derive(Clone)]
pub enum Purpose {
    Read,
    Parameter(&'static Parameter),
    Cell(Place),
    Verb(Verb, Place),
    Answer,
    /// For this parameter, or for whichever the file suits.
    Open(Option<&'static Parameter>),
    ChooseExport(Vec<Export>),
    NameExport(Export),
    Replace(Export, String),
}

/// A term and what it means, or with no term a paragraph.
pub type Entry = (String, String);

#[derive(Clone)]
pub struct Dialog {
    pub title: String,
    pub text: Vec<Entry>,
    /// The first line of the text that shows.
    pub scroll: usize,
    pub input: Option<tui_input::Input>,
    /// Whether typing replaces the input, as it does until the cursor is moved.
    pub replaces: bool,
    pub choices: Vec<Entry>,
    pub chosen: Option<usize>,
    pub error: Option<Error>,
    pub purpose: Purpose,
}

impl Dialog {
    pub fn reading(title: &str, text: Vec<Entry>) -> Self {
        Self {
            title: title.into(),
            text,
            scroll: 0,
            input: None,
            replaces: false,
            choices: Vec::new(),
            chosen: None,
            error: None,
            purpose: Purpose::Read,
        }
    }

    pub fn prompt(title: &str, initial: &str, purpose: Purpose) -> Self {
        Self { input: Some(initial.into()), replaces: true, purpose, ..Self::reading(title, Vec::new()) }
    }

    pub fn menu(title: &str, choices: Vec<Entry>, purpose: Purpose) -> Self {
        Self { choices, chosen: Some(0), purpose, ..Self::reading(title, Vec::new()) }
    }

    pub fn saying(mut self, paragraph: impl Into<String>) -> Self {
        self.text.push((String::new(), paragraph.into()));
        self
    }

    pub fn typed(&self) -> &str {
        self.input.as_ref().map_or("", |input| input.value())
    }

    pub fn hints(&self) -> Vec<super::help::Hint> {
        let hints: &[_] = match (&self.purpose, self.input.is_some()) {
            (Purpose::Read, _) => &[("↑/↓", "scroll"), ("esc", "close")],
            (Purpose::Open(_), _) => {
                &[("↑/↓", "choose"), ("tab", "complete"), ("enter", "open"), ("esc", "cancel")]
            }
            (_, true) => &[("enter", "accept"), ("←/→", "edit"), ("esc", "cancel")],
            (_, false) => &[("↑/↓", "choose"), ("enter", "accept"), ("esc", "cancel")],
        };
        hints.iter().map(|&(key, words)| (key.into(), words)).collect()
    }

    fn go(&mut self, motion: Motion) {
        match (self.choices.len(), self.chosen) {
            (0, _) => self.scroll = moved(self.scroll, usize::MAX / 2, motion),
            (_, None) => self.chosen = Some(0),
            (len, Some(chosen)) => self.chosen = Some(moved(chosen, len, motion)),
        }
    }

    fn insert(&mut self, text: &str) {
        let Some(input) = &mut self.input else { return };
        if std::mem::take(&mut self.replaces) {
            input.reset();
        }
        // One splice, since a paste may be long.
        let split =
            input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
        let text: String = text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        let value = [&input.value()[..split], &text, &input.value()[split..]].concat();
        *input = tui_input::Input::new(value).with_cursor(input.cursor() + text.chars().count());
    }

    fn edit(&mut self, key: Key) {
        let request = match key {
            Key::Char(c) => return self.insert(c.encode_utf8(&mut [0; 4])),
            Key::Backspace => InputRequest::DeletePrevChar,
            Key::Delete | Key::Ctrl('d') => InputRequest::DeleteNextChar,
            Key::Move(Motion::Left) | Key::Ctrl('b') => InputRequest::GoToPrevChar,
            Key::Move(Motion::Right) | Key::Ctrl('f') => InputRequest::GoToNextChar,
            Key::Move(Motion::Home) | Key::Ctrl('a') => InputRequest::GoToStart,
            Key::Move(Motion::End) | Key::Ctrl('e') => InputRequest::GoToEnd,
            Key::Ctrl('w') => InputRequest::DeletePrevWord,
            Key::Ctrl('u') => InputRequest::DeleteLine,
            Key::Ctrl('k') => InputRequest::DeleteTillEnd,
            Key::Move(motion) => return self.go(motion),
            _ => return,
        };
        self.replaces = false;
        self.input.as_mut().map(|input| input.handle(request));
    }
}

impl App {
    pub(super) fn handle_in_dialog(&mut self, input: Input) {
        let Some(mut dialog) = self.dialog.take() else { return };
        let before = dialog.typed().to_owned();
        match (input, dialog.input.is_some()) {
            (Input::Key(Key::Escape), _) | (Input::Key(Key::Char('q' | '?')), false) => return,
            (Input::Key(Key::Enter), _) => return self.submit(dialog),
            (Input::Key(Key::Tab), true) => dialog.complete(),
            (Input::Key(key), true) => dialog.edit(key),
            (Input::Paste(text), _) => dialog.insert(text.trim_end_matches(['\r', '\n'])),
            (Input::Key(Key::Char(answer @ ('y' | 'n'))), _)
                if matches!(dialog.purpose, Purpose::Replace(..)) =>
            {
                return self.submit(Dialog { chosen: Some(usize::from(answer == 'y')), ..dialog });
            }
            (Input::Key(Key::Move(motion)) | Input::Scroll(_, motion), _) => dialog.go(motion),
            (Input::Key(Key::Char('j') | Key::Tab), _) => dialog.go(Motion::Down),
            (Input::Key(Key::Char('k') | Key::BackTab), _) => dialog.go(Motion::Up),
            (Input::Key(Key::Char(' ')), _) => dialog.go(Motion::PageDown),
            _ => {}
        }
        if dialog.typed() != before {
            dialog.error = None;
            dialog.list_files(self.tab().settings.pane);
        }
        self.dialog = Some(dialog);
    }

    /// A refused answer stays in its prompt, to be corrected.
    fn submit(&mut self, dialog: Dialog) {
        let dialog = Dialog { replaces: false, error: None, ..dialog };
        match self.answer(&dialog) {
            Err(error) => self.dialog = Some(Dialog { error: Some(error), ..dialog }),
            Ok(())
                if matches!(dialog.purpose, Purpose::Parameter(_) | Purpose::Cell(_) | Purpose::Verb(..)) =>
            {
                self.attempt = Some(Attempt { prompt: Some(dialog), ..Attempt::default() });
            }
            Ok(()) => {}
        }
    }

    fn answer(&mut self, dialog: &Dialog) -> Result<()> {
        let typed = dialog.typed();
        match &dialog.purpose {
            Purpose::Read => {}
            Purpose::Parameter(parameter) => self.set(parameter, typed.trim())?,
            Purpose::Cell(place) => self.edit_cell(*place, Edit::Typed(typed))?,
            Purpose::Verb(verb, place) => self.perform_at(*verb, *place, Some(typed))?,
            Purpose::Answer => self.mark(typed)?,
            Purpose::Open(parameter) => self.open_chosen(dialog, *parameter)?,
            Purpose::ChooseExport(exports) => self.ask_for_name(exports[dialog.chosen.unwrap_or(0)]),
            Purpose::NameExport(export) => self.export_unless_there(*export, typed)?,
            Purpose::Replace(export, path) if dialog.chosen == Some(1) => self.export(*export, path.clone()),
            Purpose::Replace(export, _) => self.ask_for_name(*export),
        }
        Ok(())
    }
}
