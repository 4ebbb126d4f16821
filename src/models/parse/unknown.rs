//! Classes that stand in for words that a treebank lacks, by their shape and their last letters.
//!
//! `running` is in `<unk>`, `<unk-lower>`, `<unk-lower-g>`, `<unk-lower-ng>` and `<unk-lower-ing>`.

use crate::models::Vocabulary;

const ENDING_LETTERS: usize = 3;

/// The classes of a word at a position in its sentence, from the widest to the narrowest.
pub fn classes(word: &str, position: usize) -> Vec<String> {
    let has = |test: fn(char) -> bool| word.contains(test);
    let shape = match word.starts_with(char::is_uppercase) {
        _ if has(char::is_numeric) && has(char::is_alphabetic) => "code",
        _ if has(char::is_numeric) => "number",
        _ if !has(char::is_alphabetic) => "mark",
        true if !has(char::is_lowercase) => "upper",
        true if position == 0 => "first",
        true => "capital",
        false if word.contains('-') => "hyphen",
        false => "lower",
    };
    let mut classes = vec!["<unk>".into(), format!("<unk-{shape}>")];
    if !matches!(shape, "number" | "upper") {
        let endings = word.char_indices().rev().take(ENDING_LETTERS).filter(|(start, _)| *start > 0);
        classes.extend(endings.map(|(start, _)| format!("<unk-{shape}-{}>", &word[start..])));
    }
    classes
}

/// A first word in lower case, if that is known, or else the narrowest class that `words` has.
pub fn stand_in(words: &Vocabulary, word: &str, position: usize) -> Option<u32> {
    let lowered = (position == 0).then(|| words.id(&word.to_lowercase())).flatten();
    lowered.or_else(|| classes(word, position).iter().rev().find_map(|class| words.id(class)))
}
