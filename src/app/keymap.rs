//! Which key asks for what. The help and the key line are made from this table.

use crate::view::{Action, Motion, Verb};
use Key::{Char, Ctrl, Move};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Move(Motion),
    Tab,
    BackTab,
    Enter,
    Backspace,
    Delete,
    Escape,
}

impl Key {
    pub fn name(self) -> String {
        match self {
            Char(' ') => "space".into(),
            Char(c) => c.into(),
            Ctrl(c) => format!("ctrl-{c}"),
            Move(motion) => format!("{motion:?}").to_lowercase(),
            Self::BackTab => "shift-tab".into(),
            Self::Escape => "esc".into(),
            other => format!("{other:?}").to_lowercase(),
        }
    }
}

/// Keys that are explained together.
pub struct Binding {
    pub keys: &'static [(Key, Action)],
    pub help: &'static str,
}

const fn motion(motion: Motion) -> (Key, Action) {
    (Move(motion), Action::Move(motion))
}

const fn letter(letter: char, motion: Motion) -> (Key, Action) {
    (Char(letter), Action::Move(motion))
}

// `[` and `A` to `D` stay unbound: a slow link can split an arrow key into them.
#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    Binding { help: "Next and previous step", keys: &[(Char('n'), Action::Step(1)), (Char('p'), Action::Step(-1))] },
    Binding { help: "First and last step", keys: &[(Char('g'), Action::First), (Char('G'), Action::Last)] },
    Binding { help: "Play or pause", keys: &[(Char(' '), Action::Play)] },
    Binding { help: "Play slower and faster", keys: &[(Char('<'), Action::Speed(-1)), (Char('>'), Action::Speed(1))] },
    Binding { help: "Adjust the selected parameter",
        keys: &[(Char('+'), Action::Adjust(1)), (Char('-'), Action::Adjust(-1)), (Char('='), Action::Adjust(1))] },
    Binding { help: "Type a parameter, or go to a cell's source", keys: &[(Key::Enter, Action::Enter)] },
    Binding { help: "Come back from a source", keys: &[(Key::Backspace, Action::Back)] },
    Binding { help: "Next and previous panel", keys: &[(Key::Tab, Action::Focus(1)), (Key::BackTab, Action::Focus(-1))] },
    Binding { help: "Move in the panel",
        keys: &[motion(Motion::Left), motion(Motion::Down), motion(Motion::Up), motion(Motion::Right)] },
    Binding { help: "The same", keys: &[
        letter('h', Motion::Left), letter('j', Motion::Down), letter('k', Motion::Up), letter('l', Motion::Right)] },
    Binding { help: "Move by a page", keys: &[motion(Motion::PageUp), motion(Motion::PageDown)] },
    Binding { help: "Move to either end", keys: &[motion(Motion::Home), motion(Motion::End)] },
    Binding { help: "Next and previous view", keys: &[(Char('v'), Action::View(1)), (Char('V'), Action::View(-1))] },
    Binding { help: "Give the panel the full screen, or return", keys: &[(Char('F'), Action::Enlarge)] },
    Binding { help: "Open a file, a workspace or an example", keys: &[(Char('o'), Action::Open)] },
    Binding { help: "Save or export", keys: &[(Char('s'), Action::Save)] },
    Binding { help: "Copy the command that gives this result", keys: &[(Char('y'), Action::Copy)] },
    Binding { help: "Undo and redo", keys: &[(Char('u'), Action::Undo), (Ctrl('r'), Action::Redo)] },
    Binding { help: "Start or leave a quiz on this grid", keys: &[(Char('Q'), Action::Quiz)] },
    Binding { help: "Read the notes on this result", keys: &[(Char('!'), Action::Notes)] },
    Binding { help: "Help", keys: &[(Char('?'), Action::Help)] },
    Binding { help: "Close a popup", keys: &[(Key::Escape, Action::Close)] },
    Binding { help: "Redraw", keys: &[(Ctrl('l'), Action::Redraw)] },
    Binding { help: "Suspend", keys: &[(Ctrl('z'), Action::Suspend)] },
    Binding { help: "Quit", keys: &[(Char('q'), Action::Quit), (Ctrl('c'), Action::Quit)] },
];

/// Each tab says which of these it takes, and in what words.
const VERBS: &[(char, Verb)] = &[
    ('i', Verb::Input),
    ('w', Verb::Guess),
    ('m', Verb::Notation),
    ('c', Verb::Switch),
    ('z', Verb::ZoomIn),
    ('Z', Verb::ZoomOut),
    ('N', Verb::New),
    ('a', Verb::Add),
    ('e', Verb::Rename),
    ('x', Verb::Remove),
    ('r', Verb::Reseed),
    ('L', Verb::Lock),
    ('f', Verb::Fit),
    ('t', Verb::Send),
];

fn all() -> impl Iterator<Item = (Key, Action)> {
    let tabs = ('1'..='9').enumerate().map(|(index, digit)| (Char(digit), Action::Tab(index)));
    let verbs = VERBS.iter().map(|&(letter, verb)| (Char(letter), Action::Verb(verb)));
    BINDINGS.iter().flat_map(|binding| binding.keys).copied().chain(tabs).chain(verbs)
}

pub fn action(key: Key) -> Option<Action> {
    all().find(|(bound, _)| *bound == key).map(|(_, action)| action)
}

/// The first key of each action, as `n/p`.
pub fn names(actions: &[Action]) -> String {
    let name = |wanted: &Action| all().find(|(_, action)| action == wanted).map(|(key, _)| key.name());
    actions.iter().filter_map(name).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_key_is_bound_twice() {
        for (key, bound) in all() {
            assert_eq!(action(key), Some(bound), "{key:?}");
        }
    }

    #[test]
    fn the_pieces_of_a_split_arrow_key_do_nothing() {
        assert_eq!("[OABCD".chars().find_map(|c| action(Char(c))), None);
    }
}
