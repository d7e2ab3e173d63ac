//! Answers to the questions that plugins ask through `wit/timeline.wit`, which documents the fields.
//!
//! The ids of a timeline's stored slices come first, and in the first timeline those of the dispatches follow. Likewise
//! the numbers of its texts are followed by two for each kernel: its full name, and its short name. The short
//! names of ranges come last. In a thread trace, the numbers of its lists of arguments are followed by one for each
//! length of a stall.

use std::ops::Range;
use std::sync::OnceLock;

use rpc_model::timeline::{self, ArgumentsId, Category, Clock, Parents, Slice, SliceId, TextId, Times, Track, TrackId};
use rpc_model::{KernelId, Process, Timeline};
use rustc_hash::FxHashMap;

use super::batches::LONGEST_BATCH;
use super::range_names::RangeNames;
use super::waves::{InWave, WaveIndex};
use crate::Report;

const MOST_TEXT_BYTES: usize = 16 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct TimelineInfo {
    pub number: u32,
    pub pass: String,
    pub times: Times,
    pub clock: Clock,
    pub id_count: u32,
    pub categories: Vec<Category>,
}

/// From `end` on, the largest number stands for none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SliceBatch {
    pub id: Vec<u32>,
    pub track: Vec<u32>,
    pub category: Vec<Category>,
    pub name: Vec<u32>,
    pub short_name: Vec<u32>,
    pub start: Vec<u64>,
    pub end: Vec<u64>,
    pub correlation: Vec<u64>,
    pub parent: Vec<u32>,
    pub arguments: Vec<u32>,
    pub instruction: Vec<u32>,
    pub dispatch: Vec<u64>,
    pub kernel: Vec<u32>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ArgumentValue {
    Integer(i64),
    Text(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Argument {
    pub name: String,
    pub value: ArgumentValue,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub name: String,
    pub source: u32,
    pub target: u32,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LaunchBatch {
    pub stream: Vec<Option<u64>>,
    pub grid: Vec<Option<[u64; 3]>>,
    pub workgroup: Vec<Option<[u64; 3]>>,
}

/// What is worked out about a timeline when a plugin first needs it.
pub(crate) struct TimelineIndex {
    parents: OnceLock<Parents>,
    tracks: OnceLock<Tracks>,
    range_names: OnceLock<RangeNames>,
    /// The slices that are [`Category::is_marked`], ascending.
    pub marked: OnceLock<Vec<SliceId>>,
    pub waves: WaveIndex,
}

impl TimelineIndex {
    pub fn new(timeline: &Timeline) -> Self {
        let (parents, tracks, range_names, marked) = Default::default();
        Self { parents, tracks, range_names, marked, waves: WaveIndex::new(timeline) }
    }
}

impl SliceBatch {
    fn with_room(rows: usize) -> Self {
        let (narrow, wide) = (|| Vec::with_capacity(rows), || Vec::with_capacity(rows));
        let [id, track, name, short_name, parent, arguments, instruction, kernel] = [(); 8].map(|()| narrow());
        let ([start, end, correlation, dispatch], category) = ([(); 4].map(|()| wide()), Vec::with_capacity(rows));
        Self {
            id,
            track,
            category,
            name,
            short_name,
            start,
            end,
            correlation,
            parent,
            arguments,
            instruction,
            dispatch,
            kernel,
        }
    }

    /// `selected` is a kernel's position among the dispatches, and its place by time.
    #[inline]
    fn push(&mut self, id: u32, slice: Slice, short_name: u32, parent: Option<SliceId>, selected: Option<(u64, u32)>) {
        self.id.push(id);
        self.track.push(slice.track.0);
        self.category.push(slice.category);
        self.name.push(slice.name.0);
        self.short_name.push(short_name);
        self.start.push(slice.start);
        self.end.push(slice.end.unwrap_or(u64::MAX));
        self.correlation.push(slice.correlation.unwrap_or(u64::MAX));
        self.parent.push(parent.map_or(u32::MAX, |parent| parent.0));
        self.arguments.push(slice.arguments.map_or(u32::MAX, |arguments| arguments.0));
        self.instruction.push(slice.instruction.map_or(u32::MAX, |instruction| instruction.0));
        let (dispatch, kernel) = selected.unwrap_or((u64::MAX, u32::MAX));
        self.dispatch.push(dispatch);
        self.kernel.push(kernel);
    }
}

struct Tracks {
    /// Those of the stored slices come first.
    all: Vec<Track>,
    of_launch: Vec<u32>,
}

/// The first items, as many as fit in the limit on one answer, and at least one.
pub(crate) fn fitting<T>(items: impl Iterator<Item = T>, bytes_of: impl Fn(&T) -> usize) -> Vec<T> {
    let mut bytes = 0;
    let fits = |item: &T| {
        let is_first = bytes == 0;
        bytes += bytes_of(item) + size_of::<String>();
        is_first || bytes <= MOST_TEXT_BYTES
    };
    items.take_while(fits).collect()
}

/// The number of a kernel's full name. That of its short name is the next.
pub(super) fn name_of_kernel(timeline: &Timeline, kernel: KernelId) -> u32 {
    timeline.dictionary.text_count() + 2 * kernel.0
}

/// One timeline of a report.
#[derive(Clone, Copy)]
pub struct TimelineQuery<'a> {
    report: &'a Report,
    number: u32,
    pub(crate) timeline: &'a Timeline,
    pub(crate) index: &'a TimelineIndex,
}

impl Report {
    pub fn timeline(&self, number: u32) -> Option<TimelineQuery<'_>> {
        let timeline = self.workload.timelines.get(number as usize)?;
        Some(TimelineQuery { report: self, number, timeline, index: &self.timeline_indices[number as usize] })
    }

    pub fn timelines(&self) -> impl Iterator<Item = TimelineQuery<'_>> {
        (0..).map_while(|number| self.timeline(number))
    }

    pub fn processes(&self) -> Vec<Process> {
        self.workload.processes.clone()
    }

    pub fn launches(&self, offset: u64, limit: u32) -> LaunchBatch {
        let rows = self.window(offset, limit);
        let launches = || rows.iter().map(|&row| self.workload.dispatches.launch(row));
        LaunchBatch {
            stream: launches().map(|launch| launch.stream).collect(),
            grid: launches().map(|launch| Some(launch.dimensions?.grid)).collect(),
            workgroup: launches().map(|launch| Some(launch.dimensions?.workgroup)).collect(),
        }
    }
}

