//! Sorts the dispatches that a query selects into its groups.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use rpc_model::{Launch, LaunchSize, printable};
use rustc_hash::FxHashMap;

use super::{Key, KeyValue, NamedGroup, Process, Query, Refusal, RefusalKind, Selection, Shape};
use crate::Report;
use crate::answers::{GpuLoad, Kernel};

const MOST_KEYS: usize = 16;
/// Where there may be a group for each dispatch, each counts as at least so many values towards the answer's size.
const LEAST_VALUES_OF_A_GROUP: usize = 8;
const IN_NO_GROUP: u32 = u32::MAX;

pub(super) struct Grouping {
    /// In ascending order of their keys.
    pub groups: Vec<Group>,
    pub members: Members,
}

pub(super) struct Group {
    pub keys: Vec<KeyValue>,
    pub totals: Totals,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Totals {
    pub dispatches: u64,
    pub timed: u64,
    pub sum_ns: f64,
}

pub(super) enum Members {
    /// Each group's kernels, where groups hold whole ones. The report keeps their counters' totals.
    Kernels(Vec<Vec<u32>>),
    /// Rows in ascending order, each with its group. Empty if no metric is asked for.
    Rows(Vec<(u32, u32)>),
}

impl Totals {
    fn of(kernel: &Kernel) -> Self {
        let (timed, sum_ns) = kernel.durations.map_or((0, 0.0), |durations| (durations.timed, durations.sum));
        Self { dispatches: kernel.count, timed, sum_ns }
    }

    fn add(&mut self, more: Self) {
        self.dispatches += more.dispatches;
        self.timed += more.timed;
        self.sum_ns += more.sum_ns;
    }
}

/// Numbers things from 0, in the order in which they first come.
fn number_of<T: Hash + Eq>(numbers: &mut FxHashMap<T, u32>, thing: T) -> u32 {
    let next = numbers.len() as u32;
    *numbers.entry(thing).or_insert(next)
}

/// A key that can tell two dispatches of one [`Launch`] apart.
struct DispatchKey {
    /// For each position, the named group that holds it. None: each dispatch is a group.
    named: Option<Vec<u32>>,
    /// The parts into which it splits the groups of the keys before it.
    parts: FxHashMap<(u32, u32), u32>,
}

impl DispatchKey {
    fn code(&self, position: usize) -> u32 {
        self.named.as_ref().map_or(position as u32, |groups| groups[position])
    }

    fn value(&self, position: usize) -> KeyValue {
        match self.named {
            Some(_) => KeyValue::Named(Some(self.code(position)).filter(|&group| group != IN_NO_GROUP)),
            None => KeyValue::Dispatch(position as u64),
        }
    }
}

impl Report {
    pub(super) fn grouping(&self, query: &Query) -> Result<Grouping, Refusal> {
        let keys = &query.group_by;
        if keys.len() > MOST_KEYS {
            let cause = format!("the query has {} keys, over {MOST_KEYS}", keys.len());
            return Err(RefusalKind::Invalid.because(cause, "Group by fewer."));
        }
        // A query about one kernel must not cost more where there are many.
        let places: Cow<[u32]> = match &query.selection {
            Selection::Kernels(places) => BTreeSet::from_iter(places.iter().copied()).into_iter().collect(),
            _ => Cow::Borrowed(&self.places),
        };
        let selects_kernels = !matches!(query.selection, Selection::Dispatches(_));
        if selects_kernels && keys.iter().all(|key| *key == Key::Kernel || self.is_alike_everywhere(key)) {
            return Ok(self.group_kernels(keys, &places));
        }
        if self.workload.kernel_totals.is_empty() {
            return self.group_dispatches(query, &places);
        }
        let is_of_loads = |key: &Key| matches!(key, Key::Kernel | Key::Gpu | Key::Rank);
        let (cause, remedy) = match &self.loads_of_parts {
            Some(loads) if selects_kernels && query.metrics.is_empty() && keys.iter().all(is_of_loads) => {
                return Ok(self.group_loads(keys, &places, loads));
            }
            Some(_) => (
                "merged parts hold metrics only for whole kernels, and times only by kernel, GPU and rank",
                "Group by kernel, or analyse the ranks without --shard.",
            ),
            None => (
                "it holds the results of whole kernels, not of their dispatches",
                "Group by kernel, or pass the workload that it came from.",
            ),
        };
        let Refusal { kind, error } = RefusalKind::NotRecorded.because(cause, remedy);
        Err(Refusal { kind, error: error.in_file(&self.workload.path) })
    }

