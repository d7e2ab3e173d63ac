//! Reads what each GPU did, and which calls launched it. Of the host's other slices, none is kept.

use std::collections::BTreeMap;
use std::ops::Range;

use rpc_ancestry::Ancestry;
use rpc_plugin_api::timeline::{Category, Place, Process, TimelineInfo, Track};
use rpc_plugin_api::{Slice, Workload};

use crate::TIMELINE;
use crate::labels::{Label, Labeller, Labels};

/// Stands for a missing position, which keeps an event at 32 bytes.
const NONE: u32 = u32::MAX;

/// A kernel, a copy or a memset.
#[derive(Clone, Copy)]
pub struct Event {
    pub start: u64,
    pub end: u64,
    gpu: u32,
    label: u32,
    launch: u32,
    dispatch: u32,
}

impl Event {
    pub fn duration(&self) -> f64 {
        (self.end - self.start) as f64
    }

    pub fn label_number(&self) -> usize {
        self.label as usize
    }

    /// A position in [`Recording::launches`].
    pub fn launch_number(&self) -> Option<usize> {
        (self.launch != NONE).then_some(self.launch as usize)
    }

    /// The position of its dispatch, if it is a kernel that the filters select.
    pub fn dispatch(&self) -> Option<u64> {
        (self.dispatch != NONE).then_some(self.dispatch.into())
    }
}

/// The host's slice that launched one or more events.
#[derive(Clone, Copy)]
pub struct Launch {
    pub start: u64,
    pub end: u64,
    pub track: u32,
    /// The number of its name, if it is the runtime's call, and not only a range around an unrecorded one.
    pub call: Option<u32>,
}

/// One GPU, as one process used it.
pub struct Device {
    pub name: String,
    pub process: u32,
    /// In [`Recording::events`]. It is never empty.
    pub events: Range<usize>,
}

pub struct Recording {
    pub info: TimelineInfo,
    pub tracks: Vec<Track>,
    pub devices: Vec<Device>,
    /// By device, and then by start.
    pub events: Vec<Event>,
    pub labels: Labels,
    pub launches: Vec<Launch>,
    /// For each slice, its position in `launches`. It is empty if there are none.
    launch_of_slice: Vec<u32>,
    /// The filters leave out some kernels of these devices.
    pub is_filtered: bool,
}

type DeviceKey = (Option<u32>, u32, Option<u32>);

/// The rank, process and GPU of each track of a GPU.
fn device_keys(tracks: &[Track], processes: &[Process]) -> Vec<Option<DeviceKey>> {
    let gpu_of = |track: &Track| if let Place::Gpu(place) = track.place { Some(place.gpu) } else { None };
    let mut only_gpu = BTreeMap::<u32, Option<u32>>::new();
    for (process, gpu) in tracks.iter().filter_map(|track| Some((track.process, gpu_of(track)??))) {
        only_gpu.entry(process).and_modify(|only| *only = only.filter(|&it| it == gpu)).or_insert(Some(gpu));
    }
    // A copy often names no GPU. In a process with one GPU, it is that one's.
    let key = |track: &Track| {
        let gpu = gpu_of(track)?.or_else(|| *only_gpu.get(&track.process)?);
        Some((processes.get(track.process as usize).and_then(|process| process.rank), track.process, gpu))
    };
    tracks.iter().map(key).collect()
}

fn device_name((rank, process, gpu): DeviceKey, processes: &[Process]) -> String {
    let gpu = gpu.map_or("GPU".to_owned(), |gpu| format!("GPU {gpu}"));
    match (rank, processes.get(process as usize).filter(|_| processes.len() > 1)) {
        (Some(rank), _) => format!("rank {rank}, {gpu}"),
        (None, Some(process)) => format!("process {}, {gpu}", process.label),
        (None, None) => gpu,
    }
}

