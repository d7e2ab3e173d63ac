//! Reads one process's marker ranges into its run.

use rpc_model::timeline::{Category, Place, Slice, SliceId, Track};
use rpc_model::{ProcessId, Timeline};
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
    pub fn find(&self, recorded: u64) -> Option<SliceId> {
        let guess = recorded.wrapping_sub(*self.recorded.first()?) as usize;
        let is_right = self.recorded.get(guess) == Some(&recorded);
        let position = if is_right { guess } else { self.recorded.binary_search(&recorded).ok()? };
        Some(SliceId((self.first + position) as u32))
    }
}

pub fn read(
    process: &Process,
    id: ProcessId,
    timeline: &mut Timeline,
    damage: &mut Damage,
) -> Result<RangeIds, ReadError> {
    let (mut ids, mut has_repeats) = (RangeIds { first: timeline.len(), recorded: Vec::new() }, false);
    damage.each(process, |row: Range| {
        if ids.recorded.last() >= Some(&row.id) && ids.find(row.id).is_some() {
            has_repeats = true;
            return Ok(());
        }
        let category = match row.kind {
            markers::RangeKind::Pushed => Category::Range,
            markers::RangeKind::Started => Category::FreeRange,
        };
        let track = timeline.add_track(Track { process: id, place: Place::Thread(row.thread_id) });
        let name = timeline.dictionary.intern(&row.message);
        // An open slice takes more memory, so only those that turn out to have no end become open.
        timeline.push(Slice::new(track, category, name, row.start_ns, Some(row.start_ns)));
        ids.recorded.push(row.id);
        Ok(())
    })?;
    if has_repeats {
        damage.note(process, Range::TABLE, "repeats some rows");
    }
    let mut is_open = vec![true; ids.recorded.len()];
    damage.each(process, |end: RangeEnd| {
        if let Some(range) = ids.find(end.id) {
            timeline.set_end(range, Some(end.end_ns));
            is_open[range.0 as usize - ids.first] = false;
        }
        Ok(())
    })?;
    for (range, _) in (ids.first as u32..).zip(is_open).filter(|(_, is_open)| *is_open) {
        timeline.set_end(SliceId(range), None);
    }
    Ok(ids)
}
