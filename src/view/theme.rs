//! Colours and glyphs. Text keeps the terminal's own foreground and background.

use crate::explain::Tone;
use crate::formats::visible;
use ratatui::style::{Color, Style};
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

/// After Okabe and Ito, moved to middle lightness so that each reads on black and on white.
const SERIES: [u8; 7] = [33, 166, 36, 170, 136, 69, 168];
const GREY: u8 = 244;
/// Rises steadily in lightness, like viridis. Each has a foreground that reads on it.
const HEAT: [(u8, u8); 7] = [(54, 231), (60, 231), (24, 231), (30, 231), (36, 16), (113, 16), (185, 16)];

/// The program's own symbols in ASCII. Other text is the user's and stays as it is.
#[rustfmt::skip]
const ASCII: &[(&str, &str)] = &[
    ("α", "alpha"), ("β", "beta"), ("γ", "gamma"), ("δ", "delta"), ("ε", "eps"), ("θ", "theta"),
    ("λ", "lambda"), ("μ", "mu"), ("ξ", "xi"), ("π", "pi"), ("σ", "sigma"), ("Σ", "Sum"), ("Π", "Prod"),
    ("Δ", "change "), ("×✗", "x"), ("÷", "/"), ("·▁▂", "."), ("−─–┄", "-"), ("≥", ">="), ("≤", "<="),
    ("≈", "~"), ("≠", "!="), ("→", "->"), ("←◂‹", "<"), ("▸›", ">"), ("↖", "\\"), ("↙", "/"), ("∞", "inf"),
    ("√", "sqrt"), ("‖", "||"), ("±", "+-"), ("²", "^2"), ("ᵀ", "'"), ("ₜ", "_t"), ("₊", "+"), ("₋", "-"),
    ("✓●", "*"), ("○", "o"), ("│", "|"), ("╭╮╰╯├┤┬┴┼└┘┌┐", "+"), ("…", "~"), ("▲↑", "^"), ("▼↓", "v"),
    ("▃▄", ":"), ("▅▆", "="), ("▇█", "#"), ("░", "."), ("▏", "_"), ("▉▊▋▌▍▎", "|"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub colour: bool,
    pub ascii: bool,
}

impl Theme {
    pub const FULL: Self = Self { colour: true, ascii: false };

    /// Follows `NO_COLOR`, and the first locale variable that is set.
    pub fn from_environment(force_ascii: bool) -> Self {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default();
        let unicode = locale.to_lowercase().replace('-', "").contains("utf8");
        Self { colour: variable("NO_COLOR").is_none(), ascii: force_ascii || !unicode }
    }

    pub fn tone(self, tone: Tone) -> Style {
        let index = match tone {
            Tone::Plain => return Style::new(),
            Tone::Dim => GREY,
            Tone::Series(index) => SERIES[index % SERIES.len()],
            Tone::Good => SERIES[2],
            Tone::Bad => SERIES[1],
        };
        if self.colour { Style::new().fg(Color::Indexed(index)) } else { Style::new() }
    }

    pub fn dim(self) -> Style {
        self.tone(Tone::Dim)
    }

    pub fn accent(self) -> Style {
        self.tone(Tone::Series(0))
    }

    /// A source of the number under the cursor, and the factor that stands for it.
    pub fn lit(self, index: usize) -> Style {
        self.tone(Tone::Series(index)).bold().underlined()
    }

    pub fn heat(self, heat: f64) -> Style {
        let (background, text) = HEAT[((heat * HEAT.len() as f64) as usize).min(HEAT.len() - 1)];
        if self.colour {
            Style::new().bg(Color::Indexed(background)).fg(Color::Indexed(text))
        } else {
            Style::new()
        }
    }

    /// Text that is safe to send to this terminal.
    pub fn text(self, text: &str) -> String {
        let text = visible(text);
        if !self.ascii || text.is_ascii() {
            return text.into_owned();
        }
        let mut plain = String::new();
        for c in text.chars() {
            match ASCII.iter().find(|(symbols, _)| symbols.contains(c)) {
                Some((_, spelling)) => plain.push_str(spelling),
                None if ('₀'..='₉').contains(&c) => {
                    plain.push((b'0' + (c as u32 - '₀' as u32) as u8).into())
                }
                None => plain.push(c),
            }
        }
        plain
    }

    /// As [`Self::text`], cut to `width` columns with a mark where it was cut.
    pub fn fitted(self, text: &str, width: usize) -> String {
        // Only so much of a very long text can matter.
        let head = text.char_indices().nth(4 * width + 4).map_or(text, |(end, _)| &text[..end]);
        let mut text = self.text(head);
        if text.width() > width {
            while text.width() >= width && text.pop().is_some() {}
            text.extend((width > 0).then(|| self.text("…")));
        }
        text
    }

    pub fn span(self, text: &str, style: Style) -> Span<'static> {
        Span::styled(self.text(text), style)
    }
}
