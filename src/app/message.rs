//! Everything that the loop reacts to arrives as one of these, on one channel.

use super::Key;
use crate::error::Result;
use crate::view::{Motion, Solution, Update};
use ratatui::layout::Position;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Paste(String),
    Click(Position),
    Scroll(Position, Motion),
}

pub enum Message {
    Input(Input),
    /// From the solving of the tab with this index.
    Update(usize, Update),
    Solved(usize, Result<Arc<dyn Solution>>),
    /// A file was written, or could not be.
    Written(Result<Option<String>>),
    /// A slow figure is ready.
    Wake,
    /// The screen's size or content is no longer known. After a stop, nor are the terminal's modes.
    Redraw {
        retake: bool,
    },
    /// The terminal has shown a frame.
    Delivered,
}

/// What the explorer asks of the terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    Copy(String),
    Redraw,
    Suspend,
    Quit,
}
