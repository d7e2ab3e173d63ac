//! Gives every run of the application the same standard input.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, FileTypeExt};
use std::path::Path;
use std::process::{ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::system_calls::{Direction, is_ready};

const PATIENCE: Duration = Duration::from_millis(20);

pub(crate) enum Input {
    /// A terminal or another device, or any input of a single run.
    Inherited,
    /// A file, which is wound back to where it stood.
    Rewound { file: File, start: u64 },
    /// A pipe, which is copied to disk only as fast as the application reads: it may never end.
    Spooled { source: File, spool: File, length: u64, ended: bool },
}

impl Input {
    /// Makes `rpc`'s own standard input repeatable. A spool has no name, and takes its space from `folder`.
    pub fn repeatable(folder: &Path) -> io::Result<Self> {
        let mut file = File::from(io::stdin().as_fd().try_clone_to_owned()?);
        let kind = file.metadata()?.file_type();
        Ok(if kind.is_file() {
            Self::Rewound { start: file.stream_position()?, file }
        } else if kind.is_fifo() || kind.is_socket() {
            Self::Spooled { source: file, spool: tempfile::tempfile_in(folder)?, length: 0, ended: false }
        } else {
            Self::Inherited
        })
    }

    /// The standard input of the next run.
    pub fn begin(&mut self) -> io::Result<Stdio> {
        match self {
            Self::Inherited => Ok(Stdio::inherit()),
            Self::Rewound { file, start } => file.seek(SeekFrom::Start(*start)).map(|_| Stdio::inherit()),
            Self::Spooled { .. } => Ok(Stdio::piped()),
        }
    }

    /// Writes the input from its start, until it ends, the application closes it or `done` is set.
    pub fn feed(&mut self, mut application: ChildStdin, done: &AtomicBool) -> io::Result<()> {
        let Self::Spooled { source, spool, length, ended } = self else { return Ok(()) };
        let (mut sent, mut buffer) = (0, vec![0; 1 << 16]);
        while !done.load(Ordering::Relaxed) {
            if sent < *length {
                if is_ready(application.as_fd(), Direction::Write, PATIENCE) {
                    let piece = &mut buffer[..(*length - sent).min(libc::PIPE_BUF as u64) as usize];
                    spool.read_exact_at(piece, sent)?;
                    match application.write_all(piece) {
                        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => break,
                        written => written?,
                    }
                    sent += piece.len() as u64;
                }
            } else if *ended {
                break;
            } else if is_ready(source.as_fd(), Direction::Read, PATIENCE) {
                match source.read(&mut buffer) {
                    Ok(count) => {
                        spool.write_all_at(&buffer[..count], *length)?;
                        (*length, *ended) = (*length + count as u64, count == 0);
                    }
                    Err(error) if matches!(error.kind(), io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) => {}
                    Err(error) => return Err(error),
                }
            }
        }
        Ok(())
    }
}
