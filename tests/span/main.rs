//! The Span tab's model, command and views.

#[path = "../support/mod.rs"]
mod support;

mod extract;
mod model;
mod tab;
mod target;
