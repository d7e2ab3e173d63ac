//! What rocprofv3 or the native tool recorded beside the dispatches: marker ranges, calls into the runtime and RCCL, and copies.
//!
//! A dispatch or a copy bears the correlation id of the latest traced call on its thread. From ROCm 7 an open range
//! counts as a call. The slice with that id is its launcher.

pub mod csv;
mod tables;

use std::cmp::Reverse;

use rpc_model::timeline::{Argument, ArgumentValue, Category, GpuPlace, Place, Slice, SliceId, TextId, Track};
use rpc_model::{InputError, Note, ProcessId, Timeline};
use rustc_hash::FxHashMap;

use crate::passes::Run;

/// What the profilers write where a call has no correlation id.
pub const UNCORRELATED: u64 = 0;

const COPY_PREFIX: &str = "MEMORY_COPY_";

#[derive(Debug, Clone, Copy)]
pub struct Call {
    pub correlation: u64,
    pub thread: u64,
    pub start_ns: u64,
    pub end_ns: u64,
}

pub struct MemoryCopy<'a> {
    /// Such as `MEMORY_COPY_HOST_TO_DEVICE`.
    pub direction: &'a str,
    /// The GPUs among its two agents.
    pub source: Option<u32>,
    pub destination: Option<u32>,
    pub stream: Option<u64>,
    pub bytes: Option<u64>,
    pub correlation: u64,
    /// Its start and its end.
    pub times: Option<(u64, u64)>,
}

#[derive(Debug, Clone, Copy)]
pub struct Launched {
    /// In the run's dispatches.
    pub row: u32,
    pub correlation: u64,
}

/// What the calls of one of the SDK's domains are. None for those that only steer the profiler, or name things.
pub fn category_of_domain(domain: &str) -> Option<Category> {
    let starts = |prefix: &str| domain.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let known = [("MARKER_CORE", Some(Category::Range)), ("MARKER", None), ("RCCL", Some(Category::CollectiveCall))];
    known.into_iter().find(|(prefix, _)| starts(prefix)).map_or(Some(Category::RuntimeCall), |(_, category)| category)
}

/// Of one process.
#[derive(Default)]
pub struct Events {
    /// The calls and the copies, and the texts of the ranges.
    timeline: Timeline,
    ranges: Vec<(Call, TextId, Category)>,
    /// How many ranges, and how many calls and copies, have times that cannot be used.
    untimed_ranges: usize,
    untimed_others: usize,
}

impl Events {
    /// Marks, which have no length, and the one ROCTX call that is recorded among them, are passed over.
    pub fn add_call(&mut self, category: Category, name: &str, call: Call) {
        if call.end_ns < call.start_ns {
            self.add_untimed(category);
        } else if !category.is_marked() {
            let name = self.timeline.dictionary.intern(name);
            self.push_call(call, name, category);
        } else if call.end_ns > call.start_ns && name != "roctxGetThreadId" {
            // ROCm 6 gives no thread to a range that was started by id.
            let category = if call.thread == 0 { Category::FreeRange } else { category };
            self.ranges.push((call, self.timeline.dictionary.intern(name), category));
        }
    }

    pub fn add_untimed(&mut self, category: Category) {
        let count = if category.is_marked() { &mut self.untimed_ranges } else { &mut self.untimed_others };
        *count += 1;
    }

    fn push_call(&mut self, call: Call, name: TextId, category: Category) {
        let track = self.timeline.add_track(Track { process: ProcessId(0), place: Place::Thread(call.thread) });
        let slice = Slice::new(track, category, name, call.start_ns, Some(call.end_ns));
        self.timeline.push(Slice { correlation: Some(call.correlation), ..slice });
    }

