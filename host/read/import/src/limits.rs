//! The limits on input. `docs/reference/formats.md` states them.

/// Bytes in one record of a CSV file, or one JSON string. The widest real ones have 100 KB.
pub const RECORD_BYTES: usize = 16 << 20;

/// Lines above a table's header.
pub const TITLE_LINES: usize = 30;

/// Bytes in a file of settings.
pub const SETTINGS_BYTES: usize = 1 << 20;

/// Passes in a workload. Real ones have about 20.
pub const PASSES: usize = 1000;

/// Levels of JSON. Real files have about 10.
pub const NESTING: usize = 100;

/// Bytes in the list of a thread trace's instructions. Real ones have about 110 for each instruction.
pub const TRACED_CODE_BYTES: usize = 256 << 20;

/// Bytes in the wave files of one thread trace, which is about 400 million executed instructions.
pub const WAVE_BYTES: u64 = 12 << 30;

pub const ARCHIVE_ENTRIES: usize = 100_000;
pub const FOLDER_DEPTH: usize = 8;
pub const FOLDERS_SEARCHED: usize = 100_000;

/// Compressed data may unpack to this many times its size. Real recordings reach about 100, and deflate 1,030.
pub const EXPANSION: u64 = 500;

/// What may be unpacked whatever the ratio.
pub const FREE_EXPANSION_BYTES: u64 = 256 << 20;

pub fn unpacked_bytes(packed_bytes: u64) -> u64 {
    packed_bytes.saturating_mul(EXPANSION).max(FREE_EXPANSION_BYTES)
}
