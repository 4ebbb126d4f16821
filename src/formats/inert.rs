//! Users' text in forms that do nothing where they land.

use std::borrow::Cow;

/// Spells out control characters, and those that reorder text, so that no file can drive a terminal.
pub fn visible(text: &str) -> Cow<'_, str> {
    let hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(hidden) {
        return text.into();
    }
    text.chars().map(|c| if hidden(c) { c.escape_default().collect() } else { c.to_string() }).collect()
}

/// As [`visible`], for a line whose tabs and ending belong to its format.
pub fn visible_line(line: &str) -> Cow<'_, str> {
    let text = line.trim_end_matches(['\r', '\n']);
    if text.bytes().all(|byte| matches!(byte, b'\t' | b' '..=b'~')) {
        return line.into();
    }
    (text.split('\t').map(visible).collect::<Vec<_>>().join("\t") + &line[text.len()..]).into()
}

/// Text for a CSV cell. A spreadsheet runs what starts with `=`, `+`, `-` or `@`, unless `'` comes first.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if formula && text.trim().len() > 1 && text.replace(',', ".").parse::<f64>().is_err() {
        return format!("'{}", visible(text)).into();
    }
    visible(text)
}
