//! Numbering symbols as they are met, quickly where they are single characters.

use crate::formats::Tokens;
use crate::formats::number::decimal;
use crate::formats::table::Missing;
use crate::models::Vocabulary;
use crate::models::em::{MISSING, Values};
use foldhash::{HashMap, HashSet};

const UNSEEN: u32 = MISSING - 1;
/// Symbols up to this many bytes are looked up as one number.
const PACKED_BYTES: usize = 7;

pub struct Alphabet<'a> {
    symbols: Vocabulary,
    by_byte: [u32; 128],
    by_packed: HashMap<u64, u32>,
    missing: &'a Missing,
    /// A model's symbols, which are never taken for the usual marks of a missing value.
    known: HashSet<&'a str>,
}

impl<'a> Alphabet<'a> {
    pub fn new(missing: &'a Missing, known: &'a [String]) -> Self {
        let known = known.iter().map(String::as_str).collect();
        Self {
            symbols: Vocabulary::default(),
            by_byte: [UNSEEN; 128],
            by_packed: HashMap::default(),
            missing,
            known,
        }
    }

    pub fn knows(&self, symbol: &str) -> bool {
        self.known.contains(symbol)
    }

    /// The symbols met so far.
    pub fn symbols(&self) -> &[String] {
        self.symbols.words()
    }

    #[inline]
    pub fn id(&mut self, symbol: &str) -> u32 {
        match *symbol.as_bytes() {
            [byte] => self.byte_id(byte),
            ref bytes if bytes.len() <= PACKED_BYTES => {
                let packed = bytes.iter().fold(1, |packed, &byte| packed << 8 | u64::from(byte));
                self.by_packed.get(&packed).copied().unwrap_or_else(|| {
                    let id = self.add(symbol);
                    self.by_packed.insert(packed, id);
                    id
                })
            }
            _ => self.symbols.id(symbol).unwrap_or_else(|| self.add(symbol)),
        }
    }

    /// For an ASCII character.
    #[inline]
    pub(super) fn byte_id(&mut self, byte: u8) -> u32 {
        let index = usize::from(byte & 127);
        if self.by_byte[index] == UNSEEN {
            self.by_byte[index] = self.add(char::from(byte).encode_utf8(&mut [0; 4]));
        }
        self.by_byte[index]
    }

    pub(super) fn mark_missing(&mut self, byte: u8) {
        self.by_byte[usize::from(byte)] = MISSING;
    }

    #[cold]
    fn add(&mut self, symbol: &str) -> u32 {
        if self.missing.is_given(symbol) || self.missing.is_symbol(symbol) && !self.knows(symbol) {
            return MISSING;
        }
        // One missing value makes pandas write a column of whole numbers as 1.0, 2.0.
        let whole =
            symbol.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok() && !self.knows(symbol));
        self.symbols.add(whole.unwrap_or(symbol))
    }

    pub(super) fn add_line(&mut self, line: &str, tokens: Tokens, ids: &mut Vec<u32>) {
        let (bytes, mut at) = (line.as_bytes(), 0);
        if tokens == Tokens::Whitespace {
            // Single characters between single spaces need no search for their ends.
            while let Some(&[byte @ b'!'..=b'~', b' ']) = bytes.get(at..at + 2) {
                ids.push(self.byte_id(byte));
                at += 2;
            }
            if let [byte @ b'!'..=b'~'] = bytes[at..] {
                return ids.push(self.byte_id(byte));
            }
        }
        tokens.each(&line[at..], |symbol| ids.push(self.id(symbol)));
    }

    /// The symbols in order, numbers by their value, so that a fitted model does not depend on which came first.
    pub fn into_values(self, mut ids: Vec<u32>) -> Values {
        let words = self.symbols.words();
        let numbers: Vec<f64> = words.iter().map(|word| decimal(word).unwrap_or(f64::INFINITY)).collect();
        let mut order: Vec<usize> = (0..words.len()).collect();
        order.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]).then_with(|| words[a].cmp(&words[b])));
        let mut places = vec![0; words.len()];
        order.iter().enumerate().for_each(|(place, &id)| places[id] = place as u32);
        ids.iter_mut().for_each(|id| *id = places.get(*id as usize).copied().unwrap_or(MISSING));
        Values::Symbols { ids, names: order.iter().map(|&id| words[id].clone()).collect() }
    }
}
