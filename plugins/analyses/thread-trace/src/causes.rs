//! Finds what each wait waited for.
//!
//! A wait for memory waits for the operations that its counters still count, but for the youngest that it spares. A
//! trace does not say when each ended, so they share its cycles equally. A barrier waits for the last wave to arrive,
//! so its cycles go to what that wave did in the meantime.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use crate::trace::{Role, Step, Trace};
use crate::waves::{Execution, Wave};

/// The waves of a workgroup leave a barrier within a few cycles of each other.
const RELEASE_CYCLES: u64 = 16;
/// No counter counts so far. The bound is for code that never waits.
const MOST_UNDER_WAY: usize = 1024;

/// Steps with their weights.
pub type Shares = Vec<(usize, f64)>;

/// Gathers the causes from the waves.
pub struct Witness<'a> {
    steps: &'a [Step],
    /// By step: the counters that it raises, and those that it waits on with how many operations it spares.
    raises: Vec<Vec<usize>>,
    waits: Vec<Vec<(usize, usize)>>,
    counters: usize,
    /// The cycles of a wait, by its step and its cause's.
    cycles: FxHashMap<(u32, u32), f64>,
}

/// An operation that a wait waited for, with the cycles of the wait for which it can still have been under way.
type Awaited = (u32, Option<u32>);

/// Shares out a wait's cycles. Operations with a bound, as those of the LDS, share only the cycles within it with the
/// others.
fn share_out(cycles: f64, awaited: &[Awaited], mut charge: impl FnMut(u32, f64)) {
    let bounded = awaited.iter().filter(|(_, bound)| bound.is_some()).count();
    let longest = awaited.iter().filter_map(|(_, bound)| *bound).max().unwrap_or(0);
    let of_bounded = if bounded == awaited.len() { cycles } else { cycles.min(longest.into()) / 2.0 };
    for &(step, bound) in awaited {
        match bound {
            Some(_) => charge(step, of_bounded / bounded as f64),
            None => charge(step, (cycles - of_bounded) / (awaited.len() - bounded) as f64),
        }
    }
}

impl<'a> Witness<'a> {
    pub fn new(steps: &'a [Step]) -> Self {
        let counters = steps.iter().flat_map(|step| &step.traits.waits).map(|wait| &wait.counter);
        let counters = Vec::from_iter(BTreeSet::from_iter(counters));
        let number = |name: &String| counters.binary_search(&name).ok();
        let waits = |step: &Step| {
            step.traits.waits.iter().filter_map(|wait| Some((number(&wait.counter)?, wait.spared as usize))).collect()
        };
        Self {
            steps,
            raises: steps.iter().map(|step| step.traits.raises.iter().filter_map(number).collect()).collect(),
            waits: steps.iter().map(waits).collect(),
            counters: counters.len(),
            cycles: FxHashMap::default(),
        }
    }

    pub fn add_waits(&mut self, wave: &Wave) {
        let (mut under_way, mut awaited) = (vec![VecDeque::<&Execution>::new(); self.counters], Vec::new());
        for execution in wave.executions.iter().filter(|it| (it.step as usize) < self.steps.len()) {
            for &counter in &self.raises[execution.step as usize] {
                if under_way[counter].len() == MOST_UNDER_WAY {
                    under_way[counter].pop_front();
                }
                under_way[counter].push_back(execution);
            }
            if self.waits[execution.step as usize].is_empty() {
                continue;
            }
            awaited.clear();
            for &(counter, spared) in &self.waits[execution.step as usize] {
                let ended = under_way[counter].len().saturating_sub(spared);
                awaited.extend(under_way[counter].drain(..ended).map(|operation| {
                    let done =
                        self.steps[operation.step as usize].done_within.map(|it| operation.issue.saturating_add(it));
                    (operation.step, done.map(|done| done.saturating_sub(execution.attempt)))
                }));
            }
            if awaited.is_empty() {
                awaited.push((execution.step, None));
            }
            let charge = |cause, cycles| *self.cycles.entry((execution.step, cause)).or_default() += cycles;
            share_out((execution.end - execution.attempt).into(), &awaited, charge);
        }
    }

    /// `waves` ran on one compute unit. Those that leave barriers together are taken to be one workgroup.
    pub fn add_barriers(&mut self, waves: &[&Wave]) {
        let is_barrier = |it: &Execution| self.steps.get(it.step as usize).is_some_and(|it| it.role == Role::Barrier);
        let mut releases = Vec::new();
        for (number, wave) in waves.iter().enumerate() {
            let barriers = wave.executions.iter().enumerate().filter(|(_, execution)| is_barrier(execution));
            releases.extend(barriers.map(|(at, execution)| (wave.time(execution.end), number as u32, at as u32)));
        }
        releases.sort_unstable();
        let mut rest = releases.as_slice();
        while let Some(&(first, ..)) = rest.first() {
            let together;
            (together, rest) = rest.split_at(rest.partition_point(|(time, ..)| time - first <= RELEASE_CYCLES));
            let members = together.iter().map(|&(_, wave, at)| (waves[wave as usize], at as usize));
            let arrival = |(wave, at): &(&Wave, usize)| wave.time(wave.executions[*at].attempt);
            let Some((last, its_barrier)) = members.clone().max_by_key(arrival) else { continue };
            members.for_each(|(wave, at)| self.add_barrier(wave, &wave.executions[at], last, its_barrier));
        }
    }

