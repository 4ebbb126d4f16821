//! Finding the fields of a line, eight bytes at a time.

use std::ops::Range;

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// A place in a text whose fields are separated by spaces and tabs.
pub struct Fields<'a> {
    pub text: &'a [u8],
    pub at: usize,
}

impl<'a> Fields<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at >= self.text.len()
    }

    /// The next field, or `None` on passing the end of the line.
    #[inline(always)]
    pub fn field(&mut self) -> Option<Range<usize>> {
        self.reach_field().then(|| {
            let start = self.at;
            self.at = self.end_of_field();
            start..self.at
        })
    }

    /// Moves to the next field of this line, or else to the next line.
    #[inline(always)]
    pub fn reach_field(&mut self) -> bool {
        loop {
            match self.text.get(self.at) {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'\n') | None => {
                    self.at += 1;
                    return false;
                }
                Some(_) => return true,
            }
        }
    }

    #[inline(always)]
    pub fn is_gap(&self, at: usize) -> bool {
        const GAPS: u64 = 1 << b' ' | 1 << b'\t' | 1 << b'\r' | 1 << b'\n';
        self.text.get(at).is_none_or(|&byte| byte <= b' ' && GAPS >> byte & 1 == 1)
    }

    #[inline(always)]
    fn end_of_field(&self) -> usize {
        let mut at = self.at;
        while let Some(bytes) = self.text[at..].first_chunk() {
            // The lowest bit that is set marks the first byte up to a space.
            let bytes = u64::from_le_bytes(*bytes);
            let low = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
            at += low.trailing_zeros() as usize / 8;
            if low != 0 {
                break;
            }
        }
        while !self.is_gap(at) {
            at += 1;
        }
        at
    }
}

/// Cuts a text at the ends of lines into pieces of a little over `size` bytes.
pub fn pieces(text: &[u8], size: usize) -> Vec<Range<usize>> {
    let (mut start, mut pieces) = (0, Vec::new());
    while start < text.len() {
        let least = text.len().min(start + size);
        let end = memchr::memchr(b'\n', &text[least..]).map_or(text.len(), |offset| least + offset + 1);
        pieces.push(std::mem::replace(&mut start, end)..end);
    }
    pieces
}
