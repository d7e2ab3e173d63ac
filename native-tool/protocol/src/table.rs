//! The table file: a header, then frames of rows. It only ever grows, so any prefix of it can be read.

use crate::{FORMAT_VERSION, ReadError};
use serde::{Serialize, de::DeserializeOwned};
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

const MAGIC: &[u8; 8] = b"RPCTABLE";
const HEADER_BYTES: usize = 12;
/// The length of the payload, its CRC-32, and the CRC-32 of those two.
const FRAME_HEADER_BYTES: usize = 12;
const WRITER_FRAME_BYTES: usize = 256 << 10;

pub trait Row: Serialize + DeserializeOwned {
    const TABLE: &'static str;
}

pub fn table_file_name(table: &str) -> String {
    format!("{table}.table")
}

/// The bytes that a table file starts with.
pub fn table_header() -> Vec<u8> {
    [MAGIC.as_slice(), &FORMAT_VERSION.to_le_bytes()].concat()
}

/// Rows on their way to a file.
#[derive(Debug)]
pub struct Frame {
    bytes: Vec<u8>,
}

impl Default for Frame {
    fn default() -> Self {
        Self { bytes: vec![0; FRAME_HEADER_BYTES] }
    }
}

impl Frame {
    /// One that allocates nothing until it holds more than `payload_bytes`.
    pub fn with_room_for(payload_bytes: usize) -> Self {
        let mut frame = Self::default();
        frame.bytes.reserve(payload_bytes);
        frame
    }

    pub fn push<R: Row>(&mut self, row: &R) {
        // Encoding into memory fails only for sequences of unknown length, which no row has.
        self.bytes = postcard::to_extend(row, std::mem::take(&mut self.bytes)).expect("a row has a known length");
    }

    pub fn payload_bytes(&self) -> usize {
        self.bytes.len() - FRAME_HEADER_BYTES
    }

    /// The frame as it goes to the file.
    pub fn seal(&mut self) -> &[u8] {
        let (header, payload) = self.bytes.split_at_mut(FRAME_HEADER_BYTES);
        header[..4].copy_from_slice(&(payload.len() as u32).to_le_bytes());
        header[4..8].copy_from_slice(&crc32fast::hash(payload).to_le_bytes());
        let header_checksum = crc32fast::hash(&header[..8]);
        header[8..].copy_from_slice(&header_checksum.to_le_bytes());
        &self.bytes
    }

    pub fn clear(&mut self) {
        self.bytes.truncate(FRAME_HEADER_BYTES);
    }
}

/// Writes one table from one thread.
pub struct TableWriter<R> {
    file: File,
    frame: Frame,
    rows: PhantomData<R>,
}

impl<R: Row> TableWriter<R> {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let mut file = File::create_new(folder.join(table_file_name(R::TABLE)))?;
        file.write_all(&table_header())?;
        Ok(Self { file, frame: Frame::default(), rows: PhantomData })
    }

    pub fn push(&mut self, row: &R) -> io::Result<()> {
        self.frame.push(row);
        if self.frame.payload_bytes() >= WRITER_FRAME_BYTES { self.flush() } else { Ok(()) }
    }

    /// Rows reach the file only through this: call it after the last.
    pub fn flush(&mut self) -> io::Result<()> {
        if self.frame.payload_bytes() > 0 {
            self.file.write_all(self.frame.seal())?;
            self.frame.clear();
        }
        Ok(())
    }
}

/// Reads a table a frame at a time. A cut-off tail ends the rows quietly; damage anywhere else is an error.
pub struct TableReader<R> {
    path: PathBuf,
    /// Absent once the rows have ended.
    file: Option<BufReader<File>>,
    offset: usize,
    payload: Vec<u8>,
    unread: usize,
    cut_off: bool,
    rows: PhantomData<R>,
}

