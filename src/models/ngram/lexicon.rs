//! Words and their numbers. Reading a corpus or a model is mostly looking words up, so a short word
//! is its own key and costs no comparison of strings.

use foldhash::HashMap;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::ops::Range;

pub const UNKNOWN: u32 = 0;
/// The number of `<s>`.
pub const START: u32 = 1;
/// The number of `</s>`.
pub const END: u32 = 2;

/// Words of fewer bytes fit in a key beside their length.
const KEY_BYTES: usize = 8;

/// Begins with `<unk>`, `<s>` and `</s>`; other words are numbered as they are added.
#[derive(Clone, Debug)]
pub struct Lexicon {
    text: String,
    bounds: Vec<usize>,
    short: HashMap<u64, u32>,
    long: HashTable<u32>,
}

impl Default for Lexicon {
    fn default() -> Self {
        let (short, long) = (HashMap::default(), HashTable::new());
        let mut lexicon = Self { text: String::new(), bounds: vec![0], short, long };
        for word in Self::RESERVED {
            lexicon.add(word);
        }
        lexicon
    }
}

impl Lexicon {
    pub(crate) const RESERVED: [&str; 3] = ["<unk>", "<s>", "</s>"];

    #[expect(clippy::len_without_is_empty, reason = "the reserved words are always there")]
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    #[inline]
    pub fn word(&self, id: u32) -> &str {
        &self.text[self.bounds[id as usize]..self.bounds[id as usize + 1]]
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.word(id))
    }

    /// The words with a space between each two.
    pub fn spell(&self, ids: &[u32]) -> String {
        ids.iter().map(|&id| self.word(id)).collect::<Vec<_>>().join(" ")
    }

    pub fn id(&self, word: &str) -> Option<u32> {
        self.id_within(word.as_bytes(), 0..word.len())
    }

    /// The number of a word that stands in a longer text, from which a key is quicker to read.
    #[inline(always)]
    pub(crate) fn id_within(&self, text: &[u8], word: Range<usize>) -> Option<u32> {
        if word.len() < KEY_BYTES {
            self.short.get(&key(text, word)).copied()
        } else {
            self.long_id(&text[word])
        }
    }

    fn long_id(&self, word: &[u8]) -> Option<u32> {
        self.long.find(self.short.hasher().hash_one(word), |&id| self.word(id).as_bytes() == word).copied()
    }

    /// The word's number, which is new if the word is.
    pub fn add(&mut self, word: &str) -> u32 {
        self.id(word).unwrap_or_else(|| {
            let id = self.len() as u32;
            self.text.push_str(word);
            self.bounds.push(self.text.len());
            if word.len() < KEY_BYTES {
                self.short.insert(key(word.as_bytes(), 0..word.len()), id);
            } else {
                let spelling = |id: usize| &self.text.as_bytes()[self.bounds[id]..self.bounds[id + 1]];
                let hash = |&id: &u32| self.short.hasher().hash_one(spelling(id as usize));
                self.long.insert_unique(hash(&id), id, hash);
            }
            id
        })
    }
}

#[inline(always)]
fn key(text: &[u8], word: Range<usize>) -> u64 {
    let len = word.len();
    let bytes = match text[word.start..].first_chunk() {
        Some(bytes) => u64::from_le_bytes(*bytes) & ((1 << (8 * len)) - 1),
        None => text[word].iter().rfold(0, |key, &byte| key << 8 | u64::from(byte)),
    };
    bytes | (len as u64) << 56
}
