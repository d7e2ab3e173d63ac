//! Standard output, held back so that a writer that fails prints nothing.

use std::io::{self, ErrorKind, Write};

/// Past this much, output streams.
const HELD_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct HeldStdout {
    held: Vec<u8>,
    closed: bool,
}

impl HeldStdout {
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.held.extend_from_slice(bytes);
        if self.held.len() < HELD_BYTES { Ok(()) } else { self.flush() }
    }

    /// A closed pipe is no error: the reader has all that it wants.
    pub fn flush(&mut self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        let result = stdout.write_all(&self.held).and_then(|()| stdout.flush());
        self.held.clear();
        self.closed |= result.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
        if self.closed { Ok(()) } else { result }
    }
}
