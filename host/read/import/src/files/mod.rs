//! Finds and opens files. Nothing here knows a profiler's records.

pub mod json;
pub mod names;
pub mod progress;
pub mod source;
pub mod sqlite;
pub mod text;
