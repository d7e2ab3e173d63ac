//! A long table or a trace row by row, for `rpc profile`, which rewrites the files of the `rocprofv3` that it drives.

use std::path::Path;

use rpc_model::{CounterName, InputError, Launch, Timing};

use super::columns::Columns;
use super::stamps::{LaunchCache, StampReader};
use crate::csv::{Fault, Record};

/// A column that the file lacks is None, or 0.
pub struct DispatchRow {
    pub dispatch_id: Option<u64>,
    pub kernel_name: String,
    pub kernel_id: u64,
    pub thread_id: u64,
    pub correlation_id: u64,
    /// Its GPU is the file's own agent id. Its kernel and process are not set.
    pub launch: Launch,
    /// A long table has only their products.
    pub grid: [u32; 3],
    pub workgroup: [u32; 3],
    pub timing: Timing,
    pub counter: Option<(CounterName, f64)>,
}

/// Visits each row in the file's order. A file that is cut off is an error.
pub fn each_dispatch_row(
    path: &Path,
    mut visit: impl FnMut(DispatchRow) -> Result<(), InputError> + Send,
) -> Result<(), InputError> {
    if path.metadata().is_ok_and(|file| file.len() == 0) {
        return Ok(());
    }
    let mut table = super::open(path)?;
    let columns = Columns::of(&table.header).map_err(|error| error.in_file(path).at("header"))?;
    let (numbers, stamps) = (table.numbers, StampReader::new(&columns, table.numbers));
    let [kernel_id, thread_id, correlation_id] =
        ["kernelid", "threadid", "correlationid"].map(|key| table.header.position(&[key]));
    let parse = |cache: &mut LaunchCache, rows: &mut Vec<DispatchRow>, record: &Record, _| {
        let whole = |field: Option<usize>| -> Result<u64, Fault> {
            Ok(field.map_or(Ok(None), |field| numbers.whole(record, field))?.unwrap_or(0))
        };
        let size = |fields: &[usize]| -> Result<[u32; 3], Fault> {
            let along = |axis: usize| whole(fields.get(axis).copied()).map(|size| size as u32);
            Ok(if fields.len() == 3 { [along(0)?, along(1)?, along(2)?] } else { [0; 3] })
        };
        let counter = match columns.counter {
            Some(it) => Some((CounterName::parse(&record.text(it.name)), numbers.real(record, it.value)?)),
            None => None,
        };
        let stamp = stamps.read(record, cache)?;
        rows.push(DispatchRow {
            dispatch_id: stamp.id.map(|id| id.0),
            kernel_name: stamp.launch.kernel.clone(),
            kernel_id: whole(kernel_id)?,
            thread_id: whole(thread_id)?,
            correlation_id: whole(correlation_id)?,
            launch: stamp.launch.unnamed,
            grid: size(&columns.grid)?,
            workgroup: size(&columns.workgroup)?,
            timing: stamp.timing,
            counter,
        });
        Ok(())
    };
    table.scan(parse, |rows| rows.into_iter().try_for_each(&mut visit))?;
    match table.text.cut_off {
        true => Err(InputError::new("it is cut off", "Check the free space.").in_file(path)),
        false => Ok(()),
    }
}