impl<R: Row> TableReader<R> {
    /// A table whose file is absent has no rows.
    pub fn open(folder: &Path) -> Result<Self, ReadError> {
        let path = folder.join(table_file_name(R::TABLE));
        let file = match File::open(&path) {
            Ok(file) => Some(BufReader::new(file)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(ReadError::new(&path, error)),
        };
        let mut reader =
            Self { path, file, offset: 0, payload: Vec::new(), unread: 0, cut_off: false, rows: PhantomData };
        if reader.file.is_some() && reader.fill(HEADER_BYTES)? {
            if !reader.payload.starts_with(MAGIC) {
                reader.end_in_zeros_or_fail(0, "it is not a table that rpc wrote")?;
            } else {
                ReadError::check_version(&reader.path, reader.word(8))?;
            }
        }
        Ok(reader)
    }

    /// Whether the file ended in the middle of a frame. Known once all rows have been read.
    pub fn was_cut_off(&self) -> bool {
        self.cut_off
    }

    /// The place in the file just after the last row that was read.
    pub fn end_of_row(&self) -> u64 {
        (self.offset - self.unread) as u64
    }

    fn word(&self, at: usize) -> u32 {
        u32::from_le_bytes([self.payload[at], self.payload[at + 1], self.payload[at + 2], self.payload[at + 3]])
    }

    /// Reads the next `count` bytes into `payload`, or ends the rows if the file has fewer.
    fn fill(&mut self, count: usize) -> Result<bool, ReadError> {
        self.payload.clear();
        let Some(file) = &mut self.file else { return Ok(false) };
        let read = file.take(count as u64).read_to_end(&mut self.payload);
        let read = read.map_err(|error| ReadError::new(&self.path, error))?;
        self.offset += read;
        if read < count {
            self.cut_off |= read > 0;
            self.file = None;
        }
        Ok(read == count)
    }

    /// After a machine crashes, a file can end in zeros where its last data never reached the disk.
    fn end_in_zeros_or_fail(&mut self, start: usize, cause: &str) -> Result<(), ReadError> {
        let only_zeros_follow = |file: BufReader<File>| file.bytes().all(|byte| matches!(byte, Ok(0)));
        if self.file.take().is_some_and(only_zeros_follow) && self.payload.ends_with(&[0; 4]) {
            self.cut_off = true;
            return Ok(());
        }
        Err(ReadError::new(&self.path, format!("at byte {start}, {cause}"))
            .with_remedy("Copy the workload again, or profile again"))
    }

    fn next_frame(&mut self) -> Result<(), ReadError> {
        let start = self.offset;
        if !self.fill(FRAME_HEADER_BYTES)? {
            return Ok(());
        }
        if crc32fast::hash(&self.payload[..8]) != self.word(8) {
            return self.end_in_zeros_or_fail(start, "a frame's header is damaged");
        }
        let (length, checksum) = (self.word(0) as usize, self.word(4));
        if !self.fill(length)? {
            self.cut_off = true;
        } else if crc32fast::hash(&self.payload) != checksum {
            return self.end_in_zeros_or_fail(start, "a frame's rows are damaged");
        } else {
            self.unread = length;
        }
        Ok(())
    }

    fn next_row(&mut self) -> Result<Option<R>, ReadError> {
        while self.unread == 0 {
            if self.file.is_none() {
                return Ok(None);
            }
            self.next_frame()?;
        }
        let (row, rest) =
            postcard::take_from_bytes(&self.payload[self.payload.len() - self.unread..]).map_err(|_| {
                ReadError::new(
                    &self.path,
                    format!("the bytes at {} are not a row of this table", self.offset - self.unread),
                )
            })?;
        self.unread = rest.len();
        Ok(Some(row))
    }
}

impl<R: Row> Iterator for TableReader<R> {
    type Item = Result<R, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let row = self.next_row();
        if row.is_err() {
            (self.file, self.unread) = (None, 0);
        }
        row.transpose()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rows::Timing;

    /// Three frames of two rows, three bytes each: 12 + 3 × (12 + 6) bytes.
    fn three_frames() -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        let mut writer = TableWriter::create(folder.path()).unwrap();
        for dispatch_id in 1..=6 {
            writer.push(&Timing { dispatch_id, start_ns: 100, duration_ns: 5 }).unwrap();
            if dispatch_id % 2 == 0 {
                writer.flush().unwrap();
            }
        }
        std::fs::read(folder.path().join("timings.table")).unwrap()
    }

    /// The number of rows, and whether the tail was cut off.
    fn read(bytes: &[u8]) -> Result<(usize, bool), ReadError> {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("timings.table"), bytes).unwrap();
        let mut reader = TableReader::<Timing>::open(folder.path())?;
        let rows = reader.by_ref().collect::<Result<Vec<_>, _>>()?;
        assert!(rows.iter().map(|row| row.dispatch_id).eq(1..=rows.len() as u64));
        Ok((rows.len(), reader.was_cut_off()))
    }

    #[test]
    fn a_table_cut_at_any_byte_gives_its_whole_frames() {
        let bytes = three_frames();
        assert_eq!(bytes.len(), 66);
        for length in 0..=bytes.len() {
            let on_boundary = length == 0 || (length >= 12 && (length - 12) % 18 == 0);
            assert_eq!(read(&bytes[..length]), Ok((length.saturating_sub(12) / 18 * 2, !on_boundary)), "{length}");
        }
    }

    #[test]
    fn a_tail_of_zeros_counts_as_cut_off() {
        let mut bytes = three_frames();
        bytes[48..].fill(0);
        assert_eq!(read(&bytes), Ok((4, true)));
    }

    #[test]
    fn a_flipped_bit_anywhere_is_an_error() {
        for at in 0..66 {
            let mut bytes = three_frames();
            bytes[at] ^= 0x40;
            assert!(read(&bytes).is_err(), "{at}");
        }
    }
}
