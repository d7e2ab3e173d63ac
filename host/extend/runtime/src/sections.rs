//! Finds a custom section of a WebAssembly file from the sections' headers, so that the file's size costs nothing.

use std::io::{self, Read, Seek};

pub const HEADER_BYTES: usize = 8;
const MODULE_HEADER: &[u8] = b"\0asm\x01\0\0\0";
const COMPONENT_HEADER: &[u8] = b"\0asm\x0d\0\x01\0";
const CUSTOM: u8 = 0;
/// The sections of a component that hold a module, or another component.
const NESTING: [u8; 2] = [1, 4];
const MOST_SECTIONS: usize = 100_000;

pub fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(MODULE_HEADER)
}

pub fn is_component(bytes: &[u8]) -> bool {
    bytes.starts_with(COMPONENT_HEADER)
}

struct Walk<R> {
    reader: R,
    position: u64,
}

impl<R: Read + Seek> Walk<R> {
    fn take(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.reader.read_exact(&mut bytes)?;
        self.position += length as u64;
        Ok(bytes)
    }

    /// An unsigned LEB128 number of 32 bits.
    fn number(&mut self) -> io::Result<u64> {
        let mut number = 0;
        for shift in [0, 7, 14, 21, 28] {
            let byte = self.take(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(io::Error::other("a length is too long"))
    }

    fn skip_to(&mut self, end: u64) -> io::Result<()> {
        let ahead = end.checked_sub(self.position).ok_or_else(|| io::Error::other("a section has no name"))?;
        self.position = end;
        self.reader.seek_relative(ahead as i64)
    }
}

/// At most `limit` bytes of the first section called `name`, at any depth of a component that is `length` bytes long.
/// `reader` stands after the header. A file that is cut short anywhere is an error.
pub fn find(reader: impl Read + Seek, length: u64, name: &str, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut walk = Walk { reader, position: HEADER_BYTES as u64 };
    // Where each open level ends, and whether it is a component.
    let mut levels = vec![(length, true)];
    let mut found = None;
    for _ in 0..MOST_SECTIONS {
        while levels.pop_if(|(end, _)| walk.position >= *end).is_some() {}
        let Some(&(level_end, in_component)) = levels.last() else { return Ok(found) };
        let (id, size) = (walk.take(1)?[0], walk.number()?);
        let end = walk.position + size;
        if end > level_end {
            return Err(io::Error::other("it is cut short"));
        }
        if found.is_none() && in_component && NESTING.contains(&id) {
            levels.push((end, is_component(&walk.take(HEADER_BYTES)?)));
            continue;
        }
        if id == CUSTOM && walk.number()? == name.len() as u64 && walk.take(name.len())? == name.as_bytes() {
            let contents = walk.take(limit.min(end.saturating_sub(walk.position) as usize))?;
            found.get_or_insert(contents);
        }
        walk.skip_to(end)?;
    }
    Err(io::Error::other(format!("it has more than {MOST_SECTIONS} sections")))
}
