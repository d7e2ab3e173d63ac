//! Turns the events of one process's trace into its dispatches and its timeline.

use std::collections::BTreeSet;
use std::path::Path;

use rpc_model::timeline::{
    Argument, ArgumentValue, ArgumentsId, Category, GpuPlace, Link, Place, Slice, SliceId, Track,
};
use rpc_model::{InputError, KernelId, Launch, Machine, Note, ProcessId, listed, printable};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::devices::{self, Device};
use super::event::{Event, KEPT, Key, whole};
use crate::files::json::{Number, Whole};
use crate::passes::{ProcessKey, Run, StableProcess};
use crate::traces::unnumbered::{CallSizes, UnnumberedKernel, add_in_start_order, shape_of};

const STEP: &str = "ProfilerStep#";
const PROCESS: ProcessId = ProcessId(0);
const DIRECTIONS: [(&str, &str); 5] = [
    ("HtoD", "host_to_device"),
    ("DtoH", "device_to_host"),
    ("DtoD", "device_to_device"),
    ("PtoP", "device_to_device"),
    ("HtoH", "host_to_host"),
];

#[derive(Default, Deserialize)]
pub struct DistributedInfo {
    /// Both are -1 outside a job.
    rank: Option<Number>,
    world_size: Option<Number>,
}

#[derive(Debug, Clone, Copy)]
pub struct Job {
    pub rank: u32,
    pub world_size: Option<u32>,
}

/// A trace that has been read.
pub struct RankTrace {
    pub run: Run,
    pub job: Option<Job>,
    pub machine: Machine,
    /// The date that its times count from.
    pub base_ns: Option<u64>,
    pub is_cut_off: bool,
}

/// The ids by which a GPU's work is tied to the host's. Each is 0 where it is unknown.
#[derive(Clone, Copy)]
struct Origin {
    correlation: u64,
    /// Of the operator.
    external: u64,
}

/// A position in [`Trace::sizes`].
type SizesId = u32;

/// Its call may come later in the file.
struct Kernel {
    name: KernelId,
    /// A position in [`Trace::places`].
    place: u32,
    sizes: Option<SizesId>,
    start_ns: u64,
    end_ns: u64,
    origin: Origin,
    arguments: Option<ArgumentsId>,
}

/// An operator's thread and start.
type FlowEnd = (u64, u64);

/// Gives each distinct value a number.
struct Numbered<T> {
    values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + std::hash::Hash> Numbered<T> {
    fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}

pub struct Trace {
    pub devices: Vec<Device>,
    pub distributed: Option<DistributedInfo>,
    pub base_ns: Option<Whole>,
    run: Run,
    places: Numbered<GpuPlace>,
    sizes: Numbered<CallSizes>,
    kernels: Vec<Kernel>,
    /// For each slice, the low bits of the id that tells it from another with the same name and times.
    own_ids: Vec<u32>,
    /// The copies and memsets.
    transfers: Vec<(SliceId, Origin)>,
    /// By correlation id.
    calls: Vec<(u64, (SliceId, Option<SizesId>))>,
    /// By external id.
    operators: Vec<(u64, SliceId)>,
    /// By the id of the flow: the forward operator, and the backward one.
    gradients: FxHashMap<u64, [Option<FlowEnd>; 2]>,
    /// The pids that made calls.
    callers: BTreeSet<u64>,
    unread: BTreeSet<String>,
    untimed: usize,
}

/// The value of the first entry with this id, which is not 0, in a sorted list.
fn find<T: Copy>(sorted: &[(u64, T)], id: u64) -> Option<T> {
    let (found, value) = sorted.get(sorted.partition_point(|(known, _)| *known < id))?;
    (*found == id && id != 0).then_some(*value)
}

/// Early releases wrote the names in capitals.
fn category_of(event: &Event) -> Option<Category> {
    Some(match event.cat.as_str() {
        "cpu_op" | "Operator" | "user_annotation" if event.name.starts_with(STEP) => Category::Step,
        "cpu_op" | "Operator" => Category::Operator,
        "user_annotation" => Category::Range,
        "python_function" => Category::PythonFrame,
        "cuda_runtime" | "Runtime" | "cuda_driver" | "xpu_runtime" | "xpu_driver" => Category::RuntimeCall,
        "kernel" | "Kernel" => Category::Kernel,
        "gpu_memcpy" | "Memcpy" => Category::Copy,
        "gpu_memset" | "Memset" => Category::Memset,
        _ => return None,
    })
}

impl Trace {
    pub fn new(path: &Path) -> Self {
        let (devices, distributed, base_ns, places, sizes, kernels, own_ids, transfers) = Default::default();
        let (calls, operators, gradients, callers, unread, untimed) = Default::default();
        let run = Run::new(path);
        Self {
            devices,
            distributed,
            base_ns,
            run,
            places,
            sizes,
            kernels,
            own_ids,
            transfers,
            calls,
            operators,
            gradients,
            callers,
            unread,
            untimed,
        }
    }

