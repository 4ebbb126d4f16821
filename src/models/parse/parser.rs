//! A grammar made ready to parse with.

use super::cyk::Layout;
use super::ranking::RuleIndex;
use super::{Best, Chart, Grammar, NormalForm, Semiring, Tree, Ways, Weights};
use crate::cancel::Progress;
use crate::error::Result;
use crate::limits::Limit;
use std::ops::Range;

pub const SENTENCE_WORDS: Limit = Limit { name: "words in one sentence", most: 5_000 };

/// A grammar made ready for CYK.
pub struct Parser {
    pub grammar: Grammar,
    pub form: NormalForm,
    pub(super) index: RuleIndex,
    layout: Layout,
}

impl Parser {
    /// Converts the grammar as far as parsing needs.
    pub fn new(grammar: Grammar) -> Result<Self> {
        let (form, words) = (NormalForm::new(&grammar)?, grammar.words.words().len());
        Ok(Self { index: RuleIndex::new(&form, words), layout: Layout::new(&form, words)?, grammar, form })
    }

    /// The chart of one of a rule's weights, such as `|weights| weights.best`.
    pub fn chart<W: Semiring>(
        &self,
        weight: fn(&Weights) -> W,
        words: &[String],
        progress: Progress,
    ) -> Result<Chart<W>> {
        SENTENCE_WORDS.check(words.len())?;
        Chart::fill(&self.layout, weight, &self.grammar.terminals(words), progress)
    }

    /// The start symbol's value over all the words of a chart.
    pub fn whole<W: Semiring>(&self, chart: &Chart<W>) -> W {
        match chart.len() {
            0 => (chart.weight)(&self.form.empty[self.grammar.start as usize]),
            len => chart.get(self.grammar.start, &(0..len)).cloned().unwrap_or(W::ZERO),
        }
    }

    /// The exact number of parses.
    pub fn count(&self, words: &[String], progress: Progress) -> Result<Ways> {
        // The most cycles that any parse passes through. Finding one spares all the long arithmetic.
        let cycles = |weights: &Weights| match weights.is_zero() {
            true => Best::ZERO,
            false => Best(f64::from(weights.ways.is_infinite())),
        };
        if self.layout.has_cycles && self.whole(&self.chart(cycles, words, progress)?).0 > 0.0 {
            return Ok(Ways::INFINITE);
        }
        Ok(self.whole(&self.chart(|weights| weights.ways.clone(), words, progress)?))
    }

    /// The best trees of the fewest phrases that cover the words, side by side. A word that is in no
    /// phrase stands alone.
    pub(crate) fn pieces(&self, chart: &Chart<Best>, words: &[String]) -> Result<Tree> {
        let likeliest = |span: Range<usize>| {
            let shown = chart.cell(span).filter(|(phrase, _)| self.grammar.label(*phrase).is_some());
            shown.max_by(|a, b| a.1.0.total_cmp(&b.1.0)).map(|(phrase, _)| phrase)
        };
        // For each start: the words left out and the pieces from there on, then the first piece.
        let mut covers = vec![((0, 0), words.len(), None); words.len() + 1];
        for start in (0..words.len()).rev() {
            let (left_out, pieces) = covers[start + 1].0;
            covers[start] = ((left_out + 1, pieces), start + 1, None);
            for end in (start + 1..=words.len()).rev() {
                let cost = (covers[end].0.0, covers[end].0.1 + 1);
                if let Some(phrase) = (cost < covers[start].0).then(|| likeliest(start..end)).flatten() {
                    covers[start] = (cost, end, Some(phrase));
                }
            }
        }
        let (mut pieces, mut start) = (Tree::default(), 0);
        while start < words.len() {
            let (_, end, phrase) = covers[start];
            let best = phrase.map(|phrase| self.best_trees_of(chart, words, (phrase, start..end), 1));
            let offset = pieces.nodes.len();
            for node in best.transpose()?.into_iter().flatten().flat_map(|parse| parse.tree.nodes) {
                pieces.push(node.parent.map(|parent| parent + offset), node.label, node.is_word);
            }
            if phrase.is_none() {
                pieces.push(None, &words[start], true);
            }
            start = end;
        }
        Ok(pieces)
    }
}
