//! Reads the tables of an analysis database, whose columns differ between versions.

use std::path::Path;

use rpc_model::InputError;
use rusqlite::types::FromSql;
use rusqlite::{Connection, Error, Result, Row};

use crate::files::sqlite;

pub const WRITE_AGAIN: &str = "Copy it again from its source, or write it again with --compact --output-format db.";

pub struct File(Connection);

fn failure(error: Error) -> InputError {
    InputError::new(format!("this is not a whole analysis database: {}", sqlite::cause(&error)), WRITE_AGAIN)
}

/// None also where this version lacks the column.
pub fn optional<T: FromSql>(row: &Row, column: &str) -> Result<Option<T>> {
    match row.get(column) {
        Err(Error::InvalidColumnName(_)) => Ok(None),
        other => other,
    }
}

impl File {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        sqlite::open(path).map(Self).map_err(failure)
    }

    pub fn has(&self, table: &str) -> bool {
        self.0.prepare(&format!("SELECT 1 FROM compute_{table}")).is_ok()
    }

    /// Visits the rows of `compute_TABLE` in the order of their keys.
    pub fn each(&self, table: &str, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<(), InputError> {
        let mut read = || {
            let mut statement = self.0.prepare(&format!("SELECT * FROM compute_{table} ORDER BY 1"))?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                visit(row)?;
            }
            Ok(())
        };
        read().map_err(|error| failure(error).at(format!("table compute_{table}")))
    }

    pub fn rows<T>(&self, table: &str, parse: impl Fn(&Row) -> Result<T>) -> Result<Vec<T>, InputError> {
        let mut rows = Vec::new();
        self.each(table, |row| parse(row).map(|row| rows.push(row)))?;
        Ok(rows)
    }
}
