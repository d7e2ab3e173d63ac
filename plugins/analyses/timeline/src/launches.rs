//! The calls that launch work: how long their work waits, and whether it is in the recording at all.

use std::collections::BTreeMap;

use rpc_ancestry::texts_of;
use rpc_plugin_api::Workload;
use rpc_plugin_api::timeline::Category;
use rustc_hash::FxHashMap;

use crate::TIMELINE;
use crate::recording::Event;
use crate::run::Run;
use crate::steps::Phase;

/// Fewer single launches than this share may lack their kernels without a warning.
const LEAST_LOST: f64 = 0.05;

/// All calls of one name whose work starts in the steady state. Times are in nanoseconds.
pub struct Calls {
    pub name: String,
    pub count: usize,
    /// Means over the calls. A graph's replay has many events.
    pub events: f64,
    pub host_time: f64,
    /// From the start of a call's first work to the end of its last.
    pub span: f64,
    /// From the end of a call to the start of its first work, and at least 0.
    pub median_delay: f64,
    pub longest_delay: f64,
}

/// Launches whose kernels the recording lacks.
#[derive(Clone, Copy)]
pub struct Lost {
    pub are_graphs: bool,
    pub count: u64,
    pub of: u64,
}

pub struct Launches {
    /// The most calls first.
    pub calls: Vec<Calls>,
    pub lost: Option<Lost>,
}

impl Lost {
    pub const GRAPHS: &str = "Graphs";
    pub const KERNELS: &str = "Kernels";
}

impl Launches {
    pub fn study(run: &Run) -> Self {
        let workload = run.recording.workload;
        if !run.recording.has(Category::RuntimeCall) {
            return Self { calls: Vec::new(), lost: unrecorded(workload) };
        }
        Self { calls: calls(workload, run), lost: lost(workload, run) }
    }
}

/// Those that the gaps in the dispatches' ids show.
fn unrecorded(workload: &Workload) -> Option<Lost> {
    let count = workload.unrecorded_dispatches();
    let recorded: u64 = workload.devices().iter().map(|device| u64::from(device.kernels)).sum();
    (count > 0).then(|| Lost { are_graphs: false, count, of: count.saturating_add(recorded) })
}

fn calls(workload: &Workload, run: &Run) -> Vec<Calls> {
    let mut work = vec![(u64::MAX, 0, 0_u32); run.recording.launches.len()];
    for gpu in run.counted() {
        for event in run.events_of(gpu).filter(|event| gpu.period_at(event.start).phase == Phase::Steady) {
            if let Some((start, end, count)) = event.launch_number().map(|launch| &mut work[launch]) {
                (*start, *end, *count) = (event.start.min(*start), event.end.max(*end), *count + 1);
            }
        }
    }
    let mut by_name = BTreeMap::<u32, (Vec<u64>, [f64; 3])>::new();
    for (launch, (start, end, count)) in run.recording.launches.iter().zip(work).filter(|(_, work)| work.2 > 0) {
        let Some(name) = launch.call else { continue };
        let (delays, [events, host_time, span]) = by_name.entry(name).or_default();
        delays.push(start.saturating_sub(launch.end));
        *events += f64::from(count);
        *host_time += launch.end.saturating_sub(launch.start) as f64;
        *span += (end - start) as f64;
    }
    let mut names = texts_of(workload, TIMELINE, by_name.keys().copied());
    let summed = |(name, (mut delays, sums)): (u32, (Vec<u64>, [f64; 3]))| {
        delays.sort_unstable();
        let count = delays.len();
        let [events, host_time, span] = sums.map(|sum| sum / count as f64);
        let median_delay = (delays[(count - 1) / 2] as f64).midpoint(delays[count / 2] as f64);
        let (name, longest_delay) = (names.remove(&name).unwrap_or_default(), delays[count - 1] as f64);
        Calls { name, count, events, host_time, span, median_delay, longest_delay }
    };
    let mut calls: Vec<Calls> = by_name.into_iter().map(summed).collect();
    calls.sort_by_key(|calls| usize::MAX - calls.count);
    calls
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    LaunchesGraph,
    LaunchesKernel,
    BeginsCapture,
    EndsCapture,
}

