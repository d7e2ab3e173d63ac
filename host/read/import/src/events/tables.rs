//! The rows of rocprofv3's tables of calls, ranges and copies, and the correlation ids in its tables of dispatches.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::Path;

use rpc_model::timeline::Category;
use rpc_model::{InputError, Timing};
use rustc_hash::FxBuildHasher;

use super::{Call, Events, MemoryCopy, UNCORRELATED, category_of_domain};
use crate::csv::{Fault, Header, Numbers, Record, Table, is_label_of_totals};

/// Stands for a process's GUID or pid.
pub type ProcessHash = u64;

pub type Processes = BTreeMap<ProcessHash, Events>;

/// The columns that tables of calls and of dispatches share.
struct Columns {
    numbers: Numbers,
    process: Option<usize>,
    correlation: usize,
    times: Option<(usize, usize)>,
}

fn required(header: &Header, name: &str, path: &Path) -> Result<usize, InputError> {
    header.position(&[&crate::csv::key(name)]).ok_or_else(|| {
        let remedy = "Put it back, or copy the file again from its source.";
        InputError::new(format!("the column {name} is missing"), remedy).in_file(path).at("header")
    })
}

impl Columns {
    fn of(table: &Table, process_keys: &[&str]) -> Result<Self, InputError> {
        let header = &table.header;
        Ok(Self {
            numbers: table.numbers,
            process: header.position(process_keys),
            correlation: required(header, "Correlation_Id", &table.text.path)?,
            times: header.position(&["starttimestamp"]).zip(header.position(&["endtimestamp"])),
        })
    }

    /// A pid counts as a number, however it was saved.
    fn process(&self, record: &Record) -> ProcessHash {
        let Some(field) = self.process else { return 0 };
        let text = record.text(field);
        let number = || self.numbers.whole(record, field).ok().flatten();
        (text.len() < 20).then(number).flatten().unwrap_or_else(|| FxBuildHasher.hash_one(&*text))
    }

    fn correlation(&self, record: &Record) -> Result<u64, Fault> {
        match self.numbers.whole(record, self.correlation)? {
            // Sums of timestamps would pass for times. The table's reader leaves such a row out, with a note.
            None if is_label_of_totals(&record.text(0)) => Err(Fault::in_record("it holds totals", "Delete the row.")),
            id => Ok(id.unwrap_or(UNCORRELATED)),
        }
    }

    /// The start and the end, if it has a length.
    fn times(&self, record: &Record) -> Result<Option<(u64, u64)>, Fault> {
        let Some((start, end)) = self.times else { return Ok(None) };
        let both = self.numbers.timestamp(record, start)?.zip(self.numbers.timestamp(record, end)?);
        Ok(both.and_then(|(start, end)| times_of(start.until(end))))
    }
}

pub fn times_of(timing: Timing) -> Option<(u64, u64)> {
    Some((timing.start_ns?, timing.start_ns?.saturating_add(timing.duration?.0 as u64)))
}

struct CallRow {
    process: ProcessHash,
    category: Category,
    /// None if its times cannot be used.
    call: Option<Call>,
    /// Where its name lies in the text of its chunk.
    name: std::ops::Range<usize>,
}

#[derive(Default)]
struct ChunkCalls {
    text: String,
    rows: Vec<CallRow>,
}

