//! Finds the timestamps that cannot be true, so that they decide no ranking. A launch that was merely slow stays.

use rpc_model::{Dispatches, Note, Timing, dispatches_in_words};
use rustc_hash::{FxHashMap, FxHashSet};

/// The profilers' clock starts at boot, and no kernel runs this soon after it. Other clocks may start at a launch.
const BOOT_NS: f64 = 10e9;
const HOUR_NS: f64 = 3600e9;
/// How many launches before and after it a launch is compared with.
const NEIGHBOURS: usize = 16;
/// Real launches overlap a little. One that reaches less far past its neighbours is held against the longest of its
/// kind, and any other against their median. It must take twice as long as that, and the noise on top.
const OVERHANG_NS: f64 = 1e6;
const NOISE_NS: f64 = 20e3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fault {
    OfAnotherClock,
    LateEnd,
    EarlyStart,
}

impl Fault {
    fn in_words(self) -> &'static str {
        match self {
            Self::OfAnotherClock => {
                "the start is 0, or far from the end. The profiler probably never got the start from the GPU, or a \
                 timestamp is damaged"
            }
            Self::LateEnd => {
                "the end is after that of later launches in the same queue. The profiler probably read it from a \
                 signal that was in use again"
            }
            Self::EarlyStart => {
                "the start is before that of earlier launches in the same queue. The profiler probably read it from a \
                 signal's earlier use"
            }
        }
    }
}

/// The rows with each fault, ascending.
pub struct ImpossibleTimes(Vec<(Fault, Vec<u32>)>);

impl ImpossibleTimes {
    /// Makes them unknown. The rows of each queue are in the order of their launch.
    pub fn take_from(dispatches: &mut Dispatches) -> Self {
        let is_of_another_clock = |&row: &u32| match dispatches.timing(row as usize) {
            Timing { start_ns: Some(0), duration: Some(duration) } => duration.0 > BOOT_NS,
            Timing { start_ns: Some(start), duration: Some(duration) } => duration.0 > HOUR_NS.max(start as f64),
            _ => false,
        };
        let rows: Vec<u32> = (0..dispatches.len() as u32).filter(is_of_another_clock).collect();
        rows.iter().for_each(|&row| dispatches.set_timing(row as usize, Timing::default()));
        let mut found = vec![(Fault::OfAnotherClock, rows)];
        let queues = queues_out_of_order(dispatches);
        for fault in [Fault::LateEnd, Fault::EarlyStart] {
            let mut rows: Vec<u32> = queues.iter().flat_map(|queue| out_of_turn(dispatches, queue, fault)).collect();
            rows.sort_unstable();
            for &row in &rows {
                let start_ns = dispatches.timing(row as usize).start_ns.filter(|_| fault == Fault::LateEnd);
                dispatches.set_timing(row as usize, Timing { start_ns, duration: None });
            }
            found.push((fault, rows));
        }
        found.retain(|(_, rows)| !rows.is_empty());
        Self(found)
    }

    pub fn contains(&self, row: u32) -> bool {
        self.0.iter().any(|(_, rows)| rows.binary_search(&row).is_ok())
    }

    /// `describe` gives a row's id and its kernel's name.
    pub fn warnings<'a>(&self, file: &str, describe: impl Fn(usize) -> (String, &'a str)) -> Vec<Note> {
        let warning = |(fault, rows): &(Fault, Vec<u32>)| {
            let (subject, fault) = (dispatches_in_words(rows, &describe), fault.in_words());
            Note::warning(format!("{subject} of {file}: {fault}. Times leave out what cannot be true."))
        };
        self.0.iter().map(warning).collect()
    }
}

#[derive(Clone, Copy)]
struct Interval {
    start_ns: u64,
    end_ns: u64,
}

impl Interval {
    #[inline]
    fn of(dispatches: &Dispatches, row: u32) -> Option<Self> {
        let Timing { start_ns, duration } = dispatches.timing(row as usize);
        Some(Self { start_ns: start_ns?, end_ns: start_ns?.saturating_add(duration?.0 as u64) })
    }

    #[inline]
    fn encloses(self, other: Self) -> bool {
        self.start_ns < other.start_ns && other.end_ns < self.end_ns
    }
}

