//! What one cell holds: a number in any usual spelling, a missing value, or a word.

use crate::formats::number::decimal;
use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

/// These are missing values anywhere.
const MISSING: &[&str] = &["", "NA", "N/A", "n/a", "NaN", "nan", "NAN", "#N/A", "<NA>", "NULL"];
/// These, in any letter case, could be symbols, so they are missing values only among numbers and dates.
const MISSING_NUMBER: &[&str] = &[
    "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "nil", "missing", "#na", "\\n", ".", "..",
    "...", "?", "-", "--", "---", "–", "—",
];

/// The marks of a missing value: the usual ones, and the user's.
#[derive(Clone, Debug, Default)]
pub struct Missing {
    marks: Vec<String>,
    numbers: Vec<f64>,
}

impl Missing {
    pub fn new(marks: &[String]) -> Self {
        let marks: Vec<String> = marks.iter().map(|mark| mark.trim().to_owned()).collect();
        Self { numbers: marks.iter().filter_map(|mark| decimal(mark)).collect(), marks }
    }

    pub(crate) fn is_given(&self, cell: &str) -> bool {
        self.marks.iter().any(|mark| mark == cell)
    }

    pub(crate) fn is_symbol(&self, cell: &str) -> bool {
        MISSING.contains(&cell) || self.is_given(cell)
    }

    pub(crate) fn is_number(&self, cell: &str) -> bool {
        self.is_symbol(cell) || MISSING_NUMBER.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
    }

    /// NaN for a number, such as −999, that is a mark.
    #[inline]
    pub(crate) fn or_nan(&self, number: f64) -> f64 {
        if self.numbers.contains(&number) { f64::NAN } else { number }
    }
}

/// What stands between a number's whole part and its decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    /// The mark that a cell must have, where only one makes it a number. `1,234` suits both.
    pub(crate) fn shown_by(cell: &str) -> Option<Self> {
        match (Self::Point.read(cell), Self::Comma.read(cell)) {
            (Some(_), None) => Some(Self::Point),
            (None, Some(_)) => Some(Self::Comma),
            _ => None,
        }
    }

    /// Also takes grouped thousands, a currency or per cent sign, and digits of full width.
    pub fn read(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        if !cell.contains(other) {
            let pointed = cell.bytes().map(|byte| if byte == b',' { b'.' } else { byte });
            let number = fast_float2::parse::<f64, _>(pointed.collect::<SmallVec<[u8; 32]>>());
            if let Ok(number) = number {
                return number.is_finite().then_some(number);
            }
        }
        if cell.len() > 64 || cell.starts_with(char::is_alphabetic) {
            return None;
        }
        let folded = if cell.is_ascii() {
            cell.to_owned()
        } else {
            cell.nfkc().collect::<String>().replace('−', "-")
        };
        let (sign, unsigned) = folded.strip_prefix('-').map_or((1.0, folded.as_str()), |rest| (-1.0, rest));
        let bare = unsigned.trim_matches(['$', '€', '£', '¥', '%', ' ']);
        let (whole, fraction) =
            bare.split_once(mark).map_or((bare, None), |(whole, rest)| (whole, Some(rest)));
        let groups: Vec<&str> = whole.split([other, ' ', '\'', '’']).collect();
        let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
        let leads = (1..=3).contains(&groups[0].len()) && !groups[0].starts_with('0');
        if groups.len() > 1 && !(leads && groups[1..].iter().all(|group| group.len() == 3 && digits(group))) {
            return None;
        }
        let whole = groups.concat();
        let number = decimal(&fraction.map_or(whole.clone(), |fraction| format!("{whole}.{fraction}")))?;
        (sign > 0.0 || number >= 0.0).then_some(sign * number)
    }
}

/// Whether a cell is a number under either decimal mark.
pub fn is_number(cell: &str) -> bool {
    DecimalMark::Point.read(cell).or_else(|| DecimalMark::Comma.read(cell)).is_some()
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{self, Comma, Point};

    #[test]
    fn thousands_are_grouped_in_threes() {
        assert_eq!(Point.read("-$1,234.5"), Some(-1234.5));
        assert_eq!(Comma.read("1.234.567,5 €"), Some(1_234_567.5));
        assert_eq!(Comma.read("1\u{a0}234,5"), Some(1234.5));
        assert_eq!(Point.read("12,34"), None);
        assert_eq!(Comma.read("1.2.2020"), None);
    }

    #[test]
    fn only_an_unambiguous_cell_shows_its_decimal_mark() {
        assert_eq!(DecimalMark::shown_by("1,234"), None);
        assert_eq!(DecimalMark::shown_by("0,234"), Some(Comma));
        assert_eq!(DecimalMark::shown_by("1.5"), Some(Point));
    }
}
