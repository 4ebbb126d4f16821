//! What a key can ask for. Only the key map knows which key asks for what.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Up,
    Down,
    Left,
    Right,
    PageUp,
    PageDown,
    Home,
    End,
}

/// An action whose effect each tab supplies. Its key and its sense are the same in every tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    /// Type the tab's main input: observations, a sentence, a query.
    Input,
    /// Type an answer of one's own, to compare with the best.
    Guess,
    Notation,
    /// Change between two forms of the same figure.
    Switch,
    ZoomIn,
    ZoomOut,
    New,
    Add,
    Rename,
    Remove,
    Reseed,
    Lock,
    /// Let the program tune something.
    Fit,
    /// Hand the model to other tabs.
    Send,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Tab(usize),
    Focus(isize),
    Move(Motion),
    Adjust(i32),
    Enter,
    Back,
    Step(isize),
    First,
    Last,
    Play,
    Speed(i32),
    View(isize),
    Enlarge,
    Open,
    Save,
    Copy,
    Undo,
    Redo,
    Quiz,
    Notes,
    Help,
    Close,
    Redraw,
    Suspend,
    Quit,
    Verb(Verb),
}
