//! Opens an SQLite file that someone else wrote.

use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::Path;

use rpc_model::printable;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, Error, OpenFlags, Result};

/// Writes nothing, not even a journal, and runs none of the file's own SQL.
pub fn open(path: &Path) -> Result<Connection> {
    let escaped: String = path.as_os_str().as_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(format!("file:{escaped}?immutable=1"), flags)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
    // Otherwise a column that the file lacks would be read as a string.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    Ok(connection)
}

/// Whether the file has the pages that its header states. With more or fewer, SQLite may read one for another.
pub fn has_its_length(path: &Path) -> bool {
    let mut header = [0; 100];
    let read = File::open(path).and_then(|file| file.read_exact_at(&mut header, 0).and_then(|()| file.metadata()));
    let word = |at: usize| u64::from(u32::from_be_bytes([0, 1, 2, 3].map(|byte| header[at + byte])));
    let page_bytes = if word(16) >> 16 == 1 { 1 << 16 } else { word(16) >> 16 };
    // Writers before 2010 did not keep the number of pages up to date.
    let is_stale = word(24) != word(92);
    let fits = |bytes: u64| if is_stale { bytes.is_multiple_of(page_bytes) } else { bytes == page_bytes * word(28) };
    header.starts_with(b"SQLite format 3\0") && read.is_ok_and(|file| fits(file.len()))
}

/// What went wrong, without the text of our query.
pub fn cause(error: &Error) -> String {
    match error {
        Error::SqlInputError { msg, .. } => printable(msg),
        other => printable(&other.to_string()),
    }
}
