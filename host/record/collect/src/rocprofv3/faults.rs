//! What `rocprofv3` can get wrong without a word, as far as its files show it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rpc_tool_protocol::markers::Range;
use rpc_tool_protocol::rows::{Agent, Kernel, Launch};
use rpc_tool_protocol::{Counting, LaunchRange, Problem, ProblemKind};

use crate::System;

/// HIP's queue has 16,384 slots. The SDK makes up to eight packets of a counted launch, and two of a traced one.
const FILL_A_COUNTED_QUEUE: usize = 2048;
const FILL_A_TRACED_QUEUE: usize = 8192;

pub(super) fn of_counting(
    system: &System,
    counting: &Counting,
    launches: &[Launch],
    kernels: &BTreeMap<u64, Kernel>,
) -> Vec<Problem> {
    let gpus = || system.gpus.iter().map(|gpu| &gpu.agent);
    let used: BTreeSet<u32> = launches.iter().map(|launch| launch.node_id).collect();
    let (mut problems, mut counted_gpus) = (Vec::new(), Vec::new());
    for gpu in gpus().filter(|gpu| used.contains(&gpu.node_id)) {
        match counting.refusal(gpu) {
            Some(refusal) => problems.push(refusal),
            None => counted_gpus.push(gpu),
        }
    }
    problems.extend(gpus().next().zip(counted_gpus.first()).and_then(|(first, counted)| other_shape(first, counted)));
    let is_on_counted_gpu = |launch: &&Launch| counted_gpus.iter().any(|gpu| gpu.node_id == launch.node_id);
    problems.extend(missed_launches(&counting.selection.launches, launches.iter().filter(is_on_counted_gpu), kernels));
    problems
}

/// Warns of a GPU with other XCCs than the first. The files hold only sums, so they cannot show if all were read.
fn other_shape(first: &Agent, counted: &Agent) -> Option<Problem> {
    (first.xccs != counted.xccs).then(|| Problem {
        kind: ProblemKind::Sdk,
        message: format!(
            "GPU {} has {} XCCs, and the machine's first GPU has {}. ROCm may read every GPU as if it were the first, \
             so the counts cannot be trusted. Give all GPUs one partition mode, or use the native tool, which checks.",
            counted.gpu_index, counted.xccs, first.xccs
        ),
    })
}

/// Launches that have a selected number, but that `rocprofv3` knew by another.
fn missed_launches<'a>(
    ranges: &[LaunchRange],
    launches: impl Iterator<Item = &'a Launch>,
    kernels: &BTreeMap<u64, Kernel>,
) -> Option<Problem> {
    let mut numbers: HashMap<u64, u64> = HashMap::new();
    let (mut counted_names, mut renumbered) = (HashSet::new(), Vec::new());
    for launch in launches {
        let number = *numbers.entry(launch.kernel_id).and_modify(|number| *number += 1).or_insert(1);
        let name = &kernels[&launch.kernel_id].symbol;
        if launch.counter_set.is_some() {
            counted_names.insert(name);
        } else if number != launch.occurrence && !ranges.is_empty() && LaunchRange::any_holds(ranges, launch.occurrence)
        {
            renumbered.push(name);
        }
    }
    // The others may just not match -k.
    renumbered.retain(|name| counted_names.is_empty() || counted_names.contains(name));
    (!renumbered.is_empty()).then(|| Problem {
        kind: ProblemKind::CountersLost,
        message: format!(
            "{} of the selected launches were not counted, because rocprofv3 numbers a kernel's launches afresh on \
             each GPU and at each load. Use the native tool, or leave out --launch.",
            renumbered.len()
        ),
    })
}

/// Once a queue is full, ROCm enqueues its launches later and on its own thread, which has no ranges.
pub(super) fn late_launches(launches: &[Launch], ranges: &[Range], counts: bool) -> Option<Problem> {
    let with_ranges: HashSet<u64> = ranges.iter().map(|range| range.thread_id).collect();
    let enough_to_fill = if counts { FILL_A_COUNTED_QUEUE } else { FILL_A_TRACED_QUEUE };
    let mut in_ranged_threads: HashMap<u64, usize> = HashMap::new();
    let mut late = 0;
    for launch in launches {
        let earlier = in_ranged_threads.entry(launch.queue_id).or_default();
        match with_ranges.contains(&launch.thread_id) {
            true => *earlier += 1,
            false => late += usize::from(launch.thread_id != 0 && *earlier >= enough_to_fill),
        }
    }
    (late > 0).then(|| Problem {
        kind: ProblemKind::Sdk,
        message: format!(
            "{late} launches came from a thread without ranges, after their queue may have filled up. ROCm then passes \
             launches on late, and rocprofv3 gives them no range or a later one. Use the native tool, or have the \
             application wait for the GPU more often."
        ),
    })
}