    pub fn add(&mut self, event: &Event) {
        match (event.ph.as_str(), event.cat.as_str(), category_of(event)) {
            ("X", _, Some(category)) => match event.times() {
                Some(times) => self.add_slice(event, category, times),
                None => self.untimed += 1,
            },
            (phase @ ("s" | "f"), "fwdbwd", _) => {
                if let (Some(id), Some(end)) = (whole(&event.id), whole(&event.tid).zip(event.start_ns())) {
                    self.gradients.entry(id).or_default()[usize::from(phase == "f")] = Some(end);
                }
            }
            // These repeat what other events say, or tell a viewer how to draw them.
            ("M" | "s" | "f", ..) | (_, "" | "Trace" | "gpu_user_annotation", _) => {}
            (_, category, _) if self.unread.len() < 100 && !self.unread.contains(category) => {
                self.unread.insert(category.to_owned());
            }
            _ => {}
        }
    }

    fn add_slice(&mut self, event: &Event, category: Category, (start_ns, end_ns): (u64, u64)) {
        let args = &event.args;
        let (correlation, external) =
            (args.whole(Key::Correlation).unwrap_or(0), args.whole(Key::ExternalId).unwrap_or(0));
        let (origin, arguments) = (Origin { correlation, external }, self.arguments(event, category));
        let sizes = args.extents(Key::Grid).zip(args.extents(Key::Block));
        let sizes = sizes.map(|(grid, workgroup)| self.sizes.number(CallSizes { grid, workgroup }));
        let on_gpu = || GpuPlace {
            gpu: args.whole(Key::Device).or(whole(&event.pid)).and_then(|gpu| gpu.try_into().ok()),
            queue: args.whole(Key::Queue),
            stream: args.whole(Key::Stream).or(whole(&event.tid)),
        };
        let place = match category {
            Category::Kernel => {
                let (name, place) = (self.run.names.kernels.intern(&event.name), self.places.number(on_gpu()));
                return self.kernels.push(Kernel { name, place, sizes, start_ns, end_ns, origin, arguments });
            }
            Category::Copy | Category::Memset => Place::Gpu(on_gpu()),
            _ => Place::Thread(whole(&event.tid).unwrap_or(0)),
        };
        let timeline = &mut self.run.timeline;
        let (track, name) =
            (timeline.add_track(Track { process: PROCESS, place }), timeline.dictionary.intern(&event.name));
        let slice = Slice::new(track, category, name, start_ns, Some(end_ns));
        let id = timeline.push(Slice { correlation: (correlation != 0).then_some(correlation), arguments, ..slice });
        self.own_ids.push(args.whole(Key::PythonId).unwrap_or(external) as u32);
        match category {
            Category::Copy | Category::Memset => self.transfers.push((id, origin)),
            Category::RuntimeCall => {
                self.calls.push((correlation, (id, sizes)));
                self.callers.extend(whole(&event.pid));
            }
            _ if external != 0 => self.operators.push((external, id)),
            _ => {}
        }
    }

    fn arguments(&mut self, event: &Event, category: Category) -> Option<ArgumentsId> {
        if matches!(category, Category::RuntimeCall | Category::PythonFrame) {
            return None;
        }
        let (dictionary, mut kept) = (&mut self.run.timeline.dictionary, Vec::new());
        for (key, name) in KEPT {
            let value = match event.args.get(key) {
                None => continue,
                Some(Value::String(text)) => ArgumentValue::Text(dictionary.intern(text)),
                Some(other) => other
                    .as_i64()
                    .map_or_else(|| ArgumentValue::Text(dictionary.intern(&other.to_string())), ArgumentValue::Integer),
            };
            kept.push(Argument { name, value });
        }
        if category == Category::Copy
            && let Some((_, direction)) = DIRECTIONS.iter().find(|(short, _)| event.name.contains(short))
        {
            kept.push(Argument { name: "direction", value: ArgumentValue::Text(dictionary.intern(direction)) });
        }
        dictionary.intern_arguments(&kept)
    }

