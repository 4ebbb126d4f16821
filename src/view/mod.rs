//! What a tab is made of: parameters, a computation, and figures that shared widgets draw.

mod action;
mod job;
mod later;
mod output;
mod page;
mod pane;
pub mod parameter;
mod settings;
mod theme;
pub mod widgets;

pub use action::{Action, Motion, Verb};
pub use job::{Job, Memo, Update};
pub use later::{Later, Waker};
pub use output::{Output, Scene};
pub use page::find_view;
pub use pane::{At, Edit, Example, Outcome, Pace, Pane, Positions, Shown, Solution, Step, Stream, View};
pub use parameter::{Kind, Parameter, Placement};
pub use settings::{Setting, Settings};
pub use theme::Theme;
