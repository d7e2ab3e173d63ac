//! Which of rocpd's layouts a database has.

use rpc_model::{InputError, printable};

use super::database::Database;
use super::text;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Schema {
    /// What rocprofv3 writes.
    V3,
    /// Events find their times in `rocpd_timestamp`, and their process, thread, GPU and queue in `rocpd_track`.
    V4,
}

impl Schema {
    pub fn of(database: &Database) -> Result<Self, InputError> {
        // Not every writer fills in the metadata.
        let stated = database.rows(include_str!("version.sql"), |row| text(row, 0)).ok().and_then(|mut it| it.pop());
        let major = stated.as_ref().and_then(|version| version.split('.').next()?.parse::<u32>().ok());
        match (major, database.has_table("rocpd_timestamp")?) {
            (None | Some(..=4), true) => Ok(Self::V4),
            (None | Some(..=3), false) => Ok(Self::V3),
            _ => {
                let version = printable(&stated.unwrap_or_default());
                let cause = format!("it has rocpd schema {version}, and this rpc reads schemas 3 and 4.0");
                Err(InputError::new(cause, "Pass the output of `rocpd convert -f csv`."))
            }
        }
    }
}
