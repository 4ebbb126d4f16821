//! GitHub-flavoured Markdown.

use super::document::{Markup, Table};
use super::visible;
use std::io::{Result, Write};

pub struct Markdown;

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in visible(text).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

fn write_row(cells: &[String], out: &mut dyn Write) -> Result<()> {
    writeln!(out, "| {} |", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
}

impl Markup for Markdown {
    fn begin(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "# {}\n", escaped(title))
    }

    fn fact(&self, name: &str, value: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "- **{}:** {}", escaped(name), escaped(value))
    }

    fn heading(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "\n## {}\n", escaped(title))
    }

    fn lines(&self, lines: &[String], out: &mut dyn Write) -> Result<()> {
        lines.iter().try_for_each(|line| writeln!(out, "- {}", escaped(line)))
    }

    fn table(&self, table: &Table, out: &mut dyn Write) -> Result<()> {
        let headers = table.headers();
        write_row(&headers[0], out)?;
        let alignment = if table.grid.flush_left { "---|" } else { "--:|" };
        writeln!(out, "|---|{}", alignment.repeat(table.grid.columns.len))?;
        headers[1..].iter().try_for_each(|row| write_row(row, out))?;
        (0..table.grid.rows.len).try_for_each(|row| write_row(&table.row(row), out))
    }
}