fn role_of(call: &str) -> Option<Role> {
    let roles = [
        ("GraphLaunch", Role::LaunchesGraph),
        ("LaunchKernel", Role::LaunchesKernel),
        ("LaunchCooperativeKernel", Role::LaunchesKernel),
        ("StreamBeginCapture", Role::BeginsCapture),
        ("StreamEndCapture", Role::EndsCapture),
    ];
    roles.into_iter().find(|(word, _)| call.contains(word)).map(|(_, role)| role)
}

/// One process's launches of one kind.
#[derive(Default)]
struct Ledger {
    with_work: usize,
    without_work: Vec<u64>,
}

/// A launch rightly has no kernel while a graph is being captured, or if the recording ended before it ran.
fn lost(workload: &Workload, run: &Run) -> Option<Lost> {
    let recording = &run.recording;
    let mut roles = FxHashMap::<u32, Option<Role>>::default();
    let mut last_with_work = BTreeMap::<u32, u64>::new();
    let (mut ledgers, mut captures) = (BTreeMap::<(u32, Role), Ledger>::new(), Vec::new());
    for batch in workload.slice_batches(&recording.info, &[Category::RuntimeCall]) {
        let new = texts_of(workload, TIMELINE, batch.name.iter().copied().filter(|name| !roles.contains_key(name)));
        roles.extend(new.into_iter().map(|(name, text)| (name, role_of(&text))));
        for call in batch.into_rows() {
            let process = recording.tracks[call.track as usize].process;
            match roles.get(&call.name).copied().flatten() {
                None => {}
                Some(role @ (Role::BeginsCapture | Role::EndsCapture)) => captures.push((process, call.start, role)),
                Some(role) => {
                    let ledger = ledgers.entry((process, role)).or_default();
                    if recording.has_work(&call) {
                        ledger.with_work += 1;
                        last_with_work
                            .entry(process)
                            .and_modify(|last| *last = call.start.max(*last))
                            .or_insert(call.start);
                    } else {
                        ledger.without_work.push(call.start);
                    }
                }
            }
        }
    }
    captures.sort_unstable();
    let of_kind = |kind: Role| {
        let (mut count, mut of, mut earliest) = (0_usize, 0, u64::MAX);
        for (&(process, _), ledger) in ledgers.iter().filter(|((_, role), _)| *role == kind) {
            let is_captured = |start: u64| {
                let before = &captures[..captures.partition_point(|&(own, time, _)| (own, time) <= (process, start))];
                before.last().is_some_and(|&(own, _, role)| own == process && role == Role::BeginsCapture)
            };
            let is_lost =
                |&&start: &&u64| !is_captured(start) && (ledger.with_work == 0 || start < last_with_work[&process]);
            for &start in ledger.without_work.iter().filter(is_lost) {
                (count, of, earliest) = (count + 1, of + 1, earliest.min(start));
            }
            of += ledger.with_work;
        }
        // Kernels that name no launch may be theirs.
        let is_orphan = |event: &Event| {
            let has_call = recording.launch(event).is_some_and(|launch| launch.call.is_some());
            event.start >= earliest && !has_call && recording.label(event).is_kernel
        };
        let is_notable = count as f64 >= LEAST_LOST * of as f64 && count > 0;
        let events = run.gpus.iter().flat_map(|gpu| run.events_of(gpu));
        (is_notable && events.filter(is_orphan).count() < count).then_some(Lost {
            are_graphs: kind == Role::LaunchesGraph,
            count: count as u64,
            of: of as u64,
        })
    };
    of_kind(Role::LaunchesGraph).or_else(|| of_kind(Role::LaunchesKernel))
}
