//! Finds steps from the application's markers.

use std::collections::{BTreeMap, BTreeSet};

use rpc_ancestry::texts_of;
use rpc_plugin_api::timeline::Category;
use rustc_hash::FxHashMap;

use crate::TIMELINE;
use crate::recording::{Device, Recording};
use crate::steps::Beginning;

/// A range that is called one of these, with or without a number or remarks after it, is a step.
const WORDS: [&str; 6] = ["step", "iteration", "iter", "train_step", "training_step", "profilerstep"];

#[derive(Clone, Copy)]
pub struct Marker {
    start: u64,
    end: u64,
    /// The number that ends its name, as in `ProfilerStep#6`.
    number: Option<u64>,
}

fn is_step_name(name: &str) -> bool {
    let length = name.find(|it: char| !it.is_ascii_alphabetic() && it != '_').unwrap_or(name.len());
    let word = name[..length].trim_end_matches('_');
    let goes_on_in_words = name[length..].trim_start().starts_with(|it: char| it.is_ascii_alphabetic());
    // vLLM writes `execute_context_2(14721)_generation_0(0)`.
    WORDS.iter().any(|known| known.eq_ignore_ascii_case(word)) && !goes_on_in_words
        || name.starts_with("execute_") && name.contains("generation")
}

fn number_in(name: &str) -> Option<u64> {
    name[name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..].parse().ok()
}

/// For each process, its outermost markers of steps, by start. With `wanted`, those whose name contains it.
pub fn find(recording: &Recording, wanted: Option<&str>) -> BTreeMap<u32, Vec<Marker>> {
    let workload = recording.workload;
    let kinds = match (wanted, recording.has(Category::Step)) {
        (Some(_), _) => &[Category::Step, Category::Range, Category::FreeRange, Category::Operator][..],
        (None, true) => &[Category::Step],
        (None, false) => &[Category::Range, Category::FreeRange],
    };
    let mut all = BTreeMap::<u32, Vec<Marker>>::new();
    if !kinds.iter().any(|&kind| recording.has(kind)) {
        return all;
    }
    for batch in workload.slice_batches(&recording.info, kinds) {
        let read = |(name, text): (u32, String)| {
            let own = rpc_markers::parse(&text).name;
            (name, (wanted.map_or_else(|| is_step_name(&own), |it| own.contains(it)), number_in(&own)))
        };
        let texts = texts_of(workload, TIMELINE, batch.short_name.iter().copied());
        let names: FxHashMap<_, _> = texts.into_iter().map(read).collect();
        for (row, name) in batch.short_name.iter().enumerate() {
            let (is_named_so, number) = names[name];
            if is_named_so || wanted.is_none() && batch.category[row] == Category::Step {
                let slice = batch.row(row);
                // One that was never closed must not swallow those after it.
                let end = slice.end.unwrap_or(slice.start);
                let process = recording.tracks[slice.track as usize].process;
                all.entry(process).or_default().push(Marker { start: slice.start, end, number });
            }
        }
    }
    for markers in all.values_mut() {
        markers.sort_by_key(|marker| (marker.start, u64::MAX - marker.end));
        markers.dedup_by(|later, earlier| later.end <= earlier.end);
        let numbers: BTreeSet<u64> = markers.iter().filter_map(|marker| marker.number).collect();
        if numbers.len() < markers.len() {
            markers.iter_mut().for_each(|marker| marker.number = None);
        }
    }
    all
}

/// A step begins on the GPU with the first work that was launched in it, since the host may be several steps ahead.
pub fn beginnings(recording: &Recording, device: &Device, markers: &[Marker]) -> Vec<Beginning> {
    let (mut beginnings, mut begun) = (Vec::new(), 0);
    for event in recording.events(device) {
        let launched =
            recording.launch(&event).map(|launch| launch.start).or((!device.has_launches).then_some(event.start));
        let Some(next) = markers.get(begun) else { break };
        if let Some(time) = launched.filter(|&time| next.start <= time) {
            begun = markers.partition_point(|marker| marker.start <= time);
            let number = markers[begun - 1].number.unwrap_or(begun as u64 - 1);
            beginnings.push(Beginning { number, start: event.start });
        }
    }
    beginnings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_is_a_step_by_its_whole_first_word() {
        for name in ["step", "Step 12", "iteration_3", "step[DECODE bs=64]", "execute_context_2(14)_generation_0(0)"] {
            assert!(is_step_name(name), "{name}");
        }
        for name in ["Optimizer.step#SGD.step", "stepper", "iterate", "step size", "step_size", "execute_plan", ""] {
            assert!(!is_step_name(name), "{name}");
        }
    }
}
