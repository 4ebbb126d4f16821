//! A whole LaTeX document. Scripts other than Latin need XeLaTeX or LuaLaTeX and a font that has them.

use super::document::{Markup, Sheet, Table};
use super::visible;
use std::io::{Result, Write};

/// About as many characters as fit across the page.
const PAGE_WIDTH: usize = 88;

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex,longtable,amssymb}
\ifPDFTeX\usepackage[T1]{fontenc}\else\usepackage{fontspec}\fi
\setlength{\parindent}{0pt}
\begin{document}";

/// The program's own symbols, which pdfLaTeX would refuse as they stand.
#[rustfmt::skip]
const SYMBOLS: &[(char, &str)] = &[
    ('α', r"\alpha"), ('β', r"\beta"), ('γ', r"\gamma"), ('δ', r"\delta"), ('ε', r"\varepsilon"),
    ('θ', r"\theta"), ('λ', r"\lambda"), ('μ', r"\mu"), ('ξ', r"\xi"), ('π', r"\pi"), ('σ', r"\sigma"),
    ('Σ', r"\Sigma"), ('Δ', r"\Delta"), ('Π', r"\Pi"), ('×', r"\times"), ('÷', r"\div"), ('·', r"\cdot"),
    ('−', "-"), ('≥', r"\geq"), ('≤', r"\leq"), ('≈', r"\approx"), ('≠', r"\neq"), ('→', r"\to"),
    ('←', r"\gets"), ('↖', r"\nwarrow"), ('↙', r"\swarrow"), ('∞', r"\infty"), ('√', r"\surd"),
    ('‖', r"\|"), ('±', r"\pm"), ('²', "{}^2"), ('ᵀ', "{}^T"), ('ₜ', "{}_t"), ('₊', "{}_+"), ('₋', "{}_-"),
    ('✓', r"\checkmark"), ('✗', r"\times"), ('●', r"\bullet"), ('▸', r"\triangleright"),
    ('◂', r"\triangleleft"), ('│', "|"), ('├', r"\vdash"), ('└', r"\llcorner"), ('─', "-"),
    ('○', r"\circ"), ('↑', r"\uparrow"), ('↓', r"\downarrow"), ('▲', r"\blacktriangle"), ('░', r"\cdot"),
    ('▼', r"\blacktriangledown"), ('┄', "-"), ('┼', "+"), ('╭', r"\ulcorner"), ('╰', r"\llcorner"),
    ('"', "''"), ('<', "<"), ('>', ">"), ('|', "|"),
];

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in visible(text).chars() {
        match c {
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // After a line break these would be read as its arguments.
            '[' | '*' => escaped.extend(['{', c, '}']),
            '₀'..='₉' => escaped.push_str(&format!("${{}}_{}$", c as u32 - '₀' as u32)),
            '▁'..='█' => escaped.push_str(&format!(r"\rule{{4pt}}{{{}pt}}", c as u32 - '▀' as u32)),
            '▉'..='▏' => {
                escaped.push_str(&format!(r"\rule{{{}pt}}{{8pt}}", f64::from('▐' as u32 - c as u32) / 2.0))
            }
            _ => match SYMBOLS.iter().find(|(symbol, _)| *symbol == c) {
                Some((_, command)) => escaped.push_str(&format!("${command}$")),
                None => escaped.push(c),
            },
        }
    }
    escaped
}

pub struct Latex;

impl Markup for Latex {
    fn begin(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "{PREAMBLE}\n\\section*{{{}}}", escaped(title))
    }

    fn fact(&self, name: &str, value: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "\\textbf{{{}:}} {}\\par", escaped(name), escaped(value))
    }

    fn heading(&self, title: &str, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "\\subsubsection*{{{}}}", escaped(title))
    }

    fn lines(&self, lines: &[String], out: &mut dyn Write) -> Result<()> {
        lines.iter().try_for_each(|line| writeln!(out, "{}\\par", escaped(line)))
    }

    /// A grid wider than the page becomes several tables, each with the row labels.
    fn table(&self, table: &Table, out: &mut dyn Write) -> Result<()> {
        let mut rows = table.headers();
        rows.extend((0..table.grid.rows.len).map(|row| table.row(row)));
        let blank = table.sheet == Sheet::Blank;
        let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let width = |column| 3 + if blank { widest(column).max(10) } else { widest(column) };
        let mut remaining = (1..=table.grid.columns.len).peekable();
        while let Some(first) = remaining.next() {
            let mut columns = vec![0, first];
            let mut used = width(0) + width(first);
            while let Some(next) = remaining.next_if(|&next| used + width(next) <= PAGE_WIDTH) {
                used += width(next);
                columns.push(next);
            }
            let column = match (blank, table.grid.flush_left) {
                (true, _) => "p{1.8cm}|",
                (false, true) => "l|",
                (false, false) => "r|",
            };
            writeln!(out, "{{\\renewcommand{{\\arraystretch}}{{{}}}", if blank { 2.0 } else { 1.2 })?;
            writeln!(out, "\\begin{{longtable}}[l]{{|l|{}}}\\hline", column.repeat(columns.len() - 1))?;
            for row in &rows {
                let cells: Vec<_> = columns.iter().map(|&column| escaped(&row[column])).collect();
                writeln!(out, "{} \\\\ \\hline", cells.join(" & "))?;
            }
            writeln!(out, "\\end{{longtable}}}}")?;
        }
        Ok(())
    }

    fn end(&self, out: &mut dyn Write) -> Result<()> {
        writeln!(out, "\\end{{document}}")
    }
}
