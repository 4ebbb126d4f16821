//! The forward_backward tab.

pub const TAB: Option<&dyn crate::view::Pane> = None;
