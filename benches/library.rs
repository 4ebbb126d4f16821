//! Times calls through the library.

fn main() {}
