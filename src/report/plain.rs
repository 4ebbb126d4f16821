//! Aligned text for a terminal or a log.

use super::document::{Markup, Table};
use super::visible;
use std::io::{Result, Write};
use unicode_width::UnicodeWidthStr;

/// Columns are sized by this many rows, so that a long table streams.
const MEASURED_ROWS: usize = 2_000;

pub struct Plain;

impl Markup for Plain {
    fn begin(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{}", visible(title))
    }

    fn fact(&self, name: &str, value: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "  {:<18} {}", visible(name), visible(value))
    }

    fn heading(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "\n{}", visible(title))
    }

    fn lines(&self, lines: &[String], out: &mut dyn Write) -> Result<()> {
        lines.iter().try_for_each(|line| writeln!(out, "  {}", visible(line)))
    }

    fn table(&self, table: &Table, out: &mut dyn Write) -> Result<()> {
        let len = table.grid.rows.len;
        let mut first = table.headers();
        first.extend((0..len.min(MEASURED_ROWS)).map(|row| table.row(row)));
        let widest = |column: usize| first.iter().map(|row| visible(&row[column]).width()).max().unwrap_or(0);
        let mut widths: Vec<usize> = (0..=table.grid.columns.len).map(widest).collect();
        if len > MEASURED_ROWS {
            widths[0] = widths[0].max((table.grid.rows.label)(len - 1).width());
        }
        let mut line = String::new();
        for row in first.into_iter().chain((MEASURED_ROWS..len).map(|row| table.row(row))) {
            line.clear();
            for (column, (text, width)) in row.iter().zip(&widths).enumerate() {
                let text = visible(text);
                let padding = width.saturating_sub(text.width());
                let before = if column == 0 || table.grid.flush_left { 0 } else { padding };
                line.extend(std::iter::repeat_n(' ', 2 + before));
                line.push_str(&text);
                line.extend(std::iter::repeat_n(' ', padding - before));
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
