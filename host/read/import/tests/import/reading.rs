//! Opens a workload and flattens it, so that tests can compare what was read.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use rpc_model::timeline::{ArgumentValue, ArgumentsId, Place, SliceId};
use rpc_model::{ColumnId, CounterBatch, Shape, Workload};
use tempfile::TempDir;

pub const SYSINFO: (&str, &str) = ("sysinfo.csv", "gpu_arch,cu_per_gpu\ngfx942,304\n");

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub id: String,
    pub kernel: String,
    pub gpu: Option<u32>,
    pub shape: Shape,
    pub duration: Option<f64>,
    /// Each from the first pass that has it.
    pub counters: BTreeMap<String, f64>,
}

pub fn folder(files: &[(&str, impl AsRef<[u8]>)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

pub fn open(path: impl AsRef<Path>) -> Workload {
    rpc_import::open(path.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn refusal(path: impl AsRef<Path>) -> String {
    rpc_import::open(path.as_ref()).err().expect("it should be refused").to_string()
}

pub fn rows(workload: &Workload) -> Vec<Row> {
    let row = |row| {
        let (launch, duration) = (workload.dispatches.launch(row), workload.dispatches.duration(row));
        Row {
            id: workload.dispatch_label(row),
            kernel: workload.kernels.name(launch.kernel).to_owned(),
            gpu: launch.gpu,
            shape: launch.shape,
            duration: duration.map(|duration| duration.0),
            counters: BTreeMap::new(),
        }
    };
    let mut rows: Vec<Row> = (0..workload.dispatches.len()).map(row).collect();
    let columns = workload.counters.columns();
    let (all, mut batch) = ((0..columns.len() as u32).map(ColumnId).collect::<Vec<_>>(), CounterBatch::default());
    for range in workload.counters.batches() {
        workload.counters.read(range.clone(), &all, &mut batch).unwrap();
        for (position, column) in columns.iter().enumerate() {
            for (row, value) in range.clone().zip(batch.column(position)).filter(|(_, value)| !value.is_nan()) {
                rows[row].counters.entry(column.counter.to_string()).or_insert(*value);
            }
        }
    }
    rows
}

pub fn durations(workload: &Workload) -> Vec<Option<f64>> {
    rows(workload).iter().map(|row| row.duration).collect()
}

pub fn values(workload: &Workload, counter: &str) -> Vec<Option<f64>> {
    rows(workload).iter().map(|row| row.counters.get(counter).copied()).collect()
}

/// As `name=value`, with spaces between them.
pub fn arguments(workload: &Workload, id: Option<ArgumentsId>) -> String {
    let dictionary = &workload.timelines[0].dictionary;
    let all = id.iter().flat_map(|&id| dictionary.arguments(id)).map(|argument| match argument.value {
        ArgumentValue::Integer(number) => format!("{}={number}", argument.name),
        ArgumentValue::Text(text) => format!("{}={}", argument.name, dictionary.text(text)),
    });
    all.collect::<Vec<_>>().join(" ")
}

/// The names from a slice of the first timeline outwards.
pub fn ancestry(workload: &Workload, slice: Option<SliceId>) -> String {
    let (timeline, parents) = (&workload.timelines[0], workload.timelines[0].parents());
    let names =
        slice.into_iter().flat_map(|id| parents.upwards(id)).map(|id| timeline.dictionary.text(timeline.get(id).name));
    names.collect::<Vec<_>>().join(" < ")
}

/// For each dispatch, the [`ancestry`] of its launcher.
pub fn launch_paths(workload: &Workload) -> Vec<String> {
    (0..workload.dispatches.len() as u32)
        .map(|row| ancestry(workload, workload.timelines[0].kernel_launcher(row)))
        .collect()
}

/// Each copy and memset: its ancestry, its GPU, its times and its arguments.
pub fn transfers(workload: &Workload) -> Vec<String> {
    let timeline = &workload.timelines[0];
    let described = timeline.ids().filter_map(|id| {
        let (Place::Gpu(place), slice) = (timeline.track_of(id).place, timeline.get(id)) else { return None };
        let (path, arguments) = (ancestry(workload, Some(id)), arguments(workload, slice.arguments));
        Some(format!("{path}, GPU {:?}, {} to {}, {arguments}", place.gpu, slice.start, slice.end?))
    });
    described.collect()
}

pub fn notes(workload: &Workload) -> String {
    workload.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}
