//! All slices but the kernels, on their tracks, and the arrows between slices.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rpc_plugin_api::timeline::{self, ArgumentValue, Category, GpuPlace, TimelineInfo, Track};
use rpc_plugin_api::{Slice, Workload};

use crate::events::{Argument, Event, Place, Trace, microseconds};

const AT_ONCE: usize = 1 << 14;
const ON_GPUS: [Category; 2] = [Category::Copy, Category::Memset];

/// A process in the file, and the time that is its 0.
#[derive(Clone, Copy)]
pub struct Origin {
    pub process: usize,
    pub start_ns: u64,
}

/// What it takes to put the slices in order. The rest is fetched again when each is written.
struct Span {
    id: u32,
    track: u32,
    category: Category,
    start_ns: u64,
    end_ns: u64,
}

/// One row of a track, with the ends of the slices that are open in it.
struct Stack {
    thread: usize,
    ends: Vec<u64>,
}

impl Stack {
    /// Work on a GPU never lies within other work.
    fn takes(&mut self, start_ns: u64, end_ns: u64, may_nest: bool) -> bool {
        while self.ends.pop_if(|end| *end <= start_ns).is_some() {}
        self.ends.last().is_none_or(|&end| may_nest && end_ns <= end)
    }
}

pub struct Slices<'a> {
    workload: &'a Workload,
    timeline: u32,
    tracks: &'a [Track],
    spans: Vec<Span>,
    /// Where each was drawn, by id.
    places: Vec<Option<Place>>,
}

impl<'a> Slices<'a> {
    pub fn read(workload: &'a Workload, timeline: &TimelineInfo, tracks: &'a [Track], with_threads: bool) -> Self {
        let is_wanted =
            |category: &Category| *category != Category::Kernel && (with_threads || ON_GPUS.contains(category));
        let categories: Vec<_> = timeline.categories.iter().copied().filter(is_wanted).collect();
        let span = |Slice { id, track, category, start, end, .. }| Span {
            id,
            track,
            category,
            start_ns: start,
            end_ns: end.unwrap_or(u64::MAX),
        };
        let spans =
            if categories.is_empty() { Vec::new() } else { workload.slices(timeline, &categories).map(span).collect() };
        Self { workload, timeline: timeline.number, tracks, spans, places: Vec::new() }
    }

    /// Each slice's process and start.
    pub fn starts(&self) -> impl Iterator<Item = (u32, u64)> {
        self.spans.iter().map(|span| (self.tracks[span.track as usize].process, span.start_ns))
    }

    pub fn place(&self, id: u32) -> Option<Place> {
        *self.places.get(id as usize)?
    }

    /// `origins` has one for each process, or None for one that is not shown.
    pub fn write(&mut self, trace: &mut Trace, origins: &[Option<Origin>]) {
        let (mut spans, mut last_ns) = (std::mem::take(&mut self.spans), vec![0; origins.len()]);
        for span in &spans {
            let last = &mut last_ns[self.tracks[span.track as usize].process as usize];
            *last = (if span.end_ns == u64::MAX { span.start_ns } else { span.end_ns }).max(*last);
        }
        self.places = vec![None; spans.last().map_or(0, |span| span.id as usize + 1)];
        spans.sort_unstable_by_key(|span| (span.start_ns, Reverse(span.end_ns), span.category, span.id));
        let (mut stacks_of_tracks, mut launches) = (BTreeMap::<u32, Vec<Stack>>::new(), Vec::new());
        for chunk in spans.chunks(AT_ONCE) {
            let ids: Vec<_> = chunk.iter().map(|span| span.id).collect();
            let slices: Vec<_> = self.workload.slices_with_ids(self.timeline, &ids).collect();
            let names: Vec<_> = slices.iter().map(|slice| slice.name).collect();
            let lists = arguments_of(self.workload, self.timeline, &slices);
            for (slice, name) in slices.iter().zip(self.workload.texts(self.timeline, &names)) {
                let track = &self.tracks[slice.track as usize];
                let Some(origin) = origins[track.process as usize] else { continue };
                let end_ns = slice.end.unwrap_or(last_ns[track.process as usize]);
                // Viewers drop slices that overlap without nesting, so those get a further row.
                let (stacks, on_gpu) =
                    (stacks_of_tracks.entry(slice.track).or_default(), ON_GPUS.contains(&slice.category));
                let row = stacks.iter_mut().position(|stack| stack.takes(slice.start, end_ns, !on_gpu)).unwrap_or_else(
                    || {
                        let thread = trace.thread(origin.process, &track_name(track), stacks.len() + 1);
                        stacks.push(Stack { thread, ends: Vec::new() });
                        stacks.len() - 1
                    },
                );
                stacks[row].ends.push(end_ns);
                let place = Place {
                    process: origin.process,
                    thread: stacks[row].thread,
                    start_ns: slice.start - origin.start_ns,
                };
                write_slice(trace, slice, &name, &lists, place, end_ns - slice.start);
                self.places[slice.id as usize] = Some(place);
                launches.extend(slice.parent.filter(|_| on_gpu).map(|launcher| (launcher, slice.id)));
            }
        }
        let launches = launches.into_iter().map(|(source, target)| ("launch".to_owned(), source, target));
        let links = self.workload.links(self.timeline).map(|link| (link.name, link.source, link.target));
        for (name, source, target) in launches.chain(links) {
            if let Some((from, to)) = self.place(source).zip(self.place(target)) {
                trace.arrow(&name, from, to);
            }
        }
    }
}

