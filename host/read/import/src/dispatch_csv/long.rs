//! Reads a table with a row for each counter value, and tells apart the passes that were appended to it.

use std::path::Path;
use std::sync::Mutex;

use rpc_model::{CounterName, DispatchId, Dispatches, InputError, Launch, ProcessId, Timing};
use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{Columns, KernelColumn, LongColumns};
use super::stamps::{LaunchCache, Stamp, StampReader};
use crate::csv::{Fault, Record, Table};
use crate::limits;
use crate::parallel::locked;
use crate::passes::{Names, ProcessKey, Repeats, RowValues, Run, StoredValues, counter_name};

#[derive(Default)]
struct Reader {
    launches: LaunchCache,
    counter_keys: FxHashMap<Box<[u8]>, u32>,
    /// The text that describes the last record's dispatch, for each stretch of it.
    last_dispatch: Vec<Vec<u8>>,
}

#[derive(Default)]
struct ChunkValues {
    /// Each dispatch, and where its values start.
    dispatches: Vec<(Stamp, usize)>,
    keys: Vec<u32>,
    values: Vec<f64>,
}

pub fn read(
    table: &mut Table,
    columns: &Columns,
    counter: LongColumns,
    repeats: Repeats,
) -> Result<Vec<Run>, InputError> {
    let (numbers, stamps, spans) = (table.numbers, StampReader::new(columns, table.numbers), columns.dispatch_spans());
    let counters: Mutex<FxHashMap<CounterName, u32>> = Mutex::default();
    let visit = |reader: &mut Reader, chunk: &mut ChunkValues, record: &Record, _| {
        let value = numbers.real(record, counter.value)?;
        let key = match reader.counter_keys.get(record.raw(counter.name)) {
            Some(&key) => key,
            None => {
                let key = counter_key(&mut locked(&counters), record, counter.name)?;
                *reader.counter_keys.entry(record.raw(counter.name).into()).or_insert(key)
            }
        };
        if chunk.dispatches.is_empty()
            || !spans.iter().zip(&reader.last_dispatch).all(|(span, last)| record.span(span) == last)
        {
            chunk.dispatches.push((stamps.read(record, &mut reader.launches)?, chunk.keys.len()));
            reader.last_dispatch.resize(spans.len(), Vec::new());
            for (span, last) in spans.iter().zip(&mut reader.last_dispatch) {
                record.span(span).clone_into(last);
            }
        }
        chunk.keys.push(key);
        chunk.values.push(value);
        Ok(())
    };
    let mut passes = Passes::new(repeats);
    table.scan(visit, |chunk| passes.take(chunk)).map_err(|error| error.in_file(&table.text.path))?;
    if table.text.cut_off && repeats == Repeats::Add && passes.row.had_repeats {
        // The last dispatch may lack some instances, and their sum would look like a real, smaller count.
        passes.row.values.fill(f64::NAN);
    }
    passes.close_dispatch()?;
    passes.into_runs(&table.text.path, &locked(&counters), columns.kernel)
}

