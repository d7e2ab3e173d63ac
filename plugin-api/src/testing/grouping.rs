//! Sorts the stand-in's dispatches into the groups of a query.

use std::collections::{BTreeMap, BTreeSet};

use super::Workload;
use crate::analyses::NamedSelection;
use crate::data::{DispatchBatch, Selection};
use crate::queries::{Key, KeyValue, Process, Query, Refusal, RefusalKind, Shape};

const MOST_KEYS: usize = 16;

#[derive(Default)]
pub(super) struct Group {
    pub keys: Vec<KeyValue>,
    pub kernels: BTreeSet<u32>,
    /// Positions of dispatches. There are none where the test gave only kernels' totals.
    pub members: Vec<usize>,
    pub dispatches: u64,
    pub timed: u64,
    pub sum_ns: f64,
}

/// Groups in the order of their keys.
#[derive(Default)]
struct Sorted(BTreeMap<Vec<[Option<u64>; 4]>, Group>);

impl Sorted {
    fn add(&mut self, keys: Vec<KeyValue>, kernel: u32, dispatches: u64, (timed, sum_ns): (u64, f64)) -> &mut Group {
        let group =
            self.0.entry(keys.iter().map(place).collect()).or_insert_with(|| Group { keys, ..Group::default() });
        group.kernels.insert(kernel);
        group.dispatches += dispatches;
        group.timed += timed;
        group.sum_ns += sum_ns;
        group
    }
}

fn place(value: &KeyValue) -> [Option<u64>; 4] {
    let alone = |number: Option<u32>| [number.map(u64::from), None, None, None];
    match value {
        KeyValue::Kernel(number) | KeyValue::Process(Process { position: number, .. }) => alone(Some(*number)),
        KeyValue::Gpu(number) | KeyValue::Rank(number) | KeyValue::Named(number) => alone(*number),
        KeyValue::Dispatch(position) => [Some(*position), None, None, None],
        KeyValue::Shape(Shape { kernel, grid_size, workgroup_size, lds_bytes }) => {
            [Some(u64::from(*kernel)), *grid_size, workgroup_size.map(u64::from), lds_bytes.map(u64::from)]
        }
    }
}

fn invalid(message: String) -> Refusal {
    Refusal { kind: RefusalKind::Invalid, message }
}

fn checked(position: u64, all: &DispatchBatch) -> Result<usize, Refusal> {
    let beyond = || invalid("a selected dispatch does not exist. Use positions below `dispatch-count`.".into());
    usize::try_from(position).ok().filter(|&position| position < all.id.len()).ok_or_else(beyond)
}

/// By a dispatch's position, the one of `groups` that holds it.
fn holders(groups: &[NamedSelection], all: &DispatchBatch) -> Result<BTreeMap<usize, u32>, Refusal> {
    let mut holders = BTreeMap::new();
    for (number, group) in (0..).zip(groups) {
        for &position in &group.dispatches {
            if let Some(earlier) = holders.insert(checked(position, all)?, number).filter(|&it| it != number) {
                return Err(invalid(format!(
                    "the dispatch at position {position} is in both `{}` and `{}`. Ask about groups that overlap in \
                     separate queries.",
                    groups[earlier as usize].name, group.name
                )));
            }
        }
    }
    Ok(holders)
}

fn selects_kernel(selection: &Selection, kernel: u32) -> bool {
    !matches!(selection, Selection::Kernels(ranks) if !ranks.contains(&kernel))
}

impl Workload {
    pub(super) fn groups(&self, query: &Query) -> Result<Vec<Group>, Refusal> {
        if query.group_by.len() > MOST_KEYS {
            return Err(invalid(format!(
                "the query has {} keys, over {MOST_KEYS}. Group by fewer.",
                query.group_by.len()
            )));
        }
        let groups = match &self.dispatches {
            Some(all) => self.group_dispatches(query, all)?,
            None => self.group_totals(query)?,
        };
        Ok(groups.0.into_values().collect())
    }

