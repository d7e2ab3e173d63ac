//! A new SQLite database that a writer fills, and through which it can reach no other file.

use std::path::Path;

use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::{Null, ToSql};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use crate::sandbox::wit::sinks::Field;
use crate::sandbox::{Allowance, Deadline};

const LONGEST_VALUE: i32 = 64 << 20;
const PAGE_BYTES: u64 = 4096;
/// SQLite has one cap on memory for the whole process, and importers use it too.
const MEMORY_FOR_THE_HOST: u64 = 128 << 20;
const STEPS_BETWEEN_CHECKS: i32 = 100_000;

pub struct Database(Connection);

fn in_words(error: rusqlite::Error) -> String {
    match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => {
            "SQLite: the disk is full, or the output is at its cap (--plugin-output raises that)".into()
        }
        Some(ErrorCode::OutOfMemory) => "SQLite: it is at its cap on memory (--plugin-memory raises that)".into(),
        Some(ErrorCode::SystemIoFailure) => format!("SQLite: {error}, as when a quota or ulimit -f is reached"),
        _ => format!("SQLite: {error}"),
    }
}

fn authorize(context: AuthContext<'_>) -> Authorization {
    match context.action {
        AuthAction::Pragma { pragma_name: "user_version" | "application_id" | "page_count", .. } => {
            Authorization::Allow
        }
        AuthAction::Attach { .. } | AuthAction::Pragma { .. } | AuthAction::CreateVtable { .. } => Authorization::Deny,
        _ => Authorization::Allow,
    }
}

impl Database {
    pub fn create(path: &Path, deadline: Deadline, allowance: Allowance) -> Result<Self, String> {
        let open = || {
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
            let mut connection = Connection::open_with_flags(path, flags)?;
            // Temporary tables and sorts would otherwise fill files outside the output.
            connection.pragma_update(None, "temp_store", "MEMORY")?;
            connection.pragma_update(None, "hard_heap_limit", (allowance.memory_bytes + MEMORY_FOR_THE_HOST) as i64)?;
            connection.pragma_update(None, "page_size", PAGE_BYTES as i64)?;
            connection.pragma_update(None, "max_page_count", (allowance.output_bytes / PAGE_BYTES) as i64)?;
            // A failed output is thrown away whole, so it needs no journal.
            connection.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN")?;
            connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
            connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, LONGEST_VALUE)?;
            connection.progress_handler(STEPS_BETWEEN_CHECKS, Some(move || deadline.check().is_err()))?;
            connection.authorizer(Some(authorize))?;
            Ok(Self(connection))
        };
        open().map_err(in_words)
    }

    pub fn size(&self) -> u64 {
        let pages = self.0.pragma_query_value(None, "page_count", |row| row.get::<_, u32>(0));
        pages.map_or(0, u64::from) * PAGE_BYTES
    }

    pub fn execute(&self, sql: &str) -> Result<(), String> {
        self.0.execute_batch(sql).map_err(in_words)
    }

    pub fn insert(&self, sql: &str, rows: &[Vec<Field>]) -> Result<(), String> {
        let mut statement = self.0.prepare(sql).map_err(in_words)?;
        for row in rows {
            let parameters = row.iter().map(|field| -> &dyn ToSql {
                match field {
                    Field::Null => &Null,
                    Field::Integer(integer) => integer,
                    Field::Real(real) => real,
                    Field::Text(text) => text,
                }
            });
            statement.execute(rusqlite::params_from_iter(parameters)).map_err(in_words)?;
        }
        Ok(())
    }

    pub fn close(self) -> Result<(), String> {
        if !self.0.is_autocommit() {
            self.execute("COMMIT")?;
        }
        self.0.close().map_err(|(_, error)| in_words(error))
    }
}
