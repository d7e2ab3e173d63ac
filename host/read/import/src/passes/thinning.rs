//! Notices a trace that lacks most of its dispatches. A process numbers them in turn, so its ids show that.

use rpc_model::timeline::{Category, Times};
use rpc_model::{Dispatches, Note, Workload};

/// The rows are in the order of their processes and ids.
fn unrecorded(dispatches: &Dispatches) -> u64 {
    let (mut first, mut unrecorded) = (0, 0_u64);
    while first < dispatches.len() {
        let process = dispatches.launch(first).process;
        let last = match dispatches.launch(dispatches.len() - 1).process == process {
            true => dispatches.len() - 1,
            false => (first..).take_while(|&row| dispatches.launch(row).process == process).last().unwrap_or(first),
        };
        let launched = dispatches.id(last).0.saturating_sub(dispatches.id(first).0).saturating_add(1);
        let recorded = (last - first + 1) as u64;
        // Some profilers also number what is no kernel, so a few gaps prove nothing.
        if launched / 2 > recorded {
            unrecorded = unrecorded.saturating_add(launched - recorded);
        }
        first = last + 1;
    }
    unrecorded
}

/// Counting and sampling leave dispatches out as a rule, and the host's calls show more exactly which ones are missing.
pub(super) fn note(workload: &mut Workload) {
    let timeline = &workload.timelines[0];
    let has_calls = timeline.categories().any(|category| category == Category::RuntimeCall);
    if timeline.times != Times::Real || has_calls || workload.samples.is_some() {
        return;
    }
    let count = unrecorded(&workload.dispatches);
    workload.unrecorded_dispatches = count;
    workload.notes.extend((count > 0).then(|| {
        Note::info(format!(
            "By their ids, {count} more dispatches were launched than this trace holds, as after a filter."
        ))
    }));
}
