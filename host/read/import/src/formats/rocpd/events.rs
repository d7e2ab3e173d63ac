//! Reads a database's calls, marker ranges and copies.

use rpc_model::InputError;
use rpc_model::timeline::Category;
use rusqlite::Row;

use super::database::Database;
use super::schema::Schema;
use super::{text, whole};
use crate::events::{Call, Events, MemoryCopy, UNCORRELATED, category_of_domain, launched_by_id};
use crate::passes::Run;

const STARTED_BY_ID: [&str; 2] = ["roctxProcessRangeA", "roctxRangeStartA"];

struct Region {
    category: Category,
    name: String,
    /// None if it lacks a time.
    call: Option<Call>,
}

fn region(row: &Row) -> rusqlite::Result<Option<Region>> {
    let (correlation, thread) = (whole(row, 0)?.unwrap_or(UNCORRELATED), whole(row, 1)?.unwrap_or(0));
    let call =
        whole(row, 2)?.zip(whole(row, 3)?).map(|(start_ns, end_ns)| Call { correlation, thread, start_ns, end_ns });
    let operation = text(row, 4)?;
    Ok(match category_of_domain(&text(row, 5)?) {
        Some(Category::Range) => {
            let category =
                if STARTED_BY_ID.contains(&operation.as_str()) { Category::FreeRange } else { Category::Range };
            Some(Region { category, name: text(row, 6)?, call })
        }
        other => other.map(|category| Region { category, name: operation, call }),
    })
}

/// `gpu_of` gives the GPU behind the id of an agent's row.
pub fn attach(
    database: &Database,
    schema: Schema,
    gpu_of: impl Fn(u64) -> Option<u32>,
    run: &mut Run,
) -> Result<(), InputError> {
    let (regions, copies) = match schema {
        Schema::V3 => (include_str!("regions.sql"), include_str!("copies.sql")),
        Schema::V4 => (include_str!("regions_4.sql"), include_str!("copies_4.sql")),
    };
    let rowids = |table| if database.has_table(table)? { database.rowids(table) } else { Ok(None) };
    let mut events = Events::default();
    if let Some(rowids) = rowids("rocpd_region")? {
        let visit = |(): &mut (), chunk: &mut Vec<Region>, row: &Row| region(row).map(|region| chunk.extend(region));
        database.scan(regions, rowids, visit, |chunk| {
            for Region { category, name, call } in chunk {
                match call {
                    Some(call) => events.add_call(category, &name, call),
                    None => events.add_untimed(category),
                }
            }
            Ok(())
        })?;
    }
    if rowids("rocpd_memory_copy")?.is_some() {
        let numbers = |row: &Row| (1..8).map(|column| whole(row, column)).collect::<rusqlite::Result<Vec<_>>>();
        for (direction, numbers) in database.rows(copies, |row| Ok((text(row, 0)?, numbers(row)?)))? {
            let [correlation, start, end, source, destination, stream, bytes] = numbers[..] else { continue };
            let (source, destination) = (source.and_then(&gpu_of), destination.and_then(&gpu_of));
            let (correlation, times) = (correlation.unwrap_or(UNCORRELATED), start.zip(end));
            events.add_copy(&MemoryCopy {
                direction: &direction,
                source,
                destination,
                stream,
                bytes,
                correlation,
                times,
            });
        }
    }
    if !events.is_empty() {
        let correlations =
            database.rows(include_str!("correlations.sql"), |row| Ok(whole(row, 0)?.zip(whole(row, 1)?)))?;
        let launched = launched_by_id(run, correlations.into_iter().flatten());
        events.attach(run, &launched);
    }
    Ok(())
}
