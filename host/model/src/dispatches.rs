//! Kernel launches, stored as narrow columns so that tens of millions fit in memory.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::RegisterCensus;
use crate::words::Words;

/// The id that the profiler gave a dispatch within its process.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DispatchId(pub u64);

/// A position in [`KernelNames`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KernelId(pub u32);

/// A position in [`crate::Workload::processes`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ProcessId(pub u32);

/// A duration. It has fractions where it is a mean over passes.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Nanoseconds(pub f64);

/// Interned kernel names.
#[derive(Debug, Default, Clone)]
pub struct KernelNames {
    names: Vec<Arc<str>>,
    ids: FxHashMap<Arc<str>, KernelId>,
}

impl KernelNames {
    pub fn intern(&mut self, name: &str) -> KernelId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let (id, name) = (KernelId(self.names.len() as u32), Arc::<str>::from(name));
        self.names.push(name.clone());
        self.ids.insert(name, id);
        id
    }

    pub fn find(&self, name: &str) -> Option<KernelId> {
        self.ids.get(name).copied()
    }

    pub fn name(&self, id: KernelId) -> &str {
        &self.names[id.0 as usize]
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

/// A launch's size and resources, as far as they were recorded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    /// In work-items.
    pub grid_size: Option<u64>,
    pub workgroup_size: Option<u32>,
    /// For each workgroup.
    pub lds_bytes: Option<u32>,
    /// For each work-item.
    pub scratch_bytes: Option<u32>,
    pub arch_vgprs: Option<u32>,
    pub accum_vgprs: Option<u32>,
    pub sgprs: Option<u32>,
}

/// What tells one kernel's launches apart when counters take turns over them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LaunchSize {
    pub grid_size: Option<u64>,
    pub workgroup_size: Option<u32>,
    pub lds_bytes: Option<u32>,
}

impl Shape {
    pub fn size(&self) -> LaunchSize {
        LaunchSize { grid_size: self.grid_size, workgroup_size: self.workgroup_size, lds_bytes: self.lds_bytes }
    }
}

/// A launch's extent along x, y and z. [`Shape`] has the products, which more formats record.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Dimensions {
    /// In work-items.
    pub grid: [u64; 3],
    pub workgroup: [u64; 3],
}

impl Dimensions {
    pub fn of(grid: Option<[u64; 3]>, workgroup: Option<[u64; 3]>) -> Option<Self> {
        Some(Self { grid: grid?, workgroup: workgroup? })
    }
}

/// What many dispatches have in common, stored once.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Launch {
    pub kernel: KernelId,
    pub process: ProcessId,
    pub gpu: Option<u32>,
    /// The hardware's. Several of the runtime's streams may share one.
    pub queue: Option<u64>,
    pub stream: Option<u64>,
    pub shape: Shape,
    pub dimensions: Option<Dimensions>,
}

/// A position in [`Dispatches::launches`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct LaunchId(pub u32);

/// When a dispatch ran, as far as that is known.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Timing {
    pub start_ns: Option<u64>,
    pub duration: Option<Nanoseconds>,
}

impl Timing {
    /// An end that is not after the start leaves the duration unknown.
    #[inline]
    pub fn between(start_ns: u64, end_ns: u64) -> Self {
        Self {
            start_ns: Some(start_ns),
            duration: (end_ns > start_ns).then(|| Nanoseconds((end_ns - start_ns) as f64)),
        }
    }
}

/// One row of [`Dispatches`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dispatch {
    pub id: DispatchId,
    pub launch: Launch,
    pub start_ns: Option<u64>,
    pub duration: Option<Nanoseconds>,
    /// It holds at least one counter. The others were only timed.
    pub counted: bool,
}

const UNKNOWN_START: u64 = u64::MAX;
const NARROW: u64 = u32::MAX as u64;

/// Nearly all durations are whole and under four seconds, and stand for themselves. The others keep their bits,
/// which no such number equals. Only a positive duration is known.
#[inline]
fn duration_word(duration: Option<Nanoseconds>) -> u64 {
    match duration {
        Some(Nanoseconds(whole)) if f64::from(whole as u32) == whole => whole as u64,
        Some(Nanoseconds(other)) if other >= f64::MIN_POSITIVE => other.to_bits(),
        _ => 0,
    }
}

/// All dispatches, in the order of the counter columns' rows.
#[derive(Debug, Default, Clone)]
pub struct Dispatches {
    /// Of the launches, and of the other kernels that the recording lists.
    pub registers: RegisterCensus,
    launches: Vec<Launch>,
    launch_numbers: FxHashMap<Launch, u32>,
    launch: Vec<u32>,
    id: Words,
    start_ns: Vec<u64>,
    duration: Words,
    counted: Vec<bool>,
}

impl Dispatches {
    pub fn push(&mut self, dispatch: Dispatch) {
        let launch = self.intern(dispatch.launch);
        let timing = Timing { start_ns: dispatch.start_ns, duration: dispatch.duration };
        self.push_interned(dispatch.id, launch, timing, dispatch.counted);
    }

