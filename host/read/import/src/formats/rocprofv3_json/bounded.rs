//! Holds a stream of JSON to the limits on nesting and on the length of a string.

use std::io::{self, Read};

use crate::limits;

pub struct Bounded<R> {
    stream: R,
    depth: usize,
    /// How long the string that is open has become.
    string_bytes: Option<usize>,
    escaped: bool,
}

impl<R> Bounded<R> {
    pub fn new(stream: R) -> Self {
        Self { stream, depth: 0, string_bytes: None, escaped: false }
    }
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let mut deepest = 0;
        for &byte in &buffer[..count] {
            match (&mut self.string_bytes, byte) {
                (Some(_), b'"') if !self.escaped => self.string_bytes = None,
                (Some(length), _) => (*length, self.escaped) = (*length + 1, byte == b'\\' && !self.escaped),
                (None, b'"') => self.string_bytes = Some(0),
                (None, b'[' | b'{') => (self.depth, deepest) = (self.depth + 1, deepest.max(self.depth + 1)),
                (None, b']' | b'}') => self.depth = self.depth.saturating_sub(1),
                (None, _) => {}
            }
        }
        let excess = if deepest > limits::NESTING {
            format!("it nests deeper than {} levels", limits::NESTING)
        } else if self.string_bytes > Some(limits::RECORD_BYTES) {
            format!("a string is longer than {} MiB", limits::RECORD_BYTES >> 20)
        } else {
            return Ok(count);
        };
        Err(io::Error::new(io::ErrorKind::QuotaExceeded, excess))
    }
}
