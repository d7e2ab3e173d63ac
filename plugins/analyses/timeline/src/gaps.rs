//! The times in which a GPU does nothing, and their causes.
//!
//! A gap is the host's doing if the call that launched the next work had not ended when the gap began. What the
//! launching thread did for at least half of the gap then tells why.

use std::collections::BTreeMap;

use rpc_ancestry::texts_of;
use rpc_plugin_api::Slice;
use rpc_plugin_api::timeline::Category;
use rustc_hash::FxHashMap;

use crate::TIMELINE;
use crate::recording::{Event, Launch};
use crate::run::Run;
use crate::steps::Phase;

/// A shorter gap is the ordinary cost of getting from one launch to the next.
pub const SHORT_NS: u64 = 200_000;
/// After a call that waited for the GPU, the host needs some time to fill the queue again. A longer gap has another cause.
const REFILL_NS: u64 = 1_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    HostLate,
    Synchronisation,
    Copy,
    LaunchRate,
    /// The next work had been launched already.
    Queued,
    /// The next work has no recorded launch.
    UnknownShort,
    UnknownLong,
}

impl Cause {
    pub fn title(self) -> &'static str {
        match self {
            Self::HostLate => "host was late",
            Self::Synchronisation => "synchronisation",
            Self::Copy => "copy",
            Self::LaunchRate => "launch rate",
            Self::Queued => "work was queued",
            Self::UnknownShort => "short gaps, launch not recorded",
            Self::UnknownLong => "launch not recorded",
        }
    }

    pub fn definition(self) -> &'static str {
        match self {
            Self::HostLate => "the next work was not launched yet, and the gap is 200 µs or longer",
            Self::Synchronisation => "the host was waiting for the GPU, so the queue ran empty",
            Self::Copy => "the host was in a call that copies, so the queue ran empty",
            Self::LaunchRate => "the next work was not launched yet, and the gap is under 200 µs",
            Self::Queued => "the next work had been launched before the gap began",
            Self::UnknownShort => "the gap is under 200 µs, and the trace lacks the launch of the next work",
            Self::UnknownLong => "the gap is 200 µs or longer, and the trace lacks the launch of the next work",
        }
    }
}

/// A slice that covers half of a gap: the outermost call, which is the application's, or the innermost operator.
#[derive(Clone, Copy)]
struct Cover {
    /// Only to tell which of two lies in the other. There can be millions, so it is narrow.
    duration: f32,
    name: u32,
}

#[derive(Clone, Copy)]
struct Gap {
    start: u64,
    end: u64,
    /// The label of the work that ends it.
    next: u32,
    /// The launching thread, where the host is to blame.
    track: u32,
    cause: Cause,
    call: Option<Cover>,
    operator: Option<Cover>,
}

impl Gap {
    fn duration(&self) -> u64 {
        self.end - self.start
    }

    fn middle(&self) -> u64 {
        self.start.midpoint(self.end)
    }
}

pub struct LargeGap {
    /// A position in [`Run::gpus`].
    pub gpu: usize,
    pub start: u64,
    pub nanoseconds: f64,
    pub cause: Cause,
    /// The host's call and operator.
    pub place: Option<String>,
    /// The short name of the work that ends it.
    pub next: String,
}

/// The idle time of the typical step that has one cause.
pub struct Idleness {
    pub cause: Cause,
    pub nanoseconds: f64,
    pub gaps: f64,
    /// The call or operator in which the host spent most of it, with that time.
    pub place: Option<(String, f64)>,
}

pub struct Gaps {
    /// After start-up, the longest first.
    pub largest: Vec<LargeGap>,
    /// The most time first.
    pub causes: Vec<Idleness>,
}

/// The largest of some gaps.
struct Largest {
    gaps: Vec<Gap>,
    top_count: usize,
    /// A gap must be longer than this to be among them.
    to_beat: u64,
}

impl Largest {
    #[inline(never)]
    fn add(&mut self, gap: Gap) {
        if gap.duration() > self.to_beat {
            self.gaps.push(gap);
            if self.gaps.len() / 2 > self.top_count {
                self.gaps.sort_by_key(|gap| (u64::MAX - gap.duration(), gap.start));
                self.gaps.truncate(self.top_count);
                self.to_beat = self.gaps.last().map_or(0, Gap::duration);
            }
        }
    }
}

/// The causes that need nothing of the host but the launch.
const PLAIN_CAUSES: [Cause; 3] = [Cause::Queued, Cause::UnknownShort, Cause::UnknownLong];

