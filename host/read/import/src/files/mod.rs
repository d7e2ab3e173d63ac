//! Finds and opens files. Nothing here knows a profiler's records.

pub mod json;
pub mod json_feed;
pub mod names;
pub mod progress;
pub mod source;
pub mod sqlite;
pub mod text;
