//! The PC samples of a rocpd database, where its schema has them.

use std::path::Path;

use rpc_model::{InputError, SamplingMethod, StateId};
use rpc_tool_protocol::sampling::Snapshot;
use rusqlite::Row;
use rusqlite::types::Type;
use rustc_hash::FxHashMap;

use super::database::Database;
use super::{id, text, whole};
use crate::passes::Run;
use crate::samples::{Description, Gatherer, Load, Place};

const TABLE: &str = "rocpd_gpu_pc_sample";

struct Record {
    place: Place,
    dispatch: u64,
    exec_mask: u64,
    /// Whether it issued, its type and its stall reason.
    state: Option<(bool, u64, u64)>,
    waves: u64,
}

fn place(row: &Row) -> rusqlite::Result<Place> {
    Ok(Place { code_object: whole(row, 0)?.unwrap_or(0), offset: id(row, 1)? })
}

fn record(row: &Row) -> rusqlite::Result<Record> {
    // A mask does not fit SQLite's signed integers, and is stored as text.
    let exec_mask = id(row, 3).or_else(|_| {
        text(row, 3)?.parse().map_err(|error| rusqlite::Error::FromSqlConversionFailure(3, Type::Text, Box::new(error)))
    })?;
    let number = |column| Ok::<_, rusqlite::Error>(whole(row, column)?.unwrap_or(0));
    let state = match whole(row, 4)? {
        Some(issued) => Some((issued != 0, number(5)?, number(6)?)),
        None => None,
    };
    Ok(Record { place: place(row)?, dispatch: number(2)?, exec_mask, state, waves: number(7)? })
}

pub fn read(path: &Path, database: &Database, pid: Option<u64>, run: &mut Run) -> Result<(), InputError> {
    let rowids = if database.has_table(TABLE)? { database.rowids(TABLE)? } else { None };
    let Some(rowids) = rowids else { return Ok(()) };
    let refuse = |cause: &str| InputError::new(cause, "Pass the file as rocprofv3 wrote it.").in_file(path);
    let mut gathered: Option<Gatherer> = None;
    let take = |records: Vec<Record>| {
        for Record { place, dispatch, exec_mask, state, waves } in records {
            let method = if state.is_some() { SamplingMethod::Stochastic } else { SamplingMethod::HostTrap };
            let gatherer = Gatherer::started(&mut gathered, method).map_err(refuse)?;
            let state = match state {
                Some((issued, kind, reason)) => {
                    let [instruction_type, reason] = [kind, reason].map(|number| number.min(255) as u8);
                    let snapshot = Snapshot { waves: 0, instruction_type, stall_reason: Some(reason) };
                    let reason = snapshot.stall_reason_name().unwrap_or_default();
                    gatherer.state(issued, &snapshot.instruction_type_name(), &reason)
                }
                None => Ok(StateId::UNKNOWN),
            };
            let instruction = gatherer.place(place.code_object, place.offset);
            gatherer.push(instruction, dispatch, state.map_err(refuse)?, Some(exec_mask), waves);
        }
        Ok(())
    };
    let visit = |(): &mut (), records: &mut Vec<Record>, row: &Row| record(row).map(|record| records.push(record));
    database.scan(include_str!("samples.sql"), rowids, visit, take)?;
    let Some(gatherer) = gathered else { return Ok(()) };

    let loads = database.rows(include_str!("code_objects.sql"), |row| {
        let (agent, size) = (whole(row, 2)?.unwrap_or(0), whole(row, 4)?.unwrap_or(0));
        Ok((id(row, 0)?, Load { uri: text(row, 1)?, agent, base: whole(row, 3)?, size }))
    })?;
    let mut texts = FxHashMap::default();
    if database.has_table("rocpd_disassembly_data")? {
        texts.extend(
            database.rows(include_str!("disassembly.sql"), |row| Ok((place(row)?, (text(row, 2)?, text(row, 3)?))))?,
        );
    }
    let description = Description { pid, loads: loads.into_iter().collect(), ..Description::default() };
    gatherer.finish(path, &description, |_, place| texts.get(&place).map(|(text, comment)| (&**text, &**comment)), run);
    Ok(())
}
