//! Splits text into records and fields.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

const BLOCK: usize = 64;

/// One line of a table, or several where a quoted field holds line breaks.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    text: &'a [u8],
    /// Where each field starts, and where one after the last would.
    starts: &'a [u32],
    separator: u8,
}

impl<'a> Record<'a> {
    #[inline]
    pub fn width(&self) -> usize {
        self.starts.len() - 1
    }

    /// A field as it stands in the file, with its quotes.
    #[inline]
    pub fn raw(&self, field: usize) -> &'a [u8] {
        self.span(&(field..field + 1))
    }

    /// Adjacent fields with the separators between them.
    #[inline]
    pub fn span(&self, fields: &Range<usize>) -> &'a [u8] {
        &self.text[self.starts[fields.start] as usize..self.starts[fields.end] as usize - 1]
    }

    /// The text up to a field's end, and the field's length. Numbers are read backwards from there, a word at a time.
    #[inline]
    pub(super) fn up_to(&self, field: usize) -> (&'a [u8], usize) {
        let end = self.starts[field + 1] as usize - 1;
        (&self.text[..end], end - self.starts[field] as usize)
    }

    /// The `N` bytes before a field's end, if the text has as many, and the field's length.
    #[inline(always)]
    pub(super) fn last_bytes<const N: usize>(&self, field: usize) -> Option<(&'a [u8; N], usize)> {
        let (start, next) = (*self.starts.get(field)? as usize, *self.starts.get(field + 1)? as usize);
        Some((self.text.get(next.checked_sub(N + 1)?..next - 1)?.try_into().ok()?, next - 1 - start))
    }

    /// Looks at all fields of a record that was split for only some.
    pub fn with_all_fields<T>(&self, look: impl FnOnce(&Record) -> T) -> T {
        look(&Records::new(&self.text[self.extent()], self.separator).advance().unwrap_or(*self))
    }

    /// Where the record lies in the text that was split.
    pub fn extent(&self) -> Range<usize> {
        self.starts[0] as usize..self.starts[self.width()] as usize - 1
    }

    pub fn fields(self) -> impl Iterator<Item = &'a [u8]> {
        (0..self.width()).map(move |field| self.raw(field))
    }

    /// A field without its quotes and the blanks around it.
    pub fn text(&self, field: usize) -> Cow<'a, str> {
        unquote(self.raw(field))
    }
}

pub fn unquote(raw: &[u8]) -> Cow<'_, str> {
    fn trim(text: &str) -> &str {
        text.trim_matches(|c: char| c.is_whitespace() || c == '\0')
    }
    fn strip(text: &str) -> Cow<'_, str> {
        match trim(text).strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(inner) if inner.contains('"') => Cow::Owned(trim(inner).replace("\"\"", "\"")),
            Some(inner) => Cow::Borrowed(trim(inner)),
            None => Cow::Borrowed(trim(text)),
        }
    }
    // The strict check is several times faster than the lossy one.
    str::from_utf8(raw).map_or_else(|_| Cow::Owned(strip(&String::from_utf8_lossy(raw)).into_owned()), strip)
}

/// The fields that a reader will look at. Long stretches of others are only counted. The default is all.
#[derive(Debug, Clone, Default)]
pub struct Needed {
    /// For each field, the first from there on whose start is needed.
    next_start: Vec<u32>,
}

impl Needed {
    pub fn only(fields: impl IntoIterator<Item = usize>, width: usize) -> Self {
        let mut next_start = vec![width as u32; width + 1];
        for start in fields.into_iter().flat_map(|field| [field, field + 1]) {
            next_start[start] = start as u32;
        }
        for field in (0..width).rev() {
            next_start[field] = next_start[field].min(next_start[field + 1]);
        }
        Self { next_start }
    }
}

