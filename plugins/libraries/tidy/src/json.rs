//! `serde_json`, set up for documents that are streamed to a sink and may be printed on a terminal.

use std::io::{self, BufWriter, Write};

use rpc_plugin_api::values::Value;
use rpc_plugin_api::{ByteSink, Result};
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// Streams a document. Each object in a list begins a line, so that `grep` and `diff` work on it.
pub fn write(sink: ByteSink, document: &impl Serialize) -> Result<()> {
    let mut writer = BufWriter::with_capacity(1 << 16, Sink(sink));
    let written = document.serialize(&mut serde_json::Serializer::with_formatter(&mut writer, Lines::default()));
    written.map_err(|error| error.to_string())?;
    writer.write_all(b"\n").and_then(|()| writer.flush()).map_err(|error| error.to_string())
}

/// A part of a document that is written once, and then copied wherever it repeats. Only [`write`] can take it.
#[derive(Default)]
pub struct Prewritten(Vec<u8>);

impl Prewritten {
    pub fn of(value: &impl Serialize) -> Self {
        let mut written = Self::default();
        written.replace(value);
        written
    }

    pub fn replace(&mut self, value: &impl Serialize) {
        self.0.clear();
        let mut serializer = serde_json::Serializer::with_formatter(&mut self.0, Lines::default());
        value.serialize(&mut serializer).expect("its keys are texts");
    }
}

/// No document holds bytes, so [`Lines`] takes them to be JSON.
impl Serialize for Prewritten {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

/// On one line, for a cell of a table.
pub fn text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("its keys are texts")
}

/// Written without a fraction if it is whole, and as `null` unless it is finite.
#[derive(Clone, Copy)]
pub struct Number(pub f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        /// Up to here, a whole number's digits are also the shortest that give it back.
        const EXACT: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;
        match self.0 {
            whole if whole.fract() == 0.0 && whole.abs() <= EXACT => serializer.serialize_i64(whole as i64),
            other => serializer.serialize_f64(other),
        }
    }
}

/// A number, a text or `null`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Plain<'a> {
    Number(Number),
    Integer(i64),
    Text(&'a str),
    Null,
}

impl<'a> From<&'a Value> for Plain<'a> {
    fn from(value: &'a Value) -> Self {
        match value {
            Value::Number(number) => Self::Number(Number(*number)),
            Value::Integer(integer) => Self::Integer(*integer),
            Value::Text(text) => Self::Text(text),
            Value::Missing(_) | Value::Blank => Self::Null,
        }
    }
}

/// An object whose keys are data, in their order.
pub struct Object<'a, T>(pub Vec<(&'a str, T)>);

impl<T> Object<'_, T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<'a, T> FromIterator<(&'a str, T)> for Object<'a, T> {
    fn from_iter<I: IntoIterator<Item = (&'a str, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

struct Sink(ByteSink);

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
struct Lines {
    at_start_of_item: bool,
}

impl Formatter for Lines {
    fn begin_array_value<W: Write + ?Sized>(&mut self, writer: &mut W, first: bool) -> io::Result<()> {
        self.at_start_of_item = true;
        if first { Ok(()) } else { writer.write_all(b",") }
    }

    fn end_array_value<W: Write + ?Sized>(&mut self, _: &mut W) -> io::Result<()> {
        self.at_start_of_item = false;
        Ok(())
    }

    fn begin_object<W: Write + ?Sized>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(if std::mem::take(&mut self.at_start_of_item) { b"\n{" } else { b"{" })
    }

    fn write_byte_array<W: Write + ?Sized>(&mut self, writer: &mut W, prewritten: &[u8]) -> io::Result<()> {
        if std::mem::take(&mut self.at_start_of_item) && prewritten.first() == Some(&b'{') {
            writer.write_all(b"\n")?;
        }
        writer.write_all(prewritten)
    }

    /// JSON allows the controls from U+007F on, but a terminal would obey them.
    fn write_string_fragment<W: Write + ?Sized>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()> {
        if fragment.is_ascii() && !fragment.as_bytes().contains(&0x7f) {
            return writer.write_all(fragment.as_bytes());
        }
        fragment.chars().try_for_each(|character| match character.is_control() {
            true => write!(writer, "\\u{:04x}", u32::from(character)),
            false => write!(writer, "{character}"),
        })
    }
}
