//! Counting by sorting. The places in the text are grouped by their word, each group by the word that
//! comes next, and so on: the groups at depth n are the n-grams, and their sizes the counts.

use super::counts::{Counts, Level};
use super::{END, ORDER, START, Sentences, TOKENS};
use crate::cancel::Progress;
use crate::error::{Error, Result};
use crate::limits::room_for;
use rayon::prelude::*;
use std::io;
use std::ops::Range;

/// About this many places or n-grams make one task.
const TASK: usize = 1 << 14;
/// Tasks for each thread between two reports of progress.
const WAVE: usize = 8;
/// A large text is indexed for some of its words at a time, which takes less memory.
const ROUNDS: usize = 6;
const SMALLEST_ROUND: usize = 1 << 19;
const BLOCK: usize = 1 << 10;
/// A level has room for this many n-grams at most before it must grow.
const FIRST_ROOM: usize = 10_000_000;

impl Counts {
    /// Counts the n-grams of orders 1 to `depth` in a text whose words are numbered below `words`.
    pub fn new(text: &Sentences, words: usize, depth: usize, progress: Progress) -> Result<Self> {
        ORDER.check(depth)?;
        TOKENS.check(text.tokens().len())?;
        if text.is_empty() {
            return Err(Error::input("there are no words to count", "Give one sentence on each line."));
        }
        let root = Level {
            words: vec![START],
            counts: vec![(text.tokens().len() - text.len()) as u32],
            firsts: vec![0, words as u32],
            ..Level::default()
        };
        let mut levels = vec![root];
        levels.extend(count(text, words, depth.max(1), progress)?);
        // `<s>` is only ever a context.
        levels[1].counts[START as usize] = 0;
        room_for(levels.iter().map(|level| level.words.len()).sum(), 1, "linking the n-grams")?;
        levels[1].opening = START as usize..START as usize + 1;
        for n in 2..levels.len() {
            progress(0.7 + 0.3 * n as f64 / levels.len() as f64)?;
            link(&mut levels, n);
        }
        adjust(&mut levels);
        let unseen_words = levels[1].counts.iter().filter(|&&count| count == 0).count() - 1;
        Ok(Self { levels, sentences: text.len() as u32, unseen_words, tables: Default::default() })
    }
}

impl Level {
    /// The lists that counting fills.
    fn lists(&mut self) -> [&mut Vec<u32>; 3] {
        [&mut self.words, &mut self.counts, &mut self.firsts]
    }
}

/// The places in a text of a run of its words.
struct Index<'a> {
    tokens: &'a [u32],
    /// For each word, the number of places of all the words before it.
    bounds: &'a [u32],
    words: Range<usize>,
    places: Vec<u32>,
}

/// Cuts a run of words into runs that have `size` places, or a word's more.
fn runs(bounds: &[u32], words: Range<usize>, size: usize) -> Vec<Range<usize>> {
    let (mut first, mut runs) = (words.start, Vec::new());
    for end in words.start + 1..=words.end {
        if end == words.end || (bounds[end] - bounds[first]) as usize >= size {
            runs.push(std::mem::replace(&mut first, end)..end);
        }
    }
    runs
}

impl<'a> Index<'a> {
    fn new(tokens: &'a [u32], bounds: &'a [u32], words: Range<usize>) -> Result<Self> {
        let (base, len) = (bounds[words.start], (bounds[words.end] - bounds[words.start]) as usize);
        room_for(len, 1, "counting the n-grams")?;
        let mut next: Vec<u32> = bounds[words.clone()].iter().map(|bound| bound - base).collect();
        let (mut places, mut chosen) = (vec![0; len], [0; BLOCK]);
        for (block, first) in tokens.chunks(BLOCK).zip((0..).step_by(BLOCK)) {
            // Picked out without a branch, which would be guessed wrong half the time.
            let mut count = 0;
            for (place, &token) in (first..).zip(block) {
                chosen[count] = place;
                count += usize::from((token as usize).wrapping_sub(words.start) < words.len());
            }
            for &place in &chosen[..count] {
                let next = &mut next[tokens[place as usize] as usize - words.start];
                places[*next as usize] = place;
                *next += 1;
            }
        }
        Ok(Self { tokens, bounds, words, places })
    }

    /// The part of the tree under some first words.
    fn branches(&self, words: Range<usize>, depth: usize) -> Vec<Level> {
        let mut levels: Vec<Level> = (0..depth).map(|_| Level::default()).collect();
        let mut group = Vec::new();
        for word in words {
            let start = |word: usize| (self.bounds[word] - self.bounds[self.words.start]) as usize;
            let places = &self.places[start(word)..start(word + 1)];
            group.clear();
            group.extend(places.iter().map(|&place| (word as u32, place)));
            self.grow(word as u32, &mut group, &mut levels);
        }
        levels
    }

