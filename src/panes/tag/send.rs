//! Handing the textbook model to the HMM tabs.

use crate::error::{Error, Result, quoted};
use crate::formats::{Source, model};
use crate::models::em::Model;
use crate::models::tag::{Corpus, Counted, Tagger};
use crate::view::{Outcome, Setting};

const TABS: [(&str, &str); 3] = [("2", "viterbi"), ("3", "forward-backward"), ("4", "baum-welch")];

/// Baum-Welch gets the words of `unlabelled`, and the others get `sentence`.
pub fn send(
    counted: &Counted,
    sentence: &[String],
    unlabelled: Option<&Corpus>,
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
    let hmm = counted.textbook_hmm(unlabelled.map_or(&[], |corpus| corpus.words.words()))?;
    let mut file = Vec::new();
    model::write(&Model::Hmm(hmm), None, "tagger.json", &mut file)?;
    let model = Setting::File(Source::memory("tagger.json", String::from_utf8_lossy(&file)));
    let unknown = counted.unknown_symbol();
    let line = |words: &mut dyn Iterator<Item = &str>| {
        let is_symbol =
            |word: &str| (unlabelled.is_some() || counted.knows(word)) && !word.contains(char::is_whitespace);
        words.map(|word| if is_symbol(word) { word } else { &unknown }).collect::<Vec<_>>().join(" ")
    };
    let data = match unlabelled {
        Some(corpus) => {
            let lines = (0..corpus.sentences())
                .map(|index| line(&mut corpus.sentence(index).map(|token| corpus.word(token))) + "\n");
            ("data", Setting::File(Source::memory("unlabelled.txt", lines.collect::<String>())))
        }
        None => ("observations", Setting::Text(line(&mut sentence.iter().map(String::as_str)))),
    };
    Ok(Outcome::Send(tab, vec![("model", model), data]))
}