/// One GPU's gaps after its start-up.
pub struct GapLog {
    /// The nanoseconds and the count of the steady gaps with each of [`PLAIN_CAUSES`].
    plain: [(u64, u64); 3],
    largest_plain: Largest,
    /// Their causes are yet to be found.
    of_host: Vec<Gap>,
}

impl GapLog {
    pub fn keeping(top_count: usize) -> Self {
        let largest_plain = Largest { gaps: Vec::new(), top_count, to_beat: 0 };
        Self { plain: Default::default(), largest_plain, of_host: Vec::new() }
    }

    /// Room that stays unused takes no memory, unlike outgrown room.
    pub fn make_room(&mut self, launches: usize) {
        self.of_host.reserve(launches);
    }

    /// The gap from `start` until the `next` work, which has this launch.
    #[inline(always)]
    pub fn add(&mut self, start: u64, next: &Event, launch: Option<&Launch>, is_steady: bool) {
        let (end, next) = (next.start, next.label_number() as u32);
        let gap = |cause, track| Gap { start, end, next, track, cause, call: None, operator: None };
        let plain = match launch {
            Some(launch @ Launch { call: Some(_), .. }) if launch.end > start => {
                return self.of_host.push(gap(Cause::HostLate, launch.track));
            }
            Some(Launch { call: Some(_), .. }) => 0,
            _ if end - start < SHORT_NS => 1,
            _ => 2,
        };
        if is_steady {
            let (nanoseconds, count) = &mut self.plain[plain];
            (*nanoseconds, *count) = (*nanoseconds + (end - start), *count + 1);
        }
        if end - start > self.largest_plain.to_beat {
            self.largest_plain.add(gap(PLAIN_CAUSES[plain], 0));
        }
    }
}

/// The nanoseconds and the count of the typical step's gaps, by cause and by the number of their place's name.
type Sums = BTreeMap<(Cause, Option<u32>), (f64, f64)>;

/// The cause that a call of this name stands for, if it makes the host wait for the GPU.
fn blocking_cause(call: &str) -> Option<Cause> {
    if call.contains("Synchronize") {
        Some(Cause::Synchronisation)
    } else {
        (call.contains("Memcpy") && !call.contains("Async")).then_some(Cause::Copy)
    }
}

/// Finds what the launching thread did in each of the host's gaps, in one pass over the host's slices.
fn explain(run: &Run, gaps: &mut [&mut Gap]) {
    let workload = run.recording.workload;
    gaps.sort_unstable_by_key(|gap| (gap.track, gap.middle()));
    let mut calls = FxHashMap::<u32, String>::default();
    let mut blocking: Vec<(u32, u64, u64, u32)> = Vec::new();
    let kinds =
        [Category::RuntimeCall, Category::CollectiveCall, Category::Operator, Category::PythonFrame, Category::Range];
    for batch in workload.slice_batches(&run.recording.info, &kinds) {
        let is_new_call =
            |row: &usize| batch.category[*row] == Category::RuntimeCall && !calls.contains_key(&batch.name[*row]);
        let new = texts_of(workload, TIMELINE, (0..batch.id.len()).filter(is_new_call).map(|row| batch.name[row]));
        calls.extend(new);
        for Slice { track, category, short_name: name, start, end, .. } in batch.into_rows() {
            let (end, is_call) = (end.unwrap_or(u64::MAX), category == Category::RuntimeCall);
            if is_call && calls.get(&name).is_some_and(|call| blocking_cause(call).is_some()) {
                blocking.push((track, end, start, name));
            }
            let duration = end.saturating_sub(start);
            if duration < SHORT_NS / 2 {
                continue;
            }
            let duration = duration as f32;
            let first = gaps.partition_point(|gap| (gap.track, gap.middle()) < (track, start));
            for gap in gaps[first..].iter_mut().take_while(|gap| (gap.track, gap.middle()) <= (track, end)) {
                let covers = end.min(gap.end) - start.max(gap.start) >= gap.duration() / 2;
                let best = if is_call { &mut gap.call } else { &mut gap.operator };
                if covers && best.is_none_or(|best| (duration > best.duration) == is_call) {
                    *best = Some(Cover { duration, name });
                }
            }
        }
    }
    blocking.sort_unstable();
    let name_of = |name: u32| calls.get(&name).map_or("", String::as_str);
    for gap in gaps {
        let next = blocking.get(blocking.partition_point(|&(track, end, ..)| (track, end) < (gap.track, gap.start)));
        let drained = next.filter(|&&(track, end, start, _)| track == gap.track && start < gap.start && end <= gap.end);
        if let Some(&(_, end, start, name)) = drained.filter(|_| gap.call.is_none() && gap.duration() < REFILL_NS) {
            gap.call = Some(Cover { duration: (end - start) as f32, name });
        }
        let is_short = gap.duration() < SHORT_NS;
        gap.cause = match gap.call.map(|call| name_of(call.name)) {
            Some(call) if call.contains("Memcpy") => Cause::Copy,
            Some(call) if blocking_cause(call).is_some() => Cause::Synchronisation,
            _ if is_short => {
                (gap.call, gap.operator) = (None, None);
                Cause::LaunchRate
            }
            _ => Cause::HostLate,
        };
    }
}

