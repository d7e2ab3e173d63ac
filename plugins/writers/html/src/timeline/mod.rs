//! The run's timeline, as a view of its own: slices on tracks, in columns.

mod columns;
mod excerpt;
#[cfg(test)]
mod tests;
pub mod waves;

use std::collections::BTreeMap;

use rpc_plugin_api::Workload;
use rpc_plugin_api::timeline::{Clock, Place, Process, TimelineInfo, Times, Track};
use serde_json::{Value as Json, json};

use crate::pool::text;
use columns::nesting_order;
use excerpt::{Excerpt, Survey};

/// About what a slice takes in the page, which gives the first guess at how many fit.
const BYTES_OF_A_SLICE: usize = 28;

/// The view as JSON of at most `most_bytes`. None if counting changed the times, or not even a summary fits.
pub fn view(workload: &Workload, most_bytes: usize) -> Option<String> {
    let info = workload.timelines().into_iter().next().filter(|info| info.times == Times::Real)?;
    let tracks = workload.tracks(info.number);
    let survey = Survey::of(workload, &info, &tracks)?;
    let mut most_slices = (most_bytes / BYTES_OF_A_SLICE).min(survey.count);
    while most_slices > 0 {
        let encoded = survey.excerpt(most_slices).map(|it| encode(workload, &info, &tracks, &survey, it));
        match encoded {
            Some(encoded) if encoded.len() <= most_bytes => return Some(encoded),
            _ => most_slices = most_slices * 2 / 3,
        }
    }
    None
}

fn process_name(process: &Process) -> String {
    let named = || format!("Process {}", process.label).trim_end().to_owned();
    process.rank.map_or_else(named, |rank| format!("Rank {rank}"))
}

fn place_name(place: &Place) -> String {
    let gpu_name = |gpu: Option<u32>| gpu.map_or("GPU".into(), |gpu| format!("GPU {gpu}"));
    match place {
        Place::Thread(thread) => format!("Thread {thread}"),
        Place::Gpu(at) => {
            let parts = [("stream", at.stream), ("queue", at.queue)];
            let parts = parts.into_iter().filter_map(|(word, number)| Some(format!(" {word} {}", number?)));
            gpu_name(at.gpu) + &parts.collect::<String>()
        }
        Place::Wave(at) => {
            let (engine, unit) = (at.shader_engine, at.compute_unit);
            format!("{} SE {engine} CU {unit} SIMD {} slot {}", gpu_name(at.gpu), at.simd, at.slot)
        }
    }
}

/// A process's GPUs come before its threads, which can be many and deep.
fn track_order(track: &Track) -> impl Ord + use<> {
    match &track.place {
        Place::Gpu(at) => (track.process, 0, at.gpu, at.stream, at.queue),
        Place::Wave(at) => (track.process, 1, at.gpu, None, None),
        Place::Thread(thread) => (track.process, 2, None, Some(*thread), None),
    }
}

fn notes(survey: &Survey, excerpt: &Excerpt, process_count: usize) -> Vec<String> {
    let (kept, all) = (excerpt.slices.len(), survey.count);
    let summary = (kept < all).then(|| {
        format!(
            "Summarised to keep the file small: {kept} of {all} slices are drawn. They are the longest ones, and all \
             that start in the stretch that is marked under the axis. The thin strip on a track counts the others. \
             `--output-format perfetto` writes them all."
        )
    });
    let clocks = match survey.is_realigned {
        true => "The processes have no moment in common on their clocks, so each is drawn from its own first slice.",
        false => "Processes on different machines may have different clocks.",
    };
    summary.into_iter().chain((process_count > 1).then(|| clocks.to_owned())).collect()
}

fn encode(workload: &Workload, info: &TimelineInfo, tracks: &[Track], survey: &Survey, excerpt: Excerpt) -> String {
    let order_of = |track: u32| (track_order(&tracks[track as usize]), track);
    let mut by_track = vec![Vec::new(); tracks.len()];
    excerpt.slices.iter().for_each(|slice| by_track[slice.track as usize].push(slice));
    by_track.iter_mut().for_each(|slices| slices.sort_by_key(|slice| nesting_order(slice)));
    let counts =
        (0..).zip(&by_track).filter(|(track, slices)| !slices.is_empty() || excerpt.omitted.contains_key(track));
    let counts: BTreeMap<_, usize> = counts.map(|(track, slices)| (order_of(track), slices.len())).collect();
    let slices = &Vec::from_iter(counts.keys().flat_map(|(_, track)| by_track[*track as usize].iter().map(|it| **it)));

    let processes = workload.processes();
    let mut process_numbers: Vec<u32> = counts.keys().map(|(_, track)| tracks[*track as usize].process).collect();
    process_numbers.dedup();
    let track = |((_, number), count): (&(_, u32), &usize)| {
        let Track { process, place } = &tracks[*number as usize];
        let process = processes.get(*process as usize).filter(|_| process_numbers.len() > 1);
        json!({
            "name": place_name(place),
            "process": process.map(|process| text(&process_name(process))),
            "onGpu": matches!(place, Place::Gpu(_)),
            "count": count,
            "omitted": excerpt.omitted.get(number),
        })
    };
    let mut view = json!({
        "kind": "timeline",
        "id": "timeline",
        "title": "Threads and Streams",
        "section": "Timeline",
        "summary": false,
        "notes": notes(survey, &excerpt, process_numbers.len()),
        "unit": if info.clock == Clock::Cycles { "cycles" } else { "ns" },
        "length": survey.length,
        "complete": excerpt.complete.as_ref().map(|stretch| [stretch.start, stretch.end]),
        "tracks": counts.iter().map(track).collect::<Json>(),
    });
    columns::add(&mut view, workload, info.number, slices, &|slice| survey.start_of(slice));
    view.to_string()
}
