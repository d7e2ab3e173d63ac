//! Reads one process's marker ranges into its run.

use rpc_model::{Lane, MarkerRange, PassId, ProcessId, RangeId, RangeKind, Ranges};
use rpc_tool_protocol::markers::{self, Range, RangeEnd};
use rpc_tool_protocol::{Process, ReadError, Row};

use super::damage::Damage;

/// Where a process's ranges went.
pub struct RangeIds {
    first: usize,
    /// The tool's ids, which grow.
    recorded: Vec<u64>,
}

impl RangeIds {
    /// A killed process may have written the id of a range, and never the range.
    pub fn find(&self, recorded: u64) -> Option<RangeId> {
        let guess = recorded.wrapping_sub(*self.recorded.first()?) as usize;
        let is_right = self.recorded.get(guess) == Some(&recorded);
        let position = if is_right { guess } else { self.recorded.binary_search(&recorded).ok()? };
        Some(RangeId((self.first + position) as u32))
    }
}

pub fn read(process: &Process, id: ProcessId, ranges: &mut Ranges, damage: &mut Damage) -> Result<RangeIds, ReadError> {
    let (mut ids, mut has_repeats) = (RangeIds { first: ranges.len(), recorded: Vec::new() }, false);
    damage.each(process, |row: Range| {
        if ids.recorded.last() >= Some(&row.id) && ids.find(row.id).is_some() {
            has_repeats = true;
            return Ok(());
        }
        let kind = match row.kind {
            markers::RangeKind::Pushed => RangeKind::Stacked,
            markers::RangeKind::Started => RangeKind::Free,
        };
        let lane = Lane { pass: PassId(0), process: id, thread: row.thread_id, kind };
        let message = ranges.messages.intern(&row.message);
        ranges.push(MarkerRange { message, lane, start_ns: row.start_ns, end_ns: None });
        ids.recorded.push(row.id);
        Ok(())
    })?;
    if has_repeats {
        damage.note(process, Range::TABLE, "repeats some rows");
    }
    damage.each(process, |end: RangeEnd| {
        ids.find(end.id).into_iter().for_each(|range| ranges.set_end(range, end.end_ns));
        Ok(())
    })?;
    Ok(ids)
}
