//! The widgets that draw every tab's figures.

mod chart;
mod explanation;
mod grid;
mod painter;

pub use chart::draw_chart;
pub use explanation::{ExplanationView, Lights};
pub use grid::{GridView, natural_height, natural_width, window_start};
pub use painter::Painter;
