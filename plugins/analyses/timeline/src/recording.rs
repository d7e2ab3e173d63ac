//! What each GPU did, and which calls launched it. The work itself stays in the host, and is read again for each pass.

use std::ops::Range;

use rpc_ancestry::Ancestry;
use rpc_plugin_api::gpu_work::{self, WorkBatch};
use rpc_plugin_api::timeline::{Category, Process, TimelineInfo, Track};
use rpc_plugin_api::{Slice, Workload};

use crate::TIMELINE;
use crate::labels::{Label, Labeller, Labels};

/// Stands for a missing position, which keeps events and launches small.
const NONE: u32 = u32::MAX;
/// So many events stay in a core's cache on their way from the host.
const BATCH: u32 = 1 << 12;

/// A kernel, a copy or a memset.
#[derive(Clone, Copy)]
pub struct Event {
    pub start: u64,
    pub end: u64,
    label: u32,
    launch: u32,
}

impl Event {
    pub fn duration(&self) -> f64 {
        (self.end - self.start) as f64
    }

    #[inline]
    pub fn label_number(&self) -> usize {
        self.label as usize
    }

    /// A position in [`Recording::launches`].
    #[inline]
    pub fn launch_number(&self) -> Option<usize> {
        (self.launch != NONE).then_some(self.launch as usize)
    }
}

/// Consecutive events, in the columns that the host gave.
pub struct Batch {
    label: Vec<u32>,
    start: Vec<u64>,
    end: Vec<u64>,
    /// It is empty if there are no launches.
    launch: Vec<u32>,
}

impl Batch {
    pub fn positions(&self) -> Range<usize> {
        0..self.label.len()
    }

    #[inline(always)]
    pub fn event(&self, at: usize) -> Event {
        let launch = self.launch.get(at).copied().unwrap_or(NONE);
        Event { start: self.start[at], end: self.end[at], label: self.label[at], launch }
    }

    fn into_events(self) -> impl Iterator<Item = Event> {
        self.positions().map(move |at| self.event(at))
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
    operator: u32,
}

/// One GPU, as one process used it.
pub struct Device {
    pub name: String,
    pub process: u32,
    /// Of its events. It is at least 1.
    pub count: u32,
    pub has_launches: bool,
    /// The host's.
    number: u32,
}

pub struct Recording<'a> {
    pub workload: &'a Workload,
    pub info: TimelineInfo,
    pub tracks: Vec<Track>,
    pub devices: Vec<Device>,
    pub labels: Labels,
    pub launches: Vec<Launch>,
    /// For each slice, its position in `launches`. It is empty if there are none.
    launch_of_slice: Vec<u32>,
    /// The filters leave out some kernels of these devices.
    pub is_filtered: bool,
}

fn device_name(device: &gpu_work::Device, processes: &[Process]) -> String {
    let gpu = device.gpu.map_or("GPU".to_owned(), |gpu| format!("GPU {gpu}"));
    match processes.get(device.process as usize) {
        Some(Process { rank: Some(rank), .. }) => format!("rank {rank}, {gpu}"),
        Some(process) if processes.len() > 1 => format!("process {}, {gpu}", process.label),
        _ => gpu,
    }
}

fn offsets(count: u32) -> impl Iterator<Item = u32> {
    (0..count).step_by(BATCH as usize)
}

/// Finds the launch and the operator of all work.
struct LaunchReader<'a> {
    workload: &'a Workload,
    info: &'a TimelineInfo,
    labeller: Labeller,
    launches: Vec<Launch>,
    launch_of_slice: Vec<u32>,
}

