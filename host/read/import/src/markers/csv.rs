//! `*_marker_api_trace.csv`, of rocprofv3 and of ROCm Compute Profiler's operator tracing, and the
//! `*_regions_trace.csv` of `rocpd convert`.
//!
//! The tables of dispatches are read a second time for their correlation ids, so that they cost nothing elsewhere.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::path::Path;

use rpc_model::timeline::Category;
use rpc_model::{InputError, Note, Timing};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Call, Launched, Markers, UNCORRELATED, left_out};
use crate::Source;
use crate::csv::{Fault, Header, Numbers, Record, Table};
use crate::files::names::{file_name, plain_name};
use crate::passes::Run;

const ENDING: &str = "marker_api_trace.csv";
const CORRELATION: &[&str] = &["correlationid"];
const PROCESS_COLUMNS: [&[&str]; 2] = [&["guid"], &["processid", "pid"]];

/// Stands for a process's GUID or pid.
type ProcessHash = u64;

/// The files that one run of the profiler wrote.
struct Files<'a> {
    markers: &'a Path,
    dispatches: Vec<&'a Path>,
    runtime_calls: Vec<&'a Path>,
    /// The runs have the ids that these files give their dispatches.
    same_ids: bool,
}

/// Adds the ranges beside rocprofv3's tables of dispatches, whose names start with `prefix`.
pub fn attach_beside(runs: &mut [&mut Run], folder: &Source, prefix: &str, dispatches: Vec<&Path>) {
    let file = |ending: &str| folder.file(format!("{prefix}_{ending}").trim_start_matches('_'));
    if let Some(markers) = file(ENDING).or_else(|| file("regions_trace.csv")) {
        let runtime_calls = ["hip_api_trace.csv", "hsa_api_trace.csv"].into_iter().filter_map(file).collect();
        Files { markers, dispatches, runtime_calls, same_ids: true }.attach(runs);
    }
}

/// Adds each pass's ranges in a workload of ROCm Compute Profiler, which numbers its dispatches anew.
pub fn attach_in_workload(runs: &mut [Run], folder: &Source) {
    let mut runs: Vec<_> = runs.iter_mut().filter(|run| run.timeline.is_empty()).collect();
    for markers in folder.files_named(|name| name.ends_with(ENDING)) {
        let name = plain_name(markers);
        let stem = name.trim_end_matches(ENDING);
        let pass = stem.trim_start_matches("ml_api_trace_").trim_start_matches("torch_trace_").trim_end_matches('_');
        let own = folder.file(&format!("{stem}counter_collection.csv"));
        let dispatches = own.or(folder.file(&format!("results_{pass}.csv"))).into_iter().collect();
        Files { markers, dispatches, runtime_calls: Vec::new(), same_ids: false }.attach(&mut runs);
    }
}

impl Files<'_> {
    fn attach(&self, runs: &mut [&mut Run]) {
        if runs.iter().any(|run| !run.dispatches.is_empty())
            && let Err(error) = self.try_to_attach(runs)
        {
            runs[0].notes.push(left_out(&error));
        }
    }

    fn try_to_attach(&self, runs: &mut [&mut Run]) -> Result<(), InputError> {
        let mut table = Table::with_column(self.markers, "Function", &["function"])?;
        let open = |file: &&Path| Table::with_column(file, "Correlation_Id", CORRELATION);
        let mut of_dispatches = self.dispatches.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let is_shared =
            |keys: &&[&str]| of_dispatches.iter().chain([&table]).all(|it| it.header.position(keys).is_some());
        let process_keys = PROCESS_COLUMNS.into_iter().find(is_shared).unwrap_or_default();

        let mut processes = BTreeMap::new();
        read_calls(&mut table, process_keys, &mut processes)?;
        runs[0].notes.extend(table.warnings());
        if processes.values().all(Markers::is_empty) {
            return Ok(());
        }
        for file in &self.runtime_calls {
            let mut table = open(file)?;
            read_calls(&mut table, process_keys, &mut processes)?;
            runs[0].notes.extend(table.warnings());
        }
        let mut links = Vec::new();
        for table in &mut of_dispatches {
            read_links(table, process_keys, &mut links)?;
        }
        let rows = Rows::of(runs, self.same_ids && links.iter().all(|link| link.id.is_some()));
        let mut launched = BTreeMap::<_, Vec<Launched>>::new();
        for link in links {
            if let Some(&(run, row)) = rows.find(&link) {
                launched.entry((link.process, run)).or_default().push(Launched { row, correlation: link.correlation });
            }
        }
        if launched.is_empty() {
            runs[0].notes.push(Note::warning(format!(
                "The ranges in {} are left out: no table beside it gives the correlation ids of this recording's \
                 dispatches. Copy the *_counter_collection.csv of the same run here.",
                file_name(self.markers)
            )));
        }
        for ((process, run), launched) in launched {
            if let Some(markers) = processes.remove(&process) {
                markers.attach(runs[run], launched);
            }
        }
        Ok(())
    }
}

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
        Ok(self.numbers.whole(record, self.correlation)?.unwrap_or(UNCORRELATED))
    }

    /// The start and the end, if it has a length.
    fn times(&self, record: &Record) -> Result<Option<(u64, u64)>, Fault> {
        let Some((start, end)) = self.times else { return Ok(None) };
        let both = self.numbers.timestamp(record, start)?.zip(self.numbers.timestamp(record, end)?);
        Ok(both.and_then(|(start, end)| times_of(start.until(end))))
    }
}