    /// A copy between two GPUs stands on the track of the source.
    pub fn add_copy(&mut self, copy: &MemoryCopy) {
        // The SDK gives a start of 0 where the engine reported no times.
        let Some((start_ns, end_ns)) = copy.times.filter(|&(start, end)| 0 < start && start <= end) else {
            return self.add_untimed(Category::Copy);
        };
        let direction = copy.direction.trim_start_matches(COPY_PREFIX).to_ascii_lowercase();
        let gpu = match direction.as_str() {
            "host_to_host" => None,
            "host_to_device" => copy.destination,
            "device_to_host" => copy.source,
            _ => copy.source.or(copy.destination),
        };
        let timeline = &mut self.timeline;
        let known = [
            ("bytes", copy.bytes.and_then(|bytes| bytes.try_into().ok()).map(ArgumentValue::Integer)),
            (
                "direction",
                direction.contains("_to_").then(|| ArgumentValue::Text(timeline.dictionary.intern(&direction))),
            ),
        ];
        let known: Vec<_> =
            known.into_iter().filter_map(|(name, value)| Some(Argument { name, value: value? })).collect();
        let place = Place::Gpu(GpuPlace { gpu, queue: None, stream: copy.stream });
        let (track, name) =
            (timeline.add_track(Track { process: ProcessId(0), place }), timeline.dictionary.intern(copy.direction));
        let (slice, arguments) = (
            Slice::new(track, Category::Copy, name, start_ns, Some(end_ns)),
            timeline.dictionary.intern_arguments(&known),
        );
        timeline.push(Slice { correlation: Some(copy.correlation), arguments, ..slice });
    }

    pub fn is_empty(&self) -> bool {
        self.timeline.is_empty() && self.ranges.is_empty() && self.untimed_ranges + self.untimed_others == 0
    }

    /// Gives the events to the process that made these launches.
    pub fn attach(mut self, run: &mut Run, launched: &[Launched]) {
        let Some(first) = launched.first() else { return };
        let process = run.dispatches.launch(first.row as usize).process;
        // Of two ranges with the same times, the one that began first must come first.
        let mut ranges = std::mem::take(&mut self.ranges);
        ranges.sort_by_key(|(call, ..)| (call.thread, call.start_ns, Reverse(call.end_ns), call.correlation));
        ranges.into_iter().for_each(|(call, name, category)| self.push_call(call, name, category));
        let untimed = [
            (self.untimed_ranges, "marker ranges", " What they launched counts as outside any range."),
            (self.untimed_others, "calls and copies", ""),
        ];
        for (count, events, effect) in untimed.into_iter().filter(|(count, ..)| *count > 0) {
            let text = format!(
                "{count} of the {events} of {} lack a start or a later end, and are left out.{effect}",
                run.name
            );
            run.notes.push(Note::warning(text));
        }
        run.notes.extend(crate::notes::repeated_events(self.timeline.merge_repeats(|_| 0), &run.name));
        let first_row = launched.iter().map(|it| it.row).min().unwrap_or(0);
        self.set_launchers(launched, first_row);
        self.timeline.change_tracks(|track| Some(Track { process, ..track }));
        run.timeline.append(self.timeline, first_row);
    }

    fn set_launchers(&mut self, launched: &[Launched], first_row: u32) {
        let timeline = &mut self.timeline;
        let copies: Vec<SliceId> = timeline.ids().filter(|&id| timeline.category(id) == Category::Copy).collect();
        let wanted = launched
            .iter()
            .map(|it| it.correlation)
            .chain(copies.iter().filter_map(|&id| timeline.get(id).correlation));
        let mut launchers: FxHashMap<u64, Option<SliceId>> = wanted.map(|correlation| (correlation, None)).collect();
        for id in timeline.ids().filter(|&id| timeline.category(id) != Category::Copy) {
            if let Some(found) = timeline.get(id).correlation.and_then(|correlation| launchers.get_mut(&correlation)) {
                *found = Some(id);
            }
        }
        for launch in launched {
            if let Some(launcher) = launchers[&launch.correlation] {
                timeline.set_kernel_launcher(launch.row - first_row, launcher);
            }
        }
        for copy in copies {
            if let Some(launcher) = timeline.get(copy).correlation.and_then(|correlation| launchers[&correlation]) {
                timeline.set_launcher(copy, launcher);
            }
        }
    }
}

/// The dispatches are worth reading even if the records beside them are damaged.
pub fn left_out(error: &InputError) -> Note {
    Note::warning(format!("The calls, copies and marker ranges are left out. {error}"))
}

/// The rows of one process's dispatches, from each one's id and correlation id.
pub fn launched_by_id(run: &Run, correlations: impl IntoIterator<Item = (u64, u64)>) -> Vec<Launched> {
    let correlations: FxHashMap<_, _> = correlations.into_iter().collect();
    let correlation = |row| correlations.get(&run.dispatches.id(row).0).copied().unwrap_or(UNCORRELATED);
    (0..run.dispatches.len()).map(|row| Launched { row: row as u32, correlation: correlation(row) }).collect()
}
