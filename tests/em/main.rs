//! HMMs, mixtures and their EM driver, against textbook figures, enumeration and a plain reference.

mod build;
mod enumeration;
mod long;
mod reference;
mod searching;
mod textbook;
mod updates;
