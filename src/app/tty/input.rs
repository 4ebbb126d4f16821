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
const PASTE: &[u8] = b"\x1b[200~";
/// How long a lone Esc waits for the rest of a sequence.
const ESCAPE_WAIT: Timespec = Timespec { tv_sec: 0, tv_nsec: 10_000_000 };
/// How late the rest of a sequence may come over a slow link and still count.
const REJOIN: Duration = Duration::from_millis(600);

/// Returns when the line drops or nobody listens any more.
pub fn read_until_hangup(mut tty: File, sender: &Sender<Message>) {
    let (mut decoder, mut bytes) = (Decoder::default(), [0; 4096]);
    let mut escaped: Option<Instant> = None;
    loop {
        let bytes = match tty.read(&mut bytes) {
            Ok(count @ 1..) => &bytes[..count],
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            _ => return,
        };
        if escaped.take().is_some_and(|then| then.elapsed() < REJOIN) && opens_sequence(bytes[0]) {
            decoder.push(ESCAPE);
        }
        bytes.iter().for_each(|&byte| decoder.push(byte));
        if decoder.begun == [ESCAPE]
            && poll(&mut [PollFd::new(&tty, PollFlags::IN)], Some(&ESCAPE_WAIT)) == Ok(0)
        {
            escaped = Some(Instant::now());
            decoder.restart();
        }
        if decoder.messages.drain(..).try_for_each(|message| sender.send(message)).is_err() {
            return;
        }
    }
}

/// Whether a byte after Esc makes it a key's sequence or the terminal's answer.
fn opens_sequence(byte: u8) -> bool {
    matches!(byte, b'[' | b'O')
}

/// Tells the parser where an Esc stands alone. It would otherwise join that Esc to what follows,
/// and spell out the terminal's next answer as keys.
#[derive(Default)]
struct Decoder {
    parser: Parser,
    /// The first bytes of the unfinished sequence.
    begun: Vec<u8>,
    messages: Vec<Message>,
}

impl Decoder {
    fn push(&mut self, byte: u8) {
        if byte == ESCAPE || self.begun == [ESCAPE] && !opens_sequence(byte) {
            self.restart();
        }
        if self.begun.len() < PASTE.len() {
            self.begun.push(byte);
        }
        self.parse(&[byte], true);
    }

    /// Ends whatever is unfinished, unless it is pasted text.
    fn restart(&mut self) {
        if self.begun != PASTE {
            self.parse(&[], false);
            self.parser = Parser::default();
            self.begun.clear();
        }
    }

    fn parse(&mut self, bytes: &[u8], maybe_more: bool) {
        self.parser.parse(bytes, maybe_more);
        while let Some(event) = self.parser.pop() {
            self.begun.clear();
            self.messages.extend(message(event));
        }
    }
}

fn message(event: Event) -> Option<Message> {
    Some(Message::Input(match event {
        Event::Csi(Csi::Device(Device::DeviceAttributes(()))) => return Some(Message::Delivered),
        Event::Key(key) if key.kind != KeyEventKind::Release => Input::Key(key_of(key)?),
        Event::Paste(text) => Input::Paste(text),
        Event::Mouse(mouse) => {
            let position = Position::new(mouse.column, mouse.row);
            match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Input::Click(position),
                MouseEventKind::ScrollUp => Input::Scroll(position, Motion::Up),
                MouseEventKind::ScrollDown => Input::Scroll(position, Motion::Down),
                _ => return None,
            }
        }
        _ => return None,
    }))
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

#[cfg(test)]
mod tests {
    use super::*;

    /// The inputs in some bytes, with `None` for an answer from the terminal.
    fn decoded(text: &str) -> Vec<Option<Input>> {
        let mut decoder = Decoder::default();
        text.bytes().for_each(|byte| decoder.push(byte));
        decoder.restart();
        let input = |message| if let Message::Input(input) = message { Some(input) } else { None };
        decoder.messages.into_iter().map(input).collect()
    }

    fn key(key: Key) -> Option<Input> {
        Some(Input::Key(key))
    }

    #[test]
    fn an_escape_does_not_spoil_what_arrives_with_it() {
        let followers = [
            ("\x1b[?62;22c", None),
            ("\x1b[D", key(Key::Move(Motion::Left))),
            ("\x1b", key(Key::Escape)),
            ("\r", key(Key::Enter)),
            ("é", key(Key::Char('é'))),
            ("P", key(Key::Char('P'))),
            ("]", key(Key::Char(']'))),
        ];
        for (text, input) in followers {
            assert_eq!(decoded(&format!("\x1b{text}q")), [key(Key::Escape), input, key(Key::Char('q'))]);
        }
    }

    #[test]
    fn an_unfinished_sequence_gives_way_to_the_next() {
        assert_eq!(decoded("\x1b[\x1b[?62c\x1bO\x1b[A"), [None, key(Key::Move(Motion::Up))]);
    }

    #[test]
    fn pasted_text_may_hold_escapes() {
        let paste = Some(Input::Paste("a\x1b[Db\x1b".into()));
        assert_eq!(decoded("\x1b\x1b[200~a\x1b[Db\x1b\x1b[201~\x1b[?62c"), [key(Key::Escape), paste, None]);
    }
}
