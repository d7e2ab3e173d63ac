//! The stand-in's timelines.
//!
//! The ids of a timeline's slices are their positions: first those that the test added, then the workload's `ranges`,
//! and then, in timeline 0, its dispatches. A kernel that is added as a slice is one that the filters leave out.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;

use super::Workload;
use crate::timeline::{Argument, ArgumentValue, Category, Clock, Extent, GpuPlace, LaunchBatch, Link, Place, Process};
use crate::timeline::{SliceBatch, TimelineInfo, Times, Track};

#[derive(Clone)]
#[non_exhaustive]
pub struct Slice {
    pub timeline: u32,
    pub track: Track,
    pub category: Category,
    pub name: String,
    pub start: u64,
    pub end: Option<u64>,
    pub correlation: Option<u64>,
    /// The id of the slice that launched it, if it is a GPU's.
    pub launcher: Option<u32>,
    pub arguments: Vec<Argument>,
    pub instruction: Option<u32>,
    /// The positions of the dispatches that it launched.
    pub dispatches: Vec<u64>,
    short_name: Option<String>,
    /// A dispatch's position and its kernel's rank.
    selected: Option<(u64, u32)>,
}

fn unnumbered(text: &str) -> String {
    let join = |(head, rest): (&str, &str)| {
        format!("{head}|seqNr={}", rest.trim_start_matches(|it: char| it.is_ascii_digit()))
    };
    text.split_once("|seqNr=").map_or_else(|| text.to_owned(), join)
}

impl Slice {
    pub fn new(category: Category, name: &str, place: Place, times: Range<u64>) -> Self {
        Self {
            timeline: 0,
            track: Track { process: 0, place },
            category,
            name: name.to_owned(),
            start: times.start,
            end: Some(times.end),
            correlation: None,
            launcher: None,
            arguments: Vec::new(),
            instruction: None,
            dispatches: Vec::new(),
            short_name: matches!(category, Category::Range | Category::FreeRange).then(|| unnumbered(name)),
            selected: None,
        }
    }

    pub fn on_thread(category: Category, name: &str, thread: u64, times: Range<u64>) -> Self {
        Self::new(category, name, Place::Thread(thread), times)
    }

    pub fn on_gpu(category: Category, name: &str, gpu: u32, stream: u64, times: Range<u64>) -> Self {
        Self::new(category, name, Place::Gpu(GpuPlace { gpu: Some(gpu), queue: None, stream: Some(stream) }), times)
    }

    pub fn in_process(mut self, process: u32) -> Self {
        self.track.process = process;
        self
    }

    pub fn launched_by(self, launcher: u32) -> Self {
        Self { launcher: Some(launcher), ..self }
    }

    pub fn launching(self, dispatches: &[u64]) -> Self {
        Self { dispatches: dispatches.to_vec(), ..self }
    }

    pub fn with_text(mut self, name: &str, text: &str) -> Self {
        self.arguments.push(Argument { name: name.to_owned(), value: ArgumentValue::Text(text.to_owned()) });
        self
    }

    pub fn with_integer(mut self, name: &str, number: i64) -> Self {
        self.arguments.push(Argument { name: name.to_owned(), value: ArgumentValue::Integer(number) });
        self
    }
}

/// What [`Workload::launches`] gives for one dispatch.
#[derive(Clone, Copy, Default)]
pub struct Launch {
    pub stream: Option<u64>,
    pub grid: Option<Extent>,
    pub workgroup: Option<Extent>,
}

#[derive(Clone, Default)]
pub struct Timelines {
    pub slices: Vec<Slice>,
    /// Those of timeline 0.
    pub links: Vec<Link>,
    /// Real unless set.
    pub times: Option<Times>,
    /// Nanoseconds unless set.
    pub clock: Option<Clock>,
    /// Unless set, they are those of the dispatches, and then have numbers as their labels.
    pub processes: Vec<Process>,
    /// By the position of the dispatch.
    pub launches: Vec<Launch>,
    pub unrecorded_dispatches: u64,
}

