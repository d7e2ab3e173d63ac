//! Answers to the questions that plugins ask through `wit/gpu-work.wit`, which documents the fields.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;
use rpc_model::timeline::{ArgumentsId, Category, Place, SliceId, Track};
use rpc_model::{KernelId, Launch, ProcessId, Workload};
use rustc_hash::FxHashMap;

use super::batches::LONGEST_BATCH;
use crate::Report;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Device {
    pub process: u32,
    pub gpu: Option<u32>,
    pub count: u32,
    pub kernels: u32,
    pub selected_kernels: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct WorkKind {
    pub category: Category,
    pub name: u32,
    pub short_name: u32,
    pub arguments: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct WorkBatch {
    pub kind: Vec<u32>,
    pub start: Vec<u64>,
    pub end: Vec<u64>,
    pub launcher: Vec<Option<u32>>,
}

/// The ids of a device's slices. A plain trace has them in order already, and then they take no memory.
enum Ids {
    Consecutive(Range<u32>),
    Listed(Vec<u32>),
}

impl Ids {
    #[inline]
    fn push(&mut self, id: u32) {
        match self {
            Self::Consecutive(ids) if ids.start == ids.end => *ids = id..id + 1,
            Self::Consecutive(ids) if ids.end == id => ids.end += 1,
            Self::Consecutive(ids) => *self = Self::Listed(ids.clone().chain([id]).collect()),
            Self::Listed(ids) => ids.push(id),
        }
    }

    fn window(&self, offset: u32, limit: u32) -> Vec<u32> {
        let (offset, limit) = (offset as usize, limit as usize);
        match self {
            Self::Consecutive(ids) => ids.clone().skip(offset).take(limit).collect(),
            Self::Listed(ids) => ids.iter().skip(offset).take(limit).copied().collect(),
        }
    }
}

struct DeviceWork {
    device: Device,
    ids: Ids,
    latest_start: u64,
    is_in_order: bool,
}

impl DeviceWork {
    #[inline]
    fn add(&mut self, id: u32, start: u64) {
        self.ids.push(id);
        self.device.count += 1;
        self.is_in_order &= self.latest_start <= start;
        self.latest_start = start;
    }
}

/// It is worked out when a plugin first needs it.
#[derive(Default)]
pub(crate) struct WorkIndex {
    devices: Vec<DeviceWork>,
    kinds: Vec<WorkKind>,
    kind_numbers: FxHashMap<WorkKind, u32>,
    /// For a kernel without arguments, as nearly all are.
    kind_of_launch: Vec<u32>,
    has_launchers: bool,
}

/// The devices, and the position among them of each of `tracks` that is a GPU's.
fn devices_of(workload: &Workload, tracks: &[Track]) -> (Vec<Device>, Vec<Option<u32>>) {
    let gpu_of = |track: &Track| if let Place::Gpu(place) = track.place { Some(place.gpu) } else { None };
    let mut only_gpu = BTreeMap::<ProcessId, Option<u32>>::new();
    for (process, gpu) in tracks.iter().filter_map(|track| Some((track.process, gpu_of(track)??))) {
        only_gpu.entry(process).and_modify(|only| *only = only.filter(|&it| it == gpu)).or_insert(Some(gpu));
    }
    let key = |track: &Track| {
        let gpu = gpu_of(track)?.or_else(|| *only_gpu.get(&track.process)?);
        Some((workload.processes.get(track.process.0 as usize).and_then(|it| it.rank), track.process.0, gpu))
    };
    let mut keys: Vec<_> = tracks.iter().filter_map(key).collect();
    keys.sort_unstable();
    keys.dedup();
    let positions = tracks.iter().map(|track| keys.binary_search(&key(track)?).ok().map(|at| at as u32)).collect();
    (keys.into_iter().map(|(_, process, gpu)| Device { process, gpu, ..Device::default() }).collect(), positions)
}

/// [`Workload::kernel_interval`], with its usual case small enough to stand within a loop.
#[inline(always)]
fn interval(workload: &Workload, row: usize) -> Option<(u64, u64)> {
    if workload.long_first_durations.is_some() {
        return workload.kernel_interval(row);
    }
    let start = workload.dispatches.start_ns(row)?;
    Some((start, start.saturating_add(workload.dispatches.whole_duration(row)?)))
}

fn kind_of_kernel(workload: &Workload, kernel: KernelId, arguments: Option<ArgumentsId>) -> WorkKind {
    let name = super::timeline::name_of_kernel(&workload.timelines[0], kernel);
    WorkKind { category: Category::Kernel, name, short_name: name + 1, arguments: arguments.map(|it| it.0) }
}

fn kind_of_stored(workload: &Workload, id: SliceId) -> WorkKind {
    let slice = workload.timelines[0].get(id);
    let (name, arguments) = (slice.name.0, slice.arguments.map(|it| it.0));
    WorkKind { category: slice.category, name, short_name: name, arguments }
}

impl WorkIndex {
    fn number(&mut self, kind: WorkKind) -> u32 {
        *self.kind_numbers.entry(kind).or_insert_with(|| {
            self.kinds.push(kind);
            self.kinds.len() as u32 - 1
        })
    }

    fn of(Report { workload, rows, .. }: &Report) -> Self {
        let (timeline, dispatches) = (&workload.timelines[0], &workload.dispatches);
        let tracks: Vec<Track> =
            timeline.tracks().iter().copied().chain(dispatches.launches().iter().map(Launch::track)).collect();
        let (devices, positions) = devices_of(workload, &tracks);
        let (of_track, of_launch) = positions.split_at(timeline.tracks().len());
        let empty = |device| DeviceWork { device, ids: Ids::Consecutive(0..0), latest_start: 0, is_in_order: true };
        let mut index = Self { devices: devices.into_iter().map(empty).collect(), ..Self::default() };
        let kinds = dispatches.launches().iter().map(|it| index.number(kind_of_kernel(workload, it.kernel, None)));
        index.kind_of_launch = kinds.collect();

        let (first_kernel, mut selected) = (timeline.len() as u32, rows.iter().peekable());
        for row in 0..dispatches.len() as u32 {
            let is_selected = selected.next_if(|&&next| next == row).is_some();
            let device = of_launch[dispatches.launch_id(row as usize).0 as usize];
            let Some(((start, _), device)) = interval(workload, row as usize).zip(device) else { continue };
            let work = &mut index.devices[device as usize];
            work.add(first_kernel + row, start);
            work.device.kernels += 1;
            work.device.selected_kernels += u32::from(is_selected);
            index.has_launchers |= timeline.kernel_launcher(row).is_some();
            if let arguments @ Some(_) = timeline.kernel_arguments(row) {
                index.number(kind_of_kernel(workload, dispatches.launch(row as usize).kernel, arguments));
            }
        }
        for id in timeline.ids().filter(|&id| matches!(timeline.category(id), Category::Copy | Category::Memset)) {
            let slice = timeline.get(id);
            let Some(device) = of_track[slice.track.0 as usize].filter(|_| slice.end.is_some()) else { continue };
            index.devices[device as usize].add(id.0, slice.start);
            index.has_launchers |= timeline.launcher(id).is_some();
            index.number(kind_of_stored(workload, id));
        }

        index.devices.retain(|work| work.device.count > 0);
        for work in index.devices.iter_mut().filter(|work| !work.is_in_order) {
            let mut ids = work.ids.window(0, u32::MAX);
            ids.par_sort_by_key(|&id| match id.checked_sub(first_kernel) {
                Some(row) => dispatches.start_ns(row as usize),
                None => Some(timeline.get(SliceId(id)).start),
            });
            work.ids = Ids::Listed(ids);
        }
        index
    }
}

impl Report {
    fn work_index(&self) -> &WorkIndex {
        self.work_index.get_or_init(|| WorkIndex::of(self))
    }

    pub fn devices(&self) -> Vec<Device> {
        self.work_index().devices.iter().map(|work| work.device).collect()
    }

    pub fn work_kinds(&self, offset: u32, limit: u32) -> Vec<WorkKind> {
        self.work_index().kinds.iter().skip(offset as usize).take(limit.min(LONGEST_BATCH) as usize).copied().collect()
    }

    pub fn work_ids(&self, device: u32, offset: u32, limit: u32) -> Vec<u32> {
        let work = self.work_index().devices.get(device as usize);
        work.map(|work| work.ids.window(offset, limit.min(LONGEST_BATCH))).unwrap_or_default()
    }

    pub fn work(&self, device: u32, offset: u32, limit: u32) -> WorkBatch {
        let (index, workload) = (self.work_index(), &*self.workload);
        let (timeline, dispatches) = (&workload.timelines[0], &workload.dispatches);
        let (ids, first_kernel) = (self.work_ids(device, offset, limit), timeline.len() as u32);
        let count = ids.len();
        let mut batch =
            WorkBatch { kind: vec![0; count], start: vec![0; count], end: vec![0; count], launcher: Vec::new() };
        for (((&id, kind), start), end) in ids.iter().zip(&mut batch.kind).zip(&mut batch.start).zip(&mut batch.end) {
            let Some(row) = id.checked_sub(first_kernel) else {
                let slice = timeline.get(SliceId(id));
                *kind = index.kind_numbers[&kind_of_stored(workload, SliceId(id))];
                (*start, *end) = (slice.start, slice.end.unwrap_or(slice.start));
                continue;
            };
            *kind = match timeline.kernel_arguments(row) {
                None => index.kind_of_launch[dispatches.launch_id(row as usize).0 as usize],
                some => index.kind_numbers[&kind_of_kernel(workload, dispatches.launch(row as usize).kernel, some)],
            };
            (*start, *end) = interval(workload, row as usize).unwrap_or_default();
        }
        if index.has_launchers {
            let launcher = |&id: &u32| match id.checked_sub(first_kernel) {
                Some(row) => timeline.kernel_launcher(row),
                None => timeline.launcher(SliceId(id)),
            };
            batch.launcher = ids.iter().map(|id| Some(launcher(id)?.0)).collect();
        }
        batch
    }
}
