//! Reads keys from the terminal itself, so that they work while data is piped to standard input.

use crate::app::keymap::Key;
use crate::app::message::{Input, Message};
use crate::view::Motion;
use ratatui::layout::Position;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};
use termina::escape::csi::{Csi, Device};
use termina::event::{KeyCode, KeyEvent, KeyEventKind, Modifiers, MouseButton, MouseEventKind};
use termina::{Event, Parser};

const ESCAPE: u8 = 0x1b;
/// How long a lone Esc waits for the rest of a sequence.
const ESCAPE_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
/// How late the rest of a sequence may come over a slow link and still count.
const REJOIN: Duration = Duration::from_millis(600);

/// Returns when the line drops or nobody listens any more.
pub fn read_until_hangup(mut tty: File, sender: &Sender<Message>) {
    let (mut parser, mut bytes) = (Parser::default(), [0; 4096]);
    let mut escaped: Option<Instant> = None;
    loop {
        let bytes = match tty.read(&mut bytes) {
            Ok(count @ 1..) => &bytes[..count],
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            _ => return,
        };
        if escaped.take().is_some_and(|then| then.elapsed() < REJOIN) && matches!(bytes[0], b'[' | b'O') {
            parser.parse(&[ESCAPE], true);
        }
        let is_lone = bytes.ends_with(&[ESCAPE])
            && poll(&mut [PollFd::new(&tty, PollFlags::IN)], Some(&ESCAPE_WAIT)) == Ok(0);
        escaped = is_lone.then(Instant::now);
        parser.parse(bytes, !is_lone);
        for message in std::iter::from_fn(|| parser.pop()).flat_map(messages) {
            if sender.send(message).is_err() {
                return;
            }
        }
    }
}

fn messages(event: Event) -> Vec<Message> {
    let inputs = match event {
        Event::Csi(Csi::Device(Device::DeviceAttributes(()))) => return vec![Message::Delivered],
        Event::Key(key) if key.kind != KeyEventKind::Release => {
            // Esc and a letter that arrive together read as Alt with the letter.
            let escape = (key.modifiers.contains(Modifiers::ALT) && matches!(key.code, KeyCode::Char(_)))
                .then_some(Key::Escape);
            escape.into_iter().chain(key_of(key)).map(Input::Key).collect()
        }
        Event::Paste(text) => vec![Input::Paste(text)],
        Event::Mouse(mouse) => {
            let position = Position::new(mouse.column, mouse.row);
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => vec![Input::Click(position)],
                MouseEventKind::ScrollUp => vec![Input::Scroll(position, Motion::Up)],
                MouseEventKind::ScrollDown => vec![Input::Scroll(position, Motion::Down)],
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    };
    inputs.into_iter().map(Message::Input).collect()
}

fn key_of(key: KeyEvent) -> Option<Key> {
    Some(match key.code {
        KeyCode::Char(letter) if key.modifiers.contains(Modifiers::CONTROL) => match letter {
            'h' => Key::Backspace,
            'j' => Key::Enter,
            _ => Key::Ctrl(letter),
        },
        KeyCode::Char(letter) => Key::Char(letter),
        KeyCode::Up => Key::Move(Motion::Up),
        KeyCode::Down => Key::Move(Motion::Down),
        KeyCode::Left => Key::Move(Motion::Left),
        KeyCode::Right => Key::Move(Motion::Right),
        KeyCode::PageUp => Key::Move(Motion::PageUp),
        KeyCode::PageDown => Key::Move(Motion::PageDown),
        KeyCode::Home => Key::Move(Motion::Home),
        KeyCode::End => Key::Move(Motion::End),
        KeyCode::Tab => Key::Tab,
        KeyCode::BackTab => Key::BackTab,
        KeyCode::Enter => Key::Enter,
        KeyCode::Backspace => Key::Backspace,
        KeyCode::Delete => Key::Delete,
        KeyCode::Escape => Key::Escape,
        _ => return None,
    })
}
