//! Numbers as people write them.

use crate::error::{Error, Result, quoted};

/// A finite decimal number. Unlike Rust's own parser, this takes no `inf` or `nan`.
pub fn decimal(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().filter(|number: &f64| number.is_finite())
}

/// A typed value: `0.25`, `0,25`, `1/4`, `25%` or `2.5e-1`.
pub fn typed(text: &str) -> Result<f64> {
    let plain = |text: &str| decimal(&text.trim().replace(',', ".").replace('−', "-"));
    let number = match (text.split_once('/'), text.trim().strip_suffix('%')) {
        (Some((above, below)), _) => plain(above).zip(plain(below)).map(|(above, below)| above / below),
        (None, Some(percent)) => plain(percent).map(|percent| percent / 100.0),
        (None, None) => plain(text),
    };
    number.filter(|number| number.is_finite()).ok_or_else(|| {
        Error::input(format!("{} is not a number", quoted(text)), "Write it like 0.25, 1/4 or 2.5e-1.")
    })
}

/// The items of a typed list, separated by spaces, semicolons, or commas that are not decimal commas.
pub fn typed_items(text: &str) -> Vec<&str> {
    let text = text.trim().trim_matches(['[', ']', '(', ')']);
    let spaced =
        text.split([' ', '\t', ';']).map(|item| item.trim_matches(',')).filter(|item| !item.is_empty());
    let is_list = |item: &str| item.matches(',').count() > 1 || item.contains(['.', '/']);
    spaced.flat_map(|item| if is_list(item) { item.split(',').collect() } else { vec![item] }).collect()
}
