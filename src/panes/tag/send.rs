//! Handing the textbook model to the HMM tabs.

use crate::error::{Error, Result, quoted};
use crate::formats::{Source, model};
use crate::models::em::Model;
use crate::models::tag::{Corpus, Counted, Tagger};
use crate::view::{Outcome, Setting};
use std::sync::Arc;

const TABS: [(&str, &str); 3] = [("2", "viterbi"), ("3", "forward-backward"), ("4", "baum-welch")];

/// Baum-Welch gets the words of `unlabelled`, and the others get `sentence`.
pub fn send(
    counted: &Arc<Counted>,
    sentence: &[String],
    unlabelled: Option<&Arc<Corpus>>,
    typed: Option<&str>,
) -> Result<Outcome> {
    let Some(typed) = typed.map(str::trim) else {
        let prompt = "Send the textbook model to tab 2 (Viterbi), 3 (Fwd-Bwd) or 4 (Baum-Welch)".into();
        return Ok(Outcome::Ask { prompt, initial: String::new() });
    };
    let Some((_, tab)) =
        TABS.into_iter().find(|(number, name)| typed == *number || typed.eq_ignore_ascii_case(name))
    else {
        return Err(Error::input(format!("tab {} does not take an HMM", quoted(typed)), "Type 2, 3 or 4."));
    };
    let unlabelled = unlabelled.filter(|_| tab == "baum-welch");
    let (tagger, corpus) = (counted.clone(), unlabelled.cloned());
    let model = Source::made("tagger.json", move || {
        let hmm = tagger.textbook_hmm(corpus.as_ref().map_or(&[], |corpus| corpus.words.words()))?;
        Ok(model::to_json(&Model::Hmm(hmm), None).to_string())
    });
    let data = match unlabelled.cloned() {
        Some(corpus) => {
            let unknown = counted.unknown_symbol();
            let lines = Source::made("unlabelled.txt", move || {
                let words = |index| corpus.sentence(index).map(|token| corpus.word(token));
                Ok((0..corpus.sentences())
                    .map(|index| line(words(index), |_| true, &unknown) + "\n")
                    .collect())
            });
            ("data", Setting::File(lines))
        }
        None => {
            let words = sentence.iter().map(String::as_str);
            (
                "observations",
                Setting::Text(line(words, |word| counted.knows(word), &counted.unknown_symbol())),
            )
        }
    };
    Ok(Outcome::Send(tab, vec![("model", Setting::File(model)), data]))
}

/// Words as the model's symbols, which never hold a space.
fn line<'a>(words: impl Iterator<Item = &'a str>, has: impl Fn(&str) -> bool, unknown: &'a str) -> String {
    let symbol =
        |word: &'a str| if has(word) && !word.contains(char::is_whitespace) { word } else { unknown };
    words.map(symbol).collect::<Vec<_>>().join(" ")
}