    /// The call, or else the operator.
    fn launcher(&self, origin: Origin) -> Option<SliceId> {
        find(&self.calls, origin.correlation).map(|(call, _)| call).or_else(|| find(&self.operators, origin.external))
    }

    fn add_kernels(&mut self) {
        let mut launched = Vec::with_capacity(self.kernels.len());
        for Kernel { name, place, sizes, start_ns, end_ns, origin, arguments } in std::mem::take(&mut self.kernels) {
            let (call, timeline) = (find(&self.calls, origin.correlation), &self.run.timeline);
            let call_name = call.map_or("", |(call, _)| timeline.dictionary.text(timeline.get(call).name));
            let sizes = sizes.or(call.and_then(|(_, sizes)| sizes));
            let dimensions = sizes.and_then(|sizes| self.sizes.values[sizes as usize].in_work_items(call_name));
            let GpuPlace { gpu, queue, stream } = self.places.values[place as usize];
            let launch =
                Launch { kernel: name, process: PROCESS, gpu, queue, stream, shape: shape_of(dimensions), dimensions };
            let (launch, launcher) = (self.run.dispatches.intern(launch), self.launcher(origin));
            launched.push(UnnumberedKernel { launch, start_ns, end_ns, launcher, arguments });
        }
        add_in_start_order(&mut self.run, launched);
    }

    fn link_gradients(&mut self) {
        let timeline = &mut self.run.timeline;
        let mut operators: FxHashMap<FlowEnd, Option<SliceId>> =
            self.gradients.values().flatten().flatten().map(|&end| (end, None)).collect();
        for id in timeline.ids().filter(|&id| timeline.category(id) == Category::Operator) {
            if let Place::Thread(thread) = timeline.track_of(id).place
                && let Some(found) = operators.get_mut(&(thread, timeline.get(id).start))
            {
                *found = Some(id);
            }
        }
        let name = timeline.dictionary.intern("backward");
        let link = |[forward, backward]: &[Option<FlowEnd>; 2]| {
            Some(Link { name, source: operators[&(*forward)?]?, target: operators[&(*backward)?]? })
        };
        timeline.links.extend(self.gradients.values().filter_map(link));
        timeline.links.sort_unstable_by_key(|link| (link.source, link.target));
    }

    pub fn finish(mut self, path: &Path) -> Result<RankTrace, InputError> {
        if self.callers.len() > 1 {
            let cause =
                format!("it holds the calls of {} processes, whose ids cannot be told apart", self.callers.len());
            return Err(InputError::new(cause, "Pass the folder of the traces that it was merged from."));
        }
        let narrow = |number: Option<Number>| Whole::try_from(number?).ok()?.0.try_into().ok();
        let job = self
            .distributed
            .as_ref()
            .and_then(|it| Some(Job { rank: narrow(it.rank)?, world_size: narrow(it.world_size) }));
        let stable = job.map(|job| StableProcess { rank: Some(job.rank), order: 0 });
        self.run.names.process(&ProcessKey { stable, ..ProcessKey::default() });

        self.calls.sort_by_key(|(correlation, _)| *correlation);
        self.operators.sort_by_key(|(external, _)| *external);
        self.add_kernels();
        for (slice, origin) in std::mem::take(&mut self.transfers) {
            if let Some(launcher) = self.launcher(origin) {
                self.run.timeline.set_launcher(slice, launcher);
            }
        }
        self.link_gradients();
        let repeats = self.run.timeline.merge_repeats(|slice| self.own_ids[slice.0 as usize].into());
        self.run.notes.extend(crate::notes::repeated_events(repeats, &self.run.name));

        if self.untimed > 0 {
            let (count, file) = (self.untimed, &self.run.name);
            self.run.notes.push(Note::warning(format!(
                "{count} of the events of {file} lack a start or a duration, and are left out."
            )));
        }
        if !self.unread.is_empty() {
            let categories = listed(self.unread.iter().map(|category| printable(category)), 6);
            self.run
                .notes
                .push(Note::info(format!("The trace's events of these categories are not read: {categories}.")));
        }
        let (mut machine, base_ns) = (devices::machine(path, &self.devices), self.base_ns.map(|base| base.0));
        if let Some(vendor) = devices::other_vendor(&self.devices, &self.run.timeline.dictionary) {
            machine.set(Machine::OTHER_VENDOR, vendor);
        }
        Ok(RankTrace { run: self.run, job, machine, base_ns, is_cut_off: false })
    }
}
