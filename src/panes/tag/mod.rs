//! The tag tab.

pub const TAB: Option<&dyn crate::view::Pane> = None;
