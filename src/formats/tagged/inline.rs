//! A sentence on each line, as `word/TAG word/TAG`. The last slash counts, so a word may hold one.

use super::numbered;
use crate::error::{Error, Result, quoted};
use crate::formats::composed;
use crate::models::tag::{Corpus, Tagged};

/// The Brown corpus's, the Stanford tagger's and Moses's.
const SIGNS: [char; 3] = ['/', '_', '|'];

fn split(token: &str, sign: char) -> Option<(&str, &str)> {
    token.rsplit_once(sign).filter(|(word, tag)| !word.is_empty() && !tag.is_empty())
}

/// The sign that joins at least half of the tokens to a tag. In columns half is not enough, since every
/// word, or every tag, may hold one.
pub fn sign(head: &[&str]) -> Option<char> {
    let tokens = || head.iter().flat_map(|line| line.split_whitespace().take(super::TELLING_LINES));
    let has_tabs = head.iter().any(|line| line.contains('\t'));
    SIGNS.into_iter().find(|&sign| {
        let joined = tokens().filter(|token| split(token, sign).is_some()).count();
        2 * joined >= tokens().count() + usize::from(has_tabs || sign != '/')
    })
}

pub fn read(content: &str, sign: char, corpus: &mut Corpus) -> Result<()> {
    for (number, line) in numbered(content) {
        let tokens = line.split_whitespace();
        if tokens.clone().next().is_some_and(|first| first.starts_with('#') && split(first, sign).is_none()) {
            continue;
        }
        for token in tokens {
            let Some((word, tag)) = split(token, sign) else {
                let remedy = format!("Write each word like dog{sign}NOUN, and begin a comment with #.");
                return Err(Error::input(format!("{} is not a word with a tag", quoted(token)), remedy)
                    .at_line(number));
            };
            corpus.push_tagged(&composed(word), &composed(tag)).map_err(|error| error.at_line(number))?;
        }
        corpus.end_sentence();
    }
    Ok(())
}

/// One sentence as `word/TAG`. A missing tag, and a space inside a word, are written `_`.
pub fn inline_sentence(tagged: &Tagged, sentence: usize) -> String {
    let mut line = String::new();
    for token in tagged.corpus.sentence(sentence) {
        for (part, after) in [(tagged.corpus.word(token), '/'), (tagged.tag(token).unwrap_or("_"), ' ')] {
            match part.contains(char::is_whitespace) {
                true => line.push_str(&part.replace(char::is_whitespace, "_")),
                false => line.push_str(part),
            }
            line.push(after);
        }
    }
    line.pop();
    line
}