impl Gaps {
    /// It uses up the logs of the run's GPUs.
    pub fn find(run: &mut Run, top_count: usize) -> Self {
        let mut logs: Vec<GapLog> =
            run.gpus.iter_mut().map(|gpu| std::mem::replace(&mut gpu.gaps, GapLog::keeping(0))).collect();
        let mut of_host: Vec<&mut Gap> = logs.iter_mut().flat_map(|log| &mut log.of_host).collect();
        if !of_host.is_empty() {
            explain(run, &mut of_host);
        }
        let (mut sums, mut largest) = (Sums::new(), Vec::new());
        for (number, (gpu, GapLog { plain, largest_plain, of_host })) in run.gpus.iter().zip(logs).enumerate() {
            let mut add = |key, (nanoseconds, count): (u64, u64)| {
                if count > 0 && gpu.weight > 0.0 {
                    let sum = sums.entry(key).or_default();
                    *sum = (sum.0 + nanoseconds as f64 * gpu.weight, sum.1 + count as f64 * gpu.weight);
                }
            };
            PLAIN_CAUSES.into_iter().zip(plain).for_each(|(cause, sum)| add((cause, None), sum));
            let mut own_largest = Largest { to_beat: 0, ..largest_plain };
            for gap in of_host {
                if gpu.period_at(gap.start).phase == Phase::Steady {
                    add((gap.cause, gap.call.or(gap.operator).map(|cover| cover.name)), (gap.duration(), 1));
                }
                own_largest.add(gap);
            }
            largest.extend(own_largest.gaps.into_iter().map(|gap| (number, gap)));
        }
        largest.sort_by_key(|(_, gap)| (u64::MAX - gap.duration(), gap.start));
        largest.truncate(top_count);
        Self::in_words(run, &sums, &largest)
    }

    fn in_words(run: &Run, sums: &Sums, largest: &[(usize, Gap)]) -> Self {
        let of_largest = largest.iter().flat_map(|(_, gap)| [gap.call, gap.operator]).flatten().map(|cover| cover.name);
        let names = sums.keys().filter_map(|&(_, place)| place).chain(of_largest);
        let texts = texts_of(run.recording.workload, TIMELINE, names);
        let text = |name: u32| rpc_markers::parse(texts.get(&name).map_or("", String::as_str)).name.into_owned();
        let large = |(gpu, gap): &(usize, Gap)| {
            let places = [gap.call, gap.operator].into_iter().flatten().map(|cover| text(cover.name));
            LargeGap {
                gpu: *gpu,
                start: gap.start,
                nanoseconds: gap.duration() as f64,
                cause: gap.cause,
                place: places.reduce(|call, operator| format!("{call} in {operator}")),
                next: run.recording.labels.all[gap.next as usize].short_name.clone(),
            }
        };
        let mut by_cause = BTreeMap::<Cause, (f64, f64, BTreeMap<String, f64>)>::new();
        for (&(cause, place), &(nanoseconds, count)) in sums {
            let sum = by_cause.entry(cause).or_default();
            (sum.0, sum.1) = (sum.0 + nanoseconds, sum.1 + count);
            if let Some(place) = place {
                *sum.2.entry(text(place)).or_default() += nanoseconds;
            }
        }
        let mut causes = Vec::new();
        for (cause, (nanoseconds, gaps, places)) in by_cause {
            let place = places.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
            causes.push(Idleness { cause, nanoseconds, gaps, place });
        }
        causes.sort_by(|a, b| b.nanoseconds.total_cmp(&a.nanoseconds));
        Self { largest: largest.iter().map(large).collect(), causes }
    }
}
