//! Standard output, held back so that a writer that fails prints nothing.

use std::env;
use std::io::{self, ErrorKind, IsTerminal, Write};

use crate::sandbox::wit::sinks::Terminal;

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

/// What standard output can show. `COLUMNS` wins over the window's width.
pub fn terminal() -> Terminal {
    let set = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let interactive = io::stdout().is_terminal();
    let window = || terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| u32::from(width.0));
    let wants_color = interactive && set("TERM").as_deref() != Some("dumb")
        || set("CLICOLOR_FORCE").is_some_and(|value| value != "0");
    Terminal {
        width: set("COLUMNS").and_then(|columns| columns.parse().ok()).filter(|width| *width > 0).or_else(window),
        color: wants_color && set("NO_COLOR").is_none(),
        interactive,
    }
}
