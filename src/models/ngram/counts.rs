//! c(h, w) for every order at once: a tree in which the children of h are the words that follow it.
//! Level n holds the n-grams in sorted order, and level 0 the empty context.

use super::discounts::Tables;
use super::{ABSENT, ORDER};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Level {
    /// Each n-gram's last word.
    pub words: Vec<u32>,
    pub counts: Vec<u32>,
    /// Where each n-gram's children begin in the next level, and where the last one's end.
    pub firsts: Vec<u32>,
    /// The n-gram less its first word, in the level before.
    pub suffixes: Vec<u32>,
    /// Kneser-Ney's adjusted count: the number of distinct words that come before.
    pub adjusted: Vec<u32>,
    /// The n-grams that begin with `<s>`.
    pub opening: Range<usize>,
}

impl Level {
    #[inline]
    pub fn children(&self, node: usize) -> Range<usize> {
        self.firsts[node] as usize..self.firsts[node + 1] as usize
    }

    fn parent_of(&self, child: usize) -> usize {
        self.firsts.partition_point(|&first| first as usize <= child) - 1
    }

    /// Splits a run of the next level's n-grams by their contexts.
    pub fn families(&self, children: Range<usize>) -> impl Iterator<Item = (usize, Range<usize>)> {
        let Range { start, end } = children;
        let parents = (self.parent_of(start)..self.words.len()).map(|parent| (parent, self.children(parent)));
        parents
            .take_while(move |(_, family)| family.start < end)
            .map(move |(parent, family)| (parent, family.start.max(start)..family.end.min(end)))
            .filter(|(_, family)| !family.is_empty())
    }
}

/// The n-grams of a text, at every order up to some depth.
pub struct Counts {
    pub(super) levels: Vec<Level>,
    pub(super) sentences: u32,
    /// Words of the vocabulary that never occur, such as `<unk>`.
    pub(super) unseen_words: usize,
    pub(super) tables: Tables,
}

impl Counts {
    /// The highest order that was counted.
    pub fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    /// The number of distinct n-grams. As in an ARPA file, `<s>` and `<unk>` are among the unigrams.
    pub(crate) fn distinct(&self, n: usize) -> usize {
        self.levels[n].words.len()
    }

    /// |V|: every word that can be predicted, which `<s>` cannot.
    pub fn vocabulary(&self) -> usize {
        self.distinct(1) - 1
    }

    /// The tokens of the text, `</s>` among them.
    pub fn tokens(&self) -> usize {
        self.levels[0].counts[0] as usize
    }

    /// c(h) for the context of an n-gram.
    #[inline]
    pub(super) fn total(&self, n: usize, context: usize) -> u32 {
        if n == 2 && context == super::START as usize {
            self.sentences
        } else {
            self.levels[n - 1].counts[context]
        }
    }

    /// The context of an n-gram less its first word.
    #[inline]
    pub(super) fn shorter_context(&self, n: usize, context: usize) -> usize {
        if n == 2 { 0 } else { self.levels[n - 1].suffixes[context] as usize }
    }

    /// Whether every word of the vocabulary follows the context of an n-gram.
    #[inline]
    pub(super) fn is_full(&self, n: usize, context: usize) -> bool {
        self.unseen_words == 0 && self.levels[n - 1].children(context).len() >= self.vocabulary()
    }

    /// The n-gram that a word makes of a context.
    #[inline]
    pub(super) fn find(&self, n: usize, context: u32, word: u32) -> Option<u32> {
        if n == 1 {
            return Some(word);
        }
        let family = (context != ABSENT).then(|| self.levels[n - 1].children(context as usize))?;
        let index = self.levels[n].words[family.clone()].binary_search(&word).ok()?;
        Some((family.start + index) as u32)
    }

    /// Visits a run of n-grams with their words, and how many of those the n-gram before also had.
    #[inline]
    pub(crate) fn each_gram(
        &self,
        n: usize,
        grams: Range<usize>,
        mut visit: impl FnMut(usize, &[u32], usize),
    ) {
        let (mut path, mut words) = ([grams.start; ORDER.most + 1], [0; ORDER.most]);
        for level in (1..n).rev() {
            path[level] = self.levels[level].parent_of(path[level + 1]);
            words[level - 1] = self.levels[level].words[path[level]];
        }
        for gram in grams.clone() {
            (path[n], words[n - 1]) = (gram, self.levels[n].words[gram]);
            let mut shared = n - 1;
            while shared > 0 && self.levels[shared].children(path[shared]).end <= path[shared + 1] {
                while self.levels[shared].children(path[shared]).end <= path[shared + 1] {
                    path[shared] += 1;
                }
                words[shared - 1] = self.levels[shared].words[path[shared]];
                shared -= 1;
            }
            visit(gram, &words[..n], if gram == grams.start { 0 } else { shared });
        }
    }
}