    pub fn intern(&mut self, launch: Launch) -> LaunchId {
        LaunchId(*self.launch_numbers.entry(launch).or_insert_with(|| {
            self.registers.merge(RegisterCensus::of_kernel(launch.shape.arch_vgprs, launch.shape.accum_vgprs));
            self.launches.push(launch);
            self.launches.len() as u32 - 1
        }))
    }

    /// [`Self::push`] for a reader that remembers its launches, and so saves looking each one up.
    #[inline]
    pub fn push_interned(&mut self, id: DispatchId, launch: LaunchId, timing: Timing, counted: bool) {
        self.launch.push(launch.0);
        self.id.push(id.0);
        self.start_ns.push(timing.start_ns.unwrap_or(UNKNOWN_START));
        self.duration.push(duration_word(timing.duration));
        self.counted.push(counted);
    }

    pub fn set_timing(&mut self, row: usize, timing: Timing) {
        self.start_ns[row] = timing.start_ns.unwrap_or(UNKNOWN_START);
        self.duration.set(row, duration_word(timing.duration));
    }

    pub fn set_id(&mut self, row: usize, id: DispatchId) {
        self.id.set(row, id.0);
    }

    pub fn set_counted(&mut self, row: usize, counted: bool) {
        self.counted[row] = counted;
    }

    /// Changes every launch, such as to number its GPU another way.
    pub fn change_launches(&mut self, mut change: impl FnMut(&mut Launch)) {
        self.launch_numbers.clear();
        let mut numbers = Vec::with_capacity(self.launches.len());
        for mut launch in std::mem::take(&mut self.launches) {
            change(&mut launch);
            numbers.push(self.intern(launch).0);
        }
        if numbers.len() != self.launches.len() {
            self.launch.iter_mut().for_each(|number| *number = numbers[*number as usize]);
        }
    }

    /// Keeps the given rows, in that order.
    pub fn reorder(&mut self, rows: &[u32]) {
        fn pick<T: Copy>(column: &mut Vec<T>, rows: &[u32]) {
            *column = rows.iter().map(|&row| column[row as usize]).collect();
        }
        pick(&mut self.launch, rows);
        self.id.reorder(rows);
        pick(&mut self.start_ns, rows);
        self.duration.reorder(rows);
        pick(&mut self.counted, rows);
    }

    #[inline]
    pub fn launch_id(&self, row: usize) -> LaunchId {
        LaunchId(self.launch[row])
    }

    #[inline]
    pub fn timing(&self, row: usize) -> Timing {
        Timing { start_ns: self.start_ns(row), duration: self.duration(row) }
    }

    #[inline]
    pub fn start_ns(&self, row: usize) -> Option<u64> {
        Some(self.start_ns[row]).filter(|&start| start != UNKNOWN_START)
    }

    /// Rounded to nanoseconds.
    #[inline]
    pub fn whole_duration(&self, row: usize) -> Option<u64> {
        match self.duration.get(row) {
            0 => None,
            whole @ ..=NARROW => Some(whole),
            bits => Some(f64::from_bits(bits).round() as u64),
        }
    }

    pub fn len(&self) -> usize {
        self.launch.len()
    }

    pub fn is_empty(&self) -> bool {
        self.launch.is_empty()
    }

    pub fn get(&self, row: usize) -> Dispatch {
        Dispatch {
            id: self.id(row),
            launch: *self.launch(row),
            start_ns: self.timing(row).start_ns,
            duration: self.duration(row),
            counted: self.counted(row),
        }
    }

    #[inline]
    pub fn id(&self, row: usize) -> DispatchId {
        DispatchId(self.id.get(row))
    }

    #[inline]
    pub fn launch(&self, row: usize) -> &Launch {
        &self.launches[self.launch[row] as usize]
    }

    #[inline]
    pub fn duration(&self, row: usize) -> Option<Nanoseconds> {
        match self.duration.get(row) {
            0 => None,
            whole @ ..=NARROW => Some(Nanoseconds(f64::from(whole as u32))),
            bits => Some(Nanoseconds(f64::from_bits(bits))),
        }
    }

    #[inline]
    pub fn counted(&self, row: usize) -> bool {
        self.counted[row]
    }

    /// Each distinct launch once.
    pub fn launches(&self) -> &[Launch] {
        &self.launches
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_and_durations_of_any_size_come_back_after_reordering() {
        let rows =
            [(1, Some(7.0)), (1 << 40, Some(0.25)), (3, None), (u64::MAX, Some(5e9)), (5, Some(4_294_967_295.0))];
        let mut dispatches = Dispatches::default();
        let launch = dispatches.intern(Launch::default());
        for (id, duration) in rows {
            dispatches.push_interned(
                DispatchId(id),
                launch,
                Timing { start_ns: None, duration: duration.map(Nanoseconds) },
                true,
            );
        }
        dispatches.reorder(&[4, 3, 2, 1, 0]);
        let read = (0..5).rev().map(|row| (dispatches.id(row).0, dispatches.duration(row).map(|duration| duration.0)));
        assert_eq!(read.collect::<Vec<_>>(), rows);
    }
}
