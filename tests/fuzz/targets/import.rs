//! Any file or folder is read or refused, and what is read holds together.
#![no_main]

mod files;

use std::fs;

use rpc_model::{ColumnId, CounterBatch, Workload};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (folder, files) = (tempfile::tempdir().unwrap(), files::split(input));
    for (name, content) in &files {
        let path = folder.path().join(name);
        if fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, content)).is_err() {
            return;
        }
    }
    let path = if let [(only, _)] = files[..] { folder.path().join(only) } else { folder.path().to_owned() };
    if let Ok(workload) = rpc_import::open(&path) {
        read_all(&workload);
    }
});

fn read_all(workload: &Workload) {
    for row in 0..workload.dispatches.len() {
        workload.dispatch_label(row);
        workload.kernels.name(workload.dispatches.launch(row).kernel);
        assert!(workload.dispatches.duration(row).is_none_or(|time| time.0.is_finite() && time.0 > 0.0));
    }
    for timeline in &workload.timelines {
        let parents = timeline.parents();
        for launcher in (0..workload.dispatches.len() as u32).filter_map(|row| timeline.kernel_launcher(row)) {
            parents.upwards(launcher).for_each(|slice| _ = timeline.dictionary.text(timeline.get(slice).name));
        }
        if let Some(trace) = &timeline.thread_trace {
            assert!(trace.row.is_none_or(|row| (row as usize) < workload.dispatches.len()));
            for (wave, size) in trace.sizes.iter().enumerate().filter(|(_, size)| size.executions > 0) {
                let (executions, stays) = (trace.source.executions(wave), trace.source.stays(wave));
                let (executions, stays) = (executions.unwrap_or_default(), stays.unwrap_or_default());
                assert!(executions.len() <= size.executions as usize && stays.len() <= size.states as usize);
                for execution in executions {
                    let (instruction, text) = trace.source.executed(execution.code);
                    assert!(instruction.is_none_or(|id| (id.0 as usize) < workload.code.instructions().len()));
                    assert!(!timeline.dictionary.text(text).is_empty());
                }
            }
        }
        assert!(timeline.tracks().iter().all(|track| (track.process.0 as usize) < workload.processes.len()));
    }
    if let Some(samples) = &workload.samples {
        for sample in samples.blocks().iter().flatten() {
            assert!((sample.instruction.0 as usize) < workload.code.instructions().len());
            assert!(
                samples.origins[sample.origin.0 as usize]
                    .row
                    .is_none_or(|row| (row as usize) < workload.dispatches.len())
            );
            let state = &samples.states()[sample.state.0 as usize];
            assert!(state.stall_reason.is_none() || state.issued == Some(false));
        }
    }
    let columns: Vec<_> = (0..workload.counters.columns().len() as u32).map(ColumnId).collect();
    let mut batch = CounterBatch::default();
    for rows in workload.counters.batches() {
        if workload.counters.read(rows, &columns, &mut batch).is_ok() {
            assert!((0..columns.len()).flat_map(|column| batch.column(column)).all(|value| !value.is_infinite()));
        }
    }
}