fn counter_key(counters: &mut FxHashMap<CounterName, u32>, record: &Record, field: usize) -> Result<u32, Fault> {
    let name = record.text(field);
    if name.is_empty() {
        return Err(Fault::in_field(field, "the counter's name is missing", "Remove the row, or put the name back."));
    }
    let next = counters.len() as u32;
    Ok(*counters.entry(counter_name(&name)).or_insert(next))
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Identity {
    id: DispatchId,
    launch: Launch,
    timing: Timing,
}

struct Pass {
    dispatches: Dispatches,
    rows: FxHashMap<(ProcessId, DispatchId), u32>,
    values: StoredValues,
}

impl Pass {
    /// The row that has the dispatch's id, and whether it is that very dispatch.
    fn find(&self, dispatch: &Identity) -> Option<(u32, bool)> {
        let row = *self.rows.get(&(dispatch.launch.process, dispatch.id))?;
        let (launch, timing) = (self.dispatches.launch(row as usize), self.dispatches.timing(row as usize));
        Some((row, *launch == dispatch.launch && timing == dispatch.timing))
    }
}

struct Passes {
    repeats: Repeats,
    names: Names,
    gpus_are_indexed: bool,
    passes: Vec<Pass>,
    current: usize,
    pass_of_counters: FxHashMap<Box<[u32]>, usize>,
    seen_processes: FxHashSet<ProcessId>,
    /// The dispatch whose rows are being read, with its values so far.
    open: Option<Identity>,
    row: RowValues,
}

impl Passes {
    fn new(repeats: Repeats) -> Self {
        let (names, passes, pass_of_counters, seen_processes, row) = Default::default();
        Self {
            repeats,
            names,
            gpus_are_indexed: false,
            passes,
            current: 0,
            pass_of_counters,
            seen_processes,
            open: None,
            row,
        }
    }

    fn take(&mut self, chunk: ChunkValues) -> Result<(), InputError> {
        for (index, (stamp, start)) in chunk.dispatches.iter().enumerate() {
            let launch = stamp.launch.launch(&mut self.names);
            let dispatch = Some(Identity { id: stamp.id.unwrap_or(DispatchId(0)), launch, timing: stamp.timing });
            self.gpus_are_indexed |= stamp.launch.gpu_is_indexed;
            if self.open != dispatch {
                self.close_dispatch()?;
                self.open = dispatch;
            }
            let end = chunk.dispatches.get(index + 1).map_or(chunk.keys.len(), |(_, next)| *next);
            for (&key, &value) in chunk.keys[*start..end].iter().zip(&chunk.values[*start..end]) {
                self.row.add(key, value, self.repeats);
            }
        }
        Ok(())
    }

    fn close_dispatch(&mut self) -> Result<(), InputError> {
        let Some(dispatch) = self.open.take() else { return Ok(()) };
        let found = self.choose_pass(&dispatch)?;
        let pass = &mut self.passes[self.current];

        let row = found.unwrap_or_else(|| {
            let (row, launch) = (pass.dispatches.len() as u32, pass.dispatches.intern(dispatch.launch));
            pass.dispatches.push_interned(dispatch.id, launch, dispatch.timing, false);
            pass.rows.insert((dispatch.launch.process, dispatch.id), row);
            row
        });
        if self.row.store(row, &mut pass.values)? {
            pass.dispatches.set_counted(row as usize, true);
        }
        Ok(())
    }

    /// Makes the dispatch's pass the current one, and gives the row that it already has there.
    ///
    /// A pass is known by its counters. Other counters mean another pass only if their dispatch's id is taken, or if
    /// they come with a new GUID: under multiplexing, one pass counts different things for different dispatches.
    fn choose_pass(&mut self, dispatch: &Identity) -> Result<Option<u32>, InputError> {
        let known = self.pass_of_counters.get(self.row.keys.as_slice()).copied();
        let process = dispatch.launch.process;
        let has_guid = |key: &ProcessKey| key.pid.is_none() && !key.tag.is_empty();
        let is_new_run = self.seen_processes.insert(process) && has_guid(&self.names.processes()[process.0 as usize]);
        let likely = known.unwrap_or(if is_new_run { self.passes.len() } else { self.current });
        let same =
            |(number, pass): (usize, &Pass)| Some((number, Some(pass.find(dispatch).filter(|found| found.1)?.0)));
        let chosen = match self.passes.get(likely).map(|pass| pass.find(dispatch)) {
            Some(None) => Some((likely, None)),
            Some(Some((row, true))) => Some((likely, Some(row))),
            _ => self.passes.iter().enumerate().find_map(same),
        };
        let (pass, row) = chosen.unwrap_or((self.passes.len(), None));
        if pass == limits::PASSES {
            let cause =
                format!("dispatch {} appears more than {pass} times, each with other timestamps", dispatch.id.0);
            return Err(InputError::new(cause, "Give each dispatch an id of its own."));
        } else if pass == self.passes.len() {
            let values = StoredValues::new(self.repeats);
            self.passes.push(Pass { dispatches: Dispatches::default(), rows: FxHashMap::default(), values });
        }
        if known != Some(pass) {
            self.pass_of_counters.insert(self.row.keys.as_slice().into(), pass);
        }
        self.current = pass;
        Ok(row)
    }

    fn into_runs(
        self,
        path: &Path,
        counters: &FxHashMap<CounterName, u32>,
        kernel: KernelColumn,
    ) -> Result<Vec<Run>, InputError> {
        let names: FxHashMap<u32, &CounterName> = counters.iter().map(|(name, key)| (*key, name)).collect();
        let (mut runs, several) = (Vec::new(), self.passes.len() > 1);
        for Pass { dispatches, mut values, .. } in self.passes {
            values.finish()?;
            let mut run = Run {
                names: self.names.clone(),
                dispatches,
                gpus_are_indexed: self.gpus_are_indexed,
                ..Run::new(path)
            };
            // A table without kernels may list all dispatches once for each instance, so its repeats are no copies.
            if !matches!(kernel, KernelColumn::Absent) && values.drop_copies() {
                run.notes.push(crate::notes::copied(path));
            }
            run.check_instances(&mut values, |key| names[&key].clone())?;
            run.set_counters(values, |key| names[&key].clone());
            if several {
                run.name = format!("pass {} of {}", runs.len() + 1, run.name);
            }
            runs.push(run);
        }
        if runs.is_empty() {
            runs.push(Run::new(path));
        }
        Ok(runs)
    }
}
