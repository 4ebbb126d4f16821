//! CSV with every digit, in which a user's word is never a spreadsheet formula.

use super::document::{Sheet, Table};
use super::{csv_text, nothing_to_write};
use crate::error::Result;
use crate::explain::{Grid, Value};
use std::io::{self, Write};

/// Several grids are told apart by a title line above each.
pub fn write(grids: &[(&Grid, Sheet)], out: &mut dyn Write) -> Result<()> {
    if grids.is_empty() {
        return Err(nothing_to_write("table"));
    }
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(out);
    for &(grid, sheet) in grids {
        write_table(&Table { grid, sheet }, grids.len() > 1, &mut writer).map_err(|error| {
            match error.into_kind() {
                csv::ErrorKind::Io(error) => error,
                other => io::Error::other(format!("{other:?}")),
            }
        })?;
    }
    Ok(writer.flush()?)
}

fn write_table(table: &Table, titled: bool, writer: &mut csv::Writer<&mut dyn Write>) -> csv::Result<()> {
    let write_texts = |writer: &mut csv::Writer<_>, texts: &[String]| {
        writer.write_record(texts.iter().map(|text| csv_text(text).into_owned()))
    };
    let grid = table.grid;
    if titled {
        write_texts(writer, std::slice::from_ref(&grid.title))?;
    }
    table.headers().iter().try_for_each(|header| write_texts(writer, header))?;
    for row in 0..grid.rows.len {
        writer.write_field(csv_text(&(grid.rows.label)(row)).as_bytes())?;
        for column in 0..grid.columns.len {
            match table.value(row, column) {
                Value::Text(text) => writer.write_field(csv_text(&text).as_bytes())?,
                value => writer.write_field(value.exact(grid.notation))?,
            }
        }
        writer.write_record(None::<&[u8]>)?;
    }
    table.working().try_for_each(|(address, lines)| write_texts(writer, &[address, lines.join("; ")]))
}
