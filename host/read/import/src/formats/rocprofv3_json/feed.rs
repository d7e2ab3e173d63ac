//! Feeds the text to the JSON parser, except for the PC samples that a [`Template`] can read on all cores.
//!
//! No read goes past a `[`. So when the parser enters an array, nothing of the array has reached it, and whole
//! elements can be taken from its front. What a template does not fit is left to the parser.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use rpc_model::{InputError, SamplingMethod};

use super::samples::{Entry, Sampled};
use super::template::{Batch, Template};
use crate::files::text::Text;
use crate::parallel;

const READ_BYTES: usize = 1 << 16;
/// A chunk stays in a core's cache between being read and being parsed.
const CHUNK_BYTES: usize = 1 << 18;
const CHUNKS_FOR_EACH_THREAD: usize = 4;

pub struct Feed {
    pub text: Text,
    pub skimmed: Skimmed,
    /// Text that was read. The parser has it up to `given`.
    waiting: Vec<u8>,
    given: usize,
}

/// What the parser did not see.
#[derive(Default)]
pub struct Skimmed {
    bytes: usize,
    lines: usize,
}

impl Skimmed {
    /// Where in the file the parser's line and column are.
    pub fn place(&self, line: usize, column: usize) -> String {
        let (line, unseen) = (line + self.lines, if self.lines == 0 && line == 1 { self.bytes } else { 0 });
        format!("line {line}, column {}", column + unseen)
    }
}

impl Feed {
    pub fn new(text: Text) -> Self {
        Self { text, skimmed: Skimmed::default(), waiting: Vec::new(), given: 0 }
    }

    /// Takes samples from the front of the array that the parser just entered.
    pub fn skim(&mut self, method: SamplingMethod, sampled: &mut Sampled) -> Result<(), InputError> {
        let Self { text, skimmed, waiting, given } = self;
        waiting.drain(..std::mem::take(given));
        if waiting.len() < READ_BYTES {
            text.fill(waiting, READ_BYTES)?;
        }
        let Some(template) = &Template::of::<Entry>(waiting, method) else { return Ok(()) };

        // A fixed number of buffers is reused, so that threads cannot run far ahead of one that is held up.
        let threads = parallel::threads_for(text.likely_bytes);
        let (used, spare) = mpsc::channel();
        (0..threads * CHUNKS_FOR_EACH_THREAD).for_each(|_| _ = used.send(Vec::<u8>::new()));
        let (stopped, unread, mut left_over) = (&AtomicBool::new(false), &mut *waiting, Vec::new());
        let next = move |(): &mut ()| {
            let Some(mut chunk) = (!stopped.load(Ordering::Relaxed)).then(|| spare.recv().ok()).flatten() else {
                return Ok(None);
            };
            chunk.clear();
            chunk.append(unread);
            text.fill(&mut chunk, CHUNK_BYTES).inspect_err(|_| stopped.store(true, Ordering::Relaxed))?;
            let whole = template.last_start(&chunk).unwrap_or(0);
            unread.extend_from_slice(&chunk[whole..]);
            chunk.truncate(whole);
            Ok((whole > 0).then_some(chunk))
        };
        let work = |(): &mut (), chunk: Vec<u8>| Ok((template.read(&chunk), chunk));
        let take = |(batch, chunk): (Batch, Vec<u8>)| {
            let (mut added, mut taken) = (Ok(()), 0);
            if left_over.is_empty() {
                (added, taken) = (sampled.add_batch(method, &batch), batch.bytes);
                *skimmed = Skimmed { bytes: skimmed.bytes + batch.bytes, lines: skimmed.lines + batch.lines };
            }
            left_over.extend_from_slice(&chunk[taken..]);
            stopped.fetch_or(added.is_err() || !left_over.is_empty(), Ordering::Relaxed);
            _ = used.send(chunk);
            added.map_err(|cause| InputError::new(cause, "Pass the file as rocprofv3 wrote it."))
        };
        parallel::in_order(threads, next, work, take)?;
        left_over.append(waiting);
        *waiting = left_over;
        Ok(())
    }
}

/// The parser's end of a feed.
pub struct Shared<'a>(pub &'a RefCell<Feed>);

impl Read for Shared<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Feed { text, waiting, given, .. } = &mut *self.0.borrow_mut();
        if *given == waiting.len() {
            waiting.clear();
            *given = 0;
            text.take(READ_BYTES as u64).read_to_end(waiting)?;
        }
        let rest = &waiting[*given..waiting.len().min(*given + buffer.len())];
        let count = memchr::memchr(b'[', rest).map_or(rest.len(), |at| at + 1);
        buffer[..count].copy_from_slice(&rest[..count]);
        *given += count;
        Ok(count)
    }
}
