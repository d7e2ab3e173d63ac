//! Turns the rows of an rpd database into dispatches and a timeline. The calls come first.

use std::collections::BTreeSet;
use std::path::Path;

use rpc_model::timeline::{Argument, ArgumentValue, Category, GpuPlace, Place, Slice, SliceId, Track};
use rpc_model::{Launch, Note, ProcessId, Shape, listed, printable};
use rusqlite::types::ValueRef;
use rusqlite::{Result, Row};
use rustc_hash::FxHashMap;

use crate::passes::{ProcessKey, Run};
use crate::traces::unnumbered::{CallSizes, UnnumberedKernel, add_in_start_order, shape_of};

const RANGE: &str = "UserMarker";
/// The tracer notes the time of its own callback under this name, if it runs on roctracer.
const OF_ROCTRACER: &str = "hcc_activity_callback";
/// On rocprofiler-sdk the tracer names copies like this. It gives all of them GPU 0, and cuts their sizes to 32 bits.
const COPY_OF_THE_SDK: &str = "MEMORY_COPY_";
const DIRECTIONS: [(&str, &str); 4] = [
    ("hosttodevice", "host_to_device"),
    ("devicetohost", "device_to_host"),
    ("devicetodevice", "device_to_device"),
    ("hosttohost", "host_to_host"),
];

/// Anything but a whole number that is not negative is unknown. The tracer writes an empty text for that.
fn whole(row: &Row, column: usize) -> Result<Option<u64>> {
    Ok(if let ValueRef::Integer(value) = row.get_ref(column)? { value.try_into().ok() } else { None })
}

fn text(row: &Row, column: usize) -> Result<String> {
    Ok(String::from_utf8_lossy(row.get_ref(column)?.as_bytes().unwrap_or_default()).into_owned())
}

fn times(row: &Row, first_column: usize) -> Result<Option<(u64, u64)>> {
    Ok(whole(row, first_column)?.zip(whole(row, first_column + 1)?).filter(|(start, end)| start <= end))
}

fn extents(row: &Row, first_column: usize) -> Result<Option<[u64; 3]>> {
    let (x, y, z) = (whole(row, first_column)?, whole(row, first_column + 1)?, whole(row, first_column + 2)?);
    Ok(x.zip(y).zip(z).map(|((x, y), z)| [x, y, z]))
}

fn category_of(kind: &str) -> Option<Category> {
    let kind = kind.to_ascii_lowercase();
    let has = |parts: &[&str]| parts.iter().any(|part| kind.contains(part));
    let known = [
        (has(&["kernel", "task"]), Category::Kernel),
        (has(&["copy", "memcpy"]), Category::Copy),
        (has(&["fill", "memset"]), Category::Memset),
    ];
    known.into_iter().find(|(is_it, _)| *is_it).map(|(_, category)| category)
}

pub struct Records {
    run: Run,
    /// By the id of the row.
    calls: FxHashMap<u64, SliceId>,
    kernels: Vec<UnnumberedKernel>,
    /// The process that was last seen to use each GPU.
    users: FxHashMap<Option<u32>, ProcessId>,
    unread: BTreeSet<String>,
    untimed: usize,
}

impl Records {
    pub fn new(path: &Path) -> Self {
        let (calls, kernels, users, unread, untimed) = Default::default();
        Self { run: Run::new(path), calls, kernels, users, unread, untimed }
    }

    /// A row of `calls.sql`.
    pub fn add_call(&mut self, row: &Row) -> Result<()> {
        let Some((start, end)) = times(row, 3)? else {
            self.untimed += 1;
            return Ok(());
        };
        let (category, name) = match text(row, 5)? {
            // A mark has no length.
            name if name == RANGE && start == end => return Ok(()),
            name if name == RANGE => (Category::Range, text(row, 6)?),
            name if name.starts_with("nccl") => (Category::CollectiveCall, name),
            name => (Category::RuntimeCall, name),
        };
        let process = self.run.names.process(&ProcessKey { pid: whole(row, 1)?, ..ProcessKey::default() });
        let (timeline, id) = (&mut self.run.timeline, whole(row, 0)?);
        let track = timeline.add_track(Track { process, place: Place::Thread(whole(row, 2)?.unwrap_or(0)) });
        let slice = Slice::new(track, category, timeline.dictionary.intern(&name), start, Some(end));
        let slice = timeline.push(Slice { correlation: id.filter(|_| category != Category::Range), ..slice });
        self.calls.extend(id.map(|id| (id, slice)));
        Ok(())
    }

    /// Work whose call was not recorded belongs to the only process, or else to the last that used its GPU.
    fn process_of(&mut self, launcher: Option<SliceId>, gpu: Option<u32>) -> ProcessId {
        let known = launcher.map(|call| self.run.timeline.track_of(call).process).or(self.users.get(&gpu).copied());
        let process = match known {
            Some(process) => process,
            None if self.run.names.processes().len() == 1 => ProcessId(0),
            None => self.run.names.process(&ProcessKey::default()),
        };
        self.users.insert(gpu, process);
        process
    }