/// `usual` is what a row is if the table has no domains. One that was made from a database holds calls and ranges.
pub fn read_calls(
    table: &mut Table,
    usual: Category,
    process_keys: &[&str],
    processes: &mut Processes,
) -> Result<(), InputError> {
    let (columns, header, path) = (Columns::of(table, process_keys)?, &table.header, table.text.path.clone());
    let (function, thread) = (required(header, "Function", &path)?, required(header, "Thread_Id", &path)?);
    let (start, end) = (required(header, "Start_Timestamp", &path)?, required(header, "End_Timestamp", &path)?);
    let (domain, backend) = (header.position(&["domain"]), header.position(&["backend"]));
    let visit = |(): &mut (), ChunkCalls { text, rows }: &mut ChunkCalls, record: &Record, _| {
        let Some(category) = domain.map_or(Some(usual), |field| category_of_domain(&record.text(field))) else {
            return Ok(());
        };
        let times = columns.times(record)?;
        let has_no_length = times.is_none() && record.text(start) == record.text(end) && !record.text(start).is_empty();
        if has_no_length {
            return Ok(());
        }
        let (correlation, thread) = (columns.correlation(record)?, columns.numbers.whole(record, thread)?.unwrap_or(0));
        let name_start = text.len();
        text.push_str(&record.text(function));
        // Some releases move the end of a range's message to a column of its own.
        let moved = backend.map(|field| record.text(field)).filter(|it| !["", "unknown", "user"].contains(&&**it));
        text.extend(moved.iter().flat_map(|backend| ["|", &**backend]));
        let call = times.map(|(start_ns, end_ns)| Call { correlation, thread, start_ns, end_ns });
        rows.push(CallRow { process: columns.process(record), category, call, name: name_start..text.len() });
        Ok(())
    };
    let take = |ChunkCalls { text, rows }: ChunkCalls| {
        for CallRow { process, category, call, name } in rows {
            let events = processes.entry(process).or_default();
            match call {
                Some(call) => events.add_call(category, &text[name], call),
                None => events.add_untimed(category),
            }
        }
        Ok(())
    };
    table.scan(visit, take).map_err(|error| error.in_file(&path))
}

struct CopyRow {
    process: ProcessHash,
    direction: String,
    gpus: [Option<u32>; 2],
    stream: Option<u64>,
    correlation: u64,
    times: Option<(u64, u64)>,
}

/// `gpu_of` gives the GPU behind an agent's id.
pub fn read_copies(
    table: &mut Table,
    gpu_of: impl Fn(u32) -> Option<u32> + Sync,
    process_keys: &[&str],
    processes: &mut Processes,
) -> Result<(), InputError> {
    let (columns, header, path) = (Columns::of(table, process_keys)?, &table.header, table.text.path.clone());
    let direction = required(header, "Direction", &path)?;
    let (agents, stream) =
        (["sourceagentid", "destinationagentid"].map(|key| header.position(&[key])), header.position(&["streamid"]));
    let visit = |(): &mut (), rows: &mut Vec<CopyRow>, record: &Record, _| {
        let number = |field: usize| {
            let worded = || record.text(field).rsplit(' ').next()?.parse().ok();
            columns.numbers.whole(record, field).unwrap_or_else(|_| worded())
        };
        // rocprofv3 writes `Agent 4`, or `GPU 0` and `CPU 0` when it counts each kind alone.
        let gpu = |field: Option<usize>| {
            let (id, word) = (number(field?)?.try_into().ok()?, record.text(field?).to_ascii_lowercase());
            if word.starts_with("gpu") { Some(id) } else { gpu_of(id).filter(|_| !word.starts_with("cpu")) }
        };
        rows.push(CopyRow {
            process: columns.process(record),
            direction: record.text(direction).into_owned(),
            gpus: agents.map(gpu),
            stream: stream.and_then(number),
            correlation: columns.correlation(record)?,
            times: columns.times(record)?,
        });
        Ok(())
    };
    let take = |rows: Vec<CopyRow>| {
        for CopyRow { process, direction, gpus: [source, destination], stream, correlation, times } in rows {
            let copy =
                MemoryCopy { direction: &direction, source, destination, stream, bytes: None, correlation, times };
            processes.entry(process).or_default().add_copy(&copy);
        }
        Ok(())
    };
    table.scan(visit, take).map_err(|error| error.in_file(&path))
}

/// A dispatch, as far as it is needed to find it again.
#[derive(PartialEq)]
pub struct Link {
    pub process: ProcessHash,
    pub correlation: u64,
    pub id: Option<u64>,
    pub times: Option<(u64, u64)>,
}

pub fn read_links(table: &mut Table, process_keys: &[&str], links: &mut Vec<Link>) -> Result<(), InputError> {
    let (columns, id) = (Columns::of(table, process_keys)?, table.header.position(&["dispatchid"]));
    let visit = |(): &mut (), chunk: &mut Vec<Link>, record: &Record, _| {
        let id = id.map_or(Ok(None), |field| columns.numbers.whole(record, field))?;
        let (correlation, times) = (columns.correlation(record)?, columns.times(record)?);
        let link = Link { process: columns.process(record), correlation, id, times };
        if chunk.last() != Some(&link) {
            chunk.push(link);
        }
        Ok(())
    };
    let take = |chunk| {
        links.extend(chunk);
        Ok(())
    };
    table.scan(visit, take).map_err(|error| error.in_file(&table.text.path))
}