    /// None for a key that does not follow from the launch.
    fn value_of_launch(&self, key: &Key, launch: &Launch, kernel: u32) -> Option<KeyValue> {
        let process = &self.workload.processes[launch.process.0 as usize];
        let LaunchSize { grid_size, workgroup_size, lds_bytes } = launch.shape.size();
        Some(match key {
            Key::Kernel => KeyValue::Kernel(kernel),
            Key::Shape => KeyValue::Shape(Shape { kernel, grid_size, workgroup_size, lds_bytes }),
            Key::Gpu => KeyValue::Gpu(launch.gpu),
            Key::Process => KeyValue::Process(Process { position: launch.process.0, label: process.label.clone() }),
            Key::Rank => KeyValue::Rank(process.rank),
            Key::Dispatch | Key::Named(_) => return None,
        })
    }

    /// Whether the key has one value for all dispatches, as the GPU has in most workloads.
    pub(crate) fn is_alike_everywhere(&self, key: &Key) -> bool {
        let launches = self.workload.dispatches.launches();
        let rank = |launch: &Launch| self.workload.processes[launch.process.0 as usize].rank;
        launches.first().is_some_and(|first| {
            launches.iter().all(|launch| match key {
                Key::Gpu => launch.gpu == first.gpu,
                Key::Process => launch.process == first.process,
                Key::Rank => rank(launch) == rank(first),
                _ => false,
            })
        })
    }

    fn group_kernels(&self, keys: &[Key], places: &[u32]) -> Grouping {
        let any_launch = self.workload.dispatches.launches().first().copied().unwrap_or_default();
        let kernels: Vec<&Kernel> = places.iter().filter_map(|&place| self.kernel(place)).collect();
        let group = |kernels: &[&Kernel]| {
            let mut totals = Totals::default();
            kernels.iter().for_each(|kernel| totals.add(Totals::of(kernel)));
            let keys = keys.iter().filter_map(|key| self.value_of_launch(key, &any_launch, kernels[0].place));
            (Group { keys: keys.collect(), totals }, kernels.iter().map(|kernel| kernel.place).collect())
        };
        let kernels_in_a_group = if keys.contains(&Key::Kernel) { 1 } else { kernels.len().max(1) };
        let (groups, members) = kernels.chunks(kernels_in_a_group).map(group).unzip();
        Grouping { groups, members: Members::Kernels(members) }
    }

    /// Parts do not keep where a dispatch without a duration ran, so its GPU and rank are unknown.
    fn group_loads(&self, keys: &[Key], places: &[u32], loads: &[GpuLoad]) -> Grouping {
        let timed = loads.iter().filter(|load| places.binary_search(&load.kernel).is_ok()).map(|load| {
            (
                load.rank,
                load.gpu,
                load.kernel,
                Totals { dispatches: load.count, timed: load.count, sum_ns: load.sum_ns },
            )
        });
        let untimed = places.iter().filter_map(|&place| self.kernel(place)).map(|kernel| {
            let dispatches = kernel.count.saturating_sub(Totals::of(kernel).timed);
            (None, None, kernel.place, Totals { dispatches, ..Totals::default() })
        });
        let mut groups = BTreeMap::<Vec<KeyValue>, Totals>::new();
        for (rank, gpu, kernel, totals) in timed.chain(untimed).filter(|(.., totals)| totals.dispatches > 0) {
            let value = |key: &Key| match key {
                Key::Rank => KeyValue::Rank(rank),
                Key::Gpu => KeyValue::Gpu(gpu),
                _ => KeyValue::Kernel(kernel),
            };
            groups.entry(keys.iter().map(value).collect()).or_default().add(totals);
        }
        let groups = groups.into_iter().map(|(keys, totals)| Group { keys, totals }).collect();
        Grouping { groups, members: Members::Rows(Vec::new()) }
    }

    fn checked_position(&self, position: u64) -> Result<usize, Refusal> {
        usize::try_from(position).ok().filter(|&position| position < self.rows.len()).ok_or_else(|| {
            RefusalKind::Invalid.because("a selected dispatch does not exist", "Use positions below `dispatch-count`.")
        })
    }