/// The position of `item` in `known`, which gains it if it is new.
fn number<T: PartialEq + Clone>(known: &mut Vec<T>, item: &T) -> u32 {
    known.iter().position(|it| it == item).unwrap_or_else(|| {
        known.push(item.clone());
        known.len() - 1
    }) as u32
}

/// One timeline as the host would give it.
#[derive(Default)]
struct Numbered {
    id_count: u32,
    slices: Vec<crate::Slice>,
    tracks: Vec<Track>,
    texts: Vec<String>,
    arguments: Vec<Vec<Argument>>,
}

impl Workload {
    /// Its id is the number of slices that were added to its timeline before it.
    pub fn with_slice(mut self, slice: Slice) -> Self {
        self.timelines.slices.push(slice);
        self
    }

    /// The slices other than dispatches, by id.
    fn stored(&self, timeline: u32) -> Vec<Slice> {
        let ranges = self.ranges.iter().filter(|range| range.pass == timeline).map(|range| {
            let category = if range.free { Category::FreeRange } else { Category::Range };
            let slice = Slice::on_thread(category, &range.message, range.thread, range.start_ns..0);
            Slice { end: range.end_ns, ..slice.in_process(range.process).launching(&range.dispatches) }
        });
        self.timelines.slices.iter().filter(|slice| slice.timeline == timeline).cloned().chain(ranges).collect()
    }

    /// One for each dispatch. None where it has no times.
    fn kernel_slices(&self) -> Vec<Option<Slice>> {
        let Some(all) = &self.dispatches else { return Vec::new() };
        let (processes, launchers) = (self.processes(), self.launchers(0, 0, u32::MAX));
        let slice = |row: usize| {
            let (start, kernel) = (all.start_ns[row]?, self.kernel(all.kernel[row])?);
            let stream = self.timelines.launches.get(row).and_then(|launch| launch.stream);
            let place = Place::Gpu(GpuPlace { gpu: all.gpu[row], queue: all.queue[row], stream });
            let times = start..start + all.duration_ns[row]?.round() as u64;
            let process = processes.iter().position(|process| process.label == all.process[row])?;
            Some(Slice {
                launcher: launchers.get(row).copied().flatten(),
                short_name: Some(kernel.short_name),
                selected: Some((row as u64, kernel.rank)),
                ..Slice::new(Category::Kernel, &kernel.name, place, times).in_process(process as u32)
            })
        };
        (0..all.id.len()).map(slice).collect()
    }

    fn numbered(&self, timeline: u32) -> Numbered {
        let stored = self.stored(timeline);
        let kernels = if timeline == 0 { self.kernel_slices() } else { Vec::new() };
        let mut all = Numbered { id_count: (stored.len() + kernels.len()) as u32, ..Numbered::default() };
        let end = |slice: &Slice| slice.end.unwrap_or(u64::MAX);
        let order = |id: u32, slice: &Slice| (slice.start, Reverse(end(slice)), slice.category as u8, id);
        for (id, slice) in (0..).zip(stored.iter().map(Some).chain(kernels.iter().map(Option::as_ref))) {
            let Some(slice) = slice else { continue };
            let holds = |(other_id, other): &(u32, &Slice)| {
                let is_around = end(other) >= end(slice) && end(other) > slice.start;
                other.track == slice.track && order(*other_id, other) < order(id, slice) && is_around
            };
            let parent = match slice.track.place {
                Place::Gpu(_) => slice.launcher,
                _ => (0..).zip(&stored).filter(holds).max_by_key(|(id, it)| order(*id, it)).map(|(id, _)| id),
            };
            let of_launcher = || stored.get(slice.launcher? as usize)?.correlation;
            all.slices.push(crate::Slice {
                id,
                track: number(&mut all.tracks, &slice.track),
                category: slice.category,
                name: number(&mut all.texts, &slice.name),
                short_name: number(&mut all.texts, slice.short_name.as_ref().unwrap_or(&slice.name)),
                start: slice.start,
                end: slice.end,
                correlation: slice.correlation.or_else(of_launcher),
                parent,
                arguments: (!slice.arguments.is_empty()).then(|| number(&mut all.arguments, &slice.arguments)),
                instruction: slice.instruction,
                dispatch: slice.selected.map(|(position, _)| position),
                kernel: slice.selected.map(|(_, rank)| rank),
            });
        }
        all
    }

