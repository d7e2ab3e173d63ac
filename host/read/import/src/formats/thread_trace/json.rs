//! Reads the JSON files of a decoded folder.

use std::io::{BufReader, Read};
use std::path::Path;

use rpc_model::InputError;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::files::json::{Bounded, cause};
use crate::files::text::Text;
use crate::limits;

/// Up to this size a file is parsed in memory, which is three times as fast as from a stream.
const IN_MEMORY_BYTES: usize = 32 << 20;
const REMEDY: &str = "Copy it again from its source, or trace again.";

pub fn damaged(path: &Path, cause: impl Into<String>) -> InputError {
    InputError::new(cause, REMEDY).in_file(path)
}

fn unparsed(path: &Path, error: &serde_json::Error) -> InputError {
    match error.is_eof() {
        true => damaged(path, "the file is cut off"),
        false => damaged(path, cause(error)).at(format!("line {}, column {}", error.line(), error.column())),
    }
}

/// A file that is small enough to be held whole.
pub fn document(path: &Path) -> Result<Value, InputError> {
    let mut bytes = Vec::new();
    if !Text::open(path)?.fill(&mut bytes, limits::TRACED_CODE_BYTES)? {
        let cause = format!("it is larger than {} MiB, which is the limit", limits::TRACED_CODE_BYTES >> 20);
        return Err(InputError::new(cause, "Check that a profiler wrote this file.").in_file(path));
    }
    serde_json::from_str(&rpc_text::decode_file(path, &bytes)).map_err(|error| unparsed(path, &error))
}

/// The parts that `T` keeps of a file of any size.
pub fn parts<T: DeserializeOwned>(path: &Path) -> Result<T, InputError> {
    let (mut text, mut start) = (Text::open(path)?, Vec::new());
    let parsed = match text.fill(&mut start, IN_MEMORY_BYTES)? {
        true => serde_json::from_slice(&start),
        false => serde_json::from_reader(BufReader::with_capacity(1 << 16, Bounded::new(start.chain(text)))),
    };
    parsed.map_err(|error| unparsed(path, &error))
}

/// A whole number, also where another program has saved it as `12.0` or `"12"`.
pub fn whole(value: &Value) -> Option<u64> {
    let real = || value.as_f64().filter(|real| *real >= 0.0 && real.fract() == 0.0).map(|real| real as u64);
    value.as_u64().or_else(real).or_else(|| value.as_str()?.parse().ok())
}