    /// For each position, the one of `groups` that holds it.
    fn named_groups(&self, groups: &[NamedGroup]) -> Result<Vec<u32>, Refusal> {
        let mut group_of_position = vec![IN_NO_GROUP; self.rows.len()];
        for (number, group) in (0..).zip(groups) {
            for &position in &group.dispatches {
                let earlier = std::mem::replace(&mut group_of_position[self.checked_position(position)?], number);
                if earlier != IN_NO_GROUP && earlier != number {
                    let (first, second) = (printable(&groups[earlier as usize].name), printable(&group.name));
                    let cause = format!("the dispatch at position {position} is in both `{first}` and `{second}`");
                    return Err(
                        RefusalKind::Invalid.because(cause, "Ask about groups that overlap in separate queries.")
                    );
                }
            }
        }
        Ok(group_of_position)
    }

    fn dispatch_keys(&self, keys: &[Key]) -> Result<Vec<DispatchKey>, Refusal> {
        let named = keys.iter().filter_map(|key| match key {
            Key::Dispatch => Some(Ok(None)),
            Key::Named(groups) => Some(self.named_groups(groups).map(Some)),
            _ => None,
        });
        named.map(|named| Ok(DispatchKey { named: named?, parts: FxHashMap::default() })).collect()
    }

    /// In ascending order, each once.
    fn selected_positions(&self, selection: &Selection) -> Result<Box<dyn Iterator<Item = usize>>, Refusal> {
        let Selection::Dispatches(positions) = selection else { return Ok(Box::new(0..self.rows.len())) };
        let mut positions = positions.iter().map(|&it| self.checked_position(it)).collect::<Result<Vec<_>, _>>()?;
        positions.sort_unstable();
        positions.dedup();
        Ok(Box::new(positions.into_iter()))
    }

    fn group_dispatches(&self, query: &Query, places: &[u32]) -> Result<Grouping, Refusal> {
        let (dispatches, keys) = (&self.workload.dispatches, &query.group_by);
        let mut dispatch_keys = self.dispatch_keys(keys)?;
        // Most keys follow from the launch, which many dispatches share, so they are looked up once for each launch.
        let (mut group_of_launch, mut numbers) = (vec![None; dispatches.launches().len()], FxHashMap::default());
        let (mut groups, mut members) = (Vec::<Group>::new(), Vec::new());
        for position in self.selected_positions(&query.selection)? {
            let row = self.rows[position];
            let kernel = || self.ranking.place_of_row(&self.workload, row);
            let of_launch = |key| self.value_of_launch(key, dispatches.launch(row as usize), kernel());
            let found = group_of_launch[dispatches.launch_id(row as usize).0 as usize].get_or_insert_with(|| {
                let is_selected = places.binary_search(&kernel()).is_ok();
                is_selected.then(|| number_of(&mut numbers, keys.iter().map(of_launch).collect::<Vec<_>>()))
            });
            let Some(mut group) = *found else { continue };
            for key in &mut dispatch_keys {
                let part = (group, key.code(position));
                group = number_of(&mut key.parts, part);
            }
            if group as usize == groups.len() {
                if !dispatch_keys.is_empty() {
                    self.check_size((groups.len() + 1) * query.cells_of_a_group().max(LEAST_VALUES_OF_A_GROUP))?;
                }
                let mut of_dispatch = dispatch_keys.iter().map(|key| key.value(position));
                let keys = keys.iter().filter_map(|key| of_launch(key).or_else(|| of_dispatch.next()));
                groups.push(Group { keys: keys.collect(), totals: Totals::default() });
            }
            let (timed, sum_ns) = dispatches.duration(row as usize).map_or((0, 0.0), |duration| (1, duration.0));
            groups[group as usize].totals.add(Totals { dispatches: 1, timed, sum_ns });
            if !query.metrics.is_empty() {
                members.push((row, group));
            }
        }
        Ok(sorted(groups, members))
    }
}

fn sorted(groups: Vec<Group>, mut members: Vec<(u32, u32)>) -> Grouping {
    let mut numbered: Vec<_> = groups.into_iter().enumerate().collect();
    numbered.sort_unstable_by(|(_, a), (_, b)| a.keys.cmp(&b.keys));
    let mut position_of_number = vec![0; numbered.len()];
    (0..).zip(&numbered).for_each(|(position, (number, _))| position_of_number[*number] = position);
    members.iter_mut().for_each(|(_, group)| *group = position_of_number[*group as usize]);
    Grouping { groups: numbered.into_iter().map(|(_, group)| group).collect(), members: Members::Rows(members) }
}
