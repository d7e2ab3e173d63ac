//! The times in which a GPU does nothing, and their causes.
//!
//! A gap is the host's doing if the call that launched the next work had not ended when the gap began. What the
//! launching thread did for at least half of the gap then tells why.

use std::collections::BTreeMap;

use rpc_ancestry::texts_of;
use rpc_plugin_api::timeline::Category;
use rpc_plugin_api::{Slice, Workload};
use rustc_hash::FxHashMap;

use crate::TIMELINE;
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
}

/// A slice that covers half of a gap: the outermost call, which is the application's, or the innermost operator.
#[derive(Clone, Copy)]
struct Cover {
    duration: u64,
    name: u32,
}

#[derive(Clone, Copy)]
struct Gap {
    start: u64,
    end: u64,
    gpu: u32,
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

/// Adds gaps up by cause and by the number of their place's name, and keeps the largest.
struct Tally<'a> {
    run: &'a Run,
    top_count: usize,
    sums: BTreeMap<(Cause, Option<u32>), (f64, f64)>,
    largest: Vec<Gap>,
    /// A gap must be longer than this to be among the largest.
    to_beat: u64,
}

impl Tally<'_> {
    fn add(&mut self, gap: Gap, phase: Phase) {
        let weight = self.run.gpus[gap.gpu as usize].weight;
        if phase == Phase::Steady && weight > 0.0 {
            let place = gap.call.or(gap.operator).map(|cover| cover.name);
            let (nanoseconds, count) = self.sums.entry((gap.cause, place)).or_default();
            *nanoseconds += gap.duration() as f64 * weight;
            *count += weight;
        }
        if gap.duration() > self.to_beat {
            self.largest.push(gap);
            if self.largest.len() / 2 > self.top_count {
                self.keep_largest();
                self.to_beat = self.largest.last().map_or(0, Gap::duration);
            }
        }
    }

    fn keep_largest(&mut self) {
        self.largest.sort_by_key(|gap| (u64::MAX - gap.duration(), gap.start));
        self.largest.truncate(self.top_count);
    }
}

/// The cause that a call of this name stands for, if it makes the host wait for the GPU.
fn blocking_cause(call: &str) -> Option<Cause> {
    if call.contains("Synchronize") {
        Some(Cause::Synchronisation)
    } else {
        (call.contains("Memcpy") && !call.contains("Async")).then_some(Cause::Copy)
    }
}

/// Finds what the launching thread did in each of the host's gaps, in one pass over the host's slices.
fn explain(workload: &Workload, run: &Run, gaps: &mut [Gap]) {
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
        for Slice { track, category, name, start, end, .. } in batch.into_rows() {
            let (end, is_call) = (end.unwrap_or(u64::MAX), category == Category::RuntimeCall);
            if is_call && calls.get(&name).is_some_and(|call| blocking_cause(call).is_some()) {
                blocking.push((track, end, start, name));
            }
            let duration = end.saturating_sub(start);
            if duration < SHORT_NS / 2 {
                continue;
            }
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
            gap.call = Some(Cover { duration: end - start, name });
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
    pub fn find(workload: &Workload, run: &Run, top_count: usize) -> Self {
        let mut tally = Tally { run, top_count, sums: BTreeMap::new(), largest: Vec::new(), to_beat: 0 };
        let mut of_host = Vec::new();
        for (number, gpu) in (0..).zip(&run.gpus) {
            // A step begins with work, so the gap before that work is the previous step's.
            let (mut reached, mut phase) = (gpu.periods[0].start, Phase::StartUp);
            for (period, events) in run.periods_of(gpu) {
                for event in events {
                    if event.start > reached && phase != Phase::StartUp {
                        let launch = run.recording.launch(event).filter(|launch| launch.call.is_some());
                        let cause = match launch {
                            Some(launch) if launch.end > reached => Cause::HostLate,
                            Some(_) => Cause::Queued,
                            None if event.start - reached < SHORT_NS => Cause::UnknownShort,
                            None => Cause::UnknownLong,
                        };
                        let (start, end, next) = (reached, event.start, event.label_number() as u32);
                        let track = launch.map_or(0, |launch| launch.track);
                        let gap = Gap { start, end, gpu: number, next, track, cause, call: None, operator: None };
                        if cause == Cause::HostLate { of_host.push(gap) } else { tally.add(gap, phase) }
                    }
                    (reached, phase) = (reached.max(event.end), period.phase);
                }
            }
        }
        if !of_host.is_empty() {
            explain(workload, run, &mut of_host);
        }
        for gap in of_host {
            tally.add(gap, run.gpus[gap.gpu as usize].period_at(gap.start).phase);
        }
        tally.keep_largest();
        Self::in_words(workload, &tally)
    }

    fn in_words(workload: &Workload, Tally { run, sums, largest, .. }: &Tally) -> Self {
        let of_largest = largest.iter().flat_map(|gap| [gap.call, gap.operator]).flatten().map(|cover| cover.name);
        let texts = texts_of(workload, TIMELINE, sums.keys().filter_map(|&(_, place)| place).chain(of_largest));
        let text = |name: u32| rpc_markers::parse(texts.get(&name).map_or("", String::as_str)).name.into_owned();
        let large = |gap: &Gap| {
            let places = [gap.call, gap.operator].into_iter().flatten().map(|cover| text(cover.name));
            LargeGap {
                gpu: gap.gpu as usize,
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