    pub fn timelines(&self) -> Vec<TimelineInfo> {
        let used = self.timelines.slices.iter().map(|slice| slice.timeline).chain(self.ranges.iter().map(|it| it.pass));
        let info = |number: u32| {
            let Numbered { id_count, slices, .. } = self.numbered(number);
            TimelineInfo {
                number,
                pass: format!("pass {number}"),
                times: self.timelines.times.unwrap_or(Times::Real),
                clock: self.timelines.clock.unwrap_or(Clock::Nanoseconds),
                id_count,
                categories: slices.iter().map(|slice| slice.category).collect::<BTreeSet<_>>().into_iter().collect(),
            }
        };
        (0..=used.max().unwrap_or(0)).map(info).collect()
    }

    pub fn processes(&self) -> Vec<Process> {
        let mut processes = self.timelines.processes.clone();
        for (label, &rank) in self.dispatches.iter().flat_map(|all| all.process.iter().zip(&all.rank)) {
            if processes.iter().all(|known| known.label != *label) {
                processes.push(Process { label: label.clone(), rank });
            }
        }
        let used =
            self.timelines.slices.iter().map(|it| it.track.process).chain(self.ranges.iter().map(|it| it.process));
        let unnamed = processes.len() as u32..=used.max().unwrap_or(0);
        processes.extend(unnamed.map(|number| Process { label: number.to_string(), rank: None }));
        processes
    }

    pub fn tracks(&self, timeline: u32) -> Vec<Track> {
        self.numbered(timeline).tracks
    }

    pub fn slice_batch(&self, timeline: u32, categories: &[Category], first: u32, count: u32) -> SliceBatch {
        let ids = first..first.saturating_add(count);
        let is_wanted =
            |it: &crate::Slice| ids.contains(&it.id) && (categories.is_empty() || categories.contains(&it.category));
        self.numbered(timeline).slices.into_iter().filter(is_wanted).collect()
    }

    pub fn launchers(&self, timeline: u32, offset: u64, limit: u32) -> Vec<Option<u32>> {
        let window = self.window(offset, limit);
        let mut launchers = vec![None; window.len()];
        for (id, slice) in (0..).zip(self.stored(timeline)) {
            let launched = slice.dispatches.iter().map(|&position| position as usize);
            launched.filter(|at| window.contains(at)).for_each(|at| launchers[at - window.start] = Some(id));
        }
        launchers
    }

    pub fn launches(&self, offset: u64, limit: u32) -> LaunchBatch {
        let all =
            || self.window(offset, limit).map(|row| self.timelines.launches.get(row).copied().unwrap_or_default());
        LaunchBatch {
            stream: all().map(|launch| launch.stream).collect(),
            grid: all().map(|launch| launch.grid).collect(),
            workgroup: all().map(|launch| launch.workgroup).collect(),
        }
    }

    pub(crate) fn batch_with_ids(&self, timeline: u32, ids: &[u32]) -> SliceBatch {
        let slices = self.numbered(timeline).slices;
        ids.iter().filter_map(|id| Some(slices[slices.binary_search_by_key(id, |slice| slice.id).ok()?])).collect()
    }

    pub(crate) fn first_texts(&self, timeline: u32, numbers: &[u32]) -> Vec<String> {
        let texts = self.numbered(timeline).texts;
        numbers.iter().map(|&number| texts.get(number as usize).cloned().unwrap_or_default()).collect()
    }

    pub(crate) fn first_arguments(&self, timeline: u32, numbers: &[u32]) -> Vec<Vec<Argument>> {
        let lists = self.numbered(timeline).arguments;
        numbers.iter().map(|&number| lists.get(number as usize).cloned().unwrap_or_default()).collect()
    }

    pub(crate) fn link_batch(&self, timeline: u32, offset: u32, limit: u32) -> Vec<Link> {
        let links = self.timelines.links.iter().filter(|_| timeline == 0);
        links.skip(offset as usize).take(limit as usize).cloned().collect()
    }
}