fn times_of(timing: Timing) -> Option<(u64, u64)> {
    Some((timing.start_ns?, timing.start_ns?.saturating_add(timing.duration?.0 as u64)))
}

struct CallRow {
    process: ProcessHash,
    call: Call,
    end_ns: u64,
    /// Where a range's message lies in its chunk's text.
    message: Option<std::ops::Range<usize>>,
}

#[derive(Default)]
struct ChunkCalls {
    text: String,
    rows: Vec<CallRow>,
    untimed: Vec<ProcessHash>,
}

/// A file that was made from a database has the runtime's calls among its ranges.
fn read_calls(
    table: &mut Table,
    process_keys: &[&str],
    processes: &mut BTreeMap<ProcessHash, Markers>,
) -> Result<(), InputError> {
    let (columns, header, path) = (Columns::of(table, process_keys)?, &table.header, table.text.path.clone());
    let (function, thread) = (required(header, "Function", &path)?, required(header, "Thread_Id", &path)?);
    let (start, end) = (required(header, "Start_Timestamp", &path)?, required(header, "End_Timestamp", &path)?);
    let (domain, backend) = (header.position(&["domain"]), header.position(&["backend"]));
    let is_range = |record: &Record| {
        let named = |domain: &str| domain.get(..11).is_some_and(|start| start.eq_ignore_ascii_case("MARKER_CORE"));
        domain.is_none_or(|field| named(&record.text(field)))
    };
    let visit = |(): &mut (), ChunkCalls { text, rows, untimed }: &mut ChunkCalls, record: &Record, _| {
        let Some((start_ns, end_ns)) = columns.times(record)? else {
            let is_mark = record.text(start) == record.text(end) && !record.text(start).is_empty();
            untimed.extend((is_range(record) && !is_mark).then(|| columns.process(record)));
            return Ok(());
        };
        let thread = columns.numbers.whole(record, thread)?.unwrap_or(0);
        let call = Call { correlation: columns.correlation(record)?, thread, start_ns };
        let message = is_range(record).then(|| {
            let start = text.len();
            text.push_str(&record.text(function));
            // Some releases move the end of the message to a column of its own.
            let moved = backend.map(|field| record.text(field)).filter(|it| !["", "unknown", "user"].contains(&&**it));
            text.extend(moved.iter().flat_map(|backend| ["|", &**backend]));
            start..text.len()
        });
        rows.push(CallRow { process: columns.process(record), call, end_ns, message });
        Ok(())
    };
    let take = |ChunkCalls { text, rows, untimed }: ChunkCalls| {
        untimed.into_iter().for_each(|process| processes.entry(process).or_default().untimed += 1);
        for CallRow { process, call, end_ns, message } in rows {
            let markers = processes.entry(process).or_default();
            match message {
                Some(message) => markers.add_range(&text[message], call, end_ns, Category::Range),
                None => markers.calls.push(call),
            }
        }
        Ok(())
    };
    table.scan(visit, take).map_err(|error| error.in_file(&path))
}

/// A dispatch, as far as it is needed to find it again.
#[derive(PartialEq)]
struct Link {
    process: ProcessHash,
    correlation: u64,
    id: Option<u64>,
    times: Option<(u64, u64)>,
}

fn read_links(table: &mut Table, process_keys: &[&str], links: &mut Vec<Link>) -> Result<(), InputError> {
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

/// Each dispatch's run and row.
enum Rows {
    ById(FxHashMap<u64, (usize, u32)>),
    ByTimes(FxHashMap<(u64, u64), (usize, u32)>),
}

impl Rows {
    fn of(runs: &[&mut Run], same_ids: bool) -> Self {
        let all = || (0..runs.len()).flat_map(|run| (0..runs[run].dispatches.len()).map(move |row| (run, row)));
        if same_ids {
            let by_id: FxHashMap<_, _> =
                all().map(|(run, row)| (runs[run].dispatches.id(row).0, (run, row as u32))).collect();
            if by_id.len() == all().count() {
                return Self::ById(by_id);
            }
        }
        let timed = |(run, row): (usize, usize)| Some((times_of(runs[run].dispatches.timing(row))?, (run, row as u32)));
        Self::ByTimes(all().filter_map(timed).collect())
    }

    fn find(&self, link: &Link) -> Option<&(usize, u32)> {
        match self {
            Self::ById(rows) => rows.get(&link.id?),
            Self::ByTimes(rows) => rows.get(&link.times?),
        }
    }
}
