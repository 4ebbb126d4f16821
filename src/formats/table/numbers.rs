//! Reading whole columns as numbers, on every core.

use super::{DecimalMark, Table};
use crate::error::{Error, Result, quoted};
use crate::limits;
use rayon::prelude::*;

/// Cells in one piece of parallel work.
const CHUNK_CELLS: usize = 1 << 15;

impl Table {
    /// The numbers of distinct `columns`, with NaN for a missing value.
    pub fn numbers(&self, columns: &[usize]) -> Result<Vec<Vec<f64>>> {
        if columns.is_empty() {
            return Ok(Vec::new());
        }
        let (rows, chunk) = (self.rows(), (CHUNK_CELLS / self.columns.len()).max(64));
        limits::room_for(rows, columns.len(), "its numbers")
            .map_err(|error| error.in_file(&self.text.name))?;
        let mut numbers: Vec<_> = columns.par_iter().map(|_| vec![0.0; rows]).collect();
        let mut pieces: Vec<Vec<Option<&mut [f64]>>> =
            (0..rows.div_ceil(chunk)).map(|_| self.columns.iter().map(|_| None).collect()).collect();
        for (&column, values) in columns.iter().zip(&mut numbers) {
            for (piece, values) in pieces.iter_mut().zip(values.chunks_mut(chunk)) {
                piece[column] = Some(values);
            }
        }
        let fill = |(index, mut piece): (usize, Vec<_>)| {
            let first = index * chunk;
            (first..rows.min(first + chunk)).find_map(|row| self.fill_row(row, row - first, &mut piece).err())
        };
        match pieces.into_par_iter().enumerate().find_map_first(fill) {
            Some(error) => Err(error),
            None => Ok(numbers),
        }
    }

    #[inline]
    fn fill_row(&self, row: usize, offset: usize, piece: &mut [Option<&mut [f64]>]) -> Result<()> {
        let mut cells = self.raw_cells(row);
        for (index, (values, column)) in piece.iter_mut().zip(&self.columns).enumerate() {
            if let Some(values) = values
                && column.mark != Some(DecimalMark::Comma)
                && let Some(number) = cells.plain_number()
            {
                values[offset] = self.missing.or_nan(number);
                continue;
            }
            let cell = cells.next().ok_or_else(|| self.ragged(row))?;
            if let Some(values) = values {
                values[offset] = self.number(&cell, index).ok_or_else(|| self.stray(&cell, row, index))?;
            }
        }
        if cells.any(|cell| !cell.is_empty()) { Err(self.ragged(row)) } else { Ok(()) }
    }

    /// A cell of this column as a number, with NaN for a missing value.
    pub fn number(&self, cell: &str, column: usize) -> Option<f64> {
        if self.missing.is_number(cell) {
            return Some(f64::NAN);
        }
        let number = match self.columns[column].mark {
            Some(mark) => mark.read(cell),
            None if cell.contains(',') => None,
            None => DecimalMark::Point.read(cell),
        };
        number.map(|number| self.missing.or_nan(number))
    }

    #[cold]
    fn stray(&self, cell: &str, row: usize, column: usize) -> Error {
        // A cell in the wrong place is the likelier cause.
        if self.raw_cells(row).skip(self.columns.len()).any(|cell| !cell.is_empty()) {
            return self.ragged(row);
        }
        let place = format!("{} in {}", quoted(cell), self.describe(column));
        let error = if super::values::is_number(cell) {
            let cause = format!("{place} leaves the decimal mark in doubt");
            Error::input(
                cause,
                "Use one mark throughout, and say which with --decimal point or --decimal comma.",
            )
        } else if row == 0 {
            let remedy = "Correct it, or remove the line if it is not data. If it is the header, give its line with --header.";
            Error::input(format!("{place} is not a number"), remedy)
        } else {
            let remedy =
                "Correct it, name it with --missing if it marks a missing value, or choose other --columns.";
            Error::input(format!("{place} is not a number"), remedy)
        };
        self.blame(error, row)
    }

    #[cold]
    pub(super) fn ragged(&self, row: usize) -> Error {
        let (found, width) = (crate::error::counted(self.raw_cells(row).count(), "cell"), self.columns.len());
        let remedy = "Write NA for a missing value, and put quotes around a cell that holds the separator.";
        self.blame(Error::input(format!("this row has {found} where the others have {width}"), remedy), row)
    }
}
