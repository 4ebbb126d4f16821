//! The CYK chart. With [i, j] the words from i up to j, and + and × those of a [`Semiring`]:
//!
//! ```text
//! A[i, i+1] = w(A → word i)
//! A[i, j]   = Σ_{A → B C} w(A → B C) × Σ_k B[i, k] × C[k, j]
//! ```
//!
//! A rule in normal form is a chain of unit rules times a rule that is not one. The chain is factored
//! out, and applied once to each cell.

use super::closure::{Closure, Link, close};
use super::{NormalForm, Semiring, Stage, Symbol, Weights};
use crate::cancel::Progress;
use crate::error::{Error, Result};
use crate::limits::room_for;
use std::ops::Range;

/// The rules in the order in which the chart wants them.
pub struct Layout {
    /// For each left child, its right children, each with a range of `binary`.
    pairs: Vec<Vec<(u32, Range<u32>)>>,
    binary: Vec<(u32, Weights)>,
    /// For each word, its phrases.
    lexical: Vec<Vec<(u32, Weights)>>,
    closure: Closure,
    /// Whether some weight stands for infinitely many derivations.
    pub has_cycles: bool,
}

impl Layout {
    pub fn new(form: &NormalForm, words: usize) -> Result<Self> {
        let (mut lexical, mut binary) = (vec![Vec::new(); words], Vec::new());
        for (_, rule) in form.after(Stage::Empty) {
            let parent = (rule.left, rule.weights.clone());
            match rule.right[..] {
                [Symbol::Word(word)] => lexical[word as usize].push(parent),
                [Symbol::Phrase(first), Symbol::Phrase(second)] => binary.push(((first, second), parent)),
                _ => {}
            }
        }
        binary.sort_by_key(|(children, _)| *children);
        let (mut pairs, mut end) = (vec![Vec::new(); form.empty.len()], 0);
        for alike in binary.chunk_by(|a, b| a.0 == b.0) {
            let ((first, second), start) = (alike[0].0, end);
            end += alike.len() as u32;
            pairs[first as usize].push((second, start..end));
        }
        let binary = binary.into_iter().map(|(_, parent)| parent).collect();
        let closure = form.unit_closure()?;
        let has_cycles = closure
            .links
            .iter()
            .map(|link| &link.weight)
            .chain(&form.empty)
            .any(|weights| weights.ways.is_infinite());
        Ok(Self { pairs, binary, lexical, closure, has_cycles })
    }
}

/// Where one phrase's values lie, for the positions `first..end`.
#[derive(Clone, Copy, Default)]
struct Strip {
    first: u16,
    end: u16,
    /// The index of the value at position 0, which may wrap below zero.
    origin: u32,
}

impl Strip {
    fn at(self, position: usize) -> usize {
        self.origin.wrapping_add(position as u32) as usize
    }
}

/// The cells that share one end. A phrase's values are adjacent, so a sum over splits is a dot product.
struct Line<W> {
    strips: Vec<Strip>,
    phrases: Vec<u32>,
    values: Vec<W>,
}

impl<W: Semiring> Line<W> {
    fn new(phrases: usize) -> Self {
        Self { strips: vec![Strip::default(); phrases], phrases: Vec::new(), values: Vec::new() }
    }

    /// `room` holds every position that the phrase may still be given.
    fn put(&mut self, phrase: usize, position: usize, room: Range<usize>, value: W) -> Result<()> {
        let (strip, here) = (&mut self.strips[phrase], position as u16);
        if strip.end == 0 {
            let origin = (self.values.len() as u32).wrapping_sub(room.start as u32);
            *strip = Strip { first: here, end: here, origin };
            self.values.try_reserve(room.len()).map_err(|_| {
                Error::input(
                    "the chart is past the limit on available memory",
                    "Lower --max-words or --threads.",
                )
            })?;
            self.values.resize(self.values.len() + room.len(), W::ZERO);
            self.phrases.push(phrase as u32);
        }
        (strip.first, strip.end) = (strip.first.min(here), strip.end.max(here + 1));
        self.values[strip.at(position)] = value;
        Ok(())
    }

