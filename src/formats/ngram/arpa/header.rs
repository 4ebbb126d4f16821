//! What comes before the n-grams: our own settings in `#` lines, `\data\`, and the declared counts.

use crate::error::{Error, Result, quoted};
use crate::formats::ngram::{Splitter, Units};
use crate::models::ngram::{Estimate, Merges, Method, Model, ORDER, TOKENS};
use std::io::{self, Write};

const SETTING: &str = "# trellis ";

/// Whether a text begins as an ARPA file does.
pub fn is_arpa(text: &str) -> bool {
    let head =
        || text[..text.floor_char_boundary(1 << 16)].lines().map(str::trim).filter(|line| !line.is_empty());
    let begins_data = |(line, next): (&str, &str)| line == "\\data\\" && next.starts_with("ngram");
    text.starts_with(&format!("{SETTING}tokens ")) || head().zip(head().skip(1)).any(begins_data)
}

pub fn write(
    estimate: &Estimate,
    splitter: &Splitter,
    sizes: &[usize],
    out: &mut dyn Write,
) -> io::Result<()> {
    let smoothing = estimate.smoothing();
    writeln!(out, "{SETTING}tokens {}", splitter.units.name())?;
    writeln!(out, "{SETTING}order {}", estimate.order())?;
    let parameters = match smoothing.method {
        Method::AddK => vec![smoothing.k],
        Method::Interpolation => smoothing.lambdas(estimate.order()),
        _ => Vec::new(),
    };
    let parameters: String =
        parameters.iter().map(|&x| format!(" {}", crate::explain::significant(x, 9))).collect();
    writeln!(out, "{SETTING}smoothing {}{parameters}", smoothing.method.name())?;
    for (left, right) in splitter.merges.pairs() {
        writeln!(out, "{SETTING}merge {left} {right}")?;
    }
    writeln!(out, "\n\\data\\")?;
    (1..).zip(sizes).try_for_each(|(n, size)| writeln!(out, "ngram {n}={size}"))
}

#[derive(Default)]
pub struct Header {
    pub units: Option<Units>,
    pub merges: Merges,
    pub order: Option<usize>,
    /// For each order, the number of n-grams and the line that declares it.
    pub sizes: Vec<(usize, usize)>,
}

impl Header {
    /// Takes a line that comes before `\data\`. Any text may stand there.
    pub fn preamble(&mut self, line: &str) -> Result<()> {
        let convert =
            |what: &str, how: &str| Err(Error::input(format!("this is {what}, not an ARPA file"), how));
        if line.starts_with("mmap lm ") {
            return convert("KenLM's binary format", "Give the ARPA file that it was built from.");
        }
        if ["iARPA", "qARPA", "blmt", "Qblmt"].contains(&line.split(' ').next().unwrap_or("")) {
            return convert("one of IRSTLM's own formats", "Convert it with compile-lm --text=yes.");
        }
        let fields: Vec<&str> = line.split_whitespace().take(6).collect();
        let ["#", "trellis", setting @ ..] = &fields[..] else { return Ok(()) };
        let understood = match *setting {
            ["tokens", name] => Units::named(name).map(|units| self.units = Some(units)),
            ["order", order] => order.parse().ok().map(|order| self.order = Some(order)),
            ["merge", left, right] => {
                self.merges.push(left, right);
                Some(())
            }
            ["tokens" | "order" | "merge", ..] => None,
            _ => Some(()),
        };
        let cause = || format!("the setting {} cannot be read", quoted(line));
        understood.ok_or_else(|| Error::input(cause(), "Restore the line, or save the model again."))
    }

    /// Takes a line such as `ngram 2=1290`.
    pub fn declare(&mut self, line: &str, number: usize) -> Result<()> {
        let n = self.sizes.len() + 1;
        let parts = line.to_lowercase().strip_prefix("ngram").and_then(|rest| {
            let (order, size) = rest.split_once('=')?;
            Some((order.trim().parse::<usize>().ok()?, size.trim().parse::<usize>().ok()?))
        });
        let Some((_, size)) = parts.filter(|&(order, _)| order == n) else {
            let cause = format!("{} stands where the number of {n}-grams should", quoted(line));
            return Err(Error::input(cause, format!("Write it like ngram {n}=1000.")));
        };
        ORDER.check(n)?;
        TOKENS.check(size)?;
        self.sizes.push((size, number));
        Ok(())
    }
}
