//! The gmm tab.

pub const TAB: Option<&dyn crate::view::Pane> = None;
