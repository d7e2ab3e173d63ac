//! Opens a workload and flattens it, so that tests can compare what was read.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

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

pub fn notes(workload: &Workload) -> String {
    workload.notes.iter().map(|note| note.text.as_str()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text:?}");
    }
}
