//! Splitting plain text into words the way that the training text was split.

use crate::error::Result;
use crate::formats::Tokens;
use crate::models::tag::{Corpus, Tagger};

const OPENERS: &str = "([{<\"'“‘«„¿¡$£€*";
const CLOSERS: &str = ")]}>\"'”’».,;:!?…%*。，！？।";
/// No word of a treebank is longer, in bytes, so looking one up would only take time.
const LONGEST_WORD: usize = 100;

/// Cuts untagged text into the words that a tagger is given.
pub struct Splitter<'a> {
    tokens: Tokens,
    /// Present if punctuation is to be split off. A word that it knows is left whole.
    tagger: Option<&'a dyn Tagger>,
}

impl<'a> Splitter<'a> {
    pub(crate) const NAMES: &'static [&'static str] = &["whitespace", "punctuation", "words", "chars"];

    pub(crate) fn named(name: &str, tagger: &'a dyn Tagger) -> Self {
        Self {
            tokens: Tokens::named(name).unwrap_or_default(),
            tagger: (name == "punctuation").then_some(tagger),
        }
    }

    pub(crate) fn add_sentence(&self, line: &str, corpus: &mut Corpus) -> Result<()> {
        let mut added = Ok(());
        let mut add = |word: &str| {
            if added.is_ok() {
                added = corpus.push(word);
            }
        };
        self.tokens.each(line, |token| match self.tagger {
            Some(tagger) if !tagger.knows(token) => pieces(token, tagger).into_iter().for_each(&mut add),
            _ => add(token),
        });
        corpus.end_sentence();
        added
    }
}

/// `("don't...")` as `(`, `"`, `do`, `n't`, `...`, `"` and `)`.
fn pieces<'t>(token: &'t str, tagger: &dyn Tagger) -> Vec<&'t str> {
    let knows = |word: &str| word.len() <= LONGEST_WORD && tagger.knows(word);
    let (mut pieces, mut closers, mut core) = (Vec::new(), Vec::new(), token);
    while !knows(core) {
        let last = core.chars().next_back().filter(|last| CLOSERS.contains(*last));
        if let Some(first) = core.chars().next().filter(|first| OPENERS.contains(*first)) {
            let (opener, rest) = core.split_at(first.len_utf8());
            pieces.push(opener);
            core = rest;
        } else if let Some(last) = last {
            let end =
                if last == '.' { core.trim_end_matches(last).len() } else { core.len() - last.len_utf8() };
            closers.push(&core[end..]);
            core = &core[..end];
        } else {
            break;
        }
    }
    let (host, clitic) =
        core.split_at(if knows(core) { 0 } else { clitic_border(core, &knows).unwrap_or(0) });
    pieces.extend(
        [host, clitic].into_iter().filter(|piece| !piece.is_empty()).chain(closers.into_iter().rev()),
    );
    pieces
}

/// Where a known clitic such as `n't`, `'s` or `l'` meets its host.
fn clitic_border(word: &str, knows: &dyn Fn(&str) -> bool) -> Option<usize> {
    let (at, apostrophe) = word.rmatch_indices(['\'', '’']).next()?;
    let letter_before = word[..at].char_indices().next_back().map(|(start, _)| start);
    let after = letter_before
        .into_iter()
        .chain([at])
        .find(|&start| start > 0 && knows(&word[start..].to_lowercase()));
    after.or(Some(at + apostrophe.len()).filter(|&end| knows(&word[..end].to_lowercase())))
}

/// Whether a word is unknown only because of the punctuation after it.
pub fn has_attached_punctuation(word: &str, tagger: &dyn Tagger) -> bool {
    let bare = word.trim_end_matches(|last| CLOSERS.contains(last));
    bare.len() < word.len() && !tagger.knows(word) && tagger.knows(bare)
}
