//! Reads a database's marker ranges.

use rpc_model::InputError;
use rpc_model::timeline::Category;
use rusqlite::Row;

use super::database::Database;
use super::schema::Schema;
use super::{text, whole};
use crate::markers::{Call, Markers, UNCORRELATED, launched_by_id};
use crate::passes::Run;

const STARTED_BY_ID: [&str; 2] = ["roctxProcessRangeA", "roctxRangeStartA"];

struct Region {
    call: Call,
    end_ns: u64,
    /// None for a call of the runtime.
    range: Option<(String, Category)>,
}

fn region(row: &Row) -> rusqlite::Result<Option<Region>> {
    let Some((start_ns, end_ns)) = whole(row, 2)?.zip(whole(row, 3)?) else { return Ok(None) };
    let (correlation, thread) = (whole(row, 0)?.unwrap_or(UNCORRELATED), whole(row, 1)?.unwrap_or(0));
    let kind = if STARTED_BY_ID.contains(&text(row, 4)?.as_str()) { Category::FreeRange } else { Category::Range };
    let range = if row.get(5)? { Some((text(row, 6)?, kind)) } else { None };
    Ok(Some(Region { call: Call { correlation, thread, start_ns }, end_ns, range }))
}

pub fn attach(database: &Database, schema: Schema, run: &mut Run) -> Result<(), InputError> {
    let (has_markers, regions) = match schema {
        Schema::V3 => (include_str!("has_markers.sql"), include_str!("regions.sql")),
        Schema::V4 => (include_str!("has_markers_4.sql"), include_str!("regions_4.sql")),
    };
    let holds = |query| database.rows(query, |_| Ok(())).map(|found| !found.is_empty());
    if !holds(include_str!("has_regions.sql"))? {
        return Ok(());
    }
    let Some(rowids) = database.rowids("rocpd_region")? else { return Ok(()) };
    if !holds(has_markers)? {
        return Ok(());
    }
    let mut markers = Markers::default();
    let visit = |(): &mut (), part: &mut Vec<Region>, row: &Row| region(row).map(|region| part.extend(region));
    database.scan(regions, rowids, visit, |part| {
        for Region { call, end_ns, range } in part {
            match range {
                Some((message, kind)) => markers.add_range(&message, call, end_ns, kind),
                None => markers.calls.push(call),
            }
        }
        Ok(())
    })?;
    let correlations = database.rows(include_str!("correlations.sql"), |row| Ok(whole(row, 0)?.zip(whole(row, 1)?)))?;
    let launched = launched_by_id(run, correlations.into_iter().flatten());
    markers.attach(run, launched);
    Ok(())
}
