//! A thread trace's waves and their states, as a timeline in cycles.
//!
//! A trace can hold many millions of slices, so they are read once and few are kept. Those of one stretch in the middle
//! stay as they are. For the rest, each slot keeps only the cycles that it spent in each state, in equal parts of the
//! trace. Keeping the longest slices, as the run's timeline does, would show waves that do nothing but wait.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use rpc_plugin_api::code::Function;
use rpc_plugin_api::timeline::{Category, Place, TimelineInfo, Track};
use rpc_plugin_api::{Slice, Workload};
use serde_json::{Value as Json, json};

use super::columns::{self, nesting_order};
use crate::pool::text;

const MOST_TRACES: usize = 10;
/// More would make a frame slow, and the file large.
const MOST_SLICES: usize = 150_000;
/// About what a slice takes in the page, with its share of the summary.
const BYTES_OF_A_SLICE: usize = 28;
/// The summary has a part of one slot for every so many slices that may be kept.
const SLICES_FOR_A_PART: usize = 4;
/// Of each slot. It is about the width of the picture in pixels.
const MOST_PARTS: usize = 1024;
/// What is summed, as `page/timeline/states.js` has it. A wave's own slice comes first.
const SUMMED: [&str; 5] = ["wave", "executing", "stalled", "waiting", "idle"];

/// A view as JSON for each trace that the filters select, of about `most_bytes` in all.
pub fn views(workload: &Workload, most_bytes: usize) -> Vec<String> {
    let mut traces = workload.timelines();
    traces.retain(|info| info.categories.contains(&Category::WaveState));
    if traces.is_empty() {
        return Vec::new();
    }
    let functions: HashMap<u64, Function> =
        workload.functions().filter_map(|function| Some((measure(&function, "timeline")?, function))).collect();
    let of_trace = |info: &TimelineInfo, name| measure(functions.get(&info.number.into())?, name);
    traces.retain(|info| of_trace(info, "selected") != Some(0));
    traces.sort_by_key(|info| of_trace(info, "kernel").unwrap_or(u64::MAX));

    let drawn = traces.len().min(MOST_TRACES);
    let others = (drawn < traces.len())
        .then(|| format!("Only {drawn} of {} thread traces are drawn. -k or --dispatch chooses others.", traces.len()));
    let view = |info: &TimelineInfo| {
        let kernel = of_trace(info, "kernel").and_then(|rank| workload.kernel(rank.try_into().ok()?));
        let mut view = encode(workload, info, (most_bytes / drawn / BYTES_OF_A_SLICE).min(MOST_SLICES), &others)?;
        let subject = kernel.as_ref().map_or(String::new(), |kernel| format!("{}, ", kernel.short_name));
        view["title"] = text(&format!("Waves of {subject}{}", info.pass));
        view["rank"] = kernel.map(|kernel| kernel.rank).into();
        Some(view.to_string())
    };
    traces.iter().take(drawn).filter_map(view).collect()
}

fn measure(function: &Function, name: &str) -> Option<u64> {
    function.measures.iter().find(|measure| measure.name == name).map(|measure| measure.value)
}

fn span_of(slice: &Slice) -> Range<u64> {
    slice.start..slice.end.unwrap_or(0).max(slice.start)
}

/// Every slice that reaches into a stretch, which narrows about its middle until they are few enough.
struct Stretch {
    /// None while it is the whole trace.
    narrowed: Option<Range<u64>>,
    whole: Range<u64>,
    most: usize,
    slices: Vec<Slice>,
}

impl Stretch {
    fn reaches(times: &Range<u64>, slice: &Slice) -> bool {
        !times.is_empty() && slice.start < times.end && span_of(slice).end > times.start
    }

    fn add(&mut self, slice: Slice) {
        if self.narrowed.as_ref().is_none_or(|times| Self::reaches(times, &slice)) {
            self.slices.push(slice);
        }
        while self.slices.len() > self.most {
            let Range { start, end } = self.narrowed.take().unwrap_or(self.whole.clone());
            let margin = (end - start).div_ceil(10);
            let times = start + margin..(end - margin).max(start + margin);
            self.slices.retain(|slice| Self::reaches(&times, slice));
            self.narrowed = Some(times);
        }
    }
}

/// For each slot, and each equal part of the trace: the cycles of each of [`SUMMED`].
struct Sums {
    whole: Range<u64>,
    part_length: u64,
    by_track: Vec<Vec<u64>>,
}

impl Sums {
    fn new(whole: Range<u64>, tracks: usize, most_parts: usize) -> Self {
        let part_length = (whole.end - whole.start).div_ceil(most_parts as u64);
        let parts = (whole.end - whole.start).div_ceil(part_length) as usize;
        Self { whole, part_length, by_track: vec![vec![0; parts * SUMMED.len()]; tracks] }
    }

