//! A block of points in tiles, small enough to stay in cache while every component reads it.

use crate::models::em::Points;
use crate::models::kernels::gaps::{Gaps, LANES, Lanes};
use crate::models::kernels::{TILE, Tile, rows};
use std::ops::Range;

#[derive(Default)]
pub(crate) struct Block {
    pub(super) length: usize,
    pub(super) points: Vec<Tile>,
    /// The rows in which nothing was observed.
    pub(super) blanks: Vec<usize>,
    pub(super) gaps: Gaps,
    /// Where each missing cell of `gaps` is, counted in numbers from the start of `points`.
    cells: Vec<usize>,
    /// For each group of components, each missing cell's conditional means.
    pub(super) fills: Vec<Lanes>,
    pub(super) corrections: Vec<Lanes>,
    /// The points that matter to one component, and their weights.
    pub(super) chosen: (Vec<Tile>, Vec<Tile>),
}

impl Block {
    pub(super) fn load(&mut self, points: &Points, rows: Range<usize>) {
        let d = points.dimension();
        self.length = rows.len();
        self.points.resize(rows.len().div_ceil(TILE) * d, Tile::default());
        let incomplete = rows::gather(&points.columns, rows, &mut self.points);
        self.blanks.clear();
        self.gaps.rows.clear();
        self.gaps.columns.clear();
        self.cells.clear();
        if incomplete {
            self.find_gaps(d);
        }
    }

    fn find_gaps(&mut self, d: usize) {
        let mut missing = vec![0; d + 1];
        for row in 0..self.length {
            let (first, lane, mut count) = (row / TILE * d, row % TILE, 0);
            let tiles = &mut self.points[first..][..d];
            // No branch here: which cells are missing cannot be predicted.
            for (column, tile) in tiles.iter().enumerate() {
                missing[count] = column;
                count += usize::from(tile.0[lane].is_nan());
            }
            if count == d {
                tiles.iter_mut().for_each(|tile| tile.0[lane] = 0.0);
                self.blanks.push(row);
            } else if count > 0 {
                for &column in &missing[..count] {
                    self.gaps.columns.push(column);
                    self.cells.push((first + column) * TILE + lane);
                }
                self.gaps.rows.push((row, self.cells.len()));
            }
        }
    }

    pub(super) fn has_gaps(&self) -> bool {
        !self.cells.is_empty()
    }

    /// Puts one component's conditional means in the missing cells.
    pub(super) fn fill(&mut self, component: usize) {
        for (&cell, fill) in self.cells.iter().zip(&self.fills[component / LANES * self.cells.len()..]) {
            self.points[cell / TILE].0[cell % TILE] = fill[component % LANES];
        }
    }
}