    fn slice(&self, strip: Strip, positions: &Range<usize>) -> &[W] {
        &self.values[strip.at(positions.start)..][..positions.len()]
    }

    fn clear(&mut self) {
        self.phrases.drain(..).for_each(|phrase| self.strips[phrase as usize] = Strip::default());
        self.values.clear();
    }
}

/// The weight of each phrase over each stretch of a sentence.
pub struct Chart<W> {
    /// By the word at which a span starts, and then by its end.
    rows: Vec<Line<W>>,
    pub(super) weight: fn(&Weights) -> W,
}

impl<W: Semiring> Chart<W> {
    /// `weight` picks what to compute from each rule's weights.
    pub(super) fn fill(
        layout: &Layout,
        weight: fn(&Weights) -> W,
        words: &[Option<u32>],
        progress: Progress,
    ) -> Result<Self> {
        let (len, phrases) = (words.len(), layout.pairs.len());
        room_for(len, phrases, "the chart")?;
        let binary: Vec<_> = layout.binary.iter().map(|(left, weights)| (*left, weight(weights))).collect();
        let picked =
            |link: &Link<Weights>| Link { to: link.to, from: link.from, weight: weight(&link.weight) };
        let links: Vec<_> = layout.closure.links.iter().map(picked).collect();
        let mut rows: Vec<Line<W>> = (0..len).map(|_| Line::new(phrases)).collect();
        let (mut column, mut cell) = (Line::new(phrases), vec![W::ZERO; phrases]);
        for end in 1..=len {
            column.clear();
            for (left, weights) in words[end - 1].iter().flat_map(|&word| &layout.lexical[word as usize]) {
                cell[*left as usize] = weight(weights);
            }
            for (start, row) in rows[..end].iter_mut().enumerate().rev() {
                if (end - start) % 16 == 0 {
                    progress((end as f64 / len as f64).powi(3))?;
                }
                combine(layout, &binary, row, &column, &mut cell);
                close(&links, &mut cell);
                for (phrase, value) in cell.iter_mut().enumerate().filter(|(_, value)| !value.is_zero()) {
                    column.put(phrase, start, 0..start + 1, value.clone())?;
                    row.put(phrase, end, end..len + 1, std::mem::replace(value, W::ZERO))?;
                }
            }
        }
        Ok(Self { rows, weight })
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    /// The ends outside which `phrase` is not built from `start`.
    pub fn ends(&self, phrase: u32, start: usize) -> Range<usize> {
        let strip = self.rows.get(start).map_or_else(Strip::default, |row| row.strips[phrase as usize]);
        strip.first.into()..strip.end.into()
    }

    /// `None` where the phrase cannot be built over these words, or there are no words.
    pub fn get(&self, phrase: u32, span: &Range<usize>) -> Option<&W> {
        let row = self.rows.get(span.start).filter(|_| self.ends(phrase, span.start).contains(&span.end))?;
        Some(&row.values[row.strips[phrase as usize].at(span.end)]).filter(|value| !value.is_zero())
    }

    /// Everything that can be built over some words.
    pub fn cell(&self, span: Range<usize>) -> impl Iterator<Item = (u32, &W)> {
        let phrases = self.rows[span.start].phrases.iter();
        phrases.filter_map(move |&phrase| Some((phrase, self.get(phrase, &span)?)))
    }
}

/// Adds every binary rule, over every split, to the cell where `row` and `column` meet.
fn combine<W: Semiring>(
    layout: &Layout,
    binary: &[(u32, W)],
    row: &Line<W>,
    column: &Line<W>,
    cell: &mut [W],
) {
    let mut children = W::ZERO;
    for &first in &row.phrases {
        let left = row.strips[first as usize];
        for (second, parents) in &layout.pairs[first as usize] {
            let right = column.strips[*second as usize];
            let splits = usize::from(left.first.max(right.first))..usize::from(left.end.min(right.end));
            if splits.is_empty() {
                continue;
            }
            children.set_to_dot(row.slice(left, &splits), column.slice(right, &splits));
            for (parent, weight) in &binary[parents.start as usize..parents.end as usize] {
                cell[*parent as usize].add_product(weight, &children);
            }
        }
    }
}