pub fn gpu_name(gpu: Option<u32>) -> String {
    gpu.map_or("GPU".to_owned(), |gpu| format!("GPU {gpu}"))
}

pub fn queue_name(place: GpuPlace) -> String {
    match (place.queue, place.stream) {
        (Some(queue), _) => format!("{}, queue {queue}", gpu_name(place.gpu)),
        (None, Some(stream)) => format!("{}, stream {stream}", gpu_name(place.gpu)),
        (None, None) => gpu_name(place.gpu),
    }
}

fn track_name(track: &Track) -> String {
    match track.place {
        timeline::Place::Thread(thread) => format!("Thread {thread}"),
        timeline::Place::Gpu(place) => format!("{}, memory", queue_name(place)),
        timeline::Place::Wave(it) => {
            format!(
                "{}, SE {}, CU {}, SIMD {}, slot {}",
                gpu_name(it.gpu),
                it.shader_engine,
                it.compute_unit,
                it.simd,
                it.slot
            )
        }
    }
}

/// The arguments of some slices, by their number.
pub struct ArgumentLists(BTreeMap<u32, Vec<timeline::Argument>>);

pub fn arguments_of(workload: &Workload, timeline: u32, slices: &[Slice]) -> ArgumentLists {
    let mut numbers: Vec<_> = slices.iter().filter_map(|slice| slice.arguments).collect();
    numbers.sort_unstable();
    numbers.dedup();
    ArgumentLists(numbers.iter().copied().zip(workload.slice_arguments(timeline, &numbers)).collect())
}

impl ArgumentLists {
    /// With its correlation id.
    pub fn of(&self, slice: &Slice) -> impl Iterator<Item = (&str, Argument<'_>)> {
        let list = slice.arguments.and_then(|number| self.0.get(&number)).into_iter().flatten();
        let own = list.map(|argument| match &argument.value {
            ArgumentValue::Integer(number) => (argument.name.as_str(), Argument::Integer(*number)),
            ArgumentValue::Text(text) => (argument.name.as_str(), Argument::Text(text)),
        });
        own.chain(slice.correlation.map(|id| ("correlation", Argument::Count(id))))
    }
}

fn write_slice(trace: &mut Trace, slice: &Slice, name: &str, lists: &ArgumentLists, place: Place, duration_ns: u64) {
    let of_kind = |kind| rpc_markers::Marker::named(name, Some(kind));
    let marker = match slice.category {
        Category::Range | Category::FreeRange => rpc_markers::parse(name),
        Category::Step => of_kind("step"),
        Category::PythonFrame => of_kind("python"),
        Category::Operator => of_kind("operator"),
        Category::CollectiveCall => of_kind("collective"),
        Category::RuntimeCall => of_kind("runtime"),
        Category::Kernel => of_kind("kernel"),
        Category::Copy => of_kind("copy"),
        Category::Memset => of_kind("memset"),
        Category::Wave | Category::WaveState | Category::Instruction => of_kind("wave"),
    };
    let arguments = marker.arguments();
    let args = [
        marker.location.map(|location| ("source", Argument::Text(location))),
        arguments.as_deref().map(|arguments| ("arguments", Argument::Text(arguments))),
        slice.end.is_none().then_some(("never_closed", Argument::Flag(true))),
    ];
    trace.event(Event {
        cat: Some(marker.backend.unwrap_or("user")),
        dur: microseconds(duration_ns),
        args: Some(args.into_iter().flatten().chain(lists.of(slice)).collect()),
        ..place.event('X', &marker.name)
    });
}
