//! Dynamic programs and EM fits of statistical NLP, with the working behind every number.
//!
//! [`models`] holds the mathematics, and each of its modules opens with an example. [`formats`] reads and
//! writes their files. Long computations take a [`cancel::Cancel`] or a [`cancel::Progress`], and every
//! failure is an [`error::Error`] that says what is wrong, where, and how to put it right.

#![warn(unnameable_types)]

pub mod cancel;
pub mod error;
pub mod formats;
mod limits;
pub mod models;

// The program itself. It is public for the binary and the tests, and is no part of the library's interface.
#[doc(hidden)]
pub mod app;
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod panes;
#[doc(hidden)]
pub mod report;
#[doc(hidden)]
pub mod view;
