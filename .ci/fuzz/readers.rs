//! Fuzzes the reader that `READER` names. `run` goes through them all.
#![no_main]

#[path = "../../tests/inputs/readers.rs"]
mod readers;

use std::sync::LazyLock;

static READER: LazyLock<String> = LazyLock::new(|| std::env::var("READER").expect("READER names a reader"));

libfuzzer_sys::fuzz_target!(|text: &str| {
    readers::feed(&READER, text);
});
