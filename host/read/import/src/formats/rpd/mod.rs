//! The SQLite database of rocmProfileData's tracer, `*.rpd`. Its tables start with `rocpd_`, but it is not rocprofv3's.

mod records;

use std::path::Path;

use rpc_model::{InputError, Note, Workload};
use rusqlite::Connection;

use self::records::Records;
use crate::files::names::plain_name;
use crate::files::sqlite;
use crate::passes::{Durations, Run, join};
use crate::{Importer, Scope, Source, notes};

inventory::submit! {
    Importer { name: "an rpd database", scope: Scope::Marked, recognizes, read }
}

fn has_table(connection: &Connection, table: &str) -> bool {
    connection.prepare(&format!("SELECT 1 FROM {table}")).is_ok()
}

fn recognizes(source: &Source) -> bool {
    let has_tables =
        || sqlite::open(&source.path).is_ok_and(|it| has_table(&it, "rocpd_op") && has_table(&it, "rocpd_api_ops"));
    source.head.starts_with(b"SQLite format 3\0") && (plain_name(&source.path).ends_with(".rpd") || has_tables())
}

fn read_run(path: &Path) -> rusqlite::Result<Run> {
    let (connection, mut records) = (sqlite::open(path)?, Records::new(path));
    let arguments = if has_table(&connection, "rocpd_ustring") { "rocpd_ustring" } else { "rocpd_string" };
    let mut calls = connection.prepare(&include_str!("calls.sql").replace("{arguments}", arguments))?;
    calls.query_map([], |row| records.add_call(row))?.collect::<Result<(), _>>()?;
    let mut operations = connection.prepare(include_str!("operations.sql"))?;
    operations.query_map([], |row| records.add_operation(row))?.collect::<Result<(), _>>()?;
    Ok(records.finish())
}

fn read(source: &Source) -> Result<Workload, InputError> {
    let path = source.path.as_path();
    let mut run = read_run(path).map_err(|error| {
        let cause = format!("this is not a whole rpd database: {}", sqlite::cause(&error));
        InputError::new(cause, "Copy it again from its source, or trace again.")
    })?;
    run.notes.extend((!sqlite::has_its_length(path)).then(|| notes::of_another_length(path)));
    let mut workload = join(path, "rpd database", vec![run], Durations::MedianOfPasses)?.ok_or_else(|| {
        let remedy = "Check that the application launches kernels while the tracer is on, and that it was not killed.";
        InputError::new("no kernel was recorded, so the trace shows no GPU activity", remedy)
    })?;
    if let count @ 2.. = workload.processes.len() {
        workload.notes.insert(0, Note::info(format!("The dispatches of {count} processes are counted together.")));
    }
    Ok(workload)
}