    fn add(&mut self, slice: &Slice, summed: usize) {
        let within = |time: u64| time.clamp(self.whole.start, self.whole.end) - self.whole.start;
        let (mut time, end) = (within(slice.start), within(span_of(slice).end));
        while time < end {
            let part = time / self.part_length;
            let until = end.min((part + 1).saturating_mul(self.part_length));
            let sum = &mut self.by_track[slice.track as usize][part as usize * SUMMED.len() + summed];
            (*sum, time) = (sum.saturating_add(until - time), until);
        }
    }
}

/// Engine, compute unit, SIMD and slot.
fn slot_of(track: &Track) -> [u32; 4] {
    match &track.place {
        Place::Wave(at) => [at.shader_engine, at.compute_unit, at.simd, at.slot],
        _ => [0; 4],
    }
}

/// None if its waves have no length.
fn encode(workload: &Workload, info: &TimelineInfo, most_slices: usize, note: &Option<String>) -> Option<Json> {
    let waves = workload.slices(info, &[Category::Wave]).map(|wave| span_of(&wave));
    let whole = waves.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).filter(|whole| !whole.is_empty())?;
    let tracks = workload.tracks(info.number);
    let parts = (most_slices / SLICES_FOR_A_PART / tracks.len()).clamp(1, MOST_PARTS);
    let mut sums = Sums::new(whole.clone(), tracks.len(), parts);
    let mut stretch = Stretch { narrowed: None, whole: whole.clone(), most: most_slices, slices: Vec::new() };
    // There are only a few names, and this is asked millions of times.
    let mut states: Vec<(u32, Option<usize>)> = Vec::new();
    let mut state_named = |name: u32| {
        let known = states.iter().find(|(known, _)| *known == name).map(|(_, state)| *state);
        known.unwrap_or_else(|| {
            let words = workload.texts(info.number, &[name]).next().unwrap_or_default();
            let state = SUMMED.iter().position(|state| *state == words);
            states.push((name, state));
            state
        })
    };
    let (mut count, mut has_states) = (0_u64, vec![false; tracks.len()]);
    for slice in workload.slices(info, &[]) {
        let summed = match slice.category {
            Category::Wave => Some(0),
            Category::WaveState => state_named(slice.name),
            _ => None,
        };
        if let Some(summed) = summed {
            sums.add(&slice, summed);
            has_states[slice.track as usize] |= summed > 0;
        }
        count += 1;
        stretch.add(slice);
    }

    let order_of = |track: usize| (!has_states[track], slot_of(&tracks[track]), track);
    let Stretch { narrowed, mut slices, .. } = stretch;
    slices.sort_by_cached_key(|slice| (order_of(slice.track as usize), nesting_order(slice)));
    let mut counts = vec![0_usize; tracks.len()];
    slices.iter().for_each(|slice| counts[slice.track as usize] += 1);
    let mut order: Vec<usize> = (0..tracks.len()).collect();
    order.sort_by_key(|track| order_of(*track));
    let distinct = |field: usize| tracks.iter().map(|track| slot_of(track)[field]).collect::<BTreeSet<_>>().len();
    let (engines, units) = (distinct(0), distinct(1));
    let track = |&number: &usize| {
        let [engine, unit, simd, slot] = slot_of(&tracks[number]);
        let unit = if units > 1 { format!(" CU {unit}") } else { String::new() };
        json!({
            "name": format!("SE {engine}{unit} SIMD {simd} slot {slot}"),
            "process": null,
            "onGpu": false,
            "count": counts[number],
            "omitted": null,
            "sums": narrowed.as_ref().map(|_| &sums.by_track[number]),
        })
    };

    let summary = narrowed.as_ref().map(|_| {
        format!(
            "Summarised to keep the file small: {} of {count} slices are kept, which are all those of the stretch that \
             is marked under the axis. Elsewhere, a slot shows the share of each state in every {} cycles.",
            slices.len(),
            sums.part_length
        )
    });
    let clocks = "Each shader engine has its own clock, so their waves may be shifted against each other.";
    let notes = summary.as_deref().into_iter().chain((engines > 1).then_some(clocks)).chain(note.as_deref());
    let mut view = json!({
        "kind": "timeline",
        "id": format!("waves-{}", info.number),
        "section": "Waves",
        "summary": false,
        "notes": notes.collect::<Json>(),
        "unit": "cycles",
        "length": whole.end - whole.start,
        "complete": narrowed.as_ref().map(|times| [times.start - whole.start, times.end - whole.start]),
        "waves": {"partLength": sums.part_length},
        "tracks": order.iter().map(track).collect::<Json>(),
    });
    columns::add(&mut view, workload, info.number, &slices, &|slice| slice.start.saturating_sub(whole.start));
    Some(view)
}
