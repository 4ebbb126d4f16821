//! A tab's help and its key line, both made from the key map.

use super::dialog::{Dialog, Entry};
use super::keymap::{self, BINDINGS};
use super::tab::Tab;
use crate::explain::Touch;
use crate::view::{Action, Settings, Shown, Verb};

/// Paragraphs with an empty line between them.
pub fn spaced(paragraphs: impl IntoIterator<Item = impl Into<String>>) -> Vec<Entry> {
    let lines = paragraphs.into_iter().flat_map(|paragraph| [String::new(), paragraph.into()]);
    lines.skip(1).map(|line| (String::new(), line)).collect()
}

/// The verbs that work here, each with a few words and a sentence.
fn verbs(tab: &Tab) -> Vec<(Verb, &'static str, &'static str)> {
    let own =
        tab.solution.iter().flat_map(|solution| solution.verbs()).map(|(verb, words)| (verb, words, words));
    let mut verbs: Vec<_> = own.collect();
    for parameter in
        Settings::parameters(tab.settings.pane).filter(|parameter| tab.shown(parameter) != Shown::Hidden)
    {
        let verb = parameter.verb.filter(|verb| verbs.iter().all(|(known, ..)| known != verb));
        verbs.extend(verb.map(|verb| (verb, parameter.label, parameter.help)));
    }
    verbs
}

pub fn dialog(tab: &Tab) -> Dialog {
    let pane = tab.settings.pane;
    let mut text = spaced(pane.guide.iter().copied().chain([""]));
    text.pop();
    text.extend(verbs(tab).into_iter().map(|(verb, _, help)| {
        let mut letters = help.chars();
        let capitalised = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters);
        (keymap::names(&[Action::Verb(verb)]), capitalised.collect())
    }));
    text.push(("1-9".into(), "Choose a tab".into()));
    text.extend(BINDINGS.iter().map(|binding| {
        (binding.keys.iter().map(|(key, _)| key.name()).collect::<Vec<_>>().join(" "), binding.help.into())
    }));
    Dialog::reading(&format!("{}: help", pane.title), text)
}

pub type Hint = (String, &'static str);

pub fn hint(actions: &[Action], words: &'static str) -> Hint {
    (keymap::names(actions), words)
}

/// The keys that work here, the most useful first.
pub fn hints(tab: &Tab) -> Vec<Hint> {
    let mut hints = Vec::new();
    if tab.last_step() > 0 {
        hints.push(hint(&[Action::Step(1), Action::Step(-1)], "step"));
        hints.push(hint(&[Action::Play], if tab.is_playing() { "pause" } else { "play" }));
    }
    let stepping = hints.len();
    hints.push(hint(&[Action::Adjust(1), Action::Adjust(-1)], "adjust"));
    hints.extend(tab.subject().map(|place| match (tab.touch(place), tab.focus.reading) {
        (Touch::Follow, _) | (_, Some(_)) => hint(&[Action::Enter], "follow"),
        (Touch::Edit, _) => hint(&[Action::Enter], "change"),
        _ => hint(&[Action::Enter], "choose"),
    }));
    hints.extend((!tab.trail.is_empty()).then(|| hint(&[Action::Back], "back")));
    hints.extend((tab.views().len() > 1).then(|| hint(&[Action::View(1)], "view")));
    hints.extend([
        hint(&[Action::Open], "open"),
        hint(&[Action::Focus(1)], "panel"),
        hint(&[Action::Save], "save"),
    ]);
    // Most verbs change what the sidebar holds, so there they take the place of the steps.
    let verbs = verbs(tab).into_iter().map(|(verb, words, _)| hint(&[Action::Verb(verb)], words));
    if tab.focus.in_sidebar {
        hints.drain(..stepping);
        hints.splice(hints.len().min(2)..hints.len().min(2), verbs);
    } else {
        hints.extend(verbs);
    }
    hints.extend([
        hint(&[Action::Quiz], "quiz"),
        hint(&[Action::Undo], "undo"),
        hint(&[Action::Copy], "copy"),
    ]);
    hints
}
