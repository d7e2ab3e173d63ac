//! JSON that someone else wrote: its limits, and its numbers in any spelling.

use std::fmt;
use std::io::{self, BufRead, Read};

use serde::Deserialize;
use serde::de::{Deserializer, Error, Unexpected, Visitor};

use crate::limits;

/// Holds a stream of JSON to the limits on nesting and on the length of a string.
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

/// A number, also where another program has saved it as `12.0` or `"12"`.
#[derive(Debug, Clone, Copy)]
pub struct Number {
    pub real: f64,
    whole: Option<u64>,
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Any;
        impl Visitor<'_> for Any {
            type Value = Number;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number")
            }

            fn visit_u64<E>(self, whole: u64) -> Result<Number, E> {
                Ok(Number { real: whole as f64, whole: Some(whole) })
            }

            fn visit_i64<E: Error>(self, negative: i64) -> Result<Number, E> {
                self.visit_f64(negative as f64)
            }

            fn visit_f64<E>(self, real: f64) -> Result<Number, E> {
                Ok(Number { real, whole: (real as u64 as f64 == real).then_some(real as u64) })
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Number, E> {
                match (text.parse(), text.parse::<f64>()) {
                    (Ok(whole), _) => self.visit_u64(whole),
                    (_, Ok(real)) if real.is_finite() => self.visit_f64(real),
                    _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
                }
            }
        }
        deserializer.deserialize_any(Any)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(try_from = "Number")]
pub struct Whole(pub u64);

impl TryFrom<Number> for Whole {
    type Error = String;

    fn try_from(number: Number) -> Result<Self, String> {
        number.whole.map(Self).ok_or_else(|| format!("{} is not a whole number", number.real))
    }
}

/// How rocprofiler-sdk wraps an id.
#[derive(Deserialize)]
pub struct Handle {
    pub handle: Whole,
}

/// Passes over a comment or a code fence above the document.
pub fn skip_preamble(stream: &mut impl BufRead) -> io::Result<()> {
    while let Some(b'/' | b'`') = stream.fill_buf()?.first() {
        stream.skip_until(b'\n')?;
    }
    Ok(())
}

/// The parser's message without its place, which it gives no other way to leave out.
pub fn cause(error: &serde_json::Error) -> String {
    let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    rpc_model::printable(message.strip_suffix(&place).unwrap_or(&message))
}