    /// Adds one n-gram and all that extend it. `group` holds the places of its last word.
    fn grow(&self, word: u32, group: &mut [(u32, u32)], levels: &mut [Level]) {
        let Some((level, deeper)) = levels.split_first_mut() else { return };
        level.words.push(word);
        level.counts.push(group.len() as u32);
        let Some(next) = deeper.first() else { return };
        level.firsts.push(next.words.len() as u32);
        if word == END {
            return;
        }
        group.iter_mut().for_each(|entry| *entry = (self.tokens[entry.1 as usize + 1], entry.1 + 1));
        group.sort_unstable_by_key(|&(word, _)| word);
        for run in group.chunk_by_mut(|a, b| a.0 == b.0) {
            self.grow(run[0].0, run, deeper);
        }
    }
}

fn count(text: &Sentences, words: usize, depth: usize, progress: Progress) -> Result<Vec<Level>> {
    let (tokens, mut bounds) = (text.tokens(), vec![0]);
    text.frequencies(words).iter().for_each(|frequency| bounds.push(bounds[bounds.len() - 1] + frequency));
    let mut levels: Vec<Level> = (0..depth).map(|_| Level::default()).collect();
    // Lists that grow by moving leave holes in memory, while room that is never written costs none.
    for level in &mut levels[1..] {
        for list in level.lists() {
            list.try_reserve_exact(tokens.len().min(FIRST_ROOM)).map_err(io::Error::from)?;
        }
    }
    for round in runs(&bounds, 0..words, SMALLEST_ROUND.max(tokens.len() / ROUNDS)) {
        let index = Index::new(tokens, &bounds, round.clone())?;
        for wave in runs(&bounds, round, TASK).chunks(WAVE * rayon::current_num_threads()) {
            progress(0.7 * f64::from(bounds[wave[0].start]) / tokens.len() as f64)?;
            let parts: Vec<_> = wave.par_iter().map(|words| index.branches(words.clone(), depth)).collect();
            graft(&mut levels, &parts)?;
        }
    }
    for n in 1..depth {
        let end = levels[n].words.len() as u32;
        levels[n - 1].firsts.push(end);
    }
    levels.iter_mut().flat_map(Level::lists).for_each(Vec::shrink_to_fit);
    Ok(levels)
}

/// Adds branches to the tree, in their order.
fn graft(levels: &mut [Level], parts: &[Vec<Level>]) -> io::Result<()> {
    let lengths: Vec<usize> = levels.iter().map(|level| level.words.len()).collect();
    levels.par_iter_mut().enumerate().try_for_each(|(n, level)| {
        let mut offset = lengths.get(n + 1).copied().unwrap_or(0);
        for part in parts {
            append(&mut level.words, &part[n].words, 0)?;
            append(&mut level.counts, &part[n].counts, 0)?;
            append(&mut level.firsts, &part[n].firsts, offset as u32)?;
            offset += part.get(n + 1).map_or(0, |next| next.words.len());
        }
        Ok(())
    })
}

/// The number of distinct n-grams is not known beforehand, so memory is asked for as they come.
fn append(list: &mut Vec<u32>, items: &[u32], offset: u32) -> io::Result<()> {
    list.try_reserve(items.len() + 1)?;
    list.extend(items.iter().map(|item| item + offset));
    Ok(())
}

/// Finds each n-gram's suffix among the children of its context's suffix.
fn link(levels: &mut [Level], n: usize) {
    let [.., shorter, contexts, level] = &mut levels[..=n] else { return };
    level.opening =
        contexts.firsts[contexts.opening.start] as usize..contexts.firsts[contexts.opening.end] as usize;
    if n == 2 {
        level.suffixes = level.words.clone();
        return;
    }
    level.suffixes = vec![0; level.words.len()];
    level.suffixes.par_chunks_mut(TASK).enumerate().for_each(|(task, suffixes)| {
        let first = task * TASK;
        for (context, family) in contexts.families(first..first + suffixes.len()) {
            let candidates = shorter.children(contexts.suffixes[context] as usize);
            let words = &contexts.words[candidates.clone()];
            for gram in family {
                let index = words.partition_point(|&word| word < level.words[gram]);
                suffixes[gram - first] = (candidates.start + index) as u32;
            }
        }
    });
}

fn adjust(levels: &mut [Level]) {
    let adjusted = |pair: &[Level]| {
        let (level, longer) = (&pair[0], &pair[1]);
        let mut adjusted = vec![0; level.words.len()];
        longer.suffixes.iter().for_each(|&suffix| adjusted[suffix as usize] += 1);
        // Nothing comes before `<s>`, so these keep their own counts.
        adjusted[level.opening.clone()].copy_from_slice(&level.counts[level.opening.clone()]);
        adjusted
    };
    let all: Vec<_> = levels[1..].par_windows(2).map(adjusted).collect();
    levels[1..].iter_mut().zip(all).for_each(|(level, adjusted)| level.adjusted = adjusted);
}
