//! Feeds a text to the streaming JSON parser, except for the elements of long arrays, which all cores read in chunks.
//!
//! No read goes past a `[`. So when the parser enters an array, nothing of the array has reached it, and whole
//! elements can be taken from its front. The first that cannot be read that way, and all after it, are left to the
//! parser, which also says what is wrong with it.

use std::cell::RefCell;
use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use memchr::memmem;
use rpc_model::InputError;
use serde::de::DeserializeOwned;

use super::text::Text;
use crate::parallel;

const READ_BYTES: usize = 1 << 16;
/// A chunk stays in a core's cache between being read and being parsed.
const CHUNK_BYTES: usize = 1 << 18;
const CHUNKS_FOR_EACH_THREAD: usize = 4;

pub struct Feed {
    pub text: Text,
    pub skimmed: Skimmed,
    /// Why the text could not be read on, or an element not be taken. The parser knows only that it had to stop.
    pub failure: Option<InputError>,
    /// Text that was read. The parser has it up to `given`.
    waiting: Vec<u8>,
    given: usize,
}

/// What the parser did not see.
#[derive(Default)]
pub struct Skimmed {
    pub bytes: usize,
    pub lines: usize,
}

impl Skimmed {
    /// Where in the file the parser's line and column are.
    pub fn place(&self, line: usize, column: usize) -> String {
        let (line, unseen) = (line + self.lines, if self.lines == 0 && line == 1 { self.bytes } else { 0 });
        format!("line {line}, column {}", column + unseen)
    }
}

/// The objects at the start of a text, each with the comma after it.
fn objects_in<T: DeserializeOwned>(text: &[u8]) -> (Vec<T>, Skimmed) {
    // Only the parser's stream repairs text, and warns of it.
    let valid = str::from_utf8(text).unwrap_or_else(|_| text.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
    let valid = &valid[..memmem::find(valid.as_bytes(), "\u{fffd}".as_bytes()).unwrap_or(valid.len())];
    let (mut objects, mut rest) = (Vec::new(), valid);
    loop {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let Some(Ok(object)) = values.next() else { break };
        let Some(after) = rest[values.byte_offset()..].trim_ascii_start().strip_prefix(',') else { break };
        objects.push(object);
        rest = after;
    }
    let bytes = valid.len() - rest.len();
    (objects, Skimmed { bytes, lines: memchr::memchr_iter(b'\n', &text[..bytes]).count() })
}

/// The place after the last comma that stands between two objects, of which the second begins with `first_key`. It
/// may be within an element, and then that element is left to the parser.
fn last_object(text: &[u8], first_key: &str) -> Option<usize> {
    memmem::rfind_iter(text, first_key).find_map(|key| {
        let before = text[..key].strip_suffix(b"\"")?.trim_ascii_end().strip_suffix(b"{")?.trim_ascii_end();
        before.strip_suffix(b",")?.trim_ascii_end().ends_with(b"}").then_some(before.len())
    })
}

impl Feed {
    pub fn new(text: Text) -> Self {
        Self { text, skimmed: Skimmed::default(), failure: None, waiting: Vec::new(), given: 0 }
    }

    /// Keeps the failure, and gives the error that stops the parser.
    fn stop<E: serde::de::Error>(&mut self, failure: InputError) -> E {
        E::custom(&self.failure.insert(failure).cause)
    }

    /// The start of the array that the parser just entered.
    pub fn front<E: serde::de::Error>(&mut self) -> Result<&[u8], E> {
        self.waiting.drain(..std::mem::take(&mut self.given));
        if self.waiting.len() < READ_BYTES {
            self.text.fill(&mut self.waiting, READ_BYTES).map_err(|failure| self.stop(failure))?;
        }
        Ok(&self.waiting)
    }

    /// Takes objects from the front of the array that the parser just entered. Most of them begin with `first_key`.
    pub fn skim_objects<T: DeserializeOwned + Send, E: serde::de::Error>(
        &mut self,
        first_key: &str,
        mut add: impl FnMut(T) + Send,
    ) -> Result<(), E> {
        if !self.front()?.trim_ascii_start().starts_with(b"{") {
            return Ok(());
        }
        let mut add_all = |objects: Vec<T>| {
            objects.into_iter().for_each(&mut add);
            Ok(())
        };
        self.skim(&|text| last_object(text, first_key), &objects_in, &mut add_all)
    }

    /// Follows [`Self::front`]. A chunk ends at its `last_start`, and `read` takes what it can from a chunk's start.
    pub fn skim<Batch: Send, E: serde::de::Error>(
        &mut self,
        last_start: &(dyn Fn(&[u8]) -> Option<usize> + Sync),
        read: &(dyn Fn(&[u8]) -> (Batch, Skimmed) + Sync),
        add: &mut (dyn FnMut(Batch) -> Result<(), InputError> + Send),
    ) -> Result<(), E> {
        let Self { text, skimmed, waiting, .. } = self;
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
            let whole = last_start(&chunk).unwrap_or(0);
            unread.extend_from_slice(&chunk[whole..]);
            chunk.truncate(whole);
            Ok((whole > 0).then_some(chunk))
        };
        let work = |(): &mut (), chunk: Vec<u8>| Ok((read(&chunk), chunk));
        let take = |((batch, length), chunk): ((Batch, Skimmed), Vec<u8>)| {
            let (mut added, mut taken) = (Ok(()), 0);
            if left_over.is_empty() {
                (added, taken) = (add(batch), length.bytes);
                *skimmed = Skimmed { bytes: skimmed.bytes + length.bytes, lines: skimmed.lines + length.lines };
            }
            left_over.extend_from_slice(&chunk[taken..]);
            stopped.fetch_or(added.is_err() || !left_over.is_empty(), Ordering::Relaxed);
            _ = used.send(chunk);
            added
        };
        let outcome = parallel::in_order(threads, next, work, take);
        left_over.append(waiting);
        *waiting = left_over;
        outcome.map_err(|failure| self.stop(failure))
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn an_object_is_taken_only_with_the_comma_after_it() {
        let (objects, Skimmed { bytes, lines }) =
            objects_in::<Value>(b"\n{\"a\":1} ,\n{\"a\":2},{\"a\":3}],{\"a\":4},");
        assert_eq!((objects, bytes, lines), (vec![json!({"a": 1}), json!({"a": 2})], 19, 2));
    }

    #[test]
    fn an_object_with_bytes_that_are_no_text_is_left_to_the_parser() {
        assert_eq!(objects_in::<Value>(b"{},{\"a\":\"\xb5\"},{},").0.len(), 1);
    }

    #[test]
    fn a_chunk_ends_before_the_last_object_that_begins_with_the_key() {
        assert_eq!(last_object(br#"{"ph":1}, { "ph":2,"args":{"ph":3}},{"name":"ph"#, "ph"), Some(9));
    }
}
