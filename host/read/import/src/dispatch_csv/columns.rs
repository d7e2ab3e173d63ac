//! What each column of a dispatch table means, under all the names that it has had.

use std::ops::Range;

use rpc_model::{InputError, printable};
use rustc_hash::FxHashSet;

use crate::csv::{Header, Table, key};
use crate::passes::{RunColumn, counter_name};

pub const KERNEL_NAME: &[&str] = &["kernelname"];
const DISPATCH_ID: &[&str] = &["dispatchid", "index"];
const PID: &[&str] = &["pid", "processid"];
const GUID: &[&str] = &["guid"];
const GPU: &[&str] = &["gpuid", "agentid"];
const QUEUE: &[&str] = &["queueid", "queue"];
const STREAM: &[&str] = &["streamid"];
const GRID: &[&str] = &["gridsize", "grd"];
const WORKGROUP: &[&str] = &["workgroupsize", "wgr"];
const LDS: &[&str] = &["ldsperworkgroup", "ldsblocksize", "groupsegmentsize", "lds"];
const SCRATCH: &[&str] = &["scratchperworkitem", "scratchsize", "privatesegmentsize", "scr"];
const ARCH_VGPRS: &[&str] = &["archvgpr", "vgprcount", "vgpr"];
const ACCUM_VGPRS: &[&str] = &["accumvgpr", "accumvgprcount"];
const SGPRS: &[&str] = &["sgpr", "sgprcount"];
const START: &[&str] = &["starttimestamp", "beginns"];
const END: &[&str] = &["endtimestamp", "endns"];
const KERNEL_ID: &[&str] = &["kernelid"];
const UNUSED: &[&str] = &[
    "",
    "kind",
    "queueindex",
    "tid",
    "threadid",
    "correlationid",
    "wavesize",
    "fbar",
    "sig",
    "obj",
    "dispatchns",
    "completens",
    "durationns",
    "xccindex",
    "unnamed",
    "key",
    "node",
];
const NOT_COUNTERS: &[&[&str]] = &[
    KERNEL_NAME,
    DISPATCH_ID,
    PID,
    GUID,
    GPU,
    QUEUE,
    STREAM,
    GRID,
    WORKGROUP,
    LDS,
    SCRATCH,
    ARCH_VGPRS,
    ACCUM_VGPRS,
    SGPRS,
    START,
    END,
    KERNEL_ID,
    UNUSED,
];

#[derive(Debug, Clone, Copy)]
pub enum KernelColumn {
    Name(usize),
    /// The names are in another table. Until they are looked up, the id stands in as the name.
    Id(usize),
    /// The table says nothing of launches.
    Absent,
}

#[derive(Debug, Clone, Copy)]
pub struct LongColumns {
    pub name: usize,
    pub value: usize,
}

#[derive(Debug)]
pub struct Columns {
    pub kernel: KernelColumn,
    pub id: Option<usize>,
    pub pid: Option<usize>,
    pub guid: Option<usize>,
    pub gpu: Option<usize>,
    pub queue: Option<usize>,
    pub stream: Option<usize>,
    /// The total, or one column for each dimension.
    pub grid: Vec<usize>,
    pub workgroup: Vec<usize>,
    pub lds: Option<usize>,
    pub scratch: Option<usize>,
    pub arch_vgprs: Option<usize>,
    pub accum_vgprs: Option<usize>,
    pub sgprs: Option<usize>,
    pub times: Option<(usize, usize)>,
    pub counter: Option<LongColumns>,
}

impl Columns {
    pub fn of(header: &Header) -> Result<Self, InputError> {
        let find = |keys| header.position(keys);
        let lacks = |column: &str| {
            InputError::new(
                format!("the column {column} is missing"),
                "Put it back, or copy the file again from its source.",
            )
        };
        let pair = |first: (&str, &[&str]), second: (&str, &[&str])| match (
            header.position(first.1),
            header.position(second.1),
        ) {
            (Some(_), None) => Err(lacks(second.0)),
            (None, Some(_)) => Err(lacks(first.0)),
            (first, second) => Ok(first.zip(second)),
        };
        let size = |total: &[&str]| match header.position(total) {
            Some(column) => vec![column],
            None => {
                let dimensions = ["x", "y", "z"].map(|axis| header.position(&[&format!("{}{axis}", total[0])]));
                dimensions.into_iter().collect::<Option<_>>().unwrap_or_default()
            }
        };
        let counter = pair(("Counter_Name", &["countername"]), ("Counter_Value", &["countervalue"]))?;
        if counter.is_some() && find(DISPATCH_ID).is_none() {
            return Err(lacks("Dispatch_ID"));
        }
        let kernel = find(KERNEL_NAME).map(KernelColumn::Name).or(find(KERNEL_ID).map(KernelColumn::Id));
        Ok(Self {
            kernel: kernel.unwrap_or(KernelColumn::Absent),
            id: find(DISPATCH_ID),
            pid: find(PID),
            guid: find(GUID),
            gpu: find(GPU),
            queue: find(QUEUE),
            stream: find(STREAM),
            grid: size(GRID),
            workgroup: size(WORKGROUP),
            lds: find(LDS),
            scratch: find(SCRATCH),
            arch_vgprs: find(ARCH_VGPRS),
            accum_vgprs: find(ACCUM_VGPRS),
            sgprs: find(SGPRS),
            times: pair(("Start_Timestamp", START), ("End_Timestamp", END))?,
            counter: counter.map(|(name, value)| LongColumns { name, value }),
        })
    }

