//! Reads a database's table of dispatches.

use rpc_model::{Dimensions, DispatchId, InputError, LaunchId, Shape, Timing};
use rusqlite::Row;
use rustc_hash::FxHashMap;

use super::database::Database;
use super::pages::NO_VALUE;
use super::schema::Schema;
use crate::passes::{NumberedDispatches, NumberedLaunch};

const TABLE: &str = "rocpd_kernel_dispatch";
const COLUMNS: [&str; 17] = [
    "dispatch_id",
    "start",
    "end",
    "event_id",
    "pid",
    "agent_id",
    "kernel_id",
    "queue_id",
    "stream_id",
    "group_segment_size",
    "private_segment_size",
    "grid_size_x",
    "grid_size_y",
    "grid_size_z",
    "workgroup_size_x",
    "workgroup_size_y",
    "workgroup_size_z",
];

#[derive(Default)]
pub struct Dispatches {
    pub numbered: NumberedDispatches,
    /// Filled only where there are counters, which refer to their dispatches by event.
    pub rows_of_events: FxHashMap<u64, u32>,
    /// Kernel replay may record a dispatch again for each group of counters.
    rows_of_counted: FxHashMap<(LaunchId, DispatchId), u32>,
}

#[derive(Default)]
struct ChunkDispatches {
    launches: Vec<NumberedLaunch>,
    /// By the columns that describe them.
    positions: FxHashMap<[u64; 13], usize>,
    rows: Vec<(DispatchId, usize, Timing, u64)>,
}

impl ChunkDispatches {
    #[inline]
    fn add(&mut self, &[id, start, end, event, launch @ ..]: &[u64; 17]) {
        let position = *self.positions.entry(launch).or_insert_with(|| {
            self.launches.push(launch_of(launch));
            self.launches.len() - 1
        });
        let timing = known(start).zip(known(end)).map(|(start, end)| Timing::between(start, end));
        self.rows.push((DispatchId(id), position, timing.unwrap_or_default(), event));
    }
}

impl Dispatches {
    fn take(&mut self, chunk: ChunkDispatches, counters: bool) -> Result<(), InputError> {
        let launches: Vec<_> = chunk.launches.into_iter().map(|launch| self.numbered.intern(launch)).collect();
        for (id, position, timing, event) in chunk.rows {
            let (dispatches, launch) = (&mut self.numbered.dispatches, launches[position]);
            let next = dispatches.len() as u32;
            let row = if counters { *self.rows_of_counted.entry((launch, id)).or_insert(next) } else { next };
            if row == next {
                dispatches.push_interned(id, launch, timing, false);
            }
            if counters {
                self.rows_of_events.insert(event, row);
            }
        }
        Ok(())
    }
}

pub fn read(database: &Database, schema: Schema, counters: bool) -> Result<Dispatches, InputError> {
    let mut all = Dispatches::default();
    if database.scan_pages(TABLE, COLUMNS, ChunkDispatches::add, |chunk| all.take(chunk, counters)).is_some() {
        return Ok(all);
    }
    all = Dispatches::default();
    let Some(rowids) = database.rowids(TABLE)? else { return Ok(all) };
    let query = match schema {
        Schema::V3 => include_str!("dispatches.sql"),
        Schema::V4 => include_str!("dispatches_4.sql"),
    };
    let query = query.replace("{columns}", &COLUMNS.map(|name| format!("\"{name}\"")).join(", "));
    // Not every writer has streams.
    let has_streams = database.has_column(if schema == Schema::V3 { TABLE } else { "rocpd_track" }, "stream_id");
    let query = match schema {
        _ if has_streams => query,
        Schema::V3 => query.replace("\"stream_id\"", "NULL"),
        Schema::V4 => query.replace("track.stream_id", "NULL AS stream_id"),
    };
    let visit = |(): &mut (), chunk: &mut ChunkDispatches, row: &Row| {
        let mut values = [NO_VALUE; COLUMNS.len()];
        for (column, value) in values.iter_mut().enumerate() {
            *value = row.get::<_, Option<i64>>(column)?.map_or(NO_VALUE, i64::cast_unsigned);
        }
        chunk.add(&values);
        Ok(())
    };
    database.scan(&query, rowids, visit, |chunk| all.take(chunk, counters))?;
    Ok(all)
}

/// A value that is missing or negative is unknown.
fn known(value: u64) -> Option<u64> {
    Some(value).filter(|value| value.cast_signed() >= 0)
}

fn launch_of([process, agent, kernel, queue, stream, lds, scratch, sizes @ ..]: [u64; 13]) -> NumberedLaunch {
    let product = |sizes: &[u64]| sizes.iter().try_fold(1u64, |total, &size| total.checked_mul(known(size)?));
    let [lds_bytes, scratch_bytes, workgroup_size] =
        [known(lds), known(scratch), product(&sizes[3..])].map(|value| value?.try_into().ok());
    let shape = Shape { grid_size: product(&sizes[..3]), workgroup_size, lds_bytes, scratch_bytes, ..Shape::default() };
    let extents = |first: usize| Some([known(sizes[first])?, known(sizes[first + 1])?, known(sizes[first + 2])?]);
    let dimensions = Dimensions::of(extents(0), extents(3));
    NumberedLaunch { process, agent, kernel, queue: known(queue), stream: known(stream), shape, dimensions }
}
