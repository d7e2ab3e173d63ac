//! Turns the bytes of any input into text. A file is UTF-8, or UTF-16 if it starts with that byte-order mark.
//!
//! [`decode`] takes a whole file, and [`Repaired`] a stream. A reader that checks its text on several threads takes
//! [`unchecked`] and calls [`is_valid`] itself. [`check_yaml_nesting`] comes before any parse of a user's YAML.

mod nesting;

use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
pub use nesting::{TooDeep, check_yaml_nesting};

/// The stream as UTF-8 without a byte-order mark. Bytes that are not valid UTF-8 pass through.
pub fn unchecked<R: Read>(bytes: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// Whether whole characters are all valid, and none of them stands for bytes that were not.
#[inline]
pub fn is_valid(text: &[u8]) -> bool {
    text.is_ascii() || str::from_utf8(text).is_ok_and(|text| !text.contains(char::REPLACEMENT_CHARACTER))
}

/// A stream as valid UTF-8, with `�` for what was not valid. Read it through a buffer, which takes whole characters.
pub struct Repaired<R> {
    text: DecodeReaderBytes<R, Vec<u8>>,
    pub was_invalid: bool,
}

impl<R: Read> Repaired<R> {
    pub fn new(bytes: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes);
        Self { text, was_invalid: false }
    }
}

impl<R: Read> Read for Repaired<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        self.was_invalid |= !is_valid(&buffer[..count]);
        Ok(count)
    }
}

/// A whole file's text, with `�` for what is not valid.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// [`decode`], and logs the [`warning`] if one is due.
pub fn decode_file(path: &Path, bytes: &[u8]) -> String {
    let text = decode(bytes);
    if !is_valid(text.as_bytes()) {
        tracing::warn!("{}", warning(path));
    }
    text
}

/// What to tell the user about a file that is not all valid text.
pub fn warning(path: &Path) -> String {
    format!("{} has bytes that are not valid text, which are read as �. Save it as UTF-8.", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_chooses_the_encoding_and_is_dropped() {
        let units = || "\u{feff}a: µs".encode_utf16();
        let (little, big) = (units().flat_map(u16::to_le_bytes), units().flat_map(u16::to_be_bytes));
        for bytes in [little.collect(), big.collect(), "\u{feff}a: µs".as_bytes().to_vec(), "a: µs".into()] {
            assert_eq!(decode(&bytes), "a: µs");
            assert_eq!(io::read_to_string(unchecked(bytes.as_slice())).unwrap(), "a: µs");
        }
    }

    #[test]
    fn utf_16_that_ends_within_a_character_is_read_at_any_length() {
        for length in 0..200 {
            let bytes = [&[0xfe, 0xff][..], &[0x20, 0xac].repeat(length), &[0x20]].concat();
            assert_eq!(decode(&bytes), "€".repeat(length) + "�");
        }
    }

    #[test]
    fn a_bad_byte_costs_only_itself() {
        assert_eq!(decode(b"\xb5s, \xc2\xb5s"), "�s, µs");
        assert_eq!([b"\xb5s", "�s".as_bytes(), "µs".as_bytes()].map(is_valid), [false, false, true]);
    }
}
