//! The SQLite database that rocprofv3 writes in ROCm 7.
//!
//! It stores the process's whole environment, secrets included. Neither that nor the command line is ever read.

mod counters;
mod database;
mod dispatches;
mod events;
mod pages;
mod samples;
mod schema;

use std::path::Path;

use rpc_model::{InputError, Note, Workload};
use rusqlite::Row;
use rusqlite::types::ValueRef;
use serde_json::{Map, Value};

use self::database::Database;
use self::dispatches::Dispatches;
use self::schema::Schema;
use crate::broken_files::{BrokenFiles, LOST_PROCESS};
use crate::files::names::{file_name, plain_name};
use crate::notes::cut_off;
use crate::passes::{ProcessKey, Symbol};
use crate::traces::{Agents, Traced, Traces};
use crate::{Importer, Scope, Source};

inventory::submit! {
    Importer { name: "rocprofv3's *_results.db", scope: Scope::Marked, recognizes, read }
}

/// A file that is named as one and cannot be opened counts too, so that reading it says what is wrong.
pub fn is_rocpd(path: &Path) -> bool {
    Database::has_recordings(path).unwrap_or_else(|_| plain_name(path).ends_with("_results.db"))
}

fn recognizes(source: &Source) -> bool {
    source.head.starts_with(b"SQLite format 3\0")
        && (plain_name(&source.path).ends_with("_results.db") || is_rocpd(&source.path))
}

fn read(source: &Source) -> Result<Workload, InputError> {
    Traces::workload_of(&source.path, "rocpd database", traces(&source.path)?)
}

/// A trace for each recording in the file. A merged database has several.
pub fn traces(path: &Path) -> Result<Vec<Traced>, InputError> {
    let recordings = Database::recordings(path)?;
    if recordings.is_empty() {
        let remedy = "Copy it again from its source, or trace again.";
        return Err(
            InputError::new("it has no rocpd_kernel_dispatch table, or is cut off before it", remedy).in_file(path)
        );
    }
    let mut broken_files = BrokenFiles::default();
    let mut traces: Vec<_> = recordings.iter().filter_map(|it| broken_files.unless_broken(trace(path, it))).collect();
    let notes = broken_files.into_notes(!traces.is_empty(), LOST_PROCESS)?;
    traces[0].run.notes.extend(notes);
    if !crate::files::sqlite::has_its_length(path) && !recordings.iter().any(Database::is_cut_off) {
        traces[0].run.notes.push(crate::notes::of_another_length(path));
    }
    let log = path.with_file_name(format!("{}-wal", file_name(path)));
    if log.metadata().is_ok_and(|found| found.len() > 0) {
        let text =
            format!("What {} holds was not read. To merge it, open the database once with sqlite3.", file_name(&log));
        traces[0].run.notes.push(Note::warning(text));
    }
    Ok(traces)
}

/// A value that is missing or negative is unknown.
#[inline]
fn whole(row: &Row, column: usize) -> rusqlite::Result<Option<u64>> {
    match row.get_ref(column)? {
        ValueRef::Integer(value) => Ok(value.try_into().ok()),
        _ => row.get::<_, Option<i64>>(column).map(|_| None),
    }
}

fn narrow(row: &Row, column: usize) -> rusqlite::Result<Option<u32>> {
    Ok(whole(row, column)?.and_then(|value| value.try_into().ok()))
}

fn id(row: &Row, column: usize) -> rusqlite::Result<u64> {
    row.get::<_, i64>(column).map(i64::cast_unsigned)
}

fn text(row: &Row, column: usize) -> rusqlite::Result<String> {
    Ok(String::from_utf8_lossy(row.get_ref(column)?.as_bytes().unwrap_or_default()).into_owned())
}

fn trace(path: &Path, database: &Database) -> Result<Traced, InputError> {
    let schema = Schema::of(database).map_err(|error| error.in_file(path))?;
    let value_rowids = database.rowids("rocpd_pmc_event")?;
    let Dispatches { numbered, rows_of_events, .. } = dispatches::read(database, schema, value_rowids.is_some())?;
    let symbols = database.rows(include_str!("symbols.sql"), |row| {
        let (arch_vgprs, accum_vgprs, sgprs) = (narrow(row, 2)?, narrow(row, 3)?, narrow(row, 4)?);
        Ok((id(row, 0)?, Symbol { name: text(row, 1)?, arch_vgprs, accum_vgprs, sgprs }))
    })?;
    let processes = database.rows(include_str!("processes.sql"), |row| {
        Ok((id(row, 0)?, ProcessKey { pid: whole(row, 1)?, tag: text(row, 2)?, ..ProcessKey::default() }))
    })?;
    let gpus = database.rows(include_str!("agents.sql"), |row| {
        let mut properties: Map<String, Value> = serde_json::from_str(&text(row, 4)?).unwrap_or_default();
        properties.entry("node_id").or_insert(whole(row, 1)?.into());
        properties
            .extend([("name".to_owned(), text(row, 2)?.into()), ("product_name".to_owned(), text(row, 3)?.into())]);
        Ok((id(row, 0)?, Value::Object(properties)))
    })?;
    let agents = Agents::from_json(path, gpus.iter().map(|(_, properties)| properties));
    let gpu = |agent| agents.index_of_node(gpus.iter().find(|(id, _)| *id == agent)?.1["node_id"].as_u64()?);
    let process = |wanted| match processes.iter().find(|(id, _)| *id == wanted) {
        Some((_, key)) => key.clone(),
        None => ProcessKey { pid: Some(wanted), ..ProcessKey::default() },
    };
    let mut run = numbered.into_run(path, &symbols.into_iter().collect(), gpu, process);
    if let Some(rowids) = value_rowids {
        counters::read(path, database, rowids, &rows_of_events, &mut run)?;
    }
    if let Err(error) = events::attach(database, schema, gpu, &mut run) {
        run.notes.push(crate::events::left_out(&error));
    }
    samples::read(path, database, processes.first().and_then(|(_, key)| key.pid), &mut run)?;
    run.notes.extend(database.is_cut_off().then(|| cut_off(path)));
    Ok(Traced { run, agents })
}
