//! The general query on recordings that are small enough to work out by hand.

use std::sync::Arc;

use rpc_metrics::{Blocks, Definitions};
use rpc_model::values::{Cell, MissingKind, Statistic, Value};
use rpc_model::{
    CounterColumn, CounterName, CounterTable, Dispatch, DispatchId, Dispatches, KERNEL_DURATION, KernelId, KernelNames,
    Launch, Machine, Nanoseconds, Pass, PassId, Shape, StoredMetric, StoredResults, StoredRow, Workload,
};
use rpc_query::query::{Answer, Key, KeyValue, NamedGroup, Query, RefusalKind, Selection};
use rpc_query::{Filter, Presentation, Report};

const PACK: &str = "
name: test
units: {percent: {label: Percent, kind: percent}}
counters: {blocks: {X: {slots: 4, counters: [HIT, MISS, ABSENT]}}}
metrics:
  t.hit_rate: {title: T, about: T., unit: percent, value: 100 * HIT / (HIT + MISS)}
  t.absent: {title: T, about: T., unit: percent, value: ABSENT}";
const HIT_RATE: &str = "t.hit_rate";

/// A kernel, its GPU, its grid size, its duration, and its hits and misses.
type Row = (&'static str, u32, u64, Option<f64>, [f64; 2]);

const ROWS: [Row; 5] = [
    ("copy", 0, 64, Some(10.0), [1.0, 3.0]),
    ("gemm", 1, 128, Some(100.0), [9.0, 1.0]),
    ("gemm", 0, 64, Some(200.0), [0.0, 30.0]),
    ("gemm", 1, 64, Some(400.0), [10.0, 0.0]),
    ("copy", 1, 64, None, [2.0, 2.0]),
];

fn workload(rows: &[Row]) -> Workload {
    let (mut names, mut dispatches) = (KernelNames::default(), Dispatches::default());
    for (id, &(kernel, gpu, grid_size, duration, _)) in (0..).zip(rows) {
        let shape = Shape { grid_size: Some(grid_size), ..Shape::default() };
        let launch = Launch { kernel: names.intern(kernel), gpu: Some(gpu), shape, ..Launch::default() };
        let (id, duration) = (DispatchId(id), duration.map(Nanoseconds));
        dispatches.push(Dispatch { id, launch, start_ns: None, duration, counted: true });
    }
    let mut workload = Workload::new("test", "test", names, dispatches);
    workload.passes = vec![Pass::default()];
    workload.counters = counters(rows);
    workload
}

fn counters(rows: &[Row]) -> Box<CounterTable> {
    let mut table = CounterTable::new(rows.len());
    for (position, name) in ["HIT", "MISS"].into_iter().enumerate() {
        let column = CounterColumn { counter: CounterName::parse(name), pass: PassId(0) };
        table.push(column, rows.iter().map(|row| row.4[position]).collect());
    }
    Box::new(table)
}

fn report(workload: Workload) -> Report {
    let pack = rpc_pack::flatten([rpc_pack::parse_files(&[("test.yaml", PACK)]).unwrap().pack]).unwrap();
    let (definitions, presentation) = (Definitions::new(pack).unwrap().into(), Presentation::default());
    Report::new(workload.into(), definitions, &Machine::default(), &Filter::default(), &[], presentation).unwrap()
}

fn averages(metrics: &[&str], group_by: &[Key]) -> Query {
    let metrics = metrics.iter().map(|&name| name.to_owned()).collect();
    Query { metrics, statistics: vec![Statistic::Avg], selection: Selection::All, group_by: group_by.into() }
}

fn numbers(answer: &Answer, column: usize) -> Vec<Option<f64>> {
    (0..answer.group_count()).map(|group| answer.cell(column, group).as_number()).collect()
}

#[test]
fn a_rate_by_shape_is_that_of_the_shape_s_added_counters() {
    let answer = report(workload(&ROWS)).query(&averages(&[HIT_RATE], &[Key::Shape])).unwrap();
    let shape = |key: &KeyValue| if let KeyValue::Shape(it) = key { (it.kernel, it.grid_size) } else { panic!() };
    assert_eq!(Vec::from_iter(answer.keys[0].iter().map(shape)), [(0, Some(64)), (0, Some(128)), (1, Some(64))]);
    assert_eq!(numbers(&answer, 0), [Some(100.0 * 10.0 / 40.0), Some(90.0), Some(100.0 * 3.0 / 8.0)]);
    assert_eq!((answer.dispatch_counts, answer.timed_counts), (vec![2, 1, 2], vec![2, 1, 1]));
    assert_eq!(answer.total_ns, [Some(600.0), Some(100.0), Some(10.0)]);
}

#[test]
fn named_groups_combine_with_other_keys_and_what_is_in_none_is_a_group_too() {
    let step = |name: &str, dispatches: &[u64]| NamedGroup { name: name.into(), dispatches: dispatches.into() };
    let steps = Key::Named(vec![step("first", &[0, 1, 2]), step("second", &[3])]);
    let answer = report(workload(&ROWS)).query(&averages(&[HIT_RATE], &[steps, Key::Gpu])).unwrap();
    assert_eq!(answer.keys[0], [None, Some(0), Some(0), Some(1)].map(KeyValue::Named));
    assert_eq!(answer.keys[1], [1, 0, 1, 1].map(|gpu| KeyValue::Gpu(Some(gpu))));
    assert_eq!(numbers(&answer, 0), [50.0, 100.0 * 0.5 / 17.0, 90.0, 100.0].map(Some));
    assert_eq!(answer.total_ns, [None, Some(210.0), Some(100.0), Some(400.0)]);
}

#[test]
fn a_reason_is_stored_once_however_many_cells_have_it() {
    let answer = report(workload(&ROWS)).query(&averages(&["t.absent", "t.absent"], &[Key::Dispatch])).unwrap();
    assert_eq!(answer.cells.remarks, [answer.cells.remarks[0]; 10]);
    assert_eq!(answer.cell(1, 4), Cell::missing(MissingKind::NotCollected, "ABSENT was not collected"));
}

#[test]
fn durations_need_no_pack() {
    let query = Query { statistics: vec![Statistic::Median], ..averages(&[KERNEL_DURATION], &[Key::Gpu]) };
    assert_eq!(numbers(&report(workload(&ROWS)).query(&query).unwrap(), 0), [Some(105.0), Some(250.0)]);
}

#[test]
fn more_groups_than_one_scan_takes_each_keep_their_own_value() {
    // At 600 bytes for each metric, a scan's 96 MiB hold fewer than 170,000 groups.
    let hits = |at: u32| f64::from(at % 101);
    let rows: Vec<Row> = (0..180_000).map(|at| ("k", at % 2, 64, Some(1.0), [hits(at), 100.0 - hits(at)])).collect();
    let answer = report(workload(&rows)).query(&averages(&[HIT_RATE], &[Key::Gpu, Key::Dispatch])).unwrap();
    let by_gpu = (0..180_000).step_by(2).chain((1..180_000).step_by(2));
    assert!(numbers(&answer, 0).into_iter().eq(by_gpu.map(|at| Some(hits(at)))));
}

#[test]
fn merged_parts_give_metrics_by_kernel_and_times_by_gpu_and_refuse_the_rest() {
    let part = |rows| report(workload(rows)).reduce(&Blocks::default()).unwrap();
    let mut reduced = part(&ROWS[..2]);
    reduced.merge(part(&ROWS[2..]));
    let mut totals = workload(&[]);
    totals.kernel_totals = reduced.kernels.totals(&mut totals.kernels).0;
    let merged = report(totals).of_parts(&Arc::new(reduced.metrics), &reduced.kernels);

    let by_kernel = merged.query(&averages(&[HIT_RATE], &[Key::Kernel])).unwrap();
    let rounded = numbers(&by_kernel, 0).into_iter().map(|rate| (rate.unwrap() * 1e6).round() / 1e6);
    assert_eq!(Vec::from_iter(rounded), [100.0 * 19.0 / 50.0, 100.0 * 3.0 / 8.0]);
    let by_gpu = merged.query(&averages(&[], &[Key::Gpu])).unwrap();
    assert_eq!(by_gpu.keys[0], [None, Some(0), Some(1)].map(KeyValue::Gpu));
    assert_eq!((by_gpu.dispatch_counts, by_gpu.total_ns), (vec![1, 2, 2], vec![None, Some(210.0), Some(500.0)]));
    for query in [averages(&[HIT_RATE], &[Key::Gpu]), averages(&[], &[Key::Shape])] {
        let refusal = merged.query(&query).unwrap_err();
        assert_eq!(refusal.kind, RefusalKind::NotRecorded);
        assert!(refusal.error.to_string().starts_with("test: merged parts hold metrics only for whole kernels"));
    }
}

#[test]
fn saved_values_answer_for_whole_kernels_and_say_why_not_for_less() {
    let mut saved = workload(&ROWS);
    saved.counters = Box::new(CounterTable::new(ROWS.len()));
    let metric = StoredMetric::Named { name: HIT_RATE.into(), index: None };
    saved.stored = Some(StoredResults {
        normalization: "per_kernel".into(),
        nanoseconds_per_time_unit: 1.0,
        remedy: "save it again".into(),
        rows: vec![StoredRow { kernel: Some(KernelId(1)), metric, cells: vec![(Statistic::Avg, Cell::number(38.0))] }],
    });
    let saved = report(saved);
    assert_eq!(numbers(&saved.query(&averages(&[HIT_RATE], &[Key::Kernel])).unwrap(), 0), [Some(38.0), None]);
    let by_gpu = saved.query(&averages(&[HIT_RATE, KERNEL_DURATION], &[Key::Gpu])).unwrap();
    assert!(matches!(by_gpu.cell(0, 0).value, Value::Missing(it) if it.reason.contains("only for whole kernels")));
    assert_eq!(numbers(&by_gpu, 1), [Some(105.0), Some(250.0)]);
}

#[test]
fn each_launch_shape_of_a_kernel_is_explained_with_its_own_inputs() {
    let report = report(workload(&ROWS));
    let explained = |kernel| report.explain_shapes(HIT_RATE, kernel).unwrap().into_iter().map(|it| it.with_numbers);
    // The grid of 64 has 600 ns, and that of 128 has 100 ns.
    assert_eq!(explained(0).flatten().collect::<Vec<_>>(), ["100 * 5 / (5 + 15)", "100 * 9 / (9 + 1)"]);
    assert_eq!(explained(1).count(), 0);
}
