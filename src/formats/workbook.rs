//! Spreadsheets, turned into tab-separated text so that one table reader serves both.

use super::Text;
use crate::error::{Error, ErrorKind, Result, quoted};
use calamine::{Data, Reader, Xlsx};
use std::io::Cursor;

/// A workbook is a zip archive.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    let cause = format!("this is not a readable xlsx workbook ({error})");
    Error { kind: ErrorKind::NotText, ..Error::input(cause, "Save the table as xlsx or CSV.") }
}

/// Reads the first sheet that has cells. A line of the text is the row of the same number.
pub fn read(name: &str, bytes: Vec<u8>) -> Result<Text> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let sheets = workbook.sheet_names();
    for sheet in &sheets {
        // Cell by cell: a range would allocate whatever size the file declares.
        let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
        let mut cells = Vec::new();
        while let Some(cell) = reader.next_cell().map_err(unreadable)? {
            let text = spelled(cell.get_value().clone().into());
            if !text.is_empty() {
                cells.push((cell.get_position(), text));
            }
        }
        if !cells.is_empty() {
            let mut text = Text::new(name, tab_separated(cells)?);
            if sheets.len() > 1 {
                text.notes.push(format!("Read the sheet {} of {name}, and no other.", quoted(sheet)));
            }
            return Ok(text);
        }
    }
    Ok(Text::new(name, ""))
}

fn spelled(cell: Data) -> String {
    match cell {
        Data::DateTime(time) if time.is_datetime() => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        other => match other.to_string().replace(['\n', '\r'], " ") {
            text if text.contains(['\t', '"', ',', ';']) => format!("\"{}\"", text.replace('"', "\"\"")),
            text => text,
        },
    }
}

fn tab_separated(mut cells: Vec<((u32, u32), String)>) -> Result<String> {
    cells.sort_by_key(|(position, _)| *position);
    let columns = || cells.iter().map(|((_, column), _)| *column as usize);
    let (first, last) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
    crate::limits::COLUMNS.check(last - first + 1)?;
    let (mut text, mut row) = (String::new(), 0);
    for line in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
        crate::limits::OBSERVATIONS.check(line[0].0.0 as usize)?;
        text.extend(std::iter::repeat_n('\n', (line[0].0.0 - row) as usize));
        row = line[0].0.0;
        let mut fields = vec![""; last - first + 1];
        for ((_, column), cell) in line {
            fields[*column as usize - first] = cell;
        }
        text.push_str(&fields.join("\t"));
    }
    Ok(text + "\n")
}
