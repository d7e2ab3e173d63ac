//! Reads the integers of a large table straight from its pages.
//!
//! It is kept because it is over twice as fast as a query. On the trace of `tests/bench/large_inputs.py` with 2
//! million dispatches, the whole analysis takes 0.52 s of CPU time with it, and 1.26 s without.
//!
//! The layout is SQLite's file format 3. Wherever the file is not plain and whole, this gives up, and
//! the caller asks SQLite.

use std::fs::File;
use std::os::unix::fs::FileExt;

const INTERIOR: u8 = 0x05;
const LEAF: u8 = 0x0d;

/// Stands for NULL among a row's values.
pub const NO_VALUE: u64 = u64::MAX;

pub struct Pages {
    file: File,
    page_bytes: usize,
    /// A longer row goes on in other pages.
    longest_row: usize,
    /// For each of the table's columns up to the last one wanted, its place among a row's values.
    places: Vec<Option<usize>>,
    /// In the order of the rows.
    pub leaves: Vec<u32>,
}

impl Pages {
    /// `columns` are positions in the table whose first page is `root`.
    pub fn of_table(file: File, root: u32, columns: &[usize]) -> Option<Self> {
        let page_bytes = page_bytes(&file)? as usize;
        let (mut reserved, most) = ([0], file.metadata().ok()?.len() as usize / page_bytes);
        file.read_exact_at(&mut reserved, 20).ok()?;
        let longest_row = page_bytes.checked_sub(usize::from(reserved[0]) + 35)?;
        let places = (0..=*columns.iter().max()?).map(|column| columns.iter().position(|&wanted| wanted == column));
        let mut pages = Self { file, page_bytes, longest_row, places: places.collect(), leaves: vec![root] };
        let (mut page, mut visited) = (Vec::new(), 0);
        // All leaves are at one depth.
        while *pages.read(pages.leaves[0], &mut page)?.first()? == INTERIOR {
            for number in std::mem::take(&mut pages.leaves) {
                let before = pages.leaves.len();
                for cell in cells(pages.read(number, &mut page)?, INTERIOR, 12)? {
                    pages.leaves.push(u32::from_be_bytes(*cell?.first_chunk()?));
                }
                pages.leaves.push(u32::from_be_bytes(*page[8..].first_chunk()?));
                visited += pages.leaves.len() - before;
                // Only pages that refer to one another in a circle add up to more than the file has.
                (visited <= most).then_some(())?;
            }
        }
        Some(pages)
    }

    fn read<'a>(&self, number: u32, page: &'a mut Vec<u8>) -> Option<&'a [u8]> {
        page.resize(self.page_bytes, 0);
        self.file.read_exact_at(page, u64::from(number.checked_sub(1)?) * self.page_bytes as u64).ok()?;
        Some(page)
    }

    /// Calls `visit` with the wanted values of each row of these leaves.
    pub fn each_row<const N: usize>(&self, leaves: &[u32], mut visit: impl FnMut(&[u64; N])) -> Option<()> {
        let (mut page, mut row) = (Vec::new(), [NO_VALUE; N]);
        for &number in leaves {
            for cell in cells(self.read(number, &mut page)?, LEAF, 8)? {
                self.decode(cell?, &mut row)?;
                visit(&row);
            }
        }
        Some(())
    }

    #[inline]
    fn decode(&self, mut cell: &[u8], row: &mut [u64]) -> Option<()> {
        let (length, _rowid) = (varint(&mut cell)?, varint(&mut cell)?);
        let record = cell.get(..length).filter(|_| length <= self.longest_row)?;
        let (mut types, mut values) = record.split_at_checked(varint(&mut { record })?)?;
        varint(&mut types)?;
        for place in &self.places {
            let kind = varint(&mut types)?;
            let size = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0].get(kind).copied().or_else(|| Some(kind.checked_sub(12)? / 2))?;
            let bytes;
            (bytes, values) = values.split_at_checked(size)?;
            if let Some(place) = place {
                row[*place] = match kind {
                    0 => NO_VALUE,
                    1..=6 => bytes
                        .iter()
                        .fold(if bytes[0] < 0x80 { 0 } else { u64::MAX }, |value, &byte| value << 8 | u64::from(byte)),
                    8 | 9 => kind as u64 - 8,
                    _ => return None,
                };
            }
        }
        Some(())
    }
}

pub fn page_bytes(file: &File) -> Option<u64> {
    let mut size = [0; 2];
    file.read_exact_at(&mut size, 16).ok()?;
    let bytes = if size == [0, 1] { 1 << 16 } else { u64::from(u16::from_be_bytes(size)) };
    (bytes.is_power_of_two() && bytes >= 512).then_some(bytes)
}

/// Each cell's bytes, and all that follow them.
fn cells(page: &[u8], kind: u8, header_bytes: usize) -> Option<impl Iterator<Item = Option<&[u8]>>> {
    let count = usize::from(u16::from_be_bytes([page[3], page[4]]));
    let offsets = page[header_bytes..].as_chunks().0.get(..count).filter(|_| page[0] == kind)?;
    Some(offsets.iter().map(|offset| page.get(usize::from(u16::from_be_bytes(*offset))..)))
}

/// Takes a number of up to eight bytes off the front.
#[inline]
fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let mut value = 0;
    for _ in 0..8 {
        let byte = *bytes.split_off_first()?;
        value = value << 7 | usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}