/// The records of a text that starts at one. Every quote opens or closes a quoted stretch.
pub struct Records<'a> {
    text: &'a [u8],
    separator: u8,
    needed: &'a [u32],
    starts: Vec<u32>,
    next_start: usize,
    next_block: usize,
    block: Block,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a [u8], separator: u8) -> Self {
        Self {
            text,
            separator,
            needed: &[],
            starts: vec![0; 2 * BLOCK],
            next_start: 0,
            next_block: 0,
            block: Block::default(),
        }
    }

    pub fn needing(self, needed: &'a Needed) -> Self {
        Self { needed: &needed.next_start, ..self }
    }

    /// The next record that is not an empty line.
    #[inline]
    pub fn advance(&mut self) -> Option<Record<'_>> {
        while self.next_start < self.text.len() {
            let start = self.next_start;
            let count = self.split_line();
            if self.next_start > start + 1 {
                return Some(Record { text: self.text, starts: &self.starts[..count], separator: self.separator });
            }
        }
        None
    }

    /// Fills `starts`, and says how far.
    fn split_line(&mut self) -> usize {
        self.starts[0] = self.next_start as u32;
        let (mut count, mut block, mut next_block) = (1, self.block, self.next_block);
        loop {
            if self.starts.len() < count + BLOCK {
                self.starts.resize(2 * (count + BLOCK), 0);
            }
            if block.ends == 0 {
                let Some(rest) = self.text.get(next_block..).filter(|rest| !rest.is_empty()) else {
                    self.starts[count] = self.text.len() as u32 + 1;
                    count += 1;
                    break;
                };
                block = block.following(rest, self.separator);
                next_block += BLOCK;
            }
            let line_ends = block.line_ends & block.ends;
            let mut ends = block.ends & (line_ends ^ line_ends.wrapping_sub(1));
            block.ends ^= ends;
            let found = ends.count_ones() as usize;
            if line_ends != 0 || self.needed.get(count).is_none_or(|&next| (next as usize) < count + found) {
                // Eight at a time, past the last if need be: a branch for each field costs more.
                let after = (next_block - BLOCK + 1) as u32;
                for eight in &mut self.starts[count..].as_chunks_mut::<8>().0[..found.div_ceil(8)] {
                    for start in eight {
                        *start = after + (ends | 1 << 63).trailing_zeros();
                        ends &= ends.wrapping_sub(1);
                    }
                }
            }
            count += found;
            if line_ends != 0 {
                break;
            }
        }
        (self.block, self.next_block, self.next_start) = (block, next_block, self.starts[count - 1] as usize);
        count
    }
}

/// 64 bytes of text, with a bit for each.
#[derive(Clone, Copy, Default)]
struct Block {
    /// The field ends that were not yet used.
    ends: u64,
    line_ends: u64,
    /// All ones if it ends within quotes.
    quoted: u64,
}

impl Block {
    #[inline]
    fn following(self, text: &[u8], separator: u8) -> Self {
        let mut padded;
        let bytes = match text.first_chunk::<BLOCK>() {
            Some(bytes) => bytes,
            None => {
                padded = [b' '; BLOCK];
                padded[..text.len()].copy_from_slice(text);
                &padded
            }
        };
        let lanes: [u8x16; 4] = std::array::from_fn(|lane| u8x16::from_array(bytes.as_chunks().0[lane]));
        let equal = |byte| lanes.map(|lane| lane.simd_eq(u8x16::splat(byte)));
        let bits =
            |found: [u8x16; 4]| found.iter().rev().fold(0, |bits, lane| bits << 16 | u64::from(lane.to_bitmask()));
        let (separators, quotes, feeds, returns) = (bits(equal(separator)), equal(b'"'), equal(b'\n'), equal(b'\r'));
        let line_ends: [u8x16; 4] = std::array::from_fn(|lane| feeds[lane] | returns[lane]);
        if (0..4).fold(u8x16::splat(0), |any, lane| any | quotes[lane] | line_ends[lane]).to_bitmask() == 0 {
            return Self { ends: separators & !self.quoted, line_ends: 0, quoted: self.quoted };
        }
        // Each bit becomes the parity of the quotes up to it.
        let quoted =
            [1, 2, 4, 8, 16, 32].iter().fold(bits(quotes), |parity, shift| parity ^ (parity << shift)) ^ self.quoted;
        let line_ends = bits(line_ends) & !quoted;
        Self { ends: separators & !quoted | line_ends, line_ends, quoted: (quoted.cast_signed() >> 63).cast_unsigned() }
    }
}

/// How many bytes of a text that starts at a record are whole records.
pub fn whole_records(text: &[u8]) -> usize {
    let mut quoted = memchr::memchr_iter(b'"', text).count() % 2 == 1;
    let line_end = memchr::memrchr3_iter(b'"', b'\n', b'\r', text).find(|&at| {
        quoted ^= text[at] == b'"';
        text[at] != b'"' && !quoted
    });
    line_end.map_or(0, |at| at + 1)
}