impl LaunchReader<'_> {
    /// Says whether any of the batch has a launch.
    fn add(&mut self, batch: &WorkBatch) -> bool {
        let has_operators = self.info.categories.iter().any(|it| matches!(it, Category::Operator | Category::Range));
        let is_call = |slice: &Slice| slice.category == Category::RuntimeCall;
        let climbs = |slice: &Slice| is_call(slice) || has_operators && slice.category != Category::Operator;
        let ancestry = Ancestry::of_launchers(self.workload, TIMELINE, &batch.launcher, climbs);
        let operators = self.labeller.operators_among(self.workload, &ancestry);
        if self.launch_of_slice.is_empty() {
            self.launch_of_slice = vec![NONE; self.info.id_count as usize];
            // A launch is a slice, and so is its work. Room that stays unused takes no memory, unlike outgrown room.
            self.launches.reserve(self.launch_of_slice.len() / 2);
        }
        let mut has_launches = false;
        for (&kind, &id) in batch.kind.iter().zip(&batch.launcher) {
            let above = || ancestry.upwards_from(id);
            let Some(innermost) = above().next() else { continue };
            // HIP's call is the launch, and not the call of HSA within it.
            let launcher = above().take_while(|above| is_call(above)).last().unwrap_or(innermost);
            let operator = above().find_map(|above| operators.get(&above.id).copied());
            if self.launch_of_slice[launcher.id as usize] == NONE {
                self.launch_of_slice[launcher.id as usize] = self.launches.len() as u32;
                let Slice { start, end, track, name, .. } = *launcher;
                let (call, operator) = (is_call(launcher).then_some(name), operator.unwrap_or(NONE));
                self.launches.push(Launch { start, end: end.unwrap_or(start), track, call, operator });
            }
            self.launch_of_slice[innermost.id as usize] = self.launch_of_slice[launcher.id as usize];
            operator.into_iter().for_each(|operator| self.labeller.add(kind, operator));
            has_launches = true;
        }
        has_launches
    }
}

impl<'a> Recording<'a> {
    /// None if no GPU did anything at a known time.
    pub fn read(workload: &'a Workload) -> Option<Self> {
        let info = workload.timelines().into_iter().next()?;
        let (all, processes) = (workload.devices(), workload.processes());
        let labeller = Labeller::of(workload.work_kinds());
        let mut reader =
            LaunchReader { workload, info: &info, labeller, launches: Vec::new(), launch_of_slice: Vec::new() };
        let is_any_selected = all.iter().any(|device| device.selected_kernels > 0);
        let (mut devices, mut is_filtered) = (Vec::new(), false);
        for (number, device) in (0..).zip(&all) {
            let batches = offsets(device.count).map(|offset| workload.work(number, offset, BATCH));
            let batches = batches.take_while(|batch| !batch.launcher.is_empty());
            let has_launches = batches.fold(false, |has_launches, batch| reader.add(&batch) | has_launches);
            // A filter on GPUs or ranks leaves out whole devices.
            if device.selected_kernels > 0 || device.kernels == 0 || !is_any_selected {
                is_filtered |= device.selected_kernels < device.kernels;
                let name = device_name(device, &processes);
                devices.push(Device { name, process: device.process, count: device.count, has_launches, number });
            }
        }
        let LaunchReader { labeller, launches, launch_of_slice, .. } = reader;
        let (tracks, labels) = (workload.tracks(TIMELINE), labeller.finish(workload));
        let recording = Self { workload, info, tracks, devices, labels, launches, launch_of_slice, is_filtered };
        (!recording.devices.is_empty()).then_some(recording)
    }

    fn batch(&self, device: &Device, offset: u32, limit: u32) -> Batch {
        let WorkBatch { kind: mut label, start, end, launcher } = self.workload.work(device.number, offset, limit);
        let launch: Vec<u32> =
            launcher.iter().map(|id| id.map_or(NONE, |id| self.launch_of_slice[id as usize])).collect();
        for (label, &launch) in label.iter_mut().zip(&launch) {
            if let Some(launch) = self.launches.get(launch as usize).filter(|launch| launch.operator != NONE) {
                *label = self.labels.within_operator(*label, launch.operator);
            }
        }
        Batch { label, start, end, launch }
    }

    /// A device's events by start. A loop over each batch is several times faster than [`Self::events`].
    pub fn batches(&self, device: &Device) -> impl Iterator<Item = Batch> {
        offsets(device.count).map(move |offset| self.batch(device, offset, BATCH))
    }

    pub fn events(&self, device: &Device) -> impl Iterator<Item = Event> {
        self.batches(device).flat_map(Batch::into_events)
    }

    /// The start of the event at a position below the device's count.
    pub fn start_of(&self, device: &Device, position: u32) -> u64 {
        self.batch(device, position, 1).start[0]
    }

    /// The events of the kernels that the filters select, each with the position of its dispatch.
    pub fn dispatches(&self, device: &Device) -> impl Iterator<Item = (Event, u64)> {
        let of_batch = move |offset| {
            let ids = self.workload.work_ids(device.number, offset, BATCH);
            let slices =
                self.batch(device, offset, BATCH).into_events().zip(self.workload.slices_with_ids(TIMELINE, &ids));
            slices.filter_map(|(event, slice)| Some((event, slice.dispatch?))).collect::<Vec<_>>()
        };
        offsets(device.count).flat_map(of_batch)
    }

    pub fn label(&self, event: &Event) -> &Label {
        &self.labels.all[event.label_number()]
    }

    #[inline]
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