    fn group_dispatches(&self, query: &Query, all: &DispatchBatch) -> Result<Sorted, Refusal> {
        let holders_of =
            |key: &Key| if let Key::Named(groups) = key { holders(groups, all) } else { Ok(BTreeMap::new()) };
        let holders = query.group_by.iter().map(holders_of).collect::<Result<Vec<_>, _>>()?;
        let selected: BTreeSet<usize> = match &query.selection {
            Selection::Dispatches(positions) => {
                positions.iter().map(|&it| checked(it, all)).collect::<Result<_, _>>()?
            }
            selection => (0..all.id.len()).filter(|&at| selects_kernel(selection, all.kernel[at])).collect(),
        };
        let mut processes = BTreeMap::new();
        for label in self.recording.processes().into_iter().chain(all.process.iter().map(String::as_str)) {
            let next = processes.len() as u32;
            processes.entry(label).or_insert(next);
        }
        let mut groups = Sorted::default();
        for at in selected {
            let (kernel, label) = (all.kernel[at], &all.process[at]);
            let value = |(key, holders): (&Key, &BTreeMap<usize, u32>)| match key {
                Key::Kernel => KeyValue::Kernel(kernel),
                Key::Shape => KeyValue::Shape(Shape {
                    kernel,
                    grid_size: all.grid_size[at],
                    workgroup_size: all.workgroup_size[at].map(|size| size as u32),
                    lds_bytes: self.recording.lds_bytes.get(at).copied().flatten(),
                }),
                Key::Gpu => KeyValue::Gpu(all.gpu[at]),
                Key::Process => {
                    KeyValue::Process(Process { position: processes[label.as_str()], label: label.clone() })
                }
                Key::Rank => KeyValue::Rank(all.rank[at]),
                Key::Dispatch => KeyValue::Dispatch(at as u64),
                Key::Named(_) => KeyValue::Named(holders.get(&at).copied()),
            };
            let keys = query.group_by.iter().zip(&holders).map(value).collect();
            groups.add(keys, kernel, 1, all.duration_ns[at].map_or((0, 0.0), |time| (1, time))).members.push(at);
        }
        Ok(groups)
    }

    /// Without dispatches, the stand-in is like saved results; and with `gpu_loads`, like merged parts.
    fn group_totals(&self, query: &Query) -> Result<Sorted, Refusal> {
        let (keys, mut groups) = (&query.group_by, Sorted::default());
        let selects_kernels = !matches!(query.selection, Selection::Dispatches(_));
        let is_of_loads = |key: &Key| matches!(key, Key::Kernel | Key::Gpu | Key::Rank);
        if selects_kernels && keys.iter().all(|key| *key == Key::Kernel) {
            for kernel in self.kernels.iter().filter(|kernel| selects_kernel(&query.selection, kernel.rank)) {
                let times = kernel.durations.map_or((0, 0.0), |durations| (durations.timed, durations.sum));
                groups.add(vec![KeyValue::Kernel(kernel.rank); keys.len()], kernel.rank, kernel.count, times);
            }
        } else if selects_kernels
            && query.metrics.is_empty()
            && keys.iter().all(is_of_loads)
            && !self.gpu_loads.is_empty()
        {
            for load in self.gpu_loads.iter().filter(|load| selects_kernel(&query.selection, load.kernel)) {
                let value = |key: &Key| match key {
                    Key::Rank => KeyValue::Rank(load.rank),
                    Key::Gpu => KeyValue::Gpu(load.gpu),
                    _ => KeyValue::Kernel(load.kernel),
                };
                groups.add(keys.iter().map(value).collect(), load.kernel, load.count, (load.count, load.sum_ns));
            }
        } else {
            let message = "it holds the results of whole kernels, not of their dispatches. Use `with_dispatches`.";
            return Err(Refusal { kind: RefusalKind::NotRecorded, message: message.into() });
        }
        Ok(groups)
    }
}
