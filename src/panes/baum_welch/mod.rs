//! The baum_welch tab.

pub const TAB: Option<&dyn crate::view::Pane> = None;
