//! The stand-in's answers about each GPU's work, which it makes of its slices.

use std::collections::{BTreeMap, BTreeSet};

use super::Workload;
use crate::Slice;
use crate::gpu_work::{Device, WorkBatch, WorkKind};
use crate::kept_tables::KeptTable;
use crate::timeline::{Category, Place, Track};

fn kind_of(&Slice { category, name, short_name, arguments, .. }: &Slice) -> WorkKind {
    WorkKind { category, name, short_name, arguments }
}

impl Workload {
    /// Each device with its slices, by start.
    fn all_work(&self) -> Vec<(Device, Vec<Slice>)> {
        let (tracks, processes) = (self.tracks(0), self.processes());
        let gpu_of = |track: &Track| if let Place::Gpu(place) = track.place { place.gpu } else { None };
        let mut all = BTreeMap::<_, Vec<Slice>>::new();
        let work = self.slice_batch(0, &[Category::Kernel, Category::Copy, Category::Memset], 0, u32::MAX);
        for slice in work.into_rows().filter(|slice| slice.end.is_some()) {
            let track = &tracks[slice.track as usize];
            let gpus: BTreeSet<u32> =
                tracks.iter().filter(|it| it.process == track.process).filter_map(gpu_of).collect();
            let gpu = gpu_of(track).or(gpus.first().copied().filter(|_| gpus.len() == 1));
            all.entry((processes[track.process as usize].rank, track.process, gpu)).or_default().push(slice);
        }
        let described = all.into_iter().map(|((_, process, gpu), mut slices)| {
            slices.sort_by_key(|slice| (slice.start, slice.category != Category::Kernel));
            let kernels = slices.iter().filter(|slice| slice.category == Category::Kernel).count() as u32;
            let selected_kernels = slices.iter().filter(|slice| slice.dispatch.is_some()).count() as u32;
            (Device { process, gpu, count: slices.len() as u32, kernels, selected_kernels }, slices)
        });
        described.collect()
    }

    fn work_window(&self, device: u32, offset: u32, limit: u32) -> Vec<Slice> {
        let slices = self.all_work().into_iter().nth(device as usize).map(|(_, slices)| slices).unwrap_or_default();
        slices.into_iter().skip(offset as usize).take(limit as usize).collect()
    }

    pub fn devices(&self) -> Vec<Device> {
        self.all_work().into_iter().map(|(device, _)| device).collect()
    }

    pub(crate) fn kind_batch(&self, offset: u32, limit: u32) -> Vec<WorkKind> {
        let mut kinds = Vec::new();
        for kind in self.all_work().iter().flat_map(|(_, slices)| slices).map(kind_of) {
            if !kinds.contains(&kind) {
                kinds.push(kind);
            }
        }
        kinds.into_iter().skip(offset as usize).take(limit as usize).collect()
    }

    pub fn work(&self, device: u32, offset: u32, limit: u32) -> WorkBatch {
        let (slices, kinds) = (self.work_window(device, offset, limit), self.work_kinds());
        let number = |slice: &Slice| kinds.iter().position(|kind| *kind == kind_of(slice)).unwrap_or_default() as u32;
        let has_launchers = self.all_work().iter().flat_map(|(_, slices)| slices).any(|slice| slice.parent.is_some());
        WorkBatch {
            kind: slices.iter().map(number).collect(),
            start: slices.iter().map(|slice| slice.start).collect(),
            end: slices.iter().filter_map(|slice| slice.end).collect(),
            launcher: slices.iter().filter(|_| has_launchers).map(|slice| slice.parent).collect(),
        }
    }

    pub fn work_ids(&self, device: u32, offset: u32, limit: u32) -> Vec<u32> {
        self.work_window(device, offset, limit).iter().map(|slice| slice.id).collect()
    }

    pub fn unrecorded_dispatches(&self) -> u64 {
        self.timelines.unrecorded_dispatches
    }

    pub fn kept_tables(&self) -> Vec<Vec<KeptTable>> {
        self.kept.clone()
    }
}
