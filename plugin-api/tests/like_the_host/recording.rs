//! One invented recording, made once for the host and once with the kit's builders.

use std::sync::Arc;

use rpc_metrics::Definitions;
use rpc_model::{
    CounterColumn, CounterName, CounterTable, DispatchId, Dispatches, KernelNames, Launch, Machine, Nanoseconds, Pass,
    PassId, Process, ProcessId, Shape,
};
use rpc_plugin_api::testing::{Dispatch, Metric};
use rpc_plugin_api::values::{Unit, UnitKind};
use rpc_plugin_api::{KERNEL_DURATION, Workload};
use rpc_query::{Filter, Presentation, Report};

const PACK: &str = "
name: test
units: {percent: {label: Percent, kind: percent}, bytes: {label: Bytes, kind: bytes}}
counters: {blocks: {X: {slots: 4, counters: [HIT, MISS, READ, ABSENT]}}}
metrics:
  t.hit_rate: {title: T, about: T., unit: percent, value: 100 * HIT / (HIT + MISS)}
  t.excess: {title: T, about: T., unit: percent, value: HIT - MISS}
  t.read: {title: T, about: T., unit: bytes, value: READ, peak: 60}
  t.rate: {title: T, about: T., unit: bytes, value: READ / dispatch.duration_ns, peak: 0}
  t.absent: {title: T, about: T., unit: bytes, value: ABSENT, peak: 5}
  t.unavailable: {title: T, about: T., unit: bytes, unavailable: no counter shows it}";
const COUNTERS: [&str; 3] = ["HIT", "MISS", "READ"];
const RANKS: u32 = 3;

pub const METRICS: [&str; 8] =
    ["t.hit_rate", "t.excess", "t.read", "t.rate", "t.absent", "t.unavailable", "t.unknown", KERNEL_DURATION];

pub struct Row {
    kernel: &'static str,
    rank: u32,
    gpu: Option<u32>,
    duration_ns: Option<f64>,
    grid_size: u64,
    lds_bytes: u32,
    counters: [Option<f64>; 3],
}

/// Kernels with all counters, some, and none; dispatches that lack a duration or a GPU; and two kernels that tie.
pub fn rows(count: u32) -> Vec<Row> {
    let row = |at: u32| {
        let kernel = ["gemm", "gemm", "copy", "timed_only", "copy", "tie_b", "tie_a", "gemm"][at as usize % 8];
        let holds = |counter: u32| match kernel {
            "gemm" => !at.is_multiple_of(5),
            "copy" => !(at + counter).is_multiple_of(3),
            _ => kernel == "tie_a" && counter < 2,
        };
        Row {
            kernel,
            rank: at % RANKS,
            gpu: (!at.is_multiple_of(11)).then_some(at % 2),
            duration_ns: match kernel {
                "tie_a" | "tie_b" => Some(7.0),
                _ => (at % 7 != 2).then_some(f64::from(100 + at * 37 % 50)),
            },
            grid_size: 1024 << (at % 16 / 8),
            lds_bytes: 512 * (at % 32 / 16),
            counters: [(0, 150), (1, 23), (2, 90)].map(|(counter, limit)| {
                holds(counter).then_some(if kernel == "tie_a" { 0.0 } else { f64::from(at * 31 % limit) })
            }),
        }
    };
    (0..count).map(row).collect()
}

pub fn for_the_kit(rows: &[Row], filter: &Filter) -> Workload {
    let bytes = |name| Metric::new(name, Unit::new(UnitKind::Bytes, "Bytes"));
    let percent = |name| Metric::new(name, Unit::percent());
    let metrics = [
        percent("t.hit_rate").with_formula(["HIT", "MISS"], |[hit, miss]| 100.0 * hit / (hit + miss)),
        percent("t.excess").with_formula(["HIT", "MISS"], |[hit, miss]| hit - miss),
        bytes("t.read").with_formula(["READ"], |[read]| read).with_peak(60.0),
        bytes("t.rate").with_formula(["READ", KERNEL_DURATION], |[read, time]| read / time).with_peak(0.0),
        bytes("t.absent").with_formula(["ABSENT"], |[absent]| absent).with_peak(5.0),
        bytes("t.unavailable").unavailable("no counter shows it"),
    ];
    let dispatch = |row: &Row| {
        let dispatch = Dispatch::of(row.kernel).in_rank(row.rank).with_shape(row.grid_size, 256, row.lds_bytes);
        let dispatch = row.gpu.into_iter().fold(dispatch, Dispatch::on_gpu);
        let dispatch = row.duration_ns.into_iter().fold(dispatch, Dispatch::lasting);
        let held = COUNTERS.iter().zip(row.counters).filter_map(|(name, value)| Some((*name, value?)));
        held.fold(dispatch, |dispatch, (name, value)| dispatch.with(name, value))
    };
    let workload = Workload { arch: Some("test".into()), ..Workload::default() };
    let workload = metrics.into_iter().fold(workload, Workload::with_metric).with_dispatches(rows.iter().map(dispatch));
    workload.with_gpu_filter(&filter.gpus).with_kernel_filter(&filter.kernel_places)
}

pub fn for_the_host(rows: &[Row], filter: &Filter) -> Report {
    let (mut names, mut dispatches) = (KernelNames::default(), Dispatches::default());
    for (at, row) in (0..).zip(rows) {
        let (grid_size, lds_bytes) = (Some(row.grid_size), Some(row.lds_bytes));
        let shape = Shape { grid_size, workgroup_size: Some(256), lds_bytes, ..Shape::default() };
        let (kernel, process) = (names.intern(row.kernel), ProcessId(row.rank));
        dispatches.push(rpc_model::Dispatch {
            id: DispatchId(at / u64::from(RANKS) + 1),
            launch: Launch { kernel, process, gpu: row.gpu, shape, ..Launch::default() },
            start_ns: None,
            duration: row.duration_ns.map(Nanoseconds),
            counted: row.counters.iter().any(Option::is_some),
        });
    }
    let mut counters = CounterTable::new(rows.len());
    for (position, name) in COUNTERS.into_iter().enumerate() {
        let values = rows.iter().map(|row| row.counters[position].unwrap_or(f64::NAN)).collect();
        counters.push(CounterColumn { counter: CounterName::parse(name), pass: PassId(0) }, values);
    }
    let mut workload = rpc_model::Workload::new("test", "test", names, dispatches);
    workload.counters = Box::new(counters);
    workload.passes = vec![Pass { name: "pass 0".into(), ..Pass::default() }];
    workload.processes = (0..RANKS).map(|rank| Process { label: rank.to_string(), rank: Some(rank) }).collect();
    workload.machine.set("gpu_arch", "test");
    let pack = rpc_pack::flatten([rpc_pack::parse_files(&[("test.yaml", PACK)]).unwrap().pack]).unwrap();
    let definitions = Arc::new(Definitions::new(pack).unwrap());
    Report::new(workload.into(), definitions, &Machine::default(), filter, &[], Presentation::default()).unwrap()
}
