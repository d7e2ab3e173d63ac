//! A file's text as a stream: unzipped, and in UTF-8. Its bytes are not checked here, since that is work for all cores.

use std::fs::File;
use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flate2::bufread::MultiGzDecoder;
use rpc_model::InputError;

use crate::files::progress::Progress;
use crate::files::source::unreadable;
use crate::limits;

const GZIP_MARK: &[u8] = b"\x1f\x8b";

type Stream = Box<dyn Read + Send>;

pub struct Text {
    pub path: PathBuf,
    /// About how long the text is.
    pub likely_bytes: u64,
    /// The file holds the text as it is, so a place in the one is the same place in the other.
    pub is_verbatim: bool,
    /// Its reader met bytes that are not valid text.
    pub was_invalid: bool,
    /// The compressed stream broke off.
    pub cut_off: bool,
    /// A read has asked for more than there is.
    pub ran_out: bool,
    stream: Stream,
    file_bytes_read: Arc<AtomicU64>,
    pub bytes_given: u64,
}

impl Text {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        Self::unwrap_layers(path).map_err(|error| unreadable(path, &error))
    }

    fn unwrap_layers(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let bytes = file.metadata()?.len();
        let file_bytes_read = Arc::<AtomicU64>::default();
        let stream = Box::new(Watched {
            file,
            bytes_read: file_bytes_read.clone(),
            progress: Progress::new(path, bytes, bytes),
        });
        let mut text = Self {
            path: path.to_owned(),
            likely_bytes: bytes,
            is_verbatim: false,
            was_invalid: false,
            cut_off: false,
            ran_out: false,
            stream,
            file_bytes_read,
            bytes_given: 0,
        };
        let in_file = text.peek()?;
        if in_file.starts_with(GZIP_MARK) {
            text.wrap(|packed| Box::new(MultiGzDecoder::new(BufReader::with_capacity(1 << 16, packed))));
            text.likely_bytes = bytes * 20;
        }
        text.wrap(|stream| Box::new(rpc_text::unchecked(stream)));
        text.is_verbatim = text.peek()? == in_file;
        // What was peeked at will be given again.
        text.bytes_given = 0;
        Ok(text)
    }

    fn wrap(&mut self, layer: impl FnOnce(Stream) -> Stream) {
        self.stream = layer(std::mem::replace(&mut self.stream, Box::new(io::empty())));
    }

    fn peek(&mut self) -> io::Result<Vec<u8>> {
        let mut first = Vec::new();
        self.by_ref().take(4).read_to_end(&mut first)?;
        self.wrap(|rest| Box::new(Cursor::new(first.clone()).chain(rest)));
        Ok(first)
    }

    /// Appends up to `bytes` to `buffer`, and says whether the text has ended.
    pub fn fill(&mut self, buffer: &mut Vec<u8>, bytes: usize) -> Result<bool, InputError> {
        buffer.reserve(bytes.min(self.likely_bytes as usize + 1));
        let read = self.by_ref().take(bytes as u64).read_to_end(buffer);
        Ok(read.map_err(|error| self.failure(&error))? < bytes)
    }

    /// The message for an error that reading gave.
    pub fn failure(&self, error: &io::Error) -> InputError {
        match error.kind() {
            ErrorKind::FileTooLarge => too_compressed().in_file(&self.path),
            ErrorKind::QuotaExceeded => {
                InputError::new(format!("{error}, which is the limit"), "Check that a profiler wrote this file.")
                    .in_file(&self.path)
            }
            _ => unreadable(&self.path, error),
        }
    }
}

impl Read for Text {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.stream.read(buffer) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                self.cut_off = true;
                0
            }
            other => other?,
        };
        self.ran_out |= count == 0 && !buffer.is_empty();
        self.bytes_given += count as u64;
        if self.bytes_given > limits::unpacked_bytes(self.file_bytes_read.load(Ordering::Relaxed)) {
            return Err(ErrorKind::FileTooLarge.into());
        }
        Ok(count)
    }
}

pub fn too_compressed() -> InputError {
    let cause = format!("it unpacks to more than {} times its size, which is the limit", limits::EXPANSION);
    InputError::new(cause, "If you trust it, unpack it yourself and pass the result.")
}

struct Watched {
    file: File,
    bytes_read: Arc<AtomicU64>,
    progress: Progress,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        self.bytes_read.fetch_add(count as u64, Ordering::Relaxed);
        self.progress.advance(count as u64);
        Ok(count)
    }
}

/// Up to `count` bytes from the start of a file's text.
pub fn first_bytes(path: &Path, count: usize) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    Text::open(path)?.fill(&mut bytes, count)?;
    Ok(bytes)
}