/// The rows of each queue in which a few launches enclose the one beside them. Where many do, they run side by side.
fn queues_out_of_order(dispatches: &Dispatches) -> Vec<Vec<u32>> {
    #[derive(Clone, Default)]
    struct Queue {
        last: Option<Interval>,
        launches: usize,
        enclosing: usize,
    }
    let mut numbers = FxHashMap::default();
    let number = |launch: &rpc_model::Launch| {
        let next = numbers.len();
        Some(*numbers.entry((launch.process, launch.gpu, launch.queue?)).or_insert(next))
    };
    let of_launch: Vec<_> = dispatches.launches().iter().map(number).collect();
    let timed = (0..dispatches.len() as u32).filter_map(|row| {
        Some((row, of_launch[dispatches.launch_id(row as usize).0 as usize]?, Interval::of(dispatches, row)?))
    });
    let mut queues = vec![Queue::default(); numbers.len()];
    for (_, number, interval) in timed.clone() {
        let queue = &mut queues[number];
        let last = queue.last.replace(interval);
        queue.launches += 1;
        queue.enclosing += usize::from(last.is_some_and(|last| last.encloses(interval) || interval.encloses(last)));
    }
    let has_few = |queue: &Queue| (1..=queue.launches.div_ceil(4)).contains(&queue.enclosing);
    if !queues.iter().any(has_few) {
        return Vec::new();
    }
    let mut rows = vec![Vec::new(); queues.len()];
    timed.filter(|(_, number, _)| has_few(&queues[*number])).for_each(|(row, number, _)| rows[number].push(row));
    rows
}

/// The launches that enclose most of their neighbours on one side, and are unlike the others of their kind.
fn out_of_turn(dispatches: &Dispatches, queue: &[u32], fault: Fault) -> Vec<u32> {
    let interval = |row: &u32| Interval::of(dispatches, *row);
    let overhang = |(place, row): (usize, &u32)| {
        let (own, mut beside) = (
            interval(row)?,
            match fault {
                Fault::LateEnd => &queue[place + 1..queue.len().min(place + 1 + NEIGHBOURS)],
                _ => &queue[place.saturating_sub(NEIGHBOURS)..place],
            },
        );
        // Nearly all launches are cleared by the two that are nearest.
        let nearest =
            if fault == Fault::LateEnd { beside.get(..2) } else { beside.last_chunk::<2>().map(|it| &it[..]) };
        if nearest.is_some_and(|rows| !rows.iter().filter_map(interval).any(|other| own.encloses(other))) {
            beside = &[];
        }
        let margin = |other: Interval| match fault {
            Fault::LateEnd => own.end_ns - other.end_ns,
            _ => other.start_ns - own.start_ns,
        };
        let enclosed = || beside.iter().filter_map(interval).filter(|other| own.encloses(*other));
        let least = enclosed().map(margin).min().filter(|_| 2 * enclosed().count() > beside.len())?;
        Some((*row, least as f64))
    };
    let suspects: Vec<(u32, f64)> = queue.iter().enumerate().filter_map(overhang).collect();
    if suspects.is_empty() {
        return Vec::new();
    }

    let is_suspect: FxHashSet<u32> = suspects.iter().map(|(row, _)| *row).collect();
    let (kind, duration) =
        (|row: u32| dispatches.launch_id(row as usize), |row: u32| dispatches.duration(row as usize).map(|it| it.0));
    let mut of_kind: FxHashMap<_, Vec<f64>> = suspects.iter().map(|(row, _)| (kind(*row), Vec::new())).collect();
    for &row in queue.iter().filter(|row| !is_suspect.contains(row)) {
        of_kind.entry(kind(row)).and_modify(|durations| durations.extend(duration(row)));
    }
    of_kind.values_mut().for_each(|durations| durations.sort_unstable_by(f64::total_cmp));
    let is_impossible = |&(row, overhang): &(u32, f64)| match of_kind[&kind(row)].as_slice() {
        [] => overhang > OVERHANG_NS,
        [.., longest] if overhang <= OVERHANG_NS => duration(row) > Some(2.0 * longest + NOISE_NS),
        others => duration(row) > Some(2.0 * others[others.len() / 2] + NOISE_NS),
    };
    suspects.into_iter().filter(is_impossible).map(|(row, _)| row).collect()
}
