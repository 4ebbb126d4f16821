//! Term and document vectors, as CSV or in word2vec's text format.

use crate::error::Result;
use crate::formats::{csv_text, extension, visible};
use rayon::prelude::*;
use std::io::Write;

/// Rows that one task writes out, and tasks whose text is held at once.
const CHUNK: usize = 256;
const WAVE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// Under a header whose first cell is this.
    Csv(&'static str),
    Word2Vec,
}

impl Syntax {
    /// CSV for a file whose name says so.
    pub fn of_file(name: &str, heading: &'static str) -> Self {
        if extension(name) == "csv" { Self::Csv(heading) } else { Self::Word2Vec }
    }

    fn label(self, label: &str) -> String {
        match self {
            // A space ends the word there.
            Self::Word2Vec => visible(&label.replace(char::is_whitespace, "_")).into_owned(),
            Self::Csv(_) => match csv_text(label) {
                text if text.contains([',', '"']) => format!("\"{}\"", text.replace('"', "\"\"")),
                text => text.into_owned(),
            },
        }
    }
}

/// `row` gives the label and the `dimensions` coordinates of each of `count` vectors.
pub fn write_vectors<'a>(
    syntax: Syntax,
    [count, dimensions]: [usize; 2],
    row: &(dyn Fn(usize) -> (String, &'a [f64]) + Sync),
    out: &mut dyn Write,
) -> Result<()> {
    let (header, separator) = match syntax {
        Syntax::Word2Vec => (format!("{count} {dimensions}"), ' '),
        Syntax::Csv(heading) => {
            ((1..=dimensions).fold(heading.into(), |line, index| format!("{line},d{index}")), ',')
        }
    };
    writeln!(out, "{header}")?;
    let lines = |start: usize| {
        let (mut text, mut digits) = (String::new(), zmij::Buffer::new());
        for (label, coordinates) in (start..count.min(start + CHUNK)).map(row) {
            text.push_str(&syntax.label(&label));
            for &x in coordinates {
                text.push(separator);
                // word2vec's readers keep single precision.
                text.push_str(if syntax == Syntax::Word2Vec {
                    digits.format(x as f32)
                } else {
                    digits.format(x)
                });
            }
            text.push('\n');
        }
        text
    };
    for wave in (0..count).step_by(CHUNK).collect::<Vec<_>>().chunks(WAVE) {
        let texts: Vec<String> = wave.par_iter().map(|&start| lines(start)).collect();
        texts.iter().try_for_each(|text| out.write_all(text.as_bytes()))?;
    }
    Ok(())
}
