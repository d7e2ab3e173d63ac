//! Reads one process's calls and copies.

use rpc_model::timeline::Category;
use rpc_tool_protocol::calls::{self as rows, Function, Library};
use rpc_tool_protocol::{Process, ReadError, Row};
use rustc_hash::FxHashMap;

use super::damage::Damage;
use crate::events::{Call, Events, MemoryCopy};

/// `gpus` gives the index of each node id.
pub fn read(process: &Process, gpus: &FxHashMap<u32, u32>, damage: &mut Damage) -> Result<Events, ReadError> {
    let functions: FxHashMap<u32, Function> =
        damage.all::<Function>(process)?.into_iter().map(|it| (it.id, it)).collect();
    let (mut events, mut lacks_names) = (Events::default(), false);
    damage.each(process, |row: rows::Call| {
        let Some(function) = functions.get(&row.function_id) else {
            lacks_names = true;
            return Ok(());
        };
        let category = match function.library {
            Library::Hip => Category::RuntimeCall,
            Library::Rccl => Category::CollectiveCall,
        };
        let (start_ns, end_ns) = (row.start_ns, row.start_ns.saturating_add(row.duration_ns));
        let call = Call { correlation: row.correlation_id, thread: row.thread_id, start_ns, end_ns };
        events.add_call(category, &function.name, call);
        Ok(())
    })?;
    if lacks_names {
        damage.note(process, Function::TABLE, "lacks functions that were called");
    }
    let gpu = |node: Option<u32>| gpus.get(&node?).copied();
    damage.each(process, |row: rows::MemoryCopy| {
        events.add_copy(&MemoryCopy {
            direction: row.direction.name(),
            source: gpu(row.source),
            destination: gpu(row.destination),
            stream: row.stream_id,
            bytes: row.bytes,
            correlation: row.correlation_id,
            times: row.start_ns.checked_add(row.duration_ns).map(|end_ns| (row.start_ns, end_ns)),
        });
        Ok(())
    })?;
    Ok(events)
}