    fn add_barrier(&mut self, wave: &Wave, barrier: &Execution, last: &Wave, its_barrier: usize) {
        let (arrived, left) = (wave.time(barrier.attempt), wave.time(barrier.end));
        let mut until = last.time(last.executions[its_barrier].attempt).clamp(arrived, left);
        *self.cycles.entry((barrier.step, barrier.step)).or_default() += (left - until) as f64;
        for at in (0..its_barrier).rev() {
            if until == arrived {
                break;
            }
            let from =
                at.checked_sub(1).map_or(0, |before| last.time(last.executions[before].end)).clamp(arrived, until);
            *self.cycles.entry((barrier.step, last.executions[at].step)).or_default() += (until - from) as f64;
            until = from;
        }
    }

    /// By step, the causes of each wait and barrier, with fractions that add up to 1. What waited for nothing that is
    /// known is its own cause. A wait that no wave was seen at has the operations that the code allows.
    pub fn into_causes(self, trace: &Trace) -> Vec<Shares> {
        let mut causes = vec![Shares::new(); self.steps.len()];
        for ((wait, cause), cycles) in BTreeMap::from_iter(self.cycles) {
            let cause = if (cause as usize) < causes.len() { cause } else { wait };
            causes[wait as usize].push((cause as usize, cycles));
        }
        for at in trace.executed() {
            if self.steps[at].role == Role::Wait && causes[at].is_empty() {
                causes[at] = possible_causes(trace, at);
            }
            let whole: f64 = causes[at].iter().map(|(_, cycles)| cycles).sum();
            causes[at].retain(|_| whole > 0.0);
            causes[at].iter_mut().for_each(|(_, cycles)| *cycles /= whole);
        }
        // The last wave may itself have waited for memory.
        for at in trace.executed().filter(|&at| self.steps[at].role == Role::Barrier) {
            causes[at] = through_waits(&causes[at], &causes, self.steps);
        }
        causes
    }
}

fn possible_causes(trace: &Trace, wait: usize) -> Shares {
    let (Step { place: (function, at), totals, .. }, mut shares) = (&trace.steps[wait], Shares::new());
    let paths = &trace.paths[*function];
    let behind = paths.waits.iter().flat_map(|waits| waits.behind(*at)).map(|at| paths.first + at);
    let ran = behind.filter(|&at| trace.steps[at].totals.hits > 0);
    let awaited: Vec<Awaited> = ran.map(|at| (at as u32, trace.steps[at].done_within)).collect();
    // A load before a loop is waited for once, and one inside it in every round.
    let charge = |cause: u32, cycles: f64| {
        shares.push((cause as usize, cycles * trace.steps[cause as usize].totals.hits.min(totals.hits) as f64));
    };
    share_out(totals.latency as f64 / totals.hits as f64, &awaited, charge);
    shares
}

/// Puts each wait for memory's causes in its place.
fn through_waits(shares: &[(usize, f64)], causes: &[Shares], steps: &[Step]) -> Shares {
    let mut merged = BTreeMap::<usize, f64>::new();
    for &(at, weight) in shares {
        let itself = [(at, 1.0)];
        let is_passed_on = steps[at].role == Role::Wait && !causes[at].is_empty();
        for &(cause, fraction) in if is_passed_on { causes[at].as_slice() } else { &itself } {
            *merged.entry(cause).or_default() += weight * fraction;
        }
    }
    merged.into_iter().collect()
}

/// Where the waves were delayed between the barrier before and this one. That is all that totals can say of why
/// some arrive late.
pub fn before_barrier(trace: &Trace, causes: &[Shares], barrier: usize) -> Shares {
    let (function, position) = trace.steps[barrier].place;
    let (first, blocks) = (trace.paths[function].first, &trace.paths[function].flow.blocks);
    let own_block = blocks.partition_point(|block| block.positions.end <= position);
    let (mut open, mut visited, mut passed) = (vec![(own_block, position)], BTreeSet::new(), BTreeSet::new());
    while let Some((number, end)) = open.pop() {
        let (block, steps) = (&blocks[number], &trace.steps[first..]);
        let start = (block.positions.start..end).rfind(|&at| steps[at].role == Role::Barrier).map(|at| at + 1);
        passed.extend(start.unwrap_or(block.positions.start)..end);
        let earlier = block.predecessors.iter().filter(|&&it| start.is_none() && visited.insert(it));
        open.extend(earlier.map(|&it| (it, blocks[it].positions.end)));
    }
    // Every wave needs the cycles of its own work, so only a delay can make one late.
    let quickest = trace.executed().map(|at| &trace.steps[at]).filter(|step| step.role == Role::Work);
    let quickest = quickest.map(|step| step.totals.latency / step.totals.hits).min().unwrap_or(0);
    let delay = |step: &Step| match step.role {
        _ if step.is_matrix() => 0,
        _ if trace.has_stalls => step.totals.stall.saturating_add(step.totals.idle),
        Role::Work => step.totals.latency.saturating_sub(quickest.saturating_mul(step.totals.hits)),
        _ => step.totals.latency,
    };
    let cycles = passed.into_iter().map(|at| (first + at, delay(&trace.steps[first + at]) as f64));
    through_waits(&Vec::from_iter(cycles), causes, &trace.steps)
}
