//! The textbook model as an ordinary HMM, and an ordinary HMM as a tagger.

use super::{Candidate, Counted, State, Tagger};
use crate::error::{Error, Result};
use crate::limits;
use crate::models::Vocabulary;
use crate::models::hmm::{Emission, Hmm};

/// The symbol that stands for any unknown word.
const UNKNOWN: &str = "<unk>";

impl Counted {
    /// `<unk>`, lengthened if training had a word spelled like that.
    pub(crate) fn unknown_symbol(&self) -> String {
        let mut symbol = UNKNOWN.to_owned();
        while self.knows(&symbol) {
            symbol.push('>');
        }
        symbol
    }

    /// The model that these counts give with every refinement off. Those of `further` words that are
    /// unknown share the unknown word's probability evenly, so that EM on them can tell them apart.
    pub fn textbook_hmm(&self, further: &[String]) -> Result<Hmm> {
        limits::STATES.check(self.tags().len())?;
        let plain = Self::new(self.counts.clone(), self.options.textbook());
        let (tags, unknown) = (self.tags().len(), self.unknown_symbol());
        let mut symbols = self.counts.words.words().to_vec();
        let known = symbols.len();
        symbols.extend(further.iter().filter(|word| !self.knows(word) && **word != unknown).cloned());
        symbols.push(unknown);
        limits::room_for(tags, symbols.len(), "the table of emissions")?;
        let mut probabilities = vec![0.0; tags * symbols.len()];
        for (index, symbol) in symbols.iter().enumerate() {
            let (evidence, sharers) =
                (plain.evidence(symbol, false), if index < known { 1 } else { symbols.len() - known });
            for tag in 0..tags {
                probabilities[tag * symbols.len() + index] = evidence.emission(tag) / sharers as f64;
            }
        }
        let after = |state| plain.next_tags([State::EDGE, state]);
        let rows: Vec<Vec<f64>> = (0..tags).map(|tag| after(State::plain(tag as u16))).collect();
        let transition = rows.iter().flat_map(|row| &row[..tags]).copied().collect();
        let hmm = Hmm::new(
            after(State::EDGE)[..tags].to_vec(),
            transition,
            Emission::Categorical { symbols, probabilities },
        );
        Ok(Hmm {
            states: self.tags().to_vec(),
            stop: Some(rows.iter().map(|row| row[tags]).collect()),
            ..hmm
        })
    }
}

/// An HMM over words, such as one that Baum-Welch has refined. Its states are the tags.
pub struct Given {
    pub hmm: Hmm,
    symbols: Vocabulary,
    unknown: Option<usize>,
}

impl Given {
    pub fn new(hmm: Hmm) -> Result<Self> {
        let Emission::Categorical { symbols: names, .. } = &hmm.emission else {
            return Err(Error::input(
                "this HMM emits numbers and not words",
                "Use a model with categorical emissions.",
            ));
        };
        let mut symbols = Vocabulary::default();
        for name in names {
            symbols.add(name);
        }
        let unknown =
            names.iter().rposition(|name| name.trim_end_matches('>') == UNKNOWN.trim_end_matches('>'));
        Ok(Self { hmm, symbols, unknown })
    }

    /// Each state's probability of a symbol, if any state can emit it.
    fn emissions(&self, symbol: usize) -> Option<Vec<f64>> {
        let Emission::Categorical { symbols, probabilities } = &self.hmm.emission else { return None };
        let column: Vec<f64> = probabilities[symbol..].iter().step_by(symbols.len()).copied().collect();
        column.iter().any(|&probability| probability > 0.0).then_some(column)
    }

    fn emissions_of(&self, word: &str) -> Option<Vec<f64>> {
        self.emissions(self.symbols.id(word)? as usize)
    }
}

impl Tagger for Given {
    fn tags(&self) -> &[String] {
        &self.hmm.states
    }

    fn is_second_order(&self) -> bool {
        false
    }

    fn has_classes(&self) -> bool {
        false
    }

    fn knows(&self, word: &str) -> bool {
        self.emissions_of(word).is_some()
    }

    /// Where no state emits `<unk>` either, an unknown word is a missing observation.
    fn candidates(&self, word: &str, _opens: bool) -> Vec<Candidate> {
        let emissions = self.emissions_of(word).or_else(|| self.emissions(self.unknown?));
        let emissions = emissions.unwrap_or_else(|| vec![1.0; self.hmm.size()]).into_iter().zip(0..);
        emissions
            .map(|(emission, tag)| Candidate { state: State::plain(tag), log_emission: emission.ln() })
            .collect()
    }

    fn next_tags(&self, [_, last]: [State; 2]) -> Vec<f64> {
        let (hmm, tag) = (&self.hmm, usize::from(last.tag));
        if last == State::EDGE {
            return [hmm.start.as_slice(), &[0.0]].concat();
        }
        let stop = hmm.stop.as_ref().map_or(1.0, |stop| stop[tag]);
        [&hmm.transition[tag * hmm.size()..][..hmm.size()], &[stop]].concat()
    }

    fn class_share(&self, _last: State, _next: State) -> f64 {
        1.0
    }
}