impl Recording {
    /// None if no GPU did anything at a known time.
    pub fn read(workload: &Workload) -> Option<Self> {
        let info = workload.timelines().into_iter().next()?;
        let (tracks, processes) = (workload.tracks(TIMELINE), workload.processes());
        let of_tracks = device_keys(&tracks, &processes);
        let mut keys: Vec<DeviceKey> = of_tracks.iter().flatten().copied().collect();
        keys.sort_unstable();
        keys.dedup();
        let of_tracks: Vec<_> = of_tracks.into_iter().map(|key| keys.binary_search(&key?).ok()).collect();

        let has_operators = info.categories.iter().any(|it| matches!(it, Category::Operator | Category::Range));
        let is_call = |slice: &Slice| slice.category == Category::RuntimeCall;
        let climbs = |slice: &Slice| is_call(slice) || has_operators && slice.category != Category::Operator;
        // Room for a few copies, since growing would double the largest allocation.
        let dispatches = workload.info().dispatch_count.min(info.id_count.into()) as usize;
        let mut events = Vec::with_capacity(dispatches + dispatches / 8);
        let (mut labeller, mut launches, mut launch_of_slice) = (Labeller::default(), Vec::new(), Vec::new());
        let (mut has_selected, mut has_unselected) = (vec![false; keys.len()], vec![false; keys.len()]);
        for batch in workload.slice_batches(&info, &[Category::Kernel, Category::Copy, Category::Memset]) {
            let ancestry = Ancestry::of(workload, TIMELINE, &batch, climbs);
            let operators = labeller.operators_among(workload, &ancestry);
            for slice in batch.into_rows() {
                let (Some(gpu), Some(end)) = (of_tracks[slice.track as usize], slice.end) else { continue };
                // HIP's call is the launch, and not the call of HSA within it.
                let call = ancestry.above(&slice).take_while(|above| is_call(above)).last();
                let launch = call.or_else(|| ancestry.above(&slice).next()).map_or(NONE, |launcher| {
                    launch_of_slice.resize(info.id_count as usize, NONE);
                    let number = &mut launch_of_slice[launcher.id as usize];
                    if *number == NONE {
                        *number = launches.len() as u32;
                        let call = is_call(launcher).then_some(launcher.name);
                        let (start, track) = (launcher.start, launcher.track);
                        launches.push(Launch { start, end: launcher.end.unwrap_or(start), track, call });
                    }
                    *number
                });
                let operator = ancestry.above(&slice).find_map(|above| operators.get(&above.id).copied());
                has_selected[gpu] |= slice.dispatch.is_some();
                has_unselected[gpu] |= slice.category == Category::Kernel && slice.dispatch.is_none();
                events.push(Event {
                    start: slice.start,
                    end: end.max(slice.start),
                    gpu: gpu as u32,
                    label: labeller.number(&slice, operator),
                    launch,
                    dispatch: slice.dispatch.map_or(NONE, |position| position as u32),
                });
            }
        }
        events.sort_unstable_by_key(|event| (event.gpu, event.start, event.dispatch));

        let (mut devices, mut first, mut is_filtered) = (Vec::new(), 0, false);
        for own in events.chunk_by(|a, b| a.gpu == b.gpu) {
            let (gpu, range) = (own[0].gpu as usize, first..first + own.len());
            first = range.end;
            // A filter on GPUs or ranks leaves out whole devices.
            if has_selected[gpu] || !has_unselected[gpu] || !has_selected.contains(&true) {
                is_filtered |= has_unselected[gpu];
                devices.push(Device { name: device_name(keys[gpu], &processes), process: keys[gpu].1, events: range });
            }
        }
        let labels = labeller.finish(workload);
        let recording = Self { info, tracks, devices, events, labels, launches, launch_of_slice, is_filtered };
        (!recording.devices.is_empty()).then_some(recording)
    }

    pub fn label(&self, event: &Event) -> &Label {
        &self.labels.all[event.label_number()]
    }

    pub fn launch(&self, event: &Event) -> Option<&Launch> {
        self.launches.get(event.launch_number()?)
    }

    pub fn has_work(&self, slice: &Slice) -> bool {
        self.launch_of_slice.get(slice.id as usize).is_some_and(|&launch| launch != NONE)
    }

    pub fn has(&self, category: Category) -> bool {
        self.info.categories.contains(&category)
    }
}
