//! Dynamic programs and EM fits of statistical NLP, with the working behind every number.

pub mod app;
pub mod cancel;
pub mod cli;
pub mod error;
pub mod explain;
pub mod formats;
pub mod limits;
pub mod models;
pub mod panes;
pub mod report;
pub mod view;
