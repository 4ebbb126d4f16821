//! A page of facts and figures, apart from the markup that it is written in.

use super::{Figure, Format, csv, latex::Latex, markdown::Markdown, nothing_to_write, plain::Plain, svg};
use crate::error::{Error, Result};
use crate::explain::{Grid, Value};
use crate::limits::Limit;
use std::io::{self, Write};

const WORKED_CELLS: Limit = Limit { name: "cells in a worksheet or its working", most: 20_000 };

/// How much of a grid a page gives away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Values,
    /// The computed cells are left empty, for a student to fill in.
    Blank,
    /// The values, then the working of each computed cell.
    Worked,
}

#[expect(clippy::large_enum_variant, reason = "a page has only a few blocks")]
pub enum Block<'a> {
    Fact(String, String),
    Figure(Figure<'a>, Sheet),
}

#[derive(Default)]
pub struct Document<'a> {
    pub title: String,
    pub blocks: Vec<Block<'a>>,
}

/// A grid as rows of text. Column 0 holds the row labels.
pub struct Table<'g, 'a> {
    pub grid: &'g Grid<'a>,
    pub sheet: Sheet,
}

impl Table<'_, '_> {
    pub fn headers(&self) -> Vec<Vec<String>> {
        let Grid { rows, columns, .. } = self.grid;
        let line = |name: &str, label: &dyn Fn(usize) -> String| {
            std::iter::once(name.to_owned()).chain((0..columns.len).map(label)).collect()
        };
        let corner = match (rows.name.as_str(), columns.name.as_str()) {
            (name, "") | ("", name) => name.to_owned(),
            (rows, columns) => format!("{rows} / {columns}"),
        };
        let detail = columns.detail.iter().map(|(name, label)| line(name, label));
        std::iter::once(line(&corner, &columns.label)).chain(detail).collect()
    }

    pub fn value(&self, row: usize, column: usize) -> Value {
        let value = self.grid.cell(row, column).value;
        // A bar or a dash gives an answer away as well.
        let is_drawn = matches!(&value, Value::Text(text) if !text.contains(char::is_alphanumeric));
        let hidden =
            self.sheet == Sheet::Blank && (is_drawn || !self.grid.explain(row, column).terms.is_empty());
        if hidden || value == Value::Pending { Value::Blank } else { value }
    }

    pub fn row(&self, row: usize) -> Vec<String> {
        let Grid { rows, columns, notation, .. } = self.grid;
        let cells = (0..columns.len).map(|column| self.value(row, column).brief(*notation, 7));
        std::iter::once((rows.label)(row)).chain(cells).collect()
    }

    /// The address and working of each computed cell, column by column.
    pub fn working(&self) -> impl Iterator<Item = (String, Vec<String>)> {
        let grid = self.grid;
        let columns = if self.sheet == Sheet::Worked { grid.columns.len } else { 0 };
        let cells = (0..columns).flat_map(|column| (0..grid.rows.len).map(move |row| (row, column)));
        cells.filter_map(|(row, column)| {
            let explanation = grid.explain(row, column);
            (!explanation.terms.is_empty())
                .then(|| (grid.address(row, column), explanation.lines(grid.notation)))
        })
    }
}

/// One way of writing a document's parts.
pub trait Markup {
    fn begin(&self, title: &str, out: &mut dyn Write) -> io::Result<()>;
    fn fact(&self, name: &str, value: &str, out: &mut dyn Write) -> io::Result<()>;
    fn heading(&self, title: &str, out: &mut dyn Write) -> io::Result<()>;
    fn lines(&self, lines: &[String], out: &mut dyn Write) -> io::Result<()>;
    fn table(&self, table: &Table, out: &mut dyn Write) -> io::Result<()>;
    fn end(&self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Document<'a> {
    pub fn new(title: &str) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    pub fn grids(&self) -> impl Iterator<Item = (&Grid<'a>, Sheet)> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure(Figure::Grid(grid), sheet) => Some((grid, *sheet)),
            _ => None,
        })
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> Result<()> {
        for (grid, _) in self.grids().filter(|(_, sheet)| *sheet != Sheet::Values) {
            WORKED_CELLS.check(grid.rows.len.saturating_mul(grid.columns.len))?;
        }
        match format {
            Format::Text => Ok(self.write_as(&Plain, out)?),
            Format::Markdown => Ok(self.write_as(&Markdown, out)?),
            Format::Latex => Ok(self.write_as(&Latex, out)?),
            Format::Csv => csv::write(&self.grids().collect::<Vec<_>>(), out),
            Format::Svg => {
                let charts = self.blocks.iter().filter_map(|block| match block {
                    Block::Figure(Figure::Chart(chart), _) => Some(chart),
                    _ => None,
                });
                match charts.collect::<Vec<_>>().as_slice() {
                    [] => Err(nothing_to_write("chart")),
                    charts => svg::write(charts, out),
                }
            }
            Format::Json | Format::JsonLines => Err(Error::usage(
                "JSON holds the whole result and not one view",
                "Leave out --view and --sheet, or choose text, csv, markdown, latex or svg.",
            )),
        }
    }

    fn write_as(&self, markup: &dyn Markup, out: &mut dyn Write) -> io::Result<()> {
        markup.begin(&self.title, out)?;
        for block in &self.blocks {
            match block {
                Block::Fact(name, value) => markup.fact(name, value, out)?,
                Block::Figure(Figure::Chart(_), _) => {}
                Block::Figure(Figure::Text(title, lines), _) => {
                    markup.heading(title, out)?;
                    markup.lines(lines, out)?;
                }
                Block::Figure(Figure::Grid(grid), sheet) => {
                    let table = Table { grid, sheet: *sheet };
                    markup.heading(&grid.title, out)?;
                    markup.table(&table, out)?;
                    for (address, lines) in table.working() {
                        markup.heading(&format!("Working for {address}"), out)?;
                        markup.lines(&lines, out)?;
                    }
                }
            }
        }
        markup.end(out)
    }
}