impl<'a> TimelineQuery<'a> {
    fn kernel_count(self) -> usize {
        if self.number == 0 { self.report.workload.dispatches.len() } else { 0 }
    }

    /// The ids of the stored slices and the kernels are below this.
    fn ids_in_memory(self) -> u32 {
        u32::try_from(self.timeline.len() + self.kernel_count()).unwrap_or(u32::MAX)
    }

    pub(crate) fn pass_name(self) -> String {
        if let Some(trace) = &self.timeline.thread_trace {
            return trace.name.clone();
        }
        self.report.workload.passes.get(self.timeline.pass.0 as usize).map(|it| it.name.clone()).unwrap_or_default()
    }

    pub(crate) fn parents(self) -> &'a Parents {
        self.index.parents.get_or_init(|| self.timeline.parents())
    }

    pub fn info(self) -> TimelineInfo {
        let has_kernels = (0..self.kernel_count()).any(|row| self.report.workload.kernel_interval(row).is_some());
        let mut categories: Vec<_> =
            self.timeline.categories().chain(has_kernels.then_some(Category::Kernel)).collect();
        if !self.index.waves.ids().is_empty() {
            categories.extend([Category::WaveState, Category::Instruction]);
        }
        categories.sort();
        let (times, clock) = (self.timeline.times, self.timeline.clock);
        TimelineInfo {
            number: self.number,
            pass: self.pass_name(),
            times,
            clock,
            id_count: self.ids_in_memory().max(self.index.waves.ids().end),
            categories,
        }
    }

    fn all_tracks(self) -> &'a Tracks {
        self.index.tracks.get_or_init(|| {
            let mut all = self.timeline.tracks().to_vec();
            let mut numbers: FxHashMap<Track, u32> = all.iter().copied().zip(0..).collect();
            let number = |launch: &rpc_model::Launch| {
                *numbers.entry(launch.track()).or_insert_with(|| {
                    all.push(launch.track());
                    all.len() as u32 - 1
                })
            };
            let launches = if self.number == 0 { self.report.workload.dispatches.launches() } else { &[] };
            let of_launch = launches.iter().map(number).collect();
            Tracks { all, of_launch }
        })
    }

    pub fn tracks(self) -> Vec<Track> {
        self.all_tracks().all.clone()
    }

    pub fn slices(self, categories: &[Category], first: u32, count: u32) -> SliceBatch {
        let wanted = categories.iter().fold(0_u32, |bits, &category| bits | 1 << category as u32);
        let is_wanted = |category: Category| wanted == 0 || wanted & 1 << category as u32 != 0;
        let has_wanted = |&id: &u32| {
            let is_stored = (id as usize) < self.timeline.len();
            is_wanted(if is_stored { self.timeline.category(SliceId(id)) } else { Category::Kernel })
        };
        let end = first.saturating_add(count.min(LONGEST_BATCH));
        let mut batch = self.batch((first..end.min(self.ids_in_memory())).filter(has_wanted));
        self.add_from_waves(first..end, &is_wanted, &mut batch);
        batch
    }

    pub fn slices_with_ids(self, ids: &[u32]) -> SliceBatch {
        self.batch(ids.iter().copied().take(LONGEST_BATCH as usize))
    }

    fn batch(self, ids: impl Iterator<Item = u32>) -> SliceBatch {
        let mut batch = SliceBatch::with_room(ids.size_hint().1.unwrap_or(0));
        for id in ids {
            match (id as usize).checked_sub(self.timeline.len()) {
                None => {
                    let slice = self.timeline.get(SliceId(id));
                    batch.push(id, slice, self.short_name(&slice), self.parents().of(SliceId(id)), None);
                }
                Some(row) if id < self.ids_in_memory() => self.add_kernel(id, row, &mut batch),
                Some(_) => self.add_from_waves(id..id.saturating_add(1), &|_| true, &mut batch),
            }
        }
        batch
    }

    fn add_from_waves(self, ids: Range<u32>, is_wanted: &dyn Fn(Category) -> bool, batch: &mut SliceBatch) {
        let first_stall = self.timeline.dictionary.list_count();
        self.index.waves.visit(self.timeline, ids, is_wanted, &mut |InWave { id, wave, slice, stall }| {
            let arguments = stall.map(|cycles| ArgumentsId(first_stall.saturating_add(cycles)));
            batch.push(id, Slice { arguments, ..slice }, slice.name.0, Some(wave), None);
        });
    }

    fn add_kernel(self, id: u32, row: usize, batch: &mut SliceBatch) {
        let Report { workload, rows, ranking, .. } = self.report;
        let Some((start, end)) = workload.kernel_interval(row) else { return };
        let name = name_of_kernel(self.timeline, workload.dispatches.launch(row).kernel);
        let launcher = self.timeline.kernel_launcher(row as u32);
        let is_unfiltered = rows.len() == workload.dispatches.len();
        let position = if is_unfiltered { Some(row) } else { rows.binary_search(&(row as u32)).ok() };
        let track = TrackId(self.all_tracks().of_launch[workload.dispatches.launch_id(row).0 as usize]);
        let slice = Slice {
            correlation: launcher.and_then(|launcher| self.timeline.get(launcher).correlation),
            arguments: self.timeline.kernel_arguments(row as u32),
            ..Slice::new(track, Category::Kernel, TextId(name), start, Some(end))
        };
        let selected = position.map(|position| (position as u64, ranking.place_of_row(workload, row as u32)));
        batch.push(id, slice, name + 1, launcher, selected);
    }

    fn range_names(self) -> &'a RangeNames {
        self.index.range_names.get_or_init(|| RangeNames::of(&self.timeline.dictionary))
    }

    #[inline]
    fn short_name(self, slice: &Slice) -> u32 {
        let is_range = matches!(slice.category, Category::Range | Category::FreeRange);
        let short = is_range.then(|| self.range_names().short_name(slice.name)).flatten();
        let first = || name_of_kernel(self.timeline, KernelId(self.report.workload.kernels.len() as u32));
        short.map_or(slice.name.0, |short| first() + short.0)
    }

    fn text(self, number: u32) -> &'a str {
        let (dictionary, kernels) = (&self.timeline.dictionary, &self.report.workload.kernels);
        match number.checked_sub(dictionary.text_count()) {
            None => dictionary.text(TextId(number)),
            Some(beyond) if beyond as usize / 2 >= kernels.len() => {
                let (names, id) = (&self.range_names().short, beyond - 2 * kernels.len() as u32);
                if id < names.text_count() { names.text(TextId(id)) } else { "" }
            }
            Some(beyond) if beyond % 2 == 0 => kernels.name(KernelId(beyond / 2)),
            Some(beyond) => &self.report.ranking.short_names[beyond as usize / 2],
        }
    }

    pub fn texts(self, numbers: &[u32]) -> Vec<String> {
        fitting(numbers.iter().map(|&number| self.text(number).to_owned()), String::len)
    }

    pub fn arguments(self, numbers: &[u32]) -> Vec<Vec<Argument>> {
        let dictionary = &self.timeline.dictionary;
        let argument = |argument: &timeline::Argument| Argument {
            name: argument.name.to_owned(),
            value: match argument.value {
                timeline::ArgumentValue::Integer(number) => ArgumentValue::Integer(number),
                timeline::ArgumentValue::Text(text) => ArgumentValue::Text(dictionary.text(text).to_owned()),
            },
        };
        let bytes = |argument: &Argument| match &argument.value {
            ArgumentValue::Integer(_) => size_of::<Argument>(),
            ArgumentValue::Text(text) => size_of::<Argument>() + text.len(),
        };
        let list = |&number: &u32| match number.checked_sub(dictionary.list_count()) {
            Some(cycles) if self.timeline.thread_trace.is_some() => {
                vec![Argument { name: "stall".to_owned(), value: ArgumentValue::Integer(cycles.into()) }]
            }
            _ => dictionary.arguments(ArgumentsId(number)).iter().map(argument).collect(),
        };
        fitting(numbers.iter().map(list), |list: &Vec<Argument>| list.iter().map(bytes).sum())
    }

    pub fn links(self, offset: u32, limit: u32) -> Vec<Link> {
        let links = self.timeline.links.iter().skip(offset as usize).take(limit.min(LONGEST_BATCH) as usize);
        links
            .map(|it| Link { name: self.text(it.name.0).to_owned(), source: it.source.0, target: it.target.0 })
            .collect()
    }

    pub fn launchers(self, offset: u64, limit: u32) -> Vec<Option<u32>> {
        let rows = self.report.window(offset, limit).into_iter();
        rows.map(|row| Some(self.timeline.kernel_launcher(row as u32)?.0)).collect()
    }
}