    /// A row of `operations.sql`.
    pub fn add_operation(&mut self, row: &Row) -> Result<()> {
        let kind = text(row, 4)?;
        let Some(category) = category_of(&kind) else {
            self.unread.insert(kind);
            return Ok(());
        };
        let Some((start_ns, end_ns)) = times(row, 2)? else {
            self.untimed += 1;
            return Ok(());
        };
        let is_reliable = !kind.starts_with(COPY_OF_THE_SDK);
        let gpu = whole(row, 0)?.filter(|_| is_reliable).and_then(|gpu| gpu.try_into().ok());
        let (queue, cause) = (whole(row, 1)?.filter(|_| is_reliable), whole(row, 6)?);
        let launcher = cause.and_then(|id| self.calls.get(&id).copied());
        let process = self.process_of(launcher, gpu);
        if category == Category::Kernel {
            let kernel = self.run.names.kernels.intern(&text(row, 5)?);
            let launch = self.with_sizes(Launch { kernel, process, gpu, queue, ..Launch::default() }, launcher, row)?;
            let launch = self.run.dispatches.intern(launch);
            self.kernels.push(UnnumberedKernel { launch, start_ns, end_ns, launcher, arguments: None });
            return Ok(());
        }
        let (timeline, letters) = (&mut self.run.timeline, kind.replace('_', "").to_ascii_lowercase());
        let bytes = whole(row, 7)?.filter(|&bytes| is_reliable && bytes > 0).map(u64::cast_signed);
        let direction = DIRECTIONS.iter().find(|(recorded, _)| letters.contains(recorded));
        let direction = direction.map(|(_, direction)| ArgumentValue::Text(timeline.dictionary.intern(direction)));
        let known = [("bytes", bytes.map(ArgumentValue::Integer)), ("direction", direction)];
        let known: Vec<_> =
            known.into_iter().filter_map(|(name, value)| Some(Argument { name, value: value? })).collect();
        let arguments = timeline.dictionary.intern_arguments(&known);
        let track = timeline.add_track(Track { process, place: Place::Gpu(GpuPlace { gpu, queue, stream: None }) });
        let slice = Slice::new(track, category, timeline.dictionary.intern(&kind), start_ns, Some(end_ns));
        let slice = timeline.push(Slice { correlation: cause, arguments, ..slice });
        if let Some(launcher) = launcher {
            timeline.set_launcher(slice, launcher);
        }
        Ok(())
    }

    /// On roctracer and CUPTI the tracer copies the call's grid. On rocprofiler-sdk it records work-items, and no
    /// column says which it did. Without a sign of the first two, the grid stays unknown.
    fn with_sizes(&self, launch: Launch, launcher: Option<SliceId>, row: &Row) -> Result<Launch> {
        let (Some(grid), Some(workgroup), Some(call)) = (extents(row, 8)?, extents(row, 11)?, launcher) else {
            return Ok(launch);
        };
        let timeline = &self.run.timeline;
        let call = timeline.dictionary.text(timeline.get(call).name);
        let dimensions = CallSizes { grid, workgroup }.in_work_items(call);
        Ok(if call.starts_with("cu") || timeline.dictionary.find(OF_ROCTRACER).is_some() {
            Launch { shape: shape_of(dimensions), dimensions, ..launch }
        } else {
            Launch { shape: Shape { grid_size: None, ..shape_of(dimensions) }, ..launch }
        })
    }

    pub fn finish(mut self) -> Run {
        let mut gpus = FxHashMap::<ProcessId, BTreeSet<Option<u32>>>::default();
        self.run
            .dispatches
            .launches()
            .iter()
            .for_each(|launch| _ = gpus.entry(launch.process).or_default().insert(launch.gpu));
        // A copy whose GPU is unknown is of the only one that its process used.
        self.run.timeline.change_tracks(|track| match (track.place, gpus.get(&track.process)) {
            (Place::Gpu(place @ GpuPlace { gpu: None, .. }), Some(used)) if used.len() == 1 => {
                Some(Track { place: Place::Gpu(GpuPlace { gpu: *used.first()?, ..place }), ..track })
            }
            _ => Some(track),
        });
        add_in_start_order(&mut self.run, self.kernels);
        if self.untimed > 0 {
            let (count, file) = (self.untimed, &self.run.name);
            self.run.notes.push(Note::warning(format!(
                "{count} of the events of {file} lack a start or a later end, and are left out."
            )));
        }
        if !self.unread.is_empty() {
            let kinds = listed(self.unread.iter().map(|kind| printable(kind)), 6);
            self.run.notes.push(Note::info(format!("The GPU's operations of these kinds are not read: {kinds}.")));
        }
        self.run
    }
}