    fn launch_fields(&self) -> Vec<usize> {
        let kernel = match self.kernel {
            KernelColumn::Name(field) | KernelColumn::Id(field) => Some(field),
            KernelColumn::Absent => None,
        };
        let places = [kernel, self.pid, self.guid, self.gpu, self.queue, self.stream];
        let resources = [self.lds, self.scratch, self.arch_vgprs, self.accum_vgprs, self.sgprs];
        places.into_iter().chain(resources).flatten().chain(self.grid.iter().chain(&self.workgroup).copied()).collect()
    }

    /// The stretches of a record that describe its launch.
    pub fn launch_spans(&self) -> Vec<Range<usize>> {
        spans(self.launch_fields())
    }

    /// The stretches of a record that describe its dispatch.
    pub fn dispatch_spans(&self) -> Vec<Range<usize>> {
        let times = self.times.into_iter().flat_map(|(start, end)| [start, end]);
        spans(self.launch_fields().into_iter().chain(self.id).chain(times).collect())
    }
}

fn spans(mut fields: Vec<usize>) -> Vec<Range<usize>> {
    fields.sort_unstable();
    fields.chunk_by(|a, b| a + 1 == *b).map(|adjacent| adjacent[0]..adjacent[adjacent.len() - 1] + 1).collect()
}

/// The counters of a wide table. Their keys are their fields.
pub fn wide_counters(table: &Table) -> Vec<RunColumn> {
    let (header, sample) = (&table.header, table.sample());
    let kind = header.position(&["kind"]).and_then(|field| sample.get(field));
    if kind.is_some_and(|kind| key(kind) == "kerneldispatch") || header.has("gridsizex") {
        return Vec::new();
    }
    let known: FxHashSet<&str> = NOT_COUNTERS.iter().flat_map(|keys| keys.iter().copied()).collect();
    let describes = |field: usize| known.contains(header.keys[field].trim_end_matches(|c: char| c.is_ascii_digit()));
    // A join gives a column that it meets again the number of its pass. Each pass repeats some that are not counters.
    let numbered = |field: usize| {
        let (stem, number) = header.names[field].rsplit_once(['_', '.', ' '])?;
        Some((stem, number.parse::<u32>().ok()?))
    };
    let fields = 0..header.names.len();
    let pass_numbers: FxHashSet<u32> =
        fields.clone().filter(|&field| describes(field)).filter_map(numbered).map(|(_, number)| number).collect();
    let keys: FxHashSet<&str> = header.keys.iter().map(String::as_str).collect();
    let is_remark = |field: usize| {
        let name = &header.names[field];
        let is_number = |value: &String| value.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let is_remark = !name.contains('_')
            && sample.get(field).is_some_and(|value| !is_number(value))
            && table.first_value(field).is_none_or(|value| value.replace([',', ' '], "").parse::<f64>().is_err());
        if is_remark {
            tracing::info!("note: the column {} starts without a number, and is not read.", printable(name));
        }
        is_remark
    };
    let mut seen = FxHashSet::default();
    let counters = fields.filter(|&field| !describes(field) && !is_remark(field)).map(|field| {
        let copy =
            numbered(field).filter(|(stem, number)| pass_numbers.contains(number) && keys.contains(key(stem).as_str()));
        let name = copy.map_or(header.names[field].as_str(), |(stem, _)| stem);
        RunColumn { counter: counter_name(name), key: field as u32, copy: copy.map(|(_, number)| number) }
    });
    counters.filter(|column| seen.insert((column.counter.clone(), column.copy))).collect()
}
